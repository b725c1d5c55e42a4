//! Float operations that DXIL lacks, or has only inexactly or not for doubles.

use std::f64::consts::PI;

use super::Expander;
use super::format::{Format, Unpacked, category};
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::words;
use crate::ir::{BinaryOp, Inst, Predicate, Type, Value};

impl<'a> Expander<'a, '_> {
    /// Whether arithmetic may stand in for a change of sign, although it can flush a denormal.
    fn may_compute_sign(self, ty: Type<'a>) -> bool {
        self.b.is_loose() && self.target.has_type(ty)
    }

    pub fn float_instruction(self, inst: Inst<'a>) -> Option<Value<'a>> {
        let b = self.b;
        Some(match inst {
            Inst::FNeg(x) if self.may_compute_sign(x.ty()) => b.fsub(x.ty().float(-0.0), x),
            Inst::FNeg(x) => self.map_sign(x, |top, sign| b.xor(top, sign)),
            Inst::Binary(BinaryOp::FRem, x, y)
                if !(b.is_loose() || self.target.computes_as_direct3d) || x.ty().is_double() =>
            {
                self.remainder(x, y)
            }
            Inst::Compare(Predicate::Never, ..) => b.bool().zero(),
            Inst::Compare(Predicate::Always, ..) => b.bool().int(1),
            _ => return None,
        })
    }

    pub fn float(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        if which == IsFpClass && at(1).as_u32() == Some(category::NORMAL) {
            // DXC never emits this op, and some drivers lack it.
            return Some(self.is_in_category(at(0), category::NORMAL));
        }
        if !ty.is_float() {
            return None;
        }
        let is_loose = b.is_loose();
        let exactly = |expansion: &dyn Fn() -> Value<'a>| {
            b.precise();
            expansion()
        };
        Some(match which {
            FAbs if !self.may_compute_sign(ty) => {
                self.map_sign(at(0), |top, sign| b.and(top, b.not(sign)))
            }
            CopySign => self.copy_sign(at(0), at(1)),
            Canonicalize => b.select(self.is_nan(at(0)), b.fadd(at(0), at(0)), at(0)),
            Fma if !ty.is_double() && is_loose => b.math(FMulAdd, &call.arguments()),
            Fma if !ty.is_double() => self.fused_multiply_add(at(0), at(1), at(2)),
            Minimum | Maximum | MinimumNum | MaximumNum => self.extreme(which, at(0), at(1)),
            Round => exactly(&|| self.rounded(which, at(0))),
            Ldexp => self.scaled(at(0), at(1)),
            _ if !ty.is_double() => return None,
            Trunc => self.truncated(at(0)),
            Floor | Ceil | RoundEven | Rint | NearbyInt => exactly(&|| self.rounded(which, at(0))),
            Sqrt => exactly(&|| self.square_root(at(0))),
            Rsqrt => b.fdiv(ty.float(1.0), b.math(Sqrt, &[at(0)])),
            Frac => b.fsub(at(0), b.math(Floor, &[at(0)])),
            _ => return None,
        })
    }

    pub fn float_pair(self, call: Value<'a>, which: Intrinsic) -> Option<[Value<'a>; 2]> {
        let (b, x) = (self.b, call.operand(0));
        Some(match which {
            SinCos => [Sin, Cos].map(|which| b.math(which, &[x])),
            SinCosPi => {
                let turns = b.math(RoundEven, &[b.fmul(x, 0.5)]);
                let angle = b.fmul(b.fsub(x, b.fmul(turns, 2.0)), PI);
                [Sin, Cos].map(|which| b.math(which, &[angle]))
            }
            Modf => {
                let whole = b.math(Trunc, &[x]);
                [
                    self.copy_sign(b.select(b.oeq(whole, x), x.ty().zero(), b.fsub(x, whole)), x),
                    whole,
                ]
            }
            Frexp => {
                let (number, is_plain) =
                    (self.unpack(x), self.is_in_category(x, category::FINITE & !category::ZERO));
                let fraction = self.pack(Unpacked { exponent: b.i32().int(-1), ..number }, x.ty());
                let exponent = b.select(is_plain, b.add(number.exponent, 1), 0);
                [
                    b.select(is_plain, fraction, x),
                    b.resize(exponent, call.ty().member(1).bits(), true),
                ]
            }
            _ => return None,
        })
    }

    fn is_nan(self, x: Value<'a>) -> Value<'a> {
        self.b.compare(Predicate::Unordered, x, x)
    }

    /// Expands `minimum`, `maximum`, `minimumnum` and `maximumnum`. All order -0 below +0. Given
    /// one NaN, the first two return it, and the last two return the other operand.
    fn extreme(self, which: Intrinsic, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let b = self.b;
        let x_is_lower = b.select(b.oeq(x, y), self.is_negative(x), b.olt(x, y));
        let picked = match which {
            Minimum | MinimumNum => b.select(x_is_lower, x, y),
            _ => b.select(x_is_lower, y, x),
        };
        match which {
            Minimum | Maximum => {
                b.select(b.compare(Predicate::Unordered, x, y), b.fadd(x, y), picked)
            }
            _ => b.select(self.is_nan(x), y, b.select(self.is_nan(y), x, picked)),
        }
    }

    /// Clears the bits of a double that lie after the point.
    fn truncated(self, x: Value<'a>) -> Value<'a> {
        let (b, [low, high]) = (self.b, words::halves(self.b, x));
        let exponent = b.sub(b.and(b.lshr(high, 20), 0x7FF), 1023);
        let shifted = |mask: u32, by| b.lshr(b.word(mask), b.and(by, 31));
        let is_small = b.slt(exponent, 20);
        let in_high = b.select(
            b.slt(exponent, 0),
            b.word(u32::MAX >> 1),
            b.select(is_small, shifted(0xF_FFFF, exponent), 0),
        );
        let in_low = b.select(b.slt(exponent, 52), shifted(u32::MAX, b.sub(exponent, 20)), 0);
        let in_low = b.select(is_small, b.word(u32::MAX), in_low);
        words::from_halves(b, x.ty(), [b.and(low, b.not(in_low)), b.and(high, b.not(in_high))])
    }

    /// Cuts off the fraction, then steps away from zero if the kind of rounding says so.
    fn rounded(self, which: Intrinsic, x: Value<'a>) -> Value<'a> {
        let b = self.b;
        let whole = b.math(Trunc, &[x]);
        let fraction = || b.math(FAbs, &[b.fsub(x, whole)]);
        let steps = match which {
            Floor | Ceil => {
                // Compare the bits, since a float comparison may take a denormal for zero.
                let (before, after) = (words::halves(b, x), words::halves(b, whole));
                let is_cut = b.or(b.ne(before[0], after[0]), b.ne(before[1], after[1]));
                b.and(is_cut, b.xor(self.is_negative(x), u32::from(which == Ceil)))
            }
            Round => b.compare(Predicate::Oge, fraction(), 0.5),
            _ => {
                let (fraction, half) = (fraction(), b.fmul(whole, 0.5));
                let is_odd = b.compare(Predicate::One, b.math(Trunc, &[half]), half);
                b.or(b.ogt(fraction, 0.5), b.and(b.oeq(fraction, 0.5), is_odd))
            }
        };
        b.select(steps, b.fadd(whole, self.copy_sign(x.ty().float(1.0), x)), whole)
    }

    fn scaled(self, x: Value<'a>, power: Value<'a>) -> Value<'a> {
        const BEYOND_ANY_RANGE: i64 = 1 << 12;
        let (b, number) = (self.b, self.unpack(x));
        let power = b.resize(power, power.ty().bits().max(32), true);
        let [least, most] =
            [-BEYOND_ANY_RANGE, BEYOND_ANY_RANGE].map(|bound| power.ty().int(bound));
        let power = b.fit(b.math(SMin, &[b.math(SMax, &[power, least]), most]), 32);
        let result =
            self.pack(Unpacked { exponent: b.add(number.exponent, power), ..number }, x.ty());
        b.select(self.is_in_category(x, category::FINITE), result, x)
    }

    /// Computes `frem` exactly by long division of the significands. Each round shifts in as many
    /// bits as the integer type has room for.
    fn remainder(self, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let (b, format) = (self.b, Format::of(x.ty()));
        let ([x_field, dividend], [y_field, divisor]) = (self.fields(x), self.fields(y));
        let (width, divisor) = (divisor.ty().bits(), b.math(UMax, &[divisor, divisor.ty().int(1)]));
        let distance = b.sub(x_field, y_field);
        let [rest, _] =
            b.repeat([dividend, b.math(SMax, &[distance, b.word(0)])], |[rest, left]| {
                let step = b.math(UMin, &[left, b.word(width - 1 - format.fraction_bits)]);
                let left = b.sub(left, step);
                ([b.urem(b.shl(rest, b.fit(step, width)), divisor), left], b.ne(left, 0))
            });
        let scale = b.sub(y_field, format.bias() + format.fraction_bits);
        let result = self.pack(self.normalized(self.is_negative(x), rest, scale), x.ty());
        let is_invalid = b.or(
            self.is_in_category(x, category::NAN | category::INFINITE),
            self.is_in_category(y, category::NAN | category::ZERO),
        );
        b.select(is_invalid, x.ty().float(f64::NAN), b.select(b.slt(distance, 0), x, result))
    }

    /// Computes `fma` in a wider type, where the product is exact. The sum is rounded to odd there,
    /// so that narrowing it gives the same result as a single rounding.
    fn fused_multiply_add(self, x: Value<'a>, y: Value<'a>, z: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        let wide = if ty == b.half() { b.float() } else { b.double() };
        let (product, z) = (b.fmul(b.convert(x, wide), b.convert(y, wide)), b.convert(z, wide));
        let sum = b.fadd(product, z);
        let of_z = b.fsub(sum, product);
        let error = b.fadd(b.fsub(product, b.fsub(sum, of_z)), b.fsub(z, of_z));
        let is_too_far = b.xor(self.is_negative(error), self.is_negative(sum));
        let odd = b.bitcast(b.or(b.sub(b.to_bits(sum), b.fit(is_too_far, wide.bits())), 1), wide);
        b.convert(b.select(b.compare(Predicate::One, error, 0.0), odd, sum), ty)
    }

    /// Computes a double's square root, correctly rounded, by Newton's method from a `float`
    /// estimate.
    fn square_root(self, x: Value<'a>) -> Value<'a> {
        let (b, ty, number) = (self.b, x.ty(), self.unpack(x));
        let fma = |x, y, z| b.math(Fma, &[x, y, z]);
        let negated = |x| b.fsub(ty.float(-0.0), x);
        let reduced = self.pack(Unpacked { exponent: b.and(number.exponent, 1), ..number }, ty);
        let estimate = b.convert(b.math(Rsqrt, &[b.convert(reduced, b.float())]), ty);
        let (mut root, mut half_inverse) = (b.fmul(reduced, estimate), b.fmul(estimate, 0.5));
        for _ in 0..2 {
            let error = fma(negated(half_inverse), root, ty.float(0.5));
            (root, half_inverse) = (fma(root, error, root), fma(half_inverse, error, half_inverse));
        }
        let [low, high] =
            words::halves(b, fma(fma(negated(root), root, reduced), half_inverse, root));
        let root =
            words::from_halves(b, ty, [low, b.add(high, b.shl(b.ashr(number.exponent, 1), 20))]);

        const POSITIVE_FINITE: u32 = 0x180;
        const NEGATIVE: u32 = 0x1C;
        let special = b.select(self.is_in_category(x, NEGATIVE), ty.float(f64::NAN), x);
        b.select(self.is_in_category(x, POSITIVE_FINITE), root, special)
    }
}
