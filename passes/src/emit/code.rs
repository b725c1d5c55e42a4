//! A verified function's instructions in the writer's model.

use dxil::bitcode::model::{self, Attachment, Body, Constant, Instruction, MetadataId};

use super::translate::Translator;
use crate::ir::pointers::{cell_of, constant_cell};
use crate::ir::prelude::*;
use crate::ir::{
    AtomicOp, BinaryOp, Block, CastOp, FastMath, Function, Inst, Map, Metadata, MetadataKind,
    TypeKind, Value,
};

pub fn body<'a>(translator: &mut Translator<'a>, function: Function<'a>) -> Body {
    let order = function.blocks_in_order();
    let kinds = Attachment::ALL.map(|kind| translator.view.metadata_kind(kind.name()));
    let blocks = order.iter().copied().zip(0..).collect();
    let body = Body {
        parameters: function.parameters().count() as u32,
        blocks: order.len() as u32,
        ..Body::default()
    };
    let mut code = Code {
        t: translator,
        body,
        locals: 0,
        blocks,
        first_cells: Map::default(),
        loops: Map::default(),
        kinds,
    };
    function.parameters().for_each(|parameter| code.define(parameter));
    function
        .parameters()
        .filter(|parameter| parameter.ty().is_pointer())
        .for_each(|root| code.add_first_cell(root));

    let mut phis = Vec::new();
    for instruction in order.into_iter().flat_map(Block::instructions) {
        if instruction.is_phi() {
            phis.push((code.body.instructions.len(), instruction));
        }
        code.add(instruction);
    }
    for (position, phi) in phis {
        let incoming = phi
            .incoming()
            .into_iter()
            .map(|(value, from)| (code.t.value(value), code.blocks[&from]))
            .collect();
        code.body.instructions[position] = Instruction::Phi { ty: code.t.ty(phi.ty()), incoming };
    }
    code.body
}

struct Code<'a, 'b> {
    t: &'b mut Translator<'a>,
    body: Body,
    locals: u32,
    blocks: Map<Block<'a>, u32>,
    /// With typed pointers, an array's first cell needs a GEP like any other.
    first_cells: Map<Value<'a>, model::Value>,
    loops: Map<Metadata<'a>, Option<MetadataId>>,
    kinds: [MetadataKind; Attachment::ALL.len()],
}

impl<'a> Code<'a, '_> {
    fn next_local(&mut self) -> model::Value {
        self.locals += 1;
        model::Value::Local(self.locals - 1)
    }

    fn define(&mut self, value: Value<'a>) {
        let local = self.next_local();
        self.t.values.insert(value, local);
    }

    fn add(&mut self, instruction: Value<'a>) {
        let translated = self.translate(instruction);
        if translated.has_result() {
            self.define(instruction);
        }
        if instruction.has_metadata() {
            self.add_attachments(instruction);
        }
        self.body.instructions.push(translated);
        if let Inst::Alloca { ty, .. } = instruction.inst() {
            self.t.pointees.insert(instruction, ty);
            self.add_first_cell(instruction);
        }
    }

    fn add_first_cell(&mut self, root: Value<'a>) {
        let is_accessed = root.users().into_iter().any(|user| !matches!(user.inst(), Inst::Gep(_)));
        if is_accessed && self.t.pointees[&root].is_aggregate() {
            let gep = self.element(root, self.t.view.word(0));
            let local = self.next_local();
            self.body.instructions.push(gep);
            self.first_cells.insert(root, local);
        }
    }

    fn element(&mut self, root: Value<'a>, index: Value<'a>) -> Instruction {
        let array = self.t.pointees[&root];
        let operands =
            [root, self.t.view.word(0), index].map(|operand| self.t.value(operand)).into();
        Instruction::ElementPointer { pointee: self.t.ty(array), operands }
    }

    /// The pointer that a load, a store or an atomic goes through.
    fn pointer(&mut self, pointer: Value<'a>) -> model::Value {
        if let Some(&first) = self.first_cells.get(&pointer) {
            return first;
        }
        let cell = constant_cell(self.t.view, pointer).filter(|_| pointer.is_constant());
        let Some((root, index)) = cell else { return self.t.value(pointer) };
        let array = self.t.pointees[&root];
        if !matches!(array.kind(), TypeKind::Array(..)) {
            return self.t.value(root);
        }
        let (word, indices) =
            (self.t.ty(self.t.view.i32()), [self.t.view.word(0), self.t.view.i32().int(index)]);
        let [zero, index] = indices.map(|index| (word, self.t.value(index)));
        let operands = [(self.t.pointer_to(array, root), self.t.value(root)), zero, index];
        let (ty, pointee) = (self.t.pointer_to(cell_of(array), root), self.t.ty(array));
        self.t.module.add_constant(ty, Constant::ElementPointer { pointee, operands })
    }

    fn translate(&mut self, instruction: Value<'a>) -> Instruction {
        let fast = || instruction.fast_math().is_some_and(|flags| flags.has(FastMath::FAST));
        let (t, ty) = (&mut *self.t, instruction.ty());
        match instruction.inst() {
            Inst::Binary(op, left, right) => Instruction::Binary {
                op: binary_op(op),
                left: t.value(left),
                right: t.value(right),
                fast: fast(),
            },
            Inst::Cast(op, value) => {
                Instruction::Cast { op: cast_op(op), value: t.value(value), to: t.ty(ty) }
            }
            Inst::Compare(how, left, right) => Instruction::Compare {
                predicate: how as u32,
                left: t.value(left),
                right: t.value(right),
                fast: fast(),
            },
            Inst::Select(condition, yes, no) => Instruction::Select {
                condition: t.value(condition),
                yes: t.value(yes),
                no: t.value(no),
            },
            Inst::Phi => Instruction::Phi { ty: t.ty(ty), incoming: Vec::new() },
            Inst::Call(callee) => {
                let model::Value::Function(function) = t.value(callee) else {
                    unreachable!("a callee is a function")
                };
                let arguments =
                    instruction.arguments().into_iter().map(|argument| t.value(argument)).collect();
                Instruction::Call { function, arguments, has_result: !ty.is_void() }
            }
            Inst::ExtractValue(whole) => Instruction::ExtractValue {
                aggregate: t.value(whole),
                field: instruction.indices()[0],
            },
            Inst::ExtractElement { vector, lane } => {
                Instruction::ExtractElement { vector: t.value(vector), lane: t.value(lane) }
            }
            Inst::InsertElement { vector, value, lane } => Instruction::InsertElement {
                vector: t.value(vector),
                value: t.value(value),
                lane: t.value(lane),
            },
            Inst::Alloca { ty, .. } => {
                let count = (t.ty(t.view.i32()), t.value(t.view.word(1)));
                Instruction::Alloca { ty: t.ty(ty), count, alignment: instruction.alignment() }
            }
            Inst::Gep(root) => self.element(root, instruction.operand(2)),
            Inst::Load(pointer) => {
                let (ty, alignment, volatile) =
                    (t.ty(ty), instruction.alignment(), instruction.is_volatile());
                Instruction::Load { pointer: self.pointer(pointer), ty, alignment, volatile }
            }
            Inst::Store { value, pointer } => {
                let (value, alignment, volatile) =
                    (t.value(value), instruction.alignment(), instruction.is_volatile());
                Instruction::Store { pointer: self.pointer(pointer), value, alignment, volatile }
            }
            Inst::AtomicRmw { op, pointer, value } => Instruction::AtomicRmw {
                op: atomic_op(op),
                value: t.value(value),
                pointer: self.pointer(pointer),
            },
            Inst::CompareExchange { pointer, expected, new } => Instruction::CompareExchange {
                expected: t.value(expected),
                new: t.value(new),
                pointer: self.pointer(pointer),
            },
            Inst::Return(value) => Instruction::Return(value.map(|value| t.value(value))),
            Inst::Branch(condition) => {
                let targets: smallvec::SmallVec<[_; 2]> =
                    instruction.successors().map(|block| self.blocks[&block]).collect();
                match condition {
                    Some(condition) => Instruction::Branch {
                        condition: t.value(condition),
                        yes: targets[0],
                        no: targets[1],
                    },
                    None => Instruction::Jump(targets[0]),
                }
            }
            Inst::Switch(value) => {
                let default =
                    self.blocks[&instruction.successors().next().expect("a switch has a default")];
                let cases = instruction
                    .cases()
                    .into_iter()
                    .map(|(case, block)| (t.value(case), self.blocks[&block]))
                    .collect();
                Instruction::Switch { ty: t.ty(value.ty()), value: t.value(value), default, cases }
            }
            _ => unreachable!("the verifier refuses `{instruction}`"),
        }
    }

    fn add_attachments(&mut self, instruction: Value<'a>) {
        for (kind, number) in Attachment::ALL.into_iter().zip(self.kinds) {
            let Some(node) = instruction.metadata(number) else { continue };
            let translated = match kind {
                Attachment::Loop => self.loop_hint(node),
                Attachment::ControlFlowHints => {
                    let operands = node
                        .operands()
                        .into_iter()
                        .map(|operand| self.t.metadata(operand, 0))
                        .collect::<Option<Vec<_>>>();
                    operands.map(|operands| self.t.module.add_self_referring_node(&operands))
                }
                Attachment::Precise | Attachment::NonUniform => {
                    self.t.metadata(self.t.view.metadata_words(&[1]), 0)
                }
            };
            self.body
                .attachments
                .extend(translated.map(|node| (self.body.instructions.len() as u32, kind, node)));
        }
    }

    /// Translates a loop's metadata. DXIL keeps only one hint, about unrolling.
    fn loop_hint(&mut self, node: Metadata<'a>) -> Option<MetadataId> {
        let is_kept = |hint: &Metadata<'a>| match (
            hint.operands().first().and_then(|name| name.as_string()).as_deref(),
            &hint.operands()[..],
        ) {
            (Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable"), [_]) => true,
            (Some(b"llvm.loop.unroll.count"), [_, count]) => count.as_u32().is_some(),
            _ => false,
        };
        *self.loops.entry(node).or_insert_with(|| {
            let hint = self.t.metadata(node.operands().into_iter().skip(1).find(is_kept)?, 0)?;
            Some(self.t.module.add_self_referring_node(&[hint]))
        })
    }
}

fn binary_op(op: BinaryOp) -> model::BinaryOp {
    use model::BinaryOp::*;
    match op {
        BinaryOp::Add | BinaryOp::FAdd => Add,
        BinaryOp::Sub | BinaryOp::FSub => Sub,
        BinaryOp::Mul | BinaryOp::FMul => Mul,
        BinaryOp::SDiv | BinaryOp::FDiv => SDiv,
        BinaryOp::SRem | BinaryOp::FRem => SRem,
        BinaryOp::UDiv => UDiv,
        BinaryOp::URem => URem,
        BinaryOp::Shl => Shl,
        BinaryOp::LShr => LShr,
        BinaryOp::AShr => AShr,
        BinaryOp::And => And,
        BinaryOp::Or => Or,
        BinaryOp::Xor => Xor,
    }
}

fn cast_op(op: CastOp) -> model::CastOp {
    use model::CastOp::*;
    match op {
        CastOp::Trunc => Trunc,
        CastOp::ZExt => ZExt,
        CastOp::SExt => SExt,
        CastOp::FpToUi => FpToUi,
        CastOp::FpToSi => FpToSi,
        CastOp::UiToFp => UiToFp,
        CastOp::SiToFp => SiToFp,
        CastOp::FpTrunc => FpTrunc,
        CastOp::FpExt => FpExt,
        CastOp::BitCast => BitCast,
        _ => unreachable!("the verifier refuses casts of pointers"),
    }
}

fn atomic_op(op: AtomicOp) -> model::AtomicOp {
    use model::AtomicOp::*;
    match op {
        AtomicOp::Exchange => Exchange,
        AtomicOp::Add => Add,
        AtomicOp::And => And,
        AtomicOp::Or => Or,
        AtomicOp::Xor => Xor,
        AtomicOp::Max => Max,
        AtomicOp::Min => Min,
        AtomicOp::UMax => UMax,
        AtomicOp::UMin => UMin,
        _ => unreachable!("the verifier refuses other atomics"),
    }
}
