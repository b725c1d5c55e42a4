//! Refuses, early and by name, what no later pass can compile.

use dxil::Stage;

use crate::context::metadata::has_entry_records;
use crate::context::op_calls::{is_matrix, is_op_function, is_opaque};
use crate::context::pointees::stated_for;
use crate::context::target::{self, Target};
use crate::context::{Context, semantics};
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error};
use crate::dialects::newer_llvm::intrinsic_types::check_newer_intrinsic;
use crate::ir::library::Routine;
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Intrinsic, Module, Type, TypeKind, Value, ValueKind};

/// Checks the triple, the entry points and the metadata.
pub fn input(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let target = check_target(b, cx)?;
        let listed = semantics::Listed::new(**b);
        for function in b.definitions().filter(|_| !has_entry_records(**b)) {
            b.attempt(
                check_entry(&listed, function, target).map_err(|error| error.within(function)),
            )?;
        }
        super::check_metadata::run(b, cx, target)?;
        if !cx.options.debug_info && !b.named_metadata(c"llvm.dbg.cu").is_empty() {
            cx.warn(
                Diagnostic::warning("debug information is dropped")
                    .help("-g keeps the source lines"),
            );
        }
        Ok(())
    })
}

fn check_target(b: &Editor<'_>, cx: &Context) -> Fallible<Target> {
    if cx.triple().is_empty() {
        return Err(error!("the module has no target triple")
            .help("give one such as `-mtriple=dxil-pc-shadermodel6.6-compute`"));
    }
    let target = cx.target(**b)?;
    if target.is_library() && target.model < 3 {
        return Err(error!("libraries need shader model 6.3, not 6.{}", target.model));
    }
    if b.is_big_endian() {
        return Err(error!("the data layout is big-endian, and DXIL is little-endian"));
    }
    if b.has_module_assembly() {
        return Err(error!("DXIL cannot hold module-level inline assembly"));
    }
    check_entry_count(b, target)?;
    Ok(target)
}

/// Outside a library there is one entry point, of the triple's stage.
pub fn check_entry_count(b: &Editor<'_>, target: Target) -> Fallible {
    if target.is_library() {
        return Ok(());
    }
    let entries: Vec<_> = b.definitions().filter(|&function| target::is_entry(function)).collect();
    let [entry] = entries[..] else {
        return Err(error!("Non-library shader: One and only one entry expected")
            .note(format!("{} functions have the attribute \"hlsl.shader\"", entries.len()))
            .help("mark one with \"hlsl.shader\"=\"compute\" and \"hlsl.numthreads\"=\"X,Y,Z\", or choose it with -E"));
    };
    match target::entry_stage(entry)? {
        Some(stage) if stage != target.stage => Err(error!(
            "Shader stage '{}' for entry '{}' different from specified target profile '{}'",
            stage.profile(),
            entry.name(),
            target.stage.name()
        )),
        _ => Ok(()),
    }
}

/// Checks an entry point that attributes describe.
fn check_entry<'a>(
    listed: &semantics::Listed<'a>,
    function: Function<'a>,
    target: Target,
) -> Fallible {
    let Some(semantics::Interface { entry, .. }) = semantics::read(listed, target, function)?
    else {
        return Ok(());
    };
    if !matches!(entry.stage, Stage::Compute | Stage::Vertex | Stage::Pixel) {
        return Err(error!("attributes cannot describe a {} shader", entry.stage.name())
            .help("state it in `!dx.entryPoints`, as the manual's page on front ends shows"));
    }
    if entry.stage != Stage::Compute && (entry.threads != [0; 3] || entry.wave_size.is_some()) {
        let stage = entry.stage.name();
        return Err(error!("a {stage} shader has no \"hlsl.numthreads\" and no \"hlsl.wavesize\""));
    }
    let function_type = function.function_type();
    if !function_type.result().is_void() || function.parameters().next().is_some() {
        return Err(error!("an entry point must have the type `void ()`, not `{function_type}`"));
    }
    dxil::rules::check_entry(&entry, target.model).map_err(|rule| match entry.threads {
        [0, 0, 0] if entry.stage == Stage::Compute => {
            Diagnostic::error(rule).help("give it \"hlsl.numthreads\"=\"X,Y,Z\"")
        }
        _ => Diagnostic::error(rule),
    })
}

/// Whether an instruction is one that [`calls`] may refuse.
pub fn is_suspect(instruction: Value<'_>) -> bool {
    match instruction.inst() {
        Inst::Call(callee) => {
            callee.as_function().is_none_or(|it| it.is_declaration() && !is_op_function(it))
        }
        Inst::Intrinsic(which) => {
            matches!(which, Intrinsic::LoadUndeclaredInput | Intrinsic::StoreUndeclaredOutput)
        }
        Inst::Alloca { count, .. } => !count.is_constant(),
        Inst::Other => true,
        _ => false,
    }
}

/// Checks what inlining has left: calls, the types of exports, and instructions that no GPU has.
pub fn calls(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let target = cx.target(**b)?;
        for function in b.definitions() {
            b.attempt(
                check_function_type(function, target).map_err(|error| error.within(function)),
            )?;
            for instruction in
                function.instructions().filter(|&instruction| is_suspect(instruction))
            {
                b.attempt(
                    check_suspect(instruction, target).map_err(|error| error.on(instruction)),
                )?;
            }
        }
        for function in b.functions().filter(|&function| function.intrinsic_id().is_none()) {
            if let (Some(which), Some(&call)) = (Intrinsic::of(function), function.calls().first())
            {
                b.attempt(check_newer_intrinsic(b, which, call).map_err(|e| e.on(call)))?;
            }
        }
        semantics::check_types(b, target)
    })
}

fn check_suspect(instruction: Value<'_>, target: Target) -> Fallible {
    let callee = match instruction.inst() {
        Inst::Call(callee) => callee,
        Inst::Intrinsic(_) => {
            return Err(error!("this shader has inputs or outputs, but its IR does not say what their semantics are")
                .note("no released clang writes a stage's signatures into its IR")
                .help("compile it with dxc, and give that container to dxil-opt; a front end writes `!dx.semantic.signatures`"));
        }
        Inst::Alloca { .. } => {
            return Err(
                error!("DXIL has no alloca of run-time size").help("give it a constant size")
            );
        }
        _ => return Err(error!("DXIL has no form of this instruction")),
    };
    let Some(function) = callee.as_function() else {
        return Err(match callee.kind() {
            ValueKind::InlineAssembly => error!("DXIL cannot hold inline assembly"),
            _ => error!(
                "this call goes through a pointer, and no function of its type has its address taken"
            ),
        });
    };
    let name = function.name();
    if name.starts_with("llvm.") {
        return Err(error!("Unsupported intrinsic {name} for DXIL lowering"));
    }
    let is_routine =
        Routine::of(function).is_some() && function.function_type() == instruction.called_type();
    if is_routine || crate::ir::library::is_permute(function) {
        return Ok(());
    }
    let undefined = error!("the function `{name}` is called, but not defined");
    if !target.is_library() || name.starts_with("dx.") {
        return Err(undefined.help("link its definition in first, for instance with `llvm-link`"));
    }
    let has_pointer =
        function.parameters().any(|it| it.ty().is_pointer() && stated_for(it).is_none());
    if has_pointer || function.function_type() != instruction.called_type() {
        return Err(undefined
            .note("a library can import only functions of numbers, vectors and `byref` pointers"));
    }
    check_function_type(function, target)
}

/// Whether a function can be called across libraries.
fn check_function_type(function: Function<'_>, target: Target) -> Fallible {
    let function_type = function.function_type();
    let is_number = |ty: Type<'_>| {
        let is_16_bit = matches!(ty.scalar().kind(), TypeKind::Int(16) | TypeKind::Half);
        target.has_type(ty.scalar())
            || is_16_bit
            || is_opaque(ty)
            || (is_matrix(ty) && target.computes_as_direct3d)
    };
    let is_parameter = |ty: &Type<'_>| is_number(*ty) || ty.kind() == TypeKind::Pointer(0);
    let result = Some(function_type.result()).filter(|&ty| !ty.is_void() && !is_number(ty));
    let refused =
        result.or_else(|| function_type.parameters().into_iter().find(|ty| !is_parameter(ty)));
    match refused.or(function_type.is_variadic().then_some(function_type)) {
        None => Ok(()),
        Some(ty) => Err(error!("`{}` cannot pass `{ty}` between libraries", function.name())
            .help("pass numbers, vectors or pointers, or give the function internal linkage")),
    }
}
