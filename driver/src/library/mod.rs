//! All that the command does, for other programs. A call is a request and its reply, so that
//! either this process or a child can answer it.

mod child;
mod clang_messages;
mod request;
mod wire;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Error, KernelLayout};
pub use child::serve;
use request::{Operation, Request};

/// Compiles what the `dxil-opt` command compiles, with the command's arguments and to its bytes,
/// but writes no file. Calls share nothing, so any number of threads may use one at once.
///
/// ```
/// let source = "RWBuffer<uint> ids; [numthreads(64, 1, 1)]
///     void main(uint id : SV_GroupIndex) { ids[id] = id * SCALE; }";
///
/// let compiler = dxil_opt::Compiler::new();
/// let outputs = compiler.compile("ids.hlsl", source, &["-T", "cs_6_6", "-DSCALE=3"])?;
/// assert!(compiler.verify(&outputs.bytes)?.is_signed);
/// # Ok::<(), dxil_opt::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    child: Option<Vec<OsString>>,
}

/// What a [`Compiler`] has made of a source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outputs {
    /// The signed container, or the other kind of output that the arguments ask for.
    pub bytes: Vec<u8>,
    /// The further files that the command would write, such as that of `-Fc`, by their names.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// What may not be as it was meant, clang's warnings included.
    pub warnings: Vec<Diagnostic>,
    /// How to bind the kernel, if the source is one.
    pub kernel: Option<KernelLayout>,
    /// What options such as `--print-after` and `--time-passes` print.
    pub log: String,
}

/// A container that is valid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// Whether it has its digest. A wrong digest is an error.
    pub is_signed: bool,
}

impl Compiler {
    /// Works in this process, which damaged bitcode can end by crashing LLVM's reader.
    pub fn new() -> Self {
        Self::default()
    }

    /// Works in a new process for each call, so that a crash is an [`Error`].
    ///
    /// `command` is a program and its first arguments, such as `["dxil-opt"]`. It is run with
    /// `--serve` after them, and must be the command of this version or call [`serve`].
    pub fn in_child_process(command: &[impl AsRef<OsStr>]) -> Self {
        Self { child: Some(owned(command)) }
    }

    /// Compiles a source in memory. Messages call it `name`, whose extension tells its language.
    /// It lies in no folder, so included files are sought in the working folder and through `-I`.
    ///
    /// # Errors
    ///
    /// If the command would refuse the arguments or the source.
    pub fn compile(
        &self,
        name: impl AsRef<Path>,
        source: impl AsRef<[u8]>,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<Outputs, Error> {
        self.ask(Operation::Compile, name.as_ref(), source.as_ref(), owned(arguments))
    }

    /// Compiles a file.
    ///
    /// # Errors
    ///
    /// If the command would refuse the arguments or the file.
    pub fn compile_file(
        &self,
        path: impl AsRef<Path>,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<Outputs, Error> {
        self.ask(Operation::CompileFile, path.as_ref(), &[], owned(arguments))
    }

    /// Checks any compiler's container by the validator's rules, as `--verify` does.
    ///
    /// # Errors
    ///
    /// If it is not valid, or has been changed since it was signed.
    pub fn verify(&self, container: &[u8]) -> Result<Verified, Error> {
        let answer = self.ask_about(container, Operation::Verify)?;
        Ok(Verified { is_signed: answer == [1] })
    }

    /// Checks a container and gives it its digest, as `--sign` does.
    ///
    /// # Errors
    ///
    /// If it is not valid.
    pub fn sign(&self, container: &[u8]) -> Result<Vec<u8>, Error> {
        self.ask_about(container, Operation::Sign)
    }

    /// Describes any compiler's container in JSON, as `--reflect` does.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn reflect(&self, container: &[u8]) -> Result<String, Error> {
        let json = self.ask_about(container, Operation::Reflect)?;
        Ok(String::from_utf8_lossy(&json).into_owned())
    }

    fn ask_about(&self, container: &[u8], operation: Operation) -> Result<Vec<u8>, Error> {
        Ok(self.ask(operation, Path::new("<container>"), container, Vec::new())?.bytes)
    }

    fn ask(
        &self,
        operation: Operation,
        name: &Path,
        input: &[u8],
        arguments: Vec<OsString>,
    ) -> Result<Outputs, Error> {
        let request = Request { operation, name: name.into(), input: input.into(), arguments };
        match &self.child {
            Some(command) => child::ask(command, &request),
            None => request.answer_on_new_thread(),
        }
    }
}

fn owned(words: &[impl AsRef<OsStr>]) -> Vec<OsString> {
    words.iter().map(|word| word.as_ref().to_owned()).collect()
}
