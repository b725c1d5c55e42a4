"""Modules from `llvm-stress`, made into compute shaders."""

import re
from random import Random

from host.syntax import split_list
from host.tools import LLVM, run
from shader import LAYOUT, LAYOUT_64, WRITE_BYTES, bind, dxil_target

from .operations import reshape

# `llvm-stress` uses only common types, so we swap some for others of the same rank. DXIL cannot hold the last.
SWAPS: list[dict[str, str]] = [
    {},
    {},
    {"float": "half"},
    {"float": "bfloat", "i8": "i5"},
    {"i8": "i3", "i16": "i24", "i64": "i33"},
    {"i64": "i128", "i16": "i31"},
    {"float": "half", "double": "float", "i64": "i200"},
    {"double": "fp128"},
]
OBJECT_BYTES = 2048


def swap_types(text: str, swaps: dict[str, str]) -> str:
    if not swaps:
        return text
    if "float" in swaps or "double" in swaps:
        text = re.sub(r"0x[0-9A-F]+|-?\d\.\d+e[-+]\d+", "zeroinitializer" if "fp128" in swaps.values() else "1.5", text)
    # The two sides of a bitcast may come to differ in size.
    text = re.sub(r"bitcast(?= (?:<\d+ x )?i.* to .*(?:float|double))", "sitofp", text)
    text = re.sub(r"bitcast(?= (?:<\d+ x )?[fd].* to (?:<\d+ x )?i)", "fptoui", text)
    return re.sub(r"\b(i\d+|float|double)\b", lambda type_: swaps.get(type_[0], type_[0]), text)


def result_type(opcode: str, rest: str) -> str:
    if " to " in rest:
        return rest.rpartition(" to ")[2]
    if opcode in ("icmp", "fcmp"):
        return reshape(split_list(rest, " ")[1], "i1")
    types = [split_list(operand, " ")[0] for operand in split_list(rest)]
    if opcode == "extractelement":
        return types[0][:-1].split(" x ")[1]
    return types[1] if opcode == "select" else types[0]


def keep_alive(line: str, place: int) -> str:
    """Stores what an instruction gives in the output buffer."""
    found = re.fullmatch(r"  (%\w+) = (\w+) (.*)", line)
    if not found or (type_ := result_type(found[2], found[3])) == "ptr" or found[2] == "alloca":
        return line
    at = f"%keep{place} = getelementptr i8, ptr %results, i32 {512 * place}"
    return f"{line}\n  {at}\n  store {type_} {found[1]}, ptr %keep{place}, align 8"


def vary_condition(branch: re.Match[str]) -> str:
    name = f"%varied{branch.start()}"
    return f"""  {name}.word = load volatile i32, ptr %results
  {name}.bit = trunc i32 {name}.word to i1
  {name} = xor i1 {name}.bit, {branch[1]}
  br i1 {name},"""


def stress_module(seed: int) -> str:
    random = Random(seed)
    text = run(LLVM / "llvm-stress", f"-seed={seed}", f"-size={random.randint(10, 100)}")
    swaps = random.choice(SWAPS)
    text = swap_types(text, swaps)
    text = text.replace(" %5) {", " %5, ptr %results) {")
    if random.random() < 0.8:
        # Otherwise most accesses are out of bounds, and the optimizer deletes much around them.
        text = re.sub(r"alloca [^,]*, align \d+", f"alloca [{OBJECT_BYTES // 16} x i32], align 16", text)
    if random.random() < 0.9:
        # Otherwise a loop's condition is often constant, and DXIL has no endless loops.
        text = re.sub(r"(?m)^  br i1 (.*?),", vary_condition, text)
    model = random.choice([0, 2, 6, 6, 8])
    target = dxil_target(model, model >= 2 and random.random() < 0.5, random.choice([LAYOUT, LAYOUT_64]))
    objects = ["%buffer", "%buffer", "%local", "@static", "addrspacecast (ptr addrspace(3) @shared to ptr)"]
    pointers = ", ".join(f"ptr {random.choice(objects)}" for _ in range(3))
    function = "\n".join(keep_alive(line, place) for place, line in enumerate(text.splitlines()[2:]))
    word, long, byte = (swaps.get(type_, type_) for type_ in ("i32", "i64", "i8"))
    return f"""{target}
@static = internal global [{OBJECT_BYTES // 16} x i32] zeroinitializer, align 16
@shared = internal addrspace(3) global [{OBJECT_BYTES // 4} x i32] undef, align 16
{function}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {{
  %local = alloca [{OBJECT_BYTES // 16} x float], align 16
  {bind("%handle", WRITE_BYTES, 0)}
  %buffer = call ptr @llvm.dx.resource.getpointer({WRITE_BYTES} %handle, i32 0)
  %results = getelementptr i8, ptr %buffer, i32 {OBJECT_BYTES}
  %word = load {word}, ptr %buffer
  %long = load {long}, ptr %results
  %byte = trunc {long} %long to {byte}
  call void @autogen_SD{seed}({pointers}, {word} %word, {long} %long, {byte} %byte, ptr %results)
  ret void
}}
"""
