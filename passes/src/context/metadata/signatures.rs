//! The signatures in an entry point's record.

use dxil::ComponentType;
use dxil::signature::{Element, Interpolation, ROWS, Semantic, Side, Signatures};

use super::fields::{Tags, all_words, list, node_or_null, record};
use crate::ir::{Metadata, View};

const STREAM_TAG: u32 = 0;
const INDEXED_TAG: u32 = 2;
const USED_TAG: u32 = 3;

pub fn read(node: Metadata<'_>) -> Option<Signatures> {
    if node == Metadata::NULL {
        return Some(Signatures::default());
    }
    let [inputs, outputs, patch] = record::<3>(node)?.map(|elements| -> Option<Vec<_>> {
        (0..).zip(list(elements)?).map(|(id, element)| read_element(id, element)).collect()
    });
    Some(Signatures([inputs?, outputs?, patch?]))
}

fn read_element(id: u32, node: Metadata<'_>) -> Option<Element> {
    let [ref head @ .., tags] = record::<11>(node)?;
    let (mut element, mut tags) = (read_head(id, head)?, Tags::read(tags)?);
    element.stream = tags.word(STREAM_TAG)?;
    [element.indexed, element.used] = [tags.word(INDEXED_TAG)?, tags.word(USED_TAG)?];
    let has_columns = (element.used | element.indexed) <= element.all_columns();
    tags.finish(element).filter(|_| has_columns)
}

/// The operands that an element has both in DXIL and in LLVM's `!dx.semantic.signatures`.
pub fn read_head(id: u32, head: &[Metadata<'_>; 10]) -> Option<Element> {
    let &[stated_id, name, ty, semantic, indices, mode, rows, columns, row, column] = head;
    let (rows, columns) = (rows.as_u32()?, columns.as_u32()?);
    let indices =
        Some(all_words(&indices.as_node()?)?).filter(|it| !it.is_empty()).unwrap_or(vec![0]);
    let start = match (row.as_value()?.as_signed()?, column.as_value()?.as_signed()?) {
        (-1, -1) => None,
        (row @ 0..128, column @ 0..4) => Some((row as u32, column as u32)),
        _ => return None,
    };
    let has_shape =
        (1..=ROWS).contains(&rows) && indices.len() == rows as usize && (1..=4).contains(&columns);
    (stated_id.as_u32()? == id && has_shape).then_some(Element {
        name: name.as_string()?,
        semantic: Semantic::from_number(semantic.as_u32()?)?,
        indices,
        ty: ComponentType::from_number(ty.as_u32()?)?,
        interpolation: Interpolation::from_number(mode.as_u32()?)?,
        columns,
        start,
        stream: 0,
        used: 0,
        indexed: 0,
    })
}

pub fn write<'a>(view: View<'a>, signatures: &Signatures) -> Metadata<'a> {
    let lists = Side::ALL.map(|side| {
        let elements =
            (0..).zip(&signatures[side]).map(|(id, element)| write_element(view, id, element));
        node_or_null(view, &elements.collect::<Vec<_>>())
    });
    if signatures.is_empty() { Metadata::NULL } else { view.metadata_node(&lists) }
}

fn write_element<'a>(view: View<'a>, id: u32, element: &Element) -> Metadata<'a> {
    let byte = |value: u32| view.metadata_int(view.i8(), value.into());
    let (row, column) = element.start.unwrap_or((u32::MAX, u32::MAX));
    let tags =
        [(STREAM_TAG, element.stream), (INDEXED_TAG, element.indexed), (USED_TAG, element.used)];
    view.metadata_node(&[
        view.metadata_word(id),
        view.metadata_string(&element.name),
        byte(element.ty as u32),
        byte(element.semantic as u32),
        view.metadata_words(&element.indices),
        byte(element.interpolation as u32),
        view.metadata_word(element.rows()),
        byte(element.columns),
        view.metadata_word(row),
        byte(column),
        Tags::of_words(view, tags.map(|(tag, word)| (tag, (word != 0).then_some(word)))).node(view),
    ])
}
