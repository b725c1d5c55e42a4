"""Vectors and aggregates, and the intrinsics that take them whole."""

import math
from collections.abc import Sequence

from edges import Row, float_rows, random_rows
from generate.operations import REDUCTIONS, call, results
from harness import Case, Table, each
from host.numbers import FLOAT, HALF

V4, MASK = "<4 x i32>", "<4 x i1>"
RECORD = "{i8, [2 x {i1, <3 x i16>}], double, i70}"


def reductions(lanes: int, lane: str) -> Case:
    t = f"<{lanes} x {lane}>"
    return Case(f"reductions of {t}", [t], results([call(lane, f"vector.reduce.{n}", f"{t} %a") for n in REDUCTIONS]))


def run_time_lanes(lanes: int, lane: str) -> Case:
    t = f"<{lanes} x {lane}>"
    body = f"""%at = urem i32 %id, {lanes}
        %narrow = trunc i32 %at to i8
        {lane} <- extractelement {t} %a, i8 %narrow
        {t} <- insertelement {t} %a, {lane} %b, i32 %at"""
    return Case(f"run-time lanes of {t}", [t, lane], body, most_rows=32)


def bitcasts(*shapes: str) -> Case:
    body = "".join(f"%cast{n} = bitcast {shapes[0]} %a to {t}\n{t} <- %cast{n}\n" for n, t in enumerate(shapes))
    body += results([(shapes[1], f"bitcast {t} %cast{n} to {shapes[1]}") for n, t in enumerate(shapes)])
    return Case(f"bitcasts of {shapes[0]}", shapes[:1], body, most_rows=16)


def geometry(*bits: int) -> Row:
    a, b = ([FLOAT.decode(x) for x in half] for half in (bits[:3], bits[3:]))
    cross = [a[n - 2] * b[n - 1] - a[n - 1] * b[n - 2] for n in range(3)]
    dot = sum(x * y for x, y in zip(a, b, strict=True))
    return [FLOAT.encode(x) for x in (dot, *cross, *(x / math.hypot(*a) for x in a))]


def rearranged(rows: Sequence[Row]) -> list[Row]:
    orders = "3210 0189 23 1234 3456 04152637"
    return [
        [*(row[int(n)] for n in orders.replace(" ", "")), row[8], 1, row[8], row[9], 1, row[9]]
        + [row[n] for n in (0, 2, 1, 3, 7, 0, 7)]
        + [*range(5), *(thread + n < 9 for n in range(4)), sum(row[:4]) + sum(row[8:])]
        for thread, row in enumerate(rows)
    ]


def selections(*row: int) -> Row:
    a, b, mask = row[:4], row[4:8], row[8:]
    kept = [x for x, bit in zip(a, mask, strict=True) if bit]
    first = mask.index(1) if kept else 4
    matches = [bit and x in b for x, bit in zip(a, mask, strict=True)]
    return [*kept, *b[len(kept) :], kept[-1] if kept else 9, first, *matches, any(mask), all(mask)]


def product(*row: int) -> Row:
    """Of a 2 by 3 and a 3 by 2 matrix, by columns; then the first one transposed."""
    a, b = row[:6], row[6:]
    cells = [sum(a[r + 2 * k] * b[k + 3 * c] for k in range(3)) for c in range(2) for r in range(2)]
    return [*cells, *a[::2], *a[1::2]]


class Vectors(Table):
    cases = (
        reductions(5, "i8"),
        reductions(7, "i1"),
        reductions(3, "i70"),
        run_time_lanes(3, "i1"),
        run_time_lanes(17, "i16"),
        run_time_lanes(2, "double"),
        bitcasts("<12 x i8>", "i96", "<3 x i32>", "<4 x i24>", "<2 x i48>", "<96 x i1>"),
        bitcasts("<5 x i3>", "<3 x i5>", "i15"),
        Case(
            "bitcasts between shapes of floats",
            ["<2 x double>"],
            """%floats = bitcast <2 x double> %a to <4 x float>
            %halves = bitcast <4 x float> %floats to <8 x half>
            %turned = call <8 x half> @llvm.vector.reverse(<8 x half> %halves)
            i128 <- bitcast <8 x half> %turned to i128""",
        ),
        Case(
            "constant bitcast across lanes",
            ["i8"],
            """%cast = bitcast <3 x i16> <i16 4660, i16 22136, i16 -25924> to <2 x i24>
            <2 x i24> <- %cast""",
            expect=each(lambda _: [0x781234, 0x9ABC56]),
        ),
        Case(
            "reductions of floats",
            ["<3 x float>", "float"],
            results([call("float", f"vector.reduce.{n}", "float %b", "<3 x float> %a") for n in ("fadd", "fmul")])
            + results([call("float", f"vector.reduce.{n}", "<3 x float> %a") for n in ("fmaximum", "fminimum")])
            + results([call("float", f"vector.reduce.{n}", "<3 x float> %a") for n in ("fmax", "fmin")], "<~"),
            rows=float_rows("float", *[[0.0, -0.0, 1e8, -1.25, math.nan]] * 3, [-1e8]),
        ),
        Case(
            "rearranging",
            [V4, V4, "<2 x i32>"],
            f"""{V4} <- call {V4} @llvm.vector.reverse({V4} %a)
            {V4} <- call {V4} @llvm.vector.insert({V4} %a, <2 x i32> %c, i64 2)
            <2 x i32> <- call <2 x i32> @llvm.vector.extract({V4} %a, i64 2)
            {V4} <- call {V4} @llvm.vector.splice.left({V4} %a, {V4} %b, i32 1)
            {V4} <- call {V4} @llvm.vector.splice.right({V4} %a, {V4} %b, i32 1)
            <8 x i32> <- call <8 x i32> @llvm.vector.interleave2({V4} %a, {V4} %b)
            <6 x i32> <- call <6 x i32> @llvm.vector.interleave3(<2 x i32> %c, <2 x i32> splat (i32 1), <2 x i32> %c)
            {{<2 x i32>, <2 x i32>}} <- call {{<2 x i32>, <2 x i32>}} @llvm.vector.deinterleave2({V4} %a)
            <3 x i32> <- shufflevector {V4} %a, {V4} %b, <3 x i32> <i32 7, i32 0, i32 7>
            <5 x i8> <- call <5 x i8> @llvm.stepvector()
            {MASK} <- call {MASK} @llvm.get.active.lane.mask(i32 %local, i32 9)
            %partial = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> %c, {V4} %a)
            i32 <- call i32 @llvm.vector.reduce.add(<2 x i32> %partial)""",
            expect=rearranged,
            rows=random_rows(["i32"] * 10, 16),
        ),
        Case(
            "choosing lanes by a mask",
            [V4, V4, MASK],
            f"""{V4} <- call {V4} @llvm.experimental.vector.compress({V4} %a, {MASK} %c, {V4} %b)
            i32 <- call i32 @llvm.experimental.vector.extract.last.active({V4} %a, {MASK} %c, i32 9)
            i32 <- call i32 @llvm.experimental.cttz.elts({MASK} %c, i1 false)
            {MASK} <- call {MASK} @llvm.experimental.vector.match({V4} %a, {V4} %b, {MASK} %c)
            i1 <- call i1 @llvm.dx.any({MASK} %c)
            i1 <- call i1 @llvm.dx.all({MASK} %c)""",
            expect=each(selections),
            rows=[[1, 2, 3, 4, 40, 3, 1, 10, *(n >> bit & 1 for bit in range(4))] for n in range(16)],
        ),
        Case(
            "matrices",
            ["<6 x i32>", "<6 x i32>"],
            f"""{V4} <- call {V4} @llvm.matrix.multiply(<6 x i32> %a, <6 x i32> %b, i32 2, i32 3, i32 2)
            <6 x i32> <- call <6 x i32> @llvm.matrix.transpose(<6 x i32> %a, i32 2, i32 3)""",
            expect=each(product),
        ),
        Case(
            "geometry",
            ["<3 x float>", "<3 x float>"],
            """float <~ call float @llvm.dx.fdot(<3 x float> %a, <3 x float> %b)
            <3 x float> <~ call <3 x float> @llvm.dx.cross(<3 x float> %a, <3 x float> %b)
            <3 x float> <~ call <3 x float> @llvm.dx.normalize(<3 x float> %a)""",
            expect=each(geometry),
            rows=float_rows("float", [1, -2], [0.5, 3], [4, 0], [7], [-1, 2], [0.25]),
        ),
        Case(
            "dot products of separate lanes",
            ["float", "float", "half", "half"],
            """float <- call float @llvm.dx.dot2(float %a, float %b, float 2.0, float 4.0)
            float <- call float @llvm.dx.dot3(float %a, float %b, float 1.0, float 2.0, float 4.0, float 8.0)
            float <- call float @llvm.dx.dot4(float %a, float %b, float 1.0, float %a,
                float 2.0, float 4.0, float 8.0, float 16.0)
            float <- call float @llvm.dx.dot2add(float %a, half %c, half %d, half 2.0, half 4.0)""",
            expect=each(lambda *_: [FLOAT.encode(x) for x in (26, 34, 82, 0)]),
            rows=[[FLOAT.encode(3), FLOAT.encode(5), HALF.encode(0.5), HALF.encode(-1)]],
        ),
        Case(
            "integer dot products",
            ["<3 x i32>", "<3 x i32>"],
            results([call("i32", f"dx.{n}", "<3 x i32> %a", "<3 x i32> %b") for n in ("sdot", "udot")]),
            expect=each(lambda *r: [sum(r[n] * r[n + 3] for n in range(3))] * 2),
        ),
        Case(
            "aggregates in select, phi and memory",
            [RECORD, RECORD, "i1"],
            f"""%pair = alloca [2 x {RECORD}]
            %either = select i1 %c, {RECORD} %a, {RECORD} %b
            %second = getelementptr {RECORD}, ptr %pair, i32 1
            store {RECORD} %either, ptr %pair
            store {RECORD} zeroinitializer, ptr %second
            %odd = trunc i32 %id to i1
            br i1 %odd, label %change, label %join
            change:
            %inner = extractvalue {RECORD} %b, 1, 0
            %changed = insertvalue {RECORD} %a, {{i1, <3 x i16>}} %inner, 1, 1
            br label %join
            join:
            {RECORD} <- phi {RECORD} [%changed, %change], [%either, %entry]
            %at = urem i32 %id, 2
            %chosen = getelementptr {RECORD}, ptr %pair, i32 %at
            {RECORD} <- load {RECORD}, ptr %chosen""",
        ),
    )
