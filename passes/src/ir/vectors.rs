//! What the lanes of a vector are, and which instructions read them.

use super::{Editor, Inst, Value, Values};
use crate::ir::prelude::*;

/// Finds a lane's value in a chain of insertions or a constant. The chain is erased if nothing else
/// uses it.
pub fn inserted_lane<'a>(b: &Editor<'a>, mut vector: Value<'a>, wanted: u32) -> Option<Value<'a>> {
    while let Inst::InsertElement { vector: rest, value, lane } = vector.inst() {
        b.discard_if_unused(vector);
        if lane.as_u32()? == wanted {
            return Some(value);
        }
        vector = rest;
    }
    vector.member(wanted.into())
}

pub fn scalars_of<'a>(b: &Editor<'a>, value: Value<'a>) -> Values<'a> {
    if !value.ty().is_vector() {
        return Values::from_slice(&[value]);
    }
    let lane = |lane| inserted_lane(b, value, lane).unwrap_or_else(|| b.extract(value, lane));
    (0..value.ty().lane_count()).map(lane).collect()
}

/// Gives the instructions that extract lanes from a buffer load, or `None` if the load has other
/// uses.
pub fn lane_uses(load: Value<'_>) -> Option<Vec<(u32, Value<'_>)>> {
    let mut uses = Vec::new();
    for data in load.users() {
        if !matches!(data.inst(), Inst::ExtractValue(_)) || data.indices() != [0] {
            return None;
        }
        if !data.ty().is_vector() {
            uses.push((0, data));
            continue;
        }
        for user in data.users() {
            uses.push((constant_lane(user)?, user));
        }
    }
    Some(uses)
}

/// The lane that an `extractelement` reads.
pub fn constant_lane(user: Value<'_>) -> Option<u32> {
    let Inst::ExtractElement { vector, lane } = user.inst() else { return None };
    lane.as_u32().filter(|&lane| lane < vector.ty().lane_count())
}
