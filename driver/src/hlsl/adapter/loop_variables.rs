//! Before HLSL 2021, the variable of a `for` outlives its loop. Where its name is used afterwards,
//! its declaration moves before the loop.

use super::declarations::Declaration;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};

pub fn hoist(tokens: &Tokens, edits: &mut Edits) {
    tokens.find(|text| text == "for").for_each(|at| _ = hoist_one(tokens, at, edits));
}

fn hoist_one(tokens: &Tokens, keyword: usize, edits: &mut Edits) -> Option<()> {
    let mut start = keyword;
    while tokens.before(start) == "]" {
        start = tokens.partner(start - 1)?;
    }
    // The only statement of a branch or a loop has a scope of its own.
    if !matches!(tokens.before(start), ";" | "{" | "}") {
        return None;
    }
    let semicolon = tokens.level(keyword + 2).find(|&at| tokens.text(at) == ";")?;
    let first = Declaration::at(tokens, keyword + 2)?.names[0];
    let others = tokens.level(first).filter(|&at| at < semicolon && tokens.before(at) == ",");
    let (after, end) =
        (statement_end(tokens, keyword)?, tokens.partner(tokens.enclosing(keyword)?)?);
    let is_used = |name: usize| is_used_before_declared(tokens, tokens.text(name), after, end);
    if others.chain([first]).any(is_used) {
        // In a block of its own, it may hide an earlier variable of its name.
        edits.wrap(start..end, format!("{{ {}", tokens.spell(keyword + 2..semicolon + 1)), "}");
        edits.remove(keyword + 2..semicolon);
    }
    Some(())
}

fn is_used_before_declared(tokens: &Tokens, name: &str, mut at: usize, end: usize) -> bool {
    while at < end {
        let before = tokens.before(at);
        if tokens.text(at) == name && before != "." {
            if !is_word(before) || matches!(before, "return" | "else" | "do" | "case") {
                return true;
            }
            // Another variable of the name hides it to the end of a block.
            let mut around =
                std::iter::successors(tokens.enclosing(at), |&it| tokens.enclosing(it));
            at = around
                .find(|&it| tokens.text(it) == "{")
                .and_then(|it| tokens.partner(it))
                .unwrap_or(end);
        }
        at += 1;
    }
    false
}

/// The token after the statement that begins at `at`.
pub fn statement_end(tokens: &Tokens, at: usize) -> Option<usize> {
    let after_brackets = |open: usize| Some(tokens.partner(open)? + 1);
    match tokens.text(at) {
        "{" => after_brackets(at),
        "[" => statement_end(tokens, after_brackets(at)?),
        "for" | "while" | "switch" => statement_end(tokens, after_brackets(at + 1)?),
        "if" => {
            let end = statement_end(tokens, after_brackets(at + 1)?)?;
            if tokens.text(end) == "else" { statement_end(tokens, end + 1) } else { Some(end) }
        }
        "do" => statement_end(tokens, statement_end(tokens, at + 1)?),
        _ => tokens.level(at).find(|&at| tokens.text(at) == ";").map(|end| end + 1),
    }
}
