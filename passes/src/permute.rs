//! Moves values of any type between lanes. The hardware moves one 32-bit word at a time.
//! Leaves: no call to a `__ds_bpermute` function, and lane reads only of types that DXIL has.

use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::{Editor, Function, Intrinsic, Module, Rewrite, Value};
use crate::target::{Architecture, Target};
use crate::words;

pub fn run(module: &mut Module<'_>) -> Outcome {
    module.edit(|b| {
        let is_amdgcn = Architecture::of(**b) == Architecture::Amdgcn;
        for function in b.functions().filter(|&function| is_permute(function)) {
            b.discard_if_unused(*function);
            b.rewrite_each(function.calls(), |call| match call.called_function() {
                Some(callee) if callee == function => permute(b, call, is_amdgcn),
                _ => Ok(Rewrite::Keep),
            })?;
        }
        if is_amdgcn {
            return Ok(());
        }
        let target = Target::of(**b)?;
        b.rewrite_each(b.calls_to(only_moves_bits), |call| read_lane(b, target, call))
    })
}

pub fn is_permute(function: Function<'_>) -> bool {
    function.is_declaration() && function.name().contains("__ds_bpermute")
}

pub fn only_moves_bits(which: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        which,
        WaveReadLane
            | WaveReadFirstLane
            | QuadReadLane
            | QuadAcrossX
            | QuadAcrossY
            | QuadAcrossDiagonal
    )
}

fn permute<'a>(b: &Editor<'a>, call: Value<'a>, is_amdgcn: bool) -> Fallible<Rewrite<'a>> {
    let (address, value) = match call.arguments()[..] {
        [address, value] if address.ty().is_int() && value.ty() == call.ty() => (address, value),
        _ => return Err(error!("a lane permute must have the type `T (iN, T)`").on(call)),
    };
    check_movable(value, call)?;
    let address = b.fit(address, 32);
    Ok(Rewrite::With(if is_amdgcn {
        words::map(b, value, |word| {
            b.intrinsic(Intrinsic::AmdgcnPermute, b.i32(), &[address, word])
        })
    } else {
        let lane = b.lshr(address, 2);
        words::map(b, value, |word| b.math(Intrinsic::WaveReadLane, &[word, lane]))
    }))
}

fn read_lane<'a>(b: &Editor<'a>, target: Target, call: Value<'a>) -> Fallible<Rewrite<'a>> {
    let Some(which) = call.intrinsic().filter(|&which| only_moves_bits(which)) else {
        return Ok(Rewrite::Keep);
    };
    // The ops that read across a quad have no form for `i1`.
    let takes_bools = call.arguments().len() == 2 || which == Intrinsic::WaveReadFirstLane;
    if target.has_type(call.ty().scalar()) && (call.ty().bits() > 1 || takes_bools) {
        return Ok(Rewrite::Keep);
    }
    let arguments = call.arguments();
    check_movable(arguments[0], call)?;
    let read = |word| b.math(which, &[&[word], &arguments[1..]].concat());
    Ok(Rewrite::With(words::map(b, arguments[0], read)))
}

fn check_movable<'a>(value: Value<'a>, call: Value<'a>) -> Fallible {
    if words::can_split(value.ty()) {
        return Ok(());
    }
    Err(error!("a value of type `{}` has no bits to move between lanes", value.ty()).on(call))
}
