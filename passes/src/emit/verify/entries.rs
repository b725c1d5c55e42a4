//! The rules for entry points, and for what the code that they reach needs.

use dxil::{Entry, Flags, FunctionUsage, Program, Stage, Stages, rules};

use crate::context::metadata::Described;
use crate::context::pointees::{Pointees, stated_for};
use crate::context::{Target, limits};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, Outcome, error};
use crate::ir::{Function, Map, Set, TypeKind, View};
use crate::lower::usage::Usage;

pub fn check<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Fallible {
    let mut seen = Set::default();
    for (function, position) in described.shader_functions() {
        let entry = &described.program.entries[position];
        let is_new = described.functions[position] != function || seen.insert(function);
        let verdict = match is_new {
            true => rules::check_entry(entry, target.model)
                .and_then(|()| rules::check_elements(entry))
                .map_err(Diagnostic::error),
            false => Err(error!("a function cannot be two entry points")),
        };
        verdict
            .and_then(|()| check_type(view, target, function, entry))
            .map_err(|error| error.within(function))?;
    }
    check_recursion(view)
}

fn check_type<'a>(
    view: View<'a>,
    target: Target,
    function: Function<'a>,
    entry: &Entry,
) -> Fallible {
    let sizes: &[_] = match entry.stage {
        Stage::AnyHit | Stage::ClosestHit => &[entry.payload_bytes, entry.attribute_bytes],
        Stage::Miss | Stage::Callable => &[entry.payload_bytes],
        _ => &[],
    };
    let ty = function.function_type();
    if !ty.result().is_void() || ty.parameters().len() != sizes.len() {
        let wanted = [
            "void ()",
            "void (ptr byref(%Payload))",
            "void (ptr byref(%Payload), ptr byref(%Attributes))",
        ][sizes.len()];
        return Err(error!("an entry point must have the type `{wanted}`, not `{ty}`"));
    }
    for (parameter, &stated) in function.parameters().zip(sizes) {
        let pointee = stated_for(parameter).filter(|ty| ty.kind() == TypeKind::Struct);
        let pointee = pointee.ok_or_else(|| {
            error!("a ray shader's parameter must be a pointer with the `byref` of a struct")
        })?;
        let size = Pointees::new(view, target.native_16_bit).size_in_dxil(pointee);
        if size > stated.into() {
            return Err(error!(
                "`{pointee}` has {size} bytes, but the entry point states {stated}"
            ));
        }
    }
    match entry.signatures.is_empty()
        || !(Stages::RAY_TRACING | Stages::of(&[Stage::Compute, Stage::Amplification, Stage::Node]))
            .has(entry.stage)
    {
        true => Ok(()),
        false => Err(error!("a {} shader has no signatures", entry.stage.name())),
    }
}

/// Takes away the functions that nothing calls, again and again. Those of a cycle remain.
fn check_recursion(view: View<'_>) -> Fallible {
    let mut callers: Map<_, _> =
        view.definitions().map(|function| (function, function.calls().len())).collect();
    if callers.values().all(|&count| count == 0) {
        return Ok(());
    }
    let mut free: Vec<_> = view.definitions().filter(|function| callers[function] == 0).collect();
    while let Some(function) = free.pop() {
        for callee in function.instructions().filter_map(|it| it.called_function()) {
            if let Some(count) = callers.get_mut(&callee) {
                *count -= 1;
                free.extend((*count == 0).then_some(callee));
            }
        }
    }
    match view.definitions().find(|function| callers[function] > 0) {
        Some(function) => Err(error!("DXIL has no recursion").within(function)),
        None => Ok(()),
    }
}

/// Checks that each entry point has what its code needs.
pub fn check_usage<'a>(described: &Described<'a>, usage: &Usage<'a>) -> Outcome {
    let program = &described.program;
    for (&function, needs) in &usage.functions {
        limits::GROUPSHARED_BYTES
            .check(needs.groupshared_bytes)
            .map_err(|error| error.within(function))?;
    }
    for (function, position) in described.shader_functions() {
        let (entry, needs) = (&program.entries[position], &usage.functions[&function]);
        check_needs(program, entry, needs).map_err(|error| error.within(function))?;
        // A library's entry points are checked when they are linked, unless we have their code whole.
        let Some(root) = &entry.root_signature else { continue };
        let faults = match program.stage {
            Stage::Library => dxil::root_signature::check_bindings(
                root,
                entry.stage,
                needs.resources.iter().map(|&it| &program.resources[it]),
            ),
            _ => dxil::root_signature::check_bindings(root, entry.stage, program.resources.iter()),
        };
        Diagnostics::check(
            faults.into_iter().map(|fault| Diagnostic::error(fault).within(function)),
        )?;
    }
    Ok(())
}

fn check_needs(program: &Program, entry: &Entry, needs: &FunctionUsage) -> Fallible {
    let (stage, [x, y, z]) = (entry.stage.name(), entry.threads);
    let reads_view = needs.flags.contains(Flags::VIEW_ID);
    rules::check_signatures(entry, program.has_native_16_bit(), reads_view)
        .map_err(Diagnostic::error)?;
    if needs.barred_stages.has(entry.stage) {
        return Err(error!(
            "a {stage} shader calls a function with an op that this stage does not have"
        ));
    }
    let model = needs.least_model(Some(entry), program.validator);
    if model > program.model {
        return Err(error!("this code needs shader model 6.{model}, not 6.{}", program.model));
    }
    let has_groups = Stages::WITH_GROUPS.has(entry.stage);
    if (needs.flags.contains(Flags::REQUIRES_GROUP) && !entry.has_groups())
        || (needs.groupshared_bytes > 0 && !has_groups)
    {
        return Err(error!(
            "this {stage} shader has no thread group, and so no groupshared memory and no barrier for one"
        ));
    }
    if entry.stage == Stage::Mesh && needs.groupshared_bytes > 28 << 10 {
        return Err(error!("a mesh shader has at most 28 KiB of groupshared memory"));
    }
    if needs.flags.contains(Flags::USES_DERIVATIVES)
        && has_groups
        && !(entry.has_groups() && entry.has_whole_quads())
    {
        return Err(error!(
            "a derivative needs whole quads, which a group of {x} by {y} by {z} threads lacks"
        )
        .help("make numthreads even in X and Y, or a multiple of 4 in X alone"));
    }
    Ok(())
}
