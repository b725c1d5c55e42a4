//! Refuses types that no GPU has. Later passes recurse over types and enumerate lanes, so their
//! sizes are bounded here too.

use crate::context::limits;
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Inst, Map, Module, Type, TypeKind, Value};

pub fn run(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let mut sizes = Sizes::default();
        for global in b.globals() {
            let named =
                |error: Diagnostic| error.note(format!("in the type of `@{}`", global.name()));
            b.attempt(sizes.measure(global.value_type(), 0).map(drop).map_err(named))?;
        }
        for function in b.definitions() {
            let function_type = function.function_type();
            let mut passed = function_type.parameters().into_iter().chain([function_type.result()]);
            b.attempt(
                passed.try_for_each(|ty| sizes.check_value(ty)).map_err(|e| e.within(function)),
            )?;
            for instruction in function.instructions() {
                b.attempt(
                    sizes.check_instruction(instruction).map_err(|error| error.on(instruction)),
                )?;
            }
        }
        Ok(())
    })
}

#[derive(Clone, Copy)]
struct Size {
    depth: u64,
    /// The number of nested types, with an array's element counted once.
    fields: u64,
    scalars: u64,
}

#[derive(Default)]
struct Sizes<'a>(Map<Type<'a>, Size>);

impl<'a> Sizes<'a> {
    fn check_instruction(&mut self, instruction: Value<'a>) -> Fallible {
        self.check_value(instruction.ty())?;
        for constant in instruction.operands().filter(|operand| !operand.is_instruction()) {
            self.check_value(constant.ty())?;
            if matches!(constant.inst(), Inst::Gep(_)) {
                self.measure(constant.gep_source_type(), 0)?;
            }
        }
        match instruction.inst() {
            Inst::Alloca { ty, .. } => self.measure(ty, 0).map(drop),
            Inst::Gep(_) => self.measure(instruction.gep_source_type(), 0).map(drop),
            _ => Ok(()),
        }
    }

    fn check_value(&mut self, ty: Type<'a>) -> Fallible {
        limits::SCALARS.check(self.measure(ty, 0)?.scalars)
    }

    fn measure(&mut self, ty: Type<'a>, depth: u64) -> Fallible<Size> {
        let mut size = Size { depth: 0, fields: 1, scalars: 1 };
        let repeats = match ty.kind() {
            TypeKind::Foreign => return Err(error!("DXIL has nothing to compute `{ty}` with")),
            TypeKind::Int(bits) => {
                limits::INTEGER_BITS.check(bits.into())?;
                return Ok(Size { scalars: bits.div_ceil(64).into(), ..size });
            }
            // In memory such a vector is one integer.
            TypeKind::Vector(..) if !ty.bits().is_multiple_of(8) => {
                limits::INTEGER_BITS.check(u64::from(ty.bits()) * ty.member_count())?;
                ty.member_count()
            }
            TypeKind::Array(..) | TypeKind::Vector(..) => ty.member_count().max(1),
            TypeKind::Struct | TypeKind::Target => 1,
            _ => return Ok(size),
        };
        if let Some(&known) = self.0.get(&ty) {
            return Ok(known);
        }
        limits::NESTING.check(depth)?;
        let mut scalars = 0_u64;
        for inner in ty.constituents().chain(ty.target_type()) {
            let inner = self.measure(inner, depth + 1)?;
            size.depth = size.depth.max(inner.depth + 1);
            size.fields += inner.fields;
            scalars = scalars.saturating_add(inner.scalars);
        }
        size.scalars = if ty.is_target() { 1 } else { scalars.max(1).saturating_mul(repeats) };
        limits::NESTING.check(size.depth)?;
        limits::TYPE_FIELDS.check(size.fields)?;
        self.0.insert(ty, size);
        Ok(size)
    }
}
