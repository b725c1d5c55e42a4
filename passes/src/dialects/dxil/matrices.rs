//! DXC's libraries pass a matrix as a struct, which no instruction may take apart. So each is
//! built or read in a variable of just its type.

use crate::context::metadata::has_entry_records;
use crate::context::op_calls::is_matrix;
use crate::diagnostic::Fallible;
use crate::ir::pointers::cell_of;
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Rewrite, Type, Value};

/// Needs: no later run of LLVM's SROA, which would give such a variable another type.
pub fn move_through_memory<'a>(b: &Editor<'a>) -> Fallible {
    if !has_entry_records(**b) || !b.struct_types().into_iter().any(is_matrix) {
        return Ok(());
    }
    b.rewrite(|instruction| {
        let is_own = |pointer: Value<'a>, ty| {
            instruction.is_volatile()
                && matches!(pointer.inst(), Inst::Alloca { ty: held, .. } if held == ty)
        };
        let variable = |ty| Variable::new(b, instruction, ty);
        Ok(match instruction.inst() {
            Inst::Load(pointer)
                if is_matrix(instruction.ty()) && !is_own(pointer, instruction.ty()) =>
            {
                let own = variable(instruction.ty());
                own.copy(pointer, own.pointer);
                Rewrite::With(own.load())
            }
            Inst::Store { value, pointer }
                if is_matrix(value.ty()) && !is_own(pointer, value.ty()) =>
            {
                let own = variable(value.ty()).holding(value);
                own.copy(own.pointer, pointer);
                Rewrite::Erase
            }
            Inst::ExtractValue(whole) if is_matrix(whole.ty()) => {
                let own = variable(whole.ty()).holding(whole);
                Rewrite::With(b.load(instruction.ty(), own.member(instruction), own.alignment()))
            }
            Inst::InsertValue { .. } if is_matrix(instruction.ty()) => {
                let own = variable(instruction.ty()).holding(instruction.operand(0));
                b.store(instruction.operand(1), own.member(instruction), own.alignment());
                Rewrite::With(own.load())
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Its whole accesses are volatile, so that it keeps its type.
struct Variable<'a, 'b> {
    b: &'b Editor<'a>,
    pointer: Value<'a>,
    ty: Type<'a>,
}

impl<'a, 'b> Variable<'a, 'b> {
    fn new(b: &'b Editor<'a>, user: Value<'a>, ty: Type<'a>) -> Self {
        b.before(user.block().function().entry().first_non_alloca());
        let pointer = b.alloca(ty);
        b.before(user);
        Self { b, pointer, ty }
    }

    fn scalar(&self) -> Type<'a> {
        cell_of(self.ty.member(0)).scalar()
    }

    fn alignment(&self) -> u32 {
        self.b.alignment_of(self.scalar())
    }

    fn holding(self, matrix: Value<'a>) -> Self {
        if !matrix.is_undefined() {
            self.b.set_volatile(self.b.store(matrix, self.pointer, self.alignment()), true);
        }
        self
    }

    fn load(&self) -> Value<'a> {
        let load = self.b.load(self.ty, self.pointer, self.alignment());
        self.b.set_volatile(load, true);
        load
    }

    /// The member that an `extractvalue` or an `insertvalue` names.
    fn member(&self, instruction: Value<'a>) -> Value<'a> {
        let path: Vec<_> =
            [0].iter().chain(instruction.indices()).map(|&it| self.b.word(it)).collect();
        self.b.in_bounds_gep(self.ty, self.pointer, &path)
    }

    fn copy(&self, from: Value<'a>, to: Value<'a>) {
        let (b, scalar) = (self.b, self.scalar());
        for index in 0..(b.size_of(self.ty) / b.size_of(scalar)) as u32 {
            let at = |base| b.in_bounds_gep(scalar, base, &[b.word(index)]);
            b.store(b.load(scalar, at(from), self.alignment()), at(to), self.alignment());
        }
    }
}
