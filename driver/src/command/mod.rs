//! The `dxil-opt` command: arguments, files and printing around the [`Compiler`](crate::compiler::Compiler).

mod arguments;
mod batch;
mod builds;
mod compile;
mod depfile;
pub mod embedded;
mod files;
mod job_list;
mod keeper;
mod kernel;
mod lacking;
mod outputs;
mod overwrite;
mod parts;
mod places;
mod pool;
mod report;
mod spelling;
mod texts;
mod timing;
mod verify;
mod watch;
mod words;
mod worker;

use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow};
use dxil_passes::pipeline;

use crate::{hlsl, input};
use arguments::Arguments;
use compile::FileCompiler;

/// Runs the command on the arguments of this process.
pub fn run_command() -> ExitCode {
    // Each panic is caught, and reported as an error.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    if std::env::args_os().skip(1).eq(["--serve"]) {
        return crate::serve();
    }
    let bug = |_| Err(anyhow!("internal error: this is a bug in dxil-opt"));
    match std::panic::catch_unwind(run).unwrap_or_else(bug) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report::failure(&error),
    }
}

fn run() -> Result<()> {
    if std::env::args_os().skip(1).eq(["--worker"]) {
        return worker::serve();
    }
    let arguments = Arguments::from_command_line()?;
    if let Some(list) = &arguments.job_list {
        return job_list::run(&arguments, list);
    }
    let _subscription = timing::subscribe(arguments.watch.verbose, arguments.watch.time_passes);
    if let Some(answer) = answer_query(&arguments)? {
        return files::write_stdout(&answer);
    }
    if let Some((path, output)) = arguments.sign.as_ref().zip(arguments.output.as_ref()) {
        return verify::sign(path, output);
    }
    if arguments.verify {
        return verify::verify_all(&arguments.inputs);
    }
    llvm::use_huge_pages();
    let compiler = FileCompiler::new(&arguments)?;
    if arguments.is_batch() {
        return batch::run(&arguments);
    }
    arguments.check_destination()?;
    // Freeing the module would only delay the exit.
    compiler.compile(&arguments.inputs[0], None, arguments.destination()).map(std::mem::forget)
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
    if let Some(path) = &arguments.reflect {
        let bytes = input::read(path).map_err(report::refusal)?;
        compile::guard_against_crash(path);
        let json = crate::reflection::reflect_container(&bytes, &input::name(path));
        return Ok(Some(json.map_err(report::refusal)?.into_bytes()));
    }
    if let Some(path) = &arguments.dump {
        let description = dxil::container::describe(&input::read(path).map_err(report::refusal)?)
            .map_err(|cause| anyhow!(cause))
            .with_context(|| format!("cannot describe `{}`", input::name(path)))?;
        return Ok(Some(description.into_bytes()));
    }
    Ok(arguments.print_passes.then(|| {
        let width = pipeline::all().map(|pass| pass.name.len()).fold(0, usize::max);
        let lines = pipeline::all().map(|pass| format!("{:width$}  {}\n", pass.name, pass.summary));
        lines.collect::<String>().into_bytes()
    }))
}
