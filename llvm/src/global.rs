//! Functions and global variables.

use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::{LLVMLinkage, LLVMVisibility};

use crate::{Block, Editor, Set, Type, TypeKind, Value, ValueKind, copy_bytes, linked, shim};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function<'a>(pub(crate) Value<'a>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Global<'a>(pub(crate) Value<'a>);

impl<'a> Deref for Function<'a> {
    type Target = Value<'a>;

    fn deref(&self) -> &Value<'a> {
        &self.0
    }
}

impl<'a> Deref for Global<'a> {
    type Target = Value<'a>;

    fn deref(&self) -> &Value<'a> {
        &self.0
    }
}

impl<'a> Value<'a> {
    pub fn as_function(self) -> Option<Function<'a>> {
        (self.kind() == ValueKind::Function).then_some(Function(self))
    }

    pub fn as_global(self) -> Option<Global<'a>> {
        (self.kind() == ValueKind::Global).then_some(Global(self))
    }

    pub(crate) fn is_symbol(self) -> bool {
        matches!(self.kind(), ValueKind::Function | ValueKind::Global | ValueKind::Alias)
    }

    /// Whether a function or global is only declared here.
    pub fn is_declaration(self) -> bool {
        self.is_symbol() && llvm!(LLVMIsDeclaration(self.0)) != 0
    }

    /// Whether other modules may use a symbol, so that it cannot be discarded.
    pub fn is_visible_outside(self) -> bool {
        use LLVMLinkage::{LLVMExternalLinkage, LLVMWeakAnyLinkage, LLVMWeakODRLinkage};
        self.is_symbol()
            && [LLVMExternalLinkage, LLVMWeakAnyLinkage, LLVMWeakODRLinkage]
                .contains(&llvm!(LLVMGetLinkage(self.0)))
            && llvm!(LLVMGetVisibility(self.0)) != LLVMVisibility::LLVMHiddenVisibility
    }

    /// Whether this is an `extern_weak` declaration, which is null unless some module defines it.
    pub fn is_optional(self) -> bool {
        self.is_symbol() && llvm!(LLVMGetLinkage(self.0)) == LLVMLinkage::LLVMExternalWeakLinkage
    }

    /// Whether no other module can name a symbol.
    pub fn is_local(self) -> bool {
        self.is_private()
            || (self.is_symbol()
                && llvm!(LLVMGetLinkage(self.0)) == LLVMLinkage::LLVMInternalLinkage)
    }

    pub fn is_private(self) -> bool {
        self.is_symbol() && llvm!(LLVMGetLinkage(self.0)) == LLVMLinkage::LLVMPrivateLinkage
    }
}

impl<'a> Global<'a> {
    pub fn value_type(self) -> Type<'a> {
        Type::new(llvm!(LLVMGlobalGetValueType(self.0.0)))
    }

    pub fn address_space(self) -> u32 {
        if let TypeKind::Pointer(space) = self.ty().kind() { space } else { 0 }
    }

    pub fn initializer(self) -> Option<Value<'a>> {
        Value::optional(llvm!(LLVMGetInitializer(self.0.0)))
    }

    pub fn is_read_only(self) -> bool {
        llvm!(LLVMIsGlobalConstant(self.0.0)) != 0
    }

    pub fn is_thread_local(self) -> bool {
        llvm!(LLVMIsThreadLocal(self.0.0)) != 0
    }

    pub fn is_externally_initialized(self) -> bool {
        llvm!(LLVMIsExternallyInitialized(self.0.0)) != 0
    }
}

impl<'a> Function<'a> {
    pub fn function_type(self) -> Type<'a> {
        Type::new(llvm!(LLVMGlobalGetValueType(self.0.0)))
    }

    /// LLVM's number for an intrinsic that it knows.
    #[inline]
    pub fn intrinsic_id(self) -> Option<u32> {
        Some(llvm!(LLVMGetIntrinsicID(self.0.0))).filter(|&id| id != 0)
    }

    /// Whether the name begins with `llvm.`. It reads a flag, which is faster than fetching the
    /// name.
    pub fn has_reserved_name(self) -> bool {
        llvm!(shim::has_reserved_name(self.0.0))
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'a>> {
        linked(llvm!(LLVMGetFirstParam(self.0.0)), LLVMGetNextParam).map(Value::new)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        linked(llvm!(LLVMGetFirstBasicBlock(self.0.0)), LLVMGetNextBasicBlock).map(Block::new)
    }

    pub fn entry(self) -> Block<'a> {
        Block::new(llvm!(LLVMGetFirstBasicBlock(self.0.0)))
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.blocks().flat_map(Block::instructions)
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn blocks_in_order(self) -> Vec<Block<'a>> {
        let mut order = Vec::new();
        let mut seen = Set::from_iter([self.entry()]);
        let mut path = vec![(self.entry(), self.entry().terminator().successors())];
        while let Some((block, successors)) = path.last_mut() {
            match successors.next_back() {
                Some(next) if seen.insert(next) => {
                    path.push((next, next.terminator().successors()))
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// The reachable instructions, each after its operands unless it is a phi.
    pub fn instructions_in_order(self) -> Vec<Value<'a>> {
        self.blocks_in_order().into_iter().flat_map(Block::instructions).collect()
    }

    pub fn first_call(self) -> Option<Value<'a>> {
        self.live_users().find(|user| user.called_function() == Some(self))
    }

    /// The calls that have this function as their callee.
    pub fn calls(self) -> Vec<Value<'a>> {
        self.live_users().filter(|user| user.called_function() == Some(self)).collect()
    }

    /// Whether its calling convention is that of a kernel for SPIR, NVPTX or AMDGPU.
    pub fn is_kernel(self) -> bool {
        use llvm_sys::LLVMCallConv::*;
        let kernels = [LLVMSPIRKERNELCallConv, LLVMPTXKernelCallConv, LLVMAMDGPUKERNELCallConv];
        kernels.map(|kind| kind as u32).contains(&llvm!(LLVMGetFunctionCallConv(self.0.0)))
    }

    /// Whether LLVM's verifier accepts the function.
    pub fn is_valid(self) -> bool {
        let action = llvm_sys::analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction;
        llvm!(llvm_sys::analysis::LLVMVerifyFunction(self.0.0, action)) == 0
    }
}

/// The name of a known intrinsic, without the suffixes of its types.
pub fn intrinsic_name(function: Function<'_>) -> Option<Vec<u8>> {
    let id = function.intrinsic_id()?;
    Some(copy_bytes(|length: &mut usize| llvm!(LLVMIntrinsicGetName(id, length))))
}

impl Value<'_> {
    /// A symbol's name in C++ or Rust, with its namespaces and without a function's parameters.
    pub fn source_name(self) -> String {
        source_name(&self.name())
    }
}

/// See [`Value::source_name`].
pub fn source_name(symbol: &str) -> String {
    let symbol = crate::module::c_string(symbol);
    crate::take_message(llvm!(shim::source_name(symbol.as_ptr())))
}

impl<'a> Editor<'a> {
    pub fn declare_function(&self, name: &str, function_type: Type<'a>) -> Function<'a> {
        assert!(function_type.kind() == TypeKind::Function);
        let function =
            Value::new(llvm!(LLVMAddFunction(self.module, c"".as_ptr(), function_type.0)));
        self.rename(function, name);
        Function(function)
    }

    /// The overload of this type of an intrinsic, if LLVM knows the name.
    pub fn declare_intrinsic(&self, name: &str, function_type: Type<'a>) -> Option<Function<'a>> {
        assert!(function_type.kind() == TypeKind::Function);
        let id = Some(llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len())))
            .filter(|&id| id != 0)?;
        let function = llvm!(shim::declare_intrinsic(self.module, id, function_type.0));
        assert!(!function.is_null(), "{name} has no overload `{function_type}`");
        Some(Function(Value::new(function)))
    }

    /// The same, but `None` also if the intrinsic has no overload of this type.
    pub fn try_declare_intrinsic(
        &self,
        name: &str,
        function_type: Type<'a>,
    ) -> Option<Function<'a>> {
        assert!(function_type.kind() == TypeKind::Function);
        let id = Some(llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len())))
            .filter(|&id| id != 0)?;
        Value::optional(llvm!(shim::declare_intrinsic(self.module, id, function_type.0)))
            .map(Function)
    }

    /// Runs `declare` only the first time that this edit meets the key and the type.
    pub fn declare_once(
        &self,
        key: u32,
        ty: Type<'a>,
        declare: impl FnOnce() -> Function<'a>,
    ) -> Function<'a> {
        let known = self.declarations.borrow().get(&(key, ty)).copied();
        known.unwrap_or_else(|| {
            let function = declare();
            self.declarations.borrow_mut().insert((key, ty), function);
            function
        })
    }

    /// Adds a function, and builds at the end of its one empty block from now on.
    pub fn define_function(&self, name: &str, function_type: Type<'a>) -> Function<'a> {
        let function = self.declare_function(name, function_type);
        let block = llvm!(LLVMAppendBasicBlockInContext(self.context, function.0.0, c"".as_ptr()));
        self.at_end(Block::new(block));
        self.origin.set(None);
        function
    }

    pub fn set_initializer(&self, global: Global<'a>, contents: Value<'a>) {
        assert!(contents.is_constant() && contents.ty() == global.value_type());
        llvm!(LLVMSetInitializer(global.0.0, contents.0));
    }

    /// Adds a global: internal with an initializer, and external without.
    pub fn add_global(
        &self,
        name: impl AsRef<[u8]>,
        ty: Type<'a>,
        address_space: u32,
        initializer: Option<Value<'a>>,
        read_only: bool,
    ) -> Global<'a> {
        let raw =
            llvm!(LLVMAddGlobalInAddressSpace(self.module, ty.0, c"".as_ptr(), address_space));
        let global = Value::new(raw);
        self.rename(global, name);
        llvm!(LLVMSetGlobalConstant(raw, read_only.into()));
        if let Some(initializer) = initializer {
            assert!(initializer.is_constant() && initializer.ty() == ty);
            llvm!(LLVMSetInitializer(raw, initializer.0));
            self.make_internal(global);
        }
        Global(global)
    }

    /// Adds a private constant that holds `bytes`, in a section, and in `llvm.compiler.used`.
    pub fn embed(&self, name: &str, section: &str, bytes: &[u8]) -> Global<'a> {
        const USED: &str = "llvm.compiler.used";
        let add = |name, section, contents: Value<'a>, linkage| {
            let global = self.add_global(name, contents.ty(), 0, None, name != USED);
            self.set_initializer(global, contents);
            llvm!(LLVMSetLinkage(global.0.0, linkage));
            llvm!(LLVMSetSection(global.0.0, crate::module::c_string(section).as_ptr()));
            global
        };
        let global = add(name, section, self.bytes(bytes), LLVMLinkage::LLVMPrivateLinkage);
        let mut used = Vec::new();
        if let Some(old) = self.global(USED) {
            let members = old.initializer().into_iter().flat_map(Value::operands);
            used.extend(members.filter(|it| it.ty() == self.pointer(0)));
            self.rename(*old, "");
            self.erase(*old);
        }
        used.push(*global);
        let list = self.pointer(0).array(used.len() as u64).constant(&used);
        add(USED, "llvm.metadata", list, LLVMLinkage::LLVMAppendingLinkage);
        global
    }

    pub fn copy_linkage(&self, to: Global<'a>, from: Global<'a>) {
        llvm!(shim::copy_linkage(to.0.0, from.0.0));
    }

    pub fn make_internal(&self, symbol: Value<'a>) {
        assert!(symbol.is_symbol());
        llvm!(LLVMSetLinkage(symbol.0, LLVMLinkage::LLVMInternalLinkage));
    }

    /// Says that a global always holds its initializer.
    pub fn make_read_only(&self, global: Global<'a>) {
        llvm!(LLVMSetGlobalConstant(global.0.0, 1));
        llvm!(LLVMSetExternallyInitialized(global.0.0, 0));
    }

    /// Gives a function, and the calls to it, C's calling convention.
    pub fn use_plain_convention(&self, function: Function<'a>) {
        llvm!(LLVMSetFunctionCallConv(function.0.0, 0));
        function.calls().iter().for_each(|call| llvm!(LLVMSetInstructionCallConv(call.0, 0)));
    }
}
