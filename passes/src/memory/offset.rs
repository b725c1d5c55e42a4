//! Byte offsets, kept as `term * scale + constant` so that their alignment stays known.

use crate::ir::{CastOp, Editor, Inst, TypeKind, Value, View};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Offset<'a> {
    /// An `i32` and its scale, which is not zero.
    term: Option<(Value<'a>, u32)>,
    constant: i32,
}

impl<'a> Offset<'a> {
    pub fn constant(constant: i32) -> Self {
        Self { term: None, constant }
    }

    /// `count` is an `i32`.
    pub fn scaled(count: Value<'a>, scale: u32) -> Self {
        match count.as_signed() {
            Some(count) => Self::constant((count as i32).wrapping_mul(scale as i32)),
            None if scale == 0 || count.is_undefined() => Self::default(),
            None => Self { term: Some((count, scale)), constant: 0 },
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
        Self { term, constant: self.constant.wrapping_add(other.constant) }
    }

    /// The remainder by `unit`, if it is the same whatever the term is.
    pub fn remainder(self, unit: u32) -> Option<u32> {
        let is_known = self.term.is_none_or(|(_, scale)| scale % unit == 0);
        is_known.then(|| i64::from(self.constant).rem_euclid(unit.into()) as u32)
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
        if self.remainder(unit).is_some() {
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
}

impl<'a> Step<'a> {
    pub fn of(view: View<'a>, gep: Value<'a>) -> Self {
        let mut step = Self { constant: 0, terms: Default::default() };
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

    pub fn offset(&self, b: &Editor<'a>) -> Offset<'a> {
        let term = |&(index, stride): &(Value<'a>, u64)| {
            Offset::scaled(b.resize(index, 32, true), stride as u32)
        };
        self.terms
            .iter()
            .map(term)
            .fold(Offset::constant(self.constant as i32), |sum, term| sum.add(b, term))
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
