"""The executor and the harness notice what they are there to notice."""

import math
import shutil
import struct
import unittest
from random import Random

from harness import Case, check, each
from host.numbers import DOUBLE, FLOAT, HALF
from host.tools import Failure
from shader import BARRIER, GROUP_SIZE, element

SHARED = "@cells = internal addrspace(3) global [4 x i32] undef"


class Host(unittest.TestCase):
    def assert_fails(self, case: Case, message: str) -> None:
        with self.assertRaisesRegex(Failure, message) as caught:
            check(case)
        shutil.rmtree(str(caught.exception).rpartition("the files are in ")[2])

    def test_rounding_agrees_with_python(self) -> None:
        random = Random(0)
        for form, code, least, most in ((HALF, "e", -27, 15), (FLOAT, "f", -152, 127), (DOUBLE, "d", -1076, 1023)):
            for _ in range(2000):
                digits = random.getrandbits(random.choice([12, 25, 53])) * random.choice([1, -1])
                value = math.ldexp(math.frexp(digits)[0], random.randint(least, most))
                packed = struct.pack(f"<{code}", value)
                self.assertEqual(form.encode(value), int.from_bytes(packed, "little"))
                self.assertEqual(form.decode(form.encode(value)), struct.unpack(f"<{code}", packed)[0])

    def test_a_wrong_value_names_its_instruction(self) -> None:
        case = Case("", ["i8"], "i8 <- add i8 %a, 1", expect=each(lambda a: [a + 2]), rows=[[5]])
        self.assert_fails(case, "add i8 %a, 1\n  is i8 0x6, not i8 0x7")

    def test_a_race_loses_updates(self) -> None:
        body = f"""store i32 0, ptr addrspace(3) @cells
            {BARRIER}
            %old = load i32, ptr addrspace(3) @cells
            %new = add i32 %old, 1
            store i32 %new, ptr addrspace(3) @cells
            {BARRIER}
            i32 <- load i32, ptr addrspace(3) @cells"""
        self.assert_fails(Case("", ["i8"], body, SHARED, each(lambda _: [GROUP_SIZE])), "is i32 0x1, not")

    def test_a_write_beyond_an_array_is_a_fault(self) -> None:
        body = """%p = getelementptr i32, ptr addrspace(3) @cells, i32 %a
            store i32 1, ptr addrspace(3) %p
            i32 <- load i32, ptr addrspace(3) @cells"""
        self.assert_fails(Case("", ["i32"], body, SHARED, each(lambda _: [1]), [[4]]), "element 4 of an array of 4")

    def test_an_unaligned_access_is_a_fault(self) -> None:
        body = element("%p", 'target("dx.RawBuffer", i8, 0, 0)', 1, "%a") + "\ni32 <- load i32, ptr %p, align 4"
        case = Case("", ["i32"], body, expect=each(lambda _: [0]), rows=[[2]], buffers={"t1": (bytes(8), 4)})
        self.assert_fails(case, "unaligned address 2")
