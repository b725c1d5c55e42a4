"""The programs that the tests start."""

import os
import subprocess
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parents[2]
LLVM = Path(os.environ.get("LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22"), "bin")
DXIL_OPT = os.environ.get("DXIL_OPT", str(ROOT / "target/release/dxil-opt"))
# Only a program that hangs takes this long.
PATIENCE_SECONDS = 120


class Failure(AssertionError):
    """A program failed, or a shader did something undefined or gave a wrong value."""


def run(*command: str | Path, stdin: IO[bytes] | None = None) -> str:
    try:
        done = subprocess.run(command, stdin=stdin, capture_output=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(command[0]).name} hangs") from None
    if done.returncode != 0:
        said = (done.stderr or done.stdout).decode(errors="replace")[:2000]
        raise Failure(f"{Path(command[0]).name} ended with status {done.returncode}:\n{said}")
    return done.stdout.decode(errors="replace")
