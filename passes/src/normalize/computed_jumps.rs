//! DXIL has no `indirectbr` and no address of a block.

use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Block, CastOp, Inst, Module, Rewrite, Value, View};

/// Numbers the blocks whose address is taken, and turns each `indirectbr` into a switch.
pub fn run(module: &mut Module) -> Outcome {
    fn jumps(view: View<'_>) -> impl Iterator<Item = Value<'_>> {
        let terminators =
            view.functions().flat_map(|function| function.blocks()).map(Block::terminator);
        terminators.filter(|terminator| matches!(terminator.inst(), Inst::IndirectBranch(_)))
    }
    fn number(block: Block<'_>) -> u32 {
        block.function().blocks().take_while(|&other| other != block).count() as u32
    }
    if module.inspect(|view| jumps(view).next().is_none()) {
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
