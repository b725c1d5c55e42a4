//! Buffer elements that no op of the shader model moves. Those of 64 bits go as pairs of words,
//! and those of 16 as 32-bit numbers where the hardware has no 16-bit types.

use super::Expander;
use crate::context::resource::HandleType;
use crate::ir::Intrinsic::{self, *};
use crate::ir::pairs::replace_pair;
use crate::ir::prelude::*;
use crate::ir::words;
use crate::ir::{Inst, Rewrite, Type, Value, Values};

impl<'a> Expander<'a, '_> {
    pub fn buffer_access(self, call: Value<'a>, which: Intrinsic) -> Option<Rewrite<'a>> {
        let is_typed = matches!(which, LoadTypedBuffer | StoreTypedBuffer);
        let ty = match which {
            LoadTypedBuffer | LoadRawBuffer | LoadRow8 => call.ty().member(0),
            StoreTypedBuffer | StoreRawBuffer => {
                *call.arguments().last().map(|data| data.ty()).as_ref()?
            }
            _ => return None,
        };
        let most_lanes = if is_typed { 2 } else { 4 };
        let is_wide = ty.bits() == 64 && which != LoadRow8 && (is_typed || self.target.model < 3);
        let is_narrow = ty.bits() == 16 && !self.target.native_16_bit;
        match which {
            LoadTypedBuffer | LoadRawBuffer if is_wide && ty.lane_count() <= most_lanes => {
                Some(self.load_words(call, which, ty))
            }
            _ if is_wide && ty.lane_count() <= most_lanes => Some(self.store_words(call, which)),
            // Every library's shader model has 16-bit types, so its accesses need no widening.
            _ if is_narrow && !self.target.is_library() => self.move_widened(call, which, ty),
            _ => None,
        }
    }

    /// The operands of the access that moves the `index`th four words.
    fn operands_for(self, call: Value<'a>, which: Intrinsic, index: u32) -> Values<'a> {
        let mut operands: Values<'a> = call.arguments()[..2].into();
        if matches!(which, LoadRawBuffer | StoreRawBuffer) {
            operands.push(call.operand(2));
            let has_offset = !call.operand(2).is_undefined();
            let bytes = &mut operands[1 + usize::from(has_offset)];
            *bytes = self.b.add(*bytes, 16 * index);
        }
        operands
    }

    fn load_words(self, call: Value<'a>, which: Intrinsic, ty: Type<'a>) -> Rewrite<'a> {
        let b = self.b;
        // Speculative code is dropped if unused. An unused `extractvalue` of the input must stay,
        // because a pass that runs alone removes no dead code.
        let build = |field: u32, build: &mut dyn FnMut() -> Value<'a>| {
            let is_unread = |user: &Value<'a>| {
                matches!(user.inst(), Inst::ExtractValue(_))
                    && user.indices() == [field]
                    && !user.is_used()
            };
            if call.users().iter().any(is_unread) { build() } else { b.speculatively(build) }
        };
        let (mut loads, mut value) = (Values::new(), ty.poison());
        for first in (0..ty.lane_count()).step_by(2) {
            let data = b.i32().vector(2 * (ty.lane_count() - first).min(2));
            let result = b.literal_struct(&[data, b.bool()]);
            let load = b.access(
                which,
                result,
                &self.operands_for(call, which, first / 2),
                call.is_volatile(),
            );
            let insert = |whole, (lane, pair): (u32, &[Value<'a>])| {
                b.insert(whole, words::from_halves(b, ty.scalar(), [pair[0], pair[1]]), lane)
            };
            value = build(0, &mut || {
                (first..).zip(b.lanes(b.extract(load, 0)).chunks(2)).fold(value, insert)
            });
            loads.push(load);
        }
        let status = build(1, &mut || {
            let statuses: Values<'a> = loads.iter().map(|&load| b.extract(load, 1)).collect();
            statuses[1..].iter().fold(statuses[0], |all, &status| b.and(all, status))
        });
        loads.iter().for_each(|&load| b.take_name(load, call));
        replace_pair(b, call, [value, status]);
        Rewrite::Erase
    }

    fn store_words(self, call: Value<'a>, which: Intrinsic) -> Rewrite<'a> {
        let (b, data) = (self.b, call.arguments()[call.arguments().len() - 1]);
        let (lanes, [low, high]) = (data.ty().lane_count(), words::halves(b, data));
        let all = match data.ty().is_vector() {
            true => b.shuffle(
                low,
                high,
                &(0..lanes).flat_map(|lane| [Some(lane), Some(lanes + lane)]).collect::<Vec<_>>(),
            ),
            false => b.assemble(b.i32().vector(2), &[low, high]),
        };
        for first in (0..2 * lanes).step_by(4) {
            let mut operands = self.operands_for(call, which, first / 4);
            operands.push(if lanes <= 2 {
                all
            } else {
                b.swizzle(all, first..(first + 4).min(2 * lanes))
            });
            b.access(which, b.void(), &operands, call.is_volatile());
        }
        Rewrite::Erase
    }

    fn move_widened(self, call: Value<'a>, which: Intrinsic, ty: Type<'a>) -> Option<Rewrite<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        let is_signed = HandleType::of(arguments[0].ty()).is_ok_and(|handle| handle.signed);
        let wide = ty.with_scalar(if ty.scalar().is_float() { b.float() } else { b.i32() });
        let convert = |value, to: Type<'a>| match to.scalar().is_float() {
            true => b.convert(value, to),
            false => b.resize(value, to.bits(), is_signed),
        };
        Some(match which {
            LoadTypedBuffer => b.speculatively(|| {
                let pair = b.access(
                    which,
                    b.literal_struct(&[wide, b.bool()]),
                    &arguments,
                    call.is_volatile(),
                );
                Rewrite::Fields(vec![convert(b.extract(pair, 0), ty), b.extract(pair, 1)])
            }),
            StoreTypedBuffer => {
                b.access(
                    which,
                    b.void(),
                    &[arguments[0], arguments[1], convert(arguments[2], wide)],
                    call.is_volatile(),
                );
                Rewrite::Erase
            }
            LoadRow8 => b.speculatively(|| {
                let row = b.intrinsic(LoadRow4, b.literal_struct(&[b.i32(); 4]), &arguments);
                let field = |index: u32| {
                    b.bitcast(b.fit(b.lshr(b.extract(row, index / 2), index % 2 * 16), 16), ty)
                };
                Rewrite::Fields((0..8).map(field).collect())
            }),
            _ => return None,
        })
    }
}
