//! The simplifications that every module gets. Each takes linear time, also in a long function.

use std::sync::{PoisonError, RwLock};

use crate::diagnostic::Outcome;
use crate::{Function, Inst, Module, Value, shim};

/// Whoever runs LLVM's passes reads its options, which all threads share.
pub(crate) static OPTIONS: RwLock<()> = RwLock::new(());

impl Module {
    /// Removes unreachable blocks from each function, and turns its plain allocas into values.
    pub fn simplify_functions(&mut self) {
        self.promote_allocas();
        self.wrap_token_like_phis();
    }

    fn promote_allocas(&mut self) -> shim::PromotionReport {
        let mut report = shim::PromotionReport::default();
        for function in self.view().definitions() {
            llvm!(shim::remove_unreachable_blocks(function.0.0));
            llvm!(shim::promote_allocas(function.0.0, &mut report));
        }
        report
    }

    /// [`Self::simplify_functions`], and LLVM's SROA for the allocas that remain. That ends with
    /// `mem2reg`, whose work we take over if a function is long.
    pub fn keep_locals_in_registers(&mut self) -> Outcome {
        const SROA: &str = "function(sroa<modify-cfg>)";
        const MOST_INSTRUCTIONS: usize = 1000;
        // A round follows one more level of pointers that locals hold to other locals.
        const MOST_ROUNDS: usize = 4;
        let mut report = self.promote_allocas();
        self.wrap_token_like_phis();
        let is_alloca = |it: Value<'_>| matches!(it.decode(), Inst::Alloca { .. });
        let has_locals = |f: &Function<'_>| f.entry().instructions().any(is_alloca);
        let is_long = |f: Function<'_>| f.instructions().nth(MOST_INSTRUCTIONS).is_some();
        if !self.view().definitions().any(|function| has_locals(&function)) {
            return Ok(());
        }
        if report.has_declined || self.view().definitions().filter(has_locals).any(is_long) {
            for _ in 0..MOST_ROUNDS {
                self.run_without_mem2reg(SROA)?;
                report = self.promote_allocas();
                if !report.has_promoted {
                    break;
                }
            }
        }
        if !report.has_declined {
            self.run_stock(SROA)?;
        }
        self.wrap_token_like_phis();
        Ok(())
    }

    fn run_without_mem2reg(&mut self, pipeline: &str) -> Outcome {
        let _alone = OPTIONS.write().unwrap_or_else(PoisonError::into_inner);
        llvm!(shim::let_sroa_promote(false));
        let outcome = self.run_passes(pipeline);
        llvm!(shim::let_sroa_promote(true));
        outcome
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
