//! What the final code needs from the hardware, computed as Microsoft's validator computes it.

use dxil::ops::{Opcode, barrier};
use dxil::{Class, Flags, FunctionUsage, Resource, ResourceFlags, Stage, Stages};

use crate::context::metadata::Described;
use crate::context::op_calls::called_op;
use crate::context::target::{GROUPSHARED_SPACE, Target, is_entry};
use crate::ir::pointers::root_of;
use crate::ir::prelude::*;
use crate::ir::{
    BinaryOp, CastOp, Function, Inst, Map, OrderedMap, Set, Type, TypeKind, Value, View,
};

pub type Functions<'a> = OrderedMap<Function<'a>, FunctionUsage>;

/// Finds the declared resource behind a lowered handle.
pub struct Handles<'a>(Map<Origin<'a>, usize>);

#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    Id { class: u32, id: u32 },
    Register { class: u32, space: u32, lower: u32 },
    Symbol(Value<'a>),
}

impl<'a> Handles<'a> {
    pub fn new(described: &Described<'a>) -> Self {
        let origins =
            described.program.resources.iter().enumerate().flat_map(|(position, resource)| {
                let binding = resource.binding;
                let (class, space, lower) = (binding.class as u32, binding.space, binding.lower);
                let (id, symbol) = (resource.id, *described.symbols[position]);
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
        let origin = match called_op(handle)?.code {
            Opcode::AnnotateHandle => {
                let is_plain = |inner: &Value<'a>| {
                    called_op(*inner).is_some_and(|op| op.code != Opcode::AnnotateHandle)
                };
                return self.resource(argument(1).filter(is_plain)?);
            }
            Opcode::CreateHandle => {
                Origin::Id { class: argument(1)?.as_u32()?, id: argument(2)?.as_u32()? }
            }
            Opcode::CreateHandleFromBinding => {
                let field = |index| argument(1)?.member(index)?.as_u32();
                Origin::Register { class: field(3)?, space: field(2)?, lower: field(0)? }
            }
            Opcode::CreateHandleForLib => match argument(1)?.inst() {
                Inst::Load(pointer) => Origin::Symbol(root_of(pointer)),
                _ => return None,
            },
            _ => return None,
        };
        self.0.get(&origin).copied()
    }
}

/// Gives the flags of the module, and what each function needs.
pub fn analyze<'a>(
    view: View<'a>,
    target: Target,
    described: &Described<'a>,
) -> (Flags, Functions<'a>) {
    let resources = &described.program.resources;
    let is_optnone = |f: Function<'a>| is_entry(f) && f.has_attribute("optnone");
    let is_unoptimized =
        view.has_module_flag("dx.disable_optimizations") || view.definitions().any(is_optnone);
    let options = Flags::NATIVE_LOW_PRECISION.when(target.native_16_bit)
        | Flags::DISABLE_OPTIMIZATIONS.when(is_unoptimized)
        | Flags::ALL_RESOURCES_BOUND.when(view.has_module_flag("dx.allresourcesbound"));
    let promises_no_alias = target.model >= 7 && !view.has_module_flag("dx.resmayalias");
    let is_uav = |resource: &Resource| resource.binding.class == Class::Uav;

    let handles = Handles::new(described);
    let mut functions = OrderedMap::default();
    for function in view.definitions() {
        let mut needs = FunctionUsage {
            name: function.name_bytes(),
            flags: options,
            ..FunctionUsage::default()
        };
        for instruction in function.instructions() {
            add_instruction(&mut needs, instruction, target, resources, &handles);
        }
        needs.resources.sort_unstable();
        needs.resources.dedup();
        needs.imports.sort();
        needs.imports.dedup();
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
    add_groupshared_bytes(view, &mut functions);

    let of_code = functions.values().fold(options, |all, needs| all | needs.flags).for_module();
    (of_code | of_resources(target, resources), functions)
}

fn add_callees<'a>(functions: &mut Functions<'a>) {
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

fn add_groupshared_bytes<'a>(view: View<'a>, functions: &mut Functions<'a>) {
    for variable in view.globals().filter(|global| global.address_space() == GROUPSHARED_SPACE) {
        let in_code =
            |user: Value<'a>| if user.is_instruction() { vec![user] } else { user.users() };
        let users: Set<_> =
            variable.users().into_iter().flat_map(in_code).filter_map(Value::function).collect();
        users.iter().for_each(|user| {
            functions[user].groupshared_bytes += view.size_of(variable.value_type())
        });
    }
}

fn add_instruction<'a>(
    needs: &mut FunctionUsage,
    instruction: Value<'a>,
    target: Target,
    resources: &[Resource],
    handles: &Handles<'a>,
) {
    let (inst, op) = (instruction.inst(), called_op(instruction));
    let is_ignored_call = matches!(inst, Inst::Call(_)) && op.is_none();
    if is_ignored_call {
        needs.imports.extend(instruction.called_function().map(|callee| callee.name_bytes()));
    }
    if is_ignored_call || matches!(inst, Inst::ExtractElement { .. } | Inst::InsertElement { .. }) {
        return;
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
        _ => {}
    }
    let Some(op) = op else { return };
    needs.flags |= op.sets;
    needs.barred_stages |= Stages::EVERY - op.stages_known_to(target.validator);
    let accessed = || Some(&resources[handles.resource(instruction.operands().nth(1)?)?]);
    match op.code {
        Opcode::CreateHandle | Opcode::CreateHandleForLib | Opcode::AnnotateHandle => {
            needs.resources.extend(handles.resource(instruction));
            if op.code == Opcode::AnnotateHandle && target.validator == 6 {
                needs.model = needs.model.max(op.since);
            }
        }
        Opcode::RawBufferLoad | Opcode::RawBufferStore | Opcode::CreateHandleFromBinding => {}
        Opcode::BufferLoad => {
            let has_formats = |r: &Resource| {
                let has_several = r.kind.is_typed() && r.components > 1;
                r.binding.class == Class::Uav && (has_several || target.validator == 0)
            };
            needs.flags |= Flags::TYPED_UAV_LOAD_FORMATS.when(accessed().is_some_and(has_formats));
        }
        Opcode::AtomicBinOp | Opcode::AtomicCompareExchange if types.intersects(Flags::INT64) => {
            needs.flags |=
                Flags::ATOMIC64_TYPED.when(accessed().is_some_and(|r| r.kind.is_typed()));
            needs.model = needs.model.max(6);
        }
        Opcode::Barrier if instruction.operand(1).as_u32() != Some(barrier::DEVICE) => {
            needs.flags |= Flags::REQUIRES_GROUP;
            if target.validator >= 5 {
                needs.barred_stages |= Stages::EVERY - Stages::WITH_GROUPS - Stage::Library.alone();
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
        _ => Flags::empty(),
    }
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
