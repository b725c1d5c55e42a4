//! LLVM's passes on pointers and handles, as narrower uses of our own.

use crate::context::Context;
use crate::context::resource::NAME;
use crate::diagnostic::{Diagnostic, Outcome, error, quote};
use crate::ir::pointers::declared_type;
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Module, Type, TypeKind, Value};
use crate::memory::{self, AliasSet, Scope, Space};
use crate::resources::forward::{erase_if_unread, forward, objects};

/// LLVM's `dxil-resource-access`. It does not lower handles that pass through memory.
pub fn access_resources(module: &mut Module, cx: &Context) -> Outcome {
    let covers = |set: &AliasSet<'_>| {
        has_only(set, |space| matches!(space, Space::Resource(_))) && !set.escapes
    };
    memory::lower(module, cx, Scope::Partial { covers, ambiguity: Some(ambiguous) })
}

pub fn flatten_arrays(module: &mut Module, cx: &Context) -> Outcome {
    let covers = |set: &AliasSet<'_>| {
        let is_nested = |object: &Value<'_>| match declared_type(*object).map(Type::kind) {
            Some(TypeKind::Array(element, _)) => matches!(element.kind(), TypeKind::Array(..)),
            _ => false,
        };
        let is_closed = !set.escapes && !set.has_unknown_use;
        is_closed && has_only(set, |space| space.is_variable()) && set.objects.iter().all(is_nested)
    };
    memory::lower(module, cx, Scope::Partial { covers, ambiguity: None })
}

fn has_only(set: &AliasSet<'_>, test: fn(&Space<'_>) -> bool) -> bool {
    !set.spaces.is_empty() && set.spaces.iter().all(test)
}

/// People's tests match these notes, and the sentence after them.
fn ambiguous<'a>(access: Value<'a>, set: &AliasSet<'a>) -> Diagnostic {
    let handles = set.spaces.iter().filter_map(|space| match space {
        Space::Resource(resource) => {
            Some(format!("Uses resource handle: {}", quote(resource.handle)))
        }
        _ => None,
    });
    let error = error!("this access may reach several resources")
        .note(format!("At resource access: {}", quote(access)));
    handles
        .fold(error, Diagnostic::note)
        .note(
            "LLVM's pass ends here with \
             `LLVM ERROR: Resource access is not guaranteed to map to a unique global resource`",
        )
        .help("the whole pipeline takes such code, with a branch for each resource")
}

/// LLVM's `dxil-forward-handle-accesses`, for which a second handle in one variable is an error.
pub fn forward_handles(module: &mut Module) -> Outcome {
    module.edit(|b| {
        objects(b).iter().try_for_each(|object| b.attempt(forward(b, object, true).map(drop)))
    })
}

/// Erases the handles that nothing reads.
pub fn remove_unused_resources(module: &mut Module) -> Outcome {
    module.edit(|b| {
        objects(b).iter().for_each(|object| erase_if_unread(b, object));
        for call in b.calls_to(Intrinsic::is_binding) {
            b.discard_if_unused(call);
            b.discard_if_unused(call.operand(NAME));
        }
        Ok(())
    })
}
