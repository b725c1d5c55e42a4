//! Checks calls to intrinsics that are newer than our LLVM, whose verifier lets any type pass.

use crate::context::op_calls;
use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Intrinsic, Support, Type, Value};
use dxil::ops::{Op, Shape};

pub fn check_newer_intrinsic<'a>(b: &Editor<'a>, which: Intrinsic, call: Value<'a>) -> Fallible {
    let (result, parameters) = (call.ty(), call.called_type().parameters());
    let is_handle = |ty: &Type<'a>| ty.is_target();
    let is_well_typed = match (which, &parameters[..]) {
        _ if which.support() == Support::NotYet || which.is_interlocked() => true,
        (Intrinsic::GetBasePointer, [handle]) => is_handle(handle) && result.is_pointer(),
        (Intrinsic::GetTexelPointer, [handle, position]) => {
            is_handle(handle)
                && result.is_pointer()
                && position.scalar() == b.i32()
                && position.lane_count() <= 3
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
        (Intrinsic::WaveMatch, [key]) => key.is_number() && result == b.i32().vector(4),
        (Intrinsic::PackWrap | Intrinsic::PackUClamp | Intrinsic::PackSClamp, numbers) => {
            numbers == [b.i32(); 4] && result == b.i32()
        }
        _ => op_calls::lowering(which).is_some_and(|(op, constants)| {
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
    let family = op.family;
    let first = parameters.first().copied().unwrap_or(result);
    let shaped = |scalar: Type<'a>| {
        if which.support() == Support::LaneWise { first.with_scalar(scalar) } else { scalar }
    };
    let matches = |shape: Shape, ty: Type<'a>, is_shaped: bool| match shape {
        // Lane reads take any type, and for the others the table of ops has the last word.
        Shape::Overload => ty == first && (first.scalar().is_number() || which.only_moves_bits()),
        Shape::Struct(_, widths) => {
            ty.is_aggregate()
                && ty.members().eq(widths.iter().map(|&bits| shaped(b.int_type(bits))))
        }
        Shape::Handle | Shape::Loaded | Shape::Row => false,
        Shape::Void => ty.is_void(),
        Shape::EachLane(bits) => ty == shaped(b.int_type(bits)),
        _ if is_shaped => ty == shaped(op_calls::type_of(**b, shape, first)),
        _ => ty == op_calls::type_of(**b, shape, first),
    };
    let are_parameters = (0..)
        .zip(family.operands.iter().zip(parameters))
        .all(|(at, (operand, &ty))| matches(operand.shape, ty, at == 0));
    parameters.len() + constants == family.operands.len()
        && are_parameters
        && matches(family.result, result, true)
}
