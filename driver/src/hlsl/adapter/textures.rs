//! Clang's built-in textures refuse two things that dxc's take.

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

const TEMPLATES: [&str; 3] = ["Texture2D", "Texture2DArray", "RWTexture2D"];

/// Clang defines a texture of vectors only if it meets one before any texture of scalars.
pub fn name_vectors_first(tokens: &Tokens, edits: &mut Edits) {
    for name in TEMPLATES {
        let uses: Vec<_> = tokens.find(|text| text == name).collect();
        let lanes = |&at: &usize| match tokens.text(at + 1) {
            "<" => Shape::of_word(tokens.text(at + 2)).map(|shape| shape.lanes),
            _ => Some(4),
        };
        // Only the declaration of a variable is sure to make clang define the type.
        let is_defined = |at: &usize| {
            lanes(at) > Some(0)
                && matches!(tokens.before(*at), "" | ";")
                && tokens.text(at + 5) == ":"
        };
        let may_be_mixed = uses.iter().any(|at| lanes(at) != Some(0))
            && uses.iter().any(|at| lanes(at).is_none_or(|lanes| lanes == 0));
        if may_be_mixed && uses.len() > 1 && !is_defined(&uses[0]) {
            edits.prepend(0, format!("_Static_assert(sizeof(::hlsl::{name}<float4>) > 0, \"\");"));
        }
    }
}

/// `Load` of a writable texture wants a mip level, which it cannot have. It becomes `[]`.
pub fn load_by_subscript(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    tree.of_kind(&["RecoveryExpr"]).for_each(|node| _ = subscript(tokens, node, edits));
}

fn subscript(tokens: &Tokens, call: Node<'_>, edits: &mut Edits) -> Option<()> {
    let texture = call.child(0)?.child(0).filter(|it| it.type_name().contains("RWTexture2D<"))?;
    let dot = texture.range()?.end;
    if tokens.spell(dot..dot + 3) == ". Load (" && call.children().count() == 2 {
        edits.remove(dot..dot + 2);
        edits.replace(dot + 2, "[ (");
        edits.replace(tokens.partner(dot + 2)?, ") ]");
    }
    Some(())
}
