//! Shows the parts of a container as globals, each in the section of its name, as LLVM holds them
//! until it writes an object file.

use dxil::container::Container;

use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::{Editor, Module};

const CODE: &[u8; 4] = b"DXIL";

/// The global holds the bitcode without the program's header.
pub fn code(module: &mut Module, container: &[u8]) -> Outcome {
    module.edit(|b| {
        let bitcode = Container::read(container).and_then(|container| container.bitcode());
        add_part(b, CODE, bitcode.map_err(Diagnostic::error)?);
        Ok(())
    })
}

pub fn parts(module: &mut Module, container: &[u8]) -> Outcome {
    module.edit(|b| {
        let parts = Container::read(container).map_err(Diagnostic::error)?.parts;
        parts.iter().filter(|part| part.0 != *CODE).for_each(|part| add_part(b, &part.0, part.1));
        Ok(())
    })
}

fn add_part(b: &Editor<'_>, name: &[u8; 4], bytes: &[u8]) {
    let section = name.escape_ascii().to_string();
    let global = b.embed(&format!("dx.{}", section.to_lowercase()), &section, bytes);
    b.set_alignment(*global, 4);
}
