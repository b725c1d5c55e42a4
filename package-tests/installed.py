"""Builds the archive and the wheel, and installs them outside the checkout."""

import atexit
import functools
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent
SHADER = (REPOSITORY / "examples/histogram.hlsl").read_text()
ARGUMENTS = ["-T", "cs_6_0", "-E", "count"]

_root = tempfile.TemporaryDirectory(prefix="dxil-opt-")
atexit.register(_root.cleanup)
ROOT = Path(_root.name)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    if done.returncode != 0:
        printed = (done.stdout + done.stderr).decode(errors="replace")
        raise AssertionError(f"{command} ended with {done.returncode}:\n{printed}")
    return done.stdout


def build(script):
    return run(REPOSITORY / "scripts" / script, "--debug").decode().strip()


@functools.cache
def prefix():
    folder = ROOT / "prefix"
    folder.mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", build("archive"), "-C", folder)
    return folder


@functools.cache
def python():
    run(sys.executable, "-m", "venv", ROOT / "venv")
    run(ROOT / "venv/bin/pip", "install", "--disable-pip-version-check", build("wheel"))
    return ROOT / "venv/bin/python"


def example(language):
    [block] = re.findall(f"```{language}\n(.*?)```", (REPOSITORY / "docs/library.md").read_text(), re.DOTALL)
    return block


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=ROOT))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def run_here(self, *command, **options):
        return run(*command, cwd=self.folder, **options)

    def write_inputs(self):
        """Writes the sources that the programs of these tests read, and what the command makes of them."""
        command = prefix() / "bin/dxil-opt"
        self.write("shader.hlsl", SHADER)
        self.write("bad.hlsl", "[numthreads(1, 1, 1)] void count() {\n  missing();\n}\n")
        self.write("kernel.cl", (REPOSITORY / "examples/saxpy.cl").read_text())
        self.write("square.ll", (REPOSITORY / "examples/square.ll").read_text())
        self.run_here(command, "shader.hlsl", *ARGUMENTS, "-o", "shader.dxil", "-Fc", "shader.txt")
        (self.folder / "shader.json").write_bytes(self.run_here(command, "--reflect", "shader.dxil"))
