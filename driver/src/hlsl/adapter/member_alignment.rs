//! Clang packs a struct without gaps. dxc aligns each member to its scalar's size, which shows
//! where scalars of several sizes meet.

use llvm::diagnostic::Fallible;

use super::bit_fields::{are_declared, is_bit_field};
use super::declarations::{structs, types_holding};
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

/// A member whose struct is empty takes no room with dxc, and a byte with clang.
pub fn hide_empty(tokens: &Tokens, edits: &mut Edits) -> Fallible {
    let (mut empty, mut with_arrays) = (Vec::new(), Vec::new());
    for it in structs(tokens) {
        let mut is_empty = it.name.is_some_and(|name| {
            let is_base = |&at: &usize| is_word(tokens.text(at)) && tokens.text(at) != "public";
            (name + 1..it.body).filter(is_base).all(|at| empty.contains(&tokens.text(at)))
        });
        for field in it.fields(tokens) {
            if empty.contains(&tokens.text(field.ty.end - 1)) {
                for name in field.names {
                    match tokens.text(name + 1) {
                        "[" => with_arrays.push(it.body),
                        _ => edits.append(name, "[[no_unique_address]]"),
                    }
                }
            } else {
                is_empty = false;
            }
        }
        empty.extend(it.name.filter(|_| is_empty).map(|name| tokens.text(name)));
    }
    // Nothing hides an array.
    let holders = types_holding(tokens, |it| with_arrays.contains(&it.body));
    let is_stored = |&at: &usize| {
        let user = tokens.text(at.wrapping_sub(2));
        user.ends_with("StructuredBuffer") || matches!(user, "Load" | "Store" | "sizeof")
    };
    tokens.find(|text| holders.contains(&text)).find(is_stored).map_or(Ok(()), |at| {
        Err(tokens
            .error(at, "clang gives a size to the array of empty structs in this type, unlike dxc")
            .help("leave that member out"))
    })
}
