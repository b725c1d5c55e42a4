//! A module to look at: its symbols, its types and their layout.

use std::ffi::CStr;
use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use crate::{Borrow, Function, Global, Type, TypeKind, Value, linked, shim};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) module: LLVMModuleRef,
    pub(crate) context: LLVMContextRef,
    layout: LLVMTargetDataRef,
    borrow: Borrow<'a>,
}

impl<'a> View<'a> {
    pub(crate) fn new(module: LLVMModuleRef) -> Self {
        let (context, layout) =
            llvm!((LLVMGetModuleContext(module), LLVMGetModuleDataLayout(module)));
        Self { module, context, layout, borrow: PhantomData }
    }

    pub fn triple(self) -> String {
        llvm!(std::ffi::CStr::from_ptr(LLVMGetTarget(self.module))).to_string_lossy().into_owned()
    }

    pub fn has_module_assembly(self) -> bool {
        let mut length = 0;
        llvm!(LLVMGetModuleInlineAsm(self.module, &mut length));
        length > 0
    }

    pub fn functions(self) -> impl Iterator<Item = Function<'a>> + Clone {
        let first = llvm!(LLVMGetFirstFunction(self.module));
        linked(first, LLVMGetNextFunction).map(|raw| Function(Value::new(raw)))
    }

    /// The functions that have a body.
    pub fn definitions(self) -> impl Iterator<Item = Function<'a>> + Clone {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.functions().flat_map(Function::instructions)
    }

    pub fn globals(self) -> impl Iterator<Item = Global<'a>> + Clone {
        let first = llvm!(LLVMGetFirstGlobal(self.module));
        linked(first, LLVMGetNextGlobal).map(|raw| Global(Value::new(raw)))
    }

    pub fn aliases(self) -> impl Iterator<Item = Value<'a>> {
        linked(llvm!(LLVMGetFirstGlobalAlias(self.module)), LLVMGetNextGlobalAlias).map(Value::new)
    }

    pub fn function(self, name: &str) -> Option<Function<'a>> {
        let (name, length) = (name.as_ptr().cast(), name.len());
        Value::optional(llvm!(LLVMGetNamedFunctionWithLength(self.module, name, length)))
            .map(Function)
    }

    pub fn global(self, name: &str) -> Option<Global<'a>> {
        let (name, length) = (name.as_ptr().cast(), name.len());
        Value::optional(llvm!(LLVMGetNamedGlobalWithLength(self.module, name, length))).map(Global)
    }

    pub fn struct_types(self) -> Vec<Type<'a>> {
        let mut types: Vec<LLVMTypeRef> = Vec::new();
        llvm!(shim::each_struct_type(self.module, shim::push, (&raw mut types).cast()));
        types.into_iter().map(Type::new).collect()
    }

    pub fn void(self) -> Type<'a> {
        Type::new(llvm!(LLVMVoidTypeInContext(self.context)))
    }

    pub(crate) fn token(self) -> Type<'a> {
        Type::new(llvm!(LLVMTokenTypeInContext(self.context)))
    }

    pub fn int_type(self, bits: u32) -> Type<'a> {
        assert!(bits > 0);
        Type::new(llvm!(LLVMIntTypeInContext(self.context, bits)))
    }

    pub fn bool(self) -> Type<'a> {
        self.int_type(1)
    }

    pub fn i8(self) -> Type<'a> {
        self.int_type(8)
    }

    pub fn i32(self) -> Type<'a> {
        self.int_type(32)
    }

    pub fn i64(self) -> Type<'a> {
        self.int_type(64)
    }

    pub fn half(self) -> Type<'a> {
        Type::new(llvm!(LLVMHalfTypeInContext(self.context)))
    }

    pub fn float(self) -> Type<'a> {
        Type::new(llvm!(LLVMFloatTypeInContext(self.context)))
    }

    pub fn double(self) -> Type<'a> {
        Type::new(llvm!(LLVMDoubleTypeInContext(self.context)))
    }

    pub fn pointer(self, address_space: u32) -> Type<'a> {
        Type::new(llvm!(LLVMPointerTypeInContext(self.context, address_space)))
    }

    /// An `i32` constant.
    pub fn word(self, value: u32) -> Value<'a> {
        Value::new(llvm!(LLVMConstInt(self.i32().0, value.into(), 0)))
    }

    /// A constant array of `i8`.
    pub fn bytes(self, contents: &[u8]) -> Value<'a> {
        let (start, length) = (contents.as_ptr().cast(), contents.len());
        Value::new(llvm!(LLVMConstStringInContext2(self.context, start, length, 1)))
    }

    pub fn literal_struct(self, fields: &[Type<'a>]) -> Type<'a> {
        let count = fields.len() as u32;
        Type::new(llvm!(LLVMStructTypeInContext(self.context, Type::raw_slice(fields), count, 0)))
    }

    /// `target("name", ty, numbers…)`.
    pub fn target_type(self, name: &CStr, ty: Type<'a>, numbers: &[u32]) -> Type<'a> {
        // LLVM checks the parameters of other targets' types, and aborts.
        assert!(name.to_bytes().starts_with(b"dx."));
        let (mut ty, list, count) = (ty.0, numbers.as_ptr().cast_mut(), numbers.len() as u32);
        let name = name.as_ptr();
        Type::new(llvm!(LLVMTargetExtTypeInContext(self.context, name, &mut ty, 1, list, count)))
    }

    /// The struct of this name and these fields. If the name has others, LLVM varies it.
    pub fn named_struct(self, name: &str, fields: &[Type<'a>]) -> Type<'a> {
        let name = crate::module::c_string(name);
        let known = llvm!(LLVMGetTypeByName2(self.context, name.as_ptr()));
        if !known.is_null() && Type::new(known).members().eq(fields.iter().copied()) {
            return Type::new(known);
        }
        let new = llvm!(LLVMStructCreateNamed(self.context, name.as_ptr()));
        llvm!(LLVMStructSetBody(new, Type::raw_slice(fields), fields.len() as u32, 0));
        Type::new(new)
    }

    /// The same, but any other struct of that name loses it.
    pub fn take_struct_name(self, name: &str, fields: &[Type<'a>]) -> Type<'a> {
        let known = llvm!(LLVMGetTypeByName2(self.context, crate::module::c_string(name).as_ptr()));
        if !known.is_null()
            && (Type::new(known).is_packed()
                || !Type::new(known).members().eq(fields.iter().copied()))
        {
            llvm!(shim::clear_struct_name(known));
        }
        self.named_struct(name, fields)
    }

    /// The least and the greatest value that an integer may have, read as signed.
    pub fn signed_range(self, integer: Value<'a>) -> [i64; 2] {
        let mut bounds = [i64::MIN, i64::MAX];
        if integer.ty().is_int() && integer.ty().bits() <= 64 {
            llvm!(shim::signed_range(self.module, integer.0, &mut bounds));
        }
        bounds
    }

    pub fn is_big_endian(self) -> bool {
        matches!(llvm!(LLVMByteOrder(self.layout)), LLVMByteOrdering::LLVMBigEndian)
    }

    fn measurable(ty: Type<'a>) -> LLVMTypeRef {
        assert!(ty.is_sized() && ty.kind() != TypeKind::Foreign, "{ty} has no size");
        ty.0
    }

    /// The distance between two values of the type in an array.
    pub fn size_of(self, ty: Type<'a>) -> u64 {
        llvm!(LLVMABISizeOfType(self.layout, Self::measurable(ty)))
    }

    /// The bytes that a store of the type writes.
    pub fn stored_size_of(self, ty: Type<'a>) -> u64 {
        llvm!(LLVMStoreSizeOfType(self.layout, Self::measurable(ty)))
    }

    pub fn bit_size_of(self, ty: Type<'a>) -> u32 {
        llvm!(LLVMSizeOfTypeInBits(self.layout, Self::measurable(ty))) as u32
    }

    pub fn alignment_of(self, ty: Type<'a>) -> u32 {
        llvm!(LLVMABIAlignmentOfType(self.layout, Self::measurable(ty)))
    }

    /// The last field of a struct that does not begin after the offset.
    pub fn field_at(self, ty: Type<'a>, offset: u64) -> Option<u64> {
        assert!(ty.kind() == TypeKind::Struct);
        let find = || llvm!(LLVMElementAtOffset(self.layout, Self::measurable(ty), offset));
        (ty.member_count() > 0).then(|| find().into())
    }

    /// Where a field, an element or a lane of whole bytes begins.
    pub fn offset_of(self, ty: Type<'a>, index: u64) -> u64 {
        match ty.kind() {
            TypeKind::Array(element, _) => self.size_of(element).wrapping_mul(index),
            TypeKind::Vector(lane, _) => self.stored_size_of(lane).wrapping_mul(index),
            _ => {
                assert!(index < ty.member_count());
                llvm!(LLVMOffsetOfElement(self.layout, Self::measurable(ty), index as u32))
            }
        }
    }
}
