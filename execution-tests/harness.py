"""Compiles, runs and checks a case."""

import contextlib
import itertools
import math
import re
import shutil
import tempfile
import unittest
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import ClassVar

from edges import Row, edge_rows
from host.dispatch import run_container
from host.formats import Channel
from host.library import Library
from host.numbers import FORMATS, mask
from host.reference import run_input
from host.resources import Bindings, Buffer
from host.tools import DXIL_OPT, LLVM, Failure, run
from host.translate import NO_IMPORTS, Imports
from host.validation import compile_shader
from shader import GROUP_SIZE, Result, Shader, bits_of, dxil_target, slot_size

Oracle = Callable[[Sequence[Row]], Sequence[Row]]
# What the results' buffer holds at first. With zeros, a lost store of zero would pass.
UNWRITTEN = b"\xa5"
TOLERANCES = {"half": 4e-3, "bfloat": 2e-2, "float": 1e-5, "double": 1e-15}


@dataclass(frozen=True)
class Case:
    name: str
    inputs: Sequence[str]
    body: str
    # Globals and functions.
    outside: str = ""
    # From the rows of all threads to their results. Without it, the input is run on the host.
    expect: Oracle | None = None
    # Without them, combinations of edge values.
    rows: Sequence[Row] = ()
    most_rows: int = 64
    # More buffers by register, each with the size of its texels. `t0` and `u0` are taken.
    buffers: Mapping[str, tuple[bytes, int]] = field(default_factory=dict)
    # The buffers among those that have a narrow format.
    formats: Mapping[str, Channel] = field(default_factory=dict)
    # Looks at those buffers after the container has run, and raises a `Failure` if they are wrong.
    inspect: Callable[[Bindings], None] | None = None
    target: str = dxil_target()
    options: Sequence[str] = ()
    optimize_first: bool = False
    keeps_nan_payloads: bool = False


def each(function: Callable[..., Row]) -> Oracle:
    """An oracle for threads that do not cooperate."""
    return lambda rows: [function(*row) for row in rows]


def require_equal(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"{what}: {found!r}, not {wanted!r}")


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder that is kept if something fails."""
    folder = Path(tempfile.mkdtemp(prefix="dxil-test-"))
    try:
        yield folder
    except Failure as failure:
        raise Failure(f"{failure}\nthe files are in {folder}") from None
    shutil.rmtree(folder)


def is_excused(result: Result, wanted: int, found: int) -> bool:
    """A floating-point result may be any NaN for a NaN, and zero for a denormal that may be flushed."""
    form = FORMATS.get(result.type)
    if form is None:
        return False
    a, b = form.decode(wanted), form.decode(found)
    if result.type in ("float", "bfloat") and form.is_denormal(wanted) and found == wanted & form.sign:
        return True
    tolerance = TOLERANCES[result.type]
    is_close = result.is_approximate and math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)
    return is_close or (math.isnan(a) and math.isnan(b))


def show(type_: str, bits: int) -> str:
    return f"{type_} {bits:#x}" + (f" ({FORMATS[type_].decode(bits)})" if type_ in FORMATS else "")


def compare(case: Case, shader: Shader, rows: Sequence[Row], wanted: Sequence[Row], found: Sequence[Row]) -> None:
    wrong: dict[Result, str] = {}
    for thread, (row, *both) in enumerate(zip(rows, wanted, found, strict=True)):
        for result, a, b in zip(shader.results, *both, strict=True):
            # An oracle may give a number that does not fit. A result that the host skips stays as it was.
            a &= mask(bits_of(result.type)) if case.expect else -1
            if result not in wrong and a != b and (case.keeps_nan_payloads or not is_excused(result, a, b)):
                given = ", ".join(map(show, shader.inputs, row))
                wrong[result] = f"{result.source}\n  is {show(result.type, b)}, not {show(result.type, a)}"
                wrong[result] += f"\n  in thread {thread}, given {given}"
    if wrong:
        raise Failure("\n".join(list(wrong.values())[:12]))


def execute(case: Case, shader: Shader, rows: Sequence[Row], file: Path) -> tuple[list[Row], dict[str, Buffer]]:
    """Gives each thread's results, and the case's own buffers."""
    sizes = list(map(slot_size, shader.inputs))
    given = b"".join(value.to_bytes(size, "little") for row in rows for value, size in zip(row, sizes, strict=True))
    buffers = {
        name: Buffer(bytearray(data), texel, case.formats.get(name)) for name, (data, texel) in case.buffers.items()
    }
    out = bytearray(UNWRITTEN * shader.stride * len(rows))
    runner = run_container if file.suffix == ".dxil" else run_input
    runner(file, {"t0": Buffer(bytearray(given)), "u0": Buffer(out), **buffers}, (len(rows) // GROUP_SIZE, 1, 1))
    cuts = list(itertools.pairwise(itertools.accumulate((slot_size(it.type) for it in shader.results), initial=0)))
    starts = range(0, len(out), shader.stride)
    return [[int.from_bytes(out[at + a : at + b], "little") for a, b in cuts] for at in starts], buffers


def lower(case: Case, source: Path) -> Path:
    """Gives a container, or IR if the target is another."""
    if case.optimize_first:
        run(LLVM / "opt", "-O2", "-S", source, "-o", source := source.with_name("optimized.ll"))
    if 'triple = "dxil' in case.target:
        return compile_shader(source, *case.options)
    run(DXIL_OPT, "-S", *case.options, source, "-o", lowered := source.with_name("lowered.ll"))
    return lowered


def check(case: Case) -> None:
    shader = Shader(case.inputs, case.body)
    rows = list(case.rows or edge_rows(shader.inputs, case.most_rows, Random(case.name)))
    rows += itertools.islice(itertools.cycle(rows), -len(rows) % GROUP_SIZE)
    with scratch_folder() as folder:
        source = folder / "input.ll"
        source.write_text(shader.module(case.outside, case.target))
        wanted, wanted_buffers = (case.expect(rows), {}) if case.expect else execute(case, shader, rows, source)
        found, buffers = execute(case, shader, rows, lower(case, source))
        compare(case, shader, rows, wanted, found)
        for name, buffer in wanted_buffers.items():
            for at, (a, b) in enumerate(zip(buffer.data, buffers[name].data, strict=True)):
                if a != b:
                    raise Failure(f"byte {at} of {name} is {b:#x}, not {a:#x}")
        if case.inspect:
            case.inspect(buffers)


def words(*values: int) -> Buffer:
    return Buffer(bytearray(b"".join((value & mask(32)).to_bytes(4, "little") for value in values)))


class Modules(unittest.TestCase):
    """For tests that need a whole module of their own."""

    def compile(self, text: str, *options: str) -> Path:
        source = Path(self.enterContext(tempfile.TemporaryDirectory()), "input.ll")
        source.write_text(text)
        return compile_shader(source, *options)

    def library(self, text: str, imports: Imports = NO_IMPORTS, model: int = 6, **bindings: Buffer) -> Library:
        return Library(self.compile(dxil_target(model, stage="library") + text), bindings, imports)


class Table(unittest.TestCase):
    """Has a test for each of its cases."""

    cases: ClassVar[Sequence[Case]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for case in cls.cases:
            name = "test_" + re.sub(r"\W+", "_", case.name).strip("_")
            assert not hasattr(cls, name), f"two cases are named {name}"
            setattr(cls, name, lambda _, case=case: check(case))
