//! Texels and stage inputs of types that no op of the shader model moves. Those of 64 bits go as
//! pairs of words, and those of 16 as 32-bit numbers where the hardware has no 16-bit types.

use super::Expander;
use crate::context::resource::HandleType;
use crate::context::texture_calls::TextureCall;
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::{Rewrite, Type, Value, Values, words};

impl<'a> Expander<'a, '_> {
    pub fn texel_access(self, call: Value<'a>, which: Intrinsic) -> Option<Rewrite<'a>> {
        if TextureCall::of(which).is_none() && !matches!(which, LoadInput | StoreOutput) {
            return None;
        }
        let (b, mut arguments) = (self.b, call.arguments());
        let ty = if call.ty().is_void() { arguments.last()?.ty() } else { call.ty() };
        let is_signed = HandleType::of(arguments.first()?.ty()).is_ok_and(|handle| handle.signed);
        let moved = match ty.bits() {
            64 if matches!(which, LoadLevel | LoadMultisample | StoreTexture)
                && ty.lane_count() <= 2 =>
            {
                b.i32().vector(2 * ty.lane_count())
            }
            16 if !self.target.has_type(ty.scalar()) => {
                ty.with_scalar(if ty.scalar().is_float() { b.float() } else { b.i32() })
            }
            _ => return None,
        };
        if call.ty().is_void() {
            let stored = arguments.last_mut()?;
            *stored = self.as_moved(*stored, moved, is_signed);
            b.access(which, b.void(), &arguments, call.is_volatile());
            return Some(Rewrite::Erase);
        }
        let loaded = b.access(which, moved, &arguments, call.is_volatile());
        Some(Rewrite::With(self.as_moved(loaded, ty, is_signed)))
    }

    /// Converts to the type that an op moves, or back.
    fn as_moved(self, value: Value<'a>, to: Type<'a>, is_signed: bool) -> Value<'a> {
        let b = self.b;
        let lanes: Values<'a> = match (value.ty().bits(), to.bits()) {
            (64, _) => b.lanes(value).into_iter().flat_map(|lane| words::halves(b, lane)).collect(),
            (_, 64) => b
                .lanes(value)
                .chunks(2)
                .map(|pair| words::from_halves(b, to.scalar(), [pair[0], pair[1]]))
                .collect(),
            _ if to.scalar().is_float() => return b.convert(value, to),
            _ => return b.resize(value, to.bits(), is_signed),
        };
        b.assemble(to, &lanes)
    }
}
