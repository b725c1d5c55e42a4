//! The command as the library runs it: on one input, with its outputs and messages kept in memory.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil_passes::dialects::kernels::interface::Interface;
use llvm::diagnostic::{Diagnostic, Diagnostics};

use super::arguments::Arguments;
use super::compile::{Destination, FileCompiler};
use super::files::Output;
use super::keeper::{self, Keeper};
use super::report::{self, Failure, ensure_usage};
use super::timing;
use super::watch::Watcher;
use crate::input;

pub use super::compile::guard_against_crash;
pub use super::keeper::Message;
pub use super::places::in_chosen_form;
pub use super::report::{keeping_log, refusal};
pub use super::verify::check_with_digest;

#[derive(Default)]
pub struct Made {
    pub bytes: Vec<u8>,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub kernel: Option<Interface>,
}

pub fn compile(path: &Path, words: Vec<OsString>, messages: &mut Vec<Message>) -> Result<Made> {
    let arguments = parse(path, words)?;
    let _subscription = timing::subscribe(arguments.watch.verbose, arguments.watch.time_passes);
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let keeper = &mut Keeper { watcher: Watcher::new(&arguments.watch), messages };
    let product = FileCompiler::new(&arguments)?.produce(
        path,
        None,
        Destination::File(output),
        keeper,
        &mut Vec::new(),
    );
    timing::print_report();
    let mut product = product?;
    let log = arguments.build.messages.clone();
    product
        .outputs
        .extend(log.map(|path| Output::new(path, report::for_file(&keeper::text(messages)))));

    let mut files = BTreeMap::new();
    for Output { path, bytes, .. } in product.outputs {
        let name = path.display().to_string();
        ensure!(files.insert(path, bytes).is_none(), "two outputs are both named `{name}`");
    }
    Ok(Made { bytes: files.remove(output).unwrap_or_default(), files, kernel: product.kernel })
}

fn parse(path: &Path, words: Vec<OsString>) -> Result<Arguments> {
    ensure_usage!(
        !input::is_stream(path) || input::is_in_memory(path),
        "the library does not read standard input",
        "give it the source in memory"
    );
    // Without -o, an option such as -Fc would take the place of the container.
    let first = ["dxil-opt", "-o", "-"].map(OsString::from);
    let last = ["--".into(), path.into()];
    let arguments = Arguments::from_words(first.into_iter().chain(words).chain(last))?;
    let other = input::name(&arguments.inputs[0]);
    ensure_usage!(
        arguments.inputs.len() == 1,
        "`{other}` is no option, and the library takes one input at a time",
        "give the input apart from the arguments, and each option and each value as a word"
    );
    ensure_usage!(
        arguments.compiles(),
        "the arguments ask for something else than a compilation",
        "the library has functions of their own to verify, sign and reflect"
    );
    Ok(arguments)
}

/// What the command would print for a failure.
pub fn diagnostics(error: anyhow::Error) -> Diagnostics {
    if let Some(error) = error.downcast_ref::<clap::Error>() {
        return report::complaint(error).into();
    }
    match error.downcast::<Failure>() {
        Ok(Failure::Usage(diagnostic)) => diagnostic.into(),
        Ok(Failure::Refused(errors)) => {
            let mut all = Diagnostics::default();
            errors.into_iter().for_each(|error| all.push(error));
            all
        }
        Err(error) => Diagnostic::error(format!("{error:#}")).into(),
    }
}
