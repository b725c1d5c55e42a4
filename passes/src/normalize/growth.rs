//! Foresees how large the code will get, so that too much is refused before any of it is built.

use crate::context::limits;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, Function, Inst, Map, Value, View};

/// Refuses recursion, and inlining that would grow too far. Says whether there is any to do.
/// Calls to a function that `stays` are not inlined.
pub fn check<'a>(
    view: View<'a>,
    is_kept: &impl Fn(Function<'a>) -> bool,
    stays: &impl Fn(Function<'a>) -> bool,
) -> Fallible<bool> {
    struct Frame<'a> {
        function: Function<'a>,
        calls: Vec<Value<'a>>,
        size: u64,
    }
    let enter = |function: Function<'a>| {
        let mut frame = Frame { function, calls: Vec::new(), size: 0 };
        for instruction in function.instructions() {
            frame.size += weight(instruction);
            if instruction
                .called_function()
                .is_some_and(|callee| !callee.is_declaration() && !stays(callee))
            {
                frame.calls.push(instruction);
            }
        }
        frame
    };
    // `None` marks a function that is still on the path.
    let mut sizes: Map<Function<'a>, Option<u64>> = Map::default();
    let (mut total, mut has_calls) = (0_u64, false);
    for root in view.definitions().filter(|&function| is_kept(function)) {
        let mut path = vec![enter(root)];
        sizes.insert(root, None);
        while let Some(frame) = path.last_mut() {
            let Some((call, callee)) =
                frame.calls.last().and_then(|&c| Some((c, c.called_function()?)))
            else {
                sizes.insert(frame.function, Some(frame.size));
                path.pop();
                continue;
            };
            has_calls = true;
            match sizes.get(&callee) {
                Some(&Some(size)) => {
                    frame.size = frame.size.saturating_add(size);
                    frame.calls.pop();
                }
                Some(None) => {
                    return Err(error!(
                        "`{}` calls itself, and DXIL has no recursion",
                        callee.name()
                    )
                    .on(call)
                    .help("rewrite it as a loop"));
                }
                None => {
                    sizes.insert(callee, None);
                    path.push(enter(callee));
                }
            }
        }
        total = total.saturating_add(sizes[&root].expect("the walk has left the root"));
        limits::INSTRUCTIONS.check(total).map_err(|error| error.within(root))?;
    }
    Ok(has_calls)
}

/// Estimates, on the low side, how many scalar instructions an instruction becomes.
fn weight(instruction: Value<'_>) -> u64 {
    let (ty, op) = match instruction.inst() {
        Inst::Binary(op, ..) => (instruction.ty(), Some(op)),
        Inst::Compare(_, operand, _) => (operand.ty(), None),
        Inst::Intrinsic(_) | Inst::Select(..) | Inst::FNeg(_) | Inst::Phi => {
            (instruction.ty(), None)
        }
        _ => return 1,
    };
    let limbs = u64::from(ty.bits().div_ceil(64));
    let per_lane = match op {
        _ if limbs <= 1 => 1,
        Some(BinaryOp::Mul) if !instruction.operands().any(Value::is_constant) => 8 * limbs * limbs,
        Some(op) if op.is_division() => 200 * limbs,
        _ => limbs,
    };
    u64::from(ty.lane_count()) * per_lane
}
