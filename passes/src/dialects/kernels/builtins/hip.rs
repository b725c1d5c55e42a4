//! HIP's libraries, `__ocml_*` and `__ockl_*`, and the intrinsics of AMDGPU.

use std::f64::consts::TAU;

use super::conversions::Rounding;
use super::grid::Query;
use super::groups::{Combine, Span};
use super::waves::WARP_SIZE;
use super::{Builtins, are_alike, axis_named, is_approximate, is_word};
use crate::diagnostic::{Fallible, error};
use crate::dialects::math_library::each_lane;
use crate::ir::pointers::constant_step;
use crate::ir::prelude::*;
use crate::ir::{CastOp, Inst, Intrinsic, Rewrite, Value};

const BARRIER: &str = "llvm.amdgcn.s.barrier";

/// The fences around HIP's barrier say nothing that Direct3D's barrier does not.
pub fn fence(fence: Value<'_>) -> Rewrite<'_> {
    let is_barrier = |it: Value<'_>| {
        it.intrinsic() == Some(Intrinsic::AllBarrierSync)
            || it.called_function().is_some_and(|f| f.name() == BARRIER)
    };
    let is_beside_barrier = fence.previous().into_iter().chain(fence.next()).any(is_barrier);
    if is_beside_barrier && !fence.orders_for_other_groups() {
        Rewrite::Erase
    } else {
        Rewrite::Keep
    }
}

impl<'a> Builtins<'a, '_> {
    /// `name` is such as `native_sin_f32`.
    pub(super) fn ocml(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (name, ty) = (name.rsplit_once('_')?.0, call.ty());
        let native = name.strip_prefix("native_");
        let name = match native.unwrap_or(name) {
            "ncdf" => "normcdf",
            "ncdfinv" => "normcdfinv",
            name => name,
        };
        each_lane(self.b, ty, &call.arguments(), |scalars| match (name.split_once('_'), scalars) {
            (Some((operation, mode)), _) if let Some(rounding) = Rounding::named(mode) => {
                self.rounded_operation(operation, scalars, rounding)
            }
            (Some((verb, "f16")), &[x]) if x.ty().is_float() => Some(self.float_to_float(
                x,
                self.b.half(),
                Some(Rounding::named(verb.strip_prefix("cvt")?)?),
            )),
            (_, &[x, cosine]) if name == "sincospi" && cosine.ty().is_pointer() => {
                self.b.store(
                    self.float("cospi", &[x], false)?,
                    cosine,
                    self.b.alignment_of(x.ty()),
                );
                self.float("sinpi", &[x], false)
            }
            _ if let Some(holds) = self.test(name, scalars) => self.unsigned(holds, ty),
            _ => self.float(name, scalars, native.is_some() || is_approximate(call)),
        })
    }

    /// `name` is such as `get_local_id` or `mul_hi_u32`.
    pub(super) fn ockl(&self, call: Value<'a>, name: &str) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        if name.starts_with("get_") {
            return self.work_item(call, name);
        }
        if let ("sdot4" | "udot4", &[x, y, sum, clamps]) = (name, &arguments[..]) {
            return self.clamped_dot([x, y, sum], clamps, name == "sdot4");
        }
        let (name, suffix) = name.rsplit_once('_')?;
        let is_signed = suffix.starts_with('i');
        let value = match (name, &arguments[..]) {
            ("lane", []) => self.place_in_warp(call),
            ("activelane", []) => {
                let active = self.warp_ballot(call, b.bool().int(1));
                b.math(Intrinsic::Ctpop, &[b.and(active, self.earlier_in_warp(call))])
            }
            ("wfany", &[x]) if x.ty().is_int() => b.ne(self.warp_ballot(call, b.ne(x, 0)), 0),
            ("wfall", &[x]) if x.ty().is_int() => b.eq(self.warp_ballot(call, b.eq(x, 0)), 0),
            (_, &[x]) if let Some(how) = name.strip_prefix("wfred_") => {
                self.place_in_warp(call);
                return Some(self.combine_in_wave(
                    Combine::named(how, x.ty(), is_signed)?,
                    Span::All,
                    x,
                ));
            }
            // `__syncthreads_count` and its kin, which order buffers too.
            (_, &[x]) if let Some(how) = name.strip_prefix("wgred_") => {
                self.barrier(true);
                return Some(self.combine_in_group(
                    Combine::named(how, x.ty(), is_signed)?,
                    Span::All,
                    x,
                ));
            }
            _ => self.integer(name, &arguments, is_signed)?,
        };
        self.unsigned(value, call.ty())
    }

    /// `name` lacks its `llvm.amdgcn.`. LLVM has checked the types of the intrinsics that it knows.
    pub(super) fn amdgcn(&self, call: Value<'a>, name: &str) -> Fallible<Option<Value<'a>>> {
        if call.called_function().and_then(|it| it.intrinsic_id()).is_none() {
            return Ok(None);
        }
        // Each field has its offset and its bits.
        let each_axis = |query, start: u32, bits: u32| {
            (0..3).map(move |axis| {
                (start + axis * bits / 8, self.b.fit(self.along(query, axis), bits))
            })
        };
        let dimensions = |offset| [(offset, self.b.fit(self.dimensions(), 16))];
        let fields: Vec<_> = match name {
            "implicitarg.ptr" => each_axis(Query::GroupCount, 0, 32)
                .chain(each_axis(Query::LocalSize, 12, 16))
                // No group is partial.
                .chain(each_axis(Query::GlobalOffset, 18, 16))
                .chain(each_axis(Query::GlobalOffset, 40, 64))
                .chain(dimensions(64))
                .collect(),
            "dispatch.ptr" => each_axis(Query::LocalSize, 4, 16)
                .chain(each_axis(Query::GlobalSize, 12, 32))
                .chain(dimensions(2))
                .collect(),
            _ => return Ok(self.amdgcn_operation(call, &name.split('.').collect::<Vec<_>>())),
        };
        self.runtime_record(call, &fields).map(Some)
    }

    /// A private copy of what AMD's runtime would have written. It ends up in registers.
    fn runtime_record(&self, call: Value<'a>, fields: &[(u32, Value<'a>)]) -> Fallible<Value<'a>> {
        const BYTES: u64 = 72;
        let b = self.b;
        for user in call.users() {
            let offset = match user.inst() {
                Inst::Gep(_) => constant_step(**b, user),
                Inst::Load(_) => Some(0),
                _ => None,
            };
            let holds = |offset, &(start, value): &(u32, Value<'a>)| {
                (start..start + value.ty().bits() / 8).any(|byte| i64::from(byte) == offset)
            };
            if let Some(offset) = offset.filter(|&at| !fields.iter().any(|field| holds(at, field)))
            {
                return Err(error!(
                    "Direct3D has nothing for byte {offset} of this record of AMD's runtime"
                ));
            }
        }
        let record = b.elsewhere(|| {
            b.before(call.block().function().entry().first_non_phi());
            b.alloca(b.i64().array(BYTES / 8))
        });
        for &(offset, value) in fields {
            b.store(value, b.advance(record, offset), value.ty().bits() / 8);
        }
        Ok(b.cast(CastOp::AddressSpace, record, call.ty()))
    }

    fn amdgcn_operation(&self, call: Value<'a>, name: &[&str]) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        let read = |value, place| {
            self.place_in_warp(call);
            Some(self.read_thread(value, b.and(place, WARP_SIZE - 1)))
        };
        let of = |name, operands: &[_]| self.float(name, operands, true);
        match (name, &arguments[..]) {
            (["workitem", "id", axis], _) => Some(self.along(Query::LocalId, axis_named(axis)?)),
            (["workgroup", "id", axis], _) => Some(self.along(Query::GroupId, axis_named(axis)?)),
            (["wavefrontsize"], _) => Some(b.word(WARP_SIZE)),
            (["s", "barrier"], _) => self.barrier(true),
            (["s", "sleep" | "setprio"] | ["sched", "barrier"], _) => self.done(),
            (["wave", "barrier"], _) => {
                self.place_in_warp(call);
                self.wave_barrier()
            }
            (["ds", "bpermute"], &[address, value]) => read(value, b.lshr(address, 2)),
            (["readlane", ..], &[value, place]) if value.ty().is_number() => read(value, place),
            (["readfirstlane", ..], &[value]) if value.ty().is_number() => {
                self.place_in_warp(call);
                Some(b.math(Intrinsic::WaveReadFirstLane, &[value]))
            }
            (["ballot", _], &[condition]) => {
                self.unsigned(self.warp_ballot(call, condition), call.ty())
            }
            (["mbcnt", "lo"], &[mask, sum]) => Some(
                b.add(b.math(Intrinsic::Ctpop, &[b.and(mask, self.earlier_in_warp(call))]), sum),
            ),
            (["mbcnt", "hi"], &[_, sum]) => Some(sum),
            (["sdot4" | "udot4"], &[x, y, sum, clamps]) => {
                self.clamped_dot([x, y, sum], clamps, name == ["sdot4"])
            }
            (["exp2" | "sqrt", _], _) => of(name[0], &arguments),
            (["log", _], _) => of("log2", &arguments),
            (["rcp", _], _) => of("recip", &arguments),
            (["rsq", _], _) => of("rsqrt", &arguments),
            // These take whole turns.
            (["sin" | "cos", _], &[x]) => of(name[0], &[b.fmul(x, TAU)]),
            _ => None,
        }
    }

    fn clamped_dot(
        &self,
        operands @ [x, y, sum]: [Value<'a>; 3],
        clamps: Value<'a>,
        is_signed: bool,
    ) -> Option<Value<'a>> {
        let b = self.b;
        if !are_alike(&operands, is_word) || clamps.ty() != b.bool() {
            return None;
        }
        if clamps.is_zero() {
            return Some(self.dot_of_bytes(operands, [is_signed; 2]));
        }
        let products = self.dot_of_bytes([x, y, b.word(0)], [is_signed; 2]);
        Some(b.select(
            clamps,
            self.integer("add_sat", &[products, sum], is_signed)?,
            b.add(products, sum),
        ))
    }
}
