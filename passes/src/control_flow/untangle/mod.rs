//! Rewrites tangled control flow as nested branches and loops.
//!
//! A driver or translator must rebuild that nesting from DXIL, and some get it wrong when many
//! paths cross. Here a jump that breaks the nesting records its target's number, and goes to the
//! nearest block that tests that number. LLVM's own passes for this take quadratic time.
//!
//! Leaves: loops with one entry, and control flow as plain as that of usual HLSL.

mod edges;
mod measure;
mod nest;

use edges::Rewiring;

use crate::diagnostic::{Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::{Block, Editor, Intrinsic, Module, Set, has_call_to};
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
    // Each round takes the outermost loops that have several entries.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        module.edit(|b| {
            for function in b.definitions() {
                let (cycles, mut rewiring) =
                    (function.irreducible_cycles(), Rewiring::new(b, function));
                cycles
                    .iter()
                    .try_for_each(|entries| enter_at_one_block(b, &mut rewiring, entries))?;
                rewiring.finish();
                changed |= !cycles.is_empty();
            }
            Ok(())
        })?;
    }
    // A value then leaves its loop only through a phi, which edges can carry.
    module.run_stock("function(lcssa)")?;
    module.edit(|b| {
        let mut chosen = b.definitions().enumerate().filter(|(index, _)| tangled.contains(index));
        chosen.try_for_each(|(_, function)| nest::run(b, function))
    })
}

fn enter_at_one_block<'a>(
    b: &Editor<'a>,
    rewiring: &mut Rewiring<'a, '_>,
    entries: &[Block<'a>],
) -> Fallible {
    let edges = entries.iter().flat_map(|&entry| rewiring.edges_into(entry)).collect();
    let hub = rewiring.gather(edges, None, entries[0]);
    let cases: Vec<_> = entries[1..].iter().map(|&entry| (rewiring.number(entry), entry)).collect();
    b.switch(hub.target, entries[0], &cases);
    (0..).zip(entries).for_each(|(slot, &entry)| rewiring.connect(&hub, &[slot], entry));
    b.check_growth()
}
