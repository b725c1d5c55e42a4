//! What all values share: kind, name, operands, users, and the contents of constants.

use std::fmt;
use std::marker::PhantomData;

use llvm_sys::LLVMValueKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Borrow, Type, linked, shim, take_message};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'a>(pub(crate) LLVMValueRef, Borrow<'a>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Instruction,
    Argument,
    Function,
    Global,
    Alias,
    /// A constant cast, GEP or sum; [`Value::inst`] shows which.
    Expression,
    /// A constant vector, array or struct whose members are its operands.
    Aggregate,
    /// A number, null, all zeros, or an array of numbers.
    Data,
    /// `undef` or `poison`.
    Undefined,
    InlineAssembly,
    Other,
}

impl<'a> Value<'a> {
    pub(crate) fn new(raw: LLVMValueRef) -> Self {
        assert!(!raw.is_null());
        Self(raw, PhantomData)
    }

    pub(crate) fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Self::new(raw))
    }

    pub(crate) fn raw_slice(values: &[Self]) -> *mut LLVMValueRef {
        values.as_ptr().cast_mut().cast()
    }

    pub(crate) fn raw_kind(self) -> llvm_sys::LLVMValueKind {
        llvm!(LLVMGetValueKind(self.0))
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        match self.raw_kind() {
            LLVMInstructionValueKind => ValueKind::Instruction,
            LLVMArgumentValueKind => ValueKind::Argument,
            LLVMFunctionValueKind => ValueKind::Function,
            LLVMGlobalVariableValueKind => ValueKind::Global,
            LLVMGlobalAliasValueKind => ValueKind::Alias,
            LLVMConstantExprValueKind => ValueKind::Expression,
            LLVMConstantArrayValueKind
            | LLVMConstantStructValueKind
            | LLVMConstantVectorValueKind => ValueKind::Aggregate,
            LLVMConstantIntValueKind
            | LLVMConstantFPValueKind
            | LLVMConstantPointerNullValueKind
            | LLVMConstantAggregateZeroValueKind
            | LLVMConstantDataArrayValueKind
            | LLVMConstantDataVectorValueKind => ValueKind::Data,
            LLVMUndefValueValueKind | LLVMPoisonValueKind => ValueKind::Undefined,
            LLVMInlineAsmValueKind => ValueKind::InlineAssembly,
            _ => ValueKind::Other,
        }
    }

    #[inline]
    pub fn ty(self) -> Type<'a> {
        Type::new(llvm!(LLVMTypeOf(self.0)))
    }

    pub fn is_instruction(self) -> bool {
        self.raw_kind() == LLVMInstructionValueKind
    }

    pub fn is_constant(self) -> bool {
        llvm!(LLVMIsConstant(self.0)) != 0
    }

    /// This constant integer as a pointer.
    pub fn as_constant_pointer(self, ty: Type<'a>) -> Self {
        assert!(self.as_int().is_some() && ty.is_pointer());
        Self::new(llvm!(LLVMConstIntToPtr(self.0, ty.0)))
    }

    pub fn is_undefined(self) -> bool {
        self.kind() == ValueKind::Undefined
    }

    pub fn is_poison(self) -> bool {
        self.raw_kind() == LLVMPoisonValueKind
    }

    /// Whether this is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        llvm!(LLVMIsNull(self.0)) != 0
    }

    fn is_small_int(self) -> bool {
        llvm!(shim::is_small_int(self.0))
    }

    /// The unsigned value of a constant integer of at most 64 bits.
    pub fn as_int(self) -> Option<u64> {
        self.is_small_int().then(|| llvm!(LLVMConstIntGetZExtValue(self.0)))
    }

    pub fn as_signed(self) -> Option<i64> {
        self.is_small_int().then(|| llvm!(LLVMConstIntGetSExtValue(self.0)))
    }

    pub fn as_u32(self) -> Option<u32> {
        self.as_int()?.try_into().ok()
    }

    /// The value of a constant float. A NaN may lose its payload; see [`Self::as_bits`].
    pub fn as_float(self) -> Option<f64> {
        (self.raw_kind() == LLVMConstantFPValueKind && self.ty().is_float())
            .then(|| llvm!(LLVMConstRealGetDouble(self.0, &mut 0)))
    }

    /// The bits of a constant number of at most 64 bits.
    pub fn as_bits(self) -> Option<u64> {
        if self.raw_kind() != LLVMConstantFPValueKind || !self.ty().is_float() {
            return self.as_int();
        }
        Self::new(llvm!(LLVMConstBitCast(self.0, self.ty().with_bits(self.ty().bits()).0))).as_int()
    }

    /// A member of a constant vector, array or struct.
    pub fn member(self, index: u64) -> Option<Self> {
        let is_there = self.is_constant() && index < self.ty().member_count();
        is_there.then(|| Self::optional(llvm!(LLVMGetAggregateElement(self.0, index as u32))))?
    }

    /// The contents of a constant array of `i8`.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let ty = Some(self.ty()).filter(|ty| matches!(ty.kind(), crate::TypeKind::Array(..)))?;
        match self.raw_kind() {
            _ if ty.member(0).kind() != crate::TypeKind::Int(8) => None,
            LLVMConstantDataArrayValueKind => {
                Some(crate::copy_bytes(|length: &mut usize| llvm!(LLVMGetAsString(self.0, length))))
            }
            // A few letters can state a huge array of zeros.
            LLVMConstantAggregateZeroValueKind if ty.member_count() < 1 << 28 => {
                Some(vec![0; ty.member_count() as usize])
            }
            _ => None,
        }
    }

    /// The name, for as long as nothing renames the value.
    pub(crate) fn borrowed_name(self) -> &'a [u8] {
        let mut length = 0;
        let start = llvm!(LLVMGetValueName2(self.0, &mut length));
        if length == 0 { &[] } else { llvm!(std::slice::from_raw_parts(start.cast(), length)) }
    }

    pub fn name_starts_with(self, prefix: &[u8]) -> bool {
        self.borrowed_name().starts_with(prefix)
    }

    pub fn name_bytes(self) -> Vec<u8> {
        self.borrowed_name().to_vec()
    }

    pub fn name(self) -> String {
        String::from_utf8_lossy(self.borrowed_name()).into_owned()
    }

    pub fn operand_count(self) -> u32 {
        llvm!(shim::operand_count(self.0))
    }

    pub fn operand(self, index: u32) -> Self {
        assert!(index < self.operand_count());
        self.known_operand(index)
    }

    /// An operand that the value's kind guarantees.
    pub(crate) fn known_operand(self, index: u32) -> Self {
        Self::new(llvm!(shim::operand(self.0, index)))
    }

    pub fn operands(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.operand_count()).map(move |index| self.known_operand(index))
    }

    /// A copy of the list of users, each once for every use. Plain constants record none.
    pub fn users(self) -> Vec<Self> {
        self.live_users().collect()
    }

    /// The users, for a walk that changes none of them.
    pub(crate) fn live_users(self) -> impl Iterator<Item = Self> {
        let first = match self.kind() {
            ValueKind::Data | ValueKind::Undefined => std::ptr::null_mut(),
            _ => llvm!(LLVMGetFirstUse(self.0)),
        };
        linked(first, LLVMGetNextUse).map(|edge| Self::new(llvm!(LLVMGetUser(edge))))
    }

    pub fn is_used(self) -> bool {
        self.live_users().next().is_some()
    }

    pub fn has_one_use(self) -> bool {
        self.live_users().take(2).count() == 1
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(take_message(llvm!(LLVMPrintValueToString(self.0))).trim())
    }
}
