//! Builds instructions. Constants are folded, and so are the identities such as `x + 0`.

use std::ffi::c_char;

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMIntPredicate, LLVMRealPredicate};

use crate::BinaryOp::{self, *};
use crate::{
    AtomicOp, CastOp, Editor, FastMath, Function, Inst, Predicate, Type, TypeKind, Value, Values,
    shim,
};

/// LLVM takes a call with a bundle that it does not know to read and write any memory.
pub(crate) const VOLATILE_BUNDLE: &str = "volatile";
const TOKEN_PREFIX: &str = "llvm.experimental.convergence.";
pub(crate) const UNNAMED: *const c_char = c"".as_ptr();

/// A value, or a number that takes the type of the other operand.
pub trait Operand<'a> {
    fn of_type(self, ty: Type<'a>) -> Value<'a>;
}

impl<'a> Operand<'a> for Value<'a> {
    fn of_type(self, ty: Type<'a>) -> Value<'a> {
        assert!(self.ty() == ty, "`{self}` is no {ty}");
        self
    }
}

impl<'a> Operand<'a> for f64 {
    fn of_type(self, ty: Type<'a>) -> Value<'a> {
        ty.float(self)
    }
}

macro_rules! integer_operands {
    ($($integer:ty),*) => {$(
        impl<'a> Operand<'a> for $integer {
            fn of_type(self, ty: Type<'a>) -> Value<'a> {
                ty.int(self as i64)
            }
        }
    )*};
}
integer_operands!(i32, u32, i64, u64);

macro_rules! shorthands {
    ($general:ident: $($name:ident = $kind:expr),*) => {$(
        pub fn $name(&self, left: Value<'a>, right: impl Operand<'a>) -> Value<'a> {
            self.$general($kind, left, right)
        }
    )*};
}

impl<'a> Editor<'a> {
    /// Builds before an instruction from now on, with its source position and fast-math flags.
    pub fn before(&self, instruction: Value<'a>) {
        assert!(instruction.is_instruction());
        self.anchor.set(Some(instruction));
        self.origin.set(Some(instruction));
        self.fast_math.set(instruction.fast_math().unwrap_or_default());
        llvm!(LLVMPositionBuilderBefore(self.builder.as_mut_ptr(), instruction.0));
    }

    /// Moves the builder to the first point at which an instruction or an argument is defined.
    pub fn after(&self, value: Value<'a>) {
        self.before(match value.function() {
            Some(_) if value.is_phi() => value.block().first_non_phi(),
            Some(_) if value.is_instruction() => value.next().unwrap_or(value),
            function => function.expect("a local value").entry().first_non_phi(),
        });
        self.precise();
    }

    /// Runs `build`, which may move the builder, and then moves the builder back.
    pub fn elsewhere<R>(&self, build: impl FnOnce() -> R) -> R {
        let (anchor, flags) = (self.anchor.get(), self.fast_math.get());
        let block = llvm!(LLVMGetInsertBlock(self.builder.as_mut_ptr()));
        let result = build();
        match anchor {
            Some(anchor) => self.before(anchor),
            None if block.is_null() => {}
            None => self.at_end(crate::Block::new(block)),
        }
        self.fast_math.set(flags);
        result
    }

    /// Builds without fast-math flags until the builder moves.
    pub fn precise(&self) {
        self.fast_math.set(FastMath::NONE);
    }

    /// Builds with the flags that allow any rounding, until the builder moves.
    pub fn loose(&self) {
        self.fast_math.set(FastMath::LOOSE);
    }

    pub fn is_loose(&self) -> bool {
        self.fast_math.get().has(FastMath::LOOSE)
    }

    pub(crate) fn built(&self, raw: LLVMValueRef) -> Value<'a> {
        let value = Value::new(raw);
        if value.is_instruction() {
            self.created.borrow_mut().push(value);
            if self.fast_math.get() != FastMath::NONE {
                self.set_fast_math(value, self.fast_math.get());
            }
        }
        value
    }

    pub fn binary(&self, op: BinaryOp, left: Value<'a>, right: impl Operand<'a>) -> Value<'a> {
        let right = right.of_type(left.ty());
        match (op, right.as_signed()) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _) if right.is_zero() => left,
            (Add | Or | Xor, _) if left.is_zero() => right,
            (And | Mul, _) if right.is_zero() => right,
            (And | Mul | Shl | LShr, _) if left.is_zero() => left,
            (Mul | UDiv, Some(1)) | (And, Some(-1)) => left,
            _ => self.built(llvm!(LLVMBuildBinOp(
                self.builder(),
                op.raw(),
                left.0,
                right.0,
                UNNAMED
            ))),
        }
    }

    shorthands!(binary: add = Add, sub = Sub, mul = Mul, udiv = UDiv, urem = URem, shl = Shl);
    shorthands!(binary: lshr = LShr, ashr = AShr, and = And, or = Or, xor = Xor);
    shorthands!(binary: fadd = FAdd, fsub = FSub, fmul = FMul, fdiv = FDiv);

    pub fn not(&self, value: Value<'a>) -> Value<'a> {
        self.xor(value, -1)
    }

    pub fn neg(&self, value: Value<'a>) -> Value<'a> {
        self.sub(value.ty().zero(), value)
    }

    pub fn fneg(&self, value: Value<'a>) -> Value<'a> {
        assert!(value.ty().scalar().is_float());
        self.built(llvm!(LLVMBuildFNeg(self.builder(), value.0, UNNAMED)))
    }

    pub fn compare(&self, how: Predicate, left: Value<'a>, right: impl Operand<'a>) -> Value<'a> {
        let (left, right, is_float) =
            (left.0, right.of_type(left.ty()).0, left.ty().scalar().is_float());
        assert!(is_float == ((how as u32) < Predicate::Eq as u32));
        // SAFETY: `Predicate` numbers its variants as these two enums do.
        self.built(unsafe {
            if is_float {
                let how = std::mem::transmute::<Predicate, LLVMRealPredicate>(how);
                LLVMBuildFCmp(self.builder(), how, left, right, UNNAMED)
            } else {
                let how = std::mem::transmute::<Predicate, LLVMIntPredicate>(how);
                LLVMBuildICmp(self.builder(), how, left, right, UNNAMED)
            }
        })
    }

    shorthands!(compare: eq = Predicate::Eq, ne = Predicate::Ne, ult = Predicate::Ult);
    shorthands!(compare: ugt = Predicate::Ugt, slt = Predicate::Slt, sgt = Predicate::Sgt);
    shorthands!(compare: olt = Predicate::Olt, ogt = Predicate::Ogt, oeq = Predicate::Oeq);

    pub fn select(&self, condition: Value<'a>, yes: Value<'a>, no: impl Operand<'a>) -> Value<'a> {
        let no = no.of_type(yes.ty());
        match condition.as_int() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => self.built(llvm!(LLVMBuildSelect(
                self.builder(),
                condition.0,
                yes.0,
                no.0,
                UNNAMED
            ))),
        }
    }

    /// A select that is never folded, whose options are to be set later.
    pub fn placeholder_select(&self, condition: Value<'a>, ty: Type<'a>) -> Value<'a> {
        assert!(condition.ty() == self.bool());
        let select = self.built(llvm!(shim::placeholder_select(condition.0, ty.poison().0)));
        llvm!(LLVMInsertIntoBuilder(self.builder(), select.0));
        select
    }

    /// The option that `index` numbers; the last one if it is out of range.
    pub fn choose(&self, index: Value<'a>, options: &[Value<'a>]) -> Value<'a> {
        let (&last, others) = options.split_last().expect("something to choose from");
        let pick = |rest, (at, &option)| self.select(self.eq(index, at as u64), option, rest);
        others.iter().enumerate().rev().fold(last, pick)
    }

    pub fn freeze(&self, value: Value<'a>) -> Value<'a> {
        match value.kind() {
            crate::ValueKind::Data => value,
            crate::ValueKind::Undefined if !value.ty().is_target() => value.ty().zero(),
            _ => self.built(llvm!(LLVMBuildFreeze(self.builder(), value.0, UNNAMED))),
        }
    }

    pub fn cast(&self, op: CastOp, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        if value.ty() == to {
            return value;
        }
        // A cast of a constant to another lane count would stay a constant expression, which no
        // later pass could split. A `freeze` makes it an instruction.
        let is_regrouped = value.is_constant()
            && (value.ty().lane_count(), value.ty().is_vector())
                != (to.lane_count(), to.is_vector());
        let value = if is_regrouped {
            self.built(llvm!(LLVMBuildFreeze(self.builder(), value.0, UNNAMED)))
        } else {
            value
        };
        self.built(llvm!(LLVMBuildCast(self.builder(), op.raw(), value.0, to.0, UNNAMED)))
    }

    pub fn bitcast(&self, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        assert!(self.bit_size_of(value.ty()) == self.bit_size_of(to));
        self.cast(CastOp::BitCast, value, to)
    }

    /// Cuts or extends each lane of an integer.
    pub fn resize(&self, value: Value<'a>, bits: u32, signed: bool) -> Value<'a> {
        assert!(value.ty().scalar().is_int());
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        let op = if bits < value.ty().bits() { CastOp::Trunc } else { extend };
        self.cast(op, value, value.ty().with_bits(bits))
    }

    /// Cuts each lane of an integer, or extends it with zeros.
    pub fn fit(&self, value: Value<'a>, bits: u32) -> Value<'a> {
        self.resize(value, bits, false)
    }

    /// Rounds or extends each lane of a float.
    pub fn convert(&self, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        let op = if to.bits() < value.ty().bits() { CastOp::FpTrunc } else { CastOp::FpExt };
        self.cast(op, value, to)
    }

    /// The bits of each lane of a number.
    pub fn to_bits(&self, value: Value<'a>) -> Value<'a> {
        self.bitcast(value, value.ty().with_bits(value.ty().bits()))
    }

    pub fn extract_element(&self, vector: Value<'a>, lane: Value<'a>) -> Value<'a> {
        assert!(vector.ty().is_vector() && lane.ty().is_int());
        self.built(llvm!(LLVMBuildExtractElement(self.builder(), vector.0, lane.0, UNNAMED)))
    }

    pub fn insert_element(
        &self,
        vector: Value<'a>,
        value: Value<'a>,
        lane: Value<'a>,
    ) -> Value<'a> {
        assert!(
            vector.ty().is_vector() && vector.ty().scalar() == value.ty() && lane.ty().is_int()
        );
        self.built(llvm!(LLVMBuildInsertElement(
            self.builder(),
            vector.0,
            value.0,
            lane.0,
            UNNAMED
        )))
    }

    pub fn shuffle(&self, left: Value<'a>, right: Value<'a>, lanes: &[Option<u32>]) -> Value<'a> {
        assert!(left.ty().is_vector() && left.ty() == right.ty());
        assert!(lanes.iter().flatten().all(|&lane| lane < 2 * left.ty().lane_count()));
        let index = |lane: &Option<u32>| lane.map_or(self.i32().poison(), |lane| self.word(lane));
        let indices: Values<'a> = lanes.iter().map(index).collect();
        let mask = self.i32().vector(lanes.len() as u32).constant(&indices);
        self.built(llvm!(LLVMBuildShuffleVector(self.builder(), left.0, right.0, mask.0, UNNAMED)))
    }

    /// Some lanes of a vector, as a vector.
    pub fn swizzle(&self, vector: Value<'a>, lanes: impl Iterator<Item = u32>) -> Value<'a> {
        self.shuffle(vector, vector.ty().poison(), &lanes.map(Some).collect::<Vec<_>>())
    }

    /// A field, an element or a lane. A scalar is its own only member.
    pub fn extract(&self, whole: Value<'a>, index: u32) -> Value<'a> {
        if whole.ty().is_vector() {
            return self.extract_element(whole, self.word(index));
        }
        if !whole.ty().is_aggregate() {
            return whole;
        }
        assert!(u64::from(index) < whole.ty().member_count());
        self.built(llvm!(LLVMBuildExtractValue(self.builder(), whole.0, index, UNNAMED)))
    }

    pub fn insert(&self, whole: Value<'a>, member: Value<'a>, index: u32) -> Value<'a> {
        if whole.ty().is_vector() {
            return self.insert_element(whole, member, self.word(index));
        }
        if !whole.ty().is_aggregate() {
            return member.of_type(whole.ty());
        }
        assert!(u64::from(index) < whole.ty().member_count());
        let member = member.of_type(whole.ty().member(index.into()));
        self.built(llvm!(LLVMBuildInsertValue(self.builder(), whole.0, member.0, index, UNNAMED)))
    }

    /// The lanes of a vector, or the scalar alone.
    pub fn lanes(&self, value: Value<'a>) -> Values<'a> {
        (0..value.ty().lane_count()).map(|lane| self.extract(value, lane)).collect()
    }

    /// A vector, array or struct of its members, or a scalar of itself.
    pub fn assemble(&self, ty: Type<'a>, members: &[Value<'a>]) -> Value<'a> {
        (0..).zip(members).fold(ty.poison(), |whole, (at, &member)| self.insert(whole, member, at))
    }

    pub fn call(&self, function: Function<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.call_maybe_volatile(function, arguments, false)
    }

    pub fn call_maybe_volatile(
        &self,
        function: Function<'a>,
        arguments: &[Value<'a>],
        is_volatile: bool,
    ) -> Value<'a> {
        assert!(function.parameters().map(Value::ty).eq(arguments.iter().map(|value| value.ty())));
        let bundle = |tag: &str, inputs: &[Value<'a>]| {
            let (list, count) = (Value::raw_slice(inputs), inputs.len() as u32);
            llvm!(LLVMCreateOperandBundle(tag.as_ptr().cast(), tag.len(), list, count))
        };
        let mut bundles = Vec::from_iter(is_volatile.then(|| bundle(VOLATILE_BUNDLE, &[])));
        bundles.extend(self.token_for(function).map(|token| bundle("convergencectrl", &[token])));
        let call = llvm!(LLVMBuildCallWithOperandBundles(
            self.builder(),
            function.function_type().0,
            function.0.0,
            Value::raw_slice(arguments),
            arguments.len() as u32,
            bundles.as_mut_ptr(),
            bundles.len() as u32,
            UNNAMED
        ));
        bundles.into_iter().for_each(|bundle| llvm!(LLVMDisposeOperandBundle(bundle)));
        self.built(call)
    }

    /// In a function that has convergence tokens, every convergent call needs one. It takes that of
    /// the instruction which it replaces, or else a new anchor.
    fn token_for(&self, callee: Function<'a>) -> Option<Value<'a>> {
        if !self.is_controlled(self.current_block().function())
            || !callee.has_attribute("convergent")
            || callee.name_starts_with(TOKEN_PREFIX.as_bytes())
        {
            return None;
        }
        self.origin.get().and_then(Value::convergence_token).or_else(|| {
            let anchor = self
                .declare_intrinsic(&format!("{TOKEN_PREFIX}anchor"), self.token().function(&[]))?;
            Some(self.call(anchor, &[]))
        })
    }

    /// Whether the function had convergence tokens when the edit first asked.
    pub fn is_controlled(&self, function: Function<'a>) -> bool {
        let find = || {
            let declared = |kind| self.function(&format!("{TOKEN_PREFIX}{kind}"));
            let tokens = ["entry", "anchor", "loop"]
                .into_iter()
                .filter_map(declared)
                .flat_map(Function::calls);
            tokens.filter_map(Value::function).collect()
        };
        self.controlled.get_or_init(find).contains(&function)
    }

    /// A fence that orders this thread's accesses for LLVM's passes, and means nothing to others.
    pub fn compiler_fence(&self) -> Value<'a> {
        let ordering = llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent;
        self.built(llvm!(LLVMBuildFence(self.builder(), ordering, 1, UNNAMED)))
    }

    /// A fence that releases and acquires. The empty scope is the whole system.
    pub fn fence(&self, scope: &str) -> Value<'a> {
        let ordering = llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingAcquireRelease;
        let scope = llvm!(LLVMGetSyncScopeID(self.context, scope.as_ptr().cast(), scope.len()));
        self.built(llvm!(LLVMBuildFenceSyncScope(self.builder(), ordering, scope, UNNAMED)))
    }

    /// A copy of an instruction that is no phi.
    pub fn copy(&self, instruction: Value<'a>) -> Value<'a> {
        assert!(instruction.is_instruction() && !instruction.is_phi());
        let copy = Value::new(llvm!(LLVMInstructionClone(instruction.0)));
        llvm!(LLVMInsertIntoBuilder(self.builder(), copy.0));
        self.created.borrow_mut().push(copy);
        copy
    }

    /// A copy of a call, just before it, that has no operand bundles.
    pub fn copy_without_bundles(&self, call: Value<'a>) -> Value<'a> {
        assert!(call.is_call());
        self.built(llvm!(shim::copy_call_without_bundles(call.0)))
    }

    pub fn alloca(&self, ty: Type<'a>) -> Value<'a> {
        assert!(ty.is_sized());
        self.built(llvm!(LLVMBuildAlloca(self.builder(), ty.0, UNNAMED)))
    }

    pub fn gep(&self, ty: Type<'a>, base: Value<'a>, indices: &[Value<'a>]) -> Value<'a> {
        assert!(ty.is_sized() && base.ty().scalar().is_pointer());
        let (list, count) = (Value::raw_slice(indices), indices.len() as u32);
        // Check that the indices name members that exist, since LLVM does not.
        indices.iter().skip(1).fold(ty, |ty, index| match ty.kind() {
            TypeKind::Struct => ty.member(index.as_int().expect("a constant field")),
            _ => ty.member(0),
        });
        self.built(llvm!(LLVMBuildGEP2(self.builder(), ty.0, base.0, list, count, UNNAMED)))
    }

    pub fn in_bounds_gep(&self, ty: Type<'a>, base: Value<'a>, indices: &[Value<'a>]) -> Value<'a> {
        let gep = self.gep(ty, base, indices);
        if gep != base && gep.is_instruction() && matches!(gep.decode(), Inst::Gep(_)) {
            llvm!(LLVMSetIsInBounds(gep.0, 1));
        }
        gep
    }

    /// A GEP with the flags of another.
    pub fn gep_like(
        &self,
        model: Value<'a>,
        ty: Type<'a>,
        base: Value<'a>,
        indices: &[Value<'a>],
    ) -> Value<'a> {
        assert!(matches!(model.decode(), Inst::Gep(_)));
        let gep = self.gep(ty, base, indices);
        if gep != base && gep.is_instruction() && matches!(gep.decode(), Inst::Gep(_)) {
            llvm!(LLVMGEPSetNoWrapFlags(gep.0, LLVMGEPGetNoWrapFlags(model.0)));
        }
        gep
    }

    /// A pointer moved by a number of bytes.
    pub fn advance(&self, pointer: Value<'a>, bytes: impl Operand<'a>) -> Value<'a> {
        let bytes = bytes.of_type(self.i32());
        if bytes.is_zero() { pointer } else { self.gep(self.i8(), pointer, &[bytes]) }
    }

    pub fn load(&self, ty: Type<'a>, pointer: Value<'a>, alignment: u32) -> Value<'a> {
        assert!(ty.is_sized() && pointer.ty().is_pointer());
        let load = self.built(llvm!(LLVMBuildLoad2(self.builder(), ty.0, pointer.0, UNNAMED)));
        self.set_alignment(load, alignment);
        load
    }

    pub fn store(&self, value: Value<'a>, pointer: Value<'a>, alignment: u32) -> Value<'a> {
        assert!(value.ty().is_sized() && pointer.ty().is_pointer());
        let store = self.built(llvm!(LLVMBuildStore(self.builder(), value.0, pointer.0)));
        self.set_alignment(store, alignment);
        store
    }

    pub fn atomic_rmw(&self, op: AtomicOp, pointer: Value<'a>, value: Value<'a>) -> Value<'a> {
        assert!(value.ty().is_sized() && pointer.ty().is_pointer());
        let relaxed = LLVMAtomicOrderingMonotonic;
        self.built(llvm!(LLVMBuildAtomicRMW(
            self.builder(),
            op.raw(),
            pointer.0,
            value.0,
            relaxed,
            0
        )))
    }

    /// Gives the old value.
    pub fn compare_exchange(
        &self,
        pointer: Value<'a>,
        old: Value<'a>,
        new: Value<'a>,
    ) -> Value<'a> {
        assert!(old.ty().is_int() && old.ty() == new.ty() && pointer.ty().is_pointer());
        let (builder, relaxed) = (self.builder(), LLVMAtomicOrderingMonotonic);
        let pair =
            llvm!(LLVMBuildAtomicCmpXchg(builder, pointer.0, old.0, new.0, relaxed, relaxed, 0));
        self.extract(self.built(pair), 0)
    }
}
