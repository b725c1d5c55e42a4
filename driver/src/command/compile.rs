//! Compiles one file as the arguments say, and writes its outputs.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use dxil_passes::context::Options;
use dxil_passes::dialects::kernels::interface::Interface;
use llvm::Module;

use super::arguments::Arguments;
use super::files::{self, Output};
use super::keeper::{self, Keeper};
use super::report::{self, ensure_usage, refusal};
use super::watch::Watcher;
use super::{depfile, overwrite, places, texts, timing};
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
#[derive(Default)]
pub struct Product {
    pub outputs: Vec<Output>,
    pub kernel: Option<Interface>,
    is_from_ir: bool,
    module: Option<Module>,
}

pub struct FileCompiler<'a> {
    arguments: &'a Arguments,
    compiler: Compiler,
}

impl<'a> FileCompiler<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        places::choose(arguments.build.form);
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
            choices: arguments.choices.clone(),
            drops_fast_math: arguments.hlsl.ieee_strict,
            steps,
            stop: arguments.watch.stop(),
            format: arguments.format(),
            makes_listing: arguments.listing.is_some(),
            keeps_names: arguments.watch.prints_ir(),
        };
        Ok(Self { arguments, compiler })
    }

    /// Reads a source that a batch may translate ahead. Only a container shows nothing of how clang was run.
    pub fn read_ahead<'p>(&self, path: &'p Path) -> Option<Source<'p>>
    where
        'a: 'p,
    {
        let Arguments { hlsl, build, parts, watch, .. } = self.arguments;
        let is_plain = !(parts.debug_info
            || build.stops_early()
            || watch.prints_ir()
            || self.compiler.makes_listing);
        let is_container =
            self.compiler.format.is_none_or(|it| matches!(it, Format::Container | Format::Nothing));
        (is_plain && is_container && self.is_hlsl(path))
            .then(|| Source::read(hlsl, path, report::uses_color()).ok())?
    }

    fn is_hlsl(&self, path: &Path) -> bool {
        self.compiler.kernel.is_none()
            && self.arguments.hlsl.applies_to(path)
            && !input::is_container(path)
    }

    /// Gives the compiled module, for the caller to free or not. `ahead` is the file, if it has been read.
    pub fn compile<'p>(
        &'p self,
        path: &'p Path,
        ahead: Option<Source<'p>>,
        destination: Destination<'_>,
    ) -> Result<Option<Module>> {
        guard_against_crash(path);
        let result = self.compile_and_write(path, ahead, destination);
        timing::print_report();
        result
    }

    fn compile_and_write<'p>(
        &'p self,
        path: &'p Path,
        ahead: Option<Source<'p>>,
        destination: Destination<'_>,
    ) -> Result<Option<Module>> {
        let (mut watcher, mut inputs) = (Watcher::new(&self.arguments.watch), Vec::new());
        let Some(log) = &self.arguments.build.messages else {
            let product = self.produce(path, ahead, destination, &mut watcher, &mut inputs)?;
            return self.write(product, &inputs, destination);
        };
        let mut messages = Vec::new();
        let keeper = &mut Keeper { watcher, messages: &mut messages };
        let product = self.produce(path, ahead, destination, keeper, &mut inputs);
        let failure = product.as_ref().err().map(report::describe);
        let text = keeper::text(&messages) + failure.as_deref().unwrap_or_default();
        let mut product = product.unwrap_or_default();
        // Not even the messages of a failure may take the place of an earlier output.
        let is_log = |other: &&PathBuf| files::resolve(other) == files::resolve(log);
        let is_shared = self.arguments.named_outputs().iter().filter(is_log).count() > 1;
        let name = log.display();
        ensure_usage!(
            !is_shared || input::is_stream(log) || (log.exists() && !log.is_file()),
            "-Fe and another option both name `{name}`",
            "give the messages a file of their own"
        );
        product.outputs.push(Output::new(log.clone(), report::for_file(&text)));
        let module = self.write(product, &inputs, destination)?;
        let fault = |_| Err(anyhow!("cannot compile `{}`; `{name}` says why", input::name(path)));
        failure.map_or(Ok(module), fault)
    }

    fn write(
        &self,
        product: Product,
        inputs: &[PathBuf],
        destination: Destination<'_>,
    ) -> Result<Option<Module>> {
        let Product { outputs, is_from_ir, module, .. } = product;
        let is_batch = matches!(destination, Destination::Stem(_));
        overwrite::check(&outputs, inputs, is_from_ir && !is_batch)?;
        for output in outputs.iter().filter(|_| is_batch) {
            overwrite::check_in_batch(output, &self.arguments.inputs)?;
        }
        in_span("write", || files::write(&outputs))?;
        Ok(module)
    }

    /// The library calls this too, so it writes no file. `inputs` gets the files that were read.
    pub fn produce<'p>(
        &'p self,
        path: &'p Path,
        ahead: Option<Source<'p>>,
        destination: Destination<'_>,
        observer: &mut dyn Observer,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Product> {
        let Arguments { hlsl, build, .. } = self.arguments;
        inputs.push(path.to_owned());
        let mut product = if kernel::is_source(path) {
            let (clang, is_styled) = (&self.arguments.kernel.shared.clang, report::uses_color());
            let source = kernel::Source { path, clang, is_styled, included: Default::default() };
            let product = self.make(&Input::Kernel(&source), destination, observer);
            inputs.extend(source.included.take());
            product?
        } else if self.is_hlsl(path) {
            let read = || Source::read(hlsl, path, report::uses_color());
            let source = ahead.map_or_else(read, Ok).map_err(refusal)?;
            let product = self.make(&Input::Hlsl(&source), destination, observer);
            inputs.extend(source.included_files());
            product?
        } else {
            let ir = input::read(path).map_err(refusal)?;
            let product = self.make(&Input::Ir(&ir, &input::name(path)), destination, observer)?;
            Product { is_from_ir: !input::is_container(path), ..product }
        };

        let (target, depfile) = match (destination, product.outputs.first()) {
            (Destination::File(_), _) => {
                (self.arguments.depfile_target(path), build.depfile_path(path))
            }
            (Destination::Stem(_), Some(main)) => {
                (main.path.clone(), build.depfile_path(&main.path))
            }
            (Destination::Stem(_), None) => return Ok(product),
        };
        if let Some(depfile) = depfile {
            product.outputs.push(Output::new(depfile, depfile::rule(&target, inputs)?));
        }
        Ok(product)
    }

    /// Makes all outputs but the depfile and the messages.
    fn make(
        &self,
        input: &Input<'_>,
        destination: Destination<'_>,
        observer: &mut dyn Observer,
    ) -> Result<Product> {
        let Arguments { build, parts, .. } = self.arguments;
        if build.stops_early() {
            return self.preprocess(input, observer);
        }
        let Compiled { format, mut bytes, listing, module, kernel, .. } =
            self.compiler.compile(input, observer).map_err(refusal)?;
        let is_container = format == Format::Container;
        let taken = if is_container { parts.apply(&mut bytes, observer)? } else { Vec::new() };
        let header = build.header.clone().map(|path| {
            Output::new(path, texts::header(&build.variable(self.arguments.entry()), &bytes))
        });

        let extension = format.extension().filter(|_| self.arguments.has_main_output());
        let output = extension.map(|extension| destination.path(extension)).transpose()?;
        let output = output.map(|path| Output { path, bytes, is_ir: !is_container });
        let listing = self.arguments.listing.clone().zip(listing);
        let listing = listing.map(|(path, bytes)| Output { path, bytes, is_ir: true });
        let outputs = output.into_iter().chain(listing).chain(header).chain(taken).collect();
        Ok(Product { outputs, kernel, is_from_ir: false, module: Some(module) })
    }

    fn preprocess(&self, input: &Input<'_>, observer: &mut dyn Observer) -> Result<Product> {
        let path = self.arguments.build.preprocessed_path(&self.arguments.inputs[0]);
        let text = match input {
            Input::Hlsl(source) => source.preprocess(observer).map_err(refusal)?,
            Input::Kernel(source) => source.preprocess(observer).map_err(refusal)?,
            Input::Ir(_, name) => {
                ensure_usage!(
                    path.is_none(),
                    "`{name}` is no source",
                    "-P takes HLSL, OpenCL C or CUDA"
                );
                Vec::new()
            }
        };
        let output = path.map(|path| Output::new(path, texts::with_line_directives(&text)));
        Ok(Product { outputs: output.into_iter().collect(), ..Product::default() })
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
