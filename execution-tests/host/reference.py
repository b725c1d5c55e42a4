"""Runs a compiler's input natively, to learn what its container must compute.

Buffers are plain memory in the host's data layout, without bounds checks. One that is not bound
may be written but not read. Each thread runs to its end before the next begins, so threads cannot
cooperate.
"""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .dispatch import grid
from .resources import Bindings
from .syntax import is_vector, members, split_list
from .tools import LLVM, Failure, run

HANDLE = re.compile(r'target\("dx\.(\w+)", ([^()]*)\)')
# The x86 back end cannot take the amount of a very wide funnel shift modulo its width.
REPLACED = r"@llvm\.(?=dx\.|amdgcn\.|fsh[lr]\.i\d{3})"
DECLARATION = re.compile(rf"^declare (.*) {REPLACED}([^(]*)\((.*)\).*", re.M)
SHORT_LENGTH = re.compile(r"^(  .*call void @llvm\.mem(?:cpy|move|set))[.p\d]+i32(\(.*, )i32 (%\S+),", re.M)
WRAPPING_STEP = re.compile(r"^  (%\S+) = getelementptr (?!inbounds|nusw|nuw)(.*)", re.M)
STRUCTORS = re.compile(r"^@llvm\.global_([cd])tors = (.*)", re.M)
# The columns of the table of threads.
IDENTITIES = {"thread.id.in.group": 6, "thread.id": 0, "group.id": 3, "flattened.thread.id.in.group": 9}
GAP = 256
# Buffers that are not bound share this many bytes at the start of memory.
UNBOUND_BYTES = 4096

# The buffers are a file on standard input. A process for each thread gives it static variables of its own.
START = """
@host.memory = internal global ptr null
@host.thread = internal global ptr null
@host.threads = internal constant [{words} x i32] [{table}]
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @fork()
declare i32 @wait(ptr)
declare void @_exit(i32)

define i32 @host.start() {{
start:
  %status = alloca i32
  %memory = call ptr @mmap(ptr null, i64 {size}, i32 3, i32 1, i32 0, i64 0)
  store ptr %memory, ptr @host.memory
  br label %turn
turn:
  %at = phi i32 [0, %start], [%next, %ended]
  %thread = getelementptr i32, ptr @host.threads, i32 %at
  store ptr %thread, ptr @host.thread
  br i1 {forks}, label %fork, label %run
fork:
  %child = call i32 @fork()
  %is_child = icmp eq i32 %child, 0
  br i1 %is_child, label %run, label %wait
run:
{calls}
  br i1 {forks}, label %exit, label %ended
wait:
  call i32 @wait(ptr %status)
  %ending = load i32, ptr %status
  %failed = icmp ne i32 %ending, 0
  br i1 %failed, label %exit, label %ended
ended:
  %next = add i32 %at, 10
  %more = icmp ult i32 %next, {words}
  br i1 %more, label %turn, label %exit
exit:
  %code = phi i32 [0, %run], [1, %wait], [0, %ended]
  call void @_exit(i32 %code)
  unreachable
}}
"""


def find_buffer(handle: str, offsets: dict[str, int]) -> str:
    kind, parameters = HANDLE.findall(handle)[0]
    class_ = "b" if kind == "CBuffer" else "tu"[int(split_list(parameters)[1])]
    body = "%register = add i32 %a1, %a3\n"
    found = "%memory"
    for n, (name, offset) in enumerate(item for item in offsets.items() if item[0][0] == class_):
        register, _, space = name[1:].partition(",space")
        body += f"""%r{n} = icmp eq i32 %register, {register}
            %s{n} = icmp eq i32 %a0, {space or 0}
            %is{n} = and i1 %r{n}, %s{n}
            %at{n} = getelementptr i8, ptr %memory, i32 {offset}
            %found{n} = select i1 %is{n}, ptr %at{n}, ptr {found}
            """
        found = f"%found{n}"
    return f"%memory = load ptr, ptr @host.memory\n{body}ret ptr {found}"


def access_buffer(name: str, result: str, parameters: list[str]) -> str:
    kind, handle = HANDLE.findall(parameters[0])[0]
    element = "i8" if kind == "CBuffer" else split_list(handle)[0]
    offset = "%a2" if ".rawbuffer" in name and element != "i8" else "0"
    # DXIL does not pad a vector of three.
    element = f"[{element[1:-1]}]" if is_vector(element) else element
    body = f"%element = getelementptr {element}, ptr %a0, i32 %a1\n"
    body += f"%at = getelementptr i8, ptr %element, i32 {offset}\n"
    if ".getpointer" in name:
        return body + "ret ptr %at"
    if ".store." in name:
        return body + f"store {parameters[-1]} %a{len(parameters) - 1}, ptr %at, align 1\nret void"
    loaded = members(result)[0]
    return f"""{body}%value = load {loaded}, ptr %at, align 1
        %pair = insertvalue {result} {{{loaded} poison, i1 true}}, {loaded} %value, 0
        ret {result} %pair"""


def funnel_shift(is_left: bool, t: str) -> str:
    bits = int(t[1:])
    return f"""%n = urem {t} %a2, {bits}
        %rest = sub {t} {bits}, %n
        %high = shl {t} %a0, {"%n" if is_left else "%rest"}
        %low = lshr {t} %a1, {"%rest" if is_left else "%n"}
        %both = or {t} %high, %low
        %is_still = icmp eq {t} %n, 0
        %result = select i1 %is_still, {t} {"%a0" if is_left else "%a1"}, {t} %both
        ret {t} %result"""


def define(result: str, name: str, parameters: list[str], offsets: dict[str, int]) -> str:
    if name.startswith("dx.resource.handlefrombinding"):
        body = find_buffer(result, offsets)
    elif re.match(r"dx\.resource\.(getpointer|(load|store)\.(raw|typed)buffer)", name):
        body = access_buffer(name, result, parameters)
    elif name[3:] in IDENTITIES:
        body = f"""%thread = load ptr, ptr @host.thread
            %at = getelementptr [1 x i32], ptr %thread, i32 {IDENTITIES[name[3:]]}, i32 {"%a0" if parameters else 0}
            %id = load i32, ptr %at
            ret i32 %id"""
    elif name.startswith("fsh"):
        body = funnel_shift(name[3] == "l", result)
    elif name == "amdgcn.ds.bpermute":
        # Each lane reads itself, through memory so that nothing folds.
        body = (
            "%cell = alloca i32\nstore volatile i32 %a1, ptr %cell\n%word = load volatile i32, ptr %cell\nret i32 %word"
        )
    else:
        raise Failure(f"the reference lacks llvm.{name}")
    listed = ", ".join(f"{type_} %a{index}" for index, type_ in enumerate(parameters))
    return f"define {result} @llvm.{name}({listed}) {{\n{body}\n}}"


def widen_length(call: re.Match[str]) -> str:
    """The x86 back end hands the C library a 32-bit length without extending it."""
    name = f"%host.length{call.start()}"
    return f"  {name} = zext i32 {call[3]} to i64\n{call[1]}{call[2]}i64 {name},"


def wrap_at_32_bits(step: re.Match[str]) -> str:
    """The host's pointers have 64 bits, so a step must leave the upper half alone."""
    _, base, *indices = split_list(step[2])
    if any(is_vector(operand) for operand in (base, *indices)):
        return step[0]
    name = f"%host.step{step.start()}"
    return f"""  {name} = getelementptr {step[2]}
  {name}.from = ptrtoint {base} to i64
  {name}.to = ptrtoint ptr {name} to i64
  {name}.high = and i64 {name}.from, -4294967296
  {name}.low = and i64 {name}.to, 4294967295
  {name}.both = or i64 {name}.high, {name}.low
  {step[1]} = inttoptr i64 {name}.both to ptr"""


def by_priority(text: str, letter: str) -> list[str]:
    """The constructors for `c`, or the destructors for `d`."""
    listed = re.findall(r"\{ i32 (\d+), ptr (@[^,]+),", dict(STRUCTORS.findall(text)).get(letter, ""))
    return [function for _, function in sorted(listed, key=lambda item: int(item[0]))]


def start_function(text: str, groups: Sequence[int], size: int) -> str:
    attributes, *threads = re.findall(r'^attributes (#\d+) .*"hlsl.numthreads"="(\d+),(\d+),(\d+)"', text, re.M)[0]
    counts, table = list(map(int, threads)), []
    for group in grid(groups):
        for flat, local in enumerate(grid(counts)):
            table += [*(g * n + at for g, n, at in zip(group, counts, local, strict=True)), *group, *local, flat]
    entry = re.findall(rf"^define .*(@\S+)\(\).* {attributes}\b", text, re.M)[0]
    functions = [*by_priority(text, "c"), entry, *reversed(by_priority(text, "d"))]
    return START.format(
        calls="\n".join(f"  call void {function}()" for function in functions),
        forks="true" if re.search(r"^@.* global ", text, re.M) else "false",
        table=", ".join(f"i32 {number}" for number in table),
        words=len(table),
        size=size,
    )


def run_input(source: Path, bindings: Bindings, groups: Sequence[int] = (1, 1, 1)) -> None:
    """Changes the buffers in place."""
    image, offsets = bytearray(UNBOUND_BYTES), {}
    for name, buffer in bindings.items():
        offsets[name] = len(image)
        image += buffer.data + bytes(GAP + -len(buffer.data) % GAP)
    # LLVM's verifier refuses a phi of handles. `lli` verifies the module once they are pointers.
    text = run(LLVM / "opt", "-S", "-disable-verify", source)
    text = SHORT_LENGTH.sub(widen_length, text)
    text = re.sub(r" addrspace\(\d+\)", "", text).replace("addrspacecast", "bitcast")
    if re.search(r"^target datalayout = .*-p:32:", text, re.M):
        text = WRAPPING_STEP.sub(wrap_at_32_bits, text)
    text = re.sub(r"^target .*", "", STRUCTORS.sub("", text), flags=re.M) + start_function(text, groups, len(image))
    text = DECLARATION.sub(lambda it: define(it[1], it[2], split_list(it[3]), offsets), text)
    text = re.sub(REPLACED, "@host.", HANDLE.sub("ptr", text))
    with tempfile.TemporaryDirectory() as folder:
        module, memory = Path(folder, "host.ll"), Path(folder, "memory")
        module.write_text(text)
        memory.write_bytes(image)
        with memory.open("r+b") as file:
            # The back end fails on some vectors of `i1` when it has mask registers for them.
            run(LLVM / "lli", "-O0", "-mattr=-avx512f", "-entry-function=host.start", module, stdin=file)
        results = memory.read_bytes()
    for name, buffer in bindings.items():
        buffer.data[:] = results[offsets[name] :][: len(buffer.data)]
