//! The one way from an input to an output, for the library and for the command.

use dxil::container::Container;
use dxil_passes::context::{Architecture, Context, KernelOptions, Options, catch_panic};
use dxil_passes::dialects::kernels::interface::Interface;
use dxil_passes::dialects::{self, clang_hlsl::quirks};
use dxil_passes::emit;
use llvm::Module;
use llvm::diagnostic::{Diagnostic, Diagnostics, Outcome, error};

use crate::choices::{self, Choices};
use crate::hlsl::Source;
use crate::kernel;
use crate::steps::Step;

pub enum Input<'a> {
    /// LLVM text, bitcode or a container, and what messages call it.
    Ir(&'a [u8], &'a str),
    Hlsl(&'a Source<'a>),
    /// OpenCL C or CUDA.
    Kernel(&'a kernel::Source<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Container,
    /// The resource table and the IR.
    Text,
    /// LLVM's own bitcode.
    Bitcode,
    Nothing,
}

/// Ends the compilation at the first run of a pass.
pub enum Stop {
    Before(String),
    After(String),
}

/// Is told what a compilation does, as it happens.
pub trait Observer {
    fn warn(&mut self, _warning: Diagnostic) {}

    /// Clang's own warnings and errors, as it printed them.
    fn relay(&mut self, _messages: &str) {}

    fn before_all(&mut self, _module: &Module) {}

    fn before(&mut self, _step: &str, _module: &Module) {}

    fn after(&mut self, _step: &str, _module: &Module) -> Outcome {
        Ok(())
    }
}

impl Observer for () {}

/// Keeps the warnings.
impl Observer for Vec<Diagnostic> {
    fn warn(&mut self, warning: Diagnostic) {
        self.push(warning);
    }
}

/// The settings for any number of compilations.
pub struct Compiler {
    /// Replaces the input's triple.
    pub triple: Option<String>,
    /// The function of a module that is to be its only entry point.
    pub entry: Option<String>,
    /// With it the input is a module of kernels, and `triple` is only what to compile for.
    pub kernel: Option<KernelOptions>,
    pub options: Options,
    pub choices: Choices,
    pub drops_fast_math: bool,
    pub steps: Vec<Step>,
    pub stop: Option<Stop>,
    /// The default is a container for DXIL, and bitcode for other targets.
    pub format: Option<Format>,
    /// Whether to give the result as text too.
    pub makes_listing: bool,
    /// Whether the observer prints IR. A container alone needs no names for new values.
    pub keeps_names: bool,
}

pub struct Compiled {
    pub format: Format,
    pub bytes: Vec<u8>,
    pub listing: Option<Vec<u8>>,
    pub kernel: Option<Interface>,
    /// A process that is about to end can save the time of freeing it.
    pub module: Module,
}

impl Default for Compiler {
    fn default() -> Self {
        Self {
            triple: None,
            entry: None,
            kernel: None,
            options: Options::default(),
            choices: Choices::default(),
            drops_fast_math: false,
            steps: vec![Step::WHOLE],
            stop: None,
            format: None,
            makes_listing: false,
            keeps_names: false,
        }
    }
}

impl Compiler {
    pub fn compile(
        &self,
        input: &Input<'_>,
        observer: &mut dyn Observer,
    ) -> Result<Compiled, Diagnostics> {
        let has_lines = self.options.debug_info;
        catch_panic("the driver", || match *input {
            Input::Ir(bytes, _) => self.compile_ir(bytes, input, observer),
            Input::Hlsl(source) => {
                let bitcode = in_span("clang", || source.translate(has_lines, observer))?;
                self.compile_ir(&bitcode, input, observer).map_err(|errors| {
                    self.locate(input, source.translate_with_positions(), |it| {
                        source.quote_line(it)
                    })
                    .unwrap_or(errors)
                })
            }
            Input::Kernel(source) => {
                let bitcode = in_span("clang", || source.translate(has_lines, observer))?;
                self.compile_ir(&bitcode, input, observer).map_err(|errors| {
                    self.locate(input, source.translate_with_positions(), |it| {
                        source.quote_line(it)
                    })
                    .unwrap_or(errors)
                })
            }
        })
    }

    /// Compiles a source that has failed once more, with line tables, to say at which lines.
    fn locate(
        &self,
        input: &Input<'_>,
        bitcode: Option<Vec<u8>>,
        quote: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Option<Diagnostics> {
        let errors: Vec<_> =
            self.compile_ir(&bitcode?, input, &mut ()).err()?.into_iter().map(quote).collect();
        let is_located = errors.iter().any(|error| error.position.is_some());
        Diagnostics::check(errors).err().filter(|_| is_located)
    }

    /// `ir` is the input, or what clang has made of it.
    fn compile_ir(
        &self,
        ir: &[u8],
        input: &Input<'_>,
        observer: &mut dyn Observer,
    ) -> Result<Compiled, Diagnostics> {
        let mut module = in_span("read", || match *input {
            Input::Ir(_, name) => dialects::read(ir, name),
            Input::Hlsl(source) => source.read_module(ir),
            Input::Kernel(source) => dialects::read(ir, &source.name()),
        })?;
        let source = if let Input::Hlsl(source) = *input { Some(source) } else { None };
        match *input {
            _ if !self.options.debug_info => {}
            Input::Hlsl(source) => source.debug_sources().add_to(&mut module)?,
            Input::Kernel(source) => source.debug_sources(&module)?.add_to(&mut module)?,
            Input::Ir(..) if module.inspect(emit::has_debug_info) => {}
            Input::Ir(..) => observer.warn(
                Diagnostic::warning("the input has no line tables to keep")
                    .help("give its compiler -g"),
            ),
        }
        let interface = |options| Interface::of(&mut module, options);
        let kernel = self.kernel.as_ref().map(interface).transpose()?;
        let triple = match (&self.triple, &kernel) {
            (Some(triple), Some(_)) if Architecture::of(triple) == Architecture::Dxil => {
                triple.clone()
            }
            (_, Some(_)) => {
                let help = "give one such as `dxil-pc-shadermodel6.6-compute`";
                return Err(error!("a kernel needs a DXIL triple to be compiled for")
                    .help(help)
                    .into());
            }
            (Some(triple), None) => {
                dialects::set_triple(&mut module, triple).map(|()| module.triple())?
            }
            (None, None) => module.triple(),
        };
        let level = source.map_or(0, |source| source.options.optimization_level());
        let mut cx = Context::new(&triple, Options { optimization_level: level, ..self.options });
        cx.kernel = self.kernel.clone();
        let usual = if cx.architecture() == Architecture::Dxil {
            Format::Container
        } else {
            Format::Bitcode
        };
        let format = self.format.unwrap_or(usual);
        if format == Format::Container && !self.makes_listing && !self.keeps_names {
            module.discard_new_names();
        }

        let bytes = source
            .map_or(Ok(()), |source| source.adapt(&mut module, &cx))
            .and_then(|()| {
                self.entry
                    .as_ref()
                    .map_or(Ok(()), |name| dialects::choose_entry(&mut module, &cx, name))
            })
            .and_then(|()| self.run_steps(&mut module, &cx, observer))
            .and_then(|()| self.emit(&module, &cx, format));
        cx.take_warnings().into_iter().for_each(|warning| observer.warn(warning));
        let with_layout = |text| match &kernel {
            Some(kernel) => [kernel.to_string().into_bytes(), text].concat(),
            None => text,
        };
        let bytes = if format == Format::Text { with_layout(bytes?) } else { bytes? };
        let listing = self.makes_listing.then(|| with_layout(emit::text(&module, &cx)));
        Ok(Compiled { format, bytes, listing, kernel, module })
    }

    fn run_steps(&self, module: &mut Module, cx: &Context, observer: &mut dyn Observer) -> Outcome {
        let stops_before =
            |step: &Step| matches!(&self.stop, Some(Stop::Before(name)) if name == step.name());
        let stops_after =
            |step: &Step| matches!(&self.stop, Some(Stop::After(name)) if name == step.name());
        if self.drops_fast_math {
            quirks::drop_fast_math(module)?;
        }
        observer.before_all(module);
        for named in &self.steps {
            let steps = named.expand(module, cx)?;
            if !steps.iter().any(|step| step.name() == choices::AFTER_PASS) {
                self.choices.state_in(module, cx)?;
            }
            for step in steps {
                if stops_before(&step) || stops_before(named) {
                    return Ok(());
                }
                observer.before(step.name(), module);
                step.run(module, cx)?;
                if step.name() == choices::AFTER_PASS {
                    self.choices.state_in(module, cx)?;
                }
                observer.after(step.name(), module)?;
                if stops_after(&step) {
                    return Ok(());
                }
            }
            if stops_after(named) {
                return Ok(());
            }
        }
        match &self.stop {
            Some(Stop::Before(name) | Stop::After(name)) => {
                Err(error!("cannot stop at `{name}`: it did not run")
                    .help("--time-passes lists the passes that run")
                    .into())
            }
            None => Ok(()),
        }
    }

    fn emit(&self, module: &Module, cx: &Context, format: Format) -> Result<Vec<u8>, Diagnostics> {
        // The result of the whole pipeline is verified in any format. The container's writer does so itself.
        let is_finished = self.steps.last().is_some_and(Step::is_whole) && self.stop.is_none();
        if is_finished && format != Format::Container && cx.architecture() == Architecture::Dxil {
            in_span("verify", || emit::check(module, cx))?;
        }
        in_span("emit", || match format {
            Format::Container => emit::container(module, cx),
            Format::Text => Ok(emit::text(module, cx)),
            Format::Bitcode => Ok(module.to_bitcode()),
            Format::Nothing => Ok(Vec::new()),
        })
    }
}

/// Checks a container as it is, but for its digest.
pub fn verify_container<'a>(bytes: &'a [u8], name: &str) -> Result<Container<'a>, Diagnostics> {
    catch_panic("the driver", || {
        let container = Container::read(bytes).map_err(Diagnostic::error)?;
        let module = in_span("read", || dialects::read_container(&container, name))?;
        let cx = Context::new(&module.triple(), Options::default());
        in_span("verify", || emit::check_container(&container, &module, &cx)).map(|()| container)
    })
}

/// Gives work that is no pass a span like a pass's, so that it is timed and logged too.
pub fn in_span<T>(name: &str, work: impl FnOnce() -> T) -> T {
    tracing::debug_span!("step", name = %name).in_scope(work)
}
