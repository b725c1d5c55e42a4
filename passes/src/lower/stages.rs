//! The ops that read a stage's inputs and write its outputs.

use std::collections::hash_map::Entry;

use dxil::ComponentType;
use dxil::ops::Opcode;
use dxil::signature::{Semantic, Side};

use super::Lowering;
use crate::context::semantics::{self, Columns};
use crate::context::target::MINIMUM_PRECISION_FLAG;
use crate::diagnostic::{Fallible, error};
use crate::ir::vectors::scalars_of;
use crate::ir::{Rewrite, Type, Value, Values};

impl<'a> Lowering<'a, '_> {
    pub fn load_input(&self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, columns) = (self.b, self.columns(call, Side::Input)?);
        let lane = |lane: u32| {
            let column = b.i8().int((columns.first + lane).into());
            let operands = [b.word(columns.ids.start), columns.row, column, b.i32().undef()];
            let loaded = match columns.semantic {
                Semantic::SampleIndex => self.op(call, Opcode::SampleIndex, b.i32(), &[])?,
                _ => self.op(call, Opcode::LoadInput, columns.ty, &operands)?,
            };
            // An input that nothing uses must not count as read.
            b.promise_purity(loaded);
            Ok(self.resized(loaded, call.ty().scalar(), columns.component_type))
        };
        let lanes: Fallible<Values<'a>> =
            b.speculatively(|| (0..call.ty().lane_count()).map(lane).collect());
        self.replace_lanes(call, &lanes?);
        Ok(Rewrite::Erase)
    }

    pub fn store_output(&self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, columns) = (self.b, self.columns(call, Side::Output)?);
        let resize = |lane| self.resized(lane, columns.ty, columns.component_type);
        let lanes: Values<'a> = scalars_of(b, call.operand(3)).into_iter().map(resize).collect();
        let store = |id, row| {
            for (column, &lane) in (columns.first..).zip(&lanes) {
                let operands = [b.word(id), row, b.i8().int(column.into()), lane];
                self.op(call, Opcode::StoreOutput, columns.ty, &operands)?;
            }
            Fallible::Ok(Values::new())
        };
        // Each row of an array of targets is an element, which an op names by a constant.
        match columns.ids.len() as u32 {
            1 => store(columns.ids.start, columns.row)?,
            rows => b.dispatch(columns.row, &Vec::from_iter(0..rows), |row| {
                store(columns.ids.start + row, b.word(0))
            })?,
        };
        Ok(Rewrite::Erase)
    }

    /// Without native 16-bit types, the code has a 16-bit element in 32 bits.
    fn resized(&self, value: Value<'a>, to: Type<'a>, element: ComponentType) -> Value<'a> {
        match to.is_float() {
            true => self.b.convert(value, to),
            false => self.b.resize(value, to.bits(), element == ComponentType::I16),
        }
    }

    fn columns(&self, call: Value<'a>, side: Side) -> Fallible<Columns<'a>> {
        let (b, function, mut interfaces) =
            (self.b, call.block().function(), self.interfaces.borrow_mut());
        let interface = match interfaces.entry(function) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(
                semantics::read(&self.listed, self.target, function)?
                    .ok_or_else(|| error!("only an entry point has inputs and outputs"))?,
            ),
        };
        let columns = interface.columns(**b, self.target, call, side)?;
        if columns.ty.bits() == 16 && !self.target.native_16_bit {
            b.set_module_flag(MINIMUM_PRECISION_FLAG);
        }
        Ok(columns)
    }
}
