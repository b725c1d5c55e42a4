//! Atomic operations on a place. What DXIL lacks becomes a loop around compare-exchange.

use super::offset::Offset;
use super::place::{NO_UNITS, Place, Storage};
use crate::context::op_calls::NATIVE_ATOMICS;
use crate::context::resource::check_atomic_width;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{AtomicOp, Editor, Intrinsic, Predicate, Type, Value};

impl<'a> Place<'a, '_> {
    /// Gives the old value.
    pub fn atomic_update(self, op: AtomicOp, value: Value<'a>) -> Fallible<Value<'a>> {
        let (b, ty) = (self.b, value.ty());
        if let Storage::Typed { .. } = self.storage {
            return self.update_typed(ty, |place| place.atomic_update(op, value));
        }
        let (native_op, operand) = match op {
            AtomicOp::Sub if self.is_native(ty)? => (AtomicOp::Add, b.neg(value)),
            _ => (op, value),
        };
        let code = NATIVE_ATOMICS.iter().position(|&native| native == native_op);
        let (Some(code), true) = (code, self.is_native(ty)?) else {
            return self.atomic_apply(ty, |old| compute(b, op, old, value));
        };
        let operand = b.bitcast(operand, b.int_type(b.bit_size_of(ty)));
        let old = match self.storage {
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Cells(cells) => b.atomic_rmw(native_op, self.cell_pointer(cells), operand),
            Storage::Resource { handle, .. } => {
                let [x, y, z] = self.coordinates();
                b.intrinsic(
                    Intrinsic::AtomicBinOp,
                    operand.ty(),
                    &[handle, b.word(code as u32), x, y, z, operand],
                )
            }
        };
        Ok(b.bitcast(old, ty))
    }

    /// Gives the old value.
    pub fn compare_exchange(self, expected: Value<'a>, new: Value<'a>) -> Fallible<Value<'a>> {
        let b = self.b;
        if let Storage::Typed { .. } = self.storage {
            return self.update_typed(new.ty(), |place| place.compare_exchange(expected, new));
        }
        if self.is_native(new.ty())? {
            return Ok(self.exchange_unit(expected, new));
        }
        self.atomic_apply(new.ty(), |old| b.select(b.eq(old, expected), new, old))
    }

    /// Whether other threads can write the place.
    pub fn is_contended(self) -> bool {
        match self.storage {
            Storage::Cells(cells) => cells.is_shared,
            Storage::Typed { base, .. } => base.ty() != self.b.pointer(0),
            Storage::Resource { ty, .. } => ty.class == dxil::Class::Uav,
        }
    }

    /// Whether the hardware has atomics of this size here. Refuses what no loop can do either.
    fn is_native(self, ty: Type<'a>) -> Fallible<bool> {
        let bits = self.b.bit_size_of(ty);
        match self.storage {
            Storage::Cells(cells) if !cells.is_shared => return Ok(false),
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Cells(_) => check_atomic_width(self.target, bits)?,
            Storage::Resource { ty, .. } => ty.check_atomic(self.target, bits)?,
        }
        let is_placed = match self.storage {
            Storage::Resource { ty, .. } if ty.kind.is_texture() => {
                self.offset == Offset::default()
            }
            Storage::Resource { ty, .. } => self.is_in_one_element(bits / 8, ty),
            Storage::Cells(_) | Storage::Typed { .. } => true,
        };
        if self.unit() < 4 || self.remainder(bits / 8) != Some(0) || !is_placed {
            return Err(error!(
                "an atomic operation needs an aligned address, inside one element of whole words"
            ));
        }
        Ok(if let Storage::Cells(_) = self.storage { bits == 8 * self.unit() } else { bits >= 32 })
    }

    fn exchange_unit(self, expected: Value<'a>, new: Value<'a>) -> Value<'a> {
        match self.storage {
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Cells(cells) => {
                self.b.compare_exchange(self.cell_pointer(cells), expected, new)
            }
            Storage::Resource { handle, .. } => {
                let [x, y, z] = self.coordinates();
                self.b.intrinsic(
                    Intrinsic::AtomicCompareExchange,
                    new.ty(),
                    &[handle, x, y, z, expected, new],
                )
            }
        }
    }

    /// Replaces the value by a function of it, and gives the old one.
    fn atomic_apply(
        self,
        ty: Type<'a>,
        function: impl Fn(Value<'a>) -> Value<'a>,
    ) -> Fallible<Value<'a>> {
        let (b, bits) = (self.b, self.b.bit_size_of(ty));
        if !self.is_contended() {
            let old = self.load(ty)?;
            return self.store(function(old)).map(|()| old);
        }
        let width = bits.max(8 * self.unit());
        let (unit, shift) = self.enclosing_unit(width / 8);
        let field = |whole| b.bitcast(b.fit(b.lshr(whole, shift), bits), ty);
        // Start by guessing zero. That costs one more round, but needs no load, which some
        // resources lack.
        let [whole] = b.repeat([b.int_type(width).zero()], |[guess]| {
            let others = b.and(guess, b.not(b.shl(guess.ty().mask(0..bits), shift)));
            let new =
                b.shl(b.fit(b.bitcast(function(field(guess)), b.int_type(bits)), width), shift);
            let found = unit.exchange_unit(guess, b.or(others, new));
            ([found], b.ne(found, guess))
        });
        Ok(field(whole))
    }
}

fn compute<'a>(b: &Editor<'a>, op: AtomicOp, old: Value<'a>, value: Value<'a>) -> Value<'a> {
    let call = |which| b.math(which, &[old, value]);
    match op {
        AtomicOp::Exchange => value,
        AtomicOp::Add => b.add(old, value),
        AtomicOp::Sub => b.sub(old, value),
        AtomicOp::And => b.and(old, value),
        AtomicOp::Nand => b.not(b.and(old, value)),
        AtomicOp::Or => b.or(old, value),
        AtomicOp::Xor => b.xor(old, value),
        AtomicOp::Max => call(Intrinsic::SMax),
        AtomicOp::Min => call(Intrinsic::SMin),
        AtomicOp::UMax => call(Intrinsic::UMax),
        AtomicOp::UMin => call(Intrinsic::UMin),
        AtomicOp::FAdd => b.fadd(old, value),
        AtomicOp::FSub => b.fsub(old, value),
        AtomicOp::FMax => call(Intrinsic::MaxNum),
        AtomicOp::FMin => call(Intrinsic::MinNum),
        AtomicOp::FMaximum => call(Intrinsic::Maximum),
        AtomicOp::FMinimum => call(Intrinsic::Minimum),
        AtomicOp::IncrementWrap => b.select(b.ult(old, value), b.add(old, 1), 0),
        AtomicOp::DecrementWrap => {
            b.select(b.or(b.eq(old, 0), b.ugt(old, value)), value, b.sub(old, 1))
        }
        AtomicOp::SubIfAtLeast => {
            b.select(b.compare(Predicate::Uge, old, value), b.sub(old, value), old)
        }
        AtomicOp::SubSaturating => call(Intrinsic::USubSat),
    }
}
