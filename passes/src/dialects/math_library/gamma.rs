//! The gamma function. libclc takes `exp(lgamma(x))`, which is far outside OpenCL's bound.

use std::f64::consts::{PI, TAU};

use super::call;
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Predicate, Value};

/// Stirling's series for the logarithm, in odd powers of `1 / x`.
const SERIES: [f64; 8] = [
    1.0 / 12.0,
    -1.0 / 360.0,
    1.0 / 1260.0,
    -1.0 / 1680.0,
    1.0 / 1188.0,
    -691.0 / 360360.0,
    1.0 / 156.0,
    -3617.0 / 122400.0,
];

/// Of a `float` or a `double`. A small argument is raised to where Stirling's formula is exact
/// enough, and a negative one is reflected.
pub fn gamma<'a>(b: &Editor<'a>, x: Value<'a>) -> Option<Value<'a>> {
    let ty = x.ty();
    // Beyond `most`, every result overflows or underflows.
    let (least, most, terms) = if ty.is_double() { (10_u32, 190.0, 8_u32) } else { (5, 45.0, 4) };
    let (one, bound) = (ty.float(1.0), f64::from(least));
    let magnitude = b.math(Intrinsic::MinNum, &[b.math(Intrinsic::FAbs, &[x]), ty.float(most)]);
    let is_small = b.olt(magnitude, bound);
    let steps = b.fsub(ty.float(bound), b.math(Intrinsic::Floor, &[magnitude]));
    let steps = b.select(is_small, steps, 0.0);
    let raised = b.fadd(magnitude, steps);
    // The factors by which raising has multiplied the result, but for the first.
    let skipped = (1..least).map(f64::from).fold(one, |product, step| {
        b.select(b.ogt(steps, step), b.fmul(product, b.fadd(magnitude, step)), product)
    });

    let inverse = b.fdiv(one, raised);
    let square = b.fmul(inverse, inverse);
    let coefficients = SERIES[..terms as usize].iter().rev().map(|&it| ty.float(it));
    let series = coefficients.reduce(|sum, next| b.fadd(b.fmul(sum, square), next))?;
    // What raising has rounded off, times the slope of the logarithm there.
    let lost = b.fmul(b.fsub(magnitude, b.fsub(raised, steps)), bound.ln());
    let exponent = b.fadd(b.fmul(series, inverse), lost);
    let correction = (1..=terms)
        .rev()
        .fold(one, |sum, order| b.fadd(b.fmul(b.fmul(exponent, 1.0 / f64::from(order)), sum), one));
    // The power is taken in two halves, since it overflows before the result does.
    let half = call(b, "pow", &[raised, b.fsub(b.fmul(raised, 0.5), 0.25)])?;
    let decay = call(b, "exp", &[b.fneg(raised)])?;
    let rest = b.fmul(b.fmul(half, decay), b.fmul(correction, TAU.sqrt()));

    let direct = b.fmul(rest, half);
    let direct = b.select(is_small, b.fdiv(b.fdiv(direct, skipped), x), direct);
    let sine = b.fmul(call(b, "sinpi", &[x])?, b.select(is_small, one, magnitude));
    // For a tiny argument, the quotient would overflow before the other half came to divide it.
    let (early, late) = (b.select(is_small, half, one), b.select(is_small, one, half));
    let reflected = b.fdiv(b.fdiv(b.fmul(skipped, PI), b.fmul(sine, b.fmul(rest, early))), late);
    let is_pole = b.compare(Predicate::FUeq, b.math(Intrinsic::Floor, &[x]), x);
    let reflected = b.select(is_pole, ty.float(f64::NAN), reflected);
    Some(b.select(b.compare(Predicate::Oge, x, 0.0), direct, reflected))
}
