//! Links LLVM statically: loading it as a shared library takes longer than compiling a shader.

mod llvm_config;

fn main() {
    println!("cargo::rustc-link-search=native={}", llvm_config::ask(&["--libdir"]));
    // Dropping one of inkwell's modules refers to the execution engine.
    let wanted = ["--link-static", "--libs", "passes", "irreader", "bitwriter", "executionengine"];
    let flags = llvm_config::ask(&wanted);
    let archives = flags.split_whitespace().map(|flag| flag.trim_start_matches("-l"));
    for archive in archives.chain(["z", "zstd", "stdc++"]) {
        // An archive named as a `dylib` goes last on the linker's line, after all that needs it,
        // and is not copied into this crate's rlib.
        println!("cargo::rustc-link-lib=dylib:+verbatim=lib{archive}.a");
    }
}
