//! What the final code needs from the hardware, computed as Microsoft's validator computes it.

use dxil_writer::flags::Flags;
use dxil_writer::shader::{Class, Stage};

use super::metadata::Declared;
use super::ops::{self, Op};
use crate::ir::{BinaryOp, CastOp, Function, Inst, Map, OrderedMap, Type, TypeKind, Value, View};
use crate::target::{GROUPSHARED_SPACE, Target};

/// What one function needs.
#[derive(Clone, Default)]
pub struct Needs {
    pub flags: Flags,
    /// A bit for each stage that its ops rule out.
    pub barred_stages: u32,
    /// The lowest shader model 6.N for its ops, once a linker has translated what it can.
    pub model: u32,
    /// Positions in the list of declared resources.
    pub resources: Vec<usize>,
}

pub struct Usage<'a> {
    pub module: Flags,
    pub functions: OrderedMap<Function<'a>, Needs>,
}

/// Finds the declared resource behind a lowered handle.
pub struct Handles<'a>(Map<Origin<'a>, usize>);

#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    Id { class: u32, id: u32 },
    Register { class: u32, space: u32, lower: u32 },
    Symbol(Value<'a>),
}

impl<'a> Handles<'a> {
    pub fn new(resources: &[Declared<'a>]) -> Self {
        let origins = resources.iter().enumerate().flat_map(|(position, resource)| {
            let binding = resource.facts.binding;
            let (class, space, lower) = (binding.class as u32, binding.space, binding.lower);
            let (id, symbol) = (resource.facts.id, *resource.symbol);
            [
                Origin::Id { class, id },
                Origin::Register { class, space, lower },
                Origin::Symbol(symbol),
            ]
            .map(|origin| (origin, position))
        });
        Self(origins.collect())
    }

    pub fn resource(&self, handle: Value<'a>) -> Option<usize> {
        let argument = |index| handle.operands().nth(index);
        let origin = match Op::of_call(handle)?.code {
            ops::ANNOTATE_HANDLE => {
                let is_plain = |inner: &Value<'a>| {
                    Op::of_call(*inner).is_some_and(|op| op.code != ops::ANNOTATE_HANDLE)
                };
                return self.resource(argument(1).filter(is_plain)?);
            }
            ops::CREATE_HANDLE => {
                Origin::Id { class: argument(1)?.as_u32()?, id: argument(2)?.as_u32()? }
            }
            ops::HANDLE_FROM_BINDING => {
                let field = |index| argument(1)?.member(index)?.as_u32();
                Origin::Register { class: field(3)?, space: field(2)?, lower: field(0)? }
            }
            ops::HANDLE_FOR_LIBRARY => match argument(1)?.inst() {
                Inst::Load(pointer) => Origin::Symbol(crate::memory::root_of(pointer)),
                _ => return None,
            },
            _ => return None,
        };
        self.0.get(&origin).copied()
    }
}

pub fn analyze<'a>(view: View<'a>, target: Target, resources: &[Declared<'a>]) -> Usage<'a> {
    let is_optnone = |f: Function<'a>| crate::target::is_entry(f) && f.has_attribute("optnone");
    let is_unoptimized =
        view.has_module_flag("dx.disable_optimizations") || view.definitions().any(is_optnone);
    let options = Flags::NATIVE_LOW_PRECISION.when(target.native_16_bit)
        | Flags::DISABLE_OPTIMIZATIONS.when(is_unoptimized)
        | Flags::ALL_RESOURCES_BOUND.when(view.has_module_flag("dx.allresourcesbound"));
    let promises_no_alias = target.model >= 7 && !view.has_module_flag("dx.resmayalias");
    let is_uav = |resource: &Declared<'a>| resource.facts.binding.class == Class::Uav;

    let handles = Handles::new(resources);
    let mut functions = OrderedMap::default();
    for function in view.definitions() {
        let mut needs = Needs { flags: options, ..Needs::default() };
        for instruction in function.instructions() {
            add_instruction(&mut needs, instruction, target, resources, &handles);
        }
        needs.resources.sort_unstable();
        needs.resources.dedup();
        let has_uav = match target.validator {
            8.. => needs.resources.iter().any(|&position| is_uav(&resources[position])),
            _ => resources.iter().any(is_uav),
        };
        needs.flags |= Flags::RESOURCES_DO_NOT_ALIAS.when(promises_no_alias && has_uav);
        if target.validator < 8 {
            needs.flags = needs.flags.for_module();
        }
        functions.insert(function, needs);
    }
    add_callees(&mut functions);

    let of_code = functions.values().fold(options, |all, needs| all | needs.flags).for_module();
    Usage { module: of_code | of_resources(target, resources), functions }
}

fn add_callees<'a>(functions: &mut OrderedMap<Function<'a>, Needs>) {
    let mut changed: Vec<_> = functions.keys().copied().collect();
    while let Some(callee) = changed.pop() {
        let flags = functions[&callee].flags;
        for caller in callee.calls().into_iter().filter_map(Value::function) {
            let known = &mut functions[&caller].flags;
            if *known | flags != *known {
                *known |= flags;
                changed.push(caller);
            }
        }
    }
}

fn add_instruction<'a>(
    needs: &mut Needs,
    instruction: Value<'a>,
    target: Target,
    resources: &[Declared<'a>],
    handles: &Handles<'a>,
) {
    let (inst, op) = (instruction.inst(), Op::of_call(instruction));
    let is_ignored_call = matches!(inst, Inst::Call(_)) && op.is_none();
    if is_ignored_call || matches!(inst, Inst::ExtractElement { .. } | Inst::InsertElement { .. }) {
        return;
    }
    let types =
        instruction.operands().fold(of_type(instruction.ty()), |all, v| all | of_type(v.ty()));
    needs.flags |= types;
    match inst {
        Inst::Binary(BinaryOp::FDiv, ..)
        | Inst::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi, _) => {
            needs.flags |= Flags::DOUBLE_EXTENSIONS.when(types.has(Flags::DOUBLES));
        }
        Inst::AtomicRmw { .. } | Inst::CompareExchange { .. } => {
            needs.flags |= Flags::ATOMIC64_GROUPSHARED.when(types.has(Flags::INT64));
        }
        _ => {}
    }
    let Some(op) = op else { return };
    needs.flags |= op.sets;
    needs.barred_stages |= !op.stages_known_to(target.validator);
    let accessed = || Some(&resources[handles.resource(instruction.operands().nth(1)?)?]);
    match op.code {
        ops::CREATE_HANDLE | ops::HANDLE_FOR_LIBRARY | ops::ANNOTATE_HANDLE => {
            needs.resources.extend(handles.resource(instruction));
            if op.code == ops::ANNOTATE_HANDLE && target.validator == 6 {
                needs.model = needs.model.max(op.since);
            }
        }
        ops::RAW_LOAD | ops::RAW_STORE | ops::HANDLE_FROM_BINDING => {}
        ops::BUFFER_LOAD => {
            let has_formats = |r: &Declared<'a>| {
                let has_several = r.facts.kind.is_typed() && r.components() > 1;
                r.facts.binding.class == Class::Uav && (has_several || target.validator == 0)
            };
            needs.flags |= Flags::TYPED_UAV_LOAD_FORMATS.when(accessed().is_some_and(has_formats));
        }
        ops::ATOMIC_BIN_OP | ops::ATOMIC_COMPARE_EXCHANGE if types.has(Flags::INT64) => {
            needs.flags |=
                Flags::ATOMIC64_TYPED.when(accessed().is_some_and(|r| r.facts.kind.is_typed()));
            needs.model = needs.model.max(6);
        }
        ops::BARRIER if instruction.operand(1).as_u32() != Some(ops::DEVICE_FENCE) => {
            needs.flags |= Flags::REQUIRES_GROUP;
            if target.validator >= 5 {
                needs.barred_stages |= !(ops::GROUP_STAGES | Stage::Library.bit());
            }
        }
        _ => needs.model = needs.model.max(op.since),
    }
}

fn of_type(ty: Type<'_>) -> Flags {
    match ty.kind() {
        TypeKind::Double => Flags::DOUBLES,
        TypeKind::Half | TypeKind::Int(16) => Flags::LOW_PRECISION_PRESENT,
        TypeKind::Int(64) => Flags::INT64,
        TypeKind::Pointer(GROUPSHARED_SPACE) => Flags::REQUIRES_GROUP,
        _ => Flags::NONE,
    }
}

fn of_resources(target: Target, resources: &[Declared<'_>]) -> Flags {
    let all = resources.iter().map(|resource| &resource.facts);
    let uavs = all.clone().filter(|resource| resource.binding.class == Class::Uav);
    let slots = |count: u32| if target.validator >= 6 { u64::from(count) } else { 1 };
    let slots: u64 = uavs.clone().map(|uav| slots(uav.binding.count)).sum();
    let is_unusual_stage = match target.stage {
        Stage::Compute | Stage::Pixel => false,
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        _ => target.validator < 8,
    };
    Flags::RAW_AND_STRUCTURED_BUFFERS.when(all.clone().any(|r| r.kind.is_raw_or_structured()))
        | Flags::ROVS.when(uavs.clone().any(|uav| uav.rasterizer_ordered))
        | Flags::MANY_UAVS.when(slots > 8)
        | Flags::UAVS_AT_EVERY_STAGE.when(slots > 0 && is_unusual_stage)
}
