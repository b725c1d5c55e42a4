"""Random programs on integers, vectors and memory, free of poison and undefined behaviour."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from edges import integer_edges
from harness import Case
from host.numbers import FORMATS, width
from host.syntax import is_scalar, is_vector, members, scalars
from shader import GROUP_SIZE, LAYOUT, LAYOUT_64, WRITE_BYTES, dxil_target, element

from .operations import REDUCTIONS, call, guards, integer_operations, reshape, splat

IN_MEMORY = ["i8", "i16", "i24", "i32", "i32", "i40", "i64", "i128", "float", "double"]
IN_MEMORY += ["<3 x i8>", "<2 x i16>", "<3 x i16>", "<4 x i32>", "<2 x i64>", "[3 x i16]", "<{i8, i32}>"]
SCRATCH_BYTES = 48


class Value(NamedTuple):
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


class Region(NamedTuple):
    """Bytes that have all been written, and that no other thread touches."""

    pointer: Value
    size: int
    align: int
    is_writable: bool = True


def size_of(type_: str) -> int:
    return sum(map(width, scalars(type_))) // 8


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


class Program(Values):
    """Adds memory and control flow."""

    def __init__(self, random: Random, is_for_opt: bool) -> None:
        super().__init__(random, is_for_opt)
        self.block = "%entry"
        self.depth = 0
        self.outside: list[str] = []
        self.lines.append("%slots = alloca [2 x ptr]")
        self.item = self.any_type(1)
        self.lines.append(f"%items = alloca [3 x {self.item}]")
        self.regions = [self.region() for _ in range(random.randint(1, 4))]
        self.lines.append(f"store {self.pick(f'[3 x {self.item}]')}, ptr %items")
        self.actions: list[Callable[[], None]] = [self.arithmetic] * random.randint(1, 12)
        self.actions += [self.select, self.take_apart, self.branch, self.loop, self.call_helper]
        self.actions += [self.lanes] * random.randint(0, 4) + [self.access] * random.randint(0, 8)
        self.actions += [self.copy, self.mix_pointers, self.access_item] * random.randint(0, 1)

    def region(self) -> Region:
        random, name = self.random, self.fresh("@g")
        cell, size = random.choice(["i8", "i16", "i32", "i32", "i64"]), 8 * random.randint(2, 5)
        count, align = size // size_of(cell), 8
        match kind := random.choice(["alloca", "alloca", "global", "constant", "groupshared", "buffer"]):
            case "global" | "constant":
                cells = ", ".join(f"{cell} {random.getrandbits(width(cell))}" for _ in range(count))
                self.outside.append(f"{name} = internal {kind} [{count} x {cell}] [{cells}], align 8")
                return Region(Value("ptr", name), size, align, kind == "global")
            case "alloca":
                pointer = self.emit("ptr", f"alloca [{count} x {random.choice([cell, cell, 'double'])}], align 8")
            case "groupshared":
                # Neighbouring threads may own bytes of one word.
                align = random.choice([1, 2, 4, 8])
                size += align
                total = size * GROUP_SIZE // size_of(cell)
                self.outside.append(f"{name} = internal addrspace(3) global [{total} x {cell}] undef, align 8")
                own = f"getelementptr [{size} x i8], ptr addrspace(3) {name}, i32 %local"
                pointer = self.emit("ptr addrspace(3)", own)
            case _:
                register, pointer = random.randint(1, 2), Value("ptr", self.fresh())
                start = self.emit("i32", f"mul i32 %id, {SCRATCH_BYTES}")
                self.lines.append(element(pointer.name, WRITE_BYTES, register, start.name))
                return Region(pointer, size, align)
        self.lines.append(f"call void @llvm.memset({pointer}, {self.pick('i8')}, i32 {size}, i1 false)")
        return Region(pointer, size, align)

    def inside(self, region: Region, size: int) -> Region:
        """A part of a region, at an offset that is often known only at run time."""
        align = self.random.choice([step for step in (1, 2, 4, 4, 8) if step <= region.align])
        index = self.below((region.size - size) // align + 1)
        pointer = self.emit(region.pointer.type, f"getelementptr i{8 * align}, {region.pointer}, {index}")
        return Region(pointer, size, align, region.is_writable)

    def access(self) -> None:
        type_ = self.random.choice(IN_MEMORY)
        part = self.inside(self.random.choice(self.regions), size_of(type_))
        if part.is_writable and self.random.random() < 0.6:
            self.lines.append(f"store {self.pick(type_)}, {part.pointer}, align {part.align}")
            return
        value = self.emit(type_, f"load {type_}, {part.pointer}, align {part.align}")
        self.keep(self.emit(f"i{width(type_)}", f"bitcast {value} to i{width(type_)}") if type_ in FORMATS else value)

    def access_item(self) -> None:
        stored, loaded = (self.emit("ptr", f"getelementptr {self.item}, ptr %items, {self.below(3)}") for _ in "ab")
        self.lines.append(f"store {self.pick(self.item)}, {stored}")
        self.keep(self.emit(self.item, f"load {self.item}, {loaded}"))

    def copy(self) -> None:
        most = self.random.randint(1, 16)
        target, source = (self.inside(self.random.choice(self.regions), most) for _ in "ab")
        name, what = self.random.choice([("memmove", source.pointer)] * 2 + [("memset", self.pick("i8"))])
        if name == "memmove" and not source.is_writable:
            name = "memcpy"
        if target.is_writable:
            self.lines.append(f"call void @llvm.{name}({target.pointer}, {what}, {self.below(most + 1)}, i1 false)")

    def mix_pointers(self) -> None:
        first = self.inside(self.random.choice(self.regions), 16)
        type_ = first.pointer.type
        second = self.inside(self.random.choice([it for it in self.regions if it.pointer.type == type_]), 16)
        if type_ == "ptr" and self.random.random() < 0.5:
            for index, region in enumerate((first, second)):
                self.lines.append(
                    f"store {region.pointer}, {self.emit('ptr', f'getelementptr ptr, ptr %slots, i32 {index}')}"
                )
            slot = self.emit("ptr", f"getelementptr ptr, ptr %slots, {self.below(2)}")
            either = self.emit(type_, f"load ptr, {slot}")
        else:
            either = self.emit(type_, f"select {self.condition()}, {first.pointer}, {second.pointer}")
        self.keep(self.emit("i1", f"icmp eq {either}, {first.pointer.name}"))
        self.regions.append(
            Region(either, 16, min(first.align, second.align), first.is_writable and second.is_writable)
        )

    def call_helper(self) -> None:
        type_, name = self.any_type(1), self.fresh("@f")
        self.outside.append(
            f"define internal {type_} {name}(i1 %c, {type_} %x, {type_} %y) noinline {{\n"
            f"  br i1 %c, label %yes, label %no\nyes:\n  ret {type_} %x\nno:\n  ret {type_} %y\n}}"
        )
        self.keep(self.emit(type_, f"call {type_} {name}({self.condition()}, {self.pick(type_)}, {self.pick(type_)})"))

    def start(self, label: str) -> None:
        self.block = label
        self.lines.append(f"{label[1:]}:")

    def statements(self, count: int) -> None:
        nested = (self.branch, self.loop)
        for _ in range(count):
            self.random.choice([it for it in self.actions if self.depth < 2 or it not in nested])()

    def scope(self, type_: str) -> Value:
        """Writes statements whose values do not dominate what follows, and gives one value."""
        known, regions = self.known.copy(), self.regions.copy()
        self.depth += 1
        self.statements(self.random.randint(1, 3))
        value = self.pick(type_)
        self.depth -= 1
        self.known, self.regions = known, regions
        return value

    def branch(self) -> None:
        type_, end = self.any_type(), self.fresh("%b")
        arms = [self.fresh("%b") for _ in range(self.random.choice([2, 2, 3]))]
        if len(arms) == 2:
            self.lines.append(f"br {self.condition()}, label {arms[0]}, label {arms[1]}")
        else:
            key = self.pick(self.random.choice(self.integers))
            cases = f"{key.type} 0, label {arms[1]} {key.type} -1, label {arms[2]}"
            self.lines.append(f"switch {key}, label {arms[0]} [{cases}]")
        incoming = []
        for arm in arms:
            self.start(arm)
            incoming.append(f"[{self.scope(type_).name}, {self.block}]")
            self.lines.append(f"br label {end}")
        self.start(end)
        self.keep(self.emit(type_, f"phi {type_} {', '.join(incoming)}"))

    def loop(self) -> None:
        type_, head, end, turn = self.any_type(), self.fresh("%b"), self.fresh("%b"), self.fresh()
        first, last_turn, before, carried = self.pick(type_), self.below(4), self.block, Value(type_, self.fresh())
        self.lines.append(f"br label {head}")
        self.start(head)
        top = len(self.lines)
        self.known += [carried, Value("i32", turn)]
        following = self.scope(type_)
        next_turn, more = self.emit("i32", f"add i32 {turn}, 1"), self.emit("i1", f"icmp ugt {last_turn}, {turn}")
        self.lines.append(f"br {more}, label {head}, label {end}")
        self.lines[top:top] = [
            f"{turn} = phi i32 [0, {before}], [{next_turn.name}, {self.block}]",
            f"{carried.name} = phi {type_} [{first.name}, {before}], [{following.name}, {self.block}]",
        ]
        self.start(end)
        self.keep(carried)


def random_program(seed: int, optimize_first: bool) -> Case:
    random = Random(seed)
    program = Program(random, optimize_first)
    program.statements(random.randint(10, 30))
    for region in program.regions:
        program.lines.append(f"i{8 * region.size} <- load i{8 * region.size}, {region.pointer}, align {region.align}")
    model = random.choice([0, 2, 6, 6])
    return Case(
        f"seed {seed}" + " optimized" * optimize_first,
        [*program.integers, "i32"],
        "\n".join(program.lines),
        "\n".join(program.outside),
        most_rows=GROUP_SIZE,
        buffers={name: (random.randbytes(SCRATCH_BYTES * GROUP_SIZE), 4) for name in ("u1", "u2")},
        target=dxil_target(model, model >= 2 and random.random() < 0.4, random.choice([LAYOUT, LAYOUT_64])),
        optimize_first=optimize_first,
    )
