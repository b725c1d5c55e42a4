"""Which accesses must reach a buffer and which must not, and which buffers are globally coherent."""

from collections.abc import Callable

from edges import Row, float_rows
from harness import Case, Table, each, require_equal
from host.formats import UINT8, UNORM8
from host.numbers import FLOAT
from host.resources import Bindings
from shader import GROUP_SIZE, WRITE_BYTES, bind, dxil_target, element, structured, typed

THREADS = [[thread] for thread in range(GROUP_SIZE)]
WORDS = b"".join(word.to_bytes(4, "little") for word in range(4 * GROUP_SIZE))
POINTERS = {
    "bytes": "%start = mul i32 %id, 16\n" + element("%p", WRITE_BYTES, 1, "%start"),
    "structured": element("%p", structured("[4 x i32]"), 1, "%id"),
    "typed": "%start = mul i32 %id, 4\n" + element("%p", typed("i32"), 1, "%start"),
}


def lane_after_store(name: str, handle: str, size: int, is_narrow: bool = False) -> Case:
    body = f"""{element("%p", handle, 1, "%id")}
        store <4 x i32> %a, ptr %p
        %at = and i32 %id, 3
        i32 <- extractelement <4 x i32> %a, i32 %at
        i32 <- extractelement <4 x i32> %a, i32 2"""
    return Case(
        f"a lane after a store {name}",
        ["<4 x i32>"],
        body,
        expect=lambda rows: [[row[thread % 4], row[2]] for thread, row in enumerate(rows)],
        rows=[[1000 * lane + thread + 300 for lane in range(4)] for thread in range(GROUP_SIZE)],
        buffers={"u1": (bytes(size), 4 if is_narrow else 16)},
        formats={"u1": UINT8} if is_narrow else {},
    )


def load_after_store(name: str, accesses: str, outside: str = "") -> Case:
    def expect(a: int) -> Row:
        return [FLOAT.encode({-3: 0, 0.25: 64, 0.5: 128, 9: 255}[FLOAT.decode(a)] / 255)]

    return Case(
        f"a typed load after a store {name}",
        ["float"],
        accesses,
        outside,
        expect=each(expect),
        rows=float_rows("float", [-3, 0.25, 0.5, 9]),
        buffers={"u1": (bytes(GROUP_SIZE), 1)},
        formats={"u1": UNORM8},
    )


def watched(name: str, body: str, inspect: Callable[[Bindings], None], model: int = 6) -> Case:
    buffers = dict.fromkeys(["u1", "u2"], (WORDS, 4))
    return Case(name, ["i32"], body, rows=THREADS, buffers=buffers, inspect=inspect, target=dxil_target(model))


def volatile_words(kind: str, model: int) -> Case:
    body = f"""{POINTERS[kind]}
        %unused = load volatile i32, ptr %p
        i32 <- load volatile i32, ptr %p
        store volatile i32 7, ptr %p
        store volatile i32 %a, ptr %p
        i32 <- load volatile i32, ptr %p
        %next = getelementptr i32, ptr %p, i32 1
        i32 <- load volatile i32, ptr %next
        br label %poll
        poll:
        %n = phi i32 [0, %entry], [%m, %poll]
        %seen = load volatile i32, ptr %p
        %m = add i32 %n, 1
        %more = icmp ult i32 %n, %a
        br i1 %more, label %poll, label %done
        done:
        i32 <- %seen"""

    def inspect(buffers: Bindings) -> None:
        for thread in range(GROUP_SIZE):
            own = [(it.kind, it.start % 16, it.size) for it in buffers["u1"].log if it.start // 16 == thread]
            order = ["load", "load", "store", "store", "load"]
            wanted = [*((step, 0) for step in order), ("load", 4), *[("load", 0)] * (thread + 1)]
            require_equal(f"the accesses of thread {thread}", [access[:2] for access in own], wanted)
        require_equal("u1 is coherent", buffers["u1"].is_coherent, True)

    return watched(f"volatile words in {kind} in 6.{model}", body, inspect, model)


def volatile_copies() -> Case:
    body = f"""{POINTERS["bytes"]}
        {element("%q", WRITE_BYTES, 2, "%start")}
        call void @llvm.memset(ptr align 4 %q, i8 1, i32 16, i1 true)
        call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %p, i32 16, i1 true)
        call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %p, i32 16, i1 true)
        i32 <- %a"""

    def inspect(buffers: Bindings) -> None:
        for name, kind, size in (("u1", "load", 32), ("u2", "store", 48)):
            moved = sum(access.size for access in buffers[name].log if access.kind == kind)
            require_equal(f"the bytes of {name}'s {kind}s", moved, size * GROUP_SIZE)
            require_equal(f"{name} is coherent", buffers[name].is_coherent, True)

    return watched("volatile copies", body, inspect)


def coherence(name: str, on_flag: str, is_coherent: bool, model: int = 6) -> Case:
    """Data goes plainly through `u1`, and `%flag` is in `u2`."""
    body = f"""{POINTERS["structured"]}
        {element("%flag", structured("i32"), 2, "%id")}
        store i32 %a, ptr %p
        {on_flag}
        %next = getelementptr i32, ptr %p, i32 1
        i32 <- load i32, ptr %next"""

    def inspect(buffers: Bindings) -> None:
        require_equal("u1 is coherent", buffers["u1"].is_coherent, is_coherent)

    return watched(f"coherence with {name}", body, inspect, model)


class BufferTraffic(Table):
    cases = (
        lane_after_store("beyond a structured buffer", structured("<4 x i32>"), 32),
        lane_after_store("beyond a typed buffer", typed("<4 x i32>"), 32),
        lane_after_store("to a narrow format", typed("<4 x i32>"), 4 * GROUP_SIZE, is_narrow=True),
        load_after_store(
            "through a pointer",
            element("%p", typed("float"), 1, "%id") + "\nstore float %a, ptr %p\nfloat <- load float, ptr %p",
        ),
        load_after_store(
            "as calls",
            f"""{bind("%h", typed("float"), 1)}
            call void @llvm.dx.resource.store.typedbuffer({typed("float")} %h, i32 %id, float %a)
            %pair = call {{float, i1}} @llvm.dx.resource.load.typedbuffer({typed("float")} %h, i32 %id)
            float <- extractvalue {{float, i1}} %pair, 0""",
        ),
        load_after_store(
            "in a callee",
            element("%p", typed("float"), 1, "%id") + "\nfloat <- call float @echo(ptr %p, float %a)",
            """define internal float @echo(ptr %p, float %x) {
              store float %x, ptr %p
              %y = load float, ptr %p
              ret float %y
            }""",
        ),
        *(volatile_words(kind, 6) for kind in POINTERS),
        volatile_words("structured", 0),
        volatile_copies(),
        coherence("a plain store", "store i32 1, ptr %flag", False),
        coherence("a relaxed atomic", "atomicrmw add ptr %flag, i32 1 monotonic", False),
        coherence("a releasing store", "store atomic i32 1, ptr %flag release, align 4", True),
        coherence("an acquiring load", "i32 <- load atomic i32, ptr %flag acquire, align 4", True),
        coherence("an update that does both", "atomicrmw add ptr %flag, i32 1 acq_rel", True, 0),
        coherence("an acquiring exchange", "cmpxchg ptr %flag, i32 3, i32 1 acquire monotonic", True),
    )
