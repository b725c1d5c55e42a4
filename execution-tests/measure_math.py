#!/usr/bin/env python3
"""Measures the errors of a kernel's math functions, and prints the figures of docs/kernels.md.

Each function is compiled from OpenCL C or CUDA, and its container is run on the host. The
reference is mpmath with 200 bits, so this needs `pip install mpmath`. The status is 1 if a bound is exceeded.
"""

import argparse
import math
import sys
from collections.abc import Callable
from typing import Any

import mpmath  # type: ignore

from math_functions import CUDA_FUNCTIONS, FUNCTIONS, TYPES, Function, compute, error_in_ulps, samples


def in_half_turns(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: function(*arguments) / mpmath.pi


def real_root(x: Any, n: int) -> Any:
    return mpmath.sign(x) * mpmath.root(abs(x), n)


def erfcinv(y: Any) -> Any:
    if y > 1e-20:
        return mpmath.erfinv(1 - y)
    return mpmath.findroot(lambda x: mpmath.log(mpmath.erfc(x) / y), mpmath.sqrt(-mpmath.log(y)))


def erfcx(x: Any) -> Any:
    """For a huge argument, the series' next term is far below a double's precision."""
    return mpmath.exp(x * x) * mpmath.erfc(x) if x < 1e15 else 1 / (x * mpmath.sqrt(mpmath.pi))


REFERENCES: dict[str, Callable[..., Any]] = {
    "acospi": in_half_turns(mpmath.acos),
    "asinpi": in_half_turns(mpmath.asin),
    "atanpi": in_half_turns(mpmath.atan),
    "atan2pi": in_half_turns(mpmath.atan2),
    "cbrt": lambda x: real_root(x, 3),
    "erfcinv": erfcinv,
    "erfcx": erfcx,
    "exp2": lambda x: mpmath.power(2, x),
    "exp10": lambda x: mpmath.power(10, x),
    "lgamma": lambda x: mpmath.loggamma(x).real,
    "log2": lambda x: mpmath.log(x, 2),
    "normcdf": mpmath.ncdf,
    "normcdfinv": lambda x: -mpmath.sqrt(2) * erfcinv(2 * x),
    "pow": mpmath.power,
    "pown": mpmath.power,
    "powr": mpmath.power,
    "rootn": lambda x, n: real_root(x, int(n)),
    "rsqrt": lambda x: 1 / mpmath.sqrt(x),
    "tanpi": lambda x: mpmath.sinpi(x) / mpmath.cospi(x) if mpmath.cospi(x) else math.nan,
    "tgamma": mpmath.gamma,
}


def worst_error(function: Function, type_: str, count: int) -> tuple[float, tuple[float, ...]]:
    reference = REFERENCES.get(function.name) or getattr(mpmath, function.name)
    rows = samples(function, type_, count)
    errors = [
        (error_in_ulps(type_, reference(*map(mpmath.mpf, row)), found), row)
        for row, found in zip(rows, compute(function, type_, rows), strict=True)
    ]
    return max(errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the functions to measure [default: all]")
    parser.add_argument("--count", type=int, default=2000, help="samples for each function and type")
    options = parser.parse_args()
    mpmath.mp.prec = 200
    status = 0
    print("| Function | OpenCL's bound | `float` | `double` |\n|---|--:|--:|--:|")
    for function in FUNCTIONS + CUDA_FUNCTIONS:
        if options.names and function.name not in options.names:
            continue
        worst = [worst_error(function, type_, options.count) for type_ in TYPES]
        bound = "none" if math.isinf(function.bound) else function.bound
        print(f"| `{function.name}` | {bound} | {worst[0][0]:.2f} | {worst[1][0]:.2f} |", flush=True)
        for type_, (error, row) in zip(TYPES, worst, strict=True):
            if error > function.bound:
                print(f"{function.name} of {type_} is {error:.2f} ulp off at {row}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
