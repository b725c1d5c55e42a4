//! Which files the arguments ask for, and whether those go together.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::Arguments;
use super::report::ensure_usage;
use crate::compiler::Format;
use crate::input;

impl Arguments {
    /// Whether anything goes to `-o`, or in its stead to standard output.
    pub fn has_main_output(&self) -> bool {
        let has_others = self.listing.is_some() || self.files_from_container().next().is_some();
        self.output.is_some() || !has_others
    }

    /// The options that write what is made of the container, each with its file.
    pub fn files_from_container(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        self.build.header.iter().map(|path| ("-Fh", path)).chain(self.parts.files())
    }

    /// The outputs of a single input whose names are known before it is compiled.
    pub fn named_outputs(&self) -> Vec<PathBuf> {
        let (build, input) = (&self.build, &self.inputs[0]);
        let mut paths = Vec::from_iter(build.preprocessed_path(input));
        if !build.stops_early() {
            let has_output = self.has_main_output() && self.format() != Some(Format::Nothing);
            paths.extend(has_output.then(|| self.output.clone().unwrap_or("-".into())));
            paths.extend(self.files_from_container().map(|(_, path)| path.clone()));
            paths.extend(self.listing.clone().into_iter().chain(self.parts.pdb_file()));
        }
        paths.into_iter().chain(build.depfile_path(input)).chain(build.messages.clone()).collect()
    }

    /// What the rule of a depfile is for, if the input is a single one.
    pub fn depfile_target(&self, input: &Path) -> PathBuf {
        let others = self.files_from_container().map(|(_, path)| path).chain(&self.listing);
        let outputs = self.output.iter().chain(others).cloned();
        let mut outputs = self.build.preprocessed_path(input).into_iter().chain(outputs);
        outputs.find(|path| !input::is_stream(path)).unwrap_or(input.into())
    }

    pub fn check_outputs(&self) -> Result<()> {
        let build = &self.build;
        let makes_container = self.format().is_none_or(|it| it == Format::Container);
        if let Some((option, _)) = self.files_from_container().next() {
            ensure_usage!(
                makes_container,
                "{option} needs a container as the output",
                "leave out -S, and give --filetype=obj if you name passes"
            );
        }
        let is_batch = self.is_batch();
        self.parts.check(is_batch, makes_container)?;
        ensure_usage!(
            !(is_batch && build.stops_early()),
            "-P and -M take one input, and this is a batch",
            "-Fi names the file that -P writes, and --job-list takes many runs"
        );
        let others = [("-MF", &build.depfile), ("-Fe", &build.messages)];
        let others = others.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)));
        if let Some((option, _)) = self.files_from_container().chain(others).next() {
            ensure_usage!(
                !is_batch,
                "{option} names one file, and this is a batch",
                "with --job-list, each job names files of its own"
            );
        }
        Ok(())
    }

    /// Refuses, before any work, to write bytes that are not text to a terminal.
    pub fn check_destination(&self) -> Result<()> {
        let is_binary = !matches!(self.format(), Some(Format::Text | Format::Nothing));
        let is_printed =
            self.output.is_none() && self.has_main_output() && !self.build.stops_early();
        ensure_usage!(
            !(is_binary && is_printed && std::io::stdout().is_terminal()),
            "the output is binary, and would go to the terminal",
            "name a file with -o, or ask for text with -S"
        );
        Ok(())
    }
}
