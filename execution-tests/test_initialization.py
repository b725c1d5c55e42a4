"""Constructors, destructors and the initializers of groupshared memory."""

from edges import Row
from harness import Case, Modules, Table, each, words
from host.dispatch import run_container
from shader import BARRIER, ENTRY, GROUP_SIZE, dxil_target, element, structured

VALIDATOR = "!dx.valver = !{!9}\n!9 = !{i32 1, i32 8}\n"
# Each of `@note1` to `@note4` appends its digit to the first word of `u0`.
NOTES = "".join(
    f"""define internal void @note{digit}() {{
    {element("%p", structured("i32"), 0, "0")}
    %old = load i32, ptr %p
    %shifted = mul i32 %old, 10
    %new = add i32 %shifted, {digit}
    store i32 %new, ptr %p
    ret void
    }}\n"""
    for digit in range(1, 5)
)


def listed(which: str, *functions: tuple[int, str]) -> str:
    items = ", ".join(f"{{i32, ptr, ptr}} {{i32 {priority}, ptr @{name}, ptr null}}" for priority, name in functions)
    return f"@llvm.global_{which} = appending global [{len(functions)} x {{i32, ptr, ptr}}] [{items}]\n"


def entry(body: str = "call void @note4()", name: str = "main") -> str:
    return f"define void @{name}() {ENTRY} {{\n{body}\nret void\n}}\n"


class Constructors(Modules):
    def assert_notes(self, text: str, wanted: int, stage: str = "compute", name: str = "main") -> None:
        notes = words(0)
        run_container(self.compile(dxil_target(stage=stage) + NOTES + text), {"u0": notes}, entry=name)
        self.assertEqual(int.from_bytes(notes.data, "little"), wanted)

    def test_by_rising_priority_and_then_as_listed(self) -> None:
        self.assert_notes(listed("ctors", (65535, "note1"), (7, "note3"), (7, "note2")) + entry(), 3214)

    def test_one_that_is_listed_twice(self) -> None:
        self.assert_notes(listed("ctors", (1, "note1"), (2, "note2"), (3, "note1")) + entry(), 1214)

    def test_through_an_alias(self) -> None:
        alias = "@other = internal alias void (), ptr @note2\n"
        self.assert_notes(alias + listed("ctors", (1, "other")) + listed("dtors", (1, "other")) + entry(), 242)

    def test_one_that_the_entry_point_calls_too(self) -> None:
        self.assert_notes(listed("ctors", (1, "note1"), (2, "note2")) + entry("call void @note1()"), 121)

    def test_in_each_entry_point_of_a_library(self) -> None:
        text = VALIDATOR + listed("ctors", (1, "note1")) + entry() + entry("call void @note3()", "second")
        self.assert_notes(text, 14, "library")
        self.assert_notes(text, 13, "library", "second")

    def test_once_in_a_thread_that_calls_exports(self) -> None:
        exports = "".join(f"define void @run{n}() {{\ncall void @note{n}()\nret void\n}}\n" for n in (2, 3))
        for validator in ("", VALIDATOR):
            notes = words(0)
            library = self.library(NOTES + validator + listed("ctors", (1, "note1")) + exports, u0=notes)
            for name in ("run2", "run3", "run2"):
                library.call(name)
            library.start_thread()
            library.call("run3")
            self.assertEqual(notes, words(123213))

    def test_destructors_by_falling_priority(self) -> None:
        text = listed("dtors", (5, "note1"), (65535, "note2"), (200, "note3")) + entry()
        self.assert_notes(text, 4231)
        self.assert_notes(text, 4231, "library")

    def test_destructors_at_every_return(self) -> None:
        body = f"""{element("%p", structured("i32"), 0, "0")}
            %notes = load i32, ptr %p
            %is_first = icmp eq i32 %notes, 0
            br i1 %is_first, label %early, label %late
            early:
            ret void
            late:
            call void @note4()"""
        notes = words(0)
        container = self.compile(dxil_target() + NOTES + listed("dtors", (1, "note1")) + entry(body))
        run_container(container, {"u0": notes}, (2, 1, 1))
        self.assertEqual(notes, words(141))


def initialized(name: str, t: str, initializer: str, values: Row) -> Case:
    """Each thread reads a cell, and then spoils it for the next group."""
    body = f"""%p = getelementptr {t}, ptr addrspace(3) @cells, i32 %a
        {t} <- load {t}, ptr addrspace(3) %p
        {BARRIER}
        store {t} 99, ptr addrspace(3) %p"""
    outside = f"@cells = internal addrspace(3) global [{len(values)} x {t}] {initializer}"
    rows = [[(len(values) - 1 - 7 * thread) % len(values)] for thread in range(2 * GROUP_SIZE)]
    return Case(name, ["i32"], body, outside, each(lambda a: [values[a]]), rows)


def table(t: str, values: Row) -> Case:
    return initialized(f"a table of {t}", t, f"[{', '.join(f'{t} {value}' for value in values)}]", values)


class Groupshared(Table):
    cases = (
        initialized("fewer zeros than threads", "i32", "zeroinitializer", [0] * 3),
        initialized("more zeros than threads", "i32", "zeroinitializer", [0] * 101),
        table("i32", [n * n + 1 for n in range(37)]),
        table("i8", range(1, 12)),
        table("i64", [3**n for n in range(20, 40)]),
        Case(
            "a counter that no thread clears",
            ["i32"],
            f"""atomicrmw add ptr addrspace(3) @count, i32 1 monotonic
            {BARRIER}
            i32 <- load i32, ptr addrspace(3) @count""",
            "@count = internal addrspace(3) global i32 100",
            each(lambda _: [100 + GROUP_SIZE]),
            [[0]] * 2 * GROUP_SIZE,
        ),
    )
