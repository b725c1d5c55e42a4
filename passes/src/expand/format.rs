//! Floats as bits: signs, categories, and taking a number apart and rounding it back together.
//! Nothing here does float arithmetic, so denormals and NaN payloads survive.

use super::Expander;
use crate::ir::Intrinsic::{Ctlz, SMax, SMin};
use crate::ir::prelude::*;
use crate::ir::words;
use crate::ir::{Predicate, Type, TypeKind, Value};

/// The bits of `llvm.is.fpclass`'s mask.
pub mod category {
    pub const NAN: u32 = 0x3;
    pub const INFINITE: u32 = 0x204;
    pub const NORMAL: u32 = 0x108;
    pub const ZERO: u32 = 0x60;
    pub const FINITE: u32 = 0x1F8;
}

#[derive(Clone, Copy)]
pub struct Format {
    pub bits: u32,
    pub fraction_bits: u32,
}

impl Format {
    pub fn of(ty: Type<'_>) -> Self {
        let fraction_bits = match ty.scalar().kind() {
            TypeKind::Half => 10,
            TypeKind::BFloat => 7,
            TypeKind::Float => 23,
            _ => 52,
        };
        Self { bits: ty.bits(), fraction_bits }
    }

    /// The exponent field of an infinity.
    pub fn top_exponent(self) -> u32 {
        (1 << (self.bits - 1 - self.fraction_bits)) - 1
    }

    pub fn bias(self) -> u32 {
        self.top_exponent() / 2
    }
}

/// A finite float in pieces. The top bit of `significand` is set unless the number is zero, and it
/// is worth two to the power of `exponent`.
#[derive(Clone, Copy)]
pub struct Unpacked<'a> {
    pub is_negative: Value<'a>,
    pub exponent: Value<'a>,
    pub significand: Value<'a>,
}

impl<'a> Expander<'a, '_> {
    /// Gives the integer that holds a float's sign and exponent, and for a double also its low
    /// word.
    fn top_word(self, value: Value<'a>) -> (Value<'a>, Option<Value<'a>>) {
        if !value.ty().scalar().is_double() {
            return (self.b.to_bits(value), None);
        }
        let [low, high] = words::halves(self.b, value);
        (high, Some(low))
    }

    /// Changes the bits that hold the sign. `change` also gets the sign's mask.
    pub fn map_sign(
        self,
        value: Value<'a>,
        change: impl Fn(Value<'a>, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let (top, low) = self.top_word(value);
        let top = change(top, top.ty().mask(top.ty().bits() - 1..top.ty().bits()));
        match low {
            Some(low) => words::from_halves(self.b, value.ty(), [low, top]),
            None => self.b.bitcast(top, value.ty()),
        }
    }

    pub fn copy_sign(self, magnitude: Value<'a>, sign: Value<'a>) -> Value<'a> {
        let (b, source) = (self.b, self.top_word(sign).0);
        self.map_sign(magnitude, |top, mask| b.or(b.and(top, b.not(mask)), b.and(source, mask)))
    }

    pub fn is_negative(self, value: Value<'a>) -> Value<'a> {
        self.b.slt(self.top_word(value).0, 0)
    }

    pub fn is_in_category(self, value: Value<'a>, mask: u32) -> Value<'a> {
        let (b, format) = (self.b, Format::of(value.ty()));
        let (top, low) = self.top_word(value);
        // The category depends only on whether a double's low word is zero, so one bit stands for
        // it.
        let top = low.map_or(top, |low| b.or(top, b.fit(b.ne(low, 0), 32)));
        let (bits, least_normal) = (top.ty().bits(), 1_u64 << (format.fraction_bits % 32));
        let infinity = u64::from(format.top_exponent()) * least_normal;
        let (quiet, sign) = (infinity + least_normal / 2, 1_u64 << (bits - 1));
        // Each category is a range of magnitudes. A row gives the range's end, and the mask's bits
        // for positive and for negative numbers.
        let categories = [
            (1, 6, 5),
            (least_normal, 7, 4),
            (infinity, 8, 3),
            (infinity + 1, 9, 2),
            (quiet, 0, 0),
            (sign, 1, 1),
        ];
        let (mut ranges, mut start) = (Vec::<(u64, u64, [bool; 2])>::new(), 0);
        for (end, plus, minus) in categories {
            let signs = [plus, minus].map(|bit| mask >> bit & 1 != 0);
            match ranges.last_mut() {
                Some(last) if last.2 == signs => last.1 = end,
                _ => ranges.push((start, end, signs)),
            }
            start = end;
        }
        let test = |&(start, end, signs): &(u64, u64, [bool; 2])| {
            let (tested, start, end) = match signs {
                [false, false] => return None,
                [true, true] => (b.and(top, sign - 1), start, end),
                [true, false] => (top, start, end),
                [false, true] => (top, start + sign, end + sign),
            };
            Some(if end == start + 1 {
                b.eq(tested, start)
            } else {
                b.ult(b.sub(tested, start), end - start)
            })
        };
        ranges
            .iter()
            .filter_map(test)
            .fold(top.ty().with_bits(1).zero(), |any, test| b.or(any, test))
    }

    /// Gives a float's exponent field, raised to 1 for a denormal, and its significand with the
    /// hidden bit.
    pub fn fields(self, value: Value<'a>) -> [Value<'a>; 2] {
        let (b, format) = (self.b, Format::of(value.ty()));
        let bits = b.fit(b.to_bits(value), format.bits.max(32));
        let field = b.and(b.fit(b.lshr(bits, format.fraction_bits), 32), format.top_exponent());
        let hidden = b.shl(b.fit(b.ne(field, 0), bits.ty().bits()), format.fraction_bits);
        [
            b.math(SMax, &[field, b.word(1)]),
            b.or(b.and(bits, bits.ty().mask(0..format.fraction_bits)), hidden),
        ]
    }

    pub fn unpack(self, value: Value<'a>) -> Unpacked<'a> {
        let (format, [field, significand]) = (Format::of(value.ty()), self.fields(value));
        let scale = self.b.sub(field, format.bias() + format.fraction_bits);
        self.normalized(self.is_negative(value), significand, scale)
    }

    /// Unpacks the number `magnitude * 2^scale`. `magnitude` is an integer of at least 32 bits.
    pub fn normalized(
        self,
        is_negative: Value<'a>,
        magnitude: Value<'a>,
        scale: Value<'a>,
    ) -> Unpacked<'a> {
        let (b, bits) = (self.b, magnitude.ty().bits());
        let zeros = self.zeros(Ctlz, b.or(magnitude, 1));
        let exponent = b.sub(b.add(scale, bits - 1), zeros);
        Unpacked { is_negative, exponent, significand: b.shl(magnitude, b.fit(zeros, bits)) }
    }

    /// Builds a float of type `ty` from its pieces, rounding to nearest with ties to even.
    pub fn pack(self, number: Unpacked<'a>, ty: Type<'a>) -> Value<'a> {
        let (b, format) = (self.b, Format::of(ty));
        let (old_width, width) = (number.significand.ty().bits(), format.bits.max(32));
        let significand = match old_width.checked_sub(width) {
            None | Some(0) => b.shl(b.fit(number.significand, width), width - old_width),
            Some(extra) => {
                let is_inexact = b.ne(b.fit(number.significand, extra), 0);
                b.or(b.fit(b.lshr(number.significand, extra), width), b.fit(is_inexact, width))
            }
        };
        let field = b.add(number.exponent, format.bias());
        let normal_field = b.math(SMax, &[field, b.word(1)]);
        let dropped = b.add(b.sub(normal_field, field), width - 1 - format.fraction_bits);
        let shift = b.fit(b.math(SMin, &[dropped, b.word(width)]), width);
        let kept = b.lshr(b.lshr(significand, 1), b.sub(shift, 1));
        let rest = b.shl(significand, b.sub(shift.ty().int(width.into()), shift));
        let goes_up = b.ugt(b.or(rest, b.and(kept, 1)), rest.ty().mask(width - 1..width));
        // The hidden bit, and a carry out of the fraction, add to the exponent.
        let exponent = b.shl(b.fit(b.sub(normal_field, 1), width), format.fraction_bits);
        let bits = b.add(b.add(exponent, kept), b.fit(goes_up, width));

        let infinity = bits.ty().mask(format.fraction_bits..format.bits - 1);
        let bits =
            b.select(b.compare(Predicate::Sge, field, format.top_exponent()), infinity, bits);
        let bits =
            b.select(b.or(b.eq(significand, 0), b.sgt(dropped, width)), bits.ty().zero(), bits);
        let sign = b.shl(b.fit(number.is_negative, width), format.bits - 1);
        b.bitcast(b.fit(b.or(bits, sign), format.bits), ty)
    }
}
