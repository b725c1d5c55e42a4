//! The options that choose which parts a container has besides its code, and where its PDB goes.

use std::path::{self, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use clap::ValueHint;
use dxil::container::{self, Container, carried};

use super::files::Output;
use super::report::ensure_usage;

#[derive(clap::Args)]
pub struct PartArguments {
    /// Keep source lines and inlined calls for a debugger
    #[arg(short = 'g', long = "Zi")]
    pub debug_info: bool,

    /// Write the debug information to this PDB; in a folder, written with a final slash, its name is the code's hash
    #[arg(long = "Fd", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pdb: Option<PathBuf>,

    /// Keep the debug information in the container too [default: without -Fd]
    #[arg(long = "Qembed_debug", conflicts_with = "strips_debug")]
    embeds_debug: bool,

    /// Leave the debug information out of the container
    #[arg(long = "Qstrip_debug")]
    strips_debug: bool,

    /// Leave the names and types of variables out of the container
    #[arg(long = "Qstrip_reflect")]
    strips_reflection: bool,
}

impl PartArguments {
    pub fn check(&self, is_batch: bool, makes_container: bool) -> Result<()> {
        ensure_usage!(
            self.pdb.is_none() || makes_container,
            "-Fd needs a container as the output",
            "give -o, and --filetype=obj if you name passes"
        );
        ensure_usage!(
            self.pdb.is_none() || !is_batch || self.pdb_folder().is_some(),
            "one PDB cannot serve several inputs",
            "give -Fd a folder, with a final slash"
        );
        Ok(())
    }

    fn pdb_folder(&self) -> Option<&PathBuf> {
        self.pdb.as_ref().filter(|path| path.to_string_lossy().ends_with(path::is_separator))
    }

    /// Changes a container that we have just written, and gives its PDB if one is asked for.
    pub fn apply(&self, bytes: &mut Vec<u8>) -> Result<Option<Output>> {
        if !(self.debug_info || self.pdb.is_some() || self.strips_debug || self.strips_reflection) {
            return Ok(None);
        }
        let read = |bytes| Container::read(bytes).map_err(|cause| anyhow!(cause));
        let written = read(bytes)?;
        let hash = written.code_hash().context("internal error: the container has no hash")?;
        let name = match self.pdb.clone().filter(|_| self.pdb_folder().is_none()) {
            Some(path) => path,
            None => format!("{:032x}.pdb", u128::from_be_bytes(hash)).into(),
        };
        let mut parts = written.owned_parts();
        let is_named = self.pdb.is_none() && written.part(&carried::DEBUG_NAME).is_some();
        if let Some(position) =
            parts.iter().position(|part| part.0 == carried::DEBUG_MODULE).filter(|_| !is_named)
        {
            parts.retain(|part| part.0 != carried::DEBUG_NAME);
            parts.insert(
                position,
                container::name_part(name.as_os_str().as_encoded_bytes())
                    .context("the PDB's name is too long")?,
            );
        }
        let (named, mut pdb) = (container::sign(&parts), None);
        if self.pdb.is_some() {
            let bytes = read(&named)?.pdb().context(
                "there is no debug information for the PDB; give -g, and IR that has line tables",
            )?;
            let path = self.pdb_folder().map_or(name.clone(), |folder| folder.join(name));
            pdb = Some(Output { path, bytes, is_ir: false });
        }
        let strips_debug = self.strips_debug || (self.pdb.is_some() && !self.embeds_debug);
        parts.retain(|part| !(strips_debug && part.0 == carried::DEBUG_MODULE));
        parts.retain(|part| !(self.strips_reflection && carried::REFLECTION.contains(&part.0)));
        *bytes = container::sign(&parts);
        Ok(pdb)
    }
}
