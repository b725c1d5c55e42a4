//! Clang has few operators for matrices. Where it refuses one, the prelude's `__each` applies it to
//! each element. A comparison gives a matrix of `int`, since clang's IR for one of `bool` is invalid.

use std::ops::Range;

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;
use crate::hlsl::tree::{Node, Tree};

#[rustfmt::skip]
const OPERATIONS: [(&str, &str); 16] = [
    ("+", "add"), ("-", "subtract"), ("*", "multiply"), ("/", "divide"), ("%", "remainder"),
    ("&", "and"), ("|", "or"), ("^", "xor"), ("<<", "left"), (">>", "right"), ("==", "equal"),
    ("!=", "unequal"), ("<", "less"), (">", "greater"), ("<=", "at_most"), (">=", "at_least"),
];

/// The prelude's type for an operator.
pub fn operation(operator: &str) -> Option<String> {
    OPERATIONS.iter().find(|it| it.0 == operator).map(|(_, name)| format!("::hlsl::__each_{name}"))
}

pub fn call_functions(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    tree.of_kind(&["RecoveryExpr"]).for_each(|node| _ = call_function(tokens, node, edits));
}

fn call_function(tokens: &Tokens, node: Node<'_>, edits: &mut Edits) -> Option<()> {
    let shapes: Vec<_> = node.children().map(Shape::of).collect::<Option<_>>()?;
    let matrix = shapes.iter().find(|shape| shape.is_matrix())?;
    let function = |operator: &str| Some(format!("::hlsl::__each< {}>(", operation(operator)?));
    let (first, whole) = (node.child(0)?.range()?, node.range()?);
    let Some(second) = node.child(1) else {
        let (operator, other) = match tokens.before(first.start) {
            "-" => ("*", "-1"),
            "+" => ("*", "1"),
            "!" => ("==", "0"),
            "~" => ("^", "-1"),
            _ => return None,
        };
        if whole.start + 1 == first.start {
            edits.replace(whole.start, "");
            edits.wrap(first, function(operator)?, format!(", ({}){other})", matrix.scalar));
        }
        return Some(());
    };
    let second = second.range().filter(|it| it.start == first.end + 1 && shapes.len() == 2)?;
    let operator = tokens.text(first.end);
    if let Some(call) = function(operator) {
        edits.replace(first.end, ",");
        edits.wrap(first.start..second.end, call, ")");
    } else {
        let is_plain = has_no_effect(tokens, first.clone());
        let call = function(operator.strip_suffix('=')?).filter(|_| is_plain)?;
        edits.replace(first.end, "=");
        edits.wrap(second, format!("{call}{},", tokens.spell(first)), ")");
    }
    Some(())
}

/// Whether an expression may be written twice.
pub fn has_no_effect(tokens: &Tokens, mut expression: Range<usize>) -> bool {
    !expression
        .any(|at| matches!(tokens.text(at), "(" | "++" | "--") || tokens.text(at).ends_with('='))
}
