//! The forms of `switch` that DXIL lacks.

use crate::ir::prelude::*;
use crate::ir::{Block, Editor, Inst, Rewrite, Value};

/// Lets the last case stand in for a default that cannot be reached.
pub fn drop_unreachable_default<'a>(b: &Editor<'a>, switch: Value<'a>) -> Rewrite<'a> {
    let is_dead = |block: Block<'a>| {
        block.instructions().next().is_some_and(|i| i.inst() == Inst::Unreachable)
    };
    match (switch.successors().next(), switch.cases().split_last()) {
        (Some(default), Some((last, others))) if is_dead(default) && !is_dead(last.1) => {
            b.switch(switch.operand(0), last.1, others);
            Rewrite::Erase
        }
        _ => Rewrite::Keep,
    }
}

/// Rebuilds a switch on anything but `i32`.
pub fn switch_on_word<'a>(b: &Editor<'a>, switch: Value<'a>, selector: Value<'a>) -> Rewrite<'a> {
    let mut cases = switch.cases();
    let word = if selector.ty().bits() < 32 {
        cases.iter_mut().for_each(|case| case.0 = b.fit(case.0, 32));
        b.fit(selector, 32)
    } else {
        (1..).zip(&mut cases).fold(b.word(0), |others, (number, case)| {
            let value = std::mem::replace(&mut case.0, b.word(number));
            b.select(b.eq(selector, value), case.0, others)
        })
    };
    switch.successors().take(1).for_each(|default| _ = b.switch(word, default, &cases));
    Rewrite::Erase
}
