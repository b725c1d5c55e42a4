//! Runs clang on a source in OpenCL C or CUDA.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use llvm::Module;
use llvm::diagnostic::{Diagnostic, Fallible, error};
use tempfile::NamedTempFile;

use crate::compiler::Observer;
use crate::debug_sources::{DebugSources, LINE_TABLES};
use crate::hlsl::{temporary, temporary_fault};
use crate::included::{self, IncludeList};
use crate::input;

/// Stands for the headers that CUDA's own compiler includes unasked.
const CUDA_HEADER: &str = include_str!("cuda.h");
/// The newest that our LLVM reads in full.
const CLANG: &str = "clang-22";

const OPENCL: &[&str] = &["-x", "cl", "-cl-std=CL3.0", "--target=spir64", "-cl-kernel-arg-info"];
/// From sm_70 on, clang's headers include the SDK's.
#[rustfmt::skip]
const CUDA: &[&str] = &[
    "-x", "cuda", "--cuda-device-only", "--offload-arch=sm_61", "--cuda-feature=+ptx78",
    "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version", "-fno-discard-value-names",
    // The id of the unit would be a hash of its absolute path.
    "-fuse-cuid=none",
];

#[derive(Clone, Default)]
pub struct ClangOptions {
    pub program: Option<PathBuf>,
    /// They follow ours, and so prevail.
    pub arguments: Vec<OsString>,
}

pub struct Source<'a> {
    pub path: &'a Path,
    pub clang: &'a ClangOptions,
    /// Whether clang's messages have a terminal's colours.
    pub is_styled: bool,
    /// The headers that clang has read, but for its own.
    pub included: RefCell<Vec<PathBuf>>,
}

pub fn is_source(path: &Path) -> bool {
    input::has_extension(path, &["cl", "cu"])
}

impl Source<'_> {
    pub fn name(&self) -> String {
        input::name(self.path)
    }

    /// Gives bitcode, and passes clang's messages on.
    pub fn translate(&self, has_lines: bool, observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        self.run_and_relay(if has_lines { &LINE_TABLES } else { &[] }, observer)
    }

    /// Gives the preprocessor's output, and passes clang's messages on.
    pub fn preprocess(&self, observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        self.run_and_relay(&["-E"], observer)
    }

    fn run_and_relay(&self, front_end: &[&str], observer: &mut dyn Observer) -> Fallible<Vec<u8>> {
        // This gives a missing or huge file the message that other inputs get.
        input::read(self.path)?;
        let output = self.run(front_end)?;
        observer.relay(&String::from_utf8_lossy(&output.stderr));
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(_) => Err(error!("clang could not compile `{}`", self.name())),
            None => Err(error!("clang ended with {} on `{}`", output.status, self.name())),
        }
    }

    /// The bitcode with line tables.
    pub fn translate_with_positions(&self) -> Option<Vec<u8>> {
        let output = self.run(&LINE_TABLES).ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// The source, and each header that has code in the module, but for clang's own.
    pub fn debug_sources(&self, module: &Module) -> Fallible<DebugSources> {
        let names: BTreeSet<_> = module.inspect(|view| {
            view.instructions()
                .flat_map(|it| it.frames())
                .filter_map(|frame| String::from_utf8(frame.file.as_string()?).ok())
                .collect()
        });
        let is_header = |name: &String| {
            Path::new(name) != self.path
                && Path::new(name).is_file()
                && !name.contains("/lib/clang/")
        };
        let files = [self.name()].into_iter().chain(names.into_iter().filter(is_header));
        let files = files.map(|name| input::read(name.as_ref()).map(|text| (name, text)));
        let arguments = self.clang.arguments.iter().map(|it| it.display().to_string()).collect();
        Ok(DebugSources { files: files.collect::<Fallible<_>>()?, defines: Vec::new(), arguments })
    }

    /// Adds the line of the source at which a diagnostic points.
    pub fn quote_line(&self, diagnostic: Diagnostic) -> Diagnostic {
        let line = diagnostic.position.as_ref().and_then(|position| {
            let path = Some(Path::new(&position.file))
                .filter(|path| path.is_file() || input::is_in_memory(path))?;
            let text = input::read(path).ok()?;
            let line =
                text.split(|&byte| byte == b'\n').nth((position.line as usize).checked_sub(1)?)?;
            Some(String::from_utf8_lossy(line).into_owned())
        });
        line.iter().map(|line| line.trim_end()).fold(diagnostic, Diagnostic::with_source_line)
    }

    fn run(&self, front_end: &[&str]) -> Fallible<Output> {
        let program = self.clang.program.as_deref().unwrap_or(Path::new(CLANG));
        let mut clang = Command::new(program);
        let header = input::has_extension(self.path, &["cu"]).then(write_header).transpose()?;
        match &header {
            Some(header) => clang.args(CUDA).arg("-include").arg(header.path()),
            None => clang.args(OPENCL),
        };
        clang.args(["-O2", "-fno-crash-diagnostics", "-c", "-emit-llvm", "-o", "-"]);
        let list = IncludeList::new()?;
        let front_end = front_end.iter().map(OsString::from).chain(list.arguments());
        clang.args(front_end.flat_map(|it| ["-Xclang".into(), it]));
        included::stop_clock(&mut clang);
        clang.args(self.is_styled.then_some("-fcolor-diagnostics")).args(&self.clang.arguments);
        let looks_like_option =
            matches!(self.path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        let path = Path::new(if looks_like_option { "." } else { "" }).join(self.path);
        match input::named_for_clang(self.path) {
            Some(text) => {
                clang.args(["-Xclang", "-main-file-name", "-Xclang"]).arg(self.path);
                clang.arg("-").stdin(temporary(&text)?.reopen().map_err(temporary_fault)?)
            }
            None => clang.arg(path).stdin(Stdio::null()),
        };
        tracing::debug!("running {clang:?}");

        let program = program.display();
        let output = clang.output().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                error!("a kernel's source needs clang 22, and `{program}` was not found")
                    .help("install it (`apt install clang-22`), or name it with --clang")
            }
            _ => error!("cannot run `{program}`: {cause}"),
        })?;
        drop(header);
        self.included.replace(list.read(self.path)?);
        Ok(output)
    }
}

fn write_header() -> Fallible<NamedTempFile> {
    temporary(format!("#line 1 \"dxil-opt/cuda.h\"\n{CUDA_HEADER}").as_bytes())
}
