"""Kernels: functions of integers, conversions, and functions of floats that have one right result."""

import itertools
import math
import struct
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from random import Random

from kernels import Cases, Kernels, blank, packed, unpacked

INTEGERS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q"}
CODES = {**INTEGERS, "half": "e", "float": "f", "double": "d"}
# The bits of precision, and the exponent of the largest number.
FLOATS = {"half": (11, 15), "float": (24, 127), "double": (53, 1023)}
ROUNDINGS: Cases = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}


def limits(type_: str) -> tuple[int, int]:
    bits = 8 * struct.calcsize(CODES[type_])
    return (0, 2**bits - 1) if type_[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def saturated(type_: str, number: int) -> int:
    return min(max(number, limits(type_)[0]), limits(type_)[1])


def wrapped(type_: str, number: int) -> int:
    least, most = limits(type_)
    return (number - least) % (most - least + 1) + least


def edges(type_: str) -> list[int]:
    least, most = limits(type_)
    return sorted({wrapped(type_, n) for n in [least, least + 1, -3, -1, 0, 1, 6, most // 3, most - 1, most]})


def rounded(type_: str, number: float | Fraction, mode: str = "rte") -> float:
    """A number that is not zero, as the float that a rounding gives."""
    precision, most = FLOATS[type_]
    exact = Fraction(number)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 1 - most) - precision + 1)
    result, largest = abs(ROUNDINGS[mode](exact / unit) * unit), (2 - Fraction(2) ** (1 - precision)) * 2**most
    if result > largest:
        result = math.inf if mode in ("rte", "rtp" if exact > 0 else "rtn") else largest
    return float(result) if exact > 0 else -float(result)


class Numbers(Kernels):
    def check(self, given: str, result: str, rows: Sequence[Sequence[float]], cases: Cases, name: str = "k.cl") -> None:
        """Each case is an expression of `x`, `y` and `z`, or a statement that writes to `to`, with its oracle."""
        width, is_cuda = len(rows[0]), name == "k.cu"
        lines = [f"{given} {letter} = in[{width} * id + {at}];" for at, letter in enumerate("xyz"[:width])]
        lines += [text + "; to++;" if "to)" in text else f"*to++ = {text};" for text in cases]
        start = (
            "typedef unsigned uint; __global__" if is_cuda else "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel"
        )
        space, id_ = ("", "blockIdx.x") if is_cuda else ("global", "get_global_id(0)")
        source = f"""{start} void k({space} {given} *in, {space} {result} *to) {{
            uint id = {id_}; to += {len(cases)} * id; {" ".join(lines)} }}"""
        numbers = packed(CODES[given], itertools.chain(*rows))
        numbers.data += bytes(-len(numbers.data) % 4)
        out = blank(-(-struct.calcsize(CODES[result]) * len(rows) * len(cases) // 4) * 4)
        self.launch(self.compile(name, source, "--threads 1"), (len(rows), 1, 1), u0=numbers, u1=out)
        everything = itertools.product(rows, cases.items())
        for (row, (text, oracle)), found in zip(everything, unpacked(CODES[result], out), strict=False):
            wanted = wrapped(result, oracle(*row)) if result in INTEGERS else float(oracle(*row))
            # The text of a float tells the zeros apart, and makes all NaNs equal.
            self.assertEqual(str(found), str(wanted), f"{text} of {given} {row}")

    def test_integer_functions(self) -> None:
        for type_ in INTEGERS:
            bits = 8 * struct.calcsize(CODES[type_])
            rows = Random(0).sample(list(itertools.product(edges(type_), repeat=3)), 150)
            self.check(type_, type_, rows, self.integer_functions(type_, bits))

    def integer_functions(self, type_: str, bits: int) -> Cases:
        return {
            "abs(x)": lambda x, y, z: abs(x),
            "abs_diff(x, y)": lambda x, y, z: abs(x - y),
            "add_sat(x, y)": lambda x, y, z: saturated(type_, x + y),
            "sub_sat(x, y)": lambda x, y, z: saturated(type_, x - y),
            "mad_sat(x, y, z)": lambda x, y, z: saturated(type_, x * y + z),
            "hadd(x, y)": lambda x, y, z: (x + y) >> 1,
            "rhadd(x, y)": lambda x, y, z: (x + y + 1) >> 1,
            "mad_hi(x, y, z)": lambda x, y, z: (x * y >> bits) + z,
            "clamp(x, min(y, z), max(y, z))": lambda *row: sorted(row)[1],
            "clz(x)": lambda x, y, z: bits - (x % 2**bits).bit_length(),
            "rotate(x, y)": lambda x, y, z: (x % 2**bits) * (2**bits + 1) >> (bits - y % bits),
            "bitselect(x, y, z)": lambda x, y, z: x & ~z | y & z,
            "select(x, y, z)": lambda x, y, z: y if z else x,
            f"select(({type_}2)x, ({type_}2)y, ({type_}2)z).y": lambda x, y, z: y if z >> (bits - 1) else x,
        }

    def test_bit_fields(self) -> None:
        for type_, bits in [("uchar", 8), ("uint", 32), ("ulong", 64)]:
            fields = [(0, 0), (bits, 0), (0, bits), (0, 1), (3, 5), (bits - 2, 2)]
            cases: Cases = {
                "bitfield_extract_unsigned(x, y, z)": lambda x, y, z: (x >> y) % 2**z,
                "bitfield_extract_signed(x, y, z)": lambda x, y, z: ((x >> y) + 2**z // 2) % 2**z - 2**z // 2,
                f"bitfield_insert(x, ({type_})(~x >> y), y, z)": lambda x, y, z: x ^ (2**z - 1) << y,
            }
            self.check(type_, type_, [(x, *field) for x in edges(type_) for field in fields], cases)

    def test_dot_products_of_bytes(self) -> None:
        def dot(signs: str, x: int, y: int) -> int:
            codes = ["4b" if sign == "s" else "4B" for sign in signs]
            return sum(
                map(math.prod, zip(*map(struct.unpack, codes, (packed("I", [n]).data for n in (x, y))), strict=True))
            )

        cases: Cases = {}
        for signs, result in [("uu", "uint"), ("ss", "int"), ("us", "int"), ("su", "int")]:
            left, right = (f"as_{'u' * (sign == 'u')}char4({name})" for sign, name in zip(signs, "xy", strict=True))
            for text in [f"dot({left}, {right})", f"dot_4x8packed_{signs}_{result}(x, y)"]:
                cases[text] = lambda x, y, z, signs=signs: dot(signs, x, y)
            for text in [f"({left}, {right}, ({result})z)", f"_4x8packed_{signs}_{result}(x, y, z)"]:
                cases[f"dot_acc_sat{text}"] = lambda x, y, z, signs=signs, result=result: saturated(
                    result, dot(signs, x, y) + wrapped(result, z)
                )
        words = [0x7F80FF01, 0x02FE8190]
        self.check("uint", "uint", list(itertools.product(words, words, [5, 2**31 - 9, 2**31 + 9, 2**32 - 9])), cases)

    def test_saturating_conversions_of_integers(self) -> None:
        for given in INTEGERS:
            cases: Cases = {f"convert_{to}_sat(x)": lambda x, to=to: saturated(to, x) for to in INTEGERS}
            self.check(given, "long", [(x,) for x in edges(given)], cases)

    def test_floats_to_integers(self) -> None:
        numbers = [0.5, 1.5, 2.5, 0.25, 127.5, 255.5, 2.0**31, 2.0**32, 2.0**63, 2.0**64, 2.0**100]
        cases: Cases = {
            f"convert_{to}_sat_{mode}(x)": lambda x, to=to, how=how: 0 if math.isnan(x) else saturated(to, how(x))
            for to in ["char", "uchar", "int", "uint", "long", "ulong"]
            for mode, how in ROUNDINGS.items()
        }
        for given in ["float", "double"]:
            self.check(given, "long", [(sign * x,) for x in [*numbers, math.nan] for sign in (1, -1)], cases)

    def test_integers_to_floats(self) -> None:
        for given, to in itertools.product(["int", "uint", "long", "ulong"], FLOATS):
            numbers = [x for x in [*edges(given), 2049, 65519, 2**24 + 1, wrapped(given, -(2**24) - 3)] if x]
            cases: Cases = {
                f"convert_{to}_{mode}(x)": lambda x, to=to, mode=mode: rounded(to, x, mode) for mode in ROUNDINGS
            }
            self.check(given, to, [(x,) for x in numbers], cases)

    def test_narrowing_floats(self) -> None:
        numbers = [1, 1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-23, 65505, 65520, 1e30, 2**-25, 1e-30, 3e-7]
        halves: Cases = {
            f"vstore_half_{mode}(x, 0, to)": lambda x, mode=mode: rounded("half", x, mode) for mode in ROUNDINGS
        }
        for given in ["float", "double"]:
            self.check(given, "half", [(rounded(given, sign * x),) for x in numbers for sign in (1, -1)], halves)
        floats: Cases = {
            f"convert_float_{mode}(x)": lambda x, mode=mode: rounded("float", x, mode) for mode in ROUNDINGS
        }
        self.check("double", "float", [(sign * x,) for x in [1, 0.1, 1 + 2**-24, 1e300] for sign in (1, -1)], floats)

    def test_fma_of_floats_rounds_once(self) -> None:
        random, rows = Random(1), []

        def number(bits: int, exponent: int) -> float:
            return math.ldexp(random.choice([-1, 1]) * (random.getrandbits(bits) | 1 | 1 << bits - 1), exponent - bits)

        for _ in range(600):
            # Short factors make ties, which a distant third operand must break.
            bits, first, second = random.choice([12, 13, 24]), random.randint(-20, 60), random.randint(-20, 60)
            x, y = number(bits, first), number(random.choice([13, 24]), second)
            rows += [
                (x, y, number(24, min(first + second + random.randint(-80, 70), 127))),
                (x, y, -rounded("float", x * y)),
            ]
        rows += [(2.0**127, 3, -(2.0**127) * 1.5), (2.0**100, 2.0**100, 1), (2.0**-100, 2.0**-100, 1), (3, 5, 0)]

        def fused(x: float, y: float, z: float) -> float:
            exact = Fraction(x) * Fraction(y) + Fraction(z)
            return rounded("float", exact) if exact else 0

        self.check("float", "float", rows, {"fma(x, y, z)": fused})
        specials = list(itertools.product([0.0, -0.0, -2.0, math.inf, -math.inf, math.nan], repeat=3))
        self.check("float", "float", specials, {"fma(x, y, z)": lambda x, y, z: x * y + z})

    def test_exact_functions_of_floats(self) -> None:
        def step_from_one(step: float, x: float, y: float) -> float:
            return step * ((x > 1) - (x < 1) / 2)

        rows = list(itertools.product([-2.75, -0.5, 0.375, 1.0, 7.0], repeat=2))
        for type_, (precision, _) in FLOATS.items():
            step = 2.0 ** (1 - precision)
            cases: Cases = {
                "fmod(x, y)": math.fmod,
                "remainder(x, y)": math.remainder,
                "fdim(x, y)": lambda x, y: max(x - y, 0),
                "maxmag(x, y)": lambda *row: max(row, key=abs),
                "fract(x, &z)": lambda x, y: x % 1,
                "(modf(x, &z), z)": lambda x, y: math.copysign(math.trunc(x), x),
                "frexp(x, &n) + n": lambda x, y: sum(math.frexp(x)),
                "ldexp(x, ilogb(y))": lambda x, y: math.ldexp(x, math.frexp(y)[1] - 1),
                "(remquo(x, y, &n), n % 8)": lambda x, y: int(math.fmod(round(x / y), 8)),
                "sign(x) + step(x, y)": lambda x, y: math.copysign(1, x) + (y >= x),
                f"nextafter(({type_})1, x) - 1": partial(step_from_one, step),
                f"isless(({type_}2)x, ({type_}2)y).x + 2 * signbit(x)": lambda x, y: 2 * (x < 0) - (x < y),
            }
            self.check(type_, type_, rows, {f"({{ {type_} z; int n; {text}; }})": it for text, it in cases.items()})

    def test_cudas_arithmetic_with_a_rounding(self) -> None:
        rows = [(rounded("float", x), rounded("float", y)) for x in [0.1, -1e-9, 3e38] for y in [7, -0.3, 2e38]]
        operations: Cases = {"add": lambda x, y: x + y, "sub": lambda x, y: x - y, "mul": lambda x, y: x * y}
        cases: Cases = {
            f"__f{name}_{suffix}(x, y)": lambda x, y, op=op, mode=mode: rounded(
                "float", op(Fraction(x), Fraction(y)), mode
            )
            for name, op in operations.items()
            for suffix, mode in zip(["rn", "rz", "ru", "rd"], ROUNDINGS, strict=True)
        }
        cases["__frcp_rd(y / 4)"] = lambda x, y: rounded("float", 4 / Fraction(y), "rtn")
        cases["__float2int_rd(x) >> 8"] = lambda x, y: saturated("int", math.floor(x)) >> 8
        self.check("float", "float", rows, cases, "k.cu")

    def test_inline_ptx_on_halves(self) -> None:
        def ptx(instruction: str, result: str, *operands: str) -> str:
            names = ", ".join(f"%{at}" for at in range(1 + len(operands)))
            kind = "unsigned short" if result == "h" else "float"
            return f'({{ {kind} r; asm("{{{instruction} {names};}}" : "={result}"(r) : {", ".join(operands)}); r; }})'

        x, y = ('"h"(' + ptx("cvt.rn.f16.f32", "h", f'"f"({name})') + ")" for name in "xy")
        results: Cases = {
            ptx("sub.f16", "h", x, y): lambda x, y: x - y,
            ptx("fma.rn.f16", "h", x, x, y): lambda x, y: x * x + y,
            ptx("mul.sat.f16", "h", x, x): lambda x, y: min(x * x, 1),
            ptx("cvt.rn.f16.s32", "h", '"r"((int)y)'): lambda x, y: int(y),
        }
        cases: Cases = {
            ptx("cvt.f32.f16", "f", f'"h"({text})'): lambda *row, exact=exact: rounded("half", exact(*row))
            for text, exact in results.items()
        }
        self.check("float", "float", [(1 + 2**-10, -1), (0.375, 2048), (-45.5, -3)], cases, "k.cu")

    def test_cudas_bit_tricks(self) -> None:
        def bytes_of(word: int, signed: bool) -> tuple[int, ...]:
            return struct.unpack("4b" if signed else "4B", struct.pack("<I", word))

        def low_24(word: int) -> int:
            return (word + 2**23) % 2**24 - 2**23

        cases: Cases = {
            "__byte_perm(x, y, z)": lambda x, y, z: sum(
                (bytes_of(x, False) + bytes_of(y, False))[z >> 4 * at & 7] << 8 * at for at in range(4)
            ),
            "__dp4a((int)x, (int)y, (int)z)": lambda x, y, z: (
                z + sum(a * b for a, b in zip(bytes_of(x, True), bytes_of(y, True), strict=True))
            ),
            "__funnelshift_l(x, y, z)": lambda x, y, z: (y << 32 | x) << z % 32 >> 32,
            "__funnelshift_rc(x, y, z % 64)": lambda x, y, z: (y << 32 | x) >> min(z % 64, 32),
            "__mul24(x, y)": lambda x, y, z: low_24(x) * low_24(y),
            "__umulhi(x, y)": lambda x, y, z: x * y >> 32,
            "__ffs(x)": lambda x, y, z: (x & -x).bit_length(),
            "__clzll(x)": lambda x, y, z: 64 - x.bit_length(),
            "__brev(x)": lambda x, y, z: int(f"{x:032b}"[::-1], 2),
            "__usad(x, y, z)": lambda x, y, z: abs(x - y) + z,
        }
        random = Random(2)
        rows = [(0, 1, 2), *(tuple(random.getrandbits(32) for _ in "xyz") for _ in range(40))]
        self.check("uint", "uint", rows, cases, "k.cu")
