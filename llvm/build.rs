//! Compiles the C++ that reaches what LLVM's C API lacks. No LLVM is linked here.

#[path = "link/llvm_config.rs"]
mod llvm_config;

fn main() {
    let mut sources = vec![
        "src/flow.cpp",
        "src/lines.cpp",
        "src/peel.cpp",
        "src/process.cpp",
        "src/promote.cpp",
        "src/symbols.cpp",
        "src/shim.cpp",
        "src/simplify.cpp",
        "src/token_like.cpp",
        "src/typed_pointers.cpp",
    ];
    sources.extend(cfg!(feature = "plugin").then_some("src/plugin.cpp"));
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    let include = llvm_config::ask(&["--includedir"]);
    cc::Build::new()
        .cpp(true)
        .cpp_link_stdlib(None)
        .std("c++17")
        .flags(["-isystem", &include, "-fno-exceptions", "-fno-rtti", "-fvisibility=hidden"])
        .define("NDEBUG", None)
        .debug(false)
        .files(sources)
        .compile("llvm_shim");
}
