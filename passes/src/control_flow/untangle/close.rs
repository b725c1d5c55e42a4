//! Leaves: a value leaves its loop only through a phi, which edges can carry.
//!
//! LLVM's `lcssa` tries a phi in every exit for every value. Here only the uses make phis.

use super::tree;
use crate::ir::{Block, Editor, Flow, Map, Value};

/// An operand, and the block at whose end or in which it is read.
struct Use<'a> {
    user: Value<'a>,
    index: u32,
    block: Block<'a>,
}

pub fn loops<'a>(b: &Editor<'a>, flow: &Flow<'a>) {
    let (tree, left) = (tree::preorder(flow), tree::loops_left(flow));
    // For each loop, the positions in the tree of the blocks that follow it. They are sorted.
    let (mut exits, mut sources) = (Map::<_, Vec<_>>::default(), Map::<_, Vec<_>>::default());
    let mut pending = Vec::new();
    for (position, &block) in tree.keys().enumerate() {
        for &header in left.get(&block).into_iter().flatten() {
            exits.entry(header).or_default().push(position);
        }
        for next in block.terminator().successors().filter(|next| left.contains_key(next)) {
            sources.entry(next).or_default().push(block);
        }
        block.instructions().for_each(|user| list_uses(user, &mut pending));
    }
    let exit_between = |value: Value<'a>, block: Block<'a>| {
        let exits = exits.get(&flow.blocks[&value.block()].header?)?;
        let position = tree.get_index_of(&block)?;
        let before = &exits[..exits.partition_point(|&exit| exit <= position)];
        let (&exit, node) = tree.get_index(*before.last()?)?;
        (position < node.end).then_some(exit)
    };
    let mut phis = Map::default();
    while let Some(Use { user, index, block }) = pending.pop() {
        let mut value = user.operand(index);
        while let Some(exit) = exit_between(value, block) {
            value = *phis.entry((value, exit)).or_insert_with(|| {
                b.before(exit.first());
                b.precise();
                let phi = b.phi(value.ty());
                sources[&exit].iter().for_each(|&from| b.add_incoming(phi, value, from));
                list_uses(phi, &mut pending);
                phi
            });
            b.set_operand(user, index, value);
        }
    }
}

fn list_uses<'a>(user: Value<'a>, uses: &mut Vec<Use<'a>>) {
    let incoming = if user.is_phi() { user.incoming() } else { Vec::new() };
    for (index, _) in (0..).zip(user.operands()).filter(|operand| operand.1.is_instruction()) {
        let block = incoming.get(index as usize).map_or(user.block(), |edge| edge.1);
        uses.push(Use { user, index, block });
    }
}
