//! Settles what depends on where a kernel's pointers lead.
//!
//! Needs: inlined code. Leaves: variables that are constant or groupshared, no question about a
//! pointer's address space, and the host's array of buffers wherever a pointer may lead there.

use super::bindings::Binding;
use super::entry_point;
use super::origins::{Origin, Origins};
use crate::context::Context;
use crate::context::target::GROUPSHARED_SPACE;
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error};
use crate::ir::pointers::{declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Editor, Global, Inst, Intrinsic, Module, OrderedSet, Predicate, Type, Value,
};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let origins = Origins::new(**b);
        let (mut needs_array, mut constants) = (false, OrderedSet::default());
        for instruction in b.instructions().collect::<Vec<_>>() {
            let checked = check_write(&origins, instruction).and_then(|()| {
                needs_array |= leads_to_array(b, &origins, instruction)?;
                Ok(())
            });
            b.attempt(checked.map_err(|error| error.on(instruction)))?;
            warn_of_comparison(cx, &origins, instruction);
            let objects = instruction.operands().flat_map(|it| origins.of(it));
            constants.extend(objects.filter_map(global_for_all_groups).map(|global| *global));
            answer_question(b, &origins, instruction);
        }
        constants.into_iter().filter_map(Value::as_global).for_each(|it| make_constant(b, cx, it));
        if needs_array {
            // All pointers that pass through memory may be confused, so this one joins the host's.
            b.before(entry_point(**b)?.0.entry().first_non_alloca());
            let array = Binding::Array.pointer(b, "$Buffers", 0, b.pointer(0));
            b.set_volatile(b.store(array, b.alloca(array.ty()), 8), true);
        }
        Ok(())
    })
}

fn global_for_all_groups(origin: Origin<'_>) -> Option<Global<'_>> {
    let Origin::Object(object) = origin else { return None };
    object.as_global().filter(|it| it.address_space() != GROUPSHARED_SPACE && !it.is_thread_local())
}

fn check_write<'a>(origins: &Origins<'a>, instruction: Value<'a>) -> Fallible {
    let pointer = match instruction.inst() {
        Inst::Store { pointer, .. }
        | Inst::AtomicRmw { pointer, .. }
        | Inst::CompareExchange { pointer, .. } => pointer,
        Inst::Intrinsic(which) if which.is_block_move() => instruction.operand(0),
        _ => return Ok(()),
    };
    match origins.of(pointer).filter_map(global_for_all_groups).find(|it| !it.is_read_only()) {
        Some(global) => {
            let name = global.source_name();
            Err(error!("the kernel writes the variable `{name}`, which must then be in a buffer")
                .help(format!("give `--variables {name}`, and bind a buffer for it")))
        }
        None => Ok(()),
    }
}

fn make_constant<'a>(b: &Editor<'a>, cx: &Context, global: Global<'a>) {
    let name = global.source_name();
    match global.initializer() {
        Some(value)
            if global.is_externally_initialized() && (value.is_zero() || value.is_undefined()) =>
        {
            cx.warn(
                Diagnostic::warning(format!("the variable `{name}` always holds zeros"))
                    .help(format!("if the host fills it, give `--variables {name}`")),
            );
        }
        Some(_) => {}
        None => return,
    }
    b.make_read_only(global);
}

/// Whether an instruction makes a pointer of what the host has passed by value.
fn leads_to_array<'a>(b: &Editor<'a>, origins: &Origins<'a>, maker: Value<'a>) -> Fallible<bool> {
    let is_loaded = match maker.inst() {
        Inst::Load(from) | Inst::AtomicRmw { pointer: from, .. } => Some(from),
        Inst::Cast(CastOp::IntToPtr, _) => None,
        Inst::Gep(base) if base.is_zero() => None,
        _ => return Ok(false),
    };
    if !maker.ty().contains(&|ty: Type<'a>| ty.is_pointer()) {
        return Ok(false);
    }
    let has = |wanted| origins.of(maker).any(|origin| origin == wanted);
    let has_address =
        origins.of(maker).any(|it| matches!(it, Origin::Object(_) | Origin::Bound(_)));
    // Beside an address or a wide value, data may be only an offset or a neighbouring field.
    let is_from_buffer = is_loaded.is_some_and(|from| {
        let is_buffer =
            |it| matches!(it, Origin::Bound(Binding::Parameter(_) | Binding::Variable(_)));
        origins.of(from).any(is_buffer)
            && !origins.of(from).any(|it| matches!(it, Origin::Object(_)))
    });
    if is_from_buffer || (has(Origin::BufferData) && !has_address && !has(Origin::WideValue)) {
        return Err(error!("a pointer is loaded from a buffer, which is not supported yet")
            .help("keep an index there, or pass the pointer in a parameter"));
    }
    let is_wide = b.bit_size_of(b.pointer(0)) == 64;
    let is_passed = has(Origin::WideValue) || has(Origin::NarrowValue);
    if !is_wide && is_passed && !has_address {
        return Err(error!("a pointer inside a parameter needs 64 bits")
            .help("compile the kernel for spir64"));
    }
    Ok(is_wide && (has(Origin::WideValue) || (is_passed && !has_address)))
}

fn warn_of_comparison<'a>(cx: &Context, origins: &Origins<'a>, instruction: Value<'a>) {
    let (left, right, help) = match instruction.inst() {
        Inst::Compare(_, left, right) => (left, right, "if that matters, pass a flag that says so"),
        Inst::Intrinsic(Intrinsic::Memmove) => {
            let help = "if the two ranges may overlap, reach both through one parameter";
            (instruction.operand(0), instruction.operand(1), help)
        }
        _ => return,
    };
    let parameter = |side: Value<'a>| match origins.of(side).collect::<Vec<_>>()[..] {
        [Origin::Bound(Binding::Parameter(register))] if side.ty().is_pointer() => Some(register),
        _ => None,
    };
    if parameter(left).zip(parameter(right)).is_some_and(|(left, right)| left != right) {
        let message =
            "pointers from two parameters count as apart, even if one buffer is bound to both";
        cx.warn(Diagnostic::warning(message).on(instruction).help(help));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Global,
    Shared,
    Private,
}

/// Replaces a call that asks which memory a generic pointer points into.
fn answer_question<'a>(b: &Editor<'a>, origins: &Origins<'a>, call: Value<'a>) {
    let Some(function) = call.called_function().filter(|it| it.is_declaration()) else { return };
    let &[pointer] = &call.arguments()[..] else { return };
    let name = function.name();
    let asked = match &*name {
        _ if !pointer.ty().is_pointer() => return,
        "__to_global" | "llvm.nvvm.isspacep.global" => Memory::Global,
        "__to_local" | "llvm.nvvm.isspacep.shared" | "llvm.amdgcn.is.shared" => Memory::Shared,
        "__to_private" | "llvm.nvvm.isspacep.local" | "llvm.amdgcn.is.private" => Memory::Private,
        _ if name.starts_with("_Z9get_fenceP") && call.ty() == b.i32() => Memory::Shared,
        _ => return,
    };
    b.before(call);
    let is_in = |memory| points_into(b, origins, pointer, memory);
    let answer = match asked {
        Memory::Global => {
            let is_elsewhere = b.or(is_in(Memory::Shared), is_in(Memory::Private));
            b.and(b.not(is_elsewhere), b.ne(pointer, pointer.ty().zero()))
        }
        _ => is_in(asked),
    };
    let answer = match call.ty() {
        ty if ty.is_pointer() => {
            b.select(answer, b.cast(CastOp::AddressSpace, pointer, ty), ty.zero())
        }
        // The flags of a fence for local and for global memory.
        ty if ty == b.i32() => b.select(answer, b.word(1), 2),
        ty if ty == b.bool() => answer,
        _ => return,
    };
    b.replace(call, answer);
}

fn points_into<'a>(
    b: &Editor<'a>,
    origins: &Origins<'a>,
    pointer: Value<'a>,
    memory: Memory,
) -> Value<'a> {
    let is_there = |object: &Value<'a>| match object.as_global() {
        Some(global) => memory == Memory::Shared && global.address_space() == GROUPSHARED_SPACE,
        None => memory == Memory::Private && object.is_instruction(),
    };
    let root = root_of(pointer);
    if declared_type(root).is_some() {
        return b.bool().int(is_there(&root).into());
    }
    let objects = origins.of(pointer).filter_map(|origin| match origin {
        Origin::Object(object) => Some(object).filter(is_there),
        _ => None,
    });
    objects.fold(b.bool().zero(), |found, object| {
        let size = declared_type(object).map_or(0, |ty| b.size_of(ty));
        let start = b.cast(CastOp::AddressSpace, object, pointer.ty());
        let end = b.in_bounds_gep(b.i8(), start, &[b.word(size as u32)]);
        let is_after_start = b.compare(Predicate::Uge, pointer, start);
        b.or(found, b.and(is_after_start, b.compare(Predicate::Ule, pointer, end)))
    })
}
