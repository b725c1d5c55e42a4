//! The rules for calls to ops: their declarations, their operands, and where they may stand.

use dxil::node::Launch;
use dxil::ops::{Effects, Op, Opcode};
use dxil::signature::{Interpolation, Semantic, Side};
use dxil::{Entry, Kind, Stage};

use super::ensure;
use crate::context::Target;
use crate::context::handles::Handles;
use crate::context::metadata::Described;
use crate::context::op_calls::{self, called_op, is_op_function};
use crate::context::pointees::Pointees;
use crate::diagnostic::{Diagnostics, Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Block, Flow, Function, Inst, Map, Set, Type, Value, View};
use crate::lower::interface::Access;
use crate::lower::roles;
use crate::lower::usage::BarrierNeeds;

pub fn check<'a>(view: View<'a>, target: Target, described: &Described<'a>) -> Outcome {
    let (handles, owners) = (Handles::new(described), described.owners(view));
    let shader_functions: Set<_> = described.shader_functions().map(|row| row.0).collect();
    let mut checker =
        Checker { view, target, handles, declarations: Set::default(), counters: Map::default() };
    for function in view.definitions() {
        let entry = owners.get(&function).map(|&position| &described.program.entries[position]);
        let is_patch_function = described.patch_functions.iter().any(|row| row.0 == function);
        let place = Place {
            stage: entry.map_or(target.stage, |it| it.stage),
            entry,
            is_shader: shader_functions.contains(&function),
            is_patch_function,
        };
        let calls: Vec<_> = function
            .instructions()
            .filter(|it| it.called_function().is_some_and(is_op_function))
            .collect();
        Diagnostics::check(
            calls
                .iter()
                .filter_map(|&call| checker.call(call, place).err().map(|error| error.on(call))),
        )?;
        let calls: Vec<_> =
            calls.into_iter().filter_map(|call| Some((call, called_op(call)?))).collect();
        checker.function(function, &calls, place).map_err(|error| error.within(function))?;
    }
    described.shader_functions().try_for_each(|(function, position)| {
        let is_patch_function = described.functions[position] != function;
        check_outputs_are_written(function, &described.program.entries[position], is_patch_function)
            .map_err(|error| error.within(function).into())
    })
}

/// The function that holds a call.
#[derive(Clone, Copy)]
struct Place<'b> {
    stage: Stage,
    /// The entry point for which it runs, if that is known.
    entry: Option<&'b Entry>,
    /// Whether the pipeline itself calls it.
    is_shader: bool,
    is_patch_function: bool,
}

struct Checker<'a, 'b> {
    view: View<'a>,
    target: Target,
    handles: Handles<'a, 'b>,
    declarations: Set<(Opcode, Function<'a>, Stage)>,
    /// The step of each resource's counter.
    counters: Map<usize, Value<'a>>,
}

impl<'a> Checker<'a, '_> {
    fn call(&mut self, call: Value<'a>, place: Place<'_>) -> Fallible {
        let op = called_op(call)
            .ok_or_else(|| error!("the first operand of this call is no opcode of DXIL"))?;
        let function = call.called_function().expect("an op is called directly");
        if !self.declarations.contains(&(op.code, function, place.stage)) {
            self.declaration(op, function, place.stage)?;
            self.declarations.insert((op.code, function, place.stage));
        }
        let entry = place.entry.filter(|_| place.is_shader);
        if let Some(fault) = roles::faults(call, op, self.target, &self.handles, entry).first() {
            let operand = op.family.operands[fault.position as usize - 1];
            return Err(error!("the {} of `{}` {}", operand.name, op.name, fault.rule));
        }
        self.fault(call, op, place).map_or(Ok(()), |rule| Err(error!("`{}` {rule}", op.name)))
    }

    fn declaration(&self, op: &Op, function: Function<'a>, stage: Stage) -> Fallible {
        let overload =
            op_calls::overload_of(self.view, op.family, function).unwrap_or(self.view.void());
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
        let is_legal = !overload.scalar().is_number() || self.target.has_type(overload.scalar());
        if is_legal && op_calls::is_declared_as(self.view, function, op.family, overload) {
            return Ok(());
        }
        let (name, ty) = (
            op_calls::function_name(op.family, overload),
            op_calls::function_type(self.view, op.family, overload),
        );
        ensure(false, "this declaration of an op")
            .map_err(|error| error.help(format!("`{}` is `@{name}` of type `{ty}`", op.name)))
    }

    /// The rule of its own that an op breaks, as the end of a sentence.
    fn fault(&mut self, call: Value<'a>, op: &Op, place: Place<'_>) -> Option<&'static str> {
        use Opcode::*;
        let (Target { model, .. }, is_library) = (self.target, self.target.is_library());
        let launch = place.entry.and_then(Entry::node).map(|node| node.launch);
        let element = || Some(Access::of(call, place.entry?)?.element(place.entry?));
        let when = |is_broken: bool, rule| is_broken.then_some(rule);
        match op.code {
            _ if op.refuses_infinity() => when(
                call.operand(1).as_float().is_some_and(f64::is_infinite),
                "cannot take an infinite constant",
            ),
            IsNaN | IsInf | IsFinite | IsNormal => when(
                model < 9 && call.operand(1).ty().bits() == 16,
                "takes a half only from shader model 6.9 on",
            ),
            CreateHandle => when(is_library || model >= 6, "is only for shaders before model 6.6"),
            CreateHandleForLib => when(!is_library, "is only for libraries"),
            AtomicBinOp | AtomicCompareExchange => when(
                call.ty().bits() == 64 && model < 6,
                "takes 64 bits only from shader model 6.6 on",
            ),
            UpdateCounter if !is_library => {
                let first = *self
                    .counters
                    .entry(self.handles.position(call.operand(1))?)
                    .or_insert(call.operand(2));
                when(first != call.operand(2), "may increment or decrement a counter, but not both")
            }
            GetDimensions => {
                let kind = self.handles.properties(call.operand(1))?.kind;
                let sizes = if kind == Kind::TextureCube || kind == Kind::TextureCubeArray {
                    kind.coordinates() - 1
                } else if kind.is_texture() {
                    kind.coordinates()
                } else {
                    1
                };
                let is_given =
                    |field: u32| (field as usize) < sizes || (field == 3 && kind.is_texture());
                let is_read = |user: &Value<'a>| {
                    matches!(user.inst(), Inst::ExtractValue(_)) && is_given(user.indices()[0])
                };
                when(
                    !call.users().iter().all(is_read),
                    "does not give this size for this kind of resource",
                )
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                when(
                    !BarrierNeeds::of(call, op.code).stages().has(place.stage),
                    "orders what this stage does not have",
                )
            }
            ThreadId | GroupId => when(
                launch.is_some_and(|it| it != Launch::Broadcasting),
                "needs a node with a broadcasting launch",
            ),
            ThreadIdInGroup | FlattenedThreadIdInGroup => {
                when(launch == Some(Launch::Thread), "needs a node whose threads form groups")
            }
            EvalSnapped | EvalSampleIndex | EvalCentroid => when(
                !element()?.interpolation.varies() || element()?.semantic == Semantic::Position,
                "needs an interpolated input other than the position",
            ),
            AttributeAtVertex => when(
                element()?.interpolation != Interpolation::Constant,
                "needs an input that is not interpolated",
            ),
            OutputControlPointID => when(
                !place.is_shader || place.is_patch_function,
                "is only for a hull shader's own function",
            ),
            StorePatchConstant => {
                when(!place.is_patch_function, "is only for the function of the patch constants")
            }
            LoadOutputControlPoint => {
                when(!place.is_patch_function, "is only for the function of the patch constants")
            }
            LoadInput => when(
                !matches!(
                    place.stage,
                    Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Pixel
                ),
                "has no inputs in this stage",
            ),
            Coverage | InnerCoverage | ViewID => {
                when(!place.is_shader, "has a meaning only in an entry point")
            }
            AllocateRayQuery2 => {
                const FORCES_TWO_STATES: u32 = 0x400;
                let lacks_micromaps = call.operand(1).as_u32()? & FORCES_TWO_STATES != 0
                    && call.operand(2).as_u32()? & 1 == 0;
                when(
                    lacks_micromaps,
                    "can force two states of opacity only if the query allows micromaps",
                )
            }
            MaybeReorderThread => when(
                call.operand(2).is_undefined()
                    && call.operand(3).as_int().is_some_and(|bits| bits != 0),
                "needs a defined hint",
            ),
            _ => None,
        }
    }

    /// The rules that concern several calls.
    fn function(
        &self,
        function: Function<'a>,
        calls: &[(Value<'a>, &'static Op)],
        place: Place<'_>,
    ) -> Fallible {
        use Opcode::*;
        let of = |code| calls.iter().filter(move |row| row.1.code == code).map(|row| row.0);
        let mut unique = Set::default();
        if let Some((call, op)) = calls
            .iter()
            .find(|(_, op)| op.effects.contains(Effects::UNIQUE) && !unique.insert(op.code))
        {
            return Err(error!("a function may call `{}` in only one place", op.name).on(*call));
        }
        if of(Coverage).next().and(of(InnerCoverage).next()).is_some() {
            return Err(error!(
                "a pixel shader cannot read both its coverage and its inner coverage"
            ));
        }
        let flow = std::cell::LazyCell::new(|| function.flow());
        for complete in of(OutputComplete) {
            let is_later = |&user: &Value<'a>| user != complete && dominates(&flow, complete, user);
            if let Some(user) = complete.operand(1).users().into_iter().find(is_later) {
                return Err(error!("these records are used after `OutputComplete`").on(user));
            }
        }
        let Some(entry) = place.entry.filter(|_| place.is_shader) else { return Ok(()) };
        let counts = of(SetMeshOutputCounts).next();
        let mut outputs =
            [StoreVertexOutput, StorePrimitiveOutput, EmitIndices].into_iter().flat_map(of);
        // The validator lets the order inside one block pass.
        let follows = |counts: Value<'a>, call: Value<'a>| {
            counts.block() == call.block() || dominates(&flow, counts, call)
        };
        if let Some(call) =
            outputs.find(|&call| !counts.is_some_and(|counts| follows(counts, call)))
        {
            return Err(error!(
                "every path to a mesh's output must call `SetMeshOutputCounts` first"
            )
            .on(call));
        }
        let always_runs = |call: Value<'a>| {
            let mut following = std::iter::successors(Some(function.entry()), |it| {
                flow.blocks.get(it)?.post_dominator
            });
            following.any(|block| block == call.block())
        };
        if entry.stage == Stage::Amplification && !of(DispatchMesh).any(always_runs) {
            return Err(error!(
                "every path through an amplification shader must call `DispatchMesh`"
            ));
        }
        let payload = |(call, op): &(Value<'a>, &Op)| -> Option<Type<'a>> {
            op_calls::overload_of(self.view, op.family, call.called_function()?)
                .filter(|_| matches!(op.code, GetMeshPayload | DispatchMesh))
        };
        let size = calls
            .iter()
            .find_map(payload)
            .map(|ty| Pointees::new(self.view, self.target.native_16_bit).size_in_dxil(ty));
        // The validator compares an amplification shader's size with that of a pointer too.
        let least = size.unwrap_or(0).max(if entry.stage == Stage::Amplification { 4 } else { 0 });
        match least <= entry.payload_bytes.into() {
            true => Ok(()),
            false => Err(error!(
                "the payload has {least} bytes, but the entry point states {}",
                entry.payload_bytes
            )),
        }
    }
}

fn dominates<'a>(flow: &Flow<'a>, first: Value<'a>, second: Value<'a>) -> bool {
    if first.block() == second.block() {
        return std::iter::successors(Some(first), |it| it.next()).any(|it| it == second);
    }
    let mut dominators = std::iter::successors(Some(second.block()), |it: &Block<'a>| {
        flow.blocks.get(it)?.dominator
    });
    dominators.any(|block| block == first.block())
}

/// The hardware reads every column of a system value, so some instruction must write it.
fn check_outputs_are_written(
    function: Function<'_>,
    entry: &Entry,
    is_patch_function: bool,
) -> Fallible {
    let side = if is_patch_function { Side::Patch } else { Side::Output };
    if entry.signatures[side].is_empty() || (entry.stage == Stage::Hull && !is_patch_function) {
        return Ok(());
    }
    let mut written = vec![0; entry.signatures[side].len()];
    let accesses = function.instructions().filter_map(|call| Access::of(call, entry));
    accesses
        .filter(|it| it.side == side && it.stored.is_some())
        .for_each(|it| written[it.element] |= 1 << it.column);
    let is_needed = |semantic| !matches!(semantic, Semantic::Arbitrary | Semantic::Target);
    match entry.signatures[side]
        .iter()
        .zip(written)
        .find(|(it, mask)| is_needed(it.semantic) && *mask != it.all_columns())
    {
        Some((element, _)) => {
            Err(error!("the output `{}` is not written in all of its columns", element.label()))
        }
        None => Ok(()),
    }
}
