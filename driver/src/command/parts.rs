//! The options that choose which parts a container has besides its code, and which of them go to files.

use std::path::{self, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use clap::ValueHint;
use dxil::container::{self, Container, carried};
use llvm::diagnostic::Diagnostic;

use super::files::Output;
use super::report::ensure_usage;
use crate::compiler::Observer;

const NO_HASH: &str = "internal error: the container has no hash";
const ROOT_SIGNATURE: [u8; 4] = *b"RTS0";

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

    /// Leave the root signature out of the container
    #[arg(long = "Qstrip_rootsignature")]
    strips_root_signature: bool,

    /// Leave the private data of an input container out
    #[arg(long = "Qstrip_priv")]
    strips_private: bool,

    /// Write the reflection to this file, for IDxcUtils::CreateReflection
    #[arg(long = "Fre", value_name = "FILE", value_hint = ValueHint::FilePath)]
    reflection: Option<PathBuf>,

    /// Write the root signature to this file, in a container of its own
    #[arg(long = "Frs", value_name = "FILE", value_hint = ValueHint::FilePath)]
    root_signature: Option<PathBuf>,

    /// Write the code's hash to this file
    #[arg(long = "Fsh", value_name = "FILE", value_hint = ValueHint::FilePath)]
    hash: Option<PathBuf>,

    /// Hash only the code, as is always done; -Qstrip_reflect_from_dxil has no effect either
    #[arg(long = "Zsb", alias = "Qstrip_reflect_from_dxil")]
    _hashes_code: bool,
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

    /// The options that write a part to a file, each with that file.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let all =
            [("-Fre", &self.reflection), ("-Frs", &self.root_signature), ("-Fsh", &self.hash)];
        all.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)))
    }

    pub fn pdb_file(&self) -> Option<PathBuf> {
        self.pdb.clone().filter(|_| self.pdb_folder().is_none())
    }

    pub fn pdb_folder(&self) -> Option<&PathBuf> {
        self.pdb.as_ref().filter(|path| path.to_string_lossy().ends_with(path::is_separator))
    }

    /// Changes a container that we have just written, and gives the files that are taken from it.
    pub fn apply(&self, bytes: &mut Vec<u8>, observer: &mut dyn Observer) -> Result<Vec<Output>> {
        let mut outputs = self.extract(bytes, observer)?;
        if self.debug_info || self.pdb.is_some() {
            outputs.extend(self.name_pdb(bytes)?);
        }
        let strips_debug = self.strips_debug || (self.pdb.is_some() && !self.embeds_debug);
        let choices = [
            (strips_debug, &[carried::DEBUG_MODULE][..]),
            (self.strips_reflection, &carried::REFLECTION),
            (self.strips_root_signature, &[ROOT_SIGNATURE]),
            (self.strips_private, &[carried::PRIVATE]),
        ];
        let stripped: Vec<_> = choices.iter().filter(|it| it.0).flat_map(|it| it.1).collect();
        if !stripped.is_empty() {
            let mut parts = read(bytes)?.owned_parts();
            parts.retain(|part| !stripped.contains(&&part.0));
            *bytes = container::sign(&parts);
        }
        Ok(outputs)
    }

    fn extract(&self, bytes: &[u8], observer: &mut dyn Observer) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        let mut add = |path: &PathBuf, bytes| outputs.push(Output::new(path.clone(), bytes));
        if let Some(path) = &self.reflection {
            let written = read(bytes)?;
            // Without a module for reflection, a reader takes the bindings from the code's.
            let module = written.part(&carried::REFLECTION_MODULE).or(written.part(b"DXIL"));
            let parts = [(&carried::REFLECTION_MODULE, module), (b"RDAT", written.part(b"RDAT"))];
            let parts = parts.into_iter().filter_map(|(name, data)| {
                Some([&name[..], &u32::try_from(data?.len()).ok()?.to_le_bytes(), data?].concat())
            });
            add(path, parts.flatten().collect());
        }
        if let Some(path) = &self.root_signature {
            match read(bytes)?.part(&ROOT_SIGNATURE) {
                Some(data) => add(path, container::sign(&[(ROOT_SIGNATURE, data.to_vec())])),
                None => observer.warn(Diagnostic::warning(format!(
                    "there is no root signature, so `{}` is not written",
                    path.display()
                ))),
            }
        }
        if let Some(path) = &self.hash {
            add(path, read(bytes)?.part(b"HASH").context(NO_HASH)?.to_vec());
        }
        Ok(outputs)
    }

    /// Puts the PDB's name into the container, and gives the PDB if one is asked for.
    fn name_pdb(&self, bytes: &mut Vec<u8>) -> Result<Option<Output>> {
        let written = read(bytes)?;
        let hash = written.code_hash().context(NO_HASH)?;
        let name = match self.pdb_file() {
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
            pdb = Some(Output::new(path, bytes));
        }
        *bytes = named;
        Ok(pdb)
    }
}

fn read(bytes: &[u8]) -> Result<Container<'_>> {
    Container::read(bytes).map_err(|cause| anyhow!(cause))
}
