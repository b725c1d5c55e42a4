//! The registers through which a host and a kernel meet, and pointers to what is bound there.

use crate::context::resource::{HandleType, REGISTER, SPACE};
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The buffer of a pointer parameter.
    Parameter(u32),
    /// The buffer of a variable that the host fills or reads.
    Variable(u32),
    /// The buffers that pointers inside values lead to.
    Array,
    /// The parameters that are passed by value.
    Values,
    /// The number of groups along each axis, then the number of axes.
    Grid,
}

pub const GRID_BYTES: u64 = 16;

impl Binding {
    /// The space and the register.
    fn place(self) -> (u32, u32) {
        match self {
            Self::Parameter(register) => (0, register),
            Self::Variable(register) => (1, register),
            Self::Array => (2, 0),
            Self::Values => (0, 0),
            Self::Grid => (0, 1),
        }
    }

    /// What a call from [`Self::pointer`] points into.
    pub fn of(pointer: Value<'_>) -> Option<Self> {
        let handle = pointer.operand(0);
        handle.intrinsic().filter(|which| which.is_binding())?;
        let is_constants = HandleType::of(handle.ty()).ok()?.kind == dxil::Kind::CBuffer;
        Some(match (handle.operand(SPACE).as_u32()?, handle.operand(REGISTER).as_u32()?) {
            (_, 0) if is_constants => Self::Values,
            _ if is_constants => Self::Grid,
            (0, register) => Self::Parameter(register),
            (1, register) => Self::Variable(register),
            _ => Self::Array,
        })
    }

    /// A pointer of type `ty` to the first byte. `bytes` is the size of a constant buffer.
    pub fn pointer<'a>(self, b: &Editor<'a>, name: &str, bytes: u64, ty: Type<'a>) -> Value<'a> {
        let handle_type = match self {
            Self::Values | Self::Grid => {
                let words = b.i32().array(bytes.div_ceil(4));
                b.target_type(c"dx.CBuffer", b.named_struct(name, &[words]), &[])
            }
            _ => b.target_type(c"dx.RawBuffer", b.i8(), &[1, 0]),
        };
        let (count, index) = match self {
            // Any index that is not known makes the pointer stand for the whole array.
            Self::Array => (u32::MAX, b.intrinsic(Intrinsic::GroupId, b.i32(), &[b.word(0)])),
            _ => (1, b.word(0)),
        };
        let (space, register) = self.place();
        let operands = [b.word(space), b.word(register), b.word(count), index, text(b, name)];
        let handle = b.intrinsic(Intrinsic::HandleFromBinding, handle_type, &operands);
        b.intrinsic(Intrinsic::GetPointer, ty, &[handle, b.word(0)])
    }
}

fn text<'a>(b: &Editor<'a>, name: &str) -> Value<'a> {
    let symbol = format!("kernel.name.{name}");
    *b.global(&symbol).unwrap_or_else(|| {
        let letters: Vec<_> = name.bytes().chain([0]).map(|it| b.i8().int(it.into())).collect();
        let ty = b.i8().array(letters.len() as u64);
        b.add_global(&symbol, ty, 0, Some(ty.constant(&letters)), true)
    })
}
