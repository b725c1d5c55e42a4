//! Before shader model 6.7 a sample's offset must be a constant, and afterwards any other asks for
//! optional hardware. In a loop it becomes one only when that is unrolled.

use super::optimizer;
use crate::context::Context;
use crate::context::texture_calls::{Argument, TextureCall};
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Module, Value, View};

/// Needs: inlined code.
pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    if module.inspect(has_variable_offset) {
        optimizer::unroll_marked(module)?;
    }
    if module.inspect(has_variable_offset) && cx.target_of(module)?.model < 7 {
        optimizer::unroll_short(module)?;
    }
    Ok(())
}

fn has_variable_offset(view: View<'_>) -> bool {
    let is_variable = |call: Value<'_>| {
        let form = call
            .intrinsic()
            .and_then(TextureCall::of)
            .filter(|it| it.position(Argument::Sampler).is_some())?;
        let is_gather = form.position(Argument::Word("channel")).is_some();
        Some(
            !is_gather
                && !call.operands().nth(form.position(Argument::Offset)? as usize)?.is_constant(),
        )
    };
    view.calls_to(|which| TextureCall::of(which).is_some())
        .into_iter()
        .any(|call| is_variable(call) == Some(true))
}
