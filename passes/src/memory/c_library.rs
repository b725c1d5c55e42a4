//! The functions of C's library that optimizers and Rust call without being asked, for a module
//! that only declares them.

use crate::ir::{Editor, Function, Intrinsic, Type, Value};

#[derive(Clone, Copy)]
pub enum Routine {
    Compare,
    Length,
    Move(Intrinsic),
}

impl Routine {
    pub fn of<'a>(function: Function<'a>) -> Option<Self> {
        // `p` is a pointer and `i` an integer. The result comes first.
        const ALL: [(&[u8], &[u8], Routine); 6] = [
            (b"memcmp", b"ippi", Routine::Compare),
            (b"bcmp", b"ippi", Routine::Compare),
            (b"strlen", b"ip", Routine::Length),
            (b"memcpy", b"pppi", Routine::Move(Intrinsic::Memcpy)),
            (b"memmove", b"pppi", Routine::Move(Intrinsic::Memmove)),
            (b"memset", b"ppii", Routine::Move(Intrinsic::Memset)),
        ];
        let (name, signature) = (function.name_bytes(), function.signature());
        let &(_, letters, routine) = ALL.iter().find(|row| row.0 == name)?;
        let types = [vec![signature.result()], signature.parameters()].concat();
        let fits = |(letter, ty): (&u8, &Type<'a>)| match letter {
            b'p' => ty.is_pointer() && (letters[0] != b'p' || *ty == types[0]),
            _ => ty.is_int() && ty.bits() >= 16,
        };
        let is_typed = types.len() == letters.len() && letters.iter().zip(&types).all(fits);
        (is_typed && function.is_declaration()).then_some(routine)
    }

    fn expand<'a>(self, b: &Editor<'a>, call: Value<'a>) -> Value<'a> {
        let at = |index| call.operand(index);
        let byte = |pointer, offset| b.fit(b.load(b.i8(), b.advance(pointer, offset), 1), 32);
        match self {
            Self::Move(which) => {
                let from = if which == Intrinsic::Memset { b.fit(at(1), 8) } else { at(1) };
                b.intrinsic(which, b.void(), &[at(0), from, at(2), b.bool().zero()]);
                at(0)
            }
            Self::Length => {
                let [end] = b.repeat([b.word(0)], |[offset]| {
                    ([b.add(offset, 1)], b.ne(byte(at(0), offset), 0))
                });
                b.fit(b.sub(end, 1), call.ty().bits())
            }
            Self::Compare => {
                let length = b.fit(at(2), 32);
                let compare = |[offset, _]: [Value<'a>; 2]| {
                    let difference = b.sub(byte(at(0), offset), byte(at(1), offset));
                    let next = b.add(offset, 1);
                    ([next, difference], b.and(b.eq(difference, 0), b.ult(next, length)))
                };
                let Ok(difference) = b.dispatch(b.fit(b.ne(length, 0), 32), &[0, 1], |has_bytes| {
                    let start = [b.word(0); 2];
                    let [_, difference] =
                        if has_bytes == 1 { b.repeat(start, compare) } else { start };
                    Ok::<_, std::convert::Infallible>([difference][..].into())
                });
                b.resize(difference[0], call.ty().bits(), true)
            }
        }
    }
}

pub fn expand_calls(b: &Editor<'_>) {
    for (function, routine) in
        b.functions().filter_map(|f| Some((f, Routine::of(f)?))).collect::<Vec<_>>()
    {
        for call in
            function.calls().into_iter().filter(|call| call.called_type() == function.signature())
        {
            b.before(call);
            b.replace(call, routine.expand(b, call));
        }
        b.discard_if_unused(*function);
    }
}
