//! Puts the layouts of a source's buffers into the module that clang has made of it.

use dxil::layout::{Field, Struct};
use dxil_passes::context::metadata::layouts::{self, ELEMENT_NAME, Layout};
use dxil_passes::dialects::clang_hlsl::cbuffers;
use dxil_passes::dialects::clang_hlsl::mends::RENAMED_SUFFIX;
use llvm::diagnostic::Outcome;
use llvm::{Function, Module};

use super::records::Records;

pub fn describe_buffers(module: &mut Module, records: &Records<'_>) -> Outcome {
    module.edit(|b| {
        let mut all: Vec<_> =
            cbuffers::declared(**b).iter().filter_map(|it| of_cbuffer(it, records)).collect();
        all.extend(b.definitions().filter_map(|function| made_by(function, records)).flatten());
        layouts::add(b, &all);
        Ok(())
    })
}

/// The offsets are those of the code, since `packoffset` may have chosen them.
fn of_cbuffer(buffer: &cbuffers::Declared, records: &Records<'_>) -> Option<Layout> {
    let placed = |field: &Field| {
        let (_, offset) = buffer.members.iter().find(|member| member.0 == field.name)?;
        Some(Field { offset: *offset, ..field.clone() })
    };
    let fields = records.find(&buffer.struct_name)?.fields.iter().filter_map(placed).collect();
    let name = buffer.name.rsplit_once(RENAMED_SUFFIX).map_or(&*buffer.name, |it| it.0);
    Some(Struct { name: name.into(), fields })
}

/// Clang makes each resource with a static method of its class, whose last argument is the name.
fn made_by(method: Function<'_>, records: &Records<'_>) -> Option<Vec<Layout>> {
    let full_name = method.name().contains("__createFrom").then(|| method.source_name())?;
    let (class, argument) = full_name.rsplit_once(">::__createFrom")?.0.split_once('<')?;
    let is_structured = class.ends_with("StructuredBuffer");
    let ty =
        records.type_of(argument).filter(|_| is_structured || class == "hlsl::ConstantBuffer")?;
    let mut names: Vec<_> = method
        .calls()
        .into_iter()
        .filter_map(|call| {
            let text = call.operands().find_map(|it| it.as_global()?.initializer()?.as_bytes())?;
            Some(String::from_utf8_lossy(text.strip_suffix(&[0])?).into_owned())
        })
        .collect();
    names.sort();
    names.dedup();
    let layout = |name: String| Struct {
        fields: vec![Field::new(if is_structured { ELEMENT_NAME } else { &name }, ty.clone())],
        name,
    };
    Some(names.into_iter().map(layout).collect())
}
