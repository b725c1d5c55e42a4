//! The container: a signed header and a list of parts. Each layout is one struct, which serves
//! both reading and writing.

mod bytes;
mod debug;
mod describe;
mod digest;
mod pipeline_state;
mod read;
mod root_signature;
mod runtime_data;
mod signature;

pub use bytes::Part;
use bytes::{Word, record, write_directory};
pub use debug::name_part;
pub use describe::describe;
use md5::{Digest, Md5};
pub use read::Container;
pub use root_signature::{
    ROOT_SIGNATURE_HEADER_SIZE, read as read_root_signature, samplers_offset,
};
use zerocopy::IntoBytes;

use crate::signature::Side;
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

    struct HashPart {
        includes_source: Word,
        digest: [u8; 16],
    }
}

/// The digest covers all that follows it.
const DIGESTED: std::ops::RangeFrom<usize> = std::mem::offset_of!(Header, version)..;

/// The parts that do not follow from a [`Program`]. A rewrite keeps them while they hold.
pub mod carried {
    /// A module without code, but with the names and types of the variables in buffers.
    pub const REFLECTION_MODULE: [u8; 4] = *b"STAT";
    /// Reflection, which holds as long as the bindings do.
    pub const REFLECTION: [[u8; 4]; 2] = [REFLECTION_MODULE, *b"RDEF"];
    /// The whole module again, with debug information.
    pub const DEBUG_MODULE: [u8; 4] = *b"ILDB";
    /// The name of the PDB.
    pub const DEBUG_NAME: [u8; 4] = *b"ILDN";
    /// These hold as long as the code does.
    pub const DEBUG: [[u8; 4]; 2] = [DEBUG_MODULE, DEBUG_NAME];
    /// The version of the compiler of a library, which DXC's linker compares.
    pub const VERSION: [u8; 4] = *b"VERS";
    /// The application's own bytes, of any length, and so the last part.
    pub const PRIVATE: [u8; 4] = *b"PRIV";

    pub fn includes(name: [u8; 4]) -> bool {
        REFLECTION.contains(&name) || DEBUG.contains(&name) || [VERSION, PRIVATE].contains(&name)
    }
}

/// Wraps a module's bitcode in a signed container. The caller has verified the program.
pub fn write(program: &Program, bitcode: &[u8], carried: Vec<Part>) -> Vec<u8> {
    let (last, earlier): (Vec<_>, Vec<_>) =
        carried.into_iter().partition(|part| part.0 == carried::PRIVATE);
    let hash = HashPart { includes_source: 0.into(), digest: Md5::digest(bitcode).into() };
    let code =
        vec![(*b"HASH", hash.as_bytes().to_vec()), (*b"DXIL", program_part(program, bitcode))];
    sign(&[derived_parts(program), earlier, code, last].concat())
}

/// The parts that repeat what the module says, for a runtime that reads no bitcode.
fn derived_parts(program: &Program) -> Vec<Part> {
    let mut parts = vec![(*b"SFI0", program.flags.features().bits().to_le_bytes().to_vec())];
    match &program.entries[..] {
        [entry] if program.stage != Stage::Library => {
            for (name, side) in [*b"ISG1", *b"OSG1", *b"PSG1"].into_iter().zip(Side::ALL) {
                if side != Side::Patch || !entry.signatures[side].is_empty() {
                    parts.push((name, signature::write(program, entry, side)));
                }
            }
            parts.push((*b"PSV0", pipeline_state::write(program, entry)));
            parts.extend(
                entry.root_signature.iter().map(|root| (*b"RTS0", root_signature::write(root))),
            );
        }
        _ => parts.push((*b"RDAT", runtime_data::write(program))),
    }
    parts
}

/// A signed container of these parts, which the caller has verified.
pub fn sign(parts: &[Part]) -> Vec<u8> {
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

/// The contents of a part that holds a module.
pub fn program_part(program: &Program, bitcode: &[u8]) -> Vec<u8> {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A program that has something in every table of its parts.
    fn sample_program(stage: Stage) -> Program {
        use crate::root_signature::{Parameter, ParameterKind, Range, RootSignature};
        use crate::signature::{Element, Interpolation, Semantic};
        use crate::subobject::{Field, Subobject};

        let mut entry = crate::Entry::new(b"main".into(), Stage::Pixel);
        entry.signatures[Side::Input].push(Element {
            name: b"COLOR".into(),
            semantic: Semantic::Arbitrary,
            indices: vec![0, 1],
            ty: crate::ComponentType::F32,
            interpolation: Interpolation::Linear,
            columns: 2,
            start: Some((0, 0)),
            stream: 0,
            used: 1,
            indexed: 0,
        });
        let binding = crate::Binding { class: Class::Srv, space: 0, lower: 0, count: 1 };
        let kind = ParameterKind::Table(vec![Range { binding, offset: 0, flags: 0 }]);
        let parameters = vec![Parameter { visibility: 0, kind }];
        entry.root_signature =
            Some(RootSignature { version: 2, flags: 0, parameters, samplers: vec![] });
        let fields = vec![Field::Name(b"root".into()), Field::Names(vec![b"main".into()])];
        let subobjects = vec![Subobject { name: b"link".into(), kind: 8, fields }];
        Program { entries: vec![entry], subobjects, ..Program::new(stage, 6, 8) }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_damage_makes_the_reader_panic(
            changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[0_u8, 1, 4, 0x7F, 0xFF][..])), 1..6),
            is_library: bool,
        ) {
            let program = sample_program(if is_library { Stage::Library } else { Stage::Pixel });
            let mut bytes = write(&program, b"BC\xC0\xDE", Vec::new());
            prop_assert_eq!(Container::read(&bytes).unwrap().check_parts(&program), Ok(()));
            changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
            _ = describe(&bytes);
            if let Ok(container) = Container::read(&bytes) {
                _ = (container.bitcode(), container.subobjects(), container.check_parts(&program));
                _ = container.part(b"RTS0").map(read_root_signature);
            }
        }

        #[test]
        fn a_container_that_is_cut_short_is_refused_as_such(length: prop::sample::Index) {
            let bytes = write(&sample_program(Stage::Pixel), b"BC\xC0\xDE", Vec::new());
            let cut = &bytes[..length.index(bytes.len()).max(MAGIC.len())];
            prop_assert!(Container::read(cut).is_err_and(|error| error.contains("cut short")));
        }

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
            prop_assert!(!Container::read(&bytes).is_ok_and(|container| container.is_signed()));
        }
    }
}
