"""Counts what a shape costs at two sizes. Valgrind counts the instructions, so a busy machine changes nothing."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import shapes

from . import branches, data, graphics, sources  # noqa: F401  They register their shapes.
from .shape import ALL, Shape

SHAPES = ALL | {name.replace(" ", "-"): Shape(write) for name, write in shapes.SHAPES.items()}
for plain in ("stages", "textures", "full-signatures", "entry-points", "pixel-entry-points", "cbuffer-members"):
    SHAPES[f"container-of-{plain}"] = replace(SHAPES[plain], is_container=True)
SIZE = 4000


class Costs(NamedTuple):
    instructions: float
    memory: float
    output: float


class Row(NamedTuple):
    name: str
    smaller: int
    ratios: Costs


def run(*command: str | Path) -> str:
    if not shutil.which(command[0]):
        raise SystemExit(f"growth: {command[0]} is missing")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"growth: this failed: {' '.join(map(str, command))}\n{done.stderr}")
    return done.stderr


def prepare(program: str, shape: Shape, count: int, stem: Path) -> list[str | Path]:
    """Writes the input, and gives the arguments that compile it."""
    source, container = stem.with_suffix(shape.suffix), stem.with_suffix(".in.dxil")
    source.write_text(shape.write(count))
    if not shape.is_container:
        return [source, *shape.flags]
    run(program, source, *shape.flags, "-o", container)
    return [container]


def costs(program: str, shape: Shape, count: int) -> Costs:
    """Clang's instructions are left out. Its memory counts where it needs more than dxil-opt."""
    with tempfile.TemporaryDirectory() as name:
        output, peak = Path(name, "out.dxil"), Path(name, "peak")
        command = [program, *prepare(program, shape, count, Path(name, "in")), "-o", output]
        run("time", "--format=%M", f"--output={peak}", *command)
        report = run("valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}", *command)
        instructions = re.findall(r"I +refs: +([\d,]+)", report)[-1].replace(",", "")
        return Costs(int(instructions), int(peak.read_text()), output.stat().st_size)


def measure(program: str, name: str, size: int = SIZE) -> Row:
    count = min(size, SHAPES[name].most) // 10
    once, tenfold = (costs(program, SHAPES[name], times * count) for times in (1, 10))
    return Row(name, count, Costs(*(more / less for more, less in zip(tenfold, once, strict=True))))


def table(rows: list[Row]) -> str:
    def line(row: Row) -> str:
        return f"| {row.name} | {row.smaller}, {10 * row.smaller} | {' | '.join(f'{it:.1f}' for it in row.ratios)} |"

    return "\n".join(["| Shape | Sizes | Instructions | Memory | Output |", "|---|---|--:|--:|--:|", *map(line, rows)])


def worst(rows: list[Row]) -> str:
    def of(column: int) -> str:
        row = max(rows, key=lambda row: row.ratios[column])
        return f"{Costs._fields[column]} **{row.ratios[column]:.1f}** ({row.name})"

    return ", ".join(map(of, range(len(Costs._fields))))
