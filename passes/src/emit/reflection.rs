//! The layouts of buffers in the writer's model, for the module that reflection reads.

use std::ops::Range;

use dxil::bitcode::model::{self, Constant, MetadataId, TypeId};
use dxil::layout::{Element, Field, Rules, Struct};
use dxil::ops::Opcode;
use dxil::{ComponentType, Kind};

use super::verify::Verified;
use crate::context::handles::Handles;
use crate::context::metadata::annotations::*;
use crate::context::metadata::layouts::{self, ELEMENT_NAME, Layout};
use crate::context::op_calls::{called_op, calls_to_ops};
use crate::diagnostic::Fallible;
use crate::ir::prelude::*;
use crate::ir::{Inst, Map, OrderedMap, Set, Value};

/// For each resource, its layout if the module has one that fits it.
pub fn of_resources(verified: &Verified<'_>) -> Fallible<Vec<Option<Layout>>> {
    let mut by_name: Map<_, Vec<_>> = Map::default();
    for layout in layouts::read(verified.view)? {
        by_name.entry(layout.name.clone().into_bytes()).or_default().push(layout);
    }
    let reads = if by_name.is_empty() { Map::default() } else { bytes_read(verified) };
    let resources = verified.described().program.resources.iter().enumerate();
    let layouts = resources.map(|(position, resource)| {
        let rules = Rules {
            has_rows: resource.kind == Kind::CBuffer,
            native_16_bit: verified.target.native_16_bit,
        };
        let fits = |it: &&Layout| match resource.kind {
            Kind::CBuffer => it.fields.iter().all(|field| field.name != ELEMENT_NAME),
            Kind::StructuredBuffer => {
                matches!(&it.fields[..], [one] if one.name == ELEMENT_NAME)
                    && rules.struct_size(it) == resource.size
            }
            _ => false,
        };
        let mut layout = by_name.get(&resource.name)?.iter().find(fits)?.clone();
        let reads = reads.get(&position);
        let has_computed_row = reads.is_some_and(|reads| reads.contains(&None));
        let reach = reach_by_start(reads.into_iter().flatten().flatten());
        for field in layout.fields.iter_mut().filter(|_| rules.has_rows) {
            let end = field.offset.saturating_add(rules.size(&field.ty));
            let earlier = &reach[..reach.partition_point(|read| read.start < end)];
            // Only what fills several rows is indexed at run time.
            field.is_used = (has_computed_row && end - field.offset > 16)
                || earlier.last().is_some_and(|read| field.offset < read.end);
        }
        Some(layout)
    });
    Ok(layouts.collect())
}

/// Sorts ranges by their starts, and extends each to the furthest end so far.
fn reach_by_start<'a>(ranges: impl Iterator<Item = &'a Range<u32>>) -> Vec<Range<u32>> {
    let mut sorted: Vec<_> = ranges.cloned().collect();
    sorted.sort_by_key(|range| range.start);
    for index in 1..sorted.len() {
        sorted[index].end = sorted[index].end.max(sorted[index - 1].end);
    }
    sorted
}

/// For each constant buffer, the bytes that the code reads. `None` stands for a computed row.
fn bytes_read(verified: &Verified<'_>) -> Map<usize, Set<Option<Range<u32>>>> {
    let (handles, mut reads) = (Handles::new(verified.described()), Map::<_, Set<_>>::default());
    let is_load =
        |op: &dxil::ops::Op| matches!(op.code, Opcode::CBufferLoad | Opcode::CBufferLoadLegacy);
    for load in calls_to_ops(verified.view, is_load) {
        let Some(position) = handles.position(load.operand(1)) else { continue };
        let is_of_row = called_op(load).is_some_and(|op| op.code == Opcode::CBufferLoadLegacy);
        let bytes = |user: Value<'_>| {
            let row = load.operand(2).as_u32()?.saturating_mul(16);
            let size = 16 / load.ty().member_count() as u32;
            let lanes = if let Inst::ExtractValue(_) = user.inst() {
                user.indices()[0]..user.indices()[0] + 1
            } else {
                0..16 / size
            };
            Some(row.saturating_add(lanes.start * size)..row.saturating_add(lanes.end * size))
        };
        let ranges = load
            .users()
            .into_iter()
            .map(|user| if is_of_row { bytes(user) } else { Some(0..u32::MAX) });
        reads.entry(position).or_default().extend(ranges);
    }
    reads
}

/// Makes a type of each struct, and collects the annotations.
pub struct Annotator<'m> {
    module: &'m mut model::Module,
    annotations: OrderedMap<TypeId, MetadataId>,
    /// For each name, the annotations of the different structs that have had it.
    namesakes: Map<String, Vec<(Vec<TypeId>, MetadataId)>>,
}

impl<'m> Annotator<'m> {
    pub fn new(module: &'m mut model::Module) -> Self {
        Self { module, annotations: OrderedMap::default(), namesakes: Map::default() }
    }

    /// The list's node, if there is a struct.
    pub fn finish(self) -> Option<MetadataId> {
        let mut operands = vec![self.module.add_word(STRUCTS_TAG)];
        for (ty, node) in self.annotations {
            let sample = self.module.add_constant(ty, Constant::Undef);
            operands.extend([self.module.add_metadata(model::Metadata::Value(ty, sample)), node]);
        }
        (operands.len() > 1).then(|| self.module.add_node(operands))
    }

    /// The type of a buffer's symbol.
    pub fn add_buffer(&mut self, layout: &Layout, kind: Kind) -> TypeId {
        self.add_struct(
            layout,
            if kind == Kind::CBuffer { "" } else { "class." },
            kind == Kind::CBuffer,
        )
    }

    fn add_struct(&mut self, it: &Struct, prefix: &str, tells_use: bool) -> TypeId {
        let rules = Rules { has_rows: true, native_16_bit: self.module.native_16_bit };
        let fields: Vec<_> = it.fields.iter().map(|field| self.add_type(field)).collect();
        let mut nodes = vec![self.module.add_word(rules.struct_size(it))];
        nodes.extend(it.fields.iter().map(|field| self.add_annotation(field, tells_use)));
        let node = self.module.add_node(nodes);

        let name =
            format!("{}{prefix}{}", if has_matrix(it) { "hostlayout." } else { "" }, it.name);
        let (namesakes, own) =
            (self.namesakes.entry(name.clone()).or_default(), (fields.clone(), node));
        let number = namesakes.iter().position(|it| *it == own).unwrap_or_else(|| {
            namesakes.push(own);
            namesakes.len() - 1
        });
        let name = if number == 0 { name } else { format!("{name}.{number}") };
        let ty = self.module.add_type(model::Type::Struct {
            name: Some(name.into()),
            packed: false,
            fields,
        });
        self.annotations.insert(ty, node);
        ty
    }

    fn add_type(&mut self, field: &Field) -> TypeId {
        let element = &field.ty.element;
        let mut ty = match (element, element.vectors()) {
            (Element::Struct(inner), _) => self.add_struct(inner, "struct.", false),
            (_, numbers) => {
                self.module.add_type(scalar_type(numbers.expect("all but a struct is numbers").0))
            }
        };
        let mut lengths = field.ty.lengths.clone();
        if let Some((_, count, lanes)) =
            element.vectors().filter(|_| !matches!(element, Element::Scalar(_)))
        {
            ty = self.module.add_type(model::Type::Vector { element: ty, lanes });
            lengths.extend(matches!(element, Element::Matrix { .. }).then_some(count));
        }
        lengths.iter().rev().fold(ty, |element, &length| {
            self.module.add_type(model::Type::Array { element, length: length.into() })
        })
    }

    fn add_annotation(&mut self, field: &Field, tells_use: bool) -> MetadataId {
        let m = &mut *self.module;
        let component =
            field.ty.element.vectors().map(|it| (COMPONENT_TAG, m.add_word(it.0 as u32)));
        let tagged = |m: &mut model::Module, tags: Vec<(u32, MetadataId)>| {
            let operands: Vec<_> =
                tags.into_iter().flat_map(|(tag, value)| [m.add_word(tag), value]).collect();
            m.add_node(operands)
        };
        let mut tags = vec![
            (NAME_TAG, m.add_string(field.name.as_bytes())),
            (OFFSET_TAG, m.add_word(field.offset)),
        ];
        tags.extend(component);
        if let Element::Matrix { rows, columns, is_row_major, .. } = field.ty.element {
            let words = [rows, columns, if is_row_major { ROW_MAJOR } else { COLUMN_MAJOR }]
                .map(|it| m.add_word(it));
            tags.push((MATRIX_TAG, m.add_node(words)));
        }
        if tells_use && field.is_used {
            tags.push((USED_TAG, m.add_int(1, -1)));
        }
        let mut bit_fields = Vec::new();
        for (name, width) in &field.bit_fields {
            let own = [(NAME_TAG, m.add_string(name.as_bytes())), (WIDTH_TAG, m.add_word(*width))];
            bit_fields.push(tagged(m, own.into_iter().chain(component).collect()));
        }
        if !bit_fields.is_empty() {
            tags.push((BIT_FIELDS_TAG, m.add_node(bit_fields)));
        }
        tagged(m, tags)
    }
}

fn scalar_type(component: ComponentType) -> model::Type {
    match (component.is_float(), component.bits()) {
        (true, 16) => model::Type::Half,
        (true, 32) => model::Type::Float,
        (true, _) => model::Type::Double,
        (false, 1) => model::Type::Int(32),
        (false, bits) => model::Type::Int(bits),
    }
}

/// DXC marks the name of such a struct.
fn has_matrix(it: &Struct) -> bool {
    it.fields.iter().any(|field| match &field.ty.element {
        Element::Struct(inner) => has_matrix(inner),
        element => matches!(element, Element::Matrix { .. }),
    })
}
