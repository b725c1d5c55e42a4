//! The vectors that remain around buffer accesses: what their lanes are, and who reads them.

use super::Lowering;
use crate::ir::{Editor, Inst, Value, Values};

/// What a chain of insertions or a constant has in a lane. The chain goes if nothing else uses it.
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
    (0..value.ty().lanes()).map(lane).collect()
}

/// The instructions that give each lane of a buffer load, if nothing else of it is used.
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
    lane.as_u32().filter(|&lane| lane < vector.ty().lanes())
}

impl<'a> Lowering<'a, '_> {
    /// Replaces a scalar or a vector by its lanes. A vector is built only if it is needed whole.
    pub fn replace_lanes(&self, old: Value<'a>, lanes: &[Value<'a>]) {
        let b = self.b;
        let (mut is_needed_whole, mut array) = (!old.ty().is_vector(), None);
        for user in old.users() {
            match (constant_lane(user), user.inst()) {
                (Some(lane), _) => b.replace(user, lanes[lane as usize]),
                (None, Inst::ExtractElement { lane, .. }) if !lane.is_constant() => {
                    let array = *array.get_or_insert_with(|| self.spill(lanes));
                    let load = b.elsewhere(|| {
                        b.before(user);
                        let cell = self.cell(array, lanes, lane);
                        b.load(user.ty(), cell, b.alignment_of(user.ty()))
                    });
                    b.take_name(load, user);
                    b.replace(user, load);
                }
                _ => is_needed_whole = true,
            }
        }
        if is_needed_whole {
            b.replace_uses(old, b.assemble(old.ty(), lanes));
        }
        b.erase(old);
    }

    /// DXIL can choose a lane at run time only from an array.
    fn spill(&self, lanes: &[Value<'a>]) -> Value<'a> {
        let (b, ty) = (self.b, lanes[0].ty());
        let array = b.alloca(ty.array(lanes.len() as u64));
        for (index, &lane) in (0..).zip(lanes) {
            b.store(lane, self.cell(array, lanes, b.word(index)), b.alignment_of(ty));
        }
        array
    }

    fn cell(&self, array: Value<'a>, lanes: &[Value<'a>], index: Value<'a>) -> Value<'a> {
        let (b, ty) = (self.b, lanes[0].ty().array(lanes.len() as u64));
        b.in_bounds_gep(ty, array, &[b.word(0), b.fit(index, 32)])
    }
}
