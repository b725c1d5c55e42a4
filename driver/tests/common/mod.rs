//! What the tests of the command share.
#![allow(dead_code, clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const DRIVER: &str = env!("CARGO_BIN_EXE_dxil-opt");
pub const SQUARE: &str = include_str!("../../../examples/square.ll");
pub const FEATURES: &str = include_str!("../../../examples/features.hlsl");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A shader that differs for each `number`.
pub fn numbered_shader(number: usize) -> String {
    SQUARE.replace("%value, %value", &format!("%value, splat (float {number}.0)"))
}

/// A temporary folder in which the command runs.
pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    /// Without the warning that clang 22 always gets.
    pub stderr: String,
    pub whole_stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The files below a folder, sorted.
    pub fn files(&self, name: &str) -> Vec<String> {
        let root = self.path(name);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&root).unwrap().display().to_string()).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(DRIVER);
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let whole_stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let stderr = without_clang_22_warning(&whole_stderr);
        Self { status: output.status.code(), stdout: output.stdout, stderr, whole_stderr }
    }

    /// Gives the standard output.
    #[track_caller]
    pub fn succeeds(self) -> Vec<u8> {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) -> Self {
        assert!(self.stderr.contains(message), "no `{message}` in:\n{}", self.stderr);
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }
}

/// In a batch, the heading above it goes too if there is nothing else to say of that input.
pub fn without_clang_22_warning(text: &str) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    if let Some(at) = lines.iter().position(|line| line.starts_with("warning: clang 22 lays out")) {
        let is_alone = at > 0 && lines[at - 1].ends_with(":\n") && lines.get(at + 3) == Some(&"\n");
        lines.drain(at - usize::from(is_alone)..at + 3 + usize::from(is_alone));
    }
    lines.concat()
}
