//! The container: a signed header and a list of parts.

mod describe;
mod pipeline_state;
pub mod root_signature;
mod runtime_data;
mod signature;

pub use describe::describe;
use md5::{Digest, Md5};

use crate::shader::{Program, Shader, Stage};

pub const MAGIC: &[u8; 4] = b"DXBC";
const SIGNATURE: std::ops::Range<usize> = 4..20;
const HEADER_SIZE: usize = 32;

/// Wraps a module's bitcode in a signed container.
pub fn write(shader: &Shader, bitcode: &[u8]) -> Vec<u8> {
    let mut parts = vec![(b"SFI0", shader.flags.features().to_le_bytes().to_vec())];
    let stage = match &shader.program {
        Program::Compute { entry, groupshared_bytes, root_signature } => {
            let no_elements = words([0, 8]);
            parts.extend([(b"ISG1", no_elements.clone()), (b"OSG1", no_elements)]);
            parts.push((b"PSV0", pipeline_state::write(shader, entry, *groupshared_bytes)));
            parts.extend(root_signature.iter().map(|signature| (b"RTS0", signature.write())));
            Stage::Compute
        }
        Program::Library(functions) => {
            parts.push((b"RDAT", runtime_data::write(shader, functions)));
            Stage::Library
        }
    };
    let source_not_hashed = words([0]);
    parts.push((b"HASH", [&source_not_hashed[..], &Md5::digest(bitcode)].concat()));
    parts.push((b"DXIL", program_part(stage, shader.model, bitcode)));

    let parts = parts.into_iter().map(|(name, data)| (u32::from_le_bytes(*name), data));
    let (count, directory) = (parts.len() as u32, lay_out_parts(HEADER_SIZE, parts));
    let (version, size) = (1, (HEADER_SIZE + directory.len()) as u32);
    let mut container = [MAGIC, &[0; 16][..], &words([version, size, count]), &directory].concat();
    let signature = signature::compute(&container[SIGNATURE.end..]);
    container[SIGNATURE].copy_from_slice(&signature);
    container
}

fn program_part(stage: Stage, model: u32, bitcode: &[u8]) -> Vec<u8> {
    let size = bitcode.len() as u32;
    let (size_in_words, dxil_version, bitcode_offset) = (6 + size / 4, 1 << 8 | model, 16);
    let magic = u32::from_le_bytes(*b"DXIL");
    let header =
        [stage.with_model(model), size_in_words, magic, dxil_version, bitcode_offset, size];
    [&words(header), bitcode].concat()
}

/// What follows a header of `start` bytes: each part's offset, then each with its tag and size.
fn lay_out_parts(start: usize, parts: impl ExactSizeIterator<Item = (u32, Vec<u8>)>) -> Vec<u8> {
    let first = start + 4 * parts.len();
    let (mut offsets, mut contents) = (Vec::new(), Vec::new());
    for (tag, data) in parts {
        offsets.push((first + contents.len()) as u32);
        let data = padded(data);
        contents.extend(words([tag, data.len() as u32]));
        contents.extend(data);
    }
    [words(offsets), contents].concat()
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}
