//! The options for kernels. They share `-T`, and those for clang, with HLSL.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::parser::ValueSource;
use dxil_passes::context::KernelOptions;
use llvm::diagnostic::{Fallible, error};

use crate::kernel::{self, ClangOptions};

/// The ids of the options that mean nothing for a kernel, and their spellings.
const ONLY_FOR_HLSL: [(&str, &str); 6] = [
    ("rootsig_define", "-rootsig-define"),
    ("entry", "-E"),
    ("language", "-HV"),
    ("enable_16bit_types", "-enable-16bit-types"),
    ("row_major", "-Zpr"),
    ("column_major", "-Zpc"),
];

#[derive(clap::Args)]
pub struct KernelArguments {
    /// Make this kernel of OpenCL C, CUDA, HIP or Rust the shader, for the model that -T gives
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,

    /// The size of a group
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_threads)]
    threads: Option<[u32; 3]>,

    /// The size of each `__local` pointer parameter, or of `extern __shared__`
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    shared_bytes: Vec<u32>,

    /// The `__device__` and `__constant__` variables that the host fills or reads
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    variables: Vec<String>,

    #[arg(skip)]
    pub shared: SharedArguments,
}

/// What the options under HLSL's heading say of a kernel.
#[derive(Default)]
pub struct SharedArguments {
    profile: Option<String>,
    pub clang: ClangOptions,
    /// An option that was given and is only for HLSL.
    stray: Option<&'static str>,
}

impl SharedArguments {
    pub fn read(matches: &ArgMatches) -> Self {
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let values = |id| matches.get_raw(id).into_iter().flatten();
        let mut arguments: Vec<OsString> = Vec::new();
        for (id, name) in [("defines", "-D"), ("includes", "-I"), ("front_end", "-Xclang")] {
            arguments.extend(values(id).flat_map(|value| [name.into(), value.to_owned()]));
        }
        for (id, name) in [("warnings_are_errors", "-Werror"), ("no_warnings", "-w")] {
            arguments.extend(is_given(id).then(|| name.into()));
        }
        let warnings =
            crate::hlsl::warning_arguments(matches.get_many("warnings").into_iter().flatten());
        arguments.extend(warnings.into_iter().flat_map(|it| ["-Xclang".into(), it]));
        let level = matches.get_one::<String>("level");
        arguments.extend(level.map(|level| format!("-O{}", level.replace('d', "0")).into()));
        Self {
            profile: matches.get_one("profile").cloned(),
            clang: ClangOptions { program: matches.get_one("clang").cloned(), arguments },
            stray: ONLY_FOR_HLSL.iter().find(|row| is_given(row.0)).map(|row| row.1),
        }
    }
}

impl KernelArguments {
    /// The options, if the inputs are kernels.
    pub fn options(&self, inputs: &[PathBuf]) -> Option<KernelOptions> {
        let applies = self.kernel.is_some() || inputs.iter().any(|it| kernel::is_source(it));
        applies.then(|| KernelOptions {
            name: self.kernel.clone(),
            threads: self.threads,
            shared_bytes: self.shared_bytes.clone(),
            variables: self.variables.clone(),
        })
    }

    /// The triple that the profile stands for.
    pub fn triple(&self) -> Option<String> {
        let minor = self.shared.profile.as_ref()?.strip_prefix("cs_6_")?;
        Some(format!(
            "dxil-pc-shadermodel6.{}-compute",
            minor.parse().ok().filter(|&n: &u8| n <= 9)?
        ))
    }

    /// Checks that the options fit the inputs. Says whether those are kernels.
    pub fn check(&self, inputs: &[PathBuf], needs_profile: bool) -> Fallible<bool> {
        if self.options(inputs).is_none() {
            let is_given =
                self.threads.is_some() || self.shared_bytes.len() + self.variables.len() > 0;
            return match is_given {
                true => Err(error!("there are options for a kernel, but none is named")
                    .help("give --kernel NAME")),
                false => Ok(false),
            };
        }
        let is_other = |input: &&PathBuf| !kernel::is_source(input);
        let is_hlsl = |input: &Path| crate::input::has_extension(input, &["hlsl"]);
        if let Some(other) =
            inputs.iter().filter(is_other).find(|it| self.kernel.is_none() || is_hlsl(it))
        {
            return Err(error!("`{}` is no kernel's source", crate::input::name(other))
                .help("compile shaders and kernels apart; a kernel in IR needs --kernel NAME"));
        }
        if let Some(option) = self.shared.stray {
            return Err(error!("{option} is for HLSL, not for a kernel"));
        }
        if !self.shared.clang.arguments.is_empty() && !inputs.iter().any(|it| kernel::is_source(it))
        {
            return Err(error!("there are options for clang, but no input is a source"));
        }
        match (&self.shared.profile, self.triple()) {
            (Some(profile), None) => Err(error!("`{profile}` is no profile for a kernel")
                .help("give one from cs_6_0 to cs_6_9")),
            (None, _) if needs_profile => {
                Err(error!("a kernel needs a profile").help("give one such as `-T cs_6_6`"))
            }
            _ => Ok(true),
        }
    }
}

fn parse_threads(text: &str) -> Result<[u32; 3], String> {
    let sizes: Option<Vec<u32>> = text.split(',').map(|size| size.trim().parse().ok()).collect();
    let sizes = sizes.filter(|sizes| sizes.len() <= 3).ok_or("give one to three numbers")?;
    Ok([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}
