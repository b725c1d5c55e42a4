//! Diagnostics as text.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Severity};

/// A longer line of source is not shown with its mark.
const LONGEST_LINE: usize = 400;

/// A message with a position begins with `file:line:column: `, which editors read. With `is_styled`,
/// the text has a terminal's colours. Control characters of the input never pass.
pub fn render(diagnostic: &Diagnostic, is_styled: bool) -> String {
    let place = diagnostic.position.iter().map(|position| {
        format!("{}:{}:{}: ", printable(&position.file), position.line, position.column.max(1))
    });
    place.chain([render_body(diagnostic, is_styled, false)]).collect()
}

/// With `names_place`, the position has a line of its own.
fn render_body(diagnostic: &Diagnostic, is_styled: bool, names_place: bool) -> String {
    let level =
        if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let mut group =
        Group::with_title(level.primary_title(printable(&demangle(&diagnostic.message))));
    let line = diagnostic.source_line.as_deref().filter(|line| line.len() <= LONGEST_LINE);
    match (&diagnostic.position, line) {
        (Some(position), Some(line)) => {
            let start = line.floor_char_boundary(position.column.saturating_sub(1) as usize);
            let snippet = Snippet::source(line)
                .path(names_place.then(|| printable(&position.file)))
                .line_start(position.line as usize);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(start..start)));
        }
        (Some(position), None) if names_place => {
            let origin = Origin::path(printable(&position.file)).line(position.line as usize);
            group = group.element(origin.char_column(position.column as usize));
        }
        _ => {}
    }
    let quote =
        diagnostic.quote.as_deref().filter(|&quote| line.is_none_or(|line| line.trim() != quote));
    let culprit = match (diagnostic.function.as_deref().map(demangle), quote) {
        (Some(function), Some(quote)) => Some(format!("in function `{function}`: {quote}")),
        (Some(function), None) => Some(format!("in function `{function}`")),
        (None, quote) => quote.map(str::to_owned),
    };
    let culprit = culprit.iter().map(|text| Level::NOTE.no_name().message(printable(text)));
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(&demangle(note))));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(printable(help)));
    let renderer = if is_styled { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(culprit.chain(notes).chain(help))])
}

/// The text after `error: ` or `warning: `, for a host that prints those itself.
pub fn render_untitled(diagnostic: &Diagnostic) -> String {
    let text = render_body(diagnostic, false, true);
    text.split_once(": ").map_or(&*text, |(_, rest)| rest).to_owned()
}

fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Gives each of C++'s mangled names in a text as the source has it, without its types.
fn demangle(text: &str) -> String {
    let is_between = |letter: char| !letter.is_ascii_alphanumeric() && !"_@%".contains(letter);
    let pieces = text.split_inclusive(is_between).map(|piece| {
        let word = piece.trim_end_matches(is_between);
        source_name(word).map_or(piece.to_owned(), |name| name + &piece[word.len()..])
    });
    pieces.collect()
}

fn source_name(mangled: &str) -> Option<String> {
    let rest = mangled.strip_prefix("_Z")?;
    let is_nested = rest.starts_with('N');
    let (mut rest, mut parts) = (rest.trim_start_matches(['N', 'K']), Vec::new());
    while is_nested || parts.is_empty() {
        rest = rest.strip_prefix('L').unwrap_or(rest);
        let name = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let Ok(length) = rest[..rest.len() - name.len()].parse() else { break };
        let (part, after) = name.split_at_checked(length)?;
        parts.push(part);
        rest = after;
    }
    // An operator has no name of this form.
    (!parts.is_empty() && (!is_nested || rest.starts_with(['E', 'I']))).then(|| parts.join("::"))
}
