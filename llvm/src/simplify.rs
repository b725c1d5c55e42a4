//! The simplifications that every module gets. Each takes linear time, also in a long function.

use std::sync::{PoisonError, RwLock};

use crate::diagnostic::Outcome;
use crate::{Module, shim};

/// Whoever runs LLVM's passes reads its options, which all threads share.
pub(crate) static OPTIONS: RwLock<()> = RwLock::new(());

impl Module {
    /// Removes unreachable blocks from each function, and turns its plain allocas into values.
    pub fn simplify_functions(&mut self) {
        self.promote_allocas();
        self.wrap_token_like_phis();
    }

    /// Says whether there was a plain one.
    fn promote_allocas(&mut self) -> bool {
        self.view().definitions().fold(false, |found, function| {
            llvm!(shim::remove_unreachable_blocks(function.0.0));
            llvm!(shim::promote_allocas(function.0.0)) || found
        })
    }

    /// LLVM's SROA. It ends with `mem2reg`, whose work we take over if a function is long.
    pub fn split_allocas(&mut self) -> Outcome {
        const SROA: &str = "function(sroa<modify-cfg>)";
        // A round follows one more level of pointers that locals hold to other locals.
        const MOST_ROUNDS: usize = 4;
        const MOST_INSTRUCTIONS: usize = 2000;
        let is_long =
            self.view().definitions().any(|f| f.instructions().nth(MOST_INSTRUCTIONS).is_some());
        for _ in 0..if is_long { MOST_ROUNDS } else { 0 } {
            let alone = OPTIONS.write().unwrap_or_else(PoisonError::into_inner);
            llvm!(shim::let_sroa_promote(false));
            let outcome = self.run_passes(SROA);
            llvm!(shim::let_sroa_promote(true));
            drop(alone);
            outcome?;
            if !self.promote_allocas() {
                break;
            }
        }
        self.run_stock(SROA)?;
        self.wrap_token_like_phis();
        Ok(())
    }

    /// Copies the rounds of the innermost loops that ask to be unrolled and have a known count. The
    /// loops stay until their conditions are folded. Says whether there was one.
    pub fn peel_marked_loops(&mut self) -> bool {
        let peeled = self.view().definitions().filter(|it| llvm!(shim::peel_marked_loops(it.0.0)));
        peeled.count() > 0
    }

    /// LLVM's `early-cse`. In a long function it learns nothing from the way that a branch took.
    pub fn share_equal_values(&mut self) {
        llvm!(shim::share_equal_values(self.raw()));
    }

    /// LLVM's `simplifycfg`. In a long function it avoids blocks with many edges or phis.
    pub fn simplify_branches(&mut self) {
        llvm!(shim::simplify_branches(self.raw()));
    }
}
