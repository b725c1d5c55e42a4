//! Gives each implicitly bound resource the first free registers of its class and space.
//! Leaves: no `handlefromimplicitbinding`.

use std::collections::BTreeMap;

use dxil::{Binding, Class};

use crate::context::metadata;
use crate::context::resource::{self, HandleType, INDEX, NAME};
use crate::diagnostic::{Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Map, Module};

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let mut by_order: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for call in b.calls_to(|which| which == Intrinsic::HandleFromImplicitBinding) {
            let class = HandleType::of(call.ty()).map_err(|error| error.on(call))?.class;
            let [order, space, count] = resource::constant_operands(call)?;
            by_order.entry((order as i32, space, count, class)).or_default().push(call);
        }
        if by_order.is_empty() {
            return Ok(());
        }
        let mut free = FreeRegisters::default();
        resource::collect(**b)?.iter().for_each(|resource| free.reserve(resource.facts.binding));
        metadata::declared_resources(**b)?
            .0
            .iter()
            .for_each(|resource| free.reserve(resource.binding));
        for ((_, space, count, class), calls) in by_order {
            let Some(lower) = free.allocate(class, space, count) else {
                let note = format!("space {space} has no free range of its size");
                b.attempt(Err(error!("resource cannot be allocated").on(calls[0]).note(note)))?;
                continue;
            };
            for call in calls {
                b.before(call);
                let kept = [resource::COUNT, INDEX, NAME].map(|index| call.operand(index));
                let arguments = [&[b.word(space), b.word(lower)], &kept[..]].concat();
                let bound = b.intrinsic(Intrinsic::HandleFromBinding, call.ty(), &arguments);
                b.take_name(bound, call);
                b.replace(call, bound);
            }
        }
        Ok(())
    })
}

/// For each class and space, the first and last register of each free range, rising.
#[derive(Default)]
struct FreeRegisters(Map<(Class, u32), Vec<(u32, u32)>>);

impl FreeRegisters {
    fn ranges(&mut self, class: Class, space: u32) -> &mut Vec<(u32, u32)> {
        self.0.entry((class, space)).or_insert_with(|| vec![(0, u32::MAX)])
    }

    fn reserve(&mut self, taken: Binding) {
        let ranges = self.ranges(taken.class, taken.space);
        let start = ranges.partition_point(|range| range.1 < taken.lower);
        let end = ranges.partition_point(|range| range.0 <= taken.upper());
        if start < end {
            let (first, last) = (ranges[start].0, ranges[end - 1].1);
            let before = (first < taken.lower).then(|| (first, taken.lower - 1));
            let after = (last > taken.upper()).then(|| (taken.upper() + 1, last));
            ranges.splice(start..end, before.into_iter().chain(after));
        }
    }

    fn allocate(&mut self, class: Class, space: u32, count: u32) -> Option<u32> {
        let fits = |&&(first, last): &&(u32, u32)| match count {
            Binding::UNBOUNDED => last == u32::MAX,
            _ => last - first >= count - 1,
        };
        let lower = self.ranges(class, space).iter().find(fits)?.0;
        self.reserve(Binding { class, space, lower, count });
        Some(lower)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ir::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_resource_gets_the_first_registers_that_are_free(
            taken in prop::collection::vec((0..40_u32, 1..6_u32), 0..8),
            counts in prop::collection::vec(1..6_u32, 1..6),
        ) {
            let range = |lower, count| Binding { class: Class::Uav, space: 0, lower, count };
            let mut taken: Vec<_> = taken.into_iter().map(|(lower, count)| range(lower, count)).collect();
            let mut free = FreeRegisters::default();
            taken.iter().for_each(|&binding| free.reserve(binding));
            for count in counts {
                let first = (0..).find(|&lower| !taken.iter().any(|it| it.overlaps(range(lower, count))));
                prop_assert_eq!(free.allocate(Class::Uav, 0, count), first);
                taken.extend(first.map(|lower| range(lower, count)));
            }
        }
    }
}
