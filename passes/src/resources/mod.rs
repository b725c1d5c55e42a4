//! Passes about which resources a module uses, and where they are bound.

pub mod forward;
pub mod implicit_binding;
pub mod merge;
pub mod repeat;
pub mod validate;
