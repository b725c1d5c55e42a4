//! The options that build systems give: depfiles, headers, the preprocessor alone, and where and
//! how messages are written.

use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::places::Form;
use crate::input;

#[derive(clap::Args)]
pub struct BuildArguments {
    /// Also write a depfile, named as the input but with .d; in a batch, beside each output
    #[arg(long = "MD")]
    pub writes_depfile: bool,

    /// Also write a depfile of this name
    #[arg(long = "MF", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub depfile: Option<PathBuf>,

    /// Print the depfile, and compile nothing
    #[arg(short = 'M', conflicts_with = "preprocesses")]
    pub only_depends: bool,

    /// Write the container as an array to this header for C
    #[arg(long = "Fh", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub header: Option<PathBuf>,

    /// The name of that array [default: g_ and the entry point's name]
    #[arg(long = "Vn", value_name = "NAME", requires = "header", value_parser = parse_variable)]
    variable: Option<String>,

    /// Write the preprocessed source, named as the input but with .i, and compile nothing
    #[arg(short = 'P')]
    pub preprocesses: bool,

    /// The file that -P writes
    #[arg(long = "Fi", value_name = "FILE", requires = "preprocesses", value_hint = ValueHint::FilePath)]
    pub preprocessed: Option<PathBuf>,

    /// Write the warnings and errors to this file
    #[arg(long = "Fe", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub messages: Option<PathBuf>,

    /// How messages name a place: file:line:column, file(line,column) or file +line:column
    #[arg(long = "fdiagnostics-format", value_name = "FORM", default_value = "clang")]
    pub form: Form,

    /// Has no effect: every container is verified before it is signed
    #[arg(long = "Vd")]
    _skips_validation: bool,

    /// Has no effect, nor have -Ges and -Qunused-arguments
    #[arg(long = "nologo", aliases = ["Ges", "Qunused-arguments"])]
    _has_no_logo: bool,
}

impl BuildArguments {
    /// Whether the work ends after the preprocessor.
    pub fn stops_early(&self) -> bool {
        self.preprocesses || self.only_depends
    }

    /// `model` is the path whose extension `-MD` replaces.
    pub fn depfile_path(&self, model: &Path) -> Option<PathBuf> {
        let named = self.writes_depfile.then(|| beside(model, "d"));
        self.depfile.clone().or(named).or(self.only_depends.then(|| "-".into()))
    }

    pub fn preprocessed_path(&self, input: &Path) -> Option<PathBuf> {
        self.preprocessed.clone().or(self.preprocesses.then(|| beside(input, "i")))
    }

    pub fn variable(&self, entry: &str) -> String {
        let usual = || format!("g_{}", entry.replace(|letter| !is_in_name(letter), "_"));
        self.variable.clone().unwrap_or_else(usual)
    }
}

fn beside(path: &Path, extension: &str) -> PathBuf {
    if input::is_stream(path) { path.into() } else { path.with_extension(extension) }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn parse_variable(name: &str) -> Result<String, &'static str> {
    let is_name = |part: &str| {
        part.starts_with(|first: char| !first.is_numeric()) && part.chars().all(is_in_name)
    };
    name.split("::").all(is_name).then(|| name.into()).ok_or("give a name that C or C++ allows")
}
