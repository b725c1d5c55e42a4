//! Moves values of any type between the threads of a wave. The hardware moves one word at a time.
//! Leaves: no call to a `__ds_bpermute` function, and wave reads only of types that DXIL has.

use crate::context::{Context, Target};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::library::is_permute;
use crate::ir::prelude::*;
use crate::ir::words::{self, Doubles};
use crate::ir::{Editor, Intrinsic, Module, Rewrite, Value};

pub fn run(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        replace_calls(b, |address, value| {
            let thread = b.lshr(address, 2);
            words::map(b, value, Doubles::ByOps, |word| {
                b.math(Intrinsic::WaveReadLane, &[word, thread])
            })
        })?;
        let target = cx.target(**b)?;
        b.rewrite_each(b.calls_to(Intrinsic::only_moves_bits), |call| {
            read_in_words(b, target, call)
        })
    })
}

/// Replaces each permute by what `lower` makes of its 32-bit address and its value.
pub fn replace_calls<'a>(
    b: &Editor<'a>,
    lower: impl Fn(Value<'a>, Value<'a>) -> Value<'a>,
) -> Fallible {
    for function in b.functions().filter(|&function| is_permute(function)) {
        b.discard_if_unused(*function);
        b.rewrite_each(function.calls(), |call| {
            if call.called_function() != Some(function) {
                return Ok(Rewrite::Keep);
            }
            match call.arguments()[..] {
                [address, value] if address.ty().is_int() && value.ty() == call.ty() => {
                    check_movable(value, call)?;
                    Ok(Rewrite::With(lower(b.fit(address, 32), value)))
                }
                _ => Err(error!("a lane permute must have the type `T (iN, T)`").on(call)),
            }
        })?;
    }
    Ok(())
}

fn read_in_words<'a>(b: &Editor<'a>, target: Target, call: Value<'a>) -> Fallible<Rewrite<'a>> {
    let Some(which) = call.intrinsic().filter(|&which| which.only_moves_bits()) else {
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
    Ok(Rewrite::With(words::map(b, arguments[0], Doubles::ByOps, read)))
}

fn check_movable<'a>(value: Value<'a>, call: Value<'a>) -> Fallible {
    if words::can_split(value.ty()) {
        return Ok(());
    }
    Err(error!("a value of type `{}` has no bits to move between threads", value.ty()).on(call))
}
