"""Samples, gathers and derivatives."""

import itertools

from host.dispatch import run_container
from host.images import Sampler, Shape, Texture
from host.resources import Views
from shader import bind, dxil_target
from textured import (
    FLOAT4,
    LESS,
    LINEAR,
    POINT,
    SAMPLER,
    Numbers,
    Textured,
    centres,
    constant,
    expand,
    plane,
    ramp,
    texture,
    vector,
)

IMAGE = texture()
BOUND = f"{bind('%t', IMAGE, 1)}\n{bind('%s', SAMPLER, 0)}\n"
AT = f"{IMAGE} %t, {SAMPLER} %s, <2 x float> %a"
ZERO = "<2 x i32> zeroinitializer"
INNER = [(x, y) for x in range(2, 6) for y in range(2, 6)]
# In each quad, neighbours are two texels apart, which asks for level 1.
QUADS = [
    centres(0.5 + x + 2 * (lane % 2), 0.5 + y + 2 * (lane // 2)) for x in (0, 4) for y in (0, 4) for lane in range(4)
]


def nearest(level: int, *position: float) -> list[float]:
    return ramp(level, *(int(it * (8 >> level)) for it in position))


class Samples(Textured):
    def test_every_shape_with_levels_gradients_and_offsets(self) -> None:
        for shape in (Shape.LINE, Shape.LINES, Shape.PLANE, Shape.PLANES, Shape.VOLUME):
            with self.subTest(shape):
                self.check_shape(shape)

    def check_shape(self, shape: Shape) -> None:
        axes, handle = shape.axes, texture(shape=shape)
        offset, at = [1, -1, 2][:axes], vector(axes + shape.is_array, "float")
        head, tail = f"{handle} %t, {SAMPLER} %s, {at} %a", constant("i32", offset)
        # The longer gradient crosses two texels of the last axis.
        gradients = f"{constant('float', [0.125, 0, 0][:axes])}, {constant('float', [0, 0, 0.25][-axes:])}"
        zeros = constant("i32", [0] * axes)
        body = f"""{bind("%t", handle, 1)}
            {bind("%s", SAMPLER, 0)}
            {FLOAT4} <- call {FLOAT4} @.samplelevel({head}, float 0.0, {tail})
            {FLOAT4} <- call {FLOAT4} @.samplegrad({head}, {gradients}, {zeros})
            {FLOAT4} <- call {FLOAT4} @.samplegrad.clamp({head}, {gradients}, {zeros}, float 2.0)"""
        image = Texture(shape, [8] * axes + [3] * shape.is_array, ramp, levels=3)

        def expect(*position: float) -> Numbers:
            def filtered(level: int, offset: Numbers) -> list[float]:
                place = [it * (8 >> level) - 0.5 + step for it, step in zip(position, offset, strict=False)]
                return ramp(level, *place, *position[axes:])

            return filtered(0, offset) + filtered(1, [0] * axes) + filtered(2, [0] * axes)

        rows = [[0.25 + n / 32, 0.75 - n / 64, 0.5 - n / 128][:axes] + [n % 3] * shape.is_array for n in range(16)]
        self.check([at], body, rows, {"t1": image, "s0": LINEAR}, expect)

    def test_cubes(self) -> None:
        # A direction, and the texel and the face that Direct3D's table gives for it.
        hits = {
            (4, 3, 1): (1, 0, 0),
            (-4, 3, 1): (2, 0, 1),
            (3, 4, -1): (3, 1, 2),
            (3, -4, -1): (3, 2, 3),
            (-3, 1, 4): (0, 1, 4),
            (-3, 1, -4): (3, 1, 5),
        }
        for shape in (Shape.CUBE, Shape.CUBES):
            with self.subTest(shape):
                handle, at = texture(shape=shape), vector(3 + shape.is_array, "float")
                body = f"""{bind("%t", handle, 1)}
                    {bind("%s", SAMPLER, 0)}
                    {FLOAT4} <- call {FLOAT4} @.samplelevel({handle} %t, {SAMPLER} %s, {at} %a,
                        float 0.0, <3 x i32> zeroinitializer)"""
                views: Views = {"t1": Texture(shape, (4, 4, 12 if shape.is_array else 6), ramp), "s0": POINT}
                rows = [(*it, 1) if shape.is_array else it for it in hits]

                def expect(x: int, y: int, z: int, layer: int = 0) -> Numbers:
                    u, v, face = hits[x, y, z]
                    return ramp(0, u, v, face + 6 * layer)

                self.check([at], body, rows, views, expect)

    def test_the_level_follows_the_quad(self) -> None:
        body = f"""{BOUND}
            {FLOAT4} <- call {FLOAT4} @.sample({AT}, {ZERO})
            {FLOAT4} <- call {FLOAT4} @.sample.clamp({AT}, {ZERO}, float 2.0)
            {FLOAT4} <- call {FLOAT4} @.samplebias({AT}, float -1.0, {ZERO})
            {FLOAT4} <- call {FLOAT4} @.samplebias({AT}, float 100.0, {ZERO})
            {FLOAT4} <- call {FLOAT4} @.samplebias.clamp({AT}, float -1.0, {ZERO}, float 1.0)
            %far = fmul <2 x float> %a, splat (float 16.0)
            float <- call float @.calculate.lod({IMAGE} %t, {SAMPLER} %s, <2 x float> %far)
            float <- call float @.calculate.lod.unclamped({IMAGE} %t, {SAMPLER} %s, <2 x float> %far)"""

        def expect(*position: float) -> Numbers:
            return [it for level in (1, 2, 0, 3, 1) for it in nearest(level, *position)] + [3, 5]

        self.check(["<2 x float>"], body, QUADS, {"t1": plane(levels=4), "s0": POINT}, expect)

    def test_derivatives(self) -> None:
        names = ["ddx.coarse", "ddy.coarse", "ddx.fine", "ddy.fine"]
        body = "\n".join(f"float <- call float @llvm.dx.{name}(float %a)" for name in names)
        wanted = {1: [1, 7, 1, 7], 2: [1, 7, 1, 30], 8: [1, 7, 24, 7], 32: [1, 7, 24, 30]}
        self.check(["float"], body, [[it] for it in wanted], {}, wanted.__getitem__)

    def test_the_quads_of_a_square_group(self) -> None:
        out = texture("float", writable=True)
        text = f"""define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,4,1" {{
            {bind("%t", out, 0)}
            %x = call i32 @llvm.dx.thread.id(i32 0)
            %y = call i32 @llvm.dx.thread.id(i32 1)
            %product = mul i32 %x, %y
            %number = uitofp i32 %product to float
            %slope = call float @llvm.dx.ddy.fine(float %number)
            %half = insertelement <2 x i32> poison, i32 %x, i32 0
            %at = insertelement <2 x i32> %half, i32 %y, i32 1
            call void @.store.texture({out} %t, <2 x i32> %at, float %slope)
            ret void
        }}"""
        image = Texture(Shape.PLANE, (4, 4), lambda *_: [-1])
        run_container(self.compile(dxil_target() + expand(text)), {"u0": image})
        self.assertEqual(image.texels, {(0, x, y): [x] for x in range(4) for y in range(4)})

    def test_a_sample_stays_before_the_branch_that_uses_it(self) -> None:
        body = f"""{BOUND}
            %sampled = call {FLOAT4} @.sample({AT}, {ZERO})
            br i1 %b, label %use, label %done
            use:
            %red = extractelement {FLOAT4} %sampled, i32 0
            br label %done
            done:
            float <- phi float [ %red, %use ], [ -1.0, %entry ]"""
        rows = [(*it, n % 3 == 0) for n, it in enumerate(QUADS)]
        views: Views = {"t1": plane(levels=2), "s0": POINT}
        for options in ([], ["-passes=default<O2>,function(sink),dxil-pipeline", "--filetype=obj"]):
            with self.subTest(options):
                self.options = options
                self.check(["<2 x float>", "i1"], body, rows, views, lambda u, v, b: [nearest(1, u, v)[0] if b else -1])

    def test_offsets_from_a_loop(self) -> None:
        for model, hint in itertools.product((0, 7), ("", ", !llvm.loop !5")):
            with self.subTest(model=model, hint=hint):
                body = f"""{BOUND}
                    br label %loop
                    loop:
                    %i = phi i32 [ -1, %entry ], [ %next, %loop ]
                    %sum = phi {FLOAT4} [ zeroinitializer, %entry ], [ %more, %loop ]
                    %offset = insertelement <2 x i32> <i32 poison, i32 1>, i32 %i, i32 0
                    %texel = call {FLOAT4} @.samplelevel({AT}, float 0.0, <2 x i32> %offset)
                    %more = fadd {FLOAT4} %sum, %texel
                    %next = add i32 %i, 1
                    %again = icmp slt i32 %next, 3
                    br i1 %again, label %loop, label %done{hint}
                    done:
                    {FLOAT4} <- %more"""
                self.check(
                    ["<2 x float>"],
                    body,
                    [centres(*it) for it in INNER],
                    {"t1": plane(), "s0": POINT},
                    lambda u, v: [4 * it for it in ramp(0, 8 * u, 8 * v + 0.5)],
                    '!5 = distinct !{!5, !{!"llvm.loop.unroll.enable"}}',
                    dxil_target(model),
                )

    def test_narrow_and_integer_elements(self) -> None:
        table = [
            ("<2 x half>", "float", dxil_target(0)),
            ("<2 x half>", "float", dxil_target(6, native_16_bit=True)),
            ("<2 x i32>", "sint", dxil_target(7)),
            ("<2 x i16>", "sint", dxil_target(7)),
        ]
        for element, format_, target in table:
            with self.subTest(element, target=target):
                handle, four = texture(element, is_signed=format_ == "sint"), element.replace("<2", "<4")
                at = f"{handle} %t, {SAMPLER} %s, <2 x float> %a"
                body = f"""{bind("%t", handle, 1)}
                    {bind("%s", SAMPLER, 0)}
                    {element} <- call {element} @.samplelevel({at}, float 0.0, {ZERO})
                    {four} <- call {four} @.gather({at}, i32 1, {ZERO})"""
                image = Texture(Shape.PLANE, (8, 8), lambda _, x, y: [x, -x - 8 * y], format_=format_)
                wanted = [3, -19, -27, -28, -20, -19]
                views: Views = {"t1": image, "s0": POINT}
                self.check(["<2 x float>"], body, [centres(3.25, 2.25)], views, lambda *_, it=wanted: it, "", target)


def around(channel: int, x: float, y: float) -> list[float]:
    return [ramp(0, (x + right) % 8, (y + down) % 8)[channel] for right, down in ((0, 1), (1, 1), (1, 0), (0, 0))]


class Gathers(Textured):
    def test_channels_and_offsets(self) -> None:
        body = BOUND + "\n".join(f"{FLOAT4} <- call {FLOAT4} @.gather({AT}, i32 {n}, {ZERO})" for n in range(4))
        body += f"""
            {FLOAT4} <- call {FLOAT4} @.gather({AT}, i32 0, <2 x i32> <i32 -1, i32 21>)
            {FLOAT4} <- call {FLOAT4} @.gather({AT}, i32 2, <2 x i32> %b)"""

        def expect(u: float, v: float, right: int, down: int) -> Numbers:
            x, y = 8 * u - 1, 8 * v - 1
            plain = [it for channel in range(4) for it in around(channel, x, y)]
            return plain + around(0, x - 1, y + 21) + around(2, x + right, y + down)

        rows = [(*centres(x + 0.5, y + 0.5), 3 * x - 20, y) for x, y in INNER]
        views: Views = {"t1": plane(), "s0": Sampler(wraps=True)}
        self.check(["<2 x float>", "<2 x i32>"], body, rows, views, expect, target=dxil_target(0))

    def test_a_layer(self) -> None:
        handle = texture(shape=Shape.PLANES)
        body = f"""{bind("%t", handle, 1)}
            {bind("%s", SAMPLER, 0)}
            {FLOAT4} <- call {FLOAT4} @.gather({handle} %t, {SAMPLER} %s, <3 x float> %a, i32 3, {ZERO})"""
        views: Views = {"t1": Texture(Shape.PLANES, (8, 8, 3), ramp), "s0": POINT}
        rows = [(0.5, 0.25, layer) for layer in range(3)]
        self.check(["<3 x float>"], body, rows, views, lambda *at: [it + 256 * at[2] for it in around(3, 3, 1)])


class Comparisons(Textured):
    def test_a_sampler_compares_if_it_is_used_so(self) -> None:
        body = f"""{BOUND}
            {bind("%plain", SAMPLER, 1)}
            float <- call float @.samplecmplevelzero({AT}, float %b, <2 x i32> <i32 0, i32 -1>)
            float <- call float @.samplecmp({AT}, float %b, {ZERO})
            float <- call float @.samplecmp.clamp({AT}, float %b, {ZERO}, float 2.0)
            {FLOAT4} <- call {FLOAT4} @.gather.cmp({AT}, float %b, i32 1, {ZERO})
            {FLOAT4} <- call {FLOAT4} @.samplelevel({IMAGE} %t, {SAMPLER} %plain, <2 x float> %a, float 0.0, {ZERO})"""

        def expect(u: float, v: float, reference: float) -> Numbers:
            texels = [nearest(0, u, v - 1 / 8)[0], nearest(1, u, v)[0], nearest(2, u, v)[0]]
            return [reference < it for it in texels + around(1, 8 * u - 1, 8 * v - 1)] + nearest(0, u, v)

        rows = [(*it, reference) for reference in (0.1, 40, 4120, 8200) for it in QUADS]
        views: Views = {"t1": plane(levels=3), "s0": LESS, "s1": POINT}
        self.check(["<2 x float>", "float"], body, rows, views, expect)

    def test_also_before_handles_have_properties(self) -> None:
        body = f"{BOUND}float <- call float @.samplecmplevelzero({AT}, float 35.0, {ZERO})"
        rows = [centres(*it) for it in INNER]
        views: Views = {"t1": plane(), "s0": LESS}
        self.check(["<2 x float>"], body, rows, views, lambda *at: [nearest(0, *at)[0] > 35], "", dxil_target(0))
