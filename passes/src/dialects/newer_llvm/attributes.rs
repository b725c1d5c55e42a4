//! LLVM 22 refuses bitcode that has an attribute of a later version. Those only advise an
//! optimizer, so each is overwritten, at its own length, with a string that means nothing.

use std::borrow::Cow;
use std::ops::Range;

pub(super) const ENTER_BLOCK: u64 = 1;
pub(super) const PLAIN_RECORD: u64 = 3;
pub(super) const MODULE_BLOCK: u64 = 8;
const ATTRIBUTE_BLOCK: u64 = 10;
/// The width of the chunks of a plain record's numbers.
pub(super) const CHUNK: usize = 6;

// The forms of an attribute.
const FLAG: u64 = 0;
const NUMBER: u64 = 1;
const STRING: u64 = 3;
const TWO_STRINGS: u64 = 4;
const NO_TYPE: u64 = 5;
const TYPE: u64 = 6;
const RANGE: u64 = 7;
const RANGES: u64 = 8;

const LAST_KNOWN_KEY: u64 = 105;
/// A flag in LLVM 22, and a number since.
const DEAD_ON_RETURN: u64 = 103;

/// Hides the newer attributes. Damaged bitcode stays as it is, for LLVM to report.
pub fn hide(bitcode: &[u8]) -> Cow<'_, [u8]> {
    let mut reader = Reader::new(bitcode);
    reader.find_attributes();
    let mut bitcode = Cow::Borrowed(bitcode);
    for (bits, value) in reader.changes {
        // The last bit of each chunk says whether another follows, and stays.
        for (index, bit) in bits.enumerate().filter(|(index, _)| index % CHUNK != CHUNK - 1) {
            let (byte, is_set) =
                (&mut bitcode.to_mut()[bit / 8], index < CHUNK && value >> index & 1 != 0);
            *byte = *byte & !(1 << (bit % 8)) | u8::from(is_set) << (bit % 8);
        }
    }
    bitcode
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
    /// The bits of a number, and the small one that is to replace it.
    changes: Vec<(Range<usize>, u64)>,
}

/// A record's operand, with its bits.
type Operand = (u64, Range<usize>);

impl<'a> Reader<'a> {
    /// Stands after the magic number.
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 32, changes: Vec::new() }
    }

    pub(super) fn skip(&mut self, bits: usize) -> Option<()> {
        self.position += bits;
        (self.position <= 8 * self.bytes.len()).then_some(())
    }

    pub(super) fn fixed(&mut self, width: usize) -> Option<u64> {
        let bits = self.position..self.position + width;
        self.position = bits.end;
        bits.rev().try_fold(0, |value, bit| {
            Some(value << 1 | u64::from(self.bytes.get(bit / 8)? >> (bit % 8) & 1))
        })
    }

    pub(super) fn number(&mut self, chunk: usize) -> Option<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(chunk - 1) {
            value |= self.fixed(chunk - 1)? << shift;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
        None
    }

    pub(super) fn operand(&mut self) -> Option<Operand> {
        let start = self.position;
        Some((self.number(CHUNK)?, start..self.position))
    }

    /// Only plain records and whole blocks come before the attributes, so anything else ends this.
    fn find_attributes(&mut self) -> Option<()> {
        let (mut block, mut width) = (0, 2);
        loop {
            match self.fixed(width)? {
                ENTER_BLOCK => {
                    let (inner, inner_width) = (self.number(8)?, self.number(4)?);
                    self.position = self.position.next_multiple_of(32);
                    let words = self.fixed(32)?;
                    match inner {
                        MODULE_BLOCK | ATTRIBUTE_BLOCK => {
                            (block, width) = (inner, inner_width.min(32) as usize)
                        }
                        _ => self.position += 32 * words as usize,
                    }
                }
                PLAIN_RECORD => {
                    let (_code, length) = (self.number(CHUNK)?, self.number(CHUNK)?);
                    let operands: Vec<_> =
                        (0..length).map(|_| self.operand()).collect::<Option<_>>()?;
                    if block == ATTRIBUTE_BLOCK {
                        // Skip the group's number and its parameter index.
                        self.hide_in(operands.get(2..)?)?;
                    }
                }
                _ => return None,
            }
        }
    }

    fn hide_in(&mut self, mut operands: &[Operand]) -> Option<()> {
        while !operands.is_empty() {
            let attribute = operands.split_off(..length_of_first(operands)?)?;
            let (form, key) = (attribute[0].0, attribute[1].0);
            let is_newer = key > LAST_KNOWN_KEY || (form, key) == (NUMBER, DEAD_ON_RETURN);
            if let ([first, letters @ .., end], FLAG | NUMBER, true) = (attribute, form, is_newer) {
                self.changes.extend([(first.1.clone(), STRING), (end.1.clone(), 0)]);
                self.changes.extend(letters.iter().map(|letter| (letter.1.clone(), 1)));
            }
        }
        Some(())
    }
}

fn length_of_first(operands: &[Operand]) -> Option<usize> {
    let at = |index: usize| operands.get(index).map(|operand| operand.0);
    let after_string =
        |start| Some(start + operands.get(start..)?.iter().position(|end| end.0 == 0)? + 1);
    // The bounds of a range of more than 64 bits follow a count of the words of each.
    let after_range = |start: usize, bits| match bits {
        ..=64 => Some(start + 2),
        _ => at(start).map(|words| start + 1 + words as u32 as usize + (words >> 32) as usize),
    };
    match at(0)? {
        FLAG | NO_TYPE => Some(2),
        NUMBER | TYPE => Some(3),
        STRING => after_string(1),
        TWO_STRINGS => after_string(after_string(1)?),
        RANGE => after_range(3, at(2)?),
        RANGES => (0..at(2)?.min(operands.len() as u64))
            .try_fold(4, |start, _| after_range(start, at(3)?)),
        _ => None,
    }
}
