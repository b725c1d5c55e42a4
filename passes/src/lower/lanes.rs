//! Gives the users of a vector the scalars that an op has loaded.

use super::Lowering;
use crate::ir::prelude::*;
use crate::ir::vectors::constant_lane;
use crate::ir::{Inst, Value};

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
