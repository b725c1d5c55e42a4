"""What DXIL's instructions compute. A result that LLVM calls poison is garbage here."""

import math
import operator
from collections.abc import Callable

from .numbers import GPU_FORMATS, Real, divide, garbage, mask, signed, truncate_to_half, width
from .resources import atomic_result
from .tools import Failure

# A flat array of scalars, and an index into it.
Pointer = tuple[list[int], int]

INTEGER_FORMULAS = {
    "add": "{a} + {b} & {ones}",
    "sub": "{a} - {b} & {ones}",
    "mul": "{a} * {b} & {ones}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "udiv": "{a} // {b}",
    "urem": "{a} % {b}",
    "sdiv": "quotient({signed_a}, {signed_b}) & {ones}",
    "srem": "{a} - quotient({signed_a}, {signed_b}) * {b} & {ones}",
    "shl": "{a} << {b} & {ones} if {b} < {bits} else {garbage}",
    "lshr": "{a} >> {b} if {b} < {bits} else {garbage}",
    "ashr": "{signed_a} >> {b} & {ones} if {b} < {bits} else {garbage}",
}
RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
FLOAT_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": divide,
    "frem": lambda a, b: math.fmod(a, b) if b and not math.isinf(a) else math.nan,
}
FLOAT_CASTS = {"fptrunc", "fpext", "fptosi", "fptoui", "sitofp", "uitofp"}


def signed_formula(value: str, bits: int) -> str:
    return f"(({value} ^ {1 << bits - 1}) - {1 << bits - 1})"


def integer_formula(opcode: str, bits: int, a: str, b: str) -> str:
    both = {"signed_a": signed_formula(a, bits), "signed_b": signed_formula(b, bits)}
    return INTEGER_FORMULAS[opcode].format(a=a, b=b, bits=bits, ones=mask(bits), garbage=garbage(bits), **both)


def comparison_formula(predicate: str, bits: int, a: str, b: str) -> str:
    if predicate[0] == "s":
        a, b = signed_formula(a, bits), signed_formula(b, bits)
    return f"{a} {RELATIONS[predicate[-2:]]} {b}"


def float_comparison(predicate: str, type_: str) -> Callable[[int, int], bool]:
    decode = GPU_FORMATS[type_].decode
    if_unordered = predicate[0] == "u" or predicate == "true"
    relation = getattr(operator, predicate[1:], lambda a, b: predicate in ("ord", "true"))

    def compare(a: int, b: int) -> bool:
        x, y = decode(a), decode(b)
        return if_unordered if math.isnan(x) or math.isnan(y) else relation(x, y)

    return compare


def float_cast(opcode: str, source: str, target: str) -> Callable[[int], int]:
    def to_integer(value: int) -> int:
        number, bits = GPU_FORMATS[source].decode(value), width(target)
        lowest = -(1 << bits - 1) if opcode == "fptosi" else 0
        fits = math.isfinite(number) and 0 <= int(number) - lowest <= mask(bits)
        return int(number) & mask(bits) if fits else garbage(bits)

    if target not in GPU_FORMATS:
        return to_integer
    encode: Callable[[Real], int] = truncate_to_half if target == "half" else GPU_FORMATS[target].encode
    if source in GPU_FORMATS:
        return lambda value: encode(GPU_FORMATS[source].decode(value))
    return lambda value: encode(signed(value, width(source)) if opcode == "sitofp" else value)


def quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def load(pointer: Pointer, undefined: int) -> int:
    cells, index = pointer
    return cells[index] if 0 <= index < len(cells) else undefined


def store(pointer: Pointer, value: int) -> None:
    cells, index = pointer
    if not 0 <= index < len(cells):
        raise Failure(f"a write to element {index} of an array of {len(cells)}")
    cells[index] = value


def atomic_update(operation: str, bits: int, pointer: Pointer, value: int) -> int:
    old = load(pointer, 0)
    store(pointer, atomic_result(operation, bits, old, value))
    return old


def compare_exchange(pointer: Pointer, expected: int, new: int) -> tuple[int, bool]:
    old = load(pointer, 0)
    store(pointer, new if old == expected else old)
    return old, old == expected


def extract_lane(vector: tuple[int, ...], index: int, undefined: int) -> int:
    return vector[index] if index < len(vector) else undefined


def insert_lane(vector: tuple[int, ...], value: int, index: int) -> tuple[int, ...]:
    if index >= len(vector):
        raise Failure(f"a write to lane {index} of a vector of {len(vector)}")
    return (*vector[:index], value, *vector[index + 1 :])


HELPERS = {
    f.__name__: f for f in (quotient, extract_lane, insert_lane, load, store, atomic_update, compare_exchange, Failure)
}
