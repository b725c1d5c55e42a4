//! The layouts of buffers as DXIL states them: a resource's symbol has the struct's type, and
//! `!dx.typeAnnotations` has what the type lacks, such as names and signs.

use std::rc::Rc;

use dxil::layout::{Element, Field, Struct, Type};
use dxil::{ComponentType, Kind, Resource};

use super::fields::{Tags, words};
use super::layouts::{DEEPEST, Layout, is_bounded, text_of};
use super::{Symbol, TYPE_ANNOTATIONS};
use crate::ir::{self, Map, Metadata, TypeKind, View};

/// What begins the annotations of structs in the list.
pub const STRUCTS_TAG: u32 = 0;
pub const MATRIX_TAG: u32 = 2;
pub const OFFSET_TAG: u32 = 3;
pub const NAME_TAG: u32 = 6;
pub const COMPONENT_TAG: u32 = 7;
pub const USED_TAG: u32 = 9;
pub const BIT_FIELDS_TAG: u32 = 11;
pub const WIDTH_TAG: u32 = 12;
pub const LANES_TAG: u32 = 13;
pub const ROW_MAJOR: u32 = 1;
pub const COLUMN_MAJOR: u32 = 2;

pub struct Annotations<'a> {
    structs: Map<ir::Type<'a>, Vec<Metadata<'a>>>,
    known: Map<ir::Type<'a>, Option<Rc<Struct>>>,
}

impl<'a> Annotations<'a> {
    pub fn of(view: View<'a>) -> Self {
        Self { structs: struct_nodes(view), known: Map::default() }
    }

    pub fn layout(&mut self, resource: &Resource, symbol: Symbol<'a>) -> Option<Layout> {
        let has_layout =
            matches!(resource.kind, Kind::CBuffer | Kind::TBuffer | Kind::StructuredBuffer);
        let it = self
            .read_struct(without_arrays(symbol.ty).0, 0)
            .filter(|it| has_layout && is_bounded(it))?;
        Some(Rc::unwrap_or_clone(it))
    }

    fn read_struct(&mut self, ty: ir::Type<'a>, depth: usize) -> Option<Rc<Struct>> {
        if let Some(known) = self.known.get(&ty) {
            return known.clone();
        }
        let nodes = self
            .structs
            .get(&ty)
            .filter(|_| depth <= DEEPEST && ty.kind() == TypeKind::Struct)?
            .clone();
        // A resource inside a struct takes no room, and has no annotation.
        let fields = ty
            .members()
            .zip(nodes.into_iter().skip(1))
            .filter_map(|(ty, node)| self.read_field(ty, node, depth))
            .collect();
        let name = String::from_utf8_lossy(&ty.struct_name().unwrap_or_default()).into_owned();
        let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
        let name =
            prefixes.iter().fold(&*name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        let it = Some(Rc::new(Struct { name: name.into(), fields }));
        self.known.insert(ty, it.clone());
        it
    }

    fn read_field(&mut self, ty: ir::Type<'a>, node: Metadata<'a>, depth: usize) -> Option<Field> {
        let mut tags = Tags::read(node)?;
        let (inner, mut lengths) = without_arrays(ty);
        let component = ComponentType::from_number(tags.word(COMPONENT_TAG)?);
        let element = match (component, tags.take(MATRIX_TAG), tags.word(LANES_TAG)?) {
            (Some(component), Some(matrix), _) => {
                let [rows, columns, order] = words(matrix)?;
                // Unless it is a struct, it is an array of vectors, or of arrays.
                let mut scalars = if inner.kind() == TypeKind::Struct {
                    rows.saturating_mul(columns)
                } else {
                    inner.lane_count()
                };
                let mut is_bare = inner.kind() != TypeKind::Struct && lengths.last() == Some(&1);
                while scalars < rows.saturating_mul(columns) || std::mem::take(&mut is_bare) {
                    scalars = scalars.saturating_mul(lengths.pop()?);
                    is_bare = false;
                }
                Element::Matrix { component, rows, columns, is_row_major: order == ROW_MAJOR }
            }
            (Some(component), None, _) if inner.is_vector() => {
                Element::Vector(component, inner.lane_count())
            }
            (Some(component), None, 0) if inner.is_number() => Element::Scalar(component),
            (Some(component), None, lanes) if inner.is_number() => {
                lengths.pop().map(|_| Element::Vector(component, lanes))?
            }
            _ => Element::Struct(self.read_struct(inner, depth + 1)?),
        };
        let read_bit_field = |node| {
            let mut tags = Tags::read(node)?;
            Some((tags.take_with(NAME_TAG, text_of)?, tags.word(WIDTH_TAG)?))
        };
        Some(Field {
            name: tags.take_with(NAME_TAG, text_of)?,
            ty: Type { element, lengths },
            offset: tags.word(OFFSET_TAG)?,
            bit_fields: tags.take_with(BIT_FIELDS_TAG, |it| {
                it.operands().into_iter().map(read_bit_field).collect()
            })?,
            is_used: tags.word(USED_TAG)? != 0,
        })
    }
}

/// For each annotated struct, its size and then a node for each field.
pub fn struct_nodes<'a>(view: View<'a>) -> Map<ir::Type<'a>, Vec<Metadata<'a>>> {
    let mut structs = Map::default();
    for operands in view.named_metadata(TYPE_ANNOTATIONS).into_iter().map(Metadata::operands) {
        if let [tag, pairs @ ..] = &operands[..]
            && tag.as_u32() == Some(STRUCTS_TAG)
        {
            let read = |pair: &[Metadata<'a>]| Some((pair[0].as_value()?.ty(), pair[1].operands()));
            structs.extend(pairs.chunks_exact(2).filter_map(read));
        }
    }
    structs
}

/// The innermost element, and the lengths from the outermost.
pub fn without_arrays(mut ty: ir::Type<'_>) -> (ir::Type<'_>, Vec<u32>) {
    let mut lengths = Vec::new();
    while let TypeKind::Array(element, length) = ty.kind() {
        lengths.push(u32::try_from(length).unwrap_or(u32::MAX));
        ty = element;
    }
    (ty, lengths)
}
