//! For dxc, an unscoped `enum` is an `int` wherever it meets one. By itself it is unsigned, unless
//! it says `: int` or has a negative member. So clang is given an `int`, and casts where it is not.

use super::declarations::{mentions, reached_by};
use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_number, is_word};
use crate::hlsl::tree::{Node, Tree};

/// Spellings of `int` that keep what the source said: nothing, or `uint`. Clang crashes on the
/// name that a `typedef` gives.
const OPEN: &str = "signed int";
const UNSIGNED: &str = "int signed";

pub fn hold_int(tokens: &Tokens, edits: &mut Edits) {
    for at in tokens.find(|text| text == "enum") {
        let last = at + usize::from(is_word(tokens.text(at + 1)));
        let Some(body) = (last + 1..last + 5).find(|&at| tokens.text(at) == "{") else { continue };
        match &*tokens.spell(last + 1..body) {
            "" => edits.append(last, format!(": {OPEN}")),
            ": uint" | ": uint32_t" | ": dword" | ": unsigned" | ": unsigned int" => {
                edits.replace(last + 2, UNSIGNED);
                edits.remove(last + 3..body);
            }
            ": int32_t" => edits.replace(last + 2, "int"),
            _ => {}
        }
    }
}

/// The word `enum` and the opening brace of each that [`hold_int`] has changed.
fn changed(tokens: &Tokens) -> impl Iterator<Item = (usize, usize)> {
    tokens.find(|text| text == "enum").filter_map(|at| {
        let ty = at + 2 + usize::from(is_word(tokens.text(at + 1)));
        [OPEN, UNSIGNED].contains(&&*tokens.spell(ty..ty + 2)).then_some((at, ty + 2))
    })
}

/// Whether an unsigned `enum` may get its highest bit.
pub fn may_be_large(tokens: &Tokens) -> bool {
    changed(tokens).any(|(keyword, body)| {
        let end = tokens.partner(body).unwrap_or(body);
        let is_large = |text: &str| {
            matches!(text, "~" | "-" | "*" | "31") || (is_number(text) && text.len() > 9)
        };
        // Its own name, or that of a `typedef` or a variable.
        let types = [keyword + 1, end + 1].map(|at| tokens.text(at));
        let uses: Vec<_> = tokens.find(|text| is_word(text) && types.contains(&text)).collect();
        let is_made = |&at: &usize| {
            tokens.text(at + 1) == "("
                || matches!(tokens.before(at), "<" | "typedef" | "=")
                || (tokens.before(at) == "(" && tokens.text(at + 1) == ")")
        };
        let declared = uses.iter().flat_map(|&at| reached_by(tokens, at)).flat_map(|it| it.names);
        let members = (body..end).filter(|&at| matches!(tokens.before(at), "{" | ","));
        let names: Vec<_> = declared
            .chain(members)
            .chain([end + 1])
            .map(|at| tokens.text(at))
            .filter(|it| is_word(it))
            .collect();
        let is_negated = |sign: usize| {
            let start = (sign + 1..).find(|&at| tokens.text(at) != "(").unwrap_or(sign);
            let is_part = |&at: &usize| {
                is_word(tokens.text(at)) || matches!(tokens.text(at), "." | "::" | "[")
            };
            let is_harmless =
                matches!(tokens.before(sign), "&" | "&=") || is_number(tokens.before(sign));
            !is_harmless
                && tokens
                    .level(start)
                    .take_while(is_part)
                    .any(|at| names.contains(&tokens.text(at)))
        };
        (body..end).any(|at| is_large(tokens.text(at)))
            || uses.iter().any(is_made)
            || tokens.find(|text| matches!(text, "-" | "~")).any(is_negated)
    })
}

pub fn read_as_unsigned(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) {
    let mut enums = Enums { types: Vec::new(), members: Vec::new() };
    for (keyword, body) in changed(tokens) {
        let Some(it) = tree.of_kind(&["EnumDecl"]).find(|it| it.start() == keyword) else {
            continue;
        };
        if tokens.spell(body - 2..body) == UNSIGNED || !it.children().any(is_negative) {
            let end = tokens.partner(body).unwrap_or(body);
            let names = [keyword + 1, end + 1].map(|at| tokens.text(at));
            enums.types.extend(names.into_iter().find(|it| is_word(it)));
            enums.members.extend(it.children().map(Node::address));
        }
    }
    if !enums.members.is_empty() {
        tree.nodes().for_each(|node| _ = enums.mend(node, edits));
    }
}

/// A member that is too large for an `int` has no minus sign, or an unsigned value.
fn is_negative(member: Node<'_>) -> bool {
    let has_minus =
        |it: Node<'_>| it.kind() == "value:" && it.words().any(|word| word.starts_with('-'));
    member.contains(&has_minus)
        && member.contains(&|it| {
            matches!(it.operator(), "-" | "~")
                && Shape::of(it).is_some_and(|it| !it.scalar.starts_with('u'))
        })
}

struct Enums<'a> {
    types: Vec<&'a str>,
    /// The addresses of their declarations.
    members: Vec<&'a str>,
}

impl Enums<'_> {
    /// For dxc, an operator whose operands all have the type of an `enum` gives that type.
    fn is_unsigned(&self, node: Node<'_>) -> bool {
        let node = node.bare();
        match node.operator() {
            "+" | "-" | "*" | "/" | "%" | "~" | "&" | "|" | "^" | "<<" | ">>" => {
                node.children().all(|it| self.is_unsigned(it))
            }
            _ if node.kind() == "ConditionalOperator" => {
                node.children().skip(1).all(|it| self.is_unsigned(it))
            }
            // Clang gives an `enum` beside a vector of `int` the type of a vector of `enum`.
            _ if node.child(0).is_some_and(|it| it.type_name().starts_with("vector<")) => false,
            _ if node.says("EnumConstant") => self.members.iter().any(|it| node.says(it)),
            _ => {
                !node.type_name().contains(['(', '[', '<'])
                    && node
                        .type_name()
                        .rsplit("::")
                        .next()
                        .is_some_and(|it| mentions(it, &self.types))
            }
        }
    }

    fn mend(&self, node: Node<'_>, edits: &mut Edits) -> Option<()> {
        let is_wider =
            |it: Node<'_>| Shape::of(it).is_some_and(|it| it.is_float() || it.bits() == 64);
        let operands: Vec<_> = match node.operator() {
            "/" | "%" | ">>" | "<" | ">" | "<=" | ">="
                if node.children().all(|it| self.is_unsigned(it)) =>
            {
                if self.is_unsigned(node) {
                    edits.wrap(node.range()?, "((int)(", "))");
                }
                node.children().collect()
            }
            _ if node.says("<IntegralToFloating>")
                || (node.says("<IntegralCast>") && is_wider(node)) =>
            {
                node.children().collect()
            }
            _ if node.says("<FloatingToIntegral>")
                && !node.type_name().contains('<')
                && mentions(node.type_name(), &self.types) =>
            {
                edits.wrap(node.child(0)?.range()?, "((unsigned)(", "))");
                return Some(());
            }
            // The library's templates would take the `int`.
            _ if node.kind() == "CallExpr" && node.child(0)?.type_name().starts_with("auto") => {
                let is_int = |it: Node<'_>| {
                    !self.is_unsigned(it)
                        && Shape::of(it.written()).is_none_or(|it| it.scalar == "int")
                };
                let has_int = node.children().skip(1).any(is_int) && !is_wider(node);
                node.children().skip(1).filter(|_| !has_int).collect()
            }
            _ => return None,
        };
        for operand in operands.into_iter().filter(|&it| self.is_unsigned(it)) {
            edits.wrap(operand.range()?, "((unsigned)(", "))");
        }
        Some(())
    }
}
