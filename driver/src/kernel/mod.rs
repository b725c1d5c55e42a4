//! Kernels: their part of the library's interface, and the way from OpenCL C or CUDA to IR.

mod api;
mod source;

pub use api::{Kernel, KernelLayout, Parameter, Place};
pub use source::Source;
#[cfg(feature = "cli")]
pub use source::{ClangOptions, is_source};
