//! Tells whether a function's paths cross too much for translators of DXIL.

use crate::ir::prelude::*;
use crate::ir::{Block, Flow, Inst, Map, Set};

/// Early returns, breaks and `&&` make a few crossings, which every translator takes.
const MOST_CROSSINGS: usize = 2;

pub fn is_switch(block: Block<'_>) -> bool {
    matches!(block.terminator().inst(), Inst::Switch(_))
}

/// A loop is plain if it has one way in and one way back, and if only branches repeat it, or leave
/// it and no other loop at once.
pub fn is_tangled<'a>(flow: &Flow<'a>) -> bool {
    let (mut ways_in, mut exits) = <(Map<_, Set<Block<'a>>>, Map<_, Set<Block<'a>>>)>::default();
    // Translators allow no crossing at all in a loop's exit, a switch or a switch's target.
    let (mut headers, mut delicate) = (Set::default(), Set::default());
    for (position, (&block, from)) in flow.blocks.iter().enumerate() {
        for next in block.terminator().successors() {
            let (to, is_forward) =
                (flow.blocks[&next], flow.blocks.get_index_of(&next) > Some(position));
            if is_forward {
                ways_in.entry(next).or_default().insert(block);
            } else if is_switch(block) || !headers.insert(next) {
                return true;
            }
            let depth = to.depth - u32::from(is_forward && to.header == Some(next));
            if is_switch(block) || is_switch(next) || from.depth > depth {
                delicate.insert(next);
            }
            match from.depth.saturating_sub(depth) {
                0 => {}
                1 if !is_switch(block) && is_forward => {
                    _ = exits.entry(from.header).or_default().insert(next)
                }
                _ => return true,
            }
        }
    }
    ways_in.retain(|_, from| from.len() > 1);

    exits.retain(|_, to| to.len() > 1);
    if flow.is_irreducible
        || ways_in.keys().chain(exits.values().flatten()).any(|block| headers.contains(block))
    {
        return true;
    }

    // Crossings are counted for the block at which their paths all meet again.
    let mut crossings = Map::<Option<Block<'a>>, usize>::default();
    for join in ways_in.into_keys() {
        let Some(fork) = flow.blocks[&join].dominator else { continue };
        let end = flow.blocks[&fork].post_dominator;
        if end != Some(join) {
            let is_delicate = delicate.contains(&join);
            *crossings.entry(end).or_default() +=
                if is_delicate { MOST_CROSSINGS + 1 } else { 1 + usize::from(is_switch(fork)) };
        }
    }
    let further_exits = exits.values().map(|to| to.len() - 1).max().unwrap_or_default();
    crossings.into_values().max().unwrap_or_default() + 2 * further_exits > MOST_CROSSINGS
}
