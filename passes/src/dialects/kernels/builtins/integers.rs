//! Functions of scalar integers, by their names in OpenCL, and the bit tricks of CUDA and HIP.

use super::{Builtins, are_alike};
use crate::ir::Intrinsic::*;
use crate::ir::prelude::*;
use crate::ir::{Type, Value};

impl<'a> Builtins<'a, '_> {
    pub(super) fn integer(
        &self,
        name: &str,
        arguments: &[Value<'a>],
        is_signed: bool,
    ) -> Option<Value<'a>> {
        if !are_alike(arguments, Type::is_int) {
            return None;
        }
        let (b, bits) = (self.b, arguments[0].ty().bits());
        let either =
            |signed, unsigned, x, y| b.math(if is_signed { signed } else { unsigned }, &[x, y]);
        let (min, max) = (|x, y| either(SMin, UMin, x, y), |x, y| either(SMax, UMax, x, y));
        let halved = |x| if is_signed { b.ashr(x, 1) } else { b.lshr(x, 1) };
        let wide = |x| b.resize(x, 2 * bits, is_signed);
        let high_product = |x, y| b.fit(b.lshr(b.mul(wide(x), wide(y)), bits), bits);
        let low_24 = |x| b.resize(b.fit(x, 24), bits, is_signed);
        let defined_at_zero = b.bool().zero();
        Some(match (name, arguments) {
            ("abs", &[x]) if is_signed => b.math(Abs, &[x, defined_at_zero]),
            ("abs", &[x]) => x,
            ("abs_diff", &[x, y]) => b.sub(max(x, y), min(x, y)),
            ("add_sat", &[x, y]) => either(SAddSat, UAddSat, x, y),
            ("sub_sat", &[x, y]) => either(SSubSat, USubSat, x, y),
            ("hadd", &[x, y]) => b.add(b.and(x, y), halved(b.xor(x, y))),
            ("rhadd", &[x, y]) => b.sub(b.or(x, y), halved(b.xor(x, y))),
            ("min", &[x, y]) => min(x, y),
            ("max", &[x, y]) => max(x, y),
            ("clamp", &[x, least, most]) => min(max(x, least), most),
            ("clz", &[x]) => b.math(Ctlz, &[x, defined_at_zero]),
            ("ctz", &[x]) => b.math(Cttz, &[x, defined_at_zero]),
            ("popcount", &[x]) => b.math(Ctpop, &[x]),
            ("bit_reverse", &[x]) => b.math(BitReverse, &[x]),
            ("rotate", &[x, distance]) => b.math(Fshl, &[x, x, distance]),
            ("mul_hi", &[x, y]) => high_product(x, y),
            ("mad_hi", &[x, y, z]) => b.add(high_product(x, y), z),
            ("mul24", &[x, y]) => b.mul(low_24(x), low_24(y)),
            ("mad24", &[x, y, z]) => b.add(b.mul(low_24(x), low_24(y)), z),
            ("mad_sat", &[x, y, z]) => {
                let exact = b.add(b.mul(wide(x), wide(y)), wide(z));
                let (ty, value_bits) = (exact.ty(), bits - u32::from(is_signed));
                let least = if is_signed { ty.mask(value_bits..2 * bits) } else { ty.zero() };
                b.fit(min(max(exact, least), ty.mask(0..value_bits)), bits)
            }
            ("upsample", &[high, low]) => {
                b.or(b.shl(b.fit(high, 2 * bits), bits), b.fit(low, 2 * bits))
            }
            ("sad", &[x, y, z]) => b.add(b.sub(max(x, y), min(x, y)), z),
            _ => return None,
        })
    }

    /// `name` lacks its `bitfield_`. The last two arguments are the field's offset and width.
    pub(super) fn bit_field(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (values, &[offset, width]) = arguments.split_last_chunk()?;
        if !are_alike(values, Type::is_int) || !are_alike(&[offset, width], Type::is_int) {
            return None;
        }
        let (b, ty) = (self.b, values[0].ty());
        let [offset, width] = [offset, width].map(|it| b.fit(it, ty.bits()));
        let spare = b.sub(ty.int(ty.bits().into()), width);
        let at_top = |x| b.shl(x, b.sub(spare, offset));
        let (field, empty) = match (name, values) {
            ("extract_signed", &[x]) => (b.ashr(at_top(x), spare), ty.zero()),
            ("extract_unsigned", &[x]) => (b.lshr(at_top(x), spare), ty.zero()),
            ("insert", &[x, new]) => {
                let mask = b.shl(b.lshr(ty.int(-1), spare), offset);
                (b.xor(x, b.and(b.xor(x, b.shl(new, offset)), mask)), x)
            }
            _ => return None,
        };
        Some(b.select(b.eq(width, 0), empty, field))
    }

    /// Adds the products of the four bytes of two words to a third.
    pub(super) fn dot_of_bytes(&self, [x, y, sum]: [Value<'a>; 3], signs: [bool; 2]) -> Value<'a> {
        let b = self.b;
        if self.model >= 4 && signs[0] == signs[1] {
            return b.math(if signs[0] { Dot4AddI8 } else { Dot4AddU8 }, &[sum, x, y]);
        }
        let byte = |word, index: u32, is_signed| {
            b.resize(b.fit(b.lshr(word, 8 * index), 8), 32, is_signed)
        };
        (0..4).fold(sum, |sum, index| {
            b.add(sum, b.mul(byte(x, index, signs[0]), byte(y, index, signs[1])))
        })
    }

    /// Each of the low four nibbles of `selector` picks one of the eight bytes of `low` and `high`.
    /// With `copies_sign`, the nibble's top bit asks for the byte's sign in all of its bits.
    pub(super) fn permute_bytes(
        &self,
        [low, high, selector]: [Value<'a>; 3],
        copies_sign: bool,
    ) -> Value<'a> {
        let b = self.b;
        (0..4_u32).fold(b.word(0), |result, index| {
            let nibble = b.lshr(selector, 4 * index);
            let has = |bit: u32| b.ne(b.and(nibble, bit), 0);
            let mut byte =
                b.fit(b.lshr(b.select(has(4), high, low), b.shl(b.and(nibble, 3), 3)), 8);
            if copies_sign {
                byte = b.select(has(8), b.ashr(byte, 7), byte);
            }
            b.or(result, b.shl(b.fit(byte, 32), 8 * index))
        })
    }
}
