//! Instructions, and constant expressions, as an enum to match on.

use llvm_sys::LLVMAtomicOrdering::*;
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::core::*;
use llvm_sys::{LLVMAtomicRMWBinOp, LLVMValueKind};

use crate::diagnostic::Position;
use crate::{Block, Function, Type, Value, Values, copy_bytes, shim};

#[derive(Clone, Copy, PartialEq)]
pub enum Inst<'a, I = std::convert::Infallible> {
    Binary(BinaryOp, Value<'a>, Value<'a>),
    FNeg(Value<'a>),
    Cast(CastOp, Value<'a>),
    Compare(Predicate, Value<'a>, Value<'a>),
    /// The condition, then the values for true and false.
    Select(Value<'a>, Value<'a>, Value<'a>),
    Phi,
    Freeze(Value<'a>),
    /// A call that the caller of [`Value::decode_with`] has recognized.
    Intrinsic(I),
    /// Any other call, with its callee.
    Call(Value<'a>),
    Alloca {
        ty: Type<'a>,
        count: Value<'a>,
    },
    /// With the base pointer. The indices are the other operands.
    Gep(Value<'a>),
    Load(Value<'a>),
    Store {
        value: Value<'a>,
        pointer: Value<'a>,
    },
    AtomicRmw {
        op: AtomicOp,
        pointer: Value<'a>,
        value: Value<'a>,
    },
    CompareExchange {
        pointer: Value<'a>,
        expected: Value<'a>,
        new: Value<'a>,
    },
    Fence,
    ExtractElement {
        vector: Value<'a>,
        lane: Value<'a>,
    },
    InsertElement {
        vector: Value<'a>,
        value: Value<'a>,
        lane: Value<'a>,
    },
    Shuffle(Value<'a>, Value<'a>),
    ExtractValue(Value<'a>),
    InsertValue {
        aggregate: Value<'a>,
        value: Value<'a>,
    },
    Return(Option<Value<'a>>),
    /// With the condition, if it has one.
    Branch(Option<Value<'a>>),
    Switch(Value<'a>),
    IndirectBranch(Value<'a>),
    Unreachable,
    Invoke,
    /// Any other instruction, or a value that is none.
    Other,
}

/// An enum, and its conversions from and to one of LLVM's.
macro_rules! mirror {
    ($name:ident: $raw:ident { $($variant:ident = $value:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            #[inline]
            fn from_raw(raw: $raw) -> Option<Self> {
                #[allow(unreachable_patterns)]
                match raw { $($raw::$value => Some(Self::$variant),)* _ => None }
            }

            pub(crate) fn raw(self) -> $raw {
                match self { $(Self::$variant => $raw::$value),* }
            }
        }
    };
}

mirror!(BinaryOp: LLVMOpcode {
    Add = LLVMAdd, Sub = LLVMSub, Mul = LLVMMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv,
    URem = LLVMURem, SRem = LLVMSRem, Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr,
    And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
    FAdd = LLVMFAdd, FSub = LLVMFSub, FMul = LLVMFMul, FDiv = LLVMFDiv, FRem = LLVMFRem,
});

mirror!(CastOp: LLVMOpcode {
    Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, BitCast = LLVMBitCast,
    FpToUi = LLVMFPToUI, FpToSi = LLVMFPToSI, UiToFp = LLVMUIToFP, SiToFp = LLVMSIToFP,
    FpTrunc = LLVMFPTrunc, FpExt = LLVMFPExt, PtrToInt = LLVMPtrToInt, PtrToAddr = LLVMPtrToAddr,
    IntToPtr = LLVMIntToPtr, AddressSpace = LLVMAddrSpaceCast,
});

mirror!(AtomicOp: LLVMAtomicRMWBinOp {
    Exchange = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
    And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
    Xor = LLVMAtomicRMWBinOpXor, Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin,
    UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin,
    FAdd = LLVMAtomicRMWBinOpFAdd, FSub = LLVMAtomicRMWBinOpFSub,
    FMax = LLVMAtomicRMWBinOpFMax, FMin = LLVMAtomicRMWBinOpFMin,
    FMaximum = LLVMAtomicRMWBinOpFMaximum, FMinimum = LLVMAtomicRMWBinOpFMinimum,
    IncrementWrap = LLVMAtomicRMWBinOpUIncWrap, DecrementWrap = LLVMAtomicRMWBinOpUDecWrap,
    SubIfAtLeast = LLVMAtomicRMWBinOpUSubCond, SubSaturating = LLVMAtomicRMWBinOpUSubSat,
});

impl BinaryOp {
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }
}

/// Numbered as in LLVM: comparisons of floats first, ordered then unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[rustfmt::skip]
pub enum Predicate {
    Never, Oeq, Ogt, Oge, Olt, Ole, One, Ordered,
    Unordered, FUeq, FUgt, FUge, FUlt, FUle, FUne, Always,
    Eq = 32, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
}

impl Predicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    pub fn signed(self) -> Self {
        match self {
            Self::Ugt => Self::Sgt,
            Self::Uge => Self::Sge,
            Self::Ult => Self::Slt,
            Self::Ule => Self::Sle,
            other => other,
        }
    }

    pub fn unsigned(self) -> Self {
        let orders = [Self::Ugt, Self::Uge, Self::Ult, Self::Ule];
        orders.into_iter().find(|order| order.signed() == self).unwrap_or(self)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FastMath(pub(crate) u32);

impl FastMath {
    pub const NONE: Self = Self(0);
    /// `afn`.
    pub const APPROXIMATE: Self = Self(0b100_0000);
    /// `nnan ninf`.
    pub const FINITE: Self = Self(0b110);
    /// `reassoc nsz arcp afn`. With [`Self::FINITE`] it is what DXIL calls fast.
    pub const LOOSE: Self = Self(0b101_1001);
    pub const FAST: Self = Self(Self::FINITE.0 | Self::LOOSE.0);

    /// Bits 1 to 4 are `nnan`, `ninf`, `nsz` and `arcp`, as in every version of bitcode.
    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn has(self, all: Self) -> bool {
        self.0 & all.0 == all.0
    }
}

impl<'a> Value<'a> {
    fn opcode(self) -> Option<LLVMOpcode> {
        match self.raw_kind() {
            LLVMValueKind::LLVMInstructionValueKind => {
                Some(llvm!(LLVMGetInstructionOpcode(self.0)))
            }
            LLVMValueKind::LLVMConstantExprValueKind => Some(llvm!(LLVMGetConstOpcode(self.0))),
            _ => None,
        }
    }

    fn is(self, opcodes: &[LLVMOpcode]) -> bool {
        self.opcode().is_some_and(|opcode| opcodes.contains(&opcode))
    }

    #[inline]
    pub fn decode(self) -> Inst<'a> {
        self.decode_with(|_| None)
    }

    /// `recognize` names the callees that are to show as [`Inst::Intrinsic`].
    #[inline]
    pub fn decode_with<I>(self, recognize: impl FnOnce(Function<'a>) -> Option<I>) -> Inst<'a, I> {
        let Some(opcode) = self.opcode() else { return Inst::Other };
        let at = |index| self.known_operand(index);
        match opcode {
            LLVMCall => self.called_function().and_then(recognize).map_or_else(
                || Inst::Call(Self::new(llvm!(LLVMGetCalledValue(self.0)))),
                Inst::Intrinsic,
            ),
            LLVMFNeg => Inst::FNeg(at(0)),
            LLVMICmp | LLVMFCmp => {
                let number = match opcode {
                    LLVMICmp => llvm!(LLVMGetICmpPredicate(self.0)) as u32,
                    _ => llvm!(LLVMGetFCmpPredicate(self.0)) as u32,
                };
                // SAFETY: `Predicate` has a variant for each of LLVM's, with its number.
                Inst::Compare(
                    unsafe { std::mem::transmute::<u32, Predicate>(number) },
                    at(0),
                    at(1),
                )
            }
            LLVMSelect => Inst::Select(at(0), at(1), at(2)),
            LLVMPHI => Inst::Phi,
            LLVMFreeze => Inst::Freeze(at(0)),
            LLVMAlloca => {
                Inst::Alloca { ty: Type::new(llvm!(LLVMGetAllocatedType(self.0))), count: at(0) }
            }
            LLVMGetElementPtr => Inst::Gep(at(0)),
            LLVMLoad => Inst::Load(at(0)),
            LLVMStore => Inst::Store { value: at(0), pointer: at(1) },
            LLVMAtomicRMW => AtomicOp::from_raw(llvm!(LLVMGetAtomicRMWBinOp(self.0)))
                .map_or(Inst::Other, |op| Inst::AtomicRmw { op, pointer: at(0), value: at(1) }),
            LLVMAtomicCmpXchg => {
                Inst::CompareExchange { pointer: at(0), expected: at(1), new: at(2) }
            }
            LLVMFence => Inst::Fence,
            LLVMExtractElement => Inst::ExtractElement { vector: at(0), lane: at(1) },
            LLVMInsertElement => Inst::InsertElement { vector: at(0), value: at(1), lane: at(2) },
            LLVMShuffleVector if self.is_instruction() => Inst::Shuffle(at(0), at(1)),
            LLVMExtractValue => Inst::ExtractValue(at(0)),
            LLVMInsertValue => Inst::InsertValue { aggregate: at(0), value: at(1) },
            LLVMRet => Inst::Return(self.operands().next()),
            LLVMBr => Inst::Branch((self.operand_count() == 3).then(|| at(0))),
            LLVMSwitch => Inst::Switch(at(0)),
            LLVMIndirectBr => Inst::IndirectBranch(at(0)),
            LLVMUnreachable => Inst::Unreachable,
            LLVMInvoke => Inst::Invoke,
            _ => match (BinaryOp::from_raw(opcode), CastOp::from_raw(opcode)) {
                (Some(op), _) => Inst::Binary(op, at(0), at(1)),
                (_, Some(op)) => Inst::Cast(op, at(0)),
                _ => Inst::Other,
            },
        }
    }

    pub fn is_call(self) -> bool {
        self.is(&[LLVMCall])
    }

    pub fn is_phi(self) -> bool {
        self.is(&[LLVMPHI])
    }

    /// Whether this is a call of one of the `llvm.experimental.convergence` intrinsics.
    pub fn is_convergence_token(self) -> bool {
        llvm!(shim::is_convergence_token(self.0))
    }

    /// The callee of a direct call.
    pub fn called_function(self) -> Option<Function<'a>> {
        Self::optional(llvm!(shim::called_function(self.0))).map(Function)
    }

    /// What a call calls: a function, a pointer or inline assembly.
    pub fn callee(self) -> Self {
        assert!(self.is_call());
        Self::new(llvm!(LLVMGetCalledValue(self.0)))
    }

    /// The function type that a call assumes.
    pub fn called_type(self) -> Type<'a> {
        assert!(self.is_call());
        Type::new(llvm!(LLVMGetCalledFunctionType(self.0)))
    }

    pub fn arguments(self) -> Values<'a> {
        assert!(self.is_call());
        (0..llvm!(LLVMGetNumArgOperands(self.0))).map(|index| self.known_operand(index)).collect()
    }

    /// What a call's `align` attribute promises of an argument.
    pub fn argument_alignment(self, index: u32) -> u32 {
        assert!(self.is_call());
        let kind = crate::attributes::attribute_kind("align");
        let attribute = llvm!(LLVMGetCallSiteEnumAttribute(self.0, index + 1, kind));
        if attribute.is_null() {
            1
        } else {
            llvm!(LLVMGetEnumAttributeValue(attribute)).min(1 << 16) as u32
        }
    }

    pub fn has_bundles(self) -> bool {
        self.is_call() && llvm!(LLVMGetNumOperandBundles(self.0)) > 0
    }

    /// The token that controls which threads make a call together.
    pub fn convergence_token(self) -> Option<Self> {
        self.has_bundles()
            .then(|| self.operands().find(|operand| operand.is_convergence_token()))?
    }

    pub fn block(self) -> Block<'a> {
        assert!(self.is_instruction());
        Block::new(llvm!(LLVMGetInstructionParent(self.0)))
    }

    /// The function that holds an instruction or an argument.
    pub fn function(self) -> Option<Function<'a>> {
        match self.raw_kind() {
            LLVMValueKind::LLVMInstructionValueKind => Some(self.block().function()),
            LLVMValueKind::LLVMArgumentValueKind => {
                Self::new(llvm!(LLVMGetParamParent(self.0))).as_function()
            }
            _ => None,
        }
    }

    pub fn next(self) -> Option<Self> {
        assert!(self.is_instruction());
        Self::optional(llvm!(LLVMGetNextInstruction(self.0)))
    }

    pub fn previous(self) -> Option<Self> {
        assert!(self.is_instruction());
        let previous = llvm!(LLVMGetPreviousInstruction(self.0));
        (!previous.is_null()).then(|| Self::new(previous))
    }

    /// The instructions in a piece of inline assembly.
    pub fn assembly_text(self) -> String {
        assert!(self.kind() == crate::ValueKind::InlineAssembly);
        let text =
            copy_bytes(|length: &mut usize| llvm!(LLVMGetInlineAsmAsmString(self.0, length)));
        String::from_utf8_lossy(&text).into_owned()
    }

    /// Whether the instruction could go if nothing used it.
    pub fn is_removable(self) -> bool {
        self.is_instruction() && llvm!(shim::is_removable(self.0))
    }

    pub fn incoming(self) -> Vec<(Self, Block<'a>)> {
        assert!(self.is_phi());
        let block = |index| Block::new(llvm!(LLVMGetIncomingBlock(self.0, index)));
        self.operands().zip((0..).map(block)).collect()
    }

    /// The first is a switch's default, or where a branch goes on true.
    pub fn successors(
        self,
    ) -> impl DoubleEndedIterator<Item = Block<'a>> + ExactSizeIterator + Clone {
        assert!(!llvm!(LLVMIsATerminatorInst(self.0)).is_null());
        let count = llvm!(LLVMGetNumSuccessors(self.0));
        (0..count).map(move |index| Block::new(llvm!(LLVMGetSuccessor(self.0, index))))
    }

    pub fn cases(self) -> Vec<(Self, Block<'a>)> {
        assert!(self.is(&[LLVMSwitch]));
        let case =
            |(index, target)| (Self::new(llvm!(LLVMGetSwitchCaseValue(self.0, index))), target);
        (0..).zip(self.successors()).skip(1).map(case).collect()
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> &'a [u32] {
        assert!(self.is(&[LLVMExtractValue, LLVMInsertValue]));
        llvm!(std::slice::from_raw_parts(
            LLVMGetIndices(self.0),
            LLVMGetNumIndices(self.0) as usize
        ))
    }

    /// `None` is a poison lane.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        assert!(self.is_instruction() && self.is(&[LLVMShuffleVector]));
        let lanes = 0..llvm!(LLVMGetNumMaskElements(self.0));
        lanes.map(|lane| llvm!(LLVMGetMaskValue(self.0, lane)).try_into().ok()).collect()
    }

    pub fn gep_source_type(self) -> Type<'a> {
        assert!(self.is(&[LLVMGetElementPtr]));
        Type::new(llvm!(LLVMGetGEPSourceElementType(self.0)))
    }

    fn is_access(self) -> bool {
        self.is(&[LLVMLoad, LLVMStore, LLVMAtomicRMW, LLVMAtomicCmpXchg])
    }

    /// Gives the alignment of a memory access, an alloca or a global; 0 if a global states none.
    pub fn alignment(self) -> u32 {
        assert!(self.is_access() || self.is(&[LLVMAlloca]) || self.as_global().is_some());
        llvm!(LLVMGetAlignment(self.0))
    }

    /// A call is volatile if it has the operand bundle of that name.
    pub fn is_volatile(self) -> bool {
        if self.is_access() {
            return llvm!(LLVMGetVolatile(self.0)) != 0;
        }
        let count = if self.is_call() { llvm!(LLVMGetNumOperandBundles(self.0)) } else { 0 };
        (0..count).any(|index| {
            let bundle = llvm!(LLVMGetOperandBundleAtIndex(self.0, index));
            let tag = copy_bytes(|n: &mut usize| llvm!(LLVMGetOperandBundleTag(bundle, n)));
            llvm!(LLVMDisposeOperandBundle(bundle));
            tag == crate::build::VOLATILE_BUNDLE.as_bytes()
        })
    }

    /// The `syncscope` of an atomic operation or a fence. The system's scope has an empty name.
    pub fn sync_scope(self) -> Vec<u8> {
        assert!(self.is_atomic());
        copy_bytes(|length: &mut usize| llvm!(shim::sync_scope(self.0, length)))
    }

    /// Whether a fence or an atomic operation orders accesses for threads outside its group.
    pub fn orders_for_other_groups(self) -> bool {
        const WITHIN_A_GROUP: [&[u8]; 5] =
            [b"workgroup", b"block", b"wavefront", b"subgroup", b"singlethread"];
        self.releases_and_acquires() != (false, false)
            && !WITHIN_A_GROUP.iter().any(|name| self.sync_scope().starts_with(name))
    }

    /// Whether a GEP lacks every flag that forbids its offset to wrap.
    pub fn may_wrap(self) -> bool {
        assert!(self.is(&[LLVMGetElementPtr]));
        llvm!(LLVMGEPGetNoWrapFlags(self.0)) == 0
    }

    pub fn is_atomic(self) -> bool {
        self.is_instruction() && llvm!(LLVMIsAtomic(self.0)) != 0
    }

    /// Whether the instruction orders other threads' view of what precedes it, and what follows.
    pub fn releases_and_acquires(self) -> (bool, bool) {
        if !self.is_atomic() || llvm!(LLVMIsAtomicSingleThread(self.0)) != 0 {
            return (false, false);
        }
        let orderings = if self.is(&[LLVMAtomicCmpXchg]) {
            llvm!([LLVMGetCmpXchgSuccessOrdering(self.0), LLVMGetCmpXchgFailureOrdering(self.0)])
        } else {
            [llvm!(LLVMGetOrdering(self.0)); 2]
        };
        let both = [LLVMAtomicOrderingAcquireRelease, LLVMAtomicOrderingSequentiallyConsistent];
        let has =
            |one| orderings.iter().any(|ordering| *ordering == one || both.contains(ordering));
        (has(LLVMAtomicOrderingRelease), has(LLVMAtomicOrderingAcquire))
    }

    /// Whether it is an `or` whose operands have no bit in common, and so a sum.
    pub fn is_disjoint_or(self) -> bool {
        self.is_instruction() && self.is(&[LLVMOr]) && llvm!(LLVMGetIsDisjoint(self.0)) != 0
    }

    /// Bit 0 is `nuw` or `exact`, and bit 1 is `nsw`, as in bitcode.
    pub fn wrap_flags(self) -> u32 {
        llvm!(shim::wrap_flags(self.0))
    }

    /// LLVM's number for the kind of an instruction or a constant expression.
    pub fn opcode_number(self) -> Option<u32> {
        self.opcode().map(|opcode| opcode as u32)
    }

    /// `None` where the instruction cannot have such flags.
    pub fn fast_math(self) -> Option<FastMath> {
        (self.is_instruction() && llvm!(LLVMCanValueUseFastMathFlags(self.0)) != 0)
            .then(|| FastMath(llvm!(LLVMGetFastMathFlags(self.0))))
    }

    /// Where in its source an instruction comes from.
    pub fn position(self) -> Option<Position> {
        if !self.is_instruction() {
            return None;
        }
        let line = Some(llvm!(LLVMGetDebugLocLine(self.0))).filter(|&line| line > 0)?;
        let file = copy_bytes(|length: &mut u32| llvm!(LLVMGetDebugLocFilename(self.0, length)));
        let file = String::from_utf8_lossy(&file).into_owned();
        Some(Position { file, line, column: llvm!(LLVMGetDebugLocColumn(self.0)) })
    }
}
