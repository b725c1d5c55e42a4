//! The records of `!dx.resources`.

use std::ffi::CStr;

use dxil::{Binding, Class, ComponentType, Kind, Resource, ResourceFlags};

use super::fields::{Tags, all_words, list, node_or_null, record};
use crate::context::resource::{self, Bound};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Global, Metadata, Type, TypeKind, View};

pub const RESOURCES: &CStr = c"dx.resources";

const ELEMENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;
const FEEDBACK_TAG: u32 = 2;
const ATOMIC64_TAG: u32 = 3;
const REORDER_COHERENT_TAG: u32 = 4;

/// In the order of a UAV's record.
const UAV_FLAGS: [ResourceFlags; 3] =
    [ResourceFlags::GLOBALLY_COHERENT, ResourceFlags::COUNTER, ResourceFlags::RASTERIZER_ORDERED];

/// What stands for a resource in the module. A record names it as `ptr @global`, or as
/// `!{ptr @global, T poison}` where the global has another type or is `undef`.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// A library loads the resource's handles from it.
    pub global: Option<Global<'a>>,
    /// The resource's type in its source: a struct, or an array of them.
    pub ty: Type<'a>,
    record: Metadata<'a>,
}

impl<'a> Symbol<'a> {
    /// How its record names it.
    pub fn operand(self) -> Metadata<'a> {
        self.record.operands()[1]
    }

    fn read(record: Metadata<'a>, operand: Metadata<'a>) -> Option<Self> {
        let global = |operand: Metadata<'a>| operand.as_value()?.as_global();
        Some(match super::fields::record(operand) {
            Some([pointer, pointee]) => {
                Self { global: global(pointer), ty: pointee.as_value()?.ty(), record }
            }
            None => Self { global: global(operand), ty: global(operand)?.value_type(), record },
        })
    }
}

/// The declared resources with their symbols, by class and then by id.
pub fn read(view: View<'_>) -> Fallible<(Vec<Resource>, Vec<Symbol<'_>>)> {
    let malformed = || error!("`!dx.resources` is malformed");
    let lists = match view.named_metadata(RESOURCES)[..] {
        [] => return Ok(Default::default()),
        [node] => record::<4>(node).ok_or_else(malformed)?,
        _ => return Err(malformed()),
    };
    let mut all = (Vec::new(), Vec::new());
    for (class, records) in Class::ALL.into_iter().zip(lists) {
        for (id, record) in (0..).zip(list(records).ok_or_else(malformed)?) {
            let blame =
                || malformed().note(format!("see the record of {} number {id}", class.name()));
            all.extend([read_record(class, id, record).ok_or_else(blame)?]);
        }
    }
    Ok(all)
}

fn read_record(class: Class, id: u32, record: Metadata<'_>) -> Option<(Resource, Symbol<'_>)> {
    let [stated_id, symbol, name, ref numbers @ .., tags] = record.as_node()?[..] else {
        return None;
    };
    let [space, lower, count, ref own @ ..] = all_words(numbers)?[..] else { return None };
    let (symbol, mut tags) = (Symbol::read(record, symbol)?, Tags::read(tags)?);
    let one = std::iter::successors(Some(symbol.ty), |ty| {
        matches!(ty.kind(), TypeKind::Array(..)).then(|| ty.member(0))
    })
    .last()?;
    let is_described = stated_id.as_u32()? == id
        && one.kind() == TypeKind::Struct
        && (count == 1 || one != symbol.ty);
    let mut resource = Resource {
        name: name.as_string().filter(|_| is_described)?,
        id,
        binding: Binding { class, space, lower, count },
        kind: Kind::CBuffer,
        flags: ResourceFlags::empty(),
        component_type: None,
        components: 1,
        size: 0,
        samples: 0,
        mode: 0,
    };
    match (class, own) {
        (Class::CBuffer, &[size]) => return tags.finish((Resource { size, ..resource }, symbol)),
        (Class::Sampler, &[mode]) => {
            return tags.finish((Resource { kind: Kind::Sampler, mode, ..resource }, symbol));
        }
        (Class::Srv, &[_, samples]) => resource.samples = samples,
        (Class::Uav, [_, flags @ ..]) if flags.len() == UAV_FLAGS.len() => {
            resource.flags = UAV_FLAGS
                .into_iter()
                .zip(flags)
                .filter(|row| *row.1 != 0)
                .map(|row| row.0)
                .collect();
            resource.flags.set(ResourceFlags::ATOMICS_64, tags.word(ATOMIC64_TAG)? != 0);
            resource
                .flags
                .set(ResourceFlags::REORDER_COHERENT, tags.word(REORDER_COHERENT_TAG)? != 0);
        }
        _ => return None,
    }
    resource.kind = Kind::from_number(own[0])?;
    if resource.kind == Kind::StructuredBuffer {
        resource.size = tags.word(STRIDE_TAG)?;
    } else if resource.kind.is_feedback() {
        resource.mode = tags.word(FEEDBACK_TAG)?;
    }
    if !resource.kind.is_raw_or_structured() {
        resource.component_type = ComponentType::from_number(tags.word(ELEMENT_TYPE_TAG)?);
    }
    if resource.kind.is_typed() {
        resource.components = one.members().next().map(component_count)?.min(u8::MAX.into()) as u32;
    }
    tags.finish((resource, symbol))
}

fn component_count(ty: Type<'_>) -> u64 {
    match ty.kind() {
        TypeKind::Struct => ty.members().map(component_count).fold(0, u64::saturating_add),
        TypeKind::Array(element, length) => component_count(element).saturating_mul(length),
        _ => ty.lane_count().into(),
    }
}

/// Adds a record for each binding call that has none. A library's handles need the symbols before
/// the rest of the program is known.
pub fn declare_resources(b: &Editor<'_>) -> Fallible {
    declare_resources_as(b, |_| None)
}

/// The same, where `type_of` may choose the struct that stands for a resource.
pub fn declare_resources_as<'a>(
    b: &Editor<'a>,
    type_of: impl Fn(&Bound<'a>) -> Option<Type<'a>>,
) -> Fallible {
    let (declared, symbols) = read(**b)?;
    let bindings: crate::ir::Set<_> = declared.iter().map(|resource| resource.binding).collect();
    let mut records: Vec<_> = declared
        .iter()
        .zip(symbols)
        .map(|(it, symbol)| (it.binding.class, symbol.record))
        .collect();
    for bound in resource::collect(**b)?.iter().filter(|it| !bindings.contains(&it.facts.binding)) {
        let symbol =
            symbol(b, &bound.facts, type_of(bound).unwrap_or_else(|| small_type(b, bound)));
        records.push((bound.facts.binding.class, new_record(**b, &bound.facts, symbol)));
    }
    if records.len() > declared.len() {
        write(b, &records);
    }
    Ok(())
}

/// Removes the resources whose symbols fail `keep`. Only a library's code can bear the new ids.
pub fn retain_resources<'a>(b: &Editor<'a>, keep: impl Fn(Symbol<'a>) -> bool) -> Fallible {
    let (declared, symbols) = read(**b)?;
    let kept = declared.iter().zip(symbols).filter(|row| keep(row.1));
    let records: Vec<_> = kept.map(|(it, symbol)| (it.binding.class, symbol.record)).collect();
    if records.len() < declared.len() {
        write(b, &records);
    }
    Ok(())
}

/// Outside a library no code uses a symbol, so any pass may delete it. This leaves only its type.
pub fn detach_symbols<'a>(b: &Editor<'a>) {
    let Ok((declared, symbols)) = read(**b) else { return };
    if !symbols.iter().any(|it| it.global.is_some_and(|global| !global.is_used())) {
        return;
    }
    let detached = |symbol: &Symbol<'a>| {
        let mut operands = symbol.record.operands();
        operands[1] = b.metadata_node(&[b.pointer(0).undef().into(), symbol.ty.poison().into()]);
        b.metadata_node(&operands)
    };
    let records =
        declared.iter().zip(&symbols).map(|(it, symbol)| (it.binding.class, detached(symbol)));
    write(b, &records.collect::<Vec<_>>());
    let mut entries = b.named_metadata(super::ENTRY_POINTS);
    if let Some([function, name, signatures, _, properties]) =
        entries.first().and_then(|&it| record(it))
    {
        entries[0] = b.metadata_node(&[
            function,
            name,
            signatures,
            b.named_metadata(RESOURCES)[0],
            properties,
        ]);
        b.set_named_metadata(super::ENTRY_POINTS, &entries);
    }
}

/// Numbers the records of each class in the order given.
fn write<'a>(b: &Editor<'a>, records: &[(Class, Metadata<'a>)]) {
    let with_id = |(id, &(_, record)): (u32, &(Class, Metadata<'a>))| {
        b.metadata_node(&[&[b.metadata_word(id)], &record.operands()[1..]].concat())
    };
    let lists = Class::ALL.map(|class| {
        let of_class = records.iter().filter(|record| record.0 == class);
        node_or_null(**b, &(0..).zip(of_class).map(with_id).collect::<Vec<_>>())
    });
    let node = (!records.is_empty()).then(|| b.metadata_node(&lists));
    b.set_named_metadata(RESOURCES, node.as_slice());
}

fn new_record<'a>(view: View<'a>, resource: &Resource, symbol: Global<'a>) -> Metadata<'a> {
    let word = |value| view.metadata_word(value);
    let Binding { class, space, lower, count } = resource.binding;
    let mut record =
        vec![word(resource.id), (*symbol).into(), view.metadata_string(&resource.name)];
    record.extend([space, lower, count].map(word));
    match class {
        Class::Srv => record.extend([resource.kind as u32, resource.samples].map(word)),
        Class::Uav => {
            record.push(word(resource.kind as u32));
            record.extend(
                UAV_FLAGS.map(|flag| {
                    view.metadata_int(view.bool(), resource.flags.contains(flag).into())
                }),
            );
        }
        Class::CBuffer => record.push(word(resource.size)),
        Class::Sampler => record.push(word(resource.mode)),
    }
    let tags = [
        (STRIDE_TAG, (resource.kind == Kind::StructuredBuffer).then_some(resource.size)),
        (
            ELEMENT_TYPE_TAG,
            resource.kind.is_typed().then(|| resource.component_type.map_or(0, |ty| ty as u32)),
        ),
        (ATOMIC64_TAG, resource.flags.contains(ResourceFlags::ATOMICS_64).then_some(1)),
    ];
    record.push(Tags::of_words(view, tags).node(view));
    view.metadata_node(&record)
}

fn small_type<'a>(b: &Editor<'a>, resource: &Bound<'a>) -> Type<'a> {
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
    b.named_struct(&format!("{prefix}{}<{content}>", facts.kind.name()), &[content])
}

fn symbol<'a>(b: &Editor<'a>, facts: &Resource, one: Type<'a>) -> Global<'a> {
    let ty = match facts.binding.count {
        1 => one,
        Binding::UNBOUNDED => one.array(0),
        count => one.array(count.into()),
    };
    let name = if facts.name.is_empty() { b"resource" } else { &facts.name[..] };
    b.add_global(name, ty, 0, None, true)
}
