//! Lowerings that let LLVM's stock SPIR-V back end take IR that was written for DirectX.
//! No vector that they build has more than four lanes, which is all that Vulkan allows.

use crate::diagnostic::Outcome;
use crate::ir::pairs::replace_pair;
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Intrinsic, Module, Rewrite, Value, Values};

/// Turns `llvm.dx.splitdouble` and `llvm.dx.asdouble` into bitcasts and shuffles.
pub fn lower_doubles(module: &mut Module) -> Outcome {
    module.rewrite(|b, call| {
        Ok(match call.intrinsic() {
            Some(Intrinsic::SplitDouble) if call.ty().member(0).bits() == 32 => {
                replace_pair(b, call, split(b, call.operand(0)));
                Rewrite::Erase
            }
            Some(Intrinsic::AsDouble) if call.operand(0).ty().bits() == 32 => {
                Rewrite::With(join(b, call.operand(0), call.operand(1)))
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Even words are low, and odd words high.
fn split<'a>(b: &Editor<'a>, doubles: Value<'a>) -> [Value<'a>; 2] {
    let lanes = doubles.ty().lane_count();
    let words =
        |doubles: Value<'a>| b.bitcast(doubles, b.i32().vector(2 * doubles.ty().lane_count()));
    if lanes == 1 || lanes > 4 {
        let pairs: Values<'a> = b.lanes(doubles).into_iter().map(words).collect();
        let half = |half| pairs.iter().map(|&pair| b.extract(pair, half)).collect::<Values<'a>>();
        return [0, 1].map(|index| b.assemble(doubles.ty().with_bits(32), &half(index)));
    }
    let (first, rest) = match lanes {
        2 => (words(doubles), b.i32().vector(4).poison()),
        3 => (words(b.swizzle(doubles, 0..2)), pad(b, words(b.extract(doubles, 2)), 4)),
        _ => (words(b.swizzle(doubles, 0..2)), words(b.swizzle(doubles, 2..4))),
    };
    let mask = |half: u32| (0..lanes).map(|lane| Some(2 * lane + half)).collect::<Vec<_>>();
    [0, 1].map(|half| b.shuffle(first, rest, &mask(half)))
}

fn join<'a>(b: &Editor<'a>, low: Value<'a>, high: Value<'a>) -> Value<'a> {
    let (lanes, ty) = (low.ty().lane_count(), low.ty().with_scalar(b.double()));
    if lanes == 1 || lanes > 4 {
        let pair =
            |lane| b.assemble(b.i32().vector(2), &[b.extract(low, lane), b.extract(high, lane)]);
        let doubles: Values<'a> =
            (0..lanes).map(|lane| b.bitcast(pair(lane), b.double())).collect();
        return b.assemble(ty, &doubles);
    }
    let doubles = |range: std::ops::Range<u32>| {
        let mask: Vec<_> =
            range.clone().flat_map(|lane| [Some(lane), Some(lanes + lane)]).collect();
        b.bitcast(b.shuffle(low, high, &mask), b.double().repeated(range.len() as u32))
    };
    match lanes {
        2 => doubles(0..2),
        3 => b.insert(pad(b, doubles(0..2), 3), doubles(2..3), 2),
        _ => b.shuffle(doubles(0..2), doubles(2..4), &[0, 1, 2, 3].map(Some)),
    }
}

/// Lengthens a vector by repeating its lanes.
fn pad<'a>(b: &Editor<'a>, vector: Value<'a>, lanes: u32) -> Value<'a> {
    b.swizzle(vector, (0..lanes).map(|lane| lane % vector.ty().lane_count()))
}

/// The back end selects `OpIAddCarry` and `OpISubBorrow` only for a scalar or a vector of two to
/// four lanes, and it fails on a result that is returned or selected whole.
pub fn lower_carries(module: &mut Module) -> Outcome {
    module.rewrite(|b, call| {
        let Some(which @ (Intrinsic::UAddOverflow | Intrinsic::USubOverflow)) = call.intrinsic()
        else {
            return Ok(Rewrite::Keep);
        };
        let ty = call.operand(0).ty();
        if ty.is_vector() && !(2..=4).contains(&ty.lane_count()) {
            return Ok(crate::retype::scalarize_call(b, call, which));
        }
        if call.users().iter().all(|user| matches!(user.inst(), Inst::ExtractValue(_))) {
            return Ok(Rewrite::Keep);
        }
        let pair = b.copy(call);
        b.take_name(pair, call);
        replace_pair(b, call, b.speculatively(|| [0, 1].map(|field| b.extract(pair, field))));
        Ok(Rewrite::Erase)
    })
}
