//! The processes that compile a batch, so that a crash in LLVM costs only the file at hand.
//!
//! A worker is this program with the same arguments. It reads pairs of paths, each ended by a NUL,
//! and answers each pair on standard error with its messages and then a verdict.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context as _, Result, anyhow};

use super::compile::{Destination, FileCompiler};
use super::report;
use crate::system;

const COMPILED: &[u8] = b"\0dxil-opt: compiled\n";
const FAILED: &[u8] = b"\0dxil-opt: failed\n";

/// How the work on one file ended.
pub struct Verdict {
    pub is_compiled: bool,
    pub messages: String,
}

impl Verdict {
    pub fn failed(error: &anyhow::Error) -> Self {
        Self { is_compiled: false, messages: report::describe(error) }
    }
}

/// The worker's side.
pub fn serve(compiler: &FileCompiler<'_>) -> Result<()> {
    // The batch knows whether it has a terminal, and takes the colours out if not.
    anstream::ColorChoice::Always.write_global();
    let mut paths = io::stdin().lock().split(0).map(|path| path.map(|it| system::os_string(&it)));
    while let (Some(input), Some(stem)) = (paths.next(), paths.next()) {
        let (input, stem) = (PathBuf::from(input?), PathBuf::from(stem?));
        let result = compiler.compile(&input, Destination::Stem(&stem));
        let verdict =
            result.inspect_err(|error| _ = report::failure(error)).map_or(FAILED, |_| COMPILED);
        io::stderr().write_all(verdict)?;
    }
    Ok(())
}

/// The batch's side. The process starts when it is needed, and anew after a crash.
#[derive(Default)]
pub struct Worker {
    process: Option<(Child, BufReader<ChildStderr>)>,
    /// The requests that have no verdict yet.
    requests: VecDeque<Vec<u8>>,
    /// How many of those the present process has been given.
    sent: usize,
}

impl Worker {
    pub fn ask(&mut self, input: &Path, stem: &Path) {
        let [input, stem] = [input, stem].map(|path| path.as_os_str().as_encoded_bytes());
        self.requests.push_back([input, b"\0", stem, b"\0"].concat());
    }

    /// The verdict on the oldest request.
    pub fn answer(&mut self) -> Verdict {
        let verdict = self.exchange().context("a worker process failed").unwrap_or_else(|error| {
            self.stop();
            Verdict::failed(&error)
        });
        self.requests.pop_front();
        self.sent = if self.process.is_some() { self.requests.len() } else { 0 };
        verdict
    }

    fn exchange(&mut self) -> Result<Verdict> {
        let (child, answers) = match &mut self.process {
            Some(running) => running,
            idle => idle.insert(start()?),
        };
        for request in self.requests.range(self.sent..) {
            // If the process has ended, its answer will say why.
            _ = child.stdin.as_ref().context("it has no input")?.write_all(request);
        }

        let mut answer = Vec::new();
        while answers.read_until(b'\n', &mut answer)? > 0 {
            for (ending, is_compiled) in [(COMPILED, true), (FAILED, false)] {
                if let Some(messages) = answer.strip_suffix(ending) {
                    let messages = String::from_utf8_lossy(messages).into_owned();
                    return Ok(Verdict { is_compiled, messages });
                }
            }
        }
        let status = child.wait()?;
        self.process = None;
        let mut messages = String::from_utf8_lossy(&answer).into_owned();
        if status.code() != Some(1) || messages.is_empty() {
            messages += &report::describe(&anyhow!("the worker process ended with {status}"));
        }
        Ok(Verdict { is_compiled: false, messages })
    }

    fn stop(&mut self) {
        if let Some((mut child, answers)) = self.process.take() {
            // It ends when its pipes close, and has no more to say.
            drop(answers);
            _ = child.wait();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

fn start() -> Result<(Child, BufReader<ChildStderr>)> {
    let mut words = std::env::args_os();
    let called_as = words.next().unwrap_or_default();
    // A sandbox may have no /proc to ask.
    let mut command = Command::new(std::env::current_exe().unwrap_or(called_as.into()));
    command.arg("--worker").args(words);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let answers = child.stderr.take().context("it has no output")?;
    Ok((child, BufReader::new(answers)))
}
