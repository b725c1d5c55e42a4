//! A [`Program`] as the `dx.*` metadata of a module.
//!
//! The container is made from this metadata alone, so that the plugin's output is complete.

pub mod annotations;
pub mod fields;
pub mod kernel;
pub mod layouts;
pub mod parts;
mod properties;
mod resources;
pub mod signatures;
pub mod subobjects;

use std::ffi::CStr;

use dxil::{Entry, Flags, Program, Stage};
use fields::{Tags, record};
use properties::{FLAGS_TAG, STAGE_TAG};
pub use resources::{
    RESOURCES, Symbol, declare_resources, declare_resources_as, detach_symbols,
    read as declared_resources, retain_resources,
};

use super::{Target, root_signature};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Function, Map, Metadata, TypeKind, View};

pub const ENTRY_POINTS: &CStr = c"dx.entryPoints";
pub const DEPENDENCIES: &CStr = c"dx.viewIdState";
pub const TYPE_ANNOTATIONS: &CStr = c"dx.typeAnnotations";
/// What begins the annotations of functions in that list. Those of structs begin with 0.
pub const FUNCTION_ANNOTATIONS_TAG: u32 = 1;
pub const PAYLOAD_ANNOTATIONS: &CStr = c"dx.dxrPayloadAnnotations";

/// The lists that DXIL's bitcode has, in the order written.
pub const WRITTEN_LISTS: [&CStr; 9] = [
    c"llvm.ident",
    c"dx.version",
    c"dx.valver",
    c"dx.shaderModel",
    RESOURCES,
    TYPE_ANNOTATIONS,
    PAYLOAD_ANNOTATIONS,
    DEPENDENCIES,
    ENTRY_POINTS,
];

/// The lists that become other parts of the container.
pub const CONTAINER_LISTS: [&CStr; 5] = [
    root_signature::LIST,
    subobjects::SUBOBJECTS,
    parts::PARTS,
    layouts::LAYOUTS,
    kernel::PARAMETERS,
];

/// What a debugger shows and compiles again: the files with their text, the macros, the main file's
/// name, and the compiler's arguments.
pub const SOURCE_LISTS: [&CStr; 4] =
    [c"dx.source.contents", c"dx.source.defines", c"dx.source.mainFileName", c"dx.source.args"];

/// Whether the module states its entry points in DXIL's own way, and not by attributes.
pub fn has_entry_records(view: View<'_>) -> bool {
    !view.named_metadata(ENTRY_POINTS).is_empty()
}

/// A program, with the symbols of the module that it speaks of.
pub struct Described<'a> {
    pub program: Program,
    /// One for each resource.
    pub symbols: Vec<Symbol<'a>>,
    /// For each entry point, its function.
    pub functions: Vec<Function<'a>>,
    /// The functions that compute patch constants, each with the position of a hull shader.
    pub patch_functions: Vec<(Function<'a>, usize)>,
}

impl<'a> Described<'a> {
    /// A program of the resources that the module has declared, as yet without entry points.
    pub fn of_resources(view: View<'a>, target: Target) -> Fallible<Self> {
        let (resources, symbols) = resources::read(view)?;
        let program =
            Program { resources, ..Program::new(target.stage, target.model, target.validator) };
        Ok(Self { program, symbols, functions: Vec::new(), patch_functions: Vec::new() })
    }

    pub fn entries(&self) -> impl Iterator<Item = (Function<'a>, &Entry)> {
        self.functions.iter().copied().zip(&self.program.entries)
    }

    /// Each function that the pipeline calls, with the position of its entry point.
    pub fn shader_functions(&self) -> impl Iterator<Item = (Function<'a>, usize)> {
        self.functions.iter().copied().zip(0..).chain(self.patch_functions.iter().copied())
    }

    /// The entry point for which a function runs. Outside a library, all run for the only one.
    pub fn owners(&self, view: View<'a>) -> Map<Function<'a>, usize> {
        let has_one = self.program.stage != Stage::Library && !self.functions.is_empty();
        let all = view.definitions().filter(|_| has_one).map(|function| (function, 0));
        all.chain(self.shader_functions()).collect()
    }
}

/// The lists that state a program's target, each with its one node.
pub fn version_lists<'a>(view: View<'a>, program: &Program) -> [(&'static CStr, Metadata<'a>); 3] {
    let profile = view.metadata_string(program.stage.profile());
    let model = [profile, view.metadata_word(6), view.metadata_word(program.model)];
    [
        (c"dx.valver", view.metadata_words(&[1, program.validator])),
        (c"dx.shaderModel", view.metadata_node(&model)),
        (c"dx.version", view.metadata_words(&[1, program.model])),
    ]
}

/// The flags in the first entry record, which are the module's.
pub fn stated_flags(view: View<'_>) -> Option<Flags> {
    let [.., properties] = record::<5>(*view.named_metadata(ENTRY_POINTS).first()?)?;
    Tags::read(properties)?.take_with(FLAGS_TAG, Metadata::as_int).map(Flags::from_bits_retain)
}

/// Writes the versions and the records of entry points that attributes have described.
pub fn write<'a>(b: &Editor<'a>, described: &Described<'a>) {
    let program = &described.program;
    version_lists(**b, program)
        .into_iter()
        .for_each(|(name, node)| b.set_named_metadata(name, &[node]));
    let record = |function: Option<Function<'a>>, properties: Tags<'a>| {
        let name = b.metadata_string(function.map_or(Vec::new(), |function| function.name_bytes()));
        let function = function.map_or(Metadata::NULL, |function| (*function).into());
        b.metadata_node(&[function, name, Metadata::NULL, Metadata::NULL, properties.node(**b)])
    };
    let library = (program.stage == Stage::Library).then(|| record(None, Tags::default()));
    let entries = described
        .entries()
        .map(|(function, entry)| record(Some(function), properties::write(**b, program, entry)));
    b.set_named_metadata(ENTRY_POINTS, &library.into_iter().chain(entries).collect::<Vec<_>>());
    update(b, described);
}

/// Writes what follows from the code into the records: the flags, the resources, the signatures
/// with their masks, and the dependencies. The records are those that `described` was read from.
pub fn update<'a>(b: &Editor<'a>, described: &Described<'a>) {
    let program = &described.program;
    let mut records: Vec<_> =
        b.named_metadata(ENTRY_POINTS).into_iter().map(Metadata::operands).collect();
    if let Some([.., resources, properties]) = records.first_mut().map(|record| &mut record[..]) {
        let mut tags = Tags::read(*properties).expect("the record has been read");
        tags.take(FLAGS_TAG);
        if !program.flags.is_empty() {
            tags.push_front(FLAGS_TAG, b.metadata_int(b.i64(), program.flags.bits()));
        }
        *resources = b.named_metadata(RESOURCES).first().copied().unwrap_or(Metadata::NULL);
        *properties = tags.node(**b);
    }
    for (record, entry) in records.iter_mut().rev().zip(program.entries.iter().rev()) {
        record[2] = signatures::write(**b, &entry.signatures);
    }
    let records: Vec<_> = records.iter().map(|record| b.metadata_node(record)).collect();
    b.set_named_metadata(ENTRY_POINTS, &records);

    let words: Vec<_> = program.dependencies.iter().map(|&word| b.word(word)).collect();
    let node = (!words.is_empty())
        .then(|| b.metadata_node(&[b.i32().array(words.len() as u64).constant(&words).into()]));
    b.set_named_metadata(DEPENDENCIES, node.as_slice());
}

/// Reads all that the metadata states. What each function needs is left for the verifier to find.
pub fn read(view: View<'_>, target: Target) -> Fallible<Described<'_>> {
    let mut described = Described::of_resources(view, target)?;
    for (position, node) in view.named_metadata(ENTRY_POINTS).into_iter().enumerate() {
        let is_of_library = position == 0 && target.is_library();
        read_record(node, is_of_library, &mut described).map_err(|what| {
            error!("`!dx.entryPoints` is malformed")
                .note(format!("see {what} of its record {position}"))
        })?;
    }
    let program = &mut described.program;
    program.flags = stated_flags(view).unwrap_or_default();
    for (function, root) in root_signature::read_all(view)? {
        if let Some(position) = described.functions.iter().position(|&it| it == function) {
            program.entries[position].root_signature = Some(root);
        }
    }
    program.subobjects = subobjects::read(view)?;
    program.dependencies =
        read_dependencies(view).ok_or_else(|| error!("`!dx.viewIdState` is malformed"))?;
    Ok(described)
}

/// An error names the operand at fault.
fn read_record<'a>(
    node: Metadata<'a>,
    is_of_library: bool,
    described: &mut Described<'a>,
) -> Result<(), &'static str> {
    const PROPERTIES: &str = "the properties";
    let program = &mut described.program;
    let [function, name, signatures, _, properties] = record(node).ok_or("the length")?;
    let mut tags = Tags::read(properties).ok_or(PROPERTIES)?;
    tags.take_with(FLAGS_TAG, Metadata::as_int).ok_or("the flags")?;
    let name = name.as_string().ok_or("the name")?;
    if is_of_library {
        let is_empty = function == Metadata::NULL && signatures == Metadata::NULL;
        return properties::skip_those_for_linking(&mut tags)
            .and(tags.finish(()))
            .filter(|()| is_empty)
            .ok_or(PROPERTIES);
    }
    let function = function.as_value().and_then(|it| it.as_function());
    let function = function.filter(|it| !it.is_declaration()).ok_or("the function")?;
    let stage = match program.stage {
        Stage::Library => {
            tags.take(STAGE_TAG).and_then(|stage| Stage::from_number(stage.as_u32()?))
        }
        stage => Some(stage),
    };
    let mut entry = Entry { name, ..Entry::new(function.name_bytes(), stage.ok_or("the stage")?) };
    entry.signatures = signatures::read(signatures).ok_or("the signatures")?;
    let patch_function =
        properties::read(&mut tags, &mut entry, program.model).and_then(|it| tags.finish(it));
    described
        .patch_functions
        .extend(patch_function.ok_or(PROPERTIES)?.map(|it| (it, program.entries.len())));
    described.functions.push(function);
    program.entries.push(entry);
    Ok(())
}

fn read_dependencies(view: View<'_>) -> Option<Vec<u32>> {
    let array = match view.named_metadata(DEPENDENCIES)[..] {
        [] => return Some(Vec::new()),
        [node] => record::<1>(node)?[0].as_value()?,
        _ => return None,
    };
    match array.ty().kind() {
        TypeKind::Array(..) if array.is_zero() => Some(Vec::new()),
        TypeKind::Array(word, length) if word == view.i32() => {
            (0..length).map(|index| array.member(index)?.as_u32()).collect()
        }
        _ => None,
    }
}
