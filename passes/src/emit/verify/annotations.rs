//! The rules for the annotations of structs, functions and ray payloads. Only reflection and a
//! linker read them, so we keep them as they come.

use crate::context::metadata::fields::{Tags, record};
use crate::context::metadata::{FUNCTION_ANNOTATIONS_TAG, PAYLOAD_ANNOTATIONS, TYPE_ANNOTATIONS};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Metadata, TypeKind, View};

pub fn check(view: View<'_>) -> Fallible {
    let is_list = |node: Metadata<'_>, is_for_payloads: bool| {
        let operands = node.operands();
        let Some((tag, pairs)) =
            operands.split_first().filter(|(_, pairs)| !pairs.is_empty() && pairs.len() % 2 == 0)
        else {
            return false;
        };
        pairs.chunks(2).all(|pair| match (tag.as_u32(), is_for_payloads) {
            (Some(0), true) => of_payload(pair[0], pair[1]).is_some(),
            (Some(0), false) => of_struct(pair[0], pair[1]).is_some(),
            (Some(FUNCTION_ANNOTATIONS_TAG), false) => of_function(pair[0], pair[1]).is_some(),
            _ => false,
        })
    };
    for (name, is_for_payloads) in [(TYPE_ANNOTATIONS, false), (PAYLOAD_ANNOTATIONS, true)] {
        if !view.named_metadata(name).into_iter().all(|node| is_list(node, is_for_payloads)) {
            return Err(error!("`!{}` is malformed", name.to_string_lossy()));
        }
    }
    Ok(())
}

fn field_count(sample: Metadata<'_>) -> Option<usize> {
    let ty = sample.as_value()?.ty();
    (ty.kind() == TypeKind::Struct && super::form::is_writable_type(ty))
        .then(|| ty.member_count() as usize)
}

/// A size, a node for each field, and perhaps the arguments of a template.
fn of_struct(sample: Metadata<'_>, node: Metadata<'_>) -> Option<()> {
    let operands = node.as_node()?;
    let (size, rest) = operands.split_first()?;
    // An empty struct has one field in LLVM, and no annotation for it.
    let (fields, extra) =
        rest.split_at_checked(field_count(sample)?).or(rest.is_empty().then_some((&[], &[])))?;
    size.as_u32()?;
    fields.iter().try_for_each(|&field| of_field(field))?;
    let of_argument = |node| match record(node)? {
        [kind, ty] if kind.as_u32()? == 0 => ty.as_value().map(drop),
        [kind, number] => number.as_int().filter(|_| kind.as_u32() == Some(1)).map(drop),
    };
    match *extra {
        [] => Some(()),
        [node] => {
            let mut tags = Tags::read(node)?;
            tags.take_with(0, |arguments| {
                arguments.as_node()?.into_iter().try_for_each(of_argument)
            })?;
            tags.finish(())
        }
        _ => None,
    }
}

fn of_field(node: Metadata<'_>) -> Option<()> {
    const NUMBERS: [u32; 7] = [3, 5, 7, 8, 9, 12, 13];
    const STRINGS: [u32; 2] = [4, 6];
    const MATRIX: u32 = 2;
    const RESOURCE: u32 = 10;
    const BIT_FIELDS: u32 = 11;

    let mut tags = Tags::read(node).filter(|_| node != Metadata::NULL)?;
    NUMBERS.into_iter().try_for_each(|tag| tags.word(tag).map(drop))?;
    STRINGS.into_iter().try_for_each(|tag| tags.take_with(tag, Metadata::as_string).map(drop))?;
    tags.take_with(MATRIX, crate::context::metadata::fields::words::<3>)?;
    tags.take_with(RESOURCE, |it| {
        it.as_value().filter(|it| it.ty().member_count() == 2).map(drop)
    })?;
    tags.take_with(BIT_FIELDS, |it| it.as_node()?.into_iter().try_for_each(of_field))?;
    tags.finish(())
}

/// The result and each parameter have a direction, a field's annotation, and semantic indices.
fn of_function(function: Metadata<'_>, node: Metadata<'_>) -> Option<()> {
    let count = function.as_value()?.as_function()?.parameters().count() + 1;
    node.as_node().filter(|nodes| nodes.len() == count)?.into_iter().try_for_each(|parameter| {
        let [direction, field, indices] = record(parameter)?;
        direction
            .as_u32()
            .and(crate::context::metadata::fields::all_words(&indices.as_node()?))
            .and(of_field(field))
    })
}

/// Each field says in four bits for each of four stages whether that reads and writes it.
fn of_payload(sample: Metadata<'_>, node: Metadata<'_>) -> Option<()> {
    let count = field_count(sample)?;
    node.as_node().filter(|nodes| nodes.len() == count)?.into_iter().try_for_each(|field| {
        let mut tags = Tags::read(field)?;
        tags.word(0).filter(|access| access & !0x3333 == 0).and(tags.finish(()))
    })
}
