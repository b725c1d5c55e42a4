//! Clang declares each member of a `cbuffer` as a global, which DXIL has no place for.
//! Leaves: a `getpointer` on the buffer's handle wherever such a global was used.

use crate::context::resource::{HandleType, is_padding};
use crate::context::target::CBUFFER_SPACE;
use crate::diagnostic::{Fallible, Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Metadata, Module, Type, TypeKind, View};

const BUFFERS: &std::ffi::CStr = c"hlsl.cbs";

/// A `cbuffer` as clang has declared it.
pub struct Declared {
    pub name: String,
    pub struct_name: String,
    /// The name and the offset of each.
    pub members: Vec<(String, u32)>,
}

pub fn declared<'a>(view: View<'a>) -> Vec<Declared> {
    let read = |buffer: Metadata<'a>| {
        let operands = buffer.operands();
        let mut globals = operands.iter().map(|operand| operand.as_value()?.as_global());
        let home = globals.next()??;
        let layout = HandleType::of(home.value_type()).ok()?.element;
        let members =
            globals.zip(member_offsets(view, layout).ok()?).filter_map(|(member, offset)| {
                Some((member?.source_name().rsplit("::").next()?.to_owned(), offset))
            });
        Some(Declared {
            name: home.name().rsplit_once(".cb")?.0.into(),
            // LLVM numbers a name that an earlier input of the same clang has had.
            struct_name: String::from_utf8_lossy(&layout.struct_name()?).split('.').next()?.into(),
            members: members.collect(),
        })
    };
    view.named_metadata(BUFFERS).into_iter().filter_map(read).collect()
}

pub fn run(module: &mut Module) -> Outcome {
    if module.inspect(|view| view.named_metadata(BUFFERS).is_empty()) {
        return Ok(());
    }
    module.expand_constants(|_, symbol| symbol.ty().kind() == TypeKind::Pointer(CBUFFER_SPACE));
    module.edit(|b| {
        for buffer in b.named_metadata(BUFFERS) {
            let operands = buffer.operands();
            let mut globals = operands.iter().map(|operand| operand.as_value()?.as_global());
            let Some(Some(home)) = globals.next() else { continue };
            let layout =
                HandleType::of(home.value_type()).map_err(|error| error.on(*home))?.element;
            for (member, offset) in globals.zip(member_offsets(**b, layout)?) {
                let Some(member) = member else { continue };
                b.discard_if_unused(*member);
                b.replace_in_code(*member, || {
                    let handle = b.load(home.value_type(), *home, 4);
                    b.intrinsic(Intrinsic::GetPointer, member.ty(), &[handle, b.word(offset)])
                });
            }
        }
        b.set_named_metadata(BUFFERS, &[]);
        Ok(())
    })
}

fn member_offsets<'a>(view: View<'a>, layout: Type<'a>) -> Fallible<Vec<u32>> {
    if layout.target_name() == "dx.Layout" {
        let is_array = |ty: Type<'a>| matches!(ty.kind(), TypeKind::Array(..)) || ty.is_target();
        if layout.target_type().is_some_and(|fields| fields.contains(&is_array)) {
            return Err(error!(
                "`dx.Layout` does not say where the parts of an array or struct are"
            )
            .help("lay the buffer out as a packed struct with `dx.Padding`, as clang 22 does"));
        }
        return Ok((1..).map_while(|index| layout.target_int(index)).collect());
    }
    let members = (0..).zip(layout.members()).filter(|(_, ty)| !is_padding(*ty));
    Ok(members.map(|(index, _)| view.offset_of(layout, index) as u32).collect())
}
