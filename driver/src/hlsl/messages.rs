//! Puts clang's messages in the user's terms: files, lines and columns, and nothing of ours.

use std::fmt::Write;

use super::tokens::{PRINTED_NAME, Tokens};

/// The token that a line of clang's messages is about, and the rest of the line.
pub fn subject(message: &str) -> Option<(usize, &str)> {
    let (line, rest) = message.strip_prefix(PRINTED_NAME)?.strip_prefix(':')?.split_once(':')?;
    Some((line.parse::<usize>().ok()?.checked_sub(1)?, rest.split_once(": ")?.1))
}

/// Needs messages without quotes of the source. It adds those, from what `read` gives.
pub fn relocate(messages: &str, tokens: &Tokens, read: &dyn Fn(&str) -> Option<String>) -> String {
    let mut result = String::new();
    for message in messages.lines() {
        let Some((before, after)) = message.split_once(&format!("{PRINTED_NAME}:")) else {
            _ = writeln!(result, "{message}");
            continue;
        };
        let (line, after) = leading_number(after);
        let (offset, after) = leading_number(after.strip_prefix(':').unwrap_or(after));
        let Some(token) = tokens.on_line(line) else { continue };
        let column = token.column as usize + offset.saturating_sub(1);
        _ = writeln!(result, "{before}{}:{}:{column}{after}", token.file, token.line);
        let text = read(&token.file).unwrap_or_default();
        if let Some(quote) = text.lines().nth((token.line as usize).wrapping_sub(1)) {
            let indent = quote.floor_char_boundary(column.saturating_sub(1));
            let indent = " ".repeat(quote[..indent].chars().count());
            let quote = quote.replace(char::is_control, " ");
            _ = writeln!(result, "{:5} | {quote}\n      | {indent}^", token.line);
        }
    }
    result
}

fn leading_number(text: &str) -> (usize, &str) {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (text[..text.len() - rest.len()].parse().unwrap_or(0), rest)
}

/// Leaves out what is about our prelude and our options, and not about the source.
pub fn without_noise(messages: &str) -> String {
    let is_about_version = |line: &str| line.contains("support for HLSL language version");
    let miscounts = messages.lines().any(is_about_version);
    let is_noise = |line: &&str| {
        line.starts_with("In file included from <built-in>")
            || is_about_version(line)
            || (miscounts && line.trim_end().ends_with(" generated."))
    };
    messages.split_inclusive('\n').filter(|line| !is_noise(line)).collect()
}
