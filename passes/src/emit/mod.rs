//! From a lowered module to its container. Nothing is written that the verifier has not passed.

mod code;
mod hints;
mod lines;
mod reflection;
mod resource_table;
mod translate;
mod verify;

pub use resource_table::resource_table;

use dxil::container::{Container, carried, program_part};

use crate::context::metadata::{Described, has_entry_records, kernel, parts};
use crate::context::{Context, catch_panic, target};
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::ir::{Module, View};
use crate::lower::usage::Order;

/// Whether the module has DXIL's own metadata and no intrinsics, as after the whole pipeline.
pub fn is_lowered(module: &Module) -> bool {
    module.inspect(|view| {
        has_entry_records(view)
            && !view.definitions().any(target::is_entry)
            && !view.functions().any(|function| function.has_reserved_name() && function.is_used())
    })
}

/// Whether the module is lowered, and nothing in it needs legalizing.
pub fn is_legal(module: &Module, cx: &Context) -> Result<bool, Diagnostics> {
    let has_legal_form = || {
        module.inspect(|view| {
            cx.target(view).is_ok_and(|target| verify::has_legal_form(view, target))
        })
    };
    catch_panic("the verifier", || Ok(is_lowered(module) && has_legal_form()))
}

/// Whether the module has line tables, or the debug part of a container.
pub fn has_debug_info(view: View<'_>) -> bool {
    has_lines(view)
        || parts::read(view).is_ok_and(|parts| parts.iter().any(|it| it.0 == carried::DEBUG_MODULE))
}

fn has_lines(view: View<'_>) -> bool {
    !view.named_metadata(c"llvm.dbg.cu").is_empty()
}

/// Checks a lowered module as [`container`] does, for an output that is no container.
pub fn check(module: &Module, cx: &Context) -> Outcome {
    catch_panic("the verifier", || {
        module.inspect(|view| verify::verify(view, cx, Order::AsWritten).map(drop))
    })
}

/// Checks a container as it is. `module` has been read from it.
pub fn check_container(container: &Container<'_>, module: &Module, cx: &Context) -> Outcome {
    catch_panic("the verifier", || {
        module.inspect(|view| {
            let verified = verify::verify(view, cx, Order::AsRead)?;
            Ok(container.check_parts(&verified.described().program).map_err(Diagnostic::error)?)
        })
    })
}

pub fn container(module: &Module, cx: &Context) -> Result<Vec<u8>, Diagnostics> {
    catch_panic("the writer", || {
        module.inspect(|view| {
            let verified = verify::verify(view, cx, Order::AsWritten)?;
            let program = &verified.described().program;
            let module_part =
                |name, module| (name, program_part(program, &dxil::bitcode::write(&module)));
            let mut parts = verified.carried.clone();
            if cx.options.debug_info && has_lines(view) {
                parts.retain(|part| !carried::DEBUG.contains(&part.0));
                parts.push(module_part(carried::DEBUG_MODULE, translate::module(&verified, true)));
            }
            let layouts = reflection::of_resources(&verified)?;
            if layouts.iter().any(Option::is_some)
                || !view.named_metadata(kernel::PARAMETERS).is_empty()
            {
                parts.retain(|part| !carried::REFLECTION.contains(&part.0));
                parts.push(module_part(
                    carried::REFLECTION_MODULE,
                    translate::reflection_module(&verified, &layouts),
                ));
            }
            let bitcode = dxil::bitcode::write(&translate::module(&verified, false));
            Ok(dxil::container::write(program, &bitcode, parts))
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
