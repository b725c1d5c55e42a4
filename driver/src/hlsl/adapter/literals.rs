//! Up to HLSL 2021, a literal without a suffix takes the type of what it meets. For clang it has 32
//! bits: too few beside a 64-bit value, and too many beside a 16-bit one.

use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_number};
use crate::hlsl::tree::{Node, Tree};

const ARITHMETIC: [&str; 11] = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "~"];

/// The library's functions whose operands all take one type.
#[rustfmt::skip]
const OF_ONE_TYPE: [&str; 13] = [
    "min", "max", "clamp", "mad", "fma", "lerp", "pow", "step", "smoothstep", "fmod", "atan2", "dot", "select",
];

fn is_plain(text: &str) -> bool {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let last = |letter: char| letter == '.' || letter.is_digit(if is_hexadecimal { 16 } else { 10 });
    is_number(text) && text.ends_with(last)
}

fn is_inexact(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(|value| f64::from(value as f32) != value)
}

pub fn may_change(tokens: &Tokens, options: &HlslOptions) -> bool {
    let has = |test: fn(Shape) -> bool| tokens.has(|text| Shape::of_name(text, options).is_some_and(test));
    let is_computed = |at: usize| {
        let next = (at + 1..).find(|&at| !matches!(tokens.text(at), ")")).unwrap_or(at);
        let other = (next + 1..).find(|&at| !matches!(tokens.text(at), "(" | "-")).unwrap_or(at);
        ARITHMETIC.contains(&tokens.text(next)) && is_plain(tokens.text(other))
    };
    let is_negated = |at: usize| matches!(tokens.before(at), "-" | "~") && tokens.text(at).len() > 9;
    let has_doubles = has(|it| it.scalar == "double") || tokens.has(|text| text == "asdouble");
    (has(|it| it.bits() == 16) && tokens.has(is_plain))
        || (has_doubles && tokens.has(|text| is_plain(text) && is_inexact(text)))
        || (has(|it| it.bits() == 64) && tokens.find(is_plain).any(|at| is_computed(at) || is_negated(at)))
}

pub fn adopt_types(tokens: &Tokens, tree: &Tree<'_>, options: &HlslOptions, edits: &mut Edits) {
    let mut literals = Literals { tokens, options, edits };
    for node in tree.nodes() {
        let is_operation = node.kind() == "BinaryOperator"
            && !matches!(node.operator(), "=" | "," | "&&" | "||" | "<<" | ">>");
        match node.kind() {
            _ if node.says("<FloatingCast>") || node.says("<IntegralCast>") => {
                if let Some((operand, shape)) = node.child(0).zip(Shape::of(node)) {
                    literals.widen(operand, shape);
                }
            }
            "ConditionalOperator" => literals.narrow(&node.children().skip(1).collect::<Vec<_>>()),
            "CallExpr" if OF_ONE_TYPE.contains(&tokens.text(node.start())) => {
                let skipped = if tokens.text(node.start()) == "select" { 2 } else { 1 };
                let arguments: Vec<_> = node.children().skip(skipped).collect();
                literals.narrow(&arguments);
                if let Some(shape) = Shape::of(node) {
                    arguments.into_iter().for_each(|argument| literals.widen(argument, shape));
                }
            }
            _ if is_operation => literals.narrow(&node.children().collect::<Vec<_>>()),
            _ => {}
        }
    }
}

struct Literals<'a> {
    tokens: &'a Tokens,
    options: &'a HlslOptions,
    edits: &'a mut Edits,
}

impl Literals<'_> {
    /// The literals of an expression that has nothing else in its value.
    fn of<'n>(&self, node: Node<'n>) -> Option<Vec<Node<'n>>> {
        let node = node.bare();
        let skipped = match node.kind() {
            "IntegerLiteral" | "FloatingLiteral" => {
                return is_plain(self.tokens.text(node.start())).then(|| vec![node]);
            }
            "ConditionalOperator" => 1,
            _ if ARITHMETIC.contains(&node.operator()) => 0,
            _ => return None,
        };
        let parts: Option<Vec<_>> = node.children().skip(skipped).map(|it| self.of(it)).collect();
        parts.map(|parts| parts.concat())
    }

    fn widen(&mut self, operand: Node<'_>, to: Shape) {
        let Some(literals) = self.of(operand).filter(|_| to.bits() == 64) else { return };
        let is_alone = operand.bare().kind().ends_with("Literal");
        for literal in literals {
            let text = self.tokens.text(literal.start());
            let is_exact = (is_alone || operand.bare().operator() == "-" && operand.bare().child(1).is_none()) && !is_inexact(text);
            match literal.kind() {
                "FloatingLiteral" if to.is_float() && !is_exact => {
                    self.edits.replace(literal.start(), format!("{text}L"));
                }
                "IntegerLiteral" if !to.is_float() && !is_alone => {
                    self.edits.replace(literal.start(), format!("{text}l"));
                }
                _ => {}
            }
        }
    }

    /// Casts the literals among the operands, if all the others have one 16-bit scalar.
    fn narrow(&mut self, operands: &[Node<'_>]) {
        let (literals, others): (Vec<_>, Vec<_>) =
            operands.iter().map(|it| it.written()).partition(|&it| self.of(it).is_some());
        let shapes: Option<Vec<_>> = others.into_iter().map(|it| self.shape_for_dxc(it)).collect();
        let Some([shape, rest @ ..]) = shapes.as_deref() else { return };
        if shape.bits() != 16 || !self.options.enable_16bit_types || rest.iter().any(|it| it.scalar != shape.scalar) {
            return;
        }
        for literal in literals {
            let is_float = Shape::of(literal).is_some_and(Shape::is_float);
            // Clang itself converts an integer to the float that it meets.
            if let Some(range) = literal.range().filter(|_| is_float == shape.is_float()) {
                self.edits.wrap(range, format!("(({})(", shape.scalar), "))");
            }
        }
    }

    /// The shape that an expression has once its literals are narrowed.
    fn shape_for_dxc(&self, node: Node<'_>) -> Option<Shape> {
        let (node, name) = (node.bare(), self.tokens.text(node.bare().start()));
        let own = Shape::of(node)?;
        let operands = match node.kind() {
            "ConditionalOperator" => 1..3,
            "CallExpr" if name == "select" => 2..4,
            "CallExpr" if OF_ONE_TYPE.contains(&name) => 1..4,
            _ if matches!(node.operator(), "<<" | ">>") => 0..1,
            _ if ARITHMETIC.contains(&node.operator()) => 0..2,
            _ => return Some(own),
        };
        let others = operands.filter_map(|at| node.child(at)).filter(|&it| self.of(it).is_none());
        let shapes: Vec<_> = others.map(|it| self.shape_for_dxc(it)).collect::<Option<_>>()?;
        let is_common = |first: &&Shape| {
            first.is_float() == own.is_float() && shapes.iter().all(|it| it.scalar == first.scalar)
        };
        Some(shapes.first().filter(is_common).copied().unwrap_or(own))
    }
}
