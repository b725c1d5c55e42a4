//! Leaves: only what the entry points, exports and constructors reach; of that, what is not
//! visible outside the module is internal.

use super::constructors::{CONSTRUCTORS, DESTRUCTORS};
use crate::context::Context;
use crate::context::target::Target;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Module, Rewrite, Set, Value, ValueKind, Values, View};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let target = cx.target(**b)?;
        erase_advisory_lists(b);
        if target.is_library() {
            b.aliases()
                .filter(|alias| alias.is_visible_outside())
                .for_each(|alias| export_alias(b, alias));
        }
        let roots = b.definitions().filter(|&function| target.is_root(function)).map(|f| *f);
        let lists =
            [CONSTRUCTORS, DESTRUCTORS].into_iter().filter_map(|name| Some(*b.global(name)?));
        let reached = reach(roots.chain(lists).collect());
        b.aliases().filter(|alias| !reached.contains(alias)).for_each(|alias| b.erase(alias));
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

/// These lists only keep symbols alive for a linker, or describe them for a tool.
pub fn erase_advisory_lists(b: &Editor<'_>) {
    let lists = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];
    lists.iter().filter_map(|name| b.global(name)).for_each(|list| b.erase(*list));
}

pub fn behind_aliases(value: Value<'_>) -> Value<'_> {
    if value.kind() == ValueKind::Alias { behind_aliases(value.operand(0)) } else { value }
}

/// DXIL has no aliases, so the name goes to a function that calls the aliased one.
fn export_alias<'a>(b: &Editor<'a>, alias: Value<'a>) {
    let Some(function) = behind_aliases(alias).as_function() else { return };
    let name = alias.name();
    b.rename(alias, "");
    b.make_internal(alias);
    let export = b.define_function(&name, function.function_type());
    let result = b.call(function, &export.parameters().collect::<Values<'a>>());
    b.ret(Some(result).filter(|result| !result.ty().is_void()));
}

/// Makes `extern_weak` symbols null outside a library, since nothing is linked to a shader. It
/// folds only comparisons. A call or an access that remains is refused later, by the symbol's name.
pub fn resolve_optional_symbols(module: &mut Module, target: Target) -> Outcome {
    let has_optional = module.inspect(|view| {
        view.functions().any(|f| f.is_optional()) || view.globals().any(|g| g.is_optional())
    });
    if target.is_library() || !has_optional {
        return Ok(());
    }
    module.rewrite(|b, instruction| {
        let resolved = |value| if Value::is_optional(value) { value.ty().zero() } else { value };
        Ok(match instruction.inst() {
            Inst::Compare(how, x, y) if x.is_optional() || y.is_optional() => {
                Rewrite::With(b.compare(how, resolved(x), resolved(y)))
            }
            _ => Rewrite::Keep,
        })
    })?;
    super::optimizer::simplify(module)
}

/// Erases the globals and declarations that no function body reaches.
pub fn remove_unused(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let symbols =
            b.globals().map(|global| *global).chain(b.functions().map(|function| *function));
        let mut roots = bodies(**b);
        roots.extend(b.global(CONSTRUCTORS).map(|list| *list));
        let reached = reach(roots);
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
