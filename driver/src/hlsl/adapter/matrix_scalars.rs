//! Where a scalar meets a matrix of another scalar, clang converts wrongly. A cast to a matrix keeps
//! the scalar's bits, and an operator takes the matrix's scalar even if that is the narrower one.

use llvm::diagnostic::Fallible;

use super::types::{Shape, is_matrix_name};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};
use crate::hlsl::tree::{Node, Tree};

/// They cannot if each matrix is of `float`, and its type is named only to declare or construct it.
pub fn may_meet(tokens: &Tokens) -> bool {
    let is_doubtful = |at: usize| {
        let is_single = |open: usize| tokens.level(open + 1).all(|at| tokens.text(at) != ",");
        let is_plain = match tokens.text(at + 1) {
            "(" => !is_single(at + 1),
            next => is_word(next) && tokens.before(at) != "typedef",
        };
        !is_plain || Shape::of_word(tokens.text(at)).is_none_or(|shape| shape.scalar != "float")
    };
    tokens.find(is_matrix_name).any(is_doubtful)
        || (tokens.has(is_matrix_name)
            && tokens.has(|text| text.starts_with("double") || text == "template"))
}

pub fn convert_first(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) -> Fallible {
    tree.of_kind(&["CStyleCastExpr", "CXXFunctionalCastExpr", "CXXStaticCastExpr"])
        .for_each(|cast| _ = convert_scalar(cast, edits));
    for node in tree.of_kind(&["BinaryOperator", "CompoundAssignOperator"]) {
        let Some((matrix, wider)) = narrower_matrix(node) else { continue };
        if node.kind() == "CompoundAssignOperator" {
            return Err(tokens
                .error(
                    node.start(),
                    "clang would convert this scalar to the matrix's narrower type",
                )
                .help("write `m = m * x` in the place of `m *= x`"));
        }
        if let Some(range) = matrix.range() {
            edits.wrap(range, format!("(({wider})("), "))");
        }
    }
    Ok(())
}

fn convert_scalar(cast: Node<'_>, edits: &mut Edits) -> Option<()> {
    let (to, operand) = (Shape::of(cast).filter(|it| it.is_matrix())?, cast.child(0)?.written());
    Shape::of(operand).filter(|from| from.lanes == 0 && from.scalar != to.scalar)?;
    edits.wrap(operand.range()?, format!("(({})(", to.scalar), "))");
    Some(())
}

/// The matrix of an operator whose scalar operand is the wider, and the type that it should have.
fn narrower_matrix(node: Node<'_>) -> Option<(Node<'_>, String)> {
    let mut operands = [node.child(0)?.written(), node.child(1)?.written()];
    operands.sort_by_key(|&it| Shape::of(it).map(Shape::is_matrix));
    let [scalar, matrix] = [Shape::of(operands[0])?, Shape::of(operands[1])?];
    // A literal takes the size of what it meets.
    let is_wider = match operands[0].bare().kind().ends_with("Literal") {
        true => scalar.is_float() && !matrix.is_float(),
        false => scalar.rank() > matrix.rank(),
    };
    let computes = !matches!(node.operator(), "=" | ",") && scalar.lanes == 0 && matrix.is_matrix();
    (computes && is_wider).then(|| (operands[1], matrix.spell_with(scalar.scalar)))
}
