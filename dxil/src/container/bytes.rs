//! What the parts' layouts share: words, records, tables and directories.

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A name and its contents.
pub type Part = ([u8; 4], Vec<u8>);
pub type Word = zerocopy::little_endian::U32;

/// Defines structs that are their own bytes.
macro_rules! record {
    ($($(#[$note:meta])* $visibility:vis struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$note])*
        #[derive(Clone, Copy, Default, PartialEq, zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable)]
        #[repr(C)]
        $visibility struct $name { $($fields)* }
    )*};
}
pub(crate) use record;

record! {
    struct PartHeader {
        name: [u8; 4],
        size: Word,
    }
}

pub fn word(number: usize) -> Word {
    Word::new(number as u32)
}

pub fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

/// Reads a record that later versions extend. The fields that `bytes` lacks are zero.
pub fn read_extensible<T: FromBytes + IntoBytes + Default>(bytes: &[u8]) -> T {
    let mut record = T::default();
    record.as_mut_bytes().iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
    record
}

/// The number of records, then their size if there are any, then the first `size` bytes of each.
pub fn write_table<T: IntoBytes + Immutable>(records: &[T], size: usize) -> Vec<u8> {
    let head = [word(records.len()), word(size)];
    let mut table = head[..if records.is_empty() { 1 } else { 2 }].as_bytes().to_vec();
    records.iter().for_each(|record| table.extend(&record.as_bytes()[..size]));
    table
}

pub fn read_table<T: FromBytes + IntoBytes + Default>(table: &[u8]) -> Option<Vec<T>> {
    let (count, rest) = Word::read_from_prefix(table).ok()?;
    if count == 0 {
        return Some(Vec::new());
    }
    let (size, rest) = Word::read_from_prefix(rest).ok().filter(|(size, _)| *size != 0)?;
    let (count, size) = (count.get() as usize, size.get() as usize);
    Some(rest.get(..count.checked_mul(size)?)?.chunks(size).map(read_extensible).collect())
}

/// What follows a header of `start` bytes: each part's offset, then each part with its name and size.
pub fn write_directory(start: usize, parts: &[Part]) -> Vec<u8> {
    let (mut offsets, mut contents) = (Vec::new(), Vec::new());
    for (name, data) in parts {
        offsets.push(word(start + 4 * parts.len() + contents.len()));
        contents.extend(PartHeader { name: *name, size: word(data.len()) }.as_bytes());
        contents.extend(data);
    }
    [offsets.as_bytes(), &contents].concat()
}

pub fn read_directory(file: &[u8], start: usize, count: Word) -> Option<Vec<([u8; 4], &[u8])>> {
    let (offsets, _) =
        <[Word]>::ref_from_prefix_with_elems(file.get(start..)?, count.get() as usize).ok()?;
    let part = |offset: &Word| {
        let (header, rest) =
            PartHeader::read_from_prefix(file.get(offset.get() as usize..)?).ok()?;
        Some((header.name, rest.get(..header.size.get() as usize)?))
    };
    offsets.iter().map(part).collect()
}
