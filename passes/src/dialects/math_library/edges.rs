//! Corrects the edges at which libclc differs from C and OpenCL.

use super::call;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Function, Inst, Intrinsic, Rewrite, Value};

/// What the function of this name gives. `compute` calls libclc's.
pub fn mend<'a>(
    b: &Editor<'a>,
    name: &str,
    arguments: &[Value<'a>],
    compute: impl FnOnce(&[Value<'a>]) -> Value<'a>,
) -> Option<Value<'a>> {
    let (x, ty) = (arguments[0], arguments[0].ty());
    if matches!(name, "pow" | "powr" | "pown") && ty.is_double() {
        return Some(power(b, x, arguments[1], compute));
    }
    let result = compute(arguments);
    let with_zero_like = |sign| {
        b.select(b.oeq(result, 0.0), b.math(Intrinsic::CopySign, &[ty.zero(), sign]), result)
    };
    Some(match name {
        // These lose the sign of a zero.
        "sin" | "tan" | "asin" | "asinpi" | "atan" | "atanpi" | "erf" | "expm1"
            if ty.is_double() =>
        {
            b.select(b.oeq(x, 0.0), x, result)
        }
        "sinpi" => with_zero_like(x),
        "cospi" => with_zero_like(ty.zero()),
        "tanpi" => {
            let even = b.fmul(b.math(Intrinsic::Trunc, &[b.fmul(x, 0.5)]), 2.0);
            let is_odd = b.oeq(b.math(Intrinsic::FAbs, &[b.fsub(x, even)]), 1.0);
            with_zero_like(b.select(is_odd, b.fneg(x), x))
        }
        "lgamma" | "lgamma_r" => {
            // Reflecting a tiny argument takes its square, which underflows.
            let magnitude = b.math(Intrinsic::FAbs, &[x]);
            let near_pole = b.fneg(call(b, "log", &[magnitude])?);
            let result = b.select(b.olt(magnitude, 2_f64.powi(-60)), near_pole, result);
            b.select(b.oeq(x, f64::NEG_INFINITY), ty.float(f64::INFINITY), result)
        }
        // The least normal results are flushed to zero, and only these roots can be so small.
        "rootn" => {
            let result = b.select(b.eq(arguments[1], -1), b.fdiv(ty.float(1.0), x), result);
            b.select(b.eq(arguments[1], 1), x, result)
        }
        _ => result,
    })
}

/// Far beyond the range of doubles, the exponent of a power overflows its integer. There libclc
/// gets a base of 1 or -1, and so only finds the sign, or a NaN.
fn power<'a>(
    b: &Editor<'a>,
    x: Value<'a>,
    exponent: Value<'a>,
    compute: impl FnOnce(&[Value<'a>]) -> Value<'a>,
) -> Value<'a> {
    let (ty, magnitude) = (x.ty(), |it| b.math(Intrinsic::FAbs, &[it]));
    let y = if exponent.ty() == ty { exponent } else { b.cast(CastOp::SiToFp, exponent, ty) };
    // The result's binary logarithm has this sign, and at least this magnitude.
    let bound = b.fmul(y, b.fsub(b.math(Intrinsic::MinNum, &[magnitude(x), ty.float(2.0)]), 1.0));
    let are_finite = b.and(b.olt(magnitude(x), f64::INFINITY), b.olt(magnitude(y), f64::INFINITY));
    let is_far =
        b.and(b.and(are_finite, b.ogt(magnitude(x), 0.0)), b.ogt(magnitude(bound), 1100.0));
    let base = b.select(is_far, b.math(Intrinsic::CopySign, &[ty.float(1.0), x]), x);
    let result = compute(&[base, exponent]);
    let limit = b.select(b.ogt(bound, 0.0), ty.float(f64::INFINITY), 0.0);
    b.select(is_far, b.fmul(result, limit), result)
}

/// libclc converts floats that may be out of range, and discards what comes of that. With a
/// constant argument, LLVM would take the rest of the function for undefined.
pub fn freeze_conversions<'a>(b: &Editor<'a>, function: Function<'a>) {
    for instruction in function.instructions_in_order() {
        if let Inst::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi), x) = instruction.inst() {
            b.before(instruction);
            b.apply(instruction, Rewrite::With(b.freeze(b.cast(op, x, instruction.ty()))));
        }
    }
}
