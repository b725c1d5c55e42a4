//! The `dxil-opt` command.

mod arguments;
mod batch;
mod compile;
mod files;
mod hlsl;
mod overwrite;
mod report;
mod spelling;
mod steps;
mod watch;
mod worker;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow};
use dxil_opt as _; // Brings LLVM's libraries to the link.
use dxil_passes::ir::{Context, use_huge_pages};
use dxil_passes::pipeline::PASSES;

use arguments::Arguments;
use compile::{Compiler, Destination};

fn main() -> ExitCode {
    // Each panic is caught, and reported as an error.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let bug = |_| Err(anyhow!("internal error: this is a bug in dxil-opt"));
    match std::panic::catch_unwind(run).unwrap_or_else(bug) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report::failure(&error),
    }
}

fn run() -> Result<()> {
    let arguments = Arguments::from_command_line()?;
    if arguments.watch.verbose {
        watch::start_logging();
    }
    if let Some(answer) = answer_query(&arguments)? {
        return files::write_stdout(&answer);
    }
    use_huge_pages();
    let compiler = Compiler::new(&arguments)?;
    if arguments.worker {
        return worker::serve(&compiler);
    }
    if arguments.is_batch() {
        return batch::run(&arguments);
    }
    // Freeing LLVM's memory would only delay the exit.
    let context = Box::leak(Box::new(Context::create()));
    arguments.check_destination()?;
    let destination = Destination::File(arguments.output.as_deref().unwrap_or(Path::new("-")));
    compiler.compile(context, &arguments.inputs[0], destination)
}

/// The output of the options that compile nothing.
fn answer_query(arguments: &Arguments) -> Result<Option<Vec<u8>>> {
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::definition(), "dxil-opt", &mut script);
        return Ok(Some(script));
    }
    if arguments.print_prelude {
        return Ok(Some(hlsl::prelude().into_bytes()));
    }
    if let Some(path) = &arguments.dump {
        let description = dxil_writer::container::describe(&files::read(path)?)
            .map_err(|cause| anyhow!(cause))
            .with_context(|| format!("cannot describe `{}`", files::name(path)))?;
        return Ok(Some(description.into_bytes()));
    }
    Ok(arguments.print_passes.then(|| {
        let width = PASSES.iter().map(|pass| pass.name.len()).max().unwrap_or_default();
        let lines = PASSES.iter().map(|pass| format!("{:width$}  {}\n", pass.name, pass.summary));
        lines.collect::<String>().into_bytes()
    }))
}
