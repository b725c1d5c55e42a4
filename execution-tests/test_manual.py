"""Runs the command lines of the README and the manual, each page's in order and in a folder of its own.

A command line is a line of a shell block, or a code span that starts a compiler and names a file.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

from host.tools import DXIL_OPT, ROOT, run
from test_hlsl import has_clang_23

BUILD = Path(DXIL_OPT).resolve().parent
# The names that the manual gives to files of the reader's own. Every example is there under its own name too.
STAND_INS = {
    "shader.ll": "square.ll",
    "in.ll": "square.ll",
    "shaders/square.ll": "square.ll",
    "shader.hlsl": "builds/shaders/scale.hlsl",
    "factor.hlsli": "builds/shaders/factor.hlsli",
}
CODE = re.compile(r"^ *```(\w*)\n(.*?)^ *```|`([^`\n]+)`", re.M | re.S)
COMPILER_AND_FILE = re.compile(
    r"(dxil-opt|dxc|dxv|rustc|(clang|clang\+\+|opt|llc)-\d+) [^…]*\b[a-z][\w-]*\.[a-z]+\b[^…]*"
)
# These install, build, test or measure the project itself, which its tests cannot do once more.
OF_THE_PROJECT = re.compile(
    r"scripts/(run|test|setup|bench|archive|wheel)\b|cargo (build --release|test|install)|micromamba "
)
# It needs the installed libraries, so package-tests runs it.
OF_THE_PACKAGE = ("library.md", "pkg-config")


def scripts(page: Path) -> Iterator[list[str]]:
    """The lines of each block or span. A line includes its continuations and its here-document."""
    for language, block, span in CODE.findall(page.read_text()):
        if language in ("sh", "bash", "shell") and not (page.name == OF_THE_PACKAGE[0] and OF_THE_PACKAGE[1] in block):
            yield re.findall(r"^[^\n]*<<'?END'?\n.*?^END$|^ *[^\s#](?:\\\n|[^\n])*", block, re.M | re.S)
        elif COMPILER_AND_FILE.fullmatch(span):
            yield [span.replace("\\|", "|")]


def lacking_tool(script: str) -> str | None:
    """What a script needs that scripts/setup does not install, if that is missing."""
    if "rustc +nightly" in script:
        listed = subprocess.run(
            "rustup +nightly target list --installed",
            shell=True,
            capture_output=True,
            env=os.environ | {"RUSTUP_AUTO_INSTALL": "0"},
        )
        return None if b"nvptx64" in listed.stdout else "nightly Rust for nvptx64"
    if "blur.hlsl" in script and not has_clang_23():
        return "clang 23"
    return next((name for name in re.findall(r"\b(dxc|dxv) ", script) if not shutil.which(name)), None)


class Manual(unittest.TestCase):
    def make_folder(self) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for copy in (folder, folder / "examples"):
            shutil.copytree(ROOT / "examples", copy, dirs_exist_ok=True)
        for name, example in STAND_INS.items():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / "examples" / example, folder / name)
        for name in ("libdxil_plugin.so", "bin/dxil-opt", "target/release/dxil-opt"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(BUILD / Path(name).name)
        (folder / "scripts").symlink_to(ROOT / "scripts")
        shutil.copytree(ROOT / "capi/package", folder / "lib/cmake/DxilOpt")
        version = folder / "lib/cmake/DxilOpt/DxilOptConfigVersion.cmake"
        version.write_text(version.read_text().replace("@VERSION@", run(DXIL_OPT, "--version").split()[1]))
        return folder

    def run_script(self, lines: list[str], folder: Path) -> None:
        # `set -e` would overlook a failure before `&&`.
        script = "".join(f"{{ {line}\n}} || exit\n" for line in lines)
        if tool := lacking_tool(script):
            self.skipTest(f"{tool} is not installed, so this is not run: {lines[0]}")
        variables = os.environ | {
            "PATH": f"{folder}/bin:{os.environ['PATH']}",
            "PREFIX": str(folder),
            "DXIL_OPT": str(BUILD / "dxil-opt"),
            "CARGO_TARGET_DIR": str(folder / "target"),
        }
        shell = ["bash", "-x", "-o", "pipefail", "-c", script]
        done = subprocess.run(shell, cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr.decode(errors="replace")[-2000:])

    def test_every_command_line_succeeds(self) -> None:
        count = 0
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            folder = self.make_folder()
            for script in scripts(page):
                for line in filter(OF_THE_PROJECT.match, script):
                    self.assertTrue(not line.startswith("scripts/") or os.access(ROOT / line.split()[0], os.X_OK), line)
                if lines := [line for line in script if not OF_THE_PROJECT.match(line)]:
                    count += len(lines)
                    with self.subTest(page=page.name, first=lines[0]):
                        self.run_script(lines, folder)
        self.assertGreater(count, 30, "the command lines were not found")
