//! Clang gives `M[1].z` as a vector of one element, and then converts it wrongly. `M[1][2]` is right.

use super::types::{Shape, component, is_matrix_name};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

pub fn may_be_swizzled(tokens: &Tokens) -> bool {
    tokens.has(is_matrix_name)
        && tokens.find(|text| text == ".").any(|at| {
            let is_row =
                matches!(tokens.before(at), "]" | ")") || tokens.text(at.wrapping_sub(2)) == ".";
            is_row && component(tokens.text(at + 1)).is_some()
        })
}

pub fn index_components(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    let is_scalar = |node: &Node<'_>| Shape::of(*node).is_some_and(|shape| shape.lanes == 0);
    for node in tree.of_kind(&["ExtVectorElementExpr"]).filter(is_scalar) {
        index_component(tokens, node, edits);
    }
}

/// Looks through parentheses and through swizzles of swizzles.
fn index_component(tokens: &Tokens, whole: Node<'_>, edits: &mut Edits) -> Option<()> {
    let (mut node, mut index) = (whole, 0);
    while node.kind() == "ExtVectorElementExpr" {
        index = component(tokens.text(node.range()?.end - 1).get(index..=index)?)?;
        node = node.child(0)?.bare();
    }
    let matrix = node.child(0).filter(|_| node.kind() == "MatrixSingleSubscriptExpr")?;
    let row = node.start()..tokens.partner(matrix.range()?.end)? + 1;
    (row.end..whole.range()?.end)
        .filter(|&at| tokens.text(at) != ")")
        .for_each(|at| edits.replace(at, ""));
    edits.append(row.end - 1, format!("[{index}]"));
    Some(())
}
