//! Edges that can be led through other blocks, with what they bring to their target's phis.

use smallvec::SmallVec;

use super::carriers::{self, Carrier};
use crate::ir::{Block, Editor, Function, Map, OrderedMap, Value};

/// An edge of the new graph, which stands for one or more edges of the original one.
pub struct Edge<'a> {
    pub from: Block<'a>,
    /// Positions among the successors of `from`.
    pub slots: SmallVec<[u32; 2]>,
    /// The number of the original target block. It is a phi once edges are merged.
    pub target: Value<'a>,
    /// How many original edges it stands for.
    pub weight: usize,
    /// The values that the edge brings to the phis of its original targets.
    values: OrderedMap<Carrier<'a>, Carried<'a>>,
}

#[derive(Clone, Copy)]
struct Carried<'a> {
    value: Value<'a>,
    /// How many of the original edges need it.
    weight: usize,
}

impl<'a> Edge<'a> {
    fn brings(&self, carrier: Carrier<'a>) -> Value<'a> {
        self.values.get(&carrier).map_or(carrier.ty.poison(), |carried| carried.value)
    }
}

pub struct Rewiring<'a, 'b> {
    b: &'b Editor<'a>,
    /// For each block, its predecessors with their slots.
    sources: OrderedMap<Block<'a>, OrderedMap<Block<'a>, SmallVec<[u32; 2]>>>,
    carriers: Map<Value<'a>, Carrier<'a>>,
    /// The new operands of each phi.
    incoming: OrderedMap<Value<'a>, Vec<(Value<'a>, Block<'a>)>>,
}

impl<'a, 'b> Rewiring<'a, 'b> {
    pub fn new(b: &'b Editor<'a>, function: Function<'a>) -> Self {
        let mut sources: OrderedMap<_, OrderedMap<_, SmallVec<_>>> =
            function.blocks().map(|block| (block, OrderedMap::default())).collect();
        for block in function.blocks() {
            for (slot, next) in (0..).zip(block.terminator().successors()) {
                sources[&next].entry(block).or_default().push(slot);
            }
        }
        Self { b, sources, carriers: carriers::assign(function), incoming: OrderedMap::default() }
    }

    pub fn number(&self, block: Block<'a>) -> Value<'a> {
        self.b.word(self.sources.get_index_of(&block).expect("the block is an original one") as u32)
    }

    /// Gives the edges that enter a block. The caller must connect each of them again.
    pub fn edges_into(&self, block: Block<'a>) -> Vec<Edge<'a>> {
        let (sources, target) = (&self.sources[&block], self.number(block));
        let edge = |(&from, slots): (_, &SmallVec<_>)| Edge {
            from,
            slots: slots.clone(),
            target,
            weight: 1,
            values: OrderedMap::default(),
        };
        let mut edges: Vec<_> = sources.iter().map(edge).collect();
        for phi in block.phis() {
            for (value, from) in phi.incoming() {
                if let Some(at) = sources.get_index_of(&from) {
                    edges[at].values.insert(self.carriers[&phi], Carried { value, weight: 1 });
                }
            }
        }
        edges
    }

    /// Leads some slots of an edge's block to an original block.
    pub fn connect(&mut self, edge: &Edge<'a>, slots: &[u32], to: Block<'a>) {
        for &slot in slots {
            self.b.set_successor(edge.from.terminator(), slot, to);
            for phi in to.phis() {
                let value = edge.brings(self.carriers[&phi]);
                self.incoming.entry(phi).or_default().push((value, edge.from));
            }
        }
    }

    /// Merges edges in a new block, which it inserts before `next`, and leaves the builder at that
    /// block's end. `passed` is one more edge, whose source dominates the sources of all the
    /// others.
    pub fn gather(
        &self,
        edges: Vec<Edge<'a>>,
        mut passed: Option<Edge<'a>>,
        next: Block<'a>,
    ) -> Edge<'a> {
        let (b, block) = (self.b, self.b.new_block(next));
        let mut values =
            passed.as_mut().map(|edge| std::mem::take(&mut edge.values)).unwrap_or_default();
        let mut changed = OrderedMap::<_, usize>::default();
        for (&carrier, carried) in edges.iter().flat_map(|edge| &edge.values) {
            *changed.entry(carrier).or_default() += carried.weight;
        }
        if let Some(passed) = &mut passed {
            for (&carrier, weight) in &mut changed {
                let Some(&carried) = values.get(&carrier) else { continue };
                passed.values.insert(carrier, carried);
                *weight += carried.weight;
            }
        }
        let edges: Vec<_> = passed.into_iter().chain(edges).collect();
        // A phi cannot tell two edges from one block apart.
        let mut uses = Map::<Block<'a>, usize>::default();
        edges.iter().for_each(|edge| *uses.entry(edge.from).or_default() += edge.slots.len());
        let lead = |edge: &Edge<'a>| {
            let next = if uses[&edge.from] == 1 { block } else { b.new_block(block) };
            edge.slots.iter().for_each(|&slot| b.set_successor(edge.from.terminator(), slot, next));
            if next == block {
                return edge.from;
            }
            b.at_end(next);
            b.jump(block);
            next
        };
        let sources: Vec<_> = edges.iter().map(lead).collect();

        b.at_end(block);
        let merge = |ty, of: &dyn Fn(&Edge<'a>) -> Value<'a>| {
            let phi = b.phi(ty);
            edges
                .iter()
                .zip(&sources)
                .for_each(|(edge, &from)| b.add_incoming(phi, of(edge), from));
            phi
        };
        let target = merge(b.i32(), &|edge| edge.target);
        for (carrier, weight) in changed {
            let value = merge(carrier.ty, &|edge| edge.brings(carrier));
            values.insert(carrier, Carried { value, weight });
        }
        let weight = edges.iter().map(|edge| edge.weight).sum();
        Edge { from: block, slots: SmallVec::new(), target, weight, values }
    }

    /// Ends the block of [`Self::gather`] with a branch that goes to `to` if that is the edge's
    /// target. Gives the edge for all other targets.
    pub fn test_for(&mut self, mut edge: Edge<'a>, to: Block<'a>, weight: usize) -> Edge<'a> {
        self.b.branch(self.b.eq(edge.target, self.number(to)), to, to);
        self.connect(&edge, &[0], to);
        for carrier in to.phis().map(|phi| self.carriers[&phi]) {
            edge.values[&carrier].weight -= weight;
            if edge.values[&carrier].weight == 0 {
                edge.values.swap_remove(&carrier);
            }
        }
        Edge { slots: SmallVec::from_slice(&[1]), weight: edge.weight - weight, ..edge }
    }

    pub fn finish(self) {
        let b = self.b;
        let rebuild = |(&old, incoming): (&Value<'a>, &Vec<(Value<'a>, Block<'a>)>)| {
            b.before(old);
            let new = b.phi(old.ty());
            incoming.iter().for_each(|&(value, from)| b.add_incoming(new, value, from));
            (old, new)
        };
        for (old, new) in self.incoming.iter().map(rebuild).collect::<Vec<_>>() {
            b.take_name(new, old);
            b.replace(old, new);
        }
    }
}
