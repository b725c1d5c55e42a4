//! The rules for the types, variables and instructions that DXIL has. A module that breaks one can
//! be legalized, which is not so for the verifier's other rules.

use dxil::Stage;
use dxil::ops::{Effects, Shape};

use super::ensure;
use crate::context::metadata::Described;
use crate::context::op_calls::{self, NATIVE_ATOMICS, called_op, is_op_function, is_opaque};
use crate::context::pointees::{Pointees, indexes_open_array, of_gep};
use crate::context::target::{GROUPSHARED_SPACE, HELPER_VARIABLE, NODE_RECORD_SPACE, Target};
use crate::diagnostic::{Diagnostics, Fallible, Outcome, error};
use crate::ir::pointers::{cell_of, root_of, users_in_code};
use crate::ir::prelude::*;
use crate::ir::{
    CastOp, Function, Global, Inst, Predicate, Set, Type, TypeKind, Value, ValueKind, View,
};
use crate::normalize::constructors;

pub fn check<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Outcome {
    ensure(
        described.symbols.iter().all(|symbol| is_writable_type(symbol.ty)),
        "the type of a resource's symbol",
    )?;
    let symbols = described
        .symbols
        .iter()
        .filter(|_| target.is_library())
        .filter_map(|symbol| Some(*symbol.global?))
        .collect();
    let mut form =
        Form { view, target, symbols, pointees: Pointees::new(view, target.native_16_bit) };
    let constructors = constructors::list(view, constructors::CONSTRUCTORS)?;
    let is_constructor =
        |it: &Function<'a>| target.is_library() && it.function_type() == view.void().function(&[]);
    ensure(
        constructors.iter().all(is_constructor) && view.global(constructors::DESTRUCTORS).is_none(),
        "these constructors or destructors",
    )?;
    Diagnostics::check(view.globals().filter_map(|global| form.global(global).err()))?;
    for function in view.functions().filter(|it| !it.is_declaration() || it.is_used()) {
        form.function(function).map_err(|error| error.within(function))?;
        let check =
            |instruction| form.instruction(instruction).err().map(|error| error.on(instruction));
        Diagnostics::check(function.instructions().filter_map(check))?;
    }
    Ok(())
}

struct Form<'a> {
    view: View<'a>,
    target: Target,
    symbols: Set<Value<'a>>,
    pointees: Pointees<'a>,
}

impl<'a> Form<'a> {
    /// Whether instructions compute with values of this type.
    fn is_computed(&self, ty: Type<'a>) -> bool {
        self.target.has_type(if self.target.model >= 9 && ty.lane_count() > 1 {
            ty.scalar()
        } else {
            ty
        })
    }

    /// Whether values of this type may be built, taken apart and passed on.
    fn is_moved(&self, ty: Type<'a>) -> bool {
        let moves_vectors =
            matches!(self.target.stage, Stage::Library | Stage::Mesh | Stage::Amplification);
        self.is_computed(ty) || (moves_vectors && self.target.has_type(ty.scalar()))
    }

    /// Whether a variable may have this type.
    fn is_stored(&self, ty: Type<'a>) -> bool {
        !matches!(cell_of(ty).kind(), TypeKind::Array(..)) && ty.is_sized() && self.is_member(ty)
    }

    fn is_member(&self, ty: Type<'a>) -> bool {
        match ty.kind() {
            TypeKind::Array(element, _) => self.is_member(element),
            TypeKind::Struct => match ty.struct_name() {
                Some(name) if name.starts_with(b"dx.") => {
                    is_opaque(ty) && (name == b"dx.types.Handle" || name == b"dx.types.HitObject")
                }
                _ => ty.members().all(|field| self.is_member(field)),
            },
            _ => {
                (ty.bits() > 1 || (self.target.computes_as_direct3d && ty.is_int()))
                    && (self.is_computed(ty) || (self.target.is_library() && self.is_moved(ty)))
            }
        }
    }

    /// Whether a function may take or give this type by value.
    fn is_passed(&self, ty: Type<'a>) -> bool {
        self.is_moved(ty) || is_opaque(ty) || (self.target.is_library() && self.is_stored(ty))
    }

    fn global(&self, global: Global<'a>) -> Fallible {
        let (ty, contents) = (global.value_type(), global.initializer());
        let is_legal = match global.address_space() {
            _ if self.symbols.contains(&global) => is_writable_type(ty) && contents.is_none(),
            _ if users_in_code(*global).is_empty() => true,
            _ if ty.contains(&|ty| ty.is_int() && ty.bits() == 1) => false,
            // DXC leaves zeros there by chance, so they ask for no code.
            GROUPSHARED_SPACE => {
                let is_idle = |it: Value<'a>| {
                    it.is_undefined() || (self.target.computes_as_direct3d && it.is_zero())
                };
                self.is_stored(ty) && contents.is_none_or(is_idle)
            }
            0 if self.target.is_library() && global.name() == HELPER_VARIABLE => {
                ty == self.view.i32()
            }
            0 => self.is_stored(ty) && contents.is_some_and(is_data),
            _ => false,
        };
        ensure(is_legal, "this global variable").map_err(|error| error.on(*global))
    }

    fn function(&mut self, function: Function<'a>) -> Fallible {
        if is_op_function(function) || function.has_reserved_name() {
            return ensure(function.is_declaration(), "a body for a function of this name");
        }
        let (ty, is_library) = (function.function_type(), self.target.is_library());
        let pointees: Vec<_> = function
            .parameters()
            .map(|it| it.ty().is_pointer().then(|| self.pointees.of(it)))
            .collect();
        let is_parameter =
            |(index, (ty, pointee)): (u32, (Type<'a>, &Option<Option<Type<'a>>>))| match *pointee {
                Some(pointee) => {
                    let is_typed =
                        !function.is_declaration() || function.by_reference_type(index).is_some();
                    let is_allowed = |it: Type<'a>| {
                        is_writable_type(it)
                            && (is_library || !it.contains(&|ty| ty.kind() == TypeKind::Struct))
                    };
                    is_typed
                        && function.by_value_type(index).is_none()
                        && ty == self.view.pointer(0)
                        && pointee.is_some_and(is_allowed)
                }
                None => self.is_passed(ty),
            };
        let is_result = ty.result().is_void() || self.is_passed(ty.result());
        let are_parameters =
            (0..).zip(ty.parameters().into_iter().zip(&pointees)).all(is_parameter);
        ensure(is_result && are_parameters && !ty.is_variadic(), "a function of this type")?;
        let flow = function.flow();
        ensure(!flow.is_irreducible, "a loop with several entries")?;
        ensure(
            !flow.blocks.values().any(|block| block.heads_endless_loop),
            "a loop that never ends",
        )?;
        ensure(
            flow.blocks.len().max(1) >= function.blocks().count(),
            "a block that cannot be reached",
        )
    }

    fn instruction(&mut self, instruction: Value<'a>) -> Fallible {
        let (ty, inst) = (instruction.ty(), instruction.inst());
        let is_computed = |value: Value<'a>| self.is_computed(value.ty()) && is_plain(value);
        let is_moved = |value: Value<'a>| self.is_moved(value.ty()) && is_plain(value);
        let is_lane = |vector: Value<'a>, lane: Value<'a>| match lane.as_int() {
            Some(index) => index < vector.ty().member_count() && is_computed(lane),
            None => is_computed(lane) && lane.ty() == self.view.i32(),
        };
        let is_merged = self.is_moved(ty)
            || (self.target.is_library() && op_calls::is_matrix(ty))
            || (is_opaque(ty) && ty != op_calls::type_of(self.view, Shape::Handle, ty));
        let is_legal = match inst {
            Inst::Binary(op, _, divisor) if op.is_division() && divisor.is_zero() => false,
            Inst::Compare(Predicate::Never | Predicate::Always, ..) => false,
            Inst::Cast(CastOp::BitCast, from) if from.ty().lane_count() != ty.lane_count() => false,
            Inst::Cast(CastOp::BitCast, _) if ty.bits() < 32 && !self.target.native_16_bit => false,
            Inst::Binary(..) | Inst::Compare(..) | Inst::Cast(..) => {
                self.is_computed(ty) && instruction.operands().all(is_computed)
            }
            Inst::Select(condition, yes, no) => {
                is_merged && is_computed(condition) && is_plain(yes) && is_plain(no)
            }
            Inst::Phi => {
                is_merged
                    && instruction.operands().all(|value| is_plain(value) || value.is_undefined())
            }
            Inst::Call(callee) => return self.call(instruction, callee),
            Inst::ExtractValue(whole) => {
                let is_given = called_op(whole).is_some()
                    || matches!(whole.inst(), Inst::CompareExchange { .. });
                is_given && self.is_moved(ty)
            }
            Inst::ExtractElement { vector, lane } => is_moved(vector) && is_lane(vector, lane),
            Inst::InsertElement { vector, value, lane } => {
                self.is_moved(ty)
                    && (is_plain(vector) || vector.is_undefined())
                    && is_lane(vector, lane)
                    && is_computed(value)
            }
            Inst::Shuffle(left, right) => {
                self.is_moved(ty) && is_moved(left) && (is_plain(right) || right.is_undefined())
            }
            Inst::Alloca { ty: held, .. }
                if held.kind() == TypeKind::Struct && !self.is_stored(held) =>
            {
                return Err(error!("DXIL cannot hold a variable of type `{held}` here")
                    .help("a struct that an op takes needs scalars of DXIL's own types, or arrays and structs of them"));
            }
            Inst::Alloca { ty: held, count } => {
                let is_at_start = instruction.block() == instruction.block().function().entry();
                self.is_stored(held)
                    && count.as_int() == Some(1)
                    && ty == self.view.pointer(0)
                    && is_at_start
            }
            Inst::Gep(base) => ty.is_pointer() && self.gep(instruction, base)?,
            Inst::Load(pointer) => {
                let is_symbol = self.symbols.contains(&root_of(pointer));
                let is_made_handle =
                    |user: &Value<'a>| user.is_call() || matches!(user.inst(), Inst::Store { .. });
                let is_loaded = if is_symbol {
                    ty.kind() == TypeKind::Struct && instruction.users().iter().all(is_made_handle)
                } else {
                    self.is_accessed(ty)
                };
                !instruction.is_atomic() && is_loaded && self.points_to(pointer, ty)
            }
            Inst::Store { value, pointer } => {
                let is_symbol = self.symbols.contains(&root_of(pointer));
                (is_plain(value) || value.is_undefined())
                    && self.is_accessed(value.ty())
                    && !instruction.is_atomic()
                    && !is_symbol
                    && self.points_to(pointer, value.ty())
            }
            Inst::AtomicRmw { op, pointer, value } => {
                NATIVE_ATOMICS.contains(&op)
                    && is_computed(value)
                    && self.is_atomic(instruction, pointer, ty)?
            }
            Inst::CompareExchange { pointer, expected, new } => {
                is_computed(expected)
                    && is_computed(new)
                    && self.is_atomic(instruction, pointer, new.ty())?
            }
            Inst::Return(value) => value.is_none_or(is_plain),
            Inst::Branch(condition) => condition.is_none_or(is_computed),
            Inst::Switch(selector) => is_computed(selector) && selector.ty().bits() > 1,
            Inst::Unreachable => instruction
                .previous()
                .and_then(called_op)
                .is_some_and(|op| op.effects.contains(Effects::NEVER_RETURNS)),
            Inst::Intrinsic(which) => {
                return Err(error!("Unsupported intrinsic {} for DXIL lowering", which.name()));
            }
            _ => false,
        };
        ensure(is_legal, "this instruction")
    }

    fn is_accessed(&self, ty: Type<'a>) -> bool {
        self.is_stored(ty) && self.is_passed(ty)
    }

    /// A GEP must stay inside the type that its base points to.
    fn gep(&mut self, gep: Value<'a>, base: Value<'a>) -> Fallible<bool> {
        let (source, mut indices) = (gep.gep_source_type(), gep.operands().skip(1));
        let mut ty = source;
        if !indices.next().is_some_and(Value::is_zero) {
            return Ok(false);
        }
        for index in indices {
            let is_inside = |index| {
                index >= 0
                    && ((index as u64) < ty.member_count()
                        || (ty.member_count() == 0 && ty.kind() != TypeKind::Struct))
            };
            match index.as_signed() {
                Some(..0) if base.kind() == ValueKind::Argument => {
                    return Err(error!(
                        "an export cannot reach memory before its pointer parameter"
                    )
                    .help("pass a pointer to the start of the array, and an index"));
                }
                // The validator's sum wraps for this one.
                Some(-1) if self.target.computes_as_direct3d && gep.operand_count() == 3 => {}
                Some(index) => ensure(is_inside(index), "a constant index outside its array")?,
                None if index.ty() != self.view.i32() || !is_plain(index) => return Ok(false),
                None => {}
            }
            ty = ty.member(index.as_int().filter(|_| ty.kind() == TypeKind::Struct).unwrap_or(0));
        }
        let is_symbol = self.symbols.contains(&root_of(base));
        let is_own_array = indexes_open_array(gep)
            && self
                .pointees
                .of(base)
                .is_some_and(|it| cell_of(it) == cell_of(source) && it != cell_of(it));
        Ok((is_symbol || self.is_stored(of_gep(gep)))
            && (is_own_array || self.points_to(base, source)))
    }

    fn points_to(&mut self, pointer: Value<'a>, ty: Type<'a>) -> bool {
        let Target { native_16_bit, .. } = self.target;
        let is_struct = |ty: Type<'a>| cell_of(ty).kind() == TypeKind::Struct;
        let is_cast = |from: Type<'a>| {
            let is_narrow =
                [from, ty].iter().any(|&it| cell_of(it).bits() == 16 && !cell_of(it).is_vector());
            (self.target.is_library() || !(is_struct(from) || is_struct(ty)))
                && (native_16_bit || !is_narrow)
                && !is_opaque(ty)
        };
        self.pointees
            .route(pointer, ty)
            .is_some_and(|route| route.member == ty || is_cast(route.member))
    }

    /// DXIL's atomic instructions order nothing, so one that should must still get its barriers.
    fn is_atomic(&mut self, atomic: Value<'a>, pointer: Value<'a>, ty: Type<'a>) -> Fallible<bool> {
        crate::context::resource::check_atomic_width(self.target, ty.bits())?;
        let is_shared =
            matches!(pointer.ty().kind(), TypeKind::Pointer(GROUPSHARED_SPACE | NODE_RECORD_SPACE));
        let is_relaxed = atomic.releases_and_acquires() == (false, false);
        Ok(is_shared && is_relaxed && ty.is_int() && ty.bits() >= 32 && self.points_to(pointer, ty))
    }

    fn call(&mut self, call: Value<'a>, callee: Value<'a>) -> Fallible {
        let function = callee
            .as_function()
            .filter(|it| it.function_type() == call.called_type() && !call.has_bundles());
        let function = function.ok_or_else(|| error!("DXIL cannot hold this call"))?;
        let is_ours = function.name_starts_with(b"dx.") || function.has_reserved_name();
        let is_known = is_op_function(function)
            || (!is_ours && (self.target.is_library() || !function.is_declaration()));
        let mut is_argument =
            |(argument, parameter): (Value<'a>, Value<'a>)| match argument.ty().is_pointer() {
                true => self.pointees.of(parameter).is_some_and(|ty| self.points_to(argument, ty)),
                false => is_plain(argument) || argument.is_undefined(),
            };
        ensure(
            is_known && call.operands().zip(function.parameters()).all(&mut is_argument),
            "this call",
        )
    }
}

/// Whether the writer can state a type, which no instruction need be able to use.
pub fn is_writable_type(ty: Type<'_>) -> bool {
    match ty.kind() {
        _ if is_opaque(ty) => true,
        TypeKind::Array(..) | TypeKind::Vector(..) | TypeKind::Struct => {
            ty.constituents().all(is_writable_type)
        }
        TypeKind::Int(bits) => bits <= 64,
        kind => ty.is_float() && kind != TypeKind::BFloat,
    }
}

pub fn is_data(constant: Value<'_>) -> bool {
    match constant.kind() {
        ValueKind::Aggregate => constant.operands().all(is_data),
        kind => matches!(kind, ValueKind::Data | ValueKind::Undefined),
    }
}

fn is_plain(value: Value<'_>) -> bool {
    match value.kind() {
        ValueKind::Instruction | ValueKind::Argument | ValueKind::Data => true,
        kind => kind == ValueKind::Aggregate && is_data(value),
    }
}
