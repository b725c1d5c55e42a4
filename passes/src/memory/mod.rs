//! Pointers. DXIL has only single GEPs into flat arrays, and calls on a resource's handle.
//!
//! `alias_sets` finds what each pointer may point into. `lower` turns each pointer into a root and
//! a byte offset, and `place` and `atomic` read and write bytes there, whatever holds them.

mod address;
mod alias_sets;
mod arena;
mod atomic;
pub mod block_moves;
mod c_library;
pub mod intrinsics;
mod layout;
mod lower;
mod masked;
mod objects;
mod offset;
mod packing;
mod place;
mod shared;
pub mod single_lanes;
mod typed;

pub use alias_sets::{AliasSet, Space};
use dxil::Kind;
pub use lower::run as lower;

use crate::context::resource::HandleType;
use crate::context::target::NATIVE_16_BIT_FLAG;
use crate::context::{Context, semantics};
use crate::diagnostic::{Diagnostic, Outcome};
use crate::ir::{Intrinsic, Module, Type, TypeKind, Value};

/// Which pointers [`lower`] takes.
#[derive(Clone, Copy)]
pub enum Scope {
    Everything,
    /// Only some sets of pointers. All else stays as it is, and each offset is taken to stay in its array.
    Partial {
        covers: fn(&AliasSet<'_>) -> bool,
        /// The error for an access that may reach several spaces, if that is not to branch.
        ambiguity: Option<for<'a> fn(Value<'a>, &AliasSet<'a>) -> Diagnostic>,
    },
}

impl Scope {
    fn is_everything(self) -> bool {
        matches!(self, Self::Everything)
    }

    fn covers(self, set: &AliasSet<'_>) -> bool {
        match self {
            Self::Everything => true,
            Self::Partial { covers, .. } => covers(set),
        }
    }
}

/// Leaves: no constant expression in the code, and no initializer of groupshared memory.
pub fn prepare(module: &mut Module) -> Outcome {
    module.expand_all_constants();
    module.expand_constants(|_, _| true);
    module.edit(shared::store_initial_values)
}

fn has_16_bits(ty: Type<'_>) -> bool {
    ty.contains(&|ty| matches!(ty.kind(), TypeKind::Int(16) | TypeKind::Half))
}

/// Turns on native 16-bit types if a buffer or an exported or imported function has 16-bit numbers.
/// Emulation works only for values that stay inside the shader. A signature's 16-bit elements stay
/// of minimum precision, or a stage would not link with one that lacks such a buffer.
pub fn choose_native_16_bit(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let shows_16_bits = |function| {
            let ty = crate::ir::Function::function_type(function);
            match Intrinsic::of(function) {
                Some(which) if which.is_binding() => {
                    let handle = ty.result();
                    HandleType::of(handle).is_ok_and(|ty| {
                        let has_half_words =
                            ty.kind == Kind::StructuredBuffer && ty.size(**b) % 4 == 2;
                        has_half_words || (ty.kind != Kind::CBuffer && has_16_bits(ty.element))
                    })
                }
                _ if function.name_starts_with(b"llvm.")
                    || crate::ir::library::is_permute(function) =>
                {
                    false
                }
                _ => has_16_bits(ty.result()) || ty.parameters().into_iter().any(has_16_bits),
            }
        };
        let mut live = b.functions().filter(|f| !f.is_declaration() || !f.calls().is_empty());
        let target = cx.target(**b)?;
        if target.model >= 2
            && !target.minimum_precision
            && live.any(shows_16_bits)
            && !semantics::has_16_bit_elements(**b, target)
        {
            b.set_module_flag(NATIVE_16_BIT_FLAG);
        }
        Ok(())
    })
}
