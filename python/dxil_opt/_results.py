"""What a Compiler gives, and how that is copied out of the C library's result."""

import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ._native import ffi, lib

Place = Literal["buffer", "value", "shared"]
PLACES: tuple[Place, ...] = ("buffer", "value", "shared")


@dataclass(frozen=True)
class Position:
    """A position in a source. Lines and columns count from 1; a column of 0 is not known."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `text`, and `str`, give all of it for people to read."""

    severity: Literal["error", "warning"]
    message: str
    position: Position | None
    function: str | None
    help: str | None
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Parameter:
    """Where a host puts a kernel's argument. A number that the place does not use is 0.

    A buffer is the RWByteAddressBuffer at register `u<location>`. A value is `size` bytes of the
    constant buffer at b0, from the offset `location`. Shared memory has a size, and is not bound.
    """

    name: str
    place: Place
    location: int
    size: int


@dataclass(frozen=True)
class KernelLayout:
    """What a host must know to run a kernel."""

    threads: tuple[int, int, int]
    parameters: list[Parameter]


@dataclass(frozen=True)
class Outputs:
    """What a Compiler has made of a source."""

    files: dict[str, bytes]
    """The further files that the command would write, such as that of -Fc, by their names."""
    bytes: bytes
    """The signed container, or the other kind of output that the arguments ask for."""
    warnings: list[Diagnostic]
    kernel: KernelLayout | None
    log: str
    """What options such as --print-after and --time-passes print."""


@dataclass(frozen=True)
class Verified:
    """A container that is valid."""

    is_signed: bool


class Error(Exception):
    """Why there is no output: at least one error, and any warnings, in the order found."""

    def __init__(self, diagnostics: list[Diagnostic], log: str) -> None:
        super().__init__(diagnostics, log)
        self.diagnostics = diagnostics
        self.log = log

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def take(result: Any) -> Outputs:
    """Frees a result of the C library, and raises it if it is a failure."""
    with ffi.gc(result, lib.dxil_opt_result_free):
        diagnostics = [diagnostic(one) for one in items(lib.dxil_opt_result_diagnostic, result)]
        log = text(lib.dxil_opt_result_log(result))
        if not lib.dxil_opt_result_succeeded(result):
            raise Error(diagnostics, log)
        size = ffi.new("uintptr_t *")
        start = lib.dxil_opt_result_bytes(result, size)
        files = {
            os.fsdecode(ffi.string(file.name)): bytes(ffi.buffer(file.bytes, file.size))
            for file in items(lib.dxil_opt_result_file, result)
        }
        return Outputs(files, bytes(ffi.buffer(start, size[0])), diagnostics, kernel(result), log)


def items(item: Callable[[Any, int], Any], result: Any) -> Iterator[Any]:
    return itertools.takewhile(bool, (item(result, index) for index in itertools.count()))


def diagnostic(raw: Any) -> Diagnostic:
    return Diagnostic(
        severity="error" if raw.is_error else "warning",
        message=text(raw.message),
        position=Position(text(raw.file), raw.line, raw.column) if raw.file else None,
        function=text(raw.function) if raw.function else None,
        help=text(raw.help) if raw.help else None,
        text=text(raw.text),
    )


def kernel(result: Any) -> KernelLayout | None:
    raw = lib.dxil_opt_result_kernel(result)
    if not raw:
        return None
    parameters = items(lib.dxil_opt_result_parameter, result)
    return KernelLayout(
        tuple(raw.threads), [Parameter(text(it.name), PLACES[it.place], it.location, it.size) for it in parameters]
    )


def text(string: Any) -> str:
    return str(ffi.string(string), "utf-8")
