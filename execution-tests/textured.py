"""Builds and runs compute shaders with textures. Their inputs and results are numbers, not bits."""

import itertools
import re
from collections.abc import Callable, Sequence

from harness import UNWRITTEN, Modules
from host.dispatch import run_container
from host.images import Sampler, Shape, Texel, Texture
from host.numbers import FORMATS, mask, signed, width
from host.resources import Buffer, Views
from shader import GROUP_SIZE, Shader, dxil_target, slot_size

Numbers = Sequence[float]
SAMPLER = 'target("dx.Sampler", 0)'
FLOAT4 = "<4 x float>"
POINT, LINEAR = Sampler(), Sampler(is_linear=True)
LESS = Sampler(comparison=lambda reference, texel: reference < texel)


def vector(lanes: int, scalar: str) -> str:
    return scalar if lanes == 1 else f"<{lanes} x {scalar}>"


def constant(scalar: str, values: Numbers) -> str:
    """With its type."""
    lanes = [f"{scalar} {float(it) if scalar in FORMATS else it}" for it in values]
    return lanes[0] if len(lanes) == 1 else f"<{len(lanes)} x {scalar}> <{', '.join(lanes)}>"


def texture(element: str = FLOAT4, shape: Shape = Shape.PLANE, writable: bool = False, is_signed: bool = False) -> str:
    name = "MSTexture" if shape.is_multisampled else "Texture"
    return f'target("dx.{name}", {element}, {writable:d}, 0, {is_signed:d}, {shape:d})'


def ramp(*place: float) -> Texel:
    """A texel that tells where it is. It is linear, so a filter gives the same for a place between texels."""
    value = sum(at * weight for at, weight in zip(place, (4096, 1, 16, 256), strict=False))
    return [value + channel / 4 for channel in range(4)]


def plane(first: float = 0, levels: int = 1) -> Texture:
    """A ramp of 8 by 8 texels, from the value `first` on."""
    return Texture(Shape.PLANE, (8, 8), lambda *place: [first + it for it in ramp(*place)], levels)


def centres(*place: float) -> list[float]:
    """The coordinates of a texel of a plane."""
    return [(at + 0.5) / 8 for at in place]


def expand(text: str) -> str:
    """`@.name` is short for `@llvm.dx.resource.name`."""
    return re.sub(r"(?<=@)\.", "llvm.dx.resource.", text)


def encode(type_: str, value: float) -> bytes:
    bits = FORMATS[type_].encode(value) if type_ in FORMATS else int(value) & mask(width(type_))
    return bits.to_bytes(slot_size(type_), "little")


def decode(type_: str, data: bytes) -> float:
    bits = int.from_bytes(data, "little")
    return FORMATS[type_].decode(bits) if type_ in FORMATS else signed(bits, width(type_))


class Textured(Modules):
    # What the compiler is given besides the shader.
    options: Sequence[str] = ()

    def check(
        self,
        inputs: Sequence[str],
        body: str,
        rows: Sequence[Numbers],
        views: Views,
        expect: Callable[..., Numbers],
        outside: str = "",
        target: str = dxil_target(),
    ) -> None:
        """As a `Case`, with a result `expect(*row)` for each row. Integer results are signed."""
        shader = Shader(inputs, expand(body))
        rows = [*rows, *itertools.islice(itertools.cycle(rows), -len(rows) % GROUP_SIZE)]
        given = b"".join(encode(*pair) for row in rows for pair in zip(shader.inputs, row, strict=True))
        out = bytearray(UNWRITTEN * shader.stride * len(rows))
        container = self.compile(shader.module(expand(outside), target), *self.options)
        buffers = {"t0": Buffer(bytearray(given)), "u0": Buffer(out)}
        run_container(container, {**buffers, **views}, (len(rows) // GROUP_SIZE, 1, 1))
        types = [it.type for it in shader.results]
        cuts = list(itertools.pairwise(itertools.accumulate(map(slot_size, types), initial=0)))
        for thread, row in enumerate(rows):
            own = bytes(out[thread * shader.stride :])
            found = [decode(type_, own[a:b]) for type_, (a, b) in zip(types, cuts, strict=True)]
            self.assertEqual(found, list(expect(*row)), f"in thread {thread}, given {row}")
