"""Reads a container's program, through LLVM's own bitcode reader."""

import re
import struct
import tempfile
from pathlib import Path
from typing import Any

from .tools import LLVM, Failure, run

WAVE_SIZE_TAGS, THREADS_TAG, STRIDE_TAG = (11, 23), 4, 1


def bitcode(container: bytes) -> bytes:
    (count,) = struct.unpack_from("<I", container, 28)
    for part in struct.unpack_from(f"<{count}I", container, 32):
        if container[part : part + 4] == b"DXIL":
            offset, size = struct.unpack_from("<II", container, part + 24)
            return container[part + 16 + offset :][:size]
    raise Failure("the container has no DXIL part")


def tags(node: list[Any] | None) -> dict[int, Any]:
    return dict(zip(node[::2], node[1::2], strict=True)) if node else {}


class Program:
    def __init__(self, container: Path) -> None:
        with tempfile.NamedTemporaryFile(suffix=".bc") as file:
            Path(file.name).write_bytes(bitcode(container.read_bytes()))
            # Today's LLVM refuses DXIL's layout, in which an `i8` may take four bytes.
            self.text = run(LLVM / "opt", "-S", "-data-layout=e-p:32:32", "-mtriple=unknown", file.name)
        self.nodes = dict(re.findall(r"^(![\w.]+) = (?:distinct )?!\{(.*)\}$", self.text, re.M))
        properties = tags(self.metadata("!dx.entryPoints")[0][4])
        self.threads: list[int] = properties[THREADS_TAG]
        self.least_wave_size: int | None = next(
            (properties[tag][0] for tag in WAVE_SIZE_TAGS if tag in properties), None
        )
        self.resources: list[list[Any] | None] = (
            self.metadata("!dx.resources")[0] if "!dx.resources" in self.nodes else []
        )

    def metadata(self, text: str) -> Any:
        """A node as nested lists of numbers, with None for all else."""
        if text in self.nodes:
            operands = re.sub(r'"[^"]*"', "", self.nodes[text]).split(", ")
            return [self.metadata(operand) for operand in operands]
        number = re.fullmatch(r"i\d+ (-?\d+)", text)
        return int(number[1]) if number else None
