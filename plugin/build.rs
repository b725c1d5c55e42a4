//! Compiles `plugin.cpp`. No LLVM is linked: the program that loads the plugin has it.

fn main() {
    println!("cargo::rerun-if-changed=src/plugin.cpp");
    let include =
        std::env::var("DEP_DXIL_LLVM_SHIM_INCLUDE").expect("dxil-passes says where LLVM is");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-isystem", &include, "-fno-exceptions", "-fno-rtti", "-fvisibility=hidden"])
        .define("NDEBUG", None)
        .define("DXIL_OPT_VERSION", concat!('"', env!("CARGO_PKG_VERSION"), '"'))
        .debug(false)
        .file("src/plugin.cpp")
        .compile("dxil_plugin_entry");
}
