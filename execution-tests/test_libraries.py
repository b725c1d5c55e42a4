"""Exports, imports and linkage."""

from harness import Case, Modules, Table, each, words
from host.dispatch import run_container
from host.numbers import DOUBLE, FLOAT
from host.tools import Failure
from shader import ENTRY, dxil_target, element, structured


def adder(head: str, amount: int) -> str:
    return f"define {head}(i32 %x) {{\n%y = add i32 %x, {amount}\nret i32 %y\n}}\n"


class Exports(Modules):
    def test_numbers_and_vectors(self) -> None:
        library = self.library("""
            define double @scale(double %x, i64 %n) {
              %factor = sitofp i64 %n to double
              %y = fmul double %x, %factor
              ret double %y
            }
            define <3 x i32> @turn(<3 x i32> %v, i1 %is_still, i32 %lane) {
              %turned = shufflevector <3 x i32> %v, <3 x i32> poison, <3 x i32> <i32 1, i32 2, i32 0>
              %either = select i1 %is_still, <3 x i32> %v, <3 x i32> %turned
              %marked = insertelement <3 x i32> %either, i32 -1, i32 %lane
              ret <3 x i32> %marked
            }
            define <2 x float> @ones() {
              ret <2 x float> splat (float 1.0)
            }""")
        self.assertEqual(library.call("scale", DOUBLE.encode(1.5), 2**64 - 3), DOUBLE.encode(-4.5))
        self.assertEqual(library.call("turn", (1, 2, 3), 0, 1), (2, 2**32 - 1, 1))
        self.assertEqual(library.call("turn", (1, 2, 3), 1, 2), (1, 2, 2**32 - 1))
        self.assertEqual(library.call("ones"), (FLOAT.encode(1),) * 2)

    def test_pointers(self) -> None:
        library = self.library("""
            define i32 @move(ptr %to, ptr %from, i32 %at) {
              %p = getelementptr [4 x i32], ptr %to, i32 0, i32 %at
              store i32 0, ptr %p
              %x = load i32, ptr %from
              store i32 %x, ptr %p
              %y = load i32, ptr %from
              ret i32 %y
            }""")
        cells = [1, 2, 3, 4]
        self.assertEqual((library.call("move", cells, [9], 2), cells), (9, [1, 2, 9, 4]))
        self.assertEqual((library.call("move", cells, cells, 0), cells), (0, [0, 2, 9, 4]))

    def test_a_pointer_that_passes_through_memory_beside_a_local(self) -> None:
        library = self.library("""
            define i32 @mark(ptr %given, i32 %which) {
              %own = alloca i32
              %slots = alloca [2 x ptr]
              store i32 1, ptr %own
              store ptr %own, ptr %slots
              %second = getelementptr ptr, ptr %slots, i32 1
              store ptr %given, ptr %second
              %slot = getelementptr ptr, ptr %slots, i32 %which
              %p = load ptr, ptr %slot
              store i32 50, ptr %p
              %x = load i32, ptr %own
              ret i32 %x
            }""")
        cell = [2]
        self.assertEqual((library.call("mark", cell, 0), cell), (50, [2]))
        self.assertEqual((library.call("mark", cell, 1), cell), (1, [50]))

    def test_a_parameter_by_value_is_a_copy(self) -> None:
        library = self.library("""
            define i32 @spoil(ptr byval([3 x i32]) %copy, i32 %at) {
              %p = getelementptr i32, ptr %copy, i32 %at
              store i32 50, ptr %p
              %first = load i32, ptr %copy
              ret i32 %first
            }""")
        cells = [1, 2, 3]
        self.assertEqual([library.call("spoil", cells, at) for at in (0, 1)], [50, 1])
        self.assertEqual(cells, [1, 2, 3])

    def test_static_variables_last_for_a_thread(self) -> None:
        library = self.library("""
            @total = internal global i32 5
            define i32 @add(i32 %x) {
              %old = load i32, ptr @total
              %new = add i32 %old, %x
              store i32 %new, ptr @total
              ret i32 %new
            }""")
        self.assertEqual([library.call("add", x) for x in (1, 10)], [6, 16])
        library.start_thread()
        self.assertEqual(library.call("add", 2), 7)

    def test_weak_definitions_and_aliases(self) -> None:
        text = adder("weak i32 @weak", 1) + adder("weak_odr i32 @odr", 2) + adder("internal i32 @inner", 3)
        text += adder("i32 @plain", 4) + "@outer = alias i32 (i32), ptr @inner\n@second = alias i32 (i32), ptr @plain"
        library = self.library(text)
        results = {name: library.call(name, 10) for name in library.exports}
        self.assertEqual(results, {"weak": 11, "odr": 12, "outer": 13, "plain": 14, "second": 14})

    def test_entry_points_and_arrays_of_resources(self) -> None:
        handle = structured("i32")
        text = "".join(
            f"""define void @{name}() {ENTRY} {{
              %group = call i32 @llvm.dx.group.id(i32 0)
              %h = call {handle} @llvm.dx.resource.handlefrombinding(i32 1, i32 3, i32 2, i32 %group, ptr null)
              %p = call ptr @llvm.dx.resource.getpointer({handle} %h, i32 {at})
              %x = add i32 %group, 10
              store i32 %x, ptr %p
              ret void
            }}\n"""
            for at, name in enumerate(["first", "second"])
        )
        for model in (3, 6):
            buffers = {"u3,space1": words(0, 0), "u4,space1": words(0, 0)}
            run_container(self.compile(dxil_target(model, stage="library") + text), buffers, (2, 1, 1), "second")
            self.assertEqual(list(buffers.values()), [words(0, 10), words(0, 11)])


class Imports(Modules):
    def test_numbers_and_vectors(self) -> None:
        text = """declare <2 x i32> @outside(<2 x i32>, i32)
            define i32 @f(i32 %x) {
              %v = call <2 x i32> @outside(<2 x i32> <i32 3, i32 4>, i32 %x)
              %y = call i32 @llvm.vector.reduce.add(<2 x i32> %v)
              ret i32 %y
            }"""
        self.assertEqual(self.library(text, {"outside": lambda v, x: (v[0] * x, v[1])}).call("f", 10), 34)
        with self.assertRaisesRegex(Failure, "`outside` is not given"):
            self.library(text)

    def test_through_a_pointer(self) -> None:
        text = """declare i32 @outside(i32)
            @table = internal constant [2 x ptr] [ptr @inside, ptr @outside]
            define i32 @f(i32 %at, i32 %x) {
              %slot = getelementptr ptr, ptr @table, i32 %at
              %callee = load ptr, ptr %slot
              %y = call i32 %callee(i32 %x)
              ret i32 %y
            }\n"""
        library = self.library(text + adder("internal i32 @inside", 1), {"outside": lambda x: 2 * x})
        self.assertEqual([library.call("f", at, 10) for at in (0, 1)], [11, 20])

    def test_a_store_stays_before_one_that_only_reads(self) -> None:
        buffer = words(1, 1)
        text = f"""declare i32 @peek() nounwind willreturn memory(read)
            define i32 @f(i32 %x) {{
              {element("%p", structured("[2 x i32]"), 0, "0")}
              store i32 %x, ptr %p
              %first = call i32 @peek()
              %q = getelementptr i32, ptr %p, i32 1
              store i32 20, ptr %q
              %second = call i32 @peek()
              store i32 0, ptr %p
              %scaled = mul i32 %first, 100
              %both = add i32 %scaled, %second
              ret i32 %both
            }}"""
        self.assertEqual(self.library(text, {"peek": lambda: sum(buffer.data)}, u0=buffer).call("f", 7), 827)
        self.assertEqual(buffer, words(0, 20))

    def test_one_that_calls_back_sees_static_variables(self) -> None:
        text = """@cell = internal global i32 0
            declare i32 @peek() nounwind willreturn memory(read)
            define i32 @get() {
              %x = load i32, ptr @cell
              ret i32 %x
            }
            define i32 @f(i32 %x) {
              store i32 %x, ptr @cell
              %seen = call i32 @peek()
              store i32 0, ptr @cell
              ret i32 %seen
            }"""
        library = self.library(text, {"peek": lambda: library.call("get")})
        self.assertEqual(library.call("f", 7), 7)


class WeakSymbols(Table):
    cases = (
        Case(
            "those that are undefined are null",
            ["i32"],
            """i1 <- icmp eq ptr @variable, null
            %is_there = icmp ne ptr @hook, null
            br i1 %is_there, label %call, label %done
            call:
            %hooked = call i32 @hook(i32 %a)
            br label %done
            done:
            i32 <- phi i32 [%a, %entry], [%hooked, %call]""",
            "@variable = extern_weak global i32\ndeclare extern_weak i32 @hook(i32)",
            each(lambda a: [True, a]),
        ),
        Case(
            "those that are defined are used",
            ["i32"],
            "i32 <- call i32 @hook(i32 %a)\ni32 <- load i32, ptr @variable",
            "@variable = weak global i32 8\n" + adder("weak i32 @hook", 5),
            each(lambda a: [a + 5, 8]),
        ),
    )
