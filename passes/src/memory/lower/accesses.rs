//! Turns each load, store and atomic operation into one on a place, with a branch for each space
//! that its pointer may be in.

use dxil::Kind;

use super::Lowering;
use crate::context::resource::{HandleType, is_handle};
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{AtomicOp, Inst, Intrinsic, Rewrite, Type, TypeKind, Value, Values};
use crate::memory::address::Address;
use crate::memory::alias_sets::{AliasSet, Space, is_tracked};
use crate::memory::arena::{self, Cells};
use crate::memory::place::{Place, Storage};
use crate::memory::{Scope, objects};

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn fence(&self, is_needed: bool) {
        if is_needed && self.scope.is_everything() {
            self.b.intrinsic(Intrinsic::AllBarrier, self.b.void(), &[]);
        }
    }

    pub(super) fn access(
        &mut self,
        instruction: Value<'a>,
        pointer: Value<'a>,
    ) -> Fallible<Rewrite<'a>> {
        let (b, inst) = (self.b, instruction.inst());
        b.precise();
        let mut operands = match inst {
            Inst::CompareExchange { new, .. } if is_tracked(new) => {
                return Err(error!("a compare-exchange of pointers is not supported")
                    .help("exchange integers"));
            }
            Inst::CompareExchange { expected, new, .. } => Values::from_slice(&[expected, new]),
            Inst::Store { value, .. } | Inst::AtomicRmw { value, .. } => {
                Values::from_slice(&[value])
            }
            _ => Values::new(),
        };
        for operand in operands.iter_mut().filter(|operand| is_tracked(**operand)) {
            *operand = self.integer(*operand)?;
        }
        let ty = if is_tracked(instruction) {
            b.int_type(b.bit_size_of(instruction.ty()))
        } else {
            instruction.ty()
        };

        let source = self.set(pointer).map(|set| set.1);
        if let Some((_, set, _)) = self.set(instruction).filter(|_| instruction.ty().is_pointer()) {
            objects::check_recovered(instruction, set, source)?;
        }
        let is_resource = |space: &Space<'a>| matches!(space, Space::Resource(_));
        if source.is_some_and(|set| set.spaces.iter().any(is_resource)) {
            self.signals |= instruction.is_atomic() || instruction.is_volatile();
            self.orders_for_other_groups |= instruction.orders_for_other_groups();
        }
        let (releases, acquires) = instruction.releases_and_acquires();
        self.fence(releases);
        let results = self.at_each_place(instruction, pointer, |place| {
            // The hardware has no atomic load or store but through an update.
            let is_atomic = instruction.is_atomic() && place.is_contended();
            Ok(match inst {
                Inst::Load(_) if is_atomic => {
                    let unchanged = b.int_type(b.bit_size_of(ty)).zero();
                    Some(b.bitcast(place.atomic_update(AtomicOp::Or, unchanged)?, ty))
                }
                Inst::Load(_) => Some(place.load(ty)?),
                Inst::AtomicRmw { op, .. } => Some(place.atomic_update(op, operands[0])?),
                Inst::CompareExchange { .. } => {
                    Some(place.compare_exchange(operands[0], operands[1])?)
                }
                _ if is_atomic => {
                    place.atomic_update(AtomicOp::Exchange, operands[0]).map(|_| None)?
                }
                _ => place.store(operands[0]).map(|()| None)?,
            })
        })?;
        self.fence(acquires);

        let Some(&result) = results.first() else { return Ok(Rewrite::Erase) };
        if let Some((.., encoding)) = self.set(instruction).filter(|_| is_tracked(instruction)) {
            let address = b.speculatively(|| match is_handle(instruction) {
                true => encoding.unpack_handle(b, b.fit(result, 32)),
                false => encoding.unpack_pointer(b, result),
            });
            self.addresses.insert(instruction, address);
            return Ok(Rewrite::Erase);
        }
        Ok(match inst {
            Inst::CompareExchange { expected, .. } => {
                Rewrite::Fields(vec![result, b.speculatively(|| b.eq(result, expected))])
            }
            _ if is_tracked(instruction) => {
                return Err(error!("a pointer is loaded from a resource"));
            }
            _ => {
                b.take_name(result, instruction);
                Rewrite::With(result)
            }
        })
    }

    /// Gives a call, for each of its pointers, a GEP to what the callee expects there.
    pub(super) fn pass_pointers(&mut self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let callee = call.called_function().expect("only direct calls are left");
        for (position, pointer) in (0..).zip(call.arguments()).filter(|row| row.1.ty().is_pointer())
        {
            let ty = callee.by_reference_type(position).ok_or_else(|| {
                error!("`{}` does not say what its pointer points to", callee.name())
                    .help("give the parameter the attribute `byref(%Type)`")
            })?;
            let typed = self.at_each_place(call, pointer, |place| match place.storage {
                Storage::Typed { .. } => place.typed_pointer(ty).map(Some),
                _ => Err(error!(
                    "a call can take only a pointer to a variable, or to a parameter with `byref`"
                )),
            })?;
            let typed = typed.first().filter(|it| !it.is_phi() && it.ty() == pointer.ty());
            self.b.set_operand(
                call,
                position,
                *typed.ok_or_else(|| error!("it cannot be told which variable this call gets"))?,
            );
        }
        Ok(Rewrite::Keep)
    }

    /// Runs `access` on whichever space the pointer is in. Gives nothing if it is in none.
    pub(super) fn at_each_place(
        &mut self,
        instruction: Value<'a>,
        pointer: Value<'a>,
        access: impl Fn(Place<'a, 'b>) -> Fallible<Option<Value<'a>>>,
    ) -> Fallible<Values<'a>> {
        let (b, address) = (self.b, self.address(pointer)?);
        let Some((number, set, _)) = self.set(pointer) else { return Ok(Values::new()) };
        let is_unread = set.spaces == [Space::Private] && !set.is_read;
        if set.spaces.is_empty() || (is_unread && self.scope.is_everything()) {
            return Ok(Values::new());
        }
        let writes = !matches!(instruction.inst(), Inst::Load(_));
        let is_possible = |space: &Space<'a>| match space {
            Space::Resource(resource) if writes => {
                HandleType::of(resource.handle.ty()).is_ok_and(|ty| ty.check_writable("").is_ok())
            }
            Space::Parameter(root) | Space::Typed(root, _) => {
                root.function().is_none_or(|it| Some(it) == instruction.function())
            }
            _ => true,
        };
        b.dispatch(
            address.space,
            &self.candidates(instruction, set, &address, is_possible)?,
            |space| {
                let storage = match set.spaces[space as usize] {
                    Space::Resource(resource) => {
                        let ty = HandleType::of(resource.handle.ty())?;
                        let is_indexable = |ty: Type<'a>| {
                            matches!(ty.kind(), TypeKind::Array(..) | TypeKind::Vector(..))
                        };
                        let trusts_offset = !self.scope.is_everything()
                            && !set.merges
                            && ty.element.contains(&is_indexable);
                        self.check_stride(ty)?;
                        Storage::Resource {
                            handle: self.handle(resource, &address)?,
                            ty,
                            element: address.element,
                            trusts_offset,
                        }
                    }
                    Space::Typed(base, ty) => {
                        let is_made_on_the_way = base.is_instruction()
                            && base.block() != base.block().function().entry();
                        if is_made_on_the_way && (set.merges || set.escapes) {
                            return Err(error!(
                                "it cannot be told which payload or record this pointer points into"
                            ));
                        }
                        Storage::Typed { base, ty }
                    }
                    _ => Storage::Cells(self.cells(number, space)?),
                };
                let (alignment, is_volatile) = (
                    if instruction.is_call() { 1 } else { instruction.alignment() },
                    instruction.is_volatile(),
                );
                let place = Place {
                    b,
                    target: self.target,
                    storage,
                    offset: address.offset,
                    alignment,
                    is_volatile,
                };
                Ok(access(place)?.into_iter().collect())
            },
        )
    }

    /// Refuses a bad stride here, where the message can name it. A later pass would blame an
    /// integer type.
    pub(super) fn check_stride(&self, ty: HandleType<'a>) -> Fallible {
        match (self.scope, ty.kind) {
            (Scope::Everything, Kind::StructuredBuffer) => ty.check(**self.b, self.target),
            _ => Ok(()),
        }
    }

    /// The spaces that an address may be in.
    pub(super) fn candidates(
        &self,
        access: Value<'a>,
        set: &AliasSet<'a>,
        address: &Address<'a>,
        is_possible: impl Fn(&Space<'a>) -> bool,
    ) -> Fallible<Vec<u32>> {
        if let Some(space) =
            address.space.as_u32().filter(|&space| (space as usize) < set.spaces.len())
        {
            return Ok(vec![space]);
        }
        if let Scope::Partial { ambiguity: Some(error), .. } = self.scope
            && set.spaces.len() > 1
        {
            return Err(error(access, set));
        }
        let possible: Vec<_> =
            (0..).zip(&set.spaces).filter(|space| is_possible(space.1)).map(|s| s.0).collect();
        Ok(if possible.is_empty() { vec![0] } else { possible })
    }

    pub(super) fn cells(&mut self, number: usize, space: u32) -> Fallible<Cells<'a>> {
        if let Some(&cells) = self.arenas.get(&(number, space)) {
            return Ok(cells);
        }
        let builder = arena::Builder {
            b: self.b,
            target: self.target,
            scope: self.scope,
            analysis: self.analysis,
            layout: &self.layout,
        };
        let cells = builder.create(number, space)?;
        self.arenas.insert((number, space), cells);
        Ok(cells)
    }
}
