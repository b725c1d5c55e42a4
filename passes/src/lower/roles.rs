//! Checks each operand of an op against the role that the table of ops gives it.

use dxil::ops::{Effects, Op, Opcode, Role, Shape, barrier};
use dxil::signature::Element;
use dxil::{Class, ComponentType, Domain, Entry, Kind, Properties, Stage, State};

use crate::context::handles::{Handles, stated_properties};
use crate::context::metadata::Described;
use crate::context::op_calls::{called_op, calls_to_ops, is_declared_as, is_opaque, overload_of};
use crate::context::{Context, Target, metadata};
use crate::diagnostic::Outcome;
use crate::ir::prelude::*;
use crate::ir::{Inst, Module, Value};
use crate::normalize::optimizer::OPTIMIZED_FLAG;

/// An operand that does not fit its role.
pub struct Fault<'a> {
    /// Counts from the opcode.
    pub position: u32,
    /// The end of a sentence.
    pub rule: String,
    /// A value that fits, where the operand makes the call's result undefined anyway.
    mend: Option<Value<'a>>,
}

/// The call has the type that its op's family declares. `entry` is the one for which it runs.
pub fn faults<'a>(
    call: Value<'a>,
    op: &Op,
    target: Target,
    handles: &Handles<'a, '_>,
    entry: Option<&Entry>,
) -> Vec<Fault<'a>> {
    let mut checker = Checker { call, op, target, handles, entry, resource: None, element: None };
    let operands = (1..).zip(op.family.operands);
    let check = |(position, operand): (u32, &dxil::ops::Operand)| {
        checker.check(operand.role, call.operand(position)).err().map(|(rule, mend)| Fault {
            position,
            rule,
            mend,
        })
    };
    operands.filter_map(check).collect()
}

/// An optimizer may turn an operand into a constant that the validator refuses although the call is
/// never reached, or its result never matters. Gives each such operand a value that is accepted.
pub fn mend(module: &mut Module, cx: &Context) -> Outcome {
    module.edit(|b| {
        let calls = calls_to_ops(**b, |_| true);
        let is_optimized = b.has_module_flag(OPTIMIZED_FLAG);
        if !is_optimized && !calls.iter().any(|call| call.operands().any(Value::is_poison)) {
            return Ok(());
        }
        let target = cx.target(**b)?;
        let described: Described<'_> = metadata::read(**b, target)?;
        let (handles, owners) = (Handles::new(&described), described.owners(**b));
        for (call, op) in calls.into_iter().filter_map(|call| Some((call, called_op(call)?))) {
            let is_declared = |function| {
                overload_of(**b, op.family, function)
                    .is_some_and(|ty| is_declared_as(**b, function, op.family, ty))
            };
            if !call
                .called_function()
                .is_some_and(|it| is_declared(it) && it.function_type() == call.called_type())
            {
                continue;
            }
            let entry =
                owners.get(&call.block().function()).map(|&it| &described.program.entries[it]);
            for Fault { position, mend, .. } in faults(call, op, target, &handles, entry) {
                if let Some(value) =
                    mend.filter(|_| is_optimized || call.operand(position).is_poison())
                {
                    b.set_operand(call, position, value);
                }
            }
        }
        Ok(())
    })
}

struct Checker<'a, 'b> {
    call: Value<'a>,
    op: &'b Op,
    target: Target,
    handles: &'b Handles<'a, 'b>,
    entry: Option<&'b Entry>,
    /// What earlier operands have named.
    resource: Option<Properties>,
    element: Option<&'b Element>,
}

/// An error is the rule that an operand breaks, and the value that would mend it.
type Rule<'a> = Result<(), (String, Option<Value<'a>>)>;

fn demand<'a>(condition: bool, rule: impl std::fmt::Display) -> Rule<'a> {
    if condition { Ok(()) } else { Err((rule.to_string(), None)) }
}

fn demand_or_zero<'a>(condition: bool, value: Value<'a>, rule: impl std::fmt::Display) -> Rule<'a> {
    let zero = || value.ty().scalar().is_number().then(|| value.ty().zero());
    demand(condition, rule).map_err(|(rule, _)| (rule, zero()))
}

fn defined(value: Value<'_>) -> Rule<'_> {
    let is_null = is_opaque(value.ty()) && value.is_zero();
    demand_or_zero(!value.is_undefined() && !is_null, value, "must be defined")
}

fn defined_just_if(is_used: bool, value: Value<'_>) -> Rule<'_> {
    if is_used {
        defined(value)
    } else {
        demand(value.is_undefined(), "is unused here, and must be undef")
    }
}

fn below<'a>(value: Value<'a>, end: u32, what: &str) -> Rule<'a> {
    demand_or_zero(
        value.as_int().is_none_or(|index| index < end.into()),
        value,
        format_args!("is beyond {what}"),
    )
}

fn constant(value: Value<'_>, least: i64, most: i64) -> Rule<'_> {
    let number =
        if least < 0 { value.as_signed() } else { value.as_int().map(|number| number as i64) };
    demand(
        number.is_some_and(|it| (least..=most).contains(&it)),
        format_args!("must be a constant from {least} to {most}"),
    )
}

impl<'a> Checker<'a, '_> {
    fn operand(&self, test: impl Fn(Role) -> bool) -> Option<Value<'a>> {
        Some(self.call.operand(self.op.family.position(test)? as u32 + 1))
    }

    fn check(&mut self, role: Role, value: Value<'a>) -> Rule<'a> {
        match role {
            Role::Value => Ok(()),
            Role::Defined => defined(value),
            Role::Fixed => {
                demand(value.is_constant() && !value.is_undefined(), "must be a constant")
            }
            Role::Constant(least, most) => constant(value, least, most),
            Role::OneOf(allowed) => demand(
                value.as_signed().is_some_and(|it| allowed.contains(&it)),
                format_args!("must be one of the constants {allowed:?}"),
            ),
            Role::Bias => {
                let is_near =
                    value.as_float().is_none_or(|bias| !(bias < -16.0 || bias as f32 > 15.99));
                let nearest =
                    || value.as_float().map(|bias| value.ty().float(bias.clamp(-16.0, 15.99)));
                demand(is_near, "must be from -16 to 15.99").map_err(|(rule, _)| (rule, nearest()))
            }
            Role::WholeWords => defined(value).and(demand_or_zero(
                value.as_int().is_none_or(|it| it % 4 == 0),
                value,
                "must be a multiple of 4",
            )),
            Role::BarrierSemantics => constant(
                value,
                0,
                (barrier::semantics::REORDER << u32::from(self.target.model >= 9)) as i64 - 1,
            ),
            Role::Alignment => demand(
                value.as_int().is_some_and(u64::is_power_of_two),
                "must be a constant power of two",
            ),
            Role::Status => {
                let is_loaded =
                    |whole| called_op(whole).is_some_and(|op| op.family.result == Shape::Loaded);
                let is_last =
                    |whole: Value<'a>| value.indices() == [whole.ty().member_count() as u32 - 1];
                let is_status = matches!(value.inst(), Inst::ExtractValue(whole) if is_loaded(whole) && is_last(whole));
                demand(is_status, "must be the last field of a load")
            }
            Role::Stored(component) => {
                let mask = self
                    .operand(|role| matches!(role, Role::WriteMask))
                    .and_then(Value::as_u32)
                    .unwrap_or(0);
                defined_just_if(mask >> component & 1 != 0, value).map_err(|(rule, mend)| {
                    (format!("{rule}, since the store's mask is {mask}"), mend)
                })
            }
            Role::Handle(_) | Role::AnyHandle | Role::Sampler(_) => self.check_handle(role, value),
            Role::Unannotated | Role::Register | Role::Binding | Role::Properties => {
                self.check_new_handle(role, value)
            }
            Role::Element(_)
            | Role::ElementRow
            | Role::ElementColumn
            | Role::Vertex
            | Role::Stream
            | Role::DomainAxis => self.check_interface(role, value),
            // An earlier operand is at fault if the resource is unknown.
            _ => {
                self.resource.map_or(Ok(()), |resource| self.check_position(role, value, resource))
            }
        }
    }

    fn check_handle(&mut self, role: Role, handle: Value<'a>) -> Rule<'a> {
        let (op, model) = (self.op, self.target.model);
        let Some(resource) = self.handles.properties(handle) else {
            return demand(
                false,
                "must come straight from its binding, by way of `AnnotateHandle` from shader model 6.6 on",
            );
        };
        let is_annotated =
            called_op(handle).is_some_and(|source| source.code == Opcode::AnnotateHandle);
        demand(
            is_annotated || model < Opcode::AnnotateHandle.op().since,
            "must come from `AnnotateHandle`",
        )?;
        demand(
            !resource.is_reorder_coherent() || model >= 9,
            "is reorder-coherent, which needs shader model 6.9",
        )?;
        let (kind, class) = (resource.kind, resource.class());
        match role {
            Role::Sampler(wanted) => {
                let compares = resource.counts_or_compares();
                let wanted =
                    wanted.or((op.code == Opcode::CalculateLOD && model < 8).then_some(false));
                demand(kind == Kind::Sampler, format_args!("cannot be a {}", kind.name()))?;
                demand(
                    wanted.is_none_or(|it| it == compares),
                    if compares { "must not compare" } else { "must compare" },
                )
            }
            Role::Handle(takes) => {
                demand(takes(kind), format_args!("cannot be a {}", kind.name()))?;
                self.resource = Some(resource);
                let writes =
                    op.effects.contains(Effects::WRITES) && kind != Kind::AccelerationStructure;
                demand(!writes || class == Class::Uav, "is read-only, and the op writes it")?;
                demand(
                    op.code != Opcode::UpdateCounter || resource.counts_or_compares(),
                    "has no counter",
                )?;
                let has = |test: fn(Role) -> bool| op.family.position(test).is_some();
                let samples = !writes && has(|role| matches!(role, Role::Sampler(_)));
                demand(!samples || class == Class::Srv, "is writable, and so cannot be sampled")?;
                let takes_integers =
                    model >= 7 && !has(|role| matches!(role, Role::Sampler(Some(true))));
                let is_filtered = |ty: ComponentType| {
                    (16..=32).contains(&ty.bits()) && (ty.is_float() || takes_integers)
                };
                let filters = samples && has(|role| matches!(role, Role::Offset(_)));
                demand(
                    !filters || resource.component_type().is_some_and(is_filtered),
                    "must hold floats, or from shader model 6.7 on integers that are not compared",
                )
            }
            _ => Ok(()),
        }
    }

    fn check_new_handle(&self, role: Role, value: Value<'a>) -> Rule<'a> {
        let declared = self.handles.resource(self.call);
        match (role, declared) {
            (Role::Unannotated, _) => {
                let is_given = self.target.is_library() && !value.is_constant();
                demand(
                    is_given || called_op(value).is_some(),
                    "must come straight from its binding",
                )
            }
            (Role::Properties, _) => {
                let Some(stated) = stated_properties(value) else {
                    return demand(false, "must be constants, with a kind of resource");
                };
                let is_same =
                    |it: Properties| (it.kind, it.class()) == (stated.kind, stated.class());
                demand(
                    declared.is_none_or(|it| is_same(it.properties(1))),
                    "must be those of the declared resource",
                )
            }
            (Role::Binding, _) => {
                let upper = value.member(1).and_then(Value::as_u32);
                demand(
                    declared.is_some_and(|it| upper == Some(it.binding.upper())),
                    "must be that of a declared resource",
                )
            }
            (_, None) => demand(false, "must be one of a declared resource"),
            (_, Some(resource)) => {
                let (binding, register) = (resource.binding, value.as_u32());
                let is_inside = match register {
                    Some(register) => (binding.lower..=binding.upper()).contains(&register),
                    None => {
                        !value.is_undefined()
                            && (self.op.code != Opcode::CreateHandle
                                || self.handles.is_array(self.call))
                    }
                };
                let first = value.ty().int(binding.lower.into());
                demand(is_inside, "is outside the resource's range")
                    .map_err(|(rule, _)| (rule, Some(first)))
            }
        }
    }

    fn check_position(&self, role: Role, value: Value<'a>, resource: Properties) -> Rule<'a> {
        let (kind, is_writable) = (resource.kind, resource.class() == Class::Uav);
        match role {
            Role::Coordinate(axis) => defined_just_if(axis < kind.coordinates(), value),
            Role::Direction(axis) => defined_just_if(axis < kind.directions(), value),
            Role::Offset(axis) | Role::GatherOffset(axis) => {
                let first =
                    self.operand(|role| matches!(role, Role::Offset(0) | Role::GatherOffset(0)));
                let has_axis = axis < kind.offsets() && !is_writable;
                if !has_axis || first.is_some_and(|first| !first.is_undefined()) {
                    defined_just_if(has_axis, value)?;
                }
                let is_free = value.is_undefined()
                    || self.target.model >= 7
                    || matches!(role, Role::GatherOffset(_));
                if is_free {
                    Ok(())
                } else {
                    constant(value, -8, 7)
                        .map_err(|(rule, _)| (rule + " before shader model 6.7", None))
                }
            }
            Role::LoadedLevel if kind.is_multisampled() => defined(value),
            Role::LoadedLevel if is_writable => defined_just_if(false, value),
            Role::MeasuredLevel if !kind.is_texture() => defined_just_if(false, value),
            Role::Inside(unit) if resource.size() > 0 => {
                below(value, resource.size().div_ceil(unit), "the end of a constant buffer")
            }
            Role::WriteMask if !kind.is_raw_or_structured() => {
                demand(value.as_int() == Some(15), "must be 15 for a typed resource")
            }
            Role::WriteMask => {
                demand(matches!(value.as_int(), Some(1 | 3 | 7 | 15)), "must be 1, 3, 7 or 15")
            }
            _ => Ok(()),
        }
    }

    fn check_interface(&mut self, role: Role, value: Value<'a>) -> Rule<'a> {
        let Some(entry) = self.entry else {
            return demand(false, "has a meaning only in an entry point");
        };
        match (role, self.element) {
            (Role::Element(side), _) => {
                let is_hulls =
                    entry.stage == Stage::Domain && self.op.code == Opcode::LoadOutputControlPoint;
                let side = if is_hulls { dxil::signature::Side::Input } else { side };
                self.element =
                    value.as_u32().and_then(|id| entry.signatures[side].get(id as usize));
                demand(
                    self.element.is_some(),
                    format_args!("must be a constant id in the {} signature", side.name()),
                )
            }
            (Role::ElementRow, Some(element)) => below(value, element.rows(), "the element's rows"),
            (Role::ElementColumn, Some(element)) => {
                constant(value, 0, i64::from(element.columns) - 1)
            }
            (Role::Vertex, _) => match entry.input_vertices() {
                Some(count) => below(value, count, "the vertices of the input"),
                None => defined_just_if(false, value),
            },
            (Role::Stream, _) => {
                let streams =
                    if let State::Geometry { streams, .. } = entry.state { streams } else { 0 };
                demand(
                    value.as_u32().is_some_and(|it| it < 4 && streams >> it & 1 != 0),
                    "must be a constant, and one that the shader declares",
                )
            }
            (Role::DomainAxis, _) => {
                constant(value, 0, if entry.domain() == Some(Domain::Quad) { 1 } else { 2 })
            }
            _ => Ok(()),
        }
    }
}
