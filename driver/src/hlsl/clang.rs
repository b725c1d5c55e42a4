//! Finds clang, and runs it.

use std::env;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;

use llvm::diagnostic::{Diagnostic, Fallible, error};
use tempfile::NamedTempFile;

use super::{HlslOptions, linking, records};
use crate::included::IncludeList;

pub const HOW_TO_GET_23: &str = "install clang 23 with `scripts/setup`, or with \
    `micromamba create -p ~/.local/share/dxil-opt/clang -c conda-forge clang=23`";

/// Gives the prelude its name in messages.
pub const PRELUDE_START: &str = "#line 1 \"hlsl.h\"\n";

/// The versions that are looked for.
const VERSIONS: std::ops::Range<u32> = 22..32;

/// Where they differ from dxc's, clang's warnings would fail a shader under -WX.
const WARNINGS: [&str; 8] = [
    "-Wno-conversion",
    "-Wno-hlsl-dxc-compatability",
    "-Wno-hlsl-implicit-binding",
    "-Wno-hlsl-extensions",
    "-Wno-unknown-attributes",
    "-Wno-microsoft",
    "-Wno-c++11-narrowing",
    "-Wno-nonportable-include-path",
];

static NEWEST: LazyLock<PathBuf> = LazyLock::new(|| {
    let home = || Some(env::home_dir()?.join(".local/share"));
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let own = data.or_else(home).map(|data| data.join("dxil-opt/clang/bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = env::split_paths(&path).chain(own).collect();
    let name = |version| format!("clang-{version}{}", env::consts::EXE_SUFFIX);
    let in_folders = |version| folders.iter().map(move |folder| folder.join(name(version)));
    let mut programs = VERSIONS.rev().flat_map(in_folders);
    programs.find(|program| program.is_file()).unwrap_or_else(|| "clang-23".into())
});

pub enum Text<'a> {
    File(&'a Path),
    /// A source that cannot be read a second time.
    Stream(&'a [u8]),
    Preprocessed(&'a str),
}

#[derive(Clone, Default)]
pub struct Output {
    pub status: ExitStatus,
    /// What was asked for: bitcode, tokens or a tree.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What [`records`] reads. It comes with bitcode.
    pub records: String,
    /// The files that the preprocessor has read besides the source.
    pub included: Vec<PathBuf>,
}

pub fn program(options: &HlslOptions) -> &Path {
    options.clang.as_deref().unwrap_or_else(|| &NEWEST)
}

/// `front_end` says what clang is to write to its standard output.
pub fn run(
    options: &HlslOptions,
    text: &Text<'_>,
    prelude: &str,
    front_end: &[OsString],
) -> Fallible<Output> {
    let header = temporary(format!("{PRELUDE_START}{prelude}").as_bytes())?;
    let mut clang = command(options, front_end);
    // The records take the standard output.
    let bitcode = makes_bitcode(front_end).then(|| temporary(b"")).transpose()?;
    clang.arg("-Fo").arg(bitcode.as_ref().map_or("-".as_ref(), NamedTempFile::path));
    clang.args(["-Xclang", "-include", "-Xclang"]).arg(header.path());
    let list = (!matches!(text, Text::Preprocessed(_))).then(IncludeList::new).transpose()?;
    if let Some(list) = &list {
        clang.args(source_arguments(options, list));
        clang.args(options.defines.iter().flat_map(|define| ["-D".as_ref(), define.as_os_str()]));
    }
    let stream = |bytes| temporary(bytes)?.reopen().map_err(temporary_fault);
    match *text {
        Text::Preprocessed(text) => clang.args(["--", "-"]).stdin(stream(text.as_bytes())?),
        Text::Stream(bytes) => clang.args(["--", "-"]).stdin(stream(bytes)?),
        Text::File(path) => clang.args(file_arguments(path)),
    };
    let output = execute(clang)?;
    drop(header);
    let (stdout, records) = match bitcode.filter(|_| output.status.success()) {
        Some(file) => {
            (crate::input::read(file.path())?, String::from_utf8_lossy(&output.stdout).into())
        }
        None => (output.stdout, String::new()),
    };
    let source = if let Text::File(path) = text { path } else { Path::new("") };
    let included = list.map(|list| list.read(source)).transpose()?.unwrap_or_default();
    Ok(Output { status: output.status, stdout, stderr: output.stderr, records, included })
}

pub fn makes_bitcode(front_end: &[OsString]) -> bool {
    front_end.iter().any(|it| it == "-emit-llvm-bc")
}

/// Clang with all arguments that depend neither on the text nor on where the output goes.
pub fn command(options: &HlslOptions, front_end: &[OsString]) -> Command {
    let mut clang = Command::new(program(options));
    crate::included::stop_clock(&mut clang);
    // conda-forge's configuration has options for the host, which the dxc mode refuses.
    clang.args(["--driver-mode=dxc", "--no-default-config", "-fno-crash-diagnostics"]);
    clang.args(["-Qunused-arguments", "-Vd", "-hlsl-no-stdinc"]);
    let own = [
        // Clang's optimizer would move code across barriers and out of waves.
        "-disable-llvm-passes",
        // With the ends of lifetimes, each `break` and `return` would go through a switch.
        "-disable-lifetime-markers",
        // The prelude reads the handle of a byte-address buffer.
        "-fno-access-control",
    ];
    let own =
        own.into_iter().chain(WARNINGS).chain(options.is_library().then_some(linking::ARGUMENT));
    let own = own.chain(records::ARGUMENTS.into_iter().filter(|_| makes_bitcode(front_end)));
    clang.args(for_front_end(own.map(OsString::from).chain(front_end.iter().cloned())));
    // Clang states validator 1.8 by default, which knows no later model.
    if options.profile.as_deref().is_some_and(|profile| profile.ends_with("_6_9")) {
        clang.args(["-validator-version", "1.9"]);
    }
    clang.args(options.arguments()).stdin(Stdio::null());
    clang
}

pub fn for_front_end(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> impl Iterator<Item = OsString> {
    arguments.into_iter().flat_map(|it| ["-Xclang".into(), it.into()])
}

pub fn execute(mut clang: Command) -> Fallible<std::process::Output> {
    tracing::debug!("running {clang:?}");
    let program = clang.get_program().display().to_string();
    clang.output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => error!("HLSL needs clang, and `{program}` was not found")
            .help(format!("{HOW_TO_GET_23}; or name a clang with --clang")),
        _ => error!("cannot run `{program}`: {cause}"),
    })
}

/// What a text needs that is not yet preprocessed, but for the user's macros.
pub fn source_arguments(options: &HlslOptions, list: &IncludeList) -> Vec<OsString> {
    let version = format!("-D__HLSL_VERSION={}", options.language_year());
    let predefined = [
        "-U__HLSL_VERSION",
        &version,
        "-D__hlsl_dx_compiler=1",
        "-D__DXC_VERSION_MAJOR=1",
        "-D__DXC_VERSION_MINOR=9",
        "-D__DXC_VERSION_RELEASE=0",
        "-D__DXC_VERSION_COMMITS=0",
        "-sys-header-deps",
    ];
    let folders = options.includes.iter().flat_map(|folder| ["-I".into(), folder.into()]);
    for_front_end(predefined).chain(for_front_end(list.arguments())).chain(folders).collect()
}

pub fn file_argument(path: &Path) -> OsString {
    let looks_like_option = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    Path::new(if looks_like_option { "." } else { "" }).join(path).into()
}

fn file_arguments(path: &Path) -> Vec<OsString> {
    let argument = file_argument(path);
    if path.extension() == Some("hlsl".as_ref()) {
        return vec!["--".into(), argument];
    }
    // Clang chooses the language by the name, but takes its empty standard input for HLSL.
    vec!["-Xclang".into(), "-include".into(), "-Xclang".into(), argument, "--".into(), "-".into()]
}

pub fn temporary(contents: &[u8]) -> Fallible<NamedTempFile> {
    let file = NamedTempFile::with_prefix("dxil-opt-");
    let written = file.and_then(|mut file| file.write_all(contents).map(|()| file));
    written.map_err(temporary_fault)
}

pub fn temporary_fault(cause: std::io::Error) -> Diagnostic {
    error!("cannot write a temporary file for clang: {cause}")
}
