//! Metadata: named lists, nodes, and what is attached to instructions.

use std::ffi::CStr;
use std::marker::PhantomData;

use llvm_sys::LLVMModuleFlagBehavior;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Borrow, Editor, Function, Type, Value, View, copy_bytes, linked, shim};

/// The attachment of a function that says what its result and then each parameter points to: a
/// poison value of that type, or null.
pub const POINTEES: &str = "pointees";

/// An operand of a node: a node, a string, a constant, or null. The C API would wrap it in a
/// value, which turns a node of one constant into that constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Metadata<'a>(LLVMMetadataRef, Borrow<'a>);

/// The number by which instructions know a kind of attachment.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct MetadataKind(u32);

impl<'a> Metadata<'a> {
    pub const NULL: Self = Self::new(std::ptr::null_mut());

    const fn new(raw: LLVMMetadataRef) -> Self {
        Self(raw, PhantomData)
    }

    fn optional(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self::new(raw))
    }

    pub fn as_value(self) -> Option<Value<'a>> {
        Value::optional(llvm!(shim::metadata_constant(self.0)))
    }

    pub fn as_int(self) -> Option<u64> {
        self.as_value()?.as_int()
    }

    pub fn as_u32(self) -> Option<u32> {
        self.as_value()?.as_u32()
    }

    pub fn as_string(self) -> Option<Vec<u8>> {
        let get = |length: &mut usize| llvm!(shim::metadata_string(self.0, length));
        (!get(&mut 0).is_null()).then(|| copy_bytes(get))
    }

    pub fn as_node(self) -> Option<Vec<Self>> {
        let mut operands: Vec<Self> = Vec::new();
        let list = (&raw mut operands).cast();
        llvm!(shim::each_node_operand(self.0, shim::push, list)).then_some(operands)
    }

    /// A node's operands; none for anything else.
    pub fn operands(self) -> Vec<Self> {
        self.as_node().unwrap_or_default()
    }

    /// Wraps a node in a value, as some functions of the C API want it.
    fn wrapped_node(self, view: View<'a>) -> LLVMValueRef {
        assert!(self.as_node().is_some());
        llvm!(LLVMMetadataAsValue(view.context, self.0))
    }
}

impl<'a> From<Value<'a>> for Metadata<'a> {
    fn from(constant: Value<'a>) -> Self {
        assert!(constant.is_constant());
        Self::new(llvm!(LLVMValueAsMetadata(constant.0)))
    }
}

impl<'a> Value<'a> {
    pub fn metadata(self, kind: MetadataKind) -> Option<Metadata<'a>> {
        self.is_instruction()
            .then(|| Metadata::optional(llvm!(shim::attachment(self.0, kind.0))))?
    }

    /// The operands of a node that is attached to a function.
    pub fn function_metadata(self, kind: &str) -> Vec<Metadata<'a>> {
        assert!(self.as_function().is_some());
        let kind = kind_in(llvm!(LLVMGetTypeContext(self.ty().0)), kind);
        let node = Metadata::optional(llvm!(shim::function_attachment(self.0, kind.0)));
        node.map(Metadata::operands).unwrap_or_default()
    }

    /// The kinds of an instruction's attachments, but for its source position.
    pub fn attachment_kinds(self) -> Vec<MetadataKind> {
        assert!(self.is_instruction());
        let mut count = 0;
        let list = llvm!(LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.0, &mut count));
        let kind = |index| MetadataKind(llvm!(LLVMValueMetadataEntriesGetKind(list, index as u32)));
        let kinds = (0..count).map(kind).collect();
        llvm!(LLVMDisposeValueMetadataEntries(list));
        kinds
    }

    pub fn has_metadata(self) -> bool {
        self.is_instruction() && llvm!(LLVMHasMetadata(self.0)) != 0
    }

    /// The string in a node of one operand that is attached to an instruction.
    pub fn metadata_string(self, kind: &str) -> Option<Vec<u8>> {
        let context = llvm!(LLVMGetTypeContext(self.ty().0));
        self.metadata(kind_in(context, kind))?.operands().first()?.as_string()
    }
}

fn kind_in(context: LLVMContextRef, name: &str) -> MetadataKind {
    MetadataKind(llvm!(LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32)))
}

impl<'a> View<'a> {
    pub fn metadata_kind(self, name: &str) -> MetadataKind {
        kind_in(self.context, name)
    }

    pub fn metadata_string(self, text: impl AsRef<[u8]>) -> Metadata<'a> {
        let text = text.as_ref();
        Metadata::new(llvm!(LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len())))
    }

    pub fn metadata_int(self, ty: Type<'a>, value: u64) -> Metadata<'a> {
        ty.int(value as i64).into()
    }

    pub fn metadata_word(self, value: u32) -> Metadata<'a> {
        self.word(value).into()
    }

    pub fn metadata_node(self, operands: &[Metadata<'a>]) -> Metadata<'a> {
        let mut raw: Vec<_> = operands.iter().map(|operand| operand.0).collect();
        Metadata::new(llvm!(LLVMMDNodeInContext2(self.context, raw.as_mut_ptr(), raw.len())))
    }

    pub fn metadata_words(self, values: &[u32]) -> Metadata<'a> {
        self.metadata_node(&values.iter().map(|&v| self.metadata_word(v)).collect::<Vec<_>>())
    }

    /// The nodes of a named list; none if it is absent.
    pub fn named_metadata(self, name: &CStr) -> Vec<Metadata<'a>> {
        let mut nodes: Vec<Metadata<'a>> = Vec::new();
        llvm!(shim::each_named_node(
            self.module,
            name.as_ptr(),
            shim::push,
            (&raw mut nodes).cast()
        ));
        nodes
    }

    pub fn named_metadata_names(self) -> Vec<Vec<u8>> {
        let lists = linked(llvm!(LLVMGetFirstNamedMetadata(self.module)), LLVMGetNextNamedMetadata);
        let name = |list| copy_bytes(|n: &mut usize| llvm!(LLVMGetNamedMetadataName(list, n)));
        lists.map(name).collect()
    }

    /// Whether a module flag is there and not zero.
    pub fn has_module_flag(self, key: &str) -> bool {
        let flag = llvm!(LLVMGetModuleFlag(self.module, key.as_ptr().cast(), key.len()));
        Metadata::optional(flag).is_some_and(|flag| flag.as_int() != Some(0))
    }
}

impl<'a> Editor<'a> {
    pub fn set_module_flag(&self, key: &str) {
        if self.has_module_flag(key) {
            return;
        }
        let mut others = self.named_metadata(c"llvm.module.flags");
        others.retain(|flag| flag.operands().get(1) != Some(&self.metadata_string(key)));
        self.set_named_metadata(c"llvm.module.flags", &others);
        let behavior = LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorError;
        let one = self.metadata_word(1).0;
        llvm!(LLVMAddModuleFlag(self.module, behavior, key.as_ptr().cast(), key.len(), one));
    }

    /// Replaces a named list; without nodes it is removed.
    pub fn set_named_metadata(&self, name: &CStr, nodes: &[Metadata<'a>]) {
        self.retain_named_metadata(|other| other != name.to_bytes());
        for node in nodes {
            llvm!(LLVMAddNamedMetadataOperand(
                self.module,
                name.as_ptr(),
                node.wrapped_node(**self)
            ));
        }
    }

    pub fn retain_named_metadata(&self, keep: impl Fn(&[u8]) -> bool) {
        let first = llvm!(LLVMGetFirstNamedMetadata(self.module));
        for list in linked(first, LLVMGetNextNamedMetadata).collect::<Vec<_>>() {
            if !keep(&copy_bytes(|n: &mut usize| llvm!(LLVMGetNamedMetadataName(list, n)))) {
                llvm!(shim::erase_named_metadata(list));
            }
        }
    }

    pub fn attach(&self, instruction: Value<'a>, kind: MetadataKind, node: Metadata<'a>) {
        assert!(instruction.is_instruction());
        llvm!(LLVMSetMetadata(instruction.0, kind.0, node.wrapped_node(**self)));
    }

    /// Without a node, removes the attachment.
    pub fn attach_to_function(
        &self,
        function: Function<'a>,
        kind: &str,
        node: Option<Metadata<'a>>,
    ) {
        assert!(node.is_none_or(|node| node.as_node().is_some()));
        match (node, self.metadata_kind(kind).0) {
            (Some(node), kind) => llvm!(LLVMGlobalSetMetadata(function.0.0, kind, node.0)),
            (None, kind) => llvm!(LLVMGlobalEraseMetadata(function.0.0, kind)),
        }
    }

    /// Removes every attachment but `kinds` and the source position.
    pub fn retain_attachments(&self, instruction: Value<'a>, kinds: &[MetadataKind]) {
        assert!(instruction.is_instruction());
        llvm!(shim::keep_only_metadata(instruction.0, kinds.as_ptr().cast(), kinds.len()));
    }
}
