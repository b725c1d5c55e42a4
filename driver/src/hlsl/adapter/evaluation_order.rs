//! dxc evaluates a call's arguments from right to left, an array's index before the array, and the
//! place of a matrix before the value that is assigned to it. Clang does each the other way round.
//! Where that can be seen, the operands go into variables first, in dxc's order.

use std::ops::Range;

use llvm::diagnostic::Fallible;

use super::declarations::mentions;
use super::effects::{Analysis, is_initializer};
use super::expressions::{arguments_of_call, call_at, is_assignment, is_name, object_start};
use super::types::{Shape, is_matrix_name};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Token, Tokens, is_word, lex};
use crate::hlsl::tree::{Node, Tree};

// Other rewrites change the same tokens, so the operands are marked first and moved afterwards.
// The spellings put a mark outside any other wrap, and that of an operand outside that of a whole.
const OPERAND: &str = "$$a";
const WHOLE: &str = "$$b";
/// Clang makes invalid IR of statements that give a matrix, so it comes in a struct.
const BOXED_WHOLE: &str = "$$c";
const END: &str = "$$end";

const HELP: &str = "compute the operands in statements of their own";

/// Whether a macro may put effects side by side. Only for tokens that are not yet preprocessed.
pub fn may_be_hidden(raw: &Tokens) -> bool {
    // A line that carries a macro on is taken to be indented.
    let body = |define: usize| {
        (define + 2..raw.0.len()).take_while(|&at| raw.0[at].column > 1 && raw.text(at) != "#")
    };
    let macros = || raw.find(|text| text == "define").flat_map(body);
    if !macros().any(|at| is_word(raw.text(at))) {
        return false;
    }
    let writes = |at: usize| {
        matches!(raw.text(at), "++" | "--")
            || (is_assignment(raw.text(at)) && !is_initializer(raw, at))
    };
    let mut open = Vec::new();
    let gives_value = |at: usize| {
        match raw.text(at) {
            "(" | "[" => open.push(at),
            ")" | "]" => _ = open.pop(),
            "IncrementCounter" | "DecrementCounter" | "Consume" => return true,
            _ => {}
        }
        let is_inside = || open.last().is_some_and(|&at| raw.before(at) != "for");
        let is_assigned = || is_assignment(raw.before(object_start(raw, at).unwrap_or(at)));
        writes(at) && (is_inside() || is_assigned() || is_assignment(raw.before(at)))
    };
    macros().any(writes)
        || raw.all().any(gives_value)
        || Analysis::new(raw).has_function_with_value_and_effect()
}

/// Whether some operands may clash.
pub fn may_matter(tokens: &Tokens) -> bool {
    let (analysis, has_matrices) = (Analysis::new(tokens), tokens.has(is_matrix_name));
    // A variable's address is the same at any time.
    let object = |end: usize| object_start(tokens, end).map(|at| at..end).filter(|it| it.len() > 1);
    let inside = |open: usize| Some(open + 1..tokens.partner(open)?);
    let matters = |at: usize| {
        let operands = match tokens.text(at) {
            "[" => vec![object(at)?, inside(at)?],
            text if has_matrices && is_assignment(text) => {
                let end = tokens.level(at).find(|&at| tokens.text(at) == ";");
                vec![object(at)?, at + 1..end.or_else(|| tokens.partner(tokens.enclosing(at)?))?]
            }
            "(" if matches!(tokens.before(at), ")" | "]") && analysis.is_defined("(") => {
                object(at).into_iter().chain(arguments_of_call(tokens, at)).collect()
            }
            name if is_name(name) && Shape::of_word(name).is_none() => {
                let mut operands = arguments_of_call(tokens, call_at(tokens, at)?);
                let has_effect_in_place = |argument: &Range<usize>| {
                    let is_element = tokens
                        .level(argument.start)
                        .take_while(|it| argument.contains(it))
                        .any(|it| tokens.text(it) == "[");
                    is_element
                        && !analysis.is_global(tokens.text(argument.start))
                        && analysis.of(argument.clone()).writes()
                };
                if analysis.is_defined(name) && operands.iter().any(has_effect_in_place) {
                    return Some(());
                }
                operands.extend((tokens.before(at) == ".").then(|| object(at - 1)).flatten());
                operands
            }
            _ => return None,
        };
        (operands.len() > 1 && clashes(&analysis, &operands).contains(&true)).then_some(())
    };
    tokens.all().any(|at| matters(at).is_some())
}

/// For each operand, whether it clashes with another.
fn clashes(analysis: &Analysis<'_>, operands: &[Range<usize>]) -> Vec<bool> {
    let effects: Vec<_> = operands.iter().map(|it| analysis.of(it.clone())).collect();
    let all = || effects.iter().enumerate();
    all().map(|(at, own)| all().any(|(other, its)| at != other && own.clashes_with(its))).collect()
}

pub fn mark_operands(tokens: &Tokens, tree: &Tree<'_>, edits: &mut Edits) -> Fallible {
    let enums = tree.of_kind(&["EnumDecl"]).filter_map(|it| Some(tokens.text(it.name()?)));
    let mut order =
        Order { tokens, analysis: Analysis::new(tokens), enums: enums.collect(), edits };
    for node in tree.nodes().filter(|&it| it.type_name() != "<dependent type>") {
        let operands = match node.kind() {
            "CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr" if !is_place(node) => {
                order.of_call(node)?
            }
            // Clang's own assignment writes an `out` argument back.
            _ if node.parent().kind() == "HLSLOutArgExpr" => continue,
            _ if is_assignment(node.operator()) => order.of_assignment(node),
            "UnaryOperator" | "ImplicitCastExpr" if !is_place(node) => {
                node.child(0).filter(|&it| is_place(it)).map_or(Vec::new(), parts)
            }
            _ => continue,
        };
        let ranges: Option<Vec<_>> = operands.iter().map(|it| it.range()).collect();
        if let Some((whole, ranges)) = node.range().zip(ranges) {
            order.mark(whole, &ranges, Shape::of(node).is_some_and(Shape::is_matrix))?;
        }
    }
    tokens.find(|text| text.starts_with("Interlocked")).try_for_each(|at| order.mark_atomic(at))
}

struct Order<'a> {
    tokens: &'a Tokens,
    analysis: Analysis<'a>,
    enums: Vec<&'a str>,
    edits: &'a mut Edits,
}

impl Order<'_> {
    /// dxc takes the object, then from the left what it passes by address, then the rest.
    fn of_call<'n>(&self, call: Node<'n>) -> Fallible<Vec<Node<'n>>> {
        let Some(callee) = call.child(0) else { return Ok(Vec::new()) };
        let mut arguments: Vec<_> =
            call.children().skip(1).filter(|it| it.range().is_some()).collect();
        let name = callee.range().map_or("", |it| {
            let mut words = it.take_while(|&at| self.tokens.text(at) != "<");
            words.by_ref().last().map_or("", |at| self.tokens.text(at))
        });
        let mut operands = match call.kind() {
            "CXXMemberCallExpr" => callee.child(0).map_or(Vec::new(), parts),
            "CXXOperatorCallExpr" if !arguments.is_empty() => parts(arguments.remove(0)),
            // The adapter has made this call of an operator.
            _ if name.starts_with("__") => return Ok(Vec::new()),
            _ => Vec::new(),
        };
        let mut values = Vec::new();
        for &argument in &arguments {
            let is_output = argument.kind() == "HLSLOutArgExpr";
            if !is_output && !self.is_aggregate(argument) {
                values.push(argument);
                continue;
            }
            let place = if is_output {
                argument.child(0).and_then(|it| it.child(0))
            } else {
                Some(argument.bare())
            };
            let Some((place, range)) = place.zip(argument.range()) else { continue };
            let effects = self.analysis.of(range.clone());
            let is_global = self.analysis.is_global(self.tokens.text(place.start()));
            let is_changed =
                arguments.iter().filter(|it| !it.is(argument)).filter_map(|it| it.range()).any(
                    |it| {
                        self.analysis
                            .of(it)
                            .clashes_with(&self.analysis.of(place.start()..place.start() + 1))
                    },
                );
            let is_copied = argument.says("inout") || argument.type_name().ends_with(']');
            if !is_place(place) || (is_global && !is_output && !is_copied) {
                operands.push(argument);
            } else if is_global && is_changed && is_copied {
                let message =
                    "dxc copies this argument before another one changes it, and clang cannot";
                return Err(self.tokens.error(range.start, message).help(HELP));
            } else if !is_global && effects.writes() && self.analysis.is_defined(name) {
                let message = "dxc would evaluate this argument twice, with its side effects";
                return Err(self
                    .tokens
                    .error(range.start, message)
                    .help("compute the index in a statement of its own"));
            } else {
                operands.extend(parts(place));
                // A local variable is read once all the others have been evaluated.
                if !is_global && is_changed {
                    values.insert(0, argument);
                }
            }
        }
        operands.extend(values.into_iter().rev());
        Ok(operands)
    }

    fn of_assignment<'n>(&self, node: Node<'n>) -> Vec<Node<'n>> {
        let Some((place, value)) = node.child(0).zip(node.child(1)) else { return Vec::new() };
        let mut operands = parts(place);
        let is_place_first =
            self.is_aggregate(place) || Shape::of(place).is_some_and(Shape::is_matrix);
        operands.insert(if is_place_first { operands.len() } else { 0 }, value);
        operands
    }

    /// The atomic functions are macros. The place comes last, as any first argument.
    fn mark_atomic(&mut self, name: usize) -> Fallible {
        let tokens = self.tokens;
        let Some(end) =
            tokens.partner(name + 1).filter(|_| !self.analysis.is_defined(tokens.text(name)))
        else {
            return Ok(());
        };
        let mut operands = arguments_of_call(tokens, name + 1);
        operands.truncate(if tokens.text(name).contains("Compare") { 3 } else { 2 });
        operands.reverse();
        self.mark(name..end + 1, &operands, false)
    }

    fn is_aggregate(&self, node: Node<'_>) -> bool {
        let name = node.type_name();
        let is_other =
            name.contains("hlsl::") || name.contains("enum ") || mentions(name, &self.enums);
        name.ends_with(']') || (Shape::of(node).is_none() && !is_other)
    }

    /// The last operand that clashes can stay where it is.
    fn mark(
        &mut self,
        whole: Range<usize>,
        operands: &[Range<usize>],
        is_matrix: bool,
    ) -> Fallible {
        if operands.len() < 2 {
            return Ok(());
        }
        let clashing = operands.iter().zip(clashes(&self.analysis, operands)).filter(|it| it.1);
        let mut moved: Vec<_> = clashing.map(|it| it.0.clone()).collect();
        if moved.pop().is_none() {
            return Ok(());
        }
        if !self.analysis.is_in_function(whole.start) {
            let message =
                "clang would run the side effects of these operands in another order than dxc";
            return Err(self
                .tokens
                .error(whole.start, message)
                .help("move the expression into a function"));
        }
        for (rank, operand) in moved.into_iter().enumerate() {
            self.edits.wrap(operand, format!("{OPERAND} {rank}"), END);
        }
        self.edits.wrap(whole, if is_matrix { BOXED_WHOLE } else { WHOLE }, END);
        Ok(())
    }
}

fn is_place(node: Node<'_>) -> bool {
    let is_path = match node.kind() {
        "ImplicitCastExpr" => {
            return (node.says("<NoOp>") || node.says("<ArrayToPointerDecay>"))
                && node.child(0).is_some_and(is_place);
        }
        "CXXOperatorCallExpr" => node.says("'[]'"),
        kind => {
            kind.ends_with("SubscriptExpr")
                || kind.ends_with("ElementExpr")
                || matches!(kind, "DeclRefExpr" | "MemberExpr" | "ParenExpr" | "CXXThisExpr")
        }
    };
    is_path
        && node.says("lvalue")
        && (node.kind() != "ParenExpr" || node.child(0).is_some_and(is_place))
}

/// The values that a place is found from, in dxc's order.
fn parts(place: Node<'_>) -> Vec<Node<'_>> {
    if !is_place(place) {
        return vec![place];
    }
    let skipped = usize::from(place.kind() == "CXXOperatorCallExpr");
    let mut children: Vec<_> = place.children().skip(skipped).collect();
    if children.first().is_some_and(|base| base.says("<ArrayToPointerDecay>"))
        && place.kind() == "ArraySubscriptExpr"
    {
        children.reverse();
    }
    children.into_iter().flat_map(parts).collect()
}

/// `f(a, b)` with a mark on `b` becomes `({ auto t = (b); f(a, t); })`.
pub fn move_marked(tokens: &mut Tokens) {
    #[derive(Default)]
    struct Open {
        rank: Option<usize>,
        is_boxed: bool,
        tokens: Vec<Token>,
        declarations: Vec<(usize, Vec<Token>)>,
    }
    let (mut current, mut outer) = (Open::default(), Vec::new());
    let mut rest = std::mem::take(&mut tokens.0).into_iter().enumerate();
    while let Some((at, token)) = rest.next() {
        let spell = |text: &str| -> Vec<_> {
            lex(text).into_iter().map(|it| Token { text: it.text, ..token.clone() }).collect()
        };
        match token.text.as_str() {
            OPERAND | WHOLE | BOXED_WHOLE => {
                let rank =
                    (token.text == OPERAND).then(|| rest.next()?.1.text.parse().ok()).flatten();
                let is_boxed = token.text == BOXED_WHOLE;
                outer.push(std::mem::replace(
                    &mut current,
                    Open { rank, is_boxed, ..Open::default() },
                ));
            }
            END if !outer.is_empty() => {
                let mut inner = std::mem::replace(&mut current, outer.pop().unwrap_or_default());
                if let Some(rank) = inner.rank {
                    let start = spell(&format!("__auto_type __operand_{at} = ("));
                    current.declarations.push((rank, [start, inner.tokens, spell(");")].concat()));
                    current.tokens.extend(spell(&format!("__operand_{at}")));
                } else {
                    inner.declarations.sort_by_key(|it| it.0);
                    let declarations = inner.declarations.into_iter().flat_map(|it| it.1).collect();
                    let (open, close) = match inner.is_boxed {
                        true => ("::hlsl::__boxed(", ");}).value"),
                        false => ("", ";})"),
                    };
                    let whole =
                        [spell("({"), declarations, spell(open), inner.tokens, spell(close)];
                    current.tokens.extend(whole.concat());
                }
            }
            _ => current.tokens.push(token),
        }
    }
    tokens.0 = current.tokens;
}
