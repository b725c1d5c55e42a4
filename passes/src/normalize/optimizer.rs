//! Runs LLVM's optimizer, and first tells it what it does not know of a GPU.

use dxil::Class;
use dxil::ops::{Effects, Op};

use super::hints;
use crate::context::metadata::has_entry_records;
use crate::context::op_calls::{self, called_op};
use crate::context::resource::HandleType;
use crate::diagnostic::Outcome;
use crate::dialects::clang_hlsl::mends::UNROLL_FLAG;
use crate::dialects::dxil::shield;
use crate::ir::pointers::{declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{
    Editor, FastMath, Function, Inst, Intrinsic, Module, OrderedSet, Promise, Rewrite, Value, View,
};

/// The attachment of the fences that [`guard`] adds.
const OUR_FENCE: &str = "dxil.guard";

/// The module flag that says that a user's passes have run on `dx.op` calls.
pub const OPTIMIZED_FLAG: &str = "dxil.optimized";

/// These passes change no branch, so each wave operation keeps its threads.
const KEEPING_BRANCHES: &str = "function(sroa<preserve-cfg>,early-cse<memssa>,\
    instcombine<no-verify-fixpoint>,reassociate,instcombine<no-verify-fixpoint>,dse)";

/// No wave operation changes its threads when a loop of a known count is unrolled.
const UNROLLING: &str = "loop(loop-rotate,loop-unroll-full),sroa<preserve-cfg>,instsimplify";

/// Unrolls the loops of HLSL that are marked `[unroll]`. Needs: inlined code.
pub fn unroll(module: &mut Module) -> Outcome {
    if !module.inspect(|view| view.has_module_flag(UNROLL_FLAG)) {
        return Ok(());
    }
    unroll_marked(module)
}

/// Unrolls the short loops of a known count too, marked or not.
pub fn unroll_short(module: &mut Module) -> Outcome {
    run_stock(module, &format!("function({UNROLLING},{UNROLLING})"))
        .and_then(|()| strip_new_hints(module))
}

pub fn unroll_marked(module: &mut Module) -> Outcome {
    if module.inspect(|view| view.definitions().any(has_many_loops)) {
        return peel_marked(module);
    }
    module.edit(|b| {
        b.definitions().for_each(|function| b.favour_size(function));
        Ok(())
    })?;
    // A count may be known only once an earlier loop's array is in registers.
    run_stock(module, &format!("function(instsimplify,{UNROLLING},{UNROLLING})"))?;
    module.edit(|b| {
        b.definitions().for_each(|function| b.remove_attribute(*function, "optsize"));
        Ok(())
    })?;
    strip_new_hints(module)
}

/// For each loop, LLVM's passes take time in proportion to the whole function.
fn has_many_loops(function: Function<'_>) -> bool {
    const FEW: usize = 32;
    let flow = function.flow();
    flow.blocks.iter().filter(|(block, facts)| facts.header == Some(**block)).count() > FEW
}

fn peel_marked(module: &mut Module) -> Outcome {
    // Each round takes one level of a nest of loops.
    const MOST_ROUNDS: usize = 8;
    for _ in 0..MOST_ROUNDS {
        if !module.peel_marked_loops() {
            break;
        }
        simplify(module)?;
        module.keep_locals_in_registers()?;
        simplify(module)?;
    }
    strip_new_hints(module)
}

/// Needs: inlined code without hints, so that no `nnan` or `ninf` is exploited.
pub fn optimize(module: &mut Module, level: u8) -> Outcome {
    let is_wave_operation = |f: Function<'_>| f.is_used() && sharing(f) == Some(Sharing::Wave);
    match module.inspect(|view| view.functions().any(is_wave_operation)) {
        true => run_stock(module, KEEPING_BRANCHES)?,
        false => run_stock(module, &format!("default<O{level}>"))?,
    }
    strip_new_hints(module)
}

/// The optimizer adds hints and intrinsics of its own. Stripping keeps only whole sets of flags.
pub fn strip_new_hints(module: &mut Module) -> Outcome {
    module.rewrite(|b, instruction| {
        if instruction.fast_math().is_some_and(|flags| flags.has(FastMath::LOOSE)) {
            b.set_fast_math(instruction, FastMath::FAST);
        }
        Ok(Rewrite::Keep)
    })?;
    hints::strip(module)
}

/// Runs the passes that a user has named. In lowered code they do not see `nnan` and `ninf`, which
/// DXC claims everywhere.
pub fn run_users(module: &mut Module, pipeline: &str) -> Outcome {
    if !module.inspect(has_entry_records) {
        return note_optimized(module).and_then(|()| run_stock(module, pipeline));
    }
    note_optimized(module)?;
    replace_fast_math(module, FastMath::FAST, FastMath::LOOSE)?;
    run_stock(module, pipeline)?;
    replace_fast_math(module, FastMath::LOOSE, FastMath::FAST)
}

/// Gives each instruction that has all of the flags `old` just the flags `new`.
fn replace_fast_math(module: &mut Module, old: FastMath, new: FastMath) -> Outcome {
    module.edit(|b| {
        let has_old =
            |instruction: &Value<'_>| instruction.fast_math().is_some_and(|flags| flags.has(old));
        b.instructions().filter(has_old).for_each(|instruction| b.set_fast_math(instruction, new));
        Ok(())
    })
}

fn note_optimized(module: &mut Module) -> Outcome {
    module.edit(|b| {
        if b.functions().any(op_calls::is_op_function) {
            shield::apply(b);
            b.set_module_flag(OPTIMIZED_FLAG);
        }
        Ok(())
    })
}

/// [`guard`], for passes that a user runs elsewhere.
pub fn guard_for_users(module: &mut Module) -> Outcome {
    note_optimized(module).and_then(|()| guard(module))
}

/// Runs LLVM's passes between [`guard`] and the removal of its fences.
pub fn run_stock(module: &mut Module, pipeline: &str) -> Outcome {
    guarded(module, |module| module.run_stock(pipeline))
}

/// Folds what inlining or a new constant has made known.
pub fn simplify(module: &mut Module) -> Outcome {
    guarded(module, |module| {
        module.share_equal_values();
        module.simplify_branches();
        Ok(())
    })
}

fn guarded(module: &mut Module, run: impl FnOnce(&mut Module) -> Outcome) -> Outcome {
    guard(module)?;
    let has_fences = module.inspect(has_writable_texels);
    run(module)?;
    module.wrap_token_like_phis();
    if !has_fences {
        return Ok(());
    }
    module.edit(|b| {
        let kind = b.metadata_kind(OUR_FENCE);
        b.instructions().filter(|it| it.metadata(kind).is_some()).for_each(|fence| b.erase(fence));
        Ok(())
    })
}

/// Leaves: a module that LLVM's passes can optimize without changing what a GPU computes.
pub fn guard(module: &mut Module) -> Outcome {
    correct_attributes(module)?;
    module.edit(|b| {
        fence_texel_stores(b);
        Ok(())
    })
}

/// What a function shares with other threads.
#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    /// Values, with the threads of the wave that call it together.
    Wave,
    Memory,
}

fn sharing(function: Function<'_>) -> Option<Sharing> {
    let op = match Intrinsic::of(function) {
        Some(which) => op_calls::lowering(which)?.0,
        None if crate::ir::library::is_permute(function) => return Some(Sharing::Wave),
        None if function.name_starts_with(b"dx.op.") => {
            let ops = function.calls().into_iter().filter_map(called_op);
            return ops.into_iter().find_map(sharing_of);
        }
        None => return None,
    };
    sharing_of(op)
}

fn sharing_of(op: &Op) -> Option<Sharing> {
    match op.effects {
        effects if effects.contains(Effects::SYNCHRONIZES) => Some(Sharing::Memory),
        effects => effects.contains(Effects::CONVERGENT).then_some(Sharing::Wave),
    }
}

/// LLVM 22 says that its barrier is `nosync` and that derivatives are not `convergent`, and front
/// ends declare newer intrinsics as they like. What is false of a callee is false of its callers.
pub fn correct_attributes(module: &mut Module) -> Outcome {
    module.edit(|b| {
        for kind in [Sharing::Wave, Sharing::Memory] {
            let is_source = |&f: &Function<'_>| f.is_declaration() && sharing(f) == Some(kind);
            let mut functions: OrderedSet<_> = b.functions().filter(is_source).collect();
            for index in 0.. {
                let Some(&function) = functions.get_index(index) else { break };
                let calls = function.calls();
                functions.extend(calls.iter().filter_map(|call| call.function()));
                correct(b, function, &calls, kind);
            }
        }
        Ok(())
    })
}

fn correct<'a>(b: &Editor<'a>, function: Function<'a>, calls: &[Value<'a>], kind: Sharing) {
    let false_claims: &[_] = match kind {
        Sharing::Wave => &["speculatable"],
        Sharing::Memory => &["speculatable", "nosync", "nocallback", "memory"],
    };
    for &holder in calls.iter().chain([&*function]) {
        false_claims.iter().for_each(|name| b.remove_attribute(holder, name));
    }
    b.promise(*function, Promise::Convergent);
    // Where there are convergence tokens, a call that has become convergent needs one.
    for &call in calls {
        if call.convergence_token().is_none() && b.is_controlled(call.block().function()) {
            b.before(call);
            let controlled = b.call(function, &call.arguments());
            b.take_name(controlled, call);
            b.replace(call, controlled);
        }
    }
}

fn is_writable_texel(pointer: Value<'_>) -> bool {
    HandleType::of(pointer.operand(0).ty())
        .is_ok_and(|ty| ty.kind.is_typed() && ty.class == Class::Uav)
}

fn has_writable_texels(view: View<'_>) -> bool {
    view.calls_to(Intrinsic::gives_resource_pointer).into_iter().any(is_writable_texel)
}

/// A typed resource converts what is stored to its format, so a later load need not give it back.
/// A fence after the store keeps LLVM from assuming so.
fn fence_texel_stores(b: &Editor<'_>) {
    if !has_writable_texels(**b) {
        return;
    }
    for instruction in b.instructions() {
        let root = root_of(match instruction.inst() {
            Inst::Store { pointer, .. } => pointer,
            Inst::Intrinsic(which) if which.is_block_move() => instruction.operand(0),
            _ => continue,
        });
        let may_be_texel = match root.intrinsic() {
            Some(which) if which.gives_resource_pointer() => is_writable_texel(root),
            _ => declared_type(root).is_none(),
        };
        if may_be_texel {
            b.after(instruction);
            b.attach(b.compiler_fence(), b.metadata_kind(OUR_FENCE), b.metadata_node(&[]));
        }
    }
}
