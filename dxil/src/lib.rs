//! What DXIL is: its ops, resources and flags, a [`Program`], LLVM 3.7's bitcode, and the signed
//! container. This crate uses no LLVM. It is internal to dxil-opt, and may change in any release.

#![forbid(unsafe_code)]

pub mod bitcode;
pub mod container;
mod flags;
pub mod ops;
mod program;
mod resource;
pub mod root_signature;
mod stage;

pub use flags::{Features, Flags};
pub use program::{Entry, FunctionUsage, Program, WaveSize};
pub use resource::{Binding, Class, ComponentType, Kind, Resource, ResourceFlags};
pub use stage::{Stage, Stages};
