//! Replaces each value of a type that DXIL lacks by fragments of types that it has.
//!
//! A [`Scheme`] says what the fragments of a type are, and how an instruction computes them. This
//! file walks the code. It handles phis and selects, and joins the fragments again for instructions
//! that the scheme leaves alone.

mod calls;
pub mod integers;
mod members;

pub use calls::scalarize_call;
pub use members::{split_all, split_holders_of_pointers};

use crate::diagnostic::Fallible;
use crate::ir::prelude::*;
use crate::ir::{Editor, Function, Inst, Map, Type, Value, Values};

trait Scheme<'a> {
    fn splits(&self, ty: Type<'a>) -> bool;

    /// The fragments of a value that no lowered instruction gave, such as a constant or an argument.
    fn split(&self, value: Value<'a>) -> Fallible<Values<'a>>;

    fn join(&self, ty: Type<'a>, fragments: &[Value<'a>]) -> Fallible<Value<'a>>;

    /// The fragments of an instruction's result, or `None` if it stays, with whole operands.
    fn lower(
        &self,
        known: &mut Fragments<'a>,
        instruction: Value<'a>,
    ) -> Fallible<Option<Values<'a>>>;
}

#[derive(Default)]
struct Fragments<'a>(Map<Value<'a>, Values<'a>>);

impl<'a> Fragments<'a> {
    fn of(&self, scheme: &impl Scheme<'a>, value: Value<'a>) -> Fallible<Values<'a>> {
        self.0.get(&value).map_or_else(|| scheme.split(value), |fragments| Ok(fragments.clone()))
    }

    /// Like [`Self::of`], but moves the fragments out if the value has no other use. Copying them
    /// would make a chain of insertions take quadratic time.
    fn take(&mut self, scheme: &impl Scheme<'a>, value: Value<'a>) -> Fallible<Values<'a>> {
        let moved = value.has_one_use().then(|| self.0.remove(&value)).flatten();
        moved.map_or_else(|| self.of(scheme, value), Ok)
    }
}

/// Retypes every function. Fragments are built speculatively, so unused ones are removed again.
fn run<'a>(b: &Editor<'a>, scheme: &impl Scheme<'a>) -> Fallible {
    b.definitions().try_for_each(|function| b.speculatively(|| retype(b, scheme, function)))
}

fn retype<'a>(b: &Editor<'a>, scheme: &impl Scheme<'a>, function: Function<'a>) -> Fallible {
    let is_split = |value: Value<'a>| scheme.splits(value.ty());
    let mut affected = function.instructions_in_order();
    affected.retain(|&instruction| is_split(instruction) || instruction.operands().any(is_split));

    let (mut known, mut phis) = (Fragments::default(), Vec::new());
    for parameter in function.parameters().filter(|&parameter| is_split(parameter)) {
        b.before(function.entry().first_non_alloca());
        known.0.insert(parameter, scheme.split(parameter)?);
    }
    for instruction in affected {
        b.before(instruction);
        if instruction.is_phi() {
            let shapes = scheme.split(instruction.ty().poison())?;
            let fragments: Values<'a> = shapes.iter().map(|shape| b.phi(shape.ty())).collect();
            known.0.insert(instruction, fragments.clone());
            phis.push((instruction, fragments));
            b.erase(instruction);
        } else {
            step(b, scheme, &mut known, instruction).map_err(|error| error.on(instruction))?;
        }
        b.check_growth()?;
    }
    for (phi, fragments) in phis {
        for (value, block) in phi.incoming() {
            b.before(block.terminator());
            for (&fragment, value) in fragments.iter().zip(known.of(scheme, value)?) {
                b.add_incoming(fragment, value, block);
            }
        }
    }
    Ok(())
}

fn step<'a>(
    b: &Editor<'a>,
    scheme: &impl Scheme<'a>,
    known: &mut Fragments<'a>,
    instruction: Value<'a>,
) -> Fallible {
    let ty = instruction.ty();
    let fragments = match instruction.inst() {
        Inst::Freeze(value) => {
            Some(known.of(scheme, value)?.iter().map(|&p| b.freeze(p)).collect())
        }
        Inst::Select(condition, yes, no) if !condition.ty().is_vector() => {
            let pairs = known.of(scheme, yes)?.into_iter().zip(known.of(scheme, no)?);
            Some(pairs.map(|(yes, no)| b.select(condition, yes, no)).collect())
        }
        _ => scheme.lower(known, instruction)?,
    };
    let Some(fragments) = fragments else {
        for (index, operand) in (0..).zip(instruction.operands()) {
            if let Some(fragments) = known.0.get(&operand).filter(|_| operand.is_instruction()) {
                b.set_operand(instruction, index, scheme.join(operand.ty(), fragments)?);
            }
        }
        if scheme.splits(ty) {
            b.after(instruction);
            known.0.insert(instruction, scheme.split(instruction)?);
        }
        return Ok(());
    };
    if scheme.splits(ty) {
        known.0.insert(instruction, fragments);
    } else if !ty.is_void() {
        b.replace_uses(instruction, scheme.join(ty, &fragments)?);
    }
    b.erase(instruction);
    Ok(())
}
