"""Random uses of typed and structured buffers, their handles, and volatile accesses."""

import struct

from harness import require_equal
from host.resources import Bindings
from host.syntax import members
from shader import bind, structured, typed

from .statements import IN_MEMORY, Program, Region, size_of
from .values import Value

# None has padding, so the host lays them out alike.
TYPED_ELEMENTS = ["i32", "<2 x i32>", "<3 x i32>", "<4 x i32>", "<4 x float>"]
STRUCTURED_ELEMENTS = [*TYPED_ELEMENTS, "i64", "[5 x i32]", "[2 x i64]", "{i32, [2 x float]}", "<{i32, i64}>"]
STRUCTURED_ELEMENTS += ["{i32, i32, i32, i32, i32}", "{<2 x i32>, [4 x i32]}"]
UNBOUND_REGISTER = 90


def own_elements(program: Program) -> Region:
    """A run of elements for each thread, reached from any one of them."""
    random = program.random
    is_typed = random.random() < 0.4
    type_ = random.choice(TYPED_ELEMENTS if is_typed else STRUCTURED_ELEMENTS)
    stride = size_of(type_)
    count = -(-random.choice([24, 48, 100, 300]) // stride)
    register = program.new_buffer(count * stride, stride)
    first, start = program.emit("i32", f"mul i32 %id, {count}"), program.below(count)
    index = program.emit("i32", f"add {first}, {start.name}")
    within = program.element((typed if is_typed else structured)(type_), register, index.name)
    back = program.emit("i32", f"sub i32 0, {start.name}")
    pointer = program.emit("ptr", f"getelementptr {random.choice(['', 'inbounds '])}[{stride} x i8], {within}, {back}")
    return Region(pointer, count * stride, 4 if stride % 8 else 8)


def add_elements(program: Program) -> None:
    random = program.random
    runs = [own_elements(program) for _ in range(random.randint(1, 2))]
    program.regions += runs

    def access() -> None:
        type_ = random.choice(IN_MEMORY)
        program.load_or_store(type_, program.inside(random.choice(runs), size_of(type_)))

    def long_copy() -> None:
        both = [random.choice(runs), random.choice(runs + program.regions)]
        random.shuffle(both)
        most = min(region.size for region in both)
        most = random.choice([most, most - 4, random.randint(1, most)])
        target, source = (program.inside(region, most) for region in both)
        length = random.choice([Value("i32", str(most)), program.below(most + 1)])
        if both[0] in runs and both[1] in runs and both[0] != both[1]:
            operands = (f"ptr align {part.align} {part.pointer.name}" for part in (target, source))
            program.lines.append(f"call void @llvm.memcpy({', '.join(operands)}, {length}, i1 false)")
        else:
            program.transfer(target, source, length)

    program.actions += [access, access, long_copy] * 2


def add_lanes(program: Program) -> None:
    """Stores a vector and takes a lane of it. The buffer is not bound, so it keeps nothing."""
    type_ = f"<{program.random.randint(2, 4)} x i32>"
    handle = program.random.choice([typed, structured])(type_)

    def store_and_extract() -> None:
        vector, lane = program.pick(type_), program.below(len(members(type_)))
        program.lines.append(f"store {vector}, {program.element(handle, UNBOUND_REGISTER, '%id')}, align 4")
        program.keep(program.emit("i32", f"extractelement {vector}, {lane}"))

    program.actions += [store_and_extract] * 3


def add_handles(program: Program) -> None:
    """Handles that meet at the end of a branch, or change places in a loop."""
    random = program.random
    type_ = random.choice([typed, structured])("i32")
    handles = [Value(type_, program.fresh()) for _ in range(random.randint(2, 3))]
    program.lines += [bind(handle.name, type_, program.new_buffer(4)) for handle in handles]

    def use(handle: Value) -> None:
        pointer = program.emit("ptr", f"call ptr @llvm.dx.resource.getpointer({handle}, i32 %id)")
        program.load_or_store("i32", Region(pointer, 4, 4))

    def choose() -> Value:
        return program.emit(type_, f"select {program.condition()}, {random.choice(handles)}, {random.choice(handles)}")

    def merge() -> None:
        (first, second), side, end = random.sample(handles, 2), program.fresh("%b"), program.fresh("%b")
        before, known = program.block, program.known.copy()
        program.lines.append(f"br {program.condition()}, label {side}, label {end}")
        program.start(side)
        use(first)
        program.known = known
        program.lines.append(f"br label {end}")
        program.start(end)
        use(program.emit(type_, f"phi {type_} [{first.name}, {side}], [{second.name}, {before}]"))

    def swap() -> None:
        first, second, last_turn = choose(), random.choice(handles), program.below(4)
        before, head, end = program.block, program.fresh("%b"), program.fresh("%b")
        x, y, turn, next_turn = (program.fresh() for _ in range(4))
        program.lines.append(f"br label {head}")
        program.start(head)
        program.lines += [
            f"{x} = phi {type_} [{first.name}, {before}], [{y}, {head}]",
            f"{y} = phi {type_} [{second.name}, {before}], [{x}, {head}]",
            f"{turn} = phi i32 [0, {before}], [{next_turn}, {head}]",
            f"{next_turn} = add i32 {turn}, 1",
        ]
        use(Value(type_, x))
        program.lines.append(f"br {program.emit('i1', f'icmp ugt {last_turn}, {turn}')}, label {head}, label {end}")
        program.start(end)
        use(Value(type_, y))

    # Stock `opt` refuses a phi of handles.
    program.actions += [lambda: use(choose())] + [merge, swap] * (not program.is_for_opt)


def add_volatile(program: Program) -> None:
    """Each thread counts its volatile accesses to one buffer, whose log must then show as many."""
    random = program.random
    watched, tallies = program.new_buffer(8), program.new_buffer(8)
    pair = program.element(structured("[2 x i32]"), watched, "%id")
    counts = {kind: program.emit("ptr", "alloca i32") for kind in ("load", "store")}
    program.lines += [f"store i32 0, {count}" for count in counts.values()]

    def counted() -> None:
        places = [program.emit("ptr", f"getelementptr i32, {pair}, {program.below(2)}") for _ in "ab"]
        for _ in range(random.randint(1, 4)):
            kind, place = random.choice(list(counts)), random.choice(places)
            if kind == "store":
                program.lines.append(f"store volatile {program.pick('i32')}, {place}")
            else:
                value = program.emit("i32", f"load volatile i32, {place}")
                if random.random() < 0.5:
                    program.keep(value)
            more = program.emit("i32", f"add {program.emit('i32', f'load i32, {counts[kind]}')}, 1")
            program.lines.append(f"store {more}, {counts[kind]}")

    def anywhere() -> None:
        type_ = random.choice(IN_MEMORY)
        program.load_or_store(type_, program.inside(random.choice(program.regions), size_of(type_)), "volatile ")

    def report() -> None:
        own = program.element(structured("[2 x i32]"), tallies, "%id")
        for index, count in enumerate(counts.values()):
            place = program.emit("ptr", f"getelementptr i32, {own}, i32 {index}")
            program.lines.append(f"store {program.emit('i32', f'load i32, {count}')}, {place}")

    def inspect(buffers: Bindings) -> None:
        buffer, rows = buffers[f"u{watched}"], struct.iter_unpack("<2I", buffers[f"u{tallies}"].data)
        for kind, column in zip(counts, zip(*rows, strict=True), strict=True):
            require_equal(f"volatile {kind}s", sum(access.kind == kind for access in buffer.log), sum(column))
        require_equal("a buffer with volatile accesses is coherent", buffer.is_coherent or not buffer.log, True)

    program.actions += [counted, counted, anywhere]
    program.endings.append(report)
    program.inspect = inspect
