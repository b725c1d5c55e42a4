//! The parts of a ray-tracing pipeline that a library may declare.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: Vec<u8>,
    /// Numbered as in DXIL. [`layout`] gives its fields.
    pub kind: u32,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    Number(u32),
    Name(Vec<u8>),
    Names(Vec<Vec<u8>>),
    Bytes(Vec<u8>),
}

#[derive(Clone, Copy)]
pub enum FieldType {
    /// With the bits that it may have.
    Number(u32),
    Name,
    Names,
    Bytes,
}

const STATE_OBJECT_CONFIG: u32 = 0;
const PIPELINE_CONFIG_1: u32 = 12;

/// The fields of a kind of subobject, in the order of its record in RDAT.
pub fn layout(kind: u32) -> Option<&'static [FieldType]> {
    use FieldType::*;
    const ANY: FieldType = Number(u32::MAX);
    Some(match kind {
        STATE_OBJECT_CONFIG => &[Number(7)],
        // A global or a local root signature.
        1 | 2 => &[Bytes],
        // An association of a subobject with exports.
        8 => &[Name, Names],
        // The sizes of payloads and attributes.
        9 => &[ANY, ANY],
        // The depth of recursion.
        10 => &[ANY],
        // A hit group: its type, and its any-hit, closest-hit and intersection shaders.
        11 => &[Number(1), Name, Name, Name],
        PIPELINE_CONFIG_1 => &[ANY, Number(0x700)],
        _ => return None,
    })
}

impl Subobject {
    pub fn needs_raytracing_1_1(&self) -> bool {
        const ALLOWS_ADDITIONS: u32 = 4;
        match (self.kind, &self.fields[..]) {
            (STATE_OBJECT_CONFIG, [Field::Number(flags)]) => flags & ALLOWS_ADDITIONS != 0,
            (kind, _) => kind == PIPELINE_CONFIG_1,
        }
    }
}
