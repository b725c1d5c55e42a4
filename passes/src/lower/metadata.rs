//! Gives a module the metadata and attributes that DXIL has, and removes all others.

use super::usage;
use crate::context::Context;
use crate::context::metadata::{self, Described};
use crate::context::op_calls::{NON_UNIFORM, PRECISE};
use crate::context::target::{self};
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::{Editor, Intrinsic, Metadata, Module, Value, View};
use crate::normalize::check::check_entry_count;
use crate::normalize::hints::BRANCH_HINT;

pub const LOWERED_BRANCH_HINT: &str = "dx.controlflow.hints";
pub const KEPT_ATTRIBUTES: [&str; 2] = ["fp32-denorm-mode", "waveops-include-helper-lanes"];
/// Those that front ends and optimizers put on functions, and that came after LLVM 3.7.
const NEWER_ATTRIBUTES: [&str; 7] =
    ["mustprogress", "nocallback", "nofree", "norecurse", "nosync", "speculatable", "willreturn"];

/// The flags are those of the final code, also where this runs before the ops are lowered.
pub fn translate(module: &mut Module, cx: &Context) -> Outcome {
    let target = cx.target_of(module)?;
    if module.inspect(|view| view.definitions().any(target::is_entry)) {
        module.edit(|b| check_entry_count(b, target))?;
    }
    module.edit(metadata::declare_resources)?;
    let flags_of = |view: View<'_>| -> Fallible<_> {
        Ok(usage::analyze(view, target, &Described::of_resources(view, target)?).0)
    };
    let flags = match module.inspect(|view| view.functions().any(|f| Intrinsic::of(f).is_some())) {
        true => super::lowered_copy(module, cx)?.inspect(flags_of)?,
        false => module.inspect(flags_of)?,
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
        let lists = [
            &b"llvm.ident"[..],
            b"llvm.module.flags",
            b"llvm.dbg.cu",
            b"dx.resources",
            b"dx.rootsignatures",
        ];
        b.retain_named_metadata(|name| lists.contains(&name));
        let mut described = Described::of_resources(**b, target)?;
        described.program.flags = flags;
        for function in b.definitions() {
            if let Some(entry) = target::entry(function)? {
                described.functions.push(function);
                described.program.entries.push(entry);
            }
        }
        metadata::write(b, &described);
        Ok(())
    })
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
pub fn prepare(module: &mut Module) -> Outcome {
    module.edit(|b| {
        for function in b.definitions() {
            b.retain_string_attributes(function, |key| {
                KEPT_ATTRIBUTES.iter().any(|kept| kept.as_bytes() == key)
            });
            NEWER_ATTRIBUTES.iter().for_each(|name| b.remove_attribute(*function, name));
            b.drop_promises(*function);
        }
        Ok(())
    })
}
