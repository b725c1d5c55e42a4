//! What the final code needs from the hardware, computed as Microsoft's validator computes it.
//! Where that differs from what the flags' names suggest, the validator's way is the one that counts.

use dxil::ops::{Op, Opcode, Role, barrier};
use dxil::signature::{Semantic, Side};
use dxil::subobject::Subobject;
use dxil::{
    Class, Entry, Flags, FunctionUsage, Properties, Resource, ResourceFlags, Stage, Stages,
};

use crate::context::Target;
use crate::context::handles::{Handles, without_annotations};
use crate::context::metadata::Described;
use crate::context::op_calls::{called_op, calls_to_ops};
use crate::context::pointees::Pointees;
use crate::context::target::{
    ALL_RESOURCES_BOUND_FLAG, DISABLE_OPTIMIZATIONS_FLAG, GROUPSHARED_SPACE,
    RESOURCES_MAY_ALIAS_FLAG, is_entry,
};
use crate::ir::pointers::{root_of, users_in_code};
use crate::ir::prelude::*;
use crate::ir::{
    BinaryOp, CastOp, Function, Inst, Map, OrderedMap, OrderedSet, Type, TypeKind, Value, View,
};

pub struct Usage<'a> {
    /// The module's.
    pub flags: Flags,
    pub functions: OrderedMap<Function<'a>, FunctionUsage>,
    /// The positions of the resources that have atomic operations of 64 bits.
    pub with_wide_atomics: Vec<usize>,
    pub groupshared_bytes: u64,
}

/// The order of the blocks that the validator will see.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// The module's own, since it has been read from the container that is checked.
    AsRead,
    AsWritten,
}

pub fn analyze<'a>(
    view: View<'a>,
    target: Target,
    described: &Described<'a>,
    order: Order,
) -> Usage<'a> {
    let program = &described.program;
    let is_optnone = |f: Function<'a>| is_entry(f) && f.has_attribute("optnone");
    let is_unoptimized =
        view.has_module_flag(DISABLE_OPTIMIZATIONS_FLAG) || view.definitions().any(is_optnone);
    let options = Flags::NATIVE_LOW_PRECISION.when(target.native_16_bit)
        | Flags::DISABLE_OPTIMIZATIONS.when(is_unoptimized)
        | Flags::ALL_RESOURCES_BOUND.when(view.has_module_flag(ALL_RESOURCES_BOUND_FLAG));
    let entries: Map<_, _> = described.entries().collect();
    let mut scan =
        Scan { target, described, handles: Handles::new(described), with_wide_atomics: Vec::new() };
    let is_order_dependent =
        |op: &Op| matches!(op.code, Opcode::SampleCmpGrad | Opcode::SampleCmpBias);
    let reorders = order == Order::AsWritten && !calls_to_ops(view, is_order_dependent).is_empty();

    let mut functions = OrderedMap::default();
    for function in view.definitions() {
        let mut needs = FunctionUsage {
            name: function.name_bytes(),
            flags: options,
            ..FunctionUsage::default()
        };
        match reorders {
            true => function
                .instructions_in_order()
                .into_iter()
                .for_each(|it| scan.instruction(&mut needs, it)),
            false => function.instructions().for_each(|it| scan.instruction(&mut needs, it)),
        }
        scan.finish(&mut needs, entries.get(&function).copied());
        functions.insert(function, needs);
    }
    if target.validator >= 8 {
        add_callees(&mut functions);
        for (function, _) in described.entries().filter(|row| is_mesh_stage(row.1.stage)) {
            let flags = &mut functions[&function].flags;
            *flags |= Flags::DERIVATIVES_IN_MESH.when(flags.contains(Flags::USES_DERIVATIVES));
        }
    }
    let groupshared_bytes = add_groupshared_bytes(view, target, &mut functions);

    let mut flags = functions.values().fold(options, |all, needs| all | needs.flags).for_module();
    flags |= of_resources(target, &program.resources) | (program.flags & Flags::CHOSEN);
    if view.has_module_flag(RESOURCES_MAY_ALIAS_FLAG) {
        // The validator takes a module without any flag for one whose resources do not alias. So
        // such a module gets the one flag that only forbids optimizations.
        let is_alone = flags == Flags::RESOURCES_DO_NOT_ALIAS;
        flags = (flags - Flags::RESOURCES_DO_NOT_ALIAS)
            | Flags::DISABLE_MATH_REFACTORING.when(is_alone);
        functions.values_mut().for_each(|needs| needs.flags -= Flags::RESOURCES_DO_NOT_ALIAS);
    }
    Usage { flags, functions, with_wide_atomics: scan.with_wide_atomics, groupshared_bytes }
}

fn is_mesh_stage(stage: Stage) -> bool {
    matches!(stage, Stage::Mesh | Stage::Amplification)
}

fn add_callees<'a>(functions: &mut OrderedMap<Function<'a>, FunctionUsage>) {
    let mut changed: Vec<_> = functions.keys().copied().collect();
    while let Some(callee) = changed.pop() {
        let FunctionUsage { flags, barred_stages, model, .. } = functions[&callee];
        for caller in callee.calls().into_iter().filter_map(Value::function) {
            let known = &mut functions[&caller];
            if !known.flags.contains(flags)
                || !known.barred_stages.contains(barred_stages)
                || known.model < model
            {
                known.flags |= flags;
                known.barred_stages |= barred_stages;
                known.model = known.model.max(model);
                changed.push(caller);
            }
        }
    }
}

/// Counts each variable for the functions that reach it. Gives the size of all that are used.
fn add_groupshared_bytes<'a>(
    view: View<'a>,
    target: Target,
    functions: &mut OrderedMap<Function<'a>, FunctionUsage>,
) -> u64 {
    let mut total = 0;
    for variable in view.globals().filter(|global| global.address_space() == GROUPSHARED_SPACE) {
        let size = Pointees::new(view, target.native_16_bit).size_in_dxil(variable.value_type());
        let mut users: OrderedSet<_> =
            users_in_code(*variable).into_iter().filter_map(Value::function).collect();
        total += if users.is_empty() { 0 } else { size };
        for index in 0.. {
            let Some(&user) = users.get_index(index) else { break };
            functions[&user].groupshared_bytes += size;
            users.extend(user.calls().into_iter().filter_map(Value::function));
        }
    }
    total
}

struct Scan<'a, 'b> {
    target: Target,
    described: &'b Described<'a>,
    handles: Handles<'a, 'b>,
    with_wide_atomics: Vec<usize>,
}

impl<'a> Scan<'a, '_> {
    fn instruction(&mut self, needs: &mut FunctionUsage, instruction: Value<'a>) {
        let (inst, op) = (instruction.inst(), called_op(instruction));
        match inst {
            Inst::Call(callee) if op.is_none() => {
                return needs.imports.extend(callee.is_declaration().then(|| callee.name_bytes()));
            }
            Inst::ExtractElement { .. } | Inst::InsertElement { .. } => return,
            _ => {}
        }
        let types =
            instruction.operands().fold(of_type(instruction.ty()), |all, v| all | of_type(v.ty()));
        needs.flags |= types;
        match inst {
            Inst::Binary(BinaryOp::FDiv, ..)
            | Inst::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi, _) => {
                needs.flags |= Flags::DOUBLE_EXTENSIONS.when(types.intersects(Flags::DOUBLES));
            }
            Inst::AtomicRmw { .. } | Inst::CompareExchange { .. } => {
                needs.flags |= Flags::ATOMIC64_GROUPSHARED.when(types.intersects(Flags::INT64));
            }
            Inst::Load(pointer) => {
                needs.resources.extend(self.handles.position_of_symbol(root_of(pointer)))
            }
            _ => {}
        }
        op.into_iter().for_each(|op| self.op(needs, instruction, op, types));
    }

    fn op(&mut self, needs: &mut FunctionUsage, call: Value<'a>, op: &Op, types: Flags) {
        use Opcode::*;
        let (validator, argument) =
            (self.target.validator, |index: usize| call.operands().nth(index));
        needs.flags |= op.sets.when(op.code != Fma || types.intersects(Flags::DOUBLES));
        needs.barred_stages |= Stages::EVERY - op.stages_known_to(validator);
        let is_translated = op.is_translated
            && !(validator == 6 && matches!(op.code, AnnotateHandle | CreateHandleFromBinding));
        needs.model = needs.model.max(if is_translated { 0 } else { op.since });
        let has_variable_offset = || {
            let operands = op.family.operands.iter().zip(call.operands().skip(1));
            operands
                .into_iter()
                .any(|(it, value)| matches!(it.role, Role::Offset(_)) && !value.is_constant())
        };
        let accessed = || self.seen_by_validator(argument(1)?);
        match op.code {
            CreateHandle | CreateHandleForLib | AnnotateHandle => {
                needs.resources.extend(self.handles.position(call));
                if let Some(uav) = self
                    .seen_by_validator(call)
                    .filter(|it| it.class() == Class::Uav && validator >= 8)
                {
                    needs.flags |= Flags::RESOURCES_DO_NOT_ALIAS
                        | Flags::WRITABLE_MSAA.when(uav.kind.is_multisampled());
                }
            }
            CreateHandleFromHeap if argument(2).is_some_and(Value::is_zero) => {
                needs.flags |= Flags::RESOURCE_HEAP
            }
            CreateHandleFromHeap => needs.flags |= Flags::SAMPLER_HEAP,
            BufferLoad | TextureLoad => {
                let has_formats = |it: Properties| {
                    it.class() == Class::Uav
                        && (validator == 0 || (it.kind.is_typed() && it.components() > 1))
                };
                needs.flags |= Flags::TYPED_UAV_LOAD_FORMATS
                    .when(accessed().is_some_and(has_formats))
                    | Flags::ADVANCED_TEXTURE_OPS.when(has_variable_offset());
            }
            AtomicBinOp | AtomicCompareExchange if types.intersects(Flags::INT64) => {
                needs.flags |=
                    Flags::ATOMIC64_TYPED.when(accessed().is_some_and(|it| it.kind.is_typed()));
                // The validator looks through only one annotation.
                let is_near = |&it: &Value<'_>| {
                    it.operands().nth(1).is_none_or(|inner| without_annotations(inner) == inner)
                };
                let position = argument(1)
                    .filter(is_near)
                    .filter(|&it| !self.is_from_array_symbol(it))
                    .and_then(|it| self.handles.position(it));
                needs.flags |= Flags::ATOMIC64_HEAP.when(position.is_none());
                needs.model = needs.model.max(6);
                self.with_wide_atomics.extend(position);
            }
            SampleLevel | SampleCmpLevelZero => {
                needs.flags |= Flags::ADVANCED_TEXTURE_OPS.when(has_variable_offset())
            }
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                let clamp = argument(op.family.operands.len());
                let is_clamped =
                    clamp.is_some_and(|it| !it.is_undefined() && it.as_float() != Some(0.0));
                needs.flags |= Flags::ADVANCED_TEXTURE_OPS.when(has_variable_offset())
                    | Flags::TILED_RESOURCES.when(is_clamped && validator >= 8);
                // The last of these ops in the function decides.
                needs.flags.set(
                    Flags::SAMPLE_CMP_GRADIENT_OR_BIAS,
                    matches!(op.code, SampleCmpBias | SampleCmpGrad),
                );
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                let barrier = BarrierNeeds::of(call, op.code);
                needs.flags |= Flags::REQUIRES_GROUP.when(barrier.group);
                if validator >= 5 {
                    needs.barred_stages |= Stages::EVERY - barrier.stages();
                    needs.model = needs.model.max(barrier.model);
                }
            }
            _ => {}
        }
    }

    fn is_from_array_symbol(&self, handle: Value<'a>) -> bool {
        let is_for_library = called_op(without_annotations(handle))
            .is_some_and(|op| op.code == Opcode::CreateHandleForLib);
        is_for_library && self.handles.is_array(handle)
    }

    /// The validator's count of flags does not look through a GEP into an array of resources.
    fn seen_by_validator(&self, handle: Value<'a>) -> Option<Properties> {
        self.handles
            .properties(handle)
            .filter(|_| without_annotations(handle) != handle || !self.is_from_array_symbol(handle))
    }

    fn finish(&self, needs: &mut FunctionUsage, entry: Option<&Entry>) {
        let (Target { validator, model, stage, .. }, program) =
            (self.target, &self.described.program);
        needs.resources.sort_unstable();
        needs.resources.dedup();
        needs.imports.sort();
        needs.imports.dedup();
        let flags = &mut needs.flags;
        *flags |= entry.map_or(Flags::empty(), |entry| of_signatures(entry, validator));
        if validator < 8 {
            let mut uavs = program.resources.iter().filter(|it| it.binding.class == Class::Uav);
            let needs_1_1 =
                validator >= 5 && program.subobjects.iter().any(Subobject::needs_raytracing_1_1);
            *flags |= Flags::RESOURCES_DO_NOT_ALIAS.when(uavs.clone().next().is_some())
                | Flags::WRITABLE_MSAA.when(uavs.any(|uav| uav.kind.is_multisampled()))
                | Flags::DERIVATIVES_IN_MESH.when(
                    is_mesh_stage(stage)
                        && entry.is_some()
                        && flags.contains(Flags::USES_DERIVATIVES),
                )
                | Flags::RAYTRACING_1_1.when(needs_1_1);
            *flags = flags.for_module();
        }
        *flags -= Flags::RESOURCES_DO_NOT_ALIAS.when(model < 7)
            | Flags::BARYCENTRICS.when(validator < 6)
            | Flags::SAMPLER_FEEDBACK.when(validator < 9);
    }
}

/// What a barrier's constants ask of the stage.
pub struct BarrierNeeds {
    pub group: bool,
    node: bool,
    reordering: bool,
    /// The shader model 6.N, once a linker has translated what it can.
    model: u32,
}

impl BarrierNeeds {
    pub fn of(call: Value<'_>, code: Opcode) -> Self {
        use barrier::{memory, semantics};
        let constant = |index| call.operands().nth(index).and_then(Value::as_u32).unwrap_or(0);
        if code == Opcode::Barrier {
            return Self {
                group: constant(1) != barrier::DEVICE,
                node: false,
                reordering: false,
                model: 0,
            };
        }
        let is_by_type = code == Opcode::BarrierByMemoryType;
        let ordered = if is_by_type && constant(1) != memory::ALL { constant(1) } else { 0 };
        let reordering =
            constant(2) & semantics::REORDER != 0 && code != Opcode::BarrierByNodeRecordHandle;
        let node = code == Opcode::BarrierByNodeRecordHandle || ordered & memory::NODE_RECORDS != 0;
        let group = ordered & memory::GROUPSHARED != 0 || constant(2) & semantics::GROUP != 0;
        // The old barrier has a mode for each other kind that does something.
        let has_old_mode = is_by_type
            && !node
            && (constant(1) & 2 != 0
                || constant(2) & 1 != 0
                || (constant(1) & 1 != 0 && constant(2) != 0));
        Self {
            group,
            node,
            reordering,
            model: if reordering {
                9
            } else if has_old_mode {
                0
            } else {
                8
            },
        }
    }

    pub fn stages(&self) -> Stages {
        Stage::Library.alone()
            | match self {
                Self { reordering: true, .. } => Stage::RayGeneration.alone(),
                Self { node: true, .. } => Stage::Node.alone(),
                Self { group: true, .. } => Stages::WITH_GROUPS,
                _ => Stages::EVERY,
            }
    }
}

fn of_type(ty: Type<'_>) -> Flags {
    match ty.kind() {
        TypeKind::Double => Flags::DOUBLES,
        TypeKind::Half | TypeKind::Int(16) => Flags::LOW_PRECISION_PRESENT,
        TypeKind::Int(64) => Flags::INT64,
        TypeKind::Pointer(GROUPSHARED_SPACE) => Flags::REQUIRES_GROUP,
        _ => Flags::empty(),
    }
}

fn of_signatures(entry: &Entry, validator: u32) -> Flags {
    use {Side::*, Stage::*};
    let has = |side, semantics: &[Semantic]| entry.signatures.has(side, semantics);
    let takes_index =
        entry.stage == Geometry || (validator >= 4 && matches!(entry.stage, Hull | Domain));
    let gives_index = matches!(entry.stage, Vertex | Hull | Domain);
    let has_index = (takes_index && has(Input, &Semantic::ARRAY_INDICES))
        || (gives_index && has(Output, &Semantic::ARRAY_INDICES));
    Flags::ARRAY_INDEX_BEFORE_RASTERIZER.when(has_index)
        | Flags::SHADING_RATE
            .when([Input, Output].into_iter().any(|side| has(side, &[Semantic::ShadingRate])))
        | Flags::BARYCENTRICS.when(has(Input, &[Semantic::Barycentrics]))
        | Flags::STENCIL_REF.when(has(Output, &[Semantic::StencilRef]))
}

fn of_resources(target: Target, resources: &[Resource]) -> Flags {
    let all = resources.iter();
    let uavs = all.clone().filter(|resource| resource.binding.class == Class::Uav);
    let slots = |count: u32| if target.validator >= 6 { u64::from(count) } else { 1 };
    let slots: u64 = uavs.clone().map(|uav| slots(uav.binding.count)).sum();
    let is_unusual_stage = match target.stage {
        Stage::Compute | Stage::Pixel => false,
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        _ => target.validator < 8,
    };
    Flags::RAW_AND_STRUCTURED_BUFFERS.when(all.clone().any(|r| r.kind.is_raw_or_structured()))
        | Flags::ROVS
            .when(uavs.clone().any(|uav| uav.flags.contains(ResourceFlags::RASTERIZER_ORDERED)))
        | Flags::MANY_UAVS.when(slots > 8)
        | Flags::UAVS_AT_EVERY_STAGE.when(slots > 0 && is_unusual_stage)
}
