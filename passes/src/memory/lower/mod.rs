//! Walks the code, and hands each instruction that touches a pointer or a handle on:
//! `pointers` computes addresses, `accesses` reads and writes at them, and `handles`
//! lowers the calls that take a handle.

mod accesses;
mod handles;
mod pointers;

use std::collections::hash_map::Entry;

use super::address::{Address, Encoding};
use super::alias_sets::{AliasSet, Analysis, Space, is_tracked};
use super::arena::Cells;
use super::layout::Layout;
use super::{Scope, objects};
use crate::context::resource::{self, is_handle};
use crate::context::{Context, Target};
use crate::diagnostic::{Diagnostic, Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::{
    Block, CastOp, Editor, Function, Inst, Intrinsic, Map, Module, Rewrite, Value, Values,
};

/// Needs: inlined code without memory intrinsics, and no pointer inside a vector or an aggregate.
/// Leaves: each handle comes straight from its binding; each load and store is of one scalar,
/// through at most one GEP into a flat array.
pub fn run(module: &mut Module, cx: &Context, scope: Scope) -> Outcome {
    module.edit(|b| {
        let analysis = Analysis::new(**b, scope);
        let mut lowering = Lowering::new(b, cx, scope, &analysis)?;
        b.definitions().try_for_each(|function| lowering.function(function))?;
        // For a library, the signalling access may be in another library.
        if lowering.orders_for_other_groups && (lowering.signals || lowering.target.is_library()) {
            b.set_module_flag(resource::GROUPS_SYNCHRONIZE_FLAG);
        }
        Ok(())
    })?;
    module.wrap_token_like_phis();
    Ok(())
}

struct Lowering<'a, 'b> {
    b: &'b Editor<'a>,
    scope: Scope,
    target: Target,
    analysis: &'b Analysis<'a>,
    layout: Layout<'a>,
    /// `None` for a set outside the scope.
    encodings: Vec<Option<Encoding<'a>>>,
    arenas: Map<(usize, u32), Cells<'a>>,
    addresses: Map<Value<'a>, Address<'a>>,
    /// The current function's phis of pointers, each with the phis of integers that replace it.
    phis: Vec<(Value<'a>, Values<'a>)>,
    /// The first instruction of each block after its phis, which may be many.
    bodies: Map<Block<'a>, Value<'a>>,
    /// Whether a fence or an atomic operation orders accesses for threads outside its group.
    orders_for_other_groups: bool,
    /// Whether there is an atomic or volatile access to a resource, by which groups can signal each
    /// other.
    signals: bool,
}

impl<'a, 'b> Lowering<'a, 'b> {
    fn new(
        b: &'b Editor<'a>,
        cx: &Context,
        scope: Scope,
        analysis: &'b Analysis<'a>,
    ) -> Fallible<Self> {
        let (mut layout, mut encodings) = (Layout::default(), Vec::new());
        for (number, set) in analysis.sets.iter().enumerate() {
            encodings.push(scope.covers(set).then(|| Encoding::new(b, set)));
            let Some(encoding) = &encodings[number] else { continue };
            layout.add_set(b, analysis, number)?;
            set.objects.iter().for_each(|&object| b.discard_if_unused(object));
            if set.escapes
                && encoding.offset_bits < 32
                && !encoding.is_wide
                && !set.spaces.iter().all(Space::is_variable)
            {
                let mebibytes = (1_u64 << encoding.offset_bits >> 20).saturating_sub(1);
                cx.warn(Diagnostic::warning(format!(
                    "32-bit pointers into several buffers are kept in memory or as integers, where \
                     they reach only the first {mebibytes} MiB of each"
                )).help("a data layout with 64-bit pointers reaches all of each buffer"));
            }
        }
        let (arenas, addresses, phis, bodies) = Default::default();
        Ok(Self {
            b,
            scope,
            target: cx.target(**b)?,
            analysis,
            layout,
            encodings,
            arenas,
            addresses,
            phis,
            bodies,
            orders_for_other_groups: false,
            signals: !b
                .calls_to(|which| {
                    which.name().contains(".resource.atomic.") || which == Intrinsic::UpdateCounter
                })
                .is_empty(),
        })
    }

    fn function(&mut self, function: Function<'a>) -> Fallible {
        let b = self.b;
        for instruction in function.instructions_in_order() {
            b.before(instruction);
            let rewrite = self.instruction(instruction).map_err(|error| error.on(instruction));
            b.attempt(rewrite.map(|rewrite| b.apply(instruction, rewrite)))?;
            b.check_growth()?;
        }
        for (phi, components) in std::mem::take(&mut self.phis) {
            let mut by_block = Map::default();
            for (value, block) in phi.incoming() {
                if let Entry::Vacant(unknown) = by_block.entry(block) {
                    b.before(block.terminator());
                    unknown.insert(b.speculatively(|| self.components(phi, value))?);
                }
                components
                    .iter()
                    .zip(&by_block[&block])
                    .for_each(|(&component, &value)| b.add_incoming(component, value, block));
            }
        }
        Ok(())
    }

    /// The set of a pointer or handle that we are to lower.
    fn set(&self, value: Value<'a>) -> Option<(usize, &'b AliasSet<'a>, &Encoding<'a>)> {
        let number = self.analysis.set_of(value)?;
        Some((number, &self.analysis.sets[number], self.encodings[number].as_ref()?))
    }

    /// Whether this run lowers a pointer. Null and poison have no set, so only a full run takes
    /// them.
    fn is_ours(&self, value: Value<'a>) -> bool {
        self.scope.is_everything() || self.set(value).is_some()
    }

    fn instruction(&mut self, instruction: Value<'a>) -> Fallible<Rewrite<'a>> {
        let b = self.b;
        match instruction.inst() {
            Inst::Binary(..) | Inst::Branch(_) => Ok(Rewrite::Keep),
            Inst::Load(pointer)
            | Inst::Store { pointer, .. }
            | Inst::AtomicRmw { pointer, .. }
            | Inst::CompareExchange { pointer, .. } => match self.is_ours(pointer) {
                true => self.access(instruction, pointer),
                false => self.define(instruction),
            },
            Inst::Fence if self.scope.is_everything() => {
                self.fence(instruction.releases_and_acquires() != (false, false));
                self.orders_for_other_groups |= instruction.orders_for_other_groups();
                Ok(Rewrite::Erase)
            }
            Inst::Compare(how, left, right) if left.ty().is_pointer() && self.is_ours(left) => {
                let spaces = [self.address(left)?.space, self.address(right)?.space];
                let is_decided =
                    spaces[0] == spaces[1] || left.is_constant() || right.is_constant();
                if let Some((_, set, _)) = self.set(left).filter(|_| !is_decided) {
                    objects::check_address_use(instruction, set)?;
                }
                b.speculatively(|| self.compare(how, left, right)).map(Rewrite::With)
            }
            Inst::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, pointer) if self.is_ours(pointer) => {
                if let Some((_, set, _)) = self.set(pointer) {
                    objects::check_address_use(instruction, set)?;
                }
                Ok(Rewrite::With(b.fit(self.integer(pointer)?, instruction.ty().bits())))
            }
            Inst::Call(callee)
                if self.scope.is_everything()
                    && callee.as_function().is_some()
                    && instruction.arguments().iter().any(|it| it.ty().is_pointer()) =>
            {
                self.pass_pointers(instruction)
            }
            _ if is_tracked(instruction) => self.define(instruction),
            Inst::Intrinsic(which) if which.is_directx() && instruction.operand_count() > 1 => {
                let handle = instruction.operand(0);
                if is_handle(handle) && self.is_ours(handle) {
                    self.use_handles(instruction)
                } else {
                    Ok(Rewrite::Keep)
                }
            }
            _ => Ok(Rewrite::Keep),
        }
    }
}
