//! Shares and removes what legalizing has left over. No instruction of a new kind comes of it.

use dxil::Class;

use crate::context::resource::HandleType;
use crate::context::texture_calls::{Gives, TextureCall};
use crate::diagnostic::Outcome;
use crate::ir::Intrinsic::*;
use crate::ir::prelude::*;
use crate::ir::{Editor, Intrinsic, Map, Module, Promise};

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        share_handles(b);
        // What a shader cannot write never changes, so two equal loads from it are one.
        for load in b.calls_to(|which| {
            let is_of_texture =
                TextureCall::of(which).is_some_and(|call| call.gives != Gives::Nothing);
            is_of_texture
                || matches!(which, LoadTypedBuffer | LoadRawBuffer | LoadRow2 | LoadRow4 | LoadRow8)
        }) {
            let handle_type = HandleType::of(load.operand(0).ty());
            if handle_type.is_ok_and(|ty| ty.class != Class::Uav) && !load.is_volatile() {
                b.promise(load, Promise::TouchesNoMemory);
            }
        }
        Ok(())
    })?;
    share_values(module)
}

/// Makes equal values one, and removes dead code.
pub fn share_values(module: &mut Module) -> Outcome {
    module.simplify_functions();
    module.share_equal_values();
    remove_dead_code(module)
}

pub fn remove_dead_code(module: &mut Module) -> Outcome {
    module.simplify_functions();
    // Dead cycles of phis too. LLVM's `adce` takes quadratic time in the number of blocks.
    module.edit(|b| {
        b.instructions().for_each(|instruction| b.discard_if_unused(instruction));
        Ok(())
    })
}

/// Makes each handle that is known at compile time once, at the start of its function.
fn share_handles(b: &Editor<'_>) {
    let (mut made, mut starts) = (Map::default(), Map::default());
    for call in b.calls_in_order(Intrinsic::is_binding) {
        if call.operands().all(|operand| operand.is_constant()) {
            let function = call.block().function();
            let shared =
                made.entry((function, call.operands().collect::<Vec<_>>())).or_insert_with(|| {
                    b.before(
                        *starts
                            .entry(function)
                            .or_insert_with(|| function.entry().first_non_alloca()),
                    );
                    let shared = b.copy(call);
                    b.take_name(shared, call);
                    shared
                });
            b.replace(call, *shared);
        }
    }
}
