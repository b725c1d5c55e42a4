//! Tells whether a function's paths cross too much for translators of DXIL.

use crate::ir::{Block, Flow, Inst, Map, Set};

/// Early returns, breaks and `&&` make a few crossings, which every translator takes.
const MOST_CROSSINGS: u32 = 2;

pub fn is_switch(block: Block<'_>) -> bool {
    matches!(block.terminator().inst(), Inst::Switch(_))
}

/// So is a loop with several ways back, and one that a switch repeats or leaves.
pub fn is_tangled<'a>(flow: &Flow<'a>) -> bool {
    let (mut ways_in, mut exits) = (Map::<Block<'a>, Set<Block<'a>>>::default(), Set::default());
    let mut repeated = Set::default();
    for (position, (&block, from)) in flow.blocks.iter().enumerate() {
        for next in block.terminator().successors() {
            let (to, is_forward) =
                (flow.blocks[&next], flow.blocks.get_index_of(&next) > Some(position));
            if is_forward {
                ways_in.entry(next).or_default().insert(block);
            } else if is_switch(block) || !repeated.insert(next) {
                return true;
            }
            let depth = to.depth - u32::from(is_forward && to.header == Some(next));
            match from.depth.saturating_sub(depth) {
                0 => {}
                1 if !is_switch(block) && is_forward => _ = exits.insert((from.header, next)),
                _ => return true,
            }
        }
    }
    // Counted by the block at which the crossing paths all meet again.
    let mut crossings = Map::<Option<Block<'a>>, u32>::default();
    for (join, _) in ways_in.into_iter().filter(|(_, from)| from.len() > 1) {
        let Some(fork) = flow.blocks[&join].dominator else { continue };
        let end = flow.blocks[&fork].post_dominator;
        if end != Some(join) {
            *crossings.entry(end).or_default() += 1 + u32::from(is_switch(fork));
        }
    }
    let mut exit_counts = Map::<Option<Block<'a>>, u32>::default();
    exits.into_iter().for_each(|(header, _)| *exit_counts.entry(header).or_default() += 1);
    let most = |counts: Map<_, u32>| counts.into_values().max().unwrap_or_default();
    flow.is_irreducible || most(crossings) + most(exit_counts).saturating_sub(1) > MOST_CROSSINGS
}
