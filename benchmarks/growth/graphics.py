"""Stages with signatures, and `dx.op` calls among plain IR."""

from .shape import lines, shader, shape

IMAGE, SAMPLER = 'target("dx.Texture", <4 x float>, 0, 0, 0, 2)', 'target("dx.Sampler", 0)'
ROWS = 30
ARBITRARY, TARGET = 0, 16


def element(number: int, name: str, kind: int) -> str:
    return f'!{{i32 {number}, !"{name}", i32 9, i32 {kind}, !{{i32 {number}}}, i32 0, i32 1, i8 4, ' + (
        "i32 -1, i8 -1, i8 0, i8 0, i32 0}"
    )


def program(stage: str, bodies: list[str], inputs: list[str], outputs: list[str]) -> str:
    """An entry point for each body. Several make a library."""
    count, signatures = len(bodies), f"!{{{', '.join(inputs)}}}, !{{{', '.join(outputs)}}}"
    return (
        f'target triple = "dxil-pc-shadermodel6.6-{stage if count == 1 else "library"}"\n'
        + lines(count, lambda n: f'define void @e{n}() "hlsl.shader"="{stage}" {{\n{bodies[n]}ret void\n}}')
        + f"!dx.semantic.signatures = !{{{lines(count, lambda n: f'!{n}', ', ')}}}\n"
        + lines(count, lambda n: f"!{n} = !{{ptr @e{n}, {signatures}}}")
    )


def load(result: str, number: int) -> str:
    return f"{result} = call <4 x float> @llvm.dx.load.input(i32 {number}, i32 0, i8 0, i32 poison)\n"


def store(value: str, number: int) -> str:
    return f"call void @llvm.dx.store.output(i32 {number}, i32 0, i8 0, <4 x float> {value})\n"


def sample(n: int, register: int) -> str:
    """Makes `%c{n + 1}` of `%c{n}`, and may discard."""
    bind = "@llvm.dx.resource.handlefrombinding(i32 0, i32 {}, i32 1, i32 0, ptr null)\n"
    return (
        f"%t{n} = call {IMAGE} {bind.format(register)}%s{n} = call {SAMPLER} {bind.format(0)}"
        f"%at{n} = shufflevector <4 x float> %c{n}, <4 x float> poison, <2 x i32> <i32 0, i32 1>\n"
        f"%c{n + 1} = call <4 x float> @llvm.dx.resource.sample({IMAGE} %t{n}, {SAMPLER} %s{n}, <2 x float> %at{n}, "
        f"<2 x i32> <i32 1, i32 {n % 8}>)\n%w{n} = extractelement <4 x float> %c{n + 1}, i32 3\n"
        f"%is{n} = fcmp olt float %w{n}, 0.5\ncall void @llvm.dx.discard(i1 %is{n})\n"
    )


def pixel(bodies: list[str]) -> str:
    return program("pixel", bodies, [element(0, "COLOR", ARBITRARY)], [element(0, "SV_Target", TARGET)])


@shape()
def samples_and_discards(count: int) -> str:
    return pixel([load("%c0", 0) + lines(count, lambda n: sample(n, n)) + store(f"%c{count}", 0)])


@shape(most=2000)
def pixel_entry_points(count: int) -> str:
    return pixel([load("%c0", 0) + sample(0, n) + store("%c1", 0) for n in range(count)])


@shape()
def full_signatures(count: int) -> str:
    """Each output depends on many inputs, through values and through branches."""

    def step(n: int) -> str:
        return (
            f"{load(f'%in{n}', n * 7 % ROWS)}%v{n + 1} = fmul <4 x float> %v{n}, %in{n}\n"
            f"%w{n} = extractelement <4 x float> %v{n}, i32 {n % 4}\n%is{n} = fcmp olt float %w{n}, 0.5\n"
            f"br i1 %is{n}, label %a{n}, label %b{n}\na{n}:\n{store(f'%v{n + 1}', n % ROWS)}br label %b{n}\nb{n}:"
        )

    elements = [element(n, "A", ARBITRARY) for n in range(ROWS)]
    start = load("%v0", 0) + lines(ROWS, lambda n: store("%v0", n))
    return program("vertex", [start + lines(count, step)], elements, elements)


@shape()
def calls_to_ops(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"%b{n} = call i32 @dx.op.unaryBits.i32(i32 31, i32 %x{n})\n"
            f"%x{n + 1} = call i32 @dx.op.binary.i32(i32 39, i32 %b{n}, i32 {n})"
        )

    ops = "declare i32 @dx.op.unaryBits.i32(i32, i32)\ndeclare i32 @dx.op.binary.i32(i32, i32, i32)"
    return shader(f"{lines(count, step)}%result = add i32 %x{count}, 1", ops)
