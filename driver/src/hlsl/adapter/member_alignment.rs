//! Clang packs a struct without gaps. dxc aligns each member to its scalar's size, which shows
//! where scalars of several sizes meet.

use super::bit_fields::{are_declared, is_bit_field};
use super::declarations::structs;
use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};

pub fn align(tokens: &Tokens, options: &HlslOptions, edits: &mut Edits) {
    let is_other_size =
        |text: &str| Shape::of_name(text, options).is_some_and(|it| it.bits() != 32);
    if !tokens.has(is_other_size) && !are_declared(tokens) {
        return;
    }
    let attribute =
        |ty: &str| format!("__attribute__((aligned(::hlsl::__alignment<{ty} >::bytes)))");
    for it in structs(tokens) {
        for field in it.fields(tokens).filter(|field| !is_bit_field(tokens, field.names[0])) {
            edits.prepend(field.qualifiers.start, attribute(&tokens.spell(field.ty)));
        }
        // A struct that is defined where it is a member.
        let is_nested = |&at: &usize| matches!(tokens.text(at), "struct" | "class");
        for start in it.statements(tokens).filter(is_nested) {
            let body = tokens.level(start).find(|&at| matches!(tokens.text(at), "{" | ";"));
            let Some(end) = body.and_then(|body| tokens.partner(body)) else { continue };
            if is_word(tokens.text(end + 1)) {
                let name = match tokens.text(start + 1) {
                    "{" => format!("__member_{}", tokens.text(end + 1)),
                    name => name.to_owned(),
                };
                if tokens.text(start + 1) == "{" {
                    edits.append(start, name.clone());
                }
                edits.append(end, format!("; {} {name}", attribute(&name)));
            }
        }
    }
}
