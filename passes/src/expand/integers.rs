//! Integer arithmetic that overflows, saturates or has a fixed point, at any width.

use super::Expander;
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, Predicate, Type, Value};

/// The least and the greatest signed number.
pub fn signed_range(ty: Type<'_>) -> [Value<'_>; 2] {
    [ty.mask(ty.bits() - 1..ty.bits()), ty.mask(0..ty.bits() - 1)]
}

impl<'a> Expander<'a, '_> {
    pub fn overflow(self, call: Value<'a>, which: Intrinsic) -> Option<[Value<'a>; 2]> {
        let is_overflow = matches!(
            which,
            SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow
        );
        let has_op =
            self.has_carry_ops && which == UAddOverflow && call.operand(0).ty() == self.b.i32();
        (is_overflow && !has_op).then(|| self.checked(which, call.operand(0), call.operand(1)))
    }

    /// Gives an operation's wrapped result, and whether it has overflowed.
    fn checked(self, which: Intrinsic, x: Value<'a>, y: Value<'a>) -> [Value<'a>; 2] {
        let (b, bits) = (self.b, x.ty().bits());
        if matches!(which, SMulOverflow | UMulOverflow) {
            let widen = |value| b.resize(value, (2 * bits).max(32), which == SMulOverflow);
            let exact = b.mul(widen(x), widen(y));
            let wrapped = b.fit(exact, bits);
            return [wrapped, b.ne(widen(wrapped), exact)];
        }
        let result =
            if matches!(which, SAddOverflow | UAddOverflow) { b.add(x, y) } else { b.sub(x, y) };
        let is_wrong = match which {
            UAddOverflow => b.ult(result, x),
            USubOverflow => b.ult(x, y),
            SAddOverflow => b.slt(b.and(b.xor(result, x), b.xor(result, y)), 0),
            _ => b.slt(b.and(b.xor(result, x), b.xor(x, y)), 0),
        };
        [result, is_wrong]
    }

    pub fn integer(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let (b, ty, at) = (self.b, call.ty(), |index| call.operand(index));
        // After a signed overflow, the true result has the sign of the first operand.
        let saturate = |[result, is_wrong]: [Value<'a>; 2], is_signed: bool| {
            let [least, greatest] = signed_range(ty);
            let bound =
                if is_signed { b.select(b.slt(at(0), 0), least, greatest) } else { ty.int(-1) };
            b.select(is_wrong, bound, result)
        };
        let shifted = |back| {
            let result = b.shl(at(0), at(1));
            [result, b.ne(b.binary(back, result, at(1)), at(0))]
        };
        let pick = |how| b.select(b.compare(how, at(0), at(1)), at(0), at(1));
        let order = |above, below| {
            let [above, below] =
                [above, below].map(|how| b.fit(b.compare(how, at(0), at(1)), ty.bits()));
            b.sub(above, below)
        };
        let lacks_op = || ty.bits() == 1 || !self.target.has_type(ty);
        Some(match which {
            UAddSat => saturate(self.checked(UAddOverflow, at(0), at(1)), false),
            SAddSat => saturate(self.checked(SAddOverflow, at(0), at(1)), true),
            SSubSat => saturate(self.checked(SSubOverflow, at(0), at(1)), true),
            UShlSat => saturate(shifted(BinaryOp::LShr), false),
            SShlSat => saturate(shifted(BinaryOp::AShr), true),
            SCmp => order(Predicate::Sgt, Predicate::Slt),
            UCmp => order(Predicate::Ugt, Predicate::Ult),
            SMax if lacks_op() => pick(Predicate::Sgt),
            SMin if lacks_op() => pick(Predicate::Slt),
            UMax if lacks_op() => pick(Predicate::Ugt),
            UMin if lacks_op() => pick(Predicate::Ult),
            IMad | UMad if lacks_op() => b.add(b.mul(at(0), at(1)), at(2)),
            SMulFix | UMulFix | SDivFix | UDivFix | SMulFixSat | UMulFixSat | SDivFixSat
            | UDivFixSat => self.fixed_point(which, at(0), at(1), at(2).as_u32()?),
            _ => return None,
        })
    }

    /// Multiplies or divides fixed-point numbers. It rounds down, as LLVM's other targets do.
    fn fixed_point(self, which: Intrinsic, x: Value<'a>, y: Value<'a>, scale: u32) -> Value<'a> {
        let (b, ty) = (self.b, x.ty());
        let is_signed = matches!(which, SMulFix | SDivFix | SMulFixSat | SDivFixSat);
        let widen = |value| b.resize(value, 2 * ty.bits(), is_signed);
        let (x, y) = (widen(x), widen(y));
        let exact = match which {
            SMulFix | SMulFixSat => b.ashr(b.mul(x, y), scale),
            UMulFix | UMulFixSat => b.lshr(b.mul(x, y), scale),
            UDivFix | UDivFixSat => b.udiv(b.shl(x, scale), y),
            _ => {
                let x = b.shl(x, scale);
                let quotient = b.binary(BinaryOp::SDiv, x, y);
                let is_rounded_up = b.and(b.ne(b.mul(quotient, y), x), b.slt(b.xor(x, y), 0));
                b.sub(quotient, b.fit(is_rounded_up, x.ty().bits()))
            }
        };
        let [least, greatest] = signed_range(ty).map(widen);
        let kept = match which {
            SMulFixSat | SDivFixSat => b.math(SMin, &[b.math(SMax, &[exact, least]), greatest]),
            UMulFixSat | UDivFixSat => b.math(UMin, &[exact, widen(ty.int(-1))]),
            _ => exact,
        };
        b.fit(kept, ty.bits())
    }
}
