//! IR that clang has made of HLSL.

pub mod cbuffers;
pub mod mends;
pub mod quirks;

use crate::context::Context;
use crate::context::target::{GROUPSHARED_SPACE, RUNS_CONSTRUCTORS, is_entry};
use crate::diagnostic::Outcome;
use crate::ir::{Function, Module, View};

/// Leaves: what clang's IR takes for granted, said outright.
pub fn adapt(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        if !is_from_clang_hlsl(**b) {
            return Ok(());
        }
        // HLSL leaves groupshared memory undefined, but clang 22 writes zero for that.
        for variable in b.globals().filter(|global| global.address_space() == GROUPSHARED_SPACE) {
            if variable.initializer().is_some_and(|contents| contents.is_zero()) {
                b.set_initializer(variable, variable.value_type().undef());
            }
        }
        // Clang's entry points call the constructors. It keeps their list only for a library's exports.
        if cx.target(**b)?.is_library() {
            b.definitions()
                .filter(|&f| is_entry(f))
                .for_each(|entry| b.set_string_attribute(entry, RUNS_CONSTRUCTORS, ""));
        }
        Ok(())
    })
}

/// Whether clang compiled the module from HLSL. It states the validator's version, and gives every
/// function, the entry points that it generates too, its default attributes.
fn is_from_clang_hlsl(view: View<'_>) -> bool {
    let has_defaults =
        |f: Function<'_>| f.string_attribute("stack-protector-buffer-size").is_some();
    let has_entry = view.definitions().any(is_entry);
    !view.named_metadata(c"dx.valver").is_empty()
        && view.definitions().filter(|&f| is_entry(f) || !has_entry).all(has_defaults)
}
