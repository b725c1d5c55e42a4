"""Random accesses to memory, branches and loops."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from host.numbers import FORMATS, width
from host.resources import Bindings
from host.syntax import scalars
from shader import GROUP_SIZE, WRITE_BYTES, element

from .values import Value, Values

IN_MEMORY = ["i8", "i16", "i24", "i32", "i32", "i40", "i64", "i128", "float", "double"]
IN_MEMORY += ["<3 x i8>", "<2 x i16>", "<3 x i16>", "<4 x i32>", "<2 x i64>", "[3 x i16]", "<{i8, i32}>"]
SCRATCH_BYTES = 48


class Region(NamedTuple):
    """Bytes that have all been written, and that no other thread touches."""

    pointer: Value
    size: int
    align: int
    is_writable: bool = True


def size_of(type_: str) -> int:
    return sum(map(width, scalars(type_))) // 8


class Program(Values):
    """Adds memory and control flow."""

    def __init__(self, random: Random, is_for_opt: bool, pointer_bits: int) -> None:
        super().__init__(random, is_for_opt)
        self.pointer_bits = pointer_bits
        self.block = "%entry"
        self.depth = 0
        self.outside: list[str] = []
        self.buffers = {name: (random.randbytes(SCRATCH_BYTES * GROUP_SIZE), 4) for name in ("u1", "u2")}
        # What is written after the last statement, and what looks at the buffers after the run.
        self.endings: list[Callable[[], None]] = []
        self.inspect: Callable[[Bindings], None] | None = None
        self.lines.append("%slots = alloca [2 x ptr]")
        self.item = self.any_type(1)
        self.lines.append(f"%items = alloca [3 x {self.item}]")
        self.regions = [self.region() for _ in range(random.randint(1, 4))]
        self.lines.append(f"store {self.pick(f'[3 x {self.item}]')}, ptr %items")
        self.actions: list[Callable[[], None]] = [self.arithmetic] * random.randint(1, 12)
        self.actions += [self.select, self.take_apart, self.branch, self.loop, self.call_helper]
        self.actions += [self.lanes] * random.randint(0, 4) + [self.access] * random.randint(0, 8)
        self.actions += [self.copy, self.mix_pointers, self.access_item] * random.randint(0, 1)

    def new_buffer(self, bytes_per_thread: int, texel: int = 4) -> int:
        """Gives its register."""
        register = len(self.buffers) + 1
        self.buffers[f"u{register}"] = self.random.randbytes(bytes_per_thread * GROUP_SIZE), texel
        return register

    def element(self, handle: str, register: int, index: str) -> Value:
        pointer = Value("ptr", self.fresh())
        self.lines.append(element(pointer.name, handle, register, index))
        return pointer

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
                start = self.emit("i32", f"mul i32 %id, {SCRATCH_BYTES}")
                return Region(self.element(WRITE_BYTES, random.randint(1, 2), start.name), size, align)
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
        self.load_or_store(type_, self.inside(self.random.choice(self.regions), size_of(type_)))

    def load_or_store(self, type_: str, part: Region, volatile: str = "") -> None:
        if part.is_writable and self.random.random() < 0.6:
            self.lines.append(f"store {volatile}{self.pick(type_)}, {part.pointer}, align {part.align}")
            return
        value = self.emit(type_, f"load {volatile}{type_}, {part.pointer}, align {part.align}")
        self.keep(self.emit(f"i{width(type_)}", f"bitcast {value} to i{width(type_)}") if type_ in FORMATS else value)

    def access_item(self) -> None:
        stored, loaded = (self.emit("ptr", f"getelementptr {self.item}, ptr %items, {self.below(3)}") for _ in "ab")
        self.lines.append(f"store {self.pick(self.item)}, {stored}")
        self.keep(self.emit(self.item, f"load {self.item}, {loaded}"))

    def copy(self) -> None:
        most = self.random.randint(1, 16)
        target, source = (self.inside(self.random.choice(self.regions), most) for _ in "ab")
        self.transfer(target, source, self.below(most + 1))

    def transfer(self, target: Region, source: Region, length: Value) -> None:
        name, what = self.random.choice([("memmove", source.pointer)] * 2 + [("memset", self.pick("i8"))])
        if name == "memmove" and not source.is_writable:
            name = "memcpy"
        if target.is_writable:
            self.lines.append(f"call void @llvm.{name}({target.pointer}, {what}, {length}, i1 false)")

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
