//! DXIL's ops in a module: the intrinsics that become each, and the `dx.op` functions that they call.

use dxil::Stage;
use dxil::ops::barrier::{DEVICE, GROUPSHARED, SYNC};
use dxil::ops::{Effects, Family, Misuse, Op, Opcode as O, Overloads, Shape};

use super::Target;
use super::texture_calls::TextureCall;
use crate::ir::{AtomicOp, Editor, Function, Intrinsic as I, Promise, Type, TypeKind, Value, View};

/// On an alloca: its container states no alignment, which LLVM can no longer say.
pub const UNSTATED_ALIGNMENT: &str = "dxil.unstated.alignment";
pub const PRECISE: &str = "dx.precise";
pub const NON_UNIFORM: &str = "dx.nonuniform";
const HANDLE_NAME: &str = "dx.types.Handle";

/// In the order of `AtomicBinOp`'s codes.
pub const NATIVE_ATOMICS: [AtomicOp; 9] = {
    use AtomicOp::*;
    [Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange]
};

/// Each intrinsic with an op that it becomes, and the constants that follow its arguments there.
#[rustfmt::skip]
pub static LOWERINGS: &[(I, O, &[u32])] = &[
    (I::FAbs, O::FAbs, &[]),
    (I::Saturate, O::Saturate, &[]),
    (I::IsNan, O::IsNaN, &[]),
    (I::IsInf, O::IsInf, &[]),
    (I::IsFinite, O::IsFinite, &[]),
    (I::IsFpClass, O::IsNormal, &[]),
    (I::Cos, O::Cos, &[]),
    (I::Sin, O::Sin, &[]),
    (I::Tan, O::Tan, &[]),
    (I::Acos, O::ACos, &[]),
    (I::Asin, O::ASin, &[]),
    (I::Atan, O::ATan, &[]),
    (I::Cosh, O::HCos, &[]),
    (I::Sinh, O::HSin, &[]),
    (I::Tanh, O::HTan, &[]),
    (I::Exp2, O::Exp2, &[]),
    (I::Frac, O::Frac, &[]),
    (I::Log2, O::Log2, &[]),
    (I::Sqrt, O::Sqrt, &[]),
    (I::Rsqrt, O::RSqrt, &[]),
    (I::RoundEven, O::Round, &[]),
    (I::Rint, O::Round, &[]),
    (I::NearbyInt, O::Round, &[]),
    (I::Floor, O::Floor, &[]),
    (I::Ceil, O::Ceil, &[]),
    (I::Trunc, O::Trunc, &[]),
    (I::BitReverse, O::Rbits, &[]),
    (I::Ctpop, O::CountBits, &[]),
    (I::FirstBitLow, O::FirstbitLo, &[]),
    (I::FirstBitUHigh, O::FirstbitHi, &[]),
    (I::FirstBitSHigh, O::FirstbitSHi, &[]),
    (I::MaxNum, O::FMax, &[]),
    (I::MinNum, O::FMin, &[]),
    (I::SMax, O::SMax, &[]),
    (I::SMin, O::SMin, &[]),
    (I::UMax, O::UMax, &[]),
    (I::UMin, O::UMin, &[]),
    (I::IMul, O::IMul, &[]),
    (I::UMul, O::UMul, &[]),
    (I::UAddOverflow, O::UAddc, &[]),
    (I::FMulAdd, O::FMad, &[]),
    (I::Fma, O::Fma, &[]),
    (I::IMad, O::IMad, &[]),
    (I::UMad, O::UMad, &[]),
    (I::Dot2, O::Dot2, &[]),
    (I::Dot3, O::Dot3, &[]),
    (I::Dot4, O::Dot4, &[]),
    (I::HandleFromBinding, O::CreateHandle, &[]),
    (I::LoadRow2, O::CBufferLoadLegacy, &[]),
    (I::LoadRow4, O::CBufferLoadLegacy, &[]),
    (I::LoadRow8, O::CBufferLoadLegacy, &[]),
    (I::LoadTypedBuffer, O::BufferLoad, &[]),
    (I::StoreTypedBuffer, O::BufferStore, &[]),
    (I::UpdateCounter, O::UpdateCounter, &[]),
    (I::GetDimensionsX, O::GetDimensions, &[]),
    (I::AtomicBinOp, O::AtomicBinOp, &[]),
    (I::AtomicCompareExchange, O::AtomicCompareExchange, &[]),
    (I::GroupBarrier, O::Barrier, &[GROUPSHARED]),
    (I::GroupBarrierSync, O::Barrier, &[GROUPSHARED | SYNC]),
    (I::DeviceBarrier, O::Barrier, &[DEVICE]),
    (I::DeviceBarrierSync, O::Barrier, &[DEVICE | SYNC]),
    (I::AllBarrier, O::Barrier, &[GROUPSHARED | DEVICE]),
    (I::AllBarrierSync, O::Barrier, &[GROUPSHARED | DEVICE | SYNC]),
    (I::Discard, O::Discard, &[]),
    (I::LoadInput, O::LoadInput, &[]),
    (I::StoreOutput, O::StoreOutput, &[]),
    (I::SampleIndex, O::SampleIndex, &[]),
    (I::HandleFromHeap, O::CreateHandleFromHeap, &[]),
    (I::DdxCoarse, O::DerivCoarseX, &[]),
    (I::DdyCoarse, O::DerivCoarseY, &[]),
    (I::DdxFine, O::DerivFineX, &[]),
    (I::DdyFine, O::DerivFineY, &[]),
    (I::ThreadId, O::ThreadId, &[]),
    (I::GroupId, O::GroupId, &[]),
    (I::ThreadIdInGroup, O::ThreadIdInGroup, &[]),
    (I::FlattenedThreadIdInGroup, O::FlattenedThreadIdInGroup, &[]),
    (I::AsDouble, O::MakeDouble, &[]),
    (I::SplitDouble, O::SplitDouble, &[]),
    (I::WaveIsFirstLane, O::WaveIsFirstLane, &[]),
    (I::WaveLaneIndex, O::WaveGetLaneIndex, &[]),
    (I::WaveLaneCount, O::WaveGetLaneCount, &[]),
    (I::WaveAny, O::WaveActiveAnyTrue, &[]),
    (I::WaveAll, O::WaveActiveAllTrue, &[]),
    (I::WaveAllEqual, O::WaveActiveAllEqual, &[]),
    (I::WaveBallot, O::WaveActiveBallot, &[]),
    (I::WaveReadLane, O::WaveReadLaneAt, &[]),
    (I::WaveReadFirstLane, O::WaveReadLaneFirst, &[]),
    (I::WaveSum, O::WaveActiveOp, &[0, 0]),
    (I::WaveUSum, O::WaveActiveOp, &[0, 1]),
    (I::WaveProduct, O::WaveActiveOp, &[1, 0]),
    (I::WaveUProduct, O::WaveActiveOp, &[1, 1]),
    (I::WaveMin, O::WaveActiveOp, &[2, 0]),
    (I::WaveUMin, O::WaveActiveOp, &[2, 1]),
    (I::WaveMax, O::WaveActiveOp, &[3, 0]),
    (I::WaveUMax, O::WaveActiveOp, &[3, 1]),
    (I::WaveAnd, O::WaveActiveBit, &[0]),
    (I::WaveOr, O::WaveActiveBit, &[1]),
    (I::WaveXor, O::WaveActiveBit, &[2]),
    (I::WavePrefixSum, O::WavePrefixOp, &[0, 0]),
    (I::WavePrefixUSum, O::WavePrefixOp, &[0, 1]),
    (I::WavePrefixProduct, O::WavePrefixOp, &[1, 0]),
    (I::WavePrefixUProduct, O::WavePrefixOp, &[1, 1]),
    (I::QuadReadLane, O::QuadReadLaneAt, &[]),
    (I::QuadAcrossX, O::QuadOp, &[0]),
    (I::QuadAcrossY, O::QuadOp, &[1]),
    (I::QuadAcrossDiagonal, O::QuadOp, &[2]),
    (I::F32ToF16, O::LegacyF32ToF16, &[]),
    (I::F16ToF32, O::LegacyF16ToF32, &[]),
    (I::WaveCountBits, O::WaveAllBitCount, &[]),
    (I::WavePrefixCountBits, O::WavePrefixBitCount, &[]),
    (I::LoadRawBuffer, O::RawBufferLoad, &[]),
    (I::StoreRawBuffer, O::RawBufferStore, &[]),
    (I::HandleFromBinding, O::CreateHandleForLib, &[]),
    (I::Dot2Add, O::Dot2AddHalf, &[]),
    (I::Dot4AddI8, O::Dot4AddI8Packed, &[]),
    (I::Dot4AddU8, O::Dot4AddU8Packed, &[]),
    (I::HandleFromBinding, O::CreateHandleFromBinding, &[]),
    (I::Msad, O::Msad, &[]),
    (I::WaveMatch, O::WaveMatch, &[]),
    (I::WaveMultiPrefixSum, O::WaveMultiPrefixOp, &[0, 0]),
    (I::WaveMultiPrefixAnd, O::WaveMultiPrefixOp, &[1, 0]),
    (I::WaveMultiPrefixOr, O::WaveMultiPrefixOp, &[2, 0]),
    (I::WaveMultiPrefixXor, O::WaveMultiPrefixOp, &[3, 0]),
    (I::WaveMultiPrefixProduct, O::WaveMultiPrefixOp, &[4, 0]),
    (I::WaveMultiPrefixCountBits, O::WaveMultiPrefixBitCount, &[]),
    (I::PackWrap, O::Pack4x8, &[0]),
    (I::PackUClamp, O::Pack4x8, &[1]),
    (I::PackSClamp, O::Pack4x8, &[2]),
    (I::QuadAny, O::QuadVote, &[0]),
    (I::QuadAll, O::QuadVote, &[1]),
];

/// The first op that an intrinsic becomes, and the constants that follow its arguments.
pub fn lowering(which: I) -> Option<(&'static Op, &'static [u32])> {
    let plain = LOWERINGS
        .iter()
        .find(|row| row.0 == which)
        .map(|&(_, code, constants)| (code.op(), constants));
    plain.or_else(|| Some((TextureCall::of(which)?.code.op(), &[])))
}

/// The op that an instruction calls.
pub fn called_op(call: Value<'_>) -> Option<&'static Op> {
    call.called_function().filter(|&callee| is_op_function(callee))?;
    Op::find(call.operand(0).as_u32()?)
}

/// Gives the overload set of just this type. It is empty for a type that no op takes.
pub fn overload(ty: Type<'_>) -> Overloads {
    match ty.kind() {
        TypeKind::Void => Overloads::VOID,
        TypeKind::Half => Overloads::HALF,
        TypeKind::Float => Overloads::FLOAT,
        TypeKind::Double => Overloads::DOUBLE,
        TypeKind::Int(1) => Overloads::I1,
        TypeKind::Int(16) => Overloads::I16,
        TypeKind::Int(32) => Overloads::I32,
        TypeKind::Int(64) => Overloads::I64,
        TypeKind::Struct => Overloads::STRUCT,
        TypeKind::Vector(lane, 2..) => overload(lane) | Overloads::VECTOR,
        _ => Overloads::empty(),
    }
}

/// Why an op cannot be used. The reason has the words that LLVM's tests match.
pub struct Refusal {
    pub reason: String,
    pub help: String,
}

pub fn check(op: &Op, target: Target, stage: Stage, ty: Type<'_>) -> Result<(), Refusal> {
    let given = match overload(ty) {
        Overloads::STRUCT if op.overloads == Overloads::POINTER => Overloads::POINTER,
        given => given,
    };
    let needs = |model| format!("`{}` needs shader model 6.{model} here", op.name);
    let (reason, help) = match op.check(target.model, stage, given) {
        Ok(()) => return Ok(()),
        Err(Misuse::Model(model)) => {
            (format!("No valid overloads for DXIL version 1.{}", target.model), needs(model))
        }
        Err(Misuse::ModelInStage(model)) => {
            (format!("No valid stage for DXIL version 1.{}", target.model), needs(model))
        }
        Err(Misuse::Overload) => (
            "Invalid overload type".into(),
            format!("`{}` has forms for {}, not `{ty}`", op.name, op.overloads.names()),
        ),
        Err(Misuse::Stage) => (
            "Invalid stage".into(),
            format!("`{}` cannot be used in a {} function", op.name, stage.name()),
        ),
    };
    Err(Refusal { reason, help })
}

pub fn type_of<'a>(view: View<'a>, shape: Shape, overload: Type<'a>) -> Type<'a> {
    match shape {
        Shape::Void => view.void(),
        Shape::Overload => overload,
        Shape::Int(bits) => view.int_type(bits),
        Shape::Half => view.half(),
        Shape::Float => view.float(),
        Shape::Double => view.double(),
        Shape::Pointer => view.pointer(0),
        Shape::Lane => overload.scalar(),
        Shape::EachLane(bits) => overload.with_scalar(view.int_type(bits)),
        Shape::Opaque(name) => view.named_struct(&format!("dx.types.{name}"), &[view.pointer(0)]),
        Shape::Four => {
            view.named_struct(&format!("dx.types.fouri{}", overload.bits()), &[overload; 4])
        }
        Shape::Position => view.named_struct("dx.types.SamplePos", &[view.float(); 2]),
        Shape::Handle => view.named_struct(HANDLE_NAME, &[view.pointer(0)]),
        Shape::Loaded => {
            let mut fields = vec![overload; if overload.is_vector() { 1 } else { 4 }];
            fields.push(view.i32());
            view.named_struct(&format!("dx.types.ResRet{}", suffix(overload)), &fields)
        }
        Shape::Row => {
            let is_padded = overload.bits() == 16
                && view.has_module_flag(super::target::MINIMUM_PRECISION_FLAG);
            let count = if is_padded { 4 } else { 128 / overload.bits().max(16) as usize };
            let eight = if count == 8 { ".8" } else { "" };
            view.named_struct(
                &format!("dx.types.CBufRet{}{eight}", suffix(overload)),
                &vec![overload; count],
            )
        }
        Shape::Struct(name, widths) => {
            let fields: Vec<_> = widths.iter().map(|&bits| view.int_type(bits)).collect();
            view.named_struct(&format!("dx.types.{name}"), &fields)
        }
    }
}

/// `overload` is `void` for a family that has none.
pub fn function_name(family: &Family, overload: Type<'_>) -> String {
    format!("dx.op.{}{}", family.name, suffix(overload))
}

pub fn function_type<'a>(view: View<'a>, family: &Family, overload: Type<'a>) -> Type<'a> {
    let shapes =
        [Shape::Int(32)].into_iter().chain(family.operands.iter().map(|operand| operand.shape));
    let parameters: Vec<_> = shapes.map(|shape| type_of(view, shape, overload)).collect();
    type_of(view, family.result, overload).function(&parameters)
}

/// The position, after the opcode, of the first operand that has the overload's type.
pub fn overloaded_operand(family: &Family) -> Option<usize> {
    family.operands.iter().position(|operand| operand.shape == Shape::Overload)
}

/// The overload that a declaration of the family has. Of a pointer it is the pointee.
pub fn overload_of<'a>(
    view: View<'a>,
    family: &Family,
    function: Function<'a>,
) -> Option<Type<'a>> {
    let declared = function.function_type();
    let pointer = family.operands.iter().position(|operand| operand.shape == Shape::Pointer);
    match (family.result, overloaded_operand(family), pointer) {
        (Shape::Overload, ..) => Some(declared.result()),
        (Shape::Pointer, ..) => super::pointees::of_result(function),
        (Shape::Loaded | Shape::Row | Shape::Four, ..) => declared.result().members().next(),
        (_, Some(index), _) => declared.parameters().get(index + 1).copied(),
        (.., Some(index)) => function.by_reference_type(index as u32 + 1),
        _ => Some(view.void()),
    }
}

/// Whether a declaration has the name and the type of an overload. Pointers may be in any space.
pub fn is_declared_as<'a>(
    view: View<'a>,
    function: Function<'a>,
    family: &Family,
    overload: Type<'a>,
) -> bool {
    let plain = |ty: Type<'a>| if ty.is_pointer() { view.pointer(0) } else { ty };
    let declared = function.function_type();
    let parameters: Vec<_> = declared.parameters().into_iter().map(plain).collect();
    !declared.is_variadic()
        && plain(declared.result()).function(&parameters) == function_type(view, family, overload)
        && function.name() == function_name(family, overload)
}

/// Whether this is the struct in which DXC's libraries pass a matrix. The validator lets no
/// instruction take a struct apart, so only memory can.
pub fn is_matrix(ty: Type<'_>) -> bool {
    ty.kind() == TypeKind::Struct
        && ty.struct_name().is_some_and(|name| name.starts_with(b"class.matrix."))
        && !ty.contains(&|it| it.is_int() && it.bits() == 1)
}

/// Whether a value of this type is a struct that must stay in one piece.
pub fn stays_whole(ty: Type<'_>) -> bool {
    is_opaque(ty) || is_matrix(ty)
}

/// Whether only ops can look into a value of this type, although it is written as a struct.
pub fn is_opaque(ty: Type<'_>) -> bool {
    ty.kind() == TypeKind::Struct
        && ty.member_count() == 1
        && ty.member(0).is_pointer()
        && ty.struct_name().is_some_and(|name| name.starts_with(b"dx.types."))
}

pub fn is_op_function(function: Function<'_>) -> bool {
    function.name_starts_with(b"dx.op.")
}

/// The calls to the ops that pass `wanted`, in no particular order.
pub fn calls_to_ops<'a>(view: View<'a>, wanted: impl Fn(&Op) -> bool) -> Vec<Value<'a>> {
    let calls =
        view.functions().filter(|&function| is_op_function(function)).flat_map(Function::calls);
    calls.filter(|&call| called_op(call).is_some_and(&wanted)).collect()
}

/// The declaration has the effects that all ops of the family share.
pub fn declare<'a>(b: &Editor<'a>, family: &Family, overload: Type<'a>) -> Function<'a> {
    let (name, ty) = (function_name(family, overload), function_type(**b, family, overload));
    b.function(&name).filter(|known| known.function_type() == ty).unwrap_or_else(|| {
        let function = b.declare_function(&name, ty);
        promise_effects(b, function, family.effects);
        function
    })
}

pub fn promise_effects<'a>(b: &Editor<'a>, function: Function<'a>, effects: Effects) {
    let has = |effect| effects.intersects(effect);
    let promises = [
        (true, Promise::NoUnwind),
        (!has(Effects::READS | Effects::WRITES), Promise::TouchesNoMemory),
        (has(Effects::READS) && !has(Effects::WRITES), Promise::OnlyReadsMemory),
        (has(Effects::SYNCHRONIZES | Effects::UNIQUE), Promise::NoDuplicate),
        (has(Effects::CONVERGENT), Promise::Convergent),
        (has(Effects::NEVER_RETURNS), Promise::NoReturn),
    ];
    promises.into_iter().filter(|row| row.0).for_each(|row| b.promise(*function, row.1));
}

fn suffix(overload: Type<'_>) -> String {
    match overload.kind() {
        TypeKind::Int(bits) => format!(".i{bits}"),
        TypeKind::Vector(lane, lanes) => {
            format!(".v{lanes}{}", suffix(lane).trim_start_matches('.'))
        }
        TypeKind::Struct => overload
            .struct_name()
            .map_or(String::new(), |name| format!(".{}", String::from_utf8_lossy(&name))),
        _ if overload.is_float() => format!(".f{}", overload.bits()),
        _ => String::new(),
    }
}
