//! Line tables in LLVM 3.7's form: files, functions, and where each instruction comes from.

use super::model::{Metadata, MetadataId, Module};

const LOCATION: u64 = 7;
const FILE: u64 = 16;
const FUNCTION_TYPE: u64 = 19;
const COMPILE_UNIT: u64 = 20;
const FUNCTION: u64 = 21;
const BLOCK_IN_FILE: u64 = 23;

#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    /// The location of the call, if the scope has been inlined.
    pub inlined_at: Option<MetadataId>,
}

/// How a record names a node that may be absent.
pub(super) fn optional(id: impl Into<Option<MetadataId>>) -> u64 {
    id.into().map_or(0, |id| u64::from(id.0) + 1)
}

impl Module {
    pub fn add_file(&mut self, name: &[u8]) -> MetadataId {
        let name = self.add_string(name);
        self.add_record(FILE, &[optional(name), 0])
    }

    /// `code` is the function of the module, unless all its calls have been inlined.
    pub fn add_source_function(
        &mut self,
        name: &[u8],
        file: MetadataId,
        line: u32,
        code: Option<MetadataId>,
    ) -> MetadataId {
        let no_types = self.add_metadata(Metadata::Node(vec![None]));
        let ty = self.add_record(FUNCTION_TYPE, &[0, optional(no_types)]);
        let (name, file, line) = (optional(self.add_string(name)), optional(file), line.into());
        let (is_local, is_definition, is_optimized) = (0, 1, 1);
        let mut fields =
            vec![file, name, 0, file, line, optional(ty), is_local, is_definition, line];
        // The zeros are for methods, templates and variables.
        fields.extend([0, 0, 0, 0, is_optimized, optional(code), 0, 0, 0]);
        self.add_record(FUNCTION, &fields)
    }

    /// A part of a function that lies in another file than its beginning.
    pub fn add_block_in_file(&mut self, function: MetadataId, file: MetadataId) -> MetadataId {
        self.add_record(BLOCK_IN_FILE, &[optional(function), optional(file), 0])
    }

    pub fn add_location(&mut self, it: Location) -> MetadataId {
        self.add_record(
            LOCATION,
            &[it.line.into(), it.column.into(), it.scope.0.into(), optional(it.inlined_at)],
        )
    }

    /// Adds the lists without which a reader would drop the locations.
    pub fn add_compile_unit(
        &mut self,
        file: MetadataId,
        producer: &str,
        functions: Vec<MetadataId>,
    ) {
        const C_PLUS_PLUS: u64 = 4;
        const WARN_ON_CONFLICT: u32 = 2;
        let producer = optional(self.add_string(producer.as_bytes()));
        let none = optional(self.add_metadata(Metadata::Node(Vec::new())));
        let functions =
            optional(self.add_metadata(Metadata::Node(functions.into_iter().map(Some).collect())));
        let (is_distinct, is_optimized, is_full) = (1, 1, 1);
        let mut fields = vec![
            is_distinct,
            C_PLUS_PLUS,
            optional(file),
            producer,
            is_optimized,
            0,
            0,
            0,
            is_full,
        ];
        fields.extend([none, 0, functions, 0, 0, 0]);
        let unit = self.add_metadata(Metadata::Record(COMPILE_UNIT, fields));
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(key, value)| {
            let flag = [
                self.add_word(WARN_ON_CONFLICT),
                self.add_string(key.as_bytes()),
                self.add_word(value),
            ];
            self.add_node(flag)
        });
        self.named_metadata
            .extend([("llvm.dbg.cu", vec![unit]), ("llvm.module.flags", flags.into())]);
    }

    /// Adds a node that is not distinct.
    fn add_record(&mut self, code: u64, fields: &[u64]) -> MetadataId {
        self.add_metadata(Metadata::Record(code, [&[0], fields].concat()))
    }
}
