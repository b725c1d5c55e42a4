//! The ways in. Each leaves the one form that the other passes know, so none of those asks where a
//! module came from.

pub mod clang_hlsl;
pub mod dxil;
mod entry;
pub mod kernels;
pub mod math_library;
pub mod newer_llvm;
mod read;
mod text_limits;
mod unreadable;

pub use entry::choose_entry;
pub use read::{read, read_container, set_triple};
