//! Checks the resources that optimizing has left: counters, overlaps and the root signature.

use crate::context::Context;
use crate::context::resource::{self, Bound, INDEX};
use crate::context::root_signature;
use crate::context::target::{Target, entry_stage};
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Intrinsic, Map, Module, Set, Value};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let resources = resource::collect(**b)?;
        resources.iter().try_for_each(|resource| b.attempt(check_counter(resource)))?;
        for (index, first) in resources.iter().enumerate() {
            let overlaps = |other: &&Bound<'_>| first.facts.binding.overlaps(other.facts.binding);
            for second in resources[index + 1..].iter().take_while(overlaps) {
                b.attempt(Err(overlap(first, second)))?;
            }
        }
        let is_library = cx.target(**b)?.is_library();
        let roots = root_signature::read_all(**b)?;
        if roots.is_empty() {
            return Ok(());
        }
        let from_heaps = resource::collect_from_heaps(**b)?;
        let [bound, from_heaps] = [&resources, &from_heaps].map(|all| by_user(all, is_library));
        for (function, root) in roots {
            let stage = entry_stage(function)?.unwrap_or(dxil::Stage::Compute);
            let user = is_library.then_some(function);
            let used = bound.get(&user).into_iter().flatten().map(|resource| &resource.facts);
            let of_heaps = from_heaps.get(&user).into_iter().flatten().filter_map(|resource| {
                dxil::root_signature::check_heap(&root, resource.handle_type.class)
            });
            for error in dxil::root_signature::check_bindings(&root, stage, used)
                .into_iter()
                .chain(of_heaps.take(1))
            {
                b.attempt(Err(Diagnostic::error(error).within(function)))?;
            }
        }
        Ok(())
    })
}

/// The resources that each function of a library uses. A shader's are all under `None`.
fn by_user<'a, 'b>(
    resources: &'b [Bound<'a>],
    is_library: bool,
) -> Map<Option<Function<'a>>, Vec<&'b Bound<'a>>> {
    let mut used = Map::<_, Vec<_>>::default();
    for resource in resources {
        let user = |call: &Value<'a>| call.function().filter(|_| is_library);
        for user in resource.handles.iter().map(user).collect::<Set<_>>() {
            used.entry(user).or_default().push(resource);
        }
    }
    used
}

/// Refuses resources that a container cannot declare. Only the whole pipeline checks this.
pub fn check_declarable(b: &Editor<'_>, target: Target) -> Fallible {
    for Bound { handle_type, handles, .. } in resource::collect_from_heaps(**b)? {
        b.attempt(handle_type.check(**b, target).map_err(|error| error.on(handles[0])))?;
    }
    for resource in resource::collect(**b)? {
        let (binding, first) = (resource.facts.binding, resource.handles[0]);
        b.attempt(resource.handle_type.check(**b, target).map_err(|error| error.on(first)))?;
        let is_bounded = binding.count != dxil::Binding::UNBOUNDED;
        if is_bounded && binding.lower.checked_add(binding.count - 1).is_none() {
            b.attempt(Err(error!("`{}` goes past the last register", resource.name()).on(first)))?;
        }
        let is_outside = |call: &&Value<'_>| {
            call.operand(INDEX)
                .as_u32()
                .is_some_and(|index| index > binding.upper() - binding.lower)
        };
        if let Some(&call) = resource.handles.iter().find(is_outside) {
            b.attempt(Err(error!(
                "this index is outside the resource array `{}`",
                resource.name()
            )
            .on(call)))?;
        }
    }
    Ok(())
}

fn check_counter(resource: &Bound<'_>) -> Fallible {
    let users = resource.handles.iter().flat_map(|handle| handle.users());
    let updates: Vec<_> =
        users.filter(|user| user.intrinsic() == Some(Intrinsic::UpdateCounter)).collect();
    let goes_up = |update: &Value<'_>| update.operand(1).as_signed().is_some_and(|step| step > 0);
    match updates.iter().find(|update| goes_up(update) != goes_up(&updates[0])) {
        None => Ok(()),
        Some(&update) => Err(error!(
            "RWStructuredBuffers may increment or decrement their counters, but not both."
        )
        .on(update)),
    }
}

fn overlap<'a>(first: &Bound<'a>, second: &Bound<'a>) -> Diagnostic {
    let [a, b] = [first, second]
        .map(|r| format!("resource {} at register {}", r.name(), r.facts.binding.lower));
    error!("{a} overlaps with {b} in space {}", first.facts.binding.space)
        .help("give each resource registers of its own")
}
