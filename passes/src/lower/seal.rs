//! The last changes before the verifier. They also bring up to date what an earlier release lowered.

use crate::diagnostic::Outcome;
use crate::ir::pointers::{constant_cell, declared_type};
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Module, TypeKind, Value, ValueKind};

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        b.instructions().for_each(|instruction| keep_indices_inside(b, instruction));
        // One vendor's driver crashes on a shader that does not name its compiler.
        let name = b.metadata_string(concat!("dxil-opt ", env!("CARGO_PKG_VERSION")));
        b.set_named_metadata(c"llvm.ident", &[b.metadata_node(&[name])]);
        Ok(())
    })
}

/// An access outside its variable is undefined, but the validator refuses a constant index there
/// even if it is never reached.
fn keep_indices_inside<'a>(b: &Editor<'a>, instruction: Value<'a>) {
    let inside = |variable, index: i64| {
        let ty = declared_type(variable)?;
        let last = match ty.kind() {
            // An unbounded array of resources.
            TypeKind::Array(_, 0) => i32::MAX.into(),
            _ => ty.member_count().saturating_sub(1) as i64,
        };
        Some(index.clamp(0, last)).filter(|&inside| inside != index)
    };
    match instruction.inst() {
        Inst::Gep(base) if instruction.operand_count() == 3 => {
            let index = instruction.operand(2);
            if let Some(inside) = index.as_signed().and_then(|index| inside(base, index)) {
                b.set_operand(instruction, 2, index.ty().int(inside));
            }
        }
        Inst::Load(pointer)
        | Inst::Store { pointer, .. }
        | Inst::AtomicRmw { pointer, .. }
        | Inst::CompareExchange { pointer, .. }
            if pointer.kind() == ValueKind::Expression =>
        {
            let Some((variable, index)) = constant_cell(**b, pointer) else { return };
            let Some((ty, index)) = declared_type(variable).zip(inside(variable, index)) else {
                return;
            };
            b.before(instruction);
            let cell = match ty.kind() {
                TypeKind::Array(..) => {
                    b.in_bounds_gep(ty, variable, &[b.word(0), b.i32().int(index)])
                }
                _ => variable,
            };
            b.replace_operand(instruction, pointer, cell);
        }
        _ => {}
    }
}
