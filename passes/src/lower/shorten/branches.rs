//! A branch whose two ways do nothing but choose the values of phis becomes selects.

use crate::ir::prelude::*;
use crate::ir::{Block, Editor, Inst, Rewrite, Value};
use crate::normalize::hints::{BRANCH_HINT, LOWERED_BRANCH_HINT};

pub fn select_instead<'a>(
    b: &Editor<'a>,
    branch: Value<'a>,
    condition: Value<'a>,
) -> Option<Rewrite<'a>> {
    let here = branch.block();
    // The last block of a way, and where it leads.
    let way = |to: Block<'a>| match to.instructions().next() {
        Some(jump) if matches!(jump.inst(), Inst::Branch(None)) && !has_hint(b, jump) => {
            Some((to, jump.successors().next()?))
        }
        _ => Some((here, to)),
    };
    let mut ways = branch.successors().map(way);
    let ((yes, join), (no, other_join)) = (ways.next()??, ways.next()??);
    if join != other_join || yes == no || has_hint(b, branch) {
        return None;
    }
    let is_small_choice =
        |phi: Value<'a>| (phi.ty().is_int() || phi.ty().is_float()) && phi.operand_count() == 2;
    if !join.phis().all(is_small_choice) {
        return None;
    }
    for phi in join.phis() {
        let incoming = phi.incoming();
        let from = |block| incoming.iter().position(|it| it.1 == block);
        let chosen = b.select(condition, incoming[from(yes)?].0, incoming[from(no)?].0);
        match from(here) {
            Some(index) => b.set_operand(phi, index as u32, chosen),
            None => b.add_incoming(phi, chosen, here),
        }
    }
    b.jump(join);
    Some(Rewrite::Erase)
}

fn has_hint<'a>(b: &Editor<'a>, branch: Value<'a>) -> bool {
    let kinds = ["llvm.loop", BRANCH_HINT, LOWERED_BRANCH_HINT];
    kinds.iter().any(|kind| branch.metadata(b.metadata_kind(kind)).is_some())
}
