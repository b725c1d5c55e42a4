"""Offsets that leave a buffer's element or wrap, and the alignment that accesses claim."""

from random import Random

from edges import random_rows
from generate.statements import size_of
from harness import Case, Table, each
from shader import GROUP_SIZE, LAYOUT, LAYOUT_64, WRITE_BYTES, dxil_target, element, structured, typed

ELEMENTS = {
    "structured words": ("i32", structured),
    "structured triples": ("<3 x i32>", structured),
    "structured quads": ("<4 x float>", structured),
    "structured arrays": ("[5 x i32]", structured),
    "structured records": ("{i32, [2 x i32]}", structured),
    "typed words": ("i32", typed),
    "typed triples": ("<3 x i32>", typed),
    "typed quads": ("<4 x i32>", typed),
}
# Each thread has this many bytes of a buffer, which every stride divides.
OWN_BYTES = 480
THREADS = [[thread] for thread in range(GROUP_SIZE)]


def in_elements(title: str, kind: str, body: str, model: int = 6) -> Case:
    """`%p` and `%q` point at the first of the thread's elements in two buffers, and `%middle` at byte 240 of `%p`."""
    type_, handle = ELEMENTS[kind]
    stride = size_of(type_)
    start = f"""%first = mul i32 %id, {OWN_BYTES // stride}
        %later = add i32 %first, {240 // stride}
        {element("%p", handle(type_), 1, "%first")}
        {element("%q", handle(type_), 2, "%first")}
        {element("%middle", handle(type_), 1, "%later")}\n"""
    buffers = {f"u{n}": (Random(n).randbytes(OWN_BYTES * GROUP_SIZE), stride) for n in (1, 2)}
    return Case(f"{title} {kind}", ["i32"], start + body, rows=THREADS, buffers=buffers, target=dxil_target(model))


STEPS = """%n = sub i32 %a, 8
    %word = getelementptr inbounds i32, ptr %middle, i32 %n
    i32 <- load i32, ptr %word
    <4 x i32> <- load <4 x i32>, ptr %word, align 4
    store i64 -81985529216486896, ptr %word, align 4
    %bytes = mul i32 %n, 7
    %byte = getelementptr i8, ptr %middle, i32 %bytes
    i16 <- load i16, ptr %byte, align 1
    store i8 77, ptr %byte
    %before = getelementptr i8, ptr %middle, i32 -28
    i32 <- load i32, ptr %before
    %beyond = getelementptr i8, ptr %middle, i32 44
    store i32 %a, ptr %beyond"""
COPIES = """call void @llvm.memset(ptr align 4 %q, i8 90, i32 400, i1 false)
    %length = mul i32 %a, 13
    call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %middle, i32 %length, i1 false)
    %next = getelementptr i8, ptr %p, i32 8
    call void @llvm.memmove(ptr align 4 %next, ptr align 4 %p, i32 272, i1 false)
    %tail = getelementptr i8, ptr %middle, i32 41
    call void @llvm.memset(ptr %tail, i8 1, i32 %length, i1 false)
    i32 <- load i32, ptr %middle"""


def long_words(name: str, handle: str, scale: int) -> Case:
    """Every other thread's value lies at an odd multiple of 4."""
    body = f"""%index = mul i32 %id, {scale}
        {element("%p", handle, 1, "%index")}
        i64 <- load i64, ptr %p, align 4
        {element("%q", handle, 2, "%index")}
        %real = bitcast i64 %a to double
        store double %real, ptr %q, align 4"""
    buffers = dict.fromkeys(["u1", "u2"], (Random(0).randbytes(12 * GROUP_SIZE), 4))
    return Case(f"64 bits in {name}", ["i64"], body, rows=random_rows(["i64"], GROUP_SIZE), buffers=buffers)


def wrapping(storage: str, bits: int) -> Case:
    """Three ways to word `%a` of the four at `%p`, each through a product or a sum that overflows."""
    t, pointer = f"i{bits}", "ptr addrspace(3)" if storage == "groupshared" else "ptr"
    start = {
        "a local": "%p = alloca [4 x i32]",
        "groupshared": f"%p = getelementptr [4 x i32], {pointer} @cells, i32 %local",
        "bytes": "%start = mul i32 %id, 16\n" + element("%p", WRITE_BYTES, 1, "%start"),
        "words": "%start = mul i32 %id, 4\n" + element("%p", structured("i32"), 1, "%start"),
        "triples": "%start = mul i32 %id, 2\n" + element("%p", structured("[3 x i32]"), 1, "%start"),
        "typed": "%start = mul i32 %id, 4\n" + element("%p", typed("i32"), 1, "%start"),
    }[storage]
    body = f"""{start}
        store [4 x i32] [i32 10, i32 11, i32 12, i32 13], {pointer} %p
        %top = shl {t} %b, {bits - 2}
        %index = or {t} %top, %a
        %scaled = getelementptr i32, {pointer} %p, {t} %index
        i32 <- load i32, {pointer} %scaled
        %third = mul {t} %a, {pow(3, -1, 2**bits)}
        %odd = getelementptr [3 x i32], {pointer} %p, {t} %third
        i32 <- load i32, {pointer} %odd
        %far = getelementptr i32, {pointer} %p, {t} %b
        %rest = sub {t} %a, %b
        %back = getelementptr i32, {pointer} %far, {t} %rest
        store i32 99, {pointer} %back
        [4 x i32] <- load [4 x i32], {pointer} %p"""
    return Case(
        f"wrapping {bits} bits in {storage}",
        [t, t],
        body,
        f"@cells = internal addrspace(3) global [{4 * GROUP_SIZE} x i32] undef",
        each(lambda a, _: [10 + a, 10 + a, *(99 if n == a else 10 + n for n in range(4))]),
        [(a, b) for a in range(4) for b in (1, 2**bits - 2, 2 ** (bits - 1) - 1, 3 << bits - 3)],
        buffers={"u1": (bytes(24 * GROUP_SIZE), 4)},
        target=dxil_target(layout=LAYOUT if bits == 32 else LAYOUT_64),
    )


def far_apart(name: str, start: str) -> Case:
    body = f"""{start}
        %q = getelementptr i8, ptr %p, i64 %a
        i1 <- icmp eq ptr %p, %q
        %r = getelementptr i8, ptr %p, i64 4294967296
        i1 <- icmp ne ptr %p, %r
        i1 <- icmp eq ptr %q, %r"""
    expect, rows = each(lambda a: [a == 0, True, a == 2**32]), [[0], [4], [2**32], [2**63], [2**64 - 2**32]]
    return Case(f"far pointers into {name}", ["i64"], body, "", expect, rows, target=dxil_target(layout=LAYOUT_64))


class Offsets(Table):
    cases = (
        *(in_elements("steps across", kind, STEPS) for kind in ELEMENTS),
        in_elements("steps in 6.0 across", "structured arrays", STEPS, 0),
        *(in_elements("copies across", kind, COPIES) for kind in ELEMENTS if "triples" not in kind),
        long_words("a byte-address buffer", WRITE_BYTES, 12),
        long_words("elements of 12 bytes", structured("<{i64, i32}>"), 1),
        *(
            wrapping(storage, bits)
            for storage in ("a local", "groupshared", "bytes", "words", "triples", "typed")
            for bits in (32, 64)
        ),
        far_apart("a local", "%p = alloca [4 x i32]"),
        far_apart("a buffer", element("%p", WRITE_BYTES, 1, "0")),
    )
