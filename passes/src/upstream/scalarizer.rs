//! Splits vector operations, with the names that LLVM gives the pieces.

use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Module, Rewrite, Support};
use crate::retype::scalarize_call;

/// LLVM's `scalarizer`, and then the calls that it leaves whole without a DirectX back end.
pub fn run(module: &mut Module) -> Outcome {
    module.run_stock("scalarizer")?;
    module.rewrite(|b, call| {
        Ok(match call.intrinsic() {
            Some(which) if which.is_directx() && which.support() == Support::LaneWise => {
                scalarize_call(b, call, which)
            }
            _ => Rewrite::Keep,
        })
    })
}
