"""HLSL, its libraries, and kernels."""

from shapes import staged_hlsl

from .shape import fork, lines, shape

COMPUTE, LIBRARY = "-T cs_6_6", "-T lib_6_6"
KERNEL = f"{COMPUTE} --kernel work --threads 8"


def compute(body: str, outside: str = "") -> str:
    """`body` changes `x`."""
    return (
        f"RWStructuredBuffer<uint> Out : register(u0, space1);\n{outside}[numthreads(8, 1, 1)] "
        f"void main(uint id : SV_DispatchThreadID) {{\nuint x = Out[id];\n{body}Out[id] = x;\n}}\n"
    )


@shape(".hlsl", COMPUTE, most=1000)
def stages(count: int) -> str:
    return staged_hlsl(count)


@shape(".hlsl", COMPUTE, most=4000)
def cbuffer_members(count: int) -> str:
    members = lines(count, lambda n: f"uint4 m{n};")
    return compute(lines(count, lambda n: f"x = (x ^ m{n}.z) * 3;"), f"cbuffer Settings {{\n{members}}};\n")


@shape(".hlsl", COMPUTE, most=2000)
def cbuffers(count: int) -> str:
    return compute(lines(count, lambda n: f"x *= m{n};"), lines(count, lambda n: f"cbuffer C{n} {{ uint m{n}; }};"))


@shape(".hlsl", COMPUTE, most=2000)
def unbound_buffers(count: int) -> str:
    return compute(lines(count, lambda n: f"x = B{n}[x];"), lines(count, lambda n: f"StructuredBuffer<uint> B{n};"))


@shape(".hlsl", COMPUTE, most=500)
def unrolled_loop(count: int) -> str:
    return compute(f"[unroll] for (uint i = 0; i < {count}; i++) if (x & 1) x = Out[x + i];\n")


@shape(".hlsl", COMPUTE, most=2000)
def unrolled_loops(count: int) -> str:
    return compute(lines(count, lambda n: f"[unroll] for (uint i{n} = 0; i{n} < 2; i{n}++) x = Out[x + i{n}];"))


@shape(".hlsl", COMPUTE, most=2000)
def wave_loops(count: int) -> str:
    return compute(lines(count, lambda n: f"while (x > {n}) {{ x = WaveActiveSum(x) / 9; if (x == 7) break; }}"))


@shape(".hlsl", COMPUTE, most=2000)
def textures(count: int) -> str:
    outside = "SamplerState S;\n" + lines(count, lambda n: f"Texture2D<float4> T{n} : register(t{n});")
    return compute(lines(count, lambda n: f"x += T{n}.SampleLevel(S, float2(x, id), 0).y;"), outside)


@shape(".hlsl", LIBRARY, most=1000)
def entry_points(count: int) -> str:
    entry = '[shader("compute")] [numthreads(8, 1, 1)] void'
    return lines(count, lambda n: f"RWBuffer<float> B{n} : register(u{n});\n{entry} e{n}() {{ B{n}[1] = {n}; }}")


@shape(".hlsl", LIBRARY, most=1000)
def entries_with_constants(count: int) -> str:
    def entry(n: int) -> str:
        head = '[shader("compute")] [numthreads(8, 1, 1)] void'
        return f"Texture2D<float4> T{n};\n{head} e{n}() {{ Out[0] = T{n}.SampleLevel(S, k{n}, 0); }}"

    members = lines(count, lambda n: f"float2 k{n};")
    return f"SamplerState S;\nRWBuffer<float4> Out;\ncbuffer C {{\n{members}}};\n{lines(count, entry)}"


@shape(".hlsl", LIBRARY, most=1000)
def exported_functions(count: int) -> str:
    def export(n: int) -> str:
        return f"RWBuffer<uint> B{n};\nstatic uint s{n} = {n};\nexport uint f{n}(uint x) {{ return B{n}[x] + s{n}++; }}"

    return lines(count, export)


@shape(".cl", KERNEL, most=300)
def kernel_parameters(count: int) -> str:
    parameters = lines(count, lambda n: f"global int *p{n}, int k{n}", ", ")
    return f"kernel void work({parameters}) {{\n{lines(count, lambda n: f'p{n}[get_global_id(0)] = k{n};')}}}\n"


@shape(".cl", KERNEL, most=2000)
def kernel_builtins(count: int) -> str:
    def step(n: int) -> str:
        return f"t[i] = fmax(x, {n}.f); barrier(CLK_LOCAL_MEM_FENCE); x += t[i ^ 1]; if (x > 1) p[i + {n}] = x;"

    start = "local float t[8];\nsize_t i = get_local_id(0);\nfloat x = p[i];\n"
    return f"kernel void work(global float *p) {{\n{start}{lines(count, step)}}}\n"


@shape(flags=KERNEL)
def kernel_branches(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"%at{n} = getelementptr i32, ptr addrspace(1) %p, i32 %x{n}\n"
            f"%x{n + 1} = load i32, ptr addrspace(1) %at{n}\n"
            f"{fork(f'b{n}', f'%x{n + 1}', n, f'a{n}', f'b{n}')}"
            f"a{n}:\nstore i32 {n}, ptr addrspace(1) %at{n}\nbr label %b{n}\nb{n}:"
        )

    return (
        'target triple = "nvptx64-nvidia-cuda"\ndefine ptx_kernel void @work(ptr addrspace(1) %p) {\n'
        f"%x0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n{lines(count, step)}ret void\n}}\n"
    )
