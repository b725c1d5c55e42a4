//! The calls that take a handle. Each gets one that comes straight from its binding.

use dxil::Kind;

use super::Lowering;
use crate::context::resource::{self, HandleType, INDEX, is_handle};
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Rewrite, Value, Values};
use crate::memory::address::Address;
use crate::memory::alias_sets::{self, Space};
use crate::memory::offset::Offset;
use crate::memory::place::{Place, Storage};

impl<'a> Lowering<'a, '_> {
    /// A handle that comes straight from its binding.
    pub(super) fn handle(
        &self,
        resource: alias_sets::Resource<'a>,
        address: &Address<'a>,
    ) -> Fallible<Value<'a>> {
        let b = self.b;
        if address.handle.is_some() || !resource::is_binding_call(resource.handle) {
            return Ok(address.handle.unwrap_or(resource.handle));
        }
        resource::constant_operands(resource.handle)?;
        let index = match resource.handle.operand(INDEX) {
            // Threads may choose different elements, even if each index alone is uniform.
            _ if resource.is_indexed && self.scope.is_everything() => {
                b.math(Intrinsic::NonUniformIndex, &[address.slot])
            }
            _ if resource.is_indexed => address.slot,
            index if index.is_constant() => index,
            _ => b.word(0),
        };
        let handle = b.copy(resource.handle);
        b.set_operand(handle, INDEX, index);
        Ok(handle)
    }

    /// Lowers an intrinsic whose first operand is a handle. Its second may be a sampler.
    pub(super) fn use_handles(&mut self, call: Value<'a>) -> Fallible<Rewrite<'a>> {
        let handles = call.arguments().into_iter().take(2).take_while(|&it| is_handle(it));
        let handles = handles
            .map(|handle| Ok((handle, self.address(handle)?)))
            .collect::<Fallible<Vec<_>>>()?;
        let is_irregular = self.scope.is_everything() && self.has_irregular_data(call);
        if handles.iter().all(|(_, address)| address.handle.is_some()) && !is_irregular {
            return Ok(Rewrite::Keep);
        }
        let results = self.with_each_binding(call, &handles, &[], is_irregular)?;
        results.iter().for_each(|&result| self.b.take_name(result, call));
        Ok(results.first().map_or(Rewrite::Erase, |&result| Rewrite::With(result)))
    }

    /// Makes the call once for each resource that its handles may be. `bound` has the first few.
    fn with_each_binding(
        &self,
        call: Value<'a>,
        handles: &[(Value<'a>, Address<'a>)],
        bound: &[Value<'a>],
        is_irregular: bool,
    ) -> Fallible<Values<'a>> {
        let b = self.b;
        let Some(&(handle, address)) = handles.get(bound.len()) else {
            if is_irregular {
                return Ok(self.move_irregular_data(call, bound[0])?.into_iter().collect());
            }
            let copy = b.copy(call);
            (0..).zip(bound).for_each(|(position, &handle)| b.set_operand(copy, position, handle));
            return Ok(Some(copy).filter(|copy| !copy.ty().is_void()).into_iter().collect());
        };
        let fits =
            |space: &Space<'a>| matches!(space, Space::Resource(r) if r.handle.ty() == handle.ty());
        let unbound = || error!("this handle is never bound to a resource");
        let (_, set, _) =
            self.set(handle).filter(|set| set.1.spaces.iter().any(fits)).ok_or_else(unbound)?;
        let resource = |space: u32| match set.spaces.get(space as usize).filter(|space| fits(space))
        {
            Some(&Space::Resource(resource)) => Ok(resource),
            _ => Err(unbound()),
        };
        let run = |space, address: &Address<'a>| {
            let bound = [bound, &[self.handle(resource(space)?, address)?]].concat();
            self.with_each_binding(call, handles, &bound, is_irregular)
        };
        let spaces = self.candidates(call, set, &address, fits)?;
        if spaces.len() == 1 || !call.intrinsic().is_some_and(Intrinsic::takes_derivatives) {
            return b.dispatch(address.space, &spaces, |space| run(space, &address));
        }
        // A branch would part the threads of a quad, so every thread samples every resource.
        let mut chosen = None;
        for &space in &spaces {
            if resource::is_from_heap(resource(space)?.handle) {
                return Err(error!("a sample with derivatives cannot choose between a heap's resource and a bound one")
                    .help("take both from the heap, or sample with a level or with gradients"));
            }
            let is_chosen = b.eq(address.space, space);
            let slot = b.speculatively(|| b.select(is_chosen, address.slot, 0));
            let result = run(space, &Address { slot, ..address })?[0];
            chosen = Some(chosen.map_or(result, |other| b.select(is_chosen, result, other)));
        }
        Ok(chosen.into_iter().collect())
    }

    /// Whether a raw load or store moves what no single op does.
    pub(super) fn has_irregular_data(&self, call: Value<'a>) -> bool {
        let ty = match call.intrinsic() {
            Some(Intrinsic::LoadRawBuffer) => call.ty().member(0),
            Some(Intrinsic::StoreRawBuffer) => call.operand(3).ty(),
            _ => return false,
        };
        let is_data = ty.is_sized() && !ty.contains(&|ty| ty.is_pointer() || ty.is_target());
        let leaves_element = || {
            let buffer = HandleType::of(call.operand(0).ty()).ok()?;
            let end = call.operand(2).as_int()? + u64::from(ty.lane_count() * ty.bits() / 8);
            Some(buffer.kind == Kind::StructuredBuffer && end > buffer.size(**self.b))
        };
        let has_no_op = ty.lane_count() > 4 || ty.bits() == 1 || !self.target.has_type(ty.scalar());
        is_data && (has_no_op || leaves_element() == Some(true))
    }

    pub(super) fn move_irregular_data(
        &self,
        call: Value<'a>,
        handle: Value<'a>,
    ) -> Fallible<Option<Value<'a>>> {
        let (b, ty) = (self.b, HandleType::of(handle.ty())?);
        if !ty.kind.is_raw_or_structured() {
            return Err(error!(
                "a raw access needs a raw or structured buffer, not a {}",
                ty.kind.name()
            ));
        }
        let (index, offset) = (call.operand(1), call.operand(2));
        let data = if call.ty().is_void() { call.operand(3).ty() } else { call.ty().member(0) };
        self.check_stride(ty)?;
        let storage = Storage::Resource { handle, ty, element: [index; 3], trusts_offset: false };
        let offset = Offset::scaled(if ty.has_elements() { offset } else { index }, 1);
        let alignment =
            b.alignment_of(data.scalar()).min(b.stored_size_of(data) as u32).clamp(1, 4);
        let place = Place {
            b,
            target: self.target,
            storage,
            offset,
            alignment,
            is_volatile: call.is_volatile(),
        };
        if call.ty().is_void() {
            return place.store(call.operand(3)).map(|()| None);
        }
        let value = place.load(data)?;
        let status = b.speculatively(|| {
            let [index, offset, _] = place.enclosing_unit(place.unit()).0.coordinates();
            let result = b.literal_struct(&[b.int_type(8 * place.unit()), b.bool()]);
            b.extract(b.intrinsic(Intrinsic::LoadRawBuffer, result, &[handle, index, offset]), 1)
        });
        Ok(Some(b.assemble(call.ty(), &[value, status])))
    }
}
