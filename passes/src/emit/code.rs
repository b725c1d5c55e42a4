//! A verified function's instructions in the writer's model.

use dxil::bitcode::model::{self, Attachment, Body, Constant, Instruction, MetadataId};

use super::hints;
use super::translate::Translator;
use crate::context::op_calls::{NON_UNIFORM, PRECISE, UNSTATED_ALIGNMENT, stays_whole};
use crate::context::pointees::{Route, indexes_open_array};
use crate::context::target::BREAK_CONDITION;
use crate::ir::pointers::root_of;
use crate::ir::prelude::*;
use crate::ir::{
    AtomicOp, BinaryOp, Block, CastOp, FastMath, Function, Inst, Map, Metadata, MetadataKind, Type,
    Value,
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
        routed: Map::default(),
        loops: Map::default(),
        kinds,
    };
    function.parameters().for_each(|parameter| code.define(parameter));
    function.parameters().for_each(|parameter| code.add_routes(parameter));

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
    /// Each local pointer as one to another type that its users want.
    routed: Map<(Value<'a>, Type<'a>), model::Value>,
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
        self.add_attachments(instruction);
        let location =
            self.t.lines.as_mut().and_then(|lines| lines.location(&mut self.t.module, instruction));
        self.body.locations.extend(location.map(|it| (self.body.instructions.len() as u32, it)));
        self.body.instructions.push(translated);
        self.add_routes(instruction);
    }

    /// The type to which a user needs one of its pointers to point.
    fn wanted(&mut self, user: Value<'a>, position: u32) -> Type<'a> {
        let wanted = match user.inst() {
            Inst::Gep(base) if indexes_open_array(user) => self.t.pointees.of(base),
            Inst::Gep(_) => Some(user.gep_source_type()),
            Inst::Store { value, .. } | Inst::CompareExchange { new: value, .. } => {
                Some(value.ty())
            }
            Inst::Call(callee) => callee
                .as_function()
                .and_then(|it| self.t.pointees.of(it.parameters().nth(position as usize)?)),
            _ => Some(user.ty()),
        };
        wanted.expect("a verified pointer has a type")
    }

    fn route(&mut self, pointer: Value<'a>, wanted: Type<'a>) -> Route<'a> {
        self.t.pointees.route(pointer, wanted).expect("a verified pointer has a route")
    }

    /// With typed pointers, a first member needs a GEP like any other. Each is made once, here.
    fn add_routes(&mut self, pointer: Value<'a>) {
        if !pointer.ty().is_pointer() {
            return;
        }
        for user in pointer.users().into_iter().rev() {
            for position in (0..user.operand_count()).filter(|&it| user.operand(it) == pointer) {
                let wanted = self.wanted(user, position);
                if !self.routed.contains_key(&(pointer, wanted)) {
                    let routed = self.add_route(pointer, wanted);
                    self.routed.insert((pointer, wanted), routed);
                }
            }
        }
    }

    fn add_route(&mut self, pointer: Value<'a>, wanted: Type<'a>) -> model::Value {
        let (route, mut value) = (self.route(pointer, wanted), self.t.value(pointer));
        if !route.indices.is_empty() {
            let indices = [0]
                .iter()
                .chain(&route.indices)
                .map(|&index| self.t.value(self.t.view.word(index)));
            let operands = [value].into_iter().chain(indices).collect();
            self.t.pointer_to(route.member, pointer.ty());
            self.body.instructions.push(Instruction::ElementPointer {
                pointee: self.t.ty(route.from),
                operands,
                in_bounds: true,
            });
            value = self.next_local();
        }
        if route.member != wanted {
            let to = self.t.pointer_to(wanted, pointer.ty());
            self.body.instructions.push(Instruction::Cast {
                op: model::CastOp::BitCast,
                value,
                to,
            });
            value = self.next_local();
        }
        value
    }

    /// An operand of an instruction. A pointer gets the type that the instruction wants.
    fn operand(&mut self, user: Value<'a>, position: u32) -> model::Value {
        let pointer = user.operand(position);
        if !pointer.ty().is_pointer() {
            return self.t.value(pointer);
        }
        let wanted = self.wanted(user, position);
        if !pointer.is_constant() {
            return self.routed[&(pointer, wanted)];
        }
        let (route, t) = (self.route(pointer, wanted), &mut *self.t);
        let (mut ty, mut value) = (t.type_of(route.start), t.value(route.start));
        if !route.indices.is_empty() {
            let word = t.ty(t.view.i32());
            let indices =
                [0].iter().chain(&route.indices).map(|&index| (word, t.value(t.view.word(index))));
            let operands = [(ty, value)].into_iter().chain(indices).collect();
            let gep = Constant::ElementPointer { pointee: t.ty(route.from), operands };
            ty = t.pointer_to(route.member, pointer.ty());
            value = t.module.add_constant(ty, gep);
        }
        if route.member == wanted {
            return value;
        }
        let to = t.pointer_to(wanted, pointer.ty());
        t.module.add_constant(to, Constant::PointerCast(ty, value))
    }

    /// Some accesses are volatile only so that LLVM's passes leave them alone.
    fn is_volatile(&self, access: Value<'a>, pointer: Value<'a>, ty: Type<'a>) -> bool {
        let is_shielded = |global: crate::ir::Global<'a>| {
            self.t.symbols.contains(&global) || global.name() == BREAK_CONDITION
        };
        access.is_volatile()
            && !stays_whole(ty)
            && !root_of(pointer).as_global().is_some_and(is_shielded)
    }

    fn translate(&mut self, instruction: Value<'a>) -> Instruction {
        // LLVM 3.7 has one bit for `fast`, and then ours from `nnan` to `arcp`.
        let flags = || match instruction.fast_math() {
            Some(flags) => flags.bits() & 0b1_1110 | u32::from(flags.has(FastMath::FAST)),
            None => instruction.wrap_flags(),
        };
        let (t, ty) = (&mut *self.t, instruction.ty());
        match instruction.inst() {
            Inst::Binary(op, left, right) => Instruction::Binary {
                op: binary_op(op),
                left: t.value(left),
                right: t.value(right),
                flags: flags(),
            },
            Inst::Cast(op, value) => {
                Instruction::Cast { op: cast_op(op), value: t.value(value), to: t.ty(ty) }
            }
            Inst::Compare(how, left, right) => Instruction::Compare {
                predicate: how as u32,
                left: t.value(left),
                right: t.value(right),
                flags: flags(),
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
                let arguments = (0..instruction.operand_count() - 1)
                    .map(|position| self.operand(instruction, position))
                    .collect();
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
            Inst::Shuffle(left, right) => {
                let lane =
                    |lane: Option<u32>| lane.map_or(t.view.i32().undef(), |lane| t.view.word(lane));
                let lanes: Vec<_> = instruction.shuffle_mask().into_iter().map(lane).collect();
                let mask = ty.with_scalar(t.view.i32()).constant(&lanes);
                t.ty(ty);
                Instruction::Shuffle {
                    left: t.value(left),
                    right: t.value(right),
                    mask: t.value(mask),
                }
            }
            Inst::Alloca { ty, .. } => {
                let count = (t.ty(t.view.i32()), t.value(t.view.word(1)));
                let is_stated =
                    instruction.metadata(t.view.metadata_kind(UNSTATED_ALIGNMENT)).is_none();
                Instruction::Alloca {
                    ty: t.ty(ty),
                    count,
                    alignment: if is_stated { instruction.alignment() } else { 0 },
                }
            }
            Inst::Gep(_) => {
                let operands = (0..instruction.operand_count())
                    .map(|it| self.operand(instruction, it))
                    .collect();
                let pointee = self.wanted(instruction, 0);
                Instruction::ElementPointer {
                    pointee: self.t.ty(pointee),
                    operands,
                    in_bounds: !instruction.may_wrap(),
                }
            }
            Inst::Load(pointer) => Instruction::Load {
                ty: t.ty(ty),
                pointer: self.operand(instruction, 0),
                alignment: instruction.alignment(),
                volatile: self.is_volatile(instruction, pointer, ty),
            },
            Inst::Store { value, pointer } => Instruction::Store {
                value: t.value(value),
                pointer: self.operand(instruction, 1),
                alignment: instruction.alignment(),
                volatile: self.is_volatile(instruction, pointer, value.ty()),
            },
            Inst::AtomicRmw { op, value, .. } => Instruction::AtomicRmw {
                op: atomic_op(op),
                value: t.value(value),
                pointer: self.operand(instruction, 0),
            },
            Inst::CompareExchange { expected, new, .. } => Instruction::CompareExchange {
                expected: t.value(expected),
                new: t.value(new),
                pointer: self.operand(instruction, 0),
            },
            Inst::Unreachable => Instruction::Unreachable,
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
        let may_be_marked = instruction.is_call() || matches!(instruction.inst(), Inst::Gep(_));
        if !may_be_marked && !instruction.has_metadata() {
            return;
        }
        for (kind, number) in Attachment::ALL.into_iter().zip(self.kinds) {
            let node = instruction.metadata(number);
            let translated = match kind {
                Attachment::Loop => node.and_then(|node| self.loop_hint(node)),
                Attachment::ControlFlowHints => {
                    node.and_then(|node| self.branch_hint(instruction, node))
                }
                Attachment::Precise if node.is_none() && !instruction.is_marked(PRECISE) => None,
                Attachment::NonUniform if !self.is_non_uniform(instruction, node.is_some()) => None,
                Attachment::Precise | Attachment::NonUniform => {
                    self.t.metadata(self.t.view.metadata_words(&[1]), 0)
                }
            };
            self.body
                .attachments
                .extend(translated.map(|node| (self.body.instructions.len() as u32, kind, node)));
        }
    }

    /// The mark is on a GEP into an array of resources, or on the call that makes a handle of it.
    fn is_non_uniform(&self, gep: Value<'a>, is_attached: bool) -> bool {
        let is_into_symbol = matches!(gep.inst(), Inst::Gep(_))
            && root_of(gep).as_global().is_some_and(|it| self.t.symbols.contains(&it));
        is_into_symbol
            && (is_attached
                || gep
                    .users()
                    .into_iter()
                    .flat_map(Value::users)
                    .any(|call| call.is_marked(NON_UNIFORM)))
    }

    fn branch_hint(&mut self, branch: Value<'a>, node: Metadata<'a>) -> Option<MetadataId> {
        let operands =
            hints::of_branch(branch, node)?.into_iter().map(|operand| self.t.metadata(operand, 0));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.t.module.add_self_referring_node(&operands))
    }

    fn loop_hint(&mut self, node: Metadata<'a>) -> Option<MetadataId> {
        *self.loops.entry(node).or_insert_with(|| {
            let hint = self.t.metadata(hints::of_loop(node)?, 0)?;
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
