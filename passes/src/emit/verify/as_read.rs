//! The rules for a container that is checked as it is. Our writer keeps them by leaving things out.

use dxil::bitcode::model::Attachment;

use crate::context::Target;
use crate::context::metadata::{CONTAINER_LISTS, Described, WRITTEN_LISTS};
use crate::context::op_calls::{UNSTATED_ALIGNMENT, is_op_function};
use crate::context::target::GROUPSHARED_SPACE;
use crate::diagnostic::{Fallible, error};
use crate::emit::hints;
use crate::ir::pointers::users_in_code;
use crate::ir::prelude::*;
use crate::ir::{Inst, View};
use crate::lower::metadata::is_kept_attribute;

pub fn check<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Fallible {
    let mut lists = WRITTEN_LISTS.into_iter().chain(CONTAINER_LISTS).chain([c"llvm.module.flags"]);
    let known: Vec<_> = lists.by_ref().map(|name| name.to_bytes()).collect();
    if let Some(name) =
        view.named_metadata_names().into_iter().find(|name| !known.contains(&&name[..]))
    {
        return Err(error!("DXIL has no list `!{}`", name.escape_ascii()));
    }
    for global in view.globals() {
        let is_used = !users_in_code(*global).is_empty();
        let symbol = described.symbols.iter().find(|symbol| symbol.global == Some(global));
        let is_own = global.address_space() == GROUPSHARED_SPACE || global.is_local();
        let is_legal = match symbol {
            Some(symbol) if target.is_library() => is_used || symbol.ty != global.value_type(),
            _ => is_own == is_used || (target.is_library() && global.name_starts_with(b"dx.")),
        };
        if !is_legal {
            return Err(
                error!("a variable must be used if it is internal, and only then").on(*global)
            );
        }
    }
    for function in view.functions().filter(|function| !function.has_reserved_name()) {
        if function.is_declaration() && !function.is_used() {
            return Err(error!("the function `{}` is declared, but not used", function.name()));
        }
        let keys = if target.is_library() || is_op_function(function) {
            Vec::new()
        } else {
            function.string_keys()
        };
        if let Some(key) = keys.into_iter().find(|key| !is_kept_attribute(key, target)) {
            return Err(error!("DXIL has no attribute \"{key}\"").within(function));
        }
    }
    let kinds = Attachment::ALL.map(|kind| view.metadata_kind(kind.name()));
    let ignored = ["tbaa", "range", "noalias", "alias.scope", UNSTATED_ALIGNMENT]
        .map(|name| view.metadata_kind(name));
    for instruction in view.instructions().filter(|instruction| instruction.has_metadata()) {
        let is_legal = |kind| match Attachment::ALL
            .into_iter()
            .zip(kinds)
            .find(|row| row.1 == kind)
            .map(|row| row.0)
            .zip(instruction.metadata(kind))
        {
            Some((Attachment::Precise, _)) => true,
            Some((Attachment::NonUniform, _)) => {
                target.is_library() && matches!(instruction.inst(), Inst::Gep(_))
            }
            Some((Attachment::Loop, node)) => {
                node.operands().len() <= 1 + usize::from(hints::of_loop(node).is_some())
            }
            Some((Attachment::ControlFlowHints, node)) => {
                hints::of_branch(instruction, node).is_some()
            }
            None => ignored.contains(&kind),
        };
        if !instruction.attachment_kinds().into_iter().all(is_legal) {
            return Err(error!("DXIL cannot hold the metadata of this instruction").on(instruction));
        }
    }
    Ok(())
}
