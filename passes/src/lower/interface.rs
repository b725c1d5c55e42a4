//! What the code reads and writes of its signatures.

use dxil::ops::{Effects, Opcode, Role};
use dxil::signature::{Element, Side};
use dxil::{Entry, Stage};

use crate::context::metadata::Described;
use crate::context::op_calls::called_op;
use crate::ir::{Function, Value};

/// A call that reads or writes one column of an element.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub code: Opcode,
    pub side: Side,
    pub element: usize,
    pub row: Value<'a>,
    pub column: u32,
    pub stored: Option<Value<'a>>,
}

impl<'a> Access<'a> {
    /// `None` also for a call that names no column of the entry's signatures.
    pub fn of(call: Value<'a>, entry: &Entry) -> Option<Self> {
        let op = called_op(call)?;
        let Role::Element(side) = op.family.operands.first()?.role else { return None };
        let argument = |index| call.operands().nth(index);
        // What the hull shader gave is a domain shader's input.
        let side = if (entry.stage, side) == (Stage::Domain, Side::Output)
            && !op.effects.contains(Effects::WRITES)
        {
            Side::Input
        } else {
            side
        };
        let (element, column) = (argument(1)?.as_u32()? as usize, argument(3)?.as_u32()?);
        let stored = argument(4).filter(|_| op.effects.contains(Effects::WRITES));
        (column < entry.signatures[side].get(element)?.columns).then_some(Self {
            code: op.code,
            side,
            element,
            row: argument(2)?,
            column,
            stored,
        })
    }

    pub fn element<'e>(&self, entry: &'e Entry) -> &'e Element {
        &entry.signatures[self.side][self.element]
    }

    /// The numbers, in the whole signature, of the scalars that it may reach.
    pub fn scalars(&self, entry: &Entry) -> Vec<u32> {
        let (element, known) = (self.element(entry), self.row.as_u32());
        let rows = (0..element.rows()).filter(|&row| known.is_none_or(|known| known == row));
        rows.filter_map(|row| element.scalar(row, self.column)).collect()
    }
}

/// Sets the masks of a shader's elements. Those of a library's are left for its linker.
pub fn mark_columns(described: &mut Described<'_>) {
    let functions: Vec<_> = described.shader_functions().map(|row| row.0).collect();
    let program = &mut described.program;
    let ([entry], false) = (&mut program.entries[..], program.stage == Stage::Library) else {
        return;
    };
    if !entry.signatures.is_empty() {
        mark_in(entry, functions);
    }
    entry
        .signatures
        .0
        .iter_mut()
        .flatten()
        .filter(|_| program.validator < 5)
        .for_each(|element| element.used = 0);
}

pub fn mark_in<'a>(entry: &mut Entry, functions: impl IntoIterator<Item = Function<'a>>) {
    entry
        .signatures
        .0
        .iter_mut()
        .flatten()
        .for_each(|element| (element.used, element.indexed) = (0, 0));
    for call in functions.into_iter().flat_map(|function| function.instructions()) {
        // DXC counts neither the ops that evaluate an input, nor a read of the stage's own outputs.
        let is_counted = |it: &Access<'_>| {
            it.stored.is_some() || matches!(it.code, Opcode::LoadInput | Opcode::LoadPatchConstant)
        };
        let Some(access) = Access::of(call, entry).filter(is_counted) else { continue };
        let element = &mut entry.signatures[access.side][access.element];
        element.used |= 1 << access.column;
        element.indexed |= u32::from(access.row.as_u32().is_none()) << access.column;
    }
}
