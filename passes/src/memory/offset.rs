//! Byte offsets, kept as `term * scale + constant` so that their alignment stays known.

use crate::ir::pointers::{Step, gcd};
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, CastOp, Editor, Inst, Value, View};

/// How many operations behind a wide index are done again in 32 bits.
const DEEPEST_NARROWING: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Offset<'a> {
    /// An `i32` and its scale, which is not zero.
    term: Option<(Value<'a>, u32)>,
    constant: i32,
    /// Whether the sum may overflow, so that only its low 32 bits are the offset.
    wraps: bool,
}

impl<'a> Offset<'a> {
    pub fn constant(constant: i32) -> Self {
        Self { constant, ..Self::default() }
    }

    /// `count` is an `i32`.
    pub fn scaled(count: Value<'a>, scale: u32) -> Self {
        match count.as_signed() {
            Some(count) => Self::constant((count as i32).wrapping_mul(scale as i32)),
            None if scale == 0 || count.is_undefined() => Self::default(),
            None => Self { term: Some((count, scale)), ..Self::default() },
        }
    }

    pub fn plus(self, bytes: i32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    pub fn add(self, b: &Editor<'a>, other: Self) -> Self {
        let term = match (self.term, other.term) {
            (Some((x, x_scale)), Some((y, y_scale))) => {
                let scale = gcd(x_scale, y_scale);
                Some((b.add(times(b, x, x_scale / scale), times(b, y, y_scale / scale)), scale))
            }
            (one, other) => one.or(other),
        };
        Self {
            term,
            constant: self.constant.wrapping_add(other.constant),
            wraps: self.wraps || other.wraps,
        }
    }

    /// The greatest divisor of `unit` by which the offset has the same remainder for every term.
    fn period(self, unit: u32) -> u32 {
        match self.term {
            None => unit,
            // Wrapping takes off a multiple of 2^32, which only a power of two divides.
            Some((_, scale)) if self.wraps => 1 << (scale | unit).trailing_zeros(),
            Some((_, scale)) => gcd(scale, unit),
        }
    }

    /// The remainder by `unit`, if it is the same whatever the term is.
    pub fn remainder(self, unit: u32) -> Option<u32> {
        (self.period(unit) == unit).then(|| i64::from(self.constant).rem_euclid(unit.into()) as u32)
    }

    /// Whether `size` bytes at this offset are sure not to cross a multiple of `unit`.
    pub fn stays_within_a_unit(self, size: u32, unit: u32) -> bool {
        let period = self.period(unit);
        self.remainder(period).is_some_and(|start| start + size <= period)
    }

    /// Whether `size` bytes at this offset are sure to lie between zero and `end`.
    pub fn is_below(self, view: View<'a>, size: u32, end: u32) -> bool {
        let bounds = self.term.map_or([0; 2], |(term, scale)| {
            view.signed_range(term).map(|bound| bound * i64::from(scale))
        });
        let [least, most] = bounds.map(|bound| bound.saturating_add(self.constant.into()));
        least >= 0 && most <= i64::from(end) - i64::from(size)
    }

    /// Whether the offset can be one of a range.
    pub fn may_be_in(self, view: View<'a>, range: std::ops::Range<u32>) -> bool {
        let (start, end, constant) =
            (i64::from(range.start), i64::from(range.end), i64::from(self.constant));
        let Some((term, scale)) = self.term else { return (start..end).contains(&constant) };
        // The least term that reaches the range.
        let ([least, most], scale) = (view.signed_range(term), i64::from(scale));
        let first = (start - constant + scale - 1).div_euclid(scale).max(least);
        start < end && (self.wraps || (first <= most && first * scale + constant < end))
    }

    /// The greatest power of two that is sure to divide the offset.
    pub fn alignment(self) -> u32 {
        let bits = self.constant as u32 | self.term.map_or(0, |(_, scale)| scale) | 1 << 30;
        1 << bits.trailing_zeros()
    }

    pub fn bytes(self, b: &Editor<'a>) -> Value<'a> {
        self.count(b, 1)
    }

    /// How many whole units fit, rounded down.
    pub fn count(self, b: &Editor<'a>, unit: u32) -> Value<'a> {
        let is_exact = !self.wraps || self.term.is_none() || unit == 1;
        if is_exact && self.remainder(unit).is_some() {
            let term = self.term.map_or(b.word(0), |(term, scale)| times(b, term, scale / unit));
            return b.add(term, i64::from(self.constant).div_euclid(unit.into()));
        }
        if unit.is_power_of_two() {
            return b.ashr(self.bytes(b), unit.ilog2());
        }
        // Add a multiple of `unit` first to make the offset positive, so that `udiv` rounds it
        // down.
        let shift = (1 << 30) / unit;
        b.sub(b.udiv(self.plus((shift * unit) as i32).bytes(b), unit), shift)
    }

    /// Divides the offset by `unit`, and gives the quotient and the remainder.
    pub fn divide(self, b: &Editor<'a>, unit: u32) -> (Value<'a>, Self) {
        let count = self.count(b, unit);
        let rest = match self.remainder(unit) {
            Some(remainder) => Self::constant(remainder as i32),
            None if unit.is_power_of_two() => Self::scaled(b.and(self.bytes(b), unit - 1), 1),
            None => Self::scaled(b.sub(self.bytes(b), times(b, count, unit)), 1),
        };
        (count, rest)
    }
}

pub fn times<'a>(b: &Editor<'a>, value: Value<'a>, factor: u32) -> Value<'a> {
    if factor.is_power_of_two() { b.shl(value, factor.ilog2()) } else { b.mul(value, factor) }
}

/// The offset that a GEP adds. `wraps` says whether it may overflow.
pub fn offset_of_step<'a>(b: &Editor<'a>, step: &Step<'a>, wraps: bool) -> Offset<'a> {
    let term = |&(index, stride): &(Value<'a>, u64)| {
        Offset::scaled(low_word(b, index, DEEPEST_NARROWING), stride as u32)
    };
    let start = Offset::constant(step.constant as i32);
    let sum = step.terms.iter().map(term).fold(start, |sum, term| sum.add(b, term));
    Offset { wraps, ..sum }
}

/// An index as an `i32`. Where that is easy, it is computed without wider integers.
fn low_word<'a>(b: &Editor<'a>, index: Value<'a>, depth: u32) -> Value<'a> {
    use BinaryOp::*;
    let of = |operand| low_word(b, operand, depth - 1);
    match index.inst() {
        _ if depth == 0 || index.ty().bits() <= 32 => b.resize(index, 32, true),
        Inst::Cast(op @ (CastOp::ZExt | CastOp::SExt), from) => {
            b.resize(from, 32, op == CastOp::SExt)
        }
        Inst::Binary(op @ (Add | Sub | Mul | And | Or | Xor), x, y) => b.binary(op, of(x), of(y)),
        Inst::Binary(Shl, x, y) if let Some(distance @ ..32) = y.as_int() => b.shl(of(x), distance),
        _ => b.fit(index, 32),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ir::testing::{parse, seeded};

    /// Folds the instructions behind a value, with `term` for the function's parameter.
    fn evaluate<'a>(b: &Editor<'a>, value: Value<'a>, term: i32) -> Value<'a> {
        match value.inst() {
            Inst::Binary(op, x, y) => b.binary(op, evaluate(b, x, term), evaluate(b, y, term)),
            _ if value.is_constant() => value,
            _ => b.word(term as u32),
        }
    }

    /// Checks every claim about `term * scale + constant` against plain arithmetic.
    fn check(term: i32, scale: u32, constant: i32, wraps: bool, unit: u32, size: u32) {
        let bytes = term.wrapping_mul(scale as i32).wrapping_add(constant);
        let (count, rest) = (bytes.div_euclid(unit as i32), bytes.rem_euclid(unit as i32) as u32);
        let edited = parse("define void @f(i32 %term) { ret void }").edit(|b| {
            let function = b.function("f").unwrap();
            b.before(function.entry().terminator());
            let offset =
                Offset::scaled(function.parameters().next().unwrap(), scale).plus(constant);
            let offset = Offset { wraps, ..offset };
            let (units, left_over) = offset.divide(b, unit);
            let found =
                [units, left_over.bytes(b)].map(|value| evaluate(b, value, term).as_signed());
            assert_eq!(found, [Some(count.into()), Some(rest.into())]);
            assert!(offset.remainder(unit).is_none_or(|remainder| remainder == rest));
            assert!(!offset.stays_within_a_unit(size, unit) || rest + size <= unit);
            assert_eq!(bytes % offset.alignment() as i32, 0);
            Ok(())
        });
        assert!(edited.is_ok());
    }

    #[test]
    fn a_bounded_term_stays_below_an_end() {
        parse("define void @f(i32 %x) { %term = and i32 %x, 3 ret void }").inspect(|view| {
            let offset = Offset::scaled(view.instructions().next().unwrap(), 4).plus(8);
            assert!(offset.is_below(view, 4, 24));
            assert!(!offset.is_below(view, 8, 24) && !offset.plus(-12).is_below(view, 4, 24));
        });
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn an_offset_is_divided_exactly(
            term in -5000..5000_i32, scale in 1..70_u32, constant in -300..300_i32, unit in 1..70_u32, size in 1..17_u32,
        ) {
            check(term, scale, constant, false, unit, size);
        }

        #[test]
        fn a_wrapping_offset_is_its_low_bits(
            near in -5000..5000_i32, turns in 0..4_i32, words in 1..20_u32, unit in 1..70_u32, size in 1..17_u32,
        ) {
            check(near.wrapping_add(turns << 30), 4 * words, 4, true, unit, size);
        }
    }
}
