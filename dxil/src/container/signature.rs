//! ISG1, OSG1 and PSG1: a signature, with one record for each row of each element.

use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Word, padded, record, word};
use crate::signature::{Element, Semantic, Side};
use crate::{ComponentType, Domain, Entry, Program, Stage};

record! {
    struct Header {
        records: Word,
        offset: Word,
    }

    struct Record {
        stream: Word,
        name: Word,
        index: Word,
        system_value: Word,
        ty: Word,
        row: Word,
        columns: u8,
        /// The columns that an input has read, or that an output never writes.
        usage: u8,
        padding: [u8; 2],
        minimum_precision: Word,
    }
}

pub fn write(program: &Program, entry: &Entry, side: Side) -> Vec<u8> {
    let elements = &entry.signatures[side];
    let count: u32 = elements.iter().map(Element::rows).sum();
    let names_start = size_of::<Header>() + count as usize * size_of::<Record>();
    let is_input = side == Side::Input || (side == Side::Patch && entry.stage == Stage::Domain);
    let (mut records, mut names, mut known) = (Vec::new(), Vec::new(), Vec::new());
    for element in elements {
        let name = element.semantic.name().map_or(element.name.clone(), String::into_bytes);
        let is_shared = program.validator >= 7 || element.semantic != Semantic::Arbitrary;
        let offset = known.iter().find(|(other, _)| is_shared && *other == name).map(|row| row.1);
        let offset = offset.unwrap_or_else(|| {
            let offset = names_start + names.len();
            names.extend(name.iter().chain([&0]));
            known.extend(is_shared.then_some((name, offset)));
            offset
        });
        let shift = element.start.map_or(0, |start| start.1);
        let [columns, used] =
            [element.all_columns(), element.used].map(|mask| (mask << shift) as u8);
        for (row, &index) in (0..).zip(&element.indices) {
            records.push(Record {
                stream: element.stream.into(),
                name: word(offset),
                index: index.into(),
                system_value: system_value(element.semantic, entry.domain(), row).into(),
                ty: component_type(element.ty, program.validator).into(),
                row: element.start.map_or(u32::MAX, |start| start.0 + row).into(),
                columns,
                usage: match (program.validator, is_input) {
                    (..5, true) => 0,
                    (..5, false) => !columns,
                    (_, true) => used,
                    (_, false) => !used & 15,
                },
                padding: [0; 2],
                minimum_precision: minimum_precision(element.ty, program).into(),
            });
        }
    }
    sort_as_the_validator(&mut records);
    let header = Header { records: count.into(), offset: word(size_of::<Header>()) };
    let part = [header.as_bytes(), records.as_bytes(), &names].concat();
    if program.validator >= 7 { padded(part) } else { part }
}

/// The same part with its records in one fixed order, since validators differ on that of equals.
pub fn canonical(part: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = Header::read_from_prefix(part).ok()?;
    let (records, names) =
        <[Record]>::ref_from_prefix_with_elems(rest, header.records.get() as usize).ok()?;
    let mut records = records.to_vec();
    records
        .chunk_by_mut(|a, b| key(a) == key(b))
        .for_each(|equals| equals.sort_by_key(|it| it.index.get()));
    Some([header.as_bytes(), records.as_bytes(), names].concat())
}

fn key(record: &Record) -> [u32; 3] {
    [record.stream, record.row, record.name].map(Word::get)
}

/// The validator compares bytes, and its sort is not stable: it partitions every run of more than 16
/// around a median of three. Records of one row and name must end in the order that this gives.
fn sort_as_the_validator(records: &mut [Record]) {
    fn partition(run: &mut [Record]) {
        if run.len() <= 16 {
            return;
        }
        let (a, b, c) = (1, run.len() / 2, run.len() - 1);
        let less = |x: usize, y: usize| key(&run[x]) < key(&run[y]);
        let median = match (less(a, b), less(b, c), less(a, c)) {
            (true, true, _) | (false, false, false) => b,
            (true, false, true) | (false, true, false) => c,
            _ => a,
        };
        run.swap(0, median);
        let (pivot, mut low, mut high) = (key(&run[0]), 1, run.len());
        loop {
            low += run[low..].iter().take_while(|it| key(it) < pivot).count();
            high -= 1 + run[..high].iter().rev().take_while(|it| pivot < key(it)).count();
            if low >= high {
                break;
            }
            run.swap(low, high);
            low += 1;
        }
        <[_; 2]>::from(run.split_at_mut(low)).into_iter().for_each(partition);
    }
    partition(records);
    records.sort_by_key(key);
}

fn system_value(semantic: Semantic, domain: Option<Domain>, row: u32) -> u32 {
    use Semantic::*;
    match (semantic, domain) {
        (Arbitrary, _) => 0,
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexID, _) => 6,
        (PrimitiveID, _) => 7,
        (InstanceID, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(Domain::Quad)) => 11,
        (InsideTessFactor, Some(Domain::Quad)) => 12,
        (TessFactor, Some(Domain::Triangle)) => 13,
        (InsideTessFactor, _) => 14,
        // An isoline has its density first, and then its detail.
        (TessFactor, _) => 16 - row.min(1),
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
    }
}

/// A container numbers these types differently from a module, and has no normalized ones.
pub fn component_type(ty: ComponentType, validator: u32) -> u32 {
    use ComponentType::*;
    let ty = if ty == I1 && validator >= 5 { U32 } else { ty };
    (1..)
        .zip([U32, I32, F32, U16, I16, F16, U64, I64, F64])
        .find(|row| row.1 == ty)
        .map_or(0, |row| row.0)
}

fn minimum_precision(ty: ComponentType, program: &Program) -> u32 {
    match ty {
        _ if program.has_native_16_bit() => 0,
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    }
}
