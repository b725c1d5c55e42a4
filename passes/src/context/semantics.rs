//! Reads `!dx.semantic.signatures`, in which LLVM's front end lists a stage's inputs and outputs,
//! and makes of them the signatures that DXC would.

use std::ffi::CStr;

use dxil::signature::{Element, Interpolation, Meaning, Semantic, Side, Signatures, packing};
use dxil::{ComponentType, Entry, Stage, rules};

use super::metadata::fields::{list, record};
use super::metadata::signatures::read_head;
use super::{Target, target};
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Function, Metadata, View};

pub const LIST: &CStr = c"dx.semantic.signatures";

/// An entry point that attributes describe, with its signatures.
pub struct Interface {
    pub entry: Entry,
    /// The ids in the signature that each listed output has. An array of targets has one for each row.
    pub output_ids: Vec<std::ops::Range<u32>>,
}

/// `None` if the function is no entry point.
pub fn read<'a>(
    view: View<'a>,
    target: Target,
    function: Function<'a>,
) -> Fallible<Option<Interface>> {
    let Some(entry) = target::entry(function)? else { return Ok(None) };
    let mut interface = Interface { entry, output_ids: Vec::new() };
    let mut nodes = view
        .named_metadata(LIST)
        .into_iter()
        .filter(|node| node.operands().first() == Some(&(*function).into()));
    let Some(node) = nodes.next() else { return Ok(Some(interface)) };
    let malformed = || {
        error!("`!dx.semantic.signatures` is malformed")
            .help("give each entry point one node, `!{ptr @main, !INPUTS, !OUTPUTS}`")
    };
    let [_, inputs, outputs] =
        record(node).filter(|_| nodes.next().is_none()).ok_or_else(malformed)?;
    let mut signatures = Signatures::default();
    for (side, elements) in [(Side::Input, inputs), (Side::Output, outputs)] {
        for (id, node) in (0..).zip(list(elements).ok_or_else(malformed)?) {
            let element = read_element(id, node).ok_or_else(|| {
                error!("{} {id} in `!dx.semantic.signatures` is malformed", side.name())
                    .help("it has 13 operands, beginning with its place in the list; the manual's page on front ends lists them")
            })?;
            let first = signatures[side].len() as u32;
            signatures[side].extend(split_targets(as_dxc_has_it(
                element,
                interface.entry.stage,
                side,
            )?));
            interface
                .output_ids
                .extend((side == Side::Output).then_some(first..signatures[side].len() as u32));
        }
    }
    interface.entry.signatures = signatures;
    rules::check_elements(&interface.entry).map_err(Diagnostic::error)?;
    place(&mut interface.entry, target).map(|()| Some(interface))
}

fn read_element(id: u32, node: Metadata<'_>) -> Option<Element> {
    let [ref head @ .., _used, _indexed, stream] = record::<13>(node)?;
    Some(Element { stream: stream.as_u32()?, ..read_head(id, head)? })
}

fn as_dxc_has_it(mut element: Element, stage: Stage, side: Side) -> Fallible<Element> {
    use Interpolation::*;
    let is_system_name =
        element.name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"SV_"));
    let named = Semantic::from_name(&element.name);
    match named.map(|it| (it, it.meaning(stage, side))) {
        Some((_, Some(Meaning::Arbitrary))) => element.semantic = Semantic::Arbitrary,
        Some((semantic, _)) if semantic == element.semantic => {
            element.name = semantic.name().unwrap_or_default().into()
        }
        Some((semantic, _)) => {
            return Err(error!(
                "the {} `{}` needs the kind {}",
                side.name(),
                element.label(),
                semantic as u32
            ));
        }
        Option::None if is_system_name => {
            return Err(error!("no signature can hold the system value `{}`", element.label()));
        }
        Option::None => {}
    }
    if element.ty == ComponentType::I1 {
        element.ty = ComponentType::U32;
    }
    let is_position = element.semantic == Semantic::Position;
    element.interpolation = match element.interpolation {
        _ if matches!(
            (stage, side),
            (Stage::Vertex, Side::Input) | (Stage::Pixel, Side::Output)
        ) =>
        {
            None
        }
        None if !element.ty.is_float() => Constant,
        None | Linear if is_position => Flat,
        Centroid if is_position => FlatCentroid,
        Sample if is_position => FlatSample,
        None => Linear,
        given => given,
    };
    Ok(element)
}

fn split_targets(element: Element) -> Vec<Element> {
    let row = |(row, &index): (u32, &u32)| Element {
        indices: vec![index],
        start: element.start.map(|it| (it.0 + row, it.1)),
        ..element.clone()
    };
    if element.semantic == Semantic::Target {
        (0..).zip(&element.indices).map(row).collect()
    } else {
        vec![element]
    }
}

/// Packs the elements. One that comes placed must be where DXC would put it.
fn place(entry: &mut Entry, target: Target) -> Fallible {
    for side in [Side::Input, Side::Output] {
        let elements = &mut entry.signatures[side];
        let given: Vec<_> = elements.iter().map(|element| element.start).collect();
        if let Err(position) = packing::pack(elements, entry.stage, side, target.native_16_bit) {
            return Err(error!("the {} `{}` does not fit the signature", side.name(), elements[position].label())
                .note("a signature has 32 rows of four columns, of which two may hold clip and cull distances"));
        }
        if let Some((element, _)) = elements
            .iter()
            .zip(given)
            .find(|(element, given)| given.is_some() && *given != element.start)
        {
            let place = element.start.map_or("in no row".into(), |(row, column)| {
                format!("at row {row}, column {column}")
            });
            return Err(error!(
                "the {} `{}` must be {place}, to link with DXC's stages",
                side.name(),
                element.label()
            )
            .help("give -1 for its row and its column, and it is placed for you"));
        }
    }
    Ok(())
}
