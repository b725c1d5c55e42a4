"""Textures and samplers as an application binds them, and how a sampler filters."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from .tools import Failure

# A level or a sample, and then the coordinates, the layer last. A cube's faces count as layers.
Place = tuple[int, ...]
Texel = list[float]
FACES = 6


class Shape(IntEnum):
    """Numbered as DXIL's kinds of resource."""

    LINE = 1
    PLANE = 2
    MULTISAMPLED = 3
    VOLUME = 4
    CUBE = 5
    LINES = 6
    PLANES = 7
    MULTISAMPLED_PLANES = 8
    CUBES = 9

    @property
    def is_cube(self) -> bool:
        return self in (Shape.CUBE, Shape.CUBES)

    @property
    def is_multisampled(self) -> bool:
        return self in (Shape.MULTISAMPLED, Shape.MULTISAMPLED_PLANES)

    @property
    def is_array(self) -> bool:
        return self >= Shape.LINES

    @property
    def axes(self) -> int:
        """The coordinates but for the layer. A cube takes a direction."""
        return 1 if self in (Shape.LINE, Shape.LINES) else 3 if self == Shape.VOLUME or self.is_cube else 2


class Texture:
    """`size` ends with the layers, if there are any. `levels` counts the samples of a multisampled texture.

    The format is `float`, `sint` or `uint`, or `unorm` or `snorm` with 8 bits.
    """

    def __init__(
        self, shape: Shape, size: Sequence[int], fill: Callable[..., Texel], levels: int = 1, format_: str = "float"
    ) -> None:
        self.shape, self.size, self.levels, self.format = shape, list(size), levels, format_
        self.texels: dict[Place, Texel] = {}
        for level in range(levels):
            for at in itertools.product(*map(range, self.size_at(level))):
                self.texels[level, *at] = list(map(self.narrow, fill(level, *at)))

    @property
    def scaled_axes(self) -> int:
        return 2 if self.shape.is_cube else self.shape.axes

    def size_at(self, level: int) -> list[int]:
        shift = 0 if self.shape.is_multisampled else level
        return [max(1, n >> shift) for n in self.size[: self.scaled_axes]] + self.size[self.scaled_axes :]

    def narrow(self, value: float) -> float:
        least, steps = {"unorm": (0, 255), "snorm": (-1, 127)}.get(self.format, (0, 0))
        return round(min(max(value, least), 1) * steps) / steps if steps else value

    def read(self, place: Place) -> Texel:
        texel = self.texels.get(place, [0, 0, 0, 0])
        return texel + [0, 0, 0, 1][len(texel) :]

    def write(self, place: Place, texel: Texel) -> None:
        if place in self.texels:
            self.texels[place] = list(map(self.narrow, texel[: len(self.texels[place])]))


@dataclass(frozen=True)
class Sampler:
    is_linear: bool = False
    wraps: bool = False
    # From the reference and a texel's value to whether the texel passes.
    comparison: Callable[[float, float], bool] | None = None


def on_face(x: float, y: float, z: float) -> tuple[float, float, int]:
    """Where a direction meets a cube."""
    faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)]
    face = max(range(FACES), key=lambda face: faces[face][0])
    distance, u, v = faces[face]
    return (u / distance + 1) / 2, (v / distance + 1) / 2, face


@dataclass
class Lookup:
    """One sample's texture, sampler, coordinates and offsets."""

    texture: Texture
    sampler: Sampler
    position: list[float]
    offsets: list[int]

    def surface(self, position: Sequence[float]) -> tuple[list[float], list[int]]:
        """The coordinates that are filtered, and the layer if there is one."""
        shape, layers = self.texture.shape, self.texture.size[-1]
        layers //= FACES if shape.is_cube else 1
        layer = [min(max(round(position[shape.axes]), 0), layers - 1)] if shape.is_array else []
        if not shape.is_cube:
            return list(position[: shape.axes]), layer
        u, v, face = on_face(*position[:3])
        return [u, v], [FACES * sum(layer) + face]

    def level_of_detail(self, *gradients: Sequence[float]) -> float:
        def texels_crossed(gradient: Sequence[float]) -> float:
            moved = [at + step for at, step in zip(self.position, [*gradient, 0], strict=True)]
            ends = zip(self.surface(self.position)[0], self.surface(moved)[0], self.texture.size, strict=False)
            return math.hypot(*((a - b) * size for a, b, size in ends))

        longest = max(map(texels_crossed, gradients))
        return math.log2(longest) if longest else -math.inf

    def footprint(self, level: int, is_linear: bool) -> list[tuple[Texel, float]]:
        """The texels with their weights. The last axis varies fastest."""
        (position, layer), axes = self.surface(self.position), []
        for at, offset, size in zip(position, self.offsets, self.texture.size_at(level), strict=False):
            first, weight = divmod(at * size + offset - is_linear / 2, 1)
            steps = [(int(first), 1 - weight), (int(first) + 1, weight)] if is_linear else [(int(first), 1.0)]
            if self.texture.shape.is_cube and not all(0 <= index < size for index, _ in steps):
                raise Failure("the executor does not filter across the edge of a cube")
            axes.append([(i % size if self.sampler.wraps else min(max(i, 0), size - 1), w) for i, w in steps])
        corners = (list(zip(*corner, strict=True)) for corner in itertools.product(*axes))
        return [(self.texture.read((level, *at, *layer)), math.prod(weights)) for at, weights in corners]

    def compared(self, texel: Texel, reference: float | None) -> Texel:
        passes = self.sampler.comparison
        return [float(passes(reference, it)) for it in texel] if passes and reference is not None else texel

    def clamp(self, level: float) -> float:
        return min(max(level, 0), self.texture.levels - 1)

    def sample(self, level: float, reference: float | None) -> Texel:
        first, weight = divmod(self.clamp(level) if self.sampler.is_linear else round(self.clamp(level)), 1)
        weighted = [
            [value * share * part for value in self.compared(texel, reference)]
            for at, share in ((int(first), 1 - weight), (int(first) + 1, weight))
            if share
            for texel, part in self.footprint(at, self.sampler.is_linear)
        ]
        return [sum(channel) for channel in zip(*weighted, strict=True)]

    def gather(self, channel: int, reference: float | None) -> Texel:
        """Counterclockwise from the lower left."""
        corners = [self.compared(texel, reference)[channel] for texel, _ in self.footprint(0, True)]
        return [corners[1], corners[3], corners[2], corners[0]]
