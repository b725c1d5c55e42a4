//! What DXIL is: its ops, its resources, its flags and its metadata.

pub mod flags;
pub mod metadata;
pub mod ops;
pub mod report;
pub mod resource;
pub mod root_signature;
pub mod signature;
