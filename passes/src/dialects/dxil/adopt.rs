//! A module that has DXIL's entry records may hold any IR besides: what an optimizer has made of a
//! container, or what a front end writes for a stage that has no intrinsics.

use super::shield;
use crate::context::metadata::{self, has_entry_records};
use crate::context::{Context, target};
use crate::diagnostic::Outcome;
use crate::ir::Module;

/// Leaves: the functions that the records name have the attributes by which passes know them, and
/// `dx.op` calls are safe from LLVM's passes.
pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        shield::apply(b);
        if !has_entry_records(**b) {
            return Ok(());
        }
        let described = metadata::read(**b, cx.target(**b)?)?;
        for (function, entry) in described.entries() {
            b.set_string_attribute(function, "hlsl.shader", entry.stage.name());
        }
        for &(function, _) in &described.patch_functions {
            b.set_string_attribute(function, target::KEPT, "");
        }
        Ok(())
    })
}
