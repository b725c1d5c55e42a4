"""Kernels: what warps, sub-groups and groups do together, and atomics."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce

from host.dispatch import WAVE_SIZE
from kernels import HIP, Cases, Kernels, blank, packed, record, unpacked

ALL = 2**32 - 1


def value_of(thread: int) -> int:
    return (thread * 7 + 3) % 11 - 5


def bits(conditions: Iterable[bool]) -> int:
    return sum(holds << at for at, holds in enumerate(conditions))


class Together(Kernels):
    def check(
        self, name: str, frame: str, threads: str, part_size: int, cases: Cases, clang: Sequence[str] = ()
    ) -> None:
        """Each case gives a thread's result from its place in its part of the group, and that part's values."""
        count = math.prod(map(int, threads.split(",")))
        body = "".join(f"out[{len(cases)} * id + {at}] = {text};\n" for at, text in enumerate(cases))
        values, out = [value_of(thread) for thread in range(count)], blank(4 * count * len(cases))
        container = self.compile(name, frame.replace("BODY", body), f"--threads {threads}", clang)
        self.launch(container, u0=packed("i", values), u1=out)
        for at, (text, oracle) in enumerate(cases.items()):
            parts = [values[start : start + part_size] for start in range(0, count, part_size)]
            wanted = [oracle(place, part) & ALL for part in parts for place in range(len(part))]
            self.assertEqual(unpacked("I", out)[at :: len(cases)], wanted, text)

    def test_whole_warps_in_a_group_of_two_dimensions(self) -> None:
        frame = """__global__ void k(int *in, int *out) {
            int id = threadIdx.y * blockDim.x + threadIdx.x, v = in[id], place = id % 32; BODY }"""
        half = "0xFFFFu << (place & 16)"
        cases: Cases = {
            "__shfl_sync(~0u, v, 11, 8)": lambda i, warp: warp[i // 8 * 8 + 3],
            "__shfl_up_sync(~0u, v, 3, 16)": lambda i, warp: warp[i - 3 if i % 16 >= 3 else i],
            "__shfl_down_sync(~0u, v, 5)": lambda i, warp: warp[i + 5 if i < 27 else i],
            "__shfl_xor_sync(~0u, v, 20)": lambda i, warp: warp[i ^ 20],
            "__ballot_sync(~0u, v > 0)": lambda _, warp: bits(v > 0 for v in warp),
            f"__any_sync({half}, id == 3 || id == 60)": lambda i, warp: (i < 16) == (warp[0] == value_of(0)),
            f"__all_sync({half}, place != 20)": lambda i, _: i < 16,
            "__uni_sync(~0u, id < 32)": lambda *_: 1,
            "__nvvm_read_ptx_sreg_lanemask_le()": lambda i, _: 2 ** (i + 1) - 1,
            "__nvvm_read_ptx_sreg_lanemask_gt()": lambda i, _: -(2 ** (i + 1)),
            "__activemask()": lambda *_: ALL,
        }
        self.check("k.cu", frame, "16,4", 32, cases)

    def test_matching_and_reducing_in_a_warp(self) -> None:
        module = """target triple = "nvptx64-nvidia-cuda"
            define ptx_kernel void @k(ptr %data) {
              %id = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
              %at = getelementptr [2 x i32], ptr %data, i32 %id
              %next = getelementptr i32, ptr %at, i32 1
              %v = load i32, ptr %at
              %side = and i32 %id, 16
              %mask = shl i32 65535, %side
              %equals = call i32 @llvm.nvvm.match.any.sync.i32(i32 %mask, i32 %v)
              %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %v, i32 %mask)
              store i32 %equals, ptr %at
              store i32 %sum, ptr %next
              ret void
            }"""
        values, wanted = [thread % 5 for thread in range(24)], []
        data = packed("Q", values)
        for thread, own in enumerate(values):
            part = values[thread & 16 :][:16]
            wanted += [bits(v == own for v in part) << (thread & 16), sum(part)]
        self.launch(self.compile("k.ll", module, "--threads 24"), u0=data)
        self.assertEqual(unpacked("I", data), wanted)

    def test_the_warps_of_hip(self) -> None:
        frame = """__attribute__((global)) void k(int *in, int *out) {
            int id = __builtin_amdgcn_workitem_id_x(), v = in[id]; BODY }"""
        cases: Cases = {
            "__builtin_amdgcn_ds_bpermute(4 * (id + 1), v)": lambda i, warp: warp[(i + 1) % 32],
            "__builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(0xF0F0F0F0, 1))": (
                lambda i, _: 1 + sum(at % 8 >= 4 for at in range(i))
            ),
            "__builtin_amdgcn_ballot_w32(v < 0)": lambda _, warp: bits(v < 0 for v in warp),
            "__builtin_amdgcn_readfirstlane(v)": lambda _, warp: warp[0],
        }
        self.check("k.hip", frame, "64", 32, cases, [*HIP, "-O2"])

    def collectives(self, prefix: str) -> Cases:
        cases: Cases = {
            f"{prefix}_any(v == 5)": lambda _, part: 5 in part,
            f"{prefix}_all(v > -5)": lambda _, part: -5 not in part,
            f"{prefix}_reduce_max((uint)v)": lambda _, part: max(v & ALL for v in part),
            f"{prefix}_reduce_min((double)v)": lambda _, part: min(part),
            f"{prefix}_scan_inclusive_add((long)v << 32) >> 32": lambda i, part: sum(part[: i + 1]),
        }

        def combine(join: Callable[[int, int], int], identity: int, form: str, place: int, part: list[int]) -> int:
            return reduce(join, part[: {"scan_inclusive": place + 1, "scan_exclusive": place}.get(form)], identity)

        joins: Cases = {"add": operator.add, "min": min, "max": max}
        for (name, join), identity in zip(joins.items(), [0, 2**31 - 1, -(2**31)], strict=True):
            for form in ["reduce", "scan_inclusive", "scan_exclusive"]:
                cases[f"{prefix}_{form}_{name}(v)"] = partial(combine, join, identity, form)
        return cases

    OPENCL = "kernel void k(global int *in, global int *out) { int id = get_local_linear_id(), v = in[id]; BODY }"

    def test_groups(self) -> None:
        cases: Cases = {**self.collectives("work_group"), "work_group_broadcast(v, 2, 1)": lambda _, group: group[9]}
        self.check("k.cl", self.OPENCL, "7,3", 21, cases)

    def test_sub_groups_with_a_partial_one(self) -> None:
        cases: Cases = {
            **self.collectives("sub_group"),
            "sub_group_broadcast(v, 2)": lambda _, wave: wave[2],
            "sub_group_reduce_min((char)v)": lambda _, wave: min(wave),
            "get_sub_group_size()": lambda _, wave: len(wave),
            "get_sub_group_local_id()": lambda i, _: i,
            "get_sub_group_id() * get_max_sub_group_size() - id": lambda i, _: -i,
            "get_num_sub_groups()": lambda *_: 3,
        }
        self.check("k.cl", self.OPENCL, "7,3", WAVE_SIZE, cases)

    def test_ballots_and_clusters_of_sub_groups(self) -> None:
        ballot, full = "sub_group_ballot(v > 0)", "(uint4)(-1)"
        cases: Cases = {
            f"sub_group_inverse_ballot({ballot})": lambda i, wave: wave[i] > 0,
            f"sub_group_ballot_bit_extract({ballot}, 3)": lambda _, wave: wave[3] > 0,
            f"sub_group_ballot_bit_count({full})": lambda _, wave: len(wave),
            f"sub_group_ballot_inclusive_scan({ballot})": lambda i, wave: sum(v > 0 for v in wave[: i + 1]),
            f"sub_group_ballot_exclusive_scan({full})": lambda i, _: i,
            f"sub_group_ballot_find_lsb({ballot})": lambda _, wave: [v > 0 for v in wave].index(True),
            f"sub_group_ballot_find_msb({full})": lambda _, wave: len(wave) - 1,
            "get_sub_group_eq_mask().x": lambda i, _: 2**i,
            "get_sub_group_lt_mask().x": lambda i, _: 2**i - 1,
            "get_sub_group_le_mask().x": lambda i, _: 2 ** (i + 1) - 1,
            "get_sub_group_gt_mask().x": lambda i, wave: 2 ** len(wave) - 2 ** (i + 1),
            "get_sub_group_ge_mask().x + get_sub_group_ge_mask().w": lambda i, wave: 2 ** len(wave) - 2**i,
            "sub_group_non_uniform_scan_exclusive_logical_and(v)": lambda i, wave: all(wave[:i]),
            "sub_group_non_uniform_reduce_logical_xor(v)": lambda _, wave: sum(map(bool, wave)) % 2,
            "sub_group_clustered_reduce_min(v, 4)": lambda i, wave: min(wave[i & ~3 :][:4]),
            "sub_group_clustered_reduce_logical_or(v & 4, 2)": lambda i, wave: (wave[i] | wave[i ^ 1]) & 4 > 0,
            "sub_group_clustered_rotate(v, -1, 4)": lambda i, wave: wave[i & ~3 | (i - 1) % 4],
        }
        self.check("k.cl", self.OPENCL, str(2 * WAVE_SIZE + 4), WAVE_SIZE, cases)
        rotation: Cases = {"sub_group_rotate(v, 3)": lambda i, wave: wave[(i + 3) % WAVE_SIZE]}
        self.check("k.cl", self.OPENCL, str(2 * WAVE_SIZE), WAVE_SIZE, rotation)

    def test_votes_of_a_group(self) -> None:
        frame = "__global__ void k(int *in, int *out) { int id = threadIdx.x, v = in[id]; BODY }"
        cases: Cases = {
            "__syncthreads_count(v > 0)": lambda _, group: sum(v > 0 for v in group),
            "__syncthreads_and(v > -5)": lambda _, group: min(group) > -5,
            "__syncthreads_and(v > -6)": lambda _, group: min(group) > -6,
            "__syncthreads_or(v == 5)": lambda _, group: 5 in group,
        }
        self.check("k.cu", frame, "40", 40, cases)

    def test_copies_by_a_group(self) -> None:
        source = """kernel void k(global short3 *in, global short3 *out, int count) {
              local short3 tile[7];
              event_t events[2];
              for (int i = 0; i < count; i++)
                events[i] = async_work_group_strided_copy(tile + 4 * i, in + i, 4 - i, 2, 0);
              wait_group_events(count, events);
              event_t back = async_work_group_copy(out, tile, 7, 0);
              wait_group_events(1, &back);
            }"""
        for level in ["-O0", "-O2"]:
            out = blank(56)
            container = self.compile("k.cl", source, f"--threads 3 {level}")
            self.launch(container, b0=record("i", 2), u0=packed("h", range(32)), u1=out)
            wanted = itertools.chain(*(range(4 * at, 4 * at + 4) for at in [0, 2, 4, 6, 1, 3, 5]))
            self.assertEqual(unpacked("h", out), list(wanted))

    def test_cudas_atomics(self) -> None:
        source = """__global__ void k(unsigned *n) {
              atomicInc(n, 2); atomicDec(n + 1, 4); atomicOr_block(n + 2, 1 << threadIdx.x);
              __uAtomicAdd_system(n + 3, __uAtomicCAS_block(n + 4, 0, 9) == 0);
              __uAtomicInc_block(n + 5, 4); __uAtomicDec_system(n + 6, 2);
            }"""
        data = packed("I", [0] * 7)
        self.launch(self.compile("k.cu", source, "--threads 8"), u0=data)
        self.assertEqual(unpacked("I", data), [2, 2, 255, 1, 9, 3, 1])

    def test_atomics(self) -> None:
        source = """kernel void k(global int *n, global atomic_uint *u) {
              int id = get_local_id(0);
              atomic_min(n, id - 3); atomic_min((global uint *)n + 1, (uint)(id - 3)); atomic_dec(n + 2);
              atomic_add(n + 3, atomic_cmpxchg(n + 4, 10, 11) == 10);
              uint seen = 77;
              while (!atomic_compare_exchange_weak(u, &seen, seen * 2)) {}
              atomic_fetch_max_explicit(u + 1, -id, memory_order_acq_rel, memory_scope_device);
              atomic_fetch_add(u + 2, !atomic_flag_test_and_set((global atomic_flag *)u + 3));
            }"""
        signed, unsigned = packed("i", [10] * 5), packed("I", [1, 1, 0, 0])
        self.launch(self.compile("k.cl", source, "--threads 8"), u0=signed, u1=unsigned)
        self.assertEqual(unpacked("i", signed), [-3, 0, 2, 11, 11])
        self.assertEqual(unpacked("I", unsigned), [256, ALL, 1, 1])
