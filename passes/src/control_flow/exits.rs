//! DXIL has no `unreachable` but after an op that ends the thread, no trap, and no loop without an exit.
//! Leaves: branches, switches and returns, and an exit in each loop, if only one that is never taken.

use dxil::ops::Effects;

use super::switches::drop_unreachable_default;
use crate::context::op_calls::called_op;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Block, Editor, Function, Inst, Intrinsic, Map, Module, Rewrite, Set, Value};

pub fn run(module: &mut Module) -> Outcome {
    let mut has_dead_blocks = false;
    module.edit(|b| {
        let terminators =
            b.functions().flat_map(|function| function.blocks()).map(Block::terminator);
        b.rewrite_each(terminators.collect(), |terminator| {
            let rewrite = match terminator.inst() {
                Inst::Switch(_) => drop_unreachable_default(b, terminator),
                Inst::Unreachable
                    if terminator
                        .previous()
                        .and_then(called_op)
                        .is_some_and(|op| op.effects.contains(Effects::NEVER_RETURNS)) =>
                {
                    Rewrite::Keep
                }
                Inst::Unreachable => {
                    leave(b, terminator.block().function());
                    Rewrite::Erase
                }
                _ => Rewrite::Keep,
            };
            has_dead_blocks |= !matches!(rewrite, Rewrite::Keep);
            Ok(rewrite)
        })?;
        // A trap can simply go: the `unreachable` after it has become a return.
        let traps = b.calls_to(|which| matches!(which, Intrinsic::Trap | Intrinsic::UbsanTrap));
        traps.into_iter().for_each(|trap| b.erase(trap));
        Ok(())
    })?;
    let mut has_endless_loops = false;
    module.edit(|b| {
        b.definitions().for_each(|function| has_endless_loops |= end_idle_loops(b, function));
        Ok(())
    })?;
    if has_dead_blocks || has_endless_loops {
        module.simplify_functions();
    }
    if !has_endless_loops {
        return Ok(());
    }
    // The never-taken exits are added last, because simplifying would fold them away.
    module.edit(|b| {
        for function in b.definitions() {
            for (header, _) in function.flow().blocks.iter().filter(|row| row.1.heads_endless_loop)
            {
                b.before(header.terminator());
                b.when(b.bool().zero(), || leave(b, function));
            }
        }
        Ok(())
    })
}

fn leave<'a>(b: &Editor<'a>, function: Function<'a>) {
    let result = function.function_type().result();
    b.ret((!result.is_void()).then(|| result.zero()));
}

/// Replaces endless loops without effects, such as Rust's panic handlers, by returns. Says whether
/// the function had any endless loop, with effects or without.
fn end_idle_loops<'a>(b: &Editor<'a>, function: Function<'a>) -> bool {
    let mut predecessors: Map<Block<'a>, Vec<Block<'a>>> = Map::default();
    for block in function.blocks() {
        block
            .terminator()
            .successors()
            .for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let is_jump = |inst: Value<'a>| matches!(inst.inst(), Inst::Branch(_) | Inst::Switch(_));
    let returns = |block: Block<'a>| !is_jump(block.terminator());
    let has_effect =
        |block: Block<'a>| block.instructions().any(|inst| !inst.is_removable() && !is_jump(inst));
    let mut busy = Set::default();
    let mut add_blocks_before = |is_goal: &dyn Fn(_) -> bool| {
        let mut pending: Vec<_> =
            function.blocks().filter(|&block| !busy.contains(&block) && is_goal(block)).collect();
        while let Some(block) = pending.pop() {
            busy.insert(block);
            pending.extend(predecessors.remove(&block).into_iter().flatten());
        }
        busy.len()
    };
    let [returning, _] = [&returns as &dyn Fn(_) -> _, &has_effect].map(&mut add_blocks_before);
    for block in function.blocks().filter(|block| !busy.contains(block)) {
        block.instructions().for_each(|instruction| b.erase(instruction));
        b.before(block.terminator());
        leave(b, function);
    }
    returning < function.blocks().count()
}
