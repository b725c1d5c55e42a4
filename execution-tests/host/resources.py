"""Buffers, and the DXIL ops that reach them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from .formats import Channel
from .numbers import garbage, mask, signed, width
from .program import STRIDE_TAG, Program, tags
from .tools import Failure

CLASSES = "tub"
TYPED, STRUCTURED = 10, 12
ATOMIC_CODES = ["add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg"]
WRITING_OPS = {69, 70, 78, 79, 140}
# The place of `globallycoherent` in a UAV's record, and in the first word of a handle's properties.
COHERENT_FIELD, COHERENT_BIT = 7, 14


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


def register_name(class_: str, register: int, space: int) -> str:
    return f"{class_}{register}" + (f",space{space}" if space else "")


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


def atomic(size: int, handle: Handle, code: int, index: int, offset: int, _z: int, value: int) -> int:
    (place,) = handle.places("atomic", size, index, offset, 1, size)
    old = handle.read(place)
    handle.write(place, atomic_result(ATOMIC_CODES[code], 8 * size, old, value))
    return old


def exchange(size: int, handle: Handle, index: int, offset: int, _z: int, expected: int, new: int) -> int:
    (place,) = handle.places("atomic", size, index, offset, 1, size)
    old = handle.read(place)
    handle.write(place, new if old == expected else old)
    return old


def update_counter(handle: Handle, step: int) -> int:
    old = handle.buffer.counter
    handle.buffer.counter = old + signed(step, 8) & mask(32)
    return old if step == 1 else handle.buffer.counter


def annotate(handle: Handle, properties: list[int]) -> Handle:
    """Some drivers believe the properties and others the record, so they must agree."""
    flags, stride = properties
    if bool(flags >> COHERENT_BIT & 1) != handle.is_coherent:
        raise Failure("a handle's properties and its record disagree on `globallycoherent`")
    if handle.kind == STRUCTURED and stride != handle.stride:
        raise Failure(f"a handle's properties give the stride {stride}, and its record {handle.stride}")
    return handle


class Resources:
    def __init__(self, program: Program, bindings: Bindings) -> None:
        self.records, self.bindings = program.resources, bindings

    def handle(self, class_: int, register: int, is_meant: Callable[[list[Any]], bool]) -> Handle:
        record = next(filter(is_meant, self.records[class_] or []), None)
        if record is None:
            raise Failure(f"the handle for {CLASSES[class_]}{register} has no record")
        space, first, count = (number & mask(32) for number in record[3:6])
        if not first <= register < first + count:
            raise Failure(f"register {register} is outside its range")
        buffer = self.bindings.get(register_name(CLASSES[class_], register, space), Buffer(bytearray()))
        kind = 0 if CLASSES[class_] == "b" else record[6]
        buffer.is_coherent = CLASSES[class_] == "u" and bool(record[COHERENT_FIELD])
        stride = tags(record[-1])[STRIDE_TAG] if kind == STRUCTURED else buffer.texel
        return Handle(buffer, kind, stride, buffer.is_coherent)

    def from_record(self, class_: int, number: int, register: int, _non_uniform: int) -> Handle:
        return self.handle(class_, register, lambda record: record[0] == number)

    def from_binding(self, binding: list[int], register: int, _non_uniform: int) -> Handle:
        first, _, space, class_ = binding or [0] * 4
        return self.handle(class_, register, lambda record: [n & mask(32) for n in record[3:5]] == [space, first])

    def from_symbol(self, resource: tuple[str, int]) -> Handle:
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
            72: lambda h, _: [len(h.buffer.data) // (h.stride if h.kind in (TYPED, STRUCTURED) else 1)] * 4,
            160: self.from_symbol,
            216: annotate,
            217: self.from_binding,
        }
        return partial(sized[code], width(overload) // 8) if code in sized else plain.get(code)
