"""The DXIL ops in which the lanes of a wave take part together."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from .arithmetic import greatest, least
from .numbers import GPU_FORMATS, garbage, mask, signed, width
from .textures import DERIVATIVE_OPS, Quad
from .tools import Failure

WAVE_OPS = {110, *range(113, 124), 135, 136}
# Not an op of DXIL: the lanes wait for each other before the next turn of a loop.
END_OF_TURN = -1
# Nor is this: the lanes compare the index of a handle that is not marked as non-uniform.
SAME_INDEX = -2


def fold(overload: str, values: list[int], operation: int, is_unsigned: int) -> int:
    """The sum, product, minimum or maximum."""
    combine: Callable[..., Any] = [operator.add, operator.mul, least, greatest][operation]
    if form := GPU_FORMATS.get(overload):
        return reduce(form.lift(combine), values or [form.encode(operation)])
    bits = width(overload)
    numbers = [value if is_unsigned else signed(value, bits) for value in values]
    return reduce(combine, numbers or [operation]) & mask(bits)


def wave_result(code: int, overload: str, lanes: dict[int, tuple[int, ...]], lane: int) -> object:
    """What one lane gets, given the operands of every active lane in rising order."""
    if code in (110, END_OF_TURN):
        return lane == min(lanes)
    if code == SAME_INDEX:
        if len(set(lanes.values())) > 1:
            raise Failure("the lanes of a wave choose different resources, with an index that is not marked so")
        return None
    if code in DERIVATIVE_OPS:
        quad = range(lane & ~3, (lane | 3) + 1)
        if not all(other in lanes for other in quad):
            raise Failure("a derivative is taken where the threads of a quad have parted")
        return Quad([lanes[other] for other in quad], lane & 3)
    values = {index: operands[0] for index, operands in lanes.items()}
    every, earlier = list(values.values()), [value for index, value in values.items() if index < lane]
    options = lanes[lane][1:]

    def read(source: int) -> int:
        return values.get(source, garbage(width(overload)))

    results: dict[int, Callable[[], object]] = {
        113: lambda: any(every),
        114: lambda: all(every),
        115: lambda: len(set(every)) == 1,
        116: lambda: [sum(bit << at for at, bit in values.items()) >> 32 * n & mask(32) for n in range(4)],
        117: lambda: read(options[0]),
        118: lambda: every[0],
        119: lambda: fold(overload, every, *options),
        120: lambda: reduce([operator.and_, operator.or_, operator.xor][options[0]], every),
        121: lambda: fold(overload, earlier, *options),
        122: lambda: read(lane & ~3 | options[0]),
        123: lambda: read(lane ^ options[0] + 1),
        135: lambda: sum(every),
        136: lambda: sum(earlier),
    }
    return results[code]()
