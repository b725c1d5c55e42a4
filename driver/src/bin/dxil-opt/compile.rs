//! The way of one file: read, run the steps, write.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use dxil_passes::diagnostic::Diagnostics;
use dxil_passes::ir::{Context, Module, exit_on_crash};
use dxil_passes::{emit, input};

use crate::arguments::{Arguments, FileType};
use crate::files::Output;
use crate::hlsl::{Source, quirks};
use crate::steps::{self, Step};
use crate::watch::{WatchOptions, Watcher};
use crate::{files, overwrite, report};

/// Far above the needs of the largest input within the limits.
const MEMORY_LIMIT: usize = 8 << 30;

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    File(&'a Path),
    /// A path that lacks its extension, in a folder that may have to be made.
    Stem(&'a Path),
}

pub struct Compiler<'a> {
    arguments: &'a Arguments,
    steps: Vec<Step>,
}

impl<'a> Compiler<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let steps = steps::parse(&arguments.passes)?;
        arguments.watch.check(&steps)?;
        Ok(Self { arguments, steps })
    }

    /// What this allocates in LLVM is freed with `context`.
    pub fn compile(&self, context: &Context, path: &Path, to: Destination<'_>) -> Result<()> {
        let name = report::printable(&files::name(path));
        exit_on_crash(&format!("error: cannot compile `{name}`: "), MEMORY_LIMIT);
        let mut watcher = Watcher::new(&self.arguments.watch);
        let work = AssertUnwindSafe(|| self.compile_unguarded(context, path, to, &mut watcher));
        let Ok(result) = catch_unwind(work) else {
            bail!("internal error in compiling `{name}`: this is a bug in dxil-opt");
        };
        watcher.print_times();
        result
    }

    fn compile_unguarded(
        &self,
        context: &Context,
        path: &Path,
        destination: Destination<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<()> {
        let hlsl = &self.arguments.hlsl;
        let source = hlsl.applies_to(path).then(|| Source::read(hlsl, path)).transpose()?;
        let ir = match &source {
            Some(source) => watcher.time("clang", || source.translate())?,
            None => files::read(path)?,
        };
        let module = watcher.time("read", || input::read(context, &ir, &files::name(path)));
        drop(ir);
        let mut module = ManuallyDrop::new(module.map_err(report::refusal)?);
        if source.is_some() && !hlsl.no_warnings {
            quirks::warn_of_packed_matrices(&mut module);
        }
        if source.is_some() {
            quirks::check_entry(&module, hlsl.entry()).map_err(|error| report::refusal([error]))?;
            module.options.optimization_level = hlsl.optimization_level();
        }
        let lowered = self.lower(&mut module, watcher);
        module.warnings.drain(..).for_each(|warning| report::print(&report::render(&warning)));
        let (filetype, bytes) = lowered.map_err(|errors| {
            let located = source.as_ref().and_then(|source| self.locate_errors(source));
            located.unwrap_or_else(|| report::refusal(errors))
        })?;

        let listing = self.arguments.listing.clone();
        let listing = listing.map(|path| Output { path, bytes: emit::text(&module), is_ir: true });
        let output =
            filetype.extension().map(|extension| destination.path(extension)).transpose()?;
        let output = output.map(|path| Output { path, bytes, is_ir: filetype != FileType::Obj });
        let outputs: Vec<_> = output.into_iter().chain(listing).collect();
        let included = source.iter().flat_map(Source::included_texts).map(|file| file.0);
        let may_rewrite = source.is_none() && matches!(destination, Destination::File(_));
        overwrite::check(
            &outputs,
            &[path.to_owned()].into_iter().chain(included).collect::<Vec<_>>(),
            may_rewrite,
        )?;
        if let Destination::Stem(_) = destination {
            outputs
                .iter()
                .try_for_each(|output| overwrite::check_in_batch(output, &self.arguments.inputs))?;
        }
        watcher.time("write", || files::write(&outputs))
    }

    fn lower(
        &self,
        module: &mut Module<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<(FileType, Vec<u8>), Diagnostics> {
        let arguments = self.arguments;
        if let Some(triple) = &arguments.triple {
            module.set_triple(triple);
        }
        if arguments.hlsl.ieee_strict {
            quirks::drop_fast_math(module)?;
        }
        let usual = if emit::is_dxil(module) { FileType::Obj } else { FileType::Bc };
        let filetype = arguments.filetype().unwrap_or(usual);
        if filetype == FileType::Obj && arguments.listing.is_none() && !arguments.watch.prints_ir()
        {
            module.discard_new_names();
        }
        module.options.no_carry_ops = arguments.no_carry_ops;
        watcher.run(&self.steps, module)?;
        let is_whole = self.steps.last().is_some_and(|step| step.name() == steps::WHOLE_PIPELINE);
        if is_whole
            && !arguments.watch.stops_early()
            && filetype != FileType::Obj
            && emit::is_dxil(module)
        {
            watcher.time("verify", || emit::check(module))?;
        }
        let bytes = watcher.time("emit", || match filetype {
            FileType::Obj => emit::container(module),
            FileType::Asm => Ok(emit::text(module)),
            FileType::Bc => Ok(module.to_bitcode()),
            FileType::Null => Ok(Vec::new()),
        })?;
        Ok((filetype, bytes))
    }

    /// Compiles a source that has failed once more, to say at which lines.
    fn locate_errors(&self, source: &Source<'_>) -> Option<anyhow::Error> {
        let context = Context::create();
        let mut module = input::read(&context, &source.translate_with_positions()?, "").ok()?;
        let errors = self.lower(&mut module, &mut Watcher::new(&WatchOptions::default())).err()?;
        let errors: Vec<_> = errors.into_iter().map(|error| source.quote_line(error)).collect();
        errors.iter().any(|error| error.position.is_some()).then(|| report::refusal(errors))
    }
}

impl Destination<'_> {
    fn path(self, extension: &str) -> Result<PathBuf> {
        match self {
            Self::File(path) => Ok(path.to_owned()),
            Self::Stem(stem) => {
                let folder = stem.parent().unwrap_or(stem);
                let made = if folder.is_dir() { Ok(()) } else { std::fs::create_dir_all(folder) };
                made.with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
                Ok(stem.with_added_extension(extension))
            }
        }
    }
}
