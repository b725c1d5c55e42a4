//! PSV0: what the runtime checks a pipeline against.

use std::mem::offset_of;

use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Word, padded, read_extensible, read_table, record, word, write_table};
use crate::signature::{Element, Semantic, Side};
use crate::{
    Class, Entry, Flags, Kind, Program, Resource, ResourceFlags, Stage, Stages, State, WaveSize,
    dependencies,
};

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

    struct ElementRecord {
        name: Word,
        indices: Word,
        rows: u8,
        start_row: u8,
        /// The number of columns, from bit 4 on the first one, and in bit 6 whether it is packed.
        columns: u8,
        semantic: u8,
        ty: u8,
        interpolation: u8,
        /// The columns whose row is no constant, and from bit 4 on the stream.
        indexed_and_stream: u8,
        reserved: u8,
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

/// The program has passed the verifier.
pub fn write(program: &Program, entry: &Entry) -> Vec<u8> {
    let version = [1, 6, 8, 10].iter().filter(|&&since| program.validator >= since).count();
    let (mut strings, mut indices, mut elements) = (vec![0], Vec::new(), Vec::new());
    for element in entry.signatures.0.iter().flatten() {
        elements.push(ElementRecord::new(element, program.validator, &mut strings, &mut indices));
    }
    let info = RuntimeInfo { name: word(strings.len()), ..RuntimeInfo::new(program, entry) };
    if version >= 3 {
        strings.extend(entry.name.iter().chain([&0]));
    }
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
        let strings = padded(strings);
        part.extend(
            [
                word(strings.len()).as_bytes(),
                &strings,
                word(indices.len()).as_bytes(),
                indices.as_bytes(),
            ]
            .concat(),
        );
        if !elements.is_empty() {
            part.extend(
                [word(size_of::<ElementRecord>()).as_bytes(), elements.as_bytes()].concat(),
            );
        }
        part.extend(dependency_words(program, entry).into_iter().flat_map(u32::to_le_bytes));
    }
    part
}

/// The masks of the view's id come first. Each table then has masks for whole rows of inputs.
fn dependency_words(program: &Program, entry: &Entry) -> Vec<u32> {
    let tables = dependencies::from_words(
        &program.dependencies,
        entry,
        program.flags.contains(Flags::VIEW_ID),
    );
    let tables = tables.expect("the verifier checks the dependencies");
    let mut words: Vec<_> = tables.iter().flat_map(|table| table.on_view.clone()).collect();
    for table in tables {
        let mask_words = table.on_inputs.first().map_or(0, Vec::len);
        let end = words.len() + table.on_inputs.len().next_multiple_of(4) * mask_words;
        words.extend(table.on_inputs.into_iter().flatten());
        words.resize(end, 0);
    }
    words
}

impl RuntimeInfo {
    fn new(program: &Program, entry: &Entry) -> Self {
        let signatures = &entry.signatures;
        let has_position = u32::from(signatures.has(Side::Output, &[Semantic::Position]));
        let has_groups = Stages::WITH_GROUPS.has(entry.stage);
        let groupshared_bytes = if has_groups { program.groupshared_bytes as u32 } else { 0 };
        let mut more_of_stage = [signatures.rows(Side::Patch, 0) as u8, 0];
        let of_stage = match (entry.stage, &entry.state) {
            (Stage::Vertex, _) => [has_position, 0, 0, 0],
            (Stage::Pixel, _) => {
                let has_depth = signatures.has(Side::Output, &Semantic::DEPTHS);
                let by_sample = signatures[Side::Input].iter().any(Element::runs_for_each_sample);
                [u32::from(has_depth) | u32::from(by_sample) << 8, 0, 0, 0]
            }
            (Stage::Amplification, _) => [entry.payload_bytes, 0, 0, 0],
            (_, &State::Hull { inputs, outputs, domain, primitive, .. }) => {
                [inputs, outputs, domain as u32, primitive]
            }
            (_, &State::Domain { inputs, domain }) => [inputs, has_position, domain as u32, 0],
            (_, &State::Geometry { primitive, most_vertices, streams, topology, .. }) => {
                more_of_stage = (most_vertices as u16).to_le_bytes();
                [primitive, topology, streams, has_position]
            }
            (_, &State::Mesh { most_vertices, most_primitives, topology }) => {
                more_of_stage[1] = topology as u8;
                [groupshared_bytes, 0, entry.payload_bytes, most_vertices | most_primitives << 16]
            }
            _ => [0; 4],
        };
        Self {
            of_stage: of_stage.map(Word::new),
            wave_size: entry.wave_size.map_or([0, u32::MAX], WaveSize::bounds).map(Word::new),
            stage: entry.stage as u8,
            uses_view_id: program.flags.contains(Flags::VIEW_ID).into(),
            more_of_stage,
            elements: Side::ALL.map(|side| signatures[side].len() as u8),
            input_rows: signatures.rows(Side::Input, 0) as u8,
            output_rows: [0, 1, 2, 3].map(|stream| signatures.rows(Side::Output, stream) as u8),
            threads: if has_groups { entry.threads } else { [0; 3] }.map(Word::new),
            name: 0.into(),
            groupshared_bytes: groupshared_bytes.into(),
        }
    }
}

impl ElementRecord {
    /// Adds the element's name and indices to the part's tables. A system value needs no name.
    fn new(
        element: &Element,
        validator: u32,
        strings: &mut Vec<u8>,
        indices: &mut Vec<Word>,
    ) -> Self {
        let mut name = 0;
        if element.semantic == Semantic::Arbitrary {
            name = strings.len();
            strings.extend(element.name.iter().chain([&0]));
        }
        let own: Vec<_> = element.indices.iter().copied().map(Word::new).collect();
        let first = indices.windows(own.len()).position(|run| run == own).unwrap_or_else(|| {
            indices.extend(&own);
            indices.len() - own.len()
        });
        Self {
            name: word(name),
            indices: word(first),
            rows: element.rows() as u8,
            start_row: element.start.map_or(0, |start| start.0 as u8),
            columns: (element.columns | element.start.map_or(0, |start| 0x40 | start.1 << 4)) as u8,
            semantic: element.semantic as u8,
            ty: super::signature::component_type(element.ty, validator) as u8,
            interpolation: element.interpolation as u8,
            indexed_and_stream: (element.indexed & 15 | element.stream << 4) as u8,
            reserved: 0,
        }
    }
}

/// The same part with each name and list of indices in place of its offset. Compilers lay out those
/// tables as they like.
pub fn canonical(part: &[u8]) -> Option<Vec<u8>> {
    fn sized(bytes: &[u8], unit: usize) -> Option<(&[u8], &[u8])> {
        let (count, rest) = Word::read_from_prefix(bytes).ok()?;
        rest.split_at_checked(count.get() as usize * unit)
    }
    let (info_bytes, rest) = sized(part, 1)?;
    let info: RuntimeInfo = read_extensible(info_bytes);
    if info_bytes.len() <= offset_of!(RuntimeInfo, stage) {
        return Some(part.to_vec());
    }
    let [count, size] = read_extensible::<[Word; 2]>(rest).map(|it| it.get() as usize);
    let (resources, rest) = rest.split_at_checked(if count == 0 {
        4
    } else {
        count.checked_mul(size)?.checked_add(8)?
    })?;
    let (strings, rest) = sized(rest, 1)?;
    let (indices, rest) = sized(rest, 4)?;
    let string = |offset: Word| {
        Some(
            std::ffi::CStr::from_bytes_until_nul(strings.get(offset.get() as usize..)?)
                .ok()?
                .to_bytes_with_nul(),
        )
    };
    let mut whole = [
        word(info_bytes.len()).as_bytes(),
        RuntimeInfo { name: 0.into(), ..info }.as_bytes(),
        resources,
    ]
    .concat();
    if info_bytes.len() > offset_of!(RuntimeInfo, name) {
        whole.extend(string(info.name)?);
    }
    let count: usize = info.elements.iter().map(|&count| usize::from(count)).sum();
    let (size, rest) = rest.split_at_checked(if count == 0 { 0 } else { 4 })?;
    let (elements, tables) = <[ElementRecord]>::ref_from_prefix_with_elems(rest, count).ok()?;
    for element in elements {
        whole.extend(ElementRecord { name: 0.into(), indices: 0.into(), ..*element }.as_bytes());
        whole.extend(
            string(element.name).map(|name| if element.semantic == 0 { name } else { &[] })?,
        );
        whole.extend(
            indices
                .get(4 * element.indices.get() as usize..)?
                .get(..4 * usize::from(element.rows))?,
        );
    }
    Some([&whole, size, tables].concat())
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
            let own = if resource.kind == Kind::AccelerationStructure {
                Kind::RawBuffer
            } else {
                resource.kind
            };
            class == binding.class && (kind == own || !own.is_raw_or_structured())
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
