"""A vertex shader's outputs reach a pixel shader, and their signatures tell the truth about the code."""

import itertools
from collections.abc import Callable, Sequence

from harness import Modules
from host.draw import Values, draw
from host.images import Shape, Texture
from host.resources import Views
from host.signatures import Interface
from host.tools import Failure
from shader import bind
from stages import stage
from textured import FLOAT4, POINT, SAMPLER, plane, ramp, texture

POSITION, TARGET = "float4 SV_Position", "float4 SV_Target"
# The triangle covers all 4 by 4 pixels. Its second and third corner lie 8 pixels to the right and below.
CORNERS = [[-1, 1, 0, 1], [3, 1, 0, 1], [-1, -3, 0, 1]]
PIXELS = list(itertools.product(range(4), repeat=2))
PASS_POSITION = f"%position = in {FLOAT4} 0 0 0\nout 0 0 0 {FLOAT4} %position\n"


def vertices(**inputs: Sequence[Sequence[float]]) -> list[Values]:
    return [{label: rows[n] for label, rows in {"POSITION0": CORNERS, **inputs}.items()} for n in range(3)]


def blend(x: int, y: int, first: float, right: float, below: float) -> float:
    return first + (right - first) * (x + 0.5) / 8 + (below - first) * (y + 0.5) / 8


class Draws(Modules):
    def check(
        self,
        vertex: str,
        pixel: str,
        given: list[Values],
        expect: Callable[[int, int], Values | None],
        views: Views | None = None,
    ) -> None:
        wanted = {place: values for place in PIXELS if (values := expect(*place)) is not None}
        self.assertEqual(draw(self.compile(vertex), self.compile(pixel), given, views or {}), wanted)

    def test_elements_that_share_rows(self) -> None:
        between = [POSITION, "float3 A", "uint B", "float2 C", "float D", "int2 E", "float F"]
        body = """%abc = in <3 x float> 1 0 0
            %id = in i32 2 0 0
            %b = add i32 %id, 40
            %c = in <2 x float> 1 0 1
            %d = in float 1 0 0
            %f = fneg float %d
            out 1 0 0 <3 x float> %abc
            out 2 0 0 i32 %b
            out 3 0 0 <2 x float> %c
            out 4 0 0 float %d
            out 5 0 1 i32 -6
            out 5 0 0 i32 -5
            out 6 0 0 float %f"""
        vertex = stage("vertex", ["float4 POSITION", "float3 COLOR", "uint SV_VertexID"], between, PASS_POSITION + body)
        body = """%a = in <2 x float> 1 0 1
            %b = in i32 2 0 0
            %c = in float 3 0 1
            %d = in float 4 0 0
            %e = in <2 x i32> 5 0 0
            %f = in float 6 0 0
            %xy = in <2 x float> 0 0 0
            out 0 0 0 <2 x float> %a
            out 0 0 2 float %c
            out 0 0 3 float %d
            out 1 0 0 i32 %b
            out 1 0 1 <2 x i32> %e
            out 2 0 0 float %f
            out 2 0 1 <2 x float> %xy"""
        pixel = stage("pixel", between, [TARGET, "int3 SV_Target1", "float3 SV_Target5"], body)
        colours = [[0, 1, 2], [16, 33, 2], [0, 65, 130]]

        def expect(x: int, y: int) -> Values:
            red, green, blue = (blend(x, y, *channel) for channel in zip(*colours, strict=True))
            last = [-red, x + 0.5, y + 0.5]
            return {"SV_TARGET0": [green, blue, blue, red], "SV_TARGET1": [40, -5, -6], "SV_TARGET5": last}

        self.check(vertex, pixel, vertices(COLOR0=colours), expect)

    def test_interpolation_modes(self) -> None:
        between = [POSITION, "float A", "noperspective float B", "nointerpolation float C"]
        body = "%value = in float 1 0 0\n" + "\n".join(f"out {n} 0 0 float %value" for n in (1, 2, 3))
        vertex = stage("vertex", ["float4 POSITION", "float VALUE"], between, PASS_POSITION + body)
        body = "\n".join(f"%v{n} = in float {n + 1} 0 0\nout 0 0 {n} float %v{n}" for n in range(3))
        pixel = stage("pixel", between, ["float3 SV_Target"], body)
        # The second corner is twice as far away.
        given = vertices(POSITION0=[CORNERS[0], [6, 2, 0, 2], CORNERS[2]], VALUE0=[[1], [17], [1]])
        for (x, y), outputs in draw(self.compile(vertex), self.compile(pixel), given, {}).items():
            correct, straight, flat = outputs["SV_TARGET0"]
            self.assertAlmostEqual(correct or 0, blend(x, y, 1, 8.5, 1) / blend(x, y, 1, 0.5, 1), places=5)
            self.assertEqual((straight, flat), (blend(x, y, 1, 17, 1), 1))

    def test_sixteen_bits_and_bools(self) -> None:
        between = [POSITION, "half2 A", "short B", "ushort C", "bool D", "float E"]
        body = """%a = in <2 x half> 1 0 0
            %twice = fadd <2 x half> %a, %a
            %b = in i16 2 0 0
            %wrapped = add i16 %b, 2
            out 1 0 0 <2 x half> %twice
            out 2 0 0 i16 %wrapped
            out 3 0 0 i16 %wrapped
            out 4 0 0 i32 1
            out 5 0 0 float 0.25"""
        first = ("vertex", ["float4 POSITION", "half2 A", "short B"], between, PASS_POSITION + body)
        body = """%a = in <2 x half> 1 0 0
            %b = in i16 2 0 0
            %c = in i16 3 0 0
            %d = in i32 4 0 0
            %e = in float 5 0 0
            %front = in i32 6 0 0
            %is.front = icmp ne i32 %front, 0
            %signed = sext i16 %b to i32
            %unsigned = zext i16 %c to i32
            %flag = select i1 %is.front, i32 %d, i32 9
            %narrow = fptrunc float %e to half
            out 0 0 0 <2 x half> %a
            out 0 0 2 half %narrow
            out 1 0 0 i32 %signed
            out 1 0 1 i32 %unsigned
            out 1 0 2 i32 %flag
            out 2 0 0 i16 %b"""
        targets = ["half3 SV_Target", "int3 SV_Target1", "short SV_Target2"]
        second = ("pixel", [*between, "bool SV_IsFrontFace"], targets, body)
        given = vertices(A0=[[1, -2], [9, -2], [1, 6]], B0=[[32767]] * 3)

        def expect(x: int, y: int) -> Values:
            return {
                "SV_TARGET0": [2 * x + 3, 2 * y - 3, 0.25],
                "SV_TARGET1": [-32767, 32769, 1],
                "SV_TARGET2": [-32767],
            }

        for model, is_native in ((0, False), (6, False), (2, True)):
            with self.subTest(model=model, is_native=is_native):
                self.check(stage(*first, model, is_native), stage(*second, model, is_native), given, expect)

    def test_a_texture_of_halves_leaves_the_signature_as_it_is(self) -> None:
        between, handle = [POSITION, "half A", "float B"], texture("half", Shape.LINE)
        vertex = stage(
            "vertex", ["float4 POSITION"], between, f"{PASS_POSITION}out 1 0 0 half 1.5\nout 2 0 0 float 3.0", 6
        )
        body = f"""{bind("%t", handle, 0)}
            %texel = call half @.load.level({handle} %t, i32 1, i32 0, i32 0)
            %a = in half 1 0 0
            %b = in float 2 0 0
            %sum = fadd half %a, %texel
            out 0 0 0 half %sum
            out 1 0 0 float %b"""
        pixel = stage("pixel", between, ["half SV_Target", "float SV_Target1"], body, 6)
        views = {"t0": Texture(Shape.LINE, [2], ramp)}
        self.check(vertex, pixel, vertices(), lambda *_: {"SV_TARGET0": [2.5], "SV_TARGET1": [3]}, views)

    def test_a_signed_element_of_minimum_precision_read_as_a_word(self) -> None:
        between = [POSITION, "short A", "ushort B"]
        vertex = stage("vertex", ["float4 POSITION"], between, f"{PASS_POSITION}out 1 0 0 i32 -3\nout 2 0 0 i32 40000")
        body = "%a = in i32 1 0 0\n%b = in i32 2 0 0\nout 0 0 0 i32 %a\nout 0 0 1 i32 %b"
        pixel = stage("pixel", between, ["int2 SV_Target"], body)
        self.check(vertex, pixel, vertices(), lambda *_: {"SV_TARGET0": [-3, 40000]})

    def test_rows_chosen_at_run_time(self) -> None:
        between = [POSITION, "float A", "float2 ROW[4]"]
        body = """out 1 0 0 float 0.0
            br label %loop
            loop:
            %row = phi i32 [ 0, %entry ], [ %next, %loop ]
            %opposite = sub i32 3, %row
            %value = in <2 x float> 1 %opposite 0
            out 2 %row 0 <2 x float> %value
            %next = add i32 %row, 1
            %again = icmp ult i32 %next, 4
            br i1 %again, label %loop, label %done
            done:"""
        vertex = stage("vertex", ["float4 POSITION", "float2 GIVEN[4]"], between, PASS_POSITION + body)
        body = """%x = in float 0 0 0
            %row = fptoui float %x to i32
            %chosen = in float 2 %row 1
            %fixed = in float 2 2 0
            out 0 0 0 float %chosen
            out 0 0 1 float %fixed"""
        pixel = stage("pixel", between, ["float2 SV_Target"], body)
        given = vertices(**{f"GIVEN{row}": [[row, 10 * row]] * 3 for row in range(4)})
        self.check(vertex, pixel, given, lambda x, _: {"SV_TARGET0": [30 - 10 * x, 1]})
        self.assertEqual([it.indexed for it in Interface(self.compile(pixel)).inputs.elements], [0, 0, 0b10])

    def test_an_array_of_targets_and_a_depth(self) -> None:
        vertex = stage("vertex", ["float4 POSITION"], [POSITION], PASS_POSITION)
        body = """%xy = in <2 x float> 0 0 0
            out 0 0 0 float 0.5
            out 1 0 0 <2 x float> %xy
            out 1 1 0 <2 x float> <float 1.0, float 2.0>
            out 1 2 0 <2 x float> <float 3.0, float 4.0>
            out 2 0 0 i32 7
            out 3 0 0 float 5.0"""
        outputs = ["float SV_Depth", "float2 SV_Target2[3]", "uint SV_StencilRef", "float SV_Target"]
        fixed: Values = {
            "SV_DEPTH0": [0.5],
            "SV_TARGET3": [1, 2],
            "SV_TARGET4": [3, 4],
            "SV_STENCILREF0": [7],
            "SV_TARGET0": [5],
        }
        pixel = stage("pixel", [POSITION], outputs, body)
        self.check(vertex, pixel, vertices(), lambda x, y: {**fixed, "SV_TARGET2": [x + 0.5, y + 0.5]})

    def test_a_target_chosen_at_run_time(self) -> None:
        vertex = stage("vertex", ["float4 POSITION"], [POSITION], PASS_POSITION)
        body = """%x = in float 0 0 0
            %row = fptoui float %x to i32
            out 0 0 0 float 0.0
            out 1 %row 0 float %x"""
        pixel = stage("pixel", [POSITION], ["float SV_Target", "float SV_Target1[4]"], body)

        def expect(x: int, _y: int) -> Values:
            return {"SV_TARGET0": [0], **{f"SV_TARGET{n + 1}": [x + 0.5 if n == x else None] for n in range(4)}}

        self.check(vertex, pixel, vertices(), expect)

    def test_clipped_and_discarded_pixels_still_give_derivatives(self) -> None:
        between = [POSITION, "float SV_ClipDistance", "float2 UV"]
        body = """%uv = in <2 x float> 1 0 0
            %distance = in float 1 0 2
            out 1 0 0 float %distance
            out 2 0 0 <2 x float> %uv"""
        vertex = stage("vertex", ["float4 POSITION", "float3 GIVEN"], between, PASS_POSITION + body)
        body = f"""{bind("%t", texture(), 0)}
            {bind("%s", SAMPLER, 0)}
            %x = in float 0 0 0
            %is.left = fcmp olt float %x, 1.0
            call void @llvm.dx.discard(i1 %is.left)
            %uv = in <2 x float> 2 0 0
            %colour = call {FLOAT4} @.sample({texture()} %t, {SAMPLER} %s, <2 x float> %uv, <2 x i32> zeroinitializer)
            out 0 0 0 {FLOAT4} %colour"""
        self.check(
            vertex,
            stage("pixel", between, [TARGET], body),
            vertices(GIVEN0=[[0, 0, 3], [2, 0, 3], [0, 2, -5]]),
            lambda x, y: {"SV_TARGET0": ramp(1, x, y)} if x > 0 and y < 3 else None,
            {"t0": plane(levels=3), "s0": POINT},
        )

    def test_the_executor_notices_stages_that_do_not_link(self) -> None:
        vertex = stage("vertex", ["float4 POSITION"], [POSITION, "float A"], f"{PASS_POSITION}out 1 0 0 float 1.0")
        with self.assertRaisesRegex(Failure, "do not link: A0"):
            self.check(vertex, stage("pixel", ["float A"], [], ""), vertices(), lambda *_: {})


class Tables(Modules):
    def test_masks_count_only_the_code_that_is_left(self) -> None:
        body = f"""%whole = in {FLOAT4} 0 0 0
            %z = extractelement {FLOAT4} %whole, i32 2
            %unused = in float 1 0 0
            %c = in float 2 0 1
            br i1 false, label %never, label %done
            never:
            %d = in float 3 0 0
            out 0 0 0 float %d
            br label %done
            done:
            out 0 0 0 float %z
            out 0 0 1 float %c"""
        inputs = ["float4 A", "float B", "float2 C", "float D"]
        interface = Interface(self.compile(stage("pixel", inputs, ["float2 SV_Target"], body)))
        self.assertEqual([it.used for it in interface.inputs.elements], [0b100, 0, 0b10, 0])

    def test_dependencies_follow_operands_branches_and_memory(self) -> None:
        body = """%cells = alloca [4 x float]
            store [4 x float] zeroinitializer, ptr %cells
            %a = in float 0 0 0
            %b = in float 0 0 1
            %c = in float 1 0 0
            %i = in i32 2 0 0
            %j = in i32 2 0 1
            %sum = fadd float %a, %c
            out 0 0 0 float %sum
            %written = getelementptr inbounds float, ptr %cells, i32 %i
            store float %b, ptr %written
            %read = getelementptr inbounds float, ptr %cells, i32 %j
            %kept = load float, ptr %read
            out 0 0 1 float %kept
            %row = in float 3 %j 0
            out 1 0 0 float %row
            out 1 0 1 float 0.0
            %is.less = fcmp olt float %c, 0.0
            br i1 %is.less, label %less, label %done
            less:
            out 1 0 1 float 1.0
            br label %done
            done:
            out 2 0 0 float 1.0"""
        inputs = ["float2 A", "float C", "uint2 I", "float ROW[2]"]
        outputs = ["float2 SV_Target", "float2 SV_Target3", "float SV_Target7"]
        wanted = {
            "SV_TARGET0.x": {"A0.x", "C0.x"},
            "SV_TARGET0.y": {"A0.y", "I0.x", "I0.y"},
            "SV_TARGET3.x": {"I0.y", "ROW0.x", "ROW1.x"},
            "SV_TARGET3.y": {"C0.x"},
        }
        self.assertEqual(Interface(self.compile(stage("pixel", inputs, outputs, body))).dependencies(), wanted)

    def test_dependencies_of_many_outputs(self) -> None:
        body = "\n".join(f"%v{n} = in float 0 {n} 0\nout 0 {11 - n} 0 float %v{n}" for n in range(12))
        interface = Interface(self.compile(stage("vertex", ["float A[12]"], ["float B[12]"], body)))
        self.assertEqual(interface.dependencies(), {f"B{11 - n}.x": {f"A{n}.x"} for n in range(12)})
