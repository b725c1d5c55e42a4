//! The rule that tells Make, Ninja and CMake which files an output was made of.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use llvm::OrderedSet;

use crate::input;

pub fn rule(target: &Path, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let mut rule = [escape(target)?, b":".into()].concat();
    let files = inputs.iter().filter(|path| !input::is_stream(path) && !input::is_in_memory(path));
    let files: OrderedSet<_> = files.map(|path| path.strip_prefix(".").unwrap_or(path)).collect();
    for (index, path) in files.into_iter().enumerate() {
        rule.extend(if index == 0 { " " } else { " \\\n  " }.bytes().chain(escape(path)?));
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escape(path: &Path) -> Result<Vec<u8>> {
    let name = path.as_os_str().as_encoded_bytes();
    ensure!(
        !name.iter().any(|byte| b"\n\r\t".contains(byte)) && !name.ends_with(b"\\"),
        "a depfile cannot name {path:?}"
    );
    let mut escaped = Vec::new();
    for (index, &byte) in name.iter().enumerate() {
        match byte {
            b'$' => escaped.push(b'$'),
            b':' if cfg!(windows) => {}
            b'#' | b':' => escaped.push(b'\\'),
            // The backslashes before a space are doubled, so that they escape nothing.
            b' ' => {
                let backslashes = name[..index].iter().rev().take_while(|&&it| it == b'\\');
                escaped.extend(backslashes.chain(b"\\"));
            }
            _ => {}
        }
        escaped.push(byte);
    }
    Ok(escaped)
}
