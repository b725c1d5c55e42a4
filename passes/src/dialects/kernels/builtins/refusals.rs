//! The functions that end a thread, and those that Direct3D has nothing for.

use super::opencl::Signature;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Function, Inst, Value};

/// Rust's panics, and a failed `assert` of CUDA's.
pub fn ends_thread<'a>(function: Function<'a>, call: Value<'a>) -> bool {
    let never_returns = function.has_attribute("noreturn")
        || call.next().is_some_and(|next| next.inst() == Inst::Unreachable);
    let is_panic = || {
        let name = function.source_name();
        name.trim_start_matches('<').starts_with("core::") || name.ends_with("rust_begin_unwind")
    };
    matches!(&*function.name(), "__assertfail" | "llvm.nvvm.exit" | "llvm.amdgcn.endpgm")
        || (never_returns && is_panic())
}

pub fn check(symbol: &str) -> Fallible {
    let signature = Signature::of(symbol);
    let name = signature.as_ref().map_or(symbol, |it| it.name);
    let begins = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let allocators = ["malloc", "calloc", "realloc", "free", "_Znwm", "_Znam"];
    let images =
        ["read_image", "write_image", "get_image_", "__translate_sampler", "__ockl_image_"];
    let textures = ["llvm.nvvm.tex", "llvm.nvvm.suld", "llvm.nvvm.sust", "llvm.amdgcn.image."];
    let (construct, help) = if ["printf", "vprintf"].contains(&name)
        || begins(&["__ockl_printf_", "__ockl_fprintf_", "__printf_alloc"])
    {
        ("`printf`", "write the values to a buffer")
    } else if allocators.contains(&name) || begins(&["__ockl_dm_", "_ZdlPv", "_ZdaPv"]) {
        ("`malloc`", "use an array of fixed size, or a part of a buffer")
    } else if begins(&images) || begins(&textures) {
        ("an image", "pass the data in a buffer")
    } else {
        return Ok(());
    };
    Err(error!("{construct} is not supported yet in a kernel").help(help))
}
