//! Clang packs bit fields across words, and casts a struct of them field by field. dxc keeps each
//! field within one word, and casts the words.

use std::ops::Range;

use llvm::diagnostic::Fallible;

use super::declarations::{Declaration, Struct, mentions, structs, types_holding};
use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};
use crate::hlsl::tree::Tree;

/// Whether the name at `name` has a width after it, and not a semantic.
pub fn is_bit_field(tokens: &Tokens, name: usize) -> bool {
    let width = tokens.text(name + 2);
    let is_constant = || {
        let is_defined = |at: usize| tokens.text(at + 1) == "=" || tokens.before(at) == "define";
        tokens.find(|text| text == width).any(is_defined)
    };
    tokens.text(name + 1) == ":" && (!is_word(width) || is_constant())
}

fn has_bit_field(tokens: &Tokens, it: &Struct) -> bool {
    it.fields(tokens).flat_map(|field| field.names).any(|name| is_bit_field(tokens, name))
}

pub fn are_declared(tokens: &Tokens) -> bool {
    structs(tokens).any(|it| has_bit_field(tokens, &it))
}

/// Aligns each field that begins a word.
pub fn keep_in_words(tokens: &Tokens, options: &HlslOptions, edits: &mut Edits) -> Fallible {
    for it in structs(tokens).filter(|it| has_bit_field(tokens, it)) {
        let (mut word, mut free) = (0, 0);
        for colon in tokens.level(it.body + 1).filter(|&at| matches!(tokens.text(at), ":" | ";")) {
            let start = it.statements(tokens).take_while(|&start| start <= colon).last();
            let statement = start.unwrap_or(colon)..colon;
            let is_field = tokens.text(colon) == ":" && is_bit_field(tokens, colon - 1);
            if !is_field || tokens.text(statement.start) == "enum" {
                let is_plain = |field: &Declaration| {
                    field.qualifiers.start == statement.start && !is_bit_field(tokens, field.names[0])
                };
                free *= u32::from(!it.fields(tokens).any(|field| is_plain(&field)));
                continue;
            }
            let end = tokens.level(colon).find(|&at| matches!(tokens.text(at), "," | ";")).unwrap_or(colon);
            let Some(width) = constant(tokens, colon + 1..end) else {
                return Err(tokens
                    .error(colon + 1, "the width of this bit field is not a plain number")
                    .help("write it as a decimal number, or as a constant that is one"));
            };
            let bits = bits_of(tokens, statement, options);
            if bits != word || width > free || width == 0 {
                (word, free) = (bits, bits);
                edits.append(end - 1, format!("__attribute__((aligned({})))", bits / 8));
            }
            free = free.saturating_sub(width);
        }
    }
    Ok(())
}

/// The value of a number, or of a name that is given one.
fn constant(tokens: &Tokens, range: Range<usize>) -> Option<u32> {
    let text = tokens.spell(range);
    let text = text.trim_matches(['(', ')', ' ']);
    let number = |text: &str| text.trim_end_matches(['u', 'U']).parse().ok().filter(|_| text == "0" || !text.starts_with('0'));
    let definitions: Vec<_> = tokens.find(|it| it == text).filter(|&at| tokens.text(at + 1) == "=").collect();
    match definitions[..] {
        [at] if matches!(tokens.text(at + 3), ";" | "," | "}") => number(tokens.text(at + 2)),
        _ => number(text),
    }
}

/// The width of the type that a statement begins with, through `typedef` and `enum`.
fn bits_of(tokens: &Tokens, statement: Range<usize>, options: &HlslOptions) -> u32 {
    let mut at = statement.clone().find(|&at| tokens.text(at) != "const").unwrap_or(statement.start);
    loop {
        if let Some(shape) = Shape::of_name(tokens.text(at), options) {
            return shape.bits();
        }
        let first = tokens.find(|text| text == tokens.text(at)).next().filter(|&first| first < at);
        at = match first {
            Some(first) if tokens.text(first + 1) == ":" && first + 2 < at => first + 2,
            Some(first) if tokens.text(first + 1) == "=" && first + 2 < at => first + 2,
            Some(first) if tokens.text(first.wrapping_sub(2)) == "typedef" => first - 1,
            _ => return 32,
        };
    }
}

pub fn refuse_casts(tokens: &Tokens, tree: &Tree<'_>) -> Fallible {
    let names = types_holding(tokens, |it| has_bit_field(tokens, it));
    let casts = tree.nodes().filter(|it| it.says("<HLSLElementwiseCast>") || it.says("<HLSLAggregateSplatCast>"));
    for cast in casts {
        let Some(operand) = cast.child(0) else { continue };
        let is_zero = operand.bare().range().is_some_and(|range| tokens.spell(range) == "0");
        if !is_zero && [cast, operand].iter().any(|node| mentions(node.type_name(), &names)) {
            return Err(tokens
                .error(cast.start(), "clang cannot cast to or from a struct of bit fields as dxc does")
                .help("move the fields one by one, with shifts"));
        }
    }
    Ok(())
}
