//! The families of ops: what each takes, gives and does.

use super::Shape::{self, Double, Float, Half, Loaded, Overload as T, Row, Struct, Void};
use super::{Effects, Family, Operand, Role};
use crate::Kind;
use crate::signature::Side;

const I1: Shape = Shape::Int(1);
const I8: Shape = Shape::Int(8);
const I16: Shape = Shape::Int(16);
const I32: Shape = Shape::Int(32);

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::READS.union(Effects::WRITES);
/// DXIL declares that wave operations touch memory, which keeps them in their order.
const WAVE: Effects = WRITES.union(Effects::CONVERGENT);

/// The op takes derivatives, so it must not move into a branch.
const IN_QUADS: Effects = READS.union(Effects::CONVERGENT);
const BARRIER_EFFECTS: Effects = WAVE.union(Effects::SYNCHRONIZES);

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

const fn word(name: &'static str) -> Operand {
    value(name, I32)
}

const fn float(name: &'static str) -> Operand {
    value(name, Float)
}

const fn sampled_at(axis: usize) -> Operand {
    operand("coordinate", Float, Role::Coordinate(axis))
}

const fn offset(axis: usize) -> Operand {
    operand("offset", I32, Role::Offset(axis))
}

const fn element(side: Side) -> Operand {
    operand("element", I32, Role::Element(side))
}

const fn sampler(compares: Option<bool>) -> Operand {
    operand("sampler", Shape::Handle, Role::Sampler(compares))
}

fn is_sampled(kind: Kind) -> bool {
    kind.is_texture() && !kind.is_multisampled()
}

/// A family that samples: a texture, a sampler, four coordinates, three offsets, and then its own.
macro_rules! sampling {
    ($name:literal, $effects:expr, compares: $compares:literal, $($rest:expr),*) => {
        family($name, Loaded, $effects, &[
            handle(|kind| is_sampled(kind) && !($compares && kind == Kind::Texture3D)),
            sampler(Some($compares)),
            sampled_at(0), sampled_at(1), sampled_at(2), sampled_at(3),
            offset(0), offset(1), offset(2),
            $($rest),*
        ])
    };
}

/// A family that gathers. It has two offsets, which need not be constants.
macro_rules! gathering {
    ($name:literal, compares: $compares:literal $(, $rest:expr)*) => {
        family($name, Loaded, READS, &[
            handle(|kind| is_sampled(kind) && (kind.is_cube() || kind.offsets() == 2)),
            sampler(Some($compares)),
            sampled_at(0), sampled_at(1), sampled_at(2), sampled_at(3),
            operand("offset", I32, Role::GatherOffset(0)), operand("offset", I32, Role::GatherOffset(1)),
            $($rest),*
        ])
    };
}

/// A family that writes sampler feedback.
macro_rules! feedback {
    ($name:literal, $effects:expr, $($rest:expr),*) => {
        family($name, Void, $effects, &[
            handle(Kind::is_feedback), operand("sampled texture", Shape::Handle, Role::AnyHandle), sampler(None),
            float("coordinate"), float("coordinate"), float("coordinate"), float("coordinate"),
            $($rest),*
        ])
    };
}

/// A family whose operands hold a ray: its origin, its start, its direction and its end.
macro_rules! with_ray {
    ($name:literal, $result:expr, $effects:expr, [$($before:expr),*], $role:expr $(, $after:expr)*) => {
        family($name, $result, $effects, &[
            $($before,)*
            operand("origin", Float, $role), operand("origin", Float, $role), operand("origin", Float, $role),
            operand("start", Float, $role),
            operand("direction", Float, $role), operand("direction", Float, $role), operand("direction", Float, $role),
            operand("end", Float, $role),
            $($after),*
        ])
    };
}

const X: Operand = value("value", T);
const CONDITION: Operand = value("condition", I1);
const AXIS: Operand = constant("axis", I32, 0, 2);
const WRITE_MASK: Operand = operand("mask", I8, Role::WriteMask);
const ALIGNMENT: Operand = operand("alignment", I32, Role::Alignment);
const REGISTER: Operand = operand("register", I32, Role::Register);
const NON_UNIFORM: Operand = constant("non-uniform flag", I1, 0, 1);
const SIGNEDNESS: Operand = constant("signedness", I8, 0, 1);
const BUFFER: Operand =
    handle(|kind| matches!(kind, Kind::TypedBuffer | Kind::TBuffer) || kind.is_raw_or_structured());
const RAW: Operand = handle(Kind::is_raw_or_structured);
const BUFFER_OR_TEXTURE: Operand = handle(|kind| kind.is_typed() || kind.is_raw_or_structured());

#[rustfmt::skip]
mod rows {
    use super::*;

    const TEXELS: Operand = handle(|kind| kind.is_texture() && !kind.is_cube());
    const SCENE: Operand = handle(|kind| kind == Kind::AccelerationStructure);
    const CLAMP: Operand = float("clamp");
    const BIAS: Operand = operand("bias", Float, Role::Bias);
    const REFERENCE: Operand = float("reference");
    const GRADIENT: Operand = float("gradient");
    const CHANNEL: Operand = constant("channel", I32, 0, 3);
    const INPUT: Operand = element(Side::Input);
    const ROW: Operand = operand("row", I32, Role::ElementRow);
    const COLUMN: Operand = operand("column", I8, Role::ElementColumn);
    const STREAM: Operand = operand("stream", I8, Role::Stream);
    const THREADS: Operand = word("threads");
    const QUERY: Operand = word("ray query");
    const COMPONENT: Operand = value("component", I8);
    const PAYLOAD: Operand = operand("payload", Shape::Pointer, Role::Defined);
    const HIT: Operand = operand("hit object", Shape::HIT_OBJECT, Role::Defined);
    const NODE: Operand = operand("node", Shape::NODE, Role::Defined);
    const RECORDS: Operand = operand("records", Shape::NODE_RECORDS, Role::Defined);
    const PER_THREAD: Operand = constant("scope", I1, 0, 1);
    const SEMANTICS: Operand = operand("semantics", I32, Role::BarrierSemantics);
    const fn defined(name: &'static str) -> Operand { operand(name, I32, Role::Defined) }
    const fn any_constant(name: &'static str) -> Operand { constant(name, I32, 0, u32::MAX as i64) }

    pub const UNARY: Family = family("unary", T, PURE, &[X]);
    pub const UNARY_BITS: Family = family("unaryBits", Shape::EachLane(32), PURE, &[X]);
    pub const FLOAT_TEST: Family = family("isSpecialFloat", Shape::EachLane(1), PURE, &[X]);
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
    pub const ANNOTATE_HANDLE: Family = family("annotateHandle", Shape::Handle, PURE, &[operand("resource", Shape::Handle, Role::Unannotated), operand("properties", Shape::PROPERTIES, Role::Properties)]);

    pub const LOAD_ROW: Family = family("cbufferLoadLegacy", Row, READS, &[handle(|kind| kind == Kind::CBuffer), operand("row", I32, Role::Inside(16))]);
    pub const BUFFER_LOAD: Family = family("bufferLoad", Loaded, READS, &[BUFFER, at(0), at(1)]);
    pub const BUFFER_STORE: Family = family("bufferStore", Void, WRITES, &[BUFFER, at(0), at(1), stored(0), stored(1), stored(2), stored(3), WRITE_MASK]);
    pub const RAW_LOAD: Family = family("rawBufferLoad", Loaded, READS, &[RAW, at(0), at(1), constant("mask", I8, 1, 15), ALIGNMENT]);
    pub const RAW_STORE: Family = family("rawBufferStore", Void, WRITES, &[RAW, at(0), at(1), stored(0), stored(1), stored(2), stored(3), WRITE_MASK, ALIGNMENT]);
    pub const UPDATE_COUNTER: Family = family("bufferUpdateCounter", I32, WRITES, &[handle(|kind| kind == Kind::StructuredBuffer), operand("step", I8, Role::OneOf(&[1, -1]))]);
    pub const CHECK_ACCESS: Family = family("checkAccessFullyMapped", I1, READS, &[operand("status", T, Role::Status)]);
    pub const GET_DIMENSIONS: Family = family("getDimensions", Struct("Dimensions", &[32; 4]), READS, &[handle(|kind| kind.is_typed() || kind.is_raw_or_structured() || kind == Kind::TBuffer), operand("level", I32, Role::MeasuredLevel)]);
    pub const ATOMIC: Family = family("atomicBinOp", T, WRITES, &[BUFFER_OR_TEXTURE, constant("operation", I32, 0, 8), at(0), at(1), at(2), X]);
    pub const COMPARE_EXCHANGE: Family = family("atomicCompareExchange", T, WRITES, &[BUFFER_OR_TEXTURE, at(0), at(1), at(2), X, X]);

    pub const BARRIER: Family = family("barrier", Void, BARRIER_EFFECTS, &[operand("mode", I32, Role::OneOf(&[2, 3, 4, 5, 8, 9, 10, 11, 12, 13]))]);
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
    pub const WAVE_ALL_EQUAL: Family = family("waveActiveAllEqual", Shape::EachLane(1), WAVE, &[X]);
    pub const WAVE_BALLOT: Family = family("waveActiveBallot", Struct("fouri32", &[32; 4]), WAVE, &[CONDITION]);
    pub const WAVE_READ: Family = family("waveReadLaneAt", T, WAVE, &[X, value("thread", I32)]);
    pub const WAVE_READ_FIRST: Family = family("waveReadLaneFirst", T, WAVE, &[X]);
    pub const WAVE_REDUCE: Family = family("waveActiveOp", T, WAVE, &[X, constant("operation", I8, 0, 3), SIGNEDNESS]);
    pub const WAVE_REDUCE_BITS: Family = family("waveActiveBit", T, WAVE, &[X, constant("operation", I8, 0, 2)]);
    pub const WAVE_PREFIX: Family = family("wavePrefixOp", T, WAVE, &[X, constant("operation", I8, 0, 1), SIGNEDNESS]);
    pub const WAVE_COUNT: Family = family("waveAllOp", I32, WAVE, &[CONDITION]);
    pub const WAVE_PREFIX_COUNT: Family = family("wavePrefixOp", I32, WAVE, &[CONDITION]);
    pub const QUAD_READ: Family = family("quadReadLaneAt", T, WAVE, &[X, value("thread", I32)]);
    pub const QUAD_ACROSS: Family = family("quadOp", T, WAVE, &[X, constant("direction", I8, 0, 2)]);
    pub const QUAD_VOTE: Family = family("quadVote", I1, WAVE, &[X, constant("operation", I8, 0, 1)]);
    pub const WAVE_MATCH: Family = family("waveMatch", Struct("fouri32", &[32; 4]), WAVE, &[X]);
    pub const WAVE_MULTI_PREFIX: Family = family("waveMultiPrefixOp", T, WAVE, &[X, THREADS, THREADS, THREADS, THREADS, constant("operation", I8, 0, 4), SIGNEDNESS]);
    pub const WAVE_MULTI_PREFIX_COUNT: Family = family("waveMultiPrefixBitCount", I32, WAVE, &[CONDITION, THREADS, THREADS, THREADS, THREADS]);

    pub const QUATERNARY: Family = family("quaternary", T, PURE, &[X; 4]);
    pub const PACK: Family = family("pack4x8", I32, PURE, &[constant("mode", I8, 0, 2), X, X, X, X]);
    pub const UNPACK: Family = family("unpack4x8", Shape::Four, PURE, &[constant("mode", I8, 0, 1), word("bytes")]);
    pub const REDUCE: Family = family("vectorReduce", Shape::Lane, PURE, &[X]);
    pub const DOT: Family = family("dot", Shape::Lane, PURE, &[X, X]);
    pub const CYCLE_COUNTER: Family = family("cycleCounterLegacy", Struct("twoi32", &[32, 32]), WRITES, &[]);
    pub const I16_AS_F16: Family = family("bitcastI16toF16", Half, PURE, &[value("value", I16)]);
    pub const F16_AS_I16: Family = family("bitcastF16toI16", I16, PURE, &[value("value", Half)]);
    pub const I32_AS_F32: Family = family("bitcastI32toF32", Float, PURE, &[word("value")]);
    pub const F32_AS_I32: Family = family("bitcastF32toI32", I32, PURE, &[float("value")]);
    pub const I64_AS_F64: Family = family("bitcastI64toF64", Double, PURE, &[value("value", Shape::Int(64))]);
    pub const F64_AS_I64: Family = family("bitcastF64toI64", Shape::Int(64), PURE, &[value("value", Double)]);
    pub const F64_TO_F32: Family = family("legacyDoubleToFloat", Float, PURE, &[value("value", Double)]);
    pub const F64_TO_I32: Family = family("legacyDoubleToSInt32", I32, PURE, &[value("value", Double)]);
    pub const F64_TO_U32: Family = family("legacyDoubleToUInt32", I32, PURE, &[value("value", Double)]);
    pub const REGISTER_LOAD: Family = family("tempRegLoad", T, READS, &[word("register")]);
    pub const REGISTER_STORE: Family = family("tempRegStore", Void, WRITES, &[word("register"), X]);

    pub const HANDLE_FROM_HEAP: Family = family("createHandleFromHeap", Shape::Handle, PURE, &[word("index"), constant("heap", I1, 0, 1), NON_UNIFORM]);
    pub const LOAD_CONSTANT: Family = family("cbufferLoad", T, READS, &[handle(|kind| kind == Kind::CBuffer), operand("offset", I32, Role::Inside(1)), any_constant("alignment")]);
    pub const VECTOR_LOAD: Family = family("rawBufferVectorLoad", Loaded, READS, &[RAW, at(0), at(1), ALIGNMENT]);
    pub const VECTOR_STORE: Family = family("rawBufferVectorStore", Void, WRITES, &[RAW, at(0), at(1), operand("value", T, Role::Defined), ALIGNMENT]);

    pub const TEXTURE_LOAD: Family = family("textureLoad", Loaded, READS, &[TEXELS, operand("level", I32, Role::LoadedLevel), at(0), at(1), at(2), offset(0), offset(1), offset(2)]);
    pub const TEXTURE_STORE: Family = family("textureStore", Void, WRITES, &[TEXELS, at(0), at(1), at(2), stored(0), stored(1), stored(2), stored(3), WRITE_MASK]);
    pub const SAMPLE_STORE: Family = family("textureStoreSample", Void, WRITES, &[handle(Kind::is_multisampled), at(0), at(1), at(2), stored(0), stored(1), stored(2), stored(3), WRITE_MASK, word("sample")]);
    pub const SAMPLE: Family = sampling!("sample", IN_QUADS, compares: false, CLAMP);
    pub const SAMPLE_BIAS: Family = sampling!("sampleBias", IN_QUADS, compares: false, BIAS, CLAMP);
    pub const SAMPLE_LEVEL: Family = sampling!("sampleLevel", READS, compares: false, float("level"));
    pub const SAMPLE_GRADIENT: Family = sampling!("sampleGrad", READS, compares: false, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, CLAMP);
    pub const COMPARE: Family = sampling!("sampleCmp", IN_QUADS, compares: true, REFERENCE, CLAMP);
    pub const COMPARE_BIAS: Family = sampling!("sampleCmpBias", IN_QUADS, compares: true, REFERENCE, BIAS, CLAMP);
    pub const COMPARE_LEVEL_ZERO: Family = sampling!("sampleCmpLevelZero", READS, compares: true, REFERENCE);
    pub const COMPARE_LEVEL: Family = sampling!("sampleCmpLevel", READS, compares: true, REFERENCE, float("level"));
    pub const COMPARE_GRADIENT: Family = sampling!("sampleCmpGrad", READS, compares: true, REFERENCE, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, CLAMP);
    pub const GATHER: Family = gathering!("textureGather", compares: false, CHANNEL);
    pub const GATHER_COMPARE: Family = gathering!("textureGatherCmp", compares: true, CHANNEL, REFERENCE);
    pub const GATHER_RAW: Family = gathering!("textureGatherRaw", compares: false);
    pub const LEVEL_OF_DETAIL: Family = family("calculateLOD", T, IN_QUADS, &[handle(is_sampled), sampler(None), operand("coordinate", T, Role::Direction(0)), operand("coordinate", T, Role::Direction(1)), operand("coordinate", T, Role::Direction(2)), value("clamping", I1)]);
    pub const TEXTURE_SAMPLE_POSITION: Family = family("texture2DMSGetSamplePosition", Shape::Position, READS, &[handle(Kind::is_multisampled), word("sample")]);
    pub const TARGET_SAMPLE_POSITION: Family = family("renderTargetGetSamplePosition", Shape::Position, READS, &[word("sample")]);
    pub const TARGET_SAMPLE_COUNT: Family = family("renderTargetGetSampleCount", I32, READS, &[]);
    pub const FEEDBACK: Family = feedback!("writeSamplerFeedback", WAVE, CLAMP);
    pub const FEEDBACK_BIAS: Family = feedback!("writeSamplerFeedbackBias", WAVE, float("bias"), CLAMP);
    pub const FEEDBACK_LEVEL: Family = feedback!("writeSamplerFeedbackLevel", WRITES, float("level"));
    pub const FEEDBACK_GRADIENT: Family = feedback!("writeSamplerFeedbackGrad", WRITES, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, GRADIENT, CLAMP);

    pub const LOAD_INPUT: Family = family("loadInput", T, PURE, &[INPUT, ROW, COLUMN, operand("vertex", I32, Role::Vertex)]);
    pub const STORE_OUTPUT: Family = family("storeOutput", Void, WRITES, &[element(Side::Output), ROW, COLUMN, X]);
    pub const EVALUATE_SNAPPED: Family = family("evalSnapped", T, Effects::CONVERGENT, &[INPUT, ROW, COLUMN, word("offset"), word("offset")]);
    pub const EVALUATE_SAMPLE: Family = family("evalSampleIndex", T, Effects::CONVERGENT, &[INPUT, ROW, COLUMN, word("sample")]);
    pub const EVALUATE_CENTROID: Family = family("evalCentroid", T, PURE, &[INPUT, ROW, COLUMN]);
    pub const INPUT_AT_VERTEX: Family = family("attributeAtVertex", T, PURE, &[INPUT, ROW, COLUMN, value("vertex", I8)]);
    pub const LOAD_CONTROL_POINT: Family = family("loadOutputControlPoint", T, PURE, &[element(Side::Output), ROW, COLUMN, word("control point")]);
    pub const LOAD_PATCH: Family = family("loadPatchConstant", T, PURE, &[element(Side::Patch), ROW, COLUMN]);
    pub const STORE_PATCH: Family = family("storePatchConstant", Void, WRITES, &[element(Side::Patch), ROW, COLUMN, X]);
    pub const DOMAIN_LOCATION: Family = family("domainLocation", T, PURE, &[operand("axis", I8, Role::DomainAxis)]);
    pub const EMIT: Family = family("emitStream", Void, WRITES, &[STREAM]);
    pub const CUT: Family = family("cutStream", Void, WRITES, &[STREAM]);
    pub const EMIT_THEN_CUT: Family = family("emitThenCutStream", Void, WRITES, &[STREAM]);
    pub const IS_HELPER: Family = family("isHelperLane", T, READS, &[]);

    pub const SET_MESH_COUNTS: Family = family("setMeshOutputCounts", Void, WAVE.union(Effects::UNIQUE), &[word("vertices"), word("primitives")]);
    pub const EMIT_INDICES: Family = family("emitIndices", Void, WRITES, &[word("primitive"), word("vertex"), word("vertex"), word("vertex")]);
    pub const MESH_PAYLOAD: Family = family("getMeshPayload", Shape::Pointer, READS.union(Effects::UNIQUE), &[]);
    pub const STORE_VERTEX: Family = family("storeVertexOutput", Void, WRITES, &[element(Side::Output), ROW, COLUMN, X, word("vertex")]);
    pub const STORE_PRIMITIVE: Family = family("storePrimitiveOutput", Void, WRITES, &[element(Side::Patch), ROW, COLUMN, X, word("primitive")]);
    pub const DISPATCH_MESH: Family = family("dispatchMesh", Void, WAVE.union(Effects::UNIQUE), &[word("groups"), word("groups"), word("groups"), PAYLOAD]);

    pub const RAY_END: Family = family("rayTCurrent", T, READS, &[]);
    pub const IGNORE_HIT: Family = family("ignoreHit", Void, WRITES.union(Effects::NEVER_RETURNS), &[]);
    pub const ACCEPT_HIT: Family = family("acceptHitAndEndSearch", Void, WRITES.union(Effects::NEVER_RETURNS), &[]);
    pub const TRACE_RAY: Family = with_ray!("traceRay", Void, WRITES, [SCENE, word("flags"), word("mask"), word("hit group"), word("multiplier"), word("miss shader")], Role::Value, PAYLOAD);
    pub const REPORT_HIT: Family = family("reportHit", I1, WRITES, &[float("distance"), word("kind"), PAYLOAD]);
    pub const CALL_SHADER: Family = family("callShader", Void, WRITES, &[word("shader"), PAYLOAD]);

    pub const NEW_QUERY: Family = family("allocateRayQuery", I32, WRITES, &[any_constant("flags")]);
    pub const NEW_QUERY_2: Family = family("allocateRayQuery2", I32, WRITES, &[any_constant("flags"), any_constant("query flags")]);
    pub const QUERY_TRACE: Family = with_ray!("rayQuery_TraceRayInline", Void, WRITES, [QUERY, SCENE, word("flags"), word("mask")], Role::Value);
    pub const QUERY_PROCEED: Family = family("rayQuery_Proceed", T, WRITES, &[QUERY]);
    pub const QUERY_ABORT: Family = family("rayQuery_Abort", Void, WRITES, &[QUERY]);
    pub const QUERY_COMMIT_TRIANGLE: Family = family("rayQuery_CommitNonOpaqueTriangleHit", Void, WRITES, &[QUERY]);
    pub const QUERY_COMMIT_PROCEDURAL: Family = family("rayQuery_CommitProceduralPrimitiveHit", Void, WRITES, &[QUERY, float("distance")]);
    pub const QUERY_SCALAR: Family = family("rayQuery_StateScalar", T, READS, &[QUERY]);
    pub const QUERY_VECTOR: Family = family("rayQuery_StateVector", T, READS, &[QUERY, COMPONENT]);
    pub const QUERY_MATRIX: Family = family("rayQuery_StateMatrix", T, READS, &[QUERY, word("row"), COMPONENT]);

    pub const HIT_TRACE: Family = with_ray!("hitObject_TraceRay", Shape::HIT_OBJECT, WRITES, [SCENE, defined("flags"), defined("mask"), defined("hit group"), defined("multiplier"), defined("miss shader")], Role::Defined, PAYLOAD);
    pub const HIT_FROM_QUERY: Family = family("hitObject_FromRayQuery", Shape::HIT_OBJECT, READS, &[defined("ray query")]);
    pub const HIT_WITH_ATTRIBUTES: Family = family("hitObject_FromRayQueryWithAttrs", Shape::HIT_OBJECT, READS, &[defined("ray query"), defined("kind"), PAYLOAD]);
    pub const HIT_MISS: Family = with_ray!("hitObject_MakeMiss", Shape::HIT_OBJECT, PURE, [defined("flags"), defined("miss shader")], Role::Value);
    pub const HIT_NOTHING: Family = family("hitObject_MakeNop", Shape::HIT_OBJECT, PURE, &[]);
    pub const HIT_INVOKE: Family = family("hitObject_Invoke", Void, WRITES, &[HIT, PAYLOAD]);
    pub const REORDER: Family = family("maybeReorderThread", Void, WAVE, &[HIT, word("hint"), defined("number of bits")]);
    pub const HIT_SCALAR: Family = family("hitObject_StateScalar", T, PURE, &[HIT]);
    pub const HIT_VECTOR: Family = family("hitObject_StateVector", T, PURE, &[HIT, constant("component", I32, 0, 2)]);
    pub const HIT_MATRIX: Family = family("hitObject_StateMatrix", T, PURE, &[HIT, constant("row", I32, 0, 2), constant("column", I32, 0, 3)]);
    pub const HIT_SET_RECORD: Family = family("hitObject_SetShaderTableIndex", Shape::HIT_OBJECT, PURE, &[HIT, defined("index")]);
    pub const HIT_LOAD_CONSTANT: Family = family("hitObject_LoadLocalRootTableConstant", I32, READS, &[HIT, operand("offset", I32, Role::WholeWords)]);
    pub const HIT_ATTRIBUTES: Family = family("hitObject_Attributes", Void, WRITES, &[HIT, PAYLOAD]);

    pub const BARRIER_BY_TYPE: Family = family("barrierByMemoryType", Void, BARRIER_EFFECTS, &[constant("memory", I32, 0, 15), SEMANTICS]);
    pub const BARRIER_BY_RESOURCE: Family = family("barrierByMemoryHandle", Void, BARRIER_EFFECTS, &[operand("resource", Shape::Handle, Role::AnyHandle), SEMANTICS]);
    pub const BARRIER_BY_RECORDS: Family = family("barrierByNodeRecordHandle", Void, BARRIER_EFFECTS, &[RECORDS, SEMANTICS]);
    pub const NEW_RECORDS: Family = family("allocateNodeOutputRecords", Shape::NODE_RECORDS, WAVE, &[NODE, word("count"), PER_THREAD]);
    pub const RECORD_POINTER: Family = family("getNodeRecordPtr", Shape::Pointer, PURE, &[RECORDS, word("index")]);
    pub const COUNT_OUTPUTS: Family = family("incrementOutputCount", Void, WAVE, &[NODE, word("count"), PER_THREAD]);
    pub const COMPLETE_OUTPUT: Family = family("outputComplete", Void, WAVE, &[RECORDS]);
    pub const RECORD_COUNT: Family = family("getInputRecordCount", I32, READS, &[RECORDS]);
    pub const FINISH_SHARING: Family = family("finishedCrossGroupSharing", I1, WAVE, &[RECORDS]);
    pub const OUTPUT_NODE: Family = family("createNodeOutputHandle", Shape::NODE, PURE, &[any_constant("output")]);
    pub const INDEX_NODE: Family = family("indexNodeHandle", Shape::NODE, PURE, &[NODE, word("index")]);
    pub const ANNOTATE_NODE: Family = family("annotateNodeHandle", Shape::NODE, PURE, &[NODE, operand("properties", Struct("NodeInfo", &[32, 32]), Role::Fixed)]);
    pub const INPUT_RECORDS: Family = family("createNodeInputRecordHandle", Shape::NODE_RECORDS, PURE, &[any_constant("input")]);
    pub const ANNOTATE_RECORDS: Family = family("annotateNodeRecordHandle", Shape::NODE_RECORDS, PURE, &[RECORDS, operand("properties", Struct("NodeRecordInfo", &[32, 32]), Role::Fixed)]);
    pub const NODE_IS_VALID: Family = family("nodeOutputIsValid", I1, READS, &[NODE]);
    pub const RECURSION_LEFT: Family = family("getRemainingRecursionLevels", I32, READS, &[]);

    /// The families of one op that reads a system value, a component of one, or a cell of one.
    pub const fn scalar(name: &'static str) -> Family { family(name, T, PURE, &[]) }
    pub const fn vector(name: &'static str) -> Family { family(name, T, PURE, &[COMPONENT]) }
    pub const fn matrix(name: &'static str) -> Family { family(name, T, PURE, CELL) }
    const CELL: &[Operand] = &[word("row"), COMPONENT];
}
pub use rows::*;
