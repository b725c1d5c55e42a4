"""Buffers, and the DXIL ops that reach them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from .container import STRIDE_TAG, Program, tags
from .numbers import garbage, mask, signed, width
from .tools import Failure

CLASSES = "tub"
TYPED, STRUCTURED = 10, 12
ATOMIC_CODES = ["add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg"]
WRITING_OPS = {69, 70, 78, 79, 140}


@dataclass
class Buffer:
    data: bytearray
    # The bytes of an element of a typed buffer, which only its view knows.
    texel: int = 4
    counter: int = 0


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

    def places(self, size: int, index: int, offset: int, count: int = 4) -> list[slice | None]:
        """Where each component of an access lies. Those outside the buffer or the element lie nowhere."""
        start, end = index, len(self.buffer.data)
        if self.kind in (TYPED, STRUCTURED):
            start = index * self.stride + (offset if self.kind == STRUCTURED else 0)
            end = min(end, (index + 1) * self.stride)
        if start % min(size, 4):
            raise Failure(f"an access of {size} bytes at the unaligned address {start}")
        starts = range(start, start + count * size, size)
        return [slice(at, at + size) if at + size <= end else None for at in starts]

    def read(self, place: slice | None) -> int:
        return int.from_bytes(self.buffer.data[place], "little") if place else 0

    def write(self, place: slice | None, value: int) -> None:
        if place:
            self.buffer.data[place] = value.to_bytes(place.stop - place.start, "little")


def load(size: int, handle: Handle, index: int, offset: int, lanes: int = 15, _align: int = 0) -> list[int]:
    places = enumerate(handle.places(size, index, offset))
    return [handle.read(place) if lanes >> lane & 1 else garbage(8 * size) for lane, place in places] + [1]


def store(size: int, handle: Handle, index: int, offset: int, *values_and_mask: int) -> None:
    for lane, place in enumerate(handle.places(size, index, offset)):
        if values_and_mask[4] >> lane & 1:
            handle.write(place, values_and_mask[lane])


def load_row(size: int, handle: Handle, row: int) -> list[int]:
    return [handle.read(place) for place in handle.places(size, 16 * row, 0, 16 // size)]


def atomic(size: int, handle: Handle, code: int, index: int, offset: int, _z: int, value: int) -> int:
    place = handle.places(size, index, offset)[0]
    old = handle.read(place)
    handle.write(place, atomic_result(ATOMIC_CODES[code], 8 * size, old, value))
    return old


def exchange(size: int, handle: Handle, index: int, offset: int, _z: int, expected: int, new: int) -> int:
    place = handle.places(size, index, offset)[0]
    old = handle.read(place)
    handle.write(place, new if old == expected else old)
    return old


def update_counter(handle: Handle, step: int) -> int:
    old = handle.buffer.counter
    handle.buffer.counter = old + signed(step, 8) & mask(32)
    return old if step == 1 else handle.buffer.counter


class Resources:
    def __init__(self, program: Program, bindings: Bindings) -> None:
        self.records, self.bindings = program.resources, bindings

    def handle(self, class_: int, register: int, is_meant: Callable[[list[Any]], bool]) -> Handle:
        record = next(filter(is_meant, self.records[class_] or []))
        space, first, count = (number & mask(32) for number in record[3:6])
        if not first <= register < first + count:
            raise Failure(f"register {register} is outside its range")
        buffer = self.bindings.get(register_name(CLASSES[class_], register, space), Buffer(bytearray()))
        kind = 0 if CLASSES[class_] == "b" else record[6]
        return Handle(buffer, kind, tags(record[-1])[STRIDE_TAG] if kind == STRUCTURED else buffer.texel)

    def from_record(self, class_: int, number: int, register: int, _non_uniform: int) -> Handle:
        return self.handle(class_, register, lambda record: record[0] == number)

    def from_binding(self, binding: list[int], register: int, _non_uniform: int) -> Handle:
        first, _, space, class_ = binding or [0] * 4
        return self.handle(class_, register, lambda record: [n & mask(32) for n in record[3:5]] == [space, first])

    def op(self, code: int, overload: str) -> Callable[..., object] | None:
        sized: dict[int, Callable[..., object]] = {59: load_row, 68: load, 69: store, 78: atomic}
        sized |= {79: exchange, 139: load, 140: store}
        plain: dict[int, Callable[..., object]] = {
            57: self.from_record,
            70: update_counter,
            71: lambda status: status,
            72: lambda h, _: [len(h.buffer.data) // (h.stride if h.kind in (TYPED, STRUCTURED) else 1)] * 4,
            216: lambda handle, _properties: handle,
            217: self.from_binding,
        }
        return partial(sized[code], width(overload) // 8) if code in sized else plain.get(code)
