//! The passes and printers of LLVM's own DirectX back end, so that its users' FileCheck tests carry
//! over. The pipeline runs none of them.

mod alone;
mod data_scalarization;
pub mod embed;
mod legalize;
mod memory;
mod printers;
mod resource_types;
mod scalarizer;

use crate::context::{Architecture, Context, Pass, pass};
use crate::diagnostic::Outcome;
use crate::ir::Module;
use crate::memory::block_moves;
use crate::normalize::hints;

#[rustfmt::skip]
pub static PASSES: &[Pass] = &[
    pass("strip-convergence-intrinsics", |m, _| hints::strip_convergence(m), "Drops convergence tokens and bundles."),
    pass("dxil-mem-intrinsics", |m, _| block_moves::run(m), "Turns `memcpy`, `memmove` and `memset` into loads and stores."),
    pass("dxil-remove-unused-resources", |m, _| memory::remove_unused_resources(m), "Drops the handles that nothing reads."),
    pass("dxil-resource-access", |m, cx| for_any_model(m, cx, memory::access_resources), "Turns accesses through `getpointer` into `llvm.dx.resource.*` calls."),
    pass("dxil-data-scalarization", |m, _| data_scalarization::run(m), "Turns the vectors in globals and allocas into arrays."),
    pass("scalarizer", |m, _| scalarizer::run(m), "Runs LLVM's scalarizer, and splits vector `llvm.dx.*` calls too."),
    pass("dxil-scalarizer", |m, _| scalarizer::run(m), "The same, under a name that stock `opt` does not keep for itself."),
    pass("dxil-flatten-arrays", |m, cx| for_any_model(m, cx, memory::flatten_arrays), "Gives nested arrays one dimension."),
    pass("dxil-forward-handle-accesses", |m, _| memory::forward_handles(m), "Replaces each loaded handle by the call that made it."),
    pass("dxil-legalize", |m, _| legalize::run(m), "Removes `i8`, `freeze`, `fneg`, `i64` lane indices and unreachable switch defaults."),
    pass("dxil-resource-type", |_, _| Ok(()), "Does nothing. In LLVM it is an analysis, which tests name before `dxil-resource-access`."),

    pass("dxil-intrinsic-expansion", alone::expand_intrinsics, "Expands HLSL's functions that have no op, whole-vector intrinsics, and 64-bit buffer elements, and drops assumptions."),
    pass("dxil-op-lower", alone::lower_to_ops, "Turns intrinsics into `dx.op` calls, checking overloads, stages and the shader model."),
    pass("dxil-translate-metadata", alone::translate_metadata, "Computes the shader flags, writes the `dx.*` metadata and drops the rest."),
    pass("dxil-prepare", |m, cx| for_any_model(m, cx, alone::prepare), "Drops the attributes that DXIL does not have."),

    pass("print-dx-shader-flags", printers::print_flags, "Prints the shader flags of the module and of each function."),
    pass("print<dxil-root-signature>", |m, _| printers::print_root_signatures(m), "Prints the root signatures."),
    pass("print<dxil-signature>", printers::print_signatures, "Prints the packed inputs and outputs of each entry point."),
    pass("dxil-pretty-printer", printers::print_resources, "Prints the table of resources."),
];

/// Lets a pass take a triple such as `dxil`, which names no shader model.
fn for_any_model(
    module: &mut Module,
    cx: &Context,
    run: fn(&mut Module, &Context) -> Outcome,
) -> Outcome {
    let is_bare = cx.architecture() == Architecture::Dxil && !cx.triple().contains("shadermodel");
    if is_bare { run(module, &Context::without_model(cx.options)) } else { run(module, cx) }
}
