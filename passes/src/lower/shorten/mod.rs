//! Gives the same values with fewer instructions. LLVM's `instcombine` would find most of this, but
//! takes long and makes what DXIL lacks.
//! Needs: scalar code, in which equal values are one.

mod branches;
mod constants;
mod integers;

use super::clean_up;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Inst, Intrinsic, Module, Rewrite, has_call_to};

pub fn run(module: &mut Module) -> Outcome {
    // Once loads have been merged, what was computed from each of them may be equal.
    let mut needs_sharing = has_call_to(module, |which| which == Intrinsic::LoadRawBuffer);
    module.edit(|b| {
        b.rewrite(|it| {
            let rewrite = match it.inst() {
                Inst::Branch(Some(condition)) => branches::select_instead(b, it, condition),
                Inst::Intrinsic(which) => constants::fold(b, it, which),
                inst => integers::shorten(b, it, inst).map(Rewrite::With),
            };
            needs_sharing |= rewrite.is_some();
            Ok(rewrite.unwrap_or(Rewrite::Keep))
        })
    })?;
    if needs_sharing { clean_up::share_values(module) } else { Ok(()) }
}
