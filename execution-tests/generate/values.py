"""Random instructions on integers, vectors and aggregates."""

import re
from random import Random
from typing import NamedTuple

from edges import integer_edges
from host.numbers import FORMATS, width
from host.syntax import is_scalar, is_vector, members, scalars

from .operations import REDUCTIONS, call, guards, integer_operations, reshape, splat


class Value(NamedTuple):
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


class Values:
    """Writes instructions, and finds or makes a value of any type."""

    def __init__(self, random: Random, is_for_opt: bool) -> None:
        self.random, self.is_for_opt = random, is_for_opt
        self.lines: list[str] = []
        self.count = 0
        widths = [random.choice([1, 8, 16, 32, 64, 128]), random.randint(1, 32), random.randint(1, 64)]
        self.integers = [f"i{bits}" for bits in (*widths, random.randint(1, random.choice([70, 210])))]
        self.vectors = [f"<{random.choice([1, 2, 3, 4, 5, 8])} x {random.choice(self.integers[:3])}>" for _ in "ab"]
        self.known = [Value(t, f"%{name}") for t, name in zip([*self.integers, "i32"], "abcde", strict=True)]

    def fresh(self, stem: str = "%v") -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def emit(self, type_: str, instruction: str) -> Value:
        value = Value(type_, self.fresh())
        self.lines.append(f"{value.name} = {instruction}")
        return value

    def keep(self, value: Value) -> None:
        """Makes a value a result, and an operand of what follows."""
        self.lines.append(f"{value.type} <- {value.name}")
        self.known.append(value)

    def any_type(self, depth: int = 2) -> str:
        match self.random.randrange(6 if depth else 4):
            case 4:
                return f"[{self.random.randint(1, 3)} x {self.any_type(depth - 1)}]"
            case 5:
                return "{" + ", ".join(self.any_type(depth - 1) for _ in range(self.random.randint(1, 3))) + "}"
        return self.random.choice(self.integers + self.vectors)

    def resize(self, value: Value, type_: str) -> Value:
        old, new = width(scalars(value.type)[0]), width(scalars(type_)[0])
        cast = "trunc" if new < old else self.random.choice(["zext", "sext"])
        return value if old == new else self.emit(type_, f"{cast} {value} to {type_}")

    def pick(self, type_: str) -> Value:
        random = self.random
        if type_ in FORMATS:
            return self.emit(type_, f"bitcast {self.pick(f'i{width(type_)}')} to {type_}")
        same = [value for value in self.known if value.type == type_]
        if type_[0] != "[" and "{" not in type_ and random.random() < 0.2:
            bits = width(scalars(type_)[0])
            return Value(type_, splat(type_, random.choice([*integer_edges(bits), random.getrandbits(bits)])))
        if same and random.random() < 0.7:
            return random.choice(same)
        if is_scalar(type_):
            return self.resize(random.choice([value for value in self.known if value.type[0] == "i"]), type_)
        whole = Value(type_, "poison")
        for index, member in enumerate(members(type_)):
            form = "insertelement {}, {}, i32 {}" if is_vector(type_) else "insertvalue {}, {}, {}"
            whole = self.emit(type_, form.format(whole, self.pick(member), index))
        return whole

    def below(self, limit: int) -> Value:
        if self.random.random() < 0.3:
            return Value("i32", str(self.random.randrange(limit)))
        return self.emit("i32", f"urem {self.pick('i32')}, {limit}")

    def condition(self) -> Value:
        type_ = self.random.choice(self.integers)
        return self.emit("i1", f"icmp slt {self.pick(type_)}, {self.pick(type_).name}")

    def arithmetic(self) -> None:
        type_ = self.random.choice(self.integers * 2 + self.vectors)
        names, guarded = {}, guards(type_)

        def resolve(found: re.Match[str]) -> str:
            if found[0] not in names:
                guard = guarded.get(found[0])
                names[found[0]] = self.emit("", re.sub(r"%\w+", resolve, guard)) if guard else self.pick(type_)
            return names[found[0]].name

        result, instruction = self.random.choice(integer_operations(type_))
        self.keep(self.emit(result, re.sub(r"%\w+", resolve, instruction)))

    def select(self) -> None:
        type_ = self.any_type()
        is_by_lane = is_vector(type_) and self.random.random() < 0.5
        condition = self.pick(reshape(type_, "i1")) if is_by_lane else self.condition()
        self.keep(self.emit(type_, f"select {condition}, {self.pick(type_)}, {self.pick(type_)}"))

    def take_apart(self) -> None:
        wholes = [value for value in self.known if not is_scalar(value.type) and not is_vector(value.type)]
        whole = self.random.choice(wholes or [self.pick(f"{{{self.any_type()}}}")])
        index, member = self.random.choice(list(enumerate(members(whole.type))))
        self.keep(self.emit(member, f"extractvalue {whole}, {index}"))

    def lanes(self) -> None:
        random, type_ = self.random, self.random.choice(self.vectors)
        vector, lane, count = self.pick(type_), members(type_)[0], len(members(type_))
        bits = count * width(lane)
        match random.randrange(7):
            case 0:
                self.keep(self.emit(lane, f"extractelement {vector}, {self.below(count)}"))
            case 1:
                self.keep(self.emit(type_, f"insertelement {vector}, {self.pick(lane)}, {self.below(count)}"))
            case 2:
                order = [f"i32 {random.randrange(2 * count)}" for _ in range(random.randint(1, 8))]
                operands = f"{vector}, {self.pick(type_)}, <{len(order)} x i32> <{', '.join(order)}>"
                self.keep(self.emit(f"<{len(order)} x {lane}>", f"shufflevector {operands}"))
            case 3:
                # `opt -O2` folds a bitcast wrongly if neither count of lanes divides the other.
                counts = [n for n in range(1, 17) if not (self.is_for_opt and n % count and count % n)]
                parts = random.choice([n for n in counts if bits % n == 0])
                other = f"<{parts} x i{bits // parts}>" if parts > 1 else f"i{bits}"
                self.keep(self.emit(other, f"bitcast {vector} to {other}"))
            case 4:
                self.keep(self.emit(type_, f"bitcast {self.pick(f'i{bits}')} to {type_}"))
            case 5:
                self.keep(self.emit(*call(lane, f"vector.reduce.{random.choice(REDUCTIONS)}", str(vector))))
            case _:
                resized = self.resize(vector, reshape(type_, random.choice(self.integers[:3])))
                self.keep(self.emit(resized.type, f"freeze {resized}"))
