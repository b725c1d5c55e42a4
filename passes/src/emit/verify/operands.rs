//! Checks each operand of an op against the role that the table of ops gives it.

use dxil::ops::{Effects, Op, Opcode, Operand, Role, Shape};
use dxil::{Class, Kind, Resource, ResourceFlags};

use super::ensure;
use crate::context::Target;
use crate::context::op_calls::called_op;
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Inst, Value, ValueKind};
use crate::lower::usage::Handles;

/// The call has the type that its op's family declares.
pub fn check<'a>(
    call: Value<'a>,
    op: &Op,
    target: Target,
    resources: &[Resource],
    handles: &Handles<'a>,
) -> Fallible {
    let operands = || op.family.operands.iter().zip(call.operands().skip(1));
    let handle = operands().find(|(operand, _)| operand.shape == Shape::Handle).map(|row| row.1);
    let resource = match handle.or((op.family.result == Shape::Handle).then_some(call)) {
        Some(handle) => Some(
            &resources[handles.resource(handle).ok_or_else(|| {
                error!("DXIL cannot hold a handle that does not come straight from its binding")
            })?],
        ),
        None => None,
    };
    let mask = operands().find(|(operand, _)| matches!(operand.role, Role::WriteMask));
    let checker = Checker {
        op,
        target,
        resource,
        write_mask: mask.and_then(|row| row.1.as_u32()).unwrap_or(0),
    };
    operands().try_for_each(|(operand, value)| {
        ensure(value.kind() != ValueKind::Expression, "a constant expression")?;
        checker
            .check(operand, value)
            .map_err(|rule| error!("the {} of `{}` {rule}", operand.name, op.name))
    })
}

struct Checker<'b> {
    op: &'b Op,
    target: Target,
    /// The resource that the op uses, or makes a handle to.
    resource: Option<&'b Resource>,
    write_mask: u32,
}

/// An error is the rule that an operand breaks, as the end of a sentence.
type Rule = Result<(), String>;

fn demand(condition: bool, rule: impl std::fmt::Display) -> Rule {
    if condition { Ok(()) } else { Err(rule.to_string()) }
}

fn defined_just_if(is_used: bool, value: Value<'_>) -> Rule {
    demand(
        is_used != value.is_undefined(),
        if is_used { "must be defined" } else { "is unused here, and must be undef" },
    )
}

impl Checker<'_> {
    fn check(&self, operand: &Operand, value: Value<'_>) -> Rule {
        let resource = || self.resource.expect("the op has a handle");
        let constant = || value.as_int();
        match operand.role {
            Role::Value => defined_just_if(true, value),
            Role::Optional => Ok(()),
            Role::Constant(least, most) => {
                let number = if least < 0 {
                    value.as_signed()
                } else {
                    constant().map(|number| number as i64)
                };
                demand(
                    number.is_some_and(|it| (least..=most).contains(&it)),
                    format_args!("must be a constant from {least} to {most}"),
                )
            }
            Role::OneOf(allowed) => demand(
                value.as_signed().is_some_and(|it| allowed.contains(&it)),
                format_args!("must be one of the constants {allowed:?}"),
            ),
            Role::Handle(takes) => self.check_handle(value, resource(), takes),
            Role::Coordinate(axis) => {
                defined_just_if(axis < resource().kind.coordinates(), value)?;
                let is_offset = axis == 1 && resource().kind == Kind::StructuredBuffer;
                let is_outside =
                    is_offset && constant().is_some_and(|offset| offset >= resource().size.into());
                demand(!is_outside, "is an offset beyond the element")
            }
            Role::Row => {
                defined_just_if(true, value)?;
                demand(
                    constant().is_none_or(|row| 16 * row < resource().size.into()),
                    "is beyond the end of a constant buffer",
                )
            }
            Role::Stored(component) => {
                defined_just_if(self.write_mask >> component & 1 != 0, value).map_err(|rule| {
                    format!("{rule}, since the store's mask is {}", self.write_mask)
                })
            }
            Role::WriteMask if resource().kind.is_typed() => {
                demand(self.write_mask == 15, "must be 15 for a typed resource")
            }
            Role::WriteMask => {
                demand([1, 3, 7, 15].contains(&self.write_mask), "must be 1, 3, 7 or 15")
            }
            Role::Alignment => demand(
                constant().is_some_and(u64::is_power_of_two),
                "must be a constant power of two",
            ),
            Role::Status => {
                let is_loaded =
                    |whole| called_op(whole).is_some_and(|op| op.family.result == Shape::Loaded);
                let is_status = matches!(value.inst(), Inst::ExtractValue(whole) if is_loaded(whole) && value.indices() == [4]);
                demand(is_status, "must be the last field of a load")
            }
            Role::Register => {
                defined_just_if(true, value)?;
                let range = resource().binding.lower..=resource().binding.upper();
                demand(
                    value.as_u32().is_none_or(|register| range.contains(&register)),
                    "is outside the resource's range",
                )
            }
            Role::Binding => {
                let upper = value.member(1).and_then(Value::as_u32);
                demand(
                    upper == Some(resource().binding.upper()),
                    "must be that of a declared resource",
                )
            }
            Role::Properties => {
                let [first, second] =
                    [0, 1].map(|index| value.member(index).and_then(Value::as_u32));
                let stated = [first.map(|word| word & !Resource::ALIGNMENT_BITS), second];
                demand(
                    stated == resource().properties(1).map(Some),
                    "must be those of the declared resource",
                )
            }
        }
    }

    fn check_handle(
        &self,
        handle: Value<'_>,
        resource: &Resource,
        takes: fn(Kind) -> bool,
    ) -> Rule {
        let (op, kind) = (self.op, resource.kind);
        demand(takes(kind), format_args!("cannot be a {}", kind.name()))?;
        let writes = op.effects.contains(Effects::WRITES);
        demand(
            !writes || resource.binding.class == Class::Uav,
            "is read-only, and the op writes it",
        )?;
        demand(
            op.code != Opcode::UpdateCounter || resource.flags.contains(ResourceFlags::COUNTER),
            "has no counter",
        )?;
        let annotate = Opcode::AnnotateHandle.op();
        let is_annotated = called_op(handle).is_some_and(|source| source.code == annotate.code);
        let must_be_annotated = self.target.model >= annotate.since && op.code != annotate.code;
        demand(is_annotated || !must_be_annotated, "must come from `AnnotateHandle`")
    }
}
