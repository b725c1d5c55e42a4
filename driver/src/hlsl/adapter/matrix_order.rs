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
pub fn settle(tokens: &mut Tokens, mut default: Order, edits: &mut Edits) -> Fallible<Order> {
    // The declarations whose order the host can see. A keyword counts for more than a pragma.
    let (mut stored, mut stated) = (Vec::new(), Vec::new());
    let mut is_stated = false;
    let seen_by_host = |tokens: &Tokens, at: usize, order: Order| -> Vec<_> {
        let is_stored = |it: &Declaration| {
            let is_private = it.says(tokens, "static") || it.says(tokens, "groupshared");
            !is_private && !it.is_function(tokens) && is_in_no_function(tokens, it.names[0])
        };
        reached_by(tokens, at).into_iter().filter(is_stored).map(|it| (it, order)).collect()
    };
    if !tokens.has(|text| Order::of_keyword(text).or(Order::of_pragma(text)).is_some()) {
        return Ok(default);
    }
    // A matrix that is a template's argument has no name to mark.
    let mut arguments = Vec::new();
    for at in tokens.all() {
        let text = tokens.text(at);
        if let Some(order) = Order::of_pragma(text) {
            default = order;
            edits.replace(at, "");
        } else if let Some(order) = Order::of_keyword(text) {
            stated.extend(seen_by_host(tokens, at, order));
            edits.replace(at, "");
            is_stated = true;
        } else if is_matrix_name(text) {
            stored.extend(seen_by_host(tokens, at, default));
            if tokens.before(at) == "<" && !is_stated {
                arguments.push((at, default));
            }
            is_stated = false;
        }
    }
    stored.retain(|(it, _)| stated.iter().all(|(other, _)| other.names != it.names));
    stored.extend(stated);
    let is_argument = |it: &Declaration| {
        it.ty.clone().any(|at| tokens.text(at) == "<" && tokens.before(at) != "matrix")
    };
    let (unnamed, named): (Vec<_>, Vec<_>) = stored.into_iter().partition(|(it, _)| is_argument(it));
    arguments.extend(unnamed.into_iter().map(|(it, order)| (it.ty.start, order)));
    let common = arguments.first().map(|it| it.1).or(named.first().map(|it| it.1)).unwrap_or(default);
    if let Some(&(at, _)) = arguments.iter().find(|it| it.1 != common) {
        return Err(tokens
            .error(at, "matrices that are templates' arguments cannot have two orders")
            .help("make this matrix a member of a struct"));
    }
    for name in named.into_iter().filter(|it| it.1 != common).flat_map(|it| it.0.names) {
        tokens.0[name].is_transposed = true;
    }
    Ok(common)
}

pub fn transpose_uses(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) -> Fallible {
    let is_marked = |at: usize| tokens.0.get(at).is_some_and(|token| token.is_transposed);
    let mut addresses = Vec::new();
    for node in tree.of_kind(&["VarDecl", "FieldDecl"]).filter(|it| it.name().is_some_and(is_marked)) {
        let Some(declaration) = Declaration::at(tokens, node.start()).or(Declaration::around(tokens, node.start() + 1)) else {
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
    let holders = types_holding(tokens, |it| it.fields(tokens).flat_map(|it| it.names).any(is_marked));
    let flattens = |node: &Node<'_>| {
        (node.kind() == "InitListExpr" || node.says("<HLSLElementwiseCast>"))
            && node.contains(&|it| mentions(it.type_name(), &holders))
            && (mentions(node.type_name(), &holders) || node.says("<HLSLElementwiseCast>") && node.child(0).is_some_and(|it| mentions(it.type_name(), &holders)))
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
    while is_base(part) && (part.parent().says("lvalue") && part.parent().kind().ends_with("Expr")) && part.parent().kind() != "HLSLOutArgExpr" && part.parent().kind() != "OpaqueValueExpr" {
        part = part.parent();
    }
    let (user, range) = (part.parent(), matrix.range()?);
    if user.kind().ends_with("CastExpr") || user.kind() == "InitListExpr" {
        edits.wrap(range, "::hlsl::transpose(", ")");
    } else if part.is(matrix) && is_base(part) && user.operator() == "=" && user.parent().kind().ends_with("Stmt") {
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
        .error(node.start(), "clang cannot do this with a matrix whose order differs from the others'")
        .help("copy the whole matrix to or from a local variable, or give all matrices one order")
}
