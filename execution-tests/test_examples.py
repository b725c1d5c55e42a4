"""The shaders in `examples/` compute what their comments say, and so does one of a newer clang."""

import shutil
import struct
import unittest
from pathlib import Path
from random import Random

from harness import scratch_folder
from host.dispatch import run_container
from host.resources import Bindings, Buffer
from host.tools import ROOT
from host.validation import compile_shader


def run_example(path: str, options: str, bindings: Bindings, groups: int) -> None:
    with scratch_folder() as folder:
        copy = Path(shutil.copy(ROOT / path, folder))
        run_container(compile_shader(copy, *options.split()), bindings, (groups, 1, 1))


def packed(code: str, values: list[int], texel: int = 4) -> Buffer:
    return Buffer(bytearray(struct.pack(f"<{len(values)}{code}", *values)), texel)


class Examples(unittest.TestCase):
    def test_features(self) -> None:
        bits = [0x3FF0000000000000, 0, 0x3FF00000FFFFFFFF, 5, 0x7FF0000000000000, 0xFFFFFFFE, 1, 2**64 - 1]
        values, carries = packed("Q", bits * 2, texel=16), packed("I", [0x100])
        run_example("examples/features.hlsl", "-T cs_6_6 -E main", {"u0": values, "u1": carries}, groups=2)
        self.assertEqual(values.data, packed("Q", [(x + 1) % 2**64 for x in bits * 2]).data)
        self.assertEqual(carries, packed("I", [0x1AA]))

    def test_histogram(self) -> None:
        data, counts = Random(0).randbytes(2048), packed("I", [0] * 256)
        run_example(
            "examples/histogram.hlsl", "-T cs_6_0 -E count", {"t0": Buffer(bytearray(data)), "u0": counts}, groups=2
        )
        self.assertEqual(counts, packed("I", [data.count(byte) for byte in range(256)]))

    def test_square(self) -> None:
        values = packed("f", list(range(-128, 128)))
        run_example("examples/square.ll", "", {"u0": values}, groups=1)
        self.assertEqual(values, packed("f", [x * x for x in range(-128, 128)]))

    def test_bitcode_of_clang_23(self) -> None:
        given, out = packed("I", list(range(24))), packed("I", [0] * 24)
        bindings = {"t0": given, "b0": packed("I", [10, 1, 2, 0]), "u0": out}
        run_example("execution-tests/newer/clang-23.bc", "", bindings, groups=1)
        rows = [[(9 * n + 3) * 10 + 2, 0xFF + sum(range(n)), 0xF8] for n in range(8)]
        self.assertEqual(out, packed("I", [word for row in rows for word in row]))
