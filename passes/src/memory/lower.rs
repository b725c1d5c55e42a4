//! Gives every pointer and handle its address, and turns each access into one on a place.

use std::collections::hash_map::Entry;

use dxil_writer::shader::Kind;

use super::address::{Address, Encoding, has_elements};
use super::analysis::{self, Analysis, Class, Space, is_pointer_into_resource, is_tracked};
use super::arena::{self, Cells, Layout};
use super::offset::{Offset, Step};
use super::place::{Place, Storage};
use super::{Scope, objects};
use crate::diagnostic::{Diagnostic, Fallible, Outcome, error, quote};
use crate::dxil::resource::{self, HandleType, INDEX};
use crate::ir::{
    AtomicOp, CastOp, Editor, Function, Inst, Intrinsic, Map, Module, Predicate, Rewrite, Type,
    TypeKind, Value, Values,
};
use crate::resources::cbuffers::is_handle;
use crate::target::Target;

pub fn run(module: &mut Module<'_>, scope: Scope) -> Outcome {
    module.edit(|b| {
        let analysis = Analysis::new(**b, scope);
        let mut lowering = Lowering::new(b, scope, &analysis)?;
        b.definitions().try_for_each(|function| lowering.function(function))?;
        // A library's atomics may be in another one.
        if lowering.orders_for_other_groups && (lowering.signals || lowering.target.is_library()) {
            b.set_module_flag(resource::GROUPS_SYNCHRONIZE_FLAG);
        }
        Ok(())
    })
}

struct Lowering<'a, 'b> {
    b: &'b Editor<'a>,
    scope: Scope,
    target: Target,
    analysis: &'b Analysis<'a>,
    layout: Layout<'a>,
    /// `None` for a class outside the scope.
    encodings: Vec<Option<Encoding<'a>>>,
    arenas: Map<(usize, u32), Cells<'a>>,
    addresses: Map<Value<'a>, Address<'a>>,
    /// The present function's phis, each with those that stand for it.
    phis: Vec<(Value<'a>, Values<'a>)>,
    /// Whether a fence or an atomic operation orders accesses for threads outside its group.
    orders_for_other_groups: bool,
    /// Whether an atomic or volatile access to a resource can tell other groups so.
    signals: bool,
}

impl<'a, 'b> Lowering<'a, 'b> {
    fn new(b: &'b Editor<'a>, scope: Scope, analysis: &'b Analysis<'a>) -> Fallible<Self> {
        let (mut layout, mut encodings) = (Layout::default(), Vec::new());
        for (number, class) in analysis.classes.iter().enumerate() {
            encodings.push(scope.covers(class).then(|| Encoding::new(b, class)));
            let Some(encoding) = &encodings[number] else { continue };
            layout.add_class(b, analysis, number)?;
            class.objects.iter().for_each(|&object| b.discard_if_unused(object));
            if class.escapes
                && encoding.offset_bits < 32
                && !encoding.is_wide
                && !class.spaces.iter().all(Space::is_variable)
            {
                let mebibytes = (1_u64 << encoding.offset_bits >> 20).saturating_sub(1);
                b.report(Diagnostic::warning(format!(
                    "32-bit pointers into several buffers are kept in memory or as integers, where \
                     they reach only the first {mebibytes} MiB of each"
                )).help("a data layout with 64-bit pointers reaches all of each buffer"));
            }
        }
        let (arenas, addresses, phis) = Default::default();
        Ok(Self {
            b,
            scope,
            target: Target::of(**b)?,
            analysis,
            layout,
            encodings,
            arenas,
            addresses,
            phis,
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
        for (phi, parts) in std::mem::take(&mut self.phis) {
            let mut by_block = Map::default();
            for (value, block) in phi.incoming() {
                if let Entry::Vacant(unknown) = by_block.entry(block) {
                    b.before(block.terminator());
                    unknown.insert(b.speculatively(|| self.parts(phi, value))?);
                }
                parts
                    .iter()
                    .zip(&by_block[&block])
                    .for_each(|(&part, &value)| b.add_incoming(part, value, block));
            }
        }
        Ok(())
    }

    /// The class of a pointer or handle that we are to lower.
    fn class(&self, value: Value<'a>) -> Option<(usize, &'b Class<'a>, &Encoding<'a>)> {
        let number = self.analysis.class_of(value)?;
        Some((number, &self.analysis.classes[number], self.encodings[number].as_ref()?))
    }

    /// Null and poison have no class, and are lowered with everything else.
    fn is_ours(&self, value: Value<'a>) -> bool {
        self.scope == Scope::Everything || self.class(value).is_some()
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
            Inst::Fence if self.scope == Scope::Everything => {
                self.fence(instruction.releases_and_acquires() != (false, false));
                self.orders_for_other_groups |= orders_for_other_groups(instruction);
                Ok(Rewrite::Erase)
            }
            Inst::Compare(how, left, right) if left.ty().is_pointer() && self.is_ours(left) => {
                let spaces = [self.address(left)?.space, self.address(right)?.space];
                let is_decided =
                    spaces[0] == spaces[1] || left.is_constant() || right.is_constant();
                if let Some((_, class, _)) = self.class(left).filter(|_| !is_decided) {
                    objects::check_address_use(instruction, class)?;
                }
                b.speculatively(|| self.compare(how, left, right)).map(Rewrite::With)
            }
            Inst::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, pointer) if self.is_ours(pointer) => {
                if let Some((_, class, _)) = self.class(pointer) {
                    objects::check_address_use(instruction, class)?;
                }
                Ok(Rewrite::With(b.fit(self.integer(pointer)?, instruction.ty().bits())))
            }
            _ if is_tracked(instruction) => self.define(instruction),
            Inst::Intrinsic(which) if which.is_directx() && instruction.operand_count() > 1 => {
                let handle = instruction.operand(0);
                if is_handle(handle) && self.is_ours(handle) {
                    self.use_handle(instruction, handle)
                } else {
                    Ok(Rewrite::Keep)
                }
            }
            _ => Ok(Rewrite::Keep),
        }
    }

    /// Notes the address of an instruction that gives a pointer or a handle.
    fn define(&mut self, instruction: Value<'a>) -> Fallible<Rewrite<'a>> {
        if let Some((_, class, _)) = self.class(instruction) {
            let address = self.b.speculatively(|| self.compute(instruction, class))?;
            self.addresses.insert(instruction, address);
            if instruction.intrinsic().is_some_and(is_pointer_into_resource) {
                // One that is newer than LLVM may have been declared without saying so.
                self.b.promise_purity(instruction);
            }
            if self.analysis.space_of(instruction).is_none() {
                self.b.discard_if_unused(instruction);
            }
        }
        Ok(Rewrite::Keep)
    }

    fn address(&mut self, value: Value<'a>) -> Fallible<Address<'a>> {
        if let Some(&known) = self.addresses.get(&value) {
            return Ok(known);
        }
        match self.class(value).filter(|_| !value.is_instruction()) {
            Some((_, class, _)) => self.compute(value, class),
            None => Ok(Address::null(self.b)),
        }
    }

    fn compute(&mut self, value: Value<'a>, class: &Class<'a>) -> Fallible<Address<'a>> {
        let b = self.b;
        if let Some(space) = self.analysis.space_of(value) {
            let offset = self.layout.offsets.get(&value).map_or(0, |&offset| offset as i32);
            let mut address = Address {
                handle: is_handle(value).then_some(value),
                ..Address::new(b, space, offset)
            };
            if resource::is_binding_call(value) {
                address.slot = value.operand(INDEX);
            }
            return Ok(address);
        }
        Ok(match value.inst() {
            Inst::Gep(base) => {
                let (step, from) = (Step::of(**b, value), self.address(base)?);
                // A pointer made of an integer may be no address at all, and must keep every bit.
                // LLVM's own passes take every offset to fit.
                let is_far = self.scope == Scope::Everything && step.is_far(**b);
                let is_number = from.integer.is_some()
                    || base.is_zero()
                    || (is_far && class.escapes && class.has_far_step);
                let integer =
                    if is_number { Some(step.added_to(b, self.integer(base)?)) } else { None };
                // An integer outside every space names the wrong one, until a GEP leads back.
                let may_change_space = value.may_wrap() && !from.space.is_constant();
                match (integer, self.class(value)) {
                    (Some(integer), Some((.., encoding))) if base.is_zero() || may_change_space => {
                        encoding.unpack_pointer(b, integer)
                    }
                    _ => Address {
                        offset: from.offset.add(b, step.offset(b, is_far)),
                        integer,
                        ..from
                    },
                }
            }
            Inst::Cast(CastOp::IntToPtr, integer) => {
                objects::check_recovered(value, class, None)?;
                self.assemble(value, &[b.fit(integer, b.bit_size_of(value.ty()))])
            }
            Inst::Cast(_, from) | Inst::Freeze(from) => {
                let from = self.address(from)?;
                Address {
                    integer: from.integer.map(|integer| b.fit(integer, b.bit_size_of(value.ty()))),
                    ..from
                }
            }
            Inst::Select(condition, yes, no) => {
                let pairs = self.parts(value, yes)?.into_iter().zip(self.parts(value, no)?);
                self.assemble(
                    value,
                    &pairs.map(|(yes, no)| b.select(condition, yes, no)).collect::<Values<'a>>(),
                )
            }
            Inst::Phi => {
                let parts: Values<'a> =
                    self.parts(value, value.ty().poison())?.iter().map(|p| b.phi(p.ty())).collect();
                self.phis.push((value, parts.clone()));
                b.after(value);
                self.assemble(value, &parts)
            }
            Inst::Intrinsic(which) if is_pointer_into_resource(which) => {
                let (handle, index) = (value.operand(0), value.arguments().get(1).copied());
                let mut address = self.address(handle)?;
                match index {
                    Some(index) if has_elements(HandleType::of(handle.ty())?) => {
                        address
                            .element
                            .iter_mut()
                            .zip(b.lanes(index))
                            .for_each(|(to, from)| *to = from);
                    }
                    Some(index) => address.offset = Offset::scaled(b.extract(index, 0), 1),
                    None => {}
                }
                address
            }
            _ if class.spaces.is_empty() && self.scope != Scope::Everything => Address::null(b),
            _ => return Err(error!("it cannot be told what this pointer points into")),
        })
    }

    /// The integers that stand for `value` where it is merged into `merged`.
    fn parts(&mut self, merged: Value<'a>, value: Value<'a>) -> Fallible<Values<'a>> {
        let (is_pointer, address) = (merged.ty().is_pointer(), self.address(value)?);
        Ok(match self.class(merged) {
            Some((_, class, _)) if class.escapes && is_pointer => {
                Values::from_slice(&[self.integer(value)?])
            }
            Some((.., encoding)) => encoding.parts(self.b, &address, is_pointer),
            None => Values::new(),
        })
    }

    fn assemble(&self, merged: Value<'a>, parts: &[Value<'a>]) -> Address<'a> {
        match self.class(merged) {
            Some((_, class, encoding)) if class.escapes && merged.ty().is_pointer() => {
                encoding.unpack_pointer(self.b, parts[0])
            }
            Some((.., encoding)) => encoding.assemble(self.b, parts),
            None => Address::null(self.b),
        }
    }

    /// What stands in memory, or in an integer, for a pointer or a handle.
    fn integer(&mut self, value: Value<'a>) -> Fallible<Value<'a>> {
        let (b, address) = (self.b, self.address(value)?);
        let bits = b.bit_size_of(value.ty());
        match (address.integer, self.class(value)) {
            (Some(integer), _) => Ok(integer),
            (_, Some((.., encoding))) if is_handle(value) => {
                Ok(b.fit(encoding.pack_handle(b, &address), bits))
            }
            (_, Some((.., encoding))) => Ok(b.fit(encoding.pack_pointer(b, &address)?, bits)),
            (_, None) => Ok(b.int_type(bits).zero()),
        }
    }

    fn compare(
        &mut self,
        how: Predicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Fallible<Value<'a>> {
        let (b, x, y) = (self.b, self.address(left)?, self.address(right)?);
        let Some((_, _, encoding)) =
            self.class(left).or(self.class(right)).filter(|class| !class.1.escapes)
        else {
            return Ok(b.compare(how, self.integer(left)?, self.integer(right)?));
        };
        let by_position = b.compare(how, encoding.position(b, &x), encoding.position(b, &y));
        let pairs = encoding.parts(b, &x, false).into_iter().zip(encoding.parts(b, &y, false));
        let others = pairs.chain(x.element.into_iter().zip(y.element).skip(1));
        Ok(others
            .rev()
            .fold(by_position, |rest, (x, y)| b.select(b.eq(x, y), rest, b.compare(how, x, y))))
    }

    fn fence(&self, is_needed: bool) {
        if is_needed && self.scope == Scope::Everything {
            self.b.intrinsic(Intrinsic::AllBarrier, self.b.void(), &[]);
        }
    }

    fn access(&mut self, instruction: Value<'a>, pointer: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, inst) = (self.b, instruction.inst());
        b.precise();
        let mut operands = match inst {
            Inst::CompareExchange { new, .. } if is_tracked(new) => {
                return Err(error!("a compare-exchange of pointers is not supported")
                    .help("exchange integers"));
            }
            Inst::CompareExchange { expected, new, .. } => Values::from_slice(&[expected, new]),
            Inst::Store { value, .. } | Inst::AtomicRmw { value, .. } => {
                Values::from_slice(&[value])
            }
            _ => Values::new(),
        };
        for operand in operands.iter_mut().filter(|operand| is_tracked(**operand)) {
            *operand = self.integer(*operand)?;
        }
        let ty = if is_tracked(instruction) {
            b.int_type(b.bit_size_of(instruction.ty()))
        } else {
            instruction.ty()
        };

        let source = self.class(pointer).map(|class| class.1);
        if let Some((_, class, _)) =
            self.class(instruction).filter(|_| instruction.ty().is_pointer())
        {
            objects::check_recovered(instruction, class, source)?;
        }
        let is_resource = |space: &Space<'a>| matches!(space, Space::Resource(_));
        if source.is_some_and(|class| class.spaces.iter().any(is_resource)) {
            self.signals |= instruction.is_atomic() || instruction.is_volatile();
            self.orders_for_other_groups |= orders_for_other_groups(instruction);
        }
        let (releases, acquires) = instruction.releases_and_acquires();
        self.fence(releases);
        let results = self.at_each_place(instruction, pointer, |place| {
            // The hardware has no atomic load or store but through an update.
            let is_atomic = instruction.is_atomic() && place.is_contended();
            Ok(match inst {
                Inst::Load(_) if is_atomic => {
                    let unchanged = b.int_type(b.bit_size_of(ty)).zero();
                    Some(b.bitcast(place.atomic_update(AtomicOp::Or, unchanged)?, ty))
                }
                Inst::Load(_) => Some(place.load(ty)?),
                Inst::AtomicRmw { op, .. } => Some(place.atomic_update(op, operands[0])?),
                Inst::CompareExchange { .. } => {
                    Some(place.compare_exchange(operands[0], operands[1])?)
                }
                _ if is_atomic => {
                    place.atomic_update(AtomicOp::Exchange, operands[0]).map(|_| None)?
                }
                _ => place.store(operands[0]).map(|()| None)?,
            })
        })?;
        self.fence(acquires);

        let Some(&result) = results.first() else { return Ok(Rewrite::Erase) };
        if let Some((.., encoding)) = self.class(instruction).filter(|_| is_tracked(instruction)) {
            let address = b.speculatively(|| match is_handle(instruction) {
                true => encoding.unpack_handle(b, b.fit(result, 32)),
                false => encoding.unpack_pointer(b, result),
            });
            self.addresses.insert(instruction, address);
            return Ok(Rewrite::Erase);
        }
        Ok(match inst {
            Inst::CompareExchange { expected, .. } => {
                Rewrite::Fields(vec![result, b.speculatively(|| b.eq(result, expected))])
            }
            _ if is_tracked(instruction) => {
                return Err(error!("a pointer is loaded from a resource"));
            }
            _ => {
                b.take_name(result, instruction);
                Rewrite::With(result)
            }
        })
    }

    /// Runs `access` on whichever space the pointer is in. Gives nothing if it is in none.
    fn at_each_place(
        &mut self,
        instruction: Value<'a>,
        pointer: Value<'a>,
        access: impl Fn(Place<'a, 'b>) -> Fallible<Option<Value<'a>>>,
    ) -> Fallible<Values<'a>> {
        let (b, address) = (self.b, self.address(pointer)?);
        let Some((number, class, _)) = self.class(pointer) else { return Ok(Values::new()) };
        let is_unread =
            class.spaces == [Space::Private] && !class.accesses.iter().any(|access| access.reads);
        if class.spaces.is_empty() || (is_unread && self.scope == Scope::Everything) {
            return Ok(Values::new());
        }
        let writes = !matches!(instruction.inst(), Inst::Load(_));
        let is_possible = |space: &Space<'a>| match space {
            Space::Resource(resource) if writes => {
                HandleType::of(resource.handle.ty()).is_ok_and(|ty| ty.check_writable("").is_ok())
            }
            Space::Parameter(parameter) => parameter.function() == instruction.function(),
            _ => true,
        };
        b.dispatch(
            address.space,
            &self.candidates(instruction, class, &address, is_possible)?,
            |space| {
                let storage = match class.spaces[space as usize] {
                    Space::Resource(resource) => {
                        let ty = HandleType::of(resource.handle.ty())?;
                        let is_indexable = |ty: Type<'a>| {
                            matches!(ty.kind(), TypeKind::Array(..) | TypeKind::Vector(..))
                        };
                        let trusts_offset = self.scope == Scope::Resources
                            && !class.merges
                            && ty.element.contains(&is_indexable);
                        self.check_stride(ty)?;
                        Storage::Resource {
                            handle: self.handle(resource, &address)?,
                            ty,
                            element: address.element,
                            trusts_offset,
                        }
                    }
                    _ => Storage::Cells(self.cells(number, space)?),
                };
                let (alignment, is_volatile) = (instruction.alignment(), instruction.is_volatile());
                let place = Place {
                    b,
                    target: self.target,
                    storage,
                    offset: address.offset,
                    alignment,
                    is_volatile,
                };
                Ok(access(place)?.into_iter().collect())
            },
        )
    }

    /// An element that is not whole words would fail later, with a message about its integers.
    fn check_stride(&self, ty: HandleType<'a>) -> Fallible {
        match (self.scope, ty.kind) {
            (Scope::Everything, Kind::STRUCTURED_BUFFER) => ty.check(**self.b, self.target),
            _ => Ok(()),
        }
    }

    /// The spaces that an address may be in.
    fn candidates(
        &self,
        access: Value<'a>,
        class: &Class<'a>,
        address: &Address<'a>,
        is_possible: impl Fn(&Space<'a>) -> bool,
    ) -> Fallible<Vec<u32>> {
        if let Some(space) =
            address.space.as_u32().filter(|&space| (space as usize) < class.spaces.len())
        {
            return Ok(vec![space]);
        }
        if self.scope == Scope::Resources && class.spaces.len() > 1 {
            return Err(ambiguous(access, class));
        }
        let possible: Vec<_> =
            (0..).zip(&class.spaces).filter(|space| is_possible(space.1)).map(|s| s.0).collect();
        Ok(if possible.is_empty() { vec![0] } else { possible })
    }

    fn cells(&mut self, number: usize, space: u32) -> Fallible<Cells<'a>> {
        if let Some(&cells) = self.arenas.get(&(number, space)) {
            return Ok(cells);
        }
        let builder = arena::Builder {
            b: self.b,
            target: self.target,
            scope: self.scope,
            analysis: self.analysis,
            layout: &self.layout,
        };
        let cells = builder.create(number, space)?;
        self.arenas.insert((number, space), cells);
        Ok(cells)
    }

    /// A handle that comes straight from its binding.
    fn handle(
        &self,
        resource: analysis::Resource<'a>,
        address: &Address<'a>,
    ) -> Fallible<Value<'a>> {
        let b = self.b;
        if address.handle.is_some() || !resource::is_binding_call(resource.handle) {
            return Ok(address.handle.unwrap_or(resource.handle));
        }
        resource::constant_operands(resource.handle)?;
        let index = match resource.handle.operand(INDEX) {
            // A choice between elements may differ between lanes, whatever each index promised.
            _ if resource.is_indexed && self.scope == Scope::Everything => {
                b.math(Intrinsic::NonUniformIndex, &[address.slot])
            }
            _ if resource.is_indexed => address.slot,
            index if index.is_constant() => index,
            _ => b.word(0),
        };
        let handle = b.copy(resource.handle);
        b.set_operand(handle, INDEX, index);
        Ok(handle)
    }

    /// Lowers an intrinsic whose first operand is a handle.
    fn use_handle(&mut self, call: Value<'a>, handle: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, address) = (self.b, self.address(handle)?);
        let is_irregular = self.scope == Scope::Everything && self.has_irregular_data(call);
        if address.handle.is_some() && !is_irregular {
            return Ok(Rewrite::Keep);
        }
        let fits =
            |space: &Space<'a>| matches!(space, Space::Resource(r) if r.handle.ty() == handle.ty());
        let unbound = || error!("this handle is never bound to a resource");
        let (_, class, _) = self
            .class(handle)
            .filter(|class| class.1.spaces.iter().any(fits))
            .ok_or_else(unbound)?;
        let results =
            b.dispatch(address.space, &self.candidates(call, class, &address, fits)?, |space| {
                let Some(&Space::Resource(resource)) =
                    class.spaces.get(space as usize).filter(|space| fits(space))
                else {
                    return Err(unbound());
                };
                let handle = self.handle(resource, &address)?;
                let result = if is_irregular {
                    self.move_irregular_data(call, handle)?
                } else {
                    let copy = b.copy(call);
                    b.set_operand(copy, 0, handle);
                    Some(copy).filter(|copy| !copy.ty().is_void())
                };
                Ok(result.into_iter().collect())
            })?;
        results.iter().for_each(|&result| b.take_name(result, call));
        Ok(results.first().map_or(Rewrite::Erase, |&result| Rewrite::With(result)))
    }

    /// Whether a raw load or store moves what no single op does.
    fn has_irregular_data(&self, call: Value<'a>) -> bool {
        let ty = match call.intrinsic() {
            Some(Intrinsic::LoadRawBuffer) => call.ty().member(0),
            Some(Intrinsic::StoreRawBuffer) => call.operand(3).ty(),
            _ => return false,
        };
        let is_data = ty.is_sized() && !ty.contains(&|ty| ty.is_pointer() || ty.is_target());
        let leaves_element = || {
            let buffer = HandleType::of(call.operand(0).ty()).ok()?;
            let end = call.operand(2).as_int()? + u64::from(ty.lanes() * ty.bits() / 8);
            Some(buffer.kind == Kind::STRUCTURED_BUFFER && end > buffer.size(**self.b))
        };
        let has_no_op = ty.lanes() > 4 || ty.bits() == 1 || !self.target.has_type(ty.scalar());
        is_data && (has_no_op || leaves_element() == Some(true))
    }

    fn move_irregular_data(
        &self,
        call: Value<'a>,
        handle: Value<'a>,
    ) -> Fallible<Option<Value<'a>>> {
        let (b, ty) = (self.b, HandleType::of(handle.ty())?);
        if !ty.kind.is_raw_or_structured() {
            return Err(error!(
                "a raw access needs a raw or structured buffer, not a {}",
                ty.kind.name()
            ));
        }
        let (index, offset) = (call.operand(1), call.operand(2));
        let data = if call.ty().is_void() { call.operand(3).ty() } else { call.ty().member(0) };
        self.check_stride(ty)?;
        let storage = Storage::Resource { handle, ty, element: [index; 3], trusts_offset: false };
        let offset = Offset::scaled(if has_elements(ty) { offset } else { index }, 1);
        let alignment =
            b.alignment_of(data.scalar()).min(b.stored_size_of(data) as u32).clamp(1, 4);
        let place = Place {
            b,
            target: self.target,
            storage,
            offset,
            alignment,
            is_volatile: call.is_volatile(),
        };
        if call.ty().is_void() {
            return place.store(call.operand(3)).map(|()| None);
        }
        let value = place.load(data)?;
        let status = b.speculatively(|| {
            let [index, offset, _] = place.enclosing_unit(place.unit()).0.coordinates();
            let result = b.literal_struct(&[b.int_type(8 * place.unit()), b.bool()]);
            b.extract(b.intrinsic(Intrinsic::LoadRawBuffer, result, &[handle, index, offset]), 1)
        });
        Ok(Some(b.assemble(call.ty(), &[value, status])))
    }
}

fn orders_for_other_groups(instruction: Value<'_>) -> bool {
    const WITHIN_A_GROUP: [&[u8]; 5] =
        [b"workgroup", b"block", b"wavefront", b"subgroup", b"singlethread"];
    instruction.releases_and_acquires() != (false, false)
        && !WITHIN_A_GROUP.iter().any(|name| instruction.sync_scope().starts_with(name))
}

/// People's tests match these notes, and the sentence after them.
fn ambiguous<'a>(access: Value<'a>, class: &Class<'a>) -> Diagnostic {
    let handles = class.spaces.iter().filter_map(|space| match space {
        Space::Resource(resource) => {
            Some(format!("Uses resource handle: {}", quote(resource.handle)))
        }
        _ => None,
    });
    let error = error!("this access may reach several resources")
        .note(format!("At resource access: {}", quote(access)));
    handles
        .fold(error, Diagnostic::note)
        .note("Resource access is not guaranteed to map to a unique global resource")
        .help("the whole pipeline takes such code, with a branch for each resource")
}
