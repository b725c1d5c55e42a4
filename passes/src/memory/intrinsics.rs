//! Intrinsics that take pointers. Leaves: plain loads, stores, atomics and GEPs instead.

use super::block_moves::block_move;
use super::masked::{self, is_masked};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{AtomicOp, CastOp, Editor, Intrinsic, Module, Rewrite, Type, Value, Values};

pub fn expand_all(module: &mut Module) -> Outcome {
    module.edit(|b| {
        use Intrinsic::*;
        super::c_library::expand_calls(b);
        let is_ours = |which: Intrinsic| {
            let is_other =
                matches!(which, PtrMask | LoadRelative | MemsetPattern | MatrixLoad | MatrixStore);
            which.is_block_move() || which.is_interlocked() || is_masked(which) || is_other
        };
        b.rewrite_each(b.calls_in_order(is_ours), |call| {
            let at = |index| call.operand(index);
            Ok(match call.intrinsic() {
                Some(which) if which.is_interlocked() => interlocked(b, call, which)?,
                Some(which) if is_masked(which) => masked::expand(b, call, which),
                Some(PtrMask) => {
                    let bits = b.cast(CastOp::PtrToInt, at(0), at(1).ty());
                    Rewrite::With(b.cast(CastOp::IntToPtr, b.and(bits, at(1)), call.ty()))
                }
                Some(LoadRelative) => {
                    let distance = b.load(b.i32(), b.gep(b.i8(), at(0), &[at(1)]), 4);
                    Rewrite::With(b.advance(at(0), distance))
                }
                Some(MemsetPattern) => {
                    b.count(b.word(0), b.fit(at(2), 32), |index| {
                        let to = b.in_bounds_gep(at(1).ty(), at(0), &[index]);
                        b.set_volatile(b.store(at(1), to, 1), !at(3).is_zero());
                    });
                    Rewrite::Erase
                }
                Some(MatrixLoad) => {
                    let load = |pointer| {
                        let load = b.load(call.ty().scalar(), pointer, 1);
                        b.set_volatile(load, !at(2).is_zero());
                        load
                    };
                    let lanes: Values<'_> =
                        matrix_elements(b, call, call.ty(), 0).into_iter().map(load).collect();
                    Rewrite::With(b.assemble(call.ty(), &lanes))
                }
                Some(MatrixStore) => {
                    let pairs =
                        b.lanes(at(0)).into_iter().zip(matrix_elements(b, call, at(0).ty(), 1));
                    for (lane, pointer) in pairs {
                        b.set_volatile(b.store(lane, pointer, 1), !at(3).is_zero());
                    }
                    Rewrite::Erase
                }
                _ => block_move(b, call),
            })
        })
    })
}

/// Gives a pointer to each element of a matrix. The call's operands from `first` on are the base
/// pointer, the stride, the volatile flag and the number of rows.
fn matrix_elements<'a>(b: &Editor<'a>, call: Value<'a>, ty: Type<'a>, first: u32) -> Values<'a> {
    let (base, stride) = (call.operand(first), call.operand(first + 1));
    let rows = call.operand(first + 3).as_u32().unwrap_or(1).max(1);
    (0..ty.lane_count())
        .map(|lane| b.gep(ty.scalar(), base, &[b.add(b.mul(stride, lane / rows), lane % rows)]))
        .collect()
}

pub fn interlocked<'a>(b: &Editor<'a>, call: Value<'a>, which: Intrinsic) -> Fallible<Rewrite<'a>> {
    let op = match which {
        Intrinsic::InterlockedAdd => Some(AtomicOp::Add),
        Intrinsic::InterlockedAnd => Some(AtomicOp::And),
        Intrinsic::InterlockedOr => Some(AtomicOp::Or),
        Intrinsic::InterlockedXor => Some(AtomicOp::Xor),
        Intrinsic::InterlockedMin => Some(AtomicOp::Min),
        Intrinsic::InterlockedMax => Some(AtomicOp::Max),
        Intrinsic::InterlockedUMin => Some(AtomicOp::UMin),
        Intrinsic::InterlockedUMax => Some(AtomicOp::UMax),
        Intrinsic::InterlockedExchange => Some(AtomicOp::Exchange),
        _ => None,
    };
    let arguments = call.arguments();
    let is_number = call.ty().is_int() || (call.ty().is_float() && op == Some(AtomicOp::Exchange));
    let is_typed = arguments.first().is_some_and(|pointer| pointer.ty().is_pointer())
        && arguments[1..].iter().all(|value| value.ty() == call.ty());
    let old = match (op, &arguments[..]) {
        (Some(op), &[pointer, value]) if is_number && is_typed => b.atomic_rmw(op, pointer, value),
        (None, &[pointer, expected, new]) if is_number && is_typed => {
            b.compare_exchange(pointer, expected, new)
        }
        _ => {
            return Err(error!(
                "`{}` takes a pointer, then integers of its result's type",
                which.name()
            )
            .on(call));
        }
    };
    b.take_name(old, call);
    Ok(Rewrite::With(old))
}
