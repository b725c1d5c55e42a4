//! The functions of C's library that optimizers and Rust call without being asked, for a module
//! that only declares them.

use crate::ir::library::Routine;
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Value};

fn expand<'a>(routine: Routine, b: &Editor<'a>, call: Value<'a>) -> Value<'a> {
    let at = |index| call.operand(index);
    let byte = |pointer, offset| b.fit(b.load(b.i8(), b.advance(pointer, offset), 1), 32);
    match routine {
        Routine::Move(which) => {
            let from = if which == Intrinsic::Memset { b.fit(at(1), 8) } else { at(1) };
            b.intrinsic(which, b.void(), &[at(0), from, at(2), b.bool().zero()]);
            at(0)
        }
        Routine::Length => {
            let [end] = b
                .repeat([b.word(0)], |[offset]| ([b.add(offset, 1)], b.ne(byte(at(0), offset), 0)));
            b.fit(b.sub(end, 1), call.ty().bits())
        }
        Routine::Compare => {
            let length = b.fit(at(2), 32);
            let compare = |[offset, _]: [Value<'a>; 2]| {
                let difference = b.sub(byte(at(0), offset), byte(at(1), offset));
                let next = b.add(offset, 1);
                ([next, difference], b.and(b.eq(difference, 0), b.ult(next, length)))
            };
            let Ok(difference) = b.dispatch(b.fit(b.ne(length, 0), 32), &[0, 1], |has_bytes| {
                let start = [b.word(0); 2];
                let [_, difference] = if has_bytes == 1 { b.repeat(start, compare) } else { start };
                Ok::<_, std::convert::Infallible>([difference][..].into())
            });
            b.resize(difference[0], call.ty().bits(), true)
        }
    }
}

pub fn expand_calls(b: &Editor<'_>) {
    for (function, routine) in
        b.functions().filter_map(|f| Some((f, Routine::of(f)?))).collect::<Vec<_>>()
    {
        for call in function
            .calls()
            .into_iter()
            .filter(|call| call.called_type() == function.function_type())
        {
            b.before(call);
            b.replace(call, expand(routine, b, call));
        }
        b.discard_if_unused(*function);
    }
}
