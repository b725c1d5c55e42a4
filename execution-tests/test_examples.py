"""The shaders in `examples/` compute what their comments say, and so does one of a newer clang."""

import shutil
import struct
import unittest
from pathlib import Path
from random import Random

from harness import scratch_folder
from host.dispatch import run_container
from host.draw import draw
from host.images import Shape, Texture
from host.resources import Buffer, Views
from host.tools import ROOT
from host.validation import compile_shader
from test_draws import CORNERS, PIXELS
from test_hlsl import has_clang_23
from textured import LINEAR, POINT, plane, ramp


def run_example(path: str, options: str, bindings: Views, groups: int) -> None:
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

    def test_blur(self) -> None:
        if not has_clang_23():
            self.skipTest("clang 23 is not installed, so HLSL's textures are not tested")
        sharp = Texture(Shape.PLANE, (8, 8), lambda _, x, y: [float((x, y) == (4, 3))] * 4)
        blurred = Texture(Shape.PLANE, (8, 8), lambda *_: [1] * 4, format_="unorm")
        run_example("examples/blur.hlsl", "-T cs_6_0", {"t0": sharp, "s0": LINEAR, "u0": blurred}, groups=1)
        for (_, x, y), texel in blurred.texels.items():
            weight = max(0, 2 - abs(x - 4)) * max(0, 2 - abs(y - 3)) / 16
            self.assertEqual(texel, [round(255 * weight) / 255] * 4)

    def test_bitcode_of_clang_23(self) -> None:
        given, out = packed("I", list(range(24))), packed("I", [0] * 24)
        bindings = {"t0": given, "b0": packed("I", [10, 1, 2, 0]), "u0": out}
        run_example("execution-tests/newer/clang-23.bc", "", bindings, groups=1)
        rows = [[(9 * n + 3) * 10 + 2, 0xFF + sum(range(n)), 0xF8] for n in range(8)]
        self.assertEqual(out, packed("I", [word for row in rows for word in row]))


class FrontEnds(unittest.TestCase):
    def test_cbuffer(self) -> None:
        values, settings = packed("f", list(range(64))), packed("f", [3, 0, 0, 0, 100, 0, 0, 0, 200, 0, 0, 0])
        run_example("examples/front-ends/cbuffer.ll", "", {"b0": settings, "u0": values}, groups=1)
        self.assertEqual(values, packed("f", [3 * x + (200 if x % 2 else 100) for x in range(64)]))

    def test_groupshared(self) -> None:
        words = packed("I", list(range(128)))
        run_example("examples/front-ends/groupshared.ll", "", {"u0": words}, groups=2)
        self.assertEqual(words, packed("I", [*range(63, -1, -1), *range(127, 63, -1)]))

    def test_atomic(self) -> None:
        words, counts = [x * x for x in range(128)], packed("I", [0] * 16)
        run_example("examples/front-ends/atomic.ll", "", {"t0": packed("I", words), "u0": counts}, groups=2)
        self.assertEqual(counts, packed("I", [sum(x % 16 == n for x in words) for n in range(16)]))

    def test_texture(self) -> None:
        large, small = Texture(Shape.PLANE, (16, 16), ramp), plane()
        run_example("examples/front-ends/texture.ll", "", {"t0": large, "s0": LINEAR, "u0": small}, groups=1)
        self.assertEqual(small.texels, {(0, x, y): ramp(0, 2 * x + 0.5, 2 * y + 0.5) for _, x, y in small.texels})

    def test_draw(self) -> None:
        image = Texture(Shape.PLANE, (4, 4), lambda _, x, y: [x, y, 0, float(x != y)])
        corners = zip(CORNERS, ([0, 0], [2, 0], [0, 2]), strict=True)
        vertices = [{"POSITION0": position[:2], "TEXCOORD0": uv} for position, uv in corners]
        with scratch_folder() as folder:
            sources = (shutil.copy(ROOT / f"examples/front-ends/{name}.ll", folder) for name in ("vertex", "pixel"))
            vertex, pixel = (compile_shader(Path(it)) for it in sources)
            drawn = draw(vertex, pixel, vertices, {"t0": image, "s0": POINT})
        self.assertEqual(drawn, {(x, y): {"SV_TARGET0": [x, y, 0, 1]} for x, y in PIXELS if x != y})
