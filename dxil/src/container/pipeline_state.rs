//! PSV0: what the runtime checks a pipeline against.

use std::mem::offset_of;

use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Word, padded, read_extensible, read_table, record, word, write_table};
use crate::{Class, Entry, Kind, Program, Resource, ResourceFlags, WaveSize};

record! {
    /// Each version of the part adds fields at the end.
    pub struct RuntimeInfo {
        of_stage: [Word; 4],
        wave_size: [Word; 2],
        // Version 1.
        stage: u8,
        uses_view_id: u8,
        more_of_stage: [u8; 2],
        elements: [u8; 3],
        input_rows: u8,
        output_rows: [u8; 4],
        // Version 2.
        pub threads: [Word; 3],
        // Version 3.
        name: Word,
        // Version 4.
        groupshared_bytes: Word,
    }

    pub struct ResourceRecord {
        ty: Word,
        pub space: Word,
        pub lower: Word,
        pub upper: Word,
        // Version 2.
        kind: Word,
        has_64_bit_atomics: Word,
    }
}

/// The numbers of [`ResourceRecord::ty`], from 1 on. The last is for a buffer with a counter.
const RESOURCE_TYPES: [(Class, Kind); 9] = [
    (Class::Sampler, Kind::Sampler),
    (Class::CBuffer, Kind::CBuffer),
    (Class::Srv, Kind::TypedBuffer),
    (Class::Srv, Kind::RawBuffer),
    (Class::Srv, Kind::StructuredBuffer),
    (Class::Uav, Kind::TypedBuffer),
    (Class::Uav, Kind::RawBuffer),
    (Class::Uav, Kind::StructuredBuffer),
    (Class::Uav, Kind::StructuredBuffer),
];

pub fn write(program: &Program, entry: &Entry) -> Vec<u8> {
    let version = [1, 6, 8, 10].iter().filter(|&&since| program.validator >= since).count();
    let usage = program.functions.iter().find(|function| function.name == entry.name);
    let info = RuntimeInfo {
        wave_size: entry.wave_size.map_or([0, u32::MAX], WaveSize::bounds).map(Word::new),
        stage: entry.stage as u8,
        threads: entry.threads.map(Word::new),
        // The strings begin with an empty one.
        name: 1.into(),
        groupshared_bytes: word(usage.map_or(0, |usage| usage.groupshared_bytes as usize)),
        ..RuntimeInfo::default()
    };
    let info_size = [
        offset_of!(RuntimeInfo, stage),
        offset_of!(RuntimeInfo, threads),
        offset_of!(RuntimeInfo, name),
        offset_of!(RuntimeInfo, groupshared_bytes),
        size_of::<RuntimeInfo>(),
    ][version];
    let mut part = [word(info_size).as_bytes(), &info.as_bytes()[..info_size]].concat();

    let resources = super::resource_order(program).into_iter().map(|at| &program.resources[at]);
    let record_size =
        if version >= 2 { size_of::<ResourceRecord>() } else { offset_of!(ResourceRecord, kind) };
    part.extend(write_table(&resources.map(ResourceRecord::new).collect::<Vec<_>>(), record_size));
    if version >= 1 {
        let name = if version >= 3 { &entry.name[..] } else { &[] };
        let (strings, semantic_indices) = (padded([&[0], name, &[0]].concat()), word(0));
        part.extend(
            [word(strings.len()).as_bytes(), &strings, semantic_indices.as_bytes()].concat(),
        );
    }
    part
}

pub fn read(part: &[u8]) -> Option<(RuntimeInfo, Vec<ResourceRecord>)> {
    let (size, rest) = Word::read_from_prefix(part).ok()?;
    let (info, rest) = rest.split_at_checked(size.get() as usize)?;
    Some((read_extensible(info), read_table(rest)?))
}

impl ResourceRecord {
    fn new(resource: &Resource) -> Self {
        let binding = resource.binding;
        let is_meant = |&(class, kind): &(Class, Kind)| {
            class == binding.class
                && (kind == resource.kind || !resource.kind.is_raw_or_structured())
        };
        let position = RESOURCE_TYPES.iter().position(is_meant).expect("each class has a type");
        Self {
            ty: word(1 + position + usize::from(resource.flags.contains(ResourceFlags::COUNTER))),
            space: binding.space.into(),
            lower: binding.lower.into(),
            upper: binding.upper().into(),
            kind: (resource.kind as u32).into(),
            has_64_bit_atomics: u32::from(resource.flags.contains(ResourceFlags::ATOMICS_64))
                .into(),
        }
    }

    /// Before version 2 a texture shows as a typed buffer.
    pub fn class_and_kind(&self) -> Option<(Class, Kind)> {
        let (class, implied) = *RESOURCE_TYPES.get(self.ty.get().checked_sub(1)? as usize)?;
        Some((class, Kind::from_number(self.kind.get()).unwrap_or(implied)))
    }
}
