//! Conversions between numbers, with a direction of rounding and with saturation.

use super::Builtins;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Intrinsic, Predicate, Type, TypeKind, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Zero,
    Up,
    Down,
}

impl Rounding {
    /// By its name in OpenCL, CUDA, PTX, NVVM or HIP.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "rte" | "rn" | "rni" => Self::Nearest,
            "rtz" | "rz" | "rzi" => Self::Zero,
            "rtp" | "ru" | "rp" | "rpi" => Self::Up,
            "rtn" | "rd" | "rm" | "rmi" => Self::Down,
            _ => return None,
        })
    }
}

/// A scalar type, with the sign that LLVM's integers lack.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    pub ty: Type<'a>,
    pub is_signed: bool,
}

#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    pub from_signed: bool,
    pub to: Number<'a>,
    /// By default, toward zero for an integer and to the nearest for a float.
    pub rounding: Option<Rounding>,
    pub saturates: bool,
}

impl<'a> Builtins<'a, '_> {
    pub(super) fn convert(&self, x: Value<'a>, how: Conversion<'a>) -> Option<Value<'a>> {
        let (from, to) = (x.ty(), how.to.ty);
        if ![from, to].iter().all(|ty| ty.is_number() && ty.kind() != TypeKind::BFloat) {
            return None;
        }
        Some(match (from.is_int(), to.is_int()) {
            (true, true) => self.integer_to_integer(x, how),
            (false, true) => self.float_to_integer(x, how),
            (true, false) => self.integer_to_float(x, how),
            (false, false) => self.float_to_float(x, to, how.rounding),
        })
    }

    fn integer_to_integer(&self, mut x: Value<'a>, how: Conversion<'a>) -> Value<'a> {
        let (b, from, Number { ty: to, is_signed }) = (self.b, x.ty(), how.to);
        if how.saturates {
            let value_bits = to.bits() - u32::from(is_signed);
            if how.from_signed && (!is_signed || to.bits() < from.bits()) {
                let least =
                    if is_signed { from.mask(value_bits..from.bits()) } else { from.zero() };
                x = b.math(Intrinsic::SMax, &[x, least]);
            }
            if value_bits < from.bits() - u32::from(how.from_signed) {
                let which = if how.from_signed { Intrinsic::SMin } else { Intrinsic::UMin };
                x = b.math(which, &[x, from.mask(0..value_bits)]);
            }
        }
        b.resize(x, to.bits(), how.from_signed)
    }

    fn float_to_integer(&self, x: Value<'a>, how: Conversion<'a>) -> Value<'a> {
        let (b, Number { ty, is_signed }) = (self.b, how.to);
        let whole = match how.rounding {
            None | Some(Rounding::Zero) => x,
            Some(Rounding::Nearest) => b.math(Intrinsic::RoundEven, &[x]),
            Some(Rounding::Up) => b.math(Intrinsic::Ceil, &[x]),
            Some(Rounding::Down) => b.math(Intrinsic::Floor, &[x]),
        };
        match (how.saturates, is_signed) {
            (true, true) => b.intrinsic(Intrinsic::FpToSiSat, ty, &[whole]),
            (true, false) => b.intrinsic(Intrinsic::FpToUiSat, ty, &[whole]),
            // Out of range, the result may be any number, but it is one.
            (false, true) => b.freeze(b.cast(CastOp::FpToSi, whole, ty)),
            (false, false) => b.freeze(b.cast(CastOp::FpToUi, whole, ty)),
        }
    }

    fn integer_to_float(&self, x: Value<'a>, how: Conversion<'a>) -> Value<'a> {
        let b = self.b;
        let op = if how.from_signed { CastOp::SiToFp } else { CastOp::UiToFp };
        let nearest = b.cast(op, x, how.to.ty);
        let Some(rounding) = how.rounding.filter(|&it| it != Rounding::Nearest) else {
            return nearest;
        };
        let is_negative = if how.from_signed { b.slt(x, 0) } else { b.bool().zero() };
        let (exact, rounded) =
            (b.select(is_negative, b.neg(x), x), b.math(Intrinsic::FAbs, &[nearest]));
        let back = b.intrinsic(Intrinsic::FpToUiSat, x.ty(), &[rounded]);
        let is_beyond = b.compare(Predicate::Oge, rounded, 2_f64.powi(x.ty().bits() as i32));
        self.redirect(nearest, rounding, b.or(b.ugt(back, exact), is_beyond), b.ult(back, exact))
    }

    pub(super) fn float_to_float(
        &self,
        x: Value<'a>,
        to: Type<'a>,
        rounding: Option<Rounding>,
    ) -> Value<'a> {
        let (b, from) = (self.b, x.ty());
        let nearest = b.convert(x, to);
        let rounding = rounding.filter(|&it| it != Rounding::Nearest && to.bits() < from.bits());
        let Some(rounding) = rounding else { return nearest };
        // By bits, since a comparison may take a denormal for zero.
        let magnitude = |it| b.and(b.to_bits(it), b.int_type(from.bits()).mask(0..from.bits() - 1));
        let (exact, back) = (magnitude(x), magnitude(b.convert(nearest, from)));
        let directed = self.redirect(nearest, rounding, b.ugt(back, exact), b.ult(back, exact));
        b.select(b.compare(Predicate::Unordered, x, x), nearest, directed)
    }

    /// Takes one step from the nearest float, if its magnitude has gone the wrong way.
    pub(super) fn redirect(
        &self,
        nearest: Value<'a>,
        rounding: Rounding,
        grew: Value<'a>,
        shrank: Value<'a>,
    ) -> Value<'a> {
        let (b, bits) = (self.b, self.b.to_bits(nearest));
        let must_grow = match rounding {
            Rounding::Up => b.sgt(bits, -1),
            Rounding::Down => b.slt(bits, 0),
            Rounding::Zero | Rounding::Nearest => b.bool().zero(),
        };
        let [grew, shrank] = [grew, shrank].map(|it| b.fit(it, bits.ty().bits()));
        b.bitcast(b.select(must_grow, b.add(bits, shrank), b.sub(bits, grew)), nearest.ty())
    }
}
