//! Counting and reordering the bits of an integer of any width. A wide one is cut in two.

use super::Expander;
use crate::ir::Intrinsic::{self, *};
use crate::ir::Value;
use crate::ir::prelude::*;

impl<'a> Expander<'a, '_> {
    pub fn bit_operation(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, value) = (self.b, call.ty(), call.operand(0));
        let bits = value.ty().bits();
        let lacks_op = || bits == 1 || !self.target.has_type(value.ty());
        Some(match which {
            Ctlz | Cttz => b.fit(self.zeros(which, value), bits),
            Ctpop if lacks_op() => b.fit(self.ones(value), bits),
            BitReverse if lacks_op() => self.reversed(which, value),
            ByteSwap => self.reversed(which, value),
            FirstBitUHigh | FirstBitSHigh if lacks_op() && bits < 32 => {
                let found = b.intrinsic(which, ty, &[b.resize(value, 32, which == FirstBitSHigh)]);
                b.select(b.slt(found, 0), found, b.sub(found, 32 - bits))
            }
            Clmul => {
                let term = |bit: u32| {
                    b.select(b.fit(b.lshr(call.operand(1), bit), 1), b.shl(value, bit), 0)
                };
                (0..bits).fold(ty.zero(), |sum, bit| b.xor(sum, term(bit)))
            }
            _ => return None,
        })
    }

    /// Splits a value into its low and high bits. The width of the low ones is a power of two.
    fn cut(self, value: Value<'a>) -> [Value<'a>; 2] {
        let (b, bits) = (self.b, value.ty().bits());
        let low = bits.next_power_of_two() / 2;
        [b.fit(value, low), b.fit(b.lshr(value, low), bits - low)]
    }

    /// Counts the leading or trailing zero bits, and gives the count as an `i32`.
    pub fn zeros(self, which: Intrinsic, value: Value<'a>) -> Value<'a> {
        let (b, bits) = (self.b, value.ty().bits());
        if bits <= 32 {
            let word = b.fit(value, 32);
            let (find, word) = if which == Ctlz {
                (FirstBitUHigh, b.shl(word, 32 - bits))
            } else {
                (FirstBitLow, word)
            };
            // For zero the op gives -1, which the minimum turns into the width.
            return b.math(UMin, &[b.math(find, &[word]), b.word(bits)]);
        }
        let [low, high] = self.cut(value);
        let (first, second) = if which == Ctlz { (high, low) } else { (low, high) };
        b.select(
            b.eq(first, 0),
            b.add(self.zeros(which, second), first.ty().bits()),
            self.zeros(which, first),
        )
    }

    fn ones(self, value: Value<'a>) -> Value<'a> {
        if value.ty().bits() <= 32 {
            return self.b.math(Ctpop, &[self.b.fit(value, 32)]);
        }
        let [low, high] = self.cut(value).map(|half| self.ones(half));
        self.b.add(low, high)
    }

    /// Reverses the order of a value's bits, or of its bytes.
    fn reversed(self, which: Intrinsic, value: Value<'a>) -> Value<'a> {
        let (b, bits) = (self.b, value.ty().bits());
        if bits > 32 {
            let [low, high] = self.cut(value);
            let [top, bottom] = [low, high].map(|half| b.fit(self.reversed(which, half), bits));
            return b.or(b.shl(top, high.ty().bits()), bottom);
        }
        let word = b.fit(value, 32);
        let reversed = if which == BitReverse {
            b.math(BitReverse, &[word])
        } else {
            let inner = b.or(b.shl(b.and(word, 0xFF00), 8), b.and(b.lshr(word, 8), 0xFF00));
            b.or(b.or(b.shl(word, 24), b.lshr(word, 24)), inner)
        };
        b.fit(b.lshr(reversed, 32 - bits), bits)
    }
}
