//! Direct3D starts groupshared memory undefined, so the group stores the initializers itself.

use std::collections::BTreeSet;

use crate::context::limits;
use crate::context::target::{self, GROUPSHARED_SPACE};
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Global, Intrinsic, Map, Type, TypeKind, Value};

/// Needs: inlined code without constant expressions. Leaves: no groupshared initializer.
pub fn store_initial_values(b: &Editor<'_>) -> Fallible {
    let is_shared = |global: &Global<'_>| global.address_space() == GROUPSHARED_SPACE;
    let variables: Vec<_> = b
        .globals()
        .filter(|global| is_shared(global) && global.is_used())
        .filter_map(|global| Some((global, global.initializer().filter(|it| !it.is_undefined())?)))
        .collect();
    // An address that is in another global's initializer is under `None`. It may reach any function.
    let mut used = Map::<_, BTreeSet<usize>>::default();
    for (index, (variable, _)) in variables.iter().enumerate() {
        for user in variable.users() {
            used.entry(user.function()).or_default().insert(index);
        }
    }
    let everywhere = used.remove(&None).unwrap_or_default();
    for function in b.definitions() {
        let own = used.remove(&Some(function)).unwrap_or_default();
        let needed: Vec<_> = own.union(&everywhere).map(|&index| &variables[index]).collect();
        let Some((first, _)) = needed.first() else { continue };
        if !target::is_entry(function) {
            return Err(error!(
                "only an entry point can initialize the groupshared `@{}`",
                first.name()
            )
            .within(function)
            .help("make its initializer `undef`, store the values, and synchronize the group"));
        }
        b.before(function.entry().first_non_alloca());
        needed.iter().try_for_each(|row| fill(b, function, row.0, row.1))?;
        b.intrinsic(Intrinsic::GroupBarrierSync, b.void(), &[]);
    }
    variables.iter().for_each(|(variable, old)| b.set_initializer(*variable, old.ty().undef()));
    Ok(())
}

/// Stores one variable's initial contents, with the cells shared out among the group's threads.
fn fill<'a>(
    b: &Editor<'a>,
    entry: Function<'a>,
    variable: Global<'a>,
    contents: Value<'a>,
) -> Fallible {
    let size = b.size_of(contents.ty());
    limits::GROUPSHARED_BYTES.check(size).map_err(|error| error.on(*variable))?;
    let cell = cell_type(b, contents.ty());
    // Every variable is padded to whole cells.
    let count = size.div_ceil(b.size_of(cell)) as u32;
    let threads =
        target::entry(entry)?.iter().flat_map(|entry| entry.threads).fold(1, u32::saturating_mul);
    let source = (!contents.is_zero()).then(|| {
        b.add_global(variable.name() + ".initial", contents.ty(), 0, Some(contents), true)
    });
    let first = b.intrinsic(Intrinsic::FlattenedThreadIdInGroup, b.i32(), &[]);
    b.when(b.ult(first, count), || {
        b.repeat([first], |[index]| {
            let at = |base: Value<'a>| b.in_bounds_gep(cell, base, &[index]);
            let value = source.map_or(cell.zero(), |source| b.load(cell, at(*source), 4));
            b.store(value, at(*variable), 4);
            let next = b.add(index, threads);
            ([next], b.ult(next, count))
        });
    });
    Ok(())
}

/// Chooses the type to store: the variable's own scalar if possible, so that its array keeps that
/// type.
fn cell_type<'a>(b: &Editor<'a>, ty: Type<'a>) -> Type<'a> {
    match ty.kind() {
        TypeKind::Array(element, _) | TypeKind::Vector(element, _) => cell_type(b, element),
        TypeKind::Float | TypeKind::Double | TypeKind::Int(64) => ty,
        _ => b.i32(),
    }
}
