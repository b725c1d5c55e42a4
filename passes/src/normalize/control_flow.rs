//! DXIL has no `unreachable`, no trap, no computed jump, and no loop without an exit.
//! Leaves: branches, switches and returns, and an exit in each loop, if only one that is never taken.

use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::{
    Block, CastOp, Editor, Function, Inst, Intrinsic, Map, Module, Rewrite, Set, Value, View,
};

pub fn run(module: &mut Module<'_>) -> Outcome {
    let mut has_dead_blocks = false;
    module.edit(|b| {
        let terminators =
            b.functions().flat_map(|function| function.blocks()).map(Block::terminator);
        b.rewrite_each(terminators.collect(), |terminator| {
            let rewrite = match terminator.inst() {
                Inst::Switch(_) => drop_unreachable_default(b, terminator),
                Inst::Unreachable => {
                    leave(b, terminator.block().function());
                    Rewrite::Erase
                }
                _ => Rewrite::Keep,
            };
            has_dead_blocks |= !matches!(rewrite, Rewrite::Keep);
            Ok(rewrite)
        })?;
        // A trap ends the thread: `unreachable` follows it.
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
    // After simplifying, which would fold these branches.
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
    let result = function.signature().result();
    b.ret((!result.is_void()).then(|| result.zero()));
}

/// A thread that can only spin without an effect, as after a panic in Rust, might as well end.
/// Says whether any thread can spin, with effects or without.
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

/// Lets the last case stand in for a default that cannot be reached.
pub fn drop_unreachable_default<'a>(b: &Editor<'a>, switch: Value<'a>) -> Rewrite<'a> {
    let is_dead = |block: Block<'a>| {
        block.instructions().next().is_some_and(|i| i.inst() == Inst::Unreachable)
    };
    match (switch.successors().next(), switch.cases().split_last()) {
        (Some(default), Some((last, others))) if is_dead(default) && !is_dead(last.1) => {
            b.switch(switch.operand(0), last.1, others);
            Rewrite::Erase
        }
        _ => Rewrite::Keep,
    }
}

/// Rebuilds a switch on anything but `i32`.
pub fn switch_on_word<'a>(b: &Editor<'a>, switch: Value<'a>, selector: Value<'a>) -> Rewrite<'a> {
    let mut cases = switch.cases();
    let word = if selector.ty().bits() < 32 {
        cases.iter_mut().for_each(|case| case.0 = b.fit(case.0, 32));
        b.fit(selector, 32)
    } else {
        (1..).zip(&mut cases).fold(b.word(0), |others, (number, case)| {
            let value = std::mem::replace(&mut case.0, b.word(number));
            b.select(b.eq(selector, value), case.0, others)
        })
    };
    switch.successors().take(1).for_each(|default| _ = b.switch(word, default, &cases));
    Rewrite::Erase
}

/// Numbers the blocks whose address is taken, and turns each `indirectbr` into a switch.
pub fn lower_computed_jumps(module: &mut Module<'_>) -> Outcome {
    fn jumps(view: View<'_>) -> impl Iterator<Item = Value<'_>> {
        let terminators =
            view.functions().flat_map(|function| function.blocks()).map(Block::terminator);
        terminators.filter(|terminator| matches!(terminator.inst(), Inst::IndirectBranch(_)))
    }
    fn number(block: Block<'_>) -> u32 {
        block.function().blocks().take_while(|&other| other != block).count() as u32
    }
    if jumps(module.view()).next().is_none() {
        return Ok(());
    }
    module.replace_symbols(|view| {
        let mut targets = jumps(view).flat_map(Value::successors);
        let block = targets.find(|block| block.address().is_used())?;
        Some((block.address(), view.word(number(block)).as_constant_pointer(block.address().ty())))
    });
    module.edit(|b| {
        b.rewrite_each(jumps(**b).collect(), |jump| -> Fallible<_> {
            if !matches!(jump.inst(), Inst::IndirectBranch(_)) {
                return Ok(Rewrite::Keep);
            }
            let targets: Vec<_> = jump.successors().collect();
            let (&default, others) =
                targets.split_first().ok_or_else(|| error!("a jump leads nowhere").on(jump))?;
            // A block that is listed twice keeps both edges, under a number that no address has.
            let case = |index: usize, block| match others[..index].contains(&block) {
                true => u32::MAX - index as u32,
                false => number(block),
            };
            let cases: Vec<_> = others
                .iter()
                .enumerate()
                .map(|row| (b.word(case(row.0, *row.1)), *row.1))
                .collect();
            b.switch(b.cast(CastOp::PtrToInt, jump.operand(0), b.i32()), default, &cases);
            Ok(Rewrite::Erase)
        })
    })
}
