//! From a lowered module to its container. Nothing is written that the verifier has not passed.

mod code;
mod shader;
mod translate;
mod verify;

use crate::diagnostic::Diagnostics;
use crate::dxil::metadata::ENTRY_POINTS;
use crate::dxil::report::resource_table;
use crate::ir::Module;
use crate::target::Architecture;

pub fn is_dxil(module: &Module<'_>) -> bool {
    Architecture::of(module.view()) == Architecture::Dxil
}

/// Whether the module has been through the whole pipeline, here or in the plugin.
pub fn is_lowered(module: &Module<'_>) -> bool {
    let view = module.view();
    !view.named_metadata(ENTRY_POINTS).is_empty()
        && !view.definitions().any(crate::target::is_entry)
        && !view.functions().any(|function| function.name_starts_with(b"llvm."))
}

/// Checks a lowered module as [`container`] does, for an output that is no container.
pub fn check(module: &Module<'_>) -> Result<(), Diagnostics> {
    crate::pipeline::catch_panic("the verifier", || verify::verify(module.view()).map(drop))
}

pub fn container(module: &Module<'_>) -> Result<Vec<u8>, Diagnostics> {
    crate::pipeline::catch_panic("the writer", || {
        let verified = verify::verify(module.view())?;
        let bitcode = dxil_writer::bitcode::write(&translate::module(&verified));
        Ok(dxil_writer::container::write(&shader::describe(&verified)?, &bitcode))
    })
}

/// The module as text, after the table of its resources once it has one.
pub fn text(module: &Module<'_>) -> Vec<u8> {
    let table = is_lowered(module).then(|| resource_table(module.view()).ok()).flatten();
    [table.unwrap_or_default().into_bytes(), module.to_text()].concat()
}
