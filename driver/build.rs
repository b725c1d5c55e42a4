//! Shortens the start of the command, which is much of the time that a small shader takes.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=start-up-symbols.txt");
    // Spares the loader from relocating LLVM's tables at each start.
    link_binary_with("-no-pie");
    if variable("PROFILE") == "release" && uses_bundled_lld() {
        // With the functions that every run needs side by side, far fewer pages are mapped.
        let folder = variable("CARGO_MANIFEST_DIR");
        link_binary_with("-Xlinker");
        link_binary_with(&format!("--symbol-ordering-file={folder}/start-up-symbols.txt"));
        link_binary_with("-Wl,--no-warn-symbol-ordering");
        link_c_library_statically()?;
    }
    Ok(())
}

/// It is the default for this one target, where the toolchain has it and no flag chooses another.
fn uses_bundled_lld() -> bool {
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let chooses_linker = env::var_os("RUSTC_LINKER").is_some()
        || ["fuse-ld", "ld-path", "linker"].iter().any(|flag| flags.contains(flag));
    let libraries = Command::new(variable("RUSTC")).args(["--print", "target-libdir"]).output();
    let has_lld = libraries.is_ok_and(|answer| {
        Path::new(String::from_utf8_lossy(&answer.stdout).trim())
            .with_file_name("bin/gcc-ld")
            .is_dir()
    });
    variable("TARGET") == "x86_64-unknown-linux-gnu" && has_lld && !chooses_linker
}

/// `crt-static` would apply to the whole workspace, and forbid the plugin. So for the binary alone,
/// each shared library that rustc asks for is found first as a script that names its archive.
fn link_c_library_statically() -> io::Result<()> {
    let folder = variable("OUT_DIR");
    for name in ["c", "dl", "ffi", "gcc_s", "m", "pthread", "rt", "util"] {
        let archive = if name == "gcc_s" { "gcc_eh" } else { name };
        let script = format!("GROUP(-l:lib{archive}.a -l:libgcc.a -l:libgcc_eh.a)\n");
        fs::write(format!("{folder}/lib{name}.so"), script)?;
    }
    link_binary_with(&format!("-L{folder}"));
    link_binary_with("-static");
    Ok(())
}

fn link_binary_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo did not set {name}"))
}
