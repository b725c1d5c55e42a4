//! Reads `!dx.semantic.signatures`, in which LLVM's front end lists a stage's inputs and outputs,
//! and makes of them the signatures that DXC would.

use std::ffi::CStr;
use std::ops::Range;

use dxil::signature::{Element, Interpolation, Meaning, Semantic, Side, Signatures, packing};
use dxil::{ComponentType, Entry, Stage, rules};

use super::metadata::fields::{list, record};
use super::metadata::signatures::read_head;
use super::{Target, target};
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Intrinsic, Map, Metadata, Type, Value, View};

pub const LIST: &CStr = c"dx.semantic.signatures";

/// An entry point that attributes describe, with its signatures.
pub struct Interface {
    pub entry: Entry,
    /// The ids in the signature that each listed output has. An array of targets has one for each row.
    pub output_ids: Vec<Range<u32>>,
}

/// The columns that a call of `load.input` or `store.output` names.
pub struct Columns<'a> {
    /// The element's id in the signature, or one for each row of an array of targets.
    pub ids: Range<u32>,
    pub row: Value<'a>,
    pub first: u32,
    /// The type that the op moves.
    pub ty: Type<'a>,
    pub component_type: ComponentType,
    pub semantic: Semantic,
}

impl Interface {
    fn element(&self, call: Value<'_>, side: Side) -> Option<(Range<u32>, &Element)> {
        let id = call.operand(0).as_u32()?;
        let ids = match side {
            Side::Output => self.output_ids.get(id as usize)?.clone(),
            _ => id..id.saturating_add(1),
        };
        self.entry.signatures[side].get(ids.start as usize).map(|element| (ids, element))
    }

    /// Refuses a call that does not fit its element.
    pub fn columns<'a>(
        &self,
        view: View<'a>,
        target: Target,
        call: Value<'a>,
        side: Side,
    ) -> Fallible<Columns<'a>> {
        let (ids, element) = self.element(call, side).ok_or_else(|| {
            let side = side.name();
            error!("this call must name an {side} of `!dx.semantic.signatures` by a constant id")
        })?;
        let (blame, moved) = (|rule| blame(side, element, rule), type_in(call, side));
        let first =
            call.operand(2).as_u32().filter(|first| first + moved.lane_count() <= element.columns);
        let first = first.ok_or_else(|| {
            blame(format!(
                "ends with column {}, and this call must name some of its columns by a constant",
                element.columns - 1
            ))
        })?;
        let rows = element.rows() * ids.len() as u32;
        if call.operand(1).as_int().is_some_and(|row| row >= rows.into()) {
            return Err(blame(format!("ends with row {}", rows - 1)));
        }
        let ty = moved_type(view, target, call, side, element)?;
        let row = if rows == 1 { view.word(0) } else { call.operand(1) };
        Ok(Columns { ids, row, first, ty, component_type: element.ty, semantic: element.semantic })
    }
}

fn blame(side: Side, element: &Element, rule: String) -> Diagnostic {
    error!("the {} `{}` {rule}", side.name(), element.label())
}

fn type_in(call: Value<'_>, side: Side) -> Type<'_> {
    if side == Side::Output { call.operand(3).ty() } else { call.ty() }
}

/// The type in which an op moves the element's numbers, if the call's type fits that.
fn moved_type<'a>(
    view: View<'a>,
    target: Target,
    call: Value<'a>,
    side: Side,
    element: &Element,
) -> Fallible<Type<'a>> {
    let (blame, moved) = (|rule| blame(side, element, rule), type_in(call, side));
    let ty = match (element.ty.is_float(), element.ty.bits()) {
        (true, 16) => view.half(),
        (true, 32) => view.float(),
        (false, bits @ (16 | 32)) => view.int_type(bits),
        _ => return Err(blame("has 64 bits, which no stage can pass; pass two words".into())),
    };
    // Minimum precision allows more bits, and an emulated 16-bit number has them.
    let wide = if ty.is_float() { view.float() } else { view.i32() };
    if moved.scalar() != ty && (target.native_16_bit || moved.scalar() != wide) {
        return Err(blame(format!("holds `{ty}`, not `{}`", moved.scalar())));
    }
    Ok(ty)
}

/// Checks the types of an entry point's calls while they are those that the input gave. Rows and
/// columns may still become constants, so lowering checks those.
pub fn check_types(b: &Editor<'_>, target: Target) -> Fallible {
    if b.named_metadata(LIST).is_empty() {
        return Ok(());
    }
    let listed = Listed::new(**b);
    b.definitions().try_for_each(|function| match read(&listed, target, function)? {
        Some(interface) => check_calls(b, target, function, &interface),
        None => Ok(()),
    })
}

fn check_calls<'a>(
    b: &Editor<'a>,
    target: Target,
    function: Function<'a>,
    interface: &Interface,
) -> Fallible {
    for call in function.instructions() {
        let side = match call.intrinsic() {
            Some(Intrinsic::LoadInput) if call.arguments().len() == 4 => Side::Input,
            Some(Intrinsic::StoreOutput) if call.arguments().len() == 4 => Side::Output,
            _ => continue,
        };
        if let Some((_, element)) = interface.element(call, side) {
            let checked = moved_type(**b, target, call, side, element).map(drop);
            b.attempt(checked.map_err(|error| error.on(call)))?;
        }
    }
    Ok(())
}

/// The nodes of the list, by their first operands.
pub struct Listed<'a>(Map<Metadata<'a>, Vec<Metadata<'a>>>);

impl<'a> Listed<'a> {
    pub fn new(view: View<'a>) -> Self {
        let mut nodes = Map::<_, Vec<_>>::default();
        for node in view.named_metadata(LIST) {
            let Some(&function) = node.operands().first() else { continue };
            nodes.entry(function).or_default().push(node);
        }
        Self(nodes)
    }
}

/// `None` if the function is no entry point.
pub fn read<'a>(
    listed: &Listed<'a>,
    target: Target,
    function: Function<'a>,
) -> Fallible<Option<Interface>> {
    let Some(entry) = target::entry(function)? else { return Ok(None) };
    let mut interface = Interface { entry, output_ids: Vec::new() };
    let mut nodes = listed.0.get(&(*function).into()).into_iter().flatten().copied();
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

pub fn has_16_bit_elements(view: View<'_>, target: Target) -> bool {
    let listed = Listed::new(view);
    let interfaces = view.definitions().filter_map(|it| read(&listed, target, it).ok().flatten());
    interfaces.flat_map(|it| it.entry.signatures.0).flatten().any(|it| it.ty.bits() == 16)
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
