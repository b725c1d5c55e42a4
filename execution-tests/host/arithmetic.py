"""The DXIL ops that only compute, by opcode."""

import math
from collections.abc import Callable
from functools import partial

from .numbers import GPU_FORMATS, HALF, Format, Real, divide, fused, mask, signed, truncate_to_half, width

Ops = dict[int, Callable[..., object]]


def total(function: Callable[[float], float], is_odd: bool = False) -> Callable[[float], float]:
    """Gives C's answers where Python raises."""

    def call(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return -math.inf if x == 0 else math.nan
        except OverflowError:
            return math.copysign(math.inf, x if is_odd else 1)

    return call


def integral(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


# Direct3D leaves the order of the two zeros open, so these do not order them.
def least(a: float, b: float) -> float:
    return b if b < a or math.isnan(a) else a


def greatest(a: float, b: float) -> float:
    return b if b > a or math.isnan(a) else a


FUNCTIONS: dict[int, Callable[..., Real]] = {
    7: lambda x: least(1.0, greatest(0.0, x)),
    12: total(math.cos),
    13: total(math.sin),
    14: total(math.tan),
    15: total(math.acos),
    16: total(math.asin),
    17: math.atan,
    18: total(math.cosh),
    19: total(math.sinh, is_odd=True),
    20: math.tanh,
    21: total(math.exp2),
    22: lambda x: x - integral(math.floor)(x),
    23: total(math.log2),
    24: total(math.sqrt),
    25: lambda x: divide(1.0, total(math.sqrt)(x)),
    26: integral(round),
    27: integral(math.floor),
    28: integral(math.ceil),
    29: integral(math.trunc),
    35: greatest,
    36: least,
    47: fused,
}


def float_ops(form: Format) -> Ops:
    add, multiply = form.lift(lambda a, b: a + b), form.lift(lambda a, b: a * b)

    def dot(*lanes: int) -> int:
        result, *products = map(multiply, lanes, lanes[len(lanes) // 2 :])
        for product in products:
            result = add(result, product)
        return result

    return {code: form.lift(function) for code, function in FUNCTIONS.items()} | {
        6: lambda x: x & ~form.sign,
        8: lambda x: x & ~form.sign > form.infinity,
        9: lambda x: x & ~form.sign == form.infinity,
        10: lambda x: x & ~form.sign < form.infinity,
        11: lambda x: 1 << form.fraction <= x & ~form.sign < form.infinity,
        46: lambda a, b, c: add(multiply(a, b), c),
        54: dot,
        55: dot,
        56: dot,
        101: lambda low, high: high << 32 | low,
        102: lambda x: (x & mask(32), x >> 32),
        162: lambda sum_, *halves: add(sum_, dot(*(form.encode(HALF.decode(x)) for x in halves))),
    }


def integer_ops(bits: int) -> Ops:
    ones = mask(bits)

    def leading_zeros(x: int) -> int:
        return bits - x.bit_length() if x else mask(32)

    def dot_bytes(extend: Callable[[int], int], sum_: int, a: int, b: int) -> int:
        return sum_ + sum(extend(a >> at & 255) * extend(b >> at & 255) for at in (0, 8, 16, 24)) & ones

    return {
        30: lambda x: int(f"{x:0{bits}b}"[::-1], 2),
        31: int.bit_count,
        32: lambda x: (x & -x).bit_length() - 1 & mask(32),
        33: leading_zeros,
        34: lambda x: leading_zeros(x ^ ones if signed(x, bits) < 0 else x),
        37: lambda a, b: max(signed(a, bits), signed(b, bits)) & ones,
        38: lambda a, b: min(signed(a, bits), signed(b, bits)) & ones,
        39: max,
        40: min,
        41: lambda a, b: divmod(signed(a, bits) * signed(b, bits) & mask(2 * bits), 1 << bits),
        42: lambda a, b: divmod(a * b, 1 << bits),
        44: lambda a, b: (a + b & ones, a + b > ones),
        45: lambda a, b: (a - b & ones, a < b),
        48: lambda a, b, c: a * b + c & ones,
        49: lambda a, b, c: a * b + c & ones,
        163: partial(dot_bytes, lambda x: signed(x, 8)),
        164: partial(dot_bytes, int),
    }


def arithmetic_op(code: int, overload: str) -> Callable[..., object] | None:
    if not overload:
        single = GPU_FORMATS["float"]
        return {
            130: lambda x: truncate_to_half(single.decode(x)),
            131: lambda x: single.encode(HALF.decode(x & 0xFFFF)),
        }.get(code)
    form = GPU_FORMATS.get(overload)
    return (float_ops(form) if form else integer_ops(width(overload))).get(code)
