//! DXIL itself as input: a container, or the bitcode inside one.
//!
//! LLVM's reader takes the old bitcode. What it loses, and what the container holds outside the
//! module, is put into the module, so that its text is all that a later run needs.

pub mod adopt;
pub mod matrices;
pub mod shield;

use dxil::container::{Container, carried, read_root_signature};
use dxil::{Flags, Stage};

use super::newer_llvm::vector_alignment;
use crate::context::metadata::{self, ENTRY_POINTS, fields, parts, subobjects};
use crate::context::op_calls::UNSTATED_ALIGNMENT;
use crate::context::root_signature;
use crate::context::target::{
    ALL_RESOURCES_BOUND_FLAG, DISABLE_OPTIMIZATIONS_FLAG, MINIMUM_PRECISION_FLAG,
    NATIVE_16_BIT_FLAG, RESOURCES_MAY_ALIAS_FLAG,
};
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Editor, Function, Inst, Intrinsic, Module, POINTEES, Rewrite, Type, TypeKind, Value,
    View,
};

/// What every DXIL module has. Its shader model and stage are in its metadata.
pub const TRIPLE: &str = "dxil-ms-dx";
/// DXIL's own layouts give a byte the alignment of a word, which LLVM no longer allows. Every
/// access in DXIL names its field, so the layout only has to be the same for all passes.
pub const LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n32";

/// LLVM's reader gives an alloca without an alignment its type's preferred one. While it reads,
/// every type prefers this, which no shader states.
const TELLTALE_ALIGNMENT: u32 = 4096;

pub fn layout_for_reading() -> String {
    let preferred = 8 * TELLTALE_ALIGNMENT;
    let numbers =
        LAYOUT.split('-').filter(|entry| entry.starts_with(['i', 'f'])).map(str::to_owned);
    let vectors = [16, 32, 48, 64, 96, 128, 192, 256_u32]
        .map(|bits| format!("v{bits}:{}", bits.next_power_of_two()));
    let entries = numbers.chain(vectors).chain(["a:0".into()]);
    entries.fold(LAYOUT.to_owned(), |layout, entry| format!("{layout}-{entry}:{preferred}"))
}

/// Needs: a module just read from DXIL's bitcode. Leaves: lowered IR for LLVM 22.
pub fn modernize(module: &mut Module) -> Outcome {
    let (stage, model) = module
        .inspect(stated_profile)
        .ok_or_else(|| error!("`!dx.shaderModel` names no stage and shader model 6"))?;
    module.set_triple(&format!("dxil-pc-shadermodel6.{model}-{}", stage.name()));
    module.set_data_layout(LAYOUT)?;
    vector_alignment::align_most_as_elements(module)?;
    module.strip_debug_info();
    module.rewrite(|b, instruction| {
        Ok(match instruction.inst() {
            Inst::Cast(CastOp::BitCast, from) if from.ty().is_pointer() => Rewrite::With(from),
            Inst::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => Rewrite::Erase,
            Inst::Alloca { ty, .. } if instruction.alignment() == TELLTALE_ALIGNMENT => {
                b.set_alignment(instruction, b.alignment_of(ty).max(4));
                b.attach(instruction, b.metadata_kind(UNSTATED_ALIGNMENT), b.metadata_node(&[]));
                Rewrite::Keep
            }
            // DXIL calls these sequentially consistent, but only its barriers order memory.
            Inst::AtomicRmw { .. } | Inst::CompareExchange { .. } => {
                b.make_monotonic(instruction);
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        })
    })?;
    module.edit(|b| {
        b.functions().for_each(|function| state_pointees(b, function));
        b.functions()
            .filter(|function| function.has_reserved_name())
            .for_each(|it| b.discard_if_unused(*it));
        state_options(b, model);
        shield::apply(b);
        Ok(())
    })
}

fn stated_profile(view: View<'_>) -> Option<(Stage, u32)> {
    let [profile, major, minor] = fields::record(*view.named_metadata(c"dx.shaderModel").first()?)?;
    let stage = Stage::from_profile(str::from_utf8(&profile.as_string()?).ok()?)?;
    (major.as_u32()? == 6).then_some((stage, minor.as_u32()?))
}

/// Moves the pointees of parameters into attributes, which follow them through LLVM's passes.
fn state_pointees<'a>(b: &Editor<'a>, function: Function<'a>) {
    let pointees = function.function_metadata(POINTEES);
    let Some((&of_result, of_parameters)) = pointees.split_first() else { return };
    for (index, (pointee, parameter)) in (0..).zip(of_parameters.iter().zip(function.parameters()))
    {
        let Some(sample) =
            pointee.as_value().filter(|it| it.ty().is_sized() && parameter.ty().is_pointer())
        else {
            continue;
        };
        for holder in function.calls().into_iter().chain([*function]) {
            // DXC passes one variable for two `inout` parameters, and still says that they do not alias.
            ["sret", "noalias"]
                .into_iter()
                .for_each(|name| b.remove_parameter_attribute(holder, index, name));
        }
        b.set_by_reference_type(function, index, sample.ty());
    }
    b.attach_to_function(
        function,
        POINTEES,
        of_result.as_value().map(|_| b.metadata_node(&[of_result])),
    );
}

/// Turns the flags that were the compiler's options back into module flags.
fn state_options(b: &Editor<'_>, model: u32) {
    let flags = metadata::stated_flags(**b).unwrap_or_default();
    let is_native = flags.contains(Flags::NATIVE_LOW_PRECISION);
    let has_16_bits =
        |ty: Type<'_>| ty.contains(&|ty| matches!(ty.kind(), TypeKind::Half | TypeKind::Int(16)));
    let options = [
        (NATIVE_16_BIT_FLAG, is_native),
        (
            MINIMUM_PRECISION_FLAG,
            !is_native
                && (flags.contains(Flags::LOW_PRECISION_PRESENT)
                    || types_in_use(**b).any(has_16_bits)),
        ),
        (DISABLE_OPTIMIZATIONS_FLAG, flags.contains(Flags::DISABLE_OPTIMIZATIONS)),
        (ALL_RESOURCES_BOUND_FLAG, flags.contains(Flags::ALL_RESOURCES_BOUND)),
        (
            RESOURCES_MAY_ALIAS_FLAG,
            model >= 7 && !flags.is_empty() && !flags.contains(Flags::RESOURCES_DO_NOT_ALIAS),
        ),
    ];
    options.into_iter().filter(|row| row.1).for_each(|row| b.set_module_flag(row.0));
}

/// The types of the module's values and variables, of which the flags count only some.
fn types_in_use(view: View<'_>) -> impl Iterator<Item = Type<'_>> {
    let parameters = view.functions().flat_map(Function::parameters);
    let values = view.instructions().flat_map(|it| it.operands().chain([it])).chain(parameters);
    values.flat_map(|value: Value<'_>| {
        let pointee = crate::ir::pointers::declared_type(value)
            .or_else(|| crate::context::pointees::stated_for(value));
        [value.ty()].into_iter().chain(pointee)
    })
}

/// Puts what a container holds besides its module into that module's metadata.
pub fn add_parts(module: &mut Module, container: &Container<'_>) -> Outcome {
    module.edit(|b| {
        subobjects::write(b, &container.subobjects().map_err(Diagnostic::error)?);
        let carried: Vec<_> =
            container.parts.iter().copied().filter(|part| carried::includes(part.0)).collect();
        parts::write(b, &carried);
        add_root_signature(b, container)
    })
}

fn add_root_signature(b: &Editor<'_>, container: &Container<'_>) -> Fallible {
    let Some(part) = container.part(b"RTS0") else { return Ok(()) };
    let root =
        read_root_signature(part).ok_or_else(|| error!("the container's RTS0 part is damaged"))?;
    let entry = b
        .named_metadata(ENTRY_POINTS)
        .first()
        .and_then(|record| record.operands().first()?.as_value()?.as_function());
    root_signature::write(
        b,
        entry.ok_or_else(|| error!("a library cannot have an RTS0 part"))?,
        &root,
    );
    Ok(())
}
