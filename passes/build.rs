//! Compiles the C++ shim, and tells the driver's and the plugin's builds where LLVM is.

use std::process::Command;

fn main() {
    let sources = ["src/ir/promote.cpp", "src/ir/token_like.cpp", "src/ir/shim.cpp"];
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let llvm_config = std::env::var("LLVM_SYS_221_PREFIX")
        .map_or("llvm-config-22".into(), |prefix| format!("{prefix}/bin/llvm-config"));
    let ask = |arguments: &[&str]| match Command::new(&llvm_config).args(arguments).output() {
        Ok(answer) if answer.status.success() => {
            String::from_utf8_lossy(&answer.stdout).trim().to_owned()
        }
        _ => panic!("{llvm_config} failed: install llvm-22-dev, or set LLVM_SYS_221_PREFIX"),
    };

    let include = ask(&["--includedir"]);
    println!("cargo::metadata=include={include}");
    println!("cargo::metadata=libdir={}", ask(&["--libdir"]));
    // Dropping one of inkwell's modules refers to the execution engine.
    let libraries =
        ask(&["--link-static", "--libs", "passes", "irreader", "bitwriter", "executionengine"]);
    println!("cargo::metadata=libraries={libraries}");

    cc::Build::new()
        .cpp(true)
        .cpp_link_stdlib(None)
        .std("c++17")
        .flags(["-isystem", &include, "-fno-exceptions", "-fno-rtti", "-fvisibility=hidden"])
        .define("NDEBUG", None)
        .debug(false)
        .files(sources)
        .compile("dxil_llvm_shim");
}
