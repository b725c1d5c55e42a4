//! Sorts pointers and handles into alias sets: two that may ever meet are in one set.
//!
//! Pointers meet in a phi, a select or a comparison. All that pass through memory or through an
//! integer are in one set, and so are the handles of one type that pass through memory.

use super::Scope;
use crate::context::metadata::has_entry_records;
use crate::context::op_calls::is_opaque;
use crate::context::pointees;
use crate::context::resource::{self, INDEX, is_binding_call, is_handle};
use crate::context::target::GROUPSHARED_SPACE;
use crate::ir::pointers::{Step, declared_type};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Inst, Intrinsic, Map, OrderedMap, Set, Type, TypeKind, Value, ValueKind, Values, View,
};

/// The greatest alignment that is tracked: a constant buffer's row. No access gains from more.
const GREATEST_GRANULE: u32 = 16;
/// The address space of private memory on NVPTX and AMDGPU.
const STACK_SPACE: u32 = 5;

/// A range of bytes that pointers can point into, with offsets from zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Space<'a> {
    /// All of a set's allocas, static variables and functions.
    Private,
    /// All of its groupshared variables.
    Shared,
    Parameter(Value<'a>),
    /// One object that keeps its type, with that type.
    Typed(Value<'a>, Type<'a>),
    Resource(Resource<'a>),
}

impl Space<'_> {
    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Private | Self::Shared)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Resource<'a> {
    /// A call that binds the resource, or a handle of unknown origin.
    pub handle: Value<'a>,
    /// Whether the set reaches more than one known element of a resource array.
    pub is_indexed: bool,
}

#[derive(Default)]
pub struct AliasSet<'a> {
    pub spaces: Vec<Space<'a>>,
    /// The allocas, globals and functions in its private and shared spaces.
    pub objects: Vec<Value<'a>>,
    /// A power of two that divides every offset.
    pub granule: u32,
    /// Whether its pointers pass through memory or integers.
    pub escapes: bool,
    /// Whether its pointers pass through a phi or a select.
    pub merges: bool,
    pub has_unknown_use: bool,
    /// Whether its pointers are compared.
    pub is_compared: bool,
    /// Whether a GEP may move a 64-bit pointer by more than an offset of 32 bits holds.
    pub has_far_step: bool,
    /// The width of its narrowest pointer, but for those that lead only to variables.
    pub pointer_bits: u32,
    /// Whether it has pointers of 32 bits that lead only to variables, as AMDGPU has.
    pub has_narrow_variables: bool,
    pub accesses: Vec<Access<'a>>,
    pub is_read: bool,
    pub is_written: bool,
    /// The roots of its spaces that are parameters.
    pub parameters: Vec<Value<'a>>,
}

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub ty: Type<'a>,
    pub alignment: u32,
    pub reads: bool,
    pub writes: bool,
    pub is_atomic: bool,
}

pub struct Analysis<'a> {
    pub sets: Vec<AliasSet<'a>>,
    set_of: Map<Value<'a>, usize>,
    /// For each root, its position among the spaces of its set.
    space_of: Map<Value<'a>, u32>,
}

impl<'a> Analysis<'a> {
    pub fn new(view: View<'a>, scope: Scope) -> Self {
        let mut graph = Graph::new(view, scope);
        view.instructions().for_each(|instruction| graph.visit(instruction));
        while let Some(constant) = graph.pending.pop() {
            graph.visit_constant(constant);
        }
        graph.finish()
    }

    /// `None` for null, and for a pointer that nothing is known of.
    pub fn set_of(&self, value: Value<'a>) -> Option<usize> {
        self.set_of.get(&value).copied()
    }

    pub fn space_of(&self, root: Value<'a>) -> Option<u32> {
        self.space_of.get(&root).copied()
    }
}

pub fn is_tracked(value: Value<'_>) -> bool {
    value.ty().is_pointer() || is_handle(value)
}

/// A fact about one pointer. It is applied to the pointer's whole set at the end.
enum Fact<'a> {
    Root(Value<'a>),
    Granule(u32),
    Merges,
    Compared,
    FarStep,
    UnknownUse,
    Access(Access<'a>),
    /// Other code sees the objects of the set, or they hold what has no bytes.
    KeepsTypes,
}

struct Graph<'a> {
    view: View<'a>,
    scope: Scope,
    /// Whether the module has DXIL's entry records, and so variables that DXIL can hold as they are.
    is_adopted: bool,
    nodes: Map<Value<'a>, usize>,
    parents: Vec<usize>,
    facts: Vec<(usize, Fact<'a>)>,
    handles_in_memory: Map<Type<'a>, usize>,
    /// Constants that have a node, or hold pointers, and are yet to be visited.
    pending: Vec<Value<'a>>,
    seen_constants: Set<Value<'a>>,
}

const ESCAPED: usize = 0;

impl<'a> Graph<'a> {
    fn new(view: View<'a>, scope: Scope) -> Self {
        let (nodes, handles_in_memory, seen_constants) = Default::default();
        let (parents, facts, pending) = (vec![ESCAPED], vec![(ESCAPED, Fact::Granule(1))], vec![]);
        let is_adopted = has_entry_records(view);
        Self {
            view,
            scope,
            is_adopted,
            nodes,
            parents,
            facts,
            handles_in_memory,
            pending,
            seen_constants,
        }
    }

    fn fresh(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    fn node(&mut self, value: Value<'a>) -> Option<usize> {
        if let Some(&node) = self.nodes.get(&value) {
            return Some(node);
        }
        match value.kind() {
            ValueKind::Data | ValueKind::Undefined | ValueKind::Other => return None,
            ValueKind::Instruction => {}
            _ => self.pending.push(value),
        }
        let node = self.fresh();
        self.nodes.insert(value, node);
        Some(node)
    }

    fn find(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn join_node(&mut self, value: Value<'a>, other: usize) {
        if let Some(node) = self.node(value) {
            let (a, b) = (self.find(node), self.find(other));
            self.parents[a.max(b)] = a.min(b);
        }
    }

    fn join(&mut self, value: Value<'a>, other: Value<'a>) {
        if let Some(other) = self.node(other) {
            self.join_node(value, other);
        }
    }

    fn learn(&mut self, value: Value<'a>, fact: Fact<'a>) {
        if let Some(node) = self.node(value) {
            self.facts.push((node, fact));
        }
    }

    fn access(
        &mut self,
        instruction: Value<'a>,
        pointer: Value<'a>,
        value: Value<'a>,
        reads: bool,
    ) {
        let (alignment, is_atomic) = (instruction.alignment(), instruction.is_atomic());
        let (ty, writes) = (value.ty(), !matches!(instruction.inst(), Inst::Load(_)));
        self.learn(pointer, Fact::Access(Access { ty, alignment, reads, writes, is_atomic }));
        if ty.contains(&is_opaque) || (instruction.is_volatile() && self.is_adopted) {
            self.learn(pointer, Fact::KeepsTypes);
        }
        self.pass_through_memory(value);
    }

    fn pass_through_memory(&mut self, value: Value<'a>) {
        if value.ty().is_pointer() {
            self.join_node(value, ESCAPED);
        } else if is_handle(value) && self.scope.is_everything() {
            let fresh = self.fresh();
            let node = *self.handles_in_memory.entry(value.ty()).or_insert(fresh);
            self.join_node(value, node);
        }
    }

    fn visit(&mut self, value: Value<'a>) {
        match value.inst() {
            Inst::Binary(..) | Inst::Branch(_) => {}
            Inst::Alloca { .. } => self.learn(value, Fact::Root(value)),
            Inst::Gep(base) if is_tracked(value) => {
                let step = Step::of(self.view, value);
                self.learn(value, Fact::Granule(step.alignment(GREATEST_GRANULE)));
                if self.scope.is_everything()
                    && self.view.bit_size_of(value.ty()) > 32
                    && step.is_far(self.view)
                {
                    self.learn(value, Fact::FarStep);
                }
                // A GEP on null makes a pointer of an integer.
                if base.is_zero() { self.join_node(value, ESCAPED) } else { self.join(base, value) }
            }
            Inst::Cast(CastOp::AddressSpace | CastOp::BitCast, from) | Inst::Freeze(from)
                if is_tracked(value) =>
            {
                self.join(from, value);
            }
            Inst::Cast(CastOp::IntToPtr, _) if is_tracked(value) => self.join_node(value, ESCAPED),
            Inst::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, from) if is_tracked(from) => {
                self.join_node(from, ESCAPED);
            }
            Inst::Compare(_, left, right) if is_tracked(left) => {
                self.learn(left, Fact::Compared);
                self.join(left, right);
            }
            Inst::Phi | Inst::Select(..) if is_tracked(value) => {
                value
                    .operands()
                    .filter(|&from| is_tracked(from))
                    .for_each(|from| self.join(from, value));
                self.learn(value, Fact::Merges);
            }
            Inst::Load(pointer) => {
                self.access(value, pointer, value, true);
                if is_handle(value) && !self.scope.is_everything() {
                    self.learn(value, Fact::Root(value));
                }
            }
            Inst::Store { value: stored, pointer } => self.access(value, pointer, stored, false),
            Inst::AtomicRmw { pointer, value: operand, .. } => {
                self.access(value, pointer, operand, true);
                self.pass_through_memory(value);
            }
            Inst::CompareExchange { pointer, new, .. } => self.access(value, pointer, new, true),
            Inst::Intrinsic(which) if which.is_binding() => self.learn(value, Fact::Root(value)),
            Inst::Intrinsic(which) if which.gives_resource_pointer() => {
                let handle = value.operand(0);
                self.join(handle, value);
                let counts_bytes =
                    resource::HandleType::of(handle.ty()).is_ok_and(|ty| !ty.has_elements());
                if which == Intrinsic::GetPointer && counts_bytes {
                    let granule = super::offset::Offset::scaled(value.operand(1), 1).alignment();
                    self.learn(value, Fact::Granule(granule));
                }
            }
            Inst::Call(callee)
                if let Some(callee) =
                    callee.as_function().filter(|_| self.scope.is_everything()) =>
            {
                for argument in value.arguments().into_iter().filter(|it| it.ty().is_pointer()) {
                    self.learn(argument, Fact::KeepsTypes);
                }
                if value.ty().is_pointer() {
                    self.learn(
                        value,
                        pointees::of_result(callee).map_or(Fact::UnknownUse, |_| Fact::Root(value)),
                    );
                }
            }
            _ => {
                let operands = value.operand_count() - u32::from(value.is_call());
                for operand in
                    value.operands().take(operands as usize).filter(|&operand| is_tracked(operand))
                {
                    self.learn(operand, Fact::UnknownUse);
                }
                if is_tracked(value) {
                    self.learn(
                        value,
                        if is_handle(value) { Fact::Root(value) } else { Fact::UnknownUse },
                    );
                }
            }
        }
    }

    fn visit_constant(&mut self, constant: Value<'a>) {
        match constant.kind() {
            ValueKind::Global | ValueKind::Function | ValueKind::Argument => {
                self.learn(constant, Fact::Root(constant));
                let initializer = constant.as_global().and_then(|global| global.initializer());
                initializer.into_iter().for_each(|initializer| self.visit_stored(initializer));
            }
            ValueKind::Expression if is_tracked(constant) => {
                self.visit(constant);
                let numbers = constant.operands().filter(|&operand| !is_tracked(operand));
                numbers.for_each(|operand| self.visit_stored(operand));
            }
            _ => constant.operands().for_each(|operand| self.visit_stored(operand)),
        }
    }

    /// Visits a constant that is stored in memory or computed with. Any pointer in it escapes.
    fn visit_stored(&mut self, constant: Value<'a>) {
        if constant.ty().is_pointer() {
            self.join_node(constant, ESCAPED);
        } else if constant.operand_count() > 0 && self.seen_constants.insert(constant) {
            self.pending.push(constant);
        }
    }

    fn finish(mut self) -> Analysis<'a> {
        let mut numbers = vec![usize::MAX; self.parents.len()];
        let mut sets: Vec<AliasSet<'a>> = Vec::new();
        for node in 0..numbers.len() {
            let root = self.find(node);
            if root == node {
                numbers[node] = sets.len();
                sets.push(AliasSet {
                    granule: GREATEST_GRANULE,
                    escapes: node == ESCAPED,
                    pointer_bits: 64,
                    ..AliasSet::default()
                });
            }
            numbers[node] = numbers[root];
        }
        let mut spaces: OrderedMap<(usize, Values<'a>), u32> = OrderedMap::default();
        let mut space_of = Map::default();
        let keeps_types = |row: &&(usize, Fact<'a>)| matches!(row.1, Fact::KeepsTypes);
        let typed: Set<_> =
            self.facts.iter().filter(keeps_types).map(|row| numbers[row.0]).collect();
        for (node, fact) in self.facts {
            let set = &mut sets[numbers[node]];
            match fact {
                Fact::Granule(granule) => set.granule = set.granule.min(granule),
                Fact::Merges => set.merges = true,
                Fact::Compared => set.is_compared = true,
                Fact::FarStep => set.has_far_step = true,
                Fact::UnknownUse => set.has_unknown_use = true,
                Fact::Access(access) => {
                    set.is_read |= access.reads;
                    set.is_written |= access.writes;
                    set.accesses.push(access);
                }
                Fact::KeepsTypes => {}
                Fact::Root(root) => {
                    let is_linked =
                        self.is_adopted && root.as_global().is_some_and(|it| !it.is_local());
                    let ty = kept_type(root, is_linked || typed.contains(&numbers[node]))
                        .filter(|_| self.scope.is_everything());
                    let (space, key) = ty.map_or_else(
                        || space_and_key(self.view, root),
                        |ty| (Space::Typed(root, ty), Values::from_slice(&[root])),
                    );
                    let position = *spaces.entry((numbers[node], key)).or_insert_with(|| {
                        set.parameters.extend(matches!(space, Space::Parameter(_)).then_some(root));
                        set.spaces.push(space);
                        set.spaces.len() as u32 - 1
                    });
                    match &mut set.spaces[position as usize] {
                        Space::Private | Space::Shared => set.objects.push(root),
                        Space::Resource(known) if is_binding_call(root) => {
                            known.is_indexed |= selects_element(root)
                                && root.operand(INDEX) != known.handle.operand(INDEX);
                        }
                        _ => {}
                    }
                    space_of.insert(root, position);
                }
            }
        }
        // Comparing pointers that may be more than 4 GiB apart needs all their bits, so keep them
        // as integers.
        sets.iter_mut().for_each(|set| set.escapes |= set.is_compared && set.has_far_step);
        for (value, &node) in &self.nodes {
            let set = &mut sets[numbers[node]];
            if set.escapes && value.ty().is_pointer() {
                let bits = self.view.bit_size_of(value.ty());
                let is_for_variables =
                    matches!(value.ty().kind(), TypeKind::Pointer(GROUPSHARED_SPACE | STACK_SPACE));
                if is_for_variables
                    && bits == 32
                    && self.view.bit_size_of(self.view.pointer(0)) == 64
                {
                    set.has_narrow_variables = true;
                } else {
                    set.pointer_bits = set.pointer_bits.min(bits);
                }
            }
        }
        let set_of = self.nodes.into_iter().map(|(value, node)| (value, numbers[node])).collect();
        Analysis { sets, set_of, space_of }
    }
}

/// The type of a root that keeps it. A variable does so only if `is_seen`.
fn kept_type(root: Value<'_>, is_seen: bool) -> Option<Type<'_>> {
    match root.inst() {
        Inst::Call(callee) => pointees::of_result(callee.as_function()?),
        Inst::Alloca { count, .. } if count.as_int() != Some(1) => None,
        _ if root.kind() == ValueKind::Argument => pointees::stated_for(root),
        _ => declared_type(root).filter(|_| is_seen),
    }
}

/// Roots with the same key are in the same space.
fn space_and_key<'a>(view: View<'a>, root: Value<'a>) -> (Space<'a>, Values<'a>) {
    if is_binding_call(root) {
        let is_indexed = selects_element(root) && !root.operand(INDEX).is_constant();
        let key = (0..)
            .zip(root.operands())
            .filter(|&(index, _)| index != INDEX)
            .map(|operand| operand.1);
        return (Space::Resource(Resource { handle: root, is_indexed }), key.collect());
    }
    let (space, key) = match root.ty().kind() {
        TypeKind::Target => (Space::Resource(Resource { handle: root, is_indexed: false }), root),
        _ if root.kind() == ValueKind::Argument => (Space::Parameter(root), root),
        TypeKind::Pointer(GROUPSHARED_SPACE) if root.as_global().is_some() => {
            (Space::Shared, view.word(1))
        }
        _ => (Space::Private, view.word(0)),
    };
    (space, Values::from_slice(&[key]))
}

/// Whether a binding call picks one of several resources.
fn selects_element(call: Value<'_>) -> bool {
    call.operand(resource::COUNT).as_int() != Some(1)
}
