//! Thread ids: computing them for a group that is declared flat, and making them cheap.

use super::{entry_point, written};
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, CastOp, Editor, Inst, Intrinsic, Module, Rewrite, Value};

/// Direct3D's limit for each axis of a dispatch.
const MOST_GROUPS: u32 = 65535;

/// Direct3D does not say which threads share a wave, but GPUs take those of a group with one
/// dimension in order.
pub(super) fn flatten_group(b: &Editor<'_>) -> Fallible {
    let (entry, threads @ [x, y, z]) = entry_point(**b)?;
    if y * z == 1 {
        return Ok(());
    }
    b.set_string_attribute(entry, "hlsl.numthreads", &written([x * y * z, 1, 1]));
    let calls =
        b.calls_to(|which| matches!(which, Intrinsic::ThreadId | Intrinsic::ThreadIdInGroup));
    b.rewrite_each(calls, |call| {
        let Some((which, axis)) = id_of(call).filter(|it| it.0 != Intrinsic::GroupId) else {
            return Ok(Rewrite::Keep);
        };
        let flat = b.intrinsic(Intrinsic::FlattenedThreadIdInGroup, b.i32(), &[]);
        let local = b.urem(b.udiv(flat, [1, x, x * y][axis]), threads[axis]);
        Ok(Rewrite::With(match which {
            Intrinsic::ThreadIdInGroup => local,
            _ => b.add(b.mul(b.math(Intrinsic::GroupId, &[call.operand(0)]), threads[axis]), local),
        }))
    })
}

/// Needs: inlined code. Leaves: one call for `blockIdx.x * blockDim.x + threadIdx.x`, and on each
/// id its range, with which LLVM can narrow what is computed in 64 bits.
pub fn prepare_for_optimizer(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let (_, threads) = entry_point(**b)?;
        b.rewrite(|instruction| {
            if let Some((which, axis)) = id_of(instruction) {
                let end = match which {
                    Intrinsic::ThreadIdInGroup => threads[axis],
                    Intrinsic::GroupId => MOST_GROUPS,
                    _ => threads[axis] * MOST_GROUPS,
                };
                b.attach(instruction, b.metadata_kind("range"), b.metadata_words(&[0, end]));
            }
            let Inst::Binary(BinaryOp::Add, x, y) = instruction.inst() else {
                return Ok(Rewrite::Keep);
            };
            let Some(axis) = global_axis(x, y, threads).or_else(|| global_axis(y, x, threads))
            else {
                return Ok(Rewrite::Keep);
            };
            let id = b.math(Intrinsic::ThreadId, &[b.word(axis as u32)]);
            Ok(Rewrite::With(b.fit(id, instruction.ty().bits())))
        })
    })
}

/// The axis along which `start + local` is the thread's place in the dispatch.
fn global_axis(start: Value<'_>, local: Value<'_>, threads: [u32; 3]) -> Option<usize> {
    fn unextended(value: Value<'_>) -> Value<'_> {
        match value.inst() {
            Inst::Cast(CastOp::ZExt, word) => word,
            _ => value,
        }
    }
    let (Intrinsic::ThreadIdInGroup, axis) = id_of(unextended(local))? else { return None };
    let Inst::Binary(BinaryOp::Mul, x, y) = unextended(start).inst() else { return None };
    let (group, size) = if x.is_constant() { (y, x) } else { (x, y) };
    let is_start = id_of(unextended(group))? == (Intrinsic::GroupId, axis);
    (is_start && size.as_int() == Some(threads[axis].into())).then_some(axis)
}

fn id_of(call: Value<'_>) -> Option<(Intrinsic, usize)> {
    use Intrinsic::*;
    let which = call.intrinsic().filter(|it| matches!(it, ThreadId | ThreadIdInGroup | GroupId))?;
    Some((which, call.operand(0).as_int().filter(|&axis| axis < 3)? as usize))
}
