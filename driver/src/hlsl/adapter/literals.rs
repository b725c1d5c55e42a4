//! Up to HLSL 2021, a literal without a suffix takes the type of what it meets. For clang it has 32
//! bits: too few beside a 64-bit value, too many beside a 16-bit one, and at times the wrong sign.

use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_number, is_word};
use crate::hlsl::tree::{Node, Tree};

const ARITHMETIC: [&str; 11] = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "~"];

const CASTS: [&str; 3] = ["<FloatingCast>", "<IntegralCast>", "<IntegralToFloating>"];

/// The library's functions whose operands all take one type.
#[rustfmt::skip]
const OF_ONE_TYPE: [&str; 13] = [
    "min", "max", "clamp", "mad", "fma", "lerp", "pow", "step", "smoothstep", "fmod", "atan2", "dot", "select",
];

fn is_plain(text: &str) -> bool {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let last =
        |letter: char| letter == '.' || letter.is_digit(if is_hexadecimal { 16 } else { 10 });
    is_number(text) && text.ends_with(last)
}

fn is_inexact(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(|value| f64::from(value as f32) != value)
}

/// The value of an integer without a suffix.
fn integer(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Whether the arithmetic of literals that begins at `at` may give another float in 64 bits.
fn rounds_twice(tokens: &Tokens, at: usize) -> bool {
    let mut texts = (at..).map(|at| tokens.text(at)).filter(|text| !matches!(*text, "(" | ")"));
    let [left, operator, right, next, third] = [(); 5].map(|()| texts.next().unwrap_or_default());
    let (Ok(x), Ok(y)) = (left.parse::<f64>(), right.parse::<f64>()) else { return false };
    let apply = |x: f64, y: f64| match operator {
        "+" => Some(x + y),
        "-" => Some(x - y),
        "*" => Some(x * y),
        "/" => Some(x / y),
        _ => None,
    };
    let round = |value: f64| f64::from(value as f32);
    let Some((wide, narrow)) = apply(x, y).zip(apply(round(x), round(y))) else { return false };
    let goes_on = ARITHMETIC.contains(&next) && is_plain(third);
    (integer(left).is_none() || integer(right).is_none())
        && round(narrow) != if goes_on { wide } else { round(wide) }
}

pub fn may_change(tokens: &Tokens, options: &HlslOptions) -> bool {
    let has = |test: fn(Shape) -> bool| {
        tokens.has(|text| Shape::of_name(text, options).is_some_and(test))
    };
    let has_64_bits = has(|it| it.bits() == 64);
    let is_large = |value: u64| value > i32::MAX as u64;
    let matters = |at: usize| {
        let next = (at + 1..).find(|&at| tokens.text(at) != ")").unwrap_or(at);
        let other = (next + 1..).find(|&at| !matches!(tokens.text(at), "(" | "-")).unwrap_or(at);
        let (operator, other) = (tokens.text(next), tokens.text(other));
        match (integer(tokens.text(at)), operator, integer(other)) {
            (Some(value), ..) if is_large(value) => true,
            _ if has_64_bits && ARITHMETIC.contains(&operator) && is_plain(other) => true,
            _ if rounds_twice(tokens, at) => true,
            (Some(_), "<<" | ">>", None) => is_word(other),
            (Some(value), "<<", Some(count)) => is_large(value << count.min(32)),
            (Some(value), "*", Some(factor)) => is_large(value.saturating_mul(factor)),
            _ => false,
        }
    };
    let has_doubles = has(|it| it.scalar == "double") || tokens.has(|text| text == "asdouble");
    (has(|it| it.bits() == 16) && tokens.has(is_plain))
        || (has_doubles && tokens.has(|text| is_plain(text) && is_inexact(text)))
        || tokens.find(is_plain).any(matters)
}

pub fn adopt_types(tokens: &Tokens, tree: &Tree<'_>, options: &HlslOptions, edits: &mut Edits) {
    let mut literals = Literals { tokens, options, edits };
    for node in tree.nodes() {
        let is_operation = node.kind() == "BinaryOperator"
            && !matches!(node.operator(), "=" | "," | "&&" | "||" | "<<" | ">>");
        match node.kind() {
            _ if literals.fold(node).is_some() => {}
            _ if CASTS.iter().any(|cast| node.says(cast)) => {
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
            _ if matches!(node.operator(), "<<" | ">>") => _ = literals.shift(node),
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

    /// Arithmetic of float literals has 64 bits, and is rounded once.
    fn fold(&mut self, node: Node<'_>) -> Option<()> {
        let is_float = Shape::of(node)?.scalar == "float";
        let mut user = node.parent();
        while user.kind() == "ParenExpr" {
            user = user.parent();
        }
        // A cast to 64 bits is left to `widen`.
        let is_widened = CASTS.iter().any(|cast| user.says(cast)) && Shape::of(user)?.bits() == 64;
        let is_whole = self.of(user).is_none() || user.kind().ends_with("CastExpr");
        if node.kind() != "BinaryOperator" || !is_float || is_widened || !is_whole {
            return None;
        }
        for literal in self.of(node)?.into_iter().filter(|it| it.kind() == "FloatingLiteral") {
            self.edits.replace(literal.start(), format!("{}L", self.tokens.text(literal.start())));
        }
        self.cast(node, "float");
        Some(())
    }

    fn widen(&mut self, operand: Node<'_>, to: Shape) {
        let Some(literals) = self.of(operand) else { return };
        let (whole, is_alone) = (operand.bare(), literals.len() == 1);
        let is_small = |it: &Node<'_>| Shape::of(*it).is_some_and(|shape| shape.scalar == "int");
        let is_exact = match whole.kind() {
            "IntegerLiteral" => true,
            _ if Shape::of(whole).is_some_and(Shape::is_float) => {
                to.bits() < 64 || (is_alone && !is_inexact(self.tokens.text(literals[0].start())))
            }
            _ => (to.bits() < 64 && !to.is_float()) || (is_alone && literals.iter().all(is_small)),
        };
        let is_float = Shape::of(whole).is_some_and(Shape::is_float);
        for literal in literals.into_iter().filter(|_| !is_exact) {
            if is_float == (literal.kind() == "FloatingLiteral") {
                self.edits
                    .replace(literal.start(), format!("{}L", self.tokens.text(literal.start())));
            }
        }
    }

    /// Casts the literals among the operands to the one scalar that the others have.
    fn narrow(&mut self, operands: &[Node<'_>]) {
        let (literals, others): (Vec<_>, Vec<_>) =
            operands.iter().map(|it| it.written()).partition(|&it| self.of(it).is_some());
        let shapes: Option<Vec<_>> = others.into_iter().map(|it| self.shape_for_dxc(it)).collect();
        let Some([shape, rest @ ..]) = shapes.as_deref() else { return };
        if shape.bits() == 64 || rest.iter().any(|it| it.scalar != shape.scalar) {
            return;
        }
        let scalar = if shape.scalar == "bool" { "int" } else { shape.scalar };
        let is_short = shape.bits() == 16 && self.options.enable_16bit_types;
        for literal in literals {
            // Clang itself converts an integer to a float, and an `int` to a `uint`.
            let differs = |own: Shape| {
                let is_large = !own.is_float() && own.scalar != "int" && own.scalar != scalar;
                own.is_float() == shape.is_float() && (is_short || is_large)
            };
            if Shape::of(literal).is_some_and(differs) {
                self.cast(literal, scalar);
            }
        }
    }

    /// A literal that is shifted takes the type of the count.
    fn shift(&mut self, node: Node<'_>) -> Option<()> {
        let (value, count) = (node.child(0)?.written(), node.child(1)?);
        let scalar = match self.shape_for_dxc(count)?.scalar {
            "bool" | "int16_t" => "int",
            "uint16_t" => "uint",
            scalar => scalar,
        };
        let differs = Shape::of(value)?.scalar != scalar;
        if differs && self.of(value).is_some() && self.of(count).is_none() {
            self.cast(value, scalar);
        }
        Some(())
    }

    fn cast(&mut self, node: Node<'_>, scalar: &str) {
        if let Some(range) = node.range() {
            self.edits.wrap(range, format!("(({scalar})("), "))");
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
