//! Runs `llvm.global_ctors` and `llvm.global_dtors`, since a shader has no start-up code for them.

use super::{growth, linkage};
use crate::context::Context;
use crate::context::metadata::has_entry_records;
use crate::context::target::{self, Target};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Module, Set, Value, View};

pub const CONSTRUCTORS: &str = "llvm.global_ctors";
pub const DESTRUCTORS: &str = "llvm.global_dtors";
/// The function that calls all constructors for the exports.
const CONSTRUCT_ALL: &str = "dxil.construct";

/// The functions of one of the two lists, by rising priority.
pub fn list<'a>(view: View<'a>, name: &str) -> Fallible<Vec<Function<'a>>> {
    let Some(table) = view.global(name).and_then(|list| list.initializer()) else {
        return Ok(vec![]);
    };
    let mut rows = Vec::new();
    for row in table.operands() {
        let Some(callee) = row.member(1).filter(|callee| !callee.is_zero()) else { continue };
        let takes_nothing = |function: &Function<'a>| function.parameters().next().is_none();
        let function = linkage::behind_aliases(callee).as_function().filter(takes_nothing);
        let function = function.ok_or_else(|| {
            error!("`@{name}` lists something that is no function without parameters").on(callee)
        })?;
        rows.push((row.member(0).and_then(Value::as_int), function));
    }
    rows.sort_by_key(|row| row.0);
    Ok(rows.into_iter().map(|row| row.1).collect())
}

pub fn names<'a>(view: View<'a>, wanted: impl Fn(Function<'a>) -> bool) -> Fallible<Set<Vec<u8>>> {
    let constructors = list(view, CONSTRUCTORS)?.into_iter();
    Ok(constructors.filter(|&it| wanted(it)).map(|it| it.name_bytes()).collect())
}

/// The constructors that many entry points call. Clang's binds all the resources of a library, so
/// it is inlined only once those handles are forwarded.
pub fn shared(view: View<'_>, target: Target) -> Fallible<Set<Vec<u8>>> {
    const FEW_CALLS: usize = 8;
    let is_ours = target.is_library() && !are_left_to_linker(view, target);
    names(view, |it| is_ours && it.is_local() && it.calls().len() > FEW_CALLS)
}

/// Calls the constructors at the start of each entry point, and the destructors at its returns.
pub fn call_from_entries(b: &Editor<'_>, target: Target) -> Fallible {
    let (constructors, destructors) = (list(**b, CONSTRUCTORS)?, list(**b, DESTRUCTORS)?);
    b.global(DESTRUCTORS).into_iter().for_each(|list| b.erase(*list));
    if let Some((destructor, export)) = destructors.first().zip(first_export(**b, target)) {
        return Err(error!(
            "the destructor `{}` cannot run in a library with exports",
            destructor.name()
        )
        .note(format!("the thread that calls `{}` ends in another library", export.name())));
    }
    if (constructors.is_empty() && destructors.is_empty()) || are_left_to_linker(**b, target) {
        return Ok(());
    }
    let needs_calls = |&f: &Function<'_>| {
        target::is_entry(f) && f.string_attribute(target::RUNS_CONSTRUCTORS).is_none()
    };
    for entry in b.definitions().filter(needs_calls) {
        if let Some(&call) = entry.calls().first() {
            return Err(error!(
                "an entry point that runs constructors or destructors cannot be called"
            )
            .on(call));
        }
        b.before(entry.entry().first_non_alloca());
        constructors.iter().for_each(|&constructor| _ = b.call(constructor, &[]));
        let terminators = entry.blocks().map(|block| block.terminator());
        for exit in terminators.filter(|terminator| matches!(terminator.inst(), Inst::Return(_))) {
            b.before(exit);
            destructors.iter().rev().for_each(|&destructor| _ = b.call(destructor, &[]));
        }
    }
    Ok(())
}

/// A library in DXIL's own form keeps its list, which DXC's linker reads.
fn are_left_to_linker(view: View<'_>, target: Target) -> bool {
    target.is_library() && has_entry_records(view)
}

fn first_export(view: View<'_>, target: Target) -> Option<Function<'_>> {
    view.definitions().find(|&function| target.is_root(function) && !target::is_entry(function))
}

/// Needs: inlined code and forwarded handles, after which most constructors do nothing.
/// Leaves: no constructors. An export runs the remaining ones if its thread has not yet.
pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    if module.inspect(|view| view.global(CONSTRUCTORS).is_none()) {
        return Ok(());
    }
    let target = cx.target_of(module)?;
    if module.inspect(|view| are_left_to_linker(view, target)) {
        return Ok(());
    }
    inline_shared(module, target)?;
    let mut gathered = None;
    module.edit(|b| {
        let mut constructors = list(**b, CONSTRUCTORS)?;
        constructors.retain(|&constructor| has_effect(constructor));
        b.global(CONSTRUCTORS).into_iter().for_each(|list| b.erase(*list));
        if !constructors.is_empty() && first_export(**b, target).is_some() {
            let all = b.define_function(CONSTRUCT_ALL, b.void().function(&[]));
            constructors.iter().for_each(|&constructor| _ = b.call(constructor, &[]));
            b.ret(None);
            b.make_internal(*all);
            gathered = Some(all.name());
        }
        Ok(())
    })?;
    if let Some(name) = gathered {
        // Inline the constructors first: one may be an export, which is about to get a call to this
        // function.
        let is_kept = |f: Function<'_>| f.name() == name || target.is_root(f);
        module.inspect(|view| growth::check(view, &is_kept, &|_| false))?;
        module.inline_into(|function| function.name() == name, |_| false);
        module.edit(|b| {
            b.function(&name).into_iter().for_each(|all| call_once_from_exports(b, target, all));
            Ok(())
        })?;
        module.inline_into(|function| target.is_root(function), |_| false);
    }
    module.delete_bodies(|function| !target.is_root(function));
    Ok(())
}

fn inline_shared(module: &mut Module, target: Target) -> Outcome {
    let mut are_called = false;
    module.edit(|b| {
        for constructor in list(**b, CONSTRUCTORS)?.into_iter().filter(|it| !it.calls().is_empty())
        {
            are_called = true;
            constructor.instructions().for_each(|instruction| b.discard_if_unused(instruction));
        }
        Ok(())
    })?;
    if are_called {
        let is_root = |function: Function<'_>| target.is_root(function);
        module.inspect(|view| growth::check(view, &is_root, &|_| false))?;
        module.inline_into(is_root, |_| false);
    }
    Ok(())
}

fn has_effect(constructor: Function<'_>) -> bool {
    let is_idle = |inst: Value<'_>| inst.is_removable() || matches!(inst.inst(), Inst::Return(_));
    constructor.is_declaration() || !constructor.instructions().all(is_idle)
}

fn call_once_from_exports<'a>(b: &Editor<'a>, target: Target, construct: Function<'a>) {
    let have_run = *b.add_global("constructed", b.i32(), 0, Some(b.word(0)), false);
    for function in b.definitions().filter(|&function| target.is_root(function)) {
        b.before(function.entry().first_non_alloca());
        let is_first = (!target::is_entry(function)).then(|| b.eq(b.load(b.i32(), have_run, 4), 0));
        // Set the flag first, since a constructor may call an export by way of an import.
        b.store(b.word(1), have_run, 4);
        is_first.into_iter().for_each(|is_first| b.when(is_first, || _ = b.call(construct, &[])));
    }
}
