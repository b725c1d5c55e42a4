//! The built-in functions of OpenCL C, by their mangled names.

mod ballots;
mod collectives;
mod memory;
mod signature;
mod vectors;

pub use signature::Signature;

use super::atomics::{names_buffers, names_device};
use super::conversions::{Conversion, Number, Rounding};
use super::{Builtins, are_alike, is_approximate};
use crate::dialects::math_library::each_lane;
use crate::ir::Value;

impl<'a> Builtins<'a, '_> {
    pub(super) fn opencl(&self, call: Value<'a>, symbol: &str) -> Option<Value<'a>> {
        let signature @ Signature { name, is_signed, .. } = Signature::of(symbol)?;
        let after = |prefix| name.strip_prefix(prefix);
        match (name, &call.arguments()[..]) {
            ("barrier" | "work_group_barrier", &[flags, ref scope @ ..]) => {
                let is_for_device = !scope.is_empty() && names_device(scope.first());
                if is_for_device && names_buffers(flags) {
                    self.fence(true);
                }
                self.barrier(names_buffers(flags))
            }
            // Before OpenCL 2.0 this was how groups ordered their accesses for each other.
            ("mem_fence" | "read_mem_fence" | "write_mem_fence", &[flags]) => {
                self.fence(names_buffers(flags))
            }
            ("atomic_work_item_fence", &[flags, order, scope]) => {
                self.ordered_fence([flags, order, scope])
            }
            _ if let Some(name) = after("atomic_").or(after("atom_")) => {
                self.atomic(call, name, is_signed)
            }
            _ if let Some(name) = after("convert_") => {
                self.opencl_conversion(call, name, is_signed)
            }
            _ if let Some(name) = after("work_group_") => self.work_group(call, name, is_signed),
            (_, [x, ..]) if name.starts_with("dot") && x.ty().scalar().is_int() => {
                self.integer_dot(call, &signature)
            }
            _ if name.contains("sub_group") => self.sub_group(call, name, is_signed),
            _ if name.starts_with("get_") => self.work_item(call, name),
            _ => self
                .transfer(call, &signature)
                .or_else(|| self.whole_vectors(call, name))
                .or_else(|| self.lane_wise(call, name, is_signed)),
        }
    }

    /// `name` is such as `uchar4_sat_rte`.
    fn opencl_conversion(
        &self,
        call: Value<'a>,
        name: &str,
        from_signed: bool,
    ) -> Option<Value<'a>> {
        let how = Conversion {
            from_signed,
            to: Number { ty: call.ty().scalar(), is_signed: !name.starts_with('u') },
            rounding: name.split('_').find_map(Rounding::named),
            saturates: name.contains("_sat"),
        };
        each_lane(self.b, call.ty(), &call.arguments(), |scalars| {
            self.convert(*scalars.first()?, how)
        })
    }

    fn lane_wise(&self, call: Value<'a>, name: &str, is_signed: bool) -> Option<Value<'a>> {
        let (b, ty) = (self.b, call.ty());
        let native = name.strip_prefix("native_");
        let is_approximate = native.is_some() || is_approximate(call);
        let name = native.or(name.strip_prefix("half_")).unwrap_or(name);
        let gives_integer = matches!(name, "frexp" | "remquo" | "lgamma_r");
        let stored_bytes = if gives_integer { 4 } else { ty.bits() / 8 };
        let mut offsets = (0_u32..).map(|lane| lane * stored_bytes);
        each_lane(b, ty, &call.arguments(), |scalars| {
            let offset = offsets.next()?;
            let own =
                |&it: &Value<'a>| if it.ty().is_pointer() { b.advance(it, offset) } else { it };
            let scalars: Vec<_> = scalars.iter().map(own).collect();
            if let Some(holds) = self.test(name, &scalars).filter(|_| ty.scalar().is_int()) {
                // In a vector, true is -1.
                return Some(b.resize(holds, ty.bits(), ty.is_vector()));
            }
            match (name, &scalars[..]) {
                ("nan", [_]) if ty.scalar().is_float() => Some(ty.scalar().float(f64::NAN)),
                ("select", &[no, yes, choice]) if choice.ty().is_int() && no.ty() == yes.ty() => {
                    let is_chosen = if ty.is_vector() { b.slt(choice, 0) } else { b.ne(choice, 0) };
                    Some(b.select(is_chosen, yes, no))
                }
                ("bitselect", &[no, yes, mask]) if are_alike(&scalars, |ty| ty.is_number()) => {
                    let [x, y, mask] = [no, yes, mask].map(|it| b.to_bits(it));
                    Some(b.bitcast(b.xor(x, b.and(b.xor(x, y), mask)), no.ty()))
                }
                _ if let Some(name) = name.strip_prefix("bitfield_") => {
                    self.bit_field(name, &scalars)
                }
                _ => self
                    .float(name, &scalars, is_approximate)
                    .or_else(|| self.integer(name, &scalars, is_signed)),
            }
        })
    }
}
