//! A module that has DXIL's entry records may hold any IR besides: what an optimizer has made of a
//! container, or what a front end writes for a stage that has no intrinsics.

use super::shield;
use crate::context::metadata::{self, has_entry_records};
use crate::context::{Context, target};
use crate::diagnostic::Outcome;
use crate::ir::{Module, Value};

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
            if entry.has_groups() {
                b.set_string_attribute(
                    function,
                    "hlsl.numthreads",
                    &entry.threads.map(|it| it.to_string()).join(","),
                );
            }
        }
        for &(function, _) in &described.patch_functions {
            b.set_string_attribute(function, target::KEPT, "");
        }
        // DXC leaves zeros in groupshared variables by chance, so they ask for no code.
        let is_from_dxc = cx.target(**b)?.computes_as_direct3d;
        for variable in
            b.globals().filter(|it| is_from_dxc && it.address_space() == target::GROUPSHARED_SPACE)
        {
            if variable.initializer().is_some_and(Value::is_zero) {
                b.set_initializer(variable, variable.value_type().undef());
            }
        }
        Ok(())
    })
}
