//! Our own verifier. In a module that passes:
//! - every value is a scalar that the target has, but for what ops give and libraries pass;
//! - every call is to an op of the table, as the table declares it, or to a library's import;
//! - every handle comes straight from a declared resource;
//! - every pointer is a flat variable, or one GEP into it;
//! - every loop has one entry and some exit, and the stated flags are those of the code.

use dxil_writer::flags::Flags;
use dxil_writer::shader::{Kind, Stage};

use crate::diagnostic::{Diagnostics, Fallible, error};
use crate::dxil::flags::{self, Handles, Usage};
use crate::dxil::metadata::{self, Declared, EntryPoint};
use crate::dxil::ops::{self, Op};
use crate::dxil::root_signature;
use crate::dxil::signature::Slot;
use crate::ir::{
    CastOp, Function, Global, Inst, Map, Predicate, Set, Type, TypeKind, Value, ValueKind, View,
};
use crate::limits;
use crate::memory::{self, NATIVE_OPS};
use crate::normalize::check::check_compute_entry;
use crate::target::{GROUPSHARED_SPACE, Target};

/// A module that has passed, with what was learnt of it.
pub struct Verified<'a> {
    pub view: View<'a>,
    pub target: Target,
    pub resources: Vec<Declared<'a>>,
    pub entries: Vec<EntryPoint<'a>>,
    pub usage: Usage<'a>,
    pub groupshared_bytes: u64,
}

pub fn verify(view: View<'_>) -> Result<Verified<'_>, Diagnostics> {
    let target = Target::of(view)?;
    let (resources, (entries, flags)) =
        (metadata::read_resources(view)?, metadata::read_program(view, target)?);
    let is_single =
        entries.len() == 1 && view.definitions().count() == 1 && target.stage == Stage::Compute;
    if view.named_metadata(metadata::ENTRY_POINTS).is_empty() || !(is_single || target.is_library())
    {
        let help = "name no passes, or end them with `dxil-pipeline`";
        return Err(error!("the module is not lowered to a DXIL compute shader or library")
            .help(help)
            .into());
    }
    for EntryPoint { function, stage, entry } in &entries {
        check_compute_entry(*function, *stage, entry, target)
            .map_err(|error| error.within(*function))?;
    }
    let mut verifier = Verifier {
        view,
        target,
        resources: &resources,
        handles: Handles::new(&resources),
        symbols: resources.iter().map(|resource| *resource.symbol).collect(),
        checked_ops: Set::default(),
        parameter_cells: Map::default(),
    };
    Diagnostics::check(view.globals().filter_map(|global| verifier.global(global).err()))?;
    for function in view.definitions() {
        let stage = entries
            .iter()
            .find(|entry| entry.function == function)
            .map_or(target.stage, |entry| entry.stage);
        verifier.function(function).map_err(|error| error.within(function))?;
        let check = |instruction| {
            verifier.instruction(instruction, stage).err().map(|error| error.on(instruction))
        };
        Diagnostics::check(function.instructions().filter_map(check))?;
    }
    let groupshared_bytes = check_groupshared_size(view, &entries)?;
    check_stated_versions(view, target)?;
    let usage = flags::analyze(view, target, &resources);
    if usage.module != flags {
        return Err(error!(
            "the module states the flags {:#x}, but its code needs {:#x}",
            flags.0, usage.module.0
        )
        .into());
    }
    for EntryPoint { function, entry, .. } in &entries {
        let needs = &usage.functions[function];
        let [x, y, z] = entry.threads;
        let makes_quads = (x % 2 == 0 && y % 2 == 0) || (x % 4 == 0 && y * z == 1);
        if needs.flags.has(Flags::USES_DERIVATIVES) && !makes_quads {
            return Err(error!(
                "a derivative needs whole quads, which a group of {x} by {y} by {z} threads lacks"
            )
            .within(*function)
            .help("make numthreads even in X and Y, or a multiple of 4 in X alone")
            .into());
        }
    }
    for (function, signature) in root_signature::read_all(view)? {
        let used = usage.functions.get(&function).into_iter().flat_map(|needs| &needs.resources);
        let errors =
            root_signature::check_bindings(&signature, used.map(|&at| &resources[at].facts));
        Diagnostics::check(errors.into_iter().map(|error| error.within(function)))?;
    }
    Ok(Verified { view, target, resources, entries, usage, groupshared_bytes })
}

/// Each entry point has the limit to itself. Gives the most that one needs.
fn check_groupshared_size<'a>(view: View<'a>, entries: &[EntryPoint<'a>]) -> Fallible<u64> {
    let mut sizes = Map::<Function<'a>, u64>::default();
    for global in view.globals().filter(|global| global.address_space() == GROUPSHARED_SPACE) {
        let is_direct = |user: &Value<'a>| user.is_instruction();
        let users = global
            .users()
            .into_iter()
            .flat_map(|it| if is_direct(&it) { vec![it] } else { it.users() });
        for function in users.filter_map(Value::function).collect::<Set<_>>() {
            *sizes.entry(function).or_default() += view.size_of(global.value_type());
        }
    }
    let size_of = |function| sizes.get(&function).copied().unwrap_or(0);
    for function in view.definitions() {
        limits::GROUPSHARED_BYTES
            .check(size_of(function))
            .map_err(|error| error.within(function))?;
    }
    Ok(entries.iter().map(|entry| size_of(entry.function)).max().unwrap_or(0))
}

/// The container's header comes from the triple, and the validator compares the metadata with it.
fn check_stated_versions(view: View<'_>, target: Target) -> Fallible {
    for (name, node) in metadata::version_lists(view, target) {
        if view.named_metadata(name) != [node] {
            let name = name.to_string_lossy();
            return Err(error!("`!{name}` does not fit the triple `{}`", view.triple())
                .help("a lowered module cannot change its target; compile its source again"));
        }
    }
    Ok(())
}

fn ensure(condition: bool, what: &str) -> Fallible {
    if condition { Ok(()) } else { Err(error!("DXIL cannot hold {what}")) }
}

/// The type of an array's elements; any other type is its own.
pub fn cell_of(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Array(element, _) = ty.kind() { element } else { ty }
}

struct Verifier<'a, 'b> {
    view: View<'a>,
    target: Target,
    resources: &'b [Declared<'a>],
    handles: Handles<'a>,
    symbols: Set<Value<'a>>,
    checked_ops: Set<(u32, Function<'a>, u32)>,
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
        let signature = function.signature();
        let is_parameter = |ty: Type<'a>| self.is_passed(ty) || ty == self.view.pointer(0);
        let is_result = signature.result().is_void() || self.is_passed(signature.result());
        ensure(
            is_result && signature.parameters().into_iter().all(is_parameter),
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
                && lane.as_u32().is_some_and(|at| at < vector.ty().lanes())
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
                let is_given = Op::of_call(whole).is_some()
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
                let is_whole = base.kind() == ValueKind::Argument
                    || memory::declared_type(base) == Some(array);
                is_indexed
                    && is_whole
                    && matches!(array.kind(), TypeKind::Array(..))
                    && self.holds(base, cell_of(array))
            }
            Inst::Load(pointer) => !instruction.is_atomic() && self.points_to(pointer, ty),
            Inst::Store { value, pointer } => {
                let is_symbol = self.symbols.contains(&memory::root_of(pointer));
                is_scalar(value)
                    && !instruction.is_atomic()
                    && !is_symbol
                    && self.points_to(pointer, value.ty())
            }
            Inst::AtomicRmw { op, pointer, value } => {
                NATIVE_OPS.contains(&op) && is_scalar(value) && self.is_atomic(pointer, ty)?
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
        match memory::declared_type(root) {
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
            _ => memory::constant_cell(self.view, pointer).is_some_and(|(root, index)| {
                self.holds(root, cell) && check_index(root, index).is_ok()
            }),
        }
    }

    fn is_atomic(&mut self, pointer: Value<'a>, ty: Type<'a>) -> Fallible<bool> {
        crate::dxil::resource::check_atomic_width(self.target, ty.bits())?;
        let is_shared = pointer.ty() == self.view.pointer(GROUPSHARED_SPACE);
        Ok(is_shared && ty.is_int() && ty.bits() >= 32 && self.points_to(pointer, ty))
    }

    fn call(&mut self, call: Value<'a>, callee: Value<'a>, stage: Stage) -> Fallible {
        let function = callee
            .as_function()
            .filter(|f| f.is_declaration() && f.signature() == call.called_type());
        let function = function.ok_or_else(|| error!("DXIL cannot hold this call"))?;
        let Some(op) = Op::of_call(call) else {
            let is_ours = function.name_starts_with(b"dx.") || function.name_starts_with(b"llvm.");
            let is_passed = |value: &Value<'a>| {
                self.is_passed(value.ty())
                    && (is_plain(*value) || value.kind() == ValueKind::Aggregate)
            };
            let is_typed = call.arguments().iter().all(is_passed)
                && (call.ty().is_void() || self.is_passed(call.ty()));
            return ensure(self.target.is_library() && is_typed && !is_ours, "this call");
        };
        if self.checked_ops.insert((op.code, function, stage as u32)) {
            self.declaration(op, function, stage)?;
        }
        let arguments = call.arguments();
        for (&slot, &argument) in op.class.parameters.iter().zip(arguments.iter().skip(1)) {
            match slot {
                Slot::Handle => ensure(
                    self.handles.resource(argument).is_some(),
                    "a handle that does not come straight from its binding",
                )?,
                Slot::Int(8) => ensure(argument.as_int().is_some(), "a mode that is no constant")?,
                _ => ensure(argument.kind() != ValueKind::Expression, "a constant expression")?,
            }
        }
        let accessed = || Some(&self.resources[self.handles.resource(*arguments.get(1)?)?]);
        match accessed() {
            Some(buffer) if op.code == ops::LOAD_ROW => {
                let is_inside =
                    arguments[2].as_int().is_none_or(|row| 16 * row < buffer.size.into());
                ensure(
                    buffer.facts.kind == Kind::CBUFFER && is_inside,
                    "a load beyond the end of a constant buffer",
                )
            }
            _ => Ok(()),
        }
    }

    fn declaration(&self, op: &Op, function: Function<'a>, stage: Stage) -> Fallible {
        let overload =
            op.class.overload_of(self.view, function.signature()).unwrap_or(self.view.void());
        op.check(self.target, stage, overload).map_err(|refusal| {
            error!("`{}` is refused: {}", op.name, refusal.reason).help(refusal.help)
        })?;
        if op.stages_known_to(self.target.validator) & stage.bit() == 0 {
            return Err(error!(
                "validator 1.{} refuses `{}` in a {} function",
                self.target.validator,
                op.name,
                stage.name()
            )
            .help("state version 1.8 or later in `!dx.valver`"));
        }
        let is_legal = !overload.is_number() || self.target.has_type(overload);
        let is_declared = function.signature() == op.class.signature(self.view, overload)
            && function.name() == op.class.function_name(overload);
        ensure(is_legal && is_declared, "this declaration of an op")
    }
}

fn check_index(root: Value<'_>, index: i64) -> Fallible {
    if index < 0 && root.kind() == ValueKind::Argument {
        return Err(error!("an export cannot reach memory before its pointer parameter")
            .help("pass a pointer to the start of the array, and an index"));
    }
    let length = match memory::declared_type(root).map(Type::kind) {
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
