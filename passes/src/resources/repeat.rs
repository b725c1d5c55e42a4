//! A lowered handle must come straight from the op that makes it, but a pass that copies blocks
//! merges the copies of a handle in a phi. This makes the handle again after the phi, from phis of
//! its operands. The same goes for the pointers that ops give.

use dxil::ops::Effects;

use crate::context::op_calls::{called_op, is_op_function, is_opaque};
use crate::diagnostic::Outcome;
use crate::ir::pointers::root_of;
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Map, Module, OrderedSet, Value};

pub fn run(module: &mut Module) -> Outcome {
    if !module.inspect(|view| view.functions().any(is_op_function)) {
        return Ok(());
    }
    module.edit(|b| {
        let is_wanted =
            |it: &Value<'_>| is_merge(*it) && (is_opaque(it.ty()) || it.ty().is_pointer());
        let mut pending: Vec<_> = b.instructions().filter(is_wanted).collect();
        let mut done = crate::ir::Set::default();
        while let Some(merge) = pending.pop() {
            if !done.contains(&merge) {
                let web = Web::around(merge);
                done.extend(web.merges.iter().copied());
                pending.extend(b.speculatively(|| web.repeat(b)));
            }
        }
        Ok(())
    })
}

fn is_merge(value: Value<'_>) -> bool {
    matches!(value.inst(), Inst::Phi | Inst::Select(..) | Inst::Freeze(_))
}

/// The operands that a merge chooses from, with their positions.
fn options(merge: Value<'_>) -> impl Iterator<Item = (u32, Value<'_>)> {
    (0..).zip(merge.operands()).skip(usize::from(matches!(merge.inst(), Inst::Select(..))))
}

/// Merges that lead to each other, and the values that they choose from.
struct Web<'a> {
    merges: OrderedSet<Value<'a>>,
    leaves: OrderedSet<Value<'a>>,
}

impl<'a> Web<'a> {
    fn around(merge: Value<'a>) -> Self {
        let mut web =
            Self { merges: OrderedSet::from_iter([merge]), leaves: OrderedSet::default() };
        for index in 0.. {
            let Some(&merge) = web.merges.get_index(index) else { break };
            web.merges.extend(merge.users().into_iter().filter(|&user| is_merge(user)));
            for (_, option) in options(merge).filter(|option| !option.1.is_undefined()) {
                if is_merge(option) { &mut web.merges } else { &mut web.leaves }.insert(option);
            }
        }
        web
    }

    /// The one instruction of which all leaves are copies, if doing it again gives the same.
    fn model(&self) -> Option<Value<'a>> {
        let first = *self.leaves.first()?;
        let is_symbol = |pointer| {
            root_of(pointer)
                .as_global()
                .is_some_and(|it| it.is_declaration() && it.address_space() == 0)
        };
        let is_copy = |&leaf: &Value<'a>| match (first.inst(), leaf.inst()) {
            (Inst::Call(_), Inst::Call(_)) => {
                let is_fixed = |operand: Value<'a>| {
                    operand.is_constant() && operand.ty() != first.operand(0).ty()
                };
                let agrees = first
                    .operands()
                    .zip(leaf.operands())
                    .all(|(x, y)| x == y || !(is_fixed(x) || is_fixed(y)));
                agrees
                    && first.operand(0) == leaf.operand(0)
                    && called_op(leaf)
                        .is_some_and(|op| !op.effects.intersects(Effects::WRITES | Effects::UNIQUE))
            }
            (Inst::Load(_), Inst::Load(pointer)) => is_symbol(pointer),
            (Inst::Gep(_), Inst::Gep(base)) if leaf.is_instruction() && first.is_instruction() => {
                let types = |gep: Value<'a>| gep.operands().map(Value::ty);
                let has_same_fields =
                    first.operands().zip(leaf.operands()).skip(2).all(|(x, y)| x == y)
                        || !leaf
                            .gep_source_type()
                            .contains(&|ty| ty.kind() == crate::ir::TypeKind::Struct);
                first.gep_source_type() == leaf.gep_source_type()
                    && types(first).eq(types(leaf))
                    && has_same_fields
                    && called_op(root_of(base)).is_some()
            }
            _ => false,
        };
        self.leaves.iter().all(is_copy).then_some(first)
    }

    /// Replaces each merge by a copy of the model. Gives the new merges that need the same.
    fn repeat(&self, b: &Editor<'a>) -> Vec<Value<'a>> {
        let is_everywhere = |leaf: Value<'a>| {
            !leaf.is_instruction() || leaf.block() == leaf.block().function().entry()
        };
        if let (Some(&leaf), 1) = (self.leaves.first(), self.leaves.len())
            && is_everywhere(leaf)
            && self.merges.iter().all(|merge| merge.is_phi())
        {
            self.merges.iter().for_each(|&merge| b.replace(merge, leaf));
            return Vec::new();
        }
        let Some(model) = self.model() else { return Vec::new() };
        let varies = |&position: &u32| {
            let operand = model.operand(position);
            !operand.is_constant()
                || self.leaves.iter().any(|leaf| leaf.operand(position) != operand)
        };
        let positions: Vec<_> = (0..model.operand_count()).filter(varies).collect();
        let mut parts = Map::default();
        for &merge in &self.merges {
            b.before(merge);
            for &position in &positions {
                let ty = model.operand(position).ty();
                let part = match merge.inst() {
                    Inst::Phi => b.phi(ty),
                    Inst::Select(condition, ..) => b.placeholder_select(condition, ty),
                    _ => b.placeholder_select(b.bool().int(1), ty),
                };
                parts.insert((merge, position), part);
            }
        }
        let part_of = |option: Value<'a>, position| match parts.get(&(option, position)) {
            Some(&part) => part,
            None if option.is_undefined() => model.operand(position).ty().poison(),
            None => option.operand(position),
        };
        for (&merge, &position) in
            self.merges.iter().flat_map(|merge| positions.iter().map(move |it| (merge, it)))
        {
            let part = parts[&(merge, position)];
            match merge.is_phi() {
                true => merge.incoming().into_iter().for_each(|(option, from)| {
                    b.add_incoming(part, part_of(option, position), from)
                }),
                false => (1..).zip(options(merge)).for_each(|(slot, (_, option))| {
                    b.set_operand(part, slot, part_of(option, position))
                }),
            }
        }
        let mut next = Vec::new();
        for &merge in &self.merges {
            b.after(merge);
            let copy = b.copy(model);
            for &position in &positions {
                let part = parts[&(merge, position)];
                b.set_operand(copy, position, part);
                next.extend((!part.ty().is_number()).then_some(part));
            }
            b.replace(merge, copy);
        }
        // The leaves go too, unless they have other users.
        self.leaves.iter().for_each(|&leaf| b.discard_if_unused(leaf));
        next
    }
}
