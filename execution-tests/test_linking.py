"""DXC's linker joins its libraries with ours, and the result computes the right values."""

import shutil
import struct
import unittest

from harness import scratch_folder
from host.dispatch import run_container
from host.resources import Buffer
from host.tools import DXIL_OPT, run
from test_hlsl import has_clang_23

PAIR = "struct Pair { float3 first; uint second; };\n"
CALLEE = """
RWStructuredBuffer<float> Log : register(u1);
export int blend(uint a, int b) { Log[0] = a; return 3 * a + b; }
namespace shapes { export float3 turn(float3 v, inout int count) { count++; return v.yzx; } }
export Pair swap(Pair a, inout Pair b, out float ends[2]) {
  Pair old = b;
  b = a;
  ends[0] = a.first.x;
  ends[1] = a.first.z;
  a.second = 0;
  return old;
}
"""
CALLER = """
int blend(uint a, int b);
namespace shapes { float3 turn(float3 v, inout int count); }
Pair swap(Pair a, inout Pair b, out float ends[2]);
RWStructuredBuffer<float> Out : register(u0);
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  int count = 10;
  Pair a, b = {7, 8, 9, 5};
  a.first = shapes::turn(float3(1, 2, 3), count);
  a.second = blend(4, count);
  float ends[2];
  Pair old = swap(a, b, ends);
  Out[0] = old.first.y; Out[1] = b.second; Out[2] = ends[0]; Out[3] = ends[1]; Out[4] = a.second;
}
"""


@unittest.skipUnless(shutil.which("dxc") and has_clang_23(), "linking needs dxc on PATH, and clang 23")
class Linking(unittest.TestCase):
    def test_in_both_directions(self) -> None:
        for theirs, ours in ((CALLER, CALLEE), (CALLEE, CALLER)):
            with self.subTest(is_callee_ours=ours is CALLEE), scratch_folder() as folder:
                libraries = [folder / "theirs.dxil", folder / "ours.dxil"]
                for compiler, text, library in zip(("dxc", DXIL_OPT), (theirs, ours), libraries, strict=True):
                    library.with_suffix(".hlsl").write_text(PAIR + text)
                    run(compiler, library.with_suffix(".hlsl"), "-T", "lib_6_3", "-Fo", library)
                linked = folder / "linked.dxil"
                run("dxc", "-link", ";".join(map(str, libraries)), "-T", "cs_6_3", "-E", "main", "-Fo", linked)
                out, log = Buffer(bytearray(20)), Buffer(bytearray(4))
                run_container(linked, {"u0": out, "u1": log}, (1, 1, 1))
                self.assertEqual(struct.unpack("<6f", out.data + log.data), (8, 23, 2, 1, 23, 4))
