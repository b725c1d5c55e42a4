"""Reads a container's program, through LLVM's own bitcode reader and verifier."""

import functools
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from .container import bitcode
from .tools import LLVM, Failure, run

WAVE_SIZE_TAGS, THREADS_TAG, STRIDE_TAG = (11, 23), 4, 1


class Entry(NamedTuple):
    threads: list[int]
    least_wave_size: int | None


def tags(node: list[Any] | None) -> dict[int, Any]:
    return dict(zip(node[::2], node[1::2], strict=True)) if node else {}


def symbol(name: str) -> str:
    """`f` for `@f` or `@"f"`."""
    return re.sub(r"\\([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), name[1:].strip('"'))


# A container is validated and then run, and one reading serves both.
@functools.lru_cache(maxsize=1)
def disassemble(code: bytes) -> str:
    with tempfile.NamedTemporaryFile(suffix=".bc") as file:
        Path(file.name).write_bytes(code)
        # Today's LLVM refuses DXIL's layout, in which an `i8` may take four bytes.
        return run(LLVM / "opt", "-S", "-passes=verify", "-data-layout=e-p:32:32", "-mtriple=unknown", file.name)


class Program:
    def __init__(self, container: Path) -> None:
        self.text = disassemble(bitcode(container.read_bytes()))
        self.nodes = dict(re.findall(r"^(![\w.]+) = (?:distinct )?!\{(.*)\}$", self.text, re.M))
        for name in ("!dx.version", "!dx.shaderModel", "!dx.entryPoints"):
            if name not in self.nodes:
                raise Failure(f"the program lacks {name}")
        self.entries: dict[str, Entry] = {}
        for function, *_, node in self.metadata("!dx.entryPoints"):
            if THREADS_TAG in (properties := tags(node)):
                sizes = (properties[tag][0] for tag in WAVE_SIZE_TAGS if tag in properties)
                self.entries[function] = Entry(properties[THREADS_TAG], next(sizes, None))
        self.resources: list[list[Any] | None] = (
            self.metadata("!dx.resources")[0] if "!dx.resources" in self.nodes else []
        )

    def metadata(self, text: str) -> Any:
        """A node as nested lists of numbers, strings and names of symbols, with None for all else."""
        if text in self.nodes:
            operands = re.findall(r'(?:"[^"]*"|[^,"])+', self.nodes[text])
            return [self.metadata(operand.strip()) for operand in operands]
        if text.startswith('!"'):
            return symbol(text)
        if name := re.fullmatch(r"ptr (?:addrspace\(\d+\) )?(@.*)", text):
            return symbol(name[1])
        number = re.fullmatch(r"i\d+ (-?\d+)", text)
        return int(number[1]) if number else {"i1 true": 1, "i1 false": 0}.get(text)
