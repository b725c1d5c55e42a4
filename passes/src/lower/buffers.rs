//! The ops that take a handle: loads, stores, atomics, counters and sizes.

use dxil::Kind;

use super::{Lowering, refusal};
use crate::context::op_calls::NATIVE_ATOMICS;
use crate::context::resource::HandleType;
use crate::diagnostic::{Fallible, error};
use crate::ir::Intrinsic::{self, *};
use crate::ir::prelude::*;
use crate::ir::vectors::{constant_lane, scalars_of};
use crate::ir::{BinaryOp, Inst, Rewrite, Type, Value, Values};
use dxil::ops::Opcode;

impl<'a> Lowering<'a, '_> {
    /// `None` for any other intrinsic.
    pub fn buffer_access(
        &self,
        call: Value<'a>,
        which: Intrinsic,
    ) -> Fallible<Option<Rewrite<'a>>> {
        let fits: fn(Kind) -> bool = match which {
            LoadTypedBuffer | StoreTypedBuffer => |kind| kind == Kind::TypedBuffer,
            LoadRawBuffer | StoreRawBuffer => Kind::is_raw_or_structured,
            LoadRow2 | LoadRow4 | LoadRow8 => |kind| kind == Kind::CBuffer,
            UpdateCounter => |kind| kind == Kind::StructuredBuffer,
            GetDimensionsX => |kind| kind.is_typed() || kind.is_raw_or_structured(),
            AtomicBinOp | AtomicCompareExchange => {
                |kind| (kind.is_typed() && !kind.is_multisampled()) || kind.is_raw_or_structured()
            }
            _ => return Ok(None),
        };
        let (b, ty) = (self.b, HandleType::of(call.operand(0).ty())?);
        if !fits(ty.kind) {
            return Err(error!("`{}` cannot be used on a {}", which.name(), ty.kind.name()));
        }
        let handle = self.handle(call.operand(0));
        let named = |code, overload, arguments: &[Value<'a>]| {
            self.op(call, code, overload, arguments).inspect(|&lowered| b.take_name(lowered, call))
        };
        Ok(Some(match which {
            LoadTypedBuffer | LoadRawBuffer => self.load(call, handle, ty)?,
            StoreTypedBuffer | StoreRawBuffer => self.store(call, handle, ty)?,
            UpdateCounter => {
                ty.check_writable("a counter")?;
                if !matches!(call.operand(1).as_signed(), Some(1 | -1)) {
                    return Err(error!("a counter can only step by the constant 1 or -1"));
                }
                Rewrite::With(named(Opcode::UpdateCounter, b.void(), &[handle, call.operand(1)])?)
            }
            GetDimensionsX => {
                let has_levels = ty.kind.is_texture() && !ty.kind.is_multisampled();
                let level = if has_levels { b.word(0) } else { b.i32().undef() };
                let sizes = self.op(call, Opcode::GetDimensions, b.void(), &[handle, level])?;
                Rewrite::With(b.extract(sizes, 0))
            }
            AtomicBinOp | AtomicCompareExchange => {
                let code = if which == AtomicBinOp {
                    Opcode::AtomicBinOp
                } else {
                    Opcode::AtomicCompareExchange
                };
                Rewrite::With(named(
                    code,
                    call.ty(),
                    &self.atomic_arguments(call, which, handle, ty)?,
                )?)
            }
            _ => {
                let field = call.ty().member(0);
                if call.ty().members().any(|other| other != field)
                    || call.ty().member_count() * u64::from(field.bits()) != 128
                {
                    let mismatch = "Type mismatch between intrinsic and DXIL op";
                    return Err(refusal(call.block().function(), mismatch)
                        .note("a constant buffer's row is 16 bytes of one type"));
                }
                self.retype_users(
                    call,
                    named(Opcode::CBufferLoadLegacy, field, &[handle, call.operand(1)])?,
                )?
            }
        }))
    }

    /// The handle, the index and the offset of a load or store.
    fn address_operands(
        &self,
        call: Value<'a>,
        handle: Value<'a>,
        ty: HandleType<'a>,
    ) -> Fallible<Values<'a>> {
        let offset = Some(call.operand(2))
            .filter(|offset| ty.kind != Kind::TypedBuffer && !offset.is_undefined());
        match (ty.kind, offset) {
            (Kind::RawBuffer, Some(offset)) if !offset.is_zero() => {
                Err(refusal(call.block().function(), "Element index of raw buffer must be poison"))
            }
            (Kind::StructuredBuffer, None) => Err(refusal(
                call.block().function(),
                "Element index of structured buffer may not be poison",
            )),
            (Kind::StructuredBuffer, Some(offset)) => {
                Ok(Values::from_slice(&[handle, call.operand(1), offset]))
            }
            _ => Ok(Values::from_slice(&[handle, call.operand(1), self.b.i32().undef()])),
        }
    }

    /// Before shader model 6.2, the ops for typed buffers serve all.
    fn has_raw_ops(&self, ty: HandleType<'a>) -> bool {
        ty.kind.is_raw_or_structured() && self.target.model >= Opcode::RawBufferLoad.op().since
    }

    /// The alignment that a raw load or store is sure to have. Direct3D itself demands that of
    /// its scalars, up to a word.
    fn alignment(&self, call: Value<'a>, buffer: HandleType<'a>, data: Type<'a>) -> Value<'a> {
        let in_element = call.operand(2).as_u32().unwrap_or(4);
        let address_bits = match buffer.kind {
            Kind::StructuredBuffer => buffer.size(**self.b) as u32 | in_element,
            _ => 4,
        };
        self.b.word(1 << (address_bits | (data.bits() / 8)).trailing_zeros())
    }

    fn load(
        &self,
        call: Value<'a>,
        handle: Value<'a>,
        ty: HandleType<'a>,
    ) -> Fallible<Rewrite<'a>> {
        let (b, data) = (self.b, call.ty().member(0));
        if data.lane_count() > 4 {
            return Err(refusal(
                call.block().function(),
                "Buffer load data must have at most 4 elements",
            ));
        }
        let mut arguments = self.address_operands(call, handle, ty)?;
        if self.has_raw_ops(ty) {
            arguments.extend([b.i8().mask(0..data.lane_count()), self.alignment(call, ty, data)]);
        }
        let code = if self.has_raw_ops(ty) { Opcode::RawBufferLoad } else { Opcode::BufferLoad };
        let loaded = self.op(call, code, data.scalar(), &arguments)?;
        b.take_name(loaded, call);

        let (fields, others): (Vec<_>, Vec<_>) =
            call.users().into_iter().partition(|user| matches!(user.inst(), Inst::ExtractValue(_)));
        let (values, statuses): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| field.indices() == [0]);
        let mut status = b.bool().poison();
        if !others.is_empty() || statuses.iter().any(|&status| is_read(status)) {
            status =
                self.op(call, Opcode::CheckAccessFullyMapped, b.i32(), &[b.extract(loaded, 4)])?;
        }
        statuses.into_iter().for_each(|old| b.replace(old, status));

        let read = |user| constant_lane(user).map_or(0xF, |lane| 1 << lane);
        let of_value = |value: &Value<'a>| {
            value
                .users()
                .into_iter()
                .fold(u32::from(!data.is_vector()), |all, user| all | read(user))
        };
        let used = values
            .iter()
            .fold(if others.is_empty() { 0 } else { 0xF }, |all, value| all | of_value(value));
        let lane = |lane: u32| {
            if used >> lane & 1 != 0 { b.extract(loaded, lane) } else { data.scalar().poison() }
        };
        let lanes: Values<'a> = (0..data.lane_count()).map(lane).collect();
        values.into_iter().for_each(|value| self.replace_lanes(value, &lanes));
        if others.is_empty() {
            return Ok(Rewrite::Erase);
        }
        Ok(Rewrite::With(b.assemble(call.ty(), &[b.assemble(data, &lanes), status])))
    }

    fn store(
        &self,
        call: Value<'a>,
        handle: Value<'a>,
        ty: HandleType<'a>,
    ) -> Fallible<Rewrite<'a>> {
        let (b, data) = (self.b, call.arguments()[if ty.kind.is_typed() { 2 } else { 3 }]);
        let (scalar, count) = (data.ty().scalar(), data.ty().lane_count());
        ty.check_writable("a store")?;
        if count > 4 {
            return Err(refusal(
                call.block().function(),
                "Buffer store data must have at most 4 elements",
            ));
        }
        let (mut arguments, mut lanes) =
            (self.address_operands(call, handle, ty)?, scalars_of(b, data));
        // A typed store always writes four lanes.
        lanes.resize(4, if ty.kind.is_typed() { lanes[0] } else { scalar.undef() });
        arguments.extend(lanes);
        arguments.push(b.i8().mask(0..if ty.kind.is_typed() { 4 } else { count }));
        if self.has_raw_ops(ty) {
            arguments.push(self.alignment(call, ty, scalar));
        }
        self.op(
            call,
            if self.has_raw_ops(ty) { Opcode::RawBufferStore } else { Opcode::BufferStore },
            scalar,
            &arguments,
        )?;
        Ok(Rewrite::Erase)
    }

    /// Gives an atomic op's arguments. Early forms of the intrinsics have only two coordinates.
    fn atomic_arguments(
        &self,
        call: Value<'a>,
        which: Intrinsic,
        handle: Value<'a>,
        ty: HandleType<'a>,
    ) -> Fallible<Values<'a>> {
        ty.check_atomic(self.target, call.ty().bits())?;
        let mut arguments = call.arguments();
        let (first, values) = if which == AtomicBinOp { (2, 1) } else { (1, 2) };
        if which == AtomicBinOp
            && arguments[1].as_int().is_none_or(|code| code >= NATIVE_ATOMICS.len() as u64)
        {
            return Err(error!(
                "an atomic operation's code must be a constant from 0 to {}",
                NATIVE_ATOMICS.len() - 1
            ));
        }
        if arguments.len() - first - values == 2 {
            arguments.insert(first + 2, self.b.i32().poison());
        }
        arguments[0] = handle;
        for (axis, coordinate) in arguments[first..first + 3].iter_mut().enumerate() {
            if axis >= ty.kind.coordinates() {
                *coordinate = self.b.i32().poison();
            } else if coordinate.is_undefined() {
                *coordinate = self.b.word(0);
            }
        }
        Ok(arguments)
    }
}

/// Whether a load's status is really read. The two loads of a wide element join their statuses with
/// an `and`, which does not count if it is itself unused.
fn is_read(status: Value<'_>) -> bool {
    let is_idle_join = |user: &Value<'_>| {
        matches!(user.inst(), Inst::Binary(BinaryOp::And, ..)) && !user.is_used()
    };
    !status.users().iter().all(is_idle_join)
}
