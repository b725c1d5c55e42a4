//! Forwards the handles that front ends keep in globals and allocas. If a field of a variable only
//! ever holds one handle, a load from it becomes the call that made the handle. The memory pass
//! takes all other cases.

use crate::context::resource::{is_binding_call, is_handle};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::pointers::{constant_step, root_of};
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Intrinsic, Module, OrderedMap, OrderedSet, Set, Value, ValueKind};

/// Forwards handles, and erases the stores that nothing reads any more.
pub fn run(module: &mut Module) -> Outcome {
    // A forwarded handle may be stored in turn.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        module.edit(|b| {
            for object in objects(b) {
                changed |= forward(b, &object, false)?;
                erase_if_unread(b, &object);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// A global or alloca that receives a handle, and is only loaded and stored at known offsets.
pub struct Object<'a> {
    root: Value<'a>,
    loads: Vec<(i64, Value<'a>)>,
    stores: Vec<(i64, Value<'a>)>,
    pointers: Vec<Value<'a>>,
}

pub fn objects<'a>(b: &Editor<'a>) -> Vec<Object<'a>> {
    let mut roots = OrderedSet::default();
    for user in b.calls_to(Intrinsic::is_binding).into_iter().flat_map(Value::users) {
        if let Inst::Store { pointer, .. } = user.inst() {
            roots.insert(root_of(pointer));
        }
    }
    roots.into_iter().filter_map(|root| describe(b, root)).collect()
}

fn describe<'a>(b: &Editor<'a>, root: Value<'a>) -> Option<Object<'a>> {
    if root.kind() != ValueKind::Global && !matches!(root.inst(), Inst::Alloca { .. }) {
        return None;
    }
    let mut object = Object { root, loads: vec![], stores: vec![], pointers: vec![] };
    let mut pending = vec![(0_i64, root)];
    while let Some((offset, pointer)) = pending.pop() {
        object.pointers.push(pointer);
        for user in pointer.users().into_iter().rev() {
            match user.inst() {
                Inst::Load(_) => object.loads.push((offset, user)),
                Inst::Store { value, .. } if value != pointer => object.stores.push((offset, user)),
                Inst::Gep(_) => {
                    pending.push((offset.wrapping_add(constant_step(**b, user)?), user))
                }
                _ if user.is_constant() && !user.is_used() && user.as_global().is_none() => {}
                _ if user.intrinsic().is_some_and(|which| which.name().contains("lifetime")) => {}
                _ => return None,
            }
        }
    }
    Some(object)
}

/// Says whether it replaced a load. With `is_strict`, a second handle in one object is an error.
pub fn forward<'a>(b: &Editor<'a>, object: &Object<'a>, is_strict: bool) -> Fallible<bool> {
    let is_same = |first: Value<'a>, second: Value<'a>| first.operands().eq(second.operands());
    let mut held: OrderedMap<i64, Option<Value<'a>>> = OrderedMap::default();
    for &(offset, store) in &object.stores {
        let value = store.operand(0);
        if value.is_undefined() {
            continue;
        }
        if !is_handle(value) && b.stored_size_of(value.ty()) > 4 {
            return Ok(false);
        }
        let handle = Some(value).filter(|&value| is_binding_call(value));
        match (held.entry(offset).or_insert(handle), handle) {
            (Some(first), Some(second)) if is_same(*first, second) => {}
            (Some(first), Some(second)) if is_strict => {
                let (second, first) = (second.name(), first.name());
                return Err(
                    error!("Handle at \"{second}\" overwrites handle at \"{first}\"").on(store)
                );
            }
            (held, _) => *held = None,
        }
    }
    let mut changed = false;
    for &(offset, load) in &object.loads {
        let Some(&Some(handle)) = held.get(&offset) else { continue };
        let is_constant = handle.arguments().iter().all(|argument| argument.is_constant());
        if handle.ty() == load.ty() && (is_constant || (is_strict && comes_first(handle, load))) {
            b.before(load);
            b.replace(
                load,
                if is_strict && comes_first(handle, load) { handle } else { b.copy(handle) },
            );
            changed = true;
        }
    }
    Ok(changed)
}

/// Whether `first` is sure to have run, once, when `second` does.
fn comes_first<'a>(first: Value<'a>, second: Value<'a>) -> bool {
    let entry = second.block().function().entry();
    first.block() == entry
        && entry.instructions().find(|&i| i == first || i == second) == Some(first)
}

pub fn erase_if_unread<'a>(b: &Editor<'a>, object: &Object<'a>) {
    let is_shared = object.root.ty() != b.pointer(0) || object.root.is_declaration();
    if is_shared || object.loads.iter().any(|(_, load)| load.is_used()) {
        return;
    }
    let accesses: Set<_> =
        object.loads.iter().chain(&object.stores).map(|access| access.1).collect();
    accesses.into_iter().for_each(|access| b.erase(access));
    object.pointers.iter().for_each(|&pointer| b.discard_if_unused(pointer));
}
