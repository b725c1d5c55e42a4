//! Before HLSL 2021, `&&`, `||` and `?:` evaluate every operand. Clang skips as C does.

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

pub fn may_skip_effects(tokens: &Tokens) -> bool {
    tokens.has(|text| matches!(text, "&&" | "||" | "?"))
}

pub fn evaluate_all(tree: &Tree<'_>, edits: &mut Edits) {
    let is_effect = |node: Node<'_>| {
        matches!(node.kind(), "CallExpr" | "CXXMemberCallExpr" | "CompoundAssignOperator")
            || matches!(node.operator(), "=" | "++" | "--")
    };
    let is_scalar = |node: Node<'_>| Shape::of(node).is_some_and(|shape| shape.lanes == 0);
    for node in tree.of_kind(&["BinaryOperator", "ConditionalOperator"]) {
        if !node.child(0).is_some_and(is_scalar)
            || !node.children().skip(1).any(|it| it.contains(&is_effect))
        {
            continue;
        }
        let function = match node.operator() {
            "&&" => "::hlsl::__both(",
            "||" => "::hlsl::__either(",
            "" if node.type_name() != "void" => "::hlsl::select((bool)",
            _ => continue,
        };
        let Some(operands) = node.children().map(Node::range).collect::<Option<Vec<_>>>() else {
            continue;
        };
        operands[1..].iter().for_each(|operand| edits.replace(operand.start - 1, "),("));
        edits.wrap(
            operands[0].start..operands[operands.len() - 1].end,
            format!("{function}("),
            "))",
        );
    }
}
