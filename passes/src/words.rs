//! Any value as 32-bit words, and back, without losing a bit.
//!
//! The scalars of a value are packed one after another, lowest bits first, so small ones share a
//! word. A scalar of a word or more begins a new word.

use crate::ir::{CastOp, Editor, Intrinsic, Type, Value, Values};
use crate::target::Architecture;

/// Whether [`split`] takes values of this type.
pub fn can_split(ty: Type<'_>) -> bool {
    !ty.contains(&|ty| !(ty.is_number() || ty.is_pointer() || ty.is_vector() || ty.is_aggregate()))
}

pub fn split<'a>(b: &Editor<'a>, value: Value<'a>) -> Values<'a> {
    let mut packer = Packer { b, words: Values::new(), next_bit: 0 };
    packer.put(value);
    packer.words
}

pub fn join<'a>(b: &Editor<'a>, ty: Type<'a>, words: &[Value<'a>]) -> Value<'a> {
    Packer { b, words: words.into(), next_bit: 0 }.take(ty)
}

/// Applies `map` to each word of a value.
pub fn map<'a>(
    b: &Editor<'a>,
    value: Value<'a>,
    map: impl Fn(Value<'a>) -> Value<'a>,
) -> Value<'a> {
    join(b, value.ty(), &split(b, value).into_iter().map(map).collect::<Values<'a>>())
}

/// The low and high words of each lane of a `double` or an `i64`.
pub fn halves<'a>(b: &Editor<'a>, value: Value<'a>) -> [Value<'a>; 2] {
    if has_double_ops(b, value.ty()) {
        let words = value.ty().with_bits(32);
        let pair = b.intrinsic(Intrinsic::SplitDouble, b.literal_struct(&[words, words]), &[value]);
        return [b.extract(pair, 0), b.extract(pair, 1)];
    }
    let bits = b.to_bits(value);
    [b.fit(bits, 32), b.fit(b.lshr(bits, 32), 32)]
}

pub fn from_halves<'a>(b: &Editor<'a>, ty: Type<'a>, halves: [Value<'a>; 2]) -> Value<'a> {
    if has_double_ops(b, ty) {
        return b.intrinsic(Intrinsic::AsDouble, ty, &halves);
    }
    let [low, high] = halves.map(|half| b.fit(half, 64));
    b.bitcast(b.or(low, b.shl(high, 32)), ty)
}

/// DXIL's own ops spare a shader the feature of 64-bit integers.
fn has_double_ops<'a>(b: &Editor<'a>, ty: Type<'a>) -> bool {
    ty.scalar().is_double()
        && (b.triple().is_empty() || Architecture::of(**b) == Architecture::Dxil)
}

struct Packer<'a, 'b> {
    b: &'b Editor<'a>,
    words: Values<'a>,
    next_bit: u32,
}

impl<'a> Packer<'a, '_> {
    /// Makes room for a scalar, and gives its first word and its shift in that word.
    fn place(&mut self, bits: u32) -> (usize, u32) {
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
        let (first, shift) = self.place(bits);
        let number =
            if ty.is_pointer() { b.cast(CastOp::PtrToInt, value, b.int_type(bits)) } else { value };
        if bits == 64 {
            self.words.extend(halves(b, number));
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
        let (first, shift) = self.place(bits);
        let number_type = if ty.is_pointer() { b.int_type(bits) } else { ty };
        let words = &self.words[first..][..bits.div_ceil(32) as usize];
        let number = if bits == 64 {
            from_halves(b, number_type, [words[0], words[1]])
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
