//! Makes the function that the user has named a module's entry point.

use crate::context::metadata::has_entry_records;
use crate::context::{Context, target};
use crate::diagnostic::{Outcome, error};
use crate::ir::Module;

/// Other entry points become plain functions. A library keeps all of its own, as with dxc.
pub fn choose_entry(module: &mut Module, cx: &Context, name: &str) -> Outcome {
    module.edit(|b| {
        let target = cx.target(**b)?;
        let chosen =
            b.function(name).filter(|function| !function.is_declaration()).ok_or_else(|| {
                let names: Vec<_> = b
                    .definitions()
                    .filter(|&it| target::is_entry(it))
                    .map(|it| format!("`{}`", it.name()))
                    .collect();
                let error = error!("the module defines no function `{name}` to be the entry point");
                if names.is_empty() {
                    error
                } else {
                    error.note(format!("its entry points are {}", names.join(", ")))
                }
            })?;
        if target.is_library() || has_entry_records(**b) {
            return Ok(());
        }
        for other in b.definitions().filter(|&function| function != chosen) {
            b.retain_string_attributes(other, |key| key != "hlsl.shader");
        }
        if !target::is_entry(chosen) {
            b.set_string_attribute(chosen, "hlsl.shader", target.stage.name());
        }
        Ok(())
    })
}
