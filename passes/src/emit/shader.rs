//! What the container's parts say about a verified module.

use dxil_writer::container::root_signature::RootSignature;
use dxil_writer::flags::Flags;
use dxil_writer::shader::{Class, LibraryFunction, Program, Shader, Stage};

use super::verify::Verified;
use crate::diagnostic::Fallible;
use crate::dxil::flags::Needs;
use crate::dxil::ops::{EVERY_STAGE, Op};
use crate::dxil::root_signature;
use crate::ir::Function;

pub fn describe(module: &Verified<'_>) -> Fallible<Shader> {
    // The container lists constant buffers first, unlike the metadata.
    let mut order: Vec<_> = (0..module.resources.len()).collect();
    order.sort_by_key(|&position| module.resources[position].facts.binding.class != Class::CBuffer);
    let resources =
        order.iter().map(|&position| module.resources[position].facts.clone()).collect();
    let mut places = vec![0; order.len()];
    (0..).zip(&order).for_each(|(place, &position)| places[position] = place);

    let program = if module.target.is_library() {
        let mut functions: Vec<_> = module
            .usage
            .functions
            .iter()
            .map(|(&f, needs)| library_function(module, f, needs, &places))
            .collect();
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        Program::Library(functions)
    } else {
        let root_signature = root_signature::read_all(module.view)?
            .pop()
            .map(|(_, signature)| oldest_form(signature));
        let groupshared_bytes = module.groupshared_bytes as u32;
        Program::Compute {
            entry: module.entries[0].entry.clone(),
            groupshared_bytes,
            root_signature,
        }
    };
    let (model, validator) = (module.target.model, module.target.validator);
    Ok(Shader { model, validator, flags: module.usage.module, resources, program })
}

/// Version 1.2 adds only the samplers' flags, and the validator does not know it.
fn oldest_form(mut signature: RootSignature) -> RootSignature {
    if signature.samplers.iter().all(|sampler| sampler.flags == 0) {
        signature.version = signature.version.min(2);
    }
    signature
}

fn library_function<'a>(
    module: &Verified<'a>,
    function: Function<'a>,
    needs: &Needs,
    places: &[u32],
) -> LibraryFunction {
    let entry = module.entries.iter().find(|entry| entry.function == function);
    let (validator, flags) = (module.target.validator, needs.flags);
    let wave_size = entry.and_then(|entry| entry.entry.wave_size);

    let callees = function
        .instructions()
        .filter(|&call| Op::of_call(call).is_none())
        .filter_map(|call| call.called_function());
    let mut imports: Vec<_> = callees.map(|callee| callee.name_bytes()).collect();
    imports.sort();
    imports.dedup();
    let mut resources: Vec<_> = needs.resources.iter().map(|&position| places[position]).collect();
    resources.sort_unstable();

    let known_stages = match validator {
        ..5 => Stage::Mesh.bit() - 1,
        5..8 => Stage::Node.bit() - 1,
        _ => EVERY_STAGE,
    };
    let stages = entry.map_or(known_stages, |entry| entry.stage.bit()) & !needs.barred_stages;
    let has_native_16_bit =
        flags.has(Flags::LOW_PRECISION_PRESENT) && flags.has(Flags::NATIVE_LOW_PRECISION);
    let has_wide_atomics = flags.has(Flags::ATOMIC64_GROUPSHARED | Flags::ATOMIC64_TYPED);
    let least_models = [
        (has_native_16_bit, 2),
        (validator >= 8 && has_wide_atomics, 6),
        (validator >= 8 && entry.is_some() && flags.has(Flags::USES_DERIVATIVES), 6),
        (validator >= 8 && wave_size.is_some(), 6),
        (validator >= 8 && wave_size.is_some_and(|size| size.max != 0), 8),
    ];
    let model = least_models
        .iter()
        .filter(|rule| rule.0)
        .fold(needs.model, |model, rule| model.max(rule.1));
    let stage = entry.map_or(Stage::Library, |entry| entry.stage);
    LibraryFunction {
        name: function.name_bytes(),
        stage,
        wave_size,
        flags,
        stages,
        model,
        resources,
        imports,
    }
}
