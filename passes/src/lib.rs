//! The passes that legalize LLVM IR to DXIL, and the translation for the writer.
//!
//! This crate links no LLVM: the driver links one statically, and the plugin uses its host's.
//! It is internal to dxil-opt, and its interface may change in any release.

pub mod diagnostic;
pub mod emit;
pub mod input;
pub mod ir;
pub mod limits;
pub mod manual;
pub mod pipeline;

pub use normalize::optimizer::run_stock;

mod dxil;
mod expand;
mod lower;
mod memory;
mod normalize;
mod permute;
mod resources;
mod retype;
mod spirv;
pub mod target;
mod untangle;
mod words;
