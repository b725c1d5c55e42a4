"""Every value is held as its bits, in an unsigned integer, so that NaN payloads survive."""

import math
from collections.abc import Callable
from fractions import Fraction

Real = float | int | Fraction


def mask(bits: int) -> int:
    return (1 << bits) - 1


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def garbage(bits: int) -> int:
    """What an undefined value reads as. Zero would hide too many mistakes."""
    return 0xDEADBEEF_BAADF00D & mask(bits)


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


class Format:
    """A binary floating-point format of IEEE 754."""

    def __init__(self, bits: int, fraction: int, flushes: bool = False) -> None:
        self.bits, self.fraction, self.flushes = bits, fraction, flushes
        self.sign = 1 << bits - 1
        self.infinity = self.sign - (1 << fraction)
        self.nan = self.infinity | 1 << fraction - 1
        self.least_exponent = 2 - (1 << bits - fraction - 2)

    def is_denormal(self, bits: int) -> bool:
        return 0 < bits & ~self.sign < 1 << self.fraction

    def decode(self, bits: int) -> float:
        magnitude = bits & ~self.sign
        exponent, digits = divmod(magnitude, 1 << self.fraction)
        if magnitude >= self.infinity:
            value = math.nan if digits else math.inf
        elif exponent:
            value = math.ldexp(digits | 1 << self.fraction, exponent - 1 + self.least_exponent - self.fraction)
        else:
            value = 0.0 if self.flushes else math.ldexp(digits, self.least_exponent - self.fraction)
        return -value if bits & self.sign else value

    def encode(self, value: Real, rounding: Callable[[Real], int] = round) -> int:
        scaled: Real
        if isinstance(value, float):
            if math.isnan(value):
                return self.nan
            sign = self.sign if math.copysign(1, value) < 0 else 0
            if value == 0 or math.isinf(value):
                return sign | (self.infinity if value else 0)
            exponent = max(math.frexp(value)[1] - 1, self.least_exponent)
            scaled = math.ldexp(abs(value), self.fraction - exponent)
        elif value == 0:
            return 0
        else:
            sign, exact = self.sign if value < 0 else 0, abs(Fraction(value))
            exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
            exponent = max(exponent - (exact < Fraction(2) ** exponent), self.least_exponent)
            scaled = exact * Fraction(2) ** (self.fraction - exponent)
        magnitude = min((exponent - self.least_exponent << self.fraction) + rounding(scaled), self.infinity)
        return sign | (0 if self.flushes and self.is_denormal(magnitude) else magnitude)

    def lift(self, function: Callable[..., Real]) -> Callable[..., int]:
        """Turns a function of numbers into one of bits, which rounds once."""
        return lambda *operands: self.encode(function(*map(self.decode, operands)))


HALF, BFLOAT, FLOAT, DOUBLE = Format(16, 10), Format(16, 7), Format(32, 23), Format(64, 52)
FORMATS = {"half": HALF, "bfloat": BFLOAT, "float": FLOAT, "double": DOUBLE}
# Direct3D lets hardware flush the denormals of `float`, so right code cannot rely on them.
GPU_FORMATS = {"half": HALF, "float": Format(32, 23, flushes=True), "double": DOUBLE}


def truncate_to_half(value: Real) -> int:
    """Direct3D's conversions to `half` round toward zero, so no finite number becomes infinite."""
    return HALF.encode(max(-65504.0, min(value, 65504.0)) if math.isfinite(value) else value, int)


def width(scalar: str) -> int:
    """The bits of an integer or floating-point type."""
    return FORMATS[scalar].bits if scalar in FORMATS else int(scalar[1:])


def fused(a: float, b: float, c: float) -> Real:
    if math.isfinite(a) and math.isfinite(b):
        return (Fraction(a) * Fraction(b) + Fraction(c) or a * b + c) if math.isfinite(c) else c
    return a * b + c
