//! The families of ops: what each takes, gives and does.

use super::Shape::{self, Float, Half, Loaded, Overload as T, Row, Struct, Void};
use super::{Effects, Family, Operand, Role};
use crate::Kind;

const I1: Shape = Shape::Int(1);
const I8: Shape = Shape::Int(8);
const I32: Shape = Shape::Int(32);

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::READS.union(Effects::WRITES);
/// DXIL declares that wave operations touch memory, which keeps them in their order.
const WAVE: Effects = WRITES.union(Effects::CONVERGENT);

const fn family(
    name: &'static str,
    result: Shape,
    effects: Effects,
    operands: &'static [Operand],
) -> Family {
    Family { name, result, operands, effects }
}

const fn operand(name: &'static str, shape: Shape, role: Role) -> Operand {
    Operand { name, shape, role }
}

const fn value(name: &'static str, shape: Shape) -> Operand {
    operand(name, shape, Role::Value)
}

const fn constant(name: &'static str, shape: Shape, least: i64, most: i64) -> Operand {
    operand(name, shape, Role::Constant(least, most))
}

const fn handle(kinds: fn(Kind) -> bool) -> Operand {
    operand("resource", Shape::Handle, Role::Handle(kinds))
}

const fn at(axis: usize) -> Operand {
    operand("coordinate", I32, Role::Coordinate(axis))
}

const fn stored(component: u32) -> Operand {
    operand("value", T, Role::Stored(component))
}

const X: Operand = value("value", T);
const CONDITION: Operand = value("condition", I1);
const AXIS: Operand = constant("axis", I32, 0, 2);
const WRITE_MASK: Operand = operand("mask", I8, Role::WriteMask);
const ALIGNMENT: Operand = operand("alignment", I32, Role::Alignment);
const REGISTER: Operand = operand("register", I32, Role::Register);
const NON_UNIFORM: Operand = constant("non-uniform flag", I1, 0, 1);
const SIGNEDNESS: Operand = constant("signedness", I8, 0, 1);
const BUFFER: Operand = handle(|kind| kind == Kind::TypedBuffer || kind.is_raw_or_structured());
const RAW: Operand = handle(Kind::is_raw_or_structured);
const BUFFER_OR_TEXTURE: Operand = handle(|kind| kind.is_typed() || kind.is_raw_or_structured());

#[rustfmt::skip]
mod rows {
    use super::*;

    pub const UNARY: Family = family("unary", T, PURE, &[X]);
    pub const UNARY_BITS: Family = family("unaryBits", I32, PURE, &[X]);
    pub const FLOAT_TEST: Family = family("isSpecialFloat", I1, PURE, &[X]);
    pub const BINARY: Family = family("binary", T, PURE, &[X, X]);
    pub const TWO_OUTS: Family = family("binaryWithTwoOuts", Struct("twoi32", &[32, 32]), PURE, &[X, X]);
    pub const CARRY: Family = family("binaryWithCarryOrBorrow", Struct("i32c", &[32, 1]), PURE, &[X, X]);
    pub const TERTIARY: Family = family("tertiary", T, PURE, &[X; 3]);
    pub const DOT2: Family = family("dot2", T, PURE, &[X; 4]);
    pub const DOT3: Family = family("dot3", T, PURE, &[X; 6]);
    pub const DOT4: Family = family("dot4", T, PURE, &[X; 8]);
    pub const DOT2_ADD: Family = family("dot2AddHalf", T, PURE, &[X, value("factor", Half), value("factor", Half), value("factor", Half), value("factor", Half)]);
    pub const DOT4_ADD: Family = family("dot4AddPacked", T, PURE, &[X, value("bytes", I32), value("bytes", I32)]);
    pub const MAKE_DOUBLE: Family = family("makeDouble", T, PURE, &[value("low word", I32), value("high word", I32)]);
    pub const SPLIT_DOUBLE: Family = family("splitDouble", Struct("splitdouble", &[32, 32]), PURE, &[X]);
    pub const F32_TO_F16: Family = family("legacyF32ToF16", I32, PURE, &[value("value", Float)]);
    pub const F16_TO_F32: Family = family("legacyF16ToF32", Float, PURE, &[value("value", I32)]);

    pub const CREATE_HANDLE: Family = family("createHandle", Shape::Handle, READS, &[constant("class", I8, 0, 3), constant("id", I32, 0, u32::MAX as i64), REGISTER, NON_UNIFORM]);
    pub const HANDLE_FOR_LIBRARY: Family = family("createHandleForLib", Shape::Handle, READS, &[value("symbol", T)]);
    pub const HANDLE_FROM_BINDING: Family = family("createHandleFromBinding", Shape::Handle, PURE, &[operand("binding", Shape::BINDING, Role::Binding), REGISTER, NON_UNIFORM]);
    pub const ANNOTATE_HANDLE: Family = family("annotateHandle", Shape::Handle, PURE, &[handle(|_| true), operand("properties", Shape::PROPERTIES, Role::Properties)]);

    pub const LOAD_ROW: Family = family("cbufferLoadLegacy", Row, READS, &[handle(|kind| kind == Kind::CBuffer), operand("row", I32, Role::Row)]);
    pub const BUFFER_LOAD: Family = family("bufferLoad", Loaded, READS, &[BUFFER, at(0), at(1)]);
    pub const BUFFER_STORE: Family = family("bufferStore", Void, WRITES, &[BUFFER, at(0), at(1), stored(0), stored(1), stored(2), stored(3), WRITE_MASK]);
    pub const RAW_LOAD: Family = family("rawBufferLoad", Loaded, READS, &[RAW, at(0), at(1), constant("mask", I8, 1, 15), ALIGNMENT]);
    pub const RAW_STORE: Family = family("rawBufferStore", Void, WRITES, &[RAW, at(0), at(1), stored(0), stored(1), stored(2), stored(3), WRITE_MASK, ALIGNMENT]);
    pub const UPDATE_COUNTER: Family = family("bufferUpdateCounter", I32, WRITES, &[handle(|kind| kind == Kind::StructuredBuffer), operand("step", I8, Role::OneOf(&[1, -1]))]);
    pub const CHECK_ACCESS: Family = family("checkAccessFullyMapped", I1, READS, &[operand("status", T, Role::Status)]);
    pub const GET_DIMENSIONS: Family = family("getDimensions", Struct("Dimensions", &[32; 4]), READS, &[BUFFER_OR_TEXTURE, operand("level", I32, Role::Optional)]);
    pub const ATOMIC: Family = family("atomicBinOp", T, WRITES, &[BUFFER_OR_TEXTURE, constant("operation", I32, 0, 8), at(0), at(1), at(2), X]);
    pub const COMPARE_EXCHANGE: Family = family("atomicCompareExchange", T, WRITES, &[BUFFER_OR_TEXTURE, at(0), at(1), at(2), X, X]);

    pub const BARRIER: Family = family("barrier", Void, WAVE.union(Effects::SYNCHRONIZES), &[operand("mode", I32, Role::OneOf(&[2, 3, 4, 5, 8, 9, 10, 11, 12, 13]))]);
    pub const DISCARD: Family = family("discard", Void, WRITES, &[CONDITION]);
    pub const THREAD_ID: Family = family("threadId", T, PURE, &[AXIS]);
    pub const GROUP_ID: Family = family("groupId", T, PURE, &[AXIS]);
    pub const THREAD_ID_IN_GROUP: Family = family("threadIdInGroup", T, PURE, &[AXIS]);
    pub const FLATTENED_THREAD_ID: Family = family("flattenedThreadIdInGroup", T, PURE, &[]);

    pub const WAVE_IS_FIRST: Family = family("waveIsFirstLane", I1, WAVE, &[]);
    pub const WAVE_INDEX: Family = family("waveGetLaneIndex", I32, READS.union(Effects::CONVERGENT), &[]);
    pub const WAVE_SIZE: Family = family("waveGetLaneCount", I32, Effects::CONVERGENT, &[]);
    pub const WAVE_ANY: Family = family("waveAnyTrue", I1, WAVE, &[CONDITION]);
    pub const WAVE_ALL: Family = family("waveAllTrue", I1, WAVE, &[CONDITION]);
    pub const WAVE_ALL_EQUAL: Family = family("waveActiveAllEqual", I1, WAVE, &[X]);
    pub const WAVE_BALLOT: Family = family("waveActiveBallot", Struct("fouri32", &[32; 4]), WAVE, &[CONDITION]);
    pub const WAVE_READ: Family = family("waveReadLaneAt", T, WAVE, &[X, value("thread", I32)]);
    pub const WAVE_READ_FIRST: Family = family("waveReadLaneFirst", T, WAVE, &[X]);
    pub const WAVE_REDUCE: Family = family("waveActiveOp", T, WAVE, &[X, constant("operation", I8, 0, 3), SIGNEDNESS]);
    pub const WAVE_REDUCE_BITS: Family = family("waveActiveBit", T, WAVE, &[X, constant("operation", I8, 0, 2)]);
    pub const WAVE_PREFIX: Family = family("wavePrefixOp", T, WAVE, &[X, constant("operation", I8, 0, 1), SIGNEDNESS]);
    pub const WAVE_COUNT: Family = family("waveAllOp", I32, WAVE, &[CONDITION]);
    pub const WAVE_PREFIX_COUNT: Family = family("wavePrefixOp", I32, WAVE, &[CONDITION]);
    const LANES: Operand = value("lanes", I32);
    pub const WAVE_MATCH: Family = family("waveMatch", Struct("fouri32", &[32; 4]), WAVE, &[X]);
    pub const WAVE_MULTI_PREFIX: Family = family("waveMultiPrefixOp", T, WAVE, &[X, LANES, LANES, LANES, LANES, constant("operation", I8, 0, 4), SIGNEDNESS]);
    pub const WAVE_MULTI_PREFIX_COUNT: Family = family("waveMultiPrefixBitCount", I32, WAVE, &[CONDITION, LANES, LANES, LANES, LANES]);
    pub const QUAD_VOTE: Family = family("quadVote", I1, WAVE, &[X, constant("operation", I8, 0, 1)]);
    pub const PACK: Family = family("pack4x8", I32, PURE, &[constant("mode", I8, 0, 2), X, X, X, X]);
    pub const QUAD_READ: Family = family("quadReadLaneAt", T, WAVE, &[X, value("thread", I32)]);
    pub const QUAD_ACROSS: Family = family("quadOp", T, WAVE, &[X, constant("direction", I8, 0, 2)]);
}
pub use rows::*;
