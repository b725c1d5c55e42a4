//! What clang's output depends on besides the source: the files that it includes, and the clock.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use llvm::diagnostic::Fallible;
use tempfile::NamedTempFile;

use crate::{hlsl, input, system};

/// A file to which clang writes the names.
pub struct IncludeList(NamedTempFile);

impl IncludeList {
    pub fn new() -> Fallible<Self> {
        hlsl::temporary(b"").map(Self)
    }

    /// They are for clang's front end.
    pub fn arguments(&self) -> [OsString; 2] {
        ["-header-include-file".into(), self.0.path().into()]
    }

    /// The files other than `source`. Our own headers must have been deleted by now.
    pub fn read(&self, source: &Path) -> Fallible<Vec<PathBuf>> {
        Ok(self.all()?.into_iter().filter(|path| path.is_file() && path != source).collect())
    }

    pub fn all(&self) -> Fallible<Vec<PathBuf>> {
        Ok(input::read(self.0.path())?.split(|&byte| byte == b'\n').map(unescape).collect())
    }
}

/// Clang writes a name as the inside of a C string.
fn unescape(name: &[u8]) -> PathBuf {
    let (mut bytes, mut plain) =
        (name.strip_suffix(b"\r").unwrap_or(name).iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        plain.push(match if byte == b'\\' { bytes.next() } else { None } {
            Some(b'n') => b'\n',
            escaped => escaped.unwrap_or(byte),
        });
    }
    system::os_string(&plain).into()
}

/// Keeps the clock, which no depfile can name, out of `__DATE__`, `__TIME__` and `__TIMESTAMP__`.
pub fn stop_clock(clang: &mut Command) {
    const VARIABLE: &str = "SOURCE_DATE_EPOCH";
    clang.env(VARIABLE, std::env::var_os(VARIABLE).unwrap_or("0".into()));
}
