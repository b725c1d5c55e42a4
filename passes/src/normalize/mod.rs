//! Brings any front end's output to one form: checked, without hints, and fully inlined.

mod callees;
pub mod check;
pub mod check_metadata;
pub mod check_types;
mod computed_jumps;
pub mod constructors;
pub mod convergence;
mod growth;
pub mod hints;
pub mod inline;
pub mod linkage;
pub mod offsets;
pub mod optimizer;
mod pointer_calls;
