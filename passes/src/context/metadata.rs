//! A [`Program`] as the `dx.*` metadata of a module: one function writes it, and one reads it.
//!
//! The container is made from this metadata alone, so that the plugin's output is complete.

use std::ffi::CStr;

use dxil::{
    Binding, Class, ComponentType, Entry, Flags, Kind, Program, Resource, ResourceFlags, Stage,
    WaveSize,
};

use super::resource::{self, Bound};
use super::{Target, root_signature};
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::cell_of;
use crate::ir::{Editor, Function, Global, Metadata, Type, TypeKind, View};

pub const RESOURCES: &CStr = c"dx.resources";
pub const ENTRY_POINTS: &CStr = c"dx.entryPoints";

const ELEMENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;
const ATOMIC64_TAG: u32 = 3;

const FLAGS_TAG: u32 = 0;
const THREADS_TAG: u32 = 4;
const STAGE_TAG: u32 = 8;
const WAVE_SIZE_TAG: u32 = 11;
const WAVE_SIZE_RANGE_TAG: u32 = 23;

/// In the order of a UAV's record.
const UAV_FLAGS: [ResourceFlags; 3] =
    [ResourceFlags::GLOBALLY_COHERENT, ResourceFlags::COUNTER, ResourceFlags::RASTERIZER_ORDERED];

/// A program, with the symbols of the module that it speaks of.
pub struct Described<'a> {
    pub program: Program,
    /// For each resource, a global of its type. A library's handles are loaded from it.
    pub symbols: Vec<Global<'a>>,
    /// For each entry point, its function.
    pub functions: Vec<Function<'a>>,
}

impl<'a> Described<'a> {
    /// A program of the resources that the module has declared, as yet without entry points.
    pub fn of_resources(view: View<'a>, target: Target) -> Fallible<Self> {
        let lists =
            view.named_metadata(RESOURCES).first().map_or(Vec::new(), |node| node.operands());
        let records = Class::ALL.into_iter().zip(lists).flat_map(|(class, list)| {
            (0..)
                .zip(list.operands())
                .map(move |(id, record)| read_resource(class, id, &record.operands()))
        });
        let (resources, symbols) =
            records.collect::<Option<_>>().ok_or_else(|| error!("`!dx.resources` is malformed"))?;
        let Target { stage, model, validator, .. } = target;
        let (flags, entries, functions) = (Flags::empty(), Vec::new(), Vec::new());
        let program = Program { stage, model, validator, flags, resources, entries, functions };
        Ok(Self { program, symbols, functions: Vec::new() })
    }

    pub fn entries(&self) -> impl Iterator<Item = (Function<'a>, &Entry)> {
        self.functions.iter().copied().zip(&self.program.entries)
    }
}

/// Writes `dx.resources` from the binding calls, unless it is there. A library's handles need the
/// symbols before the rest of the program is known.
pub fn declare_resources(b: &Editor<'_>) -> Fallible {
    if !b.named_metadata(RESOURCES).is_empty() {
        return Ok(());
    }
    let resources = resource::collect(**b)?;
    let lists = Class::ALL.map(|class| {
        let of_class = resources.iter().filter(|bound| bound.facts.binding.class == class);
        let records: Vec<_> =
            of_class.map(|bound| resource_record(**b, &bound.facts, symbol(b, bound))).collect();
        node_or_null(**b, &records)
    });
    if !resources.is_empty() {
        b.set_named_metadata(RESOURCES, &[b.metadata_node(&lists)]);
    }
    Ok(())
}

fn node_or_null<'a>(view: View<'a>, operands: &[Metadata<'a>]) -> Metadata<'a> {
    if operands.is_empty() { Metadata::NULL } else { view.metadata_node(operands) }
}

fn resource_record<'a>(view: View<'a>, resource: &Resource, symbol: Global<'a>) -> Metadata<'a> {
    let word = |value| view.metadata_word(value);
    let Binding { class, space, lower, count } = resource.binding;
    let mut record =
        vec![word(resource.id), (*symbol).into(), view.metadata_string(&resource.name)];
    record.extend([space, lower, count].map(word));
    let sample_count = 0;
    match class {
        Class::Srv => record.extend([resource.kind as u32, sample_count].map(word)),
        Class::Uav => {
            record.push(word(resource.kind as u32));
            record.extend(
                UAV_FLAGS.map(|flag| {
                    view.metadata_int(view.bool(), resource.flags.contains(flag).into())
                }),
            );
        }
        Class::CBuffer | Class::Sampler => record.push(word(resource.size)),
    }
    let tags = [
        (STRIDE_TAG, (resource.kind == Kind::StructuredBuffer).then_some(resource.size)),
        (
            ELEMENT_TYPE_TAG,
            resource.kind.is_typed().then(|| resource.component_type.map_or(0, |ty| ty as u32)),
        ),
        (ATOMIC64_TAG, resource.flags.contains(ResourceFlags::ATOMICS_64).then_some(1)),
    ];
    let tags: Vec<_> = tags
        .into_iter()
        .filter_map(|(tag, value)| Some([tag, value?].map(word)))
        .flatten()
        .collect();
    record.push(node_or_null(view, &tags));
    view.metadata_node(&record)
}

fn symbol<'a>(b: &Editor<'a>, resource: &Bound<'a>) -> Global<'a> {
    let (facts, element) = (&resource.facts, resource.handle_type.element);
    let prefix = if facts.binding.class == Class::Uav { "RW" } else { "" };
    // Only a typed resource's element matters to the runtime. Others may hold what DXIL lacks.
    let content = match facts.kind {
        Kind::RawBuffer => b.i32(),
        _ if element.scalar().is_number() && element.bits() >= 16 && element.bits() <= 64 => {
            element
        }
        _ => b.i32().array(resource.handle_type.size(**b).div_ceil(4)),
    };
    let one = b.named_struct(&format!("{prefix}{}<{content}>", facts.kind.name()), &[content]);
    let ty = match facts.binding.count {
        1 => one,
        Binding::UNBOUNDED => one.array(0),
        count => one.array(count.into()),
    };
    let name = if facts.name.is_empty() { b"resource" } else { &facts.name[..] };
    b.add_global(name, ty, 0, None, true)
}

fn read_resource<'a>(
    class: Class,
    id: u32,
    record: &[Metadata<'a>],
) -> Option<(Resource, Global<'a>)> {
    let word = |index: usize| record.get(index)?.as_u32();
    let tags = record.last()?.operands();
    let tag = |wanted| tagged(&tags, wanted).and_then(Metadata::as_u32);
    let symbol = record.get(1)?.as_value()?.as_global()?;
    let ty = Some(cell_of(symbol.value_type())).filter(|ty| ty.kind() == TypeKind::Struct)?;
    let is_set = |&(index, _): &(usize, _)| class == Class::Uav && word(index) == Some(1);
    let mut flags: ResourceFlags = (7..).zip(UAV_FLAGS).filter(is_set).map(|row| row.1).collect();
    flags.set(ResourceFlags::ATOMICS_64, tag(ATOMIC64_TAG) == Some(1));
    let is_cbuffer = class == Class::CBuffer;
    let resource = Resource {
        name: record.get(2)?.as_string()?,
        id: word(0).filter(|&stated| stated == id && class != Class::Sampler)?,
        binding: Binding { class, space: word(3)?, lower: word(4)?, count: word(5)? },
        kind: if is_cbuffer { Kind::CBuffer } else { Kind::from_number(word(6)?)? },
        flags,
        component_type: tag(ELEMENT_TYPE_TAG).and_then(ComponentType::from_number),
        components: ty.members().next().map_or(1, Type::lane_count),
        size: if is_cbuffer { word(6)? } else { tag(STRIDE_TAG).unwrap_or(0) },
    };
    Some((resource, symbol))
}

/// Finds a tag's value in a list of alternating tags and values.
fn tagged<'a>(list: &[Metadata<'a>], tag: u32) -> Option<Metadata<'a>> {
    list.chunks_exact(2).find(|pair| pair[0].as_u32() == Some(tag)).map(|pair| pair[1])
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

/// Writes the versions and the entry points, which refer to the resources that are declared already.
pub fn write<'a>(b: &Editor<'a>, described: &Described<'a>) {
    let program = &described.program;
    version_lists(**b, program)
        .into_iter()
        .for_each(|(name, node)| b.set_named_metadata(name, &[node]));

    let resources = b.named_metadata(RESOURCES).first().copied().unwrap_or(Metadata::NULL);
    let flags = match program.flags.bits() {
        0 => Vec::new(),
        bits => vec![b.metadata_word(FLAGS_TAG), b.metadata_int(b.i64(), bits)],
    };
    let record = |function: Option<Function<'a>>, resources, properties: &[Metadata<'a>]| {
        let name = b.metadata_string(function.map_or(Vec::new(), |function| function.name_bytes()));
        let function = function.map_or(Metadata::NULL, |function| (*function).into());
        b.metadata_node(&[function, name, Metadata::NULL, resources, node_or_null(**b, properties)])
    };
    let is_library = program.stage == Stage::Library;
    let mut records = Vec::from_iter(is_library.then(|| record(None, resources, &flags)));
    for (function, entry) in described.entries() {
        let properties = entry_properties(**b, program, entry);
        records.push(if is_library {
            let stage = [STAGE_TAG, entry.stage as u32].map(|word| b.metadata_word(word));
            record(Some(function), Metadata::NULL, &[&stage, &properties[..]].concat())
        } else {
            record(Some(function), resources, &[&flags[..], &properties].concat())
        });
    }
    b.set_named_metadata(ENTRY_POINTS, &records);
}

fn entry_properties<'a>(view: View<'a>, program: &Program, entry: &Entry) -> Vec<Metadata<'a>> {
    let mut properties = Vec::new();
    let mut add = |tag, values: &[u32]| {
        properties.extend([view.metadata_word(tag), view.metadata_words(values)])
    };
    if entry.threads != [0; 3] {
        add(THREADS_TAG, &entry.threads);
    }
    match entry.wave_size {
        Some(size) if program.model >= 8 => {
            add(WAVE_SIZE_RANGE_TAG, &[size.min, size.max, size.preferred])
        }
        Some(size) => add(WAVE_SIZE_TAG, &[size.min]),
        None => {}
    }
    properties
}

/// Reads all that the metadata states. What each function needs is left for the verifier to find.
pub fn read(view: View<'_>, target: Target) -> Fallible<Described<'_>> {
    let mut described = Described::of_resources(view, target)?;
    let root_signatures = root_signature::read_all(view)?;
    for record in view.named_metadata(ENTRY_POINTS) {
        let malformed = || error!("`!dx.entryPoints` is malformed");
        let [function, _, _, _, properties] = record.operands()[..] else {
            return Err(malformed());
        };
        let properties = properties.operands();
        if let Some(flags) = tagged(&properties, FLAGS_TAG) {
            described.program.flags |=
                Flags::from_bits_retain(flags.as_int().ok_or_else(malformed)?);
        }
        let Some(function) = function.as_value() else { continue };
        let function =
            function.as_function().filter(|f| !f.is_declaration()).ok_or_else(malformed)?;
        // A list may leave out zeros at its end.
        let three = |tag| {
            let values = tagged(&properties, tag)?.operands();
            Some([0, 1, 2].map(|index| values.get(index).and_then(|v| v.as_u32()).unwrap_or(0)))
        };
        let stage =
            tagged(&properties, STAGE_TAG).and_then(|stage| Stage::from_number(stage.as_u32()?));
        let wave_size = three(WAVE_SIZE_RANGE_TAG).or_else(|| three(WAVE_SIZE_TAG));
        described.functions.push(function);
        described.program.entries.push(Entry {
            name: function.name_bytes(),
            stage: stage.unwrap_or(target.stage),
            threads: three(THREADS_TAG).unwrap_or([0; 3]),
            wave_size: wave_size.map(|[min, max, preferred]| WaveSize { min, max, preferred }),
            root_signature: root_signatures
                .iter()
                .find(|row| row.0 == function)
                .map(|row| row.1.clone()),
        });
    }
    Ok(described)
}
