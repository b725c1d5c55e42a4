//! Clang takes thread ids only as `uint`, or makes invalid IR. A parameter of another type becomes
//! a local variable, converted from one of `uint`.

use super::declarations::Declaration;
use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;

const SEMANTICS: [&str; 4] =
    ["SV_DispatchThreadID", "SV_GroupThreadID", "SV_GroupID", "SV_GroupIndex"];

pub fn take_unsigned(tokens: &Tokens, edits: &mut Edits) {
    let semantics = tokens.find(|text| SEMANTICS.iter().any(|it| it.eq_ignore_ascii_case(text)));
    semantics.filter(|&at| tokens.before(at) == ":").for_each(|at| _ = convert(tokens, at, edits));
}

fn convert(tokens: &Tokens, semantic: usize, edits: &mut Edits) -> Option<()> {
    let (ty, name) = (semantic.checked_sub(3)?, semantic - 2);
    let shape = Shape::of_word(tokens.text(ty)).filter(|shape| shape.scalar != "uint")?;
    Declaration::around(tokens, ty)?;
    let parameters = tokens.enclosing(semantic).filter(|&open| tokens.text(open) == "(")?;
    let body = tokens.partner(parameters)? + 1;
    let (ty_text, name_text) = (tokens.text(ty), tokens.text(name));
    edits.replace(ty, shape.spell_with("uint"));
    edits.replace(name, format!("__given_{name_text}"));
    if tokens.text(body) == "{" {
        edits.append(body, format!("{ty_text} {name_text} = ({ty_text})__given_{name_text};"));
    }
    Some(())
}
