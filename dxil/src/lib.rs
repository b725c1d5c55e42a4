//! What DXIL is: its ops, resources and flags, a [`Program`], LLVM 3.7's bitcode, and the signed
//! container. This crate uses no LLVM. It is internal to dxil-opt, and may change in any release.

#![forbid(unsafe_code)]

pub mod bitcode;
pub mod container;
pub mod dependencies;
mod flags;
pub mod layout;
pub mod node;
pub mod ops;
mod program;
mod resource;
pub mod root_signature;
pub mod rules;
pub mod signature;
mod stage;
pub mod subobject;

pub use flags::{Features, Flags};
pub use program::{Domain, Entry, FunctionUsage, Program, State, WaveSize};
pub use resource::{Binding, Class, ComponentType, Kind, Properties, Resource, ResourceFlags};
pub use stage::{Stage, Stages};
