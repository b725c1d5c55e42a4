//! Intrinsics that take pointers. Leaves: plain loads, stores, atomics and GEPs in their place.

use super::arena::declared_type;
use super::offset::{Step, chain, root_of};
use crate::diagnostic::{Fallible, Outcome, error};
use crate::dxil::resource::HandleType;
use crate::ir::{
    AtomicOp, CastOp, Editor, Inst, Intrinsic, Module, Rewrite, Type, TypeKind, Value, Values,
};
use crate::resources::cbuffers::is_padding;

/// A longer copy or fill becomes a loop.
const LONGEST_UNROLLED: u64 = 256;

/// Only `memcpy`, `memmove` and `memset`.
pub fn expand_block_moves(module: &mut Module<'_>) -> Outcome {
    module.edit(|b| b.rewrite_each(b.calls_in_order(is_block_move), |call| Ok(block_move(b, call))))
}

pub fn expand_all(module: &mut Module<'_>) -> Outcome {
    if !module.view().calls_to(|which| which.name().starts_with("llvm.masked.")).is_empty() {
        module.run_stock("scalarize-masked-mem-intrin")?;
    }
    module.edit(|b| {
        use Intrinsic::*;
        super::c_library::expand_calls(b);
        let is_ours = |which| {
            let is_other =
                matches!(which, PtrMask | LoadRelative | MemsetPattern | MatrixLoad | MatrixStore);
            is_block_move(which) || is_interlocked(which) || is_other
        };
        b.rewrite_each(b.calls_in_order(is_ours), |call| {
            let at = |index| call.operand(index);
            Ok(match call.intrinsic() {
                Some(which) if is_interlocked(which) => interlocked(b, call, which)?,
                Some(PtrMask) => {
                    let bits = b.cast(CastOp::PtrToInt, at(0), at(1).ty());
                    Rewrite::With(b.cast(CastOp::IntToPtr, b.and(bits, at(1)), call.ty()))
                }
                Some(LoadRelative) => {
                    let distance = b.load(b.i32(), b.gep(b.i8(), at(0), &[at(1)]), 4);
                    Rewrite::With(b.advance(at(0), distance))
                }
                Some(MemsetPattern) => {
                    b.count(b.word(0), b.fit(at(2), 32), |index| {
                        let to = b.in_bounds_gep(at(1).ty(), at(0), &[index]);
                        b.set_volatile(b.store(at(1), to, 1), !at(3).is_zero());
                    });
                    Rewrite::Erase
                }
                Some(MatrixLoad) => {
                    let load = |pointer| {
                        let load = b.load(call.ty().scalar(), pointer, 1);
                        b.set_volatile(load, !at(2).is_zero());
                        load
                    };
                    let lanes: Values<'_> =
                        matrix_elements(b, call, call.ty(), 0).into_iter().map(load).collect();
                    Rewrite::With(b.assemble(call.ty(), &lanes))
                }
                Some(MatrixStore) => {
                    let pairs =
                        b.lanes(at(0)).into_iter().zip(matrix_elements(b, call, at(0).ty(), 1));
                    for (lane, pointer) in pairs {
                        b.set_volatile(b.store(lane, pointer, 1), !at(3).is_zero());
                    }
                    Rewrite::Erase
                }
                _ => block_move(b, call),
            })
        })
    })
}

/// From operand `first` on come the pointer, the stride, the volatile flag and the rows.
fn matrix_elements<'a>(b: &Editor<'a>, call: Value<'a>, ty: Type<'a>, first: u32) -> Values<'a> {
    let (base, stride) = (call.operand(first), call.operand(first + 1));
    let rows = call.operand(first + 3).as_u32().unwrap_or(1).max(1);
    (0..ty.lanes())
        .map(|lane| b.gep(ty.scalar(), base, &[b.add(b.mul(stride, lane / rows), lane % rows)]))
        .collect()
}

pub fn is_interlocked(which: Intrinsic) -> bool {
    which.name().starts_with("llvm.dx.interlocked.")
}

pub fn interlocked<'a>(b: &Editor<'a>, call: Value<'a>, which: Intrinsic) -> Fallible<Rewrite<'a>> {
    let op = match which {
        Intrinsic::InterlockedAdd => Some(AtomicOp::Add),
        Intrinsic::InterlockedAnd => Some(AtomicOp::And),
        Intrinsic::InterlockedOr => Some(AtomicOp::Or),
        Intrinsic::InterlockedXor => Some(AtomicOp::Xor),
        Intrinsic::InterlockedMin => Some(AtomicOp::Min),
        Intrinsic::InterlockedMax => Some(AtomicOp::Max),
        Intrinsic::InterlockedUMin => Some(AtomicOp::UMin),
        Intrinsic::InterlockedUMax => Some(AtomicOp::UMax),
        Intrinsic::InterlockedExchange => Some(AtomicOp::Exchange),
        _ => None,
    };
    let arguments = call.arguments();
    let is_number = call.ty().is_int() || (call.ty().is_float() && op == Some(AtomicOp::Exchange));
    let is_typed = arguments.first().is_some_and(|pointer| pointer.ty().is_pointer())
        && arguments[1..].iter().all(|value| value.ty() == call.ty());
    let old = match (op, &arguments[..]) {
        (Some(op), &[pointer, value]) if is_number && is_typed => b.atomic_rmw(op, pointer, value),
        (None, &[pointer, expected, new]) if is_number && is_typed => {
            b.compare_exchange(pointer, expected, new)
        }
        _ => {
            return Err(error!(
                "`{}` takes a pointer, then integers of its result's type",
                which.name()
            )
            .on(call));
        }
    };
    b.take_name(old, call);
    Ok(Rewrite::With(old))
}

pub fn is_block_move(which: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(which, Memcpy | MemcpyInline | Memmove | Memset | MemsetInline)
}

/// One end of a block move.
#[derive(Clone, Copy)]
struct End<'a> {
    pointer: Value<'a>,
    alignment: u32,
    /// The type of the object behind the pointer, and where in it the pointer is, as a hint.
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
            if resource.is_some_and(|resource| !super::address::has_elements(resource)) {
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
                TypeKind::Struct => {
                    (0..ty.member_count()).rfind(|&field| b.offset_of(ty, field) <= offset)?
                }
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

fn block_move<'a>(b: &Editor<'a>, call: Value<'a>) -> Rewrite<'a> {
    let Some(which) = call.intrinsic().filter(|&which| is_block_move(which)) else {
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
        let forward = || [whole].into_iter().chain(tail).for_each(|part| run(part, false));
        let Some(source) = self.source.filter(|source| may_overlap && !self.is_apart_from(*source))
        else {
            return forward();
        };
        let is_ahead = b.ugt(
            self.to.pointer,
            b.cast(CastOp::AddressSpace, source.pointer, self.to.pointer.ty()),
        );
        b.when(b.not(is_ahead), forward);
        b.when(is_ahead, || tail.into_iter().chain([whole]).for_each(|part| run(part, true)));
    }

    fn is_apart_from(&self, source: End<'a>) -> bool {
        let roots = [self.to, source].map(|end| root_of(end.pointer));
        roots[0] != roots[1] && roots.iter().all(|&root| declared_type(root).is_some())
    }
}
