//! An edge has only one target, so the phis of different blocks can share the values that carry
//! their operands along merged edges. Otherwise each merge would need a phi for every phi behind it.

use crate::ir::pointers::root_of;
use crate::ir::{Function, Map, Type, Value, ValueKind};

/// No two phis of one block have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Carrier<'a> {
    pub ty: Type<'a>,
    /// Pointers and handles share only with those that they meet anyway. Sharing with others would
    /// make an access choose among more objects.
    web: Option<Value<'a>>,
    index: u32,
}

pub fn assign(function: Function<'_>) -> Map<Value<'_>, Carrier<'_>> {
    let is_number = |phi: Value<'_>| phi.ty().scalar().is_number();
    let mut webs = Webs::default();
    for phi in function.blocks().flat_map(|block| block.phis()).filter(|&phi| !is_number(phi)) {
        let is_object =
            |root: &Value<'_>| !matches!(root.kind(), ValueKind::Data | ValueKind::Undefined);
        phi.operands().map(root_of).filter(is_object).for_each(|root| webs.join(phi, root));
    }
    let mut carriers = Map::default();
    for block in function.blocks() {
        let mut counts = Map::<_, u32>::default();
        for phi in block.phis() {
            let (ty, web) = (phi.ty(), (!is_number(phi)).then(|| webs.find(phi)));
            let count = counts.entry((ty, web)).or_default();
            carriers.insert(phi, Carrier { ty, web, index: *count });
            *count += 1;
        }
    }
    carriers
}

/// Disjoint sets. Each value that does not name its set leads to another of that set.
#[derive(Default)]
struct Webs<'a>(Map<Value<'a>, Value<'a>>);

impl<'a> Webs<'a> {
    fn find(&mut self, mut value: Value<'a>) -> Value<'a> {
        while let Some(&parent) = self.0.get(&value) {
            let next = self.0.get(&parent).copied().unwrap_or(parent);
            self.0.insert(value, next);
            value = next;
        }
        value
    }

    fn join(&mut self, one: Value<'a>, other: Value<'a>) {
        let (one, other) = (self.find(one), self.find(other));
        if one != other {
            self.0.insert(one, other);
        }
    }
}
