//! Computes in 32 bits what DXIL cannot in fewer, and narrows the result at once.
//!
//! A float has more than twice the precision of a `half` or `bfloat`, so rounding twice gives
//! what rounding once would.

use super::Expander;
use crate::context::op_calls;
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, Inst, Intrinsic, Predicate, Support, Type, Value, Values};

impl<'a> Expander<'a, '_> {
    pub fn widened(self, instruction: Value<'a>) -> Option<Value<'a>> {
        let (b, inst) = (self.b, instruction.inst());
        let is_soft_float = |ty: Type<'a>| ty.is_float() && !self.target.has_type(ty);
        let is_signed = match inst {
            Inst::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..) => return None,
            Inst::Compare(how @ (Predicate::Eq | Predicate::Ne), x, y) if x.ty().bits() == 1 => {
                return Some(b.xor(b.xor(x, y), u32::from(how == Predicate::Eq)));
            }
            // `dxil-legalize-integers` handles integers of every other width.
            Inst::Binary(_, x, _) | Inst::Compare(_, x, _)
                if x.ty().bits() != 1 && !is_soft_float(x.ty()) =>
            {
                return None;
            }
            Inst::Binary(op, ..) => matches!(op, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr),
            Inst::Compare(how, ..) => how.is_signed(),
            Inst::Intrinsic(which) if self.takes_narrow(which, instruction.operand(0).ty()) => {
                matches!(which, Intrinsic::WaveMin | Intrinsic::WaveMax)
            }
            _ => return None,
        };
        let narrow = instruction.operand(0).ty();
        let widen = |value: Value<'a>| match value.ty() {
            ty if ty != narrow => value,
            ty if ty.is_float() => b.convert(value, b.float()),
            ty => b.resize(value, ty.bits().next_power_of_two().max(32), is_signed),
        };
        let wide = match inst {
            Inst::Binary(op, x, y) => b.binary(op, widen(x), widen(y)),
            Inst::Compare(how, x, y) => return Some(b.compare(how, widen(x), widen(y))),
            Inst::Intrinsic(which) => {
                let arguments: Values<'a> =
                    instruction.arguments().into_iter().map(widen).collect();
                if instruction.ty() != narrow || which == Intrinsic::WaveAllEqual {
                    return Some(b.intrinsic(which, instruction.ty(), &arguments));
                }
                b.math(which, &arguments)
            }
            _ => return None,
        };
        Some(if narrow.is_float() { b.convert(wide, narrow) } else { b.fit(wide, narrow.bits()) })
    }

    fn takes_narrow(self, which: Intrinsic, ty: Type<'a>) -> bool {
        let computes = match which.support() {
            Support::LaneWise => !matches!(
                which,
                Intrinsic::F16ToF32 | Intrinsic::AsDouble | Intrinsic::IMul | Intrinsic::UMul
            ),
            _ => matches!(which, Intrinsic::Dot2 | Intrinsic::Dot3 | Intrinsic::Dot4),
        };
        let lacks_overload = || {
            let op = op_calls::lowering(which);
            !self.target.has_type(ty)
                || (ty.bits() == 1
                    && op.is_some_and(|(op, _)| !op.overloads.intersects(op_calls::overload(ty))))
        };
        computes && ty.is_number() && ty.bits() < 64 && lacks_overload()
    }
}
