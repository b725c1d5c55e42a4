//! Inline PTX of one instruction, with which CUDA's headers write halves and some bit tricks.

use super::conversions::{Conversion, Number, Rounding};
use super::{Builtins, are_alike, is_word};
use crate::diagnostic::{Fallible, error};
use crate::dialects::math_library::each_lane;
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Type, Value};

impl<'a> Builtins<'a, '_> {
    pub(super) fn inline_ptx(&self, call: Value<'a>) -> Fallible<Value<'a>> {
        let text = call.callee().assembly_text();
        let fits = |value: &Value<'a>| self.b.bit_size_of(value.ty()) == call.ty().bits();
        let value = self.one_instruction(call, &text).filter(fits).ok_or_else(|| {
            error!("this inline assembly is not supported")
                .note("only some single instructions of PTX are, on registers")
        })?;
        Ok(self.b.bitcast(value, call.ty()))
    }

    fn one_instruction(&self, call: Value<'a>, text: &str) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        let text =
            text.trim_matches(|letter: char| letter.is_whitespace() || "{};".contains(letter));
        let (opcode, operands) = text.split_once(char::is_whitespace)?;
        let mut operands = operands.split(',').map(str::trim);
        if !call.ty().is_number() || operands.next()? != "$0" {
            return None;
        }
        let operand = |text: &str| match text.split_at_checked(1)? {
            ("$", number) => arguments.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied(),
            ("%", name) => self.special_register(call, &name.split(['.', '_']).collect::<Vec<_>>()),
            // A leading zero begins another base.
            ("0", rest) if !rest.is_empty() => None,
            _ => Some(b.word(text.parse().ok()?)),
        };
        let operands: Vec<_> = operands.map(operand).collect::<Option<_>>()?;
        if !operands.iter().all(|it| it.ty().is_number()) {
            return None;
        }
        let are_words = are_alike(&operands, is_word);
        match (&opcode.split('.').collect::<Vec<_>>()[..], &operands[..]) {
            (["mov", _], &[x]) => Some(x),
            (
                ["shf", direction @ ("l" | "r"), mode @ ("wrap" | "clamp"), "b32"],
                &[low, high, distance],
            ) if are_words => {
                let (which, beyond) = if *direction == "l" {
                    (Intrinsic::Fshl, low)
                } else {
                    (Intrinsic::Fshr, high)
                };
                let shifted = b.math(which, &[high, low, distance]);
                Some(if *mode == "wrap" {
                    shifted
                } else {
                    b.select(b.ult(distance, 32), shifted, beyond)
                })
            }
            (["dp4a", x_type, y_type], &[x, y, sum]) if are_words => {
                Some(self.dot_of_bytes([x, y, sum], [*x_type == "s32", *y_type == "s32"]))
            }
            (["prmt", "b32"], &[x, y, selector]) if are_words => {
                Some(self.permute_bytes([x, y, selector], true))
            }
            (["cvt", modifiers @ .., to, from], &[x]) => {
                let (from, to) = (self.ptx_type(from)?, self.ptx_type(to)?);
                let rounding = match modifiers {
                    [] => None,
                    // Between floats, the modes that end in `i` round to a whole number.
                    [mode] if mode.ends_with('i') == to.ty.is_int() => Some(Rounding::named(mode)?),
                    _ => return None,
                };
                let how = Conversion {
                    from_signed: from.is_signed,
                    to,
                    rounding,
                    saturates: from.ty.is_float(),
                };
                self.convert(self.read_register(x, from.ty)?, how)
            }
            ([operation, modifiers @ .., ty], _) => {
                let ty = self.ptx_type(ty)?.ty;
                let operands: Vec<_> =
                    operands.iter().map(|&it| self.read_register(it, ty)).collect::<Option<_>>()?;
                self.float_instruction(operation, modifiers, &operands)
            }
            _ => None,
        }
    }

    fn read_register(&self, value: Value<'a>, ty: Type<'a>) -> Option<Value<'a>> {
        (value.ty().bits() == self.b.bit_size_of(ty)).then(|| self.b.bitcast(value, ty))
    }

    fn ptx_type(&self, name: &str) -> Option<Number<'a>> {
        let b = self.b;
        let ty = match name {
            "f16" => b.half(),
            "f16x2" => b.half().vector(2),
            "f32" => b.float(),
            "f64" => b.double(),
            "s16" | "u16" => b.int_type(16),
            "s32" | "u32" => b.i32(),
            "s64" | "u64" => b.i64(),
            _ => return None,
        };
        Some(Number { ty, is_signed: name.starts_with('s') })
    }

    /// An instruction on floats, as PTX or NVVM names it.
    pub(super) fn float_instruction(
        &self,
        name: &str,
        modifiers: &[&str],
        operands: &[Value<'a>],
    ) -> Option<Value<'a>> {
        const TYPES: [&str; 7] = ["f", "d", "f16", "f16x2", "f32", "f64", "v2f16"];
        if !are_alike(operands, |ty| ty.scalar().is_float()) {
            return None;
        }
        let (mut rounding, mut saturates) = (None, false);
        for &modifier in modifiers {
            match modifier {
                "sat" => saturates = true,
                "approx" | "full" => {}
                // Direct3D keeps the denormals of halves.
                "ftz" if operands[0].ty().bits() == 32 => {}
                _ if TYPES.contains(&modifier) => {}
                _ => rounding = Some(Rounding::named(modifier)?),
            }
        }
        each_lane(self.b, operands[0].ty(), operands, |scalars| {
            let of = |name| self.float(name, scalars, true);
            let result = match (name, scalars) {
                ("add" | "sub" | "mul" | "fma", _) => {
                    self.rounded_operation(name, scalars, rounding.unwrap_or(Rounding::Nearest))
                }
                _ if let Some(rounding) = rounding => {
                    self.rounded_operation(name, scalars, rounding)
                }
                ("neg", &[x]) => Some(self.b.fneg(x)),
                ("abs", _) => of("fabs"),
                ("ex2", _) => of("exp2"),
                ("lg2", _) => of("log2"),
                ("rcp", _) => of("recip"),
                ("div", _) => of("divide"),
                (
                    "min" | "max" | "fmin" | "fmax" | "fabs" | "floor" | "ceil" | "trunc"
                    | "saturate",
                    _,
                ) => of(name),
                ("sin" | "cos" | "tanh" | "sqrt" | "rsqrt", _) => of(name),
                _ => None,
            }?;
            if saturates { self.float("saturate", &[result], false) } else { Some(result) }
        })
    }
}
