//! Makes a resource's handle: by its record before shader model 6.6, by its binding from then on,
//! and from its symbol in a library.

use dxil::ops::{Opcode, Shape};
use dxil::{Binding, Kind, Resource};

use super::Lowering;
use crate::context::metadata::Described;
use crate::context::op_calls::{NON_UNIFORM, type_of};
use crate::context::resource::{self, Bound, HandleType, INDEX, NAME};
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::root_of;
use crate::ir::prelude::*;
use crate::ir::{Global, Inst, Intrinsic, Map, Promise, Set, TypeKind, Value, View};

/// What each binding call binds.
pub struct Bindings<'a> {
    resources: Vec<Resource>,
    /// For each call, the position of its resource.
    positions: Map<Value<'a>, usize>,
    /// Only once a library's resources are declared.
    symbols: Map<Binding, Global<'a>>,
    non_uniform: Set<Value<'a>>,
}

impl<'a> Bindings<'a> {
    pub fn new(lowering: &Lowering<'a, '_>) -> Fallible<Self> {
        let view = **lowering.b;
        let described = Described::of_resources(view, lowering.target)?;
        let declared: Map<_, _> =
            described.program.resources.iter().map(|it| it.binding).zip(0..).collect();
        let (mut resources, mut positions, mut symbols) =
            (Vec::new(), Map::default(), Map::default());
        for Bound { mut facts, handles, .. } in
            resource::collect(view)?.into_iter().chain(resource::collect_from_heaps(view)?)
        {
            if let Some(&position) = declared.get(&facts.binding) {
                let record: &Resource = &described.program.resources[position];
                if (record.kind, record.size) != (facts.kind, facts.size) {
                    return Err(error!(
                        "these registers are declared as a resource of another type"
                    )
                    .on(handles[0]));
                }
                facts.id = record.id;
                let global =
                    described.symbols[position].global.filter(|_| lowering.target.is_library());
                symbols.extend(global.map(|global| (facts.binding, global)));
            }
            positions.extend(handles.into_iter().map(|call| (call, resources.len())));
            resources.push(facts);
        }
        Ok(Self { resources, positions, symbols, non_uniform: non_uniform_values(view) })
    }
}

/// Gives every value that is computed from a `nonuniformindex`, also by way of local memory.
fn non_uniform_values(view: View<'_>) -> Set<Value<'_>> {
    let mut pending = view.calls_to(|which| which == Intrinsic::NonUniformIndex);
    let mut reached: Set<_> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        let next = value.users().into_iter().map(|user| match user.inst() {
            Inst::Store { pointer, .. } => root_of(pointer),
            _ => user,
        });
        pending.extend(next.filter(|&next| reached.insert(next) && !next.ty().is_target()));
    }
    reached
}

impl<'a> Lowering<'a, '_> {
    /// The `dx.types.Handle` that a value of a handle's type stands for.
    pub fn handle(&self, value: Value<'a>) -> Value<'a> {
        let ty = type_of(**self.b, Shape::Handle, value.ty());
        match value.intrinsic() {
            Some(Intrinsic::CastHandle) if value.operand(0).ty() == ty => value.operand(0),
            _ => self.b.intrinsic(Intrinsic::CastHandle, ty, &[value]),
        }
    }

    /// Gives the handle cast back to the call's type, for users that are not lowered.
    pub fn create_handle(&self, call: Value<'a>, bindings: &Bindings<'a>) -> Fallible<Value<'a>> {
        let (b, void) = (self.b, self.b.void());
        let position =
            bindings.positions.get(&call).ok_or_else(|| error!("this resource is not bound"))?;
        let record = &bindings.resources[*position];
        let Binding { class, space, lower, .. } = record.binding;
        let (class, is_non_uniform) =
            (b.i8().int(class as i64), bindings.non_uniform.contains(&call));
        let tail = || [b.add(call.operand(INDEX), lower), b.bool().int(is_non_uniform.into())];
        let is_annotated = self.target.model >= Opcode::AnnotateHandle.op().since;
        let mut handle = match bindings.symbols.get(&record.binding).copied() {
            _ if resource::is_from_heap(call) => {
                let is_sampler = b.bool().int((record.kind == Kind::Sampler).into());
                let operands =
                    [call.operand(INDEX), is_sampler, b.bool().int(is_non_uniform.into())];
                self.op(call, Opcode::CreateHandleFromHeap, void, &operands)?
            }
            Some(symbol) => self.load_symbol(call, symbol, is_non_uniform)?,
            None if is_annotated => {
                let fields = [b.word(lower), b.word(record.binding.upper()), b.word(space), class];
                let (binding, [index, flag]) =
                    (type_of(**b, Shape::BINDING, void).constant(&fields), tail());
                self.op(call, Opcode::CreateHandleFromBinding, void, &[binding, index, flag])?
            }
            None => self.op(
                call,
                Opcode::CreateHandle,
                void,
                &[[class, b.word(record.id)], tail()].concat(),
            )?,
        };
        let name = call.name();
        b.take_name(handle, call);
        if is_annotated {
            let words = record
                .properties(self.struct_alignment(HandleType::of(call.ty())?))
                .words
                .map(|word| b.word(word));
            handle = self.op(
                call,
                Opcode::AnnotateHandle,
                void,
                &[handle, type_of(**b, Shape::PROPERTIES, void).constant(&words)],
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
        self.op(call, Opcode::CreateHandleForLib, ty, &[b.load(ty, pointer, 4)])
    }

    /// The alignment that a structured buffer's properties state: that of a struct, and else none.
    fn struct_alignment(&self, ty: HandleType<'a>) -> u32 {
        let is_struct = ty.kind == Kind::StructuredBuffer && ty.element.kind() == TypeKind::Struct;
        if is_struct { self.b.alignment_of(ty.element) } else { 1 }
    }
}
