//! Messages on standard error, and the exit status that goes with them.

use std::cell::RefCell;
use std::fmt;
use std::io::Write;
use std::process::ExitCode;

use anstyle::Style;
use llvm::diagnostic::{Diagnostic, Diagnostics};

use super::places;
use crate::steps::{self, Fault};

pub const BOLD: Style = Style::new().bold();

thread_local! {
    /// What takes the place of standard error while the library runs the command.
    static LOG: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A failure that is more than a line of text.
#[derive(Debug)]
pub enum Failure {
    Usage(Diagnostic),
    Refused(Vec<Diagnostic>),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(diagnostic) => formatter.write_str(&render(diagnostic)),
            Self::Refused(all) => all.iter().try_for_each(|one| formatter.write_str(&render(one))),
        }
    }
}

impl std::error::Error for Failure {}

pub fn usage(message: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    Failure::Usage(Diagnostic::error(message).help(help)).into()
}

macro_rules! ensure_usage {
    ($condition:expr, $message:literal, $help:literal) => {
        if !$condition {
            return Err($crate::command::report::usage(format!($message), $help));
        }
    };
}
pub(crate) use ensure_usage;

pub fn refusal(diagnostics: impl Into<Diagnostics>) -> anyhow::Error {
    Failure::Refused(diagnostics.into().into_iter().collect()).into()
}

pub fn bad_passes(fault: Fault) -> anyhow::Error {
    match fault {
        Fault::Syntax(complaint) => {
            usage(complaint, "-passes takes a list such as `function(sroa),dxil-op-lower`")
        }
        Fault::UnknownPass(name) => {
            let help = match closest(&name, steps::names()) {
                Some(closest) => format!("did you mean `{closest}`?"),
                None => {
                    "--print-passes lists ours, and `opt-22 --print-passes` lists LLVM's".into()
                }
            };
            usage(format!("unknown pass `{name}`"), help)
        }
    }
}

/// Prints an error, and gives the exit status for it.
pub fn failure(error: &anyhow::Error) -> ExitCode {
    print(&describe(error));
    ExitCode::from(if matches!(error.downcast_ref(), Some(Failure::Usage(_))) { 2 } else { 1 })
}

pub fn describe(error: &anyhow::Error) -> String {
    if let Some(error) = error.downcast_ref() {
        return render(&complaint(error));
    }
    match error.downcast_ref::<Failure>() {
        Some(failure) => failure.to_string(),
        None => render(&Diagnostic::error(format!("{error:#}"))),
    }
}

/// Clap's error without its hints, for a command line that no one has typed.
pub fn complaint(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let complaint = text.split("\n\n").next().unwrap_or_default().strip_prefix("error: ");
    Diagnostic::error(complaint.unwrap_or("only the command has --help and --version"))
}

/// With colours, which [`print`] takes out if there is no terminal.
pub fn render(diagnostic: &Diagnostic) -> String {
    dxil_passes::context::render(diagnostic, true) + "\n"
}

/// Names come from the input, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Writes to standard error, without the colours unless it is a terminal.
pub fn print(text: &str) {
    // One write, so that the messages of parallel builds do not mix.
    let plain = (!uses_color()).then(|| anstream::adapter::strip_str(text).to_string());
    let text = &*places::in_chosen_form(plain.as_deref().unwrap_or(text));
    LOG.with_borrow_mut(|log| match log {
        Some(log) => log.push_str(text),
        // If standard error is closed, there is nowhere to say so.
        None => _ = std::io::stderr().write_all(text.as_bytes()),
    });
}

/// What [`print`] would write to a file.
pub fn for_file(text: &str) -> Vec<u8> {
    places::in_chosen_form(&anstream::adapter::strip_str(text).to_string()).as_bytes().to_vec()
}

/// [`print`] as a writer.
pub struct Printer;

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        print(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Also gives what `work` would have printed.
pub fn keeping_log<T>(work: impl FnOnce() -> T) -> (T, String) {
    LOG.set(Some(String::new()));
    (work(), LOG.take().unwrap_or_default())
}

pub fn uses_color() -> bool {
    LOG.with_borrow(Option::is_none)
        && anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distances = known.map(|word| (strsim::damerau_levenshtein(typed, word), word));
    distances.min().filter(|(distance, _)| *distance <= typed.len() / 3).map(|(_, word)| word)
}
