//! Settles what LLVM leaves open and the validator refuses: undefined operands, `freeze`, and
//! operations on constants that have no result. No pass of LLVM's may run afterwards.

use dxil::ops::Opcode;

use crate::context::op_calls::called_op;
use crate::context::target::STANDS_FOR;
use crate::context::{Context, metadata};
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Intrinsic, Module, Rewrite, Type, Value, ValueKind};
use crate::normalize::hints::restore_fast_math;

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        b.definitions().try_for_each(|function| {
            b.rewrite_each(function.instructions_in_order(), |instruction| {
                restore_fast_math(b, instruction);
                b.drop_wrap_flags(instruction);
                define_operands(b, instruction);
                if is_idle_shield(instruction) {
                    return Ok(Rewrite::Erase);
                }
                Ok(settle(instruction).map_or(Rewrite::Keep, Rewrite::With))
            })
        })
    })?;
    module.edit(|b| {
        b.functions().for_each(|function| _ = call_export_instead(b, function));
        Ok(())
    })?;
    crate::normalize::linkage::remove_unused(module)?;
    module.edit(|b| {
        crate::resources::validate::check_declarable(b, cx.target(**b)?)?;
        metadata::declare_resources(b)
    })
}

fn call_export_instead<'a>(b: &Editor<'a>, stand_in: Function<'a>) -> Option<()> {
    let export = b.function(&stand_in.string_attribute(STANDS_FOR)?)?;
    let calls =
        stand_in.calls().into_iter().filter(|call| call.called_type() == export.function_type());
    calls.for_each(|call| b.set_operand(call, call.operand_count() - 1, *export));
    Some(())
}

/// The load of a handle or a symbol is volatile only for LLVM's passes, and so outlives its users.
fn is_idle_shield(instruction: Value<'_>) -> bool {
    matches!(instruction.inst(), Inst::Load(_))
        && instruction.ty().is_aggregate()
        && !instruction.is_used()
}

fn define_operands<'a>(b: &Editor<'a>, instruction: Value<'a>) {
    for (index, operand) in (0..).zip(instruction.operands()) {
        let ty = operand.ty();
        let defined = match operand.kind() {
            ValueKind::Undefined
                if ty.scalar().is_number() && !may_be_undefined(instruction, index) =>
            {
                ty.zero()
            }
            ValueKind::Aggregate if ty.is_vector() => {
                let lane = |lane| {
                    operand
                        .member(lane)
                        .filter(|lane| !lane.is_undefined())
                        .unwrap_or(ty.scalar().zero())
                };
                ty.constant(&(0..ty.member_count()).map(lane).collect::<Vec<_>>())
            }
            _ => continue,
        };
        b.set_operand(instruction, index, defined);
    }
}

/// Whether an operand may stay undefined: any of a phi, the unused offset of a byte-address buffer,
/// and any of an op, whose roles `dxil-mend-operands` knows.
fn may_be_undefined(instruction: Value<'_>, operand: u32) -> bool {
    let is_raw = matches!(
        instruction.intrinsic(),
        Some(Intrinsic::LoadRawBuffer | Intrinsic::StoreRawBuffer)
    );
    let is_structured = |handle: Type<'_>| {
        crate::context::resource::HandleType::of(handle)
            .is_ok_and(|ty| ty.kind == dxil::Kind::StructuredBuffer)
    };
    let is_op = called_op(instruction).is_some();
    instruction.is_phi()
        || is_op
        || (is_raw && operand == 2 && !is_structured(instruction.operand(0).ty()))
}

fn settle(instruction: Value<'_>) -> Option<Value<'_>> {
    let (ty, constant) = (instruction.ty(), || instruction.operand(0).as_float());
    match instruction.inst() {
        Inst::Freeze(value) => Some(value),
        Inst::Binary(op, _, divisor) if op.is_division() && divisor.is_zero() => Some(divisor),
        Inst::Intrinsic(Intrinsic::Asin | Intrinsic::Acos)
            if !(-1.0..=1.0).contains(&constant()?) =>
        {
            Some(ty.float(f64::NAN))
        }
        Inst::Call(_) if constant_of_op(instruction).is_some_and(f64::is_infinite) => {
            let is_logarithm = called_op(instruction)?.code == Opcode::Log2;
            Some(ty.float(if is_logarithm {
                constant_of_op(instruction)?.log2()
            } else {
                f64::NAN
            }))
        }
        Inst::Intrinsic(Intrinsic::Log2) if constant()?.is_infinite() => {
            Some(ty.float(constant()?.log2()))
        }
        _ => None,
    }
}

/// The constant operand of an op that the validator refuses for an infinity.
fn constant_of_op(call: Value<'_>) -> Option<f64> {
    called_op(call).filter(|op| op.refuses_infinity()).and_then(|_| call.operand(1).as_float())
}
