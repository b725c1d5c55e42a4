//! Cuts the functions that we use out of libclc, so that the binary holds and reads no others.

#[path = "src/dialects/math_library/functions.rs"]
mod functions;
#[path = "../llvm/link/llvm_config.rs"]
mod llvm_config;

use std::path::{Path, PathBuf};
use std::process::Command;

/// The one build of libclc that uses no target's intrinsics.
const DEBIAN_FILE: &str = "/usr/lib/clc/nvptx64--.bc";

fn main() {
    println!("cargo::rerun-if-env-changed=DXIL_OPT_LIBCLC");
    let libclc = PathBuf::from(std::env::var_os("DXIL_OPT_LIBCLC").unwrap_or(DEBIAN_FILE.into()));
    println!("cargo::rerun-if-changed={}", libclc.display());
    assert!(
        libclc.is_file(),
        "{} is missing: install libclc-22, or set DXIL_OPT_LIBCLC to its nvptx64--.bc",
        libclc.display()
    );
    let symbols = functions::ALL.iter().flat_map(|&(name, parameters)| {
        [false, true].map(|is_double| functions::symbol(name, parameters, is_double))
    });
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    let status = Command::new(Path::new(&llvm_config::ask(&["--bindir"])).join("opt"))
        .arg("-passes=internalize,globaldce,strip-dead-prototypes")
        .arg(format!("-internalize-public-api-list={}", symbols.collect::<Vec<_>>().join(",")))
        .arg(libclc)
        .arg("-o")
        .arg(Path::new(&folder).join("math.bc"))
        .status();
    assert!(status.is_ok_and(|status| status.success()), "LLVM's opt could not read libclc");
}
