//! The one table of DXIL's ops, sorted by opcode.

use super::families::*;
use super::{Effects, Family, Op, Overloads};
use crate::Stage::*;
use crate::{Flags, Stages};

const VOID: Overloads = Overloads::VOID;
const FLOAT: Overloads = Overloads::FLOAT;
const DOUBLE: Overloads = Overloads::DOUBLE;
const I32: Overloads = Overloads::I32;
const BOOL: Overloads = Overloads::I1;
const POINTER: Overloads = Overloads::POINTER;
const STRUCT: Overloads = Overloads::STRUCT;
const SHORT_FLOATS: Overloads = Overloads::HALF.union(FLOAT);
const FLOATS: Overloads = SHORT_FLOATS.union(DOUBLE);
const WORDS: Overloads = I32.union(Overloads::I64);
const INTS: Overloads = WORDS.union(Overloads::I16);
const NUMBERS: Overloads = FLOATS.union(INTS);
const SCALARS: Overloads = NUMBERS.union(Overloads::I1);
const TEXELS: Overloads = SHORT_FLOATS.union(Overloads::I16).union(I32);

const PIXEL: Stages = Pixel.alone();
const GEOMETRY: Stages = Geometry.alone();
const TESSELLATION: Stages = Stages::of(&[Hull, Domain]);
const WITH_VIEWS: Stages = Stages::of(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]);
const AT_HIT: Stages = Stages::of(&[Library, Intersection, AnyHit, ClosestHit]);
const ON_RAY: Stages = AT_HIT.union(Miss.alone());
/// The stages that may send a ray.
const TRACING: Stages = Stages::of(&[Library, RayGeneration, ClosestHit, Miss]);
const RAY_TRACING: Stages = Stages::RAY_TRACING.union(Library.alone());

/// Defines [`Opcode`] and [`OPS`] from one list.
macro_rules! ops {
    ($($name:ident = $code:literal: $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($name = $code),* }

        pub static OPS: &[Op] = &[$(Op { code: Opcode::$name, name: stringify!($name), ..$row }),*];
    };
}

ops! {
    TempRegLoad = 0: op(&REGISTER_LOAD, TEXELS),
    TempRegStore = 1: op(&REGISTER_STORE, TEXELS),
    LoadInput = 4: op(&LOAD_INPUT, TEXELS),
    StoreOutput = 5: op(&STORE_OUTPUT, TEXELS),
    FAbs = 6: op(&UNARY, FLOATS).vectors(),
    Saturate = 7: op(&UNARY, FLOATS).vectors(),
    IsNaN = 8: op(&FLOAT_TEST, SHORT_FLOATS).vectors(),
    IsInf = 9: op(&FLOAT_TEST, SHORT_FLOATS).vectors(),
    IsFinite = 10: op(&FLOAT_TEST, SHORT_FLOATS).vectors(),
    IsNormal = 11: op(&FLOAT_TEST, SHORT_FLOATS).vectors(),
    Cos = 12: op(&UNARY, SHORT_FLOATS).vectors(),
    Sin = 13: op(&UNARY, SHORT_FLOATS).vectors(),
    Tan = 14: op(&UNARY, SHORT_FLOATS).vectors(),
    ACos = 15: op(&UNARY, SHORT_FLOATS).vectors(),
    ASin = 16: op(&UNARY, SHORT_FLOATS).vectors(),
    ATan = 17: op(&UNARY, SHORT_FLOATS).vectors(),
    HCos = 18: op(&UNARY, SHORT_FLOATS).vectors(),
    HSin = 19: op(&UNARY, SHORT_FLOATS).vectors(),
    HTan = 20: op(&UNARY, SHORT_FLOATS).vectors(),
    Exp2 = 21: op(&UNARY, SHORT_FLOATS).vectors(),
    Frac = 22: op(&UNARY, SHORT_FLOATS).vectors(),
    Log2 = 23: op(&UNARY, SHORT_FLOATS).vectors(),
    Sqrt = 24: op(&UNARY, SHORT_FLOATS).vectors(),
    RSqrt = 25: op(&UNARY, SHORT_FLOATS).vectors(),
    Round = 26: op(&UNARY, SHORT_FLOATS).vectors(),
    Floor = 27: op(&UNARY, SHORT_FLOATS).vectors(),
    Ceil = 28: op(&UNARY, SHORT_FLOATS).vectors(),
    Trunc = 29: op(&UNARY, SHORT_FLOATS).vectors(),
    Rbits = 30: op(&UNARY, INTS).vectors(),
    CountBits = 31: op(&UNARY_BITS, INTS).vectors(),
    FirstbitLo = 32: op(&UNARY_BITS, INTS).vectors(),
    FirstbitHi = 33: op(&UNARY_BITS, INTS).vectors(),
    FirstbitSHi = 34: op(&UNARY_BITS, INTS).vectors(),
    FMax = 35: op(&BINARY, FLOATS).vectors(),
    FMin = 36: op(&BINARY, FLOATS).vectors(),
    SMax = 37: op(&BINARY, INTS).vectors(),
    SMin = 38: op(&BINARY, INTS).vectors(),
    UMax = 39: op(&BINARY, INTS).vectors(),
    UMin = 40: op(&BINARY, INTS).vectors(),
    IMul = 41: op(&TWO_OUTS, I32),
    UMul = 42: op(&TWO_OUTS, I32),
    UDiv = 43: op(&TWO_OUTS, I32),
    UAddc = 44: op(&CARRY, I32),
    USubb = 45: op(&CARRY, I32),
    FMad = 46: op(&TERTIARY, FLOATS).vectors(),
    Fma = 47: op(&TERTIARY, DOUBLE).vectors().sets(Flags::DOUBLE_EXTENSIONS),
    IMad = 48: op(&TERTIARY, INTS).vectors(),
    UMad = 49: op(&TERTIARY, INTS).vectors(),
    Msad = 50: op(&TERTIARY, I32).sets(Flags::MSAD),
    Ibfe = 51: op(&TERTIARY, I32),
    Ubfe = 52: op(&TERTIARY, I32),
    Bfi = 53: op(&QUATERNARY, I32),
    Dot2 = 54: op(&DOT2, SHORT_FLOATS),
    Dot3 = 55: op(&DOT3, SHORT_FLOATS),
    Dot4 = 56: op(&DOT4, SHORT_FLOATS),
    CreateHandle = 57: op(&CREATE_HANDLE, VOID),
    CBufferLoad = 58: op(&LOAD_CONSTANT, NUMBERS),
    CBufferLoadLegacy = 59: op(&LOAD_ROW, NUMBERS),
    Sample = 60: op(&SAMPLE, TEXELS).derivative(),
    SampleBias = 61: op(&SAMPLE_BIAS, TEXELS).derivative(),
    SampleLevel = 62: op(&SAMPLE_LEVEL, TEXELS),
    SampleGrad = 63: op(&SAMPLE_GRADIENT, TEXELS),
    SampleCmp = 64: op(&COMPARE, SHORT_FLOATS).derivative(),
    SampleCmpLevelZero = 65: op(&COMPARE_LEVEL_ZERO, SHORT_FLOATS),
    TextureLoad = 66: op(&TEXTURE_LOAD, TEXELS),
    TextureStore = 67: op(&TEXTURE_STORE, TEXELS),
    BufferLoad = 68: op(&BUFFER_LOAD, TEXELS),
    BufferStore = 69: op(&BUFFER_STORE, TEXELS),
    UpdateCounter = 70: op(&UPDATE_COUNTER, VOID),
    CheckAccessFullyMapped = 71: op(&CHECK_ACCESS, I32).sets(Flags::TILED_RESOURCES),
    GetDimensions = 72: op(&GET_DIMENSIONS, VOID),
    TextureGather = 73: op(&GATHER, TEXELS),
    TextureGatherCmp = 74: op(&GATHER_COMPARE, TEXELS),
    Texture2DMSGetSamplePosition = 75: op(&TEXTURE_SAMPLE_POSITION, VOID),
    RenderTargetGetSamplePosition = 76: op(&TARGET_SAMPLE_POSITION, VOID).only(PIXEL),
    RenderTargetGetSampleCount = 77: op(&TARGET_SAMPLE_COUNT, VOID).only(PIXEL),
    AtomicBinOp = 78: op(&ATOMIC, WORDS),
    AtomicCompareExchange = 79: op(&COMPARE_EXCHANGE, WORDS),
    Barrier = 80: op(&BARRIER, VOID),
    CalculateLOD = 81: op(&LEVEL_OF_DETAIL, FLOAT).derivative(),
    Discard = 82: op(&DISCARD, VOID).only(PIXEL),
    DerivCoarseX = 83: op(&UNARY, SHORT_FLOATS).vectors().derivative(),
    DerivCoarseY = 84: op(&UNARY, SHORT_FLOATS).vectors().derivative(),
    DerivFineX = 85: op(&UNARY, SHORT_FLOATS).vectors().derivative(),
    DerivFineY = 86: op(&UNARY, SHORT_FLOATS).vectors().derivative(),
    EvalSnapped = 87: op(&EVALUATE_SNAPPED, SHORT_FLOATS).only(PIXEL),
    EvalSampleIndex = 88: op(&EVALUATE_SAMPLE, SHORT_FLOATS).only(PIXEL),
    EvalCentroid = 89: op(&EVALUATE_CENTROID, SHORT_FLOATS).only(PIXEL),
    SampleIndex = 90: op(&scalar("sampleIndex"), I32).only(PIXEL),
    Coverage = 91: op(&scalar("coverage"), I32).only(PIXEL),
    InnerCoverage = 92: op(&scalar("innerCoverage"), I32).only(PIXEL).sets(Flags::INNER_COVERAGE),
    ThreadId = 93: op(&THREAD_ID, I32).only(Stages::WITH_GROUPS),
    GroupId = 94: op(&GROUP_ID, I32).only(Stages::WITH_GROUPS),
    ThreadIdInGroup = 95: op(&THREAD_ID_IN_GROUP, I32).only(Stages::WITH_GROUPS),
    FlattenedThreadIdInGroup = 96: op(&FLATTENED_THREAD_ID, I32).only(Stages::WITH_GROUPS),
    EmitStream = 97: op(&EMIT, VOID).only(GEOMETRY),
    CutStream = 98: op(&CUT, VOID).only(GEOMETRY),
    EmitThenCutStream = 99: op(&EMIT_THEN_CUT, VOID).only(GEOMETRY),
    GSInstanceID = 100: op(&scalar("gsInstanceID"), I32).only(GEOMETRY),
    MakeDouble = 101: op(&MAKE_DOUBLE, DOUBLE),
    SplitDouble = 102: op(&SPLIT_DOUBLE, DOUBLE),
    LoadOutputControlPoint = 103: op(&LOAD_CONTROL_POINT, TEXELS).only(TESSELLATION),
    LoadPatchConstant = 104: op(&LOAD_PATCH, TEXELS).only(TESSELLATION),
    DomainLocation = 105: op(&DOMAIN_LOCATION, FLOAT).only(Domain.alone()),
    StorePatchConstant = 106: op(&STORE_PATCH, TEXELS).only(Hull.alone()),
    OutputControlPointID = 107: op(&scalar("outputControlPointID"), I32).only(Hull.alone()),
    PrimitiveID = 108: op(&scalar("primitiveID"), I32).only(TESSELLATION.union(GEOMETRY)),
    CycleCounterLegacy = 109: op(&CYCLE_COUNTER, VOID),
    WaveIsFirstLane = 110: op(&WAVE_IS_FIRST, VOID).wave(),
    WaveGetLaneIndex = 111: op(&WAVE_INDEX, VOID).wave(),
    WaveGetLaneCount = 112: op(&WAVE_SIZE, VOID).wave(),
    WaveActiveAnyTrue = 113: op(&WAVE_ANY, VOID).wave(),
    WaveActiveAllTrue = 114: op(&WAVE_ALL, VOID).wave(),
    WaveActiveAllEqual = 115: op(&WAVE_ALL_EQUAL, SCALARS).vectors().wave(),
    WaveActiveBallot = 116: op(&WAVE_BALLOT, VOID).wave(),
    WaveReadLaneAt = 117: op(&WAVE_READ, SCALARS).vectors().wave(),
    WaveReadLaneFirst = 118: op(&WAVE_READ_FIRST, SCALARS).vectors().wave(),
    WaveActiveOp = 119: op(&WAVE_REDUCE, SCALARS).vectors().wave(),
    WaveActiveBit = 120: op(&WAVE_REDUCE_BITS, INTS).vectors().wave(),
    WavePrefixOp = 121: op(&WAVE_PREFIX, NUMBERS).vectors().wave(),
    QuadReadLaneAt = 122: op(&QUAD_READ, SCALARS).vectors().wave().only(Stages::WITH_QUADS),
    QuadOp = 123: op(&QUAD_ACROSS, NUMBERS).vectors().wave().only(Stages::WITH_QUADS),
    BitcastI16toF16 = 124: op(&I16_AS_F16, VOID),
    BitcastF16toI16 = 125: op(&F16_AS_I16, VOID),
    BitcastI32toF32 = 126: op(&I32_AS_F32, VOID),
    BitcastF32toI32 = 127: op(&F32_AS_I32, VOID),
    BitcastI64toF64 = 128: op(&I64_AS_F64, VOID),
    BitcastF64toI64 = 129: op(&F64_AS_I64, VOID),
    LegacyF32ToF16 = 130: op(&F32_TO_F16, VOID),
    LegacyF16ToF32 = 131: op(&F16_TO_F32, VOID),
    LegacyDoubleToFloat = 132: op(&F64_TO_F32, VOID),
    LegacyDoubleToSInt32 = 133: op(&F64_TO_I32, VOID),
    LegacyDoubleToUInt32 = 134: op(&F64_TO_U32, VOID),
    WaveAllBitCount = 135: op(&WAVE_COUNT, VOID).wave(),
    WavePrefixBitCount = 136: op(&WAVE_PREFIX_COUNT, VOID).wave(),
    AttributeAtVertex = 137: op(&INPUT_AT_VERTEX, TEXELS).since(1).only(PIXEL).sets(Flags::BARYCENTRICS),
    ViewID = 138: op(&scalar("viewID"), I32).since(1).only(WITH_VIEWS).sets(Flags::VIEW_ID),
    RawBufferLoad = 139: op(&RAW_LOAD, NUMBERS).since(2).translated(),
    RawBufferStore = 140: op(&RAW_STORE, NUMBERS).since(2).translated(),
    InstanceID = 141: op(&scalar("instanceID"), I32).since(3).only(AT_HIT),
    InstanceIndex = 142: op(&scalar("instanceIndex"), I32).since(3).only(AT_HIT),
    HitKind = 143: op(&scalar("hitKind"), I32).since(3).only(AT_HIT),
    RayFlags = 144: op(&scalar("rayFlags"), I32).since(3).only(ON_RAY),
    DispatchRaysIndex = 145: op(&vector("dispatchRaysIndex"), I32).since(3).only(RAY_TRACING),
    DispatchRaysDimensions = 146: op(&vector("dispatchRaysDimensions"), I32).since(3).only(RAY_TRACING),
    WorldRayOrigin = 147: op(&vector("worldRayOrigin"), FLOAT).since(3).only(ON_RAY),
    WorldRayDirection = 148: op(&vector("worldRayDirection"), FLOAT).since(3).only(ON_RAY),
    ObjectRayOrigin = 149: op(&vector("objectRayOrigin"), FLOAT).since(3).only(AT_HIT),
    ObjectRayDirection = 150: op(&vector("objectRayDirection"), FLOAT).since(3).only(AT_HIT),
    ObjectToWorld = 151: op(&matrix("objectToWorld"), FLOAT).since(3).only(AT_HIT),
    WorldToObject = 152: op(&matrix("worldToObject"), FLOAT).since(3).only(AT_HIT),
    RayTMin = 153: op(&scalar("rayTMin"), FLOAT).since(3).only(ON_RAY),
    RayTCurrent = 154: op(&RAY_END, FLOAT).since(3).only(ON_RAY),
    IgnoreHit = 155: op(&IGNORE_HIT, VOID).since(3).only(AnyHit.alone()),
    AcceptHitAndEndSearch = 156: op(&ACCEPT_HIT, VOID).since(3).only(AnyHit.alone()),
    TraceRay = 157: op(&TRACE_RAY, POINTER).since(3).only(TRACING),
    ReportHit = 158: op(&REPORT_HIT, POINTER).since(3).only(Stages::of(&[Library, Intersection])),
    CallShader = 159: op(&CALL_SHADER, POINTER).since(3).only(TRACING.union(Callable.alone())),
    CreateHandleForLib = 160: op(&HANDLE_FOR_LIBRARY, STRUCT).since(3).translated(),
    PrimitiveIndex = 161: op(&scalar("primitiveIndex"), I32).since(3).only(AT_HIT),
    Dot2AddHalf = 162: op(&DOT2_ADD, FLOAT).since(4),
    Dot4AddI8Packed = 163: op(&DOT4_ADD, I32).since(4),
    Dot4AddU8Packed = 164: op(&DOT4_ADD, I32).since(4),
    WaveMatch = 165: op(&WAVE_MATCH, NUMBERS).vectors().wave().since(5),
    WaveMultiPrefixOp = 166: op(&WAVE_MULTI_PREFIX, NUMBERS).vectors().wave().since(5),
    WaveMultiPrefixBitCount = 167: op(&WAVE_MULTI_PREFIX_COUNT, VOID).wave().since(5),
    SetMeshOutputCounts = 168: op(&SET_MESH_COUNTS, VOID).mesh(),
    EmitIndices = 169: op(&EMIT_INDICES, VOID).mesh(),
    GetMeshPayload = 170: op(&MESH_PAYLOAD, POINTER).mesh(),
    StoreVertexOutput = 171: op(&STORE_VERTEX, TEXELS).mesh(),
    StorePrimitiveOutput = 172: op(&STORE_PRIMITIVE, TEXELS).mesh(),
    DispatchMesh = 173: op(&DISPATCH_MESH, POINTER).since(5).only(Amplification.alone()),
    WriteSamplerFeedback = 174: op(&FEEDBACK, VOID).feedback().only(Stages::of(&[Library, Pixel])),
    WriteSamplerFeedbackBias = 175: op(&FEEDBACK_BIAS, VOID).feedback().only(Stages::of(&[Library, Pixel])),
    WriteSamplerFeedbackLevel = 176: op(&FEEDBACK_LEVEL, VOID).feedback(),
    WriteSamplerFeedbackGrad = 177: op(&FEEDBACK_GRADIENT, VOID).feedback(),
    AllocateRayQuery = 178: op(&NEW_QUERY, VOID).since(5).sets(Flags::RAYTRACING_1_1),
    QueryTraceRayInline = 179: op(&QUERY_TRACE, VOID).since(5),
    QueryProceed = 180: op(&QUERY_PROCEED, BOOL).since(5),
    QueryAbort = 181: op(&QUERY_ABORT, VOID).since(5),
    QueryCommitNonOpaqueTriangleHit = 182: op(&QUERY_COMMIT_TRIANGLE, VOID).since(5),
    QueryCommitProceduralPrimitiveHit = 183: op(&QUERY_COMMIT_PROCEDURAL, VOID).since(5),
    QueryCommittedStatus = 184: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidateType = 185: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidateObjectToWorld3x4 = 186: op(&QUERY_MATRIX, FLOAT).since(5),
    QueryCandidateWorldToObject3x4 = 187: op(&QUERY_MATRIX, FLOAT).since(5),
    QueryCommittedObjectToWorld3x4 = 188: op(&QUERY_MATRIX, FLOAT).since(5),
    QueryCommittedWorldToObject3x4 = 189: op(&QUERY_MATRIX, FLOAT).since(5),
    QueryCandidateProceduralPrimitiveNonOpaque = 190: op(&QUERY_SCALAR, BOOL).since(5),
    QueryCandidateTriangleFrontFace = 191: op(&QUERY_SCALAR, BOOL).since(5),
    QueryCommittedTriangleFrontFace = 192: op(&QUERY_SCALAR, BOOL).since(5),
    QueryCandidateTriangleBarycentrics = 193: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryCommittedTriangleBarycentrics = 194: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryRayFlags = 195: op(&QUERY_SCALAR, I32).since(5),
    QueryWorldRayOrigin = 196: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryWorldRayDirection = 197: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryRayTMin = 198: op(&QUERY_SCALAR, FLOAT).since(5),
    QueryCandidateTriangleRayT = 199: op(&QUERY_SCALAR, FLOAT).since(5),
    QueryCommittedRayT = 200: op(&QUERY_SCALAR, FLOAT).since(5),
    QueryCandidateInstanceIndex = 201: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidateInstanceID = 202: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidateGeometryIndex = 203: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidatePrimitiveIndex = 204: op(&QUERY_SCALAR, I32).since(5),
    QueryCandidateObjectRayOrigin = 205: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryCandidateObjectRayDirection = 206: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryCommittedInstanceIndex = 207: op(&QUERY_SCALAR, I32).since(5),
    QueryCommittedInstanceID = 208: op(&QUERY_SCALAR, I32).since(5),
    QueryCommittedGeometryIndex = 209: op(&QUERY_SCALAR, I32).since(5),
    QueryCommittedPrimitiveIndex = 210: op(&QUERY_SCALAR, I32).since(5),
    QueryCommittedObjectRayOrigin = 211: op(&QUERY_VECTOR, FLOAT).since(5),
    QueryCommittedObjectRayDirection = 212: op(&QUERY_VECTOR, FLOAT).since(5),
    GeometryIndex = 213: op(&scalar("geometryIndex"), I32).since(5).only(AT_HIT).sets(Flags::RAYTRACING_1_1),
    QueryCandidateInstanceContributionToHitGroupIndex = 214: op(&QUERY_SCALAR, I32).since(5),
    QueryCommittedInstanceContributionToHitGroupIndex = 215: op(&QUERY_SCALAR, I32).since(5),
    AnnotateHandle = 216: op(&ANNOTATE_HANDLE, VOID).since(6).translated(),
    CreateHandleFromBinding = 217: op(&HANDLE_FROM_BINDING, VOID).since(6).translated(),
    CreateHandleFromHeap = 218: op(&HANDLE_FROM_HEAP, VOID).since(6),
    Unpack4x8 = 219: op(&UNPACK, I32.union(Overloads::I16)).since(6),
    Pack4x8 = 220: op(&PACK, I32.union(Overloads::I16)).since(6),
    IsHelperLane = 221: op(&IS_HELPER, BOOL).since(6),
    QuadVote = 222: op(&QUAD_VOTE, BOOL).wave().since(7).translated().only(Stages::WITH_QUADS),
    TextureGatherRaw = 223: op(&GATHER_RAW, INTS).since(7).sets(Flags::ADVANCED_TEXTURE_OPS),
    SampleCmpLevel = 224: op(&COMPARE_LEVEL, SHORT_FLOATS).since(7).sets(Flags::ADVANCED_TEXTURE_OPS),
    TextureStoreSample = 225: op(&SAMPLE_STORE, TEXELS).since(7).sets(Flags::ADVANCED_TEXTURE_OPS).sets(Flags::WRITABLE_MSAA),
    AllocateNodeOutputRecords = 238: op(&NEW_RECORDS, VOID).node(),
    GetNodeRecordPtr = 239: op(&RECORD_POINTER, POINTER).node(),
    IncrementOutputCount = 240: op(&COUNT_OUTPUTS, VOID).node(),
    OutputComplete = 241: op(&COMPLETE_OUTPUT, VOID).node(),
    GetInputRecordCount = 242: op(&RECORD_COUNT, VOID).node(),
    FinishedCrossGroupSharing = 243: op(&FINISH_SHARING, VOID).node(),
    BarrierByMemoryType = 244: op(&BARRIER_BY_TYPE, VOID).since(8).translated(),
    BarrierByMemoryHandle = 245: op(&BARRIER_BY_RESOURCE, VOID).since(8),
    BarrierByNodeRecordHandle = 246: op(&BARRIER_BY_RECORDS, VOID).node(),
    CreateNodeOutputHandle = 247: op(&OUTPUT_NODE, VOID).node(),
    IndexNodeHandle = 248: op(&INDEX_NODE, VOID).node(),
    AnnotateNodeHandle = 249: op(&ANNOTATE_NODE, VOID).node(),
    CreateNodeInputRecordHandle = 250: op(&INPUT_RECORDS, VOID).node(),
    AnnotateNodeRecordHandle = 251: op(&ANNOTATE_RECORDS, VOID).node(),
    NodeOutputIsValid = 252: op(&NODE_IS_VALID, VOID).node(),
    GetRemainingRecursionLevels = 253: op(&RECURSION_LEFT, VOID).node(),
    SampleCmpGrad = 254: op(&COMPARE_GRADIENT, SHORT_FLOATS).since(8),
    SampleCmpBias = 255: op(&COMPARE_BIAS, SHORT_FLOATS).since(8).derivative(),
    StartVertexLocation = 256: op(&scalar("startVertexLocation"), I32).since(8).only(Vertex.alone()).sets(Flags::EXTENDED_COMMAND_INFO),
    StartInstanceLocation = 257: op(&scalar("startInstanceLocation"), I32).since(8).only(Vertex.alone()).sets(Flags::EXTENDED_COMMAND_INFO),
    AllocateRayQuery2 = 258: op(&NEW_QUERY_2, VOID).since(9).sets(Flags::RAYTRACING_1_1),
    HitTraceRay = 262: op(&HIT_TRACE, POINTER).hit(),
    HitFromRayQuery = 263: op(&HIT_FROM_QUERY, VOID).hit(),
    HitFromRayQueryWithAttrs = 264: op(&HIT_WITH_ATTRIBUTES, POINTER).hit(),
    HitMakeMiss = 265: op(&HIT_MISS, VOID).hit(),
    HitMakeNop = 266: op(&HIT_NOTHING, VOID).hit(),
    HitInvoke = 267: op(&HIT_INVOKE, POINTER).hit(),
    MaybeReorderThread = 268: op(&REORDER, VOID).since(9).only(Stages::of(&[Library, RayGeneration])),
    HitIsMiss = 269: op(&HIT_SCALAR, BOOL).hit(),
    HitIsHit = 270: op(&HIT_SCALAR, BOOL).hit(),
    HitIsNop = 271: op(&HIT_SCALAR, BOOL).hit(),
    HitRayFlags = 272: op(&HIT_SCALAR, I32).hit(),
    HitRayTMin = 273: op(&HIT_SCALAR, FLOAT).hit(),
    HitRayTCurrent = 274: op(&HIT_SCALAR, FLOAT).hit(),
    HitWorldRayOrigin = 275: op(&HIT_VECTOR, FLOAT).hit(),
    HitWorldRayDirection = 276: op(&HIT_VECTOR, FLOAT).hit(),
    HitObjectRayOrigin = 277: op(&HIT_VECTOR, FLOAT).hit(),
    HitObjectRayDirection = 278: op(&HIT_VECTOR, FLOAT).hit(),
    HitObjectToWorld3x4 = 279: op(&HIT_MATRIX, FLOAT).hit(),
    HitWorldToObject3x4 = 280: op(&HIT_MATRIX, FLOAT).hit(),
    HitGeometryIndex = 281: op(&HIT_SCALAR, I32).hit(),
    HitInstanceIndex = 282: op(&HIT_SCALAR, I32).hit(),
    HitInstanceID = 283: op(&HIT_SCALAR, I32).hit(),
    HitPrimitiveIndex = 284: op(&HIT_SCALAR, I32).hit(),
    HitHitKind = 285: op(&HIT_SCALAR, I32).hit(),
    HitShaderTableIndex = 286: op(&HIT_SCALAR, I32).hit(),
    HitSetShaderTableIndex = 287: op(&HIT_SET_RECORD, VOID).hit(),
    HitLoadLocalRootTableConstant = 288: op(&HIT_LOAD_CONSTANT, VOID).hit(),
    HitAttributes = 289: op(&HIT_ATTRIBUTES, POINTER).hit(),
    RawBufferVectorLoad = 303: op(&VECTOR_LOAD, NUMBERS).vectors().since(9),
    RawBufferVectorStore = 304: op(&VECTOR_STORE, NUMBERS).vectors().since(9),
    VectorReduceAnd = 309: op(&REDUCE, INTS.union(BOOL)).vectors(),
    VectorReduceOr = 310: op(&REDUCE, INTS.union(BOOL)).vectors(),
    FDot = 311: op(&DOT, SHORT_FLOATS).vectors(),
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
        is_translated: false,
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

    const fn translated(self) -> Self {
        Self { is_translated: true, ..self }
    }

    const fn vectors(self) -> Self {
        Self { overloads: self.overloads.union(Overloads::VECTOR), ..self }
    }

    const fn mesh(self) -> Self {
        self.since(5).only(Mesh.alone())
    }

    const fn feedback(self) -> Self {
        self.since(5).sets(Flags::SAMPLER_FEEDBACK)
    }

    const fn node(self) -> Self {
        self.since(8).only(Node.alone())
    }

    const fn hit(self) -> Self {
        self.since(9).only(TRACING)
    }

    const fn wave(self) -> Self {
        self.sets(Flags::WAVE_OPS)
    }

    const fn derivative(self) -> Self {
        let effects = self.effects.union(Effects::CONVERGENT).union(Effects::DERIVATIVES);
        Self { effects, ..self }.only(Stages::WITH_QUADS).sets(Flags::USES_DERIVATIVES)
    }
}
