//! LLVM lets text call an intrinsic without declaring it, but only one that it knows, as it knows it.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::diagnostic::Outcome;
use crate::ir::{Map, Module, OrderedSet};

static USE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)"[^"]*"|;.*|(?<declare>^\s*declare\b[^@]*)?(?<name>@llvm\.dx\.[\w.]+)"#)
        .expect("the pattern is valid")
});

/// Adds a declaration for each DirectX intrinsic that has none. Its type is `void ()`, whatever
/// the calls have; [`give_types`] mends that.
pub fn declare(text: &str) -> String {
    let (mut called, mut declared) = (OrderedSet::default(), OrderedSet::default());
    for found in USE.captures_iter(text) {
        let names = if found.name("declare").is_some() { &mut declared } else { &mut called };
        names.extend(found.name("name").map(|name| name.as_str()));
    }
    called
        .difference(&declared)
        .fold(text.to_owned(), |text, name| text + "\ndeclare void " + name + "()")
}

/// Gives each call to an intrinsic a declaration of the call's own type.
pub fn give_types(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let stubs: Vec<_> = b
            .functions()
            .filter(|it| it.has_reserved_name() && it.function_type() == b.void().function(&[]))
            .collect();
        for stub in stubs {
            let (name, mut calls, mut declared) = (stub.name(), stub.calls(), Map::default());
            if calls.iter().all(|call| call.called_type() == stub.function_type()) {
                continue;
            }
            b.rename(*stub, "");
            calls.reverse();
            for call in calls {
                let ty = call.called_type();
                let declare = || {
                    b.try_declare_intrinsic(&name, ty)
                        .unwrap_or_else(|| b.declare_function(&name, ty))
                };
                b.set_operand(
                    call,
                    call.operand_count() - 1,
                    **declared.entry(ty).or_insert_with(declare),
                );
            }
            b.discard_if_unused(*stub);
        }
        Ok(())
    })
}
