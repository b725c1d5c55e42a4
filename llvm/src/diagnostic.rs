//! Errors and warnings about a module, as data.

use std::fmt;

use crate::{Function, Value};

pub type Fallible<T = ()> = Result<T, Diagnostic>;
pub type Outcome = Result<(), Diagnostics>;

/// The attachment that names the function in which an instruction stood before inlining.
pub const ORIGIN: &str = "inlined.from";

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// There is no output.
    Error,
    /// There is output, but it may not be all that was meant.
    Warning,
}

/// A position in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file's name, as the input gives it.
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    /// Counts from 1; 0 if it is not known.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    pub function: Option<String>,
    /// The instruction, or the line that did not parse.
    pub quote: Option<String>,
    pub position: Option<Position>,
    /// The text of the line that `position` names.
    pub source_line: Option<String>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        let (function, quote, position, help) = (None, None, None, None);
        Self(Box::new(Details {
            severity,
            message,
            function,
            quote,
            position,
            source_line: None,
            notes: vec![],
            help,
        }))
    }

    /// Blames an instruction or a global, unless something is blamed already.
    pub fn on(mut self, value: Value<'_>) -> Self {
        if self.quote.is_some() {
            return self;
        }
        let origin =
            value.metadata_string(ORIGIN).map(|name| String::from_utf8_lossy(&name).into());
        self.0.function = origin.or_else(|| value.function().map(|function| function.name()));
        self.0.position = value.position();
        self.quoting(&quote(value))
    }

    pub fn within(mut self, function: Function<'_>) -> Self {
        self.0.function = Some(function.name());
        self
    }

    pub fn at(mut self, position: Position) -> Self {
        self.0.position = Some(position);
        self
    }

    pub fn quoting(mut self, text: &str) -> Self {
        const LONGEST: usize = 400;
        let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
        self.0.quote = Some(shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect());
        self
    }

    pub fn with_source_line(mut self, line: &str) -> Self {
        self.0.source_line = Some(line.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn severity(&self) -> Severity {
        self.severity
    }
}

/// A value's text on one line, without its metadata.
pub fn quote(value: Value<'_>) -> String {
    if value.as_function().is_some() {
        return format!("@{}", value.name());
    }
    let text = value.to_string();
    let words = text.split(", !").next().unwrap_or_default().split_whitespace();
    words.collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Diagnostics in the order found, without repeats.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    /// Quoting an instruction takes time in proportion to its function, so the errors are limited.
    const MOST_ERRORS: usize = 50;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        if !self.list.contains(&diagnostic) {
            self.list.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn is_full(&self) -> bool {
        self.errors >= Self::MOST_ERRORS
    }

    /// Fails if there is an error among `errors`, which is read only as far as is of use.
    pub fn check(errors: impl IntoIterator<Item = Diagnostic>) -> Outcome {
        let mut all = Self::default();
        errors.into_iter().take(Self::MOST_ERRORS).for_each(|error| all.push(error));
        if all.has_errors() { Err(all) } else { Ok(()) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut all = Self::default();
        all.push(diagnostic);
        all
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

/// An error with a formatted message.
#[macro_export]
macro_rules! error {
    ($($format:tt)*) => { $crate::diagnostic::Diagnostic::error(format!($($format)*)) };
}
pub use error;
