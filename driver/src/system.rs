//! All that is particular to an operating system, with a fallback that needs only `std`.

pub use particular::*;

#[cfg(unix)]
mod particular {
    use std::ffi::{OsStr, OsString};
    use std::fs::{self, Metadata, Permissions};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;

    /// What tells one file from another, whatever path leads to it.
    pub type Identity = (u64, u64);

    pub fn identity(path: &Path) -> Option<Identity> {
        fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
    }

    pub fn identity_of_stdin() -> Option<Identity> {
        identity(Path::new("/dev/stdin"))
    }

    /// Whether a path stands for a file that a process has open.
    pub fn is_descriptor(path: &Path) -> bool {
        path.starts_with("/proc") || path.starts_with("/dev/fd")
    }

    /// The permissions that a file passes on to the one that replaces it.
    pub fn inherited_permissions(old: &Metadata) -> Permissions {
        Permissions::from_mode(old.permissions().mode() & 0o777)
    }

    /// The inverse of `as_encoded_bytes`.
    pub fn os_string(bytes: &[u8]) -> OsString {
        OsStr::from_bytes(bytes).to_owned()
    }
}

#[cfg(not(unix))]
mod particular {
    use std::ffi::OsString;
    use std::fs::{Metadata, Permissions};
    use std::path::{Path, PathBuf};

    /// Two hard links count as two files. Replacing one of them leaves the other whole.
    pub type Identity = PathBuf;

    pub fn identity(path: &Path) -> Option<Identity> {
        path.canonicalize().ok()
    }

    pub fn identity_of_stdin() -> Option<Identity> {
        None
    }

    pub fn is_descriptor(_: &Path) -> bool {
        false
    }

    pub fn inherited_permissions(old: &Metadata) -> Permissions {
        old.permissions()
    }

    pub fn os_string(bytes: &[u8]) -> OsString {
        String::from_utf8_lossy(bytes).into_owned().into()
    }
}
