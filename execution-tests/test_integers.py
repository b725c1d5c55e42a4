"""Integers of every width, at the edges of their ranges."""

from edges import Row, integer_edges
from generate.operations import call, guards, integer_operations, results, splat
from harness import Case, Table, each
from host.numbers import mask, signed
from shader import dxil_target

WIDTHS = [1, 2, 8, 16, 24, 32, 33, 48, 64, 65, 128, 200]


def every_operation(t: str, name: str = "", target: str = dxil_target()) -> Case:
    body = f"%c = xor {t} %b, {splat(t, -1)}\n" + "".join(f"{k} = {v}\n" for k, v in guards(t).items())
    return Case(f"{t} {name}", [t, t], body + results(integer_operations(t)), most_rows=96, target=target)


def conversions(bits: int) -> Case:
    casts = [(cast, to) for to in WIDTHS if to != bits for cast in (["trunc"] if to < bits else ["zext", "sext"])]
    return Case(
        f"casts from i{bits}", [f"i{bits}"], results([(f"i{to}", f"{c} i{bits} %a to i{to}") for c, to in casts])
    )


def constant_operands(bits: int) -> Case:
    t, amounts = f"i{bits}", sorted({n % bits for n in (0, 1, 31, 32, 33, 64, bits - 1)})
    shifts = [(t, f"{name} {t} %a, {n}") for name in ("shl", "lshr", "ashr") for n in amounts]
    funnels = [call(t, name, f"{t} %a", f"{t} -77", f"{t} {n}") for name in ("fshl", "fshr") for n in [*amounts, bits]]
    others = [(t, f"{name} {t} %a, {n}") for name in ("mul", "udiv", "sdiv", "urem", "srem") for n in (8, 10, -3)]
    return Case(f"{t} with constants", [t], results(shifts + funnels + others))


def fixed_point(bits: int, scale: int) -> Case:
    """LLVM leaves the direction of rounding open, so all results are exact or saturate."""
    t, top = f"i{bits}", 1 << bits - 1

    def saturated(a: int, b: int) -> Row:
        x, y = signed(a, bits), signed(b, bits)
        signed_results = [max(-top, min(top - 1, n)) for n in (x * y >> scale, (x << scale) // y)]
        return [*signed_results, min(mask(bits), a * b >> scale)]

    body = results([call(t, f"{n}.fix.sat", f"{t} %a", f"{t} %b", f"i32 {scale}") for n in ("smul", "sdiv", "umul")])
    body += f"%small = and {t} %a, {3 << scale}\n%size = call {t} @llvm.abs({t} %b, i1 false)\n"
    plain = ["smul.fix", "umul.fix", "sdiv.fix", "udiv.fix"]
    body += results([call(t, name, f"{t} %small", f"{t} %size", f"i32 {scale}") for name in plain])
    body += results([call(t, "udiv.fix.sat", f"{t} %a", f"{t} %size", f"i32 {scale}")])

    def expect(a: int, b: int) -> Row:
        small, size = a & 3 << scale, abs(signed(b, bits))
        exact = [small * size >> scale] * 2 + [(small << scale) // size] * 2
        return [*saturated(a, b), *exact, min(mask(bits), (a << scale) // size)]

    factors = [sign * (1 << scale + n) & mask(bits) for n in (-1, 0, 1) for sign in (1, -1)]
    rows = [(a << scale & mask(bits), b) for a in integer_edges(bits - scale) for b in factors]
    return Case(f"fixed point {t}", [t, t], body, expect=each(expect), rows=rows)


def add_words(t: str, lanes: int) -> Case:
    """The form in which clang writes `AddUint64`."""
    bools = t.replace("i32", "i1")
    body = f"""%pair = call {{{t}, {bools}}} @llvm.uadd.with.overflow({t} %a, {t} %c)
        %overflow = extractvalue {{{t}, {bools}}} %pair, 1
        %carry = zext {bools} %overflow to {t}
        %high = add {t} %b, %d
        {t} <- extractvalue {{{t}, {bools}}} %pair, 0
        {t} <- add {t} %high, %carry"""

    def expect(*words: int) -> Row:
        sums = [a + c + (b + d << 32) for a, b, c, d in (words[lane::lanes] for lane in range(lanes))]
        return [*sums, *(total >> 32 for total in sums)]

    return Case(f"AddUint64 on {t}", [t] * 4, body, expect=each(expect), most_rows=128)


def directx_bits(bits: int) -> Case:
    t = f"i{bits}"
    body = results(
        [call("i32", f"dx.{n}", f"{t} %a") for n in ("firstbitlow", "firstbituhigh", "firstbitshigh", "sign")]
    )
    body += results([call(t, f"dx.{n}", f"{t} %a", f"{t} %b", f"{t} %c") for n in ("imad", "umad", "uclamp", "sclamp")])

    def expect(a: int, b: int, c: int) -> Row:
        x, y, z = (signed(n, bits) for n in (a, b, c))
        from_top = [bits - n.bit_length() if n else -1 for n in (a, ~x if x < 0 else x)]
        firsts = [(a & -a).bit_length() - 1, *from_top, (x > 0) - (x < 0)]
        return [*firsts, a * b + c, a * b + c, min(max(a, b), c), min(max(x, y), z)]

    return Case(f"DirectX intrinsics on {t}", [t] * 3, body, expect=each(expect), target=dxil_target(6, True))


def packed_dots(a: int, b: int, c: int) -> Row:
    pairs = list(zip(a.to_bytes(4), b.to_bytes(4), strict=True))
    wide = [signed(a, 32) * signed(b, 32), a * b]
    dots = [c + sum(signed(x, 8) * signed(y, 8) for x, y in pairs), c + sum(x * y for x, y in pairs)]
    return [*dots, wide[0] >> 32, wide[0], wide[1] >> 32, wide[1]]


class Integers(Table):
    cases = (
        *(every_operation(f"i{bits}") for bits in WIDTHS),
        every_operation("i16", "native", dxil_target(2, native_16_bit=True)),
        every_operation("i11", "on native i16", dxil_target(2, native_16_bit=True)),
        every_operation("i64", "in model 6.0", dxil_target(0)),
        every_operation("<2 x i32>"),
        every_operation("<3 x i7>"),
        *map(conversions, [1, 8, 33, 64, 65, 200]),
        *map(constant_operands, [8, 48, 100]),
        fixed_point(8, 3),
        fixed_point(32, 16),
        fixed_point(64, 40),
        add_words("i32", 1),
        add_words("<2 x i32>", 2),
        *map(directx_bits, [16, 32, 64]),
        Case(
            "packed dots and wide products",
            ["i32"] * 3,
            """i32 <- call i32 @llvm.dx.dot4add.i8packed(i32 %c, i32 %a, i32 %b)
            i32 <- call i32 @llvm.dx.dot4add.u8packed(i32 %c, i32 %a, i32 %b)
            {i32, i32} <- call {i32, i32} @llvm.dx.imul.i32(i32 %a, i32 %b)
            {i32, i32} <- call {i32, i32} @llvm.dx.umul.i32(i32 %a, i32 %b)""",
            "declare {i32, i32} @llvm.dx.imul.i32(i32, i32)\ndeclare {i32, i32} @llvm.dx.umul.i32(i32, i32)",
            expect=each(packed_dots),
        ),
        Case(
            "hints change nothing",
            ["i32"],
            """%cell = alloca i32
            call void @llvm.lifetime.start(ptr %cell)
            %same = call ptr @llvm.launder.invariant.group(ptr %cell)
            store i32 %a, ptr %same
            call void @llvm.prefetch(ptr %cell, i32 0, i32 0, i32 1)
            %is_few = icmp ult i32 %local, 1000
            call void @llvm.assume(i1 %is_few)
            call void @llvm.sideeffect()
            %value = load i32, ptr %cell
            call void @llvm.lifetime.end(ptr %cell)
            i32 <- call i32 @llvm.expect(i32 %value, i32 1)
            i32 <- call i32 @llvm.expect.with.probability(i32 %value, i32 1, double 0.5)
            i1 <- call i1 @llvm.is.constant(i32 %a)
            i32 <- call i32 @llvm.get.rounding()""",
            expect=each(lambda a: [a, a, 0, 1]),
        ),
    )
