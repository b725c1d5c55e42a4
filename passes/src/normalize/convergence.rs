//! Keeps wave operations inside the loops that their convergence tokens name.
//!
//! An operation just before a `break` must see only the threads of one round of the loop. But in
//! the graph it is outside the loop, since no path leads from it back to the header. So it gets
//! such a path, which is never taken, and `untangle` then nests the loop around it.

use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Intrinsic, Map, OrderedSet, Value};

/// The condition of the added branches. It is always true, but no pass of LLVM's folds it.
pub const OPAQUE_TRUE: Intrinsic = Intrinsic::WidenableCondition;

pub fn hold_in_loops(b: &Editor<'_>) {
    if b.calls_to(|which| which == Intrinsic::ConvergenceLoop).is_empty() {
        return;
    }
    let (mut flows, mut calls) = (Map::default(), wave_calls(b));
    calls.retain(|&call| {
        let (block, loops) = (call.block(), loop_tokens(call).count());
        let flow = flows.entry(block.function()).or_insert_with(|| block.function().flow());
        flow.blocks.get(&block).is_some_and(|facts| (facts.depth as usize) < loops)
    });
    for (call, token) in
        calls.into_iter().flat_map(|call| loop_tokens(call).map(move |t| (call, t)))
    {
        b.after(call);
        b.when(b.not(b.intrinsic(OPAQUE_TRUE, b.bool(), &[])), || {
            let from = b.jump(token.block()).block();
            token.block().phis().for_each(|phi| b.add_incoming(phi, phi, from));
        });
    }
}

/// Gives the tokens of the loops that enclose a call in the source, innermost first.
fn loop_tokens(call: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    fn token_of(call: Value<'_>) -> Option<Value<'_>> {
        call.operands().find(|operand| operand.intrinsic() == Some(Intrinsic::ConvergenceLoop))
    }
    std::iter::successors(token_of(call), |&token| token_of(token))
}

/// Gives the calls that perform a wave operation, directly or through other functions.
fn wave_calls<'a>(b: &Editor<'a>) -> Vec<Value<'a>> {
    let is_wave_operation = |&function: &Function<'a>| {
        Intrinsic::of(function).is_some_and(Intrinsic::is_wave_operation)
            || crate::ir::library::is_permute(function)
    };
    let (mut callees, mut calls): (OrderedSet<_>, _) =
        (b.functions().filter(is_wave_operation).collect(), Vec::new());
    for index in 0.. {
        let Some(callee) = callees.get_index(index) else { break };
        let own = callee.calls();
        callees.extend(own.iter().filter_map(|call| call.function()));
        calls.extend(own);
    }
    calls
}
