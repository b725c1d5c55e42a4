"""Handles and buffers, and the DXIL ops that reach them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from . import textures
from .formats import Channel
from .images import Sampler, Shape, Texture
from .numbers import garbage, mask, signed, width
from .program import STRIDE_TAG, Program, tags
from .textures import TextureHandle, view_sampler, view_texture
from .tools import Failure

CLASSES = "tubs"
TYPED, STRUCTURED, SAMPLER = 10, 12, 14
COMPONENT_TYPE_TAG = 0
ATOMIC_CODES = ["add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg"]
WRITING_OPS = {67, 69, 70, 78, 79, 140, 225}
# The place of `globallycoherent` in a UAV's record, and in the first word of a handle's properties.
COHERENT_FIELD, COHERENT_BIT = 7, 14
WRITABLE_BIT, COMPARES_BIT = 12, 15


class Access(NamedTuple):
    """One op that reached a buffer."""

    kind: str
    start: int
    size: int


@dataclass
class Buffer:
    data: bytearray
    # The bytes of an element of a typed buffer, and its channels if they are narrow. Only its view knows them.
    texel: int = 4
    channel: Channel | None = None
    counter: int = 0
    # What the shader did: each `load`, `store` and `atomic`, and whether it declared the buffer `globallycoherent`.
    log: list[Access] = field(default_factory=list, compare=False)
    is_coherent: bool = field(default=False, compare=False)


# The keys are registers as HLSL writes them: `t0`, `u3`, `b1`, or `u3,space2`.
Bindings = Mapping[str, Buffer]
# Also `s0`, and the places in the two heaps: `resources[3]` and `samplers[3]`.
Views = Mapping[str, Buffer | Texture | Sampler]


def register_name(class_: str, register: int, space: int) -> str:
    return f"{class_}{register:d}" + (f",space{space}" if space else "")


def atomic_result(operation: str, bits: int, old: int, value: int) -> int:
    if operation in ("min", "max"):
        return (min if operation == "min" else max)(old, value, key=lambda x: signed(x, bits))
    results = {"add": old + value, "and": old & value, "or": old | value, "xor": old ^ value}
    results |= {"umin": min(old, value), "umax": max(old, value), "xchg": value}
    return results[operation] & mask(bits)


class Handle(NamedTuple):
    buffer: Buffer
    kind: int
    stride: int
    is_coherent: bool

    def places(self, kind: str, size: int, index: int, offset: int, count: int, align: int = 0) -> list[slice | None]:
        """Logs an access, and gives where each component lies. Those outside the buffer lie nowhere."""
        start, end = index, len(self.buffer.data)
        if self.kind == TYPED:
            size = self.buffer.channel.size if self.buffer.channel else size
            start, end = index * self.stride, min(end, (index + 1) * self.stride)
        elif self.kind == STRUCTURED:
            start = index * self.stride + offset
            if offset + count * size > self.stride:
                raise Failure(f"an access of {count * size} bytes at offset {offset} passes the stride {self.stride}")
        if start % min(size, 4):
            raise Failure(f"an access of {size} bytes at the unaligned address {start}")
        if align and start % align:
            raise Failure(f"an access at the address {start} claims an alignment of {align}")
        self.buffer.log.append(Access(kind, start, self.stride if self.kind == TYPED else count * size))
        starts = range(start, start + count * size, size)
        return [slice(at, at + size) if at + size <= end else None for at in starts]

    def read(self, place: slice | None) -> int:
        value = int.from_bytes(self.buffer.data[place], "little") if place else 0
        return self.buffer.channel.widen(value) if self.buffer.channel else value

    def write(self, place: slice | None, value: int) -> None:
        if place:
            value = self.buffer.channel.narrow(value) if self.buffer.channel else value
            self.buffer.data[place] = value.to_bytes(place.stop - place.start, "little")


def load(size: int, handle: Handle, index: int, offset: int, lanes: int | None = None, align: int = 0) -> list[int]:
    if lanes is None:
        # `bufferLoad` has no mask, so it reads as much as the element has left.
        lanes = mask(max(1, min(4, (handle.stride - offset) // size)) if handle.kind == STRUCTURED else 4)
    places = handle.places("load", size, index, offset, lanes.bit_length(), align)
    return [handle.read(places[lane]) if lanes >> lane & 1 else garbage(8 * size) for lane in range(4)] + [1]


def store(size: int, handle: Handle, index: int, offset: int, *operands: int) -> None:
    values, (lanes, *align) = operands[:4], operands[4:]
    for lane, place in enumerate(handle.places("store", size, index, offset, lanes.bit_length(), *align)):
        if lanes >> lane & 1:
            handle.write(place, values[lane])


def load_row(size: int, handle: Handle, row: int) -> list[int]:
    return [handle.read(place) for place in handle.places("load", size, 16 * row, 0, 16 // size)]


def update(size: int, handle: Handle | TextureHandle, at: tuple[int, ...], change: Callable[[int], int]) -> int:
    if isinstance(handle, TextureHandle):
        return textures.update(f"i{8 * size}", handle, at, change)
    (place,) = handle.places("atomic", size, at[0], at[1], 1, size)
    old = handle.read(place)
    handle.write(place, change(old))
    return old


def atomic(size: int, handle: Handle | TextureHandle, code: int, *operands: int) -> int:
    return update(size, handle, operands[:3], lambda old: atomic_result(ATOMIC_CODES[code], 8 * size, old, operands[3]))


def exchange(size: int, handle: Handle | TextureHandle, *operands: int) -> int:
    expected, new = operands[3:]
    return update(size, handle, operands[:3], lambda old: new if old == expected else old)


def dimensions(handle: Handle | TextureHandle, level: int) -> list[int]:
    if isinstance(handle, TextureHandle):
        return textures.dimensions(handle, level)
    return [len(handle.buffer.data) // (handle.stride if handle.kind in (TYPED, STRUCTURED) else 1)] * 4


def update_counter(handle: Handle, step: int) -> int:
    old = handle.buffer.counter
    handle.buffer.counter = old + signed(step, 8) & mask(32)
    return old if step == 1 else handle.buffer.counter


AnyHandle = Handle | TextureHandle | Sampler


def is_texture(kind: int) -> bool:
    return Shape.LINE <= kind <= Shape.CUBES


def annotate(handle: AnyHandle | Buffer | Texture, properties: list[int]) -> AnyHandle:
    """Some drivers believe the properties and others the record, so they must agree. A heap has no records."""
    flags, stride = properties
    kind = flags & 255
    if kind == SAMPLER:
        return view_sampler(handle, bool(flags >> COMPARES_BIT & 1))
    if is_texture(kind):
        texture = handle.texture if isinstance(handle, TextureHandle) else handle
        return view_texture(texture, bool(flags >> WRITABLE_BIT & 1), kind, properties[1] & 255)
    if isinstance(handle, Buffer):
        handle.is_coherent = bool(flags >> COHERENT_BIT & 1)
        return Handle(handle, kind, stride if kind == STRUCTURED else handle.texel, handle.is_coherent)
    if not isinstance(handle, Handle):
        raise Failure("a handle's properties are a buffer's, and it is none")
    if bool(flags >> COHERENT_BIT & 1) != handle.is_coherent:
        raise Failure("a handle's properties and its record disagree on `globallycoherent`")
    if handle.kind == STRUCTURED and stride != handle.stride:
        raise Failure(f"a handle's properties give the stride {stride}, and its record {handle.stride}")
    return handle


class Resources:
    def __init__(self, program: Program, bindings: Views) -> None:
        self.records, self.bindings = program.resources, bindings

    def handle(self, class_: int, register: int, is_meant: Callable[[list[Any]], bool]) -> AnyHandle:
        record = next(filter(is_meant, self.records[class_] or []), None)
        if record is None:
            raise Failure(f"the handle for {CLASSES[class_]}{register} has no record")
        space, first, count = (number & mask(32) for number in record[3:6])
        if not first <= register < first + count:
            raise Failure(f"register {register} is outside its range")
        buffer = self.bindings.get(register_name(CLASSES[class_], register, space), Buffer(bytearray()))
        kind = 0 if CLASSES[class_] == "b" else record[6]
        if CLASSES[class_] == "s":
            return view_sampler(buffer, compares=record[6] == 1)
        if is_texture(kind):
            return view_texture(buffer, CLASSES[class_] == "u", kind, tags(record[-1])[COMPONENT_TYPE_TAG])
        if not isinstance(buffer, Buffer):
            raise Failure(f"the shader declares a buffer in {CLASSES[class_]}{register}, and none is bound")
        buffer.is_coherent = CLASSES[class_] == "u" and bool(record[COHERENT_FIELD])
        stride = tags(record[-1])[STRIDE_TAG] if kind == STRUCTURED else buffer.texel
        return Handle(buffer, kind, stride, buffer.is_coherent)

    def from_record(self, class_: int, number: int, register: int, _non_uniform: int) -> AnyHandle:
        return self.handle(class_, register, lambda record: record[0] == number)

    def from_binding(self, binding: list[int], register: int, _non_uniform: int) -> AnyHandle:
        first, _, space, class_ = binding or [0] * 4
        return self.handle(class_, register, lambda record: [n & mask(32) for n in record[3:5]] == [space, first])

    def from_heap(self, index: int, is_sampler: int, _non_uniform: int) -> Buffer | Texture | Sampler:
        name = f"{'samplers' if is_sampler else 'resources'}[{index:d}]"
        if name not in self.bindings:
            raise Failure(f"nothing is bound at {name}")
        return self.bindings[name]

    def from_symbol(self, resource: tuple[str, int]) -> AnyHandle:
        """A library names a resource by its global, and an index into that."""
        name, index = resource
        for class_, records in enumerate(self.records):
            for record in records or []:
                if record[1] == name:
                    return self.from_record(class_, record[0], (record[4] & mask(32)) + index, 0)
        raise Failure(f"the resource `{name}` has no record")

    def op(self, code: int, overload: str) -> Callable[..., object] | None:
        sized: dict[int, Callable[..., object]] = {59: load_row, 68: load, 69: store, 78: atomic}
        sized |= {79: exchange, 139: load, 140: store}
        plain: dict[int, Callable[..., object]] = {
            57: self.from_record,
            70: update_counter,
            71: lambda status: status,
            72: dimensions,
            160: self.from_symbol,
            216: annotate,
            217: self.from_binding,
            218: self.from_heap,
        }
        return partial(sized[code], width(overload) // 8) if code in sized else plain.get(code)
