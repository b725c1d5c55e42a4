//! Messages on standard error, and the exit status that goes with them.

use std::fmt;
use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use dxil_passes::diagnostic::{Diagnostic, Severity};

pub const BOLD: Style = Style::new().bold();
const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::BrightYellow.on_default().bold();
const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();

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
            return Err($crate::report::usage(format!($message), $help));
        }
    };
}
pub(crate) use ensure_usage;

pub fn refusal(diagnostics: impl IntoIterator<Item = Diagnostic>) -> anyhow::Error {
    Failure::Refused(diagnostics.into_iter().collect()).into()
}

/// Prints an error, and gives the exit status for it.
pub fn failure(error: &anyhow::Error) -> ExitCode {
    print(&describe(error));
    ExitCode::from(if matches!(error.downcast_ref(), Some(Failure::Usage(_))) { 2 } else { 1 })
}

pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Failure>() {
        Some(failure) => failure.to_string(),
        None => render(&Diagnostic::error(format!("{error:#}"))),
    }
}

pub fn render(diagnostic: &Diagnostic) -> String {
    let (style, label) = match diagnostic.severity() {
        Severity::Warning => (WARNING, "warning"),
        _ => (ERROR, "error"),
    };
    let text = printable(&diagnostic.without_severity());
    let (message, details) = text.split_once('\n').unwrap_or((&text, ""));
    let mut rendered = format!("{style}{label}{style:#}{BOLD}: {message}{BOLD:#}\n");
    for line in details.lines() {
        let gutter = ["  -->", "   |", "   ="].into_iter().find(|gutter| line.starts_with(gutter));
        let (gutter, rest) = line.split_at(gutter.map_or(0, str::len));
        rendered += &format!("{GUTTER}{gutter}{GUTTER:#}{rest}\n");
    }
    rendered
}

/// Names come from the input, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Writes to standard error, without the colours unless it is a terminal.
pub fn print(text: &str) {
    // One write, so that the messages of parallel builds do not mix.
    let plain = (!uses_color()).then(|| anstream::adapter::strip_str(text).to_string());
    // If standard error is closed, there is nowhere to say so.
    _ = std::io::stderr().write_all(plain.as_deref().unwrap_or(text).as_bytes());
}

pub fn uses_color() -> bool {
    anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distances = known.map(|word| (strsim::damerau_levenshtein(typed, word), word));
    distances.min().filter(|(distance, _)| *distance <= typed.len() / 3).map(|(_, word)| word)
}
