//! Every pass by name, and the order in which they compile a module.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::diagnostic::{Diagnostics, Outcome, error};
use crate::dxil::report;
use crate::ir::Module;
use crate::normalize::{check, constructors, control_flow, hints, inline, linkage, optimizer};
use crate::resources::{cbuffers, forward, implicit_binding, merge, validate};
use crate::target::{Architecture, Target};
use crate::{emit, expand, lower, memory, permute, retype, spirv, untangle};

/// The choices that are not in the module.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// From 1 to 3, the level at which `dxil-optimize` runs LLVM's optimizer.
    pub optimization_level: u8,
    /// Whether to compute carries without op 44, which some translators of DXIL get wrong.
    pub no_carry_ops: bool,
}

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    run: fn(&mut Module<'_>) -> Outcome,
}

const fn pass(
    name: &'static str,
    run: fn(&mut Module<'_>) -> Outcome,
    summary: &'static str,
) -> Pass {
    Pass { name, summary, run }
}

pub(crate) const DXIL: &[&str] = &[
    "dxil-check-input",
    // Only what is reached can be an error.
    "dxil-finalize-linkage",
    "dxil-check-types",
    "dxil-strip-hints",
    "dxil-inline",
    "dxil-check-calls",
    "dxil-cbuffer-access",
    "dxil-expand-accesses",
    "dxil-forward-handles",
    // Most constructors do nothing once their handles are forwarded.
    "dxil-run-constructors",
    "dxil-optimize",
    "dxil-lane-permutes",
    "dxil-legalize-control-flow",
    // It may put any value into a phi, so pointers and vectors must still be allowed.
    "dxil-untangle-control-flow",
    "dxil-narrow-lane-accesses",
    "dxil-lower-memory",
    "dxil-guard-math",
    "dxil-intrinsic-expansion",
    "dxil-split-values",
    "dxil-expand-operations",
    // Each step above may use integers of any width.
    "dxil-legalize-integers",
    "dxil-clean-up",
    // Folding may have left a loop without its exit.
    "dxil-legalize-control-flow",
    "dxil-merge-accesses",
    // After the clean-up, so that an unused resource takes no register.
    "dxil-resource-implicit-binding",
    "dxil-post-optimization-validation",
    "dxil-finalize",
    "dxil-op-lower",
    // The flags come from the final code.
    "dxil-translate-metadata",
    "dxil-prepare",
    "dxil-seal",
];
pub(crate) const SPIRV: &[&str] = &["spirv-lower-doubles", "spirv-lower-carries"];
pub(crate) const AMDGPU: &[&str] = &["amdgpu-lower-permutes"];

#[rustfmt::skip]
pub static PASSES: &[Pass] = &[
    pass("dxil-pipeline", run_all, "Runs the whole pipeline for the module's triple."),
    pass("dxil-check-input", check::input, "Checks the triple and the entry points."),
    pass("dxil-finalize-linkage", linkage::run, "Deletes the functions that no entry point or export reaches, and makes the others internal."),
    pass("dxil-check-types", check::types, "Refuses types that no GPU has, or that exceed a limit."),
    pass("dxil-strip-hints", hints::strip, "Drops what only advises an optimizer: assumptions, lifetimes, attributes and metadata. Wave operations stay in the loops that their tokens name."),
    pass("dxil-inline", inline::run, "Inlines every call, through pointers too, and keeps locals in registers. Refuses recursion."),
    pass("dxil-check-calls", check::calls, "Refuses undefined functions, inline assembly and allocas of run-time size."),
    pass("dxil-cbuffer-access", cbuffers::run, "Turns the member globals of a `cbuffer` into pointers from its handle."),
    pass("dxil-expand-accesses", memory::intrinsics::expand_all, "Turns every intrinsic that takes a pointer, and C's `memcmp`, `strlen` and their like, into loads, stores and atomics."),
    pass("dxil-forward-handles", forward::run, "Replaces a handle loaded from a place that only ever holds that handle."),
    pass("dxil-run-constructors", constructors::run, "Runs the global constructors in the exports of a library."),
    pass("dxil-optimize", optimizer::optimize, "With `-O1` to `-O3` on HLSL, runs LLVM's optimizer. Where lanes work together, it changes no branch."),
    pass("dxil-lane-permutes", permute::run, "Turns `__ds_bpermute` calls, and lane reads of any type, into lane reads of words."),
    pass("dxil-narrow-lane-accesses", memory::lanes::run, "Reads or writes one lane of a vector in memory without moving the others."),
    pass("dxil-lower-memory", memory::lower_everything, "Turns every pointer into an index into a flat array or a resource."),
    pass("dxil-guard-math", expand::guard_special_cases, "Gives `powi`, and `pow` and `atan2` without fast-math flags, their exact special cases."),
    pass("dxil-intrinsic-expansion", expand::intrinsics, "Expands HLSL's functions that have no op, whole-vector intrinsics, and 64-bit buffer elements."),
    pass("dxil-split-values", retype::split_all, "Splits vectors, arrays and structs into scalars."),
    pass("dxil-expand-operations", expand::operations, "Expands every other scalar operation that DXIL lacks, and emulates `half` and `bfloat`."),
    pass("dxil-legalize-integers", retype::integers::run, "Computes integers of any width exactly in those that DXIL has."),
    pass("dxil-clean-up", lower::clean_up::run, "Shares handles and equal values, and removes dead code."),
    pass("dxil-legalize-control-flow", control_flow::run, "Turns `unreachable`, traps and idle endless loops into returns, and gives other endless loops an exit that is never taken."),
    pass("dxil-untangle-control-flow", untangle::run, "Nests the branches of a function that has irreducible loops, loops with several ways in or back, jumps out of several loops, or many crossing paths."),
    pass("dxil-merge-accesses", merge::run, "Merges neighbouring loads or stores of a structured buffer."),
    pass("dxil-resource-implicit-binding", implicit_binding::run, "Gives registers to the resources that name none."),
    pass("dxil-post-optimization-validation", validate::run, "Checks counters, overlapping bindings and the root signature."),
    pass("dxil-finalize", lower::finalize::run, "Settles undefined values and `freeze`, removes unused symbols, and declares the resources."),
    pass("dxil-op-lower", lower::to_ops, "Turns intrinsics into `dx.op` calls, checking overloads, stages and the shader model."),
    pass("dxil-translate-metadata", lower::metadata::translate, "Computes the shader flags, writes the `dx.*` metadata and drops the rest."),
    pass("dxil-prepare", lower::metadata::prepare, "Drops the attributes that DXIL does not have."),
    pass("dxil-seal", lower::seal::run, "Keeps constant indices inside their arrays, and names the compiler in `!llvm.ident`."),

    pass("spirv-lower-doubles", spirv::lower_doubles, "Turns `llvm.dx.splitdouble` and `llvm.dx.asdouble` into bitcasts and shuffles."),
    pass("spirv-lower-carries", spirv::lower_carries, "Takes the result of an add with carry apart where it is used whole, so that it reaches `OpIAddCarry`."),
    pass("amdgpu-lower-permutes", permute::run, "Turns a `__ds_bpermute` call of any type into one `llvm.amdgcn.ds.bpermute` for each word."),

    pass("dxil-guard-optimizer", optimizer::guard, "Makes a module safe for LLVM's passes: corrects the attributes of barriers, derivatives and wave operations, and fences stores to typed resources."),
    pass("dxil-correct-attributes", optimizer::correct_attributes, "Only corrects those attributes."),
    pass("strip-convergence-intrinsics", hints::strip_convergence, "Drops convergence tokens and bundles."),
    pass("dxil-mem-intrinsics", memory::intrinsics::expand_block_moves, "Turns `memcpy`, `memmove` and `memset` into loads and stores."),
    pass("dxil-remove-unused-resources", forward::remove_unused, "Drops the handles that nothing reads."),
    pass("dxil-resource-access", memory::lower_resources, "Turns accesses through `getpointer` into `llvm.dx.resource.*` calls."),
    pass("dxil-data-scalarization", memory::vectors::run, "Turns the vectors in globals and allocas into arrays."),
    pass("scalarizer", retype::scalarizer, "Runs LLVM's scalarizer, and splits vector `llvm.dx.*` calls too."),
    pass("dxil-scalarizer", retype::scalarizer, "The same, under a name that stock `opt` does not keep for itself."),
    pass("dxil-flatten-arrays", memory::flatten_arrays, "Gives nested arrays one dimension."),
    pass("dxil-forward-handle-accesses", forward::run_strictly, "Replaces each loaded handle by the call that made it."),
    pass("dxil-legalize", lower::llvm_legalize::run, "Removes `i8`, `freeze`, `fneg`, `i64` lane indices and unreachable switch defaults."),

    pass("print-dx-shader-flags", report::print_flags, "Prints the shader flags of the module and of each function."),
    pass("print<dxil-root-signature>", report::print_root_signatures, "Prints the root signatures."),
    pass("dxil-pretty-printer", report::print_resources, "Prints the table of resources."),
];

pub fn find(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}

/// The steps that compile a module.
pub fn for_triple(module: &Module<'_>) -> Result<Vec<&'static Pass>, Diagnostics> {
    let names = match Architecture::of(module.view()) {
        Architecture::Spirv => SPIRV,
        Architecture::Amdgcn => AMDGPU,
        Architecture::Dxil if emit::is_lowered(module) => &["dxil-seal"],
        Architecture::Dxil | Architecture::Other => Target::of(module.view()).map(|_| DXIL)?,
    };
    Ok(names.iter().map(|name| find(name).expect("each step is a pass")).collect())
}

fn run_all(module: &mut Module<'_>) -> Outcome {
    for_triple(module)?.into_iter().try_for_each(|pass| run_guarded(pass, module))?;
    if emit::is_dxil(module) { emit::check(module) } else { Ok(()) }
}

pub fn run_guarded(pass: &Pass, module: &mut Module<'_>) -> Outcome {
    catch_panic(pass.name, || (pass.run)(module))
}

/// A panic is our bug, and reaches the user as an error that says where it happened.
pub(crate) fn catch_panic<T>(
    place: &str,
    run: impl FnOnce() -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        Err(error!("internal error in {place}: {cause}")
            .help("this is a bug in dxil-opt; please report it with the input")
            .into())
    })
}
