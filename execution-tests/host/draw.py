"""Draws a triangle with a vertex shader and a pixel shader, which meet only in the rows of their signatures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .dispatch import WAVE_SIZE, load_code, run_group
from .numbers import GPU_FORMATS, garbage, mask, signed, width
from .resources import Views
from .signatures import TYPES, Element, Interface
from .tools import Failure
from .translate import NO_IMPORTS, Thread

# The numbers of each row of each element, by labels such as `COLOR0`. An output that is not written is None.
Values = Mapping[str, Sequence[float | None]]
Registers = dict[tuple[int, int], float | None]
CONSTANT, PERSPECTIVE = 1, (2, 3, 6)
GENERATED = {"SV_ISFRONTFACE0", "SV_SAMPLEINDEX0", "SV_PRIMITIVEID0"}


class Invocation:
    """One vertex or pixel. It fails on an access that its signature's masks do not allow."""

    def __init__(self, interface: Interface, inputs: Values) -> None:
        self.interface, self.inputs, self.is_discarded = interface, inputs, False
        self.outputs: dict[str, list[float | None]] = {
            label: [None] * it.columns for it in interface.outputs.elements for label in it.labels
        }

    def label(self, element: Element, overload: str, row: int, column: int) -> str:
        if row >= len(element.labels) or not element.used >> column & 1 or overload != TYPES[element.type][0]:
            raise Failure(f"{element} is accessed as {overload} in row {row}, column {column}")
        return element.labels[row]

    def load(self, overload: str, number: int, row: int, column: int, _vertex: int) -> int:
        value = self.inputs[self.label(self.interface.inputs.elements[number], overload, row, column)][column]
        if value is None:
            return garbage(width(overload))
        return GPU_FORMATS[overload].encode(value) if overload in GPU_FORMATS else int(value) & mask(width(overload))

    def store(self, overload: str, number: int, row: int, column: int, bits: int) -> None:
        element, form = self.interface.outputs.elements[number], GPU_FORMATS.get(overload)
        value = form.decode(bits) if form else signed(bits, width(overload)) if TYPES[element.type][1] else bits
        self.outputs[self.label(element, overload, row, column)][column] = value

    def discard(self, _overload: str, condition: int) -> None:
        """The pixel goes on, for the derivatives of its quad."""
        self.is_discarded |= bool(condition)

    def registers(self) -> Registers:
        return {
            (it.row + row, it.column + column): value
            for it in self.interface.outputs.elements
            for row, label in enumerate(it.labels)
            for column, value in enumerate(self.outputs[label])
        }


def run_stage(interface: Interface, views: Views, inputs: Sequence[Values]) -> list[Invocation]:
    if interface.program.resources and interface.program.resources[1]:
        raise Failure("the executor does not draw with writable resources")
    code, invocations = load_code(interface.program, views, NO_IMPORTS), [Invocation(interface, it) for it in inputs]

    def start(index: int, it: Invocation) -> Thread:
        ops = {4: it.load, 5: it.store, 82: it.discard, 90: [0], 111: [index % WAVE_SIZE], 112: [WAVE_SIZE]}
        return code.start(interface.entry, ops, code.statics())

    run_group([start(index, it) for index, it in enumerate(invocations)], WAVE_SIZE)
    return invocations


def link(vertex: Interface, pixel: Interface) -> None:
    for label, wanted in pixel.inputs.records.items():
        given = vertex.outputs.records.get(label)
        if label not in GENERATED and given != wanted:
            raise Failure(f"the stages do not link: {label} is given as {given}, and taken as {wanted}")


class Triangle:
    def __init__(self, corners: list[Invocation], size: int) -> None:
        self.registers = [it.registers() for it in corners]
        self.distances = [it for it in corners[0].interface.outputs.elements if "SV_CLIPDISTANCE" in it.labels[0]]
        x, y, z, self.w = ([it.outputs["SV_POSITION0"][axis] or 0.0 for it in corners] for axis in range(4))
        self.x = [(1 + at / w) * size / 2 for at, w in zip(x, self.w, strict=True)]
        self.y = [(1 - at / w) * size / 2 for at, w in zip(y, self.w, strict=True)]
        self.z = [at / w for at, w in zip(z, self.w, strict=True)]

    def areas(self, x: float, y: float) -> list[float]:
        """Of the triangles that a point makes with each edge. They are positive inside a clockwise triangle."""
        edges = ((1, 2), (2, 0), (0, 1))
        return [(self.x[a] - x) * (self.y[b] - y) - (self.x[b] - x) * (self.y[a] - y) for a, b in edges]

    def weights(self, x: float, y: float, mode: int) -> list[float]:
        shares = [area / (w if mode in PERSPECTIVE else 1) for area, w in zip(self.areas(x, y), self.w, strict=True)]
        return [share / sum(shares) for share in shares]

    def values(self, element: Element, x: float, y: float) -> dict[str, list[float | None]]:
        def blend(register: tuple[int, int]) -> float | None:
            known = [value for corner in self.registers if (value := corner.get(register)) is not None]
            if len(known) < 3:
                return None
            return known[0] if element.mode == CONSTANT else dot(known, self.weights(x, y, element.mode))

        return {
            label: [blend((element.row + row, element.column + column)) for column in range(element.columns)]
            for row, label in enumerate(element.labels)
        }

    def covers(self, x: float, y: float) -> bool:
        distances = [it or 0 for element in self.distances for row in self.values(element, x, y).values() for it in row]
        return min(self.weights(x, y, 0) + distances) >= 0

    def inputs(self, pixel: Interface, x: float, y: float) -> Values:
        found = {label: row for it in pixel.inputs.elements for label, row in self.values(it, x, y).items()}
        position = [x, y, dot(self.z, self.weights(x, y, 0)), dot(self.w, self.weights(x, y, PERSPECTIVE[0]))]
        is_front = sum(self.areas(x, y)) > 0
        return {**found, "SV_POSITION0": position, "SV_ISFRONTFACE0": [-is_front], "SV_PRIMITIVEID0": [0]}


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def draw(
    vertex_shader: Path, pixel_shader: Path, vertices: Sequence[Values], views: Views, size: int = 4
) -> dict[tuple[int, int], Values]:
    """Gives the outputs of each pixel that is drawn, in a square whose size is even."""
    vertex, pixel = Interface(vertex_shader), Interface(pixel_shader)
    link(vertex, pixel)
    inputs = [{**it, "SV_VERTEXID0": [index], "SV_INSTANCEID0": [0]} for index, it in enumerate(vertices)]
    triangle, starts = Triangle(run_stage(vertex, views, inputs), size), range(0, size, 2)
    places = [(x + lane % 2, y + lane // 2) for y in starts for x in starts for lane in range(4)]
    pixels = run_stage(pixel, views, [triangle.inputs(pixel, x + 0.5, y + 0.5) for x, y in places])
    return {
        (x, y): it.outputs
        for (x, y), it in zip(places, pixels, strict=True)
        if triangle.covers(x + 0.5, y + 0.5) and not it.is_discarded
    }
