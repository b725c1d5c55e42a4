//! What each pointer of a lowered module points to. DXIL's pointers have types, and LLVM's do not.

use crate::ir::pointers::{cell_of, constant_step, declared_type};
use crate::ir::prelude::*;
use crate::ir::{Function, Inst, Map, POINTEES, Type, TypeKind, Value, View};

/// How a pointer becomes one to another type: a GEP with these indices after the first zero, and
/// then a cast if the member there only has the right size.
pub struct Route<'a> {
    pub start: Value<'a>,
    pub from: Type<'a>,
    pub indices: Vec<u32>,
    pub member: Type<'a>,
}

pub struct Pointees<'a> {
    view: View<'a>,
    native_16_bit: bool,
    parameters: Map<Value<'a>, Option<Type<'a>>>,
}

/// The type that a function's result points to.
pub fn of_result(function: Function<'_>) -> Option<Type<'_>> {
    Some(function.function_metadata(POINTEES).first()?.as_value()?.ty())
}

/// The type in a parameter's `byref`.
pub fn stated_for(parameter: Value<'_>) -> Option<Type<'_>> {
    let function = parameter.function()?;
    function.by_reference_type(function.parameters().position(|it| it == parameter)? as u32)
}

/// Without `byref`, a parameter points to one cell, or to an array of as many as constant indices reach.
fn inferred_for<'a>(view: View<'a>, parameter: Value<'a>) -> Option<Type<'a>> {
    let (mut cell, mut length) = (view.i32(), None);
    for user in parameter.users() {
        match user.inst() {
            Inst::Store { value, .. } => cell = value.ty(),
            Inst::Gep(_) => {
                let index = user.operands().nth(2)?.as_signed().unwrap_or(0);
                cell = cell_of(user.gep_source_type());
                length = length.max(Some(index.max(0) as u64 + 1));
            }
            _ => cell = user.ty(),
        }
    }
    cell.is_number().then(|| length.map_or(cell, |length| cell.array(length)))
}

/// Whether a GEP indexes a parameter that has no `byref`. Its array is then the inferred one.
pub fn indexes_open_array(gep: Value<'_>) -> bool {
    let base = gep.operand(0);
    base.kind() == crate::ir::ValueKind::Argument
        && stated_for(base).is_none()
        && gep.operand_count() == 3
}

/// The type of the member that a GEP leads to.
pub fn of_gep(gep: Value<'_>) -> Type<'_> {
    gep.operands()
        .skip(2)
        .fold(gep.gep_source_type(), |ty, index| ty.member(index.as_int().unwrap_or(0)))
}

impl<'a> Pointees<'a> {
    pub fn new(view: View<'a>, native_16_bit: bool) -> Self {
        Self { view, native_16_bit, parameters: Map::default() }
    }

    pub fn of(&mut self, pointer: Value<'a>) -> Option<Type<'a>> {
        match pointer.inst() {
            Inst::Gep(_) if pointer.is_instruction() => Some(of_gep(pointer)),
            Inst::Call(callee) => of_result(callee.as_function()?),
            _ if pointer.kind() == crate::ir::ValueKind::Argument => {
                let view = self.view;
                *self
                    .parameters
                    .entry(pointer)
                    .or_insert_with(|| stated_for(pointer).or_else(|| inferred_for(view, pointer)))
            }
            _ => declared_type(pointer),
        }
    }

    /// `None` if DXIL cannot see what the pointer points to as a `wanted`.
    pub fn route(&mut self, pointer: Value<'a>, wanted: Type<'a>) -> Option<Route<'a>> {
        let (mut start, mut offset) = (pointer, 0_i64);
        while let (true, Inst::Gep(base)) = (start.is_constant(), start.inst()) {
            (start, offset) = (base, offset.checked_add(constant_step(self.view, start)?)?);
        }
        let (from, mut offset) = (self.of(start)?, u64::try_from(offset).ok()?);
        let (mut member, mut indices, mut same_size) = (from, Vec::new(), None);
        while !(offset == 0 && member == wanted) {
            if offset == 0
                && wanted.is_sized()
                && self.size_in_dxil(member) == self.size_in_dxil(wanted)
            {
                same_size = Some((indices.len(), member));
            }
            let Some(index) = member_at(self.view, member, offset) else {
                let (depth, member) = same_size?;
                indices.truncate(depth);
                return Some(Route { start, from, indices, member });
            };
            (member, offset) = (member.member(index), offset - self.view.offset_of(member, index));
            indices.push(index.try_into().ok()?);
        }
        Some(Route { start, from, indices, member })
    }

    /// The size that DXIL's own data layout gives to a type.
    pub fn size_in_dxil(&self, ty: Type<'a>) -> u64 {
        self.layout_in_dxil(ty).0
    }

    /// A vector is laid out as an array, and without native 16-bit types no number is below a word.
    fn layout_in_dxil(&self, ty: Type<'a>) -> (u64, u64) {
        match ty.kind() {
            TypeKind::Struct => {
                let place = |(end, most): (u64, u64), (size, alignment): (u64, u64)| {
                    (end.next_multiple_of(alignment) + size, most.max(alignment))
                };
                let layouts = ty.members().map(|field| self.layout_in_dxil(field));
                let (end, alignment) = layouts
                    .map(|it| (it.0, if ty.is_packed() { 1 } else { it.1 }))
                    .fold((0, 1), place);
                (end.next_multiple_of(alignment), alignment)
            }
            TypeKind::Array(..) | TypeKind::Vector(..) => {
                let (size, alignment) = self.layout_in_dxil(ty.member(0));
                (size.saturating_mul(ty.member_count()).min(1 << 40), alignment)
            }
            _ if ty.bits() == 64 => (8, 8),
            _ if ty.bits() == 16 && self.native_16_bit => (2, 2),
            _ => (4, 4),
        }
    }
}

/// The index of the field, element or lane that holds a byte.
fn member_at<'a>(view: View<'a>, ty: Type<'a>, offset: u64) -> Option<u64> {
    match ty.kind() {
        TypeKind::Struct => (0..ty.member_count()).find(|&index| {
            offset
                .checked_sub(view.offset_of(ty, index))
                .is_some_and(|rest| rest < view.size_of(ty.member(index)))
        }),
        // An array of no elements is one of resources, without a bound.
        TypeKind::Array(_, 0) => offset.checked_div(view.offset_of(ty, 1)),
        TypeKind::Array(..) | TypeKind::Vector(..) => {
            offset.checked_div(view.offset_of(ty, 1)).filter(|&index| index < ty.member_count())
        }
        _ => None,
    }
}
