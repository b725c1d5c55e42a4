//! LLVM 22 leaves a newer intrinsic with the attributes that its declaration has, which may be none.

use crate::context::resource::HEAP;
use crate::context::texture_calls::{Gives, TextureCall};
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Module, Promise, Rewrite};

use super::intrinsic_types::check_newer_intrinsic;

/// Says what those on textures and signatures read and write, so that LLVM's passes remove the
/// unused ones, and move none past a store.
pub fn state(b: &Editor<'_>) {
    for function in b.functions().filter(|function| function.intrinsic_id().is_none()) {
        let Some(which) = Intrinsic::of(function) else { continue };
        let memory = match (which, TextureCall::of(which).map(|call| call.gives)) {
            (Intrinsic::StoreOutput, _) | (_, Some(Gives::Nothing)) => None,
            (Intrinsic::HandleFromHeap | Intrinsic::LoadInput | Intrinsic::SampleIndex, _) => {
                Some(Promise::TouchesNoMemory)
            }
            (_, Some(_)) => Some(Promise::OnlyReadsMemory),
            _ => continue,
        };
        function
            .calls()
            .into_iter()
            .chain([*function])
            .for_each(|holder| b.remove_attribute(holder, "memory"));
        [Promise::NoUnwind, Promise::WillReturn]
            .into_iter()
            .chain(memory)
            .for_each(|promise| b.promise(*function, promise));
    }
}

/// Leaves: each handle from a heap is an element of the array [`HEAP`].
pub fn bind_heap_handles(module: &mut Module) -> Outcome {
    module.edit(|b| {
        b.rewrite_each(b.calls_in_order(|which| which == Intrinsic::HandleFromHeap), |call| {
            if call.intrinsic() != Some(Intrinsic::HandleFromHeap) {
                return Ok(Rewrite::Keep);
            }
            check_newer_intrinsic(b, Intrinsic::HandleFromHeap, call)
                .map_err(|error| error.on(call))?;
            // An early form has a second operand, which says that the index is not uniform.
            let is_uniform = call.arguments().get(1).is_none_or(|flag| flag.is_zero());
            let index = if is_uniform {
                call.operand(0)
            } else {
                b.math(Intrinsic::NonUniformIndex, &[call.operand(0)])
            };
            let arguments = [
                b.word(HEAP),
                b.word(HEAP),
                b.word(dxil::Binding::UNBOUNDED),
                index,
                b.pointer(0).zero(),
            ];
            let handle = b.intrinsic(Intrinsic::HandleFromBinding, call.ty(), &arguments);
            b.take_name(handle, call);
            Ok(Rewrite::With(handle))
        })
    })
}
