//! Before HLSL 2021, the variable of a `for` outlives its loop. Where clang misses such a name, its
//! declaration moves before the loop.

use super::declarations::Declaration;
use crate::hlsl::edits::Edits;
use crate::hlsl::messages::subject;
use crate::hlsl::tokens::Tokens;

pub fn hoist(tokens: &Tokens, messages: &str, edits: &mut Edits) {
    let errors = messages.lines().filter_map(subject);
    for (name, _) in errors.filter(|(_, text)| text.starts_with("error: use of undeclared identifier")) {
        let declares = |&at: &usize| {
            let is_statement = matches!(tokens.before(at), ";" | "{" | "}" | "]");
            let names = || Declaration::at(tokens, at + 2).into_iter().flat_map(|it| it.names);
            let is_same = |at: usize| tokens.text(at) == tokens.text(name);
            tokens.text(at) == "for" && is_statement && names().any(is_same)
        };
        let mut blocks = std::iter::successors(tokens.enclosing(name), |&open| tokens.enclosing(open));
        let last_loop = |open: usize| tokens.level(open + 1).take_while(|&at| at < name).filter(declares).last();
        let Some(keyword) = blocks.find_map(last_loop) else { continue };
        let Some(end) = tokens.level(keyword + 2).find(|&at| tokens.text(at) == ";") else { continue };
        let mut start = keyword;
        while let Some(attribute) = tokens.partner(start.wrapping_sub(1)).filter(|&at| tokens.text(at) == "[") {
            start = attribute;
        }
        edits.prepend(start, tokens.spell(keyword + 2..end + 1));
        edits.remove(keyword + 2..end);
    }
}
