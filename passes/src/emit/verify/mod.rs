//! Our own verifier. It has the rules of Microsoft's validator, but for those that
//! `docs/containers.md` lists. In a module that passes:
//! - every value, variable and instruction is of a kind that DXIL has, and every pointer has a type;
//! - every call to an op is as the table declares it, and its operands fit their roles;
//! - every handle comes straight from a declared resource, a heap, or a library's caller;
//! - every loop has one entry and some exit, and the stated flags are those of the code.

mod annotations;
mod as_read;
mod entries;
mod form;
mod ops;
mod variables;

use dxil::container::Part;
use dxil::{Flags, ResourceFlags, rules};
pub use form::{is_data, is_writable_type};

use crate::context::metadata::{self, Described, parts};
use crate::context::op_calls::is_op_function;
use crate::context::{Context, Target};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, error};
use crate::ir::{Function, Metadata, View};
use crate::lower::usage::{self, Order};
use crate::normalize::check_metadata::check_attributes;

/// The proof that a module has passed. Only the verifier can make one, and it borrows the module,
/// so nothing can change before the writer has run.
pub struct Verified<'a> {
    pub view: View<'a>,
    pub target: Target,
    /// In the order of the bitcode.
    pub functions: Vec<Function<'a>>,
    pub carried: Vec<Part>,
    described: Described<'a>,
}

impl<'a> Verified<'a> {
    pub fn described(&self) -> &Described<'a> {
        &self.described
    }
}

/// Whether a module with entry records needs no legalizing. It may still break other rules.
pub fn has_legal_form(view: View<'_>, target: Target) -> bool {
    Described::of_resources(view, target)
        .is_ok_and(|described| form::check(view, target, &described).is_ok())
}

pub fn verify<'a>(view: View<'a>, cx: &Context, order: Order) -> Result<Verified<'a>, Diagnostics> {
    let target = cx.target(view)?;
    let mut described = metadata::read(view, target)?;
    if !metadata::has_entry_records(view)
        || !(described.functions.len() == 1 || target.is_library())
    {
        let help = "name no passes, or end them with `dxil-pipeline`";
        return Err(error!("the module is not lowered to a DXIL shader or library")
            .help(help)
            .into());
    }
    check_resource_list(view)?;
    entries::check(view, target, &described)?;
    rules::check_resources(&described.program).map_err(Diagnostic::error)?;
    view.definitions().try_for_each(check_attributes)?;
    form::check(view, target, &described)?;
    ops::check(view, target, &described)?;
    check_stated_versions(view, cx, &described)?;
    annotations::check(view)?;
    variables::check(view, target, &described)?;
    if order == Order::AsRead {
        as_read::check(view, target, &described)?;
    }

    let mut usage = usage::analyze(view, target, &described, order);
    entries::check_usage(&described, &usage)?;
    let program = &mut described.program;
    check_flags(program.flags, usage.flags)?;
    if let [entry] = &program.entries[..]
        && dxil::dependencies::from_words(
            &program.dependencies,
            entry,
            program.flags.contains(Flags::VIEW_ID),
        )
        .is_none()
    {
        return Err(error!("`!dx.viewIdState` does not fit the signatures").into());
    }

    let mut functions: Vec<_> =
        view.functions().filter(|it| !it.is_declaration() || it.is_used()).collect();
    if order == Order::AsWritten {
        functions.sort_by_cached_key(|function| function.name_bytes());
    }
    let imports = functions.iter().filter(|&&it| it.is_declaration() && !is_op_function(it));
    program.imports = imports.map(|function| function.name_bytes()).collect();
    program.functions =
        functions.iter().filter_map(|function| usage.functions.swap_remove(function)).collect();
    program.groupshared_bytes = usage.groupshared_bytes;
    usage
        .with_wide_atomics
        .iter()
        .for_each(|&it| program.resources[it].flags |= ResourceFlags::ATOMICS_64);
    Ok(Verified { view, target, functions, carried: parts::read(view)?, described })
}

/// We read the list, and the validator reads the record.
fn check_resource_list(view: View<'_>) -> Fallible {
    let listed =
        view.named_metadata(metadata::RESOURCES).first().copied().unwrap_or(Metadata::NULL);
    let record = view.named_metadata(metadata::ENTRY_POINTS)[0].operands();
    match record.get(3) == Some(&listed) {
        true => Ok(()),
        false => Err(error!(
            "the first record of `!dx.entryPoints` must name the node of `!dx.resources`"
        )),
    }
}

fn check_flags(stated: Flags, needed: Flags) -> Fallible {
    if stated == needed {
        return Ok(());
    }
    Err(error!(
        "the module states the flags {:#x}, but its code needs {:#x}",
        stated.bits(),
        needed.bits()
    ))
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

fn ensure(condition: bool, what: &str) -> Fallible {
    if condition { Ok(()) } else { Err(error!("DXIL cannot hold {what}")) }
}
