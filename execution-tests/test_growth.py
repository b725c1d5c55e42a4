"""The output grows no faster than the input. `benchmarks/growth` measures the time and the memory."""

import sys
import tempfile
import unittest
from pathlib import Path

from host.tools import DXIL_OPT, ROOT, run
from host.validation import validate
from test_hlsl import has_clang_23

sys.path.insert(0, str(ROOT / "benchmarks"))

from growth.ratios import SHAPES, prepare


class Growth(unittest.TestCase):
    def arguments(self, name: str, count: int) -> list[str | Path]:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        return prepare(DXIL_OPT, SHAPES[name], count, Path(folder, "input"))

    def container(self, name: str, count: int) -> Path:
        arguments = self.arguments(name, count)
        run(DXIL_OPT, *arguments, "-o", container := Path(arguments[0]).with_suffix(".dxil"))
        return container

    def test_ten_times_the_input_gives_at_most_twelve_times_the_output(self) -> None:
        tangled = ["random-states", "neighbouring-states", "lexer", "fallthrough", "ladder-of-gotos", "loop-exits"]
        for name in [*tangled, "interpreter", "computed-gotos", "masked-vectors", "gathered-vector"]:
            with self.subTest(name):
                once, tenfold = self.container(name, 20), self.container(name, 200)
                validate(once)
                self.assertLessEqual(tenfold.stat().st_size, 12 * once.stat().st_size)

    def test_phis_of_many_locals_at_many_joins_have_a_budget(self) -> None:
        texts = (run(DXIL_OPT, *self.arguments("locals-across-cases", count), "-S") for count in (100, 1000))
        once, tenfold = (text.count("], [ ") for text in texts)
        self.assertLessEqual(tenfold, 12 * once)

    def test_each_entry_point_of_a_library_binds_only_its_own_resources(self) -> None:
        passes = "dxil-adapt-clang,dxil-finalize-linkage,dxil-strip-hints,dxil-inline"
        text = run(DXIL_OPT, *self.arguments("entry-points", 40), "-S", f"-passes={passes}")
        self.assertLessEqual(text.count("@llvm.dx.resource.handlefrombinding"), 2 * 40)

    @unittest.skipUnless(has_clang_23(), "textures need clang 23")
    def test_entry_points_with_constants_of_their_own(self) -> None:
        validate(self.container("entries-with-constants", 40))

    def test_many_loops_are_all_unrolled(self) -> None:
        self.assertNotIn(" br ", run(DXIL_OPT, *self.arguments("unrolled-loops", 40), "-S"))

    def test_the_locals_of_a_long_function_are_in_registers(self) -> None:
        for name in ("struct-locals", "copied-structs", "unset-locals-in-a-loop", "register-file"):
            with self.subTest(name):
                self.assertNotIn("alloca", run(DXIL_OPT, *self.arguments(name, 600), "-S"))
