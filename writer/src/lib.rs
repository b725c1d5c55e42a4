//! Writes DXIL: a module model, its LLVM 3.7 bitcode, and the signed container around it.
//!
//! This crate knows no LLVM and checks nothing: its caller has verified the program.
//! It is internal to dxil-opt, and its interface may change in any release.

pub mod bitcode;
pub mod container;
pub mod flags;
pub mod model;
pub mod shader;
