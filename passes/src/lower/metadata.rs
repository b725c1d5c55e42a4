//! Gives a module the metadata and attributes that DXIL has, and removes all others.

use super::usage::{self, Order};
use super::{dependencies, interface};
use crate::context::Context;
use crate::context::metadata::{self, Described, Symbol, TYPE_ANNOTATIONS, parts};
use crate::context::op_calls::{NON_UNIFORM, PRECISE};
use crate::context::semantics::{self, Interface};
use crate::context::target::{self, Target};
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::pointers::users_in_code;
use crate::ir::{Editor, Intrinsic, Metadata, Module, Value, View};
use crate::normalize::check::check_entry_count;
use crate::normalize::hints::{BRANCH_HINT, LOWERED_BRANCH_HINT};

/// Those that front ends and optimizers put on functions, and that came after LLVM 3.7.
const NEWER_ATTRIBUTES: [&str; 7] =
    ["mustprogress", "nocallback", "nofree", "norecurse", "nosync", "speculatable", "willreturn"];

/// Whether a string attribute of a function reaches the container.
pub fn is_kept_attribute(key: &str, target: Target) -> bool {
    // DXC's linker reads those of an export that begin so.
    ["fp32-denorm-mode", "waveops-include-helper-lanes"].contains(&key)
        || (target.is_library() && key.starts_with("exp-"))
}

/// The flags are those of the final code, also where this runs before the ops are lowered.
pub fn translate(module: &mut Module, cx: &Context) -> Outcome {
    let target = cx.target_of(module)?;
    let has_records = module.inspect(metadata::has_entry_records);
    if module.inspect(|view| view.definitions().any(target::is_entry)) {
        module.edit(|b| check_entry_count(b, target))?;
    }
    module.edit(metadata::declare_resources)?;
    let flags_of = |view: View<'_>| -> Fallible<_> {
        Ok(usage::analyze(view, target, &describe(view, target)?, Order::AsWritten).flags)
    };
    let early_flags =
        match module.inspect(|view| view.functions().any(|f| Intrinsic::of(f).is_some())) {
            true => Some(super::lowered_copy(module, cx)?.inspect(flags_of)?),
            false => None,
        };
    module.edit(|b| {
        let kinds = [
            "llvm.loop",
            PRECISE,
            NON_UNIFORM,
            LOWERED_BRANCH_HINT,
            "range",
            "alias.scope",
            "noalias",
        ];
        let kept @ [loop_kind, ..] = kinds.map(|name| b.metadata_kind(name));
        for instruction in b.instructions().filter(|instruction| instruction.has_metadata()) {
            translate_hint(b, instruction);
            let keeps_loop = instruction.metadata(loop_kind).is_some_and(has_unroll_hint);
            b.retain_attachments(instruction, if keeps_loop { &kept } else { &kept[1..] });
        }
        let mut described = describe(**b, target)?;
        let lists = [c"llvm.module.flags", c"llvm.dbg.cu"]
            .into_iter()
            .chain(metadata::WRITTEN_LISTS)
            .chain(metadata::CONTAINER_LISTS)
            .chain(metadata::SOURCE_LISTS.into_iter().filter(|_| cx.options.debug_info));
        b.retain_named_metadata(|name| lists.clone().any(|list| list.to_bytes() == name));
        if has_records {
            // A front end need not repeat what the triple says.
            let versions = metadata::version_lists(**b, &described.program);
            versions
                .into_iter()
                .filter(|row| b.named_metadata(row.0).is_empty())
                .for_each(|(name, node)| b.set_named_metadata(name, &[node]));
            return update(b, cx);
        }
        described.program.flags = early_flags
            .unwrap_or_else(|| usage::analyze(**b, target, &described, Order::AsWritten).flags);
        describe_interface(**b, &mut described);
        metadata::write(b, &described);
        Ok(())
    })
}

/// The resources, and the entry points that have no records yet.
pub fn describe(view: View<'_>, target: Target) -> Fallible<Described<'_>> {
    let mut described = Described::of_resources(view, target)?;
    let (has_records, listed) = (metadata::has_entry_records(view), semantics::Listed::new(view));
    for function in view.definitions().filter(|_| !has_records) {
        if let Some(Interface { entry, .. }) = semantics::read(&listed, target, function)? {
            described.functions.push(function);
            described.program.entries.push(entry);
        }
    }
    Ok(described)
}

/// Brings all that a module's records say of its code up to date.
pub fn update(b: &Editor<'_>, cx: &Context) -> Fallible {
    let target = cx.target(**b)?;
    if target.is_library() {
        // The validator refuses an unused symbol, unless the record's cast to its type uses it.
        let is_used = |it: Symbol<'_>| {
            it.global.is_some_and(|global| {
                global.value_type() != it.ty || !users_in_code(*global).is_empty()
            })
        };
        metadata::retain_resources(b, is_used)?;
    }
    drop_outdated_annotations(b);
    parts::drop_outdated(b).into_iter().for_each(|warning| cx.warn(warning));
    let mut described = metadata::read(**b, target)?;
    described.program.flags = usage::analyze(**b, target, &described, Order::AsWritten).flags;
    describe_interface(**b, &mut described);
    metadata::update(b, &described);
    Ok(())
}

fn describe_interface<'a>(view: View<'a>, described: &mut Described<'a>) {
    interface::mark_columns(described);
    described.program.dependencies = dependencies::compute(view, &described.program);
}

/// A function's annotation has a node for its result, and one for each parameter. An optimizer may
/// have removed the function, or changed its type.
fn drop_outdated_annotations<'a>(b: &Editor<'a>) {
    let holds = |pair: &&[Metadata<'_>]| {
        let function = pair[0]
            .as_value()
            .and_then(Value::as_function)
            .filter(|it| it.is_used() || !it.is_declaration());
        function
            .is_some_and(|function| pair[1].operands().len() == function.parameters().count() + 1)
    };
    let remainder = |node: Metadata<'a>| match &node.operands()[..] {
        [tag, pairs @ ..] if tag.as_u32() == Some(metadata::FUNCTION_ANNOTATIONS_TAG) => {
            let kept: Vec<_> = [*tag]
                .into_iter()
                .chain(pairs.chunks_exact(2).filter(holds).flatten().copied())
                .collect();
            (kept.len() > 1).then(|| b.metadata_node(&kept))
        }
        _ => Some(node),
    };
    let nodes: Vec<_> =
        b.named_metadata(TYPE_ANNOTATIONS).into_iter().filter_map(remainder).collect();
    b.set_named_metadata(TYPE_ANNOTATIONS, &nodes);
}

fn has_unroll_hint(node: Metadata<'_>) -> bool {
    let mut names =
        node.operands().into_iter().filter_map(|hint| hint.operands().first()?.as_string());
    names.any(|name| {
        matches!(name.strip_prefix(b"llvm.loop.unroll."), Some(b"count" | b"disable" | b"full"))
    })
}

fn translate_hint<'a>(b: &Editor<'a>, instruction: Value<'a>) {
    let hint = instruction.metadata(b.metadata_kind(BRANCH_HINT)).map(|hint| hint.operands());
    if let Some(&[_, choice]) = hint.as_deref() {
        let node = b.metadata_node(&[b.metadata_string(LOWERED_BRANCH_HINT), choice]);
        b.attach(instruction, b.metadata_kind(LOWERED_BRANCH_HINT), node);
    }
}

/// Drops the attributes that LLVM 3.7 or the validator does not know.
pub fn prepare(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let target = cx.target(**b)?;
        for function in b.definitions() {
            b.retain_string_attributes(function, |key| is_kept_attribute(key, target));
            NEWER_ATTRIBUTES.iter().for_each(|name| b.remove_attribute(*function, name));
            b.drop_promises(*function);
        }
        Ok(())
    })
}
