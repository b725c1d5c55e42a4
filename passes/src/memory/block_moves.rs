//! Turns `memcpy`, `memmove` and `memset` into loads and stores of the types that the objects declare.

use crate::context::resource::{HandleType, is_padding};
use crate::diagnostic::Outcome;
use crate::ir::pointers::{Step, chain, declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Inst, Intrinsic, Module, Rewrite, Type, TypeKind, Value};

/// A longer copy or fill becomes a loop.
const LONGEST_UNROLLED: u64 = 256;

/// Expands `memcpy`, `memmove` and `memset`, and no other intrinsic.
pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        b.rewrite_each(b.calls_in_order(Intrinsic::is_block_move), |call| Ok(block_move(b, call)))
    })
}

/// One end of a block move.
#[derive(Clone, Copy)]
struct End<'a> {
    pointer: Value<'a>,
    alignment: u32,
    /// The type of the object behind the pointer, and the pointer's offset in it. They only guide
    /// the choice of types to move.
    shape: Option<(Type<'a>, u64)>,
}

impl<'a> End<'a> {
    fn new(b: &Editor<'a>, call: Value<'a>, index: u32) -> Self {
        let (pointer, root) = (call.operand(index), root_of(call.operand(index)));
        let steps = chain(pointer).filter(|link| matches!(link.inst(), Inst::Gep(_)));
        let mut offset =
            steps.fold(0, |sum: i64, gep| sum.wrapping_add(Step::of(**b, gep).constant)) as u64;
        let mut ty = declared_type(root);
        if root.intrinsic() == Some(Intrinsic::GetPointer) {
            let resource = HandleType::of(root.operand(0).ty()).ok();
            ty = resource.map(|resource| resource.element);
            if resource.is_some_and(|resource| !resource.has_elements()) {
                offset = offset.wrapping_add(root.operand(1).as_int().unwrap_or_default());
            }
        }
        Self {
            pointer,
            alignment: call.argument_alignment(index),
            shape: ty.filter(|ty| ty.is_sized()).map(|ty| (ty, offset)),
        }
    }

    /// The scalar that the object declares at this distance, if one begins there.
    fn scalar_at(self, b: &Editor<'a>, distance: u64) -> Option<Type<'a>> {
        let (mut ty, start) = self.shape?;
        let mut offset = start.wrapping_add(distance).checked_rem(b.size_of(ty))?;
        while ty.is_aggregate() || ty.is_vector() {
            let index = match ty.kind() {
                TypeKind::Struct => b.field_at(ty, offset)?,
                _ => offset.checked_div(b.offset_of(ty, 1))?,
            };
            (ty, offset) = (ty.member(index), offset - b.offset_of(ty, index));
        }
        let is_whole_bytes = !ty.is_int() || (ty.bits() >= 16 && ty.bits().is_power_of_two());
        (offset == 0 && is_whole_bytes && !is_padding(ty)).then_some(ty)
    }

    /// The pointer and alignment of element `index`, of `size` bytes.
    fn element(self, b: &Editor<'a>, index: Value<'a>, size: u64) -> (Value<'a>, u32) {
        (b.in_bounds_gep(b.i8().array(size), self.pointer, &[index]), self.alignment_at(size))
    }

    fn byte(self, b: &Editor<'a>, distance: u64) -> (Value<'a>, u32) {
        (b.advance(self.pointer, distance), self.alignment_at(distance))
    }

    fn alignment_at(self, distance: u64) -> u32 {
        1 << (u64::from(self.alignment) | distance).trailing_zeros()
    }
}

/// A copy from `source`, or without one a fill with `byte`.
struct Move<'a, 'b> {
    b: &'b Editor<'a>,
    to: End<'a>,
    source: Option<End<'a>>,
    byte: Value<'a>,
    is_volatile: bool,
}

pub fn block_move<'a>(b: &Editor<'a>, call: Value<'a>) -> Rewrite<'a> {
    let Some(which) = call.intrinsic().filter(|&which| which.is_block_move()) else {
        return Rewrite::Keep;
    };
    let source = call.operand(1).ty().is_pointer().then(|| End::new(b, call, 1));
    let (byte, is_volatile) = (call.operand(1), !call.operand(3).is_zero());
    let job = Move { b, to: End::new(b, call, 0), source, byte, is_volatile };
    let may_overlap = which == Intrinsic::Memmove;
    match call.operand(2).as_int() {
        Some(length) if length <= LONGEST_UNROLLED => job.unrolled(length, may_overlap),
        _ => job.looped(b.fit(call.operand(2), 32), may_overlap),
    }
    Rewrite::Erase
}

impl<'a> Move<'a, '_> {
    /// The type in which to move the bytes at `distance`, of which `left` remain.
    fn piece(&self, distance: u64, left: u64) -> Type<'a> {
        let b = self.b;
        let declared = |distance| {
            self.source.into_iter().chain([self.to]).find_map(|end| end.scalar_at(b, distance))
        };
        let can_fill = |ty: &Type<'a>| self.source.is_some() || ty.is_number();
        declared(distance)
            .filter(|&ty| b.stored_size_of(ty) <= left)
            .filter(can_fill)
            .unwrap_or_else(|| {
                let size = (1..left.min(4))
                    .find(|&size| declared(distance + size).is_some())
                    .unwrap_or(left.min(4));
                b.int_type(8 << size.ilog2())
            })
    }

    fn fetch(&self, ty: Type<'a>, locate: impl Fn(End<'a>) -> (Value<'a>, u32)) -> Value<'a> {
        let b = self.b;
        match self.source.map(locate) {
            Some((pointer, alignment)) => {
                let load = b.load(ty, pointer, alignment);
                b.set_volatile(load, self.is_volatile);
                load
            }
            None => {
                let ones = b.udiv(b.int_type(ty.bits()).int(-1), 0xFF);
                b.bitcast(b.mul(b.fit(self.byte, ty.bits()), ones), ty)
            }
        }
    }

    fn unrolled(&self, length: u64, may_overlap: bool) {
        let (b, mut distance, mut delayed) = (self.b, 0, Vec::new());
        let store = |(value, distance)| {
            let (pointer, alignment) = self.to.byte(b, distance);
            b.set_volatile(b.store(value, pointer, alignment), self.is_volatile);
        };
        while distance < length {
            let ty = self.piece(distance, length - distance);
            let piece = (self.fetch(ty, |end| end.byte(b, distance)), distance);
            if may_overlap {
                delayed.push(piece)
            } else {
                store(piece)
            }
            distance += b.stored_size_of(ty);
        }
        delayed.into_iter().for_each(store);
    }

    fn looped(&self, length: Value<'a>, may_overlap: bool) {
        let b = self.b;
        let alignment =
            self.source.map_or(self.to.alignment, |source| source.alignment.min(self.to.alignment));
        let widest = if length.is_constant() { 8 } else { alignment.min(8) };
        let ty = Some(self.piece(0, widest.into())).filter(|ty| ty.is_number()).unwrap_or(b.i32());
        let size = b.stored_size_of(ty);
        let count = b.lshr(length, size.ilog2());
        let whole = (ty, b.word(0), count);
        let tail = (size > 1).then(|| (b.i8(), b.shl(count, size.ilog2()), length));
        let run = |(ty, start, end): (Type<'a>, Value<'a>, Value<'a>), is_backward: bool| {
            if start == end {
                return;
            }
            b.count(start, end, |index| {
                let index =
                    if is_backward { b.sub(b.add(start, b.sub(end, 1)), index) } else { index };
                let locate = |side: End<'a>| side.element(b, index, b.stored_size_of(ty));
                let (value, (pointer, alignment)) = (self.fetch(ty, locate), locate(self.to));
                b.set_volatile(b.store(value, pointer, alignment), self.is_volatile);
            });
        };
        let forward = || [whole].into_iter().chain(tail).for_each(|stretch| run(stretch, false));
        let Some(source) = self.source.filter(|source| may_overlap && !self.is_apart_from(*source))
        else {
            return forward();
        };
        let is_ahead = b.ugt(
            self.to.pointer,
            b.cast(CastOp::AddressSpace, source.pointer, self.to.pointer.ty()),
        );
        b.when(b.not(is_ahead), forward);
        b.when(is_ahead, || tail.into_iter().chain([whole]).for_each(|stretch| run(stretch, true)));
    }

    fn is_apart_from(&self, source: End<'a>) -> bool {
        let roots = [self.to, source].map(|end| root_of(end.pointer));
        roots[0] != roots[1] && roots.iter().all(|&root| declared_type(root).is_some())
    }
}
