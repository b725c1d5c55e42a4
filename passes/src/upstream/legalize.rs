//! LLVM's `dxil-legalize`, with the same output so that FileCheck tests match. The pipeline does
//! this work in other passes.

use crate::control_flow::switches::drop_unreachable_default;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, CastOp, Inst, Module, Rewrite, Value};

pub fn run(module: &mut Module) -> Outcome {
    module.rewrite(|b, instruction| {
        let narrow = |lane: Value<'_>| lane.ty().bits() == 64 && lane.is_constant();
        let new = match instruction.inst() {
            Inst::Freeze(value) => return Ok(Rewrite::With(value)),
            Inst::Switch(_) => return Ok(drop_unreachable_default(b, instruction)),
            Inst::FNeg(value) => b.binary(BinaryOp::FSub, value.ty().float(-0.0), value),
            Inst::ExtractElement { vector, lane } if narrow(lane) => {
                b.extract_element(vector, b.fit(lane, 32))
            }
            Inst::InsertElement { vector, value, lane } if narrow(lane) => {
                b.insert_element(vector, value, b.fit(lane, 32))
            }
            Inst::AtomicRmw { op: op @ crate::ir::AtomicOp::Exchange, pointer, value }
                if value.ty().is_float() =>
            {
                b.cast(CastOp::BitCast, b.atomic_rmw(op, pointer, b.to_bits(value)), value.ty())
            }
            _ => return Ok(Rewrite::Keep),
        };
        b.take_name(new, instruction);
        Ok(Rewrite::With(new))
    })?;
    crate::retype::integers::promote_bytes(module)
}
