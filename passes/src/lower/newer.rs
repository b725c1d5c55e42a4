//! Checks calls to intrinsics that are newer than our LLVM, whose verifier lets any type pass.

use crate::diagnostic::{Fallible, error};
use crate::dxil::ops::Op;
use crate::dxil::signature::Slot;
use crate::ir::{Editor, Intrinsic, Support, Type, Value};

pub fn check_newer_intrinsic<'a>(b: &Editor<'a>, which: Intrinsic, call: Value<'a>) -> Fallible {
    let (result, parameters) = (call.ty(), call.called_type().parameters());
    let is_handle = |ty: &Type<'a>| ty.is_target();
    let is_well_typed = match (which, &parameters[..]) {
        _ if which.support() == Support::NotYet
            || crate::memory::intrinsics::is_interlocked(which) =>
        {
            true
        }
        (Intrinsic::GetBasePointer, [handle]) => is_handle(handle) && result.is_pointer(),
        (Intrinsic::GetTexelPointer, [handle, place]) => {
            is_handle(handle)
                && result.is_pointer()
                && place.scalar() == b.i32()
                && place.lanes() <= 3
        }
        (Intrinsic::AtomicBinOp | Intrinsic::AtomicCompareExchange, [handle, rest @ ..])
            if (4..=5).contains(&rest.len()) =>
        {
            let (words, values) =
                rest.split_at(rest.len() - if which == Intrinsic::AtomicBinOp { 1 } else { 2 });
            let are_words = words.iter().all(|&ty| ty == b.i32());
            is_handle(handle)
                && are_words
                && result.is_int()
                && values.iter().all(|&ty| ty == result)
        }
        _ => Op::lowering(which).is_some_and(|(op, constants)| {
            fits(b, which, op, constants.len(), result, &parameters)
        }),
    };
    if is_well_typed {
        Ok(())
    } else {
        Err(error!("`{}` has no form `{}`", which.name(), call.called_type()))
    }
}

/// Whether the types are the op's, or for a lane-wise intrinsic vectors of them.
fn fits<'a>(
    b: &Editor<'a>,
    which: Intrinsic,
    op: &Op,
    constants: usize,
    result: Type<'a>,
    parameters: &[Type<'a>],
) -> bool {
    let class = op.class;
    let first = parameters.first().copied().unwrap_or(result);
    let shaped = |scalar: Type<'a>| {
        if which.support() == Support::LaneWise { first.with_scalar(scalar) } else { scalar }
    };
    let matches = |slot: Slot, ty: Type<'a>, is_shaped: bool| match slot {
        // Lane reads take any type, and for the others the table of ops has the last word.
        Slot::Overload => {
            ty == first && (first.scalar().is_number() || crate::permute::only_moves_bits(which))
        }
        Slot::Struct(_, widths) => {
            ty.is_aggregate()
                && ty.members().eq(widths.iter().map(|&bits| shaped(b.int_type(bits))))
        }
        Slot::Handle | Slot::Loaded | Slot::Row => false,
        Slot::Void => ty.is_void(),
        _ if is_shaped => ty == shaped(slot.ty(**b, first)),
        _ => ty == slot.ty(**b, first),
    };
    let are_parameters = (0..)
        .zip(class.parameters.iter().zip(parameters))
        .all(|(at, (&slot, &ty))| matches(slot, ty, at == 0));
    parameters.len() + constants == class.parameters.len()
        && are_parameters
        && matches(class.result, result, true)
}
