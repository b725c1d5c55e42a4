//! Finds where the bits of each value may come from, through memory too: which objects a pointer
//! may point into, and whether the host wrote it. Order and offsets are ignored.

use super::bindings::Binding;
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, Inst, Intrinsic, Map, OrderedSet, Set, Value, ValueKind, View};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin<'a> {
    /// The address of an alloca, a global or a function.
    Object(Value<'a>),
    /// The address of what the host has bound.
    Bound(Binding),
    /// Data from a buffer.
    BufferData,
    /// Enough of a parameter to be a pointer.
    WideValue,
    /// Less of one, or its product.
    NarrowValue,
}

/// What holds bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'a> {
    Value(Value<'a>),
    Contents(Value<'a>),
}

#[derive(Default)]
pub struct Origins<'a> {
    sets: Map<Node<'a>, OrderedSet<Origin<'a>>>,
    /// The instructions that read each object.
    readers: Map<Value<'a>, OrderedSet<Value<'a>>>,
    pending: OrderedSet<Value<'a>>,
    known_constants: Set<Value<'a>>,
}

impl<'a> Origins<'a> {
    /// Needs inlined code.
    pub fn new(view: View<'a>) -> Self {
        let mut origins = Self::default();
        let mut instructions: Vec<_> = view.instructions().collect();
        let operands = instructions.iter().flat_map(|instruction| instruction.operands());
        operands.filter(|it| it.is_constant()).for_each(|it| origins.visit_constant(it));
        instructions.reverse();
        origins.pending = instructions.into_iter().collect();
        while let Some(instruction) = origins.pending.pop() {
            origins.visit(view, instruction);
        }
        origins
    }

    pub fn of(&self, value: Value<'a>) -> impl Iterator<Item = Origin<'a>> + Clone {
        self.sets.get(&Node::Value(value)).into_iter().flatten().copied()
    }

    fn add(&mut self, node: Node<'a>, origins: Vec<Origin<'a>>) {
        if origins.is_empty() {
            return;
        }
        let set = self.sets.entry(node).or_default();
        let known = set.len();
        set.extend(origins);
        match node {
            _ if set.len() == known => {}
            Node::Value(value) if value.is_instruction() => self.pending.extend(value.users()),
            Node::Value(_) => {}
            Node::Contents(object) => {
                self.pending.extend(self.readers.get(&object).into_iter().flatten());
            }
        }
    }

    fn visit_constant(&mut self, constant: Value<'a>) {
        let mut initialized = Vec::new();
        self.visit_address(constant, &mut initialized);
        while let Some((global, initializer)) = initialized.pop() {
            self.visit_address(initializer, &mut initialized);
            self.add(Node::Contents(global), self.of(initializer).collect());
        }
    }

    /// Notes the globals that it meets, each with its initializer.
    fn visit_address(&mut self, constant: Value<'a>, met: &mut Vec<(Value<'a>, Value<'a>)>) {
        if constant.kind() == ValueKind::Data || !self.known_constants.insert(constant) {
            return;
        }
        if matches!(constant.kind(), ValueKind::Global | ValueKind::Function) {
            met.extend(constant.as_global().and_then(|it| Some((constant, it.initializer()?))));
            return self.add(Node::Value(constant), vec![Origin::Object(constant)]);
        }
        for operand in constant.operands() {
            self.visit_address(operand, met);
            self.add(Node::Value(constant), self.of(operand).collect());
        }
    }

    fn visit(&mut self, view: View<'a>, instruction: Value<'a>) {
        use BinaryOp::*;
        let origins = match instruction.inst() {
            Inst::Alloca { .. } => vec![Origin::Object(instruction)],
            Inst::Intrinsic(Intrinsic::GetPointer) => {
                Binding::of(instruction).map(Origin::Bound).into_iter().collect()
            }
            Inst::Gep(base) if !base.is_zero() => self.of(base).collect(),
            Inst::Load(pointer) => {
                self.read(instruction, pointer, view.stored_size_of(instruction.ty()) >= 8)
            }
            Inst::Store { value, pointer } => return self.write(pointer, self.of(value).collect()),
            Inst::AtomicRmw { pointer, value, .. }
            | Inst::CompareExchange { pointer, new: value, .. } => {
                self.write(pointer, self.of(value).collect());
                self.read(instruction, pointer, true)
            }
            Inst::Intrinsic(which) if which.is_block_move() => {
                let moved = match instruction.operand(1) {
                    source if source.ty().is_pointer() => self.read(instruction, source, true),
                    _ => Vec::new(),
                };
                return self.write(instruction.operand(0), moved);
            }
            Inst::Compare(..) | Inst::Binary(FAdd | FSub | FMul | FDiv | FRem, ..) => Vec::new(),
            Inst::Binary(Mul | Shl, ..) => {
                let narrow = |it| if it == Origin::WideValue { Origin::NarrowValue } else { it };
                instruction.operands().flat_map(|it| self.of(it)).map(narrow).collect()
            }
            Inst::ExtractElement { vector, .. } => self.of(vector).collect(),
            _ if instruction.is_call() => {
                instruction.arguments().iter().flat_map(|&it| self.of(it)).collect()
            }
            _ => instruction.operands().flat_map(|it| self.of(it)).collect(),
        };
        self.add(Node::Value(instruction), origins);
    }

    fn read(&mut self, reader: Value<'a>, pointer: Value<'a>, is_wide: bool) -> Vec<Origin<'a>> {
        let mut found = Vec::new();
        for origin in self.of(pointer).collect::<Vec<_>>() {
            match origin {
                Origin::Object(object) => {
                    self.readers.entry(object).or_default().insert(reader);
                    found.extend(self.sets.get(&Node::Contents(object)).into_iter().flatten());
                }
                Origin::Bound(Binding::Values) if is_wide => found.push(Origin::WideValue),
                Origin::Bound(Binding::Values) => found.push(Origin::NarrowValue),
                Origin::Bound(Binding::Grid) => {}
                _ => found.push(Origin::BufferData),
            }
        }
        found
    }

    fn write(&mut self, pointer: Value<'a>, origins: Vec<Origin<'a>>) {
        for origin in self.of(pointer).collect::<Vec<_>>() {
            if let Origin::Object(object) = origin {
                self.add(Node::Contents(object), origins.clone());
            }
        }
    }
}
