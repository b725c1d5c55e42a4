//! A pass: a named function of a module.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Context;
use crate::diagnostic::{Diagnostics, Outcome, error};
use crate::ir::Module;

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    run: fn(&mut Module, &Context) -> Outcome,
}

pub const fn pass(
    name: &'static str,
    run: fn(&mut Module, &Context) -> Outcome,
    summary: &'static str,
) -> Pass {
    Pass { name, summary, run }
}

impl Pass {
    pub fn run(&self, module: &mut Module, cx: &Context) -> Outcome {
        let _span = tracing::debug_span!("step", name = %self.name).entered();
        catch_panic(self.name, || (self.run)(module, cx))
    }
}

/// A panic is our bug, and reaches the user as an error that says where it happened.
pub fn catch_panic<T>(
    step: &str,
    run: impl FnOnce() -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        Err(error!("internal error in {step}: {cause}")
            .help("this is a bug in dxil-opt; please report it with the input")
            .into())
    })
}
