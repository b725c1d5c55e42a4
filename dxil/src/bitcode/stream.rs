//! LLVM's bitstream: blocks, abbreviations and records. This layer knows no IR.

/// How an abbreviation stores one field. The record's code is the first field.
#[derive(Clone, Copy)]
pub enum Field {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// All remaining operands, each stored as the field that follows.
    Array,
}

pub type Abbreviation = &'static [Field];

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: usize = 4;

pub struct Stream {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
    id_width: u32,
    abbreviations: &'static [Abbreviation],
}

impl Stream {
    pub fn new(magic: [u8; 4]) -> Self {
        Self { bytes: magic.to_vec(), pending: 0, pending_bits: 0, id_width: 2, abbreviations: &[] }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// Writes a block. Each record in it takes the first of `abbreviations` that fits.
    pub fn block(
        &mut self,
        id: u64,
        abbreviations: &'static [Abbreviation],
        contents: impl FnOnce(&mut Self),
    ) {
        let id_width = (FIRST_ABBREVIATION + abbreviations.len() - 1).ilog2() + 1;
        self.fixed(ENTER_BLOCK, self.id_width);
        self.vbr(id, 8);
        self.vbr(id_width.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        let outer = (self.id_width, self.abbreviations);
        (self.id_width, self.abbreviations) = (id_width, abbreviations);
        abbreviations.iter().for_each(|fields| self.define(fields));

        contents(self);

        self.fixed(END_BLOCK, id_width);
        self.align();
        (self.id_width, self.abbreviations) = outer;
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u64, operands: &[u64]) {
        let fits = |fields: &Abbreviation| holds(fields[0], code) && fits(&fields[1..], operands);
        let Some(index) = self.abbreviations.iter().position(fits) else {
            self.fixed(UNABBREVIATED, self.id_width);
            self.vbr(code, 6);
            return self.array(Field::Vbr(6), operands);
        };
        let fields = self.abbreviations[index];
        self.fixed((FIRST_ABBREVIATION + index) as u64, self.id_width);
        self.field(fields[0], code);
        for (position, &field) in fields[1..].iter().enumerate() {
            if let Field::Array = field {
                return self.array(fields[position + 2], &operands[position..]);
            }
            self.field(field, operands[position]);
        }
    }

    /// A record of `prefix`, then one operand for each byte of `text`.
    pub fn text_record(&mut self, code: u64, prefix: &[u64], text: &[u8]) {
        let operands = prefix.iter().copied().chain(text.iter().map(|&byte| byte.into()));
        self.record(code, &operands.collect::<Vec<_>>());
    }

    fn define(&mut self, fields: Abbreviation) {
        self.fixed(DEFINE_ABBREVIATION, self.id_width);
        self.vbr(fields.len() as u64, 5);
        for &field in fields {
            let (encoding, width) = match field {
                Field::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Field::Fixed(width) => (1, Some(width)),
                Field::Vbr(width) => (2, Some(width)),
                Field::Array => (3, None),
                Field::Char6 => (4, None),
            };
            self.fixed(encoding << 1, 4);
            if let Some(width) = width {
                self.vbr(width.into(), 5);
            }
        }
    }

    fn array(&mut self, element: Field, values: &[u64]) {
        self.vbr(values.len() as u64, 6);
        values.iter().for_each(|&value| self.field(element, value));
    }

    fn field(&mut self, field: Field, value: u64) {
        match field {
            Field::Literal(_) | Field::Array => {}
            Field::Fixed(width) => self.fixed(value, width),
            Field::Vbr(width) => self.vbr(value, width),
            Field::Char6 => self.fixed(char6(value).expect("the abbreviation fits"), 6),
        }
    }

    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}

/// LLVM's form of a signed operand: the magnitude, then the sign in the lowest bit.
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn fits(fields: &[Field], values: &[u64]) -> bool {
    match (fields, values) {
        ([Field::Array, element], _) => values.iter().all(|&value| holds(*element, value)),
        ([field, fields @ ..], [value, values @ ..]) => {
            holds(*field, *value) && fits(fields, values)
        }
        _ => fields.is_empty() && values.is_empty(),
    }
}

fn holds(field: Field, value: u64) -> bool {
    match field {
        Field::Literal(literal) => value == literal,
        Field::Fixed(width) => value >> width == 0,
        Field::Char6 => char6(value).is_some(),
        Field::Vbr(_) | Field::Array => true,
    }
}

fn char6(value: u64) -> Option<u64> {
    let code = match u8::try_from(value).ok()? {
        letter @ b'a'..=b'z' => letter - b'a',
        letter @ b'A'..=b'Z' => letter - b'A' + 26,
        digit @ b'0'..=b'9' => digit - b'0' + 52,
        b'.' => 62,
        b'_' => 63,
        _ => return None,
    };
    Some(code.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_records_its_length_in_words() {
        let mut stream = Stream::new(*b"TEST");
        stream.block(8, &[], |stream| stream.record(1, &[33]));
        // The record is id 3, code 1, one operand, and 33 in two chunks.
        let record: u32 = 3 | 1 << 2 | 1 << 8 | 0b100001 << 14 | 1 << 20;
        let words = [1 | 8 << 2 | 2 << 10, 1, record];
        assert_eq!(stream.finish()[4..], words.map(u32::to_le_bytes).concat());
    }

    #[test]
    fn an_abbreviation_is_used_only_where_it_fits() {
        let name = [Field::Fixed(3), Field::Array, Field::Char6];
        assert!(fits(&name, &[7, b'a'.into(), b'_'.into()]));
        assert!(!fits(&name, &[8, b'a'.into()]));
        assert!(!fits(&name, &[7, b' '.into()]));
        assert!(!fits(&[Field::Vbr(6)], &[1, 2]));
    }

    #[test]
    fn the_sign_goes_last() {
        assert_eq!([0, 5, -5, i64::MIN].map(signed), [0, 10, 11, 1]);
    }
}
