//! Four passes of the pipeline as they run when they are named: with what LLVM's do besides.
//! The pipeline does that work elsewhere, or its container has no need of it.

use dxil::ops::Effects;

use super::resource_types;
use crate::context::op_calls::{called_op, calls_to_ops, is_op_function};
use crate::context::{Context, metadata, target};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Intrinsic, Metadata, Module, Promise, View};
use crate::{expand, lower};

pub fn expand_intrinsics(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        b.calls_to(|which| which == Intrinsic::Assume).into_iter().for_each(|call| b.erase(call));
        Ok(())
    })?;
    expand::intrinsics(module, cx)
}

/// Each call repeats what its declaration says about memory.
pub fn lower_to_ops(module: &mut Module, cx: &Context) -> Outcome {
    lower::to_ops(module, cx)?;
    module.edit(|b| {
        for call in calls_to_ops(**b, |op| !op.family.effects.contains(Effects::WRITES)) {
            let reads =
                called_op(call).is_some_and(|op| op.family.effects.contains(Effects::READS));
            b.promise(
                call,
                if reads { Promise::OnlyReadsMemory } else { Promise::TouchesNoMemory },
            );
        }
        Ok(())
    })
}

pub fn translate_metadata(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let model = cx.target(**b)?.model;
        b.definitions().try_for_each(|function| b.attempt(check_wave_size(function, model)))?;
        age_module_flags(b);
        metadata::declare_resources_as(b, |resource| resource_types::as_in_hlsl(**b, resource))
    })?;
    lower::metadata::translate(module, cx)
}

/// The pipeline checks this with the rest of its input. People's tests match these words.
fn check_wave_size(function: Function<'_>, model: u32) -> Fallible {
    let (needed, what) = match target::entry(function)?.and_then(|entry| entry.wave_size) {
        None => return Ok(()),
        Some(size) if size.max == 0 => (6, ""),
        Some(_) => (8, "wave size range values of "),
    };
    if model >= needed {
        return Ok(());
    }
    Err(error!(
        "Shader model 6.{needed} or greater is required to specify {what}the \"hlsl.wavesize\" function attribute"
    )
    .within(function))
}

/// LLVM 3.7 knows no merging by `max` or `min`, so such a flag only warns of a difference.
fn age_module_flags<'a>(b: &Editor<'a>) {
    const WARNING: u32 = 2;
    const FIRST_NEWER_BEHAVIOR: u32 = 7;
    let aged = |flag: Metadata<'a>| match flag.operands()[..] {
        [behavior, key, value] if behavior.as_u32() >= Some(FIRST_NEWER_BEHAVIOR) => {
            b.metadata_node(&[b.metadata_word(WARNING), key, value])
        }
        _ => flag,
    };
    let flags: Vec<_> = b.named_metadata(c"llvm.module.flags").into_iter().map(aged).collect();
    b.set_named_metadata(c"llvm.module.flags", &flags);
}

/// It cleans imports and calls too.
pub fn prepare(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        for function in b.functions().filter(|&it| !it.has_reserved_name() && !is_op_function(it)) {
            function.calls().into_iter().chain([*function]).for_each(|it| b.drop_promises(it));
        }
        Ok(())
    })?;
    // Only a library keeps `exp-` attributes, and a context without a triple is a library's.
    if module.inspect(is_for_no_validator) {
        return lower::metadata::prepare(module, &Context::new("", cx.options));
    }
    lower::metadata::prepare(module, cx)
}

fn is_for_no_validator(view: View<'_>) -> bool {
    let is_zero =
        |version: &Metadata<'_>| version.operands().iter().all(|it| it.as_u32() == Some(0));
    view.named_metadata(c"dx.valver").first().is_some_and(is_zero)
}
