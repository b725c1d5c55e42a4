//! Follows a pointer back through its GEPs, to the variable that it starts from.

use super::{CastOp, Editor, Inst, Type, TypeKind, Value, View};
use crate::ir::prelude::*;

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
                _ if let Some(element) = index.as_signed() => {
                    let bytes = view.offset_of(ty, element as u64);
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

/// The instructions that use a symbol, directly or through constant expressions.
pub fn users_in_code(symbol: Value<'_>) -> Vec<Value<'_>> {
    let (mut found, mut pending) = (Vec::new(), symbol.users());
    while let Some(user) = pending.pop() {
        match user.kind() {
            super::ValueKind::Instruction => found.push(user),
            super::ValueKind::Expression => pending.extend(user.users()),
            _ => {}
        }
    }
    found
}

/// The type that an alloca or a global holds.
pub fn declared_type(object: Value<'_>) -> Option<Type<'_>> {
    match object.inst() {
        Inst::Alloca { ty, .. } => Some(ty),
        _ => object.as_global().map(|global| global.value_type()),
    }
}

/// For a pointer at a constant offset into a variable or parameter, gives that root and the index
/// of the cell.
pub fn constant_cell<'a>(view: View<'a>, pointer: Value<'a>) -> Option<(Value<'a>, i64)> {
    let Inst::Gep(base) = pointer.inst() else { return Some((pointer, 0)) };
    let ty = declared_type(base)?;
    let cell = cell_of(ty);
    let (bytes, size) = (constant_step(view, pointer)?, view.size_of(cell) as i64);
    (bytes.checked_rem(size)? == 0).then(|| (base, bytes / size))
}

/// The type of an array's elements; any other type is its own.
pub fn cell_of(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Array(element, _) = ty.kind() { element } else { ty }
}

pub fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}
