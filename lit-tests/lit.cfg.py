"""Configures lit. `cargo test` runs it, and so does:

    /usr/lib/llvm-22/bin/lit lit-tests [--param build=target/debug]

RUN lines may use LLVM's tools by their plain names, and:

    dxil-opt        the driver in the build folder
    %plugin         the pass plugin in the build folder
    %python         the Python that runs lit
    %examples       the folder of examples
    %validate FILE  scripts/validate, which also runs `dxv` if that is on PATH; then `dxv` is a feature too
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lit.formats  # type: ignore[import-not-found]

if TYPE_CHECKING:
    config: Any
    lit_config: Any

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "target/debug")).resolve()
plugin = Path(lit_config.params.get("plugin", build / "libdxil_plugin.so")).resolve()
llvm = Path(os.environ.get("LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22"))
if not (build / "dxil-opt").is_file():
    lit_config.fatal(f"{build} has no dxil-opt: run `cargo build`, or give --param build=FOLDER")

config.name = "dxil-opt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".hlsl", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit-tests")

# PATH rather than a substitution, which would also rewrite `dxil-opt` inside paths and patterns.
config.environment["PATH"] = os.pathsep.join([str(build), str(llvm / "bin"), os.environ["PATH"]])
config.environment["LLVM_SYS_221_PREFIX"] = str(llvm)

if shutil.which("dxv"):
    config.available_features.add("dxv")
else:
    lit_config.note("dxv is not on PATH, so Microsoft's validator checks no container")

if shutil.which("dxc"):
    config.available_features.add("dxc")
else:
    lit_config.note("dxc is not on PATH, so nothing is compared with it or linked by it")

probe = b"#if __clang_major__ < 23\n#error\n#endif\n[numthreads(1, 1, 1)] void main() {}"
command = [str(build / "dxil-opt"), "-T", "cs_6_0", "-disable-output"]
if subprocess.run(command, input=probe, env=config.environment, capture_output=True, check=False).returncode == 0:
    config.available_features.add("clang-23")
else:
    lit_config.note("clang 23 is not installed, so the tests that need it are left out")

config.substitutions += [
    ("%python", shlex.quote(sys.executable)),
    ("%plugin", shlex.quote(str(plugin))),
    ("%examples", shlex.quote(str(tests.parent / "examples"))),
    ("%validate", shlex.join([sys.executable, str(tests.parent / "scripts/validate")])),
]
