//! The ops that read a stage's inputs and write its outputs.

use dxil::ops::Opcode;
use dxil::signature::{Element, Semantic, Side};

use super::Lowering;
use crate::context::semantics::{self, Interface};
use crate::context::target::MINIMUM_PRECISION_FLAG;
use crate::diagnostic::{Fallible, error};
use crate::ir::vectors::scalars_of;
use crate::ir::{Rewrite, Type, Value, Values};

/// The columns that a call names.
struct Columns<'a> {
    id: Value<'a>,
    row: Value<'a>,
    first: u32,
    /// The type that the op moves.
    ty: Type<'a>,
    semantic: Semantic,
}

impl<'a> Lowering<'a, '_> {
    pub fn load_input(&self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, columns) = (self.b, self.columns(call, Side::Input, call.ty())?);
        let lane = |lane: u32| {
            let operands = [
                columns.id,
                columns.row,
                b.i8().int((columns.first + lane).into()),
                b.i32().undef(),
            ];
            let loaded = match columns.semantic {
                Semantic::SampleIndex => self.op(call, Opcode::SampleIndex, b.i32(), &[])?,
                _ => self.op(call, Opcode::LoadInput, columns.ty, &operands)?,
            };
            // An input that nothing uses must not count as read.
            b.promise_purity(loaded);
            Ok(self.resized(loaded, call.ty().scalar()))
        };
        let lanes: Fallible<Values<'a>> =
            b.speculatively(|| (0..call.ty().lane_count()).map(lane).collect());
        self.replace_lanes(call, &lanes?);
        Ok(Rewrite::Erase)
    }

    pub fn store_output(&self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, columns) = (self.b, self.columns(call, Side::Output, call.operand(3).ty())?);
        for (column, lane) in (columns.first..).zip(scalars_of(b, call.operand(3))) {
            let operands = [
                columns.id,
                columns.row,
                b.i8().int(column.into()),
                self.resized(lane, columns.ty),
            ];
            self.op(call, Opcode::StoreOutput, columns.ty, &operands)?;
        }
        Ok(Rewrite::Erase)
    }

    /// Without native 16-bit types, the code has a 16-bit element in 32 bits.
    fn resized(&self, value: Value<'a>, to: Type<'a>) -> Value<'a> {
        if to.is_float() { self.b.convert(value, to) } else { self.b.fit(value, to.bits()) }
    }

    fn columns(&self, call: Value<'a>, side: Side, moved: Type<'a>) -> Fallible<Columns<'a>> {
        let (b, function, mut interfaces) =
            (self.b, call.block().function(), self.interfaces.borrow_mut());
        if !interfaces.contains_key(&function) {
            let interface = semantics::read(**b, self.target, function)?;
            interfaces.insert(
                function,
                interface.ok_or_else(|| error!("only an entry point has inputs and outputs"))?,
            );
        }
        let Interface { entry, output_ids } = &interfaces[&function];
        let unknown = || {
            error!(
                "this call must name an {} of `!dx.semantic.signatures` by a constant id",
                side.name()
            )
        };
        let (mut id, mut row) = (call.operand(0).as_u32().ok_or_else(unknown)?, call.operand(1));
        if side == Side::Output {
            let ids = output_ids.get(id as usize).ok_or_else(unknown)?;
            id = ids.start;
            if ids.len() > 1 {
                let target = row.as_u32().filter(|&it| (it as usize) < ids.len());
                (id, row) = (
                    id + target.ok_or_else(|| {
                        error!("an array of render targets needs a constant row inside it")
                    })?,
                    b.word(0),
                );
            }
        }
        let element: &Element = entry.signatures[side].get(id as usize).ok_or_else(unknown)?;
        let blame = |rule: String| error!("the {} `{}` {rule}", side.name(), element.label());
        let first =
            call.operand(2).as_u32().filter(|first| first + moved.lane_count() <= element.columns);
        let first = first.ok_or_else(|| {
            blame(format!(
                "has {} columns, and this call must name some of them by a constant",
                element.columns
            ))
        })?;
        if row.as_int().is_some_and(|row| row >= element.rows().into()) {
            return Err(blame(format!("has only {} rows", element.rows())));
        }
        let is_emulated = element.ty.bits() == 16 && !self.target.native_16_bit;
        let ty = match (element.ty.is_float(), element.ty.bits()) {
            (true, 16) => b.half(),
            (true, 32) => b.float(),
            (false, bits @ (16 | 32)) => b.int_type(bits),
            _ => return Err(blame("has 64 bits, which no stage can pass; pass two words".into())),
        };
        if ty.is_float() != moved.scalar().is_float()
            || (moved.bits() != ty.bits() && !(is_emulated && moved.bits() == 32))
        {
            return Err(blame(format!("holds `{ty}`, not `{}`", moved.scalar())));
        }
        if is_emulated {
            b.set_module_flag(MINIMUM_PRECISION_FLAG);
        }
        let row = if element.rows() == 1 { b.word(0) } else { row };
        Ok(Columns { id: b.word(id), row, first, ty, semantic: element.semantic })
    }
}
