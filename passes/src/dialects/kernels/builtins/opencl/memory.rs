//! Loads and stores of vectors and of halves, and copies by a whole group.

use super::super::Builtins;
use super::super::conversions::Rounding;
use super::Signature;
use crate::context::target::GROUPSHARED_SPACE;
use crate::dialects::math_library::each_lane;
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Type, TypeKind, Value};

impl<'a> Builtins<'a, '_> {
    pub(super) fn transfer(&self, call: Value<'a>, signature: &Signature<'_>) -> Option<Value<'a>> {
        let (b, name) = (self.b, signature.name);
        match (name, &call.arguments()[..]) {
            ("prefetch", _) => self.done(),
            ("wait_group_events", _) => self.barrier(true),
            ("async_work_group_copy", &[to, from, count, event]) => self
                .copy_in_group([to, from], [b.word(1); 2], count, signature.size?)
                .map(|()| event),
            ("async_work_group_strided_copy", &[to, from, count, stride, event])
                if stride.ty().is_int() =>
            {
                // The stride is that of the end in global memory.
                let (stride, one) = (b.fit(stride, 32), b.word(1));
                let is_gather = to.ty() == b.pointer(GROUPSHARED_SPACE);
                let strides = if is_gather { [one, stride] } else { [stride, one] };
                self.copy_in_group([to, from], strides, count, signature.size?).map(|()| event)
            }
            (_, &[index, start]) if let Some(form) = name.strip_prefix("vload") => {
                let (stored, pointer, alignment) = self.locate(form, call.ty(), index, start)?;
                let value = b.load(stored, pointer, alignment);
                Some(if stored == call.ty() { value } else { b.convert(value, call.ty()) })
            }
            (_, &[value, index, start]) if let Some(form) = name.strip_prefix("vstore") => {
                let (stored, pointer, alignment) = self.locate(form, value.ty(), index, start)?;
                let rounding = form.split('_').find_map(Rounding::named);
                let narrow =
                    |it: &[Value<'a>]| Some(self.float_to_float(it[0], b.half(), rounding));
                let value = if stored == value.ty() {
                    value
                } else {
                    each_lane(b, stored, &[value], narrow)?
                };
                Some(b.store(value, pointer, alignment))
            }
            _ => None,
        }
    }

    /// The type in memory, the address and its alignment. `form` is such as `4` or `a_half3_rtz`.
    fn locate(
        &self,
        form: &str,
        ty: Type<'a>,
        index: Value<'a>,
        start: Value<'a>,
    ) -> Option<(Type<'a>, Value<'a>, u32)> {
        let (b, holds_halves) = (self.b, form.contains("_half"));
        let fits = if holds_halves { ty.scalar().is_float() } else { ty.scalar().is_number() };
        if !fits
            || ty.scalar().kind() == TypeKind::BFloat
            || !index.ty().is_int()
            || !start.ty().is_pointer()
        {
            return None;
        }
        let stored = if holds_halves { ty.with_scalar(b.half()) } else { ty };
        let (is_aligned, lanes) = (form.starts_with('a'), ty.lane_count());
        let lanes = if is_aligned { lanes.next_power_of_two() } else { lanes };
        let alignment = b.alignment_of(stored.scalar()) * if is_aligned { lanes } else { 1 };
        Some((
            stored,
            b.in_bounds_gep(stored.scalar().array(lanes.into()), start, &[index]),
            alignment,
        ))
    }

    /// The threads take turns at the elements. Waiting for the event is then a barrier.
    fn copy_in_group(
        &self,
        ends: [Value<'a>; 2],
        strides: [Value<'a>; 2],
        count: Value<'a>,
        size: u32,
    ) -> Option<()> {
        let b = self.b;
        if !count.ty().is_int() || !ends.iter().all(|end| end.ty().is_pointer()) {
            return None;
        }
        let (first, count, element) = (self.flat_id(), b.fit(count, 32), b.i8().array(size.into()));
        b.when(b.ult(first, count), || {
            b.repeat([first], |[index]| {
                let [to, from] = [0, 1]
                    .map(|end| b.in_bounds_gep(element, ends[end], &[b.mul(index, strides[end])]));
                let copy = b.intrinsic(
                    Intrinsic::Memcpy,
                    b.void(),
                    &[to, from, b.word(size), b.bool().zero()],
                );
                (0..2).for_each(|end| b.promise_alignment(copy, end, size));
                let next = b.add(index, self.thread_count());
                ([next], b.ult(next, count))
            });
        });
        Some(())
    }
}
