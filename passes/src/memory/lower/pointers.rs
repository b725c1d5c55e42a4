//! The address of each pointer and handle, and the integers that stand for one in a phi, in
//! memory and in a comparison.

use dxil::Kind;

use super::Lowering;
use crate::context::resource::{self, HandleType, INDEX, is_handle};
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::Step;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Inst, Intrinsic, Predicate, Rewrite, Value, Values};
use crate::memory::address::Address;
use crate::memory::alias_sets::{AliasSet, Space};
use crate::memory::objects;
use crate::memory::offset::{Offset, offset_of_step};
use crate::memory::place::leaves_texel;

impl<'a> Lowering<'a, '_> {
    /// Notes the address of an instruction that gives a pointer or a handle.
    pub(super) fn define(&mut self, instruction: Value<'a>) -> Fallible<Rewrite<'a>> {
        if let Some((_, set, _)) = self.set(instruction) {
            let address = self.b.speculatively(|| self.compute(instruction, set))?;
            self.addresses.insert(instruction, address);
            if instruction.intrinsic().is_some_and(Intrinsic::gives_resource_pointer) {
                // An intrinsic that is newer than LLVM 22 may lack the attributes that let an
                // unused call go.
                self.b.promise_purity(instruction);
            }
            if self.analysis.space_of(instruction).is_none() {
                self.b.discard_if_unused(instruction);
            }
        }
        Ok(Rewrite::Keep)
    }

    pub(super) fn address(&mut self, value: Value<'a>) -> Fallible<Address<'a>> {
        if let Some(&known) = self.addresses.get(&value) {
            return Ok(known);
        }
        match self.set(value).filter(|_| !value.is_instruction()) {
            Some((_, set, _)) => self.compute(value, set),
            None => Ok(Address::null(self.b)),
        }
    }

    pub(super) fn compute(
        &mut self,
        value: Value<'a>,
        set: &AliasSet<'a>,
    ) -> Fallible<Address<'a>> {
        let b = self.b;
        if let Some(space) = self.analysis.space_of(value) {
            let offset = self.layout.offsets.get(&value).map_or(0, |&offset| offset as i32);
            let mut address = Address {
                handle: is_handle(value).then_some(value),
                ..Address::new(b, space, offset)
            };
            if resource::is_binding_call(value) {
                address.slot = value.operand(INDEX);
            }
            return Ok(address);
        }
        Ok(match value.inst() {
            Inst::Gep(base) => {
                let (step, from) = (Step::of(**b, value), self.address(base)?);
                self.check_texel_step(&step, set, from.space)?;
                // A pointer made from an integer may be no address at all, so its integer is kept
                // exactly. The passes that imitate LLVM's assume that every offset fits 32 bits.
                let is_far = self.scope.is_everything() && step.is_far(**b);
                let is_number = from.integer.is_some()
                    || base.is_zero()
                    || (is_far && set.escapes && set.has_far_step);
                let integer =
                    if is_number { Some(step.added_to(b, self.integer(base)?)) } else { None };
                // A GEP may bring an out-of-range integer back into a space, so the space is
                // decoded again.
                let may_change_space = value.may_wrap() && !from.space.is_constant();
                match (integer, self.set(value)) {
                    (Some(integer), Some((.., encoding))) if base.is_zero() || may_change_space => {
                        encoding.unpack_pointer(b, integer)
                    }
                    _ => Address {
                        offset: from.offset.add(b, offset_of_step(b, &step, is_far)),
                        integer,
                        ..from
                    },
                }
            }
            Inst::Cast(CastOp::IntToPtr, integer) => {
                objects::check_recovered(value, set, None)?;
                self.assemble(value, &[b.fit(integer, b.bit_size_of(value.ty()))])
            }
            Inst::Cast(_, from) | Inst::Freeze(from) => {
                let from = self.address(from)?;
                Address {
                    integer: from.integer.map(|integer| b.fit(integer, b.bit_size_of(value.ty()))),
                    ..from
                }
            }
            Inst::Select(condition, yes, no) => {
                let pairs =
                    self.components(value, yes)?.into_iter().zip(self.components(value, no)?);
                self.assemble(
                    value,
                    &pairs.map(|(yes, no)| b.select(condition, yes, no)).collect::<Values<'a>>(),
                )
            }
            Inst::Phi => {
                let components: Values<'a> = self
                    .components(value, value.ty().poison())?
                    .iter()
                    .map(|p| b.phi(p.ty()))
                    .collect();
                self.phis.push((value, components.clone()));
                let block = value.block();
                b.before(*self.bodies.entry(block).or_insert_with(|| block.first_non_phi()));
                b.precise();
                self.assemble(value, &components)
            }
            Inst::Intrinsic(which) if which.gives_resource_pointer() => {
                let (handle, index) = (value.operand(0), value.arguments().get(1).copied());
                let mut address = self.address(handle)?;
                check_coordinates(HandleType::of(handle.ty())?.kind, index)?;
                match index {
                    Some(index) if HandleType::of(handle.ty())?.has_elements() => {
                        address
                            .element
                            .iter_mut()
                            .zip(b.lanes(index))
                            .for_each(|(to, from)| *to = from);
                    }
                    Some(index) => address.offset = Offset::scaled(b.extract(index, 0), 1),
                    None => {}
                }
                address
            }
            _ if set.spaces.is_empty() && !self.scope.is_everything() => Address::null(b),
            _ => return Err(error!("it cannot be told what this pointer points into")),
        })
    }

    /// Texels have no order in memory, so a GEP can only choose a lane.
    fn check_texel_step(&self, step: &Step<'a>, set: &AliasSet<'a>, space: Value<'a>) -> Fallible {
        let longest =
            step.terms.iter().map(|term| term.1).fold(step.constant.unsigned_abs(), u64::max);
        let leaves = |candidate: &Space<'a>| {
            let Space::Resource(resource) = candidate else { return false };
            HandleType::of(resource.handle.ty())
                .is_ok_and(|it| it.kind.is_texture() && longest >= it.size(**self.b))
        };
        let is_refused = match space.as_u32() {
            Some(known) => set.spaces.get(known as usize).is_some_and(leaves),
            None => set.spaces.iter().any(leaves),
        };
        if is_refused { Err(leaves_texel()) } else { Ok(()) }
    }

    /// The integers that stand for `value` where it is merged into `merged`.
    pub(super) fn components(
        &mut self,
        merged: Value<'a>,
        value: Value<'a>,
    ) -> Fallible<Values<'a>> {
        let (is_pointer, address) = (merged.ty().is_pointer(), self.address(value)?);
        Ok(match self.set(merged) {
            Some((_, set, _)) if set.escapes && is_pointer => {
                Values::from_slice(&[self.integer(value)?])
            }
            Some((.., encoding)) => encoding.components(self.b, &address, is_pointer),
            None => Values::new(),
        })
    }

    pub(super) fn assemble(&self, merged: Value<'a>, components: &[Value<'a>]) -> Address<'a> {
        match self.set(merged) {
            Some((_, set, encoding)) if set.escapes && merged.ty().is_pointer() => {
                encoding.unpack_pointer(self.b, components[0])
            }
            Some((.., encoding)) => encoding.assemble(self.b, components),
            None => Address::null(self.b),
        }
    }

    /// Gives the integer that represents a pointer or a handle in memory and in `ptrtoint`.
    pub(super) fn integer(&mut self, value: Value<'a>) -> Fallible<Value<'a>> {
        let (b, address) = (self.b, self.address(value)?);
        let bits = b.bit_size_of(value.ty());
        match (address.integer, self.set(value)) {
            (Some(integer), _) => Ok(integer),
            (_, Some((.., encoding))) if is_handle(value) => {
                Ok(b.fit(encoding.pack_handle(b, &address), bits))
            }
            (_, Some((.., encoding))) => Ok(b.fit(encoding.pack_pointer(b, &address)?, bits)),
            (_, None) => Ok(b.int_type(bits).zero()),
        }
    }

    pub(super) fn compare(
        &mut self,
        how: Predicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Fallible<Value<'a>> {
        let (b, x, y) = (self.b, self.address(left)?, self.address(right)?);
        let Some((_, _, encoding)) =
            self.set(left).or(self.set(right)).filter(|set| !set.1.escapes)
        else {
            return Ok(b.compare(how, self.integer(left)?, self.integer(right)?));
        };
        let by_position = b.compare(how, encoding.position(b, &x), encoding.position(b, &y));
        let pairs =
            encoding.components(b, &x, false).into_iter().zip(encoding.components(b, &y, false));
        let others = pairs.chain(x.element.into_iter().zip(y.element).skip(1));
        Ok(others
            .rev()
            .fold(by_position, |rest, (x, y)| b.select(b.eq(x, y), rest, b.compare(how, x, y))))
    }
}

fn check_coordinates(kind: Kind, index: Option<Value<'_>>) -> Fallible {
    let (given, wanted) = (
        index.map_or(0, |it| it.ty().lane_count() as usize),
        if kind.is_texture() { kind.coordinates() } else { 1 },
    );
    match kind {
        _ if kind.is_cube() || kind == Kind::Sampler => {
            Err(error!("there is no pointer into a {}", kind.name()))
        }
        _ if given == wanted || (given == 0 && !kind.is_texture()) => Ok(()),
        _ => {
            Err(error!("a pointer into a {} needs {wanted} coordinates, not {given}", kind.name()))
        }
    }
}
