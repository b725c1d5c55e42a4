//! Puts the layouts of a source's buffers into the module that clang has made of it.

use std::collections::HashMap;

use dxil::layout::{Element, Field, Struct};
use dxil_passes::context::metadata::layouts::{self, ELEMENT_NAME, Layout};
use dxil_passes::dialects::clang_hlsl::cbuffers;
use dxil_passes::dialects::clang_hlsl::mends::RENAMED_SUFFIX;
use llvm::diagnostic::{Fallible, Outcome, error};
use llvm::{Function, Module};

use super::records::Records;

pub fn describe_buffers(module: &mut Module, records: &Records<'_>) -> Outcome {
    module.edit(|b| {
        let mut all: Vec<_> =
            cbuffers::declared(**b).iter().filter_map(|it| of_cbuffer(it, records)).collect();
        all.extend(b.definitions().filter_map(|function| made_by(function, records)).flatten());
        refuse_bit_fields(&all)?;
        layouts::add(b, &all);
        Ok(())
    })
}

/// In a constant buffer, clang gives each bit field a word of its own.
fn refuse_bit_fields(all: &[Layout]) -> Fallible {
    fn has_bit_fields(field: &Field) -> bool {
        let is_inside = matches!(&field.ty.element, Element::Struct(it) if it.fields.iter().any(has_bit_fields));
        is_inside || !field.bit_fields.is_empty()
    }
    let variables = all.iter().filter(|it| layouts::is_bounded(it)).flat_map(|it| &it.fields);
    variables.filter(|it| it.name != ELEMENT_NAME).find(|it| has_bit_fields(it)).map_or(
        Ok(()),
        |it| {
            Err(error!(
                "clang would misplace the bit fields of `{}` in its constant buffer",
                it.name
            )
            .help("declare a `uint`, and read it with shifts and masks"))
        },
    )
}

/// The offsets are those of the code, since `packoffset` may have chosen them.
fn of_cbuffer(buffer: &cbuffers::Declared, records: &Records<'_>) -> Option<Layout> {
    // Of two members with one name, the first counts.
    let offsets: HashMap<_, _> = buffer.members.iter().rev().map(|it| (&it.0, it.1)).collect();
    let placed =
        |field: &Field| Some(Field { offset: *offsets.get(&field.name)?, ..field.clone() });
    let fields = records.find(&buffer.struct_name)?.fields.iter().filter_map(placed).collect();
    let name = buffer.name.rsplit_once(RENAMED_SUFFIX).map_or(&*buffer.name, |it| it.0);
    Some(Struct { name: name.into(), fields })
}

/// Clang makes each resource with a static method of its class, whose last argument is the name.
fn made_by(method: Function<'_>, records: &Records<'_>) -> Option<Vec<Layout>> {
    // LLVM cannot demangle clang's name for a matrix, unless that is taken for a template.
    let symbol = Some(method.name()).filter(|name| name.contains("__createFrom"))?;
    let full_name = llvm::source_name(&symbol.replace("u11matrix_type", "11matrix_type"));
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
