//! A library's subobjects, which a container holds outside its module. Each node of the list is a
//! name, a kind, and the fields of that kind.

use std::ffi::CStr;

use dxil::subobject::{Field, FieldType, Subobject, layout};

use crate::diagnostic::{Fallible, error};
use crate::ir::{Editor, Metadata, View};

pub const SUBOBJECTS: &CStr = c"dxil.subobjects";

pub fn read(view: View<'_>) -> Fallible<Vec<Subobject>> {
    let all: Option<_> = view.named_metadata(SUBOBJECTS).into_iter().map(read_one).collect();
    all.ok_or_else(|| error!("`!dxil.subobjects` is malformed"))
}

fn read_one(node: Metadata<'_>) -> Option<Subobject> {
    let [name, kind, ref fields @ ..] = node.as_node()?[..] else { return None };
    let types = layout(kind.as_u32()?).filter(|types| types.len() == fields.len())?;
    let field = |(ty, field): (&FieldType, &Metadata<'_>)| match *ty {
        FieldType::Number(bits) => {
            field.as_u32().filter(|number| number & !bits == 0).map(Field::Number)
        }
        FieldType::Name => field.as_string().map(Field::Name),
        FieldType::Names => field
            .as_node()?
            .into_iter()
            .map(Metadata::as_string)
            .collect::<Option<_>>()
            .map(Field::Names),
        FieldType::Bytes => field.as_value()?.as_bytes().map(Field::Bytes),
    };
    let fields = types.iter().zip(fields).map(field).collect::<Option<_>>()?;
    Some(Subobject { name: name.as_string()?, kind: kind.as_u32()?, fields })
}

pub fn write(b: &Editor<'_>, subobjects: &[Subobject]) {
    let field = |field: &Field| match field {
        Field::Number(number) => b.metadata_word(*number),
        Field::Name(name) => b.metadata_string(name),
        Field::Names(names) => {
            b.metadata_node(&names.iter().map(|name| b.metadata_string(name)).collect::<Vec<_>>())
        }
        Field::Bytes(bytes) => b.bytes(bytes).into(),
    };
    let node = |it: &Subobject| {
        let head = [b.metadata_string(&it.name), b.metadata_word(it.kind)];
        b.metadata_node(&head.into_iter().chain(it.fields.iter().map(field)).collect::<Vec<_>>())
    };
    b.set_named_metadata(SUBOBJECTS, &subobjects.iter().map(node).collect::<Vec<_>>());
}
