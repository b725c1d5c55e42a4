//! The container: a signed header and a list of parts. Each layout is one struct, which serves
//! both reading and writing.

mod bytes;
mod describe;
mod digest;
mod pipeline_state;
mod root_signature;
mod runtime_data;

use bytes::{Word, read_directory, record, write_directory};
pub use describe::describe;
use md5::{Digest, Md5};
pub use root_signature::{ROOT_SIGNATURE_HEADER_SIZE, samplers_offset};
use zerocopy::{FromBytes, IntoBytes};

use crate::{Class, Program, Stage};

pub const MAGIC: &[u8; 4] = b"DXBC";

record! {
    struct Header {
        magic: [u8; 4],
        digest: [u8; 16],
        version: Word,
        size: Word,
        parts: Word,
    }

    /// The start of the DXIL part.
    struct ProgramHeader {
        stage_and_model: Word,
        size_in_words: Word,
        magic: [u8; 4],
        dxil_version: Word,
        /// Counts from `magic`.
        bitcode_offset: Word,
        bitcode_size: Word,
    }

    /// The start of the ISG1 and OSG1 parts.
    struct SignatureHeader {
        elements: Word,
        offset: Word,
    }

    struct HashPart {
        includes_source: Word,
        digest: [u8; 16],
    }
}

/// The digest covers all that follows it.
const DIGESTED: std::ops::RangeFrom<usize> = std::mem::offset_of!(Header, version)..;

/// Wraps a module's bitcode in a signed container. The caller has verified the program.
pub fn write(program: &Program, bitcode: &[u8]) -> Vec<u8> {
    let mut parts = vec![(*b"SFI0", program.flags.features().bits().to_le_bytes().to_vec())];
    match &program.entries[..] {
        [entry] if program.stage != Stage::Library => {
            let empty =
                SignatureHeader { elements: 0.into(), offset: bytes::size_of::<SignatureHeader>() };
            parts.extend([*b"ISG1", *b"OSG1"].map(|name| (name, empty.as_bytes().to_vec())));
            parts.push((*b"PSV0", pipeline_state::write(program, entry)));
            parts.extend(
                entry.root_signature.iter().map(|root| (*b"RTS0", root_signature::write(root))),
            );
        }
        _ => parts.push((*b"RDAT", runtime_data::write(program))),
    }
    let hash = HashPart { includes_source: 0.into(), digest: Md5::digest(bitcode).into() };
    parts.push((*b"HASH", hash.as_bytes().to_vec()));
    parts.push((*b"DXIL", program_part(program, bitcode)));
    sign(&parts)
}

fn sign(parts: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let directory = write_directory(size_of::<Header>(), parts);
    let size = bytes::word(size_of::<Header>() + directory.len());
    let mut header = Header {
        magic: *MAGIC,
        digest: [0; 16],
        version: 1.into(),
        size,
        parts: bytes::word(parts.len()),
    };
    header.digest = digest::compute(&[&header.as_bytes()[DIGESTED], &directory].concat());
    [header.as_bytes(), &directory].concat()
}

fn program_part(program: &Program, bitcode: &[u8]) -> Vec<u8> {
    let header = ProgramHeader {
        stage_and_model: program.stage.with_model(program.model).into(),
        size_in_words: bytes::word((size_of::<ProgramHeader>() + bitcode.len()) / 4),
        magic: *b"DXIL",
        dxil_version: (1 << 8 | program.model).into(),
        bitcode_offset: bytes::word(
            size_of::<ProgramHeader>() - std::mem::offset_of!(ProgramHeader, magic),
        ),
        bitcode_size: bytes::word(bitcode.len()),
    };
    [header.as_bytes(), bitcode].concat()
}

/// The positions of a program's resources in the order of a container, which lists constant
/// buffers and samplers first.
fn resource_order(program: &Program) -> Vec<usize> {
    let rank = |class| {
        [Class::CBuffer, Class::Sampler, Class::Srv].iter().take_while(|&&it| it != class).count()
    };
    let mut order: Vec<_> = (0..program.resources.len()).collect();
    order.sort_by_key(|&position| rank(program.resources[position].binding.class));
    order
}

/// A container whose directory has been checked.
struct Container<'a> {
    header: Header,
    bytes: &'a [u8],
    parts: Vec<([u8; 4], &'a [u8])>,
}

impl<'a> Container<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header, _) = Header::read_from_prefix(bytes).ok()?;
        let bytes = bytes.get(..header.size.get() as usize)?;
        Some(Self {
            header,
            bytes,
            parts: read_directory(bytes, size_of::<Header>(), header.parts)?,
        })
    }

    fn part(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.0 == *name).map(|part| part.1)
    }

    fn is_signed(&self) -> bool {
        self.bytes.get(DIGESTED).is_some_and(|rest| self.header.digest == digest::compute(rest))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn parts_are_read_back_and_any_changed_byte_breaks_the_digest(
            words in prop::collection::vec((any::<[u8; 4]>(), prop::collection::vec(any::<[u8; 4]>(), 0..40)), 1..6),
            changed: prop::sample::Index,
        ) {
            let parts: Vec<_> = words.into_iter().map(|(name, words)| (name, words.concat())).collect();
            let mut bytes = sign(&parts);
            let container = Container::read(&bytes).unwrap();
            prop_assert!(container.is_signed());
            prop_assert!(container.parts.iter().map(|(name, data)| (*name, data.to_vec())).eq(parts));
            *changed.get_mut(&mut bytes[MAGIC.len()..]) ^= 1;
            prop_assert!(Container::read(&bytes).is_none_or(|container| !container.is_signed()));
        }
    }
}
