//! HLSL's formulas for `pow` and `atan2` ignore signs, zeros and infinities.
//! Leaves: such calls only with fast-math flags. The others get C's results.

use std::f64::consts::PI;

use super::Expander;
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::{Module, Predicate, Rewrite, Value, Values};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let expander = Expander::new(b, cx)?;
        b.rewrite_each(b.calls_in_order(|which| is_formula(which) || which == Powi), |call| {
            let at = |index| call.operand(index);
            Ok(Rewrite::With(match call.intrinsic() {
                // An optimizer turns `x * x` into `powi` or `pow`, so these two must take a
                // negative base.
                Some(Powi) => expander.integer_power(at(0), at(1)),
                Some(Pow) if let Some(power) = expander.constant_power(at(0), at(1)) => power,
                Some(which) if is_formula(which) && call.ty().bits() == 16 && !b.is_loose() => {
                    let wide = call.ty().with_scalar(b.float());
                    let arguments: Values<'_> =
                        call.arguments().iter().map(|&x| b.convert(x, wide)).collect();
                    b.convert(b.math(which, &arguments), call.ty())
                }
                Some(Pow) if !b.is_loose() => expander.power(at(0), at(1)),
                Some(Atan2) if !b.is_loose() => expander.angle(at(0), at(1)),
                _ => return Ok(Rewrite::Keep),
            }))
        })
    })
}

/// Whether an intrinsic expands to several ops. In 16 bits their rounding errors would add up.
fn is_formula(which: Intrinsic) -> bool {
    matches!(which, Pow | Atan2 | Exp | Exp10 | Log | Log10)
}

impl<'a> Expander<'a, '_> {
    /// Expands `pow` with a constant, whole exponent. A negative base is then valid even with
    /// fast-math flags, so the formula with a logarithm cannot be used.
    fn constant_power(self, base: Value<'a>, exponent: Value<'a>) -> Option<Value<'a>> {
        const MOST_FACTORS: f64 = 16.0;
        let b = self.b;
        let lane = |index| exponent.member(index).unwrap_or(exponent).as_float();
        let lanes: Vec<_> =
            (0..exponent.ty().lane_count().into()).map(lane).collect::<Option<_>>()?;
        let is_splat = lanes.iter().all(|&lane| lane == lanes[0]);
        if is_splat && lanes[0] == 2.0 {
            Some(b.fmul(base, base))
        } else if !b.is_loose() || lanes.iter().all(|lane| lane.fract() != 0.0) {
            None
        } else if is_splat && lanes[0].abs() <= MOST_FACTORS {
            Some(self.integer_power(base, b.i32().int(lanes[0] as i64)))
        } else if is_splat && lanes[0] % 2.0 == 0.0 {
            Some(b.math(Exp2, &[b.fmul(b.math(Log2, &[b.math(FAbs, &[base])]), exponent)]))
        } else {
            Some(self.power(base, exponent))
        }
    }

    fn integer_power(self, base: Value<'a>, exponent: Value<'a>) -> Value<'a> {
        let (b, one) = (self.b, base.ty().float(1.0));
        let is_negative = b.slt(exponent, 0);
        let step = |[result, square, rest]: [Value<'a>; 3]| {
            let product = if result == one { square } else { b.fmul(result, square) };
            let result = b.select(b.ne(b.and(rest, 1), 0), product, result);
            [result, b.fmul(square, square), b.lshr(rest, 1)]
        };
        let mut state = [one, base, b.select(is_negative, b.neg(exponent), exponent)];
        if state[2].as_int().is_none() {
            state = b.repeat(state, |state| {
                let next = step(state);
                (next, b.ne(next[2], 0))
            });
        }
        while state[2].as_int().is_some_and(|rest| rest != 0) {
            state = step(state);
        }
        b.select(is_negative, b.fdiv(one, state[0]), state[0])
    }

    fn power(self, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        let size = b.math(FAbs, &[x]);
        let magnitude = b.math(Exp2, &[b.fmul(b.math(Log2, &[size]), y)]);
        let is_whole = |value| b.oeq(b.math(Trunc, &[value]), value);
        let is_odd = b.and(is_whole(y), b.not(is_whole(b.fmul(y, 0.5))));
        let is_one = b.or(b.or(b.oeq(y, 0.0), b.oeq(x, 1.0)), b.and(b.oeq(size, 1.0), is_whole(y)));
        let magnitude = b.select(is_one, ty.float(1.0), magnitude);
        let signed = b.select(is_odd, b.math(CopySign, &[magnitude, x]), magnitude);
        let is_negative = b.and(b.olt(x, 0.0), b.ogt(x, f64::NEG_INFINITY));
        b.select(b.and(is_negative, b.not(is_whole(y))), ty.float(f64::NAN), signed)
    }

    fn angle(self, y: Value<'a>, x: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        let (rise, run) = (b.math(FAbs, &[y]), b.math(FAbs, &[x]));
        // Two zeros or two infinities have no quotient.
        let of_equals = b.select(b.oeq(rise, 0.0), ty.zero(), 1.0);
        let angle = b.math(Atan, &[b.select(b.oeq(rise, run), of_equals, b.fdiv(rise, run))]);
        let angle = b.select(self.is_negative(x), b.fsub(ty.float(PI), angle), angle);
        b.select(b.compare(Predicate::Unordered, x, y), b.fadd(x, y), b.math(CopySign, &[angle, y]))
    }
}
