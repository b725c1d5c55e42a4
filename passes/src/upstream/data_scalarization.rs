//! LLVM's `dxil-data-scalarization`: vectors in globals and allocas become arrays, byte for byte.
//! The pipeline has no need of it, since it flattens every object.

use crate::diagnostic::Outcome;
use crate::ir::pointers::declared_type;
use crate::ir::prelude::*;
use crate::ir::{Inst, Module, Rewrite, Type, TypeKind, Value, Values, View};

pub fn run(module: &mut Module) -> Outcome {
    module.expand_constants(|view, symbol| {
        declared_type(symbol).is_some_and(|ty| as_arrays(view, ty).is_some())
    });
    module.edit(|b| {
        for global in b.globals().collect::<Vec<_>>() {
            let Some(ty) = as_arrays(**b, global.value_type()) else { continue };
            if !global.users().iter().all(|user| user.is_instruction()) {
                continue;
            }
            let name = [&global.name_bytes()[..], b".scalarized"].concat();
            let contents = global.initializer().map(|contents| convert(contents, ty));
            let new =
                b.add_global(name, ty, global.address_space(), contents, global.is_read_only());
            b.copy_linkage(new, global);
            b.set_alignment(*new, global.alignment().max(b.alignment_of(global.value_type())));
            b.replace_in_code(*global, || *new);
            b.erase(*global);
        }
        b.rewrite(|instruction| {
            let new = match instruction.inst() {
                Inst::Alloca { ty, count } if count.as_int() == Some(1) => {
                    as_arrays(**b, ty).map(|ty| {
                        let new = b.alloca(ty);
                        b.set_alignment(new, instruction.alignment());
                        b.rename(new, instruction.name() + ".scalarized");
                        new
                    })
                }
                Inst::Gep(base) => as_arrays(**b, instruction.gep_source_type()).map(|ty| {
                    let new = b.gep_like(
                        instruction,
                        ty,
                        base,
                        &instruction.operands().skip(1).collect::<Values<'_>>(),
                    );
                    b.take_name(new, instruction);
                    new
                }),
                _ => None,
            };
            Ok(new.filter(|new| new.ty() == instruction.ty()).map_or(Rewrite::Keep, Rewrite::With))
        })
    })
}

/// The type with arrays for its vectors, if it has any. A vector's padding becomes elements.
fn as_arrays<'a>(view: View<'a>, ty: Type<'a>) -> Option<Type<'a>> {
    match ty.kind() {
        TypeKind::Array(element, length) => Some(as_arrays(view, element)?.array(length)),
        TypeKind::Vector(lane, _)
            if u64::from(view.bit_size_of(lane)) == 8 * view.size_of(lane) =>
        {
            Some(lane.array(view.size_of(ty) / view.size_of(lane)))
        }
        _ => None,
    }
}

fn convert<'a>(constant: Value<'a>, ty: Type<'a>) -> Value<'a> {
    if constant.ty() == ty {
        return constant;
    }
    if constant.is_zero() || constant.is_undefined() {
        return if constant.is_zero() { ty.zero() } else { ty.undef() };
    }
    let member = |(index, ty): (u64, Type<'a>)| {
        constant.member(index).map_or(ty.zero(), |old| convert(old, ty))
    };
    ty.constant(&(0..).zip(ty.members()).map(member).collect::<Vec<_>>())
}
