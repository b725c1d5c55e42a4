//! From a lowered module to its container. Nothing is written that the verifier has not passed.

mod code;
mod resource_table;
mod translate;
mod verify;

pub use resource_table::resource_table;

use crate::context::metadata::{Described, ENTRY_POINTS};
use crate::context::{Context, catch_panic, target};
use crate::diagnostic::{Diagnostics, Outcome};
use crate::ir::Module;

/// Whether the module has been through the whole pipeline, here or in the plugin.
pub fn is_lowered(module: &Module) -> bool {
    module.inspect(|view| {
        !view.named_metadata(ENTRY_POINTS).is_empty()
            && !view.definitions().any(target::is_entry)
            && !view.functions().any(|function| function.has_reserved_name())
    })
}

/// Checks a lowered module as [`container`] does, for an output that is no container.
pub fn check(module: &Module, cx: &Context) -> Outcome {
    catch_panic("the verifier", || module.inspect(|view| verify::verify(view, cx).map(drop)))
}

pub fn container(module: &Module, cx: &Context) -> Result<Vec<u8>, Diagnostics> {
    catch_panic("the writer", || {
        module.inspect(|view| {
            let verified = verify::verify(view, cx)?;
            let bitcode = dxil::bitcode::write(&translate::module(&verified));
            Ok(dxil::container::write(&verified.described().program, &bitcode))
        })
    })
}

/// The module as text, after the table of its resources once it has one.
pub fn text(module: &Module, cx: &Context) -> Vec<u8> {
    let table = module.inspect(|view| {
        let described = Described::of_resources(view, cx.target(view).ok()?).ok();
        described.filter(|_| is_lowered(module)).map(|it| resource_table(&it.program))
    });
    table.into_iter().flat_map(String::into_bytes).chain(module.to_text()).collect()
}
