"""Random calls through pointers, constructors and destructors."""

from shader import element, structured

from .statements import Program
from .values import Value

LEVELS, SLOTS = 3, 3


def add_calls(program: Program) -> None:
    """All functions have one type, and each calls only those of the level below, so none is recursive."""
    random = program.random
    levels: list[list[str]] = []

    def table(level: int, kind: str) -> str:
        return f"@{kind}{level}"

    def define(level: int) -> str:
        name, body = program.fresh("@f"), f"%z = mul i32 %x, {random.getrandbits(31) | 1}"
        if level:
            first, second = (random.choice(levels[level - 1]) for _ in "ab")
            chosen = f"%odd = trunc i32 %x to i1\n%f = select i1 %odd, ptr {first}, ptr {second}"
            listed = f"""%at = urem i32 %x, {SLOTS}
                %slot = getelementptr ptr, ptr {table(level - 1, random.choice(["constant", "global"]))}, i32 %at
                %f = load ptr, ptr %slot"""
            body = f"{random.choice([chosen, listed, listed])}\n%z = call i32 %f(i32 %x)"
        body += f"\n%y = xor i32 %z, {random.getrandbits(31)}\nret i32 %y"
        program.outside.append(f"define internal i32 {name}(i32 %x) {random.choice(['', 'noinline'])} {{\n{body}\n}}")
        return name

    for level in range(random.randint(1, LEVELS)):
        levels.append([define(level) for _ in range(random.randint(1, 3))])
        for kind in ("constant", "global"):
            held = ", ".join(f"ptr {random.choice(levels[level])}" for _ in range(SLOTS))
            program.outside.append(f"{table(level, kind)} = internal {kind} [{SLOTS} x ptr] [{held}]")

    def slot(level: int, kind: str) -> Value:
        return program.emit("ptr", f"getelementptr ptr, ptr {table(level, kind)}, {program.below(SLOTS)}")

    def pointer(level: int) -> Value:
        match random.choice(["constant", "global", "select", "name"]):
            case "name":
                return Value("ptr", random.choice(levels[level]))
            case "select":
                return program.emit("ptr", f"select {program.condition()}, {pointer(level)}, {pointer(level)}")
            case kind:
                return program.emit("ptr", f"load ptr, {slot(level, kind)}")

    def call() -> None:
        callee = pointer(random.randrange(len(levels)))
        program.keep(program.emit("i32", f"call i32 {callee.name}({program.pick('i32')})"))

    def replace() -> None:
        level = random.randrange(len(levels))
        program.lines.append(f"store {pointer(level)}, {slot(level, 'global')}")

    program.actions += [call, call, call, replace, replace]


def add_constructors(program: Program) -> None:
    """Each stirs one variable and writes it to a buffer, so that their number and their order show."""
    random, register = program.random, program.new_buffer(4)
    program.outside.append(f"@state = internal global i32 {random.getrandbits(31)}")

    def define() -> str:
        name = program.fresh("@f")
        program.outside.append(f"""define internal void {name}() {{
            %old = load i32, ptr @state
            %scaled = mul i32 %old, {random.getrandbits(31) | 1}
            %new = add i32 %scaled, {random.getrandbits(31)}
            store i32 %new, ptr @state
            %id = call i32 @llvm.dx.thread.id(i32 0)
            {element("%p", structured("i32"), register, "%id")}
            store i32 %new, ptr %p
            ret void
            }}""")
        return name

    functions = [define() for _ in range(random.randint(1, 4))]
    for letter in "cd":
        # LLVM leaves the order of equal priorities open.
        priorities = random.sample([0, 1, 101, 200, 65535], random.randint(letter == "c", 3))
        items = [f"{{i32, ptr, ptr}} {{i32 {n}, ptr {random.choice(functions)}, ptr null}}" for n in priorities]
        array = f"[{len(items)} x {{i32, ptr, ptr}}] [{', '.join(items)}]"
        program.outside += [f"@llvm.global_{letter}tors = appending global {array}"] * bool(items)

    program.actions += [
        lambda: program.keep(program.emit("i32", "load i32, ptr @state")),
        lambda: program.lines.append(f"call void {random.choice(functions)}()"),
    ]
    program.endings.append(lambda: program.keep(program.emit("i32", "load i32, ptr @state")))
