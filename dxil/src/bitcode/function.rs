//! The block of one function. An operand is the distance back to its definition.

use super::lines::optional;
use super::model::{Attachment, Body, Instruction, Module, Value};
use super::stream::Field::{Array, Fixed, Literal, Vbr};
use super::stream::{Abbreviation, Stream, signed};
use super::{Numbering, block, encode_alignment};

const DECLARE_BLOCKS: u64 = 1;
const BINARY: u64 = 2;
const CAST: u64 = 3;
const EXTRACT_ELEMENT: u64 = 6;
const INSERT_ELEMENT: u64 = 7;
const SHUFFLE: u64 = 8;
const RETURN: u64 = 10;
const BRANCH: u64 = 11;
const SWITCH: u64 = 12;
const UNREACHABLE: u64 = 15;
const PHI: u64 = 16;
const ALLOCA: u64 = 19;
const LOAD: u64 = 20;
const EXTRACT_VALUE: u64 = 26;
const COMPARE: u64 = 28;
const SELECT: u64 = 29;
const CALL: u64 = 34;
const LOCATION: u64 = 35;
const ATOMIC_RMW: u64 = 38;
const GEP: u64 = 43;
const STORE: u64 = 44;
const COMPARE_EXCHANGE: u64 = 46;

const NO_ATTRIBUTES: u64 = 0;
const CALL_WITH_EXPLICIT_TYPE: u64 = 1 << 15;
const ALLOCA_WITH_EXPLICIT_TYPE: u64 = 1 << 6;
const ALL_FAST_MATH: u64 = 0x1F;
const NOT_VOLATILE: u64 = 0;
const NOT_WEAK: u64 = 0;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const ACROSS_THREADS: u64 = 1;

const ABBREVIATIONS: &[Abbreviation] = &[
    &[Literal(CALL), Literal(NO_ATTRIBUTES), Literal(CALL_WITH_EXPLICIT_TYPE), Array, Vbr(6)],
    &[Literal(EXTRACT_VALUE), Vbr(4), Fixed(3)],
    &[Literal(BINARY), Vbr(6), Vbr(6), Fixed(4)],
    &[Literal(BINARY), Vbr(6), Vbr(6), Fixed(4), Literal(ALL_FAST_MATH)],
];

pub fn write(stream: &mut Stream, module: &Module, numbers: &Numbering, body: &Body) {
    stream.block(block::FUNCTION, ABBREVIATIONS, |stream| {
        stream.record(DECLARE_BLOCKS, &[body.blocks.into()]);
        let mut next = numbers.of(Value::Local(body.parameters));
        let mut operands = Vec::new();
        let mut locations = body.locations.iter().peekable();
        for (position, instruction) in (0..).zip(&body.instructions) {
            operands.clear();
            let code = encode(instruction, module, numbers, next, &mut operands);
            stream.record(code, &operands);
            if let Some((_, at)) = locations.next_if(|row| row.0 == position) {
                stream.record(
                    LOCATION,
                    &[
                        at.line.into(),
                        at.column.into(),
                        optional(at.scope),
                        optional(at.inlined_at),
                    ],
                );
            }
            next += u64::from(instruction.has_result());
        }
        write_attachments(stream, body);
    });
}

/// A file numbers its kinds of attachment itself. Ours follow those that LLVM 3.7 fixes.
pub fn kind_number(kind: Attachment) -> u64 {
    16 + kind as u64
}

fn write_attachments(stream: &mut Stream, body: &Body) {
    const ATTACHMENT: u64 = 11;

    if body.attachments.is_empty() {
        return;
    }
    stream.block(block::ATTACHMENTS, &[], |stream| {
        for &(position, kind, node) in &body.attachments {
            stream.record(ATTACHMENT, &[position.into(), kind_number(kind), node.0.into()]);
        }
    });
}

/// Appends the operands of the instruction that would define value `next`, and gives its code.
fn encode(
    instruction: &Instruction,
    module: &Module,
    numbers: &Numbering,
    next: u64,
    operands: &mut Vec<u64>,
) -> u64 {
    let back = |value: Value| next - numbers.of(value);
    let mut put = |values: &[u64]| operands.extend_from_slice(values);
    match *instruction {
        Instruction::Binary { op, left, right, flags } => {
            put(&[back(left), back(right), op as u64, flags.into()][..3 + usize::from(flags != 0)]);
            BINARY
        }
        Instruction::Cast { op, value, to } => {
            put(&[back(value), to.into(), op as u64]);
            CAST
        }
        Instruction::Compare { predicate, left, right, flags } => {
            put(&[back(left), back(right), predicate.into(), flags.into()]
                [..3 + usize::from(flags != 0)]);
            COMPARE
        }
        Instruction::Select { condition, yes, no } => {
            put(&[back(yes), back(no), back(condition)]);
            SELECT
        }
        Instruction::Phi { ty, ref incoming } => {
            put(&[ty.into()]);
            for &(value, block) in incoming {
                put(&[signed(next as i64 - numbers.of(value) as i64), block.into()]);
            }
            PHI
        }
        Instruction::Call { function, ref arguments, .. } => {
            let ty = module.functions[function as usize].ty.into();
            put(&[NO_ATTRIBUTES, CALL_WITH_EXPLICIT_TYPE, ty, back(Value::Function(function))]);
            arguments.iter().for_each(|&argument| put(&[back(argument)]));
            CALL
        }
        Instruction::ExtractValue { aggregate, field } => {
            put(&[back(aggregate), field.into()]);
            EXTRACT_VALUE
        }
        Instruction::ExtractElement { vector, lane } => {
            put(&[back(vector), back(lane)]);
            EXTRACT_ELEMENT
        }
        Instruction::InsertElement { vector, value, lane } => {
            put(&[back(vector), back(value), back(lane)]);
            INSERT_ELEMENT
        }
        Instruction::Shuffle { left, right, mask } => {
            put(&[back(left), back(right), back(mask)]);
            SHUFFLE
        }
        Instruction::Unreachable => UNREACHABLE,
        Instruction::Alloca { ty, count: (count_type, count), alignment } => {
            let alignment = encode_alignment(alignment) | ALLOCA_WITH_EXPLICIT_TYPE;
            put(&[ty.into(), count_type.into(), numbers.of(count), alignment]);
            ALLOCA
        }
        Instruction::ElementPointer { pointee, operands: ref values, in_bounds } => {
            put(&[in_bounds.into(), pointee.into()]);
            values.iter().for_each(|&value| put(&[back(value)]));
            GEP
        }
        Instruction::Load { pointer, ty, alignment, volatile } => {
            put(&[back(pointer), ty.into(), encode_alignment(alignment), volatile.into()]);
            LOAD
        }
        Instruction::Store { pointer, value, alignment, volatile } => {
            put(&[back(pointer), back(value), encode_alignment(alignment), volatile.into()]);
            STORE
        }
        Instruction::AtomicRmw { op, pointer, value } => {
            put(&[back(pointer), back(value), op as u64, NOT_VOLATILE]);
            put(&[SEQUENTIALLY_CONSISTENT, ACROSS_THREADS]);
            ATOMIC_RMW
        }
        Instruction::CompareExchange { pointer, expected, new } => {
            put(&[back(pointer), back(expected), back(new), NOT_VOLATILE]);
            put(&[SEQUENTIALLY_CONSISTENT, ACROSS_THREADS, SEQUENTIALLY_CONSISTENT, NOT_WEAK]);
            COMPARE_EXCHANGE
        }
        Instruction::Return(value) => {
            put(value.map(back).as_slice());
            RETURN
        }
        Instruction::Jump(target) => {
            put(&[target.into()]);
            BRANCH
        }
        Instruction::Branch { condition, yes, no } => {
            put(&[yes.into(), no.into(), back(condition)]);
            BRANCH
        }
        Instruction::Switch { ty, value, default, ref cases } => {
            put(&[ty.into(), back(value), default.into()]);
            cases.iter().for_each(|&(case, target)| put(&[numbers.of(case), target.into()]));
            SWITCH
        }
    }
}
