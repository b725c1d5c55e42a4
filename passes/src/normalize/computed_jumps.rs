//! DXIL has no `indirectbr` and no address of a block.

use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Block, CastOp, Inst, Map, Module, OrderedSet, Rewrite, Set, Value, View};

/// Numbers the blocks whose address is taken, and turns each `indirectbr` into a switch.
pub fn run(module: &mut Module) -> Outcome {
    fn jumps(view: View<'_>) -> impl Iterator<Item = Value<'_>> {
        let terminators =
            view.functions().flat_map(|function| function.blocks()).map(Block::terminator);
        terminators.filter(|terminator| matches!(terminator.inst(), Inst::IndirectBranch(_)))
    }
    fn numbers(view: View<'_>) -> Map<Block<'_>, u32> {
        view.functions().flat_map(|function| function.blocks().zip(0..)).collect()
    }
    if module.inspect(|view| jumps(view).next().is_none()) {
        return Ok(());
    }
    module.replace_symbols(|view| {
        let numbers = numbers(view);
        let targets: OrderedSet<_> = jumps(view).flat_map(Value::successors).collect();
        let pairs = targets.into_iter().map(|block| (block.address(), view.word(numbers[&block])));
        pairs.map(|(address, number)| [address, number.as_constant_pointer(address.ty())]).collect()
    });
    module.edit(|b| {
        let numbers = numbers(**b);
        b.rewrite_each(jumps(**b).collect(), |jump| -> Fallible<_> {
            if !matches!(jump.inst(), Inst::IndirectBranch(_)) {
                return Ok(Rewrite::Keep);
            }
            let targets: Vec<_> = jump.successors().collect();
            let (&default, others) =
                targets.split_first().ok_or_else(|| error!("a jump leads nowhere").on(jump))?;
            // A block that is listed twice keeps both edges, under a number that no address has.
            let mut seen = Set::default();
            let mut case = |index: usize, block| match seen.insert(block) {
                true => numbers[&block],
                false => u32::MAX - index as u32,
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
