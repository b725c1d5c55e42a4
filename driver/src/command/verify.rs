//! `--verify` and `--sign`, which take a container as it is.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::compile::guard_against_crash;
use super::files::{self, Output};
use super::report::{self, refusal};
use crate::compiler::verify_container;
use crate::input;

/// Goes on after a container that fails, so that one run shows all faults.
pub fn verify_all(paths: &[PathBuf]) -> Result<()> {
    if let [path] = paths {
        return verify(path);
    }
    let named = |path: &PathBuf| {
        verify(path)
            .with_context(|| format!("`{}` is not valid", report::printable(&input::name(path))))
    };
    match paths
        .iter()
        .filter_map(|path| named(path).err())
        .inspect(|error| _ = report::failure(error))
        .count()
    {
        0 => Ok(()),
        count => bail!("{count} of {} containers are not valid", paths.len()),
    }
}

fn verify(path: &Path) -> Result<()> {
    let (bytes, name) = (input::read(path).map_err(refusal)?, input::name(path));
    guard_against_crash(path);
    let state = if check_with_digest(&bytes, &name)? { "signed" } else { "not signed" };
    files::write_stdout(format!("{}: valid, {state}\n", report::printable(&name)).as_bytes())
}

/// Says whether the container is signed.
pub fn check_with_digest(bytes: &[u8], name: &str) -> Result<bool> {
    let container = verify_container(bytes, name).map_err(refusal)?;
    if container.has_digest() && !container.is_signed() {
        bail!(
            "the container's digest is wrong, so it has been changed since it was signed; `--sign` signs it anew"
        );
    }
    Ok(container.is_signed())
}

/// The output may be the input, since nothing of that is lost.
pub fn sign(path: &Path, output: &Path) -> Result<()> {
    let bytes = input::read(path).map_err(refusal)?;
    guard_against_crash(path);
    let signed = verify_container(&bytes, &input::name(path)).map_err(refusal)?.signed();
    let outputs = [Output { path: output.to_owned(), bytes: signed, is_ir: false }];
    super::overwrite::check(&outputs, &[], false)?;
    files::write(&outputs)
}
