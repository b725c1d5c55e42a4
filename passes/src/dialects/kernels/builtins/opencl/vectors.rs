//! The functions that take their vectors whole: geometry, shuffles, `any` and `all`.

use super::super::{Builtins, are_alike, is_word};
use super::Signature;
use crate::dialects::math_library::{self, each_lane};
use crate::ir::Intrinsic::*;
use crate::ir::prelude::*;
use crate::ir::{Predicate, Value};

impl<'a> Builtins<'a, '_> {
    pub(super) fn whole_vectors(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        match (name, &arguments[..]) {
            ("any" | "all", &[x]) if x.ty().scalar().is_int() => {
                let join = |x, y| if name == "any" { b.or(x, y) } else { b.and(x, y) };
                self.unsigned(b.slt(b.lanes(x).into_iter().reduce(join)?, 0), call.ty())
            }
            ("shuffle", &[x, mask]) => self.shuffle(call, &[x], mask),
            ("shuffle2", &[x, y, mask]) => self.shuffle(call, &[x, y], mask),
            _ if are_alike(&arguments, |ty| ty.scalar().is_float()) => {
                self.geometric(name, &arguments)
            }
            _ => None,
        }
    }

    /// Of four bytes, in a vector or packed into a word. `dot_acc_sat` adds a third operand.
    pub(super) fn integer_dot(
        &self,
        call: Value<'a>,
        function: &Signature<'_>,
    ) -> Option<Value<'a>> {
        let (b, bytes) = (self.b, self.b.i8().vector(4));
        let (name, signs) = match function.name.split_once("_4x8packed_") {
            Some((name, letters)) => (name, [0, 1].map(|at| letters.get(at..=at) == Some("s"))),
            None => {
                (function.name, [function.is_signed, function.is_signed == function.is_repeated])
            }
        };
        let pack = |&it: &Value<'a>| if it.ty() == bytes { b.bitcast(it, b.i32()) } else { it };
        let words: Vec<_> = call.arguments().iter().map(pack).collect();
        let products = |x, y| self.dot_of_bytes([x, y, b.word(0)], signs);
        match (name, &words[..]) {
            _ if !are_alike(&words, is_word) => None,
            ("dot", &[x, y]) => Some(products(x, y)),
            ("dot_acc_sat", &[x, y, sum]) => {
                self.integer("add_sat", &[products(x, y), sum], signs.contains(&true))
            }
            _ => None,
        }
    }

    /// Only as many bits of the mask count as it takes to number the lanes.
    fn shuffle(
        &self,
        call: Value<'a>,
        sources: &[Value<'a>],
        mask: Value<'a>,
    ) -> Option<Value<'a>> {
        let b = self.b;
        if !are_alike(sources, |ty| ty.is_vector()) || !mask.ty().scalar().is_int() {
            return None;
        }
        let lanes: Vec<_> = sources.iter().flat_map(|&source| b.lanes(source)).collect();
        each_lane(b, call.ty(), &[mask], |index| {
            Some(b.choose(b.and(b.fit(index[0], 32), lanes.len() as u32 - 1), &lanes))
        })
    }

    fn geometric(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (b, ty) = (self.b, arguments[0].ty());
        Some(match (name, arguments) {
            ("dot", &[x, y]) => self.dot(x, y)?,
            ("cross", &[x, y]) if ty.lane_count() >= 3 => {
                let (x, y) = (b.lanes(x), b.lanes(y));
                let lane = |at: usize| {
                    let (i, j) = ((at + 1) % 3, (at + 2) % 3);
                    if at < 3 {
                        b.fsub(b.fmul(x[i], y[j]), b.fmul(x[j], y[i]))
                    } else {
                        ty.scalar().zero()
                    }
                };
                b.assemble(ty, &(0..x.len()).map(lane).collect::<Vec<_>>())
            }
            ("distance", &[x, y]) => self.geometric("length", &[b.fsub(x, y)])?,
            ("fast_distance", &[x, y]) => self.geometric("fast_length", &[b.fsub(x, y)])?,
            ("length" | "fast_length", &[x]) if !ty.is_vector() => b.math(FAbs, &[x]),
            ("normalize" | "fast_normalize", &[x]) if !ty.is_vector() => b.select(
                b.compare(Predicate::One, x, 0.0),
                b.math(CopySign, &[ty.float(1.0), x]),
                x,
            ),
            ("length" | "normalize", [_]) => math_library::call(b, name, arguments)?,
            ("fast_length", &[x]) => b.math(Sqrt, &[self.dot(x, x)?]),
            ("fast_normalize", &[x]) => {
                let square = self.dot(x, x)?;
                let factor = self.float("rsqrt", &[square], false)?;
                let factor = b.select(b.oeq(square, 0.0), ty.scalar().float(1.0), factor);
                each_lane(b, ty, &[x], |lane| Some(b.fmul(lane[0], factor)))?
            }
            _ => return None,
        })
    }

    fn dot(&self, x: Value<'a>, y: Value<'a>) -> Option<Value<'a>> {
        let b = self.b;
        let mut pairs = b.lanes(x).into_iter().zip(b.lanes(y));
        let first = pairs.next().map(|(x, y)| b.fmul(x, y))?;
        Some(pairs.fold(first, |sum, (x, y)| b.math(FMulAdd, &[x, y, sum])))
    }
}
