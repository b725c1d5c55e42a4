"""Arithmetic for which Direct3D's own op would give another answer than LLVM."""

from random import Random

from edges import float_edges, float_rows
from harness import Case, Modules, Table, each
from host.library import Library
from host.numbers import FORMATS, HALF, mask, signed
from host.program import Program
from shader import dxil_target

NATIVE = dxil_target(2, native_16_bit=True)
EXPONENTS = [2, 0, 1, 3, 4, 7, -1, -2, 10]


def floats_to_half(t: str) -> Case:
    """The midpoints between halves, and their neighbours, from zero to the first that overflows."""
    form, random = FORMATS[t], Random(0)
    lows = [0, 1, 2, 0x3FE, 0x3FF, 0x400, 0x3BFF, 0x3C00, 0x3C01, 0x7BFE, *random.sample(range(0x7BFF), 10)]
    ties = [(HALF.decode(low) + HALF.decode(low + 1)) / 2 for low in lows] + [65520.0]
    sizes = [form.encode(tie) + step for tie in ties for step in (-1, 0, 1)]
    rows = [[bits] for bits in (*sizes, *(size | form.sign for size in sizes), *float_edges(t))]
    body = f"""half <- fptrunc {t} %a to half
        %pair = insertelement <2 x {t}> splat ({t} 2051.0), {t} %a, i32 0
        <2 x half> <- fptrunc <2 x {t}> %pair to <2 x half>"""
    expect = each(lambda a: [HALF.encode(form.decode(a))] * 2 + [HALF.encode(2052)])
    return Case(f"{t} to native half", [t], body, expect=expect, rows=rows, target=NATIVE)


def integers_to_half(bits: int) -> Case:
    sizes = [0, 1, 2047, 2049, 2051, 4098, 4099, 4102, 32767, 65503, 65519, 65520, 70000, 2**24 + 1, 2**40]
    body = f"half <- uitofp i{bits} %a to half\nhalf <- sitofp i{bits} %a to half"
    expect = each(lambda a: [HALF.encode(a), HALF.encode(signed(a, bits))])
    rows = [[sign * size & mask(bits)] for size in sizes for sign in (1, -1)]
    return Case(f"i{bits} to native half", [f"i{bits}"], body, expect=expect, rows=rows, target=NATIVE)


def whole_powers(t: str, target: str) -> Case:
    form = FORMATS[t]
    body = "".join(f"{t} <~ call fast {t} @llvm.pow({t} %a, {t} {n}.0)\n" for n in EXPONENTS)
    body += f"""%pair = insertelement <2 x {t}> splat ({t} -3.0), {t} %a, i32 0
        <2 x {t}> <~ call fast <2 x {t}> @llvm.pow(<2 x {t}> %pair, <2 x {t}> <{t} 3.0, {t} 2.0>)"""
    expect = each(lambda a: [*(form.encode(form.decode(a) ** n) for n in [*EXPONENTS, 3]), form.encode(9)])
    rows = float_rows(t, [-2.5, -2, -1, -0.5, 0.75, 2])
    return Case(f"fast whole powers of {t}", [t], body, expect=expect, rows=rows, target=target)


class Direct3DArithmetic(Table):
    cases = (
        *map(floats_to_half, ["float", "double"]),
        *map(integers_to_half, [13, 16, 32, 64]),
        whole_powers("float", dxil_target()),
        whole_powers("half", NATIVE),
        Case(
            "wide sums without carry ops",
            ["i128", "i128", "<2 x i32>", "<2 x i32>"],
            """i128 <- add i128 %a, %b
            i128 <- sub i128 %a, %b
            {<2 x i32>, <2 x i1>} <- call {<2 x i32>, <2 x i1>} @llvm.uadd.with.overflow(<2 x i32> %c, <2 x i32> %d)
            <2 x i32> <- call <2 x i32> @llvm.uadd.sat(<2 x i32> %c, <2 x i32> %d)""",
            options=["--no-carry-ops"],
        ),
    )


class Carries(Modules):
    def test_op_44_is_used_unless_it_is_turned_off(self) -> None:
        text = """define <2 x i32> @add(i32 %a, i32 %b) {
              %pair = call {i32, i1} @llvm.uadd.with.overflow(i32 %a, i32 %b)
              %sum = extractvalue {i32, i1} %pair, 0
              %overflow = extractvalue {i32, i1} %pair, 1
              %carry = zext i1 %overflow to i32
              %low = insertelement <2 x i32> poison, i32 %sum, i32 0
              %both = insertelement <2 x i32> %low, i32 %carry, i32 1
              ret <2 x i32> %both
            }"""
        edges = [0, 1, 2**31 - 1, 2**31, 2**32 - 1]
        for options in ([], ["--no-carry-ops"]):
            container = self.compile(dxil_target(stage="library") + text, *options)
            self.assertEqual("(i32 44," in Program(container).text, not options)
            library = Library(container, {})
            for a, b in ((a, b) for a in edges for b in edges):
                self.assertEqual(library.call("add", a, b), ((a + b) & mask(32), (a + b) >> 32))
