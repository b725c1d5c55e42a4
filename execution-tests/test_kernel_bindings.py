"""Kernels: parameters, variables, pointers and ids."""

import itertools
import struct
from collections.abc import Iterator

from host.tools import ROOT
from kernels import HIP, OPENCL_TARGETS, Kernels, blank, packed, record, unpacked

EXAMPLES = ROOT / "examples"
GLOBAL, SHARED = "__attribute__((global))", "__attribute__((shared))"


def opencl_forms() -> Iterator[list[str]]:
    for target, level in itertools.product(OPENCL_TARGETS, ["-O0", "-O2"]):
        yield [*OPENCL_TARGETS[target], "-cl-std=CL2.0", level]


class Examples(Kernels):
    def test_saxpy(self) -> None:
        for name, clang in [("saxpy.cl", ()), ("saxpy.cu", ()), ("saxpy.hip", [*HIP, "-O2", "-Dsaxpy=k"])]:
            with self.subTest(name):
                y = packed("f", [1] * 128)
                container = self.compile(name, (EXAMPLES / name).read_text(), "--threads 64", clang)
                self.launch(container, (2, 1, 1), b0=record("if", 100, 0.5), u0=packed("f", range(128)), u1=y)
                self.assertEqual(unpacked("f", y), [i / 2 + 1 for i in range(100)] + [1] * 28)

    def test_product(self) -> None:
        a, b = [i % 7 for i in range(1024)], [i % 5 - 2 for i in range(1024)]
        wanted = [sum(a[32 * y + k] * b[32 * k + x] for k in range(32)) for y in range(32) for x in range(32)]
        for name, options in [("product.cl", ""), ("product.cu", "--threads 16,16")]:
            with self.subTest(name):
                container, c = self.compile(name, (EXAMPLES / name).read_text(), options), blank(4096)
                self.launch(container, (2, 2, 1), b0=record("I", 32), u0=packed("f", a), u1=packed("f", b), u2=c)
                self.assertEqual(unpacked("f", c), wanted)


class Parameters(Kernels):
    def test_values_lie_as_in_a_c_struct(self) -> None:
        source = """typedef struct { char tag; long list[3]; } S;
            kernel void k(char c, global long *out, S s, short h, float3 v, int i) {
              s.list[get_local_id(0)] += c;
              out[get_local_id(0)] = s.list[0] + s.list[i] + s.tag + h + (long)v.z;
            }"""
        for clang in opencl_forms():
            with self.subTest(clang):
                out, values = blank(16), record("b7xb7x3qh6x3f4xi", -1, 2, 10, 20, 1 << 40, -300, 0, 0, 5000, 2)
                self.launch(self.compile("k.cl", source, "--threads 2", clang), b0=values, u0=out)
                self.assertEqual(unpacked("q", out), [(1 << 40) + 4711, (1 << 40) + 4712])

    def test_two_parameters_may_be_one_buffer(self) -> None:
        source = "kernel void k(global int *k, global int *b) { k[0] = 1; b[0] = 2; k[1] = k[0]; }"
        both = blank(8)
        self.launch(self.compile("k.cl", source, "--threads 1"), u0=both, u1=both)
        self.assertEqual(unpacked("i", both), [2, 2])

    def test_local_parameters_and_generic_pointers(self) -> None:
        source = """kernel void k(local char *a, global int *out, local int *b, int n) {
              int own = 7, *list[4] = {&own, (int *)(b + 1), (int *)(out + 12), 0};
              a[2] = 3; b[1] = 40 + a[2]; out[12] = 9;
              for (int i = 0; i < n; i++) {
                int *p = list[i];
                out[3 * i] = p ? *p : -1;
                out[3 * i + 1] = !!to_private(p) + 2 * !!to_local(p) + 4 * !!to_global(p);
                out[3 * i + 2] = to_local(p) ? *to_local(p) : 0;
              }
            }"""
        for clang in opencl_forms():
            with self.subTest(clang):
                out = blank(52)
                self.launch(
                    self.compile("k.cl", source, "--threads 1 --shared-bytes 3,8", clang), b0=record("i", 4), u0=out
                )
                self.assertEqual(unpacked("i", out), [7, 1, 0, 43, 2, 43, 9, 4, 0, -1, 0, 0, 9])

    def test_pointers_inside_values_meet_all_others(self) -> None:
        source = f"""struct View {{ int *data[3]; }};
            {GLOBAL} void k(View view, int *out, int n) {{
              {SHARED} int shared; int own = 5;
              shared = 6; out[6] = 7;
              int *list[] = {{view.data[0], view.data[1], view.data[2], &shared, &own, out + 6}};
              for (int i = 0; i < n; i++) out[i] = list[i] ? (*list[i])++ : -1;
              out[7] = 100 * shared + 10 * own + (long)view.data[2] % 16;
            }}"""
        for level, (name, clang) in itertools.product(["-O0", "-O2"], [("k.cu", []), ("k.hip", HIP)]):
            with self.subTest(name + level):
                container = self.compile(
                    name, source, f"--threads 1 {'' if clang else level}", clang and [*clang, level]
                )
                first, third, out = packed("i", [10, 11]), packed("i", [30, 31, 32]), blank(32)
                values = record("6Ii", 0, 1, 0, 0, 8, 3, 6)
                self.launch(container, b0=values, u0=out, u0_space2=first, u2_space2=third)
                self.assertEqual(unpacked("i", out), [10, -1, 32, 6, 5, 7, 8, 768])
                self.assertEqual((unpacked("i", first), unpacked("i", third)), ([11, 11], [30, 31, 33]))

    def test_a_slice_of_rusts_and_a_panic(self) -> None:
        module = """target triple = "nvptx64-nvidia-cuda"
            declare void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64, i64) noreturn
            define ptx_kernel void @k(i1 zeroext %negates, [2 x i64] %slice, ptr %out) {
              %address = extractvalue [2 x i64] %slice, 0
              %length = extractvalue [2 x i64] %slice, 1
              %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              %i = zext i32 %id to i64
              %is_inside = icmp ult i64 %i, %length
              br i1 %is_inside, label %inside, label %panic
            inside:
              %start = inttoptr i64 %address to ptr
              %from = getelementptr inbounds i16, ptr %start, i64 %i
              %short = load i16, ptr %from
              %value = sext i16 %short to i32
              %negated = sub i32 0, %value
              %result = select i1 %negates, i32 %negated, i32 %value
              %to = getelementptr inbounds i32, ptr %out, i64 %i
              store i32 %result, ptr %to
              ret void
            panic:
              call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64 %i, i64 %length)
              unreachable
            }"""
        out, values = packed("i", [9] * 4), record("B7xIIQ", 1, 2, 2, 3)
        self.launch(self.compile("k.ll", module, "--threads 4"), b0=values, u0=out, u1_space2=packed("h", range(1, 7)))
        self.assertEqual(unpacked("i", out), [-2, -3, -4, 9])

    def test_variables_and_shared_memory_of_run_time_size(self) -> None:
        source = """namespace app { __constant__ int scale[2]; __device__ int total = 99; }
            __device__ int table[] = {1, 2, 3, 4};
            extern __shared__ int ints[]; extern __shared__ short shorts[];
            template <int N> __global__ void sum() {
              ints[threadIdx.x] = table[threadIdx.x] << 16;
              __syncthreads();
              atomicAdd(&app::total, shorts[7 - 2 * threadIdx.x] * app::scale[threadIdx.x % 2] * N);
            }
            template __global__ void sum<2>();"""
        options = "--kernel sum --threads 4 --shared-bytes 16 --variables app::total,app::scale"
        total = packed("i", [1])
        self.launch(self.compile("k.cu", source, options), u0_space1=total, u1_space1=packed("i", [10, 100]))
        self.assertEqual(unpacked("i", total), [1 + 2 * (40 + 300 + 20 + 100)])


class Ids(Kernels):
    def test_every_axis_and_one_beyond(self) -> None:
        source = """kernel void k(global uint *out, uint axes) {
              out += 30 * get_global_linear_id();
              *out++ = get_work_dim(); *out++ = get_local_linear_id();
              for (uint a = 0; a < axes; a++) {
                *out++ = get_global_id(a); *out++ = get_local_id(a); *out++ = get_group_id(a);
                *out++ = get_global_size(a); *out++ = get_local_size(a); *out++ = get_num_groups(a);
                *out++ = get_global_offset(a);
              }
            }"""
        size, groups, wanted, out = (2, 1, 3, 1), (1, 3, 2, 1), [], blank(120 * 36)
        for z, y, x in itertools.product(range(6), range(3), range(2)):
            wanted += [3, x + 2 * (z % 3)]
            for at, threads, count in zip((x, y, z, 0), size, groups, strict=True):
                wanted += [at, at % threads, at // threads, threads * count, threads, count, 0]
        self.launch(self.compile("k.cl", source, "--threads 2,1,3"), groups[:3], b0=record("I", 4), u0=out)
        self.assertEqual(unpacked("I", out), wanted)

    def test_the_records_of_amds_runtime(self) -> None:
        source = f"""{GLOBAL} void k(unsigned *out) {{
              out[0] = __builtin_amdgcn_workgroup_size_y(); out[1] = __builtin_amdgcn_grid_size_y();
              out[2] = ((unsigned *)__builtin_amdgcn_implicitarg_ptr())[2];
            }}"""
        for level in ["-O0", "-O2"]:
            out = blank(12)
            self.launch(self.compile("k.hip", source, "--threads 1,3", [*HIP, level]), (1, 2, 5), u0=out)
            self.assertEqual(struct.unpack("<3I", out.data), (3, 6, 5))


class Coherence(Kernels):
    def is_coherent(self, name: str, source: str) -> bool:
        data = packed("i", [1, 2])
        self.launch(self.compile(name, source, "--threads 1"), u0=data, u1=packed("i", [0]))
        return data.is_coherent

    def test_groups_that_talk_need_coherent_buffers(self) -> None:
        for between, wanted in [
            ("__threadfence();", True),
            ("*(volatile int *)data = 3;", True),
            ("__atomic_store_n(flag, 1, __ATOMIC_RELEASE);", True),
            ("__threadfence_block(); atomicAdd(flag, 1);", False),
            ("__syncthreads(); atomicAdd(flag, 1);", False),
        ]:
            with self.subTest(between):
                source = f"__global__ void k(int *data, int *flag) {{ data[1] += 1; {between} }}"
                self.assertEqual(self.is_coherent("k.cu", source), wanted)

    def test_the_same_in_opencl(self) -> None:
        for between, wanted in [
            ("mem_fence(CLK_GLOBAL_MEM_FENCE);", True),
            ("atomic_store(flag, 1);", True),
            ("atomic_store_explicit(flag, 1, memory_order_release, memory_scope_work_group);", False),
            ("atomic_store_explicit(flag, 1, memory_order_relaxed);", False),
            ("barrier(CLK_GLOBAL_MEM_FENCE);", False),
        ]:
            with self.subTest(between):
                source = f"kernel void k(global int *data, global atomic_int *flag) {{ data[1] += 1; {between} }}"
                self.assertEqual(self.is_coherent("k.cl", source), wanted)
