//! Links LLVM statically: loading it as a shared library takes longer than compiling a shader.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=start-up.ld");
    println!("cargo::rustc-link-search=native={}", variable("DEP_DXIL_LLVM_SHIM_LIBDIR"));
    let llvm = variable("DEP_DXIL_LLVM_SHIM_LIBRARIES");
    let llvm = llvm.split_whitespace().map(|flag| flag.trim_start_matches("-l"));
    for library in llvm.chain(["z", "zstd", "stdc++"]) {
        // An archive named as a `dylib` goes last on the linker's line, after all that needs it,
        // and is not copied into this crate's rlib.
        println!("cargo::rustc-link-lib=dylib:+verbatim=lib{library}.a");
    }

    // Spares the loader from relocating LLVM's tables at each start.
    link_binary_with("-no-pie");
    // Other linkers, such as mold, may not read linker scripts.
    let chooses_linker = env::var_os("RUSTC_LINKER").is_some()
        || ["fuse-ld", "ld-path"]
            .iter()
            .any(|flag| variable("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    if variable("PROFILE") == "release"
        && variable("TARGET").ends_with("linux-gnu")
        && !chooses_linker
    {
        link_binary_with(&format!("-T{}/start-up.ld", variable("CARGO_MANIFEST_DIR")));
        link_c_library_statically()?;
    }
    Ok(())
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
