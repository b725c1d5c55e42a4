//! The hints on loops and branches that DXIL has. The writer drops all others.

use crate::ir::prelude::*;
use crate::ir::{Inst, Metadata, Value};

/// DXIL keeps only one hint of a loop, about unrolling.
pub fn of_loop(node: Metadata<'_>) -> Option<Metadata<'_>> {
    let is_kept = |hint: &Metadata<'_>| match (
        hint.operands().first().and_then(|name| name.as_string()).as_deref(),
        &hint.operands()[..],
    ) {
        (Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable"), [_]) => true,
        (Some(b"llvm.loop.unroll.count"), [_, count]) => count.as_u32().is_some(),
        _ => false,
    };
    node.operands().into_iter().skip(1).find(is_kept)
}

/// The operands of a branch's hint, but for the node itself: a name, and the choices.
pub fn of_branch<'a>(instruction: Value<'a>, node: Metadata<'a>) -> Option<Vec<Metadata<'a>>> {
    const BRANCH: u32 = 1;
    const FLATTEN: u32 = 2;
    const FORCE_CASE: u32 = 5;

    let operands: Vec<_> = node.operands().into_iter().filter(|&operand| operand != node).collect();
    let (name, choices) = operands.split_first()?;
    let choices = crate::context::metadata::fields::all_words(choices)?;
    let is_switch = matches!(instruction.inst(), Inst::Switch(_));
    let is_choice = |&choice: &u32| {
        choice == BRANCH || choice == FLATTEN || (choice == FORCE_CASE && is_switch)
    };
    let is_sound =
        choices.iter().all(is_choice) && !(choices.contains(&BRANCH) && choices.contains(&FLATTEN));
    (is_sound && name.as_string().is_some() && instruction == instruction.block().terminator())
        .then_some(operands)
}
