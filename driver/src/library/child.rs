//! Has a child process answer a request, which it reads from its standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitCode, Output};

use llvm::diagnostic::error;

use super::request::{Reply, Request};
use super::wire::Wire;
use crate::command::embedded;
use crate::{Error, input};

/// Begins a request and a reply. Their form may change with each version, and LLVM's passes may
/// print before the reply.
const MARK: &str = concat!("\0dxil-opt ", env!("CARGO_PKG_VERSION"), "\0");

pub fn ask(command: &[OsString], request: &Request) -> Reply {
    let Some((program, arguments)) = command.split_first() else {
        return Err(Error::of(error!("the command for the child process is empty")));
    };
    let file = write(request)
        .map_err(|cause| Error::of(error!("cannot write a temporary file: {cause}")))?;
    let output = Command::new(program).args(arguments).arg("--serve").stdin(file).output();
    let program = program.display();
    let Output { status, stdout, stderr } =
        output.map_err(|cause| Error::of(error!("cannot run `{program}`: {cause}")))?;

    let printed = String::from_utf8_lossy(&stderr);
    let start = stdout.windows(MARK.len()).position(|window| window == MARK.as_bytes());
    let Some(mut reply) = start.and_then(|start| Reply::take(&mut &stdout[start + MARK.len()..]))
    else {
        let last_error = printed.lines().rev().find_map(|line| line.strip_prefix("error: "));
        let ending = format!("the child process `{program}` ended with {status} and no reply");
        let error = match last_error {
            Some(message) => error!("{message}").note(ending),
            None => error!("cannot compile `{}`: {ending}", input::name(&request.name)),
        };
        return Err(Error { log: printed.into_owned(), ..Error::of(error) });
    };
    match &mut reply {
        Ok(outputs) => outputs.log += &printed,
        Err(error) => error.log += &printed,
    }
    reply
}

/// A file, since writing to the pipe of a child that has ended would kill a C program.
fn write(request: &Request) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(&marked(request))?;
    file.rewind()?;
    Ok(file)
}

/// Makes this process the child of a [`Compiler`](crate::Compiler::in_child_process), for a
/// program that ships without the command. Call it from `main` when the last argument is
/// `--serve`, and end with its status. It installs signal handlers, and limits the memory.
pub fn serve() -> ExitCode {
    let answer = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        let request = bytes.strip_prefix(MARK.as_bytes()).and_then(|mut it| Request::take(&mut it));
        let version = env!("CARGO_PKG_VERSION");
        let request = request.ok_or_else(|| {
            io::Error::other(format!(
                "--serve needs a request from the library of version {version}"
            ))
        })?;
        embedded::guard_against_crash(&request.name);
        let mut stdout = io::stdout();
        stdout.write_all(&marked(&request.answer())).and_then(|()| stdout.flush())
    };
    answer().map(|()| ExitCode::SUCCESS).unwrap_or_else(|cause| {
        _ = writeln!(io::stderr(), "error: {cause}");
        ExitCode::FAILURE
    })
}

fn marked(value: &impl Wire) -> Vec<u8> {
    let mut bytes = MARK.as_bytes().to_vec();
    value.put(&mut bytes);
    bytes
}
