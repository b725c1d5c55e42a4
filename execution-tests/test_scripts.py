"""`scripts/bless`, and a short run of `scripts/stress`."""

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
        for old, new in (("ret i32 %n.a", "ret i32 %n_a"), ("ult", "slt"), ("  ret void", "  fence\n  ret void")):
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


class Stress(unittest.TestCase):
    def test_a_few_seeds(self) -> None:
        self.assertIn("compiled", run(ROOT / "scripts/stress", "--modules=8", "--damaged=24"))
