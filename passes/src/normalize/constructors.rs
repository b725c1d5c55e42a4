//! Runs `llvm.global_ctors`, which a shader has no start-up code for.

use crate::diagnostic::{Fallible, Outcome};
use crate::ir::{Editor, Function, Inst, Module, View};
use crate::target::{self, Target};

const LIST: &str = "llvm.global_ctors";

/// In the order in which they run.
pub fn list(view: View<'_>) -> Vec<Function<'_>> {
    let Some(table) = view.global(LIST).and_then(|list| list.initializer()) else { return vec![] };
    let row = |index| {
        let row = table.member(index)?;
        Some((row.member(0)?.as_int()?, row.member(1)?.as_function()?))
    };
    let mut rows: Vec<_> = (0..table.operand_count().into()).filter_map(row).collect();
    rows.sort_by_key(|row| row.0);
    let is_callable = |f: &Function<'_>| !f.is_declaration() && f.parameters().next().is_none();
    rows.into_iter().map(|row| row.1).filter(is_callable).collect()
}

/// Calls the constructors at the start of each entry point that does not call them already.
pub fn call_from_entries(b: &Editor<'_>, target: Target) -> Fallible {
    // Clang calls them itself, and keeps the list only for a library's exports.
    let is_from_clang = target.is_library() && !b.named_metadata(c"dx.valver").is_empty();
    let constructors = if is_from_clang { Vec::new() } else { list(**b) };
    for entry in b.definitions().filter(|&function| target::is_entry(function)) {
        b.before(entry.entry().first_non_alloca());
        for &constructor in constructors.iter().filter(|&&constructor| constructor != entry) {
            if !constructor.calls().iter().any(|call| call.function() == Some(entry)) {
                b.call(constructor, &[]);
            }
        }
    }
    Ok(())
}

/// Needs: inlined code and forwarded handles, after which most constructors do nothing.
/// Leaves: no constructors. An export runs the remaining ones if its thread has not yet.
pub fn run(module: &mut Module<'_>) -> Outcome {
    if module.view().global(LIST).is_none() {
        return Ok(());
    }
    let target = Target::of(module.view())?;
    module.edit(|b| {
        let has_effect = |constructor: &Function<'_>| {
            let mut instructions = constructor.instructions();
            instructions.any(|inst| !inst.is_removable() && !matches!(inst.inst(), Inst::Return(_)))
        };
        let constructors: Vec<_> = list(**b).into_iter().filter(has_effect).collect();
        b.global(LIST).into_iter().for_each(|list| b.erase(*list));
        if constructors.is_empty()
            || b.definitions().all(|f| target::is_entry(f) || !target.is_root(f))
        {
            return Ok(());
        }
        let have_run = *b.add_global("constructed", b.i32(), 0, Some(b.word(0)), false);
        for function in b.definitions().filter(|&function| target.is_root(function)) {
            b.before(function.entry().first_non_alloca());
            if !target::is_entry(function) {
                b.when(b.eq(b.load(b.i32(), have_run, 4), 0), || {
                    constructors.iter().for_each(|&constructor| _ = b.call(constructor, &[]));
                });
            }
            b.store(b.word(1), have_run, 4);
        }
        Ok(())
    })?;
    module.inline_into(|function| target.is_root(function));
    module.delete_bodies(|function| !target.is_root(function));
    Ok(())
}
