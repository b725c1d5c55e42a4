//! Finds which outputs depend on which inputs and on the view's id: through operands, through
//! variables, and through the branches that decide whether an instruction runs.

use dxil::dependencies::{empty_tables, to_words};
use dxil::ops::Opcode;
use dxil::signature::{ROWS, Side};
use dxil::{Entry, Flags, Program, Stage};

use super::interface::Access;
use crate::context::op_calls::called_op;
use crate::ir::pointers::{declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{Block, Function, Inst, Map, Value, View};

/// The words of `!dx.viewIdState`; none if the program has no such table.
pub fn compute(view: View<'_>, program: &Program) -> Vec<u32> {
    let [entry] = &program.entries[..] else { return Vec::new() };
    let is_placed = |side| (0..4).all(|stream| entry.signatures.rows(side, stream) <= ROWS);
    if program.stage == Stage::Library
        || program.validator == 0
        || entry.signatures.is_empty()
        || !Side::ALL.into_iter().all(is_placed)
    {
        return Vec::new();
    }
    let mut graph = Graph { entry, edges: Map::default(), sources: Map::default() };
    view.definitions().for_each(|function| graph.add_function(function));
    graph.spread();

    let mut tables = empty_tables(entry, program.flags.contains(Flags::VIEW_ID));
    for table in &mut tables {
        for output in 0..entry.signatures.scalars(table.to, table.stream) {
            let Some(sources) = graph.sources.get(&Node::Output(table.to, table.stream, output))
            else {
                continue;
            };
            let (word, bit) = (output as usize / 32, 1 << (output % 32));
            let inputs = if table.from == Side::Patch { sources.patch } else { sources.inputs };
            let masks = (0..)
                .zip(&mut table.on_inputs)
                .filter(|row| inputs >> row.0 & 1 != 0)
                .map(|row| row.1);
            let on_view = Some(&mut table.on_view).filter(|mask| sources.view && !mask.is_empty());
            masks.chain(on_view).for_each(|mask| mask[word] |= bit);
        }
    }
    Some(to_words(&tables)).filter(|words| words.iter().any(|&word| word != 0)).unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'a> {
    Value(Value<'a>),
    /// Whether a block runs.
    Block(Block<'a>),
    /// The contents of a variable.
    Variable(Value<'a>),
    /// What is stored, and what is loaded, through pointers whose variable is not known.
    UnknownStores,
    UnknownLoads,
    /// A stream and a scalar.
    Output(Side, u32, u32),
}

/// A bit for each scalar of the inputs and of the patch constants.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    patch: u128,
    view: bool,
}

struct Graph<'a, 'b> {
    entry: &'b Entry,
    /// What depends directly on each node.
    edges: Map<Node<'a>, Vec<Node<'a>>>,
    sources: Map<Node<'a>, Sources>,
}

impl<'a> Graph<'a, '_> {
    fn connect(&mut self, from: Node<'a>, to: Node<'a>) {
        if !matches!(from, Node::Value(value) if value.is_constant()) {
            self.edges.entry(from).or_default().push(to);
        }
    }

    fn add_function(&mut self, function: Function<'a>) {
        let flow = function.flow();
        for (&block, facts) in &flow.blocks {
            // A branch decides over each block from its targets up to where its paths meet again.
            for target in block.terminator().successors() {
                let following =
                    std::iter::successors(Some(target), |it| flow.blocks[it].post_dominator);
                for decided in following.take_while(|&it| Some(it) != facts.post_dominator) {
                    self.connect(Node::Value(block.terminator()), Node::Block(decided));
                }
            }
        }
        function.instructions().for_each(|instruction| self.add_instruction(instruction));
    }

    fn add_instruction(&mut self, instruction: Value<'a>) {
        let node = Node::Value(instruction);
        self.connect(Node::Block(instruction.block()), node);
        let access = Access::of(instruction, self.entry);
        match access.and_then(|it| Some([it.stored?, it.row])) {
            Some(operands) => {
                operands.into_iter().for_each(|it| self.connect(Node::Value(it), node))
            }
            None => instruction.operands().for_each(|it| self.connect(Node::Value(it), node)),
        }
        match instruction.inst() {
            Inst::Phi => {
                instruction
                    .incoming()
                    .into_iter()
                    .for_each(|(_, from)| self.connect(Node::Value(from.terminator()), node));
            }
            Inst::Load(pointer) => self.add_memory(node, pointer, true, false),
            Inst::Store { pointer, .. } => self.add_memory(node, pointer, false, true),
            Inst::AtomicRmw { pointer, .. } | Inst::CompareExchange { pointer, .. } => {
                self.add_memory(node, pointer, true, true)
            }
            Inst::Call(callee)
                if let Some(callee) = callee.as_function().filter(|it| !it.is_declaration()) =>
            {
                // The call stands for its arguments, and for whether the callee runs at all.
                callee
                    .parameters()
                    .for_each(|parameter| self.connect(node, Node::Value(parameter)));
                for block in callee.blocks() {
                    self.connect(node, Node::Block(block));
                    self.connect(Node::Value(block.terminator()), node);
                }
            }
            _ if called_op(instruction).is_some_and(|op| op.code == Opcode::ViewID) => {
                self.sources.entry(node).or_default().view = true
            }
            _ => access.into_iter().for_each(|access| self.add_access(node, access)),
        }
    }

    fn add_memory(&mut self, access: Node<'a>, pointer: Value<'a>, reads: bool, writes: bool) {
        let variable = Some(root_of(pointer))
            .filter(|&root| declared_type(root).is_some())
            .map(Node::Variable);
        if reads {
            self.connect(variable.unwrap_or(Node::UnknownLoads), access);
            self.connect(Node::UnknownStores, access);
        }
        if writes {
            self.connect(access, variable.unwrap_or(Node::UnknownStores));
            self.connect(access, Node::UnknownLoads);
        }
    }

    fn add_access(&mut self, call: Node<'a>, access: Access<'a>) {
        let stream = access.element(self.entry).stream;
        for scalar in access.scalars(self.entry) {
            let output = Node::Output(access.side, stream, scalar);
            match access.side {
                _ if access.stored.is_some() => self.connect(call, output),
                Side::Input => self.sources.entry(call).or_default().inputs |= 1 << scalar,
                Side::Patch if self.entry.stage == Stage::Domain => {
                    self.sources.entry(call).or_default().patch |= 1 << scalar
                }
                _ => self.connect(output, call),
            }
        }
    }

    /// The result does not depend on the order in which nodes are taken.
    fn spread(&mut self) {
        let mut pending: std::collections::VecDeque<_> = self.sources.keys().copied().collect();
        while let Some(node) = pending.pop_front() {
            let Sources { inputs, patch, view } = self.sources[&node];
            for &next in self.edges.get(&node).into_iter().flatten() {
                let known = self.sources.entry(next).or_default();
                let joined = Sources {
                    inputs: known.inputs | inputs,
                    patch: known.patch | patch,
                    view: known.view | view,
                };
                if std::mem::replace(known, joined) != joined {
                    pending.push_back(next);
                }
            }
        }
    }
}
