//! Shorter forms of the integer code that legalizing leaves: offsets, tests of bits, and the halves
//! of 64-bit values.

use crate::ir::BinaryOp::{self, *};
use crate::ir::CastOp::{Trunc, ZExt};
use crate::ir::Predicate::{self, Eq, Ne, Slt, Ugt};
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Intrinsic, Value};

/// Direct3D allows no larger group.
const MOST_THREADS: i64 = 1024;

pub fn shorten<'a>(b: &Editor<'a>, it: Value<'a>, inst: Inst<'a>) -> Option<Value<'a>> {
    if !it.ty().is_int() {
        return None;
    }
    match inst {
        Inst::Binary(Add, x, y) => {
            let (x, first) = with_constant(Add, x).filter(|_| y.as_int().is_some())?;
            Some(b.add(x, b.add(first, y)))
        }
        Inst::Binary(Or, zero, y) if zero.is_zero() && y != it => Some(y),
        Inst::Binary(Sub, x, y) => sign(b, x, y),
        Inst::Binary(AShr, x, y) => scaled_down(b, x, y.as_u32()?),
        Inst::Binary(LShr, x, y) => high_half(x, y.as_u32()?),
        Inst::Binary(And, x, y) if y.as_int().is_some() => low_bits(b, x, y),
        Inst::Binary(op @ (And | Or), x, y) if it.ty() == b.bool() => {
            joint_test(b, op, x, y).or_else(|| above_mask(b, x, y).filter(|_| op == And))
        }
        Inst::Compare(how @ (Eq | Ne), x, y) if y.as_int().is_some() => {
            let (x, added) = with_constant(if x.is_disjoint_or() { Or } else { Add }, x)?;
            Some(b.compare(how, x, b.sub(y, added)))
        }
        Inst::Cast(ZExt, test) => {
            let bit = tested(Ne, test)?;
            let is_lowest = with_constant(And, bit)?.1.as_int() == Some(1);
            is_lowest.then(|| b.fit(bit, it.ty().bits()))
        }
        Inst::Cast(Trunc, x) => {
            Some(without_high_part(x, it.ty().bits())?).map(|x| b.fit(x, it.ty().bits()))
        }
        Inst::Select(test, none, some) => bit_from_the_low_end(b, test, none, some),
        _ => None,
    }
}

/// The operands of `x op constant`.
fn with_constant(op: BinaryOp, value: Value<'_>) -> Option<(Value<'_>, Value<'_>)> {
    let Inst::Binary(found, x, y) = value.inst() else { return None };
    let is_constant = |it: &(Value<'_>, Value<'_>)| found == op && it.1.as_int().is_some();
    // Unreachable code may use its own result.
    Some((x, y))
        .filter(is_constant)
        .or(Some((y, x)).filter(|it| op == Add && is_constant(it)))
        .filter(|it| it.0 != value)
}

/// What a comparison holds against zero.
fn tested(how: Predicate, test: Value<'_>) -> Option<Value<'_>> {
    let Inst::Compare(found, x, zero) = test.inst() else { return None };
    (found == how && zero.is_zero() && x.ty().is_int()).then_some(x)
}

fn extended(value: Value<'_>) -> Option<Value<'_>> {
    let Inst::Cast(ZExt, narrow) = value.inst() else { return None };
    Some(narrow)
}

/// `(x << up) + constant >> down`, where the sum cannot overflow.
fn scaled_down<'a>(b: &Editor<'a>, sum: Value<'a>, down: u32) -> Option<Value<'a>> {
    let (term, constant) = with_constant(Add, sum).unwrap_or((sum, sum.ty().zero()));
    let (x, up) = with_constant(Shl, term).filter(|_| sum.ty() == b.i32() && down < 32)?;
    let (up, constant) = (up.as_u32().filter(|&up| up < 32)?, constant.as_signed()?);
    let fits = |bound: i64| i32::try_from((bound << up) + constant).is_ok();
    match range(b, x).into_iter().all(fits) {
        true if up >= down => Some(b.add(b.shl(x, up - down), constant >> down)),
        true if constant == 0 => Some(b.ashr(x, down - up)),
        _ => None,
    }
}

/// The least and the greatest value of an `i32`.
fn range<'a>(b: &Editor<'a>, value: Value<'a>) -> [i64; 2] {
    let (x, added) = with_constant(Add, value).unwrap_or((value, b.word(0)));
    match (x.intrinsic(), added.as_signed()) {
        (Some(Intrinsic::ThreadIdInGroup | Intrinsic::FlattenedThreadIdInGroup), Some(added)) => {
            [added, added + MOST_THREADS - 1]
        }
        _ => b.signed_range(value),
    }
}

/// The two sides of `low | high << distance`.
fn halves(value: Value<'_>) -> Option<(Value<'_>, Value<'_>, u32)> {
    let Inst::Binary(Or, x, y) = value.inst() else { return None };
    [(x, y), (y, x)].into_iter().find_map(|(low, shifted)| {
        let (high, distance) = with_constant(Shl, shifted)?;
        Some((low, high, distance.as_u32()?))
    })
}

fn high_half<'a>(value: Value<'a>, distance: u32) -> Option<Value<'a>> {
    let is_within = |it: Value<'a>, bits| extended(it).is_some_and(|it| it.ty().bits() <= bits);
    if is_within(value, distance) {
        return Some(value.ty().zero());
    }
    let (low, high, _) = halves(value).filter(|it| it.2 == distance)?;
    (is_within(low, distance) && is_within(high, value.ty().bits().checked_sub(distance)?))
        .then_some(high)
}

/// A simpler value with the same low bits.
fn without_high_part(value: Value<'_>, bits: u32) -> Option<Value<'_>> {
    halves(value).filter(|it| it.2 >= bits && it.0 != value).map(|it| it.0)
}

fn low_bits<'a>(b: &Editor<'a>, value: Value<'a>, mask: Value<'a>) -> Option<Value<'a>> {
    let bits = u64::BITS - mask.as_int()?.leading_zeros();
    if let Some(low) = without_high_part(value, bits) {
        return Some(b.and(low, mask));
    }
    let word =
        extended(value).filter(|it| it.ty() == b.i32() && bits <= 32 && value.has_one_use())?;
    Some(b.fit(b.and(word, b.fit(mask, 32)), value.ty().bits()))
}

/// `x != 0 | y != 0` is one test of `x | y`, and so on for one bit of each.
fn joint_test<'a>(b: &Editor<'a>, op: BinaryOp, x: Value<'a>, y: Value<'a>) -> Option<Value<'a>> {
    let (left, right) = (tested(Ne, x)?, tested(Ne, y)?);
    if left.ty() != right.ty() || !x.has_one_use() || !y.has_one_use() {
        return None;
    }
    let joint = match (with_constant(And, left), with_constant(And, right)) {
        (Some((x, mask)), Some((y, other)))
            if mask == other && (op == Or || mask.as_int()?.is_power_of_two()) =>
        {
            b.and(b.binary(op, x, y), mask)
        }
        _ if op == Or => b.or(left, right),
        _ => return None,
    };
    Some(b.ne(joint, 0))
}

/// All of the high bits and any of the low ones, as in the test for a NaN, is one comparison.
fn above_mask<'a>(b: &Editor<'a>, all: Value<'a>, any: Value<'a>) -> Option<Value<'a>> {
    let Inst::Compare(Eq, masked, wanted) = all.inst() else { return None };
    let ((x, high), (y, low)) =
        (with_constant(And, masked)?, with_constant(And, tested(Ne, any)?)?);
    let is_apart = low.as_int()?.checked_shr(high.as_int()?.trailing_zeros()) == Some(0);
    (x == y && high == wanted && is_apart).then(|| b.compare(Ugt, b.and(x, b.or(high, low)), high))
}

/// `(0 < x) - (x < 0)` clamps `x`.
fn sign<'a>(b: &Editor<'a>, above: Value<'a>, below: Value<'a>) -> Option<Value<'a>> {
    let x = tested(Slt, extended(below)?).filter(|it| it.ty().bits() >= 32)?;
    let Inst::Compare(Slt, zero, y) = extended(above)?.inst() else { return None };
    (zero.is_zero() && x == y).then(|| {
        let raised = b.math(Intrinsic::SMax, &[x, x.ty().int(-1)]);
        b.resize(b.math(Intrinsic::SMin, &[raised, x.ty().int(1)]), above.ty().bits(), true)
    })
}

/// DXIL counts a highest bit from the top, and HLSL from the bottom. Both give -1 for none.
fn bit_from_the_low_end<'a>(
    b: &Editor<'a>,
    test: Value<'a>,
    none: Value<'a>,
    some: Value<'a>,
) -> Option<Value<'a>> {
    let Inst::Binary(Sub, last, count) = some.inst() else { return None };
    let Inst::Compare(Eq, x, y) = test.inst() else { return None };
    count
        .intrinsic()
        .filter(|it| matches!(it, Intrinsic::FirstBitUHigh | Intrinsic::FirstBitSHigh))?;
    let is_whole = last.as_u32() == Some(count.operand(0).ty().bits() - 1);
    (is_whole && (x, y) == (count, none) && none.as_signed() == Some(-1))
        .then(|| b.math(Intrinsic::SMax, &[b.xor(count, last), none]))
}
