//! Finds the resource behind a lowered handle.

use dxil::ops::Opcode;
use dxil::{Properties, Resource};

use super::metadata::Described;
use super::op_calls::called_op;
use crate::ir::pointers::root_of;
use crate::ir::prelude::*;
use crate::ir::{Inst, Map, TypeKind, Value};

pub struct Handles<'a, 'b> {
    described: &'b Described<'a>,
    positions: Map<Origin<'a>, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    Id { class: u32, id: u32 },
    Register { class: u32, space: u32, lower: u32 },
    Symbol(Value<'a>),
}

impl<'a, 'b> Handles<'a, 'b> {
    pub fn new(described: &'b Described<'a>) -> Self {
        let (resources, mut positions) = (&described.program.resources, Map::default());
        for (position, (resource, symbol)) in resources.iter().zip(&described.symbols).enumerate() {
            let binding = resource.binding;
            let (class, space, lower) = (binding.class as u32, binding.space, binding.lower);
            let origins =
                [Origin::Id { class, id: resource.id }, Origin::Register { class, space, lower }];
            let symbol = symbol.global.map(|global| Origin::Symbol(*global));
            positions.extend(origins.into_iter().chain(symbol).map(|origin| (origin, position)));
        }
        Self { described, positions }
    }

    /// The position of a declared resource. A handle from a heap or from a caller has none.
    pub fn position(&self, handle: Value<'a>) -> Option<usize> {
        let handle = without_annotations(handle);
        let argument = |index| handle.operands().nth(index);
        let origin = match called_op(handle)?.code {
            Opcode::CreateHandle => {
                Origin::Id { class: argument(1)?.as_u32()?, id: argument(2)?.as_u32()? }
            }
            Opcode::CreateHandleFromBinding => {
                let field = |index| argument(1)?.member(index)?.as_u32();
                Origin::Register { class: field(3)?, space: field(2)?, lower: field(0)? }
            }
            Opcode::CreateHandleForLib => match argument(1)?.inst() {
                Inst::Load(pointer) => Origin::Symbol(root_of(pointer)),
                _ => return None,
            },
            _ => return None,
        };
        self.positions.get(&origin).copied()
    }

    pub fn position_of_symbol(&self, symbol: Value<'a>) -> Option<usize> {
        self.positions.get(&Origin::Symbol(symbol)).copied()
    }

    pub fn resource(&self, handle: Value<'a>) -> Option<&'b Resource> {
        Some(&self.described.program.resources[self.position(handle)?])
    }

    /// Whether the handle is to an element of a declared array, if only of one element.
    pub fn is_array(&self, handle: Value<'a>) -> bool {
        let ty = self.position(handle).map(|position| self.described.symbols[position].ty);
        ty.is_some_and(|ty| matches!(ty.kind(), TypeKind::Array(..)))
    }

    /// What an op that takes the handle knows of its resource.
    pub fn properties(&self, handle: Value<'a>) -> Option<Properties> {
        match called_op(handle)?.code {
            Opcode::AnnotateHandle => stated_properties(handle.operands().nth(2)?),
            Opcode::CreateHandleFromBinding => None,
            _ => Some(self.resource(handle)?.properties(1)),
        }
    }
}

/// Reads the operand of an `AnnotateHandle`.
pub fn stated_properties(operand: Value<'_>) -> Option<Properties> {
    Properties::from_words([operand.member(0)?.as_u32()?, operand.member(1)?.as_u32()?])
}

pub fn without_annotations(handle: Value<'_>) -> Value<'_> {
    // Dead code may hold a call that is its own operand.
    const DEEPEST: usize = 8;
    let inner =
        |&handle: &Value<'_>| called_op(handle).is_some_and(|op| op.code == Opcode::AnnotateHandle);
    std::iter::successors(Some(handle), |it| inner(it).then(|| it.operands().nth(1))?)
        .take(DEEPEST)
        .last()
        .unwrap_or(handle)
}
