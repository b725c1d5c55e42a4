//! The rules for signatures.

use rustc_hash::FxHashSet;

use super::{Verdict, require};
use crate::signature::packing::{Block, Grid};
use crate::signature::{Element, Interpolation, Meaning, ROWS, Semantic, Side};
use crate::{ComponentType, Entry, Stage};

fn blame(entry: &Entry, side: Side, element: &Element, rule: &str) -> String {
    format!("the {} `{}` of a {} shader {rule}", side.name(), element.label(), entry.stage.name())
}

/// The rules that hold wherever the elements are placed.
pub fn check_elements(entry: &Entry) -> Verdict {
    for side in Side::ALL {
        let mut seen = FxHashSet::default();
        for element in &entry.signatures[side] {
            let name = element.name.to_ascii_uppercase();
            let is_new = element
                .indices
                .iter()
                .all(|&index| seen.insert((element.stream, name.clone(), index)));
            let verdict = if is_new {
                check_element(element, entry.stage, side)
            } else {
                Err("appears twice".into())
            };
            verdict.map_err(|rule| blame(entry, side, element, &rule))?;
        }
        let with = |semantics: &'static [Semantic]| {
            entry.signatures[side].iter().filter(move |it| semantics.contains(&it.semantic))
        };
        require!(with(&Semantic::DEPTHS).count() <= 1, "a pixel shader has at most one depth");
        let perspectives: Vec<_> = with(&[Semantic::Barycentrics])
            .map(|it| it.interpolation.ignores_perspective())
            .collect();
        require!(
            perspectives.len() < 2 || perspectives[0] != perspectives[1],
            "of two SV_Barycentrics, just one must be noperspective"
        );
    }
    let inputs = &entry.signatures[Side::Input];
    if entry.signatures.has(Side::Output, &Semantic::DEPTHS[1..])
        && !inputs.iter().any(Element::runs_for_each_sample)
    {
        let is_shifted = |it: &Element| {
            !matches!(it.interpolation, Interpolation::None | Interpolation::FlatCentroid)
        };
        require!(
            !inputs.iter().any(|it| it.semantic == Semantic::Position && is_shifted(it)),
            "with a conservative depth, SV_Position must be noperspective and centroid or sample"
        );
    }
    Ok(())
}

fn check_element(element: &Element, stage: Stage, side: Side) -> Verdict {
    use Semantic::*;
    let Element { semantic, ty, columns, interpolation, .. } = *element;
    require!(
        semantic.meaning(stage, side).is_some(),
        "has a semantic that this signature cannot have"
    );
    require!(
        (1..=64).contains(&element.name.len()) && !element.name.contains(&0),
        "needs a name of 1 to 64 characters"
    );
    require!(
        semantic.name().is_none_or(|name| name.as_bytes().eq_ignore_ascii_case(&element.name)),
        "has the number of SV_{semantic:?}"
    );
    require!(
        ty.is_float() || !interpolation.varies(),
        "is an integer, which cannot be interpolated"
    );
    match (stage, side) {
        (Stage::Mesh, Side::Patch) => {
            require!(interpolation == Interpolation::Constant, "must have constant interpolation")
        }
        (Stage::Vertex, Side::Input) | (Stage::Pixel, Side::Output) | (_, Side::Patch) => {
            require!(interpolation == Interpolation::None, "cannot have an interpolation mode");
        }
        _ => {}
    }
    let streams = if (stage, side) == (Stage::Geometry, Side::Output) { 4 } else { 1 };
    require!(element.stream < streams, "cannot be in stream {}", element.stream);

    let (is_float, is_scalar) = (ty.is_float() && ty.bits() <= 32, columns == 1);
    let (is_typed, wanted) = match semantic {
        Arbitrary => (true, ""),
        Target => (ty.bits() <= 32, "numbers of at most 32 bits"),
        Position => (is_float && columns == 4, "four floats"),
        Barycentrics => {
            (is_float && columns == 3 && interpolation.varies(), "three interpolated floats")
        }
        ClipDistance | CullDistance | TessFactor | InsideTessFactor => (is_float, "floats"),
        Depth | DepthLessEqual | DepthGreaterEqual => (is_float && is_scalar, "one float"),
        IsFrontFace => (!ty.is_float() && ty.bits() == 32 && is_scalar, "one integer of 32 bits"),
        CullPrimitive => (ty == ComponentType::I1 && is_scalar, "one bool"),
        Coverage => (ty == ComponentType::U32 && is_scalar, "one uint"),
        _ => (matches!(ty, ComponentType::U32 | ComponentType::U16) && is_scalar, "one uint"),
    };
    require!(is_typed, "must be {wanted}");
    let (last_index, has_rows) = match semantic {
        Arbitrary | ClipDistance | CullDistance => (u32::MAX, true),
        TessFactor | InsideTessFactor => (0, true),
        Target => (7, false),
        Barycentrics => (1, false),
        _ => (0, false),
    };
    require!(element.indices[0] <= last_index, "cannot have an index above {last_index}");
    require!(has_rows || element.rows() == 1, "cannot be an array");
    Ok(())
}

/// All rules. A pixel shader that reads the view's id needs a free column for it.
pub fn check_signatures(entry: &Entry, native_16_bit: bool, reads_view: bool) -> Verdict {
    check_elements(entry)?;
    for side in Side::ALL {
        let mut grids: [_; 4] = std::array::from_fn(|_| Grid::new(ROWS));
        let (mut distance_rows, mut distances) = (FxHashSet::default(), [0; 4]);
        for element in &entry.signatures[side] {
            let meaning =
                element.semantic.meaning(entry.stage, side).expect("the element was checked");
            let (block, stream) =
                (Block::of(element, meaning, native_16_bit), element.stream as usize);
            let fault = match (meaning, element.start) {
                (Meaning::Unpacked, start) => start.map(|_| "cannot have a row"),
                (_, None) => Some("needs a row"),
                (Meaning::Target, Some(start)) => {
                    (start != (element.indices[0], 0)).then_some("must start the row of its index")
                }
                (_, Some(start)) => grids[stream].conflict(block, start).or_else(|| {
                    grids[stream].place(block, start);
                    None
                }),
            };
            fault.map_or(Ok(()), |rule| Err(blame(entry, side, element, rule)))?;
            if let (Meaning::ClipOrCull, Some((first, _))) = (meaning, element.start) {
                distance_rows.extend((first..first + element.rows()).map(|row| (stream, row)));
                distances[stream] += element.columns;
                let rows = distance_rows.iter().filter(|row| row.0 == stream).count();
                require!(
                    rows <= 2 && distances[stream] <= 8,
                    "clip and cull distances have at most two rows together"
                );
            }
        }
        if reads_view && (entry.stage, side) == (Stage::Pixel, Side::Input) {
            require!(grids[0].has_room_for_view(), "the inputs leave no column for the view's id");
        }
    }
    Ok(())
}
