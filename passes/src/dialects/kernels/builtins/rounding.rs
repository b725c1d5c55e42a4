//! Arithmetic that names its rounding, such as CUDA's `__fdiv_rn` and `__fadd_rz`.

use super::conversions::Rounding;
use super::{Builtins, are_alike};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Predicate, Type, Value};

impl<'a> Builtins<'a, '_> {
    pub(super) fn rounded_operation(
        &self,
        name: &str,
        arguments: &[Value<'a>],
        rounding: Rounding,
    ) -> Option<Value<'a>> {
        if !are_alike(arguments, Type::is_float) {
            return None;
        }
        let (b, ty, is_nearest) = (self.b, arguments[0].ty(), rounding == Rounding::Nearest);
        match (name, arguments) {
            ("add", &[x, y]) => Some(self.rounded_sum(x, y, rounding)),
            ("sub", &[x, y]) if is_nearest => Some(b.fsub(x, y)),
            ("sub", &[x, y]) => Some(self.rounded_sum(x, b.fneg(y), rounding)),
            ("mul", &[x, y]) if is_nearest => Some(b.fmul(x, y)),
            ("fma", _) if is_nearest => self.float(name, arguments, false),
            // Direct3D rounds these correctly only for doubles, which have the bits to round again.
            ("mul" | "div" | "rcp" | "sqrt" | "rsqrt", _) if is_nearest || !ty.is_double() => {
                let wide: Vec<_> = arguments.iter().map(|&it| b.convert(it, b.double())).collect();
                let result = match (name, &wide[..]) {
                    ("mul", &[x, y]) => b.fmul(x, y),
                    ("div", _) => self.float("divide", &wide, false)?,
                    ("rcp", _) => self.float("recip", &wide, false)?,
                    _ => self.float(name, &wide, false)?,
                };
                Some(self.float_to_float(result, ty, Some(rounding)))
            }
            _ => None,
        }
    }

    fn rounded_sum(&self, x: Value<'a>, y: Value<'a>, rounding: Rounding) -> Value<'a> {
        let b = self.b;
        match rounding {
            Rounding::Nearest => return b.fadd(x, y),
            // This also gives an exact zero its negative sign.
            Rounding::Down => return b.fneg(self.rounded_sum(b.fneg(x), b.fneg(y), Rounding::Up)),
            Rounding::Zero | Rounding::Up => {}
        }
        let magnitude = |it| b.math(Intrinsic::FAbs, &[it]);
        let is_x_larger = b.ogt(magnitude(x), magnitude(y));
        let (large, small) = (b.select(is_x_larger, x, y), b.select(is_x_larger, y, x));
        let sum = b.fadd(large, small);
        // The difference is exact, or infinite after an overflow, or NaN for an infinite operand.
        let added = b.fsub(sum, large);
        let (is_above, is_below) = (b.ogt(added, small), b.olt(added, small));
        let is_negative = b.compare(Predicate::Olt, sum, 0.0);
        let (grew, shrank) =
            (b.select(is_negative, is_below, is_above), b.select(is_negative, is_above, is_below));
        self.redirect(sum, rounding, grew, shrank)
    }
}
