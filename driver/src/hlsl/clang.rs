//! Runs clang on one source.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use dxil_passes::context::Context;
use dxil_passes::dialects::{self, clang_hlsl::quirks};
use llvm::Module;
use llvm::diagnostic::{Diagnostic, Diagnostics, Fallible, Outcome, error};
use tempfile::NamedTempFile;

use super::{HlslOptions, prelude};
use crate::compiler::Observer;
use crate::input;

pub struct Source<'a> {
    pub options: &'a HlslOptions,
    path: &'a Path,
    text: Vec<u8>,
    /// Whether clang's messages have a terminal's colours.
    is_styled: bool,
}

impl<'a> Source<'a> {
    pub fn read(options: &'a HlslOptions, path: &'a Path, is_styled: bool) -> Fallible<Self> {
        let source = Self { options, path, text: input::read(path)?, is_styled };
        let text = source.text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&source.text);
        if text.trim_ascii().is_empty() {
            return Err(error!("`{}` is empty", source.name()));
        }
        if text.starts_with(dxil::container::MAGIC) && text.contains(&0) {
            return Err(error!("`{}` is a DXIL container, not HLSL", source.name()));
        }
        Ok(source)
    }

    pub fn name(&self) -> String {
        input::name(self.path)
    }

    /// Reads what [`Self::translate`] gave.
    pub fn read_module(&self, bitcode: &[u8]) -> Result<Module, Diagnostics> {
        dialects::read(bitcode, &self.name())
    }

    /// The files that no output may replace. It is asked after the translation.
    pub fn included_files(&self) -> Vec<PathBuf> {
        self.included_texts().into_iter().map(|(path, _)| path).collect()
    }

    /// Looks in the module that clang has made for the faults that clang does not report.
    pub fn adapt(&self, module: &mut Module, cx: &Context) -> Outcome {
        module.inspect(|view| {
            if !self.options.no_warnings {
                quirks::warn_of_packed_matrices(view, cx);
            }
            Ok(quirks::check_entry(view, cx, self.options.entry())?)
        })
    }

    /// Gives bitcode, and passes clang's messages on.
    pub fn translate(&self, observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        let included = self.included_texts();
        let defines = self.options.defines.iter().map(|define| define.as_bytes());
        let texts: Vec<_> = included
            .iter()
            .map(|file| &file.1)
            .chain([&self.text])
            .map(Vec::as_slice)
            .chain(defines)
            .collect();
        let mut output = self.run(&prelude::lean(&texts), &[])?;
        if !output.status.success() {
            output = self.run(&prelude::whole(), &[])?;
        }
        let messages = String::from_utf8_lossy(&output.stderr);
        let is_ours = |line: &&str| line.starts_with("In file included from <built-in>");
        observer.relay(
            &messages.split_inclusive('\n').filter(|line| !is_ours(line)).collect::<String>(),
        );
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(_) => Err(error!("clang could not compile `{}`", self.name())),
            None => Err(error!("clang ended with {} on `{}`", output.status, self.name())),
        }
    }

    /// The bitcode with source positions, which only an error needs.
    pub fn translate_with_positions(&self) -> Option<Vec<u8>> {
        let line_tables = ["-Xclang", "-debug-info-kind=line-tables-only"];
        let output = self.run(&prelude::whole(), &line_tables).ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Adds the line of the source at which a diagnostic points.
    pub fn quote_line(&self, diagnostic: Diagnostic) -> Diagnostic {
        let line = diagnostic.position.as_ref().and_then(|position| {
            let is_own = position.file == self.name();
            let text =
                if is_own { self.text.clone() } else { read_plain_file(position.file.as_ref())? };
            let line =
                text.split(|&byte| byte == b'\n').nth((position.line as usize).checked_sub(1)?)?;
            Some(String::from_utf8_lossy(line).into_owned())
        });
        line.iter().map(|line| line.trim_end()).fold(diagnostic, Diagnostic::with_source_line)
    }

    /// A guess at the files that the source includes, made without a preprocessor.
    fn included_texts(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let candidates = |includer: &Path, text: &[u8]| -> Vec<PathBuf> {
            let folders = || {
                includer
                    .parent()
                    .into_iter()
                    .chain(self.options.includes.iter().map(PathBuf::as_path))
            };
            let paths = included_names(text)
                .flat_map(|name| folders().map(move |folder| folder.join(name)));
            paths.collect()
        };
        let (mut texts, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting = candidates(self.path, &self.text);
        while let Some(path) = waiting.pop() {
            if path.canonicalize().is_ok_and(|path| seen.insert(path))
                && let Some(text) = read_plain_file(&path)
            {
                waiting.extend(candidates(&path, &text));
                texts.push((path, text));
            }
        }
        texts
    }

    fn run(&self, prelude: &str, extra: &[&str]) -> Fallible<Output> {
        let header = temporary(format!("#line 1 \"hlsl.h\"\n{prelude}").as_bytes())?;
        let mut clang = Command::new(&self.options.clang);
        clang.args(["--driver-mode=dxc", "-fno-crash-diagnostics", "-Qunused-arguments", "-Vd"]);
        clang.args(["-hlsl-no-stdinc", "-Xclang", "-include", "-Xclang"]).arg(header.path());
        clang.args(["-Xclang", "-emit-llvm-bc", "-Fo", "-"]).args(extra);
        clang.args(self.is_styled.then_some("-fcolor-diagnostics"));
        clang.args(self.options.ieee_strict.then_some("-Xclang=-ffp-contract=off"));
        // Clang's optimizer would move code across barriers and out of waves.
        clang.args(["-Xclang", "-disable-llvm-passes"]);
        // Clang states validator 1.8 by default, which knows no later model.
        if self.options.profile.as_deref().is_some_and(|profile| profile.ends_with("_6_9")) {
            clang.args(["-validator-version", "1.9"]);
        }
        clang.args(self.options.arguments()).stdin(Stdio::null());
        let looks_like_option = matches!(self.path.as_os_str().as_bytes(), [b'-' | b'@', ..]);
        let path = Path::new(if looks_like_option { "." } else { "" }).join(self.path);
        if input::is_stream(self.path) || !self.path.is_file() {
            // It cannot be read a second time.
            clang
                .args(["--", "-"])
                .stdin(temporary(&self.text)?.reopen().map_err(temporary_fault)?);
        } else if self.path.extension() == Some("hlsl".as_ref()) {
            clang.arg("--").arg(path);
        } else {
            // Clang chooses the language by the name, but takes its empty standard input for HLSL.
            clang.args(["-Xclang", "-include", "-Xclang"]).arg(path).args(["--", "-"]);
        }
        tracing::debug!("running {clang:?}");

        let program = self.options.clang.display();
        clang.output().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => error!("HLSL needs clang 22, and `{program}` was not found")
                .help("install it (`apt install clang-22`), or name it with --clang"),
            _ => error!("cannot run `{program}`: {cause}"),
        })
    }
}

fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| input::read(path).ok())?
}

fn included_names(text: &[u8]) -> impl Iterator<Item = &OsStr> {
    text.split(|&byte| byte == b'#').filter_map(|directive| {
        let quoted = directive.trim_ascii_start().strip_prefix(b"include")?;
        quoted.split(|byte| b"\"<>\n".contains(byte)).nth(1).map(OsStr::from_bytes)
    })
}

fn temporary(contents: &[u8]) -> Fallible<NamedTempFile> {
    let file = NamedTempFile::with_prefix("dxil-opt-");
    let written = file.and_then(|mut file| file.write_all(contents).map(|()| file));
    written.map_err(temporary_fault)
}

fn temporary_fault(cause: std::io::Error) -> Diagnostic {
    error!("cannot write a temporary file for clang: {cause}")
}
