//! `!dxil.kernel`: where a host puts each parameter of a kernel. It goes into the reflection.

use std::ffi::CStr;

use super::fields::record;
use super::layouts::text_of;
use crate::ir::{Editor, Metadata, View};

pub const PARAMETERS: &CStr = c"dxil.kernel";

#[derive(Clone)]
pub struct Parameter {
    /// The source's name for it if the module tells that, or else one made of its position.
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Place {
    Buffer { register: u32 },
    Value { offset: u32, size: u32 },
    Shared { size: u32 },
}

/// The list has two nodes: the parameters, and the names of the variables that the host binds.
pub fn write(b: &Editor<'_>, parameters: &[Parameter], variables: &[String]) {
    let node = |it: &Parameter| {
        let (kind, start, size) = match it.place {
            Place::Buffer { register } => ("buffer", register, 0),
            Place::Value { offset, size } => ("value", offset, size),
            Place::Shared { size } => ("shared", 0, size),
        };
        b.metadata_node(&[
            b.metadata_string(&it.name),
            b.metadata_string(kind),
            b.metadata_word(start),
            b.metadata_word(size),
        ])
    };
    let parameters: Vec<_> = parameters.iter().map(node).collect();
    let variables: Vec<_> = variables.iter().map(|name| b.metadata_string(name)).collect();
    b.set_named_metadata(PARAMETERS, &[b.metadata_node(&parameters), b.metadata_node(&variables)]);
}

/// `None` if the module was no kernel.
pub fn read(view: View<'_>) -> Option<(Vec<Parameter>, Vec<String>)> {
    let [parameters, variables] = view.named_metadata(PARAMETERS)[..] else { return None };
    let read_one = |node: Metadata<'_>| {
        let [name, kind, start, size] = record(node)?;
        let (start, size) = (start.as_u32()?, size.as_u32()?);
        let place = match &*text_of(kind)? {
            "buffer" => Place::Buffer { register: start },
            "value" => Place::Value { offset: start, size },
            "shared" => Place::Shared { size },
            _ => return None,
        };
        Some(Parameter { name: text_of(name)?, place })
    };
    let parameters = parameters.operands().into_iter().map(read_one).collect::<Option<_>>()?;
    Some((parameters, variables.operands().into_iter().map(text_of).collect::<Option<_>>()?))
}
