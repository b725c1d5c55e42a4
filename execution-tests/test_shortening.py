"""The code that `dxil-shorten` rewrites keeps its values, and so does code that only looks like it."""

from harness import Case, Table, each
from host.numbers import FORMATS, signed
from shader import dxil_target

FLOAT, HALF = FORMATS["float"], FORMATS["half"]


def joint_tests() -> Case:
    body = ""
    for number, (op, mask, other) in enumerate(
        (op, *masks) for op in ("and", "or") for masks in ((1, 1), (3, 3), (1, 2), (-1, -1))
    ):
        body += f"""%x{number} = and i32 %a, {mask}
            %y{number} = and i32 %b, {other}
            %p{number} = icmp ne i32 %x{number}, 0
            %q{number} = icmp ne i32 %y{number}, 0
            i1 <- {op} i1 %p{number}, %q{number}\n"""
    rows = [[a, b] for a in (0, 1, 2, 3, 4) for b in (0, 1, 2, 3, 4)]
    return Case("joint tests of bits", ["i32", "i32"], body, rows=rows)


def offsets() -> Case:
    body = ""
    for x in ("local", "a"):
        for up, added, down in ((4, -7, 2), (2, 0, 4), (2, 9, 4), (28, 0, 28)):
            name = f"%{x}.{up}.{down}.{abs(added)}"
            body += f"""{name} = shl i32 %{x}, {up}
                {name}.sum = add i32 {name}, {added}
                i32 <- ashr i32 {name}.sum, {down}
                i1 <- icmp eq i32 {name}.sum, 9\n"""
    return Case("scaled offsets", ["i32"], body)


def narrowing(name: str, target: str) -> Case:
    """Around the ties of every exponent, and of the greatest denormal and the greatest number."""
    ties = [(1 + n / 2048) * 2.0**power for power in range(-26, 17) for n in (0, 1, 3, 2047)]
    ties += [n * 2.0**-25 for n in (3, 5, 2047)]
    rows = [[FLOAT.encode(-x if step else x) + step] for x in ties for step in (-1, 0, 1)]
    rows += [[0x7F800001], [0xFFC02000], [0x7FFFFFFF], [0x7F800000], [1]]

    def bits(a: int) -> list[int]:
        is_nan = a & 0x7FFFFFFF > 0x7F800000
        return [a >> 16 & 0x8000 | a >> 13 & 0x7FFF | 0x200 if is_nan else HALF.encode(FLOAT.decode(a))]

    body = """%x = bitcast i32 %a to float
        %narrow = fptrunc float %x to half
        i16 <- bitcast half %narrow to i16"""
    return Case(f"float to {name} half", ["i32"], body, expect=each(bits), rows=rows, most_rows=600, target=target)


class Shortening(Table):
    cases = (
        joint_tests(),
        offsets(),
        narrowing("emulated", dxil_target()),
        narrowing("native", dxil_target(2, native_16_bit=True)),
        Case(
            "halves of 64 bits",
            ["i32", "i32"],
            """%low = zext i32 %a to i64
            %high = zext i32 %b to i64
            %up = shl i64 %high, 32
            %whole = or i64 %low, %up
            %near = shl i64 %high, 31
            %overlap = or i64 %low, %near
            i64 <- lshr i64 %whole, 32
            i64 <- lshr i64 %overlap, 31
            i64 <- lshr i64 %low, 32
            i64 <- and i64 %whole, 4294967295
            i64 <- and i64 %whole, 4294967297
            i32 <- trunc i64 %whole to i32
            i32 <- trunc i64 %overlap to i32""",
        ),
        Case(
            "an or is a sum only if it says so",
            ["i32"],
            """%even = and i32 %a, 6
            %sum = or disjoint i32 %even, 1
            %bits = or i32 %a, 1
            i1 <- icmp eq i32 %sum, 3
            i1 <- icmp eq i32 %bits, 3""",
            rows=[[a] for a in range(8)],
        ),
        Case(
            "signs and highest bits",
            ["i32", "i64"],
            """%count = call i32 @llvm.dx.firstbituhigh(i32 %a)
            %is_none = icmp eq i32 %count, -1
            %position = sub i32 31, %count
            i32 <- select i1 %is_none, i32 -1, i32 %position
            i32 <- call i32 @llvm.dx.sign(i32 %a)
            i32 <- call i32 @llvm.dx.sign(i64 %b)""",
            expect=each(
                lambda a, b: [a.bit_length() - 1, max(-1, min(1, signed(a, 32))), max(-1, min(1, signed(b, 64)))]
            ),
        ),
    )
