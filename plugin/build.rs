//! The plugin's C++ needs its standard library. LLVM comes from the program that loads it.

fn main() {
    println!("cargo::rustc-link-lib=stdc++");
}
