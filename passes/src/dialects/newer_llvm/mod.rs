//! IR from an LLVM later than 22: its attributes, its data layouts and its intrinsics.

pub mod attributes;
pub mod compile_units;
pub mod effects;
pub mod intrinsic_types;
pub mod text;
pub mod undeclared;
pub mod vector_alignment;

use crate::diagnostic::Diagnostics;
use crate::ir::{Intrinsic, Module};

/// See [`Intrinsic::written_name`].
pub fn rename_clashing_intrinsics(module: &mut Module) -> Result<(), Diagnostics> {
    use Intrinsic::*;
    module.edit(|b| {
        for function in b.functions() {
            let parameters = || function.function_type().parameters();
            let is_named =
                |which: Intrinsic| function.name_starts_with(which.written_name().as_bytes());
            let meant = match Intrinsic::of(function) {
                Some(All) if is_named(AllBarrier) => AllBarrier,
                Some(WaveReadLane) if is_named(WaveReadFirstLane) => WaveReadFirstLane,
                Some(GetPointer) if parameters().last().is_some_and(|ty| ty.is_vector()) => {
                    GetTexelPointer
                }
                Some(LoadUndeclaredInput) if parameters().len() == 4 => LoadInput,
                Some(StoreUndeclaredOutput) if parameters().len() == 4 => StoreOutput,
                _ => continue,
            };
            b.rename(*function, function.name().replacen(meant.written_name(), meant.name(), 1));
        }
        effects::state(b);
        Ok(())
    })
}
