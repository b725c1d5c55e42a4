//! RDAT: a library's resources, functions and subobjects.
//!
//! The validator builds this part anew and compares bytes, so the order of strings and lists is
//! fixed: resource names, imported names, then each function's own.

mod nodes;
mod subobjects;

use std::mem::offset_of;

use rustc_hash::FxHashMap;
use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{
    Word, padded, read_directory, read_table, record, word, write_directory, write_table,
};
use crate::{Entry, FunctionUsage, Program, Resource, Stage, Stages, WaveSize};

const VERSION: u32 = 0x10;
const STRINGS: [u8; 4] = 1_u32.to_le_bytes();
const LISTS: [u8; 4] = 2_u32.to_le_bytes();
const RESOURCES: [u8; 4] = 3_u32.to_le_bytes();
const FUNCTIONS: [u8; 4] = 4_u32.to_le_bytes();
const BYTES: [u8; 4] = 5_u32.to_le_bytes();
const SUBOBJECTS: [u8; 4] = 6_u32.to_le_bytes();
/// A reference to no list or record.
const NONE: Word = Word::MAX_VALUE;

record! {
    struct Header {
        version: Word,
        tables: Word,
    }

    pub struct ResourceRecord {
        pub class: Word,
        pub kind: Word,
        id: Word,
        pub space: Word,
        pub lower: Word,
        pub upper: Word,
        pub name: Word,
        flags: Word,
    }

    pub struct FunctionRecord {
        name: Word,
        pub unmangled_name: Word,
        resources: Word,
        imports: Word,
        pub stage: Word,
        payload_size: Word,
        attribute_size: Word,
        features: zerocopy::little_endian::U64,
        allowed_stages: Word,
        least_target: Word,
        // From validator 1.8 on.
        wave_size: [u8; 2],
        shader_flags: [u8; 2],
        stage_record: Word,
    }
}

/// The tables of a part.
pub struct RuntimeData<'a> {
    strings: &'a [u8],
    lists: &'a [u8],
    bytes: &'a [u8],
    subobjects: Vec<subobjects::Record>,
    pub resources: Vec<ResourceRecord>,
    pub functions: Vec<FunctionRecord>,
}

impl<'a> RuntimeData<'a> {
    pub fn read(part: &'a [u8]) -> Option<Self> {
        let (header, _) = Header::read_from_prefix(part).ok()?;
        let tables = read_directory(part, size_of::<Header>(), header.tables)?;
        let find = |name| tables.iter().find(|table| table.0 == name).map(|table| table.1);
        Some(Self {
            strings: find(STRINGS).unwrap_or(&[]),
            lists: find(LISTS).unwrap_or(&[]),
            bytes: find(BYTES).unwrap_or(&[]),
            subobjects: find(SUBOBJECTS).map_or(Some(Vec::new()), read_table)?,
            resources: find(RESOURCES).map_or(Some(Vec::new()), read_table)?,
            functions: find(FUNCTIONS).map_or(Some(Vec::new()), read_table)?,
        })
    }

    pub fn string(&self, offset: Word) -> Option<&'a std::ffi::CStr> {
        std::ffi::CStr::from_bytes_until_nul(self.strings.get(offset.get() as usize..)?).ok()
    }
}

pub fn write(program: &Program) -> Vec<u8> {
    let order = super::resource_order(program);
    let mut writer = Writer {
        program,
        rows: vec![0; order.len()],
        strings: Pool::default(),
        lists: Pool::default(),
        bytes: Pool::default(),
        nodes: nodes::Tables::default(),
    };
    (0..).zip(&order).for_each(|(row, &position)| writer.rows[position] = row);
    writer.string(b"");
    let resources: Vec<_> =
        order.iter().map(|&at| writer.resource(&program.resources[at])).collect();

    program.imports.iter().for_each(|name| _ = writer.string(name));
    let entries: FxHashMap<_, _> =
        program.entries.iter().map(|entry| (&entry.symbol, entry)).collect();
    let functions: Vec<_> = program
        .functions
        .iter()
        .map(|it| writer.function(it, entries.get(&it.name).copied()))
        .collect();
    let subobjects: Vec<_> = program.subobjects.iter().map(|it| writer.subobject(it)).collect();
    let function_size = match program.validator {
        ..8 => offset_of!(FunctionRecord, wave_size),
        _ => size_of::<FunctionRecord>(),
    };

    let mut tables = vec![
        (STRINGS, padded(writer.strings.items)),
        (RESOURCES, table(&resources, size_of::<ResourceRecord>())),
        (FUNCTIONS, table(&functions, function_size)),
        (LISTS, writer.lists.items.as_bytes().to_vec()),
        (BYTES, padded(writer.bytes.items)),
        (SUBOBJECTS, table(&subobjects, size_of::<subobjects::Record>())),
    ];
    tables.extend(writer.nodes.into_parts());
    tables.retain(|table| !table.1.is_empty());
    let header = Header { version: VERSION.into(), tables: word(tables.len()) };
    [header.as_bytes(), &write_directory(size_of::<Header>(), &tables)].concat()
}

/// An empty table is left out whole.
fn table<T: IntoBytes + zerocopy::Immutable>(records: &[T], size: usize) -> Vec<u8> {
    if records.is_empty() { Vec::new() } else { write_table(records, size) }
}

struct Writer<'a> {
    program: &'a Program,
    /// For each of the program's resources, its row in the table.
    rows: Vec<u32>,
    strings: Pool<u8>,
    lists: Pool<Word>,
    bytes: Pool<u8>,
    nodes: nodes::Tables,
}

impl Writer<'_> {
    fn string(&mut self, text: &[u8]) -> Word {
        self.strings.add([text, &[0]].concat()).into()
    }

    fn list(&mut self, items: &[Word]) -> Word {
        self.lists.add([&[word(items.len())], items].concat()).into()
    }

    fn optional_list(&mut self, items: &[Word]) -> Word {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    fn resource(&mut self, resource: &Resource) -> ResourceRecord {
        let binding = resource.binding;
        // The validator lets the end of an unbound array wrap around.
        let upper = match binding.count {
            crate::Binding::UNBOUNDED => u32::MAX,
            count => binding.lower.wrapping_add(count - 1),
        };
        ResourceRecord {
            class: (binding.class as u32).into(),
            kind: (resource.kind as u32).into(),
            id: resource.id.into(),
            space: binding.space.into(),
            lower: binding.lower.into(),
            upper: upper.into(),
            name: self.string(&resource.name),
            flags: resource.flags.bits().into(),
        }
    }

    fn function(&mut self, function: &FunctionUsage, entry: Option<&Entry>) -> FunctionRecord {
        let (stage, validator) =
            (entry.map_or(Stage::Library, |entry| entry.stage), self.program.validator);
        let (name, unmangled_name) =
            (self.string(&function.name), self.string(unmangled(&function.name)));
        let imports = self.program.imports.iter().filter(|name| function.imports.contains(name));
        let imports: Vec<_> = imports.map(|name| self.string(name)).collect();
        let mut resources: Vec<_> =
            function.resources.iter().map(|&at| Word::new(self.rows[at])).collect();
        resources.sort_by_key(|row| row.get());
        let stages = entry.map_or(Stages::known_to(validator), |entry| entry.stage.alone());
        let wave_size = entry.and_then(|entry| entry.wave_size).map_or([0, 0], WaveSize::bounds);
        let (resources, imports) = (self.optional_list(&resources), self.optional_list(&imports));
        let (payload, attributes) = match entry {
            Some(entry) if matches!(stage, Stage::AnyHit | Stage::ClosestHit) => {
                (entry.payload_bytes, entry.attribute_bytes)
            }
            Some(entry) if matches!(stage, Stage::Miss | Stage::Callable) => {
                (entry.payload_bytes, 0)
            }
            _ => (0, 0),
        };
        let node = entry.and_then(|entry| Some((entry.node()?, entry.threads)));
        FunctionRecord {
            name,
            unmangled_name,
            resources,
            imports,
            payload_size: payload.into(),
            attribute_size: attributes.into(),
            stage: (stage as u32).into(),
            features: function.flags.features().bits().into(),
            allowed_stages: (stages - function.barred_stages).bits().into(),
            least_target: stage.with_model(function.least_model(entry, validator)).into(),
            wave_size: wave_size.map(|size| size as u8),
            shader_flags: [node.is_some_and(|(node, _)| node.is_program_entry).into(), 0],
            stage_record: node.map_or(NONE, |(node, threads)| {
                self.node(node, threads, function.groupshared_bytes)
            }),
        }
    }
}

/// The plain name inside one that is mangled in Microsoft's way.
fn unmangled(name: &[u8]) -> &[u8] {
    let plain = name.strip_prefix(b"\x01?").and_then(|rest| rest.split(|&c| c == b'@').next());
    plain.unwrap_or(name)
}

/// Runs of items stored one after another, each distinct run once.
#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    offsets: FxHashMap<Vec<T>, u32>,
}

impl<T: Copy + Eq + std::hash::Hash> Pool<T> {
    fn add(&mut self, run: Vec<T>) -> u32 {
        *self.offsets.entry(run).or_insert_with_key(|run| {
            self.items.extend(run);
            (self.items.len() - run.len()) as u32
        })
    }
}
