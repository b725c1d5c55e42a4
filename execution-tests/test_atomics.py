"""Every atomic operation, on every kind of storage."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from edges import Row, float_rows, random_rows
from harness import Case, Oracle, Table, each
from host.numbers import FORMATS, signed, width
from shader import BARRIER, GROUP_SIZE, WRITE_BYTES, element

INTEGER_OPERATIONS = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"]
INTEGER_OPERATIONS += ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"]
FLOAT_OPERATIONS = ["xchg", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"]
STORAGES = ["typed", "structured", "bytes", "groupshared"]
MOST_ROWS = 64


def cell(storage: str, t: str, index: str, register: int = 1) -> tuple[str, str]:
    """The lines that define a pointer to an element, and that pointer with its type."""
    name = f"%p{register}"
    match storage:
        case "groupshared":
            within = f"{name}.at = urem i32 {index}, {GROUP_SIZE}\n"
            return (
                f"{within}{name} = getelementptr {t}, ptr addrspace(3) @cells, i32 {name}.at",
                f"ptr addrspace(3) {name}",
            )
        case "local":
            lines = f"{name} = alloca {t}"
        case "typed":
            lines = element(name, f'target("dx.TypedBuffer", {t}, 1, 0, 1)', 1, index)
        case "structured":
            lines = element(f"{name}.row", f'target("dx.RawBuffer", {{i64, {t}}}, 1, 0)', 1, index)
            lines += f"\n{name} = getelementptr i8, ptr {name}.row, i32 8"
        case _:
            lines = f"{name}.at = mul i32 {index}, {width(t) // 8}\n" + element(name, WRITE_BYTES, 1, f"{name}.at")
    return lines, f"ptr {name}"


def case(
    name: str,
    t: str,
    arity: int,
    body: str,
    rows: Sequence[Row] = (),
    expect: Oracle | None = None,
) -> Case:
    outside = f"@cells = internal addrspace(3) global [{GROUP_SIZE} x {t}] undef"
    return Case(
        name, [t] * arity, body, outside, expect, rows, MOST_ROWS, {"u1": (bytes(16 * MOST_ROWS), width(t) // 8)}
    )


def own_cell(storage: str, t: str) -> Case:
    """Each thread has a cell, which may share a word with its neighbours'."""
    body, p = cell(storage, t, "%id")
    for operation in FLOAT_OPERATIONS if t in FORMATS else INTEGER_OPERATIONS:
        body += f"\nstore {t} %a, {p}\n{t} <- atomicrmw {operation} {p}, {t} %b monotonic"
        body += f"\n%after.{operation} = load {t}, {p}\n{t} <- %after.{operation}"
    for expected in () if t in FORMATS else ("%a", "%b"):
        body += f"\nstore {t} %a, {p}\n{{{t}, i1}} <- cmpxchg {p}, {t} {expected}, {t} 77 seq_cst monotonic"
        body += f"\n{t} <- load atomic {t}, {p} monotonic, align {width(t) // 8}"
    rows = float_rows(t, *[[0.5, -1.25, 3, 1e4, float("inf")]] * 2) if t in FORMATS else ()
    return case(f"{t} in {storage}", t, 2, body, rows)


def contended(storage: str, t: str) -> Case:
    """All threads update one cell, so only the final value is known."""
    form, bits = FORMATS.get(t), width(t)
    folds: dict[str, Callable[[int, int], int]] = {"add": operator.add, "sub": operator.sub, "or": operator.or_}
    folds |= {"xor": operator.xor, "umax": max, "min": lambda a, b: min(a, b, key=lambda x: signed(x, bits))}
    folds = {"fadd": form.lift(operator.add), "fmax": form.lift(max)} if form else folds
    body = ""
    for index, operation in enumerate(folds):
        lines, p = cell(storage, t, str(index), index)
        body += f"""{lines}
            store {t} zeroinitializer, {p}
            {BARRIER}
            atomicrmw {operation} {p}, {t} %a monotonic
            {BARRIER}
            {t} <- load {t}, {p}\n"""

    def expect(rows: Sequence[Row]) -> list[Row]:
        return [[reduce(fold, (a for (a,) in rows), 0) for fold in folds.values()]] * GROUP_SIZE

    rows = float_rows(t, range(GROUP_SIZE)) if form else random_rows([t], GROUP_SIZE)
    return case(f"contended {t} in {storage}", t, 1, body, rows, expect)


# In the order of `atomicBinOp`'s codes.
CALLED_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "min": lambda a, b: min(a, b, key=lambda x: signed(x, 32)),
    "max": lambda a, b: max(a, b, key=lambda x: signed(x, 32)),
    "umin": min,
    "umax": max,
    "exchange": lambda _, b: b,
}


def called(name: str, storage: str, calls: Sequence[str], declarations: str) -> Case:
    """One call for each of those operations, then one that exchanges `%b` for 77."""
    body, p = cell(storage, "i32", "%id")
    body += "".join(f"\nstore i32 %a, {p}\ni32 <- call i32 {call}\ni32 <- load i32, {p}" for call in calls)
    updates: list[Callable[[int, int], int]] = [*CALLED_OPERATIONS.values(), lambda a, b: 77 if a == b else a]
    whole = case(name, "i32", 2, body, (), each(lambda a, b: [x for update in updates for x in (a, update(a, b))]))
    return replace(whole, outside=f"{whole.outside}\n{declarations}")


def interlocked(storage: str) -> Case:
    """The spelling of clang 23, and of our prelude."""
    suffix, pointer = ("p3", "ptr addrspace(3)") if storage == "groupshared" else ("p0", "ptr")
    *names, last = (f"@llvm.dx.interlocked.{name}.i32.{suffix}" for name in [*CALLED_OPERATIONS, "compare.exchange"])
    calls = [*(f"{name}({pointer} %p1, i32 %b)" for name in names), f"{last}({pointer} %p1, i32 %b, i32 77)"]
    declarations = "".join(f"declare i32 {name}({pointer}, i32)\n" for name in names)
    return called(f"interlocked in {storage}", storage, calls, f"{declarations}declare i32 {last}({pointer}, i32, i32)")


def on_handle() -> Case:
    update, exchange = (f"@llvm.dx.resource.atomic.{name}.i32" for name in ("binop", "compare.exchange"))
    handle, place = f"{WRITE_BYTES} %p1.buffer", "i32 %p1.at, i32 poison, i32 poison"
    calls = [f"{update}({handle}, i32 {code}, {place}, i32 %b)" for code in range(len(CALLED_OPERATIONS))]
    calls.append(f"{exchange}({handle}, {place}, i32 %b, i32 77)")
    declarations = "".join(f"declare i32 {name}({WRITE_BYTES}{', i32' * 5})\n" for name in (update, exchange))
    return called("atomics on a handle", "bytes", calls, declarations)


class Atomics(Table):
    cases = (
        *(own_cell(storage, t) for storage in STORAGES for t in ("i32", "i64")),
        *(own_cell(storage, t) for storage in ("bytes", "groupshared") for t in ("i8", "i16", "float", "double")),
        own_cell("local", "i32"),
        *(contended(storage, t) for storage in STORAGES for t in ("i32", "i64")),
        *(contended(storage, t) for storage in ("bytes", "groupshared") for t in ("i8", "float")),
        *map(interlocked, ["typed", "groupshared"]),
        on_handle(),
    )
