"""Turns a DXIL entry point into a Python generator, one instance of which is a thread.

A thread yields None before it writes what others can see, so that races come out, and a
`Meeting` at a barrier or a wave op.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from . import instructions as semantics
from .numbers import DOUBLE, FORMATS, GPU_FORMATS, garbage, mask, width
from .resources import WRITING_OPS
from .syntax import is_scalar, members, scalars, split_list
from .tools import Failure
from .waves import END_OF_TURN, WAVE_OPS

# The place in the code, the opcode, the overload and the operands.
Meeting = tuple[int, int, str, tuple[int, ...]]
Thread = Generator[Meeting | None, object, None]
Linker = Callable[[int, str], Callable[..., object] | None]

BARRIER = 80
IDENTITY_OPS = {93, 94, 95, 96, 111, 112}
MOST_JUMPS = 10_000_000
OVERLOADS = {"f16": "half", "f32": "float", "f64": "double"} | {f"i{n}": f"i{n}" for n in (1, 16, 32, 64)}
NAME = re.compile(r'[%@](?!dx\.op\.)(?:"[^"]*"|[\w.$-]+)')
LABEL = re.compile(r'^("[^"]*"|[\w.$-]+):.*', re.M)
NOISE = re.compile(
    r", (?:!|align ).*| #\d+| syncscope\(\S+\)|\b(?:nuw|nsw|nusw|exact|inbounds|fast|nnan|ninf|nsz|arcp"
    r"|contract|afn|reassoc|volatile|tail|atomic) | (?:monotonic|acquire|release|acq_rel|seq_cst)\b"
)


def constant(type_: str, text: str) -> int:
    if text in ("undef", "poison"):
        return garbage(width(type_))
    if type_ not in FORMATS or text == "zeroinitializer":
        return int({"true": "1", "false": "0", "zeroinitializer": "0"}.get(text, text)) & mask(width(type_))
    if text.startswith("0xH"):
        return int(text[3:], 16)
    form, double = FORMATS[type_], int(text, 16) if text.startswith("0x") else DOUBLE.encode(float(text))
    if double & ~DOUBLE.sign <= DOUBLE.infinity:
        return form.encode(DOUBLE.decode(double))
    return (double >> 63) * form.sign | form.infinity | (double & mask(52)) >> 52 - form.fraction


def cells(type_: str, text: str) -> list[int]:
    if is_scalar(type_):
        return [constant(type_, text)]
    if text[0] != "[":
        return cells(members(type_)[0], text) * len(members(type_))
    return [cell for element in split_list(text[1:-1]) for cell in cells(*typed(element))]


def typed(text: str) -> tuple[str, str]:
    type_ = split_list(text, " ")[0]
    return type_, text[len(type_) + 1 :]


def targets(line: str) -> list[str]:
    return re.findall(r"label (v\d+)", line)


def flow_order(blocks: dict[str, list[str]]) -> list[str]:
    """Reverse postorder, in which parted lanes meet again after both sides of a branch."""
    order, seen, stack = [], set(), [(next(iter(blocks)), False)]
    while stack:
        label, is_finished = stack.pop()
        if is_finished:
            order.append(label)
        elif label not in seen:
            seen.add(label)
            stack += [(label, True), *((to, False) for to in targets(blocks[label][-1]))]
    return order[::-1]


class Translation:
    def __init__(self, text: str, link: Linker) -> None:
        self.link = link
        self.namespace: dict[str, Any] = dict(semantics.HELPERS)
        self.linked: dict[tuple[object, ...], str] = {}
        self.sites = 0
        names: dict[str, str] = defaultdict(lambda: f"v{len(names)}")
        text = LABEL.sub(r"%\1:", text).replace("ptr addrspace(3)", "shared")
        text = NOISE.sub("", NAME.sub(lambda name: names[name[0]], text))
        self.shared: dict[str, list[int]] = {}
        prologue = [line for found in re.findall(r"^(v\d+) = (.*)", text, re.M) for line in self.variable(*found)]
        (body,) = re.findall(r"^define [^\n]*\n(.*?)^\}", text, re.M | re.S)
        if not re.match(r"v\d+:", body):
            body = f"{names['%0']}:\n{body}"
        _, *parts = re.split(r"^(v\d+):\n", re.sub(r"\n(    |  (?=\]))", " ", body), flags=re.M)
        blocks = {label: code.strip().split("\n  ") for label, code in zip(parts[::2], parts[1::2], strict=True)}
        blocks = {label: blocks[label] for label in flow_order(blocks)}
        self.numbers = {label: number for number, label in enumerate(blocks)}
        self.moves: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for label, lines in blocks.items():
            for name, type_, sources in re.findall(r"^(v\d+) = phi (\S+) (.*)", "\n".join(lines), re.M):
                for value, source in (split_list(pair[1:-1]) for pair in split_list(sources)):
                    self.moves[source, label][name] = self.value(f"{type_} {value}")
        self.has_waves = "@dx.op.wave" in body or "@dx.op.quad" in body
        code = [self.block(label, lines) for label, lines in blocks.items()]
        lines = [*prologue, "at = 0", "yield", f"for _ in range({MOST_JUMPS}):", *select_block(code, 0, " ")]
        lines.append("raise Failure('the shader does not end')")
        exec("\n ".join(["def thread(identity, shared):", *lines]), self.namespace)

    def start_group(self) -> Callable[[dict[int, list[int]]], Thread]:
        """Gives a maker of threads that share fresh groupshared memory."""
        return partial(self.namespace["thread"], shared={k: v.copy() for k, v in self.shared.items()})

    def variable(self, name: str, definition: str) -> list[str]:
        found = re.search(r"\b(global|constant) (.*)", definition)
        if not found or found[2].startswith(("v", "ptr")):
            return []
        type_, initial = typed(found[2])
        if "addrspace(3)" in definition:
            self.shared[name] = cells(type_, "undef")
            return [f"{name} = shared['{name}'], 0"]
        self.namespace[f"initial_{name}"] = cells(type_, initial or "undef")
        return [f"{name} = initial_{name}.copy(), 0"]

    def value(self, text: str) -> str:
        type_, value = typed(text)
        if re.fullmatch(r"v\d+", value):
            return value
        if value.startswith("getelementptr"):
            return self.address(split_list(value[value.index("(") + 1 : -1]))
        if type_[0] == "v" or type_ in ("ptr", "shared"):
            return f"[{', '.join(map(self.value, split_list(value[1:-1])))}]" if value[0] == "{" else "None"
        return str(constant(type_, value))

    def address(self, operands: list[str]) -> str:
        type_, base, steps = operands[0], self.value(operands[1]), ""
        for index in operands[2:]:
            steps += f" + {semantics.signed_formula(self.value(index), width(typed(index)[0]))}"
            steps += f" * {len(scalars(type_))}" if index is operands[2] or not is_scalar(type_) else ""
            type_ = next(iter(members(type_)), type_)
        return f"({base}[0], {base}[1]{steps})"

    def helper(self, make: Callable[..., object], *key: object) -> str:
        if (make, *key) not in self.linked:
            name = self.linked[make, *key] = f"f{len(self.linked)}"
            self.namespace[name] = make(*key)
            if self.namespace[name] is None:
                raise Failure(f"the executor lacks the op {key}")
        return self.linked[make, *key]

    def jump(self, source: str, target: str) -> str:
        moves = {"at": str(self.numbers[target]), **self.moves[source, target]}
        return f"{', '.join(moves)} = {', '.join(moves.values())}"

    def block(self, label: str, lines: list[str]) -> list[str]:
        code = [python for line in lines[:-1] for python in self.statement(label, line)]
        if self.has_waves and any(self.numbers[to] <= self.numbers[label] for to in targets(lines[-1])):
            self.sites += 1
            code.append(f"yield {self.sites}, {END_OF_TURN}, '', ()")
        return code + self.statement(label, lines[-1])

    def statement(self, block: str, line: str) -> list[str]:
        name, _, instruction = line.rpartition(" = ")
        opcode, _, rest = instruction.partition(" ")
        jumps = [self.jump(block, target) for target in targets(rest)]
        match opcode:
            case "phi" | "fence":
                return []
            case "ret":
                return ["return"]
            case "unreachable":
                return ["raise Failure('`unreachable` was reached')"]
            case "br" if len(jumps) == 1:
                return jumps
            case "br":
                return [f"if {self.value(rest.split(',')[0])}: {jumps[0]}", f"else: {jumps[1]}"]
            case "switch":
                chosen, *keys = map(self.value, re.findall(r"(i\d+ \S+), label", rest))
                cases = zip(keys, jumps[1:], strict=True)
                return [*(f"if {chosen} == {key}: {jump}; continue" for key, jump in cases), jumps[0]]
            case "call":
                return self.call(name or "_", rest)
        is_shared_write = opcode in ("store", "atomicrmw", "cmpxchg") and "shared " in rest
        return ["yield"] * is_shared_write + [f"{name or '_'} = {self.expression(opcode, rest)}"]

    def call(self, name: str, text: str) -> list[str]:
        found = re.search(r"@(dx\.op\.\S+)\(i32 (\d+)(.*)\)", text)
        if not found:
            raise Failure(f"the executor runs only calls of DXIL ops: {text}")
        code, operands = int(found[2]), "".join(self.value(each) + ", " for each in split_list(found[3]))
        overload = next((OVERLOADS[part] for part in found[1].split(".") if part in OVERLOADS), "")
        if code in IDENTITY_OPS:
            return [f"{name} = identity[{code}][{operands.rstrip(', ') or 0}]"]
        if code in WAVE_OPS or code == BARRIER:
            self.sites += 1
            return [f"{name} = yield {self.sites}, {code}, '{overload}', ({operands})"]
        return ["yield"] * (code in WRITING_OPS) + [f"{name} = {self.helper(self.link, code, overload)}({operands})"]

    def expression(self, opcode: str, text: str) -> str:
        variant = ""
        if opcode in ("icmp", "fcmp", "atomicrmw"):
            variant, text = text.split(" ", 1)
        operands = split_list(text.replace(" to ", ", "))
        type_ = typed(operands[0])[0]
        if opcode in semantics.INTEGER_FORMULAS or opcode in semantics.FLOAT_OPERATIONS or opcode[1:] == "cmp":
            a, b = self.value(operands[0]), self.value(f"{type_} {operands[1]}")
            if opcode == "icmp":
                return semantics.comparison_formula(variant, width(type_), a, b)
            if opcode == "fcmp":
                return f"{self.helper(semantics.float_comparison, variant, type_)}({a}, {b})"
            if type_ in GPU_FORMATS:
                return f"{self.helper(GPU_FORMATS[type_].lift, semantics.FLOAT_OPERATIONS[opcode])}({a}, {b})"
            return semantics.integer_formula(opcode, width(type_), a, b)
        match opcode:
            case "alloca":
                return f"{self.helper(cells, type_, 'undef')}.copy(), 0"
            case "getelementptr":
                return self.address(operands)
            case "load":
                return f"load({self.value(operands[1])}, {garbage(width(type_))})"
            case "store":
                return f"store({self.value(operands[1])}, {self.value(operands[0])})"
            case "atomicrmw":
                bits = width(typed(operands[1])[0])
                return f"atomic_update('{variant}', {bits}, {', '.join(map(self.value, operands))})"
            case "cmpxchg":
                return f"compare_exchange({', '.join(map(self.value, operands))})"
            case "select":
                return "{1} if {0} else {2}".format(*map(self.value, operands))
            case "extractvalue":
                return f"{self.value(operands[0])}[{operands[1]}]"
            case "bitcast" | "zext":
                return self.value(operands[0])
            case "trunc":
                return f"{self.value(operands[0])} & {mask(width(operands[1]))}"
            case "sext":
                extended = semantics.signed_formula(self.value(operands[0]), width(type_))
                return f"{extended} & {mask(width(operands[1]))}"
            case _ if opcode in semantics.FLOAT_CASTS:
                return f"{self.helper(semantics.float_cast, opcode, type_, operands[1])}({self.value(operands[0])})"
        raise Failure(f"DXIL has no instruction `{opcode}`")


def select_block(blocks: list[list[str]], first: int, indent: str) -> list[str]:
    """Python has no `goto`, so each jump searches for its block by halves."""
    if len(blocks) == 1:
        return [indent + line for line in blocks[0]]
    half = len(blocks) // 2
    low, high = (
        select_block(blocks[:half], first, indent + " "),
        select_block(blocks[half:], first + half, indent + " "),
    )
    return [f"{indent}if at < {first + half}:", *low, f"{indent}else:", *high]
