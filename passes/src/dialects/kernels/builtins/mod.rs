//! Replaces each call to a language's built-in function by ordinary code.
//!
//! `opencl`, `cuda`, `ptx` and `hip` know a language's names. The other files build what several
//! languages share. A function that none of them knows stays, and is refused later by its name.

mod atomics;
mod conversions;
mod cuda;
mod floats;
mod grid;
mod groups;
mod hip;
mod integers;
mod opencl;
mod ptx;
mod refusals;
mod rounding;
mod waves;

use std::cell::Cell;

use super::{entry_point, ids};
use crate::context::Context;
use crate::context::resource::GROUPS_SYNCHRONIZE_FLAG;
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::{Editor, FastMath, Inst, Intrinsic, Module, Rewrite, Type, Value, ValueKind};

/// Needs: only the functions that the kernel reaches, with their fast-math flags.
pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let (entry, threads) = entry_point(**b)?;
        let (uses_warp, uses_sub_group) = Default::default();
        let model = cx.target(**b)?.model;
        let builtins = Builtins { b, threads, model, uses_warp, uses_sub_group };
        for instruction in b.instructions().collect::<Vec<_>>() {
            b.before(instruction);
            b.precise();
            let rewrite = builtins.instruction(instruction).map_err(|error| error.on(instruction));
            b.attempt(rewrite.map(|rewrite| b.apply(instruction, rewrite)))?;
            b.check_growth()?;
        }
        if let Some(call) = builtins.uses_warp.get() {
            builtins.demand_whole_warps(entry, call).map_err(|error| error.on(call))?;
        }
        if b.instructions().any(|it| it.inst() == Inst::Fence && it.orders_for_other_groups()) {
            b.set_module_flag(GROUPS_SYNCHRONIZE_FLAG);
        }
        let uses_wave = builtins.uses_warp.get().is_some() || builtins.uses_sub_group.get();
        if uses_wave { ids::flatten_group(b) } else { Ok(()) }
    })
}

struct Builtins<'a, 'b> {
    b: &'b Editor<'a>,
    threads: [u32; 3],
    model: u32,
    /// A call that needs the threads of a warp to be in one wave.
    uses_warp: Cell<Option<Value<'a>>>,
    uses_sub_group: Cell<bool>,
}

impl<'a> Builtins<'a, '_> {
    fn instruction(&self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        if call.inst() == Inst::Fence {
            return Ok(hip::fence(call));
        }
        if call.is_call() && call.callee().kind() == ValueKind::InlineAssembly {
            return self.inline_ptx(call).map(Rewrite::With);
        }
        let Some(function) = call.called_function().filter(|it| it.is_declaration()) else {
            return Ok(Rewrite::Keep);
        };
        if call.intrinsic().is_some_and(|which| which != Intrinsic::AmdgcnPermute) {
            return Ok(self.precise_intrinsic(call).unwrap_or(Rewrite::Keep));
        }
        let name = function.name();
        if refusals::ends_thread(function, call) {
            self.b.intrinsic(Intrinsic::Trap, self.b.void(), &[]);
            return Ok(Rewrite::Erase);
        }
        refusals::check(&name)?;
        let value = if let Some(name) = name.strip_prefix("llvm.nvvm.") {
            self.nvvm(call, name)
        } else if let Some(name) = name.strip_prefix("llvm.amdgcn.") {
            self.amdgcn(call, name)?
        } else if let Some(name) = name.strip_prefix("__nv_") {
            self.libdevice(call, name)
        } else if let Some(name) = name.strip_prefix("__ocml_") {
            self.ocml(call, name)
        } else if let Some(name) = name.strip_prefix("__ockl_") {
            self.ockl(call, name)
        } else if cuda::is_in_c_library(&name) {
            self.libdevice(call, &name)
        } else {
            self.opencl(call, &name)
        };
        Ok(match value {
            Some(_) if call.ty().is_void() => Rewrite::Erase,
            Some(value) if value.ty() == call.ty() => Rewrite::With(value),
            _ => Rewrite::Keep,
        })
    }

    /// The result of a function that returns nothing.
    fn done(&self) -> Option<Value<'a>> {
        Some(self.b.bool().zero())
    }

    fn thread_count(&self) -> u32 {
        self.threads.iter().product()
    }

    /// An integer as the integer that a call gives.
    fn unsigned(&self, value: Value<'a>, ty: Type<'a>) -> Option<Value<'a>> {
        ty.is_int().then(|| self.b.fit(value, ty.bits()))
    }
}

fn is_approximate(call: Value<'_>) -> bool {
    call.fast_math().is_some_and(|flags| flags.has(FastMath::APPROXIMATE))
}

/// Whether there are values, and all have one type that passes the test.
fn are_alike<'a>(values: &[Value<'a>], test: impl Fn(Type<'a>) -> bool) -> bool {
    values
        .first()
        .is_some_and(|first| test(first.ty()) && values.iter().all(|it| it.ty() == first.ty()))
}

fn is_word(ty: Type<'_>) -> bool {
    ty.is_int() && ty.bits() == 32
}

/// The number of an axis that is named `x`, `y` or `z`.
fn axis_named(name: &str) -> Option<u32> {
    ["x", "y", "z"].iter().position(|&it| it == name).map(|axis| axis as u32)
}
