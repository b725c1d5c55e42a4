//! The normal distribution, and the other relatives of `erf` that CUDA and HIP have.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, SQRT_2};

use super::call;
use super::without_doubles::product_error;
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Value};

/// What the double `FRAC_1_SQRT_2` lacks.
const REST_OF_ROOT: f64 = -4.833_646_656_726_457e-17;
/// Beyond this, `exp(x * x)` overflows and `normcdf` is 0 or 1.
const FAR: f64 = 40.0;
const NEWTON_STEPS: u32 = 5;

/// `exp(x * x) * erfc(x)`, by its asymptotic series where `erfc` is about to underflow.
pub fn erfcx<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    let (one, near) = (x.ty().float(1.0), clamp(b, x));
    let (square, error) = exact_product(b, near, near);
    let scaled = b.fmul(call(b, "erfc", &[x])?, b.fadd(error, 1.0));
    let direct = b.fmul(call(b, "exp", &[square])?, scaled);

    let ratio = b.fdiv(x.ty().float(0.5), b.fmul(x, x));
    let series = (0..8)
        .rev()
        .fold(one, |sum, term| b.fsub(one, b.fmul(b.fmul(ratio, f64::from(2 * term + 1)), sum)));
    let asymptotic = b.fdiv(b.fmul(series, FRAC_2_SQRT_PI / 2.0), x);
    Some(b.select(b.ogt(x, if x.ty().is_double() { 25.0 } else { 8.0 }), asymptotic, direct))
}

/// `erfc(-x / sqrt(2)) / 2`. In the tail, `erfc` magnifies the rounding of its argument.
pub fn normcdf<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    let (ty, x) = (x.ty(), b.fneg(clamp(b, x)));
    let factor = if ty.is_double() { FRAC_1_SQRT_2 } else { f64::from(FRAC_1_SQRT_2 as f32) };
    let (argument, error) = exact_product(b, x, ty.float(factor));
    let lost = b.fadd(error, b.fmul(x, FRAC_1_SQRT_2 - factor + REST_OF_ROOT));
    // There the logarithm of `erfc` falls by about twice its argument.
    let half = b.fsub(ty.float(0.5), b.select(b.ogt(x, 0.0), b.fmul(argument, lost), 0.0));
    Some(b.fmul(call(b, "erfc", &[argument])?, half))
}

pub fn normcdfinv<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    let twice = b.fadd(x, x);
    let complement = b.select(b.ogt(x, 0.5), b.fsub(x.ty().float(2.0), twice), twice);
    Some(b.fmul(invert(b, b.fsub(twice, 1.0), complement)?, SQRT_2))
}

pub fn erfinv<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    invert(b, x, b.fsub(x.ty().float(1.0), b.math(Intrinsic::FAbs, &[x])))
}

pub fn erfcinv<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    let complement = b.select(b.ogt(x, 1.0), b.fsub(x.ty().float(2.0), x), x);
    invert(b, b.fsub(x.ty().float(1.0), x), complement)
}

/// Solves `erf(t) = x` by Newton's method. `complement` is `1 - |x|`, and the smaller of the two
/// is exact. The tail is solved for the logarithm of `erfc`, which is nearly a parabola.
fn invert<'a>(b: &Editor<'a>, x: Value<'a>, complement: Value<'a>) -> Option<Value<'a>> {
    let (magnitude, is_tail) = (b.math(Intrinsic::FAbs, &[x]), b.olt(complement, 0.5));
    let logarithm = call(b, "log", &[complement])?;
    // For a tiny argument this is the root, and every step underflows.
    let linear = b.fmul(magnitude, 1.0 / FRAC_2_SQRT_PI);
    let start = b.select(is_tail, b.math(Intrinsic::Sqrt, &[b.fneg(logarithm)]), linear);
    let step = |t| {
        let (square, scaled) = (b.fmul(t, t), erfcx(b, t)?);
        let in_tail = b.fsub(call(b, "log", &[scaled])?, b.fadd(square, logarithm));
        let in_middle = b.fsub(magnitude, call(b, "erf", &[t])?);
        let in_middle = b.fmul(in_middle, call(b, "exp", &[square])?);
        let distance = b.select(is_tail, b.fmul(in_tail, scaled), in_middle);
        Some(b.fadd(t, b.fmul(distance, 1.0 / FRAC_2_SQRT_PI)))
    };
    let mut next = None;
    let [root, _] = b.repeat([start, b.word(1)], |[t, count]| {
        next = step(t);
        ([next.unwrap_or(t), b.add(count, 1)], b.ult(count, NEWTON_STEPS))
    });
    let root = b.select(b.oeq(complement, 0.0), x.ty().float(f64::INFINITY), root);
    next.map(|_| b.math(Intrinsic::CopySign, &[root, x]))
}

/// A NaN stays one.
fn clamp<'a>(b: &Editor<'a>, x: Value<'a>) -> Value<'a> {
    let is_far = b.ogt(b.math(Intrinsic::FAbs, &[x]), FAR);
    b.select(is_far, b.math(Intrinsic::CopySign, &[x.ty().float(FAR), x]), x)
}

/// A product, and what rounding took from it.
fn exact_product<'a>(b: &Editor<'a>, x: Value<'a>, y: Value<'a>) -> (Value<'a>, Value<'a>) {
    let product = b.fmul(x, y);
    match x.ty().is_double() {
        true => (product, b.math(Intrinsic::Fma, &[x, y, b.fneg(product)])),
        false => (product, product_error(b, x, y, product)),
    }
}
