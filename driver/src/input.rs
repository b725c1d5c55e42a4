//! Reads input files, within the limit on their size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use dxil_passes::context::limits::INPUT_BYTES;
use llvm::diagnostic::{Fallible, error};

/// Whether a path stands for standard input or output.
pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(input: &Path) -> String {
    if is_stream(input) { "<stdin>".into() } else { input.display().to_string() }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

pub fn read(path: &Path) -> Fallible<Vec<u8>> {
    let bytes = match is_stream(path) {
        true => read_within_limit(io::stdin(), 0),
        false => File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len())),
    };
    bytes.map_err(|cause| error!("cannot read `{}`: {cause}", name(path)))
}

fn read_within_limit(source: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let check = |size| INPUT_BYTES.check(size).map_err(|error| io::Error::other(&*error.message));
    check(known_size)?;
    let mut bytes = Vec::with_capacity(known_size as usize + 1);
    check(source.take(INPUT_BYTES.most + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Whether a file begins as a container does. Standard input is not looked into.
pub fn is_container(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *dxil::container::MAGIC
}
