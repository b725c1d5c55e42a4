//! Rewrites tangled control flow as nested branches and loops.
//!
//! A driver or translator must rebuild that nesting from DXIL, and some get it wrong when many
//! paths cross. Here a jump that breaks the nesting records its target's number, and goes to the
//! nearest block that tests that number. LLVM's own passes for this take quadratic time.
//!
//! Leaves: loops with one entry, and control flow as plain as that of usual HLSL.

mod carriers;
mod close;
mod edges;
mod entries;
mod measure;
mod nest;
mod tree;

use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Module, Set, has_call_to};
use crate::normalize::{convergence, hints};

pub fn run(module: &mut Module) -> Outcome {
    // Convergence tokens would be invalid on the new paths, so apply and remove them first.
    if has_call_to(module, Intrinsic::is_convergence_token) {
        module.edit(|b| {
            convergence::hold_in_loops(b);
            Ok(())
        })?;
        hints::strip_convergence(module)?;
    }
    nest_tangled(module)?;
    module.wrap_token_like_phis();
    module.edit(|b| {
        let conditions = b.calls_to(|which| which == convergence::OPAQUE_TRUE);
        conditions.into_iter().for_each(|condition| b.replace(condition, b.bool().int(1)));
        Ok(())
    })
}

fn nest_tangled(module: &mut Module) -> Outcome {
    let tangled: Set<_> = module.inspect(|view| {
        let functions = view.definitions().enumerate();
        functions.filter(|(_, f)| measure::is_tangled(&f.flow())).map(|row| row.0).collect()
    });
    if tangled.is_empty() {
        return Ok(());
    }
    module.simplify_functions();
    module.edit(|b| {
        for (_, function) in b.definitions().enumerate().filter(|row| tangled.contains(&row.0)) {
            entries::unify(b, function)?;
        }
        Ok(())
    })?;
    // The phis that were rebuilt are gone only in a new edit.
    module.edit(|b| {
        for (_, function) in b.definitions().enumerate().filter(|row| tangled.contains(&row.0)) {
            let flow = function.flow();
            close::loops(b, &flow);
            nest::run(b, function, &flow)?;
        }
        Ok(())
    })
}
