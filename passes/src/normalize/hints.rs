//! Removes what only advises an optimizer: markers, assumptions, attributes and metadata.
//!
//! HLSL claims `nnan` and `ninf` everywhere, and its users still pass NaNs. So those two flags
//! are hidden from LLVM's passes here, and [`restore_fast_math`] brings them back at the end.

use crate::context::op_calls::PRECISE;
use crate::context::target;
use crate::diagnostic::{Fallible, ORIGIN, Outcome};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, FastMath, Inst, Intrinsic, Module, Rewrite, Support, Type, Value};

pub const BRANCH_HINT: &str = "hlsl.controlflow.hint";
pub const LOWERED_BRANCH_HINT: &str = "dx.controlflow.hints";

pub fn strip(module: &mut Module) -> Outcome {
    super::computed_jumps::run(module)?;
    module.replace_symbols(|view| view.aliases().map(|alias| [alias, alias.operand(0)]).collect());
    if module.inspect(|view| view.instructions().any(|it| it.inst() == Inst::Invoke)) {
        // Nothing throws on a GPU.
        module.run_stock("lower-invoke")?;
    }
    module.edit(|b| {
        super::convergence::hold_in_loops(b);
        super::linkage::erase_advisory_lists(b);
        b.aliases().for_each(|alias| b.erase(alias));
        let kept = ["llvm.loop", BRANCH_HINT, LOWERED_BRANCH_HINT, PRECISE]
            .map(|name| b.metadata_kind(name));
        let has_debug_info = !b.named_metadata(c"llvm.dbg.cu").is_empty();
        for function in b.definitions() {
            if target::is_entry(function) && function.has_attribute("optnone") {
                b.set_module_flag(target::DISABLE_OPTIMIZATIONS_FLAG);
            }
            b.remove_attribute(*function, "optnone");
            b.drop_promises(*function);
            b.rewrite_each(function.instructions().collect(), |instruction| {
                if instruction.has_metadata() {
                    b.retain_attachments(instruction, &kept);
                }
                if has_debug_info {
                    b.drop_debug_records(instruction);
                }
                if let Some(flags) = instruction.fast_math() {
                    let is_fast = flags.has(FastMath::FAST);
                    b.set_fast_math(
                        instruction,
                        if is_fast { FastMath::LOOSE } else { FastMath::NONE },
                    );
                }
                if super::check::is_suspect(instruction) {
                    let origin = b.metadata_node(&[b.metadata_string(function.name_bytes())]);
                    b.attach(instruction, b.metadata_kind(ORIGIN), origin);
                }
                match instruction.inst() {
                    Inst::Call(_) | Inst::Intrinsic(_) => strip_call(b, instruction),
                    Inst::Cast(CastOp::BitCast, from) => {
                        Ok(regroup_through_integer(b, from, instruction.ty()))
                    }
                    _ => Ok(Rewrite::Keep),
                }
            })?;
        }
        Ok(())
    })
}

/// LLVM 22 folds a bitcast of a constant wrongly unless one count of lanes divides the other.
fn regroup_through_integer<'a>(b: &Editor<'a>, from: Value<'a>, to: Type<'a>) -> Rewrite<'a> {
    let (old, new) = (from.ty().lane_count(), to.lane_count());
    if old.max(new) % old.min(new) == 0 {
        return Rewrite::Keep;
    }
    Rewrite::With(b.bitcast(b.bitcast(from, b.int_type(b.bit_size_of(to))), to))
}

fn strip_call<'a>(b: &Editor<'a>, call: Value<'a>) -> Fallible<Rewrite<'a>> {
    let constant = |value| Rewrite::With(call.ty().int(value));
    Ok(match call.intrinsic() {
        // Lifetimes are not to be trusted: clang 22 starts that of an `inout` copy after filling it.
        Some(which) if which.support() == Support::Dropped => Rewrite::Erase,
        Some(which) if which.support() == Support::Identity => Rewrite::With(call.operand(0)),
        Some(Intrinsic::IsConstant) => constant(call.operand(0).is_constant().into()),
        Some(Intrinsic::ObjectSize) => constant(if call.operand(1).is_zero() { -1 } else { 0 }),
        Some(Intrinsic::AllowRuntimeCheck | Intrinsic::AllowUbsanCheck) => constant(1),
        Some(Intrinsic::GetRounding) => constant(1),
        _ if call.has_bundles() && !call.is_volatile() => {
            Rewrite::With(b.copy_without_bundles(call))
        }
        _ => {
            b.drop_promises(call);
            Rewrite::Keep
        }
    })
}

/// Removes only the tokens and operand bundles of controlled convergence.
pub fn strip_convergence(module: &mut Module) -> Outcome {
    module.rewrite(|b, call| {
        Ok(match call.intrinsic() {
            Some(which) if which.is_convergence_token() => Rewrite::Erase,
            _ if call.convergence_token().is_some() => {
                let copy = b.copy_without_bundles(call);
                b.take_name(copy, call);
                Rewrite::With(copy)
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Gives back the flags that [`strip`] hid. A comparison gets none, since shaders test for NaN with
/// it.
pub fn restore_fast_math<'a>(b: &Editor<'a>, instruction: Value<'a>) {
    if instruction.fast_math() == Some(FastMath::LOOSE) {
        let is_comparison = matches!(instruction.inst(), Inst::Compare(..));
        b.set_fast_math(instruction, if is_comparison { FastMath::NONE } else { FastMath::FAST });
    }
}
