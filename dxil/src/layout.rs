//! The variables of a constant buffer and the element of a structured buffer, as reflection gives
//! them to an application.

use std::rc::Rc;

use crate::ComponentType;

const ROW_BYTES: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// Where it lies if its struct is in a constant buffer.
    pub offset: u32,
    /// The names and widths of the bit fields that share it, from the lowest bit.
    pub bit_fields: Vec<(String, u32)>,
    /// Whether the code may read it. Only a constant buffer's own variables say so.
    pub is_used: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub element: Element,
    /// Those of an array, from the outermost.
    pub lengths: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Scalar(ComponentType),
    Vector(ComponentType, u32),
    Matrix { component: ComponentType, rows: u32, columns: u32, is_row_major: bool },
    Struct(Rc<Struct>),
}

/// How values lie in a buffer.
#[derive(Clone, Copy)]
pub struct Rules {
    /// In a constant buffer, no vector crosses a row, and each element of an array begins one.
    /// Elsewhere a value is aligned as its largest scalar is.
    pub has_rows: bool,
    /// Without native 16-bit types, every scalar takes at least four bytes.
    pub native_16_bit: bool,
}

impl Field {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, offset: 0, bit_fields: Vec::new(), is_used: false }
    }
}

impl From<Element> for Type {
    fn from(element: Element) -> Self {
        Self { element, lengths: Vec::new() }
    }
}

impl Element {
    /// The vectors that numbers are stored as: their component, their count and their lanes.
    pub fn vectors(&self) -> Option<(ComponentType, u32, u32)> {
        Some(match *self {
            Self::Scalar(component) => (component, 1, 1),
            Self::Vector(component, lanes) => (component, 1, lanes),
            Self::Matrix { component, rows, columns, is_row_major: true } => {
                (component, rows, columns)
            }
            Self::Matrix { component, rows, columns, .. } => (component, columns, rows),
            Self::Struct(_) => return None,
        })
    }

    /// As HLSL spells it.
    pub fn name(&self, native_16_bit: bool) -> String {
        let scalar = |component: ComponentType| {
            use ComponentType::*;
            match (component, native_16_bit) {
                (I1, _) => "bool",
                (I16, true) => "int16_t",
                (I16, false) => "min16int",
                (U16, true) => "uint16_t",
                (U16, false) => "min16uint",
                (I32, _) => "int",
                (U32, _) => "uint",
                (I64, _) => "int64_t",
                (U64, _) => "uint64_t",
                (F16 | SNormF16 | UNormF16, true) => "half",
                (F16 | SNormF16 | UNormF16, false) => "min16float",
                (F32 | SNormF32 | UNormF32, _) => "float",
                (F64 | SNormF64 | UNormF64, _) => "double",
            }
        };
        match self {
            Self::Scalar(component) => scalar(*component).into(),
            Self::Vector(component, lanes) => format!("{}{lanes}", scalar(*component)),
            Self::Matrix { component, rows, columns, .. } => {
                format!("{}{rows}x{columns}", scalar(*component))
            }
            Self::Struct(it) => it.name.clone(),
        }
    }
}

impl Rules {
    pub fn scalar_size(self, component: ComponentType) -> u32 {
        if component.bits() == 16 && self.native_16_bit { 2 } else { (component.bits() / 8).max(4) }
    }

    /// Without the gap after the last element of an array in a constant buffer.
    pub fn size(self, ty: &Type) -> u32 {
        let one = match (&ty.element, ty.element.vectors()) {
            (_, Some((component, count, lanes))) => {
                self.repeat(self.scalar_size(component).saturating_mul(lanes), count)
            }
            (Element::Struct(it), _) => self.struct_size(it),
            _ => unreachable!("all but a struct is numbers"),
        };
        ty.lengths.iter().rev().fold(one, |size, &length| self.repeat(size, length))
    }

    pub fn struct_size(self, it: &Struct) -> u32 {
        let ends = it.fields.iter().zip(self.offsets(it));
        let end = ends
            .map(|(field, offset)| offset.saturating_add(self.size(&field.ty)))
            .max()
            .unwrap_or(0);
        if self.has_rows { end } else { round_up(end, self.struct_alignment(it)) }
    }

    /// The offset of each field. In a constant buffer those are stated, since a source may choose them.
    pub fn offsets(self, it: &Struct) -> Vec<u32> {
        match self.has_rows {
            true => it.fields.iter().map(|field| field.offset).collect(),
            false => self.pack(&it.fields),
        }
    }

    /// Gives each field the first offset that the rules allow.
    pub fn pack(self, fields: &[Field]) -> Vec<u32> {
        let mut end = 0;
        let place = |field: &Field| {
            let (ty, size) = (&field.ty, self.size(&field.ty));
            let aligned = round_up(end, self.alignment(ty));
            let is_one_vector =
                ty.lengths.is_empty() && ty.element.vectors().is_some_and(|it| it.1 == 1);
            let fits = is_one_vector && size <= ROW_BYTES - aligned % ROW_BYTES;
            let offset = if self.has_rows && !fits && size > 0 {
                round_up(aligned, ROW_BYTES)
            } else {
                aligned
            };
            end = offset.saturating_add(size);
            offset
        };
        fields.iter().map(place).collect()
    }

    fn repeat(self, size: u32, count: u32) -> u32 {
        let stride = if self.has_rows { round_up(size, ROW_BYTES) } else { size };
        count.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(size))
    }

    fn alignment(self, ty: &Type) -> u32 {
        match (&ty.element, ty.element.vectors()) {
            (Element::Struct(it), _) => self.struct_alignment(it),
            (_, numbers) => numbers.map_or(1, |it| self.scalar_size(it.0)),
        }
    }

    fn struct_alignment(self, it: &Struct) -> u32 {
        it.fields.iter().map(|field| self.alignment(&field.ty)).max().unwrap_or(1)
    }
}

fn round_up(number: u32, step: u32) -> u32 {
    number.checked_next_multiple_of(step).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ComponentType::{F16, F32, F64};

    fn fields(types: impl IntoIterator<Item = Type>) -> Vec<Field> {
        types.into_iter().map(|ty| Field::new("", ty)).collect()
    }

    #[test]
    fn a_constant_buffer_keeps_vectors_inside_rows() {
        let array = Type { element: Element::Scalar(F32), lengths: vec![2] };
        let matrix = Element::Matrix { component: F32, rows: 2, columns: 3, is_row_major: false };
        let types = [
            Element::Vector(F32, 3).into(),
            Element::Vector(F32, 2).into(),
            array,
            Element::Scalar(F16).into(),
            matrix.into(),
            Element::Scalar(F64).into(),
        ];
        let rules = Rules { has_rows: true, native_16_bit: true };
        assert_eq!(rules.pack(&fields(types)), [0, 16, 32, 52, 64, 104]);
    }

    #[test]
    fn a_structured_buffer_aligns_to_scalars() {
        let types = [Element::Vector(F32, 3), Element::Scalar(F64), Element::Scalar(F16)];
        let it = Struct { name: String::new(), fields: fields(types.map(Type::from)) };
        let rules = Rules { has_rows: false, native_16_bit: true };
        assert_eq!((rules.offsets(&it), rules.struct_size(&it)), (vec![0, 16, 24], 32));
    }
}
