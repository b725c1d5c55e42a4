//! The intrinsics that we know, by name: some are newer than the LLVM that reads them.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{Editor, Function, Map, Module, Promise, Type, TypeKind, Value, View};

pub type Inst<'a> = llvm::Inst<'a, Intrinsic>;

/// How far an intrinsic is supported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    /// Applies to each lane of its vector operands by itself.
    LaneWise,
    /// Compiled, taking its operands whole.
    Whole,
    /// A hint or a marker, which has no effect on a GPU.
    Dropped,
    /// Stands for its first operand.
    Identity,
}

macro_rules! intrinsics {
    ($($support:ident { $($variant:ident = $name:literal),* $(,)? })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($($variant,)*)* }

        const TABLE: &[(Intrinsic, &str, Support)] =
            &[$($((Intrinsic::$variant, concat!("llvm.", $name), Support::$support),)*)*];
    };
}

intrinsics! {
    LaneWise {
        Abs = "abs", SMax = "smax", SMin = "smin", UMax = "umax", UMin = "umin",
        SCmp = "scmp", UCmp = "ucmp", BitReverse = "bitreverse", ByteSwap = "bswap",
        Ctpop = "ctpop", Ctlz = "ctlz", Cttz = "cttz", Fshl = "fshl", Fshr = "fshr", Clmul = "clmul",
        SAddOverflow = "sadd.with.overflow", UAddOverflow = "uadd.with.overflow",
        SSubOverflow = "ssub.with.overflow", USubOverflow = "usub.with.overflow",
        SMulOverflow = "smul.with.overflow", UMulOverflow = "umul.with.overflow",
        SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat",
        SShlSat = "sshl.sat", UShlSat = "ushl.sat",
        SMulFix = "smul.fix", UMulFix = "umul.fix", SDivFix = "sdiv.fix", UDivFix = "udiv.fix",
        SMulFixSat = "smul.fix.sat", UMulFixSat = "umul.fix.sat",
        SDivFixSat = "sdiv.fix.sat", UDivFixSat = "udiv.fix.sat",

        FAbs = "fabs", CopySign = "copysign", Canonicalize = "canonicalize", IsFpClass = "is.fpclass",
        Fma = "fma", FMulAdd = "fmuladd", Sqrt = "sqrt", Pow = "pow", Powi = "powi",
        Exp = "exp", Exp2 = "exp2", Exp10 = "exp10", Log = "log", Log2 = "log2", Log10 = "log10",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan",
        Atan2 = "atan2", Sinh = "sinh", Cosh = "cosh", Tanh = "tanh",
        SinCos = "sincos", SinCosPi = "sincospi", Modf = "modf", Ldexp = "ldexp", Frexp = "frexp",
        Floor = "floor", Ceil = "ceil", Trunc = "trunc", Round = "round", RoundEven = "roundeven",
        Rint = "rint", NearbyInt = "nearbyint",
        LRound = "lround", LLRound = "llround", LRint = "lrint", LLRint = "llrint",
        MinNum = "minnum", MaxNum = "maxnum", Minimum = "minimum", Maximum = "maximum",
        MinimumNum = "minimumnum", MaximumNum = "maximumnum",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
        ToFp16 = "convert.to.fp16", FromFp16 = "convert.from.fp16", PtrMask = "ptrmask",

        AsDouble = "dx.asdouble", SplitDouble = "dx.splitdouble",
        UClamp = "dx.uclamp", SClamp = "dx.sclamp", NClamp = "dx.nclamp", Saturate = "dx.saturate",
        Frac = "dx.frac", Rsqrt = "dx.rsqrt", Degrees = "dx.degrees", Radians = "dx.radians",
        Lerp = "dx.lerp", Step = "dx.step", Sign = "dx.sign",
        IsInf = "dx.isinf", IsNan = "dx.isnan", IsFinite = "dx.isfinite",
        F16ToF32 = "dx.legacyf16tof32", F32ToF16 = "dx.legacyf32tof16",
        IMad = "dx.imad", UMad = "dx.umad", IMul = "dx.imul", UMul = "dx.umul",
        FirstBitLow = "dx.firstbitlow",
        FirstBitUHigh = "dx.firstbituhigh", FirstBitSHigh = "dx.firstbitshigh",
        DdxCoarse = "dx.ddx.coarse", DdyCoarse = "dx.ddy.coarse",
        DdxFine = "dx.ddx.fine", DdyFine = "dx.ddy.fine",
        WaveReadLane = "dx.wave.readlane", WaveReadFirstLane = "dx.wave.readfirstlane",
        WaveAllEqual = "dx.wave.all.equal",
        WaveSum = "dx.wave.reduce.sum", WaveUSum = "dx.wave.reduce.usum",
        WaveProduct = "dx.wave.product", WaveUProduct = "dx.wave.uproduct",
        WaveMin = "dx.wave.reduce.min", WaveUMin = "dx.wave.reduce.umin",
        WaveMax = "dx.wave.reduce.max", WaveUMax = "dx.wave.reduce.umax",
        WaveAnd = "dx.wave.reduce.and", WaveOr = "dx.wave.reduce.or", WaveXor = "dx.wave.reduce.xor",
        WavePrefixSum = "dx.wave.prefix.sum", WavePrefixUSum = "dx.wave.prefix.usum",
        WavePrefixProduct = "dx.wave.prefix.product", WavePrefixUProduct = "dx.wave.prefix.uproduct",
        QuadAcrossX = "dx.quad.read.across.x", QuadAcrossY = "dx.quad.read.across.y",
        QuadAcrossDiagonal = "dx.quad.read.across.diagonal", QuadReadLane = "dx.quad.read.lane.at",
    }
    Whole {
        Memcpy = "memcpy", Memmove = "memmove", Memset = "memset",
        MemcpyInline = "memcpy.inline", MemsetInline = "memset.inline",
        MemsetPattern = "experimental.memset.pattern", LoadRelative = "load.relative",
        MaskedLoad = "masked.load", MaskedStore = "masked.store",
        MaskedGather = "masked.gather", MaskedScatter = "masked.scatter",
        MaskedExpandLoad = "masked.expandload", MaskedCompressStore = "masked.compressstore",
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul",
        ReduceAnd = "vector.reduce.and", ReduceOr = "vector.reduce.or", ReduceXor = "vector.reduce.xor",
        ReduceSMax = "vector.reduce.smax", ReduceSMin = "vector.reduce.smin",
        ReduceUMax = "vector.reduce.umax", ReduceUMin = "vector.reduce.umin",
        ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul",
        ReduceFMax = "vector.reduce.fmax", ReduceFMin = "vector.reduce.fmin",
        ReduceFMaximum = "vector.reduce.fmaximum", ReduceFMinimum = "vector.reduce.fminimum",
        PartialReduceAdd = "vector.partial.reduce.add", PartialReduceFAdd = "vector.partial.reduce.fadd",
        VectorReverse = "vector.reverse", VectorInsert = "vector.insert", VectorExtract = "vector.extract",
        SpliceLeft = "vector.splice.left", SpliceRight = "vector.splice.right",
        Interleave = "vector.interleave#", Deinterleave = "vector.deinterleave#",
        StepVector = "stepvector", ActiveLaneMask = "get.active.lane.mask",
        CttzElements = "experimental.cttz.elts", VectorCompress = "experimental.vector.compress",
        ExtractLastActive = "experimental.vector.extract.last.active",
        VectorMatch = "experimental.vector.match",
        MatrixMultiply = "matrix.multiply", MatrixTranspose = "matrix.transpose",
        MatrixLoad = "matrix.column.major.load", MatrixStore = "matrix.column.major.store",
        IsConstant = "is.constant", ObjectSize = "objectsize", GetRounding = "get.rounding",
        AllowRuntimeCheck = "allow.runtime.check", AllowUbsanCheck = "allow.ubsan.check",
        WidenableCondition = "experimental.widenable.condition",
        Trap = "trap", UbsanTrap = "ubsantrap",

        ThreadId = "dx.thread.id", GroupId = "dx.group.id", ThreadIdInGroup = "dx.thread.id.in.group",
        FlattenedThreadIdInGroup = "dx.flattened.thread.id.in.group",
        HandleFromBinding = "dx.resource.handlefrombinding",
        HandleFromImplicitBinding = "dx.resource.handlefromimplicitbinding",
        CastHandle = "dx.resource.casthandle", NonUniformIndex = "dx.resource.nonuniformindex",
        GetPointer = "dx.resource.getpointer", GetBasePointer = "dx.resource.getbasepointer",
        GetTexelPointer = "dx.resource.gettexelpointer",
        LoadTypedBuffer = "dx.resource.load.typedbuffer", StoreTypedBuffer = "dx.resource.store.typedbuffer",
        LoadRawBuffer = "dx.resource.load.rawbuffer", StoreRawBuffer = "dx.resource.store.rawbuffer",
        LoadRow2 = "dx.resource.load.cbufferrow.2", LoadRow4 = "dx.resource.load.cbufferrow.4",
        LoadRow8 = "dx.resource.load.cbufferrow.8",
        UpdateCounter = "dx.resource.updatecounter", GetDimensionsX = "dx.resource.getdimensions.x",
        AtomicBinOp = "dx.resource.atomic.binop",
        AtomicCompareExchange = "dx.resource.atomic.compare.exchange",
        InterlockedAdd = "dx.interlocked.add", InterlockedAnd = "dx.interlocked.and",
        InterlockedOr = "dx.interlocked.or", InterlockedXor = "dx.interlocked.xor",
        InterlockedMin = "dx.interlocked.min", InterlockedMax = "dx.interlocked.max",
        InterlockedUMin = "dx.interlocked.umin", InterlockedUMax = "dx.interlocked.umax",
        InterlockedExchange = "dx.interlocked.exchange",
        InterlockedCompareExchange = "dx.interlocked.compare.exchange",
        All = "dx.all", Any = "dx.any", Cross = "dx.cross", Normalize = "dx.normalize",
        FDot = "dx.fdot", SDot = "dx.sdot", UDot = "dx.udot",
        Dot2 = "dx.dot2", Dot3 = "dx.dot3", Dot4 = "dx.dot4", Dot2Add = "dx.dot2add",
        Dot4AddI8 = "dx.dot4add.i8packed", Dot4AddU8 = "dx.dot4add.u8packed",
        WaveAll = "dx.wave.all", WaveAny = "dx.wave.any", WaveBallot = "dx.wave.ballot",
        WaveCountBits = "dx.wave.active.countbits", WavePrefixCountBits = "dx.wave.prefix.bit.count",
        WaveIsFirstLane = "dx.wave.is.first.lane", WaveLaneIndex = "dx.wave.getlaneindex",
        WaveLaneCount = "dx.wave.get.lane.count",
        WaveMatch = "dx.wave.match", WaveMultiPrefixCountBits = "dx.wave.multi.prefix.bit.count",
        WaveMultiPrefixSum = "dx.wave.multi.prefix.sum",
        WaveMultiPrefixProduct = "dx.wave.multi.prefix.product",
        WaveMultiPrefixAnd = "dx.wave.multi.prefix.and", WaveMultiPrefixOr = "dx.wave.multi.prefix.or",
        WaveMultiPrefixXor = "dx.wave.multi.prefix.xor",
        QuadAny = "dx.quad.any", QuadAll = "dx.quad.all", Msad = "dx.msad",
        PackWrap = "dx.pack.wrap", PackUClamp = "dx.pack.uclamp", PackSClamp = "dx.pack.sclamp",
        GroupBarrier = "dx.group.memory.barrier",
        GroupBarrierSync = "dx.group.memory.barrier.with.group.sync",
        DeviceBarrier = "dx.device.memory.barrier",
        DeviceBarrierSync = "dx.device.memory.barrier.with.group.sync",
        AllBarrier = "dx.allmemory.barrier", AllBarrierSync = "dx.allmemory.barrier.with.group.sync",
        Discard = "dx.discard", SampleIndex = "dx.sample.index",
        LoadInput = "dx.signature.load", StoreOutput = "dx.signature.store",
        LoadUndeclaredInput = "dx.load.input", StoreUndeclaredOutput = "dx.store.output",
        HandleFromHeap = "dx.resource.handlefromheap",
        GetDimensionsXY = "dx.resource.getdimensions.xy", GetDimensionsXYZ = "dx.resource.getdimensions.xyz",
        GetLevelsX = "dx.resource.getdimensions.levels.x", GetLevelsXY = "dx.resource.getdimensions.levels.xy",
        GetLevelsXYZ = "dx.resource.getdimensions.levels.xyz",
        GetSamplesXY = "dx.resource.getdimensions.ms.xy", GetSamplesXYZ = "dx.resource.getdimensions.ms.xyz",
        LoadLevel = "dx.resource.load.level", LoadMultisample = "dx.resource.load.ms",
        StoreTexture = "dx.resource.store.texture",
        Sample = "dx.resource.sample", SampleClamp = "dx.resource.sample.clamp",
        SampleBias = "dx.resource.samplebias", SampleBiasClamp = "dx.resource.samplebias.clamp",
        SampleGrad = "dx.resource.samplegrad", SampleGradClamp = "dx.resource.samplegrad.clamp",
        SampleCmp = "dx.resource.samplecmp", SampleCmpClamp = "dx.resource.samplecmp.clamp",
        SampleLevel = "dx.resource.samplelevel", SampleCmpLevelZero = "dx.resource.samplecmplevelzero",
        Gather = "dx.resource.gather", GatherCmp = "dx.resource.gather.cmp",
        CalculateLod = "dx.resource.calculate.lod", CalculateLodUnclamped = "dx.resource.calculate.lod.unclamped",
        AmdgcnPermute = "amdgcn.ds.bpermute",
    }
    Dropped {
        Assume = "assume", LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end",
        InvariantStart = "invariant.start", InvariantEnd = "invariant.end",
        NoAliasScope = "experimental.noalias.scope.decl", Prefetch = "prefetch",
        StackSave = "stacksave", StackRestore = "stackrestore", DebugTrap = "debugtrap",
        DoNothing = "donothing", SideEffect = "sideeffect", FakeUse = "fake.use",
        PseudoProbe = "pseudoprobe", VarAnnotation = "var.annotation",
        ConvergenceEntry = "experimental.convergence.entry",
        ConvergenceAnchor = "experimental.convergence.anchor",
        ConvergenceLoop = "experimental.convergence.loop",
    }
    Identity {
        Expect = "expect", ExpectWithProbability = "expect.with.probability", SsaCopy = "ssa.copy",
        ArithmeticFence = "arithmetic.fence", Annotation = "annotation",
        PtrAnnotation = "ptr.annotation", ThreadLocalAddress = "threadlocal.address",
        LaunderGroup = "launder.invariant.group", StripGroup = "strip.invariant.group",
    }
}

impl Intrinsic {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// The name without the suffixes of its types. A `#` stands for a digit.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// The name that front ends write. For a few it is not ours, since LLVM 22 takes it for an
    /// ill-typed overload of another intrinsic.
    pub fn written_name(self) -> &'static str {
        match self {
            Self::AllBarrier => "llvm.dx.all.memory.barrier",
            Self::AllBarrierSync => "llvm.dx.all.memory.barrier.with.group.sync",
            Self::WaveReadFirstLane => "llvm.dx.wave.readlane.first",
            Self::GetTexelPointer => Self::GetPointer.name(),
            Self::LoadInput => Self::LoadUndeclaredInput.name(),
            Self::StoreOutput => Self::StoreUndeclaredOutput.name(),
            _ => self.name(),
        }
    }

    pub fn support(self) -> Support {
        TABLE[self as usize].2
    }

    pub fn is_directx(self) -> bool {
        self.name().starts_with("llvm.dx.")
    }

    pub fn is_binding(self) -> bool {
        matches!(self, Self::HandleFromBinding | Self::HandleFromImplicitBinding)
    }

    pub fn gives_resource_pointer(self) -> bool {
        matches!(self, Self::GetPointer | Self::GetBasePointer | Self::GetTexelPointer)
    }

    pub fn is_block_move(self) -> bool {
        matches!(
            self,
            Self::Memcpy | Self::MemcpyInline | Self::Memmove | Self::Memset | Self::MemsetInline
        )
    }

    pub fn is_interlocked(self) -> bool {
        self.name().starts_with("llvm.dx.interlocked.")
    }

    /// Whether it only brings the bits of another thread's value, and so works for any type.
    pub fn only_moves_bits(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            WaveReadLane
                | WaveReadFirstLane
                | QuadReadLane
                | QuadAcrossX
                | QuadAcrossY
                | QuadAcrossDiagonal
        )
    }

    /// Whether the result depends on other threads of the wave.
    pub fn is_wave_operation(self) -> bool {
        self.name().starts_with("llvm.dx.wave.") || self.name().starts_with("llvm.dx.quad.")
    }

    /// Whether it samples at a level that differences within the quad decide.
    pub fn takes_derivatives(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            Sample
                | SampleClamp
                | SampleBias
                | SampleBiasClamp
                | SampleCmp
                | SampleCmpClamp
                | CalculateLod
                | CalculateLodUnclamped
        )
    }

    pub fn is_convergence_token(self) -> bool {
        matches!(self, Self::ConvergenceEntry | Self::ConvergenceAnchor | Self::ConvergenceLoop)
    }

    #[inline]
    pub fn of(function: Function<'_>) -> Option<Self> {
        /// For each of LLVM's ids: 0 until it is looked up, 1 if we lack it, or our row plus 2.
        static BY_ID: [AtomicU16; 1 << 15] = [const { AtomicU16::new(0) }; 1 << 15];

        let Some(slot) = function.intrinsic_id().and_then(|id| BY_ID.get(id as usize)) else {
            return function.has_reserved_name().then(|| Self::newer_than_llvm(function))?;
        };
        if slot.load(Relaxed) == 0 {
            let name = llvm::intrinsic_name(function)?;
            let matches = |pattern: &str| {
                let is_same = |(a, b): (u8, &u8)| a == *b || (a == b'#' && b.is_ascii_digit());
                pattern.len() == name.len() && pattern.bytes().zip(&name).all(is_same)
            };
            let row = TABLE.iter().position(|row| matches(row.1));
            slot.store(row.map_or(1, |row| row as u16 + 2), Relaxed);
        }
        slot.load(Relaxed).checked_sub(2).map(|row| TABLE[row as usize].0)
    }

    fn newer_than_llvm(function: Function<'_>) -> Option<Self> {
        let name = function.name_bytes();
        if !name.starts_with(b"llvm.dx.") {
            return None;
        }
        static BY_NAME: LazyLock<Map<&[u8], Intrinsic>> = LazyLock::new(|| {
            TABLE
                .iter()
                .filter(|row| row.0.is_directx())
                .map(|row| (row.1.as_bytes(), row.0))
                .collect()
        });
        // What follows a name must be a type's.
        let mut ends =
            (0..=name.len()).rev().filter(|&end| name.get(end).is_none_or(|&next| next == b'.'));
        ends.find_map(|end| {
            BY_NAME
                .get(&name[..end])
                .copied()
                .filter(|_| name.get(end + 1..).is_none_or(is_type_suffix))
        })
    }
}

fn is_type_suffix(text: &[u8]) -> bool {
    matches!(text, [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..] | [b'0'..=b'9', ..])
        || [&b"tdx."[..], b"sl_", b"s_", b"bf16"].iter().any(|start| text.starts_with(start))
}

pub trait DecodeIntrinsics<'a> {
    /// What an instruction or a constant expression is.
    fn inst(self) -> Inst<'a>;
    /// The intrinsic that a call calls.
    fn intrinsic(self) -> Option<Intrinsic>;
}

impl<'a> DecodeIntrinsics<'a> for Value<'a> {
    #[inline]
    fn inst(self) -> Inst<'a> {
        self.decode_with(Intrinsic::of)
    }

    #[inline]
    fn intrinsic(self) -> Option<Intrinsic> {
        Intrinsic::of(self.called_function()?)
    }
}

pub trait FindIntrinsics<'a> {
    /// The calls to the intrinsics that pass `wanted`, in no particular order.
    fn calls_to(&self, wanted: impl Fn(Intrinsic) -> bool) -> Vec<Value<'a>>;
    /// The same, in the order of the code.
    fn calls_in_order(&self, wanted: impl Fn(Intrinsic) -> bool) -> Vec<Value<'a>>;
}

impl<'a> FindIntrinsics<'a> for View<'a> {
    fn calls_to(&self, wanted: impl Fn(Intrinsic) -> bool) -> Vec<Value<'a>> {
        let declarations = self.functions().filter(|&f| Intrinsic::of(f).is_some_and(&wanted));
        declarations.flat_map(Function::calls).collect()
    }

    fn calls_in_order(&self, wanted: impl Fn(Intrinsic) -> bool) -> Vec<Value<'a>> {
        let is_wanted = |function: Function<'a>| Intrinsic::of(function).is_some_and(&wanted);
        if !self.functions().any(|function| function.is_used() && is_wanted(function)) {
            return Vec::new();
        }
        self.instructions().filter(|call| call.called_function().is_some_and(is_wanted)).collect()
    }
}

pub fn has_call_to(module: &Module, wanted: impl Fn(Intrinsic) -> bool) -> bool {
    module.inspect(|view| !view.calls_to(wanted).is_empty())
}

pub trait BuildIntrinsics<'a> {
    /// Calls an intrinsic that reads or writes memory, and may be volatile.
    fn access(
        &self,
        which: Intrinsic,
        result: Type<'a>,
        arguments: &[Value<'a>],
        is_volatile: bool,
    ) -> Value<'a>;

    /// Calls the overload of an intrinsic that has this result and takes these arguments.
    fn intrinsic(&self, which: Intrinsic, result: Type<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.access(which, result, arguments, false)
    }

    /// Calls an intrinsic whose result has the type of its first argument.
    fn math(&self, which: Intrinsic, arguments: &[Value<'a>]) -> Value<'a> {
        self.intrinsic(which, arguments[0].ty(), arguments)
    }
}

impl<'a> BuildIntrinsics<'a> for Editor<'a> {
    fn access(
        &self,
        which: Intrinsic,
        result: Type<'a>,
        arguments: &[Value<'a>],
        is_volatile: bool,
    ) -> Value<'a> {
        let parameters: smallvec::SmallVec<[_; 8]> = arguments.iter().map(|v| v.ty()).collect();
        let ty = result.function(&parameters);
        let declare = || {
            self.declare_intrinsic(which.name(), ty)
                .unwrap_or_else(|| declare_newer(self, which, ty))
        };
        self.call_maybe_volatile(
            self.declare_once(which as u32, ty, declare),
            arguments,
            is_volatile,
        )
    }
}

/// Declares an intrinsic that LLVM 22 lacks.
fn declare_newer<'a>(b: &Editor<'a>, which: Intrinsic, ty: Type<'a>) -> Function<'a> {
    let is_same = |f: &Function<'a>| f.function_type() == ty && Intrinsic::of(*f) == Some(which);
    b.functions().find(is_same).unwrap_or_else(|| {
        // LLVM adds a number if another overload has the name.
        let function = b.declare_function(&(which.name().to_owned() + &suffix(ty)), ty);
        b.promise(*function, Promise::NoUnwind);
        b.promise(*function, Promise::WillReturn);
        let has_effect = ty.result().is_void() || which.name().contains(".atomic.");
        if which.is_wave_operation() || which.takes_derivatives() || ty.result().is_void() {
            b.promise(*function, Promise::Convergent);
        }
        if !has_effect {
            let reads = ty.parameters().first().is_some_and(|first| first.is_target());
            b.promise(
                *function,
                if reads { Promise::OnlyReadsMemory } else { Promise::TouchesNoMemory },
            );
        }
        function
    })
}

fn suffix(function_type: Type<'_>) -> String {
    let result = function_type.result();
    let ty = if result.is_aggregate() { result.member(0) } else { result };
    let lanes = if ty.is_vector() { format!("v{}", ty.lane_count()) } else { String::new() };
    match ty.scalar().kind() {
        TypeKind::Int(bits) => format!(".{lanes}i{bits}"),
        _ if ty.scalar().is_float() => format!(".{lanes}f{}", ty.bits()),
        _ => String::new(),
    }
}
