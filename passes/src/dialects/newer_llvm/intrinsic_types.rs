//! Checks calls to intrinsics that are newer than our LLVM, whose verifier lets any type pass.

use crate::context::resource::HandleType;
use crate::context::texture_calls::{Argument, Gives, TextureCall};
use crate::context::{intrinsic_forms, op_calls};
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Editor, Intrinsic, Support, Type, Value};
use dxil::ops::{Op, Shape};

pub fn check_newer_intrinsic<'a>(b: &Editor<'a>, which: Intrinsic, call: Value<'a>) -> Fallible {
    let (result, parameters) = (call.ty(), call.called_type().parameters());
    let is_handle = |ty: &Type<'a>| ty.is_target();
    let is_column = |ty: Type<'a>| ty.scalar().is_number() && ty.lane_count() <= 4;
    let is_well_typed = match (which, &parameters[..]) {
        _ if which.is_interlocked() => true,
        (_, [handle, rest @ ..])
            if is_handle(handle)
                && let Some(texture_call) = TextureCall::of(which) =>
        {
            return check_texture_call(b, texture_call, result, HandleType::of(*handle)?, rest)
                .map_err(|fault| with_advice(error!("`{}` {fault}", which.name()), which));
        }
        (Intrinsic::HandleFromHeap, [index, flag @ ..]) => {
            is_handle(&result) && *index == b.i32() && (flag.is_empty() || flag == [b.bool()])
        }
        (Intrinsic::LoadInput, _) => {
            is_column(result) && parameters == [b.i32(), b.i32(), b.i8(), b.i32()]
        }
        (Intrinsic::StoreOutput, [place @ .., value]) => {
            result.is_void() && is_column(*value) && place == [b.i32(), b.i32(), b.i8()]
        }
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
        Err(with_advice(
            error!("`{}` has no form `{}`", which.written_name(), call.called_type()),
            which,
        ))
    }
}

fn with_advice(error: Diagnostic, which: Intrinsic) -> Diagnostic {
    intrinsic_forms::advice(which).into_iter().fold(error, Diagnostic::help)
}

/// An error is the end of a sentence.
fn check_texture_call<'a>(
    b: &Editor<'a>,
    call: TextureCall,
    result: Type<'a>,
    texture: HandleType<'a>,
    given: &[Type<'a>],
) -> Result<(), String> {
    let kind = texture.kind;
    if !kind.is_texture() {
        return Err(format!("cannot be used on a {}", kind.name()));
    }
    if given.len() != call.arguments.len() {
        return Err(format!(
            "takes {} operands, not {}",
            call.arguments.len() + 1,
            given.len() + 1
        ));
    }
    let element = texture.element;
    if texture.component_type().is_none() {
        return Err(format!("cannot be used on elements of `{element}`"));
    }
    // Lowering may have turned a 64-bit element into words, or widened one of 16 bits.
    let converted = if element.scalar() == b.half() { b.float() } else { b.i32() };
    let is_element = |ty: Type<'a>| {
        let is_converted = element.bits() != 32 && ty.scalar() == converted;
        (ty.scalar() == element.scalar() || is_converted) && ty.lane_count() <= 4
    };
    let words = |ty: Type<'a>| ty.lane_count() * ty.bits().div_ceil(32);
    for (&argument, &ty) in call.arguments.iter().zip(given) {
        let scalar = match argument {
            Argument::Sampler if ty.target_name() == "dx.Sampler" => continue,
            // A store writes every lane.
            Argument::Element if is_element(ty) && words(ty) == words(element) => continue,
            Argument::Element => {
                return Err(format!("cannot store a `{ty}` in a texture of `{element}`"));
            }
            Argument::Sampler => return Err(format!("cannot take a `{ty}` as its sampler")),
            Argument::Texel | Argument::Offset | Argument::Word(_) => b.i32(),
            _ => b.float(),
        };
        let wanted = scalar.repeated(argument.lanes(kind));
        if ty != wanted && ty != scalar.vector(argument.lanes(kind)) {
            return Err(format!(
                "takes its {} for a {} as `{wanted}`, not `{ty}`",
                argument.name(),
                kind.name()
            ));
        }
    }
    let is_result = match call.gives {
        Gives::Nothing => result.is_void(),
        Gives::Element => is_element(result) && words(result) <= 4,
        Gives::Four => {
            result.lane_count() == 4
                && (is_element(result)
                    || (result.scalar() == b.float() && call.compares() == Some(true)))
        }
        Gives::Float => {
            result.scalar().is_float() && result.bits() <= 32 && result.lane_count() <= 4
        }
        Gives::Sizes(sizes, has_count) => result == b.i32().vector(sizes + u32::from(has_count)),
    };
    if is_result {
        Ok(())
    } else {
        Err(format!("cannot give a `{result}` for a texture of `{element}`"))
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
