//! The one table of DXIL's ops, sorted by opcode.

use super::families::*;
use super::{Effects, Family, Op, Overloads};
use crate::{Flags, Stage, Stages};

const VOID: Overloads = Overloads::VOID;
const FLOAT: Overloads = Overloads::FLOAT;
const DOUBLE: Overloads = Overloads::DOUBLE;
const I32: Overloads = Overloads::I32;
const STRUCT: Overloads = Overloads::STRUCT;
const SHORT_FLOATS: Overloads = Overloads::HALF.union(FLOAT);
const FLOATS: Overloads = SHORT_FLOATS.union(DOUBLE);
const WORDS: Overloads = I32.union(Overloads::I64);
const INTS: Overloads = WORDS.union(Overloads::I16);
const NUMBERS: Overloads = FLOATS.union(INTS);
const SCALARS: Overloads = NUMBERS.union(Overloads::I1);
const TEXELS: Overloads = SHORT_FLOATS.union(Overloads::I16).union(I32);

/// Defines [`Opcode`] and [`OPS`] from one list.
macro_rules! ops {
    ($($name:ident = $code:literal: $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($name = $code),* }

        pub static OPS: &[Op] = &[$(Op { code: Opcode::$name, name: stringify!($name), ..$row }),*];
    };
}

ops! {
    FAbs = 6: op(&UNARY, FLOATS),
    Saturate = 7: op(&UNARY, FLOATS),
    IsNaN = 8: op(&FLOAT_TEST, SHORT_FLOATS),
    IsInf = 9: op(&FLOAT_TEST, SHORT_FLOATS),
    IsFinite = 10: op(&FLOAT_TEST, SHORT_FLOATS),
    IsNormal = 11: op(&FLOAT_TEST, SHORT_FLOATS),
    Cos = 12: op(&UNARY, SHORT_FLOATS),
    Sin = 13: op(&UNARY, SHORT_FLOATS),
    Tan = 14: op(&UNARY, SHORT_FLOATS),
    ACos = 15: op(&UNARY, SHORT_FLOATS),
    ASin = 16: op(&UNARY, SHORT_FLOATS),
    ATan = 17: op(&UNARY, SHORT_FLOATS),
    HCos = 18: op(&UNARY, SHORT_FLOATS),
    HSin = 19: op(&UNARY, SHORT_FLOATS),
    HTan = 20: op(&UNARY, SHORT_FLOATS),
    Exp2 = 21: op(&UNARY, SHORT_FLOATS),
    Frac = 22: op(&UNARY, SHORT_FLOATS),
    Log2 = 23: op(&UNARY, SHORT_FLOATS),
    Sqrt = 24: op(&UNARY, SHORT_FLOATS),
    RSqrt = 25: op(&UNARY, SHORT_FLOATS),
    Round = 26: op(&UNARY, SHORT_FLOATS),
    Floor = 27: op(&UNARY, SHORT_FLOATS),
    Ceil = 28: op(&UNARY, SHORT_FLOATS),
    Trunc = 29: op(&UNARY, SHORT_FLOATS),
    Rbits = 30: op(&UNARY, INTS),
    CountBits = 31: op(&UNARY_BITS, INTS),
    FirstbitLo = 32: op(&UNARY_BITS, INTS),
    FirstbitHi = 33: op(&UNARY_BITS, INTS),
    FirstbitSHi = 34: op(&UNARY_BITS, INTS),
    FMax = 35: op(&BINARY, FLOATS),
    FMin = 36: op(&BINARY, FLOATS),
    SMax = 37: op(&BINARY, INTS),
    SMin = 38: op(&BINARY, INTS),
    UMax = 39: op(&BINARY, INTS),
    UMin = 40: op(&BINARY, INTS),
    IMul = 41: op(&TWO_OUTS, I32),
    UMul = 42: op(&TWO_OUTS, I32),
    UAddc = 44: op(&CARRY, I32),
    FMad = 46: op(&TERTIARY, FLOATS),
    Fma = 47: op(&TERTIARY, DOUBLE).sets(Flags::DOUBLE_EXTENSIONS),
    IMad = 48: op(&TERTIARY, INTS),
    UMad = 49: op(&TERTIARY, INTS),
    Msad = 50: op(&TERTIARY, I32).sets(Flags::MSAD),
    Dot2 = 54: op(&DOT2, SHORT_FLOATS),
    Dot3 = 55: op(&DOT3, SHORT_FLOATS),
    Dot4 = 56: op(&DOT4, SHORT_FLOATS),
    CreateHandle = 57: op(&CREATE_HANDLE, VOID),
    CBufferLoadLegacy = 59: op(&LOAD_ROW, NUMBERS),
    BufferLoad = 68: op(&BUFFER_LOAD, TEXELS),
    BufferStore = 69: op(&BUFFER_STORE, TEXELS),
    UpdateCounter = 70: op(&UPDATE_COUNTER, VOID),
    CheckAccessFullyMapped = 71: op(&CHECK_ACCESS, I32).sets(Flags::TILED_RESOURCES),
    GetDimensions = 72: op(&GET_DIMENSIONS, VOID),
    AtomicBinOp = 78: op(&ATOMIC, WORDS),
    AtomicCompareExchange = 79: op(&COMPARE_EXCHANGE, WORDS),
    Barrier = 80: op(&BARRIER, VOID),
    Discard = 82: op(&DISCARD, VOID).only(Stage::Pixel.alone()),
    DerivCoarseX = 83: op(&UNARY, SHORT_FLOATS).derivative(),
    DerivCoarseY = 84: op(&UNARY, SHORT_FLOATS).derivative(),
    DerivFineX = 85: op(&UNARY, SHORT_FLOATS).derivative(),
    DerivFineY = 86: op(&UNARY, SHORT_FLOATS).derivative(),
    ThreadId = 93: op(&THREAD_ID, I32).only(Stages::WITH_GROUPS),
    GroupId = 94: op(&GROUP_ID, I32).only(Stages::WITH_GROUPS),
    ThreadIdInGroup = 95: op(&THREAD_ID_IN_GROUP, I32).only(Stages::WITH_GROUPS),
    FlattenedThreadIdInGroup = 96: op(&FLATTENED_THREAD_ID, I32).only(Stages::WITH_GROUPS),
    MakeDouble = 101: op(&MAKE_DOUBLE, DOUBLE),
    SplitDouble = 102: op(&SPLIT_DOUBLE, DOUBLE),
    WaveIsFirstLane = 110: op(&WAVE_IS_FIRST, VOID).wave(),
    WaveGetLaneIndex = 111: op(&WAVE_INDEX, VOID).wave(),
    WaveGetLaneCount = 112: op(&WAVE_SIZE, VOID).wave(),
    WaveActiveAnyTrue = 113: op(&WAVE_ANY, VOID).wave(),
    WaveActiveAllTrue = 114: op(&WAVE_ALL, VOID).wave(),
    WaveActiveAllEqual = 115: op(&WAVE_ALL_EQUAL, SCALARS).wave(),
    WaveActiveBallot = 116: op(&WAVE_BALLOT, VOID).wave(),
    WaveReadLaneAt = 117: op(&WAVE_READ, SCALARS).wave(),
    WaveReadLaneFirst = 118: op(&WAVE_READ_FIRST, SCALARS).wave(),
    WaveActiveOp = 119: op(&WAVE_REDUCE, NUMBERS).wave(),
    WaveActiveBit = 120: op(&WAVE_REDUCE_BITS, INTS).wave(),
    WavePrefixOp = 121: op(&WAVE_PREFIX, NUMBERS).wave(),
    QuadReadLaneAt = 122: op(&QUAD_READ, SCALARS).wave().only(Stages::WITH_QUADS),
    QuadOp = 123: op(&QUAD_ACROSS, NUMBERS).wave().only(Stages::WITH_QUADS),
    LegacyF32ToF16 = 130: op(&F32_TO_F16, VOID),
    LegacyF16ToF32 = 131: op(&F16_TO_F32, VOID),
    WaveAllBitCount = 135: op(&WAVE_COUNT, VOID).wave(),
    WavePrefixBitCount = 136: op(&WAVE_PREFIX_COUNT, VOID).wave(),
    RawBufferLoad = 139: op(&RAW_LOAD, NUMBERS).since(2),
    RawBufferStore = 140: op(&RAW_STORE, NUMBERS).since(2),
    CreateHandleForLib = 160: op(&HANDLE_FOR_LIBRARY, STRUCT).since(3),
    Dot2AddHalf = 162: op(&DOT2_ADD, FLOAT).since(4),
    Dot4AddI8Packed = 163: op(&DOT4_ADD, I32).since(4),
    Dot4AddU8Packed = 164: op(&DOT4_ADD, I32).since(4),
    WaveMatch = 165: op(&WAVE_MATCH, NUMBERS).wave().since(5),
    WaveMultiPrefixOp = 166: op(&WAVE_MULTI_PREFIX, NUMBERS).wave().since(5),
    WaveMultiPrefixBitCount = 167: op(&WAVE_MULTI_PREFIX_COUNT, VOID).wave().since(5),
    AnnotateHandle = 216: op(&ANNOTATE_HANDLE, VOID).since(6),
    CreateHandleFromBinding = 217: op(&HANDLE_FROM_BINDING, VOID).since(6),
    Pack4x8 = 220: op(&PACK, I32.union(Overloads::I16)).since(6),
    QuadVote = 222: op(&QUAD_VOTE, Overloads::I1).wave().since(7),
}

/// An op of every stage and shader model. `ops!` fills in its code and name.
const fn op(family: &'static Family, overloads: Overloads) -> Op {
    let (code, name, effects) = (Opcode::FAbs, "", family.effects);
    Op {
        code,
        name,
        family,
        overloads,
        effects,
        since: 0,
        stages: Stages::EVERY,
        sets: Flags::empty(),
    }
}

impl Op {
    const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    const fn only(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    const fn sets(self, flags: Flags) -> Self {
        Self { sets: self.sets.union(flags), ..self }
    }

    const fn wave(self) -> Self {
        self.sets(Flags::WAVE_OPS)
    }

    const fn derivative(self) -> Self {
        let effects = self.effects.union(Effects::CONVERGENT).union(Effects::DERIVATIVES);
        Self { effects, ..self }.only(Stages::WITH_QUADS).sets(Flags::USES_DERIVATIVES)
    }
}
