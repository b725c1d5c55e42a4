"""The DXIL ops on textures, and those that take derivatives."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from .images import FACES, Lookup, Place, Sampler, Texel, Texture
from .numbers import FLOAT, GPU_FORMATS, garbage, mask, signed, width
from .tools import Failure

# Each gets the operands of its whole quad, and its own place there, before its own operands.
DERIVATIVE_OPS = {60, 61, 64, 81, 83, 84, 85, 86}
# The formats that fit each of DXIL's component types.
FORMATS = {2: "sint", 3: "uint", 4: "sint", 5: "uint", 8: "float", 9: "float", 13: "snorm", 14: "unorm"}
ABSENT = garbage(32)


class Quad(NamedTuple):
    operands: list[tuple[Any, ...]]
    lane: int


class TextureHandle(NamedTuple):
    texture: Texture
    is_writable: bool


def view_texture(texture: object, is_writable: bool, kind: int, component_type: int) -> TextureHandle:
    """Fails where the shader declares another texture than is bound."""
    if not isinstance(texture, Texture) or texture.shape != kind:
        raise Failure(f"the shader declares a texture of kind {kind}, and none such is bound")
    declared = FORMATS[component_type]
    if declared != texture.format and (is_writable or declared != "float" or "norm" not in texture.format):
        raise Failure(f"a texture of {texture.format} is declared as one of {declared}")
    return TextureHandle(texture, is_writable)


def view_sampler(sampler: object, compares: bool) -> Sampler:
    if not isinstance(sampler, Sampler) or compares != (sampler.comparison is not None):
        raise Failure(f"the shader declares a sampler that {'compares' if compares else 'does not compare'}")
    return sampler


def check_overload(texture: Texture, overload: str) -> None:
    if (overload in GPU_FORMATS) == texture.format.endswith("int"):
        raise Failure(f"a texture of {texture.format} is accessed as {overload}")


def result(overload: str, texture: Texture, texel: Texel) -> list[int]:
    check_overload(texture, overload)
    form = GPU_FORMATS.get(overload)
    return [form.encode(value) if form else int(value) & mask(width(overload)) for value in texel] + [1]


def number(overload: str, texture: Texture, bits: int) -> float:
    check_overload(texture, overload)
    if form := GPU_FORMATS.get(overload):
        return form.decode(bits)
    return signed(bits, width(overload)) if texture.format == "sint" else bits


def offset(operand: int, bits: int) -> int:
    """The hardware reads only the low bits."""
    return 0 if operand == ABSENT else signed(operand & mask(bits), bits)


def place(texture: Texture, level: int, coordinates: Sequence[int]) -> Place:
    return (level, *(at & mask(32) for at in coordinates[: len(texture.size)]))


def load(overload: str, handle: TextureHandle, level: int, *operands: int) -> list[int]:
    texture = handle.texture
    level = 0 if handle.is_writable and not texture.shape.is_multisampled else level
    coordinates = [at + offset(step, 4) for at, step in zip(operands[:3], operands[3:], strict=True)]
    return result(overload, texture, texture.read(place(texture, level, coordinates)))


def store(overload: str, handle: TextureHandle, *operands: int) -> None:
    texture, (lanes, *sample) = handle.texture, operands[7:]
    if lanes != 15 or not handle.is_writable:
        raise Failure("a store to a texture must write all four channels of a writable one")
    texture.write(place(texture, sum(sample), operands), [number(overload, texture, it) for it in operands[3:7]])


def update(overload: str, handle: TextureHandle, coordinates: Sequence[int], change: Callable[[int], int]) -> int:
    """An atomic operation."""
    texture, at = handle.texture, place(handle.texture, 0, coordinates)
    old = result(overload, texture, texture.read(at))[0]
    texture.write(at, [number(overload, texture, change(old))])
    return old


def dimensions(handle: TextureHandle, level: int) -> list[int]:
    texture = handle.texture
    size = texture.size_at(level) if texture.shape.is_multisampled or level < texture.levels else [0]
    if texture.shape.is_cube:
        size = size[:2] + [size[-1] // FACES] * texture.shape.is_array
    return [*[*size, ABSENT, ABSENT][:3], texture.levels]


def lookup(
    handle: TextureHandle, sampler: Sampler, position: Sequence[int], offsets: list[int], compares: bool | None
) -> Lookup:
    if handle.is_writable or compares not in (None, sampler.comparison is not None):
        raise Failure("a sample needs a read-only texture, and a sampler of its own kind")
    return Lookup(handle.texture, sampler, list(map(FLOAT.decode, position)), offsets)


def implicit_level(at: Lookup, quad: Quad) -> float:
    origin, right, below = ([FLOAT.decode(it) for it in operands[2:5]] for operands in quad.operands[:3])
    axes = at.texture.shape.axes
    steps = ([end[n] - origin[n] if n < axes else 0 for n in range(3)] for end in (right, below))
    return at.level_of_detail(*steps)


def sample(code: int, overload: str, *operands: Any) -> list[int]:
    quad, (handle, sampler, *rest) = operands[0], operands[code in DERIVATIVE_OPS :]
    at = lookup(handle, sampler, rest[:4], [offset(it, 4) for it in rest[4:7]], code in (64, 65))
    extra = [0.0 if it == ABSENT else FLOAT.decode(it) for it in rest[7:]]
    levels: dict[int, Callable[[], float]] = {
        60: lambda: max(implicit_level(at, quad), extra[0]),
        61: lambda: max(implicit_level(at, quad) + extra[0], extra[1]),
        62: lambda: extra[0],
        63: lambda: max(at.level_of_detail(extra[:3], extra[3:6]), extra[6]),
        64: lambda: max(implicit_level(at, quad), extra[1]),
        65: lambda: 0,
    }
    if code not in (64, 65):
        return result(overload, at.texture, at.sample(levels[code](), None))
    return result(overload, at.texture, at.sample(levels[code](), extra[0]))[:1] + [garbage(width(overload))] * 3 + [1]


def gather(overload: str, handle: TextureHandle, sampler: Sampler, *operands: int) -> list[int]:
    channel, *reference = operands[6:]
    at = lookup(handle, sampler, operands[:4], [offset(it, 6) for it in operands[4:6]], bool(reference))
    return result(overload, at.texture, at.gather(channel, FLOAT.decode(reference[0]) if reference else None))


def level_of_detail(quad: Quad, handle: TextureHandle, sampler: Sampler, *operands: int) -> int:
    at = lookup(handle, sampler, [*operands[:3], 0], [], None)
    level = implicit_level(at, quad)
    return FLOAT.encode(at.clamp(level) if operands[3] else level)


def derivative(code: int, overload: str, quad: Quad, _own: int) -> int:
    step = 1 if code in (83, 85) else 2
    first = quad.lane & ~step if code in (85, 86) else 0
    return GPU_FORMATS[overload].lift(lambda a, b: a - b)(quad.operands[first + step][0], quad.operands[first][0])


def texture_op(code: int, overload: str) -> Callable[..., object] | None:
    overloaded: dict[int, Callable[..., object]] = {66: load, 67: store, 225: store, 73: gather, 74: gather}
    overloaded |= {it: partial(sample, it) for it in range(60, 66)}
    overloaded |= {it: partial(derivative, it) for it in range(83, 87)}
    return partial(overloaded[code], overload) if code in overloaded else {81: level_of_detail}.get(code)
