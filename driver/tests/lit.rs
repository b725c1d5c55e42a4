//! Runs lit-tests/. LIT_FILTER=REGEX chooses among them.

mod common;

use std::path::Path;
use std::process::Command;

#[test]
fn lit_tests_pass() {
    let build = Path::new(common::DRIVER).parent().unwrap();
    let profile = build.file_name().unwrap();

    // `cargo test` builds no cdylib. All default members are built, so that the dependencies get
    // the features that they have been built with.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--lib", "--profile"]);
    cargo.arg(if profile == "debug" { "dev".as_ref() } else { profile });
    cargo.arg("--target-dir").arg(build.parent().unwrap()).current_dir(common::repository());
    assert!(cargo.status().unwrap().success(), "the plugin did not build");

    let llvm = std::env::var_os("LLVM_SYS_221_PREFIX").unwrap_or("/usr/lib/llvm-22".into());
    let mut lit = Command::new(Path::new(&llvm).join("bin/lit"));
    lit.args(["--succinct", "--verbose", "--no-progress-bar"]);
    lit.arg(format!("--param=build={}", build.display()))
        .arg(common::repository().join("lit-tests"));
    assert!(lit.status().expect("lit is in llvm-22-tools, which scripts/setup installs").success());
}
