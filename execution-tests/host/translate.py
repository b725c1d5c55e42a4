"""Turns each function of a DXIL program into a Python generator. A running entry point is a thread.

A thread yields None before it writes what others can see, so that races come out, and a
`Meeting` at a barrier or a wave op.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping
from types import MappingProxyType
from typing import Any

from . import instructions as semantics
from .numbers import DOUBLE, FORMATS, GPU_FORMATS, garbage, mask, width
from .program import symbol
from .resources import WRITING_OPS
from .syntax import is_scalar, is_vector, members, scalars, split_list
from .textures import DERIVATIVE_OPS
from .tools import Failure
from .waves import END_OF_TURN, SAME_INDEX, WAVE_OPS

# The place in the code, the opcode, the overload and the operands.
Meeting = tuple[int, int, str, tuple[int, ...]]
Thread = Generator[Meeting | None, object, object]
Linker = Callable[[int, str], Callable[..., object] | None]
# The functions that a library declares. They take and give bits, with a tuple for a vector.
Imports = Mapping[str, Callable[..., object]]
# What each op that tells a thread who it is gives, by opcode. An op of a stage has a function there.
Identity = Mapping[int, object]
Memory = dict[str, list[int]]

NO_IMPORTS: Imports = MappingProxyType({})
BARRIER = 80
IDENTITY_OPS = {90, 93, 94, 95, 96, 111, 112}
STAGE_OPS = {4, 5, 82}
# The ops that make a handle, with the position of its index. Their last operand says that it is non-uniform.
HANDLE_OPS = {57: 2, 217: 1, 218: 0}
MOST_JUMPS = 10_000_000
OVERLOADS = {"f16": "half", "f32": "float", "f64": "double"} | {f"i{n}": f"i{n}" for n in (1, 16, 32, 64)}
NAME = re.compile(r'[%@](?!dx\.op\.)(?:"[^"]*"|[\w.$-]+)')
# The overload of `createHandleForLib` is a type's name, which may need quotes.
QUOTED_OP = re.compile(r'@"(dx\.op\.\w+)[^"]*"')
FUNCTION = re.compile(r"^define ([^\n]*?)(v\d+)\(([^\n]*)\)[^\n]*\n(.*?)^\}", re.M | re.S)
# A wave op, or a handle whose index is no constant and must be uniform.
MEETS = re.compile(r"@dx\.op\.(?:wave|quad|createHandle.*i32 v\d+, (?:i1 \w+, )?i1 false\))")
LABEL = re.compile(r'^("[^"]*"|[\w.$-]+):.*', re.M)
NOISE = re.compile(
    r", (?:!|align ).*| #\d+| syncscope\(\S+\)|\b(?:nuw|nsw|nusw|exact|inbounds|fast|nnan|ninf|nsz|arcp"
    r"|contract|afn|reassoc|volatile|tail|atomic|signext|zeroext|noalias) "
    r"| (?:monotonic|acquire|release|acq_rel|seq_cst)\b"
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
    if text[0] not in "[<":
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
    def __init__(self, text: str, link: Linker, imports: Imports) -> None:
        self.link, self.imports = link, imports
        self.namespace: dict[str, Any] = dict(semantics.HELPERS)
        self.linked: dict[tuple[object, ...], str] = {}
        self.sites = 0
        self.takes_derivatives = any(int(it) in DERIVATIVE_OPS for it in re.findall(r"@dx\.op\.\S+\(i32 (\d+)", text))
        names: dict[str, str] = defaultdict(lambda: f"v{len(names)}")
        text = LABEL.sub(r"%\1:", QUOTED_OP.sub(r"@\1", text)).replace("ptr addrspace(3)", "shared")
        text = NOISE.sub("", NAME.sub(lambda name: names[name[0]], text))
        self.symbols = {short: symbol(name) for name, short in names.items()}
        self.shared: Memory = {}
        self.private: Memory = {}
        prologue = [self.variable(*found) for found in re.findall(r"^(v\d+) = (?!type )(.*)", text, re.M)]
        functions = FUNCTION.findall(text)
        self.defined = {name for _, name, _, _ in functions}
        self.exports: dict[str, str] = {}
        for head, name, listed, body in functions:
            parameters = [parameter.split()[-1] for parameter in split_list(listed)]
            if not re.match(r"v\d+:", body):
                # A first block without a name has the number after those of the parameters.
                number = sum(self.symbols[parameter].isdigit() for parameter in parameters)
                body = f"{names[f'%{number}']}:\n{body}"
            start = f"def {name}({', '.join(['identity', 'memory', *parameters])}):"
            exec("\n ".join([start, *prologue, *self.function(body)]), self.namespace)
            if not re.match("internal|private", head):
                self.exports[self.symbols[name]] = name

    def groupshared(self) -> Memory:
        return {name: initial.copy() for name, initial in self.shared.items()}

    def statics(self) -> Memory:
        return {name: initial.copy() for name, initial in self.private.items()}

    def start(self, name: str, identity: Identity, memory: Memory, *arguments: object) -> Thread:
        if name not in self.exports:
            raise Failure(f"`{name}` is not among the exports {sorted(self.exports)}")
        thread: Thread = self.namespace[self.exports[name]](identity, memory, *arguments)
        return thread

    def variable(self, name: str, definition: str) -> str:
        found = re.search(r"\b(global|constant) (.*)", definition)
        if not found:
            raise Failure(f"`{self.symbols[name]}` is neither a variable nor a function")
        type_, initial = typed(found[2])
        if re.search(r"\b(v\d+|ptr)\b", type_):
            # A resource, of which only the name counts.
            return f"{name} = {self.symbols[name]!r}, 0"
        if "addrspace(3)" in definition:
            self.shared[name] = cells(type_, "undef")
        else:
            self.private[name] = cells(type_, initial or "undef")
        return f"{name} = memory['{name}'], 0"

    def function(self, body: str) -> list[str]:
        _, *parts = re.split(r"^(v\d+):\n", re.sub(r"\n(    |  (?=\]))", " ", body), flags=re.M)
        blocks = {label: code.strip().split("\n  ") for label, code in zip(parts[::2], parts[1::2], strict=True)}
        blocks = {label: blocks[label] for label in flow_order(blocks)}
        self.numbers = {label: number for number, label in enumerate(blocks)}
        self.moves: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for label, lines in blocks.items():
            for name, type_, sources in re.findall(r"^(v\d+) = phi (<.*?>|\S+) (.*)", "\n".join(lines), re.M):
                for value, source in (split_list(pair[1:-1]) for pair in split_list(sources)):
                    self.moves[source, label][name] = self.value(f"{type_} {value}")
        self.has_waves = self.takes_derivatives or bool(MEETS.search(body))
        code = select_block([self.block(label, lines) for label, lines in blocks.items()], 0, " ")
        return ["at = 0", "yield", f"for _ in range({MOST_JUMPS}):", *code, "raise Failure('the shader does not end')"]

    def value(self, text: str) -> str:
        type_, value = typed(text)
        if re.fullmatch(r"v\d+", value):
            return value
        if value.startswith("getelementptr"):
            return self.address(split_list(value[value.index("(") + 1 : -1]))
        if type_[0] == "v" or type_ in ("ptr", "shared"):
            return f"[{', '.join(map(self.value, split_list(value[1:-1])))}]" if value[0] == "{" else "None"
        if is_vector(type_):
            if value[0] == "<":
                return f"({', '.join(map(self.value, split_list(value[1:-1])))},)"
            lane = value[len("splat (") : -1] if value.startswith("splat") else f"{members(type_)[0]} {value}"
            return f"({self.value(lane)},) * {len(members(type_))}"
        return str(constant(type_, value))

    def address(self, operands: list[str]) -> str:
        type_, base, steps = operands[0], self.value(operands[1]), ""
        for index in operands[2:]:
            steps += f" + {semantics.signed_formula(self.value(index), width(typed(index)[0]))}"
            steps += f" * {len(scalars(type_))}" if index is operands[2] or not is_scalar(type_) else ""
            # An array of no elements is one of resources, without a bound.
            type_ = next(iter(members(type_.replace("[0 x", "[1 x"))), type_)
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
            code.append(self.meeting(END_OF_TURN, "", ""))
        return code + self.statement(label, lines[-1])

    def statement(self, block: str, line: str) -> list[str]:
        name, _, instruction = line.rpartition(" = ")
        opcode, _, rest = instruction.partition(" ")
        jumps = [self.jump(block, target) for target in targets(rest)]
        match opcode:
            case "phi" | "fence":
                return []
            case "ret":
                return ["return" if rest == "void" else f"return {self.value(rest)}"]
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
            return [f"{name} = {self.call_function(text)}"]
        code, values = int(found[2]), list(map(self.value, split_list(found[3])))
        operands = "".join(value + ", " for value in values)
        overload = next((OVERLOADS[part] for part in found[1].split(".") if part in OVERLOADS), "")
        if code in IDENTITY_OPS:
            return [f"{name} = identity[{code}][{operands.rstrip(', ') or 0}]"]
        if code in STAGE_OPS:
            return [f"{name} = identity[{code}]('{overload}', {operands})"]
        if code in WAVE_OPS or code == BARRIER:
            return [f"{name} = {self.meeting(code, overload, operands)}"]
        before = ["yield"] * (code in WRITING_OPS)
        if code in HANDLE_OPS and values[-1] == "0" and not values[HANDLE_OPS[code]].isdigit():
            before.append(self.meeting(SAME_INDEX, "", values[HANDLE_OPS[code]] + ","))
        if code in DERIVATIVE_OPS:
            operands = f"({self.meeting(code, overload, operands)}), {operands}"
        return [*before, f"{name} = {self.helper(self.link, code, overload)}({operands})"]

    def meeting(self, code: int, overload: str, operands: str) -> str:
        self.sites += 1
        return f"yield {self.sites}, {code}, '{overload}', ({operands})"

    def call_function(self, text: str) -> str:
        found = re.search(r" (v\d+)\((.*)\)", text)
        if not found:
            raise Failure(f"the executor cannot read the call {text}")
        callee, arguments = found[1], ", ".join(map(self.value, split_list(found[2])))
        if callee in self.defined:
            return f"yield from {callee}(identity, memory, {arguments})"
        if self.symbols[callee] not in self.imports:
            raise Failure(f"the import `{self.symbols[callee]}` is not given")
        self.namespace[callee] = self.imports[self.symbols[callee]]
        return f"{callee}({arguments})"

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
            case "load" if type_[0] == "v":
                return self.value(operands[1])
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
            case "extractelement":
                undefined = garbage(width(members(type_)[0]))
                return f"extract_lane({', '.join(map(self.value, operands))}, {undefined})"
            case "insertelement":
                return f"insert_lane({', '.join(map(self.value, operands))})"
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
