//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use clap::builder::PossibleValue;
use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum, ValueHint};

use super::builds::BuildArguments;
use super::compile::Destination;
use super::kernel::{KernelArguments, SharedArguments};
use super::parts::PartArguments;
use super::report::Failure;
use super::{report, spelling, watch};
use crate::choices::Choices;
use crate::compiler::Format;
use crate::{hlsl, input};

const EXAMPLES: &str = "\
Options take one dash or two, and a pass's name is an option that runs it.
@FILE stands for the words in that file.

Examples:
  dxil-opt shader.ll -o shader.dxil                  a signed container
  dxil-opt -S shader.ll                              the same, as text
  dxil-opt shader.hlsl -T cs_6_6 -o shader.dxil      HLSL, through clang
  dxil-opt k.cl -T cs_6_6 --threads 64 -o k.dxil     a kernel in OpenCL C or CUDA
  dxil-opt shaders/ -o out/                          every .ll and .bc below a folder
  dxil-opt -S -passes=sroa,dxil-inline shader.ll     chosen passes, LLVM's among them
  dxil-opt --verify shader.dxil                      whether a container is valid
  dxil-opt --dump shader.dxil                        what is in a container

Exit status: 0 for success, 1 for refused input, 2 for wrong usage.";

/// Compiles LLVM IR or HLSL to DXIL, in a signed container.
#[derive(Parser)]
#[command(name = "dxil-opt", after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM text or bitcode, containers, HLSL, OpenCL C, CUDA, or folders; `-` or nothing is standard input
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// The output file, or the folder for a batch [default: standard output]
    #[arg(short, long, visible_alias = "Fo", value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Write text, as --filetype=asm does
    #[arg(short = 'S', overrides_with = "filetype")]
    text: bool,

    /// What to write [default: obj; bc if passes are named or the triple is not DXIL's]
    #[arg(long, value_name = "TYPE")]
    filetype: Option<Format>,

    /// Write nothing, as --filetype=null does
    #[arg(long)]
    disable_output: bool,

    /// Write the result as text to this file too
    #[arg(long = "Fc", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub listing: Option<PathBuf>,

    /// Run these passes, ours or LLVM's, instead of the whole pipeline
    #[arg(short, long, value_name = "PASS,...")]
    pub passes: Vec<String>,

    /// Replace the input's triple, such as with dxil-pc-shadermodel6.6-compute
    #[arg(long = "mtriple", value_name = "TRIPLE")]
    pub triple: Option<String>,

    /// Compute carries without DXIL's op 44, which dxil-spirv, and so Proton, mistranslates
    #[arg(long)]
    pub no_carry_ops: bool,

    /// How many files of a batch to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Run each line of this file as a job of a batch, with its options after those given here
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub job_list: Option<PathBuf>,

    /// Describe any compiler's container, and check its signature
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "output"])]
    pub dump: Option<PathBuf>,

    /// Print any compiler's container's resources, variables and signatures as JSON
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "output", "dump"])]
    pub reflect: Option<PathBuf>,

    /// Check any compiler's containers by the validator's rules; for IR, run LLVM's verifier
    #[arg(long)]
    pub verify: bool,

    /// Check a container in the same way, and sign it without changing anything else
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "verify", "passes"], requires = "output")]
    pub sign: Option<PathBuf>,

    /// List the passes
    #[arg(long)]
    pub print_passes: bool,

    /// Print the HLSL library that is built in, for use as clang's hlsl.h
    #[arg(long)]
    pub print_prelude: bool,

    /// Print a shell's completion script
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<clap_complete::Shell>,

    /// The command line as clap has read it, with the words of its response files.
    #[arg(skip)]
    pub words: Vec<OsString>,

    /// What -E names, if no input is a source.
    #[arg(skip)]
    pub module_entry: Option<String>,

    #[command(flatten, next_help_heading = "Build systems")]
    pub build: BuildArguments,

    #[command(flatten, next_help_heading = "What the container states")]
    pub choices: Choices,

    #[command(flatten, next_help_heading = "Debugging and reflection")]
    pub parts: PartArguments,

    #[command(flatten, next_help_heading = "Watching the passes")]
    pub watch: watch::WatchOptions,

    #[command(flatten, next_help_heading = "HLSL, as for dxc")]
    pub hlsl: hlsl::HlslOptions,

    #[command(flatten, next_help_heading = "Kernels")]
    pub kernel: KernelArguments,
}

/// The formats have the names of `llc`'s file types.
impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Container, Self::Text, Self::Bitcode, Self::Nothing]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Container => "obj",
            Self::Text => "asm",
            Self::Bitcode => "bc",
            Self::Nothing => "null",
        }))
    }
}

impl Format {
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Container => Some("dxil"),
            Self::Text => Some("ll"),
            Self::Bitcode => Some("bc"),
            Self::Nothing => None,
        }
    }
}

impl Arguments {
    pub fn definition() -> clap::Command {
        static VERSION: LazyLock<String> = LazyLock::new(|| {
            format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), llvm::llvm_version())
        });
        Self::command().version(VERSION.as_str())
    }

    pub fn from_command_line() -> Result<Self> {
        Self::from_words(std::env::args_os()).inspect_err(|error| {
            error.downcast_ref::<clap::Error>().inspect(|error| error.exit());
        })
    }

    /// The first word is the program's name.
    pub fn from_words(words: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut definition = Self::definition();
        definition.build();
        let words = spelling::standardize(&definition, words)?;
        Self::read(definition, words)
    }

    /// Reads the `words` of other arguments again.
    pub fn from_standard(words: Vec<OsString>) -> Result<Self> {
        Self::read(Self::definition(), words)
    }

    /// These arguments, and then those of one line of the list of jobs.
    pub fn of_job(&self, line: Vec<OsString>) -> Result<Self> {
        let mut definition = Self::definition();
        definition.build();
        let own = spelling::standardize(&definition, self.words[..1].iter().cloned().chain(line))?;
        let halves = |words: &[OsString]| {
            let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            (words[1..end].to_vec(), words.iter().skip(end + 1).cloned().collect())
        };
        let ((mut options, inputs), (own_options, own_inputs)) =
            (halves(&self.words), halves(&own));
        options.retain(|word| !word.as_encoded_bytes().starts_with(b"--job-list="));
        let words =
            [own[..1].to_vec(), options, own_options, vec!["--".into()], inputs, own_inputs];
        Self::read(definition, words.concat())
    }

    fn read(mut definition: clap::Command, words: Vec<OsString>) -> Result<Self> {
        if words.len() == 1 && std::io::stdin().is_terminal() {
            definition = definition.arg_required_else_help(true);
        }
        let matches = definition.try_get_matches_from(&words)?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        arguments.words = words;
        // The options are whole only with those of a job.
        if arguments.job_list.is_some() {
            return Ok(arguments);
        }
        arguments.kernel.shared = SharedArguments::read(&matches);
        if arguments.inputs.is_empty() {
            arguments.inputs.push("-".into());
        }
        if arguments.verify && !arguments.inputs.iter().any(|path| input::is_container(path)) {
            arguments.verify = false;
            arguments.passes.push("verify".into());
        }
        let Self { inputs, triple, kernel, build, .. } = &arguments;
        if !kernel
            .check(inputs, triple.is_none() && !build.stops_early())
            .map_err(Failure::Usage)?
        {
            let is_module = |path: &PathBuf| {
                input::has_extension(path, &["ll", "bc"]) || input::is_container(path)
            };
            if inputs.iter().all(is_module) {
                let (profile, entry) = arguments.hlsl.take_profile_and_entry();
                arguments.triple =
                    profile.map(|it| triple_of(&it)).transpose()?.or(arguments.triple);
                arguments.module_entry = entry;
            } else if arguments.build.stops_early() {
                arguments.hlsl.allow_no_profile();
            }
            arguments.hlsl.check(&arguments.inputs).map_err(Failure::Usage)?;
        }
        arguments.check_outputs()?;
        Ok(arguments)
    }

    /// Whether the inputs are to be compiled, and nothing else is asked for.
    pub fn compiles(&self) -> bool {
        let is_query = self.print_passes || self.print_prelude || self.completions.is_some();
        let reads_container = self.dump.is_some() || self.reflect.is_some() || self.sign.is_some();
        !is_query && !reads_container && !self.verify && self.job_list.is_none()
    }

    /// Where the output of a single input goes.
    pub fn destination(&self) -> Destination<'_> {
        Destination::File(self.output.as_deref().unwrap_or(Path::new("-")))
    }

    pub fn is_batch(&self) -> bool {
        let ends_in_slash = |path: &PathBuf| path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let mut paths =
            self.inputs.iter().chain(&self.output).filter(|path| !input::is_stream(path));
        self.inputs.len() > 1
            || self.output.iter().any(ends_in_slash)
            || paths.any(|path| path.is_dir())
    }

    /// What to write, unless that depends on the module's triple.
    pub fn format(&self) -> Option<Format> {
        let needs_container = self.files_from_container().next().is_some();
        if self.disable_output || !(self.has_main_output() || needs_container) {
            return Some(Format::Nothing);
        }
        self.filetype
            .or((self.text || self.watch.stop().is_some()).then_some(Format::Text))
            .or((!self.passes.is_empty()).then_some(Format::Bitcode))
            .or(needs_container.then_some(Format::Container))
    }

    /// What `-Fh` names its array after.
    pub fn entry(&self) -> &str {
        let named = self.kernel.kernel.as_deref().or(self.module_entry.as_deref());
        named.unwrap_or(self.hlsl.entry())
    }
}

fn triple_of(profile: &str) -> Result<String> {
    let parts = profile
        .split_once("_6_")
        .and_then(|(stage, model)| dxil::Stage::from_profile(stage).zip(model.parse::<u32>().ok()));
    let (stage, model) = parts.ok_or_else(|| {
        report::usage(format!("`{profile}` is no profile"), "give one such as `-T cs_6_6`")
    })?;
    Ok(format!("dxil-pc-shadermodel6.{model}-{}", stage.name()))
}
