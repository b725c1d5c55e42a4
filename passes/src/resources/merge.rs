//! Merges neighbouring accesses to one element of a structured buffer into one of up to four lanes.
//! Needs: scalar code, in which equal handles and indices are the same value.

use dxil::{Class, Kind};

use crate::context::resource::HandleType;
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::vectors::{lane_uses, scalars_of};
use crate::ir::{Block, Editor, Inst, Intrinsic, Module, Type, Value, Values};

/// The most groups that are open at once. It bounds the search, and how far an access moves.
const MOST_OPEN: usize = 16;

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        b.functions().flat_map(|function| function.blocks()).for_each(|block| merge_in(b, block));
        Ok(())
    })
}

/// Accesses that can become one.
struct Group<'a> {
    is_store: bool,
    is_read_only: bool,
    handle: Value<'a>,
    index: Value<'a>,
    scalar: Type<'a>,
    bytes: std::ops::Range<u32>,
    /// Each call with its offset, in the order of the code.
    calls: Vec<(u32, Value<'a>)>,
}

fn merge_in<'a>(b: &Editor<'a>, block: Block<'a>) {
    let (mut open, mut closed): (Vec<Group<'a>>, Vec<Group<'a>>) = (Vec::new(), Vec::new());
    for call in block.instructions().filter(|instruction| instruction.is_call()) {
        let Some(access) = Group::of(call) else {
            if may_touch_writable_buffer(call) {
                closed.extend(open.extract_if(.., |group| !group.is_read_only));
            }
            continue;
        };
        closed.extend(open.extract_if(.., |group| group.must_stay_before(&access)));
        // A load moves up to its group, which it must not do past a store that it depends on.
        if access.is_store {
            closed.extend(open.extract_if(.., |group| !group.is_store && !group.is_read_only));
        }
        match open.iter_mut().find(|group| group.can_take(&access)) {
            Some(group) => {
                group.bytes = group.span_with(&access);
                group.calls.extend(access.calls);
            }
            None => open.push(access),
        }
        if open.len() > MOST_OPEN {
            closed.push(open.remove(0));
        }
    }
    closed.extend(open);
    // Merge the loads first, so that the merged stores use the new loaded values.
    closed.iter().filter(|group| !group.is_store).for_each(|group| group.merge_loads(b));
    closed.iter().filter(|group| group.is_store).for_each(|group| group.merge_stores(b));
}

fn may_touch_writable_buffer(call: Value<'_>) -> bool {
    let is_writable = |argument: &Value<'_>| {
        argument.ty().is_target()
            && HandleType::of(argument.ty()).is_ok_and(|ty| ty.class == Class::Uav)
    };
    // An import that only reads memory can still read a buffer.
    call.intrinsic().is_none() || !call.is_removable() || call.arguments().iter().any(is_writable)
}

impl<'a> Group<'a> {
    fn of(call: Value<'a>) -> Option<Self> {
        let (is_store, ty) = match call.inst() {
            _ if call.is_volatile() => return None,
            Inst::Intrinsic(Intrinsic::StoreRawBuffer) => (true, call.operand(3).ty()),
            Inst::Intrinsic(Intrinsic::LoadRawBuffer) => {
                (false, lane_uses(call).map(|_| call.ty().member(0))?)
            }
            _ => return None,
        };
        let (handle, index, offset) = (call.operand(0), call.operand(1), call.operand(2).as_u32()?);
        let handle_type =
            HandleType::of(handle.ty()).ok().filter(|ty| ty.kind == Kind::StructuredBuffer)?;
        let bytes = offset..offset.checked_add(ty.lane_count() * ty.bits() / 8)?;
        let (is_read_only, calls) = (handle_type.class != Class::Uav, vec![(offset, call)]);
        let group =
            Self { is_store, is_read_only, handle, index, scalar: ty.scalar(), bytes, calls };
        (ty.bits() >= 16 && offset % group.lane_size() == 0).then_some(group)
    }

    fn lane_size(&self) -> u32 {
        self.scalar.bits() / 8
    }

    fn span_with(&self, other: &Self) -> std::ops::Range<u32> {
        self.bytes.start.min(other.bytes.start)..self.bytes.end.max(other.bytes.end)
    }

    /// Whether this group of stores cannot move down past a later access.
    fn must_stay_before(&self, later: &Self) -> bool {
        let is_apart = if self.index == later.index {
            self.bytes.end <= later.bytes.start || later.bytes.end <= self.bytes.start
        } else {
            self.index.as_int().is_some() && later.index.as_int().is_some()
        };
        self.is_store && !later.is_read_only && !(self.handle == later.handle && is_apart)
    }

    fn can_take(&self, other: &Self) -> bool {
        let span = self.span_with(other).len();
        let key = |group: &Self| (group.is_store, group.handle, group.index, group.scalar);
        // A store cannot skip a lane.
        let is_gapless = span == self.bytes.len() + other.bytes.len();
        key(self) == key(other)
            && span <= 4 * self.lane_size() as usize
            && (is_gapless || !self.is_store)
    }

    fn merged_type(&self) -> Type<'a> {
        self.scalar.repeated(self.bytes.len() as u32 / self.lane_size())
    }

    fn merge_loads(&self, b: &Editor<'a>) {
        let [(_, first), _, ..] = self.calls[..] else { return };
        b.before(first);
        let result = b.literal_struct(&[self.merged_type(), b.bool()]);
        // The index may itself have been loaded, and replaced since.
        let arguments = [first.operand(0), first.operand(1), b.word(self.bytes.start)];
        let data = b.extract(b.intrinsic(Intrinsic::LoadRawBuffer, result, &arguments), 0);
        let lanes = b.speculatively(|| b.lanes(data));
        for &(offset, call) in &self.calls {
            let skipped = (offset - self.bytes.start) / self.lane_size();
            for (lane, user) in lane_uses(call).into_iter().flatten() {
                b.replace(user, lanes[(skipped + lane) as usize]);
            }
            call.users().into_iter().chain([call]).for_each(|unused| b.erase(unused));
        }
    }

    fn merge_stores(&self, b: &Editor<'a>) {
        let [_, .., (_, last)] = self.calls[..] else { return };
        b.before(last);
        let mut calls = self.calls.clone();
        calls.sort_by_key(|call| call.0);
        let lanes: Values<'a> =
            calls.iter().flat_map(|(_, call)| scalars_of(b, call.operand(3))).collect();
        let data = b.assemble(self.merged_type(), &lanes);
        let arguments = [last.operand(0), last.operand(1), b.word(self.bytes.start), data];
        b.intrinsic(Intrinsic::StoreRawBuffer, b.void(), &arguments);
        calls.into_iter().for_each(|(_, call)| b.erase(call));
    }
}
