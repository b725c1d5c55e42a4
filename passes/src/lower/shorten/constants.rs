//! Folds the DirectX intrinsics that LLVM does not, where every GPU would give the same bits.

use crate::ir::Intrinsic::{self, *};
use crate::ir::{Editor, Rewrite, TypeKind, Value};

pub fn fold<'a>(b: &Editor<'a>, call: Value<'a>, which: Intrinsic) -> Option<Rewrite<'a>> {
    let (ty, at) = (call.ty(), |index| call.operand(index));
    // A GPU may flush a denormal.
    let number = |index| at(index).as_float().filter(|&it| it == 0.0 || is_normal(it, at(index)));
    Some(Rewrite::With(match which {
        IMad | UMad if (0..3).all(|index| at(index).as_int().is_some()) => {
            b.add(b.mul(at(0), at(1)), at(2))
        }
        Saturate => {
            ty.float(number(0).filter(|it| it.to_bits() != (-0.0_f64).to_bits())?.clamp(0.0, 1.0))
        }
        Frac => ty.float(number(0).filter(|&it| it > 0.0)?.fract()),
        Dot2 | Dot3 | Dot4 => {
            let lanes = call.arguments().len() as u32 / 2;
            let products = (0..lanes).map(|lane| Some(number(lane)? * number(lanes + lane)?));
            ty.float(exact_sum(&products.collect::<Option<Vec<_>>>()?, call)?)
        }
        SplitDouble => {
            let bits = at(0).as_bits().filter(|_| number(0).is_some())?;
            return Some(Rewrite::Fields([bits, bits >> 32].map(|it| b.word(it as u32)).into()));
        }
        _ => return None,
    }))
}

/// The bits of a significand and the range of the exponent, in the type of a value.
fn format(value: Value<'_>) -> (i32, i32) {
    match value.ty().kind() {
        TypeKind::Half => (11, 14),
        TypeKind::Float => (24, 126),
        _ => (53, 1022),
    }
}

fn is_normal(number: f64, like: Value<'_>) -> bool {
    let limit = 2_f64.powi(format(like).1);
    (limit.recip()..limit).contains(&number.abs())
}

/// The sum, if nothing is rounded in whatever order it is taken.
fn exact_sum(terms: &[f64], like: Value<'_>) -> Option<f64> {
    let most: f64 = terms.iter().map(|it| it.abs()).sum();
    let exponent = (most.to_bits() >> 52) as i32 - 1023;
    let unit = 2_f64.powi(exponent + 1 - format(like).0);
    let is_exact = is_normal(most, like)
        && is_normal(unit, like)
        && terms.iter().all(|it| (it / unit).fract() == 0.0);
    // The sign of a zero depends on the order.
    Some(terms.iter().sum()).filter(|&sum: &f64| is_exact && sum != 0.0)
}
