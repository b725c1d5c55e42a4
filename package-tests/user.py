"""Uses the installed Python package, on the files of `write_inputs`."""

import json
import os
import pickle
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from dxil_opt import Compiler, Error, Parameter, Position

ARGUMENTS = ["-T", "cs_6_0", "-E", "count"]
CONTAINER = Path("shader.dxil").read_bytes()


class InProcess(unittest.TestCase):
    compiler = Compiler()

    def test_eight_threads_get_the_bytes_of_the_command(self):
        source = Path("shader.hlsl").read_text()
        with ThreadPoolExecutor(8) as pool:
            results = pool.map(lambda _: self.compiler.compile("a.hlsl", source, ARGUMENTS).bytes, range(8))
        self.assertEqual(list(results), [CONTAINER] * 8)

    def test_a_bad_shader_raises_its_diagnostics(self):
        with self.assertRaisesRegex(Error, "bad.hlsl:2:3") as caught:
            self.compiler.compile_file(Path("bad.hlsl"), ARGUMENTS)
        first = pickle.loads(pickle.dumps(caught.exception)).diagnostics[0]
        self.assertEqual((first.severity, first.position), ("error", Position("bad.hlsl", 2, 3)))
        self.assertIn("missing", first.message)

    def test_further_outputs(self):
        outputs = self.compiler.compile_file("shader.hlsl", [*ARGUMENTS, "-Fc", Path("listing"), "--time-passes"])
        self.assertEqual(outputs.files, {"listing": Path("shader.txt").read_bytes()})
        self.assertIn("timing report", outputs.log)
        kernel = self.compiler.compile_file("kernel.cl", ["-Tcs_6_6", "--threads=8,4"]).kernel
        self.assertEqual(kernel.threads, (8, 4, 1))
        self.assertEqual(kernel.parameters[1::2], [Parameter("a", "value", 4, 4), Parameter("y", "buffer", 1, 0)])

    def test_containers(self):
        unsigned = bytearray(CONTAINER)
        unsigned[4:20] = bytes(16)
        self.assertTrue(self.compiler.verify(CONTAINER).is_signed)
        self.assertFalse(self.compiler.verify(unsigned).is_signed)
        self.assertEqual(self.compiler.sign(unsigned), CONTAINER)
        self.assertEqual(self.compiler.reflect(CONTAINER), json.loads(Path("shader.json").read_text()))
        self.assertRaises(Error, self.compiler.reflect, b"")

    def test_misuse(self):
        self.assertRaisesRegex(TypeError, "list of words", self.compiler.compile_file, "square.ll", "-S -O1")
        self.assertRaisesRegex(ValueError, "NUL", self.compiler.compile_file, "square.ll\0.txt")
        self.assertRaises(TypeError, self.compiler.verify, 5)

    def test_the_gil_is_released(self):
        # The call cannot end unless this thread runs while the library waits for its input.
        os.mkfifo(pipe := f"{type(self).__name__}.ll")
        with ThreadPoolExecutor(1) as pool:
            call = pool.submit(self.compiler.compile_file, pipe)
            Path(pipe).write_bytes(Path("square.ll").read_bytes())
        self.assertEqual(call.result().bytes[:4], b"DXBC")


class InChild(InProcess):
    compiler = pickle.loads(pickle.dumps(Compiler(child_process=True)))

    def test_a_crash_is_an_error(self):
        with self.assertRaisesRegex(Error, "LLVM could not process it"):
            self.compiler.compile_file("square.ll", ["-passes=trigger-crash-module"])


if __name__ == "__main__":
    unittest.main()
