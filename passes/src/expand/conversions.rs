//! Conversions from and to the numbers that DXIL lacks, and those that saturate or round.

use super::Expander;
use super::format::{Format, category};
use super::integers::signed_range;
use crate::ir::CastOp::{self, *};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Predicate, Type, TypeKind, Value};

impl<'a> Expander<'a, '_> {
    pub fn conversion(self, op: CastOp, value: Value<'a>, to: Type<'a>) -> Option<Value<'a>> {
        let (b, from) = (self.b, value.ty());
        let lacks = |ty: Type<'a>| !self.target.has_type(ty);
        let is_signed = matches!(op, SiToFp | FpToSi);
        let holder = |ty: Type<'a>| ty.bits().next_power_of_two().max(32);
        Some(match op {
            Trunc if to.bits() == 1 => b.ne(b.and(value, 1), 0),
            // Minimum precision has no bits of its own.
            BitCast if self.target.minimum_precision && from == b.half() => {
                b.fit(b.intrinsic(Intrinsic::F32ToF16, b.i32(), &[b.convert(value, b.float())]), 16)
            }
            BitCast if self.target.minimum_precision && to == b.half() => {
                b.convert(b.intrinsic(Intrinsic::F16ToF32, b.float(), &[b.fit(value, 32)]), to)
            }
            _ if self.target.computes_as_direct3d
                && !lacks(from)
                && !lacks(to)
                && to.bits() > 1
                && !(from.bits() == 1 && op == SiToFp) =>
            {
                return None;
            }
            FpExt | FpToUi | FpToSi if lacks(from) => b.cast(op, self.as_float(value), to),
            // Direct3D's conversions to `half` round toward zero.
            FpTrunc if from == b.float() && to == b.half() && (lacks(to) || !b.is_loose()) => {
                self.float_as_half(value)
            }
            FpTrunc if lacks(to) || (to == b.half() && !b.is_loose()) => self.narrowed(value, to),
            UiToFp | SiToFp if lacks(to) || from.bits() > 64 => {
                self.nearest_float(value, is_signed, to)
            }
            UiToFp | SiToFp if to == b.half() && !self.is_exact_in_half(value, is_signed) => {
                self.integer_rounded_to_half(b.cast(op, value, b.float()))
            }
            UiToFp | SiToFp
                if lacks(from) || (from.bits() == 1 && (is_signed || to != b.float())) =>
            {
                b.cast(op, b.resize(value, holder(from), is_signed), to)
            }
            FpToUi | FpToSi if to.bits() > 64 => self.wide_integer(value, to),
            FpToUi | FpToSi if lacks(to) || to.bits() == 1 => {
                b.fit(b.cast(op, value, b.int_type(holder(to))), to.bits())
            }
            _ => return None,
        })
    }

    pub fn converting_intrinsic(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, x) = (self.b, call.ty(), call.operand(0));
        Some(match which {
            Intrinsic::FpToSiSat => self.saturated(x, ty, true),
            Intrinsic::FpToUiSat => self.saturated(x, ty, false),
            Intrinsic::LRound | Intrinsic::LLRound => {
                b.cast(FpToSi, b.math(Intrinsic::Round, &[x]), ty)
            }
            Intrinsic::LRint | Intrinsic::LLRint => {
                b.cast(FpToSi, b.math(Intrinsic::RoundEven, &[x]), ty)
            }
            Intrinsic::ToFp16 => b.to_bits(b.convert(x, b.half())),
            Intrinsic::FromFp16 => b.convert(b.bitcast(x, b.half()), ty),
            _ => return None,
        })
    }

    /// Converts a `half` or `bfloat` to a `float`, which is exact.
    fn as_float(self, value: Value<'a>) -> Value<'a> {
        let (b, bits) = (self.b, self.b.fit(self.b.to_bits(value), 32));
        match value.ty().kind() {
            TypeKind::Half => b.intrinsic(Intrinsic::F16ToF32, b.float(), &[bits]),
            _ => b.bitcast(b.shl(bits, 16), b.float()),
        }
    }

    /// Converts to a narrower float with integer code, rounding to nearest. DXIL's own conversion
    /// to `half` rounds toward zero.
    fn narrowed(self, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        let (b, old, new) = (self.b, Format::of(value.ty()), Format::of(to));
        // An infinity needs no special case: its exponent overflows to infinity again.
        let rounded = self.pack(self.unpack(value), to);
        let payload =
            b.fit(b.lshr(b.to_bits(value), old.fraction_bits - new.fraction_bits), new.bits);
        let payload = b.and(payload, payload.ty().mask(0..new.fraction_bits));
        let nan = b.or(b.or(b.to_bits(rounded), payload), 1 << (new.fraction_bits - 1));
        b.select(self.is_in_category(value, category::NAN), b.bitcast(nan, to), rounded)
    }

    /// The bits of [`Self::narrowed`], in less than half of its instructions.
    fn float_as_half(self, value: Value<'a>) -> Value<'a> {
        const DROPPED_BITS: u32 = 13;
        const LEAST_NORMAL: u32 = 113 << 23;
        const INFINITY: u32 = 0x7C00;
        let (b, bits) = (self.b, self.b.to_bits(value));
        let magnitude = b.and(bits, i32::MAX);
        let kept = b.lshr(magnitude, DROPPED_BITS);
        // One addition moves the exponent's bias, and adds just less than half of the last place.
        let raise = ((1_u32 << (DROPPED_BITS - 1)) - 1).wrapping_sub(112 << 23);
        let rounded = b.lshr(b.add(b.add(magnitude, raise), b.and(kept, 1)), DROPPED_BITS);
        let normal = b.math(Intrinsic::UMin, &[rounded, b.word(INFINITY)]);
        // A denormal is a count of the least half. The product is exact.
        let count = b.fmul(b.bitcast(magnitude, b.float()), 2_f64.powi(24));
        let denormal = b.cast(FpToUi, b.math(Intrinsic::RoundEven, &[count]), b.i32());
        let number = b.select(b.ult(magnitude, LEAST_NORMAL), denormal, normal);
        // A NaN has ones in the exponent already. It keeps the high bits of its payload.
        let nan = b.or(b.and(kept, 0x7FFF), 0x200);
        let is_nan = b.compare(Predicate::Ugt, magnitude, f32::INFINITY.to_bits());
        let sign = b.and(b.lshr(bits, 16), 0x8000);
        b.bitcast(b.fit(b.or(b.select(is_nan, nan, number), sign), 16), b.half())
    }

    fn is_exact_in_half(self, integer: Value<'a>, is_signed: bool) -> bool {
        const GREATEST_EXACT: i64 = 1 << 11;
        let [least, most] = self.b.signed_range(integer);
        let lowest = if is_signed { -GREATEST_EXACT } else { 0 };
        integer.ty().bits() <= 11 || (least >= lowest && most <= GREATEST_EXACT)
    }

    /// Rounds a whole number to a half's precision while it is a float, so that converting it is
    /// exact. It is no denormal, which makes this shorter than [`Self::narrowed`].
    fn integer_rounded_to_half(self, number: Value<'a>) -> Value<'a> {
        const DROPPED_BITS: u32 = 13;
        let (b, bits) = (self.b, self.b.to_bits(number));
        let almost_half = (1_u32 << (DROPPED_BITS - 1)) - 1;
        let raised = b.add(b.add(bits, almost_half), b.and(b.lshr(bits, DROPPED_BITS), 1));
        let rounded = b.bitcast(b.and(raised, u32::MAX << DROPPED_BITS), b.float());
        // What a half cannot hold overflows to infinity here.
        let limited = b.fmul(b.fmul(rounded, 2_f64.powi(112)), 2_f64.powi(-112));
        b.elsewhere(|| {
            b.loose();
            b.convert(limited, b.half())
        })
    }

    fn nearest_float(self, value: Value<'a>, is_signed: bool, to: Type<'a>) -> Value<'a> {
        let (b, value) = (self.b, self.b.resize(value, value.ty().bits().max(32), is_signed));
        let is_negative = if is_signed { b.slt(value, 0) } else { b.bool().zero() };
        self.pack(
            self.normalized(is_negative, b.select(is_negative, b.neg(value), value), b.word(0)),
            to,
        )
    }

    fn wide_integer(self, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        let (b, number) = (self.b, self.unpack(value));
        let at_top =
            b.shl(b.fit(number.significand, to.bits()), to.bits() - number.significand.ty().bits());
        let magnitude =
            b.lshr(at_top, b.fit(b.sub(b.word(to.bits() - 1), number.exponent), to.bits()));
        let magnitude = b.select(b.slt(number.exponent, 0), to.zero(), magnitude);
        b.select(number.is_negative, b.neg(magnitude), magnitude)
    }

    fn saturated(self, x: Value<'a>, to: Type<'a>, is_signed: bool) -> Value<'a> {
        let b = self.b;
        // A power of two is exact in every format, or else beyond its range.
        let end = 2_f64.powi((to.bits() - u32::from(is_signed)) as i32);
        let (op, start, [least, greatest]) = match is_signed {
            true => (FpToSi, -end, signed_range(to)),
            false => (FpToUi, 0.0, [to.zero(), to.int(-1)]),
        };
        let inside = b.select(b.compare(Predicate::Ole, x, start), least, b.cast(op, x, to));
        let number = b.select(b.compare(Predicate::Oge, x, end), greatest, inside);
        b.select(b.compare(Predicate::Unordered, x, x), to.zero(), number)
    }
}
