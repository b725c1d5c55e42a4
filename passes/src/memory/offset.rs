//! Byte offsets, kept as `term * scale + constant` so that their alignment stays known.

use crate::ir::{CastOp, Editor, Inst, TypeKind, Value, View};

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
        // Shifted into the positive numbers, where division rounds down.
        let shift = (1 << 30) / unit;
        b.sub(b.udiv(self.plus((shift * unit) as i32).bytes(b), unit), shift)
    }

    /// Whole units, and what is left over.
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

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// What a GEP adds to its base: a constant, and indices with their strides.
pub struct Step<'a> {
    pub constant: i64,
    pub terms: smallvec::SmallVec<[(Value<'a>, u64); 2]>,
    /// Whether the GEP has no flag against wrapping.
    may_wrap: bool,
}

impl<'a> Step<'a> {
    pub fn of(view: View<'a>, gep: Value<'a>) -> Self {
        let mut step = Self { constant: 0, terms: Default::default(), may_wrap: gep.may_wrap() };
        let mut ty = gep.gep_source_type().array(0);
        for index in gep.operands().skip(1) {
            let field = index.as_signed().or_else(|| index.member(0)?.as_signed());
            match (ty.kind(), field) {
                (TypeKind::Struct, Some(field)) => {
                    step.constant =
                        step.constant.wrapping_add(view.offset_of(ty, field as u64) as i64);
                    ty = ty.member(field as u64);
                    continue;
                }
                _ if index.as_signed().is_some() => {
                    let bytes = view.offset_of(ty, field.unwrap_or_default() as u64);
                    step.constant = step.constant.wrapping_add(bytes as i64);
                }
                _ => step.terms.push((index, view.offset_of(ty, 1))),
            }
            ty = ty.member(0);
        }
        step
    }

    /// The greatest power of two that divides every value of the step, or `most`.
    pub fn alignment(&self, most: u32) -> u32 {
        let bits =
            self.terms.iter().fold(self.constant as u32 | most, |bits, term| bits | term.1 as u32);
        1 << bits.trailing_zeros()
    }

    /// Whether the GEP may lead so far outside its object that an offset of 32 bits overflows.
    pub fn is_far(&self, view: View<'a>) -> bool {
        const NEAR: u64 = 1 << 24;
        let reach = |&(index, stride): &(Value<'a>, u64)| {
            let [least, most] = view.signed_range(index).map(i64::unsigned_abs);
            least.max(most).saturating_mul(stride)
        };
        self.may_wrap
            && self.terms.iter().map(reach).fold(self.constant.unsigned_abs(), u64::saturating_add)
                > NEAR
    }

    pub fn offset(&self, b: &Editor<'a>, wraps: bool) -> Offset<'a> {
        let term = |&(index, stride): &(Value<'a>, u64)| {
            Offset::scaled(b.resize(index, 32, true), stride as u32)
        };
        let start = Offset::constant(self.constant as i32);
        let sum = self.terms.iter().map(term).fold(start, |sum, term| sum.add(b, term));
        Offset { wraps, ..sum }
    }

    /// The step added to an address that is a plain integer.
    pub fn added_to(&self, b: &Editor<'a>, address: Value<'a>) -> Value<'a> {
        let term = |&(index, stride): &(Value<'a>, u64)| {
            b.mul(b.resize(index, address.ty().bits(), true), stride)
        };
        self.terms
            .iter()
            .map(term)
            .fold(b.add(address, self.constant), |sum, term| b.add(sum, term))
    }
}

pub fn constant_step<'a>(view: View<'a>, gep: Value<'a>) -> Option<i64> {
    Some(Step::of(view, gep)).filter(|step| step.terms.is_empty()).map(|step| step.constant)
}

/// A pointer, then each that it is derived from by a GEP or a cast. The chain is cut off where
/// following it for each access would take quadratic time.
pub fn chain(pointer: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    const LONGEST: usize = 32;
    let bases = std::iter::successors(Some(pointer), |pointer| match pointer.inst() {
        Inst::Gep(base) | Inst::Cast(CastOp::AddressSpace, base) => Some(base),
        _ => None,
    });
    bases.take(LONGEST)
}

pub fn root_of(pointer: Value<'_>) -> Value<'_> {
    chain(pointer).last().unwrap_or(pointer)
}
