//! Declarations of the C++ functions.

use std::ffi::{c_char, c_int, c_uint, c_void};

use llvm_sys::prelude::*;

#[repr(C)]
#[derive(Default)]
pub struct ParseReport {
    pub message: *mut c_char,
    pub source_line: *mut c_char,
    pub line: c_int,
    pub column: c_int,
}

#[repr(C)]
pub struct BlockReport {
    pub block: LLVMBasicBlockRef,
    pub related: [LLVMBasicBlockRef; 3],
    pub depth: c_uint,
    pub heads_endless_loop: bool,
}

#[repr(C)]
#[derive(Default)]
pub struct PromotionReport {
    pub has_promoted: bool,
    pub has_declined: bool,
}

/// Takes the state, the triple and the data layout, and gives the layout to use.
type ChooseLayout =
    unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char) -> *const c_char;
type Visit<T> = unsafe extern "C" fn(*mut c_void, T);

/// A visitor whose state is a `Vec<T>`.
pub unsafe extern "C" fn push<T>(list: *mut c_void, item: T) {
    // SAFETY: the caller passed a `Vec<T>` along with this function.
    unsafe { (*list.cast::<Vec<T>>()).push(item) }
}

/// Declares functions whose symbols have the prefix `shim_`.
macro_rules! declare {
    ($(pub fn $name:ident($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)?;)*) => {
        unsafe extern "C" {$(
            #[link_name = concat!("shim_", stringify!($name))]
            pub fn $name($($parameter: $ty),*) $(-> $result)?;
        )*}
    };
}

declare! {
    pub fn parse(
        context: LLVMContextRef,
        bytes: *const u8,
        size: usize,
        name: *const c_char,
        choose_layout: ChooseLayout,
        state: *mut c_void,
        typed_triple: *const c_char,
        report: &mut ParseReport,
    ) -> LLVMModuleRef;
    pub fn default_layout(triple: *const c_char) -> *mut c_char;
    pub fn set_data_layout(module: LLVMModuleRef, layout: *const c_char) -> *mut c_char;
    pub fn is_convergence_token(value: LLVMValueRef) -> bool;
    pub fn each_struct_type(module: LLVMModuleRef, visit: Visit<LLVMTypeRef>, to: *mut c_void);
    pub fn metadata_constant(metadata: LLVMMetadataRef) -> LLVMValueRef;
    pub fn metadata_string(metadata: LLVMMetadataRef, length: &mut usize) -> *const c_char;
    pub fn each_node_operand(
        node: LLVMMetadataRef,
        visit: Visit<LLVMMetadataRef>,
        to: *mut c_void,
    ) -> bool;
    pub fn each_named_node(
        module: LLVMModuleRef,
        name: *const c_char,
        visit: Visit<LLVMMetadataRef>,
        to: *mut c_void,
    );
    pub fn attachment(instruction: LLVMValueRef, kind: c_uint) -> LLVMMetadataRef;
    pub fn erase_named_metadata(node: LLVMNamedMDNodeRef);
    pub fn declare_intrinsic(
        module: LLVMModuleRef,
        id: c_uint,
        ty: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn expand_constants(constants: *mut LLVMValueRef, count: c_uint, include_self: bool);
    pub fn replace_constants(module: LLVMModuleRef, pairs: *mut LLVMValueRef, count: usize);
    pub fn remove_dead_constant_users(global: LLVMValueRef);
    pub fn copy_linkage(to: LLVMValueRef, from: LLVMValueRef);
    pub fn delete_body(function: LLVMValueRef);
    pub fn remove_unreachable_blocks(function: LLVMValueRef);
    pub fn promote_allocas(function: LLVMValueRef, report: &mut PromotionReport);
    pub fn peel_marked_loops(function: LLVMValueRef) -> bool;
    pub fn share_equal_values(module: LLVMModuleRef);
    pub fn simplify_branches(module: LLVMModuleRef);
    pub fn let_sroa_promote(promotes: bool);
    pub fn analyze_flow(
        function: LLVMValueRef,
        visit: Visit<BlockReport>,
        to: *mut c_void,
    ) -> bool;
    pub fn separate_calls_from_long_phis(function: LLVMValueRef);
    pub fn inline(call: LLVMValueRef, new_call: Visit<LLVMValueRef>, to: *mut c_void) -> bool;
    pub fn expand_division(division: LLVMValueRef);
    pub fn split_block_before(instruction: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn placeholder_select(condition: LLVMValueRef, option: LLVMValueRef) -> LLVMValueRef;
    pub fn replace_fast_math(instruction: LLVMValueRef, flags: c_uint);
    pub fn wrap_flags(value: LLVMValueRef) -> c_uint;
    pub fn drop_wrap_flags(instruction: LLVMValueRef);
    pub fn operand_count(value: LLVMValueRef) -> c_uint;
    pub fn operand(user: LLVMValueRef, index: c_uint) -> LLVMValueRef;
    pub fn is_small_int(value: LLVMValueRef) -> bool;
    pub fn called_function(value: LLVMValueRef) -> LLVMValueRef;
    pub fn has_reserved_name(function: LLVMValueRef) -> bool;
    pub fn next_instruction(instruction: LLVMValueRef) -> LLVMValueRef;
    pub fn signed_range(module: LLVMModuleRef, value: LLVMValueRef, bounds: &mut [i64; 2]);
    pub fn sync_scope(instruction: LLVMValueRef, length: &mut usize) -> *const c_char;
    pub fn erase_alias(alias: LLVMValueRef);
    pub fn wrap_token_like_phis(module: LLVMModuleRef);
    pub fn wrap_token_like_calls(module: LLVMModuleRef);
    pub fn is_removable(instruction: LLVMValueRef) -> bool;
    pub fn take_name(to: LLVMValueRef, from: LLVMValueRef);
    pub fn keep_only_metadata(instruction: LLVMValueRef, kinds: *const c_uint, count: usize);
    pub fn each_frame(instruction: LLVMValueRef, visit: Visit<crate::Frame<'_>>, to: *mut c_void);
    pub fn clear_struct_name(ty: LLVMTypeRef);
    pub fn strip_function_debug_info(function: LLVMValueRef);
    pub fn drop_debug_records(instruction: LLVMValueRef);
    pub fn copy_call_without_bundles(call: LLVMValueRef) -> LLVMValueRef;
    pub fn drop_promises(function_or_call: LLVMValueRef);
    pub fn link_needed(
        module: LLVMModuleRef,
        bitcode: *const u8,
        size: usize,
        prefix: *const c_char,
    ) -> bool;
    pub fn source_name(symbol: *const c_char) -> *mut c_char;
    pub fn function_attachment(function: LLVMValueRef, kind: c_uint) -> LLVMMetadataRef;
    pub fn use_huge_pages();
    pub fn exit_on_crash(prefix: *const c_char, memory_limit: usize);
}
