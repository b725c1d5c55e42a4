//! Tells LLVM's passes what `dx.op` calls do, and hides from them what they must not change.

use dxil::ops::{Effects, Opcode};

use crate::context::metadata::{ENTRY_POINTS, detach_symbols, has_entry_records};
use crate::context::op_calls::{
    self, NON_UNIFORM, PRECISE, called_op, is_op_function, stays_whole,
};
use crate::context::target::BREAK_CONDITION;
use crate::ir::pointers::{root_of, users_in_code};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Promise, Value};

/// Whoever wrote the declarations, they then say what the table of ops says.
pub fn apply(b: &Editor<'_>) {
    let functions: Vec<_> =
        b.functions().filter(|&it| is_op_function(it) && it.is_declaration()).collect();
    if functions.is_empty() && !has_entry_records(**b) {
        return;
    }
    // A library's first record has no function.
    let first = b
        .named_metadata(ENTRY_POINTS)
        .first()
        .and_then(|record| record.operands().first()?.as_value());
    if first.is_some() {
        detach_symbols(b);
    }
    functions.into_iter().for_each(|function| shield_op(b, function));
    // LLVM would take a handle or a matrix apart, and would fold the constant.
    let is_hidden = |access: &Value<'_>| match access.inst() {
        Inst::Load(_) => stays_whole(access.ty()),
        Inst::Store { value, .. } => stays_whole(value.ty()),
        _ => false,
    };
    let conditions = b.global(BREAK_CONDITION).map_or(Vec::new(), |it| users_in_code(*it));
    let conditions = conditions.into_iter().filter(|user| matches!(user.inst(), Inst::Load(_)));
    b.instructions()
        .filter(is_hidden)
        .chain(conditions)
        .for_each(|access| b.set_volatile(access, true));
}

fn shield_op<'a>(b: &Editor<'a>, function: Function<'a>) {
    let calls: Vec<_> =
        function.calls().into_iter().filter_map(|call| Some((call, called_op(call)?))).collect();
    let Some(&(_, first)) = calls.first() else { return };
    // A call with another family's code must live to be refused.
    let name = function.name();
    if calls.iter().any(|(_, op)| name.split('.').nth(2) != Some(op.family.name)) {
        return;
    }
    let effects = first.family.effects;
    for holder in calls.iter().map(|row| row.0).chain([*function]) {
        ["memory", "speculatable", "nosync", "willreturn"]
            .into_iter()
            .for_each(|name| b.remove_attribute(holder, name));
    }
    op_calls::promise_effects(b, function, effects);
    // A merged call would choose its opcode, its handle or its constants at run time.
    b.promise(*function, Promise::NoMerge);
    // An op that writes may end the thread, or run a shader that does.
    if !effects.contains(Effects::WRITES) {
        b.promise(*function, Promise::WillReturn);
    }
    let [precise, non_uniform] = [PRECISE, NON_UNIFORM].map(|name| b.metadata_kind(name));
    for (call, op) in calls {
        // A derivative shares its declaration with plain arithmetic.
        if op.effects.contains(Effects::CONVERGENT) && !effects.contains(Effects::CONVERGENT) {
            b.promise(call, Promise::Convergent);
        }
        // Passes drop metadata that they do not know, but keep attributes.
        if call.metadata(precise).is_some() {
            b.mark(call, PRECISE);
        }
        let load = call.operands().nth(1).filter(|_| op.code == Opcode::CreateHandleForLib);
        if let Some((load, Inst::Load(pointer))) = load.map(|load| (load, load.inst())) {
            b.set_volatile(load, load.is_volatile() || root_of(pointer).as_global().is_some());
            if pointer.metadata(non_uniform).is_some() {
                b.mark(call, NON_UNIFORM);
            }
        }
    }
}
