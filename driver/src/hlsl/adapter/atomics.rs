//! Clang lacks the atomic methods of a byte-address buffer, and has no address for a component of
//! a vector. The prelude's `__word_at` and `__component_at` give those places.

use super::types::{Shape, component};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_number, is_word};
use crate::hlsl::tree::{Node, Tree};

#[rustfmt::skip]
const OPERATIONS: [&str; 9] =
    ["Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompareExchange", "CompareStore"];

/// `B.InterlockedAdd(at, v)` becomes `InterlockedAdd(__word_at<uint>(B, at), v)`.
pub fn on_byte_addresses(tokens: &Tokens, edits: &mut Edits) {
    for at in tokens.find(|text| text.starts_with("Interlocked")) {
        if tokens.before(at) == "." && tokens.text(at + 1) == "(" {
            call_function(tokens, at, edits);
        }
    }
}

fn call_function(tokens: &Tokens, method: usize, edits: &mut Edits) -> Option<()> {
    let name = tokens.text(method).strip_prefix("Interlocked")?;
    let (operation, suffix) = OPERATIONS.iter().find_map(|&operation| {
        let suffix = name.strip_prefix(operation)?;
        matches!(suffix, "" | "64" | "Float" | "FloatBitwise").then_some((operation, suffix))
    })?;
    let mut commas = tokens.level(method + 2).filter(|&at| tokens.text(at) == ",");
    let comma = commas.next()?;
    let word = match suffix {
        "" => "uint",
        "64" => "uint64_t",
        _ => "float",
    };
    let word = match operation {
        // The value's type says whether the comparison is signed.
        "Min" | "Max" => {
            let value = tokens.spell(comma + 1..commas.next().or(tokens.partner(method + 1))?);
            // A literal is unsigned here, unless it has a minus sign.
            let is_literal = !value.contains(' ') && is_number(&value);
            let value = if is_literal { "0u" } else { &value };
            format!("typename ::hlsl::__signed_like<{word}, __decltype(+({value}))>::type")
        }
        _ => word.to_owned(),
    };
    let open = format!("Interlocked{operation}((::hlsl::__word_at<{word} >(");
    edits.wrap(object_start(tokens, method - 1)?..comma, open, "))");
    edits.replace(method - 1, ",");
    edits.remove(method..method + 2);
    Some(())
}

/// The first token of the postfix expression that ends before `end`.
fn object_start(tokens: &Tokens, end: usize) -> Option<usize> {
    let last = end.checked_sub(1)?;
    let first = tokens.partner(last).unwrap_or(last);
    let before = tokens.before(first);
    let is_name = is_word(before) && !matches!(before, "else" | "do" | "return");
    match tokens.text(first) {
        "[" => object_start(tokens, first),
        "(" if is_name => object_start(tokens, first),
        _ if before == "::" && !is_word(tokens.before(first - 1)) => Some(first - 1),
        _ if matches!(before, "." | "::") => object_start(tokens, first - 1),
        _ => Some(first),
    }
}

/// `v.y` and `v[i]` become `__component_at(address of v, index)`.
pub fn on_components(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    let is_destination = |node: &Node<'_>| {
        let mut before = (0..node.start()).rev().skip_while(|&at| tokens.text(at) == "(");
        let is_whole =
            node.range().is_some_and(|range| matches!(tokens.text(range.end), "," | ")"));
        is_whole && before.next().is_some_and(|at| tokens.text(at).starts_with("Interlocked"))
    };
    for node in tree.of_kind(&["ExtVectorElementExpr", "ArraySubscriptExpr"]).filter(is_destination)
    {
        let vector = node.child(0).filter(|&it| Shape::of(it).is_some_and(Shape::is_vector));
        let Some((vector, range)) = vector.and_then(Node::range).zip(node.range()) else {
            continue;
        };
        let last = range.end - 1;
        match component(tokens.text(last)) {
            Some(index) => edits.replace(last, format!("{index})")),
            None if tokens.text(last) == "]" => edits.replace(last, ")"),
            None => continue,
        }
        edits.replace(vector.end, ",");
        edits.wrap(vector, "::hlsl::__component_at(__builtin_addressof(", ")");
    }
}
