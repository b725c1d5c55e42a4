//! Not every GPU has doubles or 64-bit integers, so functions of floats do without them. DXIL has
//! no `fma` of floats, and its usual expansion uses doubles.

use crate::ir::prelude::*;
use crate::ir::{BinaryOp, CastOp, Editor, Function, Inst, Intrinsic, Predicate, Rewrite, Value};

const SIGN: u32 = 1 << 31;
const FRACTION_BITS: u32 = 23;
const BIAS: u32 = 127;

/// Rewrites one of libclc's functions.
pub fn adapt<'a>(b: &Editor<'a>, function: Function<'a>) {
    for instruction in function.instructions_in_order() {
        b.before(instruction);
        let value = match instruction.inst() {
            Inst::Intrinsic(Intrinsic::Fma) if instruction.ty() == b.float() => {
                Some(library_fma(b, [0, 1, 2].map(|index| instruction.operand(index))))
            }
            Inst::Cast(CastOp::Trunc, wide) if instruction.ty() == b.i32() => high_product(b, wide),
            _ => None,
        };
        b.apply(instruction, value.map_or(Rewrite::Keep, Rewrite::With));
    }
}

/// In reducing an angle, only the `fma` that finds a product's rounding error must be exact. The
/// others add small corrections.
fn library_fma<'a>(b: &Editor<'a>, [x, y, z]: [Value<'a>; 3]) -> Value<'a> {
    match z.inst() {
        Inst::FNeg(product) if product.inst() == Inst::Binary(BinaryOp::FMul, x, y) => {
            product_error(b, x, y, product)
        }
        _ => b.math(Intrinsic::FMulAdd, &[x, y, z]),
    }
}

/// The upper word of the product of two words.
fn high_product<'a>(b: &Editor<'a>, wide: Value<'a>) -> Option<Value<'a>> {
    let Inst::Binary(BinaryOp::LShr, product, distance) = wide.inst() else { return None };
    let Inst::Binary(BinaryOp::Mul, x, y) = product.inst() else { return None };
    let word = |factor: Value<'a>| match factor.inst() {
        Inst::Cast(CastOp::ZExt, word) if word.ty() == b.i32() => Some(word),
        _ => Some(b.word(u32::try_from(factor.as_int()?).ok()?)),
    };
    let (x, y) = word(x).zip(word(y)).filter(|_| distance.as_int() == Some(32))?;
    let ([x0, x1], [y0, y1]) =
        ([b.and(x, 0xFFFF), b.lshr(x, 16)], [b.and(y, 0xFFFF), b.lshr(y, 16)]);
    let first = b.add(b.mul(x1, y0), b.lshr(b.mul(x0, y0), 16));
    let second = b.add(b.mul(x0, y1), b.and(first, 0xFFFF));
    Some(b.add(b.add(b.mul(x1, y1), b.lshr(first, 16)), b.lshr(second, 16)))
}

/// What rounding took from `x * y`, by Dekker's method. No step may overflow or underflow.
pub(super) fn product_error<'a>(
    b: &Editor<'a>,
    x: Value<'a>,
    y: Value<'a>,
    product: Value<'a>,
) -> Value<'a> {
    // Each part has 12 bits, so the products of parts are exact.
    let [(x1, x0), (y1, y0)] = [x, y].map(|number| {
        let upper = b.bitcast(b.and(b.add(b.to_bits(number), 0x800), !0xFFF), b.float());
        (upper, b.fsub(number, upper))
    });
    let terms = [(x1, y0), (x0, y1), (x0, y0)];
    terms.iter().fold(b.fsub(b.fmul(x1, y1), product), |sum, &(x, y)| b.fadd(sum, b.fmul(x, y)))
}

/// A sum, and what rounding took from it.
fn exact_sum<'a>(b: &Editor<'a>, x: Value<'a>, y: Value<'a>) -> (Value<'a>, Value<'a>) {
    let sum = b.fadd(x, y);
    let of_y = b.fsub(sum, x);
    (sum, b.fadd(b.fsub(x, b.fsub(sum, of_y)), b.fsub(y, of_y)))
}

/// `x * y + z` of floats, rounded once. Denormals count as zero, as in Direct3D's arithmetic.
///
/// The operands are scaled to where nothing overflows. There the result is the sum of three
/// floats, of which the small two are added with rounding to odd (Boldo and Melquiond).
pub fn fused_multiply_add<'a>(b: &Editor<'a>, [x, y, z]: [Value<'a>; 3]) -> Value<'a> {
    /// Of two terms whose exponents are this far apart, only the sign of the smaller matters.
    const FAR: i32 = 60;
    let field = |number| b.and(b.lshr(b.to_bits(number), FRACTION_BITS), 0xFF);
    let with_field = |number, field| {
        let rest = b.and(b.to_bits(number), !(0xFF_u32 << FRACTION_BITS));
        b.bitcast(b.or(rest, b.shl(field, FRACTION_BITS)), b.float())
    };
    let [x_field, y_field, z_field] = [x, y, z].map(field);
    let scale = b.sub(b.add(x_field, y_field), 2 * BIAS);
    let distance = b.sub(b.sub(z_field, BIAS), scale);
    let near = b.math(Intrinsic::SMax, &[distance, b.i32().int((-FAR).into())]);
    let [small_x, small_y] = [x, y].map(|number| with_field(number, b.word(BIAS)));
    let small_z = b.select(b.eq(z_field, 0), b.float().zero(), with_field(z, b.add(near, BIAS)));

    let product = b.fmul(small_x, small_y);
    let (high, low) = exact_sum(b, small_z, product);
    let (rest, error) = exact_sum(b, low, product_error(b, small_x, small_y, product));
    let is_too_far = b.lshr(b.xor(b.to_bits(rest), b.to_bits(error)), 31);
    let odd = b.bitcast(b.or(b.sub(b.to_bits(rest), is_too_far), 1), b.float());
    let sum = b.fadd(high, b.select(b.compare(Predicate::One, error, 0.0), odd, rest));

    let (new_field, sign) = (b.add(field(sum), scale), b.and(b.to_bits(sum), SIGN));
    let [zero, infinity] = [sign, b.or(sign, 0xFF << FRACTION_BITS)].map(|n| b.bitcast(n, x.ty()));
    let result = b.select(b.sgt(new_field, 0xFE), infinity, with_field(sum, new_field));
    let result = b.select(b.or(b.slt(new_field, 1), b.oeq(sum, 0.0)), zero, result);
    let is_only_z = b.or(b.eq(z_field, 0xFF), b.and(b.sgt(distance, FAR), b.ne(z_field, 0)));
    // With a zero, an infinity or a NaN for a factor, the product is exact.
    let is_special = |field| b.ugt(b.sub(field, 1), 0xFD);
    let is_exact = b.or(is_special(x_field), is_special(y_field));
    b.select(is_exact, b.fadd(b.fmul(x, y), z), b.select(is_only_z, z, result))
}
