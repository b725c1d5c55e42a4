//! DXIL has no call stack, and a handle or pointer cannot cross a call.
//! Leaves: only entry points, exports and constructors, which call no function that has a body.

use super::{constructors, growth};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::{Editor, Function, Inst, Module, Rewrite, Support, Value, ValueKind, Values, View};
use crate::limits;
use crate::target::Target;

pub fn run(module: &mut Module<'_>) -> Outcome {
    let target = Target::of(module.view())?;
    let kept: Vec<_> = constructors::list(module.view()).iter().map(|f| f.name_bytes()).collect();
    let is_kept =
        |function: Function<'_>| target.is_root(function) || kept.contains(&function.name_bytes());
    module.edit(|b| constructors::call_from_entries(b, target))?;
    // Before inlining, so that each function is simplified once and not in every copy.
    keep_locals_in_registers(module)?;

    for depth in 0.. {
        let has_calls = growth::check(module.view(), &is_kept)?;
        module.inline_into(is_kept);
        module.delete_bodies(|function| !is_kept(function) && !is_reached_by_pointer(function));
        let localized = localize_globals(module, target)?;
        if has_calls || localized {
            keep_locals_in_registers(module)?;
            module.run_stock("function(early-cse,simplifycfg)")?;
        }
        let is_pending = |call: &Value<'_>| match call.inst() {
            Inst::Call(callee) => is_indirect(*call, callee) || is_defined(callee),
            _ => false,
        };
        let view = module.view();
        let kept = view.definitions().filter(|&function| is_kept(function));
        let Some(call) = kept.flat_map(Function::instructions).find(is_pending) else { break };
        limits::INDIRECT_DEPTH.check(depth).map_err(|error| {
            error.on(call).note("these calls may be recursive, and DXIL has no recursion")
        })?;
        module.edit(|b| {
            let calls = b.definitions().filter(|&f| is_kept(f)).flat_map(Function::instructions);
            b.rewrite_each(calls.collect(), |call| make_direct(b, call))
        })?;
    }
    module.delete_bodies(|function| !is_kept(function));
    // LLVM's passes add hints of their own: assumptions, and markers around inlined allocas.
    module.edit(|b| {
        b.calls_to(|which| which.support() == Support::Dropped)
            .into_iter()
            .for_each(|hint| b.erase(hint));
        Ok(())
    })
}

fn keep_locals_in_registers(module: &mut Module<'_>) -> Outcome {
    module.simplify_functions();
    let is_alloca = |instruction: Value<'_>| matches!(instruction.inst(), Inst::Alloca { .. });
    let has_locals = module.view().definitions().any(|f| f.entry().instructions().any(is_alloca));
    if has_locals { module.run_stock("function(sroa<modify-cfg>)") } else { Ok(()) }
}

fn is_defined(callee: Value<'_>) -> bool {
    callee.as_function().is_some() && !callee.is_declaration()
}

/// A call whose type is not its callee's is no direct call either.
fn is_indirect<'a>(call: Value<'a>, callee: Value<'a>) -> bool {
    match callee.as_function() {
        Some(function) => is_defined(callee) && function.signature() != call.called_type(),
        None => callee.kind() != ValueKind::InlineAssembly,
    }
}

fn has_address_taken(function: Function<'_>) -> bool {
    let mut users = function.users().into_iter();
    users.any(|user| {
        user.called_function() != Some(function) || user.arguments().contains(&function)
    })
}

/// Whether a call through a pointer could lead to the function.
fn is_reached_by_pointer(function: Function<'_>) -> bool {
    let (mut seen, mut pending) = (crate::ir::Set::from_iter([function]), vec![function]);
    while let Some(function) = pending.pop() {
        if has_address_taken(function) {
            return true;
        }
        let callers = function.calls().into_iter().filter_map(Value::function);
        pending.extend(callers.filter(|&caller| seen.insert(caller)));
    }
    false
}

/// Turns a call through a pointer into a choice among the functions that it could reach.
fn make_direct<'a>(b: &Editor<'a>, call: Value<'a>) -> Fallible<Rewrite<'a>> {
    let Inst::Call(callee) = call.inst() else { return Ok(Rewrite::Keep) };
    if call.called_type().is_variadic() && is_defined(callee) {
        return Err(error!("DXIL has no variable argument lists").on(call));
    }
    if !is_indirect(call, callee) {
        return Ok(Rewrite::Keep);
    }
    let fits = |function: &Function<'a>| {
        function.signature() == call.called_type()
            && function.ty() == callee.ty()
            && has_address_taken(*function)
    };
    let candidates: Vec<_> = b.definitions().filter(fits).collect();
    if candidates.is_empty() || callee.as_function().is_some() {
        return Err(error!(
            "no defined function has the type `{}` of this call",
            call.called_type()
        )
        .on(call));
    }
    let numbers: Vec<_> = (0..candidates.len() as u32).collect();
    let pick = |others, (&number, function): (&u32, &Function<'a>)| {
        b.select(b.eq(callee, **function), b.word(number), others)
    };
    let selector = numbers.iter().zip(&candidates).skip(1).fold(b.word(0), pick);
    let results = b.dispatch(selector, &numbers, |number| -> Fallible<Values<'a>> {
        let direct = b.copy(call);
        b.set_operand(direct, direct.operand_count() - 1, *candidates[number as usize]);
        Ok(Some(direct).filter(|direct| !direct.ty().is_void()).into_iter().collect())
    })?;
    Ok(results.first().map_or(Rewrite::Erase, |&result| Rewrite::With(result)))
}

/// A static variable lives as long as its thread. So if it is small, and only the one entry point
/// uses it, it is a local, which SROA can keep in registers. Says whether there was one.
fn localize_globals(
    module: &mut Module<'_>,
    target: Target,
) -> Result<bool, crate::diagnostic::Diagnostics> {
    const LARGEST: u64 = 256;
    fn is_candidate<'a>(view: View<'a>, value: Value<'a>) -> bool {
        value.as_global().is_some_and(|global| {
            let ty = global.value_type();
            let is_plain = !ty.contains(&|ty| {
                ty.is_target() || matches!(ty.kind(), crate::ir::TypeKind::Array(..))
            });
            let is_variable =
                global.address_space() == 0 && !global.is_read_only() && !global.is_declaration();
            is_variable && is_plain && global.is_used() && view.size_of(ty) <= LARGEST
        })
    }
    let view = module.view();
    if target.is_library()
        || view.definitions().count() != 1
        || !view.globals().any(|g| is_candidate(view, *g))
    {
        return Ok(false);
    }
    module.expand_constants(is_candidate);
    module.edit(|b| {
        for global in b.globals().filter(|global| is_candidate(**b, **global)) {
            let users = global.users();
            let is_in_code = users.iter().all(|user| user.is_instruction());
            let home = users.first().and_then(|user| user.function()).filter(|_| is_in_code);
            let Some((function, initializer)) = home.zip(global.initializer()) else { continue };
            b.before(function.entry().first_non_phi());
            let local = b.alloca(global.value_type());
            if local.ty() == global.ty() {
                b.set_alignment(local, local.alignment().max(global.alignment()));
                b.store(initializer, local, local.alignment());
                users.into_iter().for_each(|user| b.replace_operand(user, *global, local));
            }
        }
        Ok(())
    })?;
    Ok(true)
}
