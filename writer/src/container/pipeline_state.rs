//! PSV0: what the runtime checks a pipeline against.

use super::{padded, words};
use crate::shader::{Class, Entry, Kind, Resource, Shader, Stage, WaveSize};

pub fn write(shader: &Shader, entry: &Entry, groupshared_bytes: u32) -> Vec<u8> {
    // Each version of the part extends the one before.
    let version = [1, 6, 8, 10].iter().filter(|&&since| shader.validator >= since).count();
    let [min_lanes, max_lanes] = entry.wave_size.map_or([0, u32::MAX], WaveSize::bounds);
    let [x, y, z] = entry.threads;
    let name_offset = 1;
    let info = [
        &[0, 0, 0, 0, min_lanes, max_lanes][..],
        &[Stage::Compute as u32, 0, 0],
        &[x, y, z],
        &[name_offset],
        &[groupshared_bytes],
    ][..=version]
        .concat();

    let mut part = vec![4 * info.len() as u32];
    part.extend(info);
    part.push(shader.resources.len() as u32);
    let record_words = if version >= 2 { 6 } else { 4 };
    if !shader.resources.is_empty() {
        part.push(4 * record_words as u32);
    }
    for resource in &shader.resources {
        let (binding, flags) = (resource.binding, resource.has_64_bit_atomics.into());
        let ty = resource_type(resource);
        let record = [ty, binding.space, binding.lower, binding.upper(), resource.kind.0, flags];
        part.extend(&record[..record_words]);
    }
    if version == 0 {
        return words(part);
    }
    let name = if version >= 3 { &entry.name[..] } else { &[] };
    let strings = padded([&[0], name, &[0]].concat());
    part.push(strings.len() as u32);
    let no_semantic_indices = words([0]);
    [words(part), strings, no_semantic_indices].concat()
}

fn resource_type(resource: &Resource) -> u32 {
    let shape = match resource.kind {
        Kind::RAW_BUFFER => 1,
        Kind::STRUCTURED_BUFFER => 2 + u32::from(resource.has_counter),
        _ => 0,
    };
    match resource.binding.class {
        Class::Sampler => 1,
        Class::CBuffer => 2,
        Class::Srv => 3 + shape,
        Class::Uav => 6 + shape,
    }
}

/// The class of a record's first word, and the kind where that word tells it.
pub fn classify(resource_type: u32) -> Option<(Class, Kind)> {
    let shapes = [Kind::TYPED_BUFFER, Kind::RAW_BUFFER, Kind::STRUCTURED_BUFFER];
    Some(match resource_type {
        1 => (Class::Sampler, Kind::SAMPLER),
        2 => (Class::CBuffer, Kind::CBUFFER),
        3..=5 => (Class::Srv, shapes[resource_type as usize - 3]),
        6..=9 => (Class::Uav, shapes[resource_type.min(8) as usize - 6]),
        _ => return None,
    })
}
