//! Metadata: named lists, nodes, and what is attached to instructions.

use std::ffi::CStr;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMModuleFlagBehavior, LLVMValueKind};

use super::{Editor, Type, Value, View, copy_bytes, linked, shim};

/// An operand of a node: a node, a string, a constant, or null.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metadata<'a>(Option<Value<'a>>);

/// The number by which instructions know a kind of attachment.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct MetadataKind(u32);

impl<'a> Metadata<'a> {
    pub const NULL: Self = Self(None);

    fn raw(self) -> LLVMMetadataRef {
        self.0.map_or(std::ptr::null_mut(), |value| llvm!(LLVMValueAsMetadata(value.0)))
    }

    pub fn as_value(self) -> Option<Value<'a>> {
        self.0.filter(|value| value.raw_kind() != LLVMValueKind::LLVMMetadataAsValueValueKind)
    }

    pub fn as_int(self) -> Option<u64> {
        self.as_value()?.as_int()
    }

    pub fn as_u32(self) -> Option<u32> {
        self.as_value()?.as_u32()
    }

    pub fn as_string(self) -> Option<Vec<u8>> {
        let string = self.0.filter(|value| !llvm!(LLVMIsAMDString(value.0)).is_null())?;
        Some(copy_bytes(|length: &mut u32| llvm!(LLVMGetMDString(string.0, length))))
    }

    pub fn as_node(self) -> Option<Vec<Self>> {
        let node = self.0.filter(|value| !llvm!(LLVMIsAMDNode(value.0)).is_null())?;
        let mut raw = vec![std::ptr::null_mut(); llvm!(LLVMGetMDNodeNumOperands(node.0)) as usize];
        llvm!(LLVMGetMDNodeOperands(node.0, raw.as_mut_ptr()));
        Some(raw.into_iter().map(|operand| Self(Value::optional(operand))).collect())
    }

    /// A node's operands; none for anything else.
    pub fn operands(self) -> Vec<Self> {
        self.as_node().unwrap_or_default()
    }
}

impl<'a> From<Value<'a>> for Metadata<'a> {
    fn from(constant: Value<'a>) -> Self {
        assert!(constant.is_constant());
        Self(Some(constant))
    }
}

impl<'a> Value<'a> {
    pub fn metadata(self, kind: MetadataKind) -> Option<Metadata<'a>> {
        let node = self.is_instruction().then(|| llvm!(LLVMGetMetadata(self.0, kind.0)))?;
        Value::optional(node).map(|node| Metadata(Some(node)))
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
    fn wrap(self, raw: LLVMMetadataRef) -> Metadata<'a> {
        Metadata(Some(Value::new(llvm!(LLVMMetadataAsValue(self.context, raw)))))
    }

    pub fn metadata_kind(self, name: &str) -> MetadataKind {
        kind_in(self.context, name)
    }

    pub fn metadata_string(self, text: impl AsRef<[u8]>) -> Metadata<'a> {
        let text = text.as_ref();
        self.wrap(llvm!(LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len())))
    }

    pub fn metadata_int(self, ty: Type<'a>, value: u64) -> Metadata<'a> {
        ty.int(value as i64).into()
    }

    pub fn metadata_word(self, value: u32) -> Metadata<'a> {
        self.word(value).into()
    }

    pub fn metadata_node(self, operands: &[Metadata<'a>]) -> Metadata<'a> {
        let mut raw: Vec<_> = operands.iter().map(|operand| operand.raw()).collect();
        self.wrap(llvm!(LLVMMDNodeInContext2(self.context, raw.as_mut_ptr(), raw.len())))
    }

    pub fn metadata_words(self, values: &[u32]) -> Metadata<'a> {
        self.metadata_node(&values.iter().map(|&v| self.metadata_word(v)).collect::<Vec<_>>())
    }

    /// The nodes of a named list; none if it is absent.
    pub fn named_metadata(self, name: &CStr) -> Vec<Metadata<'a>> {
        let count = llvm!(LLVMGetNamedMetadataNumOperands(self.module, name.as_ptr()));
        let mut raw = vec![std::ptr::null_mut(); count as usize];
        llvm!(LLVMGetNamedMetadataOperands(self.module, name.as_ptr(), raw.as_mut_ptr()));
        raw.into_iter().map(|node| Metadata(Value::optional(node))).collect()
    }

    /// Whether a module flag is there and not zero.
    pub fn has_module_flag(self, key: &str) -> bool {
        let flag = llvm!(LLVMGetModuleFlag(self.module, key.as_ptr().cast(), key.len()));
        !flag.is_null() && self.wrap(flag).operands().first().and_then(|v| v.as_int()) != Some(0)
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
        let one = self.metadata_word(1).raw();
        llvm!(LLVMAddModuleFlag(self.module, behavior, key.as_ptr().cast(), key.len(), one));
    }

    /// Replaces a named list; without nodes it is removed.
    pub fn set_named_metadata(&self, name: &CStr, nodes: &[Metadata<'a>]) {
        self.retain_named_metadata(|other| other != name.to_bytes());
        for node in nodes {
            let node = node.0.filter(|_| node.as_node().is_some()).expect("a list holds nodes");
            llvm!(LLVMAddNamedMetadataOperand(self.module, name.as_ptr(), node.0));
        }
    }

    pub fn retain_named_metadata(&self, keep: impl Fn(&[u8]) -> bool) {
        let first = llvm!(LLVMGetFirstNamedMetadata(self.module));
        for list in linked(first, LLVMGetNextNamedMetadata).collect::<Vec<_>>() {
            if !keep(&copy_bytes(|n: &mut usize| llvm!(LLVMGetNamedMetadataName(list, n)))) {
                llvm!(shim::dxil_erase_named_metadata(list));
            }
        }
    }

    pub fn attach(&self, instruction: Value<'a>, kind: MetadataKind, node: Metadata<'a>) {
        assert!(instruction.is_instruction());
        let node = node.0.filter(|_| node.as_node().is_some()).expect("only a node is attached");
        llvm!(LLVMSetMetadata(instruction.0, kind.0, node.0));
    }

    /// Removes every attachment but `kinds` and the source position.
    pub fn retain_attachments(&self, instruction: Value<'a>, kinds: &[MetadataKind]) {
        assert!(instruction.is_instruction());
        llvm!(shim::dxil_keep_only_metadata(instruction.0, kinds.as_ptr().cast(), kinds.len()));
    }
}
