//! The process around the passes: our own, or the `opt` or `clang` that loaded the plugin.

use std::ffi::{CStr, c_char, c_void};

use llvm_sys::prelude::*;

use super::module::c_string;
use super::{Module, shim};
use crate::diagnostic::Severity;
use crate::pipeline::{self, Pass};

pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Tunes the C library's heap for large modules. It is for a process of our own.
pub fn use_huge_pages() {
    llvm!(shim::dxil_use_huge_pages());
}

/// From now on a crash, a fatal error in LLVM, or a need of more than `memory_limit` bytes prints
/// `prefix` and the cause, and ends the process with status 1. Call it on the main thread.
pub fn exit_on_crash(prefix: &str, memory_limit: usize) {
    llvm!(shim::dxil_exit_on_crash(c_string(prefix).as_ptr(), memory_limit));
}

type Report = unsafe extern "C" fn(LLVMModuleRef, is_error: bool, *const c_char);

/// What the plugin's C++ side calls. `plugin.cpp` declares the same struct.
#[repr(C)]
pub struct HostHooks {
    find_pass: unsafe extern "C" fn(name: *const c_char) -> *const c_void,
    run_pass: unsafe extern "C" fn(pass: *const c_void, LLVMModuleRef, Report),
}

impl HostHooks {
    pub const HOOKS: Self = Self { find_pass, run_pass };
}

unsafe extern "C" fn find_pass(name: *const c_char) -> *const c_void {
    let pass = llvm!(CStr::from_ptr(name)).to_str().ok().and_then(pipeline::find);
    pass.map_or(std::ptr::null(), |pass| std::ptr::from_ref(pass).cast())
}

unsafe extern "C" fn run_pass(pass: *const c_void, raw: LLVMModuleRef, report: Report) {
    // SAFETY: `pass` came from `find_pass`, and the host lends us its module for this call.
    let (pass, mut module) = unsafe { (&*pass.cast::<Pass>(), Module::borrowed(raw)) };
    let errors = pipeline::run_guarded(pass, &mut module).err().into_iter().flatten();
    // The host may stop at the first error, so all go into one.
    let (mut warnings, mut failures) = (Vec::new(), Vec::new());
    for diagnostic in std::mem::take(&mut module.warnings).into_iter().chain(errors) {
        let is_error = diagnostic.severity() == Severity::Error;
        if is_error { &mut failures } else { &mut warnings }.push(diagnostic.without_severity());
    }
    for warning in warnings {
        llvm!(report(raw, false, c_string(&warning).as_ptr()));
    }
    if !failures.is_empty() {
        llvm!(report(raw, true, c_string(&failures.join("\nerror: ")).as_ptr()));
    }
}

/// Defines the entry point of the pass plugin, in the crate that links `plugin.cpp`.
#[macro_export]
macro_rules! export_plugin {
    () => {
        #[allow(unsafe_code)]
        const _: () = {
            /// LLVM's `PassPluginLibraryInfo`, which Rust only hands on.
            #[repr(C)]
            struct PluginInfo([usize; 5]);

            unsafe extern "C" {
                fn dxil_plugin_info(hooks: &'static $crate::ir::HostHooks) -> PluginInfo;
            }

            #[unsafe(no_mangle)]
            extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
                // SAFETY: `plugin.cpp` defines this function and asserts the struct's size.
                unsafe { dxil_plugin_info(&$crate::ir::HostHooks::HOOKS) }
            }
        };
    };
}
