//! DXIL has no call stack, and a handle or pointer cannot cross a call.
//! Leaves: only entry points, exports and constructors, which call no function that has a body.
//! Only a constructor that many entry points call is left to `dxil-run-constructors`.

use super::pointer_calls::{self, Allowance};
use super::{constructors, growth, linkage, optimizer};
use crate::context::Context;
use crate::context::limits;
use crate::context::target::Target;
use crate::diagnostic::{Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Intrinsic, Module, Set, Support, Value, View};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    let target = cx.target_of(module)?;
    let kept = module.inspect(|view| constructors::names(view, |_| true))?;
    let is_kept =
        |function: Function<'_>| target.is_root(function) || kept.contains(&function.name_bytes());
    module.edit(|b| {
        b.definitions().filter(|&f| target.is_root(f)).for_each(|f| copy_by_value_parameters(b, f));
        constructors::call_from_entries(b, target)
    })?;
    let shared = module.inspect(|view| constructors::shared(view, target))?;
    let stays = |callee: Function<'_>| !shared.is_empty() && shared.contains(&callee.name_bytes());
    optimizer::correct_attributes(module)?;
    // Simplify before inlining, so that each function is simplified once and not in every copy.
    module.keep_locals_in_registers()?;

    let mut allowance = Allowance::default();
    for depth in 0.. {
        let has_calls = module.inspect(|view| growth::check(view, &is_kept, &stays))?;
        module.inline_into(is_kept, stays);
        let pointed_to = module.inspect(reached_by_pointers);
        module.delete_bodies(|f| !is_kept(f) && !pointed_to.contains(&f.name_bytes()));
        let localized = localize_globals(module, target)?;
        if has_calls || localized {
            module.keep_locals_in_registers()?;
            optimizer::simplify(module)?;
        }
        linkage::resolve_optional_symbols(module, target)?;
        let is_pending = |call: &Value<'_>| {
            pointer_calls::is_indirect(*call)
                || call
                    .called_function()
                    .is_some_and(|callee| !callee.is_declaration() && !stays(callee))
        };
        let mut is_done = false;
        module.edit(|b| {
            let code = b.definitions().filter(|&f| is_kept(f)).flat_map(Function::instructions);
            let mut calls: Vec<_> = code.filter(is_pending).collect();
            let Some(&first) = calls.first() else {
                is_done = true;
                return Ok(());
            };
            if let Some(&call) = calls.iter().find(|call| call.called_type().is_variadic()) {
                return Err(error!("DXIL has no variable argument lists").on(call));
            }
            limits::INDIRECT_DEPTH.check(depth).map_err(|error| {
                error.on(first).note("these calls may be recursive, and DXIL has no recursion")
            })?;
            calls.retain(|&call| pointer_calls::is_indirect(call));
            pointer_calls::make_direct(b, target, calls, &mut allowance)
        })?;
        if is_done {
            break;
        }
    }
    module.delete_bodies(|function| !is_kept(function));
    // A loop's count may be an argument, and a local array goes into registers once it is unrolled.
    optimizer::unroll(module)?;
    // LLVM's passes add hints of their own: assumptions, and markers around inlined allocas.
    module.edit(|b| {
        b.calls_to(|which| which.support() == Support::Dropped && !which.is_convergence_token())
            .into_iter()
            .for_each(|hint| b.erase(hint));
        Ok(())
    })
}

/// DXIL has no `byval`, so an export makes its own copy of such a parameter.
fn copy_by_value_parameters<'a>(b: &Editor<'a>, function: Function<'a>) {
    for (index, parameter) in (0..).zip(function.parameters()) {
        let Some(ty) = function.by_value_type(index) else { continue };
        b.before(function.entry().first_non_alloca());
        let copy = b.alloca(ty);
        if copy.ty() == parameter.ty() {
            b.replace_uses(parameter, copy);
            let size = b.i64().int(b.size_of(ty) as i64);
            let transfer =
                b.intrinsic(Intrinsic::Memcpy, b.void(), &[copy, parameter, size, b.bool().zero()]);
            (0..2).for_each(|end| b.promise_alignment(transfer, end, b.alignment_of(ty)));
        }
        for holder in function.calls().into_iter().chain([*function]) {
            b.remove_parameter_attribute(holder, index, "byval");
        }
    }
}

fn has_address_taken(function: Function<'_>) -> bool {
    let mut users = function.users().into_iter();
    users.any(|user| {
        user.called_function() != Some(function) || user.arguments().contains(&function)
    })
}

/// The names of the functions to which a call through a pointer could lead.
fn reached_by_pointers(view: View<'_>) -> Set<Vec<u8>> {
    let mut pending: Vec<_> = view.definitions().filter(|&f| has_address_taken(f)).collect();
    let mut reached: Set<_> = pending.iter().copied().collect();
    while let Some(function) = pending.pop() {
        let callees = function.instructions().filter_map(Value::called_function);
        pending.extend(callees.filter(|&callee| reached.insert(callee)));
    }
    reached.into_iter().map(|function| function.name_bytes()).collect()
}

/// A static variable lives as long as its thread. So if it is small, and only the one entry point
/// uses it, it is a local, which SROA can keep in registers. Says whether there was one.
fn localize_globals(
    module: &mut Module,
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
    let applies = module.inspect(|view| {
        view.definitions().count() == 1 && view.globals().any(|g| is_candidate(view, *g))
    });
    if target.is_library() || !applies {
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
