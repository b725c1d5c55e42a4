//! `!dxil.layouts`: what the source calls the contents of its buffers. It becomes reflection.
//! `docs/reflection.md` gives the form of the nodes.

use std::ffi::CStr;
use std::rc::Rc;

use dxil::ComponentType;
use dxil::layout::{Element, Field, Struct, Type};

use super::fields::{all_words, list, node_or_null, record};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Map, Metadata, View};

pub const LAYOUTS: &CStr = c"dxil.layouts";

/// Bounds the work for structs that each hold several of the one before.
pub const MOST_FIELDS: usize = 1 << 14;
pub const DEEPEST: usize = 16;

/// The name of a buffer, and its variables.
pub type Layout = Struct;
/// The one variable of a structured buffer.
pub const ELEMENT_NAME: &str = "$Element";

pub fn add(b: &Editor<'_>, layouts: &[Layout]) {
    let mut nodes = b.named_metadata(LAYOUTS);
    nodes.extend(layouts.iter().filter(|it| is_bounded(it)).map(|it| struct_node(**b, it)));
    b.set_named_metadata(LAYOUTS, &nodes);
}

pub fn is_bounded(layout: &Layout) -> bool {
    fn fits(it: &Struct, depth: usize, left: &mut usize) -> bool {
        it.fields.iter().all(|field| {
            *left = left.saturating_sub(1);
            let inner =
                if let Element::Struct(inner) = &field.ty.element { Some(inner) } else { None };
            *left > 0 && inner.is_none_or(|inner| depth < DEEPEST && fits(inner, depth + 1, left))
        })
    }
    fits(layout, 0, &mut { MOST_FIELDS })
}

fn struct_node<'a>(view: View<'a>, it: &Struct) -> Metadata<'a> {
    let fields = it.fields.iter().map(|field| {
        let element = match field.ty.element {
            Element::Scalar(component) => view.metadata_words(&[component as u32]),
            Element::Vector(component, lanes) => view.metadata_words(&[component as u32, lanes]),
            Element::Matrix { component, rows, columns, is_row_major } => {
                view.metadata_words(&[component as u32, rows, columns, is_row_major.into()])
            }
            Element::Struct(ref inner) => struct_node(view, inner),
        };
        let lengths: Vec<_> = field.ty.lengths.iter().map(|&it| view.metadata_word(it)).collect();
        let bit_fields: Vec<_> = field
            .bit_fields
            .iter()
            .map(|(name, width)| {
                view.metadata_node(&[view.metadata_string(name), view.metadata_word(*width)])
            })
            .collect();
        let (name, offset) = (view.metadata_string(&field.name), view.metadata_word(field.offset));
        view.metadata_node(&[
            name,
            offset,
            element,
            node_or_null(view, &lengths),
            node_or_null(view, &bit_fields),
        ])
    });
    view.metadata_node(
        &[view.metadata_string(&it.name)].into_iter().chain(fields).collect::<Vec<_>>(),
    )
}

pub fn read(view: View<'_>) -> Fallible<Vec<Layout>> {
    let mut known = Map::default();
    let read_one = |node| {
        read_struct(node, 0, &mut known).filter(|it| is_bounded(it)).map(Rc::unwrap_or_clone)
    };
    let all: Option<_> = view.named_metadata(LAYOUTS).into_iter().map(read_one).collect();
    all.ok_or_else(|| error!("`!dxil.layouts` is malformed"))
}

pub fn text_of(operand: Metadata<'_>) -> Option<String> {
    operand.as_string().map(|text| String::from_utf8_lossy(&text).into_owned())
}

fn read_struct<'a>(
    node: Metadata<'a>,
    depth: usize,
    known: &mut Map<Metadata<'a>, Rc<Struct>>,
) -> Option<Rc<Struct>> {
    if let Some(it) = known.get(&node) {
        return Some(it.clone());
    }
    let operands = node.as_node().filter(|_| depth <= DEEPEST)?;
    let (name, fields) = operands.split_first()?;
    let read_field = |&field: &Metadata<'a>| {
        let [name, offset, element, lengths, bit_fields] = record(field)?;
        let element = match all_words(&element.as_node()?) {
            Some(words) => read_numbers(&words)?,
            None => Element::Struct(read_struct(element, depth + 1, known)?),
        };
        let read_bit_field =
            |node| record(node).and_then(|[name, width]| text_of(name).zip(width.as_u32()));
        let bit_fields =
            list(bit_fields)?.into_iter().map(read_bit_field).collect::<Option<_>>()?;
        let ty = Type { element, lengths: all_words(&list(lengths)?)? };
        Some(Field { offset: offset.as_u32()?, bit_fields, ..Field::new(text_of(name)?, ty) })
    };
    let it = Rc::new(Struct {
        name: text_of(*name)?,
        fields: fields.iter().map(read_field).collect::<Option<_>>()?,
    });
    known.insert(node, it.clone());
    Some(it)
}

fn read_numbers(words: &[u32]) -> Option<Element> {
    let component = ComponentType::from_number(*words.first()?)?;
    Some(match words[1..] {
        [] => Element::Scalar(component),
        [lanes @ 1..=1024] => Element::Vector(component, lanes),
        [rows @ 1..=4, columns @ 1..=4, order @ 0..=1] => {
            Element::Matrix { component, rows, columns, is_row_major: order == 1 }
        }
        _ => return None,
    })
}
