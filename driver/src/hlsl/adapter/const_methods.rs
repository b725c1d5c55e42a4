//! dxc lets any method be called on a constant, and clang only one that is marked `const`. Each
//! method that clang's error names gets the mark. If it changes its object, clang then says so.

use super::keywords::is_in_no_function;
use crate::hlsl::edits::Edits;
use crate::hlsl::messages::subject;
use crate::hlsl::tokens::{Tokens, is_word};

pub fn mark(tokens: &Tokens, messages: &str, edits: &mut Edits) {
    let mut wants_const = false;
    for (at, text) in messages.lines().filter_map(subject) {
        let says_so = text.contains("is not marked const");
        if !text.starts_with("note: ") {
            wants_const = says_so;
        } else if says_so || (wants_const && text.ends_with("declared here")) {
            mark_everywhere(tokens, at, edits);
        }
    }
}

/// A method may be declared in its struct, and defined outside it.
fn mark_everywhere(tokens: &Tokens, name: usize, edits: &mut Edits) {
    let end_of_parameters = |name: usize| {
        let first = name + if tokens.text(name) == "operator" { 2 } else { 1 };
        tokens.partner((first..tokens.0.len()).find(|&at| tokens.text(at) == "(")?)
    };
    let Some(end) = end_of_parameters(name) else { return };
    let is_outside = |at: usize| tokens.before(at) == "::";
    let is_apart = is_outside(name) || tokens.text(end + 1) == ";";
    for at in tokens.find(|text| text == tokens.text(name)).filter(|&at| at == name || is_apart) {
        let Some(end) = end_of_parameters(at) else { continue };
        let is_declaration = is_word(tokens.before(at)) && tokens.before(at) != "return";
        match tokens.text(end + 1) {
            "{" if at == name || is_outside(at) => edits.append(end, "const"),
            ";" if is_declaration
                && is_in_no_function(tokens, at)
                && tokens.enclosing(at).is_some() =>
            {
                edits.append(end, "const");
            }
            _ => {}
        }
    }
}
