//! HLSL input: dxc's options, and the way from source to IR.

mod adapter;
mod ahead;
mod clang;
mod edits;
mod linking;
mod mangling;
mod messages;
mod prelude;
mod preprocessed;
mod records;
mod reflection;
mod root_signature;
mod shared_runs;
mod source;
mod tokens;
mod tree;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use llvm::diagnostic::{Fallible, error};

use crate::input;
pub use ahead::translate_ahead;
pub use clang::{temporary, temporary_fault};
pub use prelude::whole as prelude;
pub use source::{Source, clang_22_warning};

#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct HlslOptions {
    /// The stage and shader model, such as cs_6_6 or lib_6_3
    #[cfg_attr(feature = "cli", arg(short = 'T', value_name = "PROFILE"))]
    profile: Option<String>,

    /// The entry point [default: main]
    #[cfg_attr(feature = "cli", arg(short = 'E', value_name = "NAME"))]
    entry: Option<String>,

    /// Define a macro
    #[cfg_attr(feature = "cli", arg(short = 'D', value_name = "NAME[=VALUE]"))]
    defines: Vec<OsString>,

    /// Search a folder for included files
    #[cfg_attr(feature = "cli", arg(short = 'I', value_name = "FOLDER"))]
    includes: Vec<PathBuf>,

    /// From 1 to 3, also run LLVM's optimizer at this level
    #[cfg_attr(feature = "cli", arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "4", "d"]))]
    level: Option<String>,

    /// The language's version, such as 2018 or 202x [default: 2021]
    #[cfg_attr(feature = "cli", arg(long = "HV", value_name = "VERSION"))]
    language: Option<String>,

    /// Make `half` 16 bits wide, and allow 16-bit integers
    #[cfg_attr(feature = "cli", arg(long))]
    enable_16bit_types: bool,

    /// Keep to IEEE arithmetic: drop fast-math flags
    #[cfg_attr(feature = "cli", arg(long = "Gis"))]
    pub ieee_strict: bool,

    /// Store matrices row by row
    #[cfg_attr(feature = "cli", arg(long = "Zpr", conflicts_with = "column_major"))]
    row_major: bool,

    /// Store matrices column by column
    #[cfg_attr(feature = "cli", arg(long = "Zpc"))]
    column_major: bool,

    /// Make clang's warnings errors
    #[cfg_attr(feature = "cli", arg(long = "WX"))]
    warnings_are_errors: bool,

    /// Silence warnings about the source
    #[cfg_attr(feature = "cli", arg(long))]
    no_warnings: bool,

    /// Call other libraries' functions by clang's names, the only ones in the libraries of the first release
    #[cfg_attr(feature = "cli", arg(long))]
    itanium_imports: bool,

    /// Turn one of clang's warnings on, or with -Wno-NAME off
    #[cfg_attr(feature = "cli", arg(short = 'W', value_name = "NAME"))]
    warnings: Vec<String>,

    /// Take the root signature from this macro
    #[cfg_attr(feature = "cli", arg(long, value_name = "MACRO", value_parser = parse_macro))]
    rootsig_define: Option<String>,

    /// Give an argument to clang's front end
    #[cfg_attr(feature = "cli", arg(long = "Xclang", value_name = "ARGUMENT"))]
    front_end: Vec<OsString>,

    /// The clang to run [default: the newest that is installed]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PROGRAM"))]
    clang: Option<PathBuf>,
}

impl HlslOptions {
    /// Checks that the options fit the inputs.
    pub fn check(&self, inputs: &[PathBuf]) -> Fallible {
        match inputs.iter().find(|input| self.applies_to(input) && !input::is_container(input)) {
            None if self.rootsig_define.is_some()
                || !self.arguments().is_empty()
                || !self.preprocessor_arguments().is_empty() =>
            {
                Err(error!("there are options for HLSL, but no input is HLSL").help(
                    "HLSL needs -T; of these options, a .ll or .bc file takes only -T and -E",
                ))
            }
            Some(first) if !self.has_profile() => {
                Err(error!("`{}` is HLSL, which needs a profile", input::name(first))
                    .help("give one such as `-T cs_6_6`"))
            }
            _ => Ok(()),
        }
    }

    /// Takes out -T and -E, which have a meaning for IR too.
    pub fn take_profile_and_entry(&mut self) -> (Option<String>, Option<String>) {
        (self.profile.take(), self.entry.take())
    }

    pub fn optimization_level(&self) -> u8 {
        self.level.as_deref().and_then(|level| level.parse().ok()).unwrap_or(0).min(3)
    }

    /// The preprocessor alone needs no profile, but clang wants one. The macros then name none.
    pub fn allow_no_profile(&mut self) {
        if self.profile.is_none() {
            self.profile = Some("lib_6_6".into());
            for (name, value) in [("STAGE", 16), ("MAJOR", 0), ("MINOR", 0)] {
                let name = format!("__SHADER_TARGET_{name}");
                self.front_end
                    .extend([format!("-U{name}").into(), format!("-D{name}={value}").into()]);
            }
        }
    }

    pub fn entry(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    fn is_library(&self) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.starts_with("lib_"))
    }

    pub fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    /// As with dxc, a source may have any name once a profile is given.
    pub fn applies_to(&self, input: &Path) -> bool {
        input::has_extension(input, &["hlsl"])
            || (self.has_profile() && !input::has_extension(input, &["ll", "bc"]))
    }

    /// As dxc's `__HLSL_VERSION` gives it.
    fn language_year(&self) -> u32 {
        self.language.as_deref().map_or(2021, |version| version.parse().unwrap_or(2029))
    }

    fn preprocessor_arguments(&self) -> Vec<OsString> {
        let defines = self.defines.iter().map(|define| ("-D", define.as_os_str()));
        let includes = self.includes.iter().map(|folder| ("-I", folder.as_os_str()));
        defines.chain(includes).flat_map(|(name, value)| [name.into(), value.to_owned()]).collect()
    }

    /// The other options for clang's dxc mode, but for -O and -Gis, which IR takes too.
    fn arguments(&self) -> Vec<OsString> {
        let named = [("-T", &self.profile), ("-E", &self.entry), ("-HV", &self.language)];
        let named =
            named.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?.as_ref())));
        let warnings = warning_arguments(self.warnings.iter().filter(|_| !self.no_warnings));
        let front_end = warnings
            .iter()
            .chain(&self.front_end)
            .map(|argument| ("-Xclang", argument.as_os_str()));
        let pairs = named.chain(front_end);
        let switches = [
            ("-enable-16bit-types", self.enable_16bit_types),
            ("-Zpr", self.row_major),
            ("-Zpc", self.column_major),
            ("-Werror", self.warnings_are_errors),
            ("-Wno-everything", self.no_warnings),
        ];
        let switches =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into());
        pairs.flat_map(|(name, value)| [name.into(), value.to_owned()]).chain(switches).collect()
    }
}

/// The values of -W for clang's front end, which lacks some of dxc's warnings.
pub fn warning_arguments<'a>(names: impl Iterator<Item = &'a String>) -> Vec<OsString> {
    let mut arguments: Vec<_> = names.map(|name| format!("-W{name}").into()).collect();
    arguments.extend((!arguments.is_empty()).then(|| "-Wno-unknown-warning-option".into()));
    arguments
}

fn parse_macro(name: &str) -> Result<String, &'static str> {
    let is_name =
        matches!(&tokens::lex(name)[..], [it] if it.text == name && tokens::is_word(name));
    is_name.then(|| name.into()).ok_or("give the name of a macro")
}
