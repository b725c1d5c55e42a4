"""What a shape is, and the pieces that many are made of."""

from collections.abc import Callable
from dataclasses import dataclass

from shapes import module

Writer = Callable[[int], str]


@dataclass(frozen=True)
class Shape:
    write: Writer
    suffix: str = ".ll"
    flags: tuple[str, ...] = ()
    # The greatest count that stays inside the limits.
    most: int = 1_000_000
    # Whether the input is the container that the text compiles to.
    is_container: bool = False


ALL: dict[str, Shape] = {}


def shape(suffix: str = ".ll", flags: str = "", most: int = Shape.most) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        ALL[write.__name__.replace("_", "-")] = Shape(write, suffix, tuple(flags.split()), most)
        return write

    return register


def lines(count: int, line: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(map(line, range(count))) + "\n"


def shader(body: str, outside: str = "") -> str:
    """`body` makes `%result` of `%x0`, and may use the pointer `%out`. A call makes the inliner simplify it all."""
    text = module(0, lambda n, m: "", f"call void @idle()\n{body}\n", outside=f"{outside}\n")
    return text.replace("store i32 %x0, ptr %out\nret", "store i32 %result, ptr %out\nret") + (
        "define internal void @idle() {\nret void\n}\n"
    )


def effect(result: str, operand: str) -> str:
    """An operation that no pass can move or drop."""
    return f"{result} = atomicrmw add ptr %out, i32 {operand} monotonic\n"


def fork(name: str, value: str, bound: int, taken: str, skipped: str) -> str:
    return f"%{name}.is = icmp ugt i32 {value}, {bound}\nbr i1 %{name}.is, label %{taken}, label %{skipped}\n"
