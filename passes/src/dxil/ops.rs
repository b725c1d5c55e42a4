//! The one table of DXIL ops. Lowering, the verifier, the flags and the manual all read it.

use dxil_writer::flags::Flags;
use dxil_writer::model::Effect::{self, Any, Reads, Synchronizes};
use dxil_writer::shader::Stage;

use super::signature::Slot::{self, Float, Half, Handle, Loaded, Overload as T, Row, Struct, Void};
use super::signature::{BINDING, Class, PROPERTIES};
use crate::ir::{Intrinsic as I, Type, TypeKind, Value};
use crate::target::Target;

pub struct Op {
    pub code: u32,
    pub name: &'static str,
    pub class: &'static Class,
    pub overloads: Overloads,
    /// The first shader model 6.N that has it.
    pub since: u32,
    /// A bit for each stage that may use it.
    pub stages: u32,
    pub sets: Flags,
    /// The intrinsics that become this op, each with the constants that follow its arguments.
    pub from: &'static [(I, &'static [u32])],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Overloads(u32);

impl Overloads {
    const NAMES: [&str; 9] = ["", "half", "float", "double", "i1", "i16", "i32", "i64", "struct"];

    pub fn allow(self, ty: Type<'_>) -> bool {
        let one = match ty.kind() {
            TypeKind::Void => NONE,
            TypeKind::Half => F16,
            TypeKind::Float => F32,
            TypeKind::Double => F64,
            TypeKind::Int(1) => BOOL,
            TypeKind::Int(16) => W16,
            TypeKind::Int(32) => W32,
            TypeKind::Int(64) => W64,
            TypeKind::Struct => STRUCT,
            _ => 0,
        };
        self.0 & one != 0
    }

    pub fn names(self) -> String {
        let allowed = Self::NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        allowed.map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
    }
}

const NONE: u32 = 1;
const F16: u32 = 1 << 1;
const F32: u32 = 1 << 2;
const F64: u32 = 1 << 3;
const BOOL: u32 = 1 << 4;
const W16: u32 = 1 << 5;
const W32: u32 = 1 << 6;
const W64: u32 = 1 << 7;
const STRUCT: u32 = 1 << 8;
const SHORT_FLOATS: u32 = F16 | F32;
const FLOATS: u32 = F16 | F32 | F64;
const INTS: u32 = W16 | W32 | W64;
const NUMBERS: u32 = FLOATS | INTS;
const TEXELS: u32 = SHORT_FLOATS | W16 | W32;

pub const EVERY_STAGE: u32 = (Stage::Node.bit() << 1) - 1;
pub const GROUP_STAGES: u32 =
    Stage::Compute.bit() | Stage::Mesh.bit() | Stage::Amplification.bit() | Stage::Node.bit();
const QUAD_STAGES: u32 = GROUP_STAGES | Stage::Pixel.bit() | Stage::Library.bit();

const I1: Slot = Slot::Int(1);
const I8: Slot = Slot::Int(8);
const I32: Slot = Slot::Int(32);
const PURE: Effect = Effect::None;

const fn class(
    name: &'static str,
    result: Slot,
    parameters: &'static [Slot],
    effect: Effect,
) -> Class {
    Class { name, result, parameters, effect }
}

const UNARY: Class = class("unary", T, &[T], PURE);
const UNARY_BITS: Class = class("unaryBits", I32, &[T], PURE);
const FLOAT_TEST: Class = class("isSpecialFloat", I1, &[T], PURE);
const BINARY: Class = class("binary", T, &[T, T], PURE);
const TWO_OUTS: Class = class("binaryWithTwoOuts", Struct("twoi32", &[32, 32]), &[T, T], PURE);
const CARRY: Class = class("binaryWithCarryOrBorrow", Struct("i32c", &[32, 1]), &[T, T], PURE);
const TERTIARY: Class = class("tertiary", T, &[T, T, T], PURE);
const DOT4_ADD: Class = class("dot4AddPacked", T, &[T, I32, I32], PURE);

const fn op(
    code: u32,
    name: &'static str,
    class: &'static Class,
    overloads: u32,
    from: &'static [(I, &'static [u32])],
) -> Op {
    let overloads = Overloads(overloads);
    Op { code, name, class, overloads, since: 0, stages: EVERY_STAGE, sets: Flags::NONE, from }
}

impl Op {
    const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    const fn only(self, stages: u32) -> Self {
        Self { stages, ..self }
    }

    const fn sets(self, sets: Flags) -> Self {
        Self { sets, ..self }
    }

    const fn wave(self) -> Self {
        self.sets(Flags::WAVE_OPS)
    }

    const fn derivative(self) -> Self {
        self.only(QUAD_STAGES).sets(Flags::USES_DERIVATIVES)
    }
}

pub const IS_NAN: u32 = 8;
pub const IS_INF: u32 = 9;
pub const IS_FINITE: u32 = 10;
pub const IS_NORMAL: u32 = 11;
pub const CREATE_HANDLE: u32 = 57;
pub const LOAD_ROW: u32 = 59;
pub const BUFFER_LOAD: u32 = 68;
pub const BUFFER_STORE: u32 = 69;
pub const UPDATE_COUNTER: u32 = 70;
pub const CHECK_ACCESS: u32 = 71;
pub const GET_DIMENSIONS: u32 = 72;
pub const ATOMIC_BIN_OP: u32 = 78;
pub const ATOMIC_COMPARE_EXCHANGE: u32 = 79;
pub const BARRIER: u32 = 80;
pub const RAW_LOAD: u32 = 139;
pub const RAW_STORE: u32 = 140;
pub const HANDLE_FOR_LIBRARY: u32 = 160;
pub const ANNOTATE_HANDLE: u32 = 216;
pub const HANDLE_FROM_BINDING: u32 = 217;

/// The mode of the one barrier that needs no thread group.
pub const DEVICE_FENCE: u32 = 2;

/// Sorted by opcode.
#[rustfmt::skip]
pub static OPS: &[Op] = &[
    op(6, "FAbs", &UNARY, FLOATS, &[(I::FAbs, &[])]),
    op(7, "Saturate", &UNARY, FLOATS, &[(I::Saturate, &[])]),
    op(IS_NAN, "IsNaN", &FLOAT_TEST, SHORT_FLOATS, &[(I::IsNan, &[])]),
    op(IS_INF, "IsInf", &FLOAT_TEST, SHORT_FLOATS, &[(I::IsInf, &[])]),
    op(IS_FINITE, "IsFinite", &FLOAT_TEST, SHORT_FLOATS, &[(I::IsFinite, &[])]),
    op(IS_NORMAL, "IsNormal", &FLOAT_TEST, SHORT_FLOATS, &[(I::IsFpClass, &[])]),
    op(12, "Cos", &UNARY, SHORT_FLOATS, &[(I::Cos, &[])]),
    op(13, "Sin", &UNARY, SHORT_FLOATS, &[(I::Sin, &[])]),
    op(14, "Tan", &UNARY, SHORT_FLOATS, &[(I::Tan, &[])]),
    op(15, "ACos", &UNARY, SHORT_FLOATS, &[(I::Acos, &[])]),
    op(16, "ASin", &UNARY, SHORT_FLOATS, &[(I::Asin, &[])]),
    op(17, "ATan", &UNARY, SHORT_FLOATS, &[(I::Atan, &[])]),
    op(18, "HCos", &UNARY, SHORT_FLOATS, &[(I::Cosh, &[])]),
    op(19, "HSin", &UNARY, SHORT_FLOATS, &[(I::Sinh, &[])]),
    op(20, "HTan", &UNARY, SHORT_FLOATS, &[(I::Tanh, &[])]),
    op(21, "Exp2", &UNARY, SHORT_FLOATS, &[(I::Exp2, &[])]),
    op(22, "Frac", &UNARY, SHORT_FLOATS, &[(I::Frac, &[])]),
    op(23, "Log2", &UNARY, SHORT_FLOATS, &[(I::Log2, &[])]),
    op(24, "Sqrt", &UNARY, SHORT_FLOATS, &[(I::Sqrt, &[])]),
    op(25, "RSqrt", &UNARY, SHORT_FLOATS, &[(I::Rsqrt, &[])]),
    op(26, "Round", &UNARY, SHORT_FLOATS, &[(I::RoundEven, &[]), (I::Rint, &[]), (I::NearbyInt, &[])]),
    op(27, "Floor", &UNARY, SHORT_FLOATS, &[(I::Floor, &[])]),
    op(28, "Ceil", &UNARY, SHORT_FLOATS, &[(I::Ceil, &[])]),
    op(29, "Trunc", &UNARY, SHORT_FLOATS, &[(I::Trunc, &[])]),
    op(30, "Rbits", &UNARY, INTS, &[(I::BitReverse, &[])]),
    op(31, "CountBits", &UNARY_BITS, INTS, &[(I::Ctpop, &[])]),
    op(32, "FirstbitLo", &UNARY_BITS, INTS, &[(I::FirstBitLow, &[])]),
    op(33, "FirstbitHi", &UNARY_BITS, INTS, &[(I::FirstBitUHigh, &[])]),
    op(34, "FirstbitSHi", &UNARY_BITS, INTS, &[(I::FirstBitSHigh, &[])]),
    op(35, "FMax", &BINARY, FLOATS, &[(I::MaxNum, &[])]),
    op(36, "FMin", &BINARY, FLOATS, &[(I::MinNum, &[])]),
    op(37, "SMax", &BINARY, INTS, &[(I::SMax, &[])]),
    op(38, "SMin", &BINARY, INTS, &[(I::SMin, &[])]),
    op(39, "UMax", &BINARY, INTS, &[(I::UMax, &[])]),
    op(40, "UMin", &BINARY, INTS, &[(I::UMin, &[])]),
    op(41, "IMul", &TWO_OUTS, W32, &[(I::IMul, &[])]),
    op(42, "UMul", &TWO_OUTS, W32, &[(I::UMul, &[])]),
    op(44, "UAddc", &CARRY, W32, &[(I::UAddOverflow, &[])]),
    op(46, "FMad", &TERTIARY, FLOATS, &[(I::FMulAdd, &[])]),
    op(47, "Fma", &TERTIARY, F64, &[(I::Fma, &[])]).sets(Flags::DOUBLE_EXTENSIONS),
    op(48, "IMad", &TERTIARY, INTS, &[(I::IMad, &[])]),
    op(49, "UMad", &TERTIARY, INTS, &[(I::UMad, &[])]),
    op(54, "Dot2", &class("dot2", T, &[T; 4], PURE), SHORT_FLOATS, &[(I::Dot2, &[])]),
    op(55, "Dot3", &class("dot3", T, &[T; 6], PURE), SHORT_FLOATS, &[(I::Dot3, &[])]),
    op(56, "Dot4", &class("dot4", T, &[T; 8], PURE), SHORT_FLOATS, &[(I::Dot4, &[])]),
    op(CREATE_HANDLE, "CreateHandle", &class("createHandle", Handle, &[I8, I32, I32, I1], Reads), NONE,
        &[(I::HandleFromBinding, &[])]),
    op(LOAD_ROW, "CBufferLoadLegacy", &class("cbufferLoadLegacy", Row, &[Handle, I32], Reads), NUMBERS,
        &[(I::LoadRow2, &[]), (I::LoadRow4, &[]), (I::LoadRow8, &[])]),
    op(BUFFER_LOAD, "BufferLoad", &class("bufferLoad", Loaded, &[Handle, I32, I32], Reads), TEXELS,
        &[(I::LoadTypedBuffer, &[])]),
    op(BUFFER_STORE, "BufferStore", &class("bufferStore", Void, &[Handle, I32, I32, T, T, T, T, I8], Any), TEXELS,
        &[(I::StoreTypedBuffer, &[])]),
    op(UPDATE_COUNTER, "UpdateCounter", &class("bufferUpdateCounter", I32, &[Handle, I8], Any), NONE, &[(I::UpdateCounter, &[])]),
    op(CHECK_ACCESS, "CheckAccessFullyMapped", &class("checkAccessFullyMapped", I1, &[T], Reads), W32, &[])
        .sets(Flags::TILED_RESOURCES),
    op(GET_DIMENSIONS, "GetDimensions", &class("getDimensions", Struct("Dimensions", &[32; 4]), &[Handle, I32], Reads),
        NONE, &[(I::GetDimensionsX, &[])]),
    op(ATOMIC_BIN_OP, "AtomicBinOp", &class("atomicBinOp", T, &[Handle, I32, I32, I32, I32, T], Any), W32 | W64,
        &[(I::AtomicBinOp, &[])]),
    op(ATOMIC_COMPARE_EXCHANGE, "AtomicCompareExchange",
        &class("atomicCompareExchange", T, &[Handle, I32, I32, I32, T, T], Any), W32 | W64,
        &[(I::AtomicCompareExchange, &[])]),
    op(BARRIER, "Barrier", &class("barrier", Void, &[I32], Synchronizes), NONE, &[
        (I::GroupBarrier, &[8]), (I::GroupBarrierSync, &[9]), (I::DeviceBarrier, &[DEVICE_FENCE]),
        (I::DeviceBarrierSync, &[3]), (I::AllBarrier, &[10]), (I::AllBarrierSync, &[11]),
    ]),
    op(82, "Discard", &class("discard", Void, &[I1], Any), NONE, &[(I::Discard, &[])]).only(Stage::Pixel.bit()),
    op(83, "DerivCoarseX", &UNARY, SHORT_FLOATS, &[(I::DdxCoarse, &[])]).derivative(),
    op(84, "DerivCoarseY", &UNARY, SHORT_FLOATS, &[(I::DdyCoarse, &[])]).derivative(),
    op(85, "DerivFineX", &UNARY, SHORT_FLOATS, &[(I::DdxFine, &[])]).derivative(),
    op(86, "DerivFineY", &UNARY, SHORT_FLOATS, &[(I::DdyFine, &[])]).derivative(),
    op(93, "ThreadId", &class("threadId", T, &[I32], PURE), W32, &[(I::ThreadId, &[])]).only(GROUP_STAGES),
    op(94, "GroupId", &class("groupId", T, &[I32], PURE), W32, &[(I::GroupId, &[])]).only(GROUP_STAGES),
    op(95, "ThreadIdInGroup", &class("threadIdInGroup", T, &[I32], PURE), W32, &[(I::ThreadIdInGroup, &[])])
        .only(GROUP_STAGES),
    op(96, "FlattenedThreadIdInGroup", &class("flattenedThreadIdInGroup", T, &[], PURE), W32,
        &[(I::FlattenedThreadIdInGroup, &[])]).only(GROUP_STAGES),
    op(101, "MakeDouble", &class("makeDouble", T, &[I32, I32], PURE), F64, &[(I::AsDouble, &[])]),
    op(102, "SplitDouble", &class("splitDouble", Struct("splitdouble", &[32, 32]), &[T], PURE), F64,
        &[(I::SplitDouble, &[])]),
    op(110, "WaveIsFirstLane", &class("waveIsFirstLane", I1, &[], Any), NONE, &[(I::WaveIsFirstLane, &[])]).wave(),
    op(111, "WaveGetLaneIndex", &class("waveGetLaneIndex", I32, &[], Reads), NONE, &[(I::WaveLaneIndex, &[])]).wave(),
    op(112, "WaveGetLaneCount", &class("waveGetLaneCount", I32, &[], PURE), NONE, &[(I::WaveLaneCount, &[])]).wave(),
    op(113, "WaveActiveAnyTrue", &class("waveAnyTrue", I1, &[I1], Any), NONE, &[(I::WaveAny, &[])]).wave(),
    op(114, "WaveActiveAllTrue", &class("waveAllTrue", I1, &[I1], Any), NONE, &[(I::WaveAll, &[])]).wave(),
    op(115, "WaveActiveAllEqual", &class("waveActiveAllEqual", I1, &[T], Any), NUMBERS | BOOL,
        &[(I::WaveAllEqual, &[])]).wave(),
    op(116, "WaveActiveBallot", &class("waveActiveBallot", Struct("fouri32", &[32; 4]), &[I1], Any), NONE,
        &[(I::WaveBallot, &[])]).wave(),
    op(117, "WaveReadLaneAt", &class("waveReadLaneAt", T, &[T, I32], Any), NUMBERS | BOOL,
        &[(I::WaveReadLane, &[])]).wave(),
    op(118, "WaveReadLaneFirst", &class("waveReadLaneFirst", T, &[T], Any), NUMBERS | BOOL,
        &[(I::WaveReadFirstLane, &[])]).wave(),
    op(119, "WaveActiveOp", &class("waveActiveOp", T, &[T, I8, I8], Any), NUMBERS, &[
        (I::WaveSum, &[0, 0]), (I::WaveUSum, &[0, 1]), (I::WaveProduct, &[1, 0]), (I::WaveUProduct, &[1, 1]),
        (I::WaveMin, &[2, 0]), (I::WaveUMin, &[2, 1]), (I::WaveMax, &[3, 0]), (I::WaveUMax, &[3, 1]),
    ]).wave(),
    op(120, "WaveActiveBit", &class("waveActiveBit", T, &[T, I8], Any), INTS,
        &[(I::WaveAnd, &[0]), (I::WaveOr, &[1]), (I::WaveXor, &[2])]).wave(),
    op(121, "WavePrefixOp", &class("wavePrefixOp", T, &[T, I8, I8], Any), NUMBERS, &[
        (I::WavePrefixSum, &[0, 0]), (I::WavePrefixUSum, &[0, 1]),
        (I::WavePrefixProduct, &[1, 0]), (I::WavePrefixUProduct, &[1, 1]),
    ]).wave(),
    op(122, "QuadReadLaneAt", &class("quadReadLaneAt", T, &[T, I32], Any), NUMBERS | BOOL,
        &[(I::QuadReadLane, &[])]).wave().only(QUAD_STAGES),
    op(123, "QuadOp", &class("quadOp", T, &[T, I8], Any), NUMBERS,
        &[(I::QuadAcrossX, &[0]), (I::QuadAcrossY, &[1]), (I::QuadAcrossDiagonal, &[2])]).wave().only(QUAD_STAGES),
    op(130, "LegacyF32ToF16", &class("legacyF32ToF16", I32, &[Float], PURE), NONE, &[(I::F32ToF16, &[])]),
    op(131, "LegacyF16ToF32", &class("legacyF16ToF32", Float, &[I32], PURE), NONE, &[(I::F16ToF32, &[])]),
    op(135, "WaveAllBitCount", &class("waveAllOp", I32, &[I1], Any), NONE, &[(I::WaveCountBits, &[])]).wave(),
    op(136, "WavePrefixBitCount", &class("wavePrefixOp", I32, &[I1], Any), NONE,
        &[(I::WavePrefixCountBits, &[])]).wave(),
    op(RAW_LOAD, "RawBufferLoad", &class("rawBufferLoad", Loaded, &[Handle, I32, I32, I8, I32], Reads), NUMBERS,
        &[(I::LoadRawBuffer, &[])]).since(2),
    op(RAW_STORE, "RawBufferStore", &class("rawBufferStore", Void, &[Handle, I32, I32, T, T, T, T, I8, I32], Any),
        NUMBERS, &[(I::StoreRawBuffer, &[])]).since(2),
    op(HANDLE_FOR_LIBRARY, "CreateHandleForLib", &class("createHandleForLib", Handle, &[T], Reads), STRUCT,
        &[(I::HandleFromBinding, &[])]).since(3),
    op(162, "Dot2AddHalf", &class("dot2AddHalf", T, &[T, Half, Half, Half, Half], PURE), F32,
        &[(I::Dot2Add, &[])]).since(4),
    op(163, "Dot4AddI8Packed", &DOT4_ADD, W32, &[(I::Dot4AddI8, &[])]).since(4),
    op(164, "Dot4AddU8Packed", &DOT4_ADD, W32, &[(I::Dot4AddU8, &[])]).since(4),
    op(ANNOTATE_HANDLE, "AnnotateHandle", &class("annotateHandle", Handle, &[Handle, PROPERTIES], PURE), NONE, &[])
        .since(6),
    op(HANDLE_FROM_BINDING, "CreateHandleFromBinding",
        &class("createHandleFromBinding", Handle, &[BINDING, I32, I1], PURE), NONE,
        &[(I::HandleFromBinding, &[])]).since(6),
];

impl Op {
    pub fn find(code: u32) -> Option<&'static Self> {
        OPS.binary_search_by_key(&code, |op| op.code).ok().map(|index| &OPS[index])
    }

    /// For one of this module's named opcodes.
    pub fn numbered(code: u32) -> &'static Self {
        Self::find(code).expect("the table has each named opcode")
    }

    /// The first op that an intrinsic becomes, and the constants that follow its arguments.
    pub fn lowering(which: I) -> Option<(&'static Self, &'static [u32])> {
        OPS.iter().find_map(|op| Some((op, op.from.iter().find(|from| from.0 == which)?.1)))
    }

    /// The op that an instruction calls.
    pub fn of_call(call: Value<'_>) -> Option<&'static Self> {
        call.called_function().filter(|callee| callee.name_starts_with(b"dx.op."))?;
        Self::find(call.operand(0).as_u32()?)
    }

    /// Older validators have other ideas of the stages that may use an op.
    pub fn stages_known_to(&self, validator: u32) -> u32 {
        match validator {
            ..5 if self.sets.has(Flags::WAVE_OPS) => EVERY_STAGE,
            ..8 if self.sets.has(Flags::USES_DERIVATIVES) => self.stages & !GROUP_STAGES,
            _ => self.stages,
        }
    }

    /// Why the op cannot be used so, in the words that LLVM's tests match.
    pub fn check(&self, target: Target, stage: Stage, overload: Type<'_>) -> Result<(), Refusal> {
        let is_wide_raw = matches!(self.code, RAW_LOAD | RAW_STORE) && overload.bits() == 64;
        let is_compute_derivative =
            self.sets.has(Flags::USES_DERIVATIVES) && stage == Stage::Compute;
        let needs = |model| format!("`{}` needs shader model 6.{model} here", self.name);
        if target.model < self.since || (is_wide_raw && target.model < 3) {
            let reason = format!("No valid overloads for DXIL version 1.{}", target.model);
            Err(Refusal { reason, help: needs(if is_wide_raw { 3 } else { self.since }) })
        } else if !self.overloads.allow(overload) {
            let help = format!(
                "`{}` has forms for {}, not `{overload}`",
                self.name,
                self.overloads.names()
            );
            Err(Refusal { reason: "Invalid overload type".into(), help })
        } else if self.stages & stage.bit() == 0 {
            let help = format!("`{}` cannot be used in a {} function", self.name, stage.name());
            Err(Refusal { reason: "Invalid stage".into(), help })
        } else if is_compute_derivative && target.model < 6 {
            let reason = format!("No valid stage for DXIL version 1.{}", target.model);
            Err(Refusal { reason, help: needs(6) })
        } else {
            Ok(())
        }
    }
}

pub struct Refusal {
    pub reason: String,
    pub help: String,
}
