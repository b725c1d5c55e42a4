//! Asks `llvm-config`, for the build scripts.

use std::process::Command;

pub fn ask(arguments: &[&str]) -> String {
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let program = std::env::var("LLVM_SYS_221_PREFIX")
        .map_or("llvm-config-22".into(), |prefix| format!("{prefix}/bin/llvm-config"));
    match Command::new(&program).args(arguments).output() {
        Ok(answer) if answer.status.success() => {
            String::from_utf8_lossy(&answer.stdout).trim().to_owned()
        }
        _ => panic!("{program} failed: install llvm-22-dev, or set LLVM_SYS_221_PREFIX"),
    }
}
