//! Compiles a shader into `OUT_DIR`, and again whenever it or a file that it includes has changed.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    compile("shaders/scale.hlsl", "scale.dxil", &["-T", "cs_6_6"])
}

fn compile(source: &str, name: &str, options: &[&str]) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=DXIL_OPT");
    let program = env::var_os("DXIL_OPT").unwrap_or("dxil-opt".into());
    let folder = env::var("OUT_DIR")?;
    let [output, depfile] = [name, &format!("{name}.d")].map(|it| Path::new(&folder).join(it));

    let mut command = Command::new(program);
    command.arg(source).args(options).arg("-o").arg(output).arg("-MF").arg(&depfile);
    let run = command.output().map_err(|cause| format!("cannot run dxil-opt: {cause}"))?;
    for line in String::from_utf8_lossy(&run.stderr).lines() {
        println!("cargo::warning={line}");
    }
    if !run.status.success() {
        return Err(format!("dxil-opt could not compile {source}").into());
    }
    for path in prerequisites(&fs::read_to_string(depfile)?) {
        println!("cargo::rerun-if-changed={path}");
    }
    Ok(())
}

/// The names after the target, which dxil-opt writes one to a line, without their escapes.
fn prerequisites(rule: &str) -> impl Iterator<Item = String> {
    let names = rule.split_once(": ").map_or("", |(_, names)| names);
    names.lines().map(|line| {
        let name = line.trim_start().trim_end_matches(" \\");
        name.replace("\\ ", " ").replace("\\#", "#").replace("\\:", ":").replace("$$", "$")
    })
}
