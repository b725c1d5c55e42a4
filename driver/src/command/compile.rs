//! Compiles one file as the arguments say, and writes its outputs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dxil_passes::context::Options;
use dxil_passes::dialects::kernels::interface::Interface;
use llvm::Module;

use super::arguments::Arguments;
use super::files::{self, Output};
use super::report::{self, refusal};
use super::watch::Watcher;
use super::{overwrite, timing};
use crate::compiler::{Compiled, Compiler, Format, Input, Observer, in_span};
use crate::hlsl::Source;
use crate::{input, kernel, steps};

/// Far above the needs of the largest input within the limits.
const MEMORY_LIMIT: usize = 8 << 30;

/// LLVM's reader can crash on damaged bitcode. From now on that is an error about this input.
pub fn guard_against_crash(path: &Path) {
    let name = report::printable(&input::name(path));
    llvm::exit_on_crash(&format!("error: cannot compile `{name}`: "), MEMORY_LIMIT);
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    File(&'a Path),
    /// A path that lacks its extension, in a folder that may have to be made.
    Stem(&'a Path),
}

/// The outputs of one file, not yet written.
pub struct Product {
    pub outputs: Vec<Output>,
    pub kernel: Option<Interface>,
    /// The files that were read.
    inputs: Vec<PathBuf>,
    is_from_ir: bool,
    module: Module,
}

pub struct FileCompiler<'a> {
    arguments: &'a Arguments,
    compiler: Compiler,
}

impl<'a> FileCompiler<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let steps = steps::parse(&arguments.passes).map_err(report::bad_passes)?;
        arguments.watch.check(&steps)?;
        let kernel = arguments.kernel.options(&arguments.inputs);
        let compiler = Compiler {
            triple: arguments.triple.clone().or(kernel.as_ref().and(arguments.kernel.triple())),
            entry: arguments.module_entry.clone(),
            kernel,
            options: Options {
                no_carry_ops: arguments.no_carry_ops,
                debug_info: arguments.parts.debug_info,
                ..Options::default()
            },
            drops_fast_math: arguments.hlsl.ieee_strict,
            steps,
            stop: arguments.watch.stop(),
            format: arguments.format(),
            makes_listing: arguments.listing.is_some(),
            keeps_names: arguments.watch.prints_ir(),
        };
        Ok(Self { arguments, compiler })
    }

    /// Gives the compiled module, for the caller to free or not.
    pub fn compile(&self, path: &Path, destination: Destination<'_>) -> Result<Module> {
        guard_against_crash(path);
        let result = self.compile_and_write(path, destination);
        timing::print_report();
        result
    }

    fn compile_and_write(&self, path: &Path, destination: Destination<'_>) -> Result<Module> {
        let watcher = &mut Watcher::new(&self.arguments.watch);
        let Product { outputs, inputs, is_from_ir, module, .. } =
            self.produce(path, destination, watcher)?;
        let is_batch = matches!(destination, Destination::Stem(_));
        overwrite::check(&outputs, &inputs, is_from_ir && !is_batch)?;
        for output in outputs.iter().filter(|_| is_batch) {
            overwrite::check_in_batch(output, &self.arguments.inputs)?;
        }
        in_span("write", || files::write(&outputs))?;
        Ok(module)
    }

    /// The library calls this too, so it writes no file.
    pub fn produce(
        &self,
        path: &Path,
        destination: Destination<'_>,
        watcher: &mut dyn Observer,
    ) -> Result<Product> {
        let hlsl = &self.arguments.hlsl;
        let mut inputs = vec![path.to_owned()];
        let is_hlsl =
            self.compiler.kernel.is_none() && hlsl.applies_to(path) && !input::is_container(path);
        let compiled = if kernel::is_source(path) {
            let clang = &self.arguments.kernel.shared.clang;
            let source = kernel::Source { path, clang, is_styled: report::uses_color() };
            self.compiler.compile(&Input::Kernel(&source), watcher)
        } else if is_hlsl {
            let source = Source::read(hlsl, path, report::uses_color()).map_err(refusal)?;
            let compiled = self.compiler.compile(&Input::Hlsl(&source), watcher);
            inputs.extend(source.included_files());
            compiled
        } else {
            let ir = input::read(path).map_err(refusal)?;
            self.compiler.compile(&Input::Ir(&ir, &input::name(path)), watcher)
        };
        let Compiled { format, mut bytes, listing, module, kernel, .. } =
            compiled.map_err(refusal)?;
        let pdb = if format == Format::Container {
            self.arguments.parts.apply(&mut bytes)?
        } else {
            None
        };

        let output = format.extension().map(|extension| destination.path(extension)).transpose()?;
        let output = output.map(|path| Output { path, bytes, is_ir: format != Format::Container });
        let listing = self.arguments.listing.clone().zip(listing);
        let listing = listing.map(|(path, bytes)| Output { path, bytes, is_ir: true });
        let outputs: Vec<_> = output.into_iter().chain(listing).chain(pdb).collect();
        let is_from_ir = !is_hlsl && !kernel::is_source(path) && !input::is_container(path);
        Ok(Product { outputs, kernel, inputs, is_from_ir, module })
    }
}

impl Destination<'_> {
    fn path(self, extension: &str) -> Result<PathBuf> {
        match self {
            Self::File(path) => Ok(path.to_owned()),
            Self::Stem(stem) => {
                files::make_folder_of(stem)?;
                Ok(stem.with_added_extension(extension))
            }
        }
    }
}
