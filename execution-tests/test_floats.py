"""Floating point: exact operations at edge values, and approximate ones within a tolerance."""

import math
import operator
from collections.abc import Callable

from edges import Row, float_edges, float_rows, integer_edges, random_rows
from generate.operations import call, results
from harness import Case, Table, each
from host.arithmetic import integral
from host.numbers import BFLOAT, DOUBLE, FLOAT, FORMATS, HALF, Real, divide, fused, mask, signed
from shader import dxil_target

NATIVE = dxil_target(2, native_16_bit=True)
ROUNDINGS = ["floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"]
PREDICATES = [order + name for order in "ou" for name in ("eq", "ne", "lt", "le", "gt", "ge")] + ["ord", "uno"]
INTEGERS = [1, 8, 32, 33, 64, 100]
SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan]
ORDINARY = [0.001, 0.25, 0.75, 1, 1.5, 3, 7.25, -0.25, -1, -2, -3]


def unary(t: str) -> str:
    a = f"{t} %a"
    body = results([(t, f"fneg {a}"), *(call(t, name, a) for name in [*ROUNDINGS, "fabs", "arithmetic.fence"])])
    body += results([call("i1", "is.fpclass", a, f"i32 {n}") for n in [*(1 << n for n in range(10)), 3, 264, 504, 519]])
    body += results([call(f"i{bits}", f"fpto{sign}i.sat", a) for bits in INTEGERS for sign in "su"])
    # The exponent of an infinity or a NaN is unspecified.
    return f"""{body}%is_finite = call i1 @llvm.is.fpclass({a}, i32 504)
        %finite = select i1 %is_finite, {a}, {t} 1.0
        {{{t}, i32}} <- call {{{t}, i32}} @llvm.frexp({t} %finite)
        {t} <- call {t} @llvm.canonicalize({a})"""


def binary(t: str) -> str:
    a, b = f"{t} %a", f"{t} %b"
    body = results([(t, f"{name} {a}, %b") for name in ("fadd", "fsub", "fmul", "fdiv")])
    body += results([("i1", f"fcmp {predicate} {a}, %b") for predicate in PREDICATES])
    body += results([call(t, name, a, b) for name in ("copysign", "minimum", "maximum", "minimumnum", "maximumnum")])
    # These may give either zero, and adding zero hides which.
    return body + "".join(f"%{n} = {call(t, n, a, b)[1]}\n{t} <- fadd {t} %{n}, 0.0\n" for n in ("minnum", "maxnum"))


def exact_cases(t: str, name: str = "", target: str = dxil_target()) -> list[Case]:
    form = FORMATS[t]
    powers = [n & mask(32) for n in (0, 1, -1, 11, -11, -25, 40, 130, -130, 260, -1060, 2000, -3000, 2**31 - 1, 2**31)]
    ldexp_rows = [(x, n) for x in float_edges(t) for n in powers]
    parts = each(lambda a: [form.encode(part) for part in math.modf(form.decode(a))])
    fma = f"{t} <- call {t} @llvm.fma({t} %a, {t} %b, {t} %c)"
    # Adding the negated product leaves only what an unfused product would lose.
    cancelling = [(a, b, form.lift(lambda x, y: -x * y)(a, b)) for a, b in random_rows([t, t])]
    fma_rows = [*cancelling, *random_rows([t] * 3), *float_rows(t, *[[0.0, -0.0, -1.5, math.inf]] * 3)]
    return [
        Case(f"unary {t} {name}", [t], unary(t), target=target),
        Case(f"modf {t} {name}", [t], results([call(f"{{{t}, {t}}}", "modf", f"{t} %a")]), expect=parts, target=target),
        Case(f"binary {t} {name}", [t, t], binary(t), most_rows=512, target=target),
        Case(f"frem {t} {name}", [t, t], f"{t} <- frem {t} %a, %b", most_rows=128, target=target),
        Case(
            f"ldexp {t} {name}",
            [t, "i32"],
            results([call(t, "ldexp", f"{t} %a", "i32 %b")]),
            rows=ldexp_rows,
            target=target,
        ),
        Case(
            f"fma {t} {name}",
            [t] * 3,
            fma,
            expect=each(lambda *r: [form.lift(fused)(*r)]),
            rows=fma_rows,
            target=target,
        ),
    ]


def from_integers(bits: int) -> Case:
    body = results([(t, f"{cast} i{bits} %a to {t}") for cast in ("uitofp", "sitofp") for t in FORMATS])
    # Ties, and values just beside them, which rounding twice gets wrong.
    spares = [bits - form.fraction - 3 for form in FORMATS.values() if bits > form.fraction + 3]
    ties = [(1 << bits - 2) + (odd << spare) + near for spare in spares for odd in (1, 3) for near in (-1, 0, 1)]
    rows = [[n & mask(bits)] for n in [*integer_edges(bits), *ties, *(-n for n in ties), 65519, 65520]]
    expect = each(lambda a: [form.encode(n) for n in (a, signed(a, bits)) for form in FORMATS.values()])
    return Case(f"i{bits} to floats", [f"i{bits}"], body, expect=expect, rows=rows)


def to_integers(t: str) -> Case:
    form, targets = FORMATS[t], [(bits, sign) for bits in INTEGERS[1:] for sign in "su"]
    body = ""
    for bits, sign in targets:
        limit = DOUBLE.encode(2.0 ** (bits - (sign == "s")))
        floor = limit | DOUBLE.sign if sign == "s" else DOUBLE.encode(-1)
        body += f"""%low{sign}{bits} = fcmp ogt double %wide, {floor:#x}
            %high{sign}{bits} = fcmp olt double %wide, {limit:#x}
            %fits{sign}{bits} = and i1 %low{sign}{bits}, %high{sign}{bits}
            %{sign}{bits} = fpto{sign}i {t} %a to i{bits}
            i{bits} <- select i1 %fits{sign}{bits}, i{bits} %{sign}{bits}, i{bits} 0\n"""

    def expect(a: int) -> Row:
        x, ranges = form.decode(a), [(-(2 ** (n - 1)), 2 ** (n - 1)) if s == "s" else (-1, 2**n) for n, s in targets]
        return [int(x) if low < x < high else 0 for low, high in ranges]

    rows = [[x] for x in float_edges(t)] + float_rows(t, [1e4, -3e9, 1.3e18, 1.3e19, -7.7e28])
    wide = f"%wide = {'bitcast' if t == 'double' else 'fpext'} {t} %a to double\n"
    return Case(f"{t} to integers", [t], wide + body, expect=each(expect), rows=rows)


def between_floats(t: str, name: str = "", target: str = dxil_target()) -> Case:
    form = FORMATS[t]
    others = {to: other for to, other in FORMATS.items() if other.bits != form.bits}
    body = results(
        [(to, f"{'fpext' if it.bits > form.bits else 'fptrunc'} {t} %a to {to}") for to, it in others.items()]
    )
    ties = [1 + n * 2.0**-fraction for fraction in (8, 11, 24) for n in (1, 3)] + [2.0**-25, 3 * 2.0**-25, 65520.0]
    rows = [[x] for x in float_edges(t)] + [
        [form.encode(x) + step] for x in ties for step in (-1, 0, 1) if form.bits > 16
    ]
    expect = each(lambda a: [other.encode(form.decode(a)) for other in others.values()])
    return Case(f"{t} to floats {name}", [t], body, expect=expect, rows=rows, target=target)


def computed(
    name: str,
    t: str,
    arity: int,
    table: dict[str, Callable[..., Real]],
    rows: list[Row] | None = None,
    arrow: str = "<-",
) -> Case:
    """Checks instructions and intrinsics against Python's arithmetic, rounded once."""
    operands = [f"{t} %{letter}" for letter in "abc"[:arity]]
    lines = [(t, f"{n[1:]} {t} %a, %b") if n[0] == "=" else call(t, n, *operands) for n in table]
    expect = each(lambda *row: [FORMATS[t].lift(function)(*row) for function in table.values()])
    return Case(name, [t] * arity, results(lines, arrow), expect=expect, rows=rows or (), most_rows=256)


def approximate(t: str, name: str = "", target: str = dxil_target()) -> list[Case]:
    names = ["sqrt", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan"]
    one = [call(t, n, f"{t} %a") for n in [*names, "sinh", "cosh", "tanh"]] + [
        call(f"{{{t}, {t}}}", "sincos", f"{t} %a")
    ]
    one += [call(t, "powi", f"{t} %a", f"i32 {n}") for n in (0, 3, -2, "%local")]
    two = [call(t, n, f"{t} %a", f"{t} %b") for n in ("pow", "atan2")]
    values = SPECIAL + ORDINARY
    return [
        Case(f"functions of one {t} {name}", [t], results(one, "<~"), rows=float_rows(t, values), target=target),
        Case(
            f"functions of two {t} {name}",
            [t, t],
            results(two, "<~"),
            rows=float_rows(t, values, values),
            target=target,
        ),
    ]


def split_and_join(lanes: int) -> Case:
    doubles, words = (f"<{lanes} x {t}>" if lanes > 1 else t for t in ("double", "i32"))
    bits = doubles.replace("double", "i64")
    body = f"""%doubles = bitcast {bits} %a to {doubles}
        {{{words}, {words}}} <- call {{{words}, {words}}} @llvm.dx.splitdouble({doubles} %doubles)
        %joined = call {doubles} @llvm.dx.asdouble({words} %b, {words} %c)
        {bits} <- bitcast {doubles} %joined to {bits}"""

    def expect(*row: int) -> Row:
        a, low, high = (row[at : at + lanes] for at in range(0, 3 * lanes, lanes))
        return [*a, *(x >> 32 for x in a), *(x | y << 32 for x, y in zip(low, high, strict=True))]

    signalling = [DOUBLE.infinity + 1] * lanes + [1] * lanes + [0xFFF00000] * lanes
    rows = [signalling, *random_rows(["i64"] * lanes + ["i32"] * 2 * lanes, 15)]
    return Case(f"splitdouble and asdouble of {lanes}", [bits, words, words], body, expect=each(expect), rows=rows)


def denormal_bits(a: int, b: int) -> Row:
    size, is_negative = a & ~FLOAT.sign, a >> 31
    return [
        size,
        size | b & FLOAT.sign,
        a ^ FLOAT.sign,
        FLOAT.is_denormal(a),
        FLOAT.is_denormal(a) and is_negative,
        size == 0,
    ]


class Floats(Table):
    cases = (
        *(case for t in ("half", "float", "double") for case in exact_cases(t)),
        *exact_cases("half", "native", NATIVE),
        *map(from_integers, INTEGERS),
        *map(to_integers, FORMATS),
        *map(between_floats, FORMATS),
        between_floats("double", "native", NATIVE),
        *approximate("float"),
        *approximate("half"),
        *map(split_and_join, range(1, 5)),
        computed(
            "binary bfloat",
            "bfloat",
            2,
            {
                "=fadd": operator.add,
                "=fsub": operator.sub,
                "=fmul": operator.mul,
                "=fdiv": divide,
                "copysign": math.copysign,
            },
            random_rows(["bfloat"] * 2, 128) + float_rows("bfloat", SPECIAL[:4] + ORDINARY, SPECIAL[:4]),
        ),
        computed(
            "unary bfloat", "bfloat", 1, {"floor": integral(math.floor), "roundeven": integral(round), "fabs": abs}
        ),
        computed("fma bfloat", "bfloat", 3, {"fma": fused}, random_rows(["bfloat"] * 3, 128)),
        computed("fmuladd", "float", 3, {"fmuladd": fused}, float_rows("float", *[[0.0, -1.5, 3, math.inf]] * 3)),
        computed(
            "sqrt of double", "double", 1, {"sqrt": math.sqrt}, float_rows("double", [0, 2, 9, 1e-310, 1e300, math.inf])
        ),
        computed(
            "DirectX functions of one",
            "float",
            1,
            {
                "dx.saturate": lambda x: max(0.0, min(1.0, x)),
                "dx.frac": lambda x: x % 1,
                "dx.degrees": math.degrees,
                "dx.radians": math.radians,
            },
            float_rows("float", ORDINARY),
            "<~",
        ),
        computed("rsqrt", "float", 1, {"dx.rsqrt": lambda x: x**-0.5}, float_rows("float", ORDINARY[:7]), "<~"),
        computed(
            "step", "float", 2, {"dx.step": lambda edge, x: float(x >= edge)}, float_rows("float", ORDINARY, ORDINARY)
        ),
        computed(
            "DirectX functions of three",
            "float",
            3,
            {"dx.lerp": lambda a, b, s: a + s * (b - a), "dx.nclamp": lambda x, low, high: min(max(x, low), high)},
            float_rows("float", *[ORDINARY[::3]] * 3),
            "<~",
        ),
        Case(
            "sincospi",
            ["float"],
            "{float, float} <~ call {float, float} @llvm.sincospi(float %a)",
            expect=each(lambda a: [FLOAT.encode(f(FLOAT.decode(a) % 2 * math.pi)) for f in (math.sin, math.cos)]),
            rows=float_rows("float", [*ORDINARY, 1000.5]),
        ),
        Case(
            "rounding to integers",
            ["float", "double"],
            results(
                [call("i64", n, x) for n in ("lround", "llround", "lrint", "llrint") for x in ("float %a", "double %b")]
            ),
            rows=[
                (FLOAT.encode(x), DOUBLE.encode(x)) for x in (0.5, -0.5, 1.5, 2.5, -2.5, 0.5 - 2**-54, 3e9, 2**52 + 1.0)
            ],
        ),
        Case(
            "tests survive fast-math flags",
            ["float"],
            """%x = fmul nnan ninf float %a, 2.0
            i1 <- call i1 @llvm.dx.isnan(float %x)
            i1 <- call i1 @llvm.dx.isinf(float %x)
            i1 <- fcmp nnan ninf uno float %x, %x""",
            expect=each(
                lambda a: [
                    test(FLOAT.decode(FLOAT.lift(lambda x: 2 * x)(a))) for test in (math.isnan, math.isinf, math.isnan)
                ]
            ),
        ),
        Case(
            "sign operations keep the bits of denormals and NaNs",
            ["float", "float"],
            """%size = call float @llvm.fabs(float %a)
            %signed = call float @llvm.copysign(float %a, float %b)
            %negated = fneg float %a
            i32 <- bitcast float %size to i32
            i32 <- bitcast float %signed to i32
            i32 <- bitcast float %negated to i32
            i1 <- call i1 @llvm.is.fpclass(float %a, i32 144)
            i1 <- call i1 @llvm.is.fpclass(float %a, i32 16)
            i1 <- call i1 @llvm.is.fpclass(float %a, i32 96)""",
            expect=each(denormal_bits),
            rows=[
                (a | s, b)
                for a in (0, 1, mask(23), FLOAT.infinity + 5)
                for s in (0, FLOAT.sign)
                for b in (1, FLOAT.sign + 1)
            ],
        ),
        Case(
            "16-bit floats keep their bits when moved",
            ["half", "bfloat", "i1"],
            """%h = select i1 %c, half %a, half 0xH7C01
            %g = select i1 %c, bfloat %b, bfloat 0xRFF81
            i16 <- bitcast half %h to i16
            i16 <- bitcast bfloat %g to i16""",
            expect=each(lambda a, b, c: [a, b] if c else [0x7C01, 0xFF81]),
            rows=[(HALF.infinity + n, BFLOAT.infinity + n, n % 3 > 0) for n in range(-3, 13)] + [(1, 1, 1)],
        ),
        Case(
            "half as an integer",
            ["i16", "float"],
            "float <- call float @llvm.convert.from.fp16(i16 %a)\ni16 <- call i16 @llvm.convert.to.fp16(float %b)",
            expect=each(lambda a, b: [FLOAT.encode(HALF.decode(a)), HALF.encode(FLOAT.decode(b))]),
            rows=[(HALF.encode(x), FLOAT.encode(x)) for x in (*ORDINARY, 2049, 2051, 65520, 3e-8, -0.0)],
        ),
        Case(
            "finite numbers",
            ["float", "half"],
            "i1 <- call i1 @llvm.dx.isfinite.f32(float %a)\ni1 <- call i1 @llvm.dx.isfinite.f16(half %b)",
            "declare i1 @llvm.dx.isfinite.f32(float)\ndeclare i1 @llvm.dx.isfinite.f16(half)",
            expect=each(lambda a, b: [math.isfinite(FLOAT.decode(a)), math.isfinite(HALF.decode(b))]),
        ),
        Case(
            "formulas on half round once",
            ["half"],
            "half <~ call half @llvm.exp(half %a)\nhalf <~ call half @llvm.pow(half 7.0, half %a)",
            expect=each(lambda a: [HALF.encode(base ** HALF.decode(a)) for base in (math.e, 7)]),
            rows=float_rows("half", [n / 7 + 3 for n in range(48)]),
            target=NATIVE,
        ),
        Case(
            "legacy half conversions",
            ["half"],
            """%bits = bitcast half %a to i16
            %word = zext i16 %bits to i32
            %wide = call float @llvm.dx.legacyf16tof32(i32 %word)
            float <- %wide
            %back = call i32 @llvm.dx.legacyf32tof16.f32(float %wide)
            %short = trunc i32 %back to i16
            half <- bitcast i16 %short to half""",
            "declare i32 @llvm.dx.legacyf32tof16.f32(float)",
            expect=each(lambda a: [FLOAT.encode(HALF.decode(a)), a]),
        ),
    )
