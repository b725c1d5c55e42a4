//! Kernels of OpenCL C, CUDA, HIP and Rust, as compilers emit them for SPIR, NVPTX and AMDGPU.
//! The passes here leave an ordinary compute shader. `docs/kernels.md` is their contract with hosts.

mod bindings;
pub mod builtins;
pub mod entry;
mod find;
pub mod ids;
pub mod interface;
mod origins;
pub mod pointers;
pub mod variables;

use crate::context::{Context, KernelOptions, target};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Function, View};

fn options(cx: &Context) -> Fallible<&KernelOptions> {
    cx.kernel.as_ref().ok_or_else(|| error!("this pass is for kernels").help("give --kernel NAME"))
}

/// The entry point that [`entry::make`] has made, and the size of its groups.
fn entry_point(view: View<'_>) -> Fallible<(Function<'_>, [u32; 3])> {
    for function in view.definitions() {
        if let Some(entry) = target::entry(function)? {
            return Ok((function, entry.threads));
        }
    }
    Err(error!("the module has no entry point").help("run dxil-kernel-entry first"))
}

/// As `hlsl.numthreads` has it.
fn written(threads: [u32; 3]) -> String {
    threads.map(|count| count.to_string()).join(",")
}
