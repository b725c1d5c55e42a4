"""The math library. `measure_math.py` does the same with more samples and a better reference."""

import ctypes.util
import itertools
import math
import re
import struct
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

from host.validation import compile_shader
from kernels import Kernels, blank, packed, record, unpacked
from math_functions import CUDA_FUNCTIONS, FUNCTIONS, TYPES, Function, compute, error_in_ulps, samples, source
from shader import WRITE_BYTES, dxil_target, element

C_LIBRARY = ctypes.CDLL(ctypes.util.find_library("m"))
# The host's own functions of doubles may be this far off.
HOST_ERROR = 4
EDGES = [0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, -200.5, 2.0**100, -(2.0**100), math.inf, -math.inf, math.nan]
EXACT = [Function("remainder", 0, "any any"), Function("logb", 0, "any"), Function("fmod", 0, "any any")]


def reference(name: str, row: Sequence[float]) -> Any:
    function = getattr(C_LIBRARY, name)
    function.restype = ctypes.c_double
    return function(*map(ctypes.c_double, row))


class Math(Kernels):
    def test_errors_stay_within_opencls_bounds(self) -> None:
        # C's library lacks some of OpenCL's functions.
        known = [it for it in FUNCTIONS + EXACT if hasattr(C_LIBRARY, it.name) and "integer" not in it.ranges]
        for function, type_ in itertools.product(known, TYPES):
            with self.subTest(f"{function.name} of {type_}"):
                rows = [*samples(function, type_, 60), *itertools.product(EDGES, repeat=len(function.ranges.split()))]
                bound = function.bound and function.bound + HOST_ERROR * (type_ == "double")
                for row, found in zip(rows, compute(function, type_, rows), strict=True):
                    wanted = reference(function.name, row)
                    if wanted == 0 or not math.isfinite(wanted):
                        self.assertEqual(str(found), str(wanted), row)
                    else:
                        self.assertLessEqual(error_in_ulps(type_, wanted, found), bound, row)

    def test_the_edges_of_the_functions_that_c_lacks(self) -> None:
        inf, nan = math.inf, math.nan
        edges: dict[str, list[tuple[float, float]]] = {
            "sinpi": [(-0.0, -0.0), (1, 0.0), (-2, -0.0), (inf, nan)],
            "cospi": [(0.0, 1.0), (0.5, 0.0), (-1.5, 0.0), (inf, nan)],
            "tanpi": [(-0.0, -0.0), (2, 0.0), (1, -0.0), (-3, 0.0), (0.5, inf), (1.5, -inf), (-0.5, -inf)],
            "asinpi": [(-0.0, -0.0), (1, 0.5), (2, nan)],
            "acospi": [(1, 0.0), (-1, 1.0), (2, nan)],
            "atanpi": [(-0.0, -0.0), (-inf, -0.5)],
            "erfinv": [(-0.0, -0.0), (1, inf), (-1, -inf), (1.5, nan), (nan, nan)],
            "erfcinv": [(0.0, inf), (1, 0.0), (2, -inf), (-0.5, nan), (3, nan)],
            "erfcx": [(0.0, 1.0), (inf, 0.0), (-50, inf), (-inf, inf), (nan, nan)],
            "normcdf": [(0.0, 0.5), (inf, 1.0), (-inf, 0.0), (nan, nan)],
            "normcdfinv": [(0.0, -inf), (0.5, 0.0), (1, inf), (-1, nan), (2, nan)],
            "rsqrt": [(0.0, inf), (inf, 0.0), (-1, nan)],
        }
        for (name, pairs), type_ in itertools.product(edges.items(), TYPES):
            with self.subTest(f"{name} of {type_}"):
                found = compute(Function(name, 0, "any"), type_, [(x,) for x, _ in pairs])
                self.assertEqual(list(map(str, found)), [str(y) for _, y in pairs])

    def test_the_ends_of_the_range(self) -> None:
        inf, nan, least = math.inf, math.nan, 2.0**-126
        powers = [(2, -1e300), (2, 1e300), (1e-60, 4e46), (-3, -(2**40) - 1), (-3, 2**40 + 1), (-3, 2**40 + 0.5)]
        ends: list[tuple[str, str, str, Sequence[Sequence[float]], list[float]]] = [
            ("pow", "any any", "double", powers, [0.0, inf, 0.0, -0.0, -inf, nan]),
            ("powr", "any any", "double", powers, [0.0, inf, 0.0, nan, nan, nan]),
            ("pown", "any integer", "double", [(-1e300, 1 - 2**31), (-1e300, 2**31 - 1)], [-0.0, -inf]),
            ("rootn", "any integer", "float", [(1.25 * least, 1), (-1 / least, -1)], [1.25 * least, -least]),
        ]
        for name, ranges, type_, rows, wanted in ends:
            self.assertEqual(str(compute(Function(name, 0, ranges), type_, rows)), str(wanted), name)
        [found] = compute(Function("lgamma", 0, "any"), "float", [(-(2.0**-65),)])
        self.assertLessEqual(error_in_ulps("float", 65 * math.log(2), found), 3)

    def test_constant_arguments_give_what_others_do(self) -> None:
        numbers = {"0x1p100f": 2.0**100, "-0x1p100f": -(2.0**100), "-INFINITY": -math.inf, "NAN": math.nan}
        reducing = [function for function in FUNCTIONS if function.ranges in ("angle", "exponent")]
        for function, (type_, (code, _, _)) in itertools.product(reducing, TYPES.items()):
            with self.subTest(f"{function.name} of {type_}"):
                body = "".join(f"*out++ = {function.name}(({type_}){text});" for text in numbers)
                out = blank(len(numbers) * struct.calcsize(code))
                self.launch(
                    self.compile("k.cl", f"kernel void k(global {type_} *out) {{ {body} }}", "--threads 1"), u0=out
                )
                self.assertEqual(
                    str(unpacked(code, out)), str(compute(function, type_, [(x,) for x in numbers.values()]))
                )

    def test_the_relatives_of_erf(self) -> None:
        quantile = NormalDist().inv_cdf
        references: dict[str, Callable[[float], float]] = {
            "erfcinv": lambda x: -quantile(x / 2) / math.sqrt(2),
            "erfinv": lambda x: quantile((x + 1) / 2) / math.sqrt(2) or x * math.sqrt(math.pi) / 2,
            "erfcx": lambda x: math.exp(x * x) * math.erfc(x),
            "normcdf": lambda x: math.erfc(-x / math.sqrt(2)) / 2,
            "normcdfinv": quantile,
        }
        # Where these formulas lose few bits of a double. Every type has these numbers.
        arguments = {
            "erfcinv": [2.0**-120, 2.0**-9, 0.4375, 0.5, 1.25, 2 - 2.0**-20],
            "erfinv": [-1 + 2.0**-24, -0.5, 2.0**-125, 2.0**-20, 0.5625, 0.96875],
            "erfcx": [-9.0, -0.25, 1.5, 7.75, 8.25, 25.5],
            "normcdf": [-2.0, -0.125, 0.75, 5.0],
            "normcdfinv": [2.0**-100, 0.125, 0.375, 0.875, 1 - 2.0**-24],
        }
        for function, type_ in itertools.product(CUDA_FUNCTIONS, TYPES):
            with self.subTest(f"{function.name} of {type_}"):
                given = arguments[function.name] + [-12.3125] * ((function.name, type_) == ("normcdf", "float"))
                for x, found in zip(given, compute(function, type_, [(x,) for x in given]), strict=True):
                    self.assertLessEqual(error_in_ulps(type_, references[function.name](x), found), function.bound, x)

    def test_the_standard_library_of_cpp(self) -> None:
        text = """#include <cmath>
            __global__ void k(float *x, int n) {
              x[1] = std::cbrt(x[0]); x[2] = std::log1p(x[0]); x[3] = std::hypot(x[0], x[0]);
              x[4] = std::lround(x[0] / 3); x[5] = sqrt(n) * M_PI; x[6] = pow(n, x[0]); x[7] = ilogb(x[7]);
            }"""
        data = packed("f", [8, *[math.nan] * 7])
        self.launch(self.compile("k.cu", text, "--threads 1"), b0=record("i", 4), u0=data)
        results = [8, 2, math.log(9), 128**0.5, 3, 2 * math.pi, 4**8, -(2**31)]
        for found, wanted in zip(unpacked("f", data), results, strict=True):
            self.assertLessEqual(error_in_ulps("float", wanted, found), 2)

    def test_precise_floats_need_no_coarse_op_and_no_wide_type(self) -> None:
        calls = [source(function, "float").replace("kernel ", "") for function in FUNCTIONS]
        body = "".join(f"{function.name}_float(in, out + {at});" for at, function in enumerate(FUNCTIONS))
        body += "out[99] = fma(in[0], in[1], in[2]) + __builtin_sinf(in[3]) + __builtin_logf(in[4]);"
        text = "".join(calls) + f"kernel void k(global float *in, global float *out) {{ {body} }}"
        listing = self.listing("k.cl", text, "--threads 1")
        code = listing[listing.index("\ndefine") : listing.index("\n}\n")]
        # From `Cos` to `Exp`, and `Log`.
        self.assertEqual({*range(12, 22), 23} & set(map(int, re.findall(r"unary\.f32\(i32 (\d+)", code))), set())
        self.assertEqual(re.findall(r".*\b(?:double|i64)\b.*", code), [])

    def test_approximate_functions_are_direct3ds(self) -> None:
        for name, text, options in [
            ("k.cl", "kernel void k(global float *x) { *x = native_sin(native_log2(*x)); }", ""),
            ("k.cl", "kernel void k(global float *x) { *x = sin(log2(*x)); }", "-Xclang -cl-fast-relaxed-math"),
            ("k.cu", "__global__ void k(float *x) { *x = __sinf(__log2f(*x)); }", ""),
        ]:
            listing = self.listing(name, text, f"--threads 1 {options}")
            self.assertEqual(re.findall(r"unary\.f32\(i32 (\d+)", listing), ["23", "13"])

    def test_geometry_does_not_overflow(self) -> None:
        text = """kernel void k(global float4 *v, global float *out) {
              out[0] = length(v[0].xy); out[1] = normalize(v[0].xy).y; out[2] = distance(v[1].xyz, v[2].xyz);
              out[3] = dot(v[1], v[2]); vstore4(cross(v[1], v[2]), 1, out);
            }"""
        out, big = blank(32), 2.0**100
        vectors = packed("f", [3 * big, 4 * big, 0, 0, 1, 2, 3, 4, 3, 5, 9, 1])
        self.launch(self.compile("k.cl", text, "--threads 1"), u0=vectors, u1=out)
        for found, wanted in zip(unpacked("f", out), [5 * big, 0.8, 7, 44, 3, 0, -1, 0], strict=True):
            self.assertLessEqual(error_in_ulps("float", wanted, found), 2)

    def test_the_functions_that_only_cuda_has(self) -> None:
        text = """__global__ void k(float *x) {
              x[3] = norm3df(x[0], x[1], x[2]); x[4] = rnorm4df(x[0], x[0], x[0], x[0]); x[5] = rcbrtf(4 * x[0]);
              sincospif(x[0] / 8, x + 6, x + 7); x[8] = powif(x[1], -2); x[9] = llroundf(x[1] / -2);
            }"""
        data = packed("f", [2, 3, 6, *[0] * 7])
        self.launch(self.compile("k.cu", text, "--threads 1"), u0=data)
        for found, wanted in zip(unpacked("f", data)[3:], [7, 0.25, 0.5, 0.5**0.5, 0.5**0.5, 1 / 9, -2], strict=True):
            self.assertLessEqual(error_in_ulps("float", wanted, found), 2)

    def test_any_shader_has_the_functions_of_doubles(self) -> None:
        module = f"""{dxil_target()}
            define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
              {element("%at", WRITE_BYTES, 0, "0")}
              %x = load <2 x double>, ptr %at
              %sine = call <2 x double> @llvm.sin.v2f64(<2 x double> %x)
              %power = call fast <2 x double> @llvm.pow.v2f64(<2 x double> %x, <2 x double> %sine)
              store <2 x double> %power, ptr %at
              ret void
            }}"""
        data = packed("d", [0.5, 3])
        self.launch(compile_shader(self.write("main.ll", module)), u0=data)
        for x, found in zip([0.5, 3], unpacked("d", data), strict=True):
            self.assertLessEqual(error_in_ulps("double", x ** math.sin(x), found), 4)
