//! The dominator tree in preorder, and the loops that its edges leave.

use crate::ir::{Block, Flow, Map, OrderedMap};

#[derive(Clone, Copy)]
pub struct Node {
    /// The number of blocks that strictly dominate this one.
    pub level: usize,
    /// The position after the last block that this one dominates.
    pub end: usize,
}

/// Each block is followed by those that it dominates.
pub fn preorder<'a>(flow: &Flow<'a>) -> OrderedMap<Block<'a>, Node> {
    let mut children = Map::<_, Vec<_>>::default();
    let mut sizes = Map::<_, usize>::default();
    for (&block, facts) in flow.blocks.iter().rev() {
        let size = *sizes.entry(Some(block)).and_modify(|size| *size += 1).or_insert(1);
        *sizes.entry(facts.dominator).or_default() += size;
        children.entry(facts.dominator).or_default().push((block, size));
    }
    let mut tree = OrderedMap::default();
    let mut pending = Vec::new();
    let mut below = |parent, level| {
        children.remove(&parent).into_iter().flatten().map(move |child| (child, level))
    };
    pending.extend(below(None, 0));
    while let Some(((block, size), level)) = pending.pop() {
        tree.insert(block, Node { level, end: tree.len() + size });
        pending.extend(below(Some(block), level + 1));
    }
    tree
}

/// For each block that follows loops, the headers of those that hold its dominator but not the
/// block. The outermost is last.
pub fn loops_left<'a>(flow: &Flow<'a>) -> Map<Block<'a>, Vec<Block<'a>>> {
    let (mut enclosing, mut left) = (Map::default(), Map::<_, Vec<_>>::default());
    for (&block, facts) in &flow.blocks {
        let is_header = facts.header == Some(block);
        let depth = facts.depth - u32::from(is_header);
        let mut outer = facts.dominator.and_then(|dominator| flow.blocks[&dominator].header);
        while let Some(header) = outer.filter(|header| flow.blocks[header].depth > depth) {
            left.entry(block).or_default().push(header);
            outer = enclosing[&header];
        }
        if is_header {
            enclosing.insert(block, outer);
        }
    }
    left
}
