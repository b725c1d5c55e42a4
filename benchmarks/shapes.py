"""Inputs of any size, each growing in one way, to show that no cost grows faster than its input."""

from collections.abc import Callable

BUFFER = 'target("dx.RawBuffer", i32, 1, 0)'
ENTRY = '"hlsl.shader"="compute" "hlsl.numthreads"="8,1,1"'


def staged_hlsl(stages: int) -> str:
    """A shader that mixes buffers, constants, vector math, a local array and branches."""
    functions = ["sin", "frac", "abs", "saturate"]
    body = "".join(
        f"color = {functions[n % 4]}(color.wxyz * Weights[{n % 8}] + Source[(key.y + {n}) & 1023]);\n"
        f"key = AddUint64(key, asuint(color) + {n * 2654435761 % 2**32}u);\n"
        f"if (dot(color, Weights[0]) > {n % 13}.5f) {{ bins[key.x & 3] += color.z; Sums[key.w & 255] += color.x; }}\n"
        for n in range(stages)
    )
    return (
        "StructuredBuffer<float4> Source : register(t0);\n"
        "RWStructuredBuffer<float4> Result : register(u0);\nRWBuffer<double> Sums : register(u1);\n"
        "cbuffer Settings : register(b0) { float4 Weights[8]; uint4 Key; };\n"
        "[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {\n"
        "float4 color = Source[id.x]; uint4 key = Key; float bins[4] = {0, 0, 0, 0};\n"
        f"{body}Result[id.x] = color + bins[key.z & 3];\n}}\n"
    )


def bind(name: str, register: int) -> str:
    operands = f"i32 0, i32 {register}, i32 1, i32 0, ptr null"
    return (
        f"%{name}.h = call {BUFFER} @llvm.dx.resource.handlefrombinding({operands})\n"
        f"%{name} = call ptr @llvm.dx.resource.getpointer({BUFFER} %{name}.h, i32 %id)\n"
    )


def module(count: int, step: Callable[[int, int], str], start: str = "", end: str = "", outside: str = "") -> str:
    """Step `n` makes `%x{n + 1}` of `%x{n}`, and gets both numbers."""
    return (
        f'target triple = "dxil-pc-shadermodel6.6-compute"\n{outside}define void @main() {ENTRY} {{\nentry:\n'
        f"%id = call i32 @llvm.dx.thread.id(i32 0)\n{bind('out', 0)}%x0 = load i32, ptr %out\n{start}"
        f"{''.join(step(n, n + 1) for n in range(count))}{end}store i32 %x{count}, ptr %out\nret void\n}}\n"
    )


def branch(n: int, taken: str, skipped: str) -> str:
    return f"%c{n} = icmp ugt i32 %x{n}, {n}\nbr i1 %c{n}, label %{taken}, label %{skipped}\n"


def blocks(count: int) -> str:
    def step(n: int, m: int) -> str:
        return (
            f"br label %a{n}\na{n}:\n{branch(n, f'b{n}', f'j{n}')}"
            f"b{n}:\n%y{n} = atomicrmw add ptr %out, i32 %x{n} monotonic\nbr label %j{n}\n"
            f"j{n}:\n%x{m} = phi i32 [%x{n}, %a{n}], [%y{n}, %b{n}]\n"
        )

    return module(count, step)


def early_returns(count: int) -> str:
    def step(n: int, m: int) -> str:
        return f"{branch(n, f'b{n}', 'done')}b{n}:\n%x{m} = atomicrmw add ptr %out, i32 %x{n} monotonic\n"

    return module(count, step).replace("ret void", "br label %done\ndone:\nret void")


def tangled_loops(count: int) -> str:
    def step(n: int, m: int) -> str:
        def half(own: str, other: str) -> str:
            return (
                f"{own}{n}:\n%{own}.in{n} = phi i32 [%x{n}, %s{n}], [%{other}.out{n}, %{other}{n}]\n"
                f"%{own}.out{n} = atomicrmw add ptr %out, i32 %{own}.in{n} monotonic\n"
                f"%{own}.go{n} = icmp ult i32 %{own}.out{n}, 9\nbr i1 %{own}.go{n}, label %{other}{n}, label %j{n}\n"
            )

        joined = f"j{n}:\n%x{m} = phi i32 [%a.out{n}, %a{n}], [%b.out{n}, %b{n}]\n"
        return f"br label %s{n}\ns{n}:\n{branch(n, f'a{n}', f'b{n}')}{half('a', 'b')}{half('b', 'a')}{joined}"

    return module(count, step)


def variables(count: int) -> str:
    """Each is written on two paths, and lives only briefly."""

    def step(n: int, m: int) -> str:
        return (
            f"store i32 %x{n}, ptr %v{n}\n{branch(n, f'b{n}', f'j{n}')}"
            f"b{n}:\n%y{n} = atomicrmw add ptr %out, i32 %x{n} monotonic\nstore i32 %y{n}, ptr %v{n}\nbr label %j{n}\n"
            f"j{n}:\n%x{m} = load i32, ptr %v{n}\n"
        )

    return module(count, step, start="".join(f"%v{n} = alloca i32\n" for n in range(count)))


def functions(count: int) -> str:
    outside = "".join(
        f"define internal i32 @f{n}(i32 %x) {{\n%y = mul i32 %x, %x\n%z = add i32 %y, {n}\nret i32 %z\n}}\n"
        for n in range(count)
    )
    return module(count, lambda n, m: f"%x{m} = call i32 @f{n}(i32 %x{n})\n", outside=outside)


def nested_calls(count: int) -> str:
    outside = f"define internal i32 @f{count}(i32 %x) {{\nret i32 %x\n}}\n" + "".join(
        f"define internal i32 @f{n}(i32 %x) {{\n%y = mul i32 %x, %x\n%z = call i32 @f{n + 1}(i32 %y)\n"
        f"%w = add i32 %z, {n}\nret i32 %w\n}}\n"
        for n in range(count)
    )
    return module(1, lambda n, m: "%x1 = call i32 @f0(i32 %x0)\n", outside=outside)


def exports(count: int) -> str:
    return 'target triple = "dxil-pc-shadermodel6.6-library"\n' + "".join(
        f"define i32 @f{n}(i32 %id) {{\n{bind('p', n)}%x = load i32, ptr %p\nret i32 %x\n}}\n" for n in range(count)
    )


def resources(count: int) -> str:
    return module(count, lambda n, m: f"{bind(f'p{n}', m)}%x{m} = atomicrmw add ptr %p{n}, i32 %x{n} monotonic\n")


def table_step(n: int, m: int, table: str) -> str:
    return (
        f"%i{n} = and i32 %x{n}, 3\n%p{n} = getelementptr i32, ptr {table}, i32 %i{n}\n"
        f"store i32 %x{n}, ptr %p{n}\n%x{m} = load i32, ptr {table}\n"
    )


def allocas(count: int) -> str:
    start = "".join(f"%t{n} = alloca [4 x i32]\n" for n in range(count))
    return module(count, lambda n, m: table_step(n, m, f"%t{n}"), start)


def statics(count: int) -> str:
    outside = "".join(f"@t{n} = internal global [4 x i32] zeroinitializer\n" for n in range(count))
    return module(count, lambda n, m: table_step(n, m, f"@t{n}"), outside=outside)


def gep_chain(count: int) -> str:
    def step(n: int, m: int) -> str:
        return f"%p{m} = getelementptr i32, ptr %p{n}, i32 %x{n}\n%x{m} = load i32, ptr %p{m}\n"

    return module(count, step, "%p0 = getelementptr i32, ptr %out, i32 1\n")


def phi_chain(count: int) -> str:
    def step(n: int, m: int) -> str:
        return (
            f"br label %a{n}\na{n}:\n{branch(n, f'b{n}', f'j{n}')}"
            f"b{n}:\n%q{n} = getelementptr i32, ptr %p{n}, i32 1\nstore i32 {n}, ptr %q{n}\nbr label %j{n}\n"
            f"j{n}:\n%p{m} = phi ptr [%p{n}, %a{n}], [%q{n}, %b{n}]\n%x{m} = load i32, ptr %p{m}\n"
        )

    return module(count, step, "%p0 = getelementptr i32, ptr %out, i32 1\n")


def expanded_loops(count: int) -> str:
    return module(count, lambda n, m: f"%x{m} = atomicrmw nand ptr %out, i32 %x{n} monotonic\n")


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__.replace("_", " "): shape
    for shape in (
        blocks,
        early_returns,
        tangled_loops,
        expanded_loops,
        variables,
        functions,
        nested_calls,
        exports,
        resources,
        allocas,
        statics,
        gep_chain,
        phi_chain,
    )
}
