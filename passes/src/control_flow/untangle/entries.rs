//! Gives each loop that has several entries one new entry, which switches to the old ones.
//!
//! Such a loop is a cycle among the children of one block in the dominator tree, where an edge
//! counts for the child that dominates its source. The new entry becomes their parent, and the
//! rest of the tree stays. So one round takes all loops, however deeply they nest.

use super::edges::Rewiring;
use super::tree;
use crate::diagnostic::Fallible;
use crate::ir::{Block, Editor, Flow, Function, Map, Set};

pub fn unify<'a>(b: &Editor<'a>, function: Function<'a>) -> Fallible {
    let flow = function.flow();
    if !flow.is_irreducible {
        return Ok(());
    }
    let mut rewiring = Rewiring::new(b, function);
    for entries in cycles_of_siblings(&flow) {
        let edges = entries.iter().flat_map(|&entry| rewiring.edges_into(entry)).collect();
        let hub = rewiring.gather(edges, None, entries[0]);
        let cases: Vec<_> = entries[1..].iter().map(|&it| (rewiring.number(it), it)).collect();
        b.switch(hub.target, entries[0], &cases);
        (0..).zip(entries).for_each(|(slot, entry)| rewiring.connect(&hub, &[slot], entry));
        b.check_growth()?;
    }
    rewiring.finish();
    Ok(())
}

fn cycles_of_siblings<'a>(flow: &Flow<'a>) -> Vec<Vec<Block<'a>>> {
    let tree = tree::preorder(flow);
    let (mut sources, mut path) = (Map::<_, Vec<_>>::default(), Vec::new());
    for (&block, node) in &tree {
        path.truncate(node.level);
        path.push(block);
        for next in block.terminator().successors() {
            sources.entry(next).or_default().extend(path.get(tree[&next].level).copied());
        }
    }
    // In reverse postorder, the blocks not yet seen that reach a block are on a cycle with it.
    let (mut seen, mut cycles) = (Set::default(), Vec::new());
    for &first in flow.blocks.keys() {
        let (mut cycle, mut pending) = (Vec::new(), vec![first]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                cycle.push(block);
                pending.extend(sources.remove(&block).into_iter().flatten());
            }
        }
        if cycle.len() > 1 {
            cycle.sort_by_key(|block| flow.blocks.get_index_of(block));
            cycles.push(cycle);
        }
    }
    cycles
}
