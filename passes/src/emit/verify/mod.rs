//! Our own verifier. In a module that passes:
//! - every value is a scalar that the target has, but for what ops give and libraries pass;
//! - every call is to an op of the table, as the table declares it, or to a library's import;
//! - every handle comes straight from a declared resource;
//! - every pointer is a flat variable, or one GEP into it;
//! - every loop has one entry and some exit, and the stated flags are those of the code.

mod code;
mod operands;

use dxil::{Flags, Stage};

use crate::context::metadata::{self, Described};
use crate::context::{Context, Target, limits};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, error};
use crate::ir::View;
use crate::lower::usage::{self, Functions};
use crate::normalize::check::check_compute_entry;

/// The proof that a module has passed. Only the verifier can make one, and it borrows the module,
/// so nothing can change before the writer has run.
pub struct Verified<'a> {
    pub view: View<'a>,
    pub target: Target,
    described: Described<'a>,
}

impl<'a> Verified<'a> {
    pub fn described(&self) -> &Described<'a> {
        &self.described
    }
}

pub fn verify<'a>(view: View<'a>, cx: &Context) -> Result<Verified<'a>, Diagnostics> {
    let target = cx.target(view)?;
    let mut described = metadata::read(view, target)?;
    let is_single = described.functions.len() == 1
        && view.definitions().count() == 1
        && target.stage == Stage::Compute;
    if view.named_metadata(metadata::ENTRY_POINTS).is_empty() || !(is_single || target.is_library())
    {
        let help = "name no passes, or end them with `dxil-pipeline`";
        return Err(error!("the module is not lowered to a DXIL compute shader or library")
            .help(help)
            .into());
    }
    for (function, entry) in described.entries() {
        check_compute_entry(function, entry, target).map_err(|error| error.within(function))?;
    }
    code::verify(view, target, &described)?;
    check_stated_versions(view, cx, &described)?;

    let (flags, functions) = usage::analyze(view, target, &described);
    check_usage(&described, &functions)?;
    if flags != described.program.flags {
        let (stated, needed) = (described.program.flags.bits(), flags.bits());
        return Err(error!(
            "the module states the flags {stated:#x}, but its code needs {needed:#x}"
        )
        .into());
    }
    described.program.functions = functions.into_values().collect();
    Ok(Verified { view, target, described })
}

/// The container's header comes from the triple, and the validator compares the metadata with it.
fn check_stated_versions<'a>(view: View<'a>, cx: &Context, described: &Described<'a>) -> Fallible {
    for (name, node) in metadata::version_lists(view, &described.program) {
        if view.named_metadata(name) != [node] {
            return Err(error!(
                "`!{}` does not fit the triple `{}`",
                name.to_string_lossy(),
                cx.triple()
            )
            .help("a lowered module cannot change its target; compile its source again"));
        }
    }
    Ok(())
}

/// Checks that each entry point has what its code needs.
fn check_usage<'a>(
    described: &Described<'a>,
    functions: &Functions<'a>,
) -> Result<(), Diagnostics> {
    for (&function, usage) in functions {
        limits::GROUPSHARED_BYTES
            .check(usage.groupshared_bytes)
            .map_err(|error| error.within(function))?;
    }
    for (function, entry) in described.entries() {
        let (usage, [x, y, z]) = (&functions[&function], entry.threads);
        if usage.flags.contains(Flags::USES_DERIVATIVES) && !entry.has_whole_quads() {
            return Err(error!(
                "a derivative needs whole quads, which a group of {x} by {y} by {z} threads lacks"
            )
            .within(function)
            .help("make numthreads even in X and Y, or a multiple of 4 in X alone")
            .into());
        }
        if let Some(root) = &entry.root_signature {
            let used =
                usage.resources.iter().map(|&position| &described.program.resources[position]);
            let faults = dxil::root_signature::check_bindings(root, used);
            Diagnostics::check(
                faults.into_iter().map(|fault| Diagnostic::error(fault).within(function)),
            )?;
        }
    }
    Ok(())
}

fn ensure(condition: bool, what: &str) -> Fallible {
    if condition { Ok(()) } else { Err(error!("DXIL cannot hold {what}")) }
}
