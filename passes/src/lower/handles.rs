//! Makes a resource's handle: by its record before shader model 6.6, by its binding from then on,
//! and from its symbol in a library.

use dxil_writer::shader::{Binding, Class, Kind};

use super::{Lowering, NON_UNIFORM};
use crate::diagnostic::{Fallible, error};
use crate::dxil::metadata::read_resources;
use crate::dxil::ops::{self, Op};
use crate::dxil::resource::{self, HandleType, INDEX, NAME};
use crate::dxil::signature::{BINDING, PROPERTIES, Slot};
use crate::ir::{Global, Inst, Intrinsic, Map, Promise, Set, TypeKind, Value, View};
use crate::memory;

/// What each binding call binds.
pub struct Bindings<'a> {
    records: Map<Value<'a>, Record<'a>>,
    non_uniform: Set<Value<'a>>,
}

#[derive(Clone, Copy)]
struct Record<'a> {
    id: u32,
    binding: Binding,
    has_counter: bool,
    is_globally_coherent: bool,
    /// Only once a library's resources are declared.
    symbol: Option<Global<'a>>,
}

impl<'a> Bindings<'a> {
    pub fn new(lowering: &Lowering<'a, '_>) -> Fallible<Self> {
        let view = **lowering.b;
        let declared =
            if lowering.target.is_library() { read_resources(view)? } else { Vec::new() };
        let symbols: Map<_, _> =
            declared.iter().map(|known| (known.facts.binding, known.symbol)).collect();
        let mut records = Map::default();
        for resource::Resource { facts, handles, .. } in resource::collect(view)? {
            let symbol = symbols.get(&facts.binding).copied();
            let record = Record {
                id: facts.id,
                binding: facts.binding,
                has_counter: facts.has_counter,
                is_globally_coherent: facts.is_globally_coherent,
                symbol,
            };
            records.extend(handles.into_iter().map(|call| (call, record)));
        }
        let non_uniform = non_uniform_values(view)
            .into_iter()
            .filter(|value| records.contains_key(value))
            .collect();
        Ok(Self { records, non_uniform })
    }
}

/// All that is computed from a `nonuniformindex`, through local memory too.
fn non_uniform_values(view: View<'_>) -> Set<Value<'_>> {
    let mut pending = view.calls_to(|which| which == Intrinsic::NonUniformIndex);
    let mut reached: Set<_> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        let next = value.users().into_iter().map(|user| match user.inst() {
            Inst::Store { pointer, .. } => memory::root_of(pointer),
            _ => user,
        });
        pending.extend(next.filter(|&next| reached.insert(next) && !next.ty().is_target()));
    }
    reached
}

impl<'a> Lowering<'a, '_> {
    /// The `dx.types.Handle` that a value of a handle's type stands for.
    pub fn handle(&self, value: Value<'a>) -> Value<'a> {
        let ty = Slot::Handle.ty(**self.b, value.ty());
        match value.intrinsic() {
            Some(Intrinsic::CastHandle) if value.operand(0).ty() == ty => value.operand(0),
            _ => self.b.intrinsic(Intrinsic::CastHandle, ty, &[value]),
        }
    }

    /// Gives the handle cast back to the call's type, for users that are not lowered.
    pub fn create_handle(&self, call: Value<'a>, bindings: &Bindings<'a>) -> Fallible<Value<'a>> {
        let (b, void) = (self.b, self.b.void());
        let record =
            *bindings.records.get(&call).ok_or_else(|| error!("this resource is not bound"))?;
        let Binding { class, space, lower, .. } = record.binding;
        let (class, is_non_uniform) =
            (b.i8().int(class as i64), bindings.non_uniform.contains(&call));
        let tail = || [b.add(call.operand(INDEX), lower), b.bool().int(is_non_uniform.into())];
        let is_annotated = self.target.model >= Op::numbered(ops::ANNOTATE_HANDLE).since;
        let mut handle = match record.symbol {
            Some(symbol) => self.load_symbol(call, symbol, is_non_uniform)?,
            None if is_annotated => {
                let fields = [b.word(lower), b.word(record.binding.upper()), b.word(space), class];
                let (binding, [index, flag]) = (BINDING.ty(**b, void).constant(&fields), tail());
                self.op(call, ops::HANDLE_FROM_BINDING, void, &[binding, index, flag])?
            }
            None => self.op(
                call,
                ops::CREATE_HANDLE,
                void,
                &[[class, b.word(record.id)], tail()].concat(),
            )?,
        };
        let name = call.name();
        b.take_name(handle, call);
        if is_annotated {
            let words =
                self.properties(HandleType::of(call.ty())?, record).map(|word| b.word(word));
            handle = self.op(
                call,
                ops::ANNOTATE_HANDLE,
                void,
                &[handle, PROPERTIES.ty(**b, void).constant(&words)],
            )?;
            if !name.is_empty() {
                b.rename(handle, name + "_annot");
            }
        }
        b.discard_if_unused(call.operand(NAME));
        let cast = b.speculatively(|| b.intrinsic(Intrinsic::CastHandle, call.ty(), &[handle]));
        [Promise::TouchesNoMemory, Promise::WillReturn]
            .into_iter()
            .for_each(|promise| b.promise(cast, promise));
        Ok(cast)
    }

    fn load_symbol(
        &self,
        call: Value<'a>,
        symbol: Global<'a>,
        is_non_uniform: bool,
    ) -> Fallible<Value<'a>> {
        let (b, mut ty, mut pointer) = (self.b, symbol.value_type(), *symbol);
        if let TypeKind::Array(element, _) = ty.kind() {
            (pointer, ty) =
                (b.in_bounds_gep(ty, pointer, &[b.word(0), call.operand(INDEX)]), element);
            if is_non_uniform && pointer.is_instruction() {
                b.attach(pointer, b.metadata_kind(NON_UNIFORM), b.metadata_words(&[1]));
            }
        }
        self.op(call, ops::HANDLE_FOR_LIBRARY, ty, &[b.load(ty, pointer, 4)])
    }

    fn properties(&self, ty: HandleType<'a>, record: Record<'a>) -> [u32; 2] {
        let is_uav = ty.class == Class::Uav;
        let flags = u32::from(is_uav) << 12
            | u32::from(ty.rasterizer_ordered) << 13
            | u32::from(record.is_globally_coherent) << 14
            | u32::from(record.has_counter) << 15;
        let shape = match ty.kind {
            Kind::RAW_BUFFER => 0,
            kind if kind.is_typed() => {
                ty.component_type().unwrap_or_default() | ty.element.lanes() << 8
            }
            _ => ty.size(**self.b) as u32,
        };
        let is_struct = ty.kind == Kind::STRUCTURED_BUFFER && ty.element.kind() == TypeKind::Struct;
        let alignment = if is_struct { self.b.alignment_of(ty.element).ilog2() & 0xF } else { 0 };
        [ty.kind.0 | alignment << 8 | flags, shape]
    }
}
