//! DXIL has integers of 1, 32 and 64 bits, and of 16 where the hardware does.
//!
//! Needs: scalar code, in which other widths meet only plain instructions, and no division is
//! wider than 64 bits. Leaves: an `i32` for each narrower number, and `i64` limbs, lowest first,
//! for each wider one. Bits above the number's own are always zero.

use super::{Fragments, Scheme};
use crate::context::Context;
use crate::context::target::Target;
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::BinaryOp::{self, *};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Inst, Module, Predicate, Type, Value, Values};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| super::run(b, &Integers { b, target: Some(cx.target(**b)?) }))
}

/// Promotes only `i8` to `i32`, in code of any form. An instruction that cannot be promoted gets
/// its operands truncated back.
pub fn promote_bytes(module: &mut Module) -> Outcome {
    module.edit(|b| super::run(b, &Integers { b, target: None }))
}

struct Integers<'a, 'b> {
    b: &'b Editor<'a>,
    /// `None` to promote only bytes.
    target: Option<Target>,
}

impl<'a> Scheme<'a> for Integers<'a, '_> {
    /// Floats that DXIL lacks count as integers here, since their arithmetic is already expanded.
    fn splits(&self, ty: Type<'a>) -> bool {
        ty.is_number() && self.target.map_or(ty.bits() == 8, |target| !target.has_type(ty))
    }

    fn split(&self, value: Value<'a>) -> Fallible<Values<'a>> {
        let (b, ty) = (self.b, value.ty());
        if !self.splits(ty) {
            return Ok(Values::from_slice(&[value]));
        }
        if !value.is_constant() && self.target.is_some() {
            return Err(error!("DXIL has no operation that gives `{ty}`"));
        }
        let (bits, width) = (
            if value.is_undefined() { ty.with_bits(ty.bits()).zero() } else { b.to_bits(value) },
            self.limb_width(ty),
        );
        Ok((0..ty.bits())
            .step_by(width as usize)
            .map(|at| b.fit(b.lshr(bits, at), width))
            .collect())
    }

    fn join(&self, ty: Type<'a>, fragments: &[Value<'a>]) -> Fallible<Value<'a>> {
        match self.target {
            _ if !self.splits(ty) => Ok(fragments[0]),
            None => Ok(self.b.fit(fragments[0], ty.bits())),
            Some(_) => Err(error!("DXIL has no form of this operation that takes `{ty}`")),
        }
    }

    fn lower(
        &self,
        known: &mut Fragments<'a>,
        instruction: Value<'a>,
    ) -> Fallible<Option<Values<'a>>> {
        let (b, ty) = (self.b, instruction.ty());
        Ok(Some(match instruction.inst() {
            Inst::Binary(op, left, right) if ty.is_int() => {
                self.binary(op, ty.bits(), known.of(self, left)?, &known.of(self, right)?)
            }
            Inst::Compare(how, left, right) if left.ty().is_int() => {
                let [left, right] = [known.of(self, left)?, known.of(self, right)?].map(|limbs| {
                    if how.is_signed() { self.signed(left.ty().bits(), limbs) } else { limbs }
                });
                Values::from_slice(&[self.compare(how, &left, &right)])
            }
            Inst::Cast(CastOp::BitCast, from) if self.splits(ty) == self.splits(from.ty()) => {
                known.of(self, from)?
            }
            // Only a bitcast between `bfloat` and a native 16-bit type reaches this case.
            Inst::Cast(CastOp::BitCast, from) if self.target.is_some() => {
                let bits = b.fit(b.to_bits(known.of(self, from)?[0]), self.limb_width(ty));
                Values::from_slice(&[if self.splits(ty) { bits } else { b.bitcast(bits, ty) }])
            }
            Inst::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), from) => {
                self.resize(known.of(self, from)?, from.ty().bits(), ty, op == CastOp::SExt)
            }
            _ => return Ok(None),
        }))
    }
}

impl<'a> Integers<'a, '_> {
    fn limb_width(&self, ty: Type<'a>) -> u32 {
        match ty.bits() {
            bits if !self.splits(ty) => bits,
            ..32 => 32,
            _ => 64,
        }
    }

    /// Applies `fix` to the top limb, with the number of its bits that are spare.
    fn with_top(
        bits: u32,
        mut limbs: Values<'a>,
        fix: impl Fn(Value<'a>, u32) -> Value<'a>,
    ) -> Values<'a> {
        let spare = limbs.len() as u32 * limbs[0].ty().bits() - bits;
        limbs.last_mut().into_iter().for_each(|top| *top = fix(*top, spare));
        limbs
    }

    fn masked(&self, bits: u32, limbs: Values<'a>) -> Values<'a> {
        Self::with_top(bits, limbs, |top, spare| {
            self.b.and(top, top.ty().mask(0..top.ty().bits() - spare))
        })
    }

    /// Fills the top limb's spare bits with the sign.
    fn signed(&self, bits: u32, limbs: Values<'a>) -> Values<'a> {
        Self::with_top(bits, limbs, |top, spare| self.b.ashr(self.b.shl(top, spare), spare))
    }

    /// Gives the limb that would extend a number: zero, or copies of its sign.
    fn filler(&self, limbs: &[Value<'a>], is_signed: bool) -> Value<'a> {
        let top = limbs[limbs.len() - 1];
        if is_signed { self.b.ashr(top, top.ty().bits() - 1) } else { top.ty().zero() }
    }

    fn resize(&self, limbs: Values<'a>, bits: u32, to: Type<'a>, is_signed: bool) -> Values<'a> {
        let (b, width) = (self.b, self.limb_width(to));
        let limbs = if is_signed { self.signed(bits, limbs) } else { limbs };
        let count = to.bits().div_ceil(width) as usize;
        let mut limbs: Values<'a> =
            limbs.iter().take(count).map(|&limb| b.resize(limb, width, is_signed)).collect();
        if limbs.len() < count {
            limbs.resize(count, self.filler(&limbs, is_signed));
        }
        if is_signed || to.bits() < bits { self.masked(to.bits(), limbs) } else { limbs }
    }

    fn compare(&self, how: Predicate, left: &[Value<'a>], right: &[Value<'a>]) -> Value<'a> {
        let (b, top) = (self.b, left.len() - 1);
        let at = |index: usize| {
            b.compare(if index == top { how } else { how.unsigned() }, left[index], right[index])
        };
        (1..=top).fold(at(0), |lower, index| match how {
            Predicate::Eq => b.and(lower, at(index)),
            Predicate::Ne => b.or(lower, at(index)),
            _ => b.select(b.eq(left[index], right[index]), lower, at(index)),
        })
    }

    fn binary(&self, op: BinaryOp, bits: u32, left: Values<'a>, right: &[Value<'a>]) -> Values<'a> {
        let b = self.b;
        let left = if matches!(op, SDiv | SRem | AShr) { self.signed(bits, left) } else { left };
        let result = match op {
            SDiv | SRem => {
                Values::from_slice(&[b.binary(op, left[0], self.signed(bits, right.into())[0])])
            }
            Add | Sub if left.len() > 1 => self.add(op, &left, right),
            Mul if left.len() > 1 => self.multiply(&left, right),
            Shl | LShr | AShr if left.len() > 1 => self.shift(op, left, right[0]),
            _ => left.iter().zip(right).map(|(&x, &y)| b.binary(op, x, y)).collect(),
        };
        if matches!(op, And | Or | Xor | LShr | UDiv | URem) {
            result
        } else {
            self.masked(bits, result)
        }
    }

    /// Adds or subtracts.
    fn add(&self, op: BinaryOp, left: &[Value<'a>], right: &[Value<'a>]) -> Values<'a> {
        let (b, mut carry) = (self.b, self.b.bool().zero());
        let step = |x: Value<'a>, y: Value<'a>| {
            let result = b.binary(op, x, y);
            let wraps = match op {
                _ if y.is_zero() => b.bool().zero(),
                Add => b.ult(result, y),
                _ => b.ult(x, y),
            };
            (result, wraps)
        };
        let limb = |(&x, &y): (&Value<'a>, &Value<'a>)| {
            let (partial, first) = step(x, y);
            let (result, second) = step(partial, b.fit(carry, 64));
            carry = b.or(first, second);
            result
        };
        left.iter().zip(right).map(limb).collect()
    }

    /// Multiplies in digits of 32 bits, so that a product and two carries fit one limb.
    fn multiply(&self, left: &[Value<'a>], right: &[Value<'a>]) -> Values<'a> {
        let b = self.b;
        let low = |limb| b.and(limb, u32::MAX);
        let [left, right]: [Vec<_>; 2] = [left, right]
            .map(|limbs| limbs.iter().flat_map(|&limb| [low(limb), b.lshr(limb, 32)]).collect());
        let mut digits = vec![b.i64().zero(); left.len()];
        for (skipped, &x) in left.iter().enumerate().filter(|(_, x)| !x.is_zero()) {
            let mut carry = b.i64().zero();
            for (digit, &y) in digits[skipped..].iter_mut().zip(&right) {
                let sum = b.add(b.add(b.mul(x, y), *digit), carry);
                (*digit, carry) = if y.is_zero() && digit.is_zero() {
                    (sum, y)
                } else {
                    (low(sum), b.lshr(sum, 32))
                };
            }
        }
        digits.chunks(2).map(|pair| b.or(pair[0], b.shl(pair[1], 32))).collect()
    }

    /// Shifts first by whole limbs, in steps of powers of two, and then by the remaining bits.
    fn shift(&self, op: BinaryOp, mut limbs: Values<'a>, amount: Value<'a>) -> Values<'a> {
        let (b, filler) = (self.b, self.filler(&limbs, op == AShr));
        // With the limbs reversed, a left shift has the same pattern as a right shift.
        let (away, back) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
        if op == Shl {
            limbs.reverse();
        }
        let count = limbs.len();
        let at = |limbs: &[Value<'a>], index: usize| limbs.get(index).copied().unwrap_or(filler);
        for distance in (0..).map(|log| 1_usize << log).take_while(|&distance| distance < count) {
            let moves = b.ne(b.and(amount, 64 * distance as u64), 0);
            limbs = (0..count)
                .map(|index| b.select(moves, at(&limbs, index + distance), limbs[index]))
                .collect();
        }
        let bits = b.and(amount, 63);
        let carried = |next| match bits.as_int() {
            Some(0) => bits,
            Some(bits) => b.binary(back, next, 64 - bits),
            None => b.binary(back, b.binary(back, next, 1), b.xor(bits, 63)),
        };
        limbs = (0..count)
            .map(|index| b.or(b.binary(away, limbs[index], bits), carried(at(&limbs, index + 1))))
            .collect();
        if op == Shl {
            limbs.reverse();
        }
        limbs
    }
}
