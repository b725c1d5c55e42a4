"""The math functions of kernels: their bounds, arguments to try, and a way to compute them."""

import math
import struct
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from harness import scratch_folder
from host.dispatch import run_container
from host.resources import Buffer
from host.validation import compile_shader


class Type(NamedTuple):
    code: str
    precision: int
    # The exponent of the largest number. That of the least normal one is 1 minus this.
    most_exponent: int


TYPES = {"float": Type("f", 24, 127), "double": Type("d", 53, 1023)}


class Function(NamedTuple):
    name: str
    # OpenCL's, in units in the last place.
    bound: float
    # For each parameter, the name of its range in `draw`.
    ranges: str


def _each(names: str, bound: float, ranges: str) -> list[Function]:
    return [Function(name, bound, ranges) for name in names.split()]


FUNCTIONS = sorted(
    [
        *_each("sin cos", 4, "angle"),
        *_each("tan", 5, "angle"),
        *_each("sinpi cospi asinh", 4, "any"),
        *_each("atan atanpi tanh", 5, "any"),
        *_each("tanpi", 6, "any"),
        *_each("asin acos", 4, "unit"),
        *_each("asinpi acospi atanh", 5, "unit"),
        *_each("acosh", 4, "from-one"),
        *_each("atan2 atan2pi", 6, "any any"),
        *_each("exp exp2 exp10 expm1", 3, "exponent"),
        *_each("sinh cosh", 4, "exponent"),
        *_each("log log2 log10 sqrt", 3, "positive"),
        *_each("rsqrt", 2, "positive"),
        *_each("log1p", 2, "above-minus-one"),
        *_each("cbrt", 2, "any"),
        *_each("hypot", 4, "any any"),
        *_each("pow powr", 16, "positive exponent"),
        *_each("pown", 16, "any integer"),
        *_each("rootn", 16, "positive integer"),
        *_each("erf erfc", 16, "moderate"),
        *_each("tgamma", 16, "gamma"),
        *_each("lgamma", math.inf, "positive"),
    ]
)


# CUDA and HIP have these besides. They are held to the bound of `erf`.
CUDA_FUNCTIONS = [
    Function("erfcinv", 16, "below-two"),
    Function("erfcx", 16, "moderate-or-positive"),
    Function("erfinv", 16, "inside-unit"),
    Function("normcdf", 16, "deviations"),
    Function("normcdfinv", 16, "probability"),
]


def draw(random: Random, name: str, type_: Type) -> float:
    """Half of the numbers are of ordinary size, and half spread over all exponents."""
    is_ordinary, most = random.random() < 0.5, type_.most_exponent
    sign = random.choice([-1, 1])
    positive = random.uniform(0.001, 10) if is_ordinary else 2 ** random.uniform(2 - most, most)
    fraction = random.random() if is_ordinary else 2 ** random.uniform(-30, 0)
    tail = max(min(positive, 1 / positive), 2.0 ** (2 - most))
    probability = random.choice([fraction, 1 - fraction, tail]) * 0.9999999
    return {
        "any": sign * positive,
        # Reducing an angle loses most bits beside a multiple of a quarter turn.
        "angle": sign * random.choice([positive, positive, round(2 ** random.uniform(0, 24)) * math.pi / 2]),
        "positive": positive,
        "from-one": 1 + positive,
        "unit": sign * fraction * 0.9999999,
        "above-minus-one": positive if sign > 0 else -fraction * 0.9999999,
        "exponent": sign * fraction * random.choice([4, most]),
        "moderate": sign * fraction * math.sqrt(most),
        "gamma": sign * random.choice([fraction * (40 if most < 200 else 180), min(positive, 11.5)]),
        "integer": random.randint(1, 20),
        "probability": probability,
        "below-two": 2 * probability,
        "inside-unit": sign * probability,
        "deviations": sign * fraction * math.sqrt(1.5 * most),
        "moderate-or-positive": random.choice([sign * fraction * math.sqrt(most), positive]),
    }[name]


def samples(function: Function, type_: str, count: int) -> list[tuple[float, ...]]:
    random, form = Random(function.name), TYPES[type_]

    def argument(name: str) -> float:
        return float(struct.unpack(form.code, struct.pack(form.code, draw(random, name, form)))[0])

    return [tuple(map(argument, function.ranges.split())) for _ in range(count)]


def is_cudas(function: Function) -> bool:
    return any(function.name == it.name for it in CUDA_FUNCTIONS)


def source(function: Function, type_: str) -> str:
    if is_cudas(function):
        body = f"out[blockIdx.x] = {function.name}(in[blockIdx.x]);"
        return f"__global__ void {function.name}_{type_}({type_} *in, {type_} *out) {{ {body} }}\n"
    ranges = function.ranges.split()
    arguments = [f"{'(int)' * (name == 'integer')}in[{len(ranges)} * i + {at}]" for at, name in enumerate(ranges)]
    body = f"uint i = get_global_id(0); out[i] = {function.name}({', '.join(arguments)});"
    return f"kernel void {function.name}_{type_}(global {type_} *in, global {type_} *out) {{ {body} }}\n"


def compute(function: Function, type_: str, rows: Sequence[Sequence[float]]) -> list[float]:
    code, numbers = TYPES[type_].code, [number for row in rows for number in row]
    given = Buffer(bytearray(struct.pack(f"<{len(numbers)}{code}", *numbers)))
    out = Buffer(bytearray(struct.calcsize(code) * len(rows)))
    with scratch_folder() as folder:
        path = folder / ("math.cu" if is_cudas(function) else "math.cl")
        path.write_text(source(function, type_))
        container = compile_shader(path, "-T", "cs_6_6", "--threads", "1")
        run_container(container, {"u0": given, "u1": out}, (len(rows), 1, 1))
    return list(struct.unpack(f"<{len(rows)}{code}", out.data))


def error_in_ulps(type_: str, exact: Any, found: float) -> float:
    """A result below the normal numbers may be flushed to zero, and a pole has no error."""
    _, precision, most = TYPES[type_]
    if exact != exact or (abs(exact) < 2.0 ** (1 - most) and abs(found) <= 2.0 ** (1 - most)):
        return 0
    if abs(exact) / 2 >= 2.0**most:
        return 0 if found == math.copysign(math.inf, exact) else math.inf
    if not math.isfinite(found):
        return math.inf
    exponent = max(math.frexp(float(exact))[1], 2 - most)
    return float(abs(exact - found) / 2.0 ** (exponent - precision))
