"""Formats of typed buffers that keep less than the 32 bits that a shader stores."""

from collections.abc import Callable
from typing import NamedTuple

from .numbers import FLOAT


class Channel(NamedTuple):
    size: int
    narrow: Callable[[int], int]
    widen: Callable[[int], int]


def to_unorm8(bits: int) -> int:
    value = FLOAT.decode(bits)
    return int(min(value, 1) * 255 + 0.5) if value > 0 else 0


UNORM8 = Channel(1, to_unorm8, lambda byte: FLOAT.encode(byte / 255))
UINT8 = Channel(1, lambda word: min(word, 255), lambda byte: byte)
