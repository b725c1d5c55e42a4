//! Clang ignores `#pragma pack_matrix`, and copies between a `row_major` and a `column_major` matrix
//! without transposing. So it is given one order for all. A matrix that is stored in the other
//! order is declared as its transpose, and transposed at each use.

use llvm::diagnostic::{Diagnostic, Fallible};

use super::declarations::{Declaration, mentions, reached_by, types_holding};
use super::keywords::is_in_no_function;
use super::types::{Shape, is_matrix_name};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, lex};
use crate::hlsl::tree::{Node, Tree};

/// The expressions that name all or a part of their first operand.
#[rustfmt::skip]
const PARTS: [&str; 6] = [
    "ParenExpr", "MatrixSubscriptExpr", "MatrixSingleSubscriptExpr", "MatrixElementExpr",
    "ExtVectorElementExpr", "ArraySubscriptExpr",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Rows,
    Columns,
}

impl Order {
    fn of_keyword(word: &str) -> Option<Self> {
        match word {
            "row_major" => Some(Self::Rows),
            "column_major" => Some(Self::Columns),
            _ => None,
        }
    }

    fn of_pragma(text: &str) -> Option<Self> {
        let words = Tokens(lex(text.strip_prefix("#pragma")?));
        Self::of_keyword(words.text(2)).filter(|_| words.text(0) == "pack_matrix")
    }

    pub fn name(self) -> &'static str {
        if self == Self::Rows { "row-major" } else { "column-major" }
    }
}

/// Takes the keywords and pragmas out, marks the matrices that differ, and gives the others' order.
pub fn settle(tokens: &mut Tokens, option: Order, edits: &mut Edits) -> Fallible<Order> {
    if !tokens.has(|text| Order::of_keyword(text).or(Order::of_pragma(text)).is_some()) {
        return Ok(option);
    }
    // A keyword counts for more than a pragma.
    let (mut implied, mut stated, mut default) = (Vec::new(), Vec::new(), option);
    for at in tokens.all() {
        let text = tokens.text(at);
        if let Some(order) = Order::of_pragma(text) {
            default = order;
            edits.replace(at, "");
        } else if let Some(order) = Order::of_keyword(text) {
            stated.extend(seen_by_host(tokens, at).map(|it| (it, order)));
            edits.replace(at, "");
        } else if is_matrix_name(text) {
            // For dxc, the pragma does not reach a template's argument.
            let order = |it: &Declaration| if is_argument(tokens, it) { option } else { default };
            implied
                .extend(seen_by_host(tokens, at).map(|it| (order(&it), it)).map(|it| (it.1, it.0)));
        }
    }
    implied.retain(|(it, _)| stated.iter().all(|(other, _)| other.names != it.names));
    // A template's argument has no name to mark, so the others follow it.
    let (arguments, named): (Vec<_>, Vec<_>) =
        implied.into_iter().chain(stated).partition(|(it, _)| is_argument(tokens, it));
    let common = arguments.first().or(named.first()).map_or(option, |it| it.1);
    if let Some((it, _)) = arguments.iter().find(|it| it.1 != common) {
        return Err(tokens
            .error(it.ty.start, "matrices that are templates' arguments cannot have two orders")
            .help("make this matrix a member of a struct"));
    }
    for name in named.into_iter().filter(|it| it.1 != common).flat_map(|it| it.0.names) {
        tokens.0[name].is_transposed = true;
    }
    Ok(common)
}

/// The declarations that the token at `at` is a part of, where the order is more than clang's affair.
fn seen_by_host(tokens: &Tokens, at: usize) -> impl Iterator<Item = Declaration> {
    reached_by(tokens, at).into_iter().filter(|it| {
        let is_private = it.says(tokens, "static") || it.says(tokens, "groupshared");
        !is_private && !it.is_function(tokens) && is_in_no_function(tokens, it.names[0])
    })
}

fn is_argument(tokens: &Tokens, it: &Declaration) -> bool {
    it.ty.clone().any(|at| tokens.text(at) == "<" && tokens.before(at) != "matrix")
}

pub fn transpose_uses(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) -> Fallible {
    let is_marked = |at: usize| tokens.0.get(at).is_some_and(|token| token.is_transposed);
    let mut addresses = Vec::new();
    for node in
        tree.of_kind(&["VarDecl", "FieldDecl"]).filter(|it| it.name().is_some_and(is_marked))
    {
        let is_aligned = tokens.text(node.start()) == "__attribute__";
        let start = tokens
            .partner(node.start() + 1)
            .filter(|_| is_aligned)
            .map_or(node.start(), |end| end + 1);
        let Some(declaration) =
            Declaration::at(tokens, start).or(Declaration::around(tokens, start + 1))
        else {
            return Err(refusal(tokens, node));
        };
        edits.wrap(declaration.ty, "typename ::hlsl::__transposed<", ">::type");
        addresses.push(node.address());
    }
    let uses = tree.of_kind(&["DeclRefExpr", "MemberExpr"]);
    for node in uses.filter(|node| node.words().any(|word| addresses.contains(&word))) {
        transpose_use(tokens, node, edits).ok_or_else(|| refusal(tokens, node))?;
    }
    // These go through the elements in the order of the declared type.
    let holders =
        types_holding(tokens, |it| it.fields(tokens).flat_map(|it| it.names).any(is_marked));
    let flattens = |node: &Node<'_>| {
        (node.kind() == "InitListExpr" || node.says("<HLSLElementwiseCast>"))
            && node.contains(&|it| mentions(it.type_name(), &holders))
            && (mentions(node.type_name(), &holders)
                || node.says("<HLSLElementwiseCast>")
                    && node.child(0).is_some_and(|it| mentions(it.type_name(), &holders)))
    };
    tree.nodes().find(flattens).map_or(Ok(()), |node| Err(refusal(tokens, node)))
}

fn transpose_use(tokens: &Tokens, mut matrix: Node<'_>, edits: &mut Edits) -> Option<()> {
    let is_base = |node: Node<'_>| node.parent().child(0).is_some_and(|first| first.is(node));
    while !Shape::of(matrix).is_some_and(Shape::is_matrix) {
        let indexes = matrix.parent().kind() == "ArraySubscriptExpr" && is_base(matrix);
        matrix = Some(matrix.parent()).filter(|it| indexes || it.says("<ArrayToPointerDecay>"))?;
    }
    let mut part = matrix;
    while is_base(part) && PARTS.contains(&part.parent().kind()) {
        part = part.parent();
    }
    let (user, range) = (part.parent(), matrix.range()?);
    if !matrix.says("lvalue") || user.kind().ends_with("CastExpr") || user.kind() == "InitListExpr"
    {
        edits.wrap(range, "::hlsl::transpose(", ")");
    } else if part.is(matrix)
        && is_base(part)
        && user.operator() == "="
        && user.parent().kind().ends_with("Stmt")
    {
        let shape = Shape::of(matrix)?;
        let open = format!("::hlsl::transpose(({})(", shape.spell_with(shape.scalar));
        edits.wrap(user.child(1)?.range()?, open, "))");
    } else if part.kind() == "MatrixSubscriptExpr" {
        let [row, column] = [part.child(1)?.range()?, part.child(2)?.range()?];
        for (old, new) in [(row.clone(), column.clone()), (column, row)] {
            edits.replace(old.start, tokens.spell(new));
            edits.remove(old.start + 1..old.end);
        }
    } else {
        return None;
    }
    Some(())
}

fn refusal(tokens: &Tokens, node: Node<'_>) -> Diagnostic {
    tokens
        .error(
            node.start(),
            "clang cannot do this with a matrix whose order differs from the others'",
        )
        .help("copy the whole matrix to or from a local variable, or give all matrices one order")
}
