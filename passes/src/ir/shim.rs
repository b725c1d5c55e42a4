//! Declarations of `shim.cpp`.

use std::ffi::{c_char, c_int, c_uint, c_void};

use llvm_sys::prelude::*;

#[repr(C)]
#[derive(Default)]
pub struct ParseReport {
    pub message: *mut c_char,
    pub source_line: *mut c_char,
    pub line: c_int,
    pub column: c_int,
    pub element_aligned_vectors: bool,
}

#[repr(C)]
pub struct BlockReport {
    pub block: LLVMBasicBlockRef,
    pub related: [LLVMBasicBlockRef; 3],
    pub depth: c_uint,
    pub heads_endless_loop: bool,
}

type Visit<T> = unsafe extern "C" fn(*mut c_void, T);

/// A visitor whose state is a `Vec<T>`.
pub unsafe extern "C" fn push<T>(list: *mut c_void, item: T) {
    // SAFETY: the caller passed a `Vec<T>` along with this function.
    unsafe { (*list.cast::<Vec<T>>()).push(item) }
}

unsafe extern "C" {
    pub fn dxil_parse(
        context: LLVMContextRef,
        bytes: *const u8,
        size: usize,
        name: *const c_char,
        report: &mut ParseReport,
    ) -> LLVMModuleRef;
    pub fn dxil_set_triple(module: LLVMModuleRef, triple: *const c_char);
    pub fn dxil_each_struct_type(module: LLVMModuleRef, visit: Visit<LLVMTypeRef>, to: *mut c_void);
    pub fn dxil_metadata_constant(metadata: LLVMMetadataRef) -> LLVMValueRef;
    pub fn dxil_metadata_string(metadata: LLVMMetadataRef, length: &mut usize) -> *const c_char;
    pub fn dxil_each_node_operand(
        node: LLVMMetadataRef,
        visit: Visit<LLVMMetadataRef>,
        to: *mut c_void,
    ) -> bool;
    pub fn dxil_each_named_node(
        module: LLVMModuleRef,
        name: *const c_char,
        visit: Visit<LLVMMetadataRef>,
        to: *mut c_void,
    );
    pub fn dxil_attachment(instruction: LLVMValueRef, kind: c_uint) -> LLVMMetadataRef;
    pub fn dxil_erase_named_metadata(node: LLVMNamedMDNodeRef);
    pub fn dxil_declare_intrinsic(
        module: LLVMModuleRef,
        id: c_uint,
        ty: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn dxil_expand_constants(constants: *mut LLVMValueRef, count: c_uint, include_self: bool);
    pub fn dxil_remove_dead_constant_users(global: LLVMValueRef);
    pub fn dxil_copy_linkage(to: LLVMValueRef, from: LLVMValueRef);
    pub fn dxil_delete_body(function: LLVMValueRef);
    pub fn dxil_remove_unreachable_blocks(function: LLVMValueRef);
    pub fn dxil_promote_allocas(function: LLVMValueRef);
    pub fn dxil_analyze_flow(
        function: LLVMValueRef,
        visit: Visit<BlockReport>,
        to: *mut c_void,
    ) -> bool;
    pub fn dxil_each_irreducible_entry(
        function: LLVMValueRef,
        visit: Visit<LLVMBasicBlockRef>,
        to: *mut c_void,
    );
    pub fn dxil_inline(call: LLVMValueRef, new_call: Visit<LLVMValueRef>, to: *mut c_void) -> bool;
    pub fn dxil_expand_division(division: LLVMValueRef);
    pub fn dxil_split_block_before(instruction: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn dxil_placeholder_select(condition: LLVMValueRef, option: LLVMValueRef) -> LLVMValueRef;
    pub fn dxil_replace_fast_math(instruction: LLVMValueRef, flags: c_uint);
    pub fn dxil_operand_count(value: LLVMValueRef) -> c_uint;
    pub fn dxil_operand(user: LLVMValueRef, index: c_uint) -> LLVMValueRef;
    pub fn dxil_is_small_int(value: LLVMValueRef) -> bool;
    pub fn dxil_called_function(value: LLVMValueRef) -> LLVMValueRef;
    pub fn dxil_has_reserved_name(function: LLVMValueRef) -> bool;
    pub fn dxil_next_instruction(instruction: LLVMValueRef) -> LLVMValueRef;
    pub fn dxil_signed_range(module: LLVMModuleRef, value: LLVMValueRef, bounds: &mut [i64; 2]);
    pub fn dxil_sync_scope(instruction: LLVMValueRef, length: &mut usize) -> *const c_char;
    pub fn dxil_erase_alias(alias: LLVMValueRef);
    pub fn dxil_wrap_token_like_phis(module: LLVMModuleRef);
    pub fn dxil_wrap_token_like_calls(module: LLVMModuleRef);
    pub fn dxil_is_removable(instruction: LLVMValueRef) -> bool;
    pub fn dxil_take_name(to: LLVMValueRef, from: LLVMValueRef);
    pub fn dxil_keep_only_metadata(instruction: LLVMValueRef, kinds: *const c_uint, count: usize);
    pub fn dxil_drop_debug_records(instruction: LLVMValueRef);
    pub fn dxil_copy_call_without_bundles(call: LLVMValueRef) -> LLVMValueRef;
    pub fn dxil_drop_promises(function_or_call: LLVMValueRef);
    pub fn dxil_use_huge_pages();
    pub fn dxil_exit_on_crash(prefix: *const c_char, memory_limit: usize);
}
