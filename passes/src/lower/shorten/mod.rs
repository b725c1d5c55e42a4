//! Gives the same values with fewer instructions. LLVM's `instcombine` would find most of this, but
//! takes long and makes what DXIL lacks.
//! Needs: scalar code, in which equal values are one.

mod branches;
mod constants;
mod integers;

use super::clean_up;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::vectors::lane_uses;
use crate::ir::{Inst, Intrinsic, Map, Module, Rewrite, Value};

/// Sharing values again goes through all the code. It is worth that if one in so many has changed.
const INSTRUCTIONS_FOR_A_CHANGE: usize = 100;
/// A constant lets its users be folded too.
const CHANGES_FROM_A_CONSTANT: usize = 10;

pub fn run(module: &mut Module) -> Outcome {
    let (mut instructions, mut changes, mut repeats) = (0, 0, 0);
    module.edit(|b| {
        let loads = b.calls_to(|which| which == Intrinsic::LoadRawBuffer);
        repeats = loads.into_iter().map(repeated_uses).sum();
        b.rewrite(|it| {
            let rewrite = match it.inst() {
                Inst::Branch(Some(condition)) => branches::select_instead(b, it, condition),
                Inst::Intrinsic(which) => constants::fold(b, it, which),
                inst => integers::shorten(b, it, inst).map(Rewrite::With),
            };
            instructions += 1;
            changes += match rewrite {
                Some(Rewrite::With(value)) if value.is_constant() => CHANGES_FROM_A_CONSTANT,
                _ => usize::from(rewrite.is_some()),
            };
            Ok(rewrite.unwrap_or(Rewrite::Keep))
        })
    })?;
    match changes {
        _ if (changes + repeats) * INSTRUCTIONS_FOR_A_CHANGE > instructions => {
            clean_up::share_values(module)
        }
        0 => Ok(()),
        _ => clean_up::remove_dead_code(module),
    }
}

/// Once loads have been merged, the same may be computed twice from one lane.
fn repeated_uses(load: Value<'_>) -> usize {
    let mut seen = Map::default();
    let users = lane_uses(load).into_iter().flatten().flat_map(|(_, lane)| lane.users());
    users
        .filter(|&it| {
            seen.insert((it.opcode_number(), it.operands().collect::<Vec<_>>()), it)
                .is_some_and(|first| first != it)
        })
        .count()
}
