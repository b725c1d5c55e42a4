"""LLVM's operations on integers and their vectors, in forms that are defined for all operands."""

from host.numbers import width
from host.syntax import is_vector, members, scalars

PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
REDUCTIONS = ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"]


def reshape(type_: str, scalar: str) -> str:
    return f"<{len(members(type_))} x {scalar}>" if is_vector(type_) else scalar


def splat(type_: str, value: object) -> str:
    return f"splat ({scalars(type_)[0]} {value})" if is_vector(type_) else str(value)


def call(result: str, name: str, *operands: str) -> tuple[str, str]:
    return result, f"call {result} @llvm.{name}({', '.join(operands)})"


def results(operations: list[tuple[str, str]], arrow: str = "<-") -> str:
    return "".join(f"{type_} {arrow} {instruction}\n" for type_, instruction in operations)


def guards(t: str) -> dict[str, str]:
    """Instructions that make safe shift amounts and divisions out of `%a` and `%b`."""
    bits, bools = width(scalars(t)[0]), reshape(t, "i1")
    return {
        "%amount": f"urem {t} %b, {splat(t, bits)}",
        "%divisor": call(t, "umax", f"{t} %b", f"{t} {splat(t, 1)}")[1],
        "%negates": f"icmp eq {t} %divisor, {splat(t, -1)}",
        "%halved": f"and {t} %a, {splat(t, (1 << bits - 1) - 1)}",
        "%dividend": f"select {bools} %negates, {t} %halved, {t} %a",
    }


def integer_operations(t: str) -> list[tuple[str, str]]:
    """The result types and instructions, on `%a`, `%b`, `%c` and the guards."""
    bools, a, b = reshape(t, "i1"), f"{t} %a", f"{t} %b"
    signed_or_not = [sign + name for name in ("add", "sub", "mul") for sign in "su"]
    unary = ["ctpop", "bitreverse"] + ["bswap"] * (width(scalars(t)[0]) % 16 == 0)
    binary = ["smax", "smin", "umax", "umin", "clmul", *(f"{name}.sat" for name in signed_or_not[:4])]
    return [
        *((t, f"{name} {a}, %b") for name in ("add", "sub", "mul", "and", "or", "xor")),
        *((t, f"{name} {a}, %amount") for name in ("shl", "lshr", "ashr")),
        *((t, f"{name} {a}, %divisor") for name in ("udiv", "urem")),
        *((t, f"{name} {t} %dividend, %divisor") for name in ("sdiv", "srem")),
        *((bools, f"icmp {predicate} {a}, %b") for predicate in PREDICATES),
        (t, f"freeze {a}"),
        *(call(t, name, a) for name in unary),
        *(call(t, name, a, "i1 false") for name in ("abs", "ctlz", "cttz")),
        *(call(t, name, a, b) for name in binary),
        *(call(t, name, a, f"{t} %amount") for name in ("sshl.sat", "ushl.sat")),
        *(call(t, name, a, f"{t} %c", b) for name in ("fshl", "fshr")),
        *(call(reshape(t, to), name, a, b) for name, to in (("scmp", "i8"), ("ucmp", "i2"))),
        *(call(f"{{{t}, {bools}}}", f"{name}.with.overflow", a, b) for name in signed_or_not),
    ]
