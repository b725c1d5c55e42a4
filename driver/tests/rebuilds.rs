//! Make, Ninja, CMake and Cargo compile a source again when an include has changed, and only then.
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use common::{DRIVER, Folder, Run, repository};

/// It is included at second hand, and has characters that a depfile escapes.
const INCLUDE: &str = "a b#1/$x é.h";

/// The example of the manual, with a compiler that counts its runs, and the include that changes.
struct Project(Folder, &'static str);

impl Project {
    fn new(include: &'static str) -> Self {
        let folder = Folder::new();
        for name in [
            "CMakeLists.txt",
            "Cargo.toml",
            "build.rs",
            "src/main.c",
            "src/main.rs",
            "shaders/scale.hlsl",
        ] {
            folder.write(name, fs::read(repository().join("examples/builds").join(name)).unwrap());
        }
        folder.write("shaders/factor.hlsli", format!("#include \"{include}\""));
        folder.write(format!("shaders/{include}"), "#define FACTOR 3").write("runs", "");
        let counter = "#!/bin/sh\nhere=$(dirname \"$0\")\necho >>\"$here/../runs\"\nexec \"$here/real\" \"$@\"\n";
        folder.write("bin/dxil-opt", counter);
        fs::set_permissions(folder.path("bin/dxil-opt"), fs::Permissions::from_mode(0o755))
            .unwrap();
        symlink(DRIVER, folder.path("bin/real")).unwrap();
        for name in ["DxilOptConfig.cmake", "DxilOptConfigVersion.cmake"] {
            let text = fs::read_to_string(repository().join("capi/package").join(name)).unwrap();
            let text = text.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
            folder.write(format!("lib/cmake/DxilOpt/{name}"), text);
        }
        Self(folder, include)
    }

    fn run(&self, words: &[&str]) -> Vec<u8> {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0.path(""));
        command
            .env("DXIL_OPT", self.0.path("bin/dxil-opt"))
            .env("CMAKE_PREFIX_PATH", self.0.path(""));
        Run::of(command.env("CARGO_TARGET_DIR", "target")).succeeds()
    }

    /// `built` gives the container that `build` has made, and `direct` is the command for the same.
    fn check_rebuilds(&self, build: &[&str], built: impl Fn() -> Vec<u8>, direct: &[&str]) {
        let runs_after_two_builds = || {
            for _ in 0..2 {
                self.run(build);
            }
            assert_eq!(built(), self.0.run(direct).succeeds());
            self.0.read("runs").len()
        };
        assert_eq!(runs_after_two_builds(), 1);
        let before = built();
        // Some file systems keep whole seconds.
        std::thread::sleep(Duration::from_millis(1100));
        self.0.write(format!("shaders/{}", self.1), "#define FACTOR 5");
        assert_eq!(runs_after_two_builds(), 2);
        assert_ne!(built(), before);
    }
}

const SCALE: [&str; 2] = ["shaders/scale.hlsl", "-Tcs_6_6"];

#[test]
fn make_rebuilds_hlsl_of_any_name_that_the_adapter_rewrites() {
    let project = Project::new(INCLUDE);
    let source = String::from_utf8(project.0.read(SCALE[0])).unwrap();
    project
        .0
        .write("shaders/scale.fx", format!("globallycoherent RWBuffer<uint> other;\n{source}"));
    let rules =
        "out:\n\tbin/dxil-opt shaders/scale.fx -Tcs_6_6 -o out -MD\n-include shaders/scale.d\n";
    project.0.write("Makefile", rules);
    project.check_rebuilds(&["make"], || project.0.read("out"), &["shaders/scale.fx", SCALE[1]]);
}

#[test]
fn ninja_rebuilds_kernels() {
    for (name, start) in [("k.cl", "kernel void k(global"), ("k.cu", "__global__ void k(")] {
        let project = Project::new(INCLUDE);
        let source = format!("#include <factor.hlsli>\n{start} float *x) {{ *x *= FACTOR; }}");
        let direct = [name, "-Tcs_6_6", "--threads=1", "-Ishaders"];
        let rules = format!(
            "rule k\n  command = bin/dxil-opt {} -o $out -MD -MF $out.d\n  depfile = $out.d\n\
            build o$ t: k\n",
            direct.join(" ")
        );
        project.0.write(name, source).write("build.ninja", rules);
        project.check_rebuilds(&["ninja"], || project.0.read("o t"), &direct);
    }
}

fn check_cmake(generator: &str, include: &'static str) {
    let project = Project::new(include);
    project.run(&["cmake", "-B", "the build", "-G", generator]);
    let built = || {
        let container = project.0.read("the build/shaders/scale.dxil");
        assert_eq!(project.run(&[project.0.path("the build/scale").to_str().unwrap()]), container);
        container
    };
    project.check_rebuilds(&["cmake", "--build", "the build"], built, &SCALE);
}

#[test]
fn cmake_rebuilds_with_make() {
    check_cmake("Unix Makefiles", INCLUDE);
}

#[test]
fn cmake_rebuilds_with_ninja() {
    // CMake drops the escapes of `#` and `$` when it rewrites a depfile for Ninja.
    check_cmake("Ninja", "a b/é.h");
}

#[test]
fn cargo_rebuilds() {
    let project = Project::new(INCLUDE);
    let built = || project.run(&[project.0.path("target/debug/scale").to_str().unwrap()]);
    project.check_rebuilds(&[env!("CARGO"), "build", "--offline"], built, &SCALE);
}
