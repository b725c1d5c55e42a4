//! The parts of an input container that we cannot write ourselves. Each node of the list is a
//! part's name, its bytes, and a fingerprint of what it describes.

use std::ffi::CStr;
use std::hash::{Hash, Hasher};

use dxil::container::{Part, carried};

use super::fields::record;
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Map, Metadata, Value, View};

pub const PARTS: &CStr = c"dxil.parts";

pub fn write(b: &Editor<'_>, parts: &[([u8; 4], &[u8])]) {
    let node = |&(name, bytes): &([u8; 4], &[u8])| {
        let fingerprint = format!("{:016x}", fingerprint(**b, name));
        b.metadata_node(&[
            b.metadata_string(name),
            b.bytes(bytes).into(),
            b.metadata_string(fingerprint),
        ])
    };
    b.set_named_metadata(PARTS, &parts.iter().map(node).collect::<Vec<_>>());
}

pub fn read(view: View<'_>) -> Fallible<Vec<Part>> {
    let read_one = |node| {
        let [name, bytes, _] = record(node)?;
        Some((name_of(name)?, bytes.as_value()?.as_bytes()?))
    };
    let all: Option<_> = view.named_metadata(PARTS).into_iter().map(read_one).collect();
    all.ok_or_else(|| error!("`!dxil.parts` is malformed"))
}

fn name_of(operand: Metadata<'_>) -> Option<[u8; 4]> {
    operand.as_string()?.try_into().ok().filter(|&name| carried::includes(name))
}

/// Removes the parts that describe what has changed, and gives a warning for each.
pub fn drop_outdated(b: &Editor<'_>) -> Vec<Diagnostic> {
    let (mut nodes, mut warnings) = (b.named_metadata(PARTS), Vec::new());
    nodes.retain(|&node| {
        let Some((name, stated)) =
            record(node).and_then(|[name, _, stated]| name_of(name).zip(stated.as_string()))
        else {
            return true;
        };
        let holds = stated == format!("{:016x}", fingerprint(**b, name)).as_bytes();
        let loss = match carried::DEBUG.contains(&name) {
            true => "the code has changed, so its debug information",
            false => "the bindings have changed, so their reflection",
        };
        warnings.extend((!holds).then(|| {
            Diagnostic::warning(format!("{loss} (the part {}) is dropped", name.escape_ascii()))
        }));
        holds
    });
    b.set_named_metadata(PARTS, &nodes);
    warnings
}

fn fingerprint(view: View<'_>, part: [u8; 4]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    if carried::DEBUG.contains(&part) {
        hash_code(view, &mut hasher);
    } else if carried::REFLECTION.contains(&part) {
        for it in super::resources::read(view).map_or(Vec::new(), |declared| declared.0) {
            let binding = it.binding;
            hasher.write(&it.name);
            [
                binding.class as u32,
                binding.space,
                binding.lower,
                binding.count,
                it.kind as u32,
                it.size,
            ]
            .hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Hashes what a printed module keeps: no address, and no name of a local.
fn hash_code(view: View<'_>, hasher: &mut impl Hasher) {
    let locals = view
        .definitions()
        .flat_map(|function| function.parameters().chain(function.instructions()));
    let numbers: Map<Value<'_>, u32> = locals.zip(0..).collect();
    for instruction in view.instructions() {
        instruction.opcode_number().hash(hasher);
        match instruction.inst() {
            Inst::Compare(how, ..) => (how as u32).hash(hasher),
            Inst::ExtractValue(_) => instruction.indices().hash(hasher),
            Inst::Branch(_) | Inst::Switch(_) => {
                instruction
                    .successors()
                    .for_each(|block| numbers[&block.terminator()].hash(hasher));
            }
            _ => {}
        }
        for operand in instruction.operands() {
            match numbers.get(&operand) {
                Some(number) => number.hash(hasher),
                None if operand.as_function().is_some() || operand.as_global().is_some() => {
                    hasher.write(&operand.name_bytes())
                }
                None => operand.as_bits().hash(hasher),
            }
        }
    }
}
