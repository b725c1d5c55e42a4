//! Pointers. DXIL has only single GEPs into flat arrays, and calls on a resource's handle.
//!
//! `analysis` finds what each pointer may point into. `lower` turns each pointer into a root and
//! a byte offset, and `place` and `atomic` read and write bytes there, whatever holds them.

mod address;
mod analysis;
mod arena;
mod atomic;
pub mod c_library;
pub mod intrinsics;
pub mod lanes;
mod lower;
mod objects;
mod offset;
mod place;
mod shared;
pub mod vectors;

pub use analysis::is_pointer_into_resource;
use analysis::{Class, Space};
pub use arena::{constant_cell, declared_type};
pub use atomic::NATIVE_OPS;
pub use offset::{Step, constant_step, root_of};

use dxil_writer::shader::Kind;

use crate::diagnostic::Outcome;
use crate::dxil::resource::HandleType;
use crate::ir::{Intrinsic, Module, Type, TypeKind, Value};
use crate::target::{NATIVE_16_BIT_FLAG, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Everything,
    /// As LLVM's `dxil-resource-access`, which leaves handles in memory alone.
    Resources,
    NestedArrays,
}

/// Needs: inlined code without memory intrinsics.
/// Leaves: each handle comes straight from its binding; each load and store is of one scalar,
/// through at most one GEP into a flat array.
pub fn lower_everything(module: &mut Module<'_>) -> Outcome {
    module.expand_all_constants();
    module.expand_constants(|_, _| true);
    module.edit(shared::store_initial_values)?;
    crate::retype::split_holders_of_pointers(module)?;
    choose_native_16_bit(module)?;
    let result = lower::run(module, Scope::Everything);
    module.wrap_token_like_phis();
    result
}

pub fn lower_resources(module: &mut Module<'_>) -> Outcome {
    lower::run(module, Scope::Resources)
}

pub fn flatten_arrays(module: &mut Module<'_>) -> Outcome {
    lower::run(module, Scope::NestedArrays)
}

impl Scope {
    fn covers(self, class: &Class<'_>) -> bool {
        let all = |test: fn(&Space<'_>) -> bool| {
            !class.spaces.is_empty() && class.spaces.iter().all(test)
        };
        let is_nested = |object: &Value<'_>| match arena::declared_type(*object).map(Type::kind) {
            Some(TypeKind::Array(element, _)) => matches!(element.kind(), TypeKind::Array(..)),
            _ => false,
        };
        match self {
            Self::Everything => true,
            Self::Resources => all(|space| matches!(space, Space::Resource(_))) && !class.escapes,
            Self::NestedArrays => {
                let is_closed = !class.escapes && !class.has_unknown_use;
                is_closed && all(|space| space.is_variable()) && class.objects.iter().all(is_nested)
            }
        }
    }
}

fn has_16_bits(ty: Type<'_>) -> bool {
    ty.contains(&|ty| matches!(ty.kind(), TypeKind::Int(16) | TypeKind::Half))
}

/// 16-bit numbers that others see, in a buffer or a signature, need the hardware's own types.
fn choose_native_16_bit(module: &mut Module<'_>) -> Outcome {
    module.edit(|b| {
        let shows_16_bits = |function| {
            let signature = crate::ir::Function::signature(function);
            match Intrinsic::of(function) {
                Some(which) if crate::dxil::resource::is_binding(which) => {
                    let handle = signature.result();
                    HandleType::of(handle).is_ok_and(|ty| {
                        let has_half_words =
                            ty.kind == Kind::STRUCTURED_BUFFER && ty.size(**b) % 4 == 2;
                        has_half_words || (ty.kind != Kind::CBUFFER && has_16_bits(ty.element))
                    })
                }
                _ if function.name_starts_with(b"llvm.")
                    || crate::permute::is_permute(function) =>
                {
                    false
                }
                _ => {
                    has_16_bits(signature.result())
                        || signature.parameters().into_iter().any(has_16_bits)
                }
            }
        };
        let mut live = b.functions().filter(|f| !f.is_declaration() || !f.calls().is_empty());
        if Target::of(**b)?.model >= 2 && live.any(shows_16_bits) {
            b.set_module_flag(NATIVE_16_BIT_FLAG);
        }
        Ok(())
    })
}
