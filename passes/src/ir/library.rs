//! The functions that a module need only declare, since we supply them.

use super::{Function, Intrinsic, Type};

/// Whether a function moves a value between the threads of a wave, as AMD's `ds_bpermute` does.
pub fn is_permute(function: Function<'_>) -> bool {
    function.is_declaration() && function.name().contains("__ds_bpermute")
}

/// A function of C's library that optimizers call without being asked.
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
        let (name, function_type) = (function.name_bytes(), function.function_type());
        let &(_, letters, routine) = ALL.iter().find(|row| row.0 == name)?;
        let types = [vec![function_type.result()], function_type.parameters()].concat();
        let fits = |(letter, ty): (&u8, &Type<'a>)| match letter {
            b'p' => ty.is_pointer() && (letters[0] != b'p' || *ty == types[0]),
            _ => ty.is_int() && ty.bits() >= 16,
        };
        let is_typed = types.len() == letters.len() && letters.iter().zip(&types).all(fits);
        (is_typed && function.is_declaration()).then_some(routine)
    }
}
