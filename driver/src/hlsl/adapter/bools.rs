//! Clang computes with the components of a bool vector in one bit, and gives a comparison of
//! vectors all ones where it holds. The mends of the IR see only what clang has not folded.

use llvm::diagnostic::Diagnostic;

use super::declarations::Declaration;
use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};
use crate::hlsl::tree::{Node, Tree};

const COMPARISONS: [&str; 8] = ["<", ">", "<=", ">=", "==", "!=", "&&", "||"];
const ARITHMETIC: [&str; 8] = ["+", "-", "*", "/", "%", "<<", ">>", "~"];

/// Whether a vector of constants may be compared, tested or computed with as bools.
pub fn may_be_folded(tokens: &Tokens, options: &HlslOptions) -> bool {
    let shape = |text: &str| Shape::of_name(text, options);
    let (mut scalars, mut vectors) = (vec!["true", "false"], vec!["vector"]);
    for it in tokens.find(|text| text == "const").filter_map(|at| Declaration::around(tokens, at)) {
        let is_scalar = shape(tokens.text(it.ty.start)).is_some_and(|shape| shape.lanes == 0);
        let is_given = |&name: &usize| matches!(tokens.text(name + 1), "=" | "[");
        let names = it.names.into_iter().filter(is_given).map(|name| tokens.text(name));
        if is_scalar { &mut scalars } else { &mut vectors }.extend(names);
    }
    for at in tokens.all() {
        let rest = || (at..).map(|at| tokens.text(at)).take_while(|it| !matches!(*it, "" | ";"));
        let words = |end| rest().take_while(move |&it| it != end).filter(|it| is_word(it));
        match tokens.text(at) {
            "enum" => scalars.extend(words("}")),
            "template" => vectors.extend(words(">").filter(|it| shape(it).is_none())),
            "typedef" => vectors.extend(rest().last()),
            "using" => vectors.push(tokens.text(at + 1)),
            "define" => {
                let line = || tokens.texts_of_line(at + 1);
                let has_vector = line()
                    .any(|it| vectors.contains(&it) || shape(it).is_some_and(Shape::is_vector));
                if has_vector { &mut vectors } else { &mut scalars }.push(tokens.text(at + 1));
            }
            _ => {}
        }
    }
    let is_vector = |at: usize| {
        let text = tokens.text(at);
        vectors.contains(&text)
            || shape(text).is_some_and(Shape::is_vector)
            || text.contains(".xx")
            || (tokens.before(at) == "." && text.starts_with("xx"))
    };
    let is_variable = |at: usize| {
        let text = tokens.text(at);
        let is_known = scalars.contains(&text) || vectors.contains(&text) || shape(text).is_some();
        is_word(text) && !is_known && tokens.before(at) != "."
    };
    let is_constant_vector = |operator: usize| {
        let end =
            if tokens.text(operator) == "?" { operator } else { operand_end(tokens, operator) };
        let mut operands = operand_start(tokens, operator)..end;
        operands.clone().any(is_vector) && !operands.any(is_variable)
    };
    let mut tests = tokens.find(|text| COMPARISONS.contains(&text) || matches!(text, "?" | "!"));
    let is_bools = |text: &str| shape(text).is_some_and(|it| it.scalar == "bool" && it.is_vector());
    tests.any(|at| tokens.before(at) != "vector" && is_constant_vector(at))
        || (tokens.has(is_bools) && tokens.has(|text| matches!(text, "~" | "const")))
}

fn ends_operand(text: &str) -> bool {
    matches!(text, "" | "," | ";" | "?" | ":" | "=" | "return" | "&&" | "||" | "&" | "|" | "^")
        || (text.ends_with('=') && !COMPARISONS.contains(&text))
}

fn operand_start(tokens: &Tokens, mut at: usize) -> usize {
    while !ends_operand(tokens.before(at)) && !matches!(tokens.before(at), "(" | "[" | "{" | "}") {
        at = tokens.partner(at - 1).unwrap_or(at - 1);
    }
    at
}

fn operand_end(tokens: &Tokens, operator: usize) -> usize {
    let last = tokens.level(operator + 1).take_while(|&at| !ends_operand(tokens.text(at))).last();
    last.map_or(operator, |last| tokens.partner(last).unwrap_or(last)) + 1
}

pub fn count_as_numbers(tree: &Tree<'_>, edits: &mut Edits) {
    let mut masks = Vec::new();
    let mut cast = |node: Node<'_>, scalar: &str| {
        if let Some((range, shape)) = node.range().zip(Shape::of(node)) {
            edits.wrap(range, format!("(({})(", shape.spell_with(scalar)), "))");
        }
    };
    let is_bool = |node: Node<'_>| Shape::of(node).is_some_and(|shape| shape.scalar == "bool");
    let is_numbers =
        |node: Node<'_>| Shape::of(node).is_some_and(Shape::is_vector) && !is_bool(node);
    for node in tree.of_kind(&["BinaryOperator", "UnaryOperator", "ConditionalOperator"]) {
        let operator = node.operator();
        if ARITHMETIC.contains(&operator) && is_bool(node) {
            node.children()
                .map(Node::written)
                .filter(|&it| is_bool(it))
                .for_each(|it| cast(it, "int"));
        } else if (COMPARISONS.contains(&operator) || operator == "!") && is_numbers(node) {
            if let Some(range) = node.range() {
                masks.push(range);
            }
        } else if let Some(condition) =
            node.child(0).filter(|_| node.kind() == "ConditionalOperator")
            && is_numbers(condition)
        {
            cast(condition, "bool");
        }
    }
    // One bit of all ones is 1, in the type that clang has accepted.
    masks.into_iter().for_each(|range| edits.wrap(range, "((", ") & 1)"));
}

/// Clang gives the elements of such a matrix 32 bits in some places, and one in others.
pub fn refuse_matrix(tokens: &Tokens) -> Option<Diagnostic> {
    let is_bools = |&at: &usize| match Shape::of_word(tokens.text(at)) {
        Some(shape) => shape.is_matrix() && shape.scalar == "bool",
        None => tokens.text(at) == "matrix" && tokens.text(at + 2) == "bool",
    };
    let error =
        tokens.error(tokens.all().find(is_bools)?, "clang makes invalid IR of a matrix of `bool`");
    Some(error.help("use a matrix of `int`, or an array of vectors"))
}
