//! Where a vector meets another type, clang at times converts too early. `v *= 0.5` takes the
//! vector's scalar before it multiplies, and `i >> v` takes the sign of the counts.

use super::declarations::reached_by;
use super::matrix_operators::{has_no_effect, operation};
use super::types::{Shape, component};
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};
use crate::hlsl::tree::{Node, Tree};

const ASSIGNMENTS: [&str; 8] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="];

/// Whether a vector that is not of the widest scalar may be updated, or be a count.
pub fn may_meet(tokens: &Tokens, options: &HlslOptions) -> bool {
    let has_doubles = tokens.has(|text| text.contains("double") || text.starts_with("float64_t"));
    let is_narrow = |text: &str| {
        let shape = Shape::of_name(text, options).filter(|shape| shape.is_vector());
        text == "vector" || shape.is_some_and(|shape| shape.scalar != "float" || has_doubles)
    };
    let declarations = tokens.find(is_narrow).flat_map(|at| reached_by(tokens, at));
    let names: Vec<_> = declarations.flat_map(|it| it.names).map(|at| tokens.text(at)).collect();
    // A template or a macro can give any name any type.
    let is_hidden = |at: usize| {
        tokens.text(at) == "template"
            || (tokens.text(at) == "define"
                && tokens.texts_of_line(at).any(|text| {
                    is_narrow(text) || names.contains(&text) || ASSIGNMENTS.contains(&text)
                }))
    };
    let is_hidden = tokens.all().any(is_hidden);
    let is_updated = |operator: usize| {
        let mut at = operator.saturating_sub(1);
        while let Some(open) = tokens.partner(at).filter(|_| tokens.text(at) == "]") {
            at = open.saturating_sub(1);
        }
        match (tokens.before(at), tokens.text(at)) {
            (_, name) if names.contains(&name) || !is_word(name) => true,
            (".", name) if component(name).is_some() => false,
            (".", name) if name.bytes().all(|letter| b"xyzwrgba".contains(&letter)) => {
                is_hidden
                    || !is_word(tokens.before(at - 1))
                    || names.contains(&tokens.before(at - 1))
            }
            _ => is_hidden,
        }
    };
    let counts_by_vector = |operator: usize| {
        let end = tokens.partner(operator + 1).unwrap_or(operator + 1);
        (operator + 1..=end).any(|at| {
            let is_component =
                tokens.text(at + 1) == "." && component(tokens.text(at + 2)).is_some();
            !is_component && (is_narrow(tokens.text(at)) || names.contains(&tokens.text(at)))
        })
    };
    tokens.find(|text| ASSIGNMENTS.contains(&text)).any(is_updated)
        || tokens.find(|text| matches!(text, "<<" | ">>")).any(counts_by_vector)
}

pub fn convert_late(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    tree.of_kind(&["CompoundAssignOperator"]).for_each(|node| _ = update(tokens, node, edits));
    tree.of_kind(&["BinaryOperator"]).for_each(|node| _ = shift(node, edits));
}

fn update(tokens: &Tokens, node: Node<'_>, edits: &mut Edits) -> Option<()> {
    let operator = Some(node.operator()).filter(|it| ASSIGNMENTS.contains(it))?;
    let (vector, other) = (node.child(0)?, node.child(1)?.written());
    let (own, given) = (Shape::of(vector).filter(|it| it.is_vector())?, Shape::of(other)?);
    let is_wider = match other.bare().kind().ends_with("Literal") && own.scalar != "bool" {
        // A literal without a suffix takes the size and the sign of what it meets.
        true if given.is_float() => !own.is_float(),
        true => given.scalar != "int" && given.rank() > own.rank(),
        false => given.rank() > own.rank(),
    };
    let wraps_alike = own.scalar != "bool" && !given.is_float() && !matches!(operator, "/=" | "%=");
    if !is_wider || wraps_alike {
        return None;
    }
    let (vector, other) = (vector.range()?, other.range()?);
    let (operation, ty) = (operation(operator.strip_suffix('=')?)?, own.spell_with(own.scalar));
    if has_no_effect(tokens, vector.clone()) {
        let call =
            format!("::hlsl::__updated< {operation}, {ty} >({},", tokens.spell(vector.clone()));
        edits.replace(vector.end, "=");
        edits.wrap(other, call, ")");
    } else {
        // Clang passes nothing groupshared to a template's `inout`, so this is the second choice.
        edits.replace(vector.end, ",");
        edits.wrap(vector.start..other.end, format!("::hlsl::__update< {operation}, {ty} >("), ")");
    }
    Some(())
}

fn shift(node: Node<'_>, edits: &mut Edits) -> Option<()> {
    let value = node.child(0).filter(|_| matches!(node.operator(), "<<" | ">>"))?.written();
    let (own, whole) = (Shape::of(value)?, Shape::of(node).filter(|it| it.is_vector())?);
    let is_variable = value.contains(&|it| matches!(it.kind(), "DeclRefExpr" | "MemberExpr"));
    if is_variable && own.lanes == 0 && own.scalar != whole.scalar && own.scalar != "bool" {
        edits.wrap(value.range()?, format!("(({})(", whole.spell_with(own.scalar)), "))");
    }
    Some(())
}
