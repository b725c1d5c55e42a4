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

pub const HOW_TO_GET_23: &str = "install clang 23 with `scripts/setup`, or with \
    `micromamba create -p ~/.local/share/dxil-opt/clang -c conda-forge clang=23`";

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

pub struct Output {
    pub status: ExitStatus,
    /// What was asked for: bitcode, tokens or a tree.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What [`records`] reads. It comes with bitcode.
    pub records: String,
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
    let header = temporary(format!("#line 1 \"hlsl.h\"\n{prelude}").as_bytes())?;
    let mut clang = Command::new(program(options));
    // conda-forge's configuration has options for the host, which the dxc mode refuses.
    clang.args(["--driver-mode=dxc", "--no-default-config", "-fno-crash-diagnostics"]);
    clang.args(["-Qunused-arguments", "-Vd", "-Fo"]);
    // The records take the standard output.
    let bitcode =
        front_end.iter().any(|it| it == "-emit-llvm-bc").then(|| temporary(b"")).transpose()?;
    match &bitcode {
        Some(file) => {
            clang.arg(file.path()).args(records::ARGUMENTS.iter().flat_map(|it| ["-Xclang", it]))
        }
        None => clang.arg("-"),
    };
    clang.args(["-hlsl-no-stdinc", "-Xclang", "-include", "-Xclang"]).arg(header.path());
    // Clang's optimizer would move code across barriers and out of waves.
    clang.args(["-Xclang", "-disable-llvm-passes"]);
    // With the ends of lifetimes, each `break` and `return` would go through a switch.
    clang.args(["-Xclang", "-disable-lifetime-markers"]);
    // The prelude reads the handle of a byte-address buffer.
    clang.args(["-Xclang", "-fno-access-control"]);
    clang.args(["-Xclang", linking::ARGUMENT].iter().filter(|_| options.is_library()));
    clang.args(WARNINGS.iter().flat_map(|warning| ["-Xclang", warning]));
    front_end.iter().for_each(|argument| _ = clang.arg("-Xclang").arg(argument));
    // Clang states validator 1.8 by default, which knows no later model.
    if options.profile.as_deref().is_some_and(|profile| profile.ends_with("_6_9")) {
        clang.args(["-validator-version", "1.9"]);
    }
    clang.args(options.arguments()).stdin(Stdio::null());
    let stream = |bytes| temporary(bytes)?.reopen().map_err(temporary_fault);
    match *text {
        Text::Preprocessed(text) => clang.args(["--", "-"]).stdin(stream(text.as_bytes())?),
        Text::Stream(bytes) => clang.args(macros(options)).args(["--", "-"]).stdin(stream(bytes)?),
        Text::File(path) => clang.args(macros(options)).args(file_arguments(path)),
    };
    crate::included::stop_clock(&mut clang);
    tracing::debug!("running {clang:?}");

    let program = program(options).display();
    let output = clang.output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => error!("HLSL needs clang, and `{program}` was not found")
            .help(format!("{HOW_TO_GET_23}; or name a clang with --clang")),
        _ => error!("cannot run `{program}`: {cause}"),
    })?;
    let (stdout, records) = match bitcode.filter(|_| output.status.success()) {
        Some(file) => {
            (crate::input::read(file.path())?, String::from_utf8_lossy(&output.stdout).into())
        }
        None => (output.stdout, String::new()),
    };
    Ok(Output { status: output.status, stdout, stderr: output.stderr, records })
}

/// dxc's predefined macros, and then the user's.
fn macros(options: &HlslOptions) -> Vec<OsString> {
    let version = format!("-D__HLSL_VERSION={}", options.language_year());
    let predefined = [
        "-U__HLSL_VERSION",
        &version,
        "-D__hlsl_dx_compiler=1",
        "-D__DXC_VERSION_MAJOR=1",
        "-D__DXC_VERSION_MINOR=9",
        "-D__DXC_VERSION_RELEASE=0",
        "-D__DXC_VERSION_COMMITS=0",
    ];
    let predefined = predefined.into_iter().flat_map(|it| ["-Xclang".into(), it.into()]);
    predefined.chain(options.preprocessor_arguments()).collect()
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
