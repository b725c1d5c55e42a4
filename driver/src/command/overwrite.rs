//! Refuses an output that would replace a source or another output.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dxil_passes::{dialects, emit};

use super::files::{self, Output};
use super::report::refusal;
use crate::input;

/// We write no HLSL, so such a file is always someone's source.
const SOURCE_EXTENSIONS: [&str; 2] = ["hlsl", "hlsli"];

/// With `may_rewrite`, IR may replace the input, as it may with `opt`.
pub fn check(outputs: &[Output], inputs: &[PathBuf], may_rewrite: bool) -> Result<()> {
    let is_plain_file = |path: &Path| !input::is_stream(path) && (path.is_file() || !path.exists());
    let outputs: Vec<_> = outputs.iter().filter(|output| is_plain_file(&output.path)).collect();
    for (index, output) in outputs.iter().enumerate() {
        let (path, name) = (&output.path, output.path.display());
        let is_other_output = |other: &&Output| files::resolve(&other.path) == files::resolve(path);
        ensure!(
            !outputs[..index].iter().any(is_other_output),
            "two outputs would both be written to `{name}`"
        );
        let Some(file) = files::identity(path) else { continue };
        let is_input = inputs.iter().any(|input| files::identity(input).as_ref() == Some(&file));
        ensure!(
            !is_input || (may_rewrite && output.is_ir),
            "the output would replace the input `{name}`"
        );
        let is_source = input::has_extension(&files::resolve(path), &SOURCE_EXTENSIONS);
        ensure!(!is_source, "the output would replace the HLSL source `{name}`");
        let is_kernel = crate::kernel::is_source(&files::resolve(path));
        ensure!(!is_kernel, "the output would replace the kernel's source `{name}`");
    }
    Ok(())
}

/// A batch does not compile the files in its output folder, even if that lies in an input folder.
/// IR there may be replaced only if it is an earlier output.
pub fn check_in_batch(output: &Output, inputs: &[PathBuf]) -> Result<()> {
    let holds_output = |input: &PathBuf| {
        input.is_dir() && files::resolve(&output.path).starts_with(files::resolve(input))
    };
    if !output.is_ir || !output.path.is_file() || !inputs.iter().any(holds_output) {
        return Ok(());
    }
    let old = input::read(&output.path).map_err(refusal)?;
    let is_lowered = || dialects::read(&old, "").is_ok_and(|old| emit::is_lowered(&old));
    ensure!(
        old == output.bytes || is_lowered(),
        "the output would replace the input `{}`",
        output.path.display()
    );
    Ok(())
}
