//! dxc reads a matrix from a byte-address buffer row by row, whatever the order. Clang follows the
//! order, so with columns it loads the transpose instead.

use super::types::{Shape, is_matrix_name};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

pub fn may_be_there(tokens: &Tokens) -> bool {
    tokens.has(is_matrix_name)
        && tokens.find(|text| text == "Load").any(|at| tokens.text(at + 1) == "<")
}

pub fn read_by_rows(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    tree.of_kind(&["CXXMemberCallExpr"]).for_each(|call| _ = transpose(tokens, call, edits));
}

fn transpose(tokens: &Tokens, call: Node<'_>, edits: &mut Edits) -> Option<()> {
    Shape::of(call).filter(|it| it.is_matrix())?;
    let method = call.child(0)?;
    let object = method.child(0).filter(|it| it.type_name().ends_with("ByteAddressBuffer"))?;
    let name = Some(object.range()?.end + 1).filter(|&at| tokens.text(at) == "Load")?;
    let last = method.range()?.end - 1;
    edits.append(name + 1, "typename ::hlsl::__transposed<");
    edits.append(last, "::type>");
    edits.wrap(call.range()?, "::hlsl::transpose(", ")");
    Some(())
}
