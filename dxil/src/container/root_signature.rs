//! RTS0: a serialized root signature.

use std::mem::offset_of;

use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Word, read_extensible, record, word};
use crate::root_signature::{Parameter, ParameterKind, Range, RootSignature, StaticSampler};
use crate::{Binding, Class};

record! {
    struct Header {
        version: Word,
        parameters: Word,
        parameters_offset: Word,
        samplers: Word,
        samplers_offset: Word,
        flags: Word,
    }

    struct ParameterHeader {
        kind: Word,
        visibility: Word,
        offset: Word,
    }

    /// Root constants, with their number of words, or a root descriptor, with its flags.
    struct SingleRegister {
        register: Word,
        space: Word,
        /// A descriptor has none before version 1.1.
        detail: Word,
    }

    struct TableHeader {
        ranges: Word,
        offset: Word,
    }

    /// Its flags follow from version 1.1 on, and then its offset.
    struct RangeStart {
        class: Word,
        count: Word,
        register: Word,
        space: Word,
    }

    struct SamplerRecord {
        state: [Word; 10],
        register: Word,
        space: Word,
        visibility: Word,
        // From version 1.2 on.
        flags: Word,
    }
}

pub const ROOT_SIGNATURE_HEADER_SIZE: usize = size_of::<Header>();

pub fn samplers_offset(root: &RootSignature) -> usize {
    size_of::<Header>() + parameters(root).len()
}

pub fn write(root: &RootSignature) -> Vec<u8> {
    let version = root.oldest_version();
    let header = Header {
        version: version.into(),
        parameters: word(root.parameters.len()),
        parameters_offset: word(size_of::<Header>()),
        samplers: word(root.samplers.len()),
        samplers_offset: word(samplers_offset(root)),
        flags: root.flags.into(),
    };
    let mut part = [header.as_bytes(), &parameters(root)].concat();
    let size =
        if version >= 3 { size_of::<SamplerRecord>() } else { offset_of!(SamplerRecord, flags) };
    for sampler in &root.samplers {
        let record = SamplerRecord {
            state: sampler.state.map(Word::new),
            register: sampler.binding.lower.into(),
            space: sampler.binding.space.into(),
            visibility: sampler.visibility.into(),
            flags: sampler.flags.into(),
        };
        part.extend(&record.as_bytes()[..size]);
    }
    part
}

/// A header for each parameter, then what the headers point to.
fn parameters(root: &RootSignature) -> Vec<u8> {
    let start = size_of::<Header>() + size_of::<ParameterHeader>() * root.parameters.len();
    let (mut headers, mut bodies) = (Vec::new(), Vec::<u8>::new());
    for parameter in &root.parameters {
        let offset = start + bodies.len();
        let (kind, body) = match parameter.kind {
            ParameterKind::Table(ref ranges) => (0, table(ranges, offset, root.version)),
            ParameterKind::Constants { binding, words } => (1, single(binding, words)),
            ParameterKind::Descriptor { binding, flags } => {
                let mut body = single(binding, flags);
                if root.version < 2 {
                    body.truncate(offset_of!(SingleRegister, detail));
                }
                let kind = match binding.class {
                    Class::CBuffer => 2,
                    Class::Srv => 3,
                    Class::Uav | Class::Sampler => 4,
                };
                (kind, body)
            }
        };
        headers.push(ParameterHeader {
            kind: kind.into(),
            visibility: parameter.visibility.into(),
            offset: word(offset),
        });
        bodies.extend(body);
    }
    [headers.as_bytes(), &bodies].concat()
}

fn single(binding: Binding, detail: u32) -> Vec<u8> {
    let record = SingleRegister {
        register: binding.lower.into(),
        space: binding.space.into(),
        detail: detail.into(),
    };
    record.as_bytes().to_vec()
}

fn table(ranges: &[Range], offset: usize, version: u32) -> Vec<u8> {
    let header =
        TableHeader { ranges: word(ranges.len()), offset: word(offset + size_of::<TableHeader>()) };
    let mut body = header.as_bytes().to_vec();
    for &Range { binding, offset, flags } in ranges {
        let start = RangeStart {
            class: (binding.class as u32).into(),
            count: binding.count.into(),
            register: binding.lower.into(),
            space: binding.space.into(),
        };
        body.extend(start.as_bytes());
        body.extend(
            (version >= 2).then_some(flags).into_iter().chain([offset]).flat_map(u32::to_le_bytes),
        );
    }
    body
}

/// `None` if the part is damaged.
pub fn read(part: &[u8]) -> Option<RootSignature> {
    let (header, _) = Header::read_from_prefix(part).ok()?;
    let version = Some(header.version.get()).filter(|version| (1..=3).contains(version))?;
    let parameters =
        records(part, header.parameters_offset, header.parameters, size_of::<ParameterHeader>())?;
    let parameters = parameters.map(|bytes| read_parameter(part, read_extensible(bytes), version));
    let size =
        if version >= 3 { size_of::<SamplerRecord>() } else { offset_of!(SamplerRecord, flags) };
    let samplers = records(part, header.samplers_offset, header.samplers, size)?.map(|bytes| {
        let record: SamplerRecord = read_extensible(bytes);
        StaticSampler {
            state: record.state.map(Word::get),
            binding: Binding {
                class: Class::Sampler,
                space: record.space.get(),
                lower: record.register.get(),
                count: 1,
            },
            visibility: record.visibility.get(),
            flags: record.flags.get(),
        }
    });
    Some(RootSignature {
        version,
        flags: header.flags.get(),
        parameters: parameters.collect::<Option<_>>()?,
        samplers: samplers.collect(),
    })
}

fn records(
    part: &[u8],
    offset: Word,
    count: Word,
    size: usize,
) -> Option<std::slice::Chunks<'_, u8>> {
    let start = if count == 0 { 0 } else { offset.get() as usize };
    Some(part.get(start..)?.get(..count.get() as usize * size)?.chunks(size))
}

fn read_parameter(part: &[u8], header: ParameterHeader, version: u32) -> Option<Parameter> {
    let body = part
        .get(header.offset.get() as usize..)
        .filter(|body| body.len() >= size_of::<TableHeader>())?;
    let single: SingleRegister = read_extensible(body);
    let binding = |class| Binding {
        class,
        space: single.space.get(),
        lower: single.register.get(),
        count: 1,
    };
    let kind = match header.kind.get() {
        0 => {
            let table: TableHeader = read_extensible(body);
            let size = size_of::<RangeStart>() + if version >= 2 { 8 } else { 4 };
            ParameterKind::Table(
                records(part, table.offset, table.ranges, size)?
                    .map(read_range)
                    .collect::<Option<_>>()?,
            )
        }
        1 => ParameterKind::Constants {
            binding: binding(Class::CBuffer),
            words: single.detail.get(),
        },
        kind => ParameterKind::Descriptor {
            binding: binding(*[Class::CBuffer, Class::Srv, Class::Uav].get(kind as usize - 2)?),
            flags: if version >= 2 { single.detail.get() } else { 0 },
        },
    };
    Some(Parameter { visibility: Some(header.visibility.get()).filter(|&it| it <= 7)?, kind })
}

fn read_range(bytes: &[u8]) -> Option<Range> {
    let (start, rest) = RangeStart::read_from_prefix(bytes).ok()?;
    let (offset, flags) = <[Word]>::ref_from_bytes(rest).ok()?.split_last()?;
    let (class, count) = (
        *Class::ALL.get(start.class.get() as usize)?,
        Some(start.count.get()).filter(|&it| it > 0)?,
    );
    let binding = Binding { class, space: start.space.get(), lower: start.register.get(), count };
    Some(Range {
        binding,
        offset: offset.get(),
        flags: flags.first().map_or(0, |flags| flags.get()),
    })
}
