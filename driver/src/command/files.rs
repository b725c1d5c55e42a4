//! Tells files apart, and writes outputs so that a failure leaves the old ones whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::input::is_stream;
use crate::system;

/// What tells one file from another, whatever path leads to it.
pub fn identity(path: &Path) -> Option<system::Identity> {
    if is_stream(path) { system::identity_of_stdin() } else { system::identity(path) }
}

/// Gives the canonical form of a path, whether or not the file and its folders exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    /// Links may form a loop.
    const MOST_LINKS: usize = 40;
    fn within(path: &Path, links: usize) -> PathBuf {
        if let Ok(found) = path.canonicalize() {
            return found;
        }
        match (follow(path).filter(|_| links < MOST_LINKS), path.parent()) {
            (Some(target), _) => within(&target, links + 1),
            (None, Some(folder)) => {
                let mut folder = within(folder, links);
                match path.file_name() {
                    Some(name) => folder.push(name),
                    None => _ = folder.pop(),
                }
                folder
            }
            (None, None) => path.to_owned(),
        }
    }
    within(&Path::new(".").join(path), 0)
}

pub fn make_folder_of(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let made = if folder.is_dir() { Ok(()) } else { fs::create_dir_all(folder) };
    made.with_context(|| format!("cannot make the folder `{}`", folder.display()))
}

pub struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_ir: bool,
}

impl Output {
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { path, bytes, is_ir: false }
    }
}

pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    write(&[Output::new("-".into(), bytes.to_vec())])
}

/// Replaces no file until all the outputs have been written.
pub fn write(outputs: &[Output]) -> Result<()> {
    let blame = |path: &Path| format!("cannot write `{}`", path.display());
    let mut staged = Vec::new();
    for Output { path, bytes, .. } in outputs {
        match stage(path, bytes) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            result => staged.extend(result.with_context(|| blame(path))?),
        }
    }
    for (temporary, path) in staged {
        temporary.persist(&path).map_err(io::Error::from).with_context(|| blame(&path))?;
    }
    Ok(())
}

/// Writes a file's new contents beside it, and gives the path to rename them to. Devices, pipes
/// and open descriptors cannot be replaced, and are written at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    if is_stream(path) {
        let mut stdout = io::stdout();
        return stdout.write_all(bytes).and_then(|()| stdout.flush()).map(|()| None);
    }
    let old = match OpenOptions::new().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    let metadata = old.as_ref().map(File::metadata).transpose()?;
    let links: Vec<_> = std::iter::successors(Some(path.to_owned()), |link| follow(link)).collect();
    let is_descriptor = links.iter().any(|link| system::is_descriptor(link));
    if let Some(mut old) = old
        && (is_descriptor || metadata.as_ref().is_some_and(|metadata| !metadata.is_file()))
    {
        return old.write_all(bytes).map(|()| None);
    }

    let target = links.last().map_or(path, PathBuf::as_path);
    let folder = target.parent().unwrap_or(target);
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".dxil-opt-").make_in(folder, create)?;
    if let Some(metadata) = metadata {
        temporary.as_file().set_permissions(system::inherited_permissions(&metadata))?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    Ok(Some((temporary, target.to_owned())))
}

/// Where a symbolic link points, whether or not something is there.
fn follow(link: &Path) -> Option<PathBuf> {
    Some(link.parent()?.join(fs::read_link(link).ok()?))
}
