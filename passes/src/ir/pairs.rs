//! Takes apart the pair that a call gives, wherever it flows.

use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Map, Value};

/// Replaces the uses of a call by its two fields, also in the phis and selects that merge it with
/// others. These become one for each field, which stays only if it is used.
pub fn replace_pair<'a>(b: &Editor<'a>, call: Value<'a>, fields: [Value<'a>; 2]) {
    let (mut known, mut pending) = (Map::from_iter([(call, fields)]), vec![call]);
    // The new phis and selects are made empty, and get their operands once all of them exist.
    let mut merges = Vec::new();
    while let Some(pair) = pending.pop() {
        for user in pair.users().into_iter().rev() {
            if known.contains_key(&user)
                || !matches!(user.inst(), Inst::Phi | Inst::Select(..) | Inst::Freeze(_))
            {
                continue;
            }
            b.before(user);
            let merge = |field: Value<'a>| match user.inst() {
                Inst::Phi => b.phi(field.ty()),
                Inst::Select(condition, ..) => b.placeholder_select(condition, field.ty()),
                _ => b.placeholder_select(b.bool().int(1), field.ty()),
            };
            known.insert(user, b.speculatively(|| fields.map(merge)));
            merges.push(user);
            pending.push(user);
        }
    }
    let field = |pair: Value<'a>, index: usize| {
        known.get(&pair).map_or_else(
            || b.speculatively(|| b.extract(pair, index as u32)),
            |fields| fields[index],
        )
    };
    for &merge in &merges {
        for (index, new) in known[&merge].into_iter().enumerate() {
            if merge.is_phi() {
                let mut by_block = Map::default();
                for (pair, block) in merge.incoming() {
                    b.before(block.terminator());
                    b.add_incoming(
                        new,
                        *by_block.entry(block).or_insert_with(|| field(pair, index)),
                        block,
                    );
                }
                continue;
            }
            b.before(new);
            let pairs = merge.operands().filter(|operand| operand.ty() == merge.ty());
            (1..)
                .zip(pairs)
                .for_each(|(position, pair)| b.set_operand(new, position, field(pair, index)));
        }
    }
    for pair in merges.into_iter().chain([call]) {
        for user in pair.users().into_iter().filter(|user| !known.contains_key(user)) {
            if matches!(user.inst(), Inst::ExtractValue(_)) {
                b.replace(user, known[&pair][user.indices()[0] as usize]);
            } else {
                b.before(user);
                b.replace_operand(user, pair, b.assemble(pair.ty(), &known[&pair]));
            }
        }
        // Disconnect the old pair now, so that the next call finds only the new phis and selects.
        b.replace(pair, pair.ty().poison());
        for (index, operand) in
            (0..).zip(pair.operands()).filter(|(_, operand)| operand.ty() == pair.ty())
        {
            b.set_operand(pair, index, operand.ty().poison());
        }
    }
}
