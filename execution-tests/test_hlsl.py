"""HLSL computes what it does with dxc, in each place where clang by itself would not."""

import struct
import unittest
from collections.abc import Sequence

from harness import scratch_folder
from host.dispatch import run_container
from host.resources import Buffer
from host.tools import DXIL_OPT, Failure, run
from host.validation import compile_shader

# `t1` and `b0` hold the floats 0, 1, 2 and so on, and `Words` those integers.
FRAME = """
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> Words : register(t0);
%s
static uint given = 0;
void put(float value) { Out[given++] = value; }
[numthreads(1, 1, 1)]
void main() {
  uint u = Words[7];
  int i = -(int)Words[3];
  uint4 w = uint4(Words[0], Words[1], Words[2], Words[3]);
  float4 v = w + 1;
  %s
}
"""

COUNTING = "static uint calls; uint next() { return ++calls; } int pair(int a, int b) { return 100 * a + b; }"


def has_clang_23() -> bool:
    with scratch_folder() as folder:
        source = folder / "version.hlsl"
        source.write_text("#if __clang_major__ < 23\n#error\n#endif\n[numthreads(1, 1, 1)] void main() {}")
        try:
            run(DXIL_OPT, source, "-T", "cs_6_0", "-disable-output")
        except Failure:
            return False
    return True


class HlslCase(unittest.TestCase):
    def check(self, body: str, expected: Sequence[float], outside: str = "", options: str = "") -> bytes:
        """Gives the bytes of `u1`, which start as zeros."""
        counting = struct.pack("<64f", *range(64))
        for level in ("-O0", "-O3"):
            out, other = Buffer(bytearray(4 * len(expected))), Buffer(bytearray(128))
            bindings = {"u0": out, "u1": other, "t0": Buffer(bytearray(struct.pack("<64I", *range(64))))}
            bindings |= {"t1": Buffer(bytearray(counting)), "b0": Buffer(bytearray(counting))}
            with scratch_folder() as folder:
                source = folder / "shader.hlsl"
                source.write_text(FRAME % (outside, body))
                run_container(compile_shader(source, "-T", "cs_6_6", level, *options.split()), bindings, (1, 1, 1))
            self.assertEqual(list(struct.unpack(f"<{len(expected)}f", out.data)), list(expected), level)
        return bytes(other.data)


class WithAnyClang(HlslCase):
    def test_a_comparison_of_vectors_counts_as_one(self) -> None:
        self.check("put((v * (v > 1.5)).y); put(dot(w > 0, 1)); put((~(w > 0)).y); put((!w).x);", [2, 3, -2, 1])

    def test_a_comparison_of_constants_counts_as_one(self) -> None:
        self.check("put((K > 1).y); put((float2(1, 2) > 1.5).y);", [1, 1], "static const int2 K = {0, 5};")

    def test_components_of_bools_are_numbers(self) -> None:
        self.check("bool4 b = w > 1; put(b.z + b.w); put(-b.z); put(b.w << 3); put((b + b).z);", [2, -1, 8, 2])

    def test_any_word_but_zero_is_true(self) -> None:
        self.check("put(Flags[0]); put(Flags[2]);", [0, 1], "StructuredBuffer<bool> Flags : register(t1);")

    def test_functions_take_mixed_operands(self) -> None:
        body = "put(min(u, 4)); put(max(i, 0.5)); put(clamp(v, 2, u).x); put(select(w > 1, 5, 9).w); put(dot(w, v));"
        self.check(body, [4, 0.5, 2, 5, 20])

    def test_an_integer_literal_takes_the_type_that_it_meets(self) -> None:
        body = "put((i & 0x80000000) >> 31); put((u + 0x100000000) >> 1); put(1 << (u + 24)); put(65536 * 65536);"
        self.check(body, [-1, 3, 2**31, 2**32])

    def test_a_literal_has_64_bits_beside_them(self) -> None:
        body = (
            "uint64_t q = 1 << 40; put(q >> 32); uint low, high; asuint((double)v.x * 0.1, low, high); put(low & 255);"
        )
        self.check(body, [256, 0x9A])

    def test_a_literal_has_16_bits_beside_them(self) -> None:
        self.check("uint16_t s = u; put((s * 10000 + 1) / 2);", [70001 % 65536 // 2], options="-enable-16bit-types")

    def test_precise_keeps_each_rounding(self) -> None:
        self.check("float large = v.x * 16777216; precise float lost = (large + v.x) - large; put(lost);", [0])

    def test_hlsl_2018_evaluates_every_operand(self) -> None:
        body = "bool b = u > 9 && next(); put(u > 1 ? next() : next()); put(calls); put((w ? 5 : 6).y);"
        self.check(body, [2, 3, 5], "static uint calls; uint next() { return ++calls; }", "-HV 2018")

    def test_hlsl_2018_keeps_the_variable_of_a_loop(self) -> None:
        self.check("int k = 9; { for (int k = 0; k < 3; k++) {} put(k); } put(k);", [3, 9], options="-HV 2018")

    def test_members_are_aligned(self) -> None:
        outside = "struct A { uint16_t a; uint b; }; struct B { half h; A a[2]; struct { half k; double d; } s; };"
        self.check("put(sizeof(A)); put(sizeof(B));", [8, 40], outside, "-enable-16bit-types")

    def test_a_bit_field_stays_in_its_word(self) -> None:
        outside = "struct K { uint a : 20, b : 20; uint c; }; RWStructuredBuffer<K> Keys : register(u1);"
        stored = self.check("Keys[0].b = u; Keys[0].c = 5; put(sizeof(K));", [12], outside)
        self.assertEqual(struct.unpack_from("<3I", stored), (0, 7, 5))

    def test_a_constant_has_methods(self) -> None:
        outside = "struct S { float x; float f() { return x; } float g(); }; float S::g() { return 2 * f(); }"
        self.check("const S s = {v.z}; put(s.g());", [6], outside)

    def test_an_overload_that_cuts_nothing_wins(self) -> None:
        outside = "int f(uint4 a, uint2 b) { return 1; } int f(int4 a, int4 b) { return 2; }"
        self.check("put(f(w, w));", [2], outside)

    def test_a_count_of_unrolling_ends_its_loop(self) -> None:
        body = """uint k, sum = 0; [unroll(3)] for (k = 0; k < u; k++) { if (k == 1) continue; sum += k; }
            put(sum); put(k); k = 0; [unroll(9)] while (k < u) k++; put(k);
            k = 0; [unroll(2)] do k++; while (k < u); put(k);"""
        self.check(body, [2, 3, 7, 2])

    def test_a_vector_of_floats_is_incremented(self) -> None:
        self.check(
            "float2 a[2] = {v}; uint k = 0; put((a[k++]++).y); put((--a[k]).x); put(a[0].y); put(k);", [2, 2, 3, 1]
        )

    def test_functions_take_signed_bits_enums_and_long_vectors(self) -> None:
        body = "put(reversebits(i)); put(countbits(u > 1)); put(max(FIVE, i)); put(cross(v, w).y);"
        self.check(body, [-(2**30), 1, 5, -2], "enum Count { FIVE = 5 };")

    def test_a_vector_is_updated_in_the_wider_type(self) -> None:
        body = """uint2 a[2] = {w}; uint k = 1; a[k--] *= 1.5; put(a[1].y); put(k); int2 b = i; b += 0.5; put(b.x);
            bool2 c = true; c &= w.zw; put(c.x); put((i >> w).y);"""
        self.check(body, [4, 0, -2, 0, -2])

    def test_a_vector_of_bools_is_passed_back(self) -> None:
        self.check(
            "bool3 b = w.xyx; flip(b); put(b.x); put(b.y); put(b.z);", [1, 0, 1], "void flip(inout bool3 b) { b = !b; }"
        )

    def test_a_comparison_of_constants_counts_as_one_under_any_name(self) -> None:
        self.check("put((Pair(1, 2) > 1.5).y);", [1], "typedef float2 Pair;")
        self.check("put((int2(1, 2) > ONE).y);", [1], "enum { ONE = 1 };")
        self.check("put((PAIR > LIMIT).y);", [1], "#define PAIR float2(1, 2)\n#define LIMIT 1.5")

    def test_literals_are_rounded_once(self) -> None:
        self.check("put(16777217.0 - 16777216.0);", [1])

    def test_an_enum_is_signed_and_a_bit_field_keeps_its_sign(self) -> None:
        outside = "enum Count { FIVE = 5 }; struct K { uint a : 5; };"
        self.check("put(FIVE < i); K k; k.a = u; put(k.a - 9 > 0);", [0, 1], outside)

    def test_the_host_sets_a_constant_that_is_not_static(self) -> None:
        self.check("put(second); put(third);", [1, 2], "float first; const float second = 9; float third;")

    def test_an_empty_member_takes_no_room(self) -> None:
        outside = "struct E {}; struct S { E e; float x; }; StructuredBuffer<S> Data : register(t1);"
        self.check("put(Data[3].x);", [3], outside)

    def test_spellings_of_dxc(self) -> None:
        body = "min16float P_M = 2; unsigned int2 sample = u; vector x = v; put(P_M * sample.y + x.w); put(1.#INF > u);"
        self.check(body + "put(__HLSL_VERSION + __hlsl_dx_compiler);", [18, 1, 2022])


class WithClang23(HlslCase):
    @classmethod
    def setUpClass(cls) -> None:
        if not has_clang_23():
            raise unittest.SkipTest(
                "clang 23 is not installed, so HLSL's matrices and some of its atomics are not tested"
            )

    def test_a_groupshared_vector_is_updated_in_the_wider_type(self) -> None:
        self.check("cell = i; cell /= 4096u; put(cell.x);", [2**20 - 1], "groupshared int2 cell;")

    def test_matrices_compute_by_element(self) -> None:
        body = """float2x2 m = float2x2(v); float1x2 row = {v.zw};
            put((m * m)[0][1]); put((row * row)[0][1]); put((12 / m)[1][0]); put((-m)[1][1]); put((m > 2)[1][0]);
            put(max(m, 3)[0][1]); put(any(m - 1)); put((m * u + 1)[1][1]);"""
        self.check(body, [4, 16, 4, -4, 1, 3, 1, 29])

    def test_the_result_of_a_function_is_a_matrix_like_others(self) -> None:
        body = "float2x2 m = float2x2(v); m++; put((m * (m > 3))[1][0]); put((abs(int2x2(w)) * 0.5)[1][1]);"
        self.check(body, [4, 1.5])

    def test_a_groupshared_struct_needs_no_name(self) -> None:
        self.check("cells[1].k = u; put(cells[w.y].k);", [7], "groupshared struct { uint k; } cells[2];")

    def test_a_row_has_components(self) -> None:
        body = "float2x2 m = float2x2(v); uint k = m[1].x; m[0].y += (m[1]).yx.x; put(k); put(m[0][1]);"
        self.check(body, [3, 6])

    def test_a_scalar_is_converted_for_a_matrix(self) -> None:
        self.check("put(((float2x2)u)[1][0]); put(((float2x2)2)[0][0]); put((int2x2(w) * 0.5)[1][1]);", [7, 2, 1.5])

    def test_each_matrix_has_its_order(self) -> None:
        outside = """typedef row_major float2x3 ByRows;
            cbuffer Constants : register(b0) { column_major float2x3 columns; ByRows rows[2]; };
            struct Pair { float2x2 columns; row_major float2x2 rows; };
            StructuredBuffer<Pair> Data : register(t1); RWStructuredBuffer<Pair> Stored : register(u1);"""
        body = """float2x3 copy = rows[1]; put(columns[0][1]); put(copy[0][1]); put(Data[0].rows[1].x);
            Stored[0].rows = Data[0].columns;"""
        self.assertEqual(struct.unpack_from("<4f", self.check(body, [4, 21, 6], outside), 16), (0, 2, 1, 3))

    def test_the_pragma_orders_what_follows_it(self) -> None:
        outside = """cbuffer Constants : register(b0) { float4x4 before;
            #pragma pack_matrix(row_major)
            float4x4 after; };"""
        self.check("put(mul(before, float4(0, 1, 0, 0)).x); put(mul(after, float4(0, 1, 0, 0)).x);", [4, 17], outside)

    def test_a_matrix_is_loaded_from_bytes_by_rows(self) -> None:
        self.check("put(Data.Load<float2x3>(0)[0][1]);", [1], "ByteAddressBuffer Data : register(t1);")

    def test_a_vector_of_three_has_no_padding(self) -> None:
        outside = "struct S { float3 p; float w; }; StructuredBuffer<S> Data : register(t1);"
        self.check("put(Data[1].w);", [7], outside)

    def test_byte_addresses_have_atomics(self) -> None:
        body = """uint old; Bytes.InterlockedAdd(4, u); Bytes.InterlockedCompareExchange(4, 7, 9, old); put(old);
            Bytes.InterlockedMin(8, i); Bytes.InterlockedMin(12, (uint)i); Bytes.InterlockedMax(8, 5);"""
        stored = self.check(body, [7], "RWByteAddressBuffer Bytes : register(u1);")
        self.assertEqual(struct.unpack_from("<4i", stored), (0, 9, -3, 0))

    def test_an_atomic_works_on_a_component(self) -> None:
        outside = "groupshared uint2 pair; RWStructuredBuffer<int4> Sums : register(u1);"
        stored = self.check(
            "pair = 1; InterlockedAdd(pair.y, u); InterlockedMin(Sums[0][w.z], i); put(pair.y);", [8], outside
        )
        self.assertEqual(struct.unpack_from("<4i", stored), (0, 0, -3, 0))

    def test_arguments_run_from_right_to_left(self) -> None:
        body = """put(pair(next(), next())); put(pair(next(), calls)); put(pair(pair(next(), next()), next()));
            put(pair(u++, u++)); put(mad(next(), 100, next())); put(dot(int2(next(), next()), int2(100, 1)));"""
        self.check(body, [201, 302, 60504, 807, 807, 910], COUNTING)

    def test_effects_are_found_through_parameters_members_and_buffers(self) -> None:
        outside = """int draw(inout int seed) { return ++seed; } int take(inout int a, int b) { return pair(a, b); }
            struct Dice { int x; int roll() { return ++x; } int twice() { return 2 * roll(); } };
            RWStructuredBuffer<uint> Sums : register(u1);
            uint ticket() { uint old; InterlockedAdd(Sums[0], 1, old); return old; }"""
        body = """int seed = 1; put(pair(draw(seed), seed)); put(take(seed, draw(seed)));
            Dice dice = {1}; put(pair(dice.twice(), dice.x)); put(pair(ticket(), ticket()));"""
        self.check(body, [201, 303, 401, 100], COUNTING + outside)

    def test_effects_are_found_in_macros_and_templates(self) -> None:
        outside = """
            #define STEP (u++)
            #define BOTH(x) pair(x, x)
            template <typename T> T both() { return pair(next(), next()); }"""
        self.check("put(pair(STEP, STEP)); put(BOTH(i++));", [807, -203], COUNTING + outside.split("template")[0])
        self.check("put(both<int>()); put(both<float>());", [201, 403], COUNTING + outside)

    def test_an_object_and_structs_come_before_other_arguments(self) -> None:
        outside = """struct S { int x; int with(int a, int b) { return pair(pair(x, a), b); } };
            S make() { S s = {next()}; return s; }
            int digits(int a, S b, int c, S d) { return 1000 * a + 100 * b.x + 10 * c + d.x; }"""
        body = "put(digits(next(), make(), next(), make())); put(make().with(next(), next()));"
        self.check(body, [4132, 50706], COUNTING + outside)

    def test_an_ordered_call_can_be_subscripted(self) -> None:
        outside = "int2x2 rows(int a, int b) { return int2x2(a, a, b, b); }"
        body = "put(rows(next(), next())[0][1]); put(max(int2(next(), 0), int2(0, next()))[0]);"
        self.check(body, [2, 4], COUNTING + outside)

    def test_only_a_matrix_is_placed_before_its_value(self) -> None:
        body = """int a[3] = {0, 0, 0}; a[next()] = next(); put(a[2]); calls = 0;
            float2x2 m[3] = (float2x2[3])0; m[next()] = next(); put(m[1][0][0]); calls = 0;
            int grid[3][3] = {0, 1, 2, 3, 4, 5, 6, 7, 8}; put(grid[next()][next()]);"""
        self.check(body, [1, 2, 7], COUNTING)

    def test_a_store_and_an_atomic_take_their_value_first(self) -> None:
        body = "Bytes.Store(4 * next(), next()); Bytes.InterlockedAdd(4 * next(), next()); put(calls);"
        stored = self.check(body, [4], COUNTING + "RWByteAddressBuffer Bytes : register(u1);")
        self.assertEqual(struct.unpack_from("<5I", stored), (0, 0, 1, 0, 3))

    def test_an_enum_by_itself_is_unsigned(self) -> None:
        body = """E e = ONE, large = (E)i; put(-ONE); put(~e); put(large); put(e - TWO); put(large < e);
            put(large % TWO); put((int64_t)large >> 32); put(sign(large)); put(v.x * large);"""
        self.check(body, [2**32] * 4 + [0, 1, 0, 1, 2**32], "enum E { ONE = 1, TWO };")

    def test_an_enum_beside_an_int_or_with_a_negative_member_is_signed(self) -> None:
        outside = "enum E { ONE = 1 }; enum U : uint { FIVE = 5 }; enum N { LESS = -1, MORE = 1 };"
        body = "put(-ONE + i); put((E)i < 0); put((E)i / 2); put(FIVE - 7); put(-MORE); put(-FIVE);"
        self.check(body, [-4, 1, -1, -2, -1, 2**32], outside)
