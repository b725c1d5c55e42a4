//! Turns the text that clang prints into diagnostics.

use llvm::diagnostic as internal;

use crate::{Diagnostic, Position};

const LEVELS: [&str; 4] = ["fatal error", "error", "warning", "note"];

/// Each diagnostic keeps clang's lines as its text, with its quotes and notes.
pub fn parse(messages: &str) -> Vec<Diagnostic> {
    let mut all = Vec::<Diagnostic>::new();
    // The lines that lead up to the next message.
    let mut lead = String::new();
    for line in messages.lines().filter(|line| !is_count(line)) {
        if line.starts_with("In file included from ") {
            lead += &format!("{line}\n");
            continue;
        }
        let text = std::mem::take(&mut lead) + line;
        match (heading(line), all.last_mut()) {
            (Some((_, "note", note)), Some(last)) => {
                last.notes.push(note.into());
                last.text += &format!("\n{text}");
            }
            (None, Some(last)) => {
                if let Some(quote) = quote(line).filter(|_| last.notes.is_empty()) {
                    last.quote.get_or_insert_with(|| quote.into());
                }
                last.text += &format!("\n{text}");
            }
            (heading, _) => {
                let (place, level, message) = heading.unwrap_or(("", "warning", line));
                let plain = Diagnostic::new(match level.ends_with("error") {
                    true => internal::Diagnostic::error(message),
                    false => internal::Diagnostic::warning(message),
                });
                all.push(Diagnostic { position: position(place), text, ..plain });
            }
        }
    }
    all
}

/// Such as `1 warning and 2 errors generated.`
fn is_count(line: &str) -> bool {
    line.starts_with(|letter: char| letter.is_ascii_digit())
        && line.contains(" generated")
        && heading(line).is_none()
        && quote(line).is_none()
}

/// The place, the level and the words of a line that begins a message.
fn heading(line: &str) -> Option<(&str, &str, &str)> {
    if quote(line).is_some() {
        return None;
    }
    let starts = [0].into_iter().chain(line.match_indices(": ").map(|(index, _)| index + 2));
    starts.into_iter().find_map(|start| {
        let (place, rest) = line.split_at(start);
        let (level, message) = rest.split_once(": ")?;
        LEVELS.contains(&level).then(|| (place.trim_end_matches([':', ' ']), level, message))
    })
}

/// The source in a line such as `   12 | return x;`.
fn quote(line: &str) -> Option<&str> {
    let (number, text) = line.split_once(" | ")?;
    number.trim().parse::<u32>().is_ok().then(|| text.trim())
}

/// Reads `file:line:column` and `file(line,column)`.
fn position(place: &str) -> Option<Position> {
    let (rest, column) = place.trim_end_matches(')').rsplit_once([':', ','])?;
    let (file, line) = rest.rsplit_once([':', '('])?;
    Some(Position { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Severity;

    #[test]
    fn quotes_and_notes_stay_with_their_message() {
        let first = "In file included from a.hlsl:1:\n\
            C:/x: y.h:12:3: error: no error: here\n   12 |   f(); // a: note: b\n      |   ^\n\
            y.h:2:1: note: declared here\n    2 | int f;";
        let all = parse(&format!("{first}\na.hlsl(4,5): warning: odd\n1 error generated.\n"));
        let [error, warning] = &all[..] else { panic!("{all:?}") };
        assert_eq!((error.to_string().as_str(), error.message.as_str()), (first, "no error: here"));
        assert_eq!(
            error.position,
            Some(Position { file: "C:/x: y.h".into(), line: 12, column: 3 })
        );
        assert_eq!(error.quote.as_deref(), Some("f(); // a: note: b"));
        assert_eq!(error.notes, ["declared here"]);
        assert_eq!(warning.severity, Severity::Warning);
        assert_eq!(warning.position, Some(Position { file: "a.hlsl".into(), line: 4, column: 5 }));
        assert_eq!(warning.to_string(), "a.hlsl(4,5): warning: odd");
    }
}
