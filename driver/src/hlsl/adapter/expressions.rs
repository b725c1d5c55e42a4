//! Finds the parts of expressions in tokens.

use std::ops::Range;

use super::declarations::angles_end;
use crate::hlsl::tokens::{Tokens, is_word};

/// Whether it is a word, and none that begins a statement.
pub fn is_name(text: &str) -> bool {
    is_word(text)
        && !matches!(text, "else" | "do" | "return" | "if" | "for" | "while" | "switch" | "case")
}

pub fn is_assignment(text: &str) -> bool {
    text.ends_with('=') && !matches!(text, "==" | "!=" | "<=" | ">=")
}

/// The first token of the postfix expression that ends before `end`.
pub fn object_start(tokens: &Tokens, end: usize) -> Option<usize> {
    let last = end.checked_sub(1)?;
    let first = match tokens.text(last) {
        ")" | "]" => tokens.partner(last)?,
        _ => last,
    };
    let before = tokens.before(first);
    match tokens.text(first) {
        "[" => object_start(tokens, first),
        "(" if is_name(before) => object_start(tokens, first),
        _ if before == "::" && !is_word(tokens.before(first - 1)) => Some(first - 1),
        _ if matches!(before, "." | "::") => object_start(tokens, first - 1),
        _ => Some(first),
    }
}

/// The parenthesis after a function's name, and after any arguments of a template.
pub fn call_at(tokens: &Tokens, name: usize) -> Option<usize> {
    let open = if tokens.text(name + 1) == "<" { angles_end(tokens, name + 1)? } else { name + 1 };
    (tokens.text(open) == "(").then_some(open)
}

pub fn arguments_of_call(tokens: &Tokens, open: usize) -> Vec<Range<usize>> {
    let is_template = |&end: &usize| matches!(tokens.text(end), "(" | "::" | ")");
    arguments(tokens, open, |angle| angles_end(tokens, angle).filter(is_template))
}

/// What the commas part in the brackets at `open`. `skip` may give the end of what a `<` begins.
pub fn arguments(
    tokens: &Tokens,
    open: usize,
    skip: impl Fn(usize) -> Option<usize>,
) -> Vec<Range<usize>> {
    let (mut found, mut start, mut skipped) = (Vec::new(), open + 1, 0);
    for at in tokens.level(open + 1) {
        match tokens.text(at) {
            "<" if at >= skipped => skipped = skip(at).unwrap_or(0),
            "," if at >= skipped => found.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    found.extend(tokens.partner(open).filter(|&end| start < end).map(|end| start..end));
    found
}
