//! The structs by which LLVM declares resources: named as in HLSL, and holding the whole element.
//! The pipeline's hold only as many words, which makes a smaller container.

use dxil::{Class, Kind};

use crate::context::resource::{Bound, is_padding};
use crate::ir::{Type, TypeKind, View};

/// `None` for an element that DXIL's bitcode cannot hold.
pub fn as_in_hlsl<'a>(view: View<'a>, resource: &Bound<'a>) -> Option<Type<'a>> {
    let handle = resource.handle_type;
    let access = match handle.class {
        _ if handle.rasterizer_ordered => "RasterizerOrdered",
        Class::Uav => "RW",
        _ => "",
    };
    let (name, fields) = match handle.kind {
        Kind::Sampler => (format!("SamplerState<{}>", resource.facts.mode), vec![view.i32()]),
        Kind::RawBuffer => (format!("{access}ByteAddressBuffer"), vec![view.i32()]),
        Kind::CBuffer => {
            let name = resource.name();
            let dot = if name.is_empty() { "" } else { "." };
            (format!("CBuffer{dot}{name}"), constants(view, handle.element)?)
        }
        kind => {
            let class = if kind == Kind::TypedBuffer { "Buffer" } else { &kind.name() };
            // A structured buffer's handle has no sign.
            let element = spell(handle.element, handle.signed || !kind.is_typed());
            let argument = element.map_or(String::new(), |name| format!("<{name}>"));
            (format!("{access}{class}{argument}"), vec![handle.element])
        }
    };
    fields.iter().all(|&field| is_plain(field)).then(|| view.named_struct(&name, &fields))
}

fn constants<'a>(view: View<'a>, layout: Type<'a>) -> Option<Vec<Type<'a>>> {
    let members = |ty: Type<'a>| {
        let members = (ty.kind() == TypeKind::Struct).then(|| ty.members())?;
        Some(members.filter(|&member| !is_padding(member)).collect::<Vec<_>>())
    };
    match layout.target_name() {
        "dx.Layout" => members(layout.target_type()?),
        _ => Some(vec![view.literal_struct(&members(layout)?)]),
    }
}

fn spell(ty: Type<'_>, is_signed: bool) -> Option<String> {
    Some(match ty.kind() {
        TypeKind::Vector(lane, lanes) => format!("{}{lanes}", spell(lane, is_signed)?),
        TypeKind::Int(bits) => format!("{}int{bits}_t", if is_signed { "" } else { "u" }),
        TypeKind::Struct => String::from_utf8_lossy(&ty.struct_name()?).into_owned(),
        _ if ty.is_float() => ty.to_string(),
        _ => return None,
    })
}

fn is_plain(ty: Type<'_>) -> bool {
    use TypeKind::*;
    !ty.contains(&|part| {
        !matches!(
            part.kind(),
            Int(16 | 32 | 64) | Half | Float | Double | Vector(..) | Array(..) | Struct
        )
    })
}
