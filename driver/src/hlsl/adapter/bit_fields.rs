//! Clang packs bit fields across words, and casts a struct of them field by field. dxc keeps each
//! field within one word, and casts the words.

use std::ops::Range;

use llvm::diagnostic::Fallible;

use super::declarations::{Struct, mentions, structs, types_holding};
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

/// Aligns each field that begins a word, and the member after a word that is not full.
pub fn keep_in_words(tokens: &Tokens, options: &HlslOptions, edits: &mut Edits) -> Fallible {
    let aligned = |bits: u32| format!("__attribute__((aligned({})))", bits / 8);
    for it in structs(tokens).filter(|it| has_bit_field(tokens, it)) {
        let members: Vec<_> = it.fields(tokens).map(|field| field.qualifiers.start).collect();
        let (mut word, mut free) = (0, 0);
        for start in it.statements(tokens) {
            // A field without a name is no declaration.
            if !members.contains(&start) && tokens.text(start + 1) != ":" {
                continue;
            }
            let parts =
                || tokens.level(start).take_while(|&at| tokens.before(at) != ";" || at == start);
            for end in parts().filter(|&at| matches!(tokens.text(at), "," | ";")) {
                let declarator = parts().filter(|&at| at < end).collect::<Vec<_>>();
                let mut declarator =
                    declarator.into_iter().rev().take_while(|&at| tokens.text(at) != ",");
                let colon =
                    declarator.find(|&at| tokens.text(at) == ":" && is_bit_field(tokens, at - 1));
                let Some(colon) = colon else {
                    if word > 0 {
                        edits.prepend(start, aligned(word));
                    }
                    (word, free) = (0, 0);
                    continue;
                };
                let width = constant(tokens, colon + 1..end).ok_or_else(|| {
                    tokens
                        .error(colon + 1, "the width of this bit field is not a plain number")
                        .help("write it as a decimal number, or as a constant that is one")
                })?;
                let bits = bits_of(tokens, start..colon, options);
                if bits != word || width > free || width == 0 {
                    edits.append(end - 1, aligned(bits.max(word)));
                    (word, free) = (bits, bits);
                }
                free = free.saturating_sub(width);
            }
        }
    }
    Ok(())
}

/// The value of a number, or of a name that is given one.
fn constant(tokens: &Tokens, range: Range<usize>) -> Option<u32> {
    let text = tokens.spell(range);
    let text = text.trim_matches(['(', ')', ' ']);
    let number = |text: &str| {
        text.trim_end_matches(['u', 'U'])
            .parse()
            .ok()
            .filter(|_| text == "0" || !text.starts_with('0'))
    };
    let definitions: Vec<_> =
        tokens.find(|it| it == text).filter(|&at| tokens.text(at + 1) == "=").collect();
    match definitions[..] {
        [at] if matches!(tokens.text(at + 3), ";" | "," | "}") => number(tokens.text(at + 2)),
        _ => number(text),
    }
}

/// The width of the type that a statement begins with, through `typedef` and `enum`.
fn bits_of(tokens: &Tokens, statement: Range<usize>, options: &HlslOptions) -> u32 {
    let mut at =
        statement.clone().find(|&at| tokens.text(at) != "const").unwrap_or(statement.start);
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
    let casts = tree
        .nodes()
        .filter(|it| it.says("<HLSLElementwiseCast>") || it.says("<HLSLAggregateSplatCast>"));
    for cast in casts {
        let Some(operand) = cast.child(0) else { continue };
        let is_zero = operand.bare().range().is_some_and(|range| tokens.spell(range) == "0");
        if !is_zero && [cast, operand].iter().any(|node| mentions(node.type_name(), &names)) {
            return Err(tokens
                .error(
                    cast.start(),
                    "clang cannot cast to or from a struct of bit fields as dxc does",
                )
                .help("move the fields one by one, with shifts"));
        }
    }
    Ok(())
}

/// Clang computes with a short unsigned field as an `int`, as C does.
pub fn keep_unsigned(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    for field in tree.of_kind(&["MemberExpr"]).filter(|it| it.says("bitfield")) {
        let is_unsigned = Shape::of(field).is_some_and(|shape| shape.scalar == "uint");
        let mut user = field.parent();
        while user.kind() == "ParenExpr" {
            user = user.parent();
        }
        if let Some(range) = field.range().filter(|_| is_unsigned && user.says("<LValueToRValue>"))
        {
            // The copies that clang itself writes stand at the struct's name.
            let name = tokens.text(range.end - 1);
            if field.says(&format!(".{name}")) || field.says(&format!("->{name}")) {
                edits.wrap(range, "((uint)", ")");
            }
        }
    }
}
