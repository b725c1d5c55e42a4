"""`scripts/bless`, `scripts/stress` and `scripts/differential`."""

import re
import shlex
import tempfile
import unittest
from pathlib import Path

from host.tools import DXIL_OPT, LLVM, ROOT, Failure, run

FUNCTIONS = """
%pair = type { i32, i32 }

; CHECK: stale
define i32 @count(i32 %limit, ptr %0) nounwind {
  store [1 x [1 x i8]] [[1 x i8] c"a"], ptr %0
  br label %loop

loop:
  %n.a = phi i32 [ 0, %1 ], [ %n_a, %loop ]
  %unused = load %pair, ptr %0
  %n_a = add i32 %n.a, 1
  %more = icmp ult i32 %n_a, %limit
  br i1 %more, label %loop, label %done

done:
  ret i32 %n.a
}

define void @nothing() {
  ret void
}
"""


class Bless(unittest.TestCase):
    def setUp(self) -> None:
        self.test = Path(self.enterContext(tempfile.TemporaryDirectory()), "a test.ll")

    def bless(self, text: str) -> str:
        self.test.write_text(text)
        run(ROOT / "scripts/bless", self.test)
        return self.test.read_text()

    def file_check(self, passes: str, prefix: str = "CHECK", old: str = "", new: str = "") -> None:
        output = self.test.with_name("output")
        output.write_text(run(DXIL_OPT, "-S", f"-passes={passes}", self.test).replace(old, new))
        run(LLVM / "FileCheck", self.test, "--input-file", output, "--check-prefix", prefix)

    def test_checks_ignore_names_and_nothing_else(self) -> None:
        blessed = self.bless("; RUN: dxil-opt -S -passes=verify %s | FileCheck %s\n" + FUNCTIONS)
        self.assertNotIn("stale", blessed)
        self.assertEqual(self.bless(blessed), blessed)
        self.file_check("verify", old="loop", new="again")
        self.file_check("verify", old="%more", new="%other")
        changes = [("ret i32 %n.a", "ret i32 %n_a"), ("ult", "slt"), ("  ret void", "  fence\n  ret void")]
        for old, new in [*changes, ("%n.a, 1", "%n.a, 16"), ("ret i32 %n.a", "ret i32 %n.a2")]:
            with self.assertRaises(Failure):
                self.file_check("verify", old=old, new=new)

    def test_each_prefix_has_its_own_checks(self) -> None:
        runs = """; RUN: dxil-opt -S -passes=verify %s | FileCheck %s
; RUN: dxil-opt -S -passes=dce %s \\
; RUN:   | FileCheck --check-prefix=CLEAN %s
; RUN: not dxil-opt --wrong %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: written by hand
"""
        self.assertIn("; ERROR: written by hand", self.bless(runs + FUNCTIONS))
        self.file_check("verify")
        self.file_check("dce", "CLEAN")
        with self.assertRaises(Failure):
            self.file_check("verify", "CLEAN")

    def test_a_refusal_changes_nothing(self) -> None:
        for rest in ("no-such-pass %s | FileCheck %s", "verify %s | FileCheck %s --check-prefixes=CHECK,MORE"):
            text = f"; RUN: dxil-opt -S -passes={rest}\n{FUNCTIONS}"
            with self.assertRaises(Failure):
                self.bless(text)
            self.assertEqual(self.test.read_text(), text)


class Surveys(unittest.TestCase):
    def run_with_compiler(self, shell: str, script: str, *options: str) -> str:
        """Runs a script with a few lines of shell in the compiler's place."""
        compiler = Path(self.enterContext(tempfile.TemporaryDirectory()), "compiler")
        compiler.write_text(f"#!/bin/sh\n{shell}\n")
        compiler.chmod(0o755)
        return run("env", f"DXIL_OPT={compiler}", f"TMPDIR={compiler.parent}", ROOT / "scripts" / script, *options)

    def test_a_few_seeds_of_stress(self) -> None:
        report = run(ROOT / "scripts/stress", "--modules=8", "--damaged=24")
        self.assertGreaterEqual(int(re.findall(r"(\d+)  compiled", report.partition("damaged files")[0])[0]), 4)

    def test_stress_counts_a_caught_crash(self) -> None:
        refuse = "echo 'error: {}' >&2; exit 1".format
        self.assertIn("1  refused: no", self.run_with_compiler(refuse("no"), "stress", "--modules=1", "--damaged=0"))
        # The damaged file is bitcode that stock LLVM survives.
        with self.assertRaisesRegex(
            Failure, r"(?s)random modules, seed 0: dxil-opt crashed.*files, seed 0: dxil-opt cr"
        ):
            crash = refuse("cannot compile `a`: LLVM could not process it")
            self.run_with_compiler(crash, "stress", "--modules=1", "--damaged=1")

    def test_stress_counts_an_invalid_container(self) -> None:
        with self.assertRaisesRegex(Failure, "the container is invalid"):
            self.run_with_compiler('echo DXBC > "$3"', "stress", "--modules=1", "--damaged=0")

    def test_differential_counts_a_wrong_value(self) -> None:
        spoil = f'sed -i \'s/mul i32 %id,/mul i32 0,/\' "$1" && exec {shlex.quote(DXIL_OPT)} "$@"'
        with self.assertRaisesRegex(Failure, r"seed 0: .*\n  is .*, not "):
            self.run_with_compiler(spoil, "differential", "--count=1", "--kinds")
