"""Memory as bytes, in every place that holds some."""

from collections.abc import Sequence
from random import Random

from edges import Row, random_rows
from generate.operations import results
from harness import Case, Table, each
from shader import BARRIER, GROUP_SIZE, LAYOUT_64, WRITE_BYTES, dxil_target, element

SHARED = "ptr addrspace(3)"
TABLE = '@table = internal constant [13 x i8] c"byte\\00\\FF\\80 by it"\n'


def in_storage(storage: str, name: str, inputs: list[str], body: str, target: str = dxil_target()) -> Case:
    """Gives the body 32 bytes of its own at `%p`, which start as `%a` and end as a result. `PTR` is its type."""
    start, outside = {
        "local": ("%p = alloca [8 x float], align 8", ""),
        "static": ("%p = getelementptr i8, ptr @own, i32 8", "@own = internal global [5 x i64] zeroinitializer"),
        "groupshared": (
            f"%p = getelementptr [32 x i8], {SHARED} @all, i32 %local",
            f"@all = internal addrspace(3) global [{8 * GROUP_SIZE} x i32] undef, align 8",
        ),
        "buffer": ("%start = mul i32 %id, 32\n" + element("%p", WRITE_BYTES, 1, "%start"), ""),
    }[storage]
    body = f"{start}\nstore i256 %a, PTR %p, align 8\n{body}\ni256 <- load i256, PTR %p, align 8"
    body = body.replace("PTR", SHARED if storage == "groupshared" else "ptr")
    rows, buffers = random_rows(["i256", *inputs]), {"u1": (bytes(32 * 32), 4)}
    return Case(
        f"{name} in {storage}",
        ["i256", *inputs],
        body,
        outside + "\n" + TABLE,
        rows=rows,
        buffers=buffers,
        target=target,
    )


def byte_cases(storage: str) -> list[Case]:
    types = ["i8", "i16", "i24", "i32", "i64", "<3 x i16>", "<{i8, i32}>"]
    at = "%n = and i32 %id, 15\n%q = getelementptr i8, PTR %p, i32 %n\n"
    unaligned = at + results([(t, f"load {t}, PTR %q, align 1") for t in types])
    unaligned += """store i64 %b, PTR %q, align 1
        %r = getelementptr i8, PTR %q, i32 9
        store i24 %c, PTR %r, align 1
        %s = getelementptr i8, PTR %q, i32 13
        store float 1.5, PTR %s, align 1"""
    copies = f"""{at}%size = urem i32 %b, 13
        %middle = getelementptr i8, PTR %p, i32 7
        call void @llvm.memmove(PTR %q, PTR %middle, i32 %size, i1 false)
        i256 <- load i256, PTR %p, align 8
        call void @llvm.memmove(PTR %middle, PTR %p, i64 20, i1 false)
        i256 <- load i256, PTR %p, align 8
        call void @llvm.memcpy(PTR %q, ptr @table, i32 %size, i1 false)
        call void @llvm.memcpy.inline(PTR %p, ptr @table, i32 3, i1 false)
        %tail = getelementptr i8, PTR %p, i32 19
        call void @llvm.memset(PTR %tail, i8 %c, i32 %size, i1 false)"""
    return [
        in_storage(storage, "unaligned", ["i64", "i24"], unaligned),
        in_storage(storage, "copies", ["i32", "i8"], copies),
    ]


def narrow_writes(t: str, place: str) -> Case:
    """Every thread writes one element, beside those of others, and then reads them all."""
    p, array = SHARED if place == "groupshared" else "ptr", f"[{GROUP_SIZE} x {t}]"
    start = f"%p = getelementptr i8, {p} @cells, i32 0" if p == SHARED else element("%p", WRITE_BYTES, 1, "0")
    body = f"""{start}
        %own = getelementptr {t}, {p} %p, i32 %local
        store {t} %a, {p} %own
        {BARRIER}
        {array} <- load {array}, {p} %p
        i8 <- load i8, {p} %p"""

    def expect(rows: Sequence[Row]) -> list[Row]:
        return [[*(row[0] for row in rows), rows[0][0]]] * GROUP_SIZE

    outside, rows = f"@cells = internal addrspace(3) global {array} undef", random_rows([t], GROUP_SIZE)
    return Case(f"{t} from many threads in {place}", [t], body, outside, expect, rows, buffers={"u1": (bytes(64), 4)})


POINTERS = """%first = alloca [4 x i32]
    %second = alloca [2 x i64]
    %list = alloca [3 x ptr]
    store i128 %a, ptr %first, align 4
    store i128 %b, ptr %second, align 4
    %in_second = getelementptr i32, ptr %second, i32 1
    %with_first = insertvalue [3 x ptr] [ptr poison, ptr poison, ptr @counts], ptr %first, 0
    %all = insertvalue [3 x ptr] %with_first, ptr %in_second, 1
    store [3 x ptr] %all, ptr %list
    %which = urem i32 %id, 3
    %slot = getelementptr ptr, ptr %list, i32 %which
    %p = load ptr, ptr %slot
    %q = getelementptr i32, ptr %p, i32 2
    i32 <- load i32, ptr %q
    store i16 -2, ptr %p
    i1 <- icmp eq ptr %p, %first
    i1 <- icmp ult ptr %p, %q
    i1 <- icmp ne ptr %p, null
    %from = ptrtoint ptr %p to i64
    %to = ptrtoint ptr %q to i64
    i64 <- sub i64 %to, %from
    %beyond = add i64 %from, 4
    %made = inttoptr i64 %beyond to ptr
    i32 <- load i32, ptr %made
    i128 <- load i128, ptr %first, align 4
    i128 <- load i128, ptr %second, align 4
    [3 x i32] <- load [3 x i32], ptr @counts"""
COUNTS = "@counts = internal global [3 x i32] [i32 10, i32 20, i32 30]"


class Memory(Table):
    cases = (
        *(case for storage in ("local", "static", "groupshared", "buffer") for case in byte_cases(storage)),
        *(narrow_writes(t, place) for t in ("i8", "i16") for place in ("groupshared", "buffer")),
        Case("pointers in memory", ["i128", "i128"], POINTERS, COUNTS, most_rows=16),
        Case(
            "pointers of 64 bits",
            ["i128", "i128"],
            POINTERS,
            COUNTS,
            most_rows=16,
            target=dxil_target(layout=LAYOUT_64),
        ),
        Case(
            "initializers that hold pointers",
            ["i32"],
            """%steps = urem i32 %id, 3
            br label %walk
            walk:
            %node = phi ptr [@head, %entry], [%next, %walk]
            %step = phi i32 [0, %entry], [%taken, %walk]
            %link = getelementptr {ptr, ptr}, ptr %node, i32 0, i32 1
            %next = load ptr, ptr %link
            %taken = add i32 %step, 1
            %more = icmp ult i32 %step, %steps
            br i1 %more, label %walk, label %done
            done:
            %text = load ptr, ptr %node
            i16 <- load i16, ptr %text, align 1
            i1 <- icmp eq ptr %next, null""",
            TABLE
            + """@head = internal constant {ptr, ptr} {ptr @table, ptr @middle}
            @middle = internal constant {ptr, ptr} {ptr getelementptr (i8, ptr @table, i32 5), ptr @last}
            @last = internal constant {ptr, ptr} {ptr getelementptr (i8, ptr @table, i32 10), ptr null}""",
        ),
        Case(
            "relative pointers",
            ["i1"],
            """%at = select i1 %a, i32 4, i32 0
            %p = call ptr @llvm.load.relative(ptr @offsets, i32 %at)
            i32 <- load i32, ptr %p""",
            "@offsets = internal constant [4 x i32] [i32 12, i32 8, i32 111, i32 222]",
            expect=each(lambda a: [111 if a else 222]),
        ),
        Case(
            "static variables belong to one thread",
            ["i32"],
            """%at = urem i32 %id, 3
            %p = getelementptr i32, ptr @counts, i32 %at
            %old = load i32, ptr %p
            %new = add i32 %old, %a
            store i32 %new, ptr %p
            [3 x i32] <- load [3 x i32], ptr @counts""",
            COUNTS,
        ),
        Case(
            "one pointer into groupshared memory, a local or a buffer",
            ["i32"],
            f"""%cell = alloca i32
            store i32 1, ptr %cell
            %own = getelementptr i32, {SHARED} @cells, i32 %local
            store i32 2, {SHARED} %own
            %flat = addrspacecast {SHARED} %own to ptr
            %start = mul i32 %id, 4
            {element("%outer", WRITE_BYTES, 1, "%start")}
            %is_odd = trunc i32 %id to i1
            %is_early = icmp ult i32 %id, 8
            %inner = select i1 %is_odd, ptr %cell, ptr %flat
            %p = select i1 %is_early, ptr %inner, ptr %outer
            i32 <- load i32, ptr %p
            store i32 %a, ptr %p
            i32 <- load i32, ptr %cell
            i32 <- load i32, {SHARED} %own""",
            f"@cells = internal addrspace(3) global [{GROUP_SIZE} x i32] undef",
            rows=random_rows(["i32"], 16),
            buffers={"u1": (Random(0).randbytes(64), 4)},
        ),
        Case(
            "odd types in arrays",
            ["[3 x i1]", "[3 x i33]", "[3 x <3 x i5>]"],
            "%at = urem i32 %id, 3\n"
            + "".join(
                f"""%{n}.array = alloca [3 x {t}]
                store [3 x {t}] %{n}, ptr %{n}.array
                %{n}.p = getelementptr {t}, ptr %{n}.array, i32 %at
                {t} <- load {t}, ptr %{n}.p
                store {t} zeroinitializer, ptr %{n}.p
                [3 x {t}] <- load [3 x {t}], ptr %{n}.array\n"""
                for n, t in zip("abc", ["i1", "i33", "<3 x i5>"], strict=True)
            ),
        ),
        in_storage(
            "local",
            "masked access",
            ["i4"],
            """%mask = bitcast i4 %b to <4 x i1>
            <4 x i32> <- call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> %mask, <4 x i32> splat (i32 7))
            %each = getelementptr i16, ptr %p, <4 x i32> <i32 9, i32 2, i32 15, i32 2>
            <4 x i16> <- call <4 x i16> @llvm.masked.gather(<4 x ptr> align 2 %each, <4 x i1> %mask,
                <4 x i16> zeroinitializer)
            <4 x i8> <- call <4 x i8> @llvm.masked.expandload(ptr %p, <4 x i1> %mask, <4 x i8> splat (i8 1))
            call void @llvm.masked.store(<4 x i32> splat (i32 5), ptr align 4 %p, <4 x i1> %mask)
            call void @llvm.masked.scatter(<4 x i16> <i16 1, i16 2, i16 3, i16 4>, <4 x ptr> align 2 %each,
                <4 x i1> %mask)
            %tail = getelementptr i8, ptr %p, i32 21
            call void @llvm.masked.compressstore(<4 x i8> <i8 6, i8 7, i8 8, i8 9>, ptr %tail, <4 x i1> %mask)""",
        ),
        Case(
            "patterns, strided matrices and masked addresses",
            ["i16"],
            """%p = alloca [8 x i16], align 8
            call void @llvm.experimental.memset.pattern(ptr %p, i16 %a, i32 8, i1 false)
            call void @llvm.matrix.column.major.store(<4 x i16> <i16 1, i16 2, i16 3, i16 4>, ptr %p,
                i32 3, i1 false, i32 2, i32 2)
            <4 x i16> <- call <4 x i16> @llvm.matrix.column.major.load(ptr %p, i32 4, i1 false, i32 2, i32 2)
            %odd = getelementptr i8, ptr %p, i32 7
            %rounded = call ptr @llvm.ptrmask(ptr %odd, i32 -4)
            i32 <- load i32, ptr %rounded
            call void @llvm.memset.inline(ptr %odd, i8 9, i32 2, i1 false)
            i16 <- load i16, ptr %odd, align 1""",
            expect=each(lambda a: [1, 2, 4, a, 3 << 16 | a, 0x909]),
        ),
    )
