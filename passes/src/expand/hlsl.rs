//! The lane-wise intrinsics that LLVM's `dxil-intrinsic-expansion` expands, in the shapes that
//! people's tests match. They take scalars or vectors.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use super::Expander;
use super::format::category;
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Predicate, TypeKind, Value};

const CATEGORIES_WITH_OPS: [u32; 4] =
    [category::NAN, category::INFINITE, category::FINITE, category::NORMAL];

impl<'a> Expander<'a, '_> {
    pub fn hlsl(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        let named = |value, name| self.named(value, name);
        let clamp = |max, min| {
            let raised = named(b.math(max, &[at(0), at(1)]), "dx.max");
            named(b.math(min, &[raised, at(2)]), "dx.min")
        };
        let log2 = || named(b.math(Log2, &[at(0)]), "elt.log2");
        let exp2 = |factor| named(b.math(Exp2, &[b.fmul(ty.float(factor), at(0))]), "dx.exp2");
        let power = |exponent| named(b.math(Exp2, &[b.fmul(log2(), exponent)]), "elt.exp2");
        Some(match which {
            Abs => named(b.math(SMax, &[at(0), b.neg(at(0))]), "dx.max"),
            UClamp => clamp(UMax, UMin),
            SClamp => clamp(SMax, SMin),
            NClamp => clamp(MaxNum, MinNum),
            Exp => exp2(LOG2_E),
            Exp10 => exp2(LOG2_10),
            Log => b.fmul(ty.float(LN_2), log2()),
            Log10 => b.fmul(ty.float(LOG10_2), log2()),
            Pow => power(at(1)),
            Powi => power(self.splat(b.cast(CastOp::SiToFp, at(1), ty.scalar()), ty)),
            Atan2 => self.atan2(at(0), at(1)),
            Degrees => b.fmul(at(0), 180.0 / PI),
            Radians => b.fmul(at(0), PI / 180.0),
            Lerp => named(b.fadd(at(0), b.fmul(at(2), b.fsub(at(1), at(0)))), "dx.lerp"),
            Step => b.select(b.olt(at(1), at(0)), ty.zero(), 1.0),
            Sign => {
                let zero = at(0).ty().zero();
                let less =
                    if zero.ty().scalar().is_float() { Predicate::Olt } else { Predicate::Slt };
                let (is_above, is_below) =
                    (b.compare(less, zero, at(0)), b.compare(less, at(0), zero));
                b.sub(b.fit(is_above, ty.bits()), b.fit(is_below, ty.bits()))
            }
            USubSat => {
                let is_less = named(b.ult(at(0), at(1)), "usub.cmp");
                named(
                    b.select(is_less, ty.zero(), named(b.sub(at(0), at(1)), "usub.sub")),
                    "usub.sat",
                )
            }
            Fshl | Fshr => self.funnel_shift(which == Fshl, at(0), at(1), at(2)),
            IsNan => self.classify(at(0), category::NAN)?,
            IsInf => self.classify(at(0), category::INFINITE)?,
            IsFinite => self.classify(at(0), category::FINITE)?,
            IsFpClass => self.classify(at(0), at(1).as_u32()?)?,
            _ => return None,
        })
    }

    /// Whether the call tests the category of a `half`, and the shader model has an op for that.
    pub fn is_half_test_with_op(self, call: Value<'a>, which: Intrinsic) -> bool {
        let has_op = match which {
            IsNan | IsInf | IsFinite => true,
            IsFpClass => {
                call.operand(1).as_u32().is_some_and(|it| CATEGORIES_WITH_OPS.contains(&it))
            }
            _ => false,
        };
        has_op && self.target.model >= 9 && call.operand(0).ty().scalar() == self.b.half()
    }

    /// Expands a test of a float's category. Gives `None` if DXIL has an op for that test.
    fn classify(self, value: Value<'a>, mask: u32) -> Option<Value<'a>> {
        let has_ops = match value.ty().scalar().kind() {
            TypeKind::Float => true,
            TypeKind::Half => self.target.native_16_bit && self.target.model >= 9,
            _ => false,
        };
        let has_op = has_ops && CATEGORIES_WITH_OPS.contains(&mask);
        (!has_op).then(|| {
            self.half_category(value, mask).unwrap_or_else(|| self.is_in_category(value, mask))
        })
    }

    /// Expands `isnan`, `isinf`, `isfinite` and `isnormal` of a `half`. Their ops take one only
    /// from shader model 6.9 on.
    fn half_category(self, value: Value<'a>, mask: u32) -> Option<Value<'a>> {
        const EXPONENT: u32 = 0x7C00;
        const FRACTION: u32 = 0x3FF;
        const SIGN: u32 = 0x8000;
        if value.ty().scalar().kind() != TypeKind::Half || !CATEGORIES_WITH_OPS.contains(&mask) {
            return None;
        }
        let (b, bits) = (self.b, self.b.to_bits(value));
        if mask == category::INFINITE {
            return Some(b.or(b.eq(bits, EXPONENT), b.eq(bits, SIGN | EXPONENT)));
        }
        let exponent = b.and(bits, EXPONENT);
        Some(match mask {
            category::NAN => b.and(b.eq(exponent, EXPONENT), b.ne(b.and(bits, FRACTION), 0)),
            category::FINITE => b.ne(exponent, EXPONENT),
            _ => b.and(b.ne(exponent, 0), b.ne(exponent, EXPONENT)),
        })
    }

    pub fn named(self, value: Value<'a>, name: &str) -> Value<'a> {
        self.b.rename(value, name);
        value
    }

    fn atan2(self, y: Value<'a>, x: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        let angle = self.named(b.math(Atan, &[b.fdiv(y, x)]), "Elt.Atan");
        let (ahead, behind) = (b.fadd(angle, PI), b.fsub(angle, PI));
        let (is_left, is_upright) = (b.olt(x, 0.0), b.oeq(x, 0.0));
        let (is_above, is_below) = (b.compare(Predicate::Oge, y, 0.0), b.olt(y, 0.0));
        let cases = [
            (is_left, is_above, ahead),
            (is_left, is_below, behind),
            (is_upright, is_below, ty.float(-FRAC_PI_2)),
            (is_upright, is_above, ty.float(FRAC_PI_2)),
        ];
        cases
            .into_iter()
            .fold(angle, |rest, (first, second, angle)| b.select(b.and(first, second), angle, rest))
    }

    fn funnel_shift(
        self,
        is_left: bool,
        high: Value<'a>,
        low: Value<'a>,
        amount: Value<'a>,
    ) -> Value<'a> {
        let (b, bits) = (self.b, high.ty().bits());
        let unshifted = if is_left { high } else { low };
        match amount.as_int().map(|amount| amount % u64::from(bits)) {
            _ if bits == 1 => return unshifted,
            Some(0) => return unshifted,
            Some(amount) => {
                let up = if is_left { amount } else { u64::from(bits) - amount };
                return b.or(b.shl(high, up), b.lshr(low, u64::from(bits) - up));
            }
            None => {}
        }
        // The second operand is shifted in two steps, since a shift by the whole width is poison.
        let (amount, rest) = if bits.is_power_of_two() {
            (b.and(amount, bits - 1), b.and(b.not(amount), bits - 1))
        } else {
            let amount = b.urem(amount, bits);
            (amount, b.sub(high.ty().int((bits - 1).into()), amount))
        };
        if is_left {
            b.or(b.shl(high, amount), b.lshr(b.lshr(low, 1), rest))
        } else {
            b.or(b.shl(b.shl(high, 1), rest), b.lshr(low, amount))
        }
    }
}
