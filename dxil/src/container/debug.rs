//! What leads a debugger to a shader's debug information: the name part, and the PDB.

use zerocopy::{FromBytes, IntoBytes};

use super::bytes::{Part, Word, padded, record, word};
use super::carried::{DEBUG_MODULE, DEBUG_NAME, REFLECTION_MODULE};
use super::{Container, HashPart, sign};

const BLOCK_BYTES: usize = 512;

record! {
    /// The first block of a file of streams.
    struct SuperBlock {
        magic: [u8; 32],
        block_bytes: Word,
        free_map_block: Word,
        blocks: Word,
        directory_bytes: Word,
        reserved: Word,
        directory_map_block: Word,
    }

    /// The second stream of a PDB.
    struct Identity {
        version: Word,
        time: Word,
        age: Word,
        id: [u8; 16],
        /// A table of named streams, which is empty but has room for one.
        names: [Word; 7],
    }
}

/// `None` if the name is too long.
pub fn name_part(name: &[u8]) -> Option<Part> {
    let length = u16::try_from(name.len()).ok()?;
    Some((DEBUG_NAME, padded([&[0, 0], &length.to_le_bytes(), name, &[0]].concat())))
}

impl Container<'_> {
    /// The hash of the code, by which a debugger finds a PDB that has no other name.
    pub fn code_hash(&self) -> Option<[u8; 16]> {
        HashPart::read_from_bytes(self.part(b"HASH")?).ok().map(|it| it.digest)
    }

    /// A PDB is a file of streams, of which the sixth is a container. `None` without debug information.
    pub fn pdb(&self) -> Option<Vec<u8>> {
        const VERSION: u32 = 20_000_404;
        self.part(&DEBUG_MODULE)?;
        let is_copied =
            |name: &[u8; 4]| [DEBUG_MODULE, DEBUG_NAME, REFLECTION_MODULE, *b"HASH"].contains(name);
        let parts: Vec<_> =
            self.owned_parts().into_iter().filter(|part| is_copied(&part.0)).collect();
        let names = [0, 0, 1, 0, 0, 0, 0].map(Word::new);
        let identity = Identity {
            version: VERSION.into(),
            time: 0.into(),
            age: 1.into(),
            id: self.code_hash()?,
            names,
        };
        Some(file_of_streams(&[&[], identity.as_bytes(), &[], &[], &[], &sign(&parts)]))
    }
}

/// The first three blocks are the super block and two maps of free blocks. The streams follow, then
/// the directory that lists their blocks, then the list of the directory's blocks.
fn file_of_streams(streams: &[&[u8]]) -> Vec<u8> {
    let mut file = vec![0; 3 * BLOCK_BYTES];
    let mut append = |bytes: &[u8]| -> Vec<Word> {
        let first = file.len() / BLOCK_BYTES;
        file.extend(bytes);
        file.resize(file.len().next_multiple_of(BLOCK_BYTES), 0);
        (first..file.len() / BLOCK_BYTES).map(word).collect()
    };
    let mut directory = vec![word(streams.len())];
    directory.extend(streams.iter().map(|stream| word(stream.len())));
    directory.extend(streams.iter().flat_map(|stream| append(stream)));
    let directory_blocks = append(directory.as_bytes());
    let directory_map_block = append(directory_blocks.as_bytes())[0];
    let head = SuperBlock {
        magic: *b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0",
        block_bytes: word(BLOCK_BYTES),
        free_map_block: 1.into(),
        blocks: word(file.len() / BLOCK_BYTES),
        directory_bytes: word(directory.as_bytes().len()),
        reserved: 0.into(),
        directory_map_block,
    };
    file[..size_of::<SuperBlock>()].copy_from_slice(head.as_bytes());
    file
}
