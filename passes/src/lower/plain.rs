//! The ops that take an intrinsic's arguments as they are, as the table of ops says.

use super::{Lowering, cannot_create};
use crate::context::op_calls;
use crate::diagnostic::Fallible;
use crate::expand::category;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Inst, Intrinsic, Rewrite, Value, Values};
use dxil::ops::{Opcode, Shape};

impl<'a> Lowering<'a, '_> {
    /// `None` if the intrinsic has no op.
    pub fn plain(&self, call: Value<'a>, which: Intrinsic) -> Fallible<Option<Rewrite<'a>>> {
        let (b, ty, mut arguments) = (self.b, call.ty(), call.arguments());
        let Some((mut op, constants)) = op_calls::lowering(which) else { return Ok(None) };
        if which == Intrinsic::IsFpClass {
            op = Opcode::op(match arguments.pop().and_then(Value::as_u32) {
                Some(category::NAN) => Opcode::IsNaN,
                Some(category::INFINITE) => Opcode::IsInf,
                Some(category::FINITE) => Opcode::IsFinite,
                Some(category::NORMAL) => Opcode::IsNormal,
                _ => return Ok(None),
            });
        }
        if op.code == Opcode::Pack4x8 {
            // Its constant comes first.
            arguments.insert(0, b.i8().int(constants[0].into()));
        }
        let overload = match op_calls::overloaded_operand(op.family) {
            Some(position) => arguments[position].ty(),
            None if op.family.result == Shape::Overload => ty,
            None => b.void(),
        };
        for (operand, &constant) in op.family.operands.iter().skip(arguments.len()).zip(constants) {
            arguments.push(op_calls::type_of(**b, operand.shape, overload).int(constant.into()));
        }
        let lowered = self.op(call, op.code, overload, &arguments)?;
        b.take_name(lowered, call);
        Ok(Some(match which {
            _ if lowered.ty() == ty => Rewrite::With(lowered),
            Intrinsic::Ctpop => self.resize_count(call, lowered),
            Intrinsic::WaveBallot | Intrinsic::WaveMatch if ty.is_vector() => {
                let words: Values<'a> =
                    b.speculatively(|| (0..4).map(|word| b.extract(lowered, word)).collect());
                self.replace_lanes(call, &words);
                Rewrite::Erase
            }
            _ if ty.is_aggregate() && ty.members().eq(lowered.ty().members()) => {
                self.retype_users(call, lowered)?
            }
            _ => return Err(cannot_create(op, call.block().function(), "Invalid overload type")),
        }))
    }

    /// The op gives an `i32`. Users that only convert the intrinsic's result to `i32` take it
    /// directly.
    fn resize_count(&self, call: Value<'a>, count: Value<'a>) -> Rewrite<'a> {
        use CastOp::{SExt, Trunc, ZExt};
        for user in call.users() {
            if matches!(user.inst(), Inst::Cast(Trunc | ZExt | SExt, _)) && user.ty() == count.ty()
            {
                self.b.replace(user, count);
            }
        }
        Rewrite::With(self.b.speculatively(|| self.b.fit(count, call.ty().bits())))
    }
}
