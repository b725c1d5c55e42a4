//! Settings for a process of our own.

use crate::module::c_string;
use crate::shim;

pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Tunes the C library's heap for large modules. It is for a process of our own.
pub fn use_huge_pages() {
    llvm!(shim::use_huge_pages());
}

/// From now on a crash, a fatal error in LLVM, or a need of more than `memory_limit` bytes prints
/// `prefix` and the cause, and ends the process with status 1. Call it on the main thread.
pub fn exit_on_crash(prefix: &str, memory_limit: usize) {
    llvm!(shim::exit_on_crash(c_string(prefix).as_ptr(), memory_limit));
}
