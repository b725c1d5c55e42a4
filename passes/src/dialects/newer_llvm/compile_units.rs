//! LLVM 22 refuses bitcode whose debug information has a compile unit with more fields than it
//! knows. The new ones are made further chunks of the last known one, so that no bit moves.

use super::attributes::{CHUNK, ENTER_BLOCK, MODULE_BLOCK, PLAIN_RECORD, Reader};

const END_BLOCK: u64 = 0;
const DEFINE_ABBREVIATION: u64 = 2;
const METADATA_BLOCK: u64 = 15;
const COMPILE_UNIT: u64 = 20;
const KNOWN_FIELDS: u64 = 23;

/// How an abbreviation writes an operand.
#[derive(Clone, Copy)]
enum Encoding {
    Fixed(usize),
    Chunks(usize),
    /// Of the encoding that follows.
    Array,
    Blob,
}

/// `None` if there is nothing to change.
pub fn shorten(bitcode: &[u8]) -> Option<Vec<u8>> {
    let mut changes = Vec::new();
    walk(&mut Reader::new(bitcode), 0, 2, &mut changes);
    let mut bitcode = (!changes.is_empty()).then(|| bitcode.to_vec())?;
    for (bit, is_set) in changes {
        bitcode[bit / 8] = bitcode[bit / 8] & !(1 << (bit % 8)) | u8::from(is_set) << (bit % 8);
    }
    Some(bitcode)
}

fn walk(
    reader: &mut Reader<'_>,
    block: u64,
    width: usize,
    changes: &mut Vec<(usize, bool)>,
) -> Option<()> {
    let mut abbreviations = Vec::new();
    loop {
        match reader.fixed(width)? {
            END_BLOCK => return None,
            ENTER_BLOCK => {
                let (inner, inner_width) = (reader.number(8)?, reader.number(4)?);
                reader.position = reader.position.next_multiple_of(32);
                let end = 32 * reader.fixed(32)? as usize + reader.position;
                if matches!((block, inner), (0, MODULE_BLOCK) | (MODULE_BLOCK, METADATA_BLOCK)) {
                    walk(reader, inner, inner_width.min(32) as usize, changes);
                }
                reader.position = end;
            }
            DEFINE_ABBREVIATION => abbreviations.push(read_abbreviation(reader)?),
            PLAIN_RECORD => {
                let (code, (length, length_bits)) = (reader.number(CHUNK)?, reader.operand()?);
                let fields: Vec<_> =
                    (0..length).map(|_| reader.operand()).collect::<Option<_>>()?;
                if (block, code) == (METADATA_BLOCK, COMPILE_UNIT)
                    && (KNOWN_FIELDS + 1..32).contains(&length)
                {
                    changes.extend(
                        length_bits
                            .enumerate()
                            .map(|(at, bit)| (bit, at < CHUNK && KNOWN_FIELDS >> at & 1 != 0)),
                    );
                    // They become chunks of zeros, each of which but the last says that another follows.
                    let (first, end) = (fields[KNOWN_FIELDS as usize].1.start, reader.position);
                    let goes_on =
                        |bit: usize| (bit + 1 - first).is_multiple_of(CHUNK) && bit + 1 < end;
                    changes.extend((first - 1..end).map(|bit| (bit, goes_on(bit))));
                }
            }
            id => skip_record(reader, abbreviations.get(id as usize - 4)?)?,
        }
    }
}

fn read_abbreviation(reader: &mut Reader<'_>) -> Option<Vec<Encoding>> {
    let count = reader.number(5)?;
    let read = |_| {
        if reader.fixed(1)? == 1 {
            return reader.number(8).map(|_literal| Encoding::Fixed(0));
        }
        match reader.fixed(3)? {
            1 => reader
                .number(5)
                .filter(|&bits| bits <= 32)
                .map(|bits| Encoding::Fixed(bits as usize)),
            2 => reader
                .number(5)
                .filter(|bits| (2..=32).contains(bits))
                .map(|bits| Encoding::Chunks(bits as usize)),
            3 => Some(Encoding::Array),
            4 => Some(Encoding::Fixed(6)),
            _ => Some(Encoding::Blob),
        }
    };
    (0..count).map(read).collect()
}

fn skip_record(reader: &mut Reader<'_>, encodings: &[Encoding]) -> Option<()> {
    for (at, encoding) in encodings.iter().enumerate() {
        match *encoding {
            Encoding::Fixed(bits) => reader.position += bits,
            Encoding::Chunks(bits) => _ = reader.number(bits)?,
            Encoding::Array => {
                let count = u32::try_from(reader.number(CHUNK)?).ok()? as usize;
                return match *encodings.get(at + 1)? {
                    Encoding::Fixed(bits) => reader.skip(count * bits),
                    Encoding::Chunks(bits) => {
                        (0..count).try_for_each(|_| reader.number(bits).map(drop))
                    }
                    _ => None,
                };
            }
            Encoding::Blob => {
                let bytes = u32::try_from(reader.number(CHUNK)?).ok()? as usize;
                reader.position = reader.position.next_multiple_of(32);
                reader.skip((8 * bytes).next_multiple_of(32))?;
            }
        }
    }
    Some(())
}
