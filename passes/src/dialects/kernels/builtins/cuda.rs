//! CUDA's library, `__nv_*`, and the intrinsics of NVVM.

use super::conversions::{Conversion, Number, Rounding};
use super::grid::Query;
use super::groups::Combine;
use super::waves::WARP_SIZE;
use super::{Builtins, are_alike, axis_named, is_approximate, is_word};
use crate::ir::prelude::*;
use crate::ir::{AtomicOp, Intrinsic, Predicate, Type, Value, words};

/// The functions of `math.h`, which the headers of C++ and Rust's `core` call by these names.
const C_LIBRARY: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc \
    exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint \
    llround log log10 log1p log2 logb lrint lround modf nearbyint nextafter pow remainder remquo \
    rint round scalbn sin sincos sinh sqrt tan tanh tgamma trunc";

pub fn is_in_c_library(symbol: &str) -> bool {
    C_LIBRARY.split(' ').any(|name| matches!(symbol.strip_prefix(name), Some("" | "f")))
}

impl<'a> Builtins<'a, '_> {
    /// `name` lacks its `__nv_`.
    pub(super) fn libdevice(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (b, ty, arguments) = (self.b, call.ty(), call.arguments());
        let first = *arguments.first()?;
        let (stem, rounding) = match name.rsplit_once('_') {
            Some((stem, last)) if let Some(rounding) = Rounding::named(last) => {
                (stem, Some(rounding))
            }
            _ => (name, None),
        };
        match (stem, &arguments[..]) {
            (_, &[x])
                if name.contains("_as_") && x.ty().is_number() && x.ty().bits() == ty.bits() =>
            {
                Some(b.bitcast(x, ty))
            }
            ("nan" | "nanf", _) if ty.is_float() => Some(ty.float(f64::NAN)),
            ("double2loint", &[x]) if x.ty().is_double() => Some(words::halves(b, x)[0]),
            ("double2hiint", &[x]) if x.ty().is_double() => Some(words::halves(b, x)[1]),
            ("hiloint2double", &[high, low]) if are_alike(&arguments, is_word) => {
                Some(words::from_halves(b, b.double(), [low, high]))
            }
            ("float2half", &[x]) if x.ty() == b.float() => Some(b.to_bits(b.convert(x, b.half()))),
            ("half2float", &[x]) if x.ty() == b.int_type(16) => {
                Some(b.convert(b.bitcast(x, b.half()), b.float()))
            }
            (_, &[x])
                if let Some((from, to)) = stem.split_once('2').filter(|_| rounding.is_some()) =>
            {
                let to = Number { ty, is_signed: !to.starts_with('u') };
                self.convert(
                    x,
                    Conversion {
                        from_signed: !from.starts_with('u'),
                        to,
                        rounding,
                        saturates: true,
                    },
                )
            }
            _ if let Some(rounding) = rounding => {
                let operation = if stem.starts_with("fma") { "fma" } else { stem.get(1..)? };
                self.rounded_operation(operation, &arguments, rounding)
            }
            _ if first.ty().is_float() => self.libdevice_float(call, name),
            _ => self.libdevice_integer(call, name),
        }
    }

    fn libdevice_float(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (b, ty, arguments) = (self.b, call.ty(), call.arguments());
        let fast = name.strip_prefix("fast_");
        let name = match fast.unwrap_or(name) {
            name if arguments[0].ty() == b.float() => name.strip_suffix('f')?,
            name @ ("isnand" | "isinfd" | "isfinited" | "signbitd") => name.trim_end_matches('d'),
            name => name,
        };
        let of = |name, operands: &[_]| {
            self.float(name, operands, fast.is_some() || is_approximate(call))
        };
        match (name, &arguments[..]) {
            ("sincos" | "sincospi", &[x, sine, cosine])
                if are_alike(&arguments[1..], Type::is_pointer) =>
            {
                let names = if name == "sincos" { ["sin", "cos"] } else { ["sinpi", "cospi"] };
                for (name, pointer) in names.into_iter().zip([sine, cosine]) {
                    b.store(of(name, &[x])?, pointer, b.alignment_of(x.ty()));
                }
                self.done()
            }
            ("lrint" | "lround" | "llrint" | "llround", &[x]) => {
                let to = Number { ty, is_signed: true };
                self.convert(
                    of(name.trim_start_matches('l'), &[x])?,
                    Conversion { from_signed: true, to, rounding: None, saturates: true },
                )
            }
            // OpenCL gives a NaN the greatest integer.
            ("ilogb", &[x]) => {
                let exponent = of(name, &[x])?;
                Some(b.select(b.oeq(x, x), exponent, b.word(1 << 31)))
            }
            ("fdivide", _) => of("divide", &arguments),
            ("powi", _) => of("pown", &arguments),
            ("pow", _) if fast.is_some() => of("powr", &arguments),
            _ if let Some(holds) = self.test(name, &arguments) => self.unsigned(holds, ty),
            _ => of(name, &arguments),
        }
    }

    fn libdevice_integer(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        let is_signed = !name.starts_with('u');
        let name =
            match name.trim_start_matches('u').trim_start_matches("ll").trim_end_matches("ll") {
                "mulhi" | "mul64hi" => "mul_hi",
                "popc" => "popcount",
                "brev" => "bit_reverse",
                name => name,
            };
        let value = match (name, &arguments[..]) {
            ("byte_perm", &[x, y, selector]) if are_alike(&arguments, is_word) => {
                self.permute_bytes([x, y, selector], false)
            }
            ("ffs", &[x]) => {
                let position = b.add(self.integer("ctz", &arguments, false)?, 1);
                b.select(b.eq(x, 0), x, position)
            }
            _ => self.integer(name, &arguments, is_signed)?,
        };
        self.unsigned(value, call.ty())
    }

    /// `name` lacks its `llvm.nvvm.`. LLVM has checked the types of the intrinsics that it knows.
    pub(super) fn nvvm(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        call.called_function()?.intrinsic_id()?;
        let (b, arguments) = (self.b, call.arguments());
        let parts: Vec<_> = name.split('.').collect();
        // Other barriers than the first may be meant for parts of the group.
        let is_whole_barrier = name.ends_with(".all");
        match (&parts[..], &arguments[..]) {
            (["read", "ptx", "sreg", register @ ..], _) => self.special_register(call, register),
            (["barrier", "cta", "sync", ..], _) if is_whole_barrier => self.barrier(true),
            (["barrier", "cta", "red", how, ..], &[_, condition]) if is_whole_barrier => {
                Some(match *how {
                    "and" => b.eq(self.count_in_group(b.not(condition)), 0),
                    "or" => b.ne(self.count_in_group(condition), 0),
                    _ => self.count_in_group(condition),
                })
            }
            (["membar", scope], _) => self.fence(*scope != "cta"),
            (["bar", "warp", "sync"], _) => {
                self.place_in_warp(call);
                self.wave_barrier()
            }
            (["nanosleep"], _) => self.done(),
            (["activemask"], _) => Some(self.warp_ballot(call, b.bool().int(1))),
            (["shfl", "sync", mode, _], &[_, x, y, z]) | (["shfl", mode, _], &[x, y, z]) => {
                self.warp_shuffle(call, mode, [x, y, z])
            }
            (["vote", mode, "sync"], &[mask, condition]) => self.vote(call, mode, mask, condition),
            (["vote", mode], &[condition]) => self.vote(call, mode, b.word(u32::MAX), condition),
            (["match", "any", "sync", _], &[mask, own]) => {
                Some(self.equals_in_warp(call, mask, own))
            }
            (["match", "all", "sync", _], &[mask, own]) => {
                let active = b.and(mask, self.warp_ballot(call, b.bool().int(1)));
                let are_equal = b.eq(self.equals_in_warp(call, mask, own), active);
                Some(b.assemble(call.ty(), &[b.select(are_equal, mask, 0), are_equal]))
            }
            (["redux", "sync", how], &[own, mask]) => {
                let how =
                    Combine::named(how.trim_start_matches('u'), own.ty(), !how.starts_with('u'))?;
                let start = [mask, own, how.identity(own.ty())];
                Some(self.fold_warp(call, start, |[folded, other, _]| how.apply(b, folded, other)))
            }
            (["atomic", "exch", "gen", ..], &[pointer, value]) => {
                self.atomic_update("xchg", pointer, value, false)
            }
            (["atomic", how @ ("add" | "and" | "or" | "xor"), "gen", ..], &[pointer, value]) => {
                self.atomic_update(how, pointer, value, false)
            }
            (["atomic", "inc", "gen", ..], &[pointer, last]) => {
                Some(b.atomic_rmw(AtomicOp::IncrementWrap, pointer, last))
            }
            (["atomic", "dec", "gen", ..], &[pointer, last]) => {
                Some(b.atomic_rmw(AtomicOp::DecrementWrap, pointer, last))
            }
            (["atomic", "cas", "gen", ..], &[pointer, old, new]) => {
                Some(b.compare_exchange(pointer, old, new))
            }
            (["ldu", "global", ..], &[pointer, alignment]) => Some(b.load(
                call.ty(),
                pointer,
                alignment.as_u32().filter(|it| it.is_power_of_two())?,
            )),
            (["prmt"], &[x, y, selector]) => Some(self.permute_bytes([x, y, selector], true)),
            (["idp4a", x_sign, y_sign], &[x, y, sum]) => {
                Some(self.dot_of_bytes([x, y, sum], [*x_sign == "s", *y_sign == "s"]))
            }
            (["mulhi" | "mul24" | "sad", ty], _) => {
                self.integer(&parts[0].replace("hi", "_hi"), &arguments, !ty.starts_with('u'))
            }
            ([operation, modifiers @ ..], _) => {
                self.float_instruction(operation, modifiers, &arguments)
            }
            _ => None,
        }
    }

    pub(super) fn special_register(&self, call: Value<'a>, name: &[&str]) -> Option<Value<'a>> {
        let b = self.b;
        let up_to_own = || b.or(b.shl(self.earlier_in_warp(call), 1), 1);
        Some(match name {
            ["tid", axis] => self.along(Query::LocalId, axis_named(axis)?),
            ["ctaid", axis] => self.along(Query::GroupId, axis_named(axis)?),
            ["ntid", axis] => self.along(Query::LocalSize, axis_named(axis)?),
            ["nctaid", axis] => self.along(Query::GroupCount, axis_named(axis)?),
            ["warpsize"] => b.word(WARP_SIZE),
            ["warpid"] => b.udiv(self.flat_id(), WARP_SIZE),
            ["laneid"] => self.place_in_warp(call),
            ["lanemask", "eq"] => b.shl(b.word(1), self.place_in_warp(call)),
            ["lanemask", "lt"] => self.earlier_in_warp(call),
            ["lanemask", "le"] => up_to_own(),
            ["lanemask", "ge"] => b.not(self.earlier_in_warp(call)),
            ["lanemask", "gt"] => b.not(up_to_own()),
            _ => return None,
        })
    }

    /// `bounds` holds the last place that may be read, and above it the bits that number a segment.
    fn warp_shuffle(
        &self,
        call: Value<'a>,
        mode: &str,
        [value, operand, bounds]: [Value<'a>; 3],
    ) -> Option<Value<'a>> {
        let (b, own) = (self.b, self.place_in_warp(call));
        let [operand, last, segment_bits] =
            [operand, bounds, b.lshr(bounds, 8)].map(|it| b.and(it, WARP_SIZE - 1));
        let in_segment = |place| b.or(b.and(own, segment_bits), b.and(place, b.not(segment_bits)));
        let (source, how) = match mode {
            "up" => (b.sub(own, operand), Predicate::Sge),
            "down" => (b.add(own, operand), Predicate::Sle),
            "bfly" => (b.xor(own, operand), Predicate::Sle),
            "idx" => (in_segment(operand), Predicate::Sle),
            _ => return None,
        };
        let is_inside = b.compare(how, source, in_segment(last));
        let read = self.read_thread(value, b.select(is_inside, source, own));
        Some(if call.ty().is_aggregate() {
            b.assemble(call.ty(), &[read, is_inside])
        } else {
            read
        })
    }

    /// Parts of a warp may vote at once, each with its own mask.
    fn vote(
        &self,
        call: Value<'a>,
        mode: &str,
        mask: Value<'a>,
        condition: Value<'a>,
    ) -> Option<Value<'a>> {
        let b = self.b;
        let ayes = || b.and(self.warp_ballot(call, condition), mask);
        let noes = || b.and(self.warp_ballot(call, b.not(condition)), mask);
        Some(match mode {
            "ballot" => ayes(),
            "any" => b.ne(ayes(), 0),
            "all" => b.eq(noes(), 0),
            "uni" => b.eq(b.math(Intrinsic::UMin, &[ayes(), noes()]), 0),
            _ => return None,
        })
    }

    fn equals_in_warp(&self, call: Value<'a>, mask: Value<'a>, own: Value<'a>) -> Value<'a> {
        let b = self.b;
        self.fold_warp(call, [mask, own, b.word(0)], |[found, other, bit]| {
            b.or(found, b.select(b.eq(other, own), bit, 0))
        })
    }
}
