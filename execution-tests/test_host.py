"""The executor and the harness notice what they are there to notice."""

import math
import shutil
import struct
import unittest
from random import Random

from harness import Case, check, each
from host.formats import UNORM8
from host.instructions import float_cast
from host.numbers import DOUBLE, FLOAT, HALF
from host.resources import STRUCTURED, TYPED, Access, Buffer, Handle, annotate, load, store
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

    def test_a_lost_store_of_zero_is_noticed(self) -> None:
        body = "br i1 %a, label %write, label %end\nwrite:\ni32 <- add i32 0, 0\nbr label %end\nend:"
        self.assert_fails(Case("", ["i1"], body, expect=each(lambda _: [0]), rows=[[0]]), "is i32 0xa5a5a5a5, not")

    def test_conversions_to_half_round_toward_zero(self) -> None:
        for value, wanted in ((2051, 2050), (-2051, -2050), (70000, 65504)):
            self.assertEqual(HALF.decode(float_cast("fptrunc", "float", "half")(FLOAT.encode(value))), wanted)
            self.assertEqual(HALF.decode(float_cast("fptrunc", "double", "half")(DOUBLE.encode(value))), wanted)
            self.assertEqual(HALF.decode(float_cast("sitofp", "i32", "half")(value % 2**32)), wanted)
        self.assertEqual(HALF.decode(float_cast("uitofp", "i16", "half")(65535)), 65504)


class Buffers(unittest.TestCase):
    def setUp(self) -> None:
        self.records = Handle(Buffer(bytearray(range(36))), STRUCTURED, 12, False)

    def test_an_offset_past_the_stride_is_a_fault(self) -> None:
        self.assertEqual(load(4, self.records, 1, 8, 1, 4)[0], 0x17161514)
        self.assertEqual(load(4, self.records, 1, 8)[0], 0x17161514)
        for offset, lanes in ((12, 1), (8, 3), (2**32 - 4, 1)):
            with self.assertRaisesRegex(Failure, "passes the stride 12"):
                load(4, self.records, 1, offset, lanes, 4)
            with self.assertRaisesRegex(Failure, "passes the stride 12"):
                store(4, self.records, 1, offset, 0, 0, 0, 0, lanes, 4)
        with self.assertRaisesRegex(Failure, "passes the stride 12"):
            load(4, self.records, 1, 12)

    def test_a_false_alignment_is_a_fault(self) -> None:
        self.assertEqual(load(8, self.records, 2, 0, 1, 8)[0], 0x1F1E1D1C1B1A1918)
        with self.assertRaisesRegex(Failure, "address 12 claims an alignment of 8"):
            load(8, self.records, 1, 0, 1, 8)
        with self.assertRaisesRegex(Failure, "address 12 claims an alignment of 8"):
            store(8, self.records, 1, 0, 0, 0, 0, 0, 1, 8)

    def test_properties_must_agree_with_the_record(self) -> None:
        for properties, message in (([0x500C, 12], "globallycoherent"), ([0x100C, 16], "stride 16")):
            with self.assertRaisesRegex(Failure, message):
                annotate(self.records, properties)

    def test_a_narrow_format_loses_bits_and_the_log_has_each_access(self) -> None:
        pixels = Handle(Buffer(bytearray(8), 4, UNORM8), TYPED, 4, False)
        store(4, pixels, 1, 0, *map(FLOAT.encode, (-1.0, 0.5, 7.0, math.nan)), 15)
        self.assertEqual(pixels.buffer.data, bytes([0, 0, 0, 0, 0, 128, 255, 0]))
        self.assertEqual(load(4, pixels, 1, 0)[:4], [FLOAT.encode(x) for x in (0, 128 / 255, 1, 0)])
        self.assertEqual(pixels.buffer.log, [Access("store", 4, 4), Access("load", 4, 4)])
