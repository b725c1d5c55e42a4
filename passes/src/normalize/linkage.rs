//! Leaves: only what the entry points, exports and constructors reach; of that, what is not
//! visible outside the module is internal.

use super::constructors;
use crate::diagnostic::Outcome;
use crate::ir::{Module, Set, Value, ValueKind, View};
use crate::target::Target;

pub fn run(module: &mut Module<'_>) -> Outcome {
    module.edit(|b| {
        let target = Target::of(**b)?;
        let roots = b.definitions().filter(|&function| target.is_root(function)).map(|f| *f);
        let reached = reach(roots.chain(constructors::list(**b).into_iter().map(|f| *f)).collect());
        for function in b.definitions().filter(|&function| !target.is_root(function)) {
            if !reached.contains(&function) {
                b.erase(*function);
            } else if !function.is_visible_outside() {
                b.make_internal(*function);
            }
        }
        for global in b.globals().filter(|global| !global.is_declaration()) {
            if !global.name_starts_with(b"llvm.")
                && (global.is_private() || !reached.contains(&global))
            {
                b.make_internal(*global);
            }
        }
        Ok(())
    })
}

/// Erases the globals and declarations that no function body reaches.
pub fn remove_unused(module: &mut Module<'_>) -> Outcome {
    module.edit(|b| {
        let symbols =
            b.globals().map(|global| *global).chain(b.functions().map(|function| *function));
        let reached = reach(bodies(**b));
        symbols.filter(|symbol| !reached.contains(symbol)).for_each(|symbol| b.erase(symbol));
        Ok(())
    })
}

fn bodies(view: View<'_>) -> Vec<Value<'_>> {
    view.definitions().map(|function| *function).collect()
}

/// The symbols and compound constants that `pending` lead to, themselves included.
fn reach(mut pending: Vec<Value<'_>>) -> Set<Value<'_>> {
    use ValueKind::*;
    let mut reached: Set<_> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        let mut visit = |operand| {
            let leads_on =
                matches!(Value::kind(operand), Function | Global | Alias | Expression | Aggregate);
            if leads_on && reached.insert(operand) {
                pending.push(operand);
            }
        };
        match value.as_function() {
            Some(function) => {
                function.instructions().flat_map(Value::operands).for_each(&mut visit)
            }
            None => value.operands().for_each(&mut visit),
        }
    }
    reached
}
