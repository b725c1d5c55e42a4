//! Functions of scalar floats, by their names in OpenCL and C.

use std::f64::consts::PI;

use super::{Builtins, are_alike, is_approximate};
use crate::dialects::math_library::{self, each_lane, fused_multiply_add};
use crate::ir::Intrinsic::*;
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, FastMath, Predicate, Rewrite, Type, Value};

impl<'a> Builtins<'a, '_> {
    /// LLVM's own intrinsics promise a library's precision, unless their flags say otherwise.
    pub(super) fn precise_intrinsic(&self, call: Value<'a>) -> Option<Rewrite<'a>> {
        let b = self.b;
        match call.intrinsic()? {
            Fma if call.ty().scalar() != b.float() || call.fast_math()?.has(FastMath::FAST) => None,
            Fma => each_lane(b, call.ty(), &call.arguments(), |it| self.exact("fma", it))
                .map(Rewrite::With),
            _ if is_approximate(call) => None,
            _ => math_library::replace_intrinsic(b, call),
        }
    }

    /// With `is_approximate`, Direct3D's own instruction if it has one.
    pub(super) fn float(
        &self,
        name: &str,
        arguments: &[Value<'a>],
        is_approximate: bool,
    ) -> Option<Value<'a>> {
        arguments.first().filter(|first| first.ty().is_float())?;
        let approximate = is_approximate.then(|| self.approximate(name, arguments)).flatten();
        approximate
            .or_else(|| self.exact(name, arguments))
            .or_else(|| self.with_other_types(name, arguments, is_approximate))
            .or_else(|| math_library::call(self.b, name, arguments))
    }

    fn approximate(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let b = self.b;
        let which = match (name, arguments) {
            _ if !are_alike(arguments, |ty| !ty.is_double()) => return None,
            ("sin", [_]) => Sin,
            ("cos", [_]) => Cos,
            ("tan", [_]) => Tan,
            ("exp", [_]) => Exp,
            ("exp2", [_]) => Exp2,
            ("exp10", [_]) => Exp10,
            ("log", [_]) => Log,
            ("log2", [_]) => Log2,
            ("log10", [_]) => Log10,
            ("pow", [_, _]) => Pow,
            ("powr", &[x, y]) => return Some(b.math(Exp2, &[b.fmul(b.math(Log2, &[x]), y)])),
            _ => return None,
        };
        Some(b.math(which, arguments))
    }

    /// The functions that a few operations compute well enough.
    fn exact(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        if !are_alike(arguments, Type::is_float) {
            return None;
        }
        let (b, ty) = (self.b, arguments[0].ty());
        let (zero, one) = (ty.zero(), ty.float(1.0));
        let clamp = |x, least, most| b.math(MinNum, &[b.math(MaxNum, &[x, least]), most]);
        let direct = |which| b.math(which, arguments);
        let length = || {
            arguments[1..]
                .iter()
                .try_fold(arguments[0], |sum, &x| math_library::call(b, "hypot", &[sum, x]))
        };
        Some(match (name, arguments) {
            ("fabs", [_]) => direct(FAbs),
            ("floor", [_]) => direct(Floor),
            ("ceil", [_]) => direct(Ceil),
            ("trunc", [_]) => direct(Trunc),
            ("round", [_]) => direct(Round),
            ("rint" | "nearbyint", [_]) => direct(RoundEven),
            ("sqrt", [_]) => direct(Sqrt),
            ("copysign", [_, _]) => direct(CopySign),
            ("fmin" | "min", [_, _]) => direct(MinNum),
            ("fmax" | "max", [_, _]) => direct(MaxNum),
            ("mad", [_, _, _]) => direct(FMulAdd),
            ("fma", &[x, y, z]) if ty == b.float() => fused_multiply_add(b, [x, y, z]),
            ("fma", [_, _, _]) => direct(Fma),
            ("rsqrt", [_]) if ty == b.float() => direct(Rsqrt),
            ("rsqrt", &[x]) => b.fdiv(one, b.math(Sqrt, &[x])),
            ("rcbrt", [_]) => b.fdiv(one, math_library::call(b, "cbrt", arguments)?),
            ("norm3d" | "norm4d" | "len3" | "len4", [_, _, ..]) => length()?,
            ("rhypot" | "rnorm3d" | "rnorm4d" | "rlen3" | "rlen4", [_, _, ..]) => {
                b.fdiv(one, length()?)
            }
            ("recip", &[x]) => b.fdiv(one, x),
            ("divide", &[x, y]) => b.fdiv(x, y),
            ("fmod", &[x, y]) => b.binary(BinaryOp::FRem, x, y),
            ("fdim", &[x, y]) => b.select(b.compare(Predicate::Ole, x, y), zero, b.fsub(x, y)),
            ("maxmag" | "minmag", &[x, y]) => {
                let [first, second] = [x, y].map(|it| b.math(FAbs, &[it]));
                let (how, tie) = if name == "maxmag" {
                    (Predicate::Ogt, MaxNum)
                } else {
                    (Predicate::Olt, MinNum)
                };
                let other = b.select(b.compare(how, second, first), y, direct(tie));
                b.select(b.compare(how, first, second), x, other)
            }
            ("nextafter", &[x, toward]) => self.next_after(x, toward),
            ("clamp", &[x, least, most]) => clamp(x, least, most),
            ("saturate", &[x]) => clamp(x, zero, one),
            ("degrees", &[x]) => b.fmul(x, 180.0 / PI),
            ("radians", &[x]) => b.fmul(x, PI / 180.0),
            ("mix", &[x, y, share]) => b.math(FMulAdd, &[b.fsub(y, x), share, x]),
            ("step", &[edge, x]) => b.select(b.olt(x, edge), zero, one),
            ("smoothstep", &[start, end, x]) => {
                let t = clamp(b.fdiv(b.fsub(x, start), b.fsub(end, start)), zero, one);
                b.fmul(b.fmul(t, t), b.fsub(ty.float(3.0), b.fadd(t, t)))
            }
            ("sign", &[x]) => {
                let unit = b.select(b.oeq(x, 0.0), x, b.math(CopySign, &[one, x]));
                b.select(b.compare(Predicate::Unordered, x, x), zero, unit)
            }
            _ => return None,
        })
    }

    /// The functions that take an integer, or give a second result through a pointer.
    fn with_other_types(
        &self,
        name: &str,
        arguments: &[Value<'a>],
        is_approximate: bool,
    ) -> Option<Value<'a>> {
        let (b, &[x, other]) = (self.b, arguments) else { return None };
        let ty = x.ty();
        if matches!(name, "ldexp" | "scalbn") && other.ty() == b.i32() {
            return Some(b.math(Ldexp, arguments));
        }
        let pair = |which, second| {
            let both = b.intrinsic(which, b.literal_struct(&[ty, second]), &[x]);
            (b.extract(both, 0), b.extract(both, 1))
        };
        let of = |name| self.float(name, &[x], is_approximate);
        let (result, stored) = match name {
            _ if !other.ty().is_pointer() => return None,
            "frexp" => pair(Frexp, b.i32()),
            "modf" => pair(Modf, ty),
            "sincos" => (of("sin")?, of("cos")?),
            "fract" => {
                let whole = b.math(Floor, &[x]);
                let below_one = b.bitcast(b.sub(b.to_bits(ty.float(1.0)), 1), ty);
                let rest = b.fsub(x, whole);
                let rest = b.select(b.ogt(rest, below_one), below_one, rest);
                let is_signed_zero = b.or(b.oeq(x, 0.0), self.test("isinf", &[x])?);
                (b.select(is_signed_zero, b.math(CopySign, &[ty.zero(), x]), rest), whole)
            }
            _ => return None,
        };
        b.store(stored, other, b.alignment_of(stored.ty()));
        Some(result)
    }

    /// On the bits, since arithmetic may flush denormals.
    fn next_after(&self, x: Value<'a>, toward: Value<'a>) -> Value<'a> {
        let (b, bits) = (self.b, x.ty().bits());
        let sign = b.int_type(bits).mask(bits - 1..bits);
        let [from, to] = [x, toward].map(|number| {
            let own = b.to_bits(number);
            b.select(b.slt(own, 0), b.sub(sign, own), own)
        });
        let next = b.add(from, b.select(b.slt(from, to), from.ty().int(1), -1));
        let is_negative = b.slt(b.or(next, from), 0);
        let stepped = b.bitcast(b.select(is_negative, b.sub(sign, next), next), x.ty());
        let result = b.select(b.eq(from, to), toward, stepped);
        b.select(b.compare(Predicate::Unordered, x, toward), b.fadd(x, toward), result)
    }

    /// The relational functions, as an `i1`.
    pub(super) fn test(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        const NAN: u32 = 0x3;
        const INFINITE: u32 = 0x204;
        const NORMAL: u32 = 0x108;
        const FINITE: u32 = 0x1F8;
        let b = self.b;
        let is_in = |x, classes| b.intrinsic(IsFpClass, b.bool(), &[x, b.word(classes)]);
        Some(match (name, arguments) {
            _ if !are_alike(arguments, Type::is_float) => return None,
            ("isnan", &[x]) => is_in(x, NAN),
            ("isinf", &[x]) => is_in(x, INFINITE),
            ("isnormal", &[x]) => is_in(x, NORMAL),
            ("isfinite" | "finite", &[x]) => is_in(x, FINITE),
            ("signbit", &[x]) => b.slt(b.to_bits(x), 0),
            (_, &[x, y]) => {
                let how = match name {
                    "isequal" => Predicate::Oeq,
                    "isnotequal" => Predicate::FUne,
                    "isgreater" => Predicate::Ogt,
                    "isgreaterequal" => Predicate::Oge,
                    "isless" => Predicate::Olt,
                    "islessequal" => Predicate::Ole,
                    "islessgreater" => Predicate::One,
                    "isordered" => Predicate::Ordered,
                    "isunordered" => Predicate::Unordered,
                    _ => return None,
                };
                b.compare(how, x, y)
            }
            _ => return None,
        })
    }
}
