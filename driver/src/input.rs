//! Reads input files, within the limit on their size.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dxil_passes::context::limits::INPUT_BYTES;
use llvm::diagnostic::{Fallible, error};

thread_local! {
    /// The source that the library was given, which hides the file of its name.
    static IN_MEMORY: OnceCell<(PathBuf, Vec<u8>)> = const { OnceCell::new() };
}

/// Makes `bytes` the contents of `path` for the rest of this thread's life.
pub fn hold_in_memory(path: &Path, bytes: Vec<u8>) {
    let held = IN_MEMORY.with(|cell| cell.set((path.to_owned(), bytes)));
    assert!(held.is_ok(), "a thread holds one source");
}

fn in_memory<T>(path: &Path, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
    IN_MEMORY.with(|cell| cell.get().filter(|held| held.0 == path).map(|held| look(&held.1)))
}

pub fn is_in_memory(path: &Path) -> bool {
    in_memory(path, |_| ()).is_some()
}

/// A source in memory as clang is to read it from its standard input, so that it has its name.
pub fn named_for_clang(path: &Path) -> Option<Vec<u8>> {
    // `#line` takes no escape by number.
    let escape = |letter: char| match letter {
        '\\' | '"' | '?' => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    in_memory(path, |text| {
        let escaped: String = name(path).chars().map(escape).collect();
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
        [format!("#line 1 \"{escaped}\"\n").as_bytes(), text].concat()
    })
}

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
    if let Some(bytes) = in_memory(path, <[u8]>::to_vec) {
        return Ok(bytes);
    }
    let bytes = match is_stream(path) {
        true => read_within_limit(io::stdin(), 0),
        false => File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len())),
    };
    bytes.map_err(|cause| error!("cannot read `{}`: {cause}", name(path)))
}

pub fn check_size(bytes: &[u8], name: &str) -> Fallible {
    let checked = INPUT_BYTES.check(bytes.len() as u64);
    checked.map_err(|error| error!("cannot read `{name}`: {}", error.message))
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
    if let Some(answer) = in_memory(path, |bytes| bytes.starts_with(dxil::container::MAGIC)) {
        return answer;
    }
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *dxil::container::MAGIC
}
