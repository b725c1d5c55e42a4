//! Front ends read or write one lane of a vector in memory by moving all of them. That is slow
//! with a run-time lane, and overwrites what other threads put in the rest.
//! Leaves: an access of that lane alone, where nothing is written in between.

use crate::diagnostic::Outcome;
use crate::ir::pointers::{declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{Block, Editor, Inst, Intrinsic, Map, Module, Value};

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        b.functions().flat_map(|function| function.blocks()).for_each(|block| narrow_in(b, block));
        Ok(())
    })
}

fn narrow_in<'a>(b: &Editor<'a>, block: Block<'a>) {
    // Each vector value that is known to be in memory at this point, with its pointer and
    // alignment.
    let mut homes: Map<Value<'a>, (Value<'a>, u32)> = Map::default();
    let is_plain = |access: Value<'a>, vector: Value<'a>| {
        let ty = vector.ty();
        ty.is_vector()
            && ty.bits() >= 8
            && ty.bits().is_power_of_two()
            && !access.is_volatile()
            && !access.is_atomic()
    };
    for instruction in block.instructions() {
        match instruction.inst() {
            Inst::Load(pointer) if is_plain(instruction, instruction) => {
                homes.insert(instruction, (pointer, instruction.alignment()));
            }
            Inst::ExtractElement { vector, lane }
                if !lane.is_constant() && homes.contains_key(&vector) =>
            {
                b.before(instruction);
                let (pointer, alignment) = lane_pointer(b, vector, homes[&vector], lane);
                b.replace(instruction, b.load(instruction.ty(), pointer, alignment));
                b.discard_if_unused(vector);
            }
            Inst::Store { value, pointer } if is_plain(instruction, value) => {
                let home = (pointer, instruction.alignment());
                store_changed_lanes(b, instruction, home, |old| {
                    homes.get(&old).is_some_and(|at| at.0 == pointer)
                });
                homes.clear();
                // A buffer drops a store out of bounds, and its format may round the value.
                if declared_type(root_of(pointer)).is_some() {
                    homes.insert(value, home);
                }
            }
            _ if !homes.is_empty() && !instruction.is_removable() => homes.clear(),
            _ => {}
        }
    }
}

fn store_changed_lanes<'a>(
    b: &Editor<'a>,
    store: Value<'a>,
    home: (Value<'a>, u32),
    is_there: impl Fn(Value<'a>) -> bool,
) {
    let (mut vector, mut insertions) = (store.operand(0), Vec::new());
    // Stop before every lane is inserted: then one store of the whole vector is as good.
    while !is_there(vector) && insertions.len() + 1 < vector.ty().lane_count() as usize {
        let Inst::InsertElement { vector: before, .. } = vector.inst() else { return };
        insertions.push(std::mem::replace(&mut vector, before));
    }
    if !is_there(vector) || insertions.is_empty() {
        return;
    }
    b.before(store);
    for insertion in insertions.into_iter().rev() {
        let (pointer, alignment) = lane_pointer(b, vector, home, insertion.operand(2));
        b.store(insertion.operand(1), pointer, alignment);
        b.discard_if_unused(insertion);
    }
    b.discard_if_unused(vector);
    b.erase(store);
}

/// Gives a pointer to a lane. The index is clamped, since one out of range gives only poison in the
/// input and must not reach other memory here.
fn lane_pointer<'a>(
    b: &Editor<'a>,
    vector: Value<'a>,
    (pointer, alignment): (Value<'a>, u32),
    lane: Value<'a>,
) -> (Value<'a>, u32) {
    let (ty, lane) = (vector.ty(), b.freeze(b.fit(lane, 32)));
    let (last, size) = (ty.lane_count() - 1, ty.bits() / 8);
    let lane = match lane.as_u32() {
        Some(lane) => b.word(lane.min(last)),
        None if ty.lane_count().is_power_of_two() => b.and(lane, last),
        None => b.math(Intrinsic::UMin, &[lane, b.word(last)]),
    };
    (b.in_bounds_gep(b.i8().array(size.into()), pointer, &[lane]), alignment.min(size))
}
