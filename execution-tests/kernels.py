"""Compiles and runs a kernel, as a host would."""

import struct
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from host.dispatch import run_container
from host.resources import Buffer
from host.tools import DXIL_OPT, LLVM, run
from host.validation import compile_shader

# Pieces of source, each with the function that gives its value.
Cases = dict[str, Callable[..., Any]]
# How clang makes IR of OpenCL C for each target that kernels may have.
OPENCL_TARGETS = {
    "spir": ["--target=spir"],
    "spir64": ["--target=spir64"],
    "amdgcn": ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib"],
}
HIP = ["-x", "hip", "--offload-device-only", "--offload-arch=gfx1030", "-nogpuinc", "-nogpulib"]


def packed(code: str, values: Iterable[Any]) -> Buffer:
    return Buffer(bytearray(b"".join(struct.pack(f"<{code}", value) for value in values)))


def blank(size: int) -> Buffer:
    """With zeros, a lost store of zero would pass."""
    return Buffer(bytearray(b"\xa5" * size))


def record(layout: str, *values: Any) -> Buffer:
    data = struct.pack(f"<{layout}", *values)
    return Buffer(bytearray(data + bytes(-len(data) % 16)))


def unpacked(code: str, buffer: Buffer) -> list[Any]:
    return [value for (value,) in struct.iter_unpack(f"<{code}", buffer.data)]


class Kernels(unittest.TestCase):
    def write(self, name: str, text: str) -> Path:
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), name)
        path.write_text(text)
        return path

    def compile(self, name: str, text: str, options: str, clang: Sequence[str] = ()) -> Path:
        """With options for `clang`, the source goes through IR, and its kernel is `k`."""
        source, words = self.write(name, text), ["-T", "cs_6_6", *options.split()]
        if clang:
            run(LLVM / "clang", *clang, "-S", "-emit-llvm", source, "-o", source := source.with_suffix(".ll"))
        return compile_shader(source, *words, *["--kernel", "k"] * (source.suffix == ".ll"))

    def listing(self, name: str, text: str, options: str) -> str:
        return run(DXIL_OPT, self.write(name, text), "-S", "-T", "cs_6_6", *options.split())

    def launch(self, container: Path, groups: Sequence[int] = (1, 1, 1), **bindings: Buffer) -> None:
        """A binding such as `u0_space1` is `u0,space1`."""
        named = {name.replace("_", ","): buffer for name, buffer in bindings.items()}
        run_container(container, {"b1": record("4I", *groups, 3), **named}, groups)
