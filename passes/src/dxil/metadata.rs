//! The `dx.*` metadata: written for a module, and read back from it.
//!
//! The container is made from this metadata alone, so that the plugin's output is complete.

use dxil_writer::flags::Flags;
use dxil_writer::shader::{self, Binding, Class, Entry, Kind, Stage, WaveSize};

use super::resource::{self, Resource};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Function, Global, Metadata, Type, TypeKind, View};
use crate::target::{self, Target};

pub const RESOURCES: &std::ffi::CStr = c"dx.resources";
pub const ENTRY_POINTS: &std::ffi::CStr = c"dx.entryPoints";

const ELEMENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;
const ATOMIC64_TAG: u32 = 3;

const FLAGS_TAG: u32 = 0;
const THREADS_TAG: u32 = 4;
const STAGE_TAG: u32 = 8;
const WAVE_SIZE_TAG: u32 = 11;
const WAVE_SIZE_RANGE_TAG: u32 = 23;

/// A resource as `dx.resources` declares it.
pub struct Declared<'a> {
    pub facts: shader::Resource,
    /// A global of the resource's type. A library's handles are loaded from it.
    pub symbol: Global<'a>,
    pub component_type: u32,
    /// A structured buffer's stride, or a constant buffer's size.
    pub size: u32,
}

impl<'a> Declared<'a> {
    /// The struct that stands for one resource of the range.
    pub fn struct_type(&self) -> Type<'a> {
        let ty = self.symbol.value_type();
        if let TypeKind::Array(element, _) = ty.kind() { element } else { ty }
    }

    pub fn components(&self) -> u32 {
        self.struct_type().members().next().map_or(1, Type::lanes)
    }
}

/// Writes `dx.resources` from the binding calls, unless it is there.
pub fn write_resources(b: &Editor<'_>) -> Fallible {
    if !b.named_metadata(RESOURCES).is_empty() {
        return Ok(());
    }
    let resources = resource::collect(**b)?;
    let lists = Class::ALL.map(|class| {
        let of_class = resources.iter().filter(|resource| resource.facts.binding.class == class);
        let records: Vec<_> = of_class.map(|resource| resource_record(b, resource)).collect();
        if records.is_empty() { Metadata::NULL } else { b.metadata_node(&records) }
    });
    if !resources.is_empty() {
        b.set_named_metadata(RESOURCES, &[b.metadata_node(&lists)]);
    }
    Ok(())
}

fn resource_record<'a>(b: &Editor<'a>, resource: &Resource<'a>) -> Metadata<'a> {
    let (facts, ty) = (&resource.facts, resource.handle_type);
    let (word, flag) =
        (|value| b.metadata_word(value), |on: bool| b.metadata_int(b.bool(), on.into()));
    let Binding { class, space, lower, count } = facts.binding;
    let size = ty.size(**b) as u32;
    let mut record =
        vec![word(facts.id), (*symbol(b, resource)).into(), b.metadata_string(&facts.name)];
    record.extend([space, lower, count].map(word));
    let (sample_count, globally_coherent) = (0, facts.is_globally_coherent);
    match class {
        Class::Srv => record.extend([facts.kind.0, sample_count].map(word)),
        Class::Uav => {
            record.push(word(facts.kind.0));
            record
                .extend([globally_coherent, facts.has_counter, facts.rasterizer_ordered].map(flag));
        }
        Class::CBuffer | Class::Sampler => record.push(word(size)),
    }
    let mut tags = match facts.kind {
        Kind::STRUCTURED_BUFFER => vec![STRIDE_TAG, size],
        kind if kind.is_typed() => vec![ELEMENT_TYPE_TAG, ty.component_type().unwrap_or_default()],
        _ => Vec::new(),
    };
    if facts.has_64_bit_atomics {
        tags.extend([ATOMIC64_TAG, 1]);
    }
    record.push(if tags.is_empty() { Metadata::NULL } else { b.metadata_words(&tags) });
    b.metadata_node(&record)
}

fn symbol<'a>(b: &Editor<'a>, resource: &Resource<'a>) -> Global<'a> {
    let (facts, element) = (&resource.facts, resource.handle_type.element);
    let prefix = if facts.binding.class == Class::Uav { "RW" } else { "" };
    // Only a typed resource's element matters to the runtime. Others may hold what DXIL lacks.
    let content = match facts.kind {
        Kind::RAW_BUFFER => b.i32(),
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

/// In the order of their classes.
pub fn read_resources(view: View<'_>) -> Fallible<Vec<Declared<'_>>> {
    let lists = view.named_metadata(RESOURCES).first().map_or(Vec::new(), |node| node.operands());
    let records = Class::ALL.into_iter().zip(lists).flat_map(|(class, list)| {
        (0..)
            .zip(list.operands())
            .map(move |(id, record)| read_resource(class, id, &record.operands()))
    });
    records.collect::<Option<_>>().ok_or_else(|| error!("`!dx.resources` is malformed"))
}

fn read_resource<'a>(class: Class, id: u32, record: &[Metadata<'a>]) -> Option<Declared<'a>> {
    let word = |index: usize| record.get(index)?.as_u32();
    let is_set = |index| class == Class::Uav && word(index) == Some(1);
    let tags = record.last()?.operands();
    let tag = |wanted| tagged(&tags, wanted).and_then(Metadata::as_u32);
    let is_cbuffer = class == Class::CBuffer;
    let facts = shader::Resource {
        name: record.get(2)?.as_string()?,
        id: word(0).filter(|&stated| stated == id && class != Class::Sampler)?,
        binding: Binding { class, space: word(3)?, lower: word(4)?, count: word(5)? },
        kind: if is_cbuffer { Kind::CBUFFER } else { Kind(word(6)?) },
        is_globally_coherent: is_set(7),
        has_counter: is_set(8),
        rasterizer_ordered: is_set(9),
        has_64_bit_atomics: tag(ATOMIC64_TAG) == Some(1),
    };
    let size = if is_cbuffer { word(6)? } else { tag(STRIDE_TAG).unwrap_or_default() };
    let component_type = tag(ELEMENT_TYPE_TAG).unwrap_or_default();
    let declared =
        Declared { facts, symbol: record[1].as_value()?.as_global()?, component_type, size };
    (declared.struct_type().kind() == TypeKind::Struct).then_some(declared)
}

/// The value after a tag, in a list of both in turn.
fn tagged<'a>(list: &[Metadata<'a>], tag: u32) -> Option<Metadata<'a>> {
    list.chunks_exact(2).find(|pair| pair[0].as_u32() == Some(tag)).map(|pair| pair[1])
}

/// The lists that state the target, each with its one node.
pub fn version_lists(
    view: View<'_>,
    target: Target,
) -> [(&'static std::ffi::CStr, Metadata<'_>); 3] {
    let profile = view.metadata_string(target.stage.profile());
    let model = [profile, view.metadata_word(6), view.metadata_word(target.model)];
    [
        (c"dx.valver", view.metadata_words(&[1, target.validator])),
        (c"dx.shaderModel", view.metadata_node(&model)),
        (c"dx.version", view.metadata_words(&[1, target.model])),
    ]
}

/// Writes the versions, the shader model and the entry points.
pub fn write_program<'a>(b: &Editor<'a>, target: Target, flags: Flags) -> Fallible {
    version_lists(**b, target)
        .into_iter()
        .for_each(|(name, node)| b.set_named_metadata(name, &[node]));

    let resources = b.named_metadata(RESOURCES).first().copied().unwrap_or(Metadata::NULL);
    let flags = match flags {
        Flags::NONE => Vec::new(),
        _ => vec![b.metadata_word(FLAGS_TAG), b.metadata_int(b.i64(), flags.0)],
    };
    let record = |function: Option<Function<'a>>, resources, properties: &[Metadata<'a>]| {
        let name = b.metadata_string(function.map_or(Vec::new(), |function| function.name_bytes()));
        let function = function.map_or(Metadata::NULL, |function| (*function).into());
        let properties =
            if properties.is_empty() { Metadata::NULL } else { b.metadata_node(properties) };
        b.metadata_node(&[function, name, Metadata::NULL, resources, properties])
    };
    let mut records = Vec::from_iter(target.is_library().then(|| record(None, resources, &flags)));
    for function in b.definitions() {
        let Some(stage) = target::entry_stage(function)? else { continue };
        let properties = entry_properties(b, target, &target::entry(function)?);
        records.push(if target.is_library() {
            let stage = [STAGE_TAG, stage as u32].map(|word| b.metadata_word(word));
            record(Some(function), Metadata::NULL, &[&stage, &properties[..]].concat())
        } else {
            record(Some(function), resources, &[&flags[..], &properties].concat())
        });
    }
    b.set_named_metadata(ENTRY_POINTS, &records);
    Ok(())
}

fn entry_properties<'a>(b: &Editor<'a>, target: Target, entry: &Entry) -> Vec<Metadata<'a>> {
    let mut properties = Vec::new();
    let mut add =
        |tag, values: &[u32]| properties.extend([b.metadata_word(tag), b.metadata_words(values)]);
    if entry.threads != [0; 3] {
        add(THREADS_TAG, &entry.threads);
    }
    match entry.wave_size {
        Some(size) if target.model >= 8 => {
            add(WAVE_SIZE_RANGE_TAG, &[size.min, size.max, size.preferred])
        }
        Some(size) => add(WAVE_SIZE_TAG, &[size.min]),
        None => {}
    }
    properties
}

pub struct EntryPoint<'a> {
    pub function: Function<'a>,
    pub stage: Stage,
    pub entry: Entry,
}

/// The entry points, and the flags that the metadata states.
pub fn read_program(view: View<'_>, target: Target) -> Fallible<(Vec<EntryPoint<'_>>, Flags)> {
    let (mut entries, mut flags) = (Vec::new(), Flags::NONE);
    for record in view.named_metadata(ENTRY_POINTS) {
        let malformed = || error!("`!dx.entryPoints` is malformed");
        let [function, _, _, _, properties] = record.operands()[..] else {
            return Err(malformed());
        };
        let properties = properties.operands();
        flags |=
            Flags(tagged(&properties, FLAGS_TAG).and_then(Metadata::as_int).unwrap_or_default());
        let Some(function) = function.as_value() else { continue };
        let function =
            function.as_function().filter(|f| !f.is_declaration()).ok_or_else(malformed)?;
        let three = |tag| {
            let values = tagged(&properties, tag)?.operands();
            Some(
                [0, 1, 2]
                    .map(|index| values.get(index).and_then(|v| v.as_u32()).unwrap_or_default()),
            )
        };
        let stage =
            tagged(&properties, STAGE_TAG).and_then(|stage| Stage::from_number(stage.as_u32()?));
        let wave_size = three(WAVE_SIZE_RANGE_TAG).or_else(|| three(WAVE_SIZE_TAG));
        let entry = Entry {
            name: function.name_bytes(),
            threads: three(THREADS_TAG).unwrap_or_default(),
            wave_size: wave_size.map(|[min, max, preferred]| WaveSize { min, max, preferred }),
        };
        entries.push(EntryPoint { function, stage: stage.unwrap_or(target.stage), entry });
    }
    Ok((entries, flags))
}
