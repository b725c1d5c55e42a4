//! Turns each call through a pointer into a choice among direct calls.

use super::callees::PointsTo;
use crate::context::target::Target;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Map, Rewrite, Set, Value, ValueKind, Values};

/// How many more calls of possibly recursive functions may be inlined. Such inlining can still end,
/// when constants decide the branches, so it is tried until this runs out.
#[derive(Default)]
pub struct Allowance(Option<usize>);

/// A call whose type is not its callee's is no direct call either.
pub fn is_indirect(call: Value<'_>) -> bool {
    let Inst::Call(callee) = call.inst() else { return false };
    match callee.as_function() {
        Some(function) => {
            !function.is_declaration() && function.function_type() != call.called_type()
        }
        None => callee.kind() != ValueKind::InlineAssembly,
    }
}

pub fn make_direct<'a>(
    b: &Editor<'a>,
    target: Target,
    calls: Vec<Value<'a>>,
    allowance: &mut Allowance,
) -> Fallible {
    let mut analysis = PointsTo::new(**b, |function| target.is_root(function));
    let choices = calls
        .into_iter()
        .map(|call| Ok((call, candidates(&mut analysis, call).map_err(|error| error.on(call))?)))
        .collect::<Fallible<Vec<_>>>()?;

    let left =
        allowance.0.get_or_insert(256 + 8 * choices.iter().map(|row| row.1.len()).sum::<usize>());
    let mut graph = CallGraph { analysis, callees: Map::default(), is_recursive: Map::default() };
    for (call, functions) in &choices {
        for &function in functions.iter().filter(|&&function| graph.is_recursive(function)) {
            *left = left.checked_sub(1).ok_or_else(|| {
                error!(
                    "`{}` may call itself through a pointer, and DXIL has no recursion",
                    function.name()
                )
                .on(*call)
                .help("rewrite it as a loop")
            })?;
        }
    }
    for (call, functions) in choices {
        b.before(call);
        b.apply(call, choose(b, call, &functions));
    }
    Ok(())
}

fn candidates<'a>(analysis: &mut PointsTo<'a>, call: Value<'a>) -> Fallible<Vec<Function<'a>>> {
    let callees = analysis.callees(call.callee());
    if callees.comes_from_caller {
        return Err(error!(
            "this call goes through a pointer parameter, and DXIL cannot pass a function"
        ));
    }
    let fits = |function: &Function<'a>| {
        function.function_type() == call.called_type() && function.ty() == call.callee().ty()
    };
    let fitting: Vec<_> = callees.functions.iter().copied().filter(fits).collect();
    if fitting.is_empty() && (callees.is_open || !callees.functions.is_empty()) {
        return Err(error!(
            "no function that this pointer may hold has the type `{}` of the call",
            call.called_type()
        ));
    }
    Ok(fitting)
}

/// Without a function to call, the pointer is null or undefined, so the call is never reached.
fn choose<'a>(b: &Editor<'a>, call: Value<'a>, functions: &[Function<'a>]) -> Rewrite<'a> {
    if functions.is_empty() {
        return Rewrite::Erase;
    }
    let numbers: Vec<_> = (0..functions.len() as u32).collect();
    let pick = |others, (&number, function): (&u32, &Function<'a>)| {
        b.select(b.eq(call.callee(), **function), b.word(number), others)
    };
    let selector = numbers.iter().zip(functions).skip(1).fold(b.word(0), pick);
    let Ok(results) = b.dispatch(selector, &numbers, |number| {
        let direct = b.copy(call);
        b.set_operand(direct, direct.operand_count() - 1, *functions[number as usize]);
        let results: Values<'a> =
            Some(direct).filter(|it| !it.ty().is_void()).into_iter().collect();
        Ok::<_, std::convert::Infallible>(results)
    });
    results.first().map_or(Rewrite::Erase, |&result| Rewrite::With(result))
}

struct CallGraph<'a> {
    analysis: PointsTo<'a>,
    callees: Map<Function<'a>, Vec<Function<'a>>>,
    is_recursive: Map<Function<'a>, bool>,
}

impl<'a> CallGraph<'a> {
    fn is_recursive(&mut self, start: Function<'a>) -> bool {
        *self.is_recursive.entry(start).or_insert_with(|| {
            let (mut seen, mut pending) = (Set::default(), vec![start]);
            while let Some(function) = pending.pop() {
                let callees = self.callees.entry(function).or_insert_with(|| {
                    let calls =
                        function.instructions().filter(|it| matches!(it.inst(), Inst::Call(_)));
                    calls.flat_map(|call| candidates(&mut self.analysis, call)).flatten().collect()
                });
                pending.extend(callees.iter().filter(|&&callee| seen.insert(callee)));
            }
            seen.contains(&start)
        })
    }
}
