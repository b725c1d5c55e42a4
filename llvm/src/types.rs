//! Types, and the constants of a type.

use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;

use llvm_sys::LLVMTypeKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Borrow, Value, take_message};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'a>(pub(crate) LLVMTypeRef, Borrow<'a>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeKind<'a> {
    Void,
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// With its address space.
    Pointer(u32),
    Vector(Type<'a>, u32),
    Array(Type<'a>, u64),
    Struct,
    /// A `target("…")` type, such as a resource's handle.
    Target,
    Function,
    /// Labels, tokens and metadata, which hold no data.
    Marker,
    /// Scalable vectors and floats that no GPU has.
    Foreign,
}

impl<'a> Type<'a> {
    pub(crate) fn new(raw: LLVMTypeRef) -> Self {
        assert!(!raw.is_null());
        Self(raw, PhantomData)
    }

    pub(crate) fn raw_slice(types: &[Self]) -> *mut LLVMTypeRef {
        types.as_ptr().cast_mut().cast()
    }

    fn raw_kind(self) -> llvm_sys::LLVMTypeKind {
        llvm!(LLVMGetTypeKind(self.0))
    }

    #[inline]
    pub fn kind(self) -> TypeKind<'a> {
        let element = || Self::new(llvm!(LLVMGetElementType(self.0)));
        match self.raw_kind() {
            LLVMVoidTypeKind => TypeKind::Void,
            LLVMIntegerTypeKind => TypeKind::Int(llvm!(LLVMGetIntTypeWidth(self.0))),
            LLVMHalfTypeKind => TypeKind::Half,
            LLVMBFloatTypeKind => TypeKind::BFloat,
            LLVMFloatTypeKind => TypeKind::Float,
            LLVMDoubleTypeKind => TypeKind::Double,
            LLVMPointerTypeKind => TypeKind::Pointer(llvm!(LLVMGetPointerAddressSpace(self.0))),
            LLVMVectorTypeKind => TypeKind::Vector(element(), llvm!(LLVMGetVectorSize(self.0))),
            LLVMArrayTypeKind => TypeKind::Array(element(), llvm!(LLVMGetArrayLength2(self.0))),
            LLVMStructTypeKind => TypeKind::Struct,
            LLVMTargetExtTypeKind => TypeKind::Target,
            LLVMFunctionTypeKind => TypeKind::Function,
            LLVMLabelTypeKind | LLVMTokenTypeKind | LLVMMetadataTypeKind => TypeKind::Marker,
            _ => TypeKind::Foreign,
        }
    }

    pub fn is_void(self) -> bool {
        self.raw_kind() == LLVMVoidTypeKind
    }

    pub fn is_int(self) -> bool {
        self.raw_kind() == LLVMIntegerTypeKind
    }

    pub fn is_float(self) -> bool {
        matches!(
            self.raw_kind(),
            LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind
        )
    }

    pub fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    pub fn is_double(self) -> bool {
        self.raw_kind() == LLVMDoubleTypeKind
    }

    pub fn is_pointer(self) -> bool {
        self.raw_kind() == LLVMPointerTypeKind
    }

    pub fn is_target(self) -> bool {
        self.raw_kind() == LLVMTargetExtTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.raw_kind() == LLVMVectorTypeKind
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.raw_kind(), LLVMStructTypeKind | LLVMArrayTypeKind)
    }

    pub fn is_sized(self) -> bool {
        llvm!(LLVMTypeIsSized(self.0)) != 0
    }

    /// The width of a number, or of a vector's numbers; 0 for anything else.
    pub fn bits(self) -> u32 {
        match self.kind() {
            TypeKind::Int(bits) => bits,
            TypeKind::Half | TypeKind::BFloat => 16,
            TypeKind::Float => 32,
            TypeKind::Double => 64,
            TypeKind::Vector(lane, _) => lane.bits(),
            _ => 0,
        }
    }

    /// A vector's lane type; any other type is its own.
    pub fn scalar(self) -> Self {
        if let TypeKind::Vector(lane, _) = self.kind() { lane } else { self }
    }

    /// A vector's length; 1 for any other type.
    pub fn lane_count(self) -> u32 {
        if let TypeKind::Vector(_, lanes) = self.kind() { lanes } else { 1 }
    }

    pub fn vector(self, lanes: u32) -> Self {
        assert!(lanes > 0 && (self.is_number() || self.is_pointer()));
        Self::new(llvm!(LLVMVectorType(self.0, lanes)))
    }

    /// A vector, or the scalar itself for one lane.
    pub fn repeated(self, lanes: u32) -> Self {
        if lanes == 1 { self } else { self.vector(lanes) }
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(llvm!(LLVMArrayType2(self.0, length)))
    }

    /// This type's shape with other lanes.
    pub fn with_scalar(self, scalar: Self) -> Self {
        if self.is_vector() { scalar.vector(self.lane_count()) } else { scalar }
    }

    /// This type's shape with integer lanes.
    pub fn with_bits(self, bits: u32) -> Self {
        self.with_scalar(Self::new(llvm!(LLVMIntTypeInContext(LLVMGetTypeContext(self.0), bits))))
    }

    /// The number of fields, elements or lanes; 0 for a scalar.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Struct => llvm!(LLVMCountStructElementTypes(self.0)).into(),
            TypeKind::Array(_, length) => length,
            TypeKind::Vector(_, lanes) => lanes.into(),
            _ => 0,
        }
    }

    pub fn member(self, index: u64) -> Self {
        match self.kind() {
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => element,
            _ => {
                assert!(index < self.member_count());
                Self::new(llvm!(LLVMStructGetTypeAtIndex(self.0, index as u32)))
            }
        }
    }

    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.member_count()).map(move |index| self.member(index))
    }

    /// The types that this one is directly made of, each array's element once.
    pub fn constituents(self) -> impl Iterator<Item = Self> {
        let count = if self.kind() == TypeKind::Struct { self.member_count() } else { 1 };
        let has_members = self.is_aggregate() || self.is_vector();
        (0..count).filter(move |_| has_members).map(move |index| self.member(index))
    }

    /// Whether this type, or one inside it, passes `test`.
    pub fn contains(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self) || self.constituents().any(|member| member.contains(test))
    }

    pub fn struct_name(self) -> Option<Vec<u8>> {
        assert!(self.kind() == TypeKind::Struct);
        let name = llvm!(LLVMGetStructName(self.0));
        (!name.is_null()).then(|| llvm!(CStr::from_ptr(name)).to_bytes().to_vec())
    }

    pub fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && llvm!(LLVMIsPackedStruct(self.0)) != 0
    }

    /// The name of a target type; empty for any other.
    pub fn target_name(self) -> &'a str {
        if !self.is_target() {
            return "";
        }
        llvm!(CStr::from_ptr(LLVMGetTargetExtTypeName(self.0))).to_str().unwrap_or_default()
    }

    pub fn target_type(self) -> Option<Self> {
        (self.is_target() && llvm!(LLVMGetTargetExtTypeNumTypeParams(self.0)) > 0)
            .then(|| Self::new(llvm!(LLVMGetTargetExtTypeTypeParam(self.0, 0))))
    }

    pub fn target_int(self, index: u32) -> Option<u32> {
        (self.is_target() && index < llvm!(LLVMGetTargetExtTypeNumIntParams(self.0)))
            .then(|| llvm!(LLVMGetTargetExtTypeIntParam(self.0, index)))
    }

    /// The type of functions that return this type.
    pub fn function(self, parameters: &[Self]) -> Self {
        let count = parameters.len() as u32;
        Self::new(llvm!(LLVMFunctionType(self.0, Self::raw_slice(parameters), count, 0)))
    }

    pub fn result(self) -> Self {
        assert!(self.kind() == TypeKind::Function);
        Self::new(llvm!(LLVMGetReturnType(self.0)))
    }

    pub fn parameters(self) -> Vec<Self> {
        assert!(self.kind() == TypeKind::Function);
        let mut parameters = vec![self; llvm!(LLVMCountParamTypes(self.0)) as usize];
        llvm!(LLVMGetParamTypes(self.0, parameters.as_mut_ptr().cast()));
        parameters
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && llvm!(LLVMIsFunctionVarArg(self.0)) != 0
    }

    pub fn zero(self) -> Value<'a> {
        assert!(self.is_sized());
        Value::new(llvm!(LLVMConstNull(self.0)))
    }

    pub fn undef(self) -> Value<'a> {
        Value::new(llvm!(LLVMGetUndef(self.0)))
    }

    pub fn poison(self) -> Value<'a> {
        Value::new(llvm!(LLVMGetPoison(self.0)))
    }

    /// An integer in every lane, cut or sign-extended to the width.
    pub fn int(self, value: i64) -> Value<'a> {
        let scalar = self.scalar();
        let TypeKind::Int(bits) = scalar.kind() else { panic!("{self} is no integer type") };
        let cut = if bits < 64 { value as u64 & ((1 << bits) - 1) } else { value as u64 };
        self.splat(Value::new(llvm!(LLVMConstInt(scalar.0, cut, (bits > 64).into()))))
    }

    /// An integer in every lane that has exactly the given bits set.
    pub fn mask(self, set: std::ops::Range<u32>) -> Value<'a> {
        let scalar = self.scalar();
        assert!(scalar.is_int() && set.end <= scalar.bits());
        let mut words = vec![0_u64; scalar.bits().div_ceil(64) as usize];
        set.for_each(|bit| words[bit as usize / 64] |= 1 << (bit % 64));
        let count = words.len() as u32;
        self.splat(Value::new(llvm!(LLVMConstIntOfArbitraryPrecision(
            scalar.0,
            count,
            words.as_ptr()
        ))))
    }

    /// The nearest floating-point number in every lane.
    pub fn float(self, value: f64) -> Value<'a> {
        assert!(self.scalar().is_float());
        self.splat(Value::new(llvm!(LLVMConstReal(self.scalar().0, value))))
    }

    /// The number with these bits.
    pub fn number_with_bits(self, bits: u64) -> Value<'a> {
        assert!(self.is_number());
        Value::new(llvm!(LLVMConstBitCast(self.with_bits(self.bits()).int(bits as i64).0, self.0)))
    }

    /// A constant vector, array or struct.
    pub fn constant(self, members: &[Value<'a>]) -> Value<'a> {
        assert!(members.iter().map(|member| member.ty()).eq(self.members()));
        assert!(members.iter().all(|member| member.is_constant()));
        let (raw, count) = (Value::raw_slice(members), members.len() as u32);
        Value::new(match self.kind() {
            TypeKind::Vector(..) => llvm!(LLVMConstVector(raw, count)),
            TypeKind::Array(element, length) => llvm!(LLVMConstArray2(element.0, raw, length)),
            TypeKind::Struct => llvm!(LLVMConstNamedStruct(self.0, raw, count)),
            _ => panic!("{self} has no members"),
        })
    }

    fn splat(self, lane: Value<'a>) -> Value<'a> {
        if self.is_vector() { self.constant(&vec![lane; self.lane_count() as usize]) } else { lane }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = take_message(llvm!(LLVMPrintTypeToString(self.0)));
        formatter.write_str(text.split(" = type ").next().unwrap_or_default())
    }
}
