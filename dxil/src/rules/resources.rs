//! The rules for declared resources.

use super::{Verdict, require};
use crate::{Binding, Class, ComponentType, Kind, Program, Resource, ResourceFlags, Stage};

pub fn check_resources(program: &Program) -> Verdict {
    let name = |resource: &Resource| String::from_utf8_lossy(&resource.name).into_owned();
    for resource in &program.resources {
        check(resource, program)
            .map_err(|rule| format!("the resource `{}` {rule}", name(resource)))?;
    }
    let is_bound =
        |it: &&Resource| program.stage != Stage::Library || it.binding.lower != Binding::UNBOUND;
    let mut bound: Vec<_> = program.resources.iter().filter(is_bound).collect();
    bound.sort_by_key(|resource| resource.binding);
    for pair in bound.windows(2) {
        require!(
            !pair[0].binding.overlaps(pair[1].binding),
            "the registers of the resources `{}` and `{}` overlap",
            name(pair[0]),
            name(pair[1])
        );
    }
    Ok(())
}

fn check(resource: &Resource, program: &Program) -> Verdict {
    let Resource { binding, kind, flags, size, .. } = *resource;
    let is_library = program.stage == Stage::Library;
    let is_inside = binding.count == Binding::UNBOUNDED
        || (is_library && binding.lower == Binding::UNBOUND)
        || binding.lower.checked_add(binding.count.wrapping_sub(1)).is_some();
    require!(binding.count != 0 && is_inside, "has no registers, or goes past the last");
    match binding.class {
        Class::Sampler => require!(resource.mode <= 2, "has no sampler's mode"),
        Class::CBuffer => require!(size <= 1 << 16, "is larger than 64 KiB"),
        Class::Srv | Class::Uav => {
            let is_refused = match binding.class {
                Class::Uav => kind.is_cube(),
                _ => kind.is_feedback(),
            };
            require!(
                !is_refused && !matches!(kind, Kind::CBuffer | Kind::Sampler),
                "cannot be a {} of its class",
                kind.name()
            );
            require!(
                kind.is_raw_or_structured() || kind.is_feedback() || has_format(resource),
                "has no valid component type"
            );
        }
    }
    require!(
        resource.samples == 0 || kind.is_multisampled(),
        "has a sample count, but is not multisampled"
    );
    require!(!kind.is_feedback() || resource.mode <= 1, "has no kind of feedback");
    if kind == Kind::StructuredBuffer {
        require!(size <= 2048, "has elements of more than 2048 bytes");
        require!(
            size % 4 == 0 || program.has_native_16_bit(),
            "has elements that are no whole words"
        );
    }
    let coherence = ResourceFlags::GLOBALLY_COHERENT | ResourceFlags::REORDER_COHERENT;
    if flags.contains(ResourceFlags::COUNTER) {
        require!(kind == Kind::StructuredBuffer, "has a counter, but is no structured buffer");
        require!(!flags.intersects(coherence), "cannot both have a counter and be coherent");
    }
    require!(
        !flags.contains(ResourceFlags::REORDER_COHERENT) || program.model >= 9,
        "is reorder-coherent, which needs shader model 6.9"
    );
    require!(
        !flags.contains(ResourceFlags::RASTERIZER_ORDERED)
            || is_library
            || program.stage == Stage::Pixel,
        "is rasterizer-ordered, which needs a pixel shader"
    );
    Ok(())
}

fn has_format(resource: &Resource) -> bool {
    use ComponentType::*;
    resource
        .component_type
        .is_some_and(|ty| !matches!(ty, I1 | SNormF16 | UNormF16 | SNormF64 | UNormF64))
}
