"""A stage's inputs and outputs, read both from its metadata and from the container's parts."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from .container import fields, parts, require
from .numbers import mask, signed
from .program import Program, tags

INDEXED_TAG, USED_TAG = 2, 3
RECORD, RECORD_BYTES = "<4xIIIIiBB2xI", 32
# The overload that moves each of DXIL's component types, and whether it is signed.
TYPES = {
    2: ("i16", True),
    3: ("i16", False),
    4: ("i32", True),
    5: ("i32", False),
    8: ("half", True),
    9: ("float", True),
}


class Record(NamedTuple):
    """One row of an element, as ISG1 and OSG1 have it. The runtime links two stages by these."""

    system_value: int
    type: int
    row: int
    columns: int
    precision: int


class Element(NamedTuple):
    # One for each row, such as `TEXCOORD1`.
    labels: list[str]
    type: int
    mode: int
    columns: int
    # Both are -1 if it has no row.
    row: int
    column: int
    used: int
    indexed: int


def read_element(node: list[Any]) -> Element:
    _, name, type_, _, indices, mode, _, columns, row, column, more = node
    labels, masks = [f"{name.upper()}{index}" for index in indices], tags(more)
    return Element(labels, type_, mode, columns, row, column, masks.get(USED_TAG, 0), masks.get(INDEXED_TAG, 0))


class Signature:
    """Fails where the part and the metadata disagree."""

    def __init__(self, part: bytes, nodes: list[Any] | None, is_input: bool) -> None:
        self.elements = list(map(read_element, nodes or []))
        self.records: dict[str, Record] = {}
        used = {}
        count, start = fields("<II", part, 0, "a signature's header")
        for at in range(start, start + count * RECORD_BYTES, RECORD_BYTES):
            name, index, system_value, type_, row, columns, usage, precision = fields(RECORD, part, at, "a record")
            label = f"{part[name : part.index(0, name)].decode().upper()}{index}"
            self.records[label] = Record(system_value, type_, row, columns, precision)
            used[label] = columns & (usage if is_input else ~usage)
        found = {label: (it.row, it.columns, used[label]) for label, it in self.records.items()}
        wanted = {
            label: (it.row + row, mask(it.columns) << max(it.column, 0), it.used << max(it.column, 0))
            for it in self.elements
            for row, label in enumerate(it.labels)
        }
        require(found == wanted, f"a signature's part has {found}, and its metadata {wanted}")

    def scalar_names(self) -> dict[int, str]:
        """Such as `COLOR0.x`, by the scalar's number in the whole signature."""
        return {
            4 * (it.row + row) + it.column + column: f"{label}.{'xyzw'[column]}"
            for it in self.elements
            for row, label in enumerate(it.labels)
            for column in range(it.columns * (it.row >= 0))
        }


class Interface:
    def __init__(self, container: Path) -> None:
        self.program, found = Program(container), parts(container.read_bytes())
        self.entry, _, lists, *_ = self.program.metadata("!dx.entryPoints")[0]
        inputs, outputs, _ = lists or [None] * 3
        self.inputs, self.outputs = Signature(found["ISG1"], inputs, True), Signature(found["OSG1"], outputs, False)

    def dependencies(self) -> dict[str, set[str]]:
        """The inputs that each output of a vertex or pixel shader depends on, by `!dx.viewIdState`."""
        node = self.program.nodes[self.program.nodes["!dx.viewIdState"]]
        inputs, outputs, *words = (signed(int(it) & mask(32), 32) for it in re.findall(r"i32 (-?\d+)", node))
        stride = -(-outputs // 32)
        require(len(words) == inputs * stride, "its table of dependencies has the wrong size")
        sources, found = self.inputs.scalar_names(), {}
        for output, name in self.outputs.scalar_names().items():
            if tied := {sources[at] for at in range(inputs) if words[at * stride + output // 32] >> output % 32 & 1}:
                found[name] = tied
        return found
