//! Any value as 32-bit words, and back, without losing a bit.
//!
//! The scalars of a value are packed one after another, lowest bits first, so small ones share a
//! word. A scalar of a word or more begins a new word.

use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Intrinsic, Type, Value, Values};

/// Whether [`map`] takes values of this type.
pub fn can_split(ty: Type<'_>) -> bool {
    !ty.contains(&|ty| !(ty.is_number() || ty.is_pointer() || ty.is_vector() || ty.is_aggregate()))
}

/// How a `double` is taken apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubles {
    /// By DXIL's own ops, which spare a shader the feature of 64-bit integers.
    ByOps,
    AsIntegers,
}

/// Applies `map` to each word of a value.
pub fn map<'a>(
    b: &Editor<'a>,
    value: Value<'a>,
    doubles: Doubles,
    map: impl Fn(Value<'a>) -> Value<'a>,
) -> Value<'a> {
    let mut packer = Packer { b, doubles, words: Values::new(), next_bit: 0 };
    packer.put(value);
    let words = packer.words.into_iter().map(map).collect();
    Packer { words, next_bit: 0, ..packer }.take(value.ty())
}

/// The low and high words of each lane of a `double` or an `i64`.
pub fn halves<'a>(b: &Editor<'a>, value: Value<'a>) -> [Value<'a>; 2] {
    if value.ty().scalar().is_double() {
        let words = value.ty().with_bits(32);
        let pair = b.intrinsic(Intrinsic::SplitDouble, b.literal_struct(&[words, words]), &[value]);
        return [b.extract(pair, 0), b.extract(pair, 1)];
    }
    let bits = b.to_bits(value);
    [b.fit(bits, 32), b.fit(b.lshr(bits, 32), 32)]
}

pub fn from_halves<'a>(b: &Editor<'a>, ty: Type<'a>, halves: [Value<'a>; 2]) -> Value<'a> {
    if ty.scalar().is_double() {
        return b.intrinsic(Intrinsic::AsDouble, ty, &halves);
    }
    let [low, high] = halves.map(|half| b.fit(half, 64));
    b.bitcast(b.or(low, b.shl(high, 32)), ty)
}

struct Packer<'a, 'b> {
    b: &'b Editor<'a>,
    doubles: Doubles,
    words: Values<'a>,
    next_bit: u32,
}

impl<'a> Packer<'a, '_> {
    /// Makes room for a scalar, and gives its first word and its shift in that word.
    fn reserve(&mut self, bits: u32) -> (usize, u32) {
        if self.next_bit % 32 + bits > 32 {
            self.next_bit = self.next_bit.next_multiple_of(32);
        }
        let start = self.next_bit;
        self.next_bit += if bits > 32 { bits.next_multiple_of(32) } else { bits };
        (start as usize / 32, start % 32)
    }

    fn put(&mut self, value: Value<'a>) {
        let (b, ty) = (self.b, value.ty());
        if ty.is_vector() || ty.is_aggregate() {
            return (0..ty.member_count() as u32)
                .for_each(|index| self.put(b.extract(value, index)));
        }
        let bits = b.bit_size_of(ty);
        let (first, shift) = self.reserve(bits);
        let number =
            if ty.is_pointer() { b.cast(CastOp::PtrToInt, value, b.int_type(bits)) } else { value };
        if bits == 64 {
            self.words.extend(halves(
                b,
                if self.doubles == Doubles::ByOps { number } else { b.to_bits(number) },
            ));
        } else if bits >= 32 {
            let bits_of = b.to_bits(number);
            self.words.extend((0..bits).step_by(32).map(|at| b.fit(b.lshr(bits_of, at), 32)));
        } else {
            // A poison field must not spoil the others in its word.
            let field = b.shl(b.fit(b.freeze(b.to_bits(number)), 32), shift);
            self.words.resize(first + 1, b.word(0));
            self.words[first] = b.or(self.words[first], field);
        }
    }

    fn take(&mut self, ty: Type<'a>) -> Value<'a> {
        let b = self.b;
        if ty.is_vector() || ty.is_aggregate() {
            let members: Values<'a> = ty.members().map(|member| self.take(member)).collect();
            return b.assemble(ty, &members);
        }
        let bits = b.bit_size_of(ty);
        let (first, shift) = self.reserve(bits);
        let number_type = if ty.is_pointer() { b.int_type(bits) } else { ty };
        let words = &self.words[first..][..bits.div_ceil(32) as usize];
        let number = if bits == 64 {
            let whole = if self.doubles == Doubles::ByOps { number_type } else { b.i64() };
            b.bitcast(from_halves(b, whole, [words[0], words[1]]), number_type)
        } else {
            let placed =
                |(at, &word): (u32, &Value<'a>)| b.shl(b.fit(b.lshr(word, shift), bits), 32 * at);
            let whole =
                (0..).zip(words).map(placed).fold(b.int_type(bits).zero(), |a, x| b.or(a, x));
            b.bitcast(whole, number_type)
        };
        b.cast(CastOp::IntToPtr, number, ty)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::ir::testing::{parse, seeded};

    /// Packs a constant struct of integers, and gives the fields that come back and the number of words.
    fn round_trip(fields: &[(u32, u64)]) -> (Vec<Option<u64>>, usize) {
        let (mut back, words) = (Vec::new(), Cell::new(0));
        let edited = parse("define void @f() { ret void }").edit(|b| {
            b.before(b.instructions().next().unwrap());
            let values: Vec<_> =
                fields.iter().map(|&(bits, n)| b.int_type(bits).int(n as i64)).collect();
            let ty = b.literal_struct(&values.iter().map(|value| value.ty()).collect::<Vec<_>>());
            let count = |word| {
                words.set(words.get() + 1);
                word
            };
            let whole = map(b, ty.constant(&values), Doubles::AsIntegers, count);
            back = (0..ty.member_count()).map(|index| whole.member(index)?.as_int()).collect();
            Ok(())
        });
        assert!(edited.is_ok());
        (back, words.get())
    }

    #[test]
    fn small_fields_share_a_word_and_none_straddles_two() {
        assert_eq!(round_trip(&[(8, 1), (16, 2), (8, 3)]).1, 1);
        assert_eq!(round_trip(&[(24, 1), (16, 2), (40, 3)]).1, 4);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_bit_comes_back(fields in prop::collection::vec((1..=64_u32, any::<u64>()), 1..8)) {
            let wanted: Vec<_> = fields.iter().map(|&(bits, n)| Some(n & u64::MAX >> (64 - bits))).collect();
            prop_assert_eq!(round_trip(&fields).0, wanted);
        }
    }
}
