//! Compiles LLVM IR, HLSL and kernels to DXIL, in the signed container that Direct3D 12 loads.
//!
//! [`Compiler`] does all that the `dxil-opt` command does. [`compile`] takes only IR, and needs none
//! of the default features:
//!
//! ```
//! let ir = r#"
//!     target triple = "dxil-pc-shadermodel6.6-compute"
//!
//!     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
//!       ret void
//!     }
//! "#;
//! let output = dxil_opt::compile(ir.as_bytes(), &dxil_opt::Options::default())?;
//! assert!(output.container.starts_with(b"DXBC"));
//! # Ok::<(), dxil_opt::Error>(())
//! ```

#![warn(missing_docs)]
// Without the command, nothing uses HLSL or chosen passes.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod choices;
#[cfg(feature = "cli")]
mod command;
mod compiler;
mod debug_sources;
mod diagnostic;
mod hlsl;
mod included;
mod input;
mod kernel;
#[cfg(feature = "cli")]
mod library;
#[cfg(feature = "cli")]
mod reflection;
mod steps;
mod system;

use std::fmt;

use llvm_link as _; // Brings LLVM's libraries to the link.

use compiler::{Format, Input};

/// The `dxil-opt` command's `main`. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use command::run_command;
pub use diagnostic::{Diagnostic, Position, Severity};
pub use kernel::{Kernel, KernelLayout, Parameter, Place};
#[cfg(feature = "cli")]
pub use library::{Compiler, Outputs, Verified, serve};

/// Runs the manual's example.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../../docs/library.md")]
struct Manual;

/// How to [`compile`]. Start from the default, and set what differs.
///
/// ```
/// let mut options = dxil_opt::Options::default();
/// options.triple = Some("dxil-pc-shadermodel6.3-library".into());
/// let output = dxil_opt::compile(b"define float @f(float %x) { ret float %x }", &options)?;
/// # Ok::<(), dxil_opt::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Stands for the input in the [`Position`] of a syntax error. The default is `<input>`.
    pub name: Option<String>,
    /// Replaces the module's triple, which gives the shader model and the stage.
    pub triple: Option<String>,
    /// Compiles a kernel of OpenCL C, CUDA, HIP or Rust. `triple` must then give the shader model.
    pub kernel: Option<Kernel>,
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The signed container.
    pub container: Vec<u8>,
    /// What may not be as it was meant.
    pub warnings: Vec<Diagnostic>,
    /// How to bind the kernel, if [`Options::kernel`] names one.
    pub kernel: Option<KernelLayout>,
}

/// Why there is no output.
///
/// ```
/// let error = dxil_opt::compile(b"\n  nonsense", &Default::default()).unwrap_err();
/// let position = error.diagnostics[0].position.as_ref().unwrap();
/// assert_eq!((position.line, position.column), (2, 3));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and any warnings, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    /// What options such as `--print-after` printed before the failure.
    pub log: String,
}

impl Error {
    fn of(error: llvm::diagnostic::Diagnostic) -> Self {
        Self { diagnostics: vec![Diagnostic::new(error)], log: String::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        formatter.write_str(&texts.join("\n"))
    }
}

impl std::error::Error for Error {}

/// Compiles a module of LLVM IR, as text or bitcode, to the bytes that the `dxil-opt` command
/// gives for it. Calls share nothing, so any number of threads may compile at once.
///
/// LLVM's reader can end the process on damaged bitcode. For input that you do not trust, use
/// [`Compiler::in_child_process`], which reports that as an error.
///
/// # Errors
///
/// If the input is not valid IR, is not for a DXIL triple, or does what DXIL cannot express.
pub fn compile(ir: &[u8], options: &Options) -> Result<Output, Error> {
    let compiler = compiler::Compiler {
        triple: options.triple.clone(),
        kernel: options.kernel.as_ref().map(Kernel::options),
        format: Some(Format::Container),
        ..Default::default()
    };
    let mut warnings = Vec::new();
    let name = options.name.as_deref().unwrap_or("<input>");
    let compiled = compiler.compile(&Input::Ir(ir, name), &mut warnings);
    let warnings = warnings.into_iter().map(Diagnostic::new);
    match compiled {
        Ok(compiled) => Ok(Output {
            container: compiled.bytes,
            warnings: warnings.collect(),
            kernel: compiled.kernel.map(KernelLayout::new),
        }),
        Err(errors) => Err(Error {
            diagnostics: warnings.chain(errors.into_iter().map(Diagnostic::new)).collect(),
            log: String::new(),
        }),
    }
}
