//! Brings any front end's output to one form: checked, without hints, and fully inlined.

pub mod check;
pub mod constructors;
pub mod control_flow;
pub mod convergence;
mod growth;
pub mod hints;
pub mod inline;
pub mod linkage;
