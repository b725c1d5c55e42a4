//! The verifier's rules for globals, functions and instructions.

use dxil::ops::{Op, Opcode};
use dxil::{Resource, Stage};

use super::{ensure, operands};
use crate::context::metadata::Described;
use crate::context::op_calls::{self, NATIVE_ATOMICS, called_op};
use crate::context::target::{GROUPSHARED_SPACE, Target};
use crate::diagnostic::{Diagnostics, Fallible, Outcome, error};
use crate::ir::pointers::{cell_of, constant_cell, declared_type, root_of};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Function, Global, Inst, Map, Predicate, Set, Type, TypeKind, Value, ValueKind, View,
};
use crate::lower::usage::Handles;

pub fn verify<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Outcome {
    let mut verifier = Verifier {
        view,
        target,
        resources: &described.program.resources,
        handles: Handles::new(described),
        symbols: described.symbols.iter().map(|symbol| **symbol).collect(),
        checked_ops: Set::default(),
        parameter_cells: Map::default(),
    };
    Diagnostics::check(view.globals().filter_map(|global| verifier.global(global).err()))?;
    let stages: Map<_, _> =
        described.entries().map(|(function, entry)| (function, entry.stage)).collect();
    for function in view.definitions() {
        let stage = stages.get(&function).copied().unwrap_or(target.stage);
        verifier.function(function).map_err(|error| error.within(function))?;
        let check = |instruction| {
            verifier.instruction(instruction, stage).err().map(|error| error.on(instruction))
        };
        Diagnostics::check(function.instructions().filter_map(check))?;
    }
    Ok(())
}

struct Verifier<'a, 'b> {
    view: View<'a>,
    target: Target,
    resources: &'b [Resource],
    handles: Handles<'a>,
    symbols: Set<Value<'a>>,
    checked_ops: Set<(Opcode, Function<'a>, Stage)>,
    /// The one type that each pointer parameter is accessed as.
    parameter_cells: Map<Value<'a>, Type<'a>>,
}

impl<'a> Verifier<'a, '_> {
    fn is_flat(&self, ty: Type<'a>) -> bool {
        self.target.has_type(cell_of(ty)) && cell_of(ty).bits() > 1
    }

    /// Whether a library can pass the type.
    fn is_passed(&self, ty: Type<'a>) -> bool {
        self.target.has_type(if self.target.is_library() { ty.scalar() } else { ty })
    }

    fn global(&self, global: Global<'a>) -> Fallible {
        let is_legal = if self.symbols.contains(&global) {
            !global
                .value_type()
                .contains(&|ty| !(ty.is_number() || ty.is_vector() || ty.is_aggregate()))
        } else {
            let is_shared = global.address_space() == GROUPSHARED_SPACE;
            let is_known = |contents: Value<'a>| match contents.kind() {
                ValueKind::Undefined => true,
                kind => !is_shared && kind == ValueKind::Data,
            };
            let is_defined = global.initializer().is_some_and(is_known)
                && (is_shared || global.address_space() == 0);
            !global.is_used() || (is_defined && self.is_flat(global.value_type()))
        };
        ensure(is_legal, "this global variable").map_err(|error| error.on(*global))
    }

    fn function(&self, function: Function<'a>) -> Fallible {
        crate::normalize::check_metadata::check_attributes(function)?;
        let function_type = function.function_type();
        let is_parameter = |ty: Type<'a>| self.is_passed(ty) || ty == self.view.pointer(0);
        let is_result = function_type.result().is_void() || self.is_passed(function_type.result());
        ensure(
            is_result && function_type.parameters().into_iter().all(is_parameter),
            "a function of this type",
        )?;
        let flow = function.flow();
        ensure(!flow.is_irreducible, "a loop with several entries")?;
        ensure(
            !flow.blocks.values().any(|block| block.heads_endless_loop),
            "a loop that never ends",
        )?;
        ensure(
            flow.blocks.len().max(1) == function.blocks().count(),
            "a block that cannot be reached",
        )
    }

    fn instruction(&mut self, instruction: Value<'a>, stage: Stage) -> Fallible {
        let (ty, inst) = (instruction.ty(), instruction.inst());
        let is_scalar = |value: Value<'a>| self.target.has_type(value.ty()) && is_plain(value);
        let is_passed = |value: Value<'a>| {
            self.is_passed(value.ty()) && (is_plain(value) || value.kind() == ValueKind::Aggregate)
        };
        let is_lane = |vector: Value<'a>, lane: Value<'a>| {
            is_passed(vector)
                && lane.ty() == self.view.i32()
                && lane.as_u32().is_some_and(|at| at < vector.ty().lane_count())
        };
        let is_legal = match inst {
            Inst::Binary(op, _, divisor) if op.is_division() && divisor.is_zero() => false,
            Inst::Compare(Predicate::Never | Predicate::Always, ..) => false,
            Inst::Cast(
                CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddressSpace | CastOp::PtrToAddr,
                _,
            ) => false,
            Inst::Binary(..) | Inst::Compare(..) | Inst::Cast(..) | Inst::Select(..) => {
                self.target.has_type(ty) && instruction.operands().all(is_scalar)
            }
            Inst::Phi => {
                self.target.has_type(ty)
                    && instruction.operands().all(|value| is_plain(value) || value.is_undefined())
            }
            Inst::Call(callee) => return self.call(instruction, callee, stage),
            Inst::ExtractValue(whole) => {
                let is_given = called_op(whole).is_some()
                    || matches!(whole.inst(), Inst::CompareExchange { .. });
                is_given && self.target.has_type(ty)
            }
            Inst::ExtractElement { vector, lane } => is_lane(vector, lane),
            Inst::InsertElement { vector, value, lane } => {
                is_lane(vector, lane) && is_scalar(value)
            }
            Inst::Alloca { ty: held, count } => {
                self.is_flat(held) && count.as_int() == Some(1) && ty == self.view.pointer(0)
            }
            Inst::Gep(base) => {
                let (array, indices) = (
                    instruction.gep_source_type(),
                    instruction.operands().skip(1).collect::<Vec<_>>(),
                );
                let is_indexed = matches!(indices[..], [zero, index] if zero.is_zero() && is_scalar(index) && index.ty() == self.view.i32());
                if let Some(index) = indices.last().and_then(|index| index.as_signed()) {
                    check_index(base, index)?;
                }
                let is_whole =
                    base.kind() == ValueKind::Argument || declared_type(base) == Some(array);
                is_indexed
                    && is_whole
                    && matches!(array.kind(), TypeKind::Array(..))
                    && self.holds(base, cell_of(array))
            }
            Inst::Load(pointer) => !instruction.is_atomic() && self.points_to(pointer, ty),
            Inst::Store { value, pointer } => {
                let is_symbol = self.symbols.contains(&root_of(pointer));
                is_scalar(value)
                    && !instruction.is_atomic()
                    && !is_symbol
                    && self.points_to(pointer, value.ty())
            }
            Inst::AtomicRmw { op, pointer, value } => {
                NATIVE_ATOMICS.contains(&op) && is_scalar(value) && self.is_atomic(pointer, ty)?
            }
            Inst::CompareExchange { pointer, expected, new } => {
                is_scalar(expected) && is_scalar(new) && self.is_atomic(pointer, new.ty())?
            }
            Inst::Return(value) => value.is_none_or(is_passed),
            Inst::Branch(condition) => condition.is_none_or(is_scalar),
            Inst::Switch(selector) => is_scalar(selector),
            Inst::Intrinsic(which) => {
                return Err(error!("Unsupported intrinsic {} for DXIL lowering", which.name()));
            }
            _ => false,
        };
        ensure(is_legal, "this instruction")
    }

    /// Whether a variable or a parameter is made of cells of this type.
    fn holds(&mut self, root: Value<'a>, cell: Type<'a>) -> bool {
        match declared_type(root) {
            Some(ty) => cell_of(ty) == cell,
            None => {
                root.kind() == ValueKind::Argument
                    && self.is_flat(cell)
                    && *self.parameter_cells.entry(root).or_insert(cell) == cell
            }
        }
    }

    fn points_to(&mut self, pointer: Value<'a>, cell: Type<'a>) -> bool {
        match pointer.inst() {
            Inst::Gep(_) if pointer.is_instruction() => cell_of(pointer.gep_source_type()) == cell,
            _ => constant_cell(self.view, pointer).is_some_and(|(root, index)| {
                self.holds(root, cell) && check_index(root, index).is_ok()
            }),
        }
    }

    fn is_atomic(&mut self, pointer: Value<'a>, ty: Type<'a>) -> Fallible<bool> {
        crate::context::resource::check_atomic_width(self.target, ty.bits())?;
        let is_shared = pointer.ty() == self.view.pointer(GROUPSHARED_SPACE);
        Ok(is_shared && ty.is_int() && ty.bits() >= 32 && self.points_to(pointer, ty))
    }

    fn call(&mut self, call: Value<'a>, callee: Value<'a>, stage: Stage) -> Fallible {
        let function = callee
            .as_function()
            .filter(|f| f.is_declaration() && f.function_type() == call.called_type());
        let function = function.ok_or_else(|| error!("DXIL cannot hold this call"))?;
        let Some(op) = called_op(call) else {
            let is_ours = function.name_starts_with(b"dx.") || function.name_starts_with(b"llvm.");
            let is_passed = |value: &Value<'a>| {
                self.is_passed(value.ty())
                    && (is_plain(*value) || value.kind() == ValueKind::Aggregate)
            };
            let is_typed = call.arguments().iter().all(is_passed)
                && (call.ty().is_void() || self.is_passed(call.ty()));
            return ensure(self.target.is_library() && is_typed && !is_ours, "this call");
        };
        if self.checked_ops.insert((op.code, function, stage)) {
            self.declaration(op, function, stage)?;
        }
        operands::check(call, op, self.target, self.resources, &self.handles)
    }

    fn declaration(&self, op: &Op, function: Function<'a>, stage: Stage) -> Fallible {
        let overload = op_calls::overload_of(self.view, op.family, function.function_type())
            .unwrap_or(self.view.void());
        op_calls::check(op, self.target, stage, overload).map_err(|refusal| {
            error!("`{}` is refused: {}", op.name, refusal.reason).help(refusal.help)
        })?;
        if !op.stages_known_to(self.target.validator).has(stage) {
            return Err(error!(
                "validator 1.{} refuses `{}` in a {} function",
                self.target.validator,
                op.name,
                stage.name()
            )
            .help("state version 1.8 or later in `!dx.valver`"));
        }
        let is_legal = !overload.is_number() || self.target.has_type(overload);
        let is_declared = function.function_type()
            == op_calls::function_type(self.view, op.family, overload)
            && function.name() == op_calls::function_name(op.family, overload);
        ensure(is_legal && is_declared, "this declaration of an op")
    }
}

fn check_index(root: Value<'_>, index: i64) -> Fallible {
    if index < 0 && root.kind() == ValueKind::Argument {
        return Err(error!("an export cannot reach memory before its pointer parameter")
            .help("pass a pointer to the start of the array, and an index"));
    }
    let length = match declared_type(root).map(Type::kind) {
        None | Some(TypeKind::Array(_, 0)) => u64::MAX,
        Some(TypeKind::Array(_, length)) => length,
        Some(_) => 1,
    };
    ensure(
        u64::try_from(index).is_ok_and(|index| index < length),
        "a constant index outside its array",
    )
}

fn is_plain(value: Value<'_>) -> bool {
    matches!(value.kind(), ValueKind::Instruction | ValueKind::Argument | ValueKind::Data)
}
