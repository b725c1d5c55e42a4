//! What LLVM's analyses know about a function's branches and loops.

use llvm_sys::prelude::*;

use crate::{Block, Function, OrderedMap, shim};

pub struct Flow<'a> {
    /// The reachable blocks, each after those that dominate it.
    pub blocks: OrderedMap<Block<'a>, Surroundings<'a>>,
    pub is_irreducible: bool,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The nearest block on every path from the entry.
    pub dominator: Option<Block<'a>>,
    /// The nearest block on every path to a return.
    pub post_dominator: Option<Block<'a>>,
    /// The header of the innermost loop.
    pub header: Option<Block<'a>>,
    pub depth: u32,
    pub heads_endless_loop: bool,
}

impl<'a> Function<'a> {
    pub fn flow(self) -> Flow<'a> {
        let mut reports: Vec<shim::BlockReport> = Vec::new();
        let is_irreducible = self.blocks().nth(1).is_some()
            && llvm!(shim::analyze_flow(self.0.0, shim::push, (&raw mut reports).cast()));
        let optional = |raw: LLVMBasicBlockRef| (!raw.is_null()).then(|| Block::new(raw));
        let row = |report: shim::BlockReport| {
            let [dominator, post_dominator, header] = report.related.map(optional);
            let (depth, heads_endless_loop) = (report.depth, report.heads_endless_loop);
            (
                Block::new(report.block),
                Surroundings { dominator, post_dominator, header, depth, heads_endless_loop },
            )
        };
        Flow { blocks: reports.into_iter().map(row).collect(), is_irreducible }
    }
}
