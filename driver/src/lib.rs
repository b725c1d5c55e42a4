//! Compiles LLVM IR to DXIL, in the signed container that Direct3D 12 loads.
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

mod diagnostic;

use std::{fmt, panic};

use dxil_passes::diagnostic::Diagnostics;
use dxil_passes::ir::{Context, Module};
use dxil_passes::{emit, input, pipeline};

pub use diagnostic::{Diagnostic, Position, Severity};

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
}

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The signed container.
    pub container: Vec<u8>,
    /// What may not be as it was meant.
    pub warnings: Vec<Diagnostic>,
}

/// Why there is no [`Output`].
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
/// LLVM's reader can end the process on damaged bitcode. For input that you do not trust, run the
/// command, which reports that as an error.
///
/// # Errors
///
/// If the input is not valid IR, is not for a DXIL triple, or does what DXIL cannot express.
pub fn compile(ir: &[u8], options: &Options) -> Result<Output, Error> {
    let bug = "internal error: this is a bug in dxil-opt";
    panic::catch_unwind(|| compile_unguarded(ir, options))
        .unwrap_or_else(|_| Err(failure([dxil_passes::diagnostic::Diagnostic::error(bug)])))
}

fn compile_unguarded(ir: &[u8], options: &Options) -> Result<Output, Error> {
    let context = Context::create();
    let name = options.name.as_deref().unwrap_or("<input>");
    let mut module = input::read(&context, ir, name).map_err(failure)?;
    if let Some(triple) = &options.triple {
        module.set_triple(triple);
    }
    let container = container(&mut module);
    let warnings = std::mem::take(&mut module.warnings).into_iter();
    match container {
        Ok(container) => {
            Ok(Output { container, warnings: warnings.map(Diagnostic::new).collect() })
        }
        Err(errors) => Err(failure(warnings.chain(errors))),
    }
}

fn container(module: &mut Module<'_>) -> Result<Vec<u8>, Diagnostics> {
    module.discard_new_names();
    for pass in pipeline::for_triple(module)? {
        pipeline::run_guarded(pass, module)?;
    }
    emit::container(module)
}

fn failure(diagnostics: impl IntoIterator<Item = dxil_passes::diagnostic::Diagnostic>) -> Error {
    Error { diagnostics: diagnostics.into_iter().map(Diagnostic::new).collect() }
}
