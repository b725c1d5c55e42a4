//! Links LLVM statically: loading it as a shared library takes longer than compiling a shader.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let from_passes = |key: &str| {
        std::env::var(format!("DEP_DXIL_LLVM_SHIM_{key}")).expect("dxil-passes says where LLVM is")
    };
    println!("cargo::rustc-link-search=native={}", from_passes("LIBDIR"));

    let llvm = from_passes("LIBRARIES");
    let llvm = llvm.split_whitespace().map(|flag| flag.trim_start_matches("-l"));
    for library in llvm.chain(["z", "zstd", "stdc++"]) {
        // An archive named as a `dylib` goes last on the linker's line, after all that needs it,
        // and is not copied into this crate's rlib.
        println!("cargo::rustc-link-lib=dylib:+verbatim=lib{library}.a");
    }
    // Spares the loader from relocating LLVM's tables at each start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
}
