//! The type of each `llvm.dx.*` intrinsic, as the manual and the messages show it.

use dxil::ops::Shape;

use super::op_calls;
use super::texture_calls::{Argument, Gives, TextureCall};
use crate::ir::Intrinsic::{self, *};
use crate::ir::Support;

/// What the letters in a form stand for.
pub const LEGEND: &str = "`T` is a scalar or a vector, `H` a resource's handle and `S` a sampler's";

/// `None` for an intrinsic that LLVM's language reference describes, or that no input may call.
pub fn form(which: Intrinsic) -> Option<String> {
    let written = match which {
        HandleFromBinding => "H (i32 space, i32 register, i32 count, i32 index, ptr name)",
        HandleFromImplicitBinding => "H (i32 order, i32 space, i32 count, i32 index, ptr name)",
        HandleFromHeap => "H (i32 index)",
        CastHandle => "H (%dx.types.Handle), or the reverse",
        NonUniformIndex => "i32 (i32 index)",
        GetPointer => "ptr (H, i32 index)",
        GetTexelPointer => "ptr (H, <n x i32> coordinates)",
        GetBasePointer => "ptr addrspace(2) (H)",
        LoadTypedBuffer => "{ T, i1 mapped } (H, i32 index)",
        StoreTypedBuffer => "void (H, i32 index, T value)",
        LoadRawBuffer => "{ T, i1 mapped } (H, i32 index, i32 offset)",
        StoreRawBuffer => "void (H, i32 index, i32 offset, T value)",
        LoadRow2 => "{ 2 numbers of 64 bits } (H, i32 row)",
        LoadRow4 => "{ 4 numbers of 32 bits } (H, i32 row)",
        LoadRow8 => "{ 8 numbers of 16 bits } (H, i32 row)",
        UpdateCounter => "i32 (H, i8 step)",
        GetDimensionsX => "i32 (H)",
        AtomicBinOp => "iN (H, i32 operation, i32 x, i32 y, i32 z, iN value)",
        AtomicCompareExchange => "iN (H, i32 x, i32 y, i32 z, iN expected, iN new)",
        InterlockedCompareExchange => "iN (ptr, iN expected, iN new)",
        _ if which.is_interlocked() => "iN (ptr, iN value)",
        LoadInput => "T (i32 element, i32 row, i8 column, i32 vertex)",
        StoreOutput => "void (i32 element, i32 row, i8 column, T value)",
        Degrees | Radians | Normalize => "T (T)",
        Step | Cross => "T (T, T)",
        UClamp | SClamp | NClamp => "T (T value, T least, T most)",
        Lerp => "T (T from, T to, T weight)",
        Sign => "i32 for each lane (T)",
        All | Any => "i1 (T)",
        FDot | SDot | UDot => "the scalar of T (T, T)",
        IMul | UMul => "{ T high, T low } (T, T)",
        AsDouble => "double for each lane (T low, T high)",
        SplitDouble => "{ T low, T high } (double for each lane)",
        WaveBallot => "<4 x i32> (i1), or a struct of the four",
        WaveMatch => "<4 x i32> (T)",
        PackWrap | PackUClamp | PackSClamp => "i32 (i32, i32, i32, i32)",
        _ if !which.is_directx() => return None,
        _ => return TextureCall::of(which).map(of_texture_call).or_else(|| of_op(which)),
    };
    Some(written.into())
}

/// A sentence for an error about a call of the wrong type.
pub fn advice(which: Intrinsic) -> Option<String> {
    Some(format!("`{}` has the type `{}`, where {LEGEND}", which.written_name(), form(which)?))
}

fn of_texture_call(call: TextureCall) -> String {
    let result = match call.gives {
        Gives::Nothing => "void".into(),
        Gives::Element => "T".into(),
        Gives::Four => "<4 x the element's scalar>".into(),
        Gives::Float => "float".into(),
        Gives::Sizes(sizes, has_count) => format!("<{} x i32>", sizes + u32::from(has_count)),
    };
    let argument = |argument: &Argument| match argument {
        Argument::Sampler => ", S".into(),
        Argument::Position => ", <n x float> coordinates".into(),
        Argument::Texel => ", <n x i32> coordinates".into(),
        Argument::Direction(name) => format!(", <d x float> {name}"),
        Argument::Offset => ", <d x i32> offset".into(),
        Argument::Float(name) => format!(", float {name}"),
        Argument::Word(name) => format!(", i32 {name}"),
        Argument::Element => ", T value".into(),
    };
    format!("{result} (H{})", call.arguments.iter().map(argument).collect::<String>())
}

/// Most intrinsics have their op's type, without the constants that lowering adds.
fn of_op(which: Intrinsic) -> Option<String> {
    let (op, constants) = op_calls::lowering(which)?;
    let each = if which.support() == Support::LaneWise { " for each lane" } else { "" };
    let spell = |shape| match shape {
        Shape::Void => "void".into(),
        Shape::Overload if op.overloads.bits().count_ones() == 1 => op.overloads.names() + each,
        Shape::Overload => "T".into(),
        Shape::EachLane(bits) => format!("i{bits}{each}"),
        Shape::Int(bits) if matches!(which, F16ToF32 | F32ToF16) => format!("i{bits}{each}"),
        Shape::Int(bits) => format!("i{bits}"),
        Shape::Half => "half".into(),
        _ => format!("float{each}"),
    };
    let operands = &op.family.operands[..op.family.operands.len() - constants.len()];
    let operands: Vec<String> = operands
        .iter()
        .map(|it| {
            if it.name == "value" {
                spell(it.shape)
            } else {
                format!("{} {}", spell(it.shape), it.name)
            }
        })
        .collect();
    Some(format!("{} ({})", spell(op.family.result), operands.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_intrinsic_of_directx_has_a_form() {
        let is_refused = |which| matches!(which, LoadUndeclaredInput | StoreUndeclaredOutput);
        let lacking: Vec<_> = Intrinsic::all()
            .filter(|&it| it.is_directx() && !is_refused(it) && form(it).is_none())
            .collect();
        assert_eq!(lacking, []);
    }
}
