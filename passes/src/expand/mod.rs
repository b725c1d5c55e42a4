//! Writes operations that DXIL lacks in terms of those that it has.

mod bits;
mod buffers;
mod conversions;
mod floats;
mod format;
mod hlsl;
mod integers;
pub mod permute;
mod special_cases;
mod textures;
mod vectors;
mod widen;

pub use format::category;
pub use special_cases::run as guard_special_cases;

use crate::context::Context;
use crate::context::target::Target;
use crate::control_flow::switches::switch_on_word;
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Intrinsic, Module, Rewrite, Value};
use crate::memory::intrinsics::interlocked;

/// Leaves: only lane-wise intrinsics and those with a DXIL op, and buffer accesses of types that
/// the shader model can move.
pub fn intrinsics(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let expander = Expander::new(b, cx)?;
        b.rewrite_each(b.calls_in_order(|_| true), |call| {
            let Some(which) = call.intrinsic() else { return Ok(Rewrite::Keep) };
            if which.is_interlocked() {
                return interlocked(b, call, which);
            }
            // Where `half` is emulated, `operations` expands these.
            if expander.is_half_test_with_op(call, which) {
                return Ok(Rewrite::Keep);
            }
            let rewrite = expander
                .buffer_access(call, which)
                .or_else(|| expander.texel_access(call, which))
                .or_else(|| expander.whole_vectors(call, which));
            Ok(rewrite
                .or_else(|| expander.hlsl(call, which).map(Rewrite::With))
                .unwrap_or(Rewrite::Keep))
        })
    })
}

/// Needs: scalar code. Leaves: only intrinsics with a DXIL op. Integers of other widths meet only
/// plain instructions, and floats that DXIL lacks only bitcasts, phis and selects.
pub fn operations(module: &mut Module, cx: &Context) -> Outcome {
    fn expand(module: &mut Module, cx: &Context) -> Outcome {
        module.edit(|b| {
            let expander = Expander::new(b, cx)?;
            b.rewrite(|instruction| expander.operation(instruction))
        })
    }
    expand(module, cx)?;
    // The loop that LLVM writes for a wide division calls `ctlz`, which must be expanded too.
    if module.expand_divisions_wider_than(64) { expand(module, cx) } else { Ok(()) }
}

#[derive(Clone, Copy)]
struct Expander<'a, 'b> {
    b: &'b Editor<'a>,
    target: Target,
    has_carry_ops: bool,
}

impl<'a, 'b> Expander<'a, 'b> {
    fn new(b: &'b Editor<'a>, cx: &Context) -> Fallible<Self> {
        Ok(Self { b, target: cx.target(**b)?, has_carry_ops: !cx.options.no_carry_ops })
    }

    fn operation(self, instruction: Value<'a>) -> Fallible<Rewrite<'a>> {
        let value = match instruction.inst() {
            Inst::Switch(selector) if selector.ty() != self.b.i32() => {
                return Ok(switch_on_word(self.b, instruction, selector));
            }
            Inst::Intrinsic(which) => match self.with_two_results(instruction, which) {
                Some(fields) => return Ok(Rewrite::Fields(fields.into())),
                None => self.scalar_intrinsic(instruction, which),
            },
            Inst::Cast(op, from) => self.conversion(op, from, instruction.ty()),
            inst => self.float_instruction(inst),
        };
        Ok(value.or_else(|| self.widened(instruction)).map_or(Rewrite::Keep, Rewrite::With))
    }

    fn scalar_intrinsic(self, call: Value<'a>, which: Intrinsic) -> Option<Value<'a>> {
        let families = [
            Self::hlsl,
            Self::integer,
            Self::bit_operation,
            Self::float,
            Self::converting_intrinsic,
        ];
        families.iter().find_map(|family| family(self, call, which))
    }

    fn with_two_results(self, call: Value<'a>, which: Intrinsic) -> Option<[Value<'a>; 2]> {
        if !call.ty().is_aggregate() {
            return None;
        }
        self.b.speculatively(|| self.overflow(call, which).or_else(|| self.float_pair(call, which)))
    }
}
