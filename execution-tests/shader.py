"""Builds a compute shader around a few lines of IR.

Each thread gets one row of values, as `%a`, `%b` and so on. It also has `%id`, its place in the
dispatch, and `%local`, its place in its group. A line `TYPE <- INSTRUCTION` or `TYPE <- VALUE`
gives a result; with `<~` the result is only approximate. A line that ends in a comma goes on.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from host.numbers import FORMATS, width
from host.syntax import is_scalar, is_vector, members, scalars

GROUP_SIZE = 16
LAYOUT = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
LAYOUT_64 = LAYOUT.replace("p:32:32", "p:64:64")
READ_BYTES, WRITE_BYTES = 'target("dx.RawBuffer", i8, 0, 0)', 'target("dx.RawBuffer", i8, 1, 0)'
ENTRY = '"hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"'
BARRIER = "call void @llvm.dx.group.memory.barrier.with.group.sync()"
# Pointers are inputs and results only in tests for AMDGPU, so they have its sizes.
POINTER_BITS = {"ptr": 64, "ptr addrspace(1)": 64, "ptr addrspace(3)": 32, "ptr addrspace(5)": 32}


class Result(NamedTuple):
    """One scalar of a result."""

    type: str
    is_approximate: bool
    source: str


def bits_of(scalar: str) -> int:
    return POINTER_BITS.get(scalar) or width(scalar)


def slot_size(scalar: str) -> int:
    return -(-bits_of(scalar) // 32) * 4


def structured(type_: str) -> str:
    return f'target("dx.RawBuffer", {type_}, 1, 0)'


def typed(type_: str) -> str:
    return f'target("dx.TypedBuffer", {type_}, 1, 0, 0)'


def bind(name: str, handle: str, register: int) -> str:
    operands = f"i32 0, i32 {register}, i32 1, i32 0"
    return f"{name} = call {handle} @llvm.dx.resource.handlefrombinding({operands}, ptr null)"


def element(name: str, handle: str, register: int, index: str, pointer: str = "ptr") -> str:
    """Defines a pointer to an element of a buffer."""
    found = f"{name} = call {pointer} @llvm.dx.resource.getpointer({handle} {name}.buffer, i32 {index})"
    return f"{bind(f'{name}.buffer', handle, register)}\n{found}"


class Shader:
    def __init__(self, inputs: Sequence[str], body: str) -> None:
        self.lines: list[str] = []
        self.results: list[Result] = []
        self.inputs = [scalar for type_ in inputs for scalar in scalars(type_)]
        self.names = (f"%io.{number}" for number in itertools.count())
        offsets = itertools.accumulate(map(slot_size, self.inputs), initial=0)
        for name, type_ in zip("abcdefgh", inputs, strict=False):
            self.read(f"%{name}", type_, offsets)
        self.stride = 0
        for line in filter(None, map(str.strip, re.sub(r",\n *", ", ", body).splitlines())):
            if found := re.fullmatch(r"(.*?) <([-~]) (.*)", line):
                value = found[3] if found[3][0] == "%" else self.emit(found[3])
                self.write(value, Result(found[1], found[2] == "~", found[3]))
            else:
                self.lines.append(line)

    def emit(self, instruction: str, name: str = "") -> str:
        name = name or next(self.names)
        self.lines.append(f"{name} = {instruction}")
        return name

    def read(self, name: str, type_: str, offsets: Iterator[int]) -> str:
        if is_scalar(type_):
            at = self.emit(f"getelementptr i8, ptr %in, i32 {next(offsets)}")
            slot, number = f"i{8 * slot_size(type_)}", f"i{bits_of(type_)}"
            value = self.emit(f"load {slot}, ptr {at}, align 4")
            value = value if slot == number else self.emit(f"trunc {slot} {value} to {number}")
            return self.emit(f"{'inttoptr' if type_ in POINTER_BITS else 'bitcast'} {number} {value} to {type_}", name)
        whole, parts = "poison", members(type_)
        for index, member in enumerate(parts):
            operands = f"{type_} {whole}, {member} {self.read('', member, offsets)}"
            inserted = f"insertelement {operands}, i32" if is_vector(type_) else f"insertvalue {operands},"
            whole = self.emit(f"{inserted} {index}", name if index == len(parts) - 1 else "")
        return whole

    def write(self, value: str, result: Result) -> None:
        type_ = result.type
        if not is_scalar(type_):
            extract = f"extractelement {type_} {value}, i32" if is_vector(type_) else f"extractvalue {type_} {value},"
            for index, member in enumerate(members(type_)):
                part = result._replace(type=member, source=f"{result.source} [{index}]")
                self.write(self.emit(f"{extract} {index}"), part)
            return
        slot, number = f"i{8 * slot_size(type_)}", f"i{bits_of(type_)}"
        if type_ in FORMATS or type_ in POINTER_BITS:
            value = self.emit(f"{'bitcast' if type_ in FORMATS else 'ptrtoint'} {type_} {value} to {number}")
        value = value if slot == number else self.emit(f"zext {number} {value} to {slot}")
        at = self.emit(f"getelementptr i8, ptr %out, i32 {self.stride}")
        self.lines.append(f"store {slot} {value}, ptr {at}, align 4")
        self.results.append(result)
        self.stride += slot_size(type_)

    def module(self, outside: str, target: str) -> str:
        lines = [
            "%id = call i32 @llvm.dx.thread.id(i32 0)",
            "%local = call i32 @llvm.dx.flattened.thread.id.in.group()",
            f"%in.start = mul i32 %id, {sum(map(slot_size, self.inputs))}",
            f"%out.start = mul i32 %id, {self.stride}",
            *element("%in", READ_BYTES, 0, "%in.start").splitlines(),
            *element("%out", WRITE_BYTES, 0, "%out.start").splitlines(),
            *self.lines,
            "ret void",
        ]
        code = "\n".join(line if line.endswith(":") else f"  {line}" for line in lines)
        attributes = f'"hlsl.shader"="compute" "hlsl.numthreads"="{GROUP_SIZE},1,1"'
        return f"{target}\n{outside}\ndefine void @main() {attributes} {{\nentry:\n{code}\n}}\n"


def dxil_target(model: int = 6, native_16_bit: bool = False, layout: str = LAYOUT, stage: str = "compute") -> str:
    text = f'target datalayout = "{layout}"\ntarget triple = "dxil-pc-shadermodel6.{model}-{stage}"\n'
    flag = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"dx.nativelowprec", i32 1}\n'
    return text + flag * native_16_bit
