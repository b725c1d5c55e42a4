//! Clang has no `++` or `--` for a matrix, or for a vector of floats.

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

pub fn add_one(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    tree.of_kind(&["RecoveryExpr"]).for_each(|node| _ = rewrite(tokens, node, edits));
}

fn rewrite(tokens: &Tokens, node: Node<'_>, edits: &mut Edits) -> Option<()> {
    let operand = node.child(0).filter(|_| node.child(1).is_none())?;
    let shape = Shape::of(operand).filter(|shape| shape.lanes > 0)?;
    let range = operand.range()?;
    let is_prefix = node.start() + 1 == range.start;
    let operator = if is_prefix { node.start() } else { range.end };
    let step = match tokens.text(operator) {
        "++" => 1,
        "--" => -1,
        _ => return None,
    };
    edits.replace(operator, "");
    let call = format!("::hlsl::__increment< {} >(", shape.spell_with(shape.scalar));
    edits.wrap(range, call, format!(", {step}, {is_prefix})"));
    Some(())
}
