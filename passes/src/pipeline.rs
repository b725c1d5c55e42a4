//! The order in which the passes compile a module, and every pass by name.

use crate::context::{Architecture, Context, Pass, pass};
use crate::control_flow::{exits, untangle};
use crate::diagnostic::{Diagnostics, Outcome};
use crate::dialects::clang_hlsl::{self, cbuffers};
use crate::dialects::dxil::{adopt, matrices};
use crate::dialects::newer_llvm::effects;
use crate::dialects::{kernels, math_library};
use crate::ir::{Module, OrderedMap};
use crate::memory::Scope;
use crate::normalize::{
    check, check_types, constructors, hints, inline, linkage, offsets, optimizer,
};
use crate::resources::{forward, implicit_binding, merge, repeat, validate};
use crate::{emit, expand, lower, memory, retype, targets, upstream};

/// The passes whose names begin so do nothing for other input, whose pipeline leaves them out.
const FOR_KERNELS: &str = "dxil-kernel-";

#[rustfmt::skip]
pub(crate) static DXIL: &[&Pass] = &[
    &pass("dxil-kernel-entry", |m, cx| if_kernel(m, cx, kernels::entry::make), "With `--kernel`, makes an entry point that fetches the kernel's arguments from buffers."),
    &pass("dxil-adopt-ops", adopt::run, "Gives `dx.op` declarations their true effects, and marks the functions that `!dx.entryPoints` names."),
    &pass("dxil-check-input", check::input, "Checks the triple and the entry points."),
    &pass("dxil-adapt-clang", clang_hlsl::adapt, "In clang's IR for HLSL, makes groupshared memory start undefined, and notes that entry points run the constructors."),
    // Only what is reached can be an error.
    &pass("dxil-finalize-linkage", linkage::run, "Deletes the functions that no entry point or export reaches, and makes the others internal."),
    &pass("dxil-check-types", |m, _| check_types::run(m), "Refuses types that no GPU has, or that exceed a limit."),
    &pass("dxil-kernel-shared", |m, cx| if_kernel(m, cx, kernels::variables::size_shared_memory), "Gives a kernel's `extern __shared__` arrays their size."),
    // It reads the fast-math flags that are stripped below.
    &pass("dxil-kernel-builtins", |m, cx| if_kernel(m, cx, kernels::builtins::run), "Replaces the built-in functions of OpenCL, CUDA and HIP, and Rust's panics."),
    &pass("dxil-link-math", |m, _| math_library::link(m), "Links the math functions that a kernel calls, and the transcendental functions of doubles."),
    &pass("dxil-bind-heap-handles", |m, _| effects::bind_heap_handles(m), "Makes each handle from a descriptor heap an element of one array without a bound."),
    &pass("dxil-strip-hints", |m, _| hints::strip(m), "Drops what only advises an optimizer: assumptions, lifetimes, attributes and metadata. Wave operations stay in the loops that their tokens name."),
    &pass("dxil-inline", inline::run, "Inlines every call, through pointers too, keeps locals in registers, and unrolls HLSL's marked loops. Refuses recursion."),
    &pass("dxil-kernel-name", |m, cx| if_kernel(m, cx, |m, _| kernels::entry::take_name(m)), "Gives the kernel's name to the entry point."),
    &pass("dxil-kernel-pointers", |m, cx| if_kernel(m, cx, kernels::pointers::run), "Finds where a kernel's pointers lead. Refuses those from buffers, and writes to unbound variables."),
    &pass("dxil-check-calls", check::calls, "Refuses undefined functions, inline assembly and allocas of run-time size."),
    &pass("dxil-kernel-simplify", |m, cx| if_kernel(m, cx, |m, _| simplify_kernel(m)), "Folds a kernel's ids and sizes into its arithmetic."),
    &pass("dxil-cbuffer-access", |m, _| cbuffers::run(m), "Turns the member globals of a `cbuffer` into pointers from its handle."),
    &pass("dxil-expand-accesses", |m, _| memory::intrinsics::expand_all(m), "Turns every intrinsic that takes a pointer, and C's `memcmp`, `strlen` and their like, into loads, stores and atomics."),
    &pass("dxil-forward-handles", |m, _| forward::run(m), "Replaces a handle loaded from a variable that only ever holds that handle."),
    // Most constructors do nothing once their handles are forwarded.
    &pass("dxil-run-constructors", constructors::run, "Runs the global constructors in the exports of a library."),
    &pass("dxil-optimize", optimize, "With `-O1` to `-O3` on HLSL, runs LLVM's optimizer. Where the threads of a wave work together, it changes no branch."),
    &pass("dxil-unroll-for-offsets", offsets::run, "Unrolls loops if a sample's offset is no constant."),
    &pass("dxil-lane-permutes", expand::permute::run, "Turns `__ds_bpermute` calls, and wave reads of any type, into wave reads of words."),
    &LEGALIZE_CONTROL_FLOW,
    // It may put any value into a phi, so pointers and vectors must still be allowed.
    &pass("dxil-untangle-control-flow", |m, _| untangle::run(m), "Nests the branches of a function that has irreducible loops, loops with several ways in or back, jumps out of several loops, or many crossing paths."),
    &pass("dxil-repeat-handles", |m, _| repeat::run(m), "Makes a lowered handle again wherever a phi or a select would carry it."),
    &pass("dxil-narrow-lane-accesses", |m, _| memory::single_lanes::run(m), "Reads or writes one lane of a vector in memory without moving the others."),
    &pass("dxil-lower-memory", lower_memory, "Turns every pointer into an index into a flat array or a resource."),
    &pass("dxil-guard-math", expand::guard_special_cases, "Gives `powi`, and `pow` and `atan2` without fast-math flags, their exact special cases."),
    &pass("dxil-intrinsic-expansion", expand::intrinsics, "Expands HLSL's functions that have no op, whole-vector intrinsics, and 64-bit buffer elements."),
    &pass("dxil-split-values", |m, _| retype::split_all(m), "Splits vectors, arrays and structs into scalars."),
    &pass("dxil-expand-operations", expand::operations, "Expands every other scalar operation that DXIL lacks, and emulates `half` and `bfloat`."),
    // Each step above may use integers of any width.
    &pass("dxil-legalize-integers", retype::integers::run, "Computes integers of any width exactly in those that DXIL has."),
    &pass("dxil-clean-up", |m, _| lower::clean_up::run(m), "Shares handles and equal values, and removes dead code."),
    // Folding may have left a loop without its exit.
    &LEGALIZE_CONTROL_FLOW,
    &pass("dxil-merge-accesses", |m, _| merge::run(m), "Merges neighbouring loads or stores of a structured buffer."),
    // After the clean-up, so that an unused resource takes no register.
    &pass("dxil-resource-implicit-binding", |m, _| implicit_binding::run(m), "Gives registers to the resources that name none."),
    &pass("dxil-post-optimization-validation", validate::run, "Checks counters, overlapping bindings and the root signature."),
    &pass("dxil-finalize", lower::finalize::run, "Settles undefined values and `freeze`, removes unused symbols, and declares the resources."),
    &pass("dxil-op-lower", lower::to_ops, "Turns intrinsics into `dx.op` calls, checking overloads, stages and the shader model."),
    &MEND_OPERANDS,
    // The flags come from the final code.
    &pass("dxil-translate-metadata", lower::metadata::translate, "Computes the shader flags, writes the `dx.*` metadata and drops the rest."),
    &pass("dxil-prepare", lower::metadata::prepare, "Drops the attributes that DXIL does not have."),
    &SEAL,
];

#[rustfmt::skip]
static LEGALIZE_CONTROL_FLOW: Pass = pass("dxil-legalize-control-flow", |m, _| exits::run(m), "Turns `unreachable`, traps and idle endless loops into returns, and gives other endless loops an exit that is never taken.");
#[rustfmt::skip]
static SEAL: Pass = pass("dxil-seal", |m, _| lower::seal::run(m), "Keeps constant indices inside their arrays, and names the compiler in `!llvm.ident`.");

#[rustfmt::skip]
static MEND_OPERANDS: Pass = pass("dxil-mend-operands", lower::roles::mend, "Replaces the operands of ops that an optimizer has left undefined or out of range, in calls whose results are undefined anyway.");

/// A module that is legal already may have been edited, or come from an earlier release.
#[rustfmt::skip]
static LEGAL: &[&Pass] = &[
    &MEND_OPERANDS,
    &pass("dxil-update-metadata", |m, cx| m.edit(|b| lower::metadata::update(b, cx)), "In a lowered module, computes the flags, the masks of the signatures and the view-id tables anew, and drops the parts of a container that no longer hold."),
    &SEAL,
];

pub static WHOLE: Pass =
    pass("dxil-pipeline", run_whole, "Runs the whole pipeline for the module's triple.");

/// For those who run LLVM's passes themselves.
#[rustfmt::skip]
static GUARDS: &[Pass] = &[
    pass("dxil-guard-optimizer", |m, _| optimizer::guard_for_users(m), "Makes a module safe for LLVM's passes: corrects the attributes of barriers, derivatives and wave operations, and fences stores to typed resources."),
    pass("dxil-correct-attributes", |m, _| optimizer::correct_attributes(m), "Only corrects those attributes."),
];

/// LLVM's passes that show what the container would hold, under their older and newer names.
#[rustfmt::skip]
static EMBEDDERS: &[Pass] = &[
    pass("dxil-embed", embed_code, "Compiles a copy of the module, and adds its bitcode as the global `@dx.dxil`."),
    pass("dxil-embedder", embed_code, "The same."),
    pass("dxil-globals", embed_parts, "Compiles a copy of the module, and adds each other part of its container as a global, such as `@dx.psv0`."),
    pass("dxil-container-globals", embed_parts, "The same."),
];

/// Every pass once. Where `upstream` has a pass of the pipeline's name, the name means that one.
pub fn all() -> impl Iterator<Item = &'static Pass> {
    let pipelines = [DXIL, LEGAL, targets::SPIRV, targets::AMDGPU].into_iter().flatten().copied();
    let passes = [&WHOLE]
        .into_iter()
        .chain(pipelines)
        .chain(GUARDS)
        .chain(upstream::PASSES)
        .chain(EMBEDDERS);
    passes.map(|pass| (pass.name, pass)).collect::<OrderedMap<_, _>>().into_values()
}

pub fn find(name: &str) -> Option<&'static Pass> {
    all().find(|pass| pass.name == name)
}

/// The passes that compile a module for the context's target.
pub fn passes_for(module: &Module, cx: &Context) -> Result<Vec<&'static Pass>, Diagnostics> {
    // A front end's module may be legal by chance, and still leave its versions to the triple.
    let has_versions = module.inspect(|view| !view.named_metadata(c"dx.shaderModel").is_empty());
    let may_be_legal = cx.kernel.is_none() && has_versions;
    let passes = match cx.architecture() {
        Architecture::Spirv => targets::SPIRV,
        Architecture::Amdgcn => targets::AMDGPU,
        Architecture::Dxil if may_be_legal && emit::is_legal(module, cx)? => LEGAL,
        Architecture::Dxil | Architecture::Other => cx.target_of(module).map(|_| DXIL)?,
    };
    let applies = |pass: &&Pass| cx.kernel.is_some() || !pass.name.starts_with(FOR_KERNELS);
    Ok(passes.iter().copied().filter(applies).collect())
}

/// Runs LLVM's passes, written as for `opt -passes=`. A module for DXIL is guarded against them.
pub fn run_stock(module: &mut Module, cx: &Context, passes: &str) -> Outcome {
    let _span = tracing::debug_span!("step", name = %passes).entered();
    match cx.architecture() {
        Architecture::Dxil => optimizer::run_users(module, passes),
        _ => module.run_stock(passes),
    }
}

fn run_whole(module: &mut Module, cx: &Context) -> Outcome {
    passes_for(module, cx)?.iter().try_for_each(|pass| pass.run(module, cx))?;
    if cx.architecture() == Architecture::Dxil { emit::check(module, cx) } else { Ok(()) }
}

fn embed_code(module: &mut Module, cx: &Context) -> Outcome {
    let container = container_of_copy(module, cx)?;
    upstream::embed::code(module, &container)
}

fn embed_parts(module: &mut Module, cx: &Context) -> Outcome {
    let container = container_of_copy(module, cx)?;
    upstream::embed::parts(module, &container)
}

fn container_of_copy(module: &Module, cx: &Context) -> Result<Vec<u8>, Diagnostics> {
    cx.target_of(module)?;
    let mut copy = module.duplicate()?;
    passes_for(&copy, cx)?.iter().try_for_each(|pass| pass.run(&mut copy, cx))?;
    emit::container(&copy, cx)
}

fn optimize(module: &mut Module, cx: &Context) -> Outcome {
    if cx.options.optimization_level == 0 {
        return Ok(());
    }
    // Once a vector's loads are merged, a store of one lane can no longer be told from the others.
    memory::single_lanes::run(module)?;
    optimizer::optimize(module, cx.options.optimization_level)?;
    // The optimizer makes block moves of loops.
    memory::intrinsics::expand_all(module)
}

fn if_kernel(
    module: &mut Module,
    cx: &Context,
    run: fn(&mut Module, &Context) -> Outcome,
) -> Outcome {
    if cx.kernel.is_some() { run(module, cx) } else { Ok(()) }
}

/// The kernel's own compiler saw calls where there now are constants and 32-bit ids.
fn simplify_kernel(module: &mut Module) -> Outcome {
    kernels::ids::prepare_for_optimizer(module)?;
    // Once a vector's loads are merged, a store of one lane can no longer be told from the others.
    memory::single_lanes::run(module)?;
    optimizer::run_stock(module, "function(instcombine<no-verify-fixpoint>,early-cse,adce)")?;
    optimizer::strip_new_hints(module)
}

fn lower_memory(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(matrices::move_through_memory)?;
    memory::prepare(module)?;
    retype::split_holders_of_pointers(module)?;
    memory::choose_native_16_bit(module, cx)?;
    memory::lower(module, cx, Scope::Everything)
}
