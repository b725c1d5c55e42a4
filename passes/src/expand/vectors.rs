//! Intrinsics that take their vectors whole: products, reductions and rearrangements.

use super::Expander;
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, Predicate, Rewrite, Type, Value, Values};

impl<'a> Expander<'a, '_> {
    pub fn whole_vectors(self, call: Value<'a>, which: Intrinsic) -> Option<Rewrite<'a>> {
        if which == Deinterleave {
            let (lanes, count) = (self.b.lanes(call.operand(0)), call.ty().member_count() as usize);
            let field = |(first, ty)| {
                self.b.assemble(
                    ty,
                    &lanes[first..].iter().copied().step_by(count).collect::<Values<'a>>(),
                )
            };
            return Some(Rewrite::Fields(call.ty().members().enumerate().map(field).collect()));
        }
        let value = self.product(call, which).or_else(|| self.reduction(call, which));
        value
            .or_else(|| Some(self.b.assemble(call.ty(), &self.rearranged(call, which)?)))
            .map(Rewrite::With)
    }

    pub fn splat(self, scalar: Value<'a>, ty: Type<'a>) -> Value<'a> {
        if !ty.is_vector() {
            return scalar;
        }
        let first = self.b.insert_element(ty.poison(), scalar, self.b.i64().zero());
        self.b.swizzle(first, (0..ty.lane_count()).map(|_| 0))
    }

    /// Extracts a lane with an `i64` index, as LLVM's own pass does, so that FileCheck tests match.
    fn lane(self, vector: Value<'a>, lane: u32) -> Value<'a> {
        if vector.ty().is_vector() {
            self.b.extract_element(vector, self.b.i64().int(lane.into()))
        } else {
            vector
        }
    }

    fn product(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        Some(match which {
            FDot => self.float_dot(at(0), at(1)),
            SDot => self.dot(at(0), at(1), BinaryOp::Mul, IMad),
            UDot => self.dot(at(0), at(1), BinaryOp::Mul, UMad),
            Normalize if !ty.is_vector() => b.fdiv(at(0), b.math(FAbs, &[at(0)])),
            Normalize => {
                b.fmul(at(0), self.splat(b.math(Rsqrt, &[self.float_dot(at(0), at(0))]), ty))
            }
            Cross if ty.lane_count() == 3 => {
                let [x, y] = [0, 1].map(|side| [0, 1, 2].map(|lane| self.lane(at(side), lane)));
                let lane = |(i, j): (usize, usize)| b.fsub(b.fmul(x[i], y[j]), b.fmul(x[j], y[i]));
                b.assemble(ty, &[(1, 2), (2, 0), (0, 1)].map(lane))
            }
            Dot2 | Dot3 | Dot4 if ty.is_double() => {
                let arguments = call.arguments();
                let (x, y) = arguments.split_at(arguments.len() / 2);
                let [x, y] = [x, y].map(|lanes| b.assemble(ty.vector(lanes.len() as u32), lanes));
                self.float_dot(x, y)
            }
            Dot2Add
                if self.target.model < 4
                    || (!self.target.native_16_bit && !self.target.is_library()) =>
            {
                let wide: Values<'a> = (1..=4).map(|index| b.convert(at(index), ty)).collect();
                b.fadd(b.math(Dot2, &wide), at(0))
            }
            Dot4AddI8 | Dot4AddU8 if self.target.model < 4 => {
                let byte = |word, index: u32| {
                    b.resize(b.fit(b.lshr(word, 8 * index), 8), 32, which == Dot4AddI8)
                };
                (0..4).fold(at(0), |sum, index| {
                    b.math(IMad, &[byte(at(1), index), byte(at(2), index), sum])
                })
            }
            MatrixMultiply => {
                let [rows, inner] = [at(2).as_u32()?, at(3).as_u32()?];
                let [x, y] = [0, 1].map(|side| b.lanes(at(side)));
                let (times, plus) = match ty.scalar().is_float() {
                    true => (BinaryOp::FMul, BinaryOp::FAdd),
                    false => (BinaryOp::Mul, BinaryOp::Add),
                };
                let element = |lane: u32| {
                    let term = |k| {
                        b.binary(
                            times,
                            x[(k * rows + lane % rows) as usize],
                            y[(lane / rows * inner + k) as usize],
                        )
                    };
                    (1..inner).fold(term(0), |sum, k| b.binary(plus, sum, term(k)))
                };
                b.assemble(ty, &(0..ty.lane_count()).map(element).collect::<Values<'a>>())
            }
            _ => return None,
        })
    }

    fn float_dot(self, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        match [Dot2, Dot3, Dot4].get((ty.lane_count() as usize).wrapping_sub(2)) {
            Some(&which) if !ty.scalar().is_double() => {
                self.named(b.math(which, &[b.lanes(x), b.lanes(y)].concat()), "dot")
            }
            _ => self.dot(x, y, BinaryOp::FMul, FMulAdd),
        }
    }

    fn dot(
        self,
        x: Value<'a>,
        y: Value<'a>,
        times: BinaryOp,
        multiply_add: Intrinsic,
    ) -> Value<'a> {
        let first = self.b.binary(times, self.lane(x, 0), self.lane(y, 0));
        let add = |sum, lane| {
            let operands = [self.lane(x, lane), self.lane(y, lane), sum];
            self.named(self.b.math(multiply_add, &operands), "dx.mad")
        };
        (1..x.ty().lane_count()).fold(first, add)
    }

    fn reduction(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        let fold = |vector: Value<'a>,
                    start: Option<Value<'a>>,
                    combine: &dyn Fn(Value<'a>, Value<'a>) -> Value<'a>| {
            let lanes = (0..vector.ty().lane_count()).map(|lane| self.lane(vector, lane));
            start.into_iter().chain(lanes).reduce(combine)
        };
        let by_op = |op, vector, start| fold(vector, start, &|x, y| b.binary(op, x, y));
        let by_call = |which| fold(at(0), None, &|x, y| b.math(which, &[x, y]));
        let is_set = |value: Value<'a>| {
            let how = if value.ty().scalar().is_float() { Predicate::FUne } else { Predicate::Ne };
            b.compare(how, value, value.ty().zero())
        };
        match which {
            All => by_op(BinaryOp::And, is_set(at(0)), None),
            Any => by_op(BinaryOp::Or, is_set(at(0)), None),
            ReduceAdd => by_op(BinaryOp::Add, at(0), None),
            ReduceMul => by_op(BinaryOp::Mul, at(0), None),
            ReduceAnd => by_op(BinaryOp::And, at(0), None),
            ReduceOr => by_op(BinaryOp::Or, at(0), None),
            ReduceXor => by_op(BinaryOp::Xor, at(0), None),
            ReduceFAdd => {
                let is_neutral =
                    |start: f64| start == 0.0 && (start.is_sign_negative() || b.is_loose());
                by_op(
                    BinaryOp::FAdd,
                    at(1),
                    Some(at(0)).filter(|start| !start.as_float().is_some_and(is_neutral)),
                )
            }
            ReduceFMul => by_op(BinaryOp::FMul, at(1), Some(at(0))),
            ReduceSMax => by_call(SMax),
            ReduceSMin => by_call(SMin),
            ReduceUMax => by_call(UMax),
            ReduceUMin => by_call(UMin),
            ReduceFMax => by_call(MaxNum),
            ReduceFMin => by_call(MinNum),
            ReduceFMaximum => by_call(Maximum),
            ReduceFMinimum => by_call(Minimum),
            CttzElements => {
                let lanes = b.lanes(is_set(at(0))).into_iter().enumerate().rev();
                let none = ty.int(at(0).ty().lane_count().into());
                Some(lanes.fold(none, |later, (index, is_set)| {
                    b.select(is_set, ty.int(index as i64), later)
                }))
            }
            ExtractLastActive => {
                let lanes = b.lanes(at(0)).into_iter().zip(b.lanes(at(1)));
                Some(
                    lanes.fold(at(2), |earlier, (value, is_active)| {
                        b.select(is_active, value, earlier)
                    }),
                )
            }
            _ => None,
        }
    }

    /// Gives the result's lanes for an intrinsic that only rearranges lanes.
    fn rearranged(self, call: Value<'a>, which: Intrinsic) -> Option<Values<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        let (count, of) = (ty.lane_count() as usize, |index| b.lanes(at(index)));
        Some(match which {
            VectorReverse => of(0).into_iter().rev().collect(),
            VectorExtract => of(0).into_iter().skip(at(1).as_int()? as usize).take(count).collect(),
            VectorInsert => {
                let mut lanes = of(0);
                lanes
                    .iter_mut()
                    .skip(at(2).as_int()? as usize)
                    .zip(of(1))
                    .for_each(|(old, new)| *old = new);
                lanes
            }
            SpliceLeft | SpliceRight => {
                let (both, offset) = ([of(0), of(1)].concat(), b.fit(at(2), 32));
                let first =
                    if which == SpliceLeft { offset } else { b.sub(b.word(count as u32), offset) };
                (0..count).map(|lane| b.choose(first, &both[lane..=lane + count])).collect()
            }
            Interleave => {
                let sources: Vec<_> =
                    call.arguments().into_iter().map(|source| b.lanes(source)).collect();
                (0..count).map(|lane| sources[lane % sources.len()][lane / sources.len()]).collect()
            }
            MatrixTranspose => {
                let (lanes, rows, columns) =
                    (of(0), at(1).as_int()? as usize, at(2).as_int()? as usize);
                (0..count).map(|lane| lanes[lane % columns * rows + lane / columns]).collect()
            }
            StepVector => (0..count).map(|lane| ty.scalar().int(lane as i64)).collect(),
            ActiveLaneMask => {
                let left = b.fit(b.math(USubSat, &[at(1), at(0)]), at(0).ty().bits().max(32));
                (0..count).map(|lane| b.ugt(left, lane as u64)).collect()
            }
            VectorMatch => {
                let needles = of(1);
                let is_found = |value| {
                    needles
                        .iter()
                        .fold(b.bool().zero(), |any, &needle| b.or(any, b.eq(value, needle)))
                };
                of(0)
                    .into_iter()
                    .zip(of(2))
                    .map(|(value, is_active)| b.and(is_active, is_found(value)))
                    .collect()
            }
            VectorCompress => {
                let (mut lanes, mut next) = (of(2), b.word(0));
                for (index, (value, is_kept)) in of(0).into_iter().zip(of(1)).enumerate() {
                    for (position, lane) in (0_u32..).zip(&mut lanes[..=index]) {
                        *lane = b.select(b.and(is_kept, b.eq(next, position)), value, *lane);
                    }
                    next = b.add(next, b.fit(is_kept, 32));
                }
                lanes
            }
            PartialReduceAdd | PartialReduceFAdd => {
                let op = if which == PartialReduceAdd { BinaryOp::Add } else { BinaryOp::FAdd };
                let mut sums = of(0);
                for (index, value) in of(1).into_iter().enumerate() {
                    sums[index % count] = b.binary(op, sums[index % count], value);
                }
                sums
            }
            _ => return None,
        })
    }
}
