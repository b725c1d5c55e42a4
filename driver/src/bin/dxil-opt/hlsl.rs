//! Turns HLSL into IR with the installed clang.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use crate::files;

#[derive(Args)]
pub struct HlslOptions {}

impl HlslOptions {
    pub fn check(&self, _inputs: &[PathBuf]) -> Result<()> {
        Ok(())
    }

    pub fn has_profile(&self) -> bool {
        false
    }

    pub fn applies_to(&self, input: &Path) -> bool {
        files::has_extension(input, &["hlsl"])
    }

    pub fn translate(&self, _input: &Path) -> Result<Vec<u8>> {
        bail!("HLSL input is not supported")
    }
}
