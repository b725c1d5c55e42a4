//! The public form of errors and warnings, apart from the passes' own so that theirs can change.

use std::fmt;

use dxil_passes::context::render;
use llvm::diagnostic as internal;

/// An error or a warning. `Display` gives it as the `dxil-opt` command prints it.
///
/// The wording may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stopped the compilation.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The function in which it is.
    pub function: Option<String>,
    /// The instruction or global at fault, or the line that did not parse.
    pub quote: Option<String>,
    /// The position in a source, or the one that the IR's debug information gives.
    pub position: Option<Position>,
    /// Further facts.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    pub(crate) text: String,
}

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error,
    /// The output may not be all that was meant.
    Warning,
}

/// A position in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file's name, as the input gives it.
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    /// Counts from 1; 0 if it is not known.
    pub column: u32,
}

impl Diagnostic {
    pub(crate) fn new(diagnostic: internal::Diagnostic) -> Self {
        let internal::Details { severity, message, function, quote, position, notes, help, .. } =
            (*diagnostic).clone();
        let severity = match severity {
            internal::Severity::Warning => Severity::Warning,
            internal::Severity::Error => Severity::Error,
        };
        let position =
            position.map(|at| Position { file: at.file, line: at.line, column: at.column });
        let text = render(&diagnostic, false);
        Self { severity, message, function, quote, position, notes, help, text }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
