//! The passes that legalize LLVM IR to DXIL, and the translation for the writer.
//!
//! This crate links no LLVM: the driver links one statically, and the plugin uses its host's.
//! It is internal to dxil-opt, and its interface may change in any release.

// The layers, from the top down. Each imports only those after it, which `tests/layers.rs` checks.
pub mod manual;

pub mod pipeline;

mod upstream;

mod targets;

pub mod emit;

mod lower;

mod retype;

mod expand;

mod memory;

mod control_flow;

mod resources;

mod normalize;

pub mod dialects;

pub mod context;

mod ir;

use llvm::diagnostic;
