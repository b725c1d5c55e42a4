//! Refuses the variables and pointer parameters whose meaning a flat array cannot keep.

use super::alias_sets::AliasSet;
use crate::context::target::GROUPSHARED_SPACE;
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::{declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Global, Inst, Set, Type, TypeKind, Value};

/// Checks an alloca, a global or a function whose address is used.
pub fn check<'a>(object: Value<'a>, set: &AliasSet<'a>) -> Fallible {
    if object.is_optional() {
        return Err(error!("the weak symbol `@{}` is used, but not defined", object.name())
            .help("define it; outside a library, its address may also be compared with null"));
    }
    match (object.inst(), object.as_global()) {
        (Inst::Alloca { .. }, _) if outlives_its_round(object, set) => Err(error!(
            "an alloca in a loop is a new object in each round, and DXIL has no memory of run-time size"
        )
        .note("a pointer to it may still be in use when the next round makes another")
        .help("move the alloca before the loop, as an array if each round needs its own")),
        (_, Some(global)) => check_global(global, set),
        _ => Ok(()),
    }
}

fn check_global<'a>(global: Global<'a>, set: &AliasSet<'a>) -> Fallible {
    let (space, ty) = (global.address_space(), global.value_type());
    let is_shared = space == GROUPSHARED_SPACE;
    if !ty.is_sized()
        || global.is_externally_initialized()
        || (global.is_declaration() && !is_shared)
    {
        return Err(error!("a global variable is used, but not defined")
            .help("define it, or read the data from a buffer"));
    }
    if is_shared && has_open_end(ty) {
        return Err(error!("the groupshared array `@{}` has no size", global.name())
            .help("Direct3D fixes the size when compiling, so give the array its length"));
    }
    if is_shared && global.is_thread_local() {
        return Err(error!("a groupshared variable cannot be thread-local"));
    }
    let is_written = !global.is_read_only() && set.is_written;
    if space != 0 && !is_shared && is_written && !global.is_thread_local() {
        return Err(error!(
            "DXIL has no variable in address space {space}, which all threads would share"
        )
        .help("keep the data in a buffer; each thread has its own globals in address space 0"));
    }
    Ok(())
}

/// Whether a type ends in an array of no elements, as C writes one of unknown size.
fn has_open_end(ty: Type<'_>) -> bool {
    match ty.kind() {
        TypeKind::Array(_, 0) => true,
        _ => ty.constituents().last().is_some_and(has_open_end),
    }
}

/// Whether a pointer from one run of an alloca may be in use after its next run. Unless it is
/// stored, such a pointer must pass through a phi that dominates the alloca.
fn outlives_its_round<'a>(alloca: Value<'a>, set: &AliasSet<'a>) -> bool {
    let (block, function) = (alloca.block(), alloca.block().function());
    if block == function.entry() || !(set.escapes || set.merges) || !block.is_in_cycle() {
        return false;
    }
    let flow = function.flow();
    let dominators: Set<_> =
        std::iter::successors(Some(block), |block| flow.blocks.get(block)?.dominator).collect();
    let (mut seen, mut pending) = (Set::default(), vec![alloca]);
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            match user.inst() {
                Inst::Phi if dominators.contains(&user.block()) => return true,
                Inst::Store { value, .. } | Inst::AtomicRmw { value, .. } if value == pointer => {
                    return true;
                }
                Inst::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _) => return true,
                Inst::Load(_) => {}
                _ if user.ty().is_pointer() && seen.insert(user) => pending.push(user),
                _ => {}
            }
        }
    }
    false
}

/// Checks an instruction that compares pointers of a set, or makes an integer of one.
pub fn check_address_use<'a>(instruction: Value<'a>, set: &AliasSet<'a>) -> Fallible {
    if set.parameters.iter().filter(|p| p.function() == instruction.function()).count() < 2 {
        return Ok(());
    }
    Err(error!("two pointer parameters may point to the same memory, and DXIL cannot compare them")
        .help("pass one pointer and two indices"))
}

/// Checks a load or an `inttoptr` that gives a pointer of `set`. `source` is the set of a
/// load's own pointer.
pub fn check_recovered<'a>(
    pointer: Value<'a>,
    set: &AliasSet<'a>,
    source: Option<&AliasSet<'a>>,
) -> Fallible {
    let root = match pointer.inst() {
        Inst::Load(from) => Some(root_of(from)).filter(|&root| declared_type(root).is_some()),
        _ => None,
    };
    if root.is_none() && source.is_some_and(|source| !source.parameters.is_empty()) {
        return Err(error!(
            "a pointer is loaded through a pointer parameter, and DXIL has no pointers in memory"
        ));
    }
    let is_from_this_call =
        root.is_some_and(|root| root.as_global().is_none_or(Global::is_read_only));
    match set.parameters.first().copied().filter(|_| !is_from_this_call).and_then(Value::function) {
        Some(owner) => Err(error!(
            "a pointer parameter of `{}` may be kept after its call has returned",
            owner.name()
        )
        .note("in DXIL such a pointer cannot be kept in a global or as an integer")
        .help("copy what it points to instead")),
        None => Ok(()),
    }
}
