"""Typed, structured, byte-address and constant buffers, and counters."""

import struct
from random import Random

from edges import Row, random_rows
from harness import Case, Table, each
from host.numbers import width
from host.syntax import scalars
from shader import GROUP_SIZE, bind, dxil_target, element

NOISE = Random(0).randbytes(64 * GROUP_SIZE)
RECORD = "{i32, [3 x float], i64, <2 x i32>}"
COUNTED = 'target("dx.RawBuffer", i32, 1, 0)'


def exchange(kind: str, t: str, model: int) -> Case:
    """Reads and writes elements through pointers in `u1`, and through intrinsics in `u2`."""
    handle = {
        "typed": f'target("dx.TypedBuffer", {t}, 1, 0, 0)',
        "structured": f'target("dx.RawBuffer", {t}, 1, 0)',
        "bytes": 'target("dx.RawBuffer", i8, 1, 0)',
    }[kind]
    size, bits = sum(map(width, scalars(t))) // 8, t.replace("double", "i64").replace("half", "i16")
    form, offset = (
        ("typedbuffer", "") if kind == "typed" else ("rawbuffer", ", i32 0" if kind == "structured" else ", i32 poison")
    )
    body = f"""%index = mul i32 %id, {size if kind == "bytes" else 1}
        %new = bitcast {bits} %a to {t}
        {element("%p", handle, 1, "%index")}
        %old = load {t}, ptr %p, align {width(scalars(t)[0]) // 8}
        {bits} <- bitcast {t} %old to {bits}
        store {t} %new, ptr %p, align {width(scalars(t)[0]) // 8}
        {bind("%h", handle, 2)}
        %pair = call {{{t}, i1}} @llvm.dx.resource.load.{form}({handle} %h, i32 %index{offset})
        %loaded = extractvalue {{{t}, i1}} %pair, 0
        {bits} <- bitcast {t} %loaded to {bits}
        call void @llvm.dx.resource.store.{form}({handle} %h, i32 %index{offset}, {t} %new)"""
    rows, buffers = random_rows(scalars(bits), GROUP_SIZE), dict.fromkeys(["u1", "u2"], (NOISE, size))
    return Case(f"{kind} {t} in 6.{model}", [bits], body, rows=rows, buffers=buffers, target=dxil_target(model))


def constants(model: int, native_16_bit: bool) -> Case:
    padding = 'target("dx.Padding", {})'.format
    array = f"<{{[2 x <{{i32, {padding(12)}}}>], i32}}>"
    layout = f"<{{i32, <3 x i32>, double, i64, {array}, i16, i16, {padding(8)}, <2 x i64>}}>"
    fields = {"word": "i32", "three": "<3 x i32>", "real": "double", "long": "i64", "array": array}
    fields |= {"low": "i16", "high": "i16", "two": "<2 x i64>"}
    handle, space = 'target("dx.CBuffer", %layout)', "ptr addrspace(2)"
    outside = f"%layout = type {layout}\n@values.cb = global {handle} poison\n"
    outside += "".join(f"@{name} = external addrspace(2) global {t}\n" for name, t in fields.items())
    outside += f"!hlsl.cbs = !{{!1}}\n!1 = !{{ptr @values.cb, {', '.join(f'{space} @{name}' for name in fields)}}}"
    body = f"""{bind("%h", handle, 3)}
        store {handle} %h, ptr @values.cb
        %at = getelementptr <{{i32, {padding(12)}}}>, {space} @array, i32 %a
        i32 <- load i32, {space} %at, align 4
        %lane = getelementptr i32, {space} @three, i32 %a
        i32 <- load i32, {space} %lane, align 4\n"""
    body += "".join(f"{t} <- load {t}, {space} @{name}\n" for name, t in fields.items() if name != "array")

    def expect(a: int) -> Row:
        picked = [*struct.unpack_from("<I", NOISE, 32 + 16 * a), *struct.unpack_from("<I", NOISE, 4 + 4 * a)]
        return [*picked, *struct.unpack_from("<4I2Q36x2H8x2Q", NOISE)]

    name, target = f"constant buffer in 6.{model}", dxil_target(model, native_16_bit)
    return Case(
        name, ["i32"], body, outside, each(expect), [[0], [1], [2]], buffers={"b3": (NOISE[:96], 4)}, target=target
    )


def counter(step: int) -> Case:
    """Each thread gets a place of its own, in any order. Counting down from zero gives -1 first."""
    body = f"""{bind("%h", COUNTED, 1)}
        %count = call i32 @llvm.dx.resource.updatecounter({COUNTED} %h, i8 {step})
        %place = xor i32 %count, {min(step, 0)}
        %p = call ptr @llvm.dx.resource.getpointer({COUNTED} %h, i32 %place)
        store i32 %a, ptr %p
        call void @llvm.dx.all.memory.barrier.with.group.sync()
        i32 <- load i32, ptr %p
        i1 <- icmp ult i32 %place, {GROUP_SIZE}
        i32 <- call i32 @llvm.dx.resource.getdimensions.x({COUNTED} %h)"""
    outside = "declare void @llvm.dx.all.memory.barrier.with.group.sync()"
    rows, expect = random_rows(["i32"], GROUP_SIZE), each(lambda a: [a, True, len(NOISE) // 4])
    return Case(
        f"counting {'up' if step > 0 else 'down'}", ["i32"], body, outside, expect, rows, buffers={"u1": (NOISE, 4)}
    )


class Resources(Table):
    cases = (
        *(exchange("typed", t, 0) for t in ("<3 x i32>", "double", "<2 x double>", "i64", "<2 x i64>")),
        exchange("typed", "<4 x half>", 2),
        *(exchange("structured", t, model) for t in ("<3 x double>", "<4 x i64>") for model in (0, 2, 3)),
        exchange("structured", "<3 x i16>", 2),
        *(exchange("bytes", "<3 x i64>", model) for model in (0, 6)),
        constants(0, False),
        constants(6, True),
        Case(
            "fields of a structured element",
            ["i32", "i64"],
            f"""{element("%p", f'target("dx.RawBuffer", {RECORD}, 1, 0)', 1, "%id")}
            %at = urem i32 %id, 3
            %item = getelementptr {RECORD}, ptr %p, i32 0, i32 1, i32 %at
            store i32 %a, ptr %item
            %long = getelementptr {RECORD}, ptr %p, i32 0, i32 2
            i64 <- load i64, ptr %long
            store i64 %b, ptr %long
            %byte = getelementptr i8, ptr %p, i32 %local
            i8 <- load i8, ptr %byte
            store i8 77, ptr %byte""",
            most_rows=GROUP_SIZE,
            buffers={"u1": (NOISE, 4)},
        ),
        Case(
            "one lane of a typed element",
            ["i32"],
            f"""{element("%p", 'target("dx.TypedBuffer", <4 x i32>, 1, 0, 0)', 1, "%id")}
            %at = and i32 %id, 3
            %lane = getelementptr i32, ptr %p, i32 %at
            i32 <- load i32, ptr %lane
            store i32 %a, ptr %lane""",
            buffers={"u1": (NOISE, 16)},
        ),
        *(
            Case(
                f"a buffer chosen at run time in 6.{model}",
                ["i32"],
                f"""%which = urem i32 %id, 3
                %h = call {COUNTED} @llvm.dx.resource.handlefrombinding(i32 2, i32 4, i32 3, i32 %which, ptr null)
                {bind("%other", COUNTED, 1)}
                %is_late = icmp ugt i32 %id, 11
                %either = select i1 %is_late, {COUNTED} %other, {COUNTED} %h
                %p = call ptr @llvm.dx.resource.getpointer({COUNTED} %either, i32 %id)
                i32 <- load i32, ptr %p
                store i32 %a, ptr %p""",
                buffers={
                    name: (NOISE[n:][:256], 4) for n, name in enumerate(["u1", "u4,space2", "u5,space2", "u6,space2"])
                },
                target=dxil_target(model),
            )
            for model in (0, 6)
        ),
        *map(counter, [1, -1]),
        Case(
            "thread and group numbers",
            ["i32"],
            """i32 <- call i32 @llvm.dx.group.id(i32 0)
            i32 <- call i32 @llvm.dx.thread.id.in.group(i32 0)
            i32 <- call i32 @llvm.dx.thread.id(i32 1)""",
            expect=lambda rows: [[*divmod(thread, GROUP_SIZE), 0] for thread in range(len(rows))],
        ),
    )
