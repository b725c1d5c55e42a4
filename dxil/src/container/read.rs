//! Reads any compiler's container, and checks its parts against the program that it holds.

use std::mem::offset_of;

use zerocopy::FromBytes;

use super::bytes::{Part, Word, read_directory};
use super::runtime_data::RuntimeData;
use super::{
    DIGESTED, HashPart, Header, MAGIC, ProgramHeader, carried, derived_parts, digest,
    pipeline_state, signature,
};
use crate::subobject::Subobject;
use crate::{Program, Stage};

/// A container whose directory has been checked.
pub struct Container<'a> {
    header: Header,
    bytes: &'a [u8],
    pub parts: Vec<([u8; 4], &'a [u8])>,
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        if !bytes.starts_with(MAGIC) {
            return Err("this is not a DXIL container: it does not begin with `DXBC`".into());
        }
        let length = bytes.len();
        let (header, _) = Header::read_from_prefix(bytes).map_err(|_| {
            format!("the container is cut short: its {length} bytes do not hold a header")
        })?;
        let bytes = bytes.get(..header.size.get() as usize).ok_or_else(|| {
            format!("the container is cut short: it has {length} of the {} bytes that its header states", header.size)
        })?;
        let parts = read_directory(bytes, size_of::<Header>(), header.parts).ok_or(
            "the container is damaged: the offset or the size of a part points past its end",
        )?;
        Ok(Self { header, bytes, parts })
    }

    pub fn part(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.0 == *name).map(|part| part.1)
    }

    pub fn owned_parts(&self) -> Vec<Part> {
        self.parts.iter().map(|&(name, data)| (name, data.to_vec())).collect()
    }

    /// Whether it has a digest, right or wrong.
    pub fn has_digest(&self) -> bool {
        self.header.digest != [0; 16]
    }

    pub fn is_signed(&self) -> bool {
        self.bytes.get(DIGESTED).is_some_and(|rest| self.header.digest == digest::compute(rest))
    }

    /// The same bytes with the right digest.
    pub fn signed(&self) -> Vec<u8> {
        let rest = &self.bytes[DIGESTED];
        [&MAGIC[..], &digest::compute(rest), rest].concat()
    }

    pub fn bitcode(&self) -> Result<&'a [u8], String> {
        let Some(part) = self.part(b"DXIL") else {
            return Err(match self.part(b"SHEX").or(self.part(b"SHDR")) {
                Some(_) => "the container holds DXBC of shader model 5 or earlier, not DXIL; compile its source for shader model 6",
                None => "the container holds no program: it has no DXIL part",
            }
            .into());
        };
        Self::bitcode_in(part).ok_or_else(|| {
            "the container is damaged: the sizes in its DXIL part do not fit that part".into()
        })
    }

    /// The bitcode in a part that holds a module.
    pub fn bitcode_in(part: &[u8]) -> Option<&[u8]> {
        let inside = ProgramHeader::read_from_prefix(part)
            .ok()
            .filter(|(header, _)| header.magic == *b"DXIL");
        inside.and_then(|(header, _)| {
            let start = offset_of!(ProgramHeader, magic) + header.bitcode_offset.get() as usize;
            let stated = part.get(..4 * header.size_in_words.get() as usize)?;
            stated.get(start..)?.get(..header.bitcode_size.get() as usize)
        })
    }

    pub fn subobjects(&self) -> Result<Vec<Subobject>, String> {
        let read = |part| RuntimeData::read(part)?.subobjects();
        self.part(b"RDAT")
            .map_or(Some(Vec::new()), read)
            .ok_or_else(|| "the container's RDAT part is damaged".into())
    }

    /// Checks that the container has the parts of this verified program, and no others.
    pub fn check_parts(&self, program: &Program) -> Result<(), String> {
        if self.header.version != 1 {
            return Err("the container's header states an unknown version".into());
        }
        let derived = derived_parts(program);
        if let Some((name, _)) = derived.iter().find(|part| self.part(&part.0).is_none()) {
            return Err(format!("the container lacks the part {}", name.escape_ascii()));
        }
        for (position, &(name, data)) in self.parts.iter().enumerate() {
            let expected = derived.iter().find(|part| part.0 == name).map(|part| &part.1[..]);
            let fault = match (&name, expected) {
                _ if self.parts[..position].iter().any(|part| part.0 == name) => "appears twice",
                (_, Some(expected)) if is_equivalent(name, data, expected) => continue,
                (b"DXIL" | b"ILDB", _) if states_profile(data, program) => continue,
                (b"HASH", _) if data.len() == size_of::<HashPart>() => continue,
                (_, Some(_)) | (b"DXIL" | b"ILDB" | b"HASH", _) => "does not match the module",
                (&carried::VERSION, _) if program.stage != Stage::Library => {
                    "belongs only in a library"
                }
                _ if carried::includes(name) => continue,
                _ => "does not belong in this container",
            };
            return Err(format!("the part {} {fault}", name.escape_ascii()));
        }
        Ok(())
    }
}

fn states_profile(part: &[u8], program: &Program) -> bool {
    Word::read_from_prefix(part)
        .is_ok_and(|(word, _)| word == program.stage.with_model(program.model))
}

fn is_equivalent(name: [u8; 4], found: &[u8], expected: &[u8]) -> bool {
    match &name {
        b"ISG1" | b"OSG1" | b"PSG1" => {
            signature::canonical(found) == signature::canonical(expected)
        }
        b"PSV0" => pipeline_state::canonical(found) == pipeline_state::canonical(expected),
        // The program's root signature was read from this part.
        b"RTS0" => true,
        _ => found == expected,
    }
}
