//! RDAT: a library's resources and functions.
//!
//! The validator builds this part anew and compares bytes, so the order of strings and lists is
//! fixed: resource names, imported names, then each function's own.

use std::mem::offset_of;

use rustc_hash::FxHashMap;
use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Word, read_directory, read_table, record, word, write_directory, write_table};
use crate::{FunctionUsage, Program, Resource, Stage, Stages, WaveSize};

const VERSION: u32 = 0x10;
const STRINGS: [u8; 4] = 1_u32.to_le_bytes();
const LISTS: [u8; 4] = 2_u32.to_le_bytes();
const RESOURCES: [u8; 4] = 3_u32.to_le_bytes();
const FUNCTIONS: [u8; 4] = 4_u32.to_le_bytes();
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
    };
    (0..).zip(&order).for_each(|(row, &position)| writer.rows[position] = row);
    writer.string(b"");
    let resources: Vec<_> =
        order.iter().map(|&at| writer.resource(&program.resources[at])).collect();

    let mut imports: Vec<_> =
        program.functions.iter().flat_map(|function| &function.imports).collect();
    imports.sort();
    imports.into_iter().for_each(|name| _ = writer.string(name));

    let mut functions: Vec<_> = program.functions.iter().collect();
    functions.sort_by_key(|function| &function.name);
    let entries: FxHashMap<_, _> =
        program.entries.iter().map(|entry| (&entry.name, entry)).collect();
    let functions: Vec<_> = functions
        .into_iter()
        .map(|it| writer.function(it, entries.get(&it.name).copied()))
        .collect();
    let function_size = match program.validator {
        ..8 => offset_of!(FunctionRecord, wave_size),
        _ => size_of::<FunctionRecord>(),
    };

    let mut tables = vec![(STRINGS, writer.strings.items)];
    tables.extend(
        (!resources.is_empty())
            .then(|| (RESOURCES, write_table(&resources, size_of::<ResourceRecord>()))),
    );
    tables.extend(
        (!functions.is_empty()).then(|| (FUNCTIONS, write_table(&functions, function_size))),
    );
    tables.extend(
        (!writer.lists.items.is_empty()).then(|| (LISTS, writer.lists.items.as_bytes().to_vec())),
    );
    let header = Header { version: VERSION.into(), tables: word(tables.len()) };
    [header.as_bytes(), &write_directory(size_of::<Header>(), &tables)].concat()
}

struct Writer<'a> {
    program: &'a Program,
    /// For each of the program's resources, its row in the table.
    rows: Vec<u32>,
    strings: Pool<u8>,
    lists: Pool<Word>,
}

impl Writer<'_> {
    fn string(&mut self, text: &[u8]) -> Word {
        self.strings.add([text, &[0]].concat()).into()
    }

    fn list(&mut self, items: &[Word]) -> Word {
        if items.is_empty() {
            NONE
        } else {
            self.lists.add([&[word(items.len())], items].concat()).into()
        }
    }

    fn resource(&mut self, resource: &Resource) -> ResourceRecord {
        let binding = resource.binding;
        ResourceRecord {
            class: (binding.class as u32).into(),
            kind: (resource.kind as u32).into(),
            id: resource.id.into(),
            space: binding.space.into(),
            lower: binding.lower.into(),
            upper: binding.upper().into(),
            name: self.string(&resource.name),
            flags: resource.flags.bits().into(),
        }
    }

    fn function(
        &mut self,
        function: &FunctionUsage,
        entry: Option<&crate::Entry>,
    ) -> FunctionRecord {
        let (stage, validator) =
            (entry.map_or(Stage::Library, |entry| entry.stage), self.program.validator);
        let (name, unmangled_name) =
            (self.string(&function.name), self.string(unmangled(&function.name)));
        let imports: Vec<_> = function.imports.iter().map(|name| self.string(name)).collect();
        let mut resources: Vec<_> =
            function.resources.iter().map(|&at| Word::new(self.rows[at])).collect();
        resources.sort_by_key(|row| row.get());
        let stages = entry.map_or(Stages::known_to(validator), |entry| entry.stage.alone());
        let wave_size = entry.and_then(|entry| entry.wave_size).map_or([0, 0], WaveSize::bounds);
        FunctionRecord {
            name,
            unmangled_name,
            resources: self.list(&resources),
            imports: self.list(&imports),
            stage: (stage as u32).into(),
            features: function.flags.features().bits().into(),
            allowed_stages: (stages - function.barred_stages).bits().into(),
            least_target: stage.with_model(function.least_model(entry, validator)).into(),
            wave_size: wave_size.map(|size| size as u8),
            stage_record: NONE,
            ..FunctionRecord::default()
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
