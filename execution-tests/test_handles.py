"""A texture or a sampler is the right one, by whatever way its handle comes."""

from harness import words
from host.images import Sampler, Texture
from host.resources import Views
from host.tools import Failure
from shader import bind, dxil_target, structured
from test_sampling import QUADS, ZERO, nearest
from textured import FLOAT4, LESS, LINEAR, POINT, SAMPLER, Numbers, Textured, centres, plane, ramp, texture

IMAGE = texture()
PAIR = f"{{ {IMAGE}, {SAMPLER} }}"
FOUR = f"""{bind("%t0", IMAGE, 1)}
    {bind("%t1", IMAGE, 2)}
    {bind("%s0", SAMPLER, 0)}
    {bind("%s1", SAMPLER, 1)}"""
SELECTS = f"%t = select i1 %b, {IMAGE} %t1, {IMAGE} %t0\n%s = select i1 %c, {SAMPLER} %s1, {SAMPLER} %s0"
# Each way leaves in `%t` the texture that `%b` chooses, and in `%s` the sampler that `%c` chooses.
WAYS = {
    "selects": f"{FOUR}\n{SELECTS}",
    "phis": f"""{FOUR}
        br i1 %b, label %second, label %between
        second:
        br label %between
        between:
        %t = phi {IMAGE} [ %t0, %entry ], [ %t1, %second ]
        br i1 %c, label %other, label %chosen
        other:
        br label %chosen
        chosen:
        %s = phi {SAMPLER} [ %s0, %between ], [ %s1, %other ]""",
    "a struct in memory": f"""{FOUR}
        %table = alloca [2 x {PAIR}]
        %second = getelementptr {PAIR}, ptr %table, i32 1
        call void @fill(ptr %table, {IMAGE} %t0, {SAMPLER} %s0)
        call void @fill(ptr %second, {IMAGE} %t1, {SAMPLER} %s1)
        %i = zext i1 %b to i32
        %j = zext i1 %c to i32
        %t.place = getelementptr {PAIR}, ptr %table, i32 %i, i32 0
        %s.place = getelementptr {PAIR}, ptr %table, i32 %j, i32 1
        %t = load {IMAGE}, ptr %t.place
        %s = load {SAMPLER}, ptr %s.place""",
    "a function": f"""%pair = call {PAIR} @choose(i1 %b, i1 %c)
        %t = extractvalue {PAIR} %pair, 0
        %s = extractvalue {PAIR} %pair, 1""",
    "arrays": f"""%i = zext i1 %b to i32
        %j = zext i1 %c to i32
        %t.index = call i32 @.nonuniformindex(i32 %i)
        %s.index = call i32 @.nonuniformindex(i32 %j)
        %t = call {IMAGE} @.handlefrombinding(i32 0, i32 1, i32 -1, i32 %t.index, ptr null)
        %s = call {SAMPLER} @.handlefrombinding(i32 0, i32 0, i32 2, i32 %s.index, ptr null)""",
    "elements of arrays": f"""%t0 = call {IMAGE} @.handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
        %t1 = call {IMAGE} @.handlefrombinding(i32 0, i32 1, i32 2, i32 1, ptr null)
        %s0 = call {SAMPLER} @.handlefrombinding(i32 0, i32 0, i32 2, i32 0, ptr null)
        %s1 = call {SAMPLER} @.handlefrombinding(i32 0, i32 0, i32 2, i32 1, ptr null)
        {SELECTS}""",
    "heaps": f"""%t0 = call {IMAGE} @.handlefromheap(i32 7)
        %t1 = call {IMAGE} @.handlefromheap(i32 3)
        %s0 = call {SAMPLER} @.handlefromheap(i32 7)
        %s1 = call {SAMPLER} @.handlefromheap(i32 3)
        {SELECTS}""",
}
FUNCTIONS = f"""
define internal void @fill(ptr %pair, {IMAGE} %t, {SAMPLER} %s) {{
    %second = getelementptr {PAIR}, ptr %pair, i32 0, i32 1
    store {IMAGE} %t, ptr %pair
    store {SAMPLER} %s, ptr %second
    ret void
}}
define internal {PAIR} @choose(i1 %b, i1 %c) {{
    {FOUR}
    {SELECTS}
    %half = insertvalue {PAIR} poison, {IMAGE} %t, 0
    %pair = insertvalue {PAIR} %half, {SAMPLER} %s, 1
    ret {PAIR} %pair
}}"""
AT = f"{IMAGE} %t, {SAMPLER} %s, <2 x float> %a"
INPUTS = ["<2 x float>", "i1", "i1"]
# The threads of each quad choose differently.
ROWS = [(*it, n % 3 == 0, n % 5 < 2) for n, it in enumerate(QUADS)]


def views(first: Sampler, second: Sampler) -> Views:
    dark, bright = plane(levels=2), plane(first=10000, levels=2)
    heaps: Views = {"resources[7]": dark, "resources[3]": bright, "samplers[7]": first, "samplers[3]": second}
    return {"t1": dark, "t2": bright, "s0": first, "s1": second, **heaps}


class Ways(Textured):
    def test_a_sample_with_a_level(self) -> None:
        def expect(u: float, v: float, is_bright: bool, is_linear: bool) -> Numbers:
            texel = ramp(0, 8 * u - 0.5, 8 * v - 0.5) if is_linear else nearest(0, u, v)
            return [it + 10000 * is_bright for it in texel]

        for name, way in WAYS.items():
            for model, stage in [(6, "compute"), (6, "library"), (0, "compute"), (3, "library")]:
                if name == "heaps" and model < 6:
                    continue
                with self.subTest(name, model=model, stage=stage):
                    body = f"{way}\n{FLOAT4} <- call {FLOAT4} @.samplelevel({AT}, float 0.0, {ZERO})"
                    target = dxil_target(model, stage=stage)
                    self.check(INPUTS, body, ROWS, views(POINT, LINEAR), expect, FUNCTIONS, target)

    def test_a_sample_with_derivatives(self) -> None:
        def expect(u: float, v: float, is_bright: bool, wraps: bool) -> Numbers:
            x = int(4 * u) + 3
            return [it + 10000 * is_bright for it in ramp(1, x % 4 if wraps else 3, int(4 * v))]

        for name, way in WAYS.items():
            with self.subTest(name):
                body = f"{way}\n{FLOAT4} <- call {FLOAT4} @.sample({AT}, <2 x i32> <i32 3, i32 0>)"
                self.check(INPUTS, body, ROWS, views(POINT, Sampler(wraps=True)), expect, FUNCTIONS)

    def test_every_sampler_that_may_reach_a_comparison_compares(self) -> None:
        def expect(u: float, v: float, is_bright: bool, is_reversed: bool) -> Numbers:
            return [(nearest(0, u, v)[0] + 10000 * is_bright > 70) != is_reversed]

        greater = Sampler(comparison=lambda reference, texel: reference >= texel)
        for name, way in WAYS.items():
            with self.subTest(name):
                body = f"{way}\nfloat <- call float @.samplecmplevelzero({AT}, float 70.0, {ZERO})"
                self.check(INPUTS, body, ROWS, views(LESS, greater), expect, FUNCTIONS)

    def test_a_bound_texture_or_one_from_the_heap(self) -> None:
        body = f"""{bind("%bound", IMAGE, 1)}
            {bind("%s", SAMPLER, 0)}
            %free = call {IMAGE} @.handlefromheap(i32 3)
            %t = select i1 %b, {IMAGE} %free, {IMAGE} %bound
            {FLOAT4} <- call {FLOAT4} @.samplelevel({AT}, float 0.0, {ZERO})"""
        self.check(
            INPUTS, body, ROWS, views(POINT, POINT), lambda u, v, b, _: [it + 10000 * b for it in nearest(0, u, v)]
        )

    def test_handles_that_change_places_in_a_loop(self) -> None:
        body = f"""{FOUR}
            br label %loop
            loop:
            %t = phi {IMAGE} [ %t0, %entry ], [ %other, %loop ]
            %other = phi {IMAGE} [ %t1, %entry ], [ %t, %loop ]
            %i = phi i32 [ 0, %entry ], [ %next, %loop ]
            %next = add i32 %i, 1
            %again = icmp ult i32 %i, %b
            br i1 %again, label %loop, label %done
            done:
            {FLOAT4} <- call {FLOAT4} @.sample({IMAGE} %t, {SAMPLER} %s0, <2 x float> %a, {ZERO})"""
        rows = [(*it, n % 5) for n, it in enumerate(QUADS)]

        def expect(u: float, v: float, turns: int) -> Numbers:
            return [it + 10000 * (turns % 2) for it in nearest(1, u, v)]

        self.check(["<2 x float>", "i32"], body, rows, views(POINT, POINT), expect)

    def test_a_pointer_to_a_texel_of_either_texture(self) -> None:
        handle, images = texture(writable=True), [plane(), plane(first=10000)]
        body = f"""{bind("%t0", handle, 1)}
            {bind("%t1", handle, 2)}
            %swapped = shufflevector <2 x i32> %a, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
            br i1 %b, label %second, label %first
            first:
            %p0 = call ptr @.getpointer({handle} %t0, <2 x i32> %a)
            br label %done
            second:
            %whole = call ptr @.getpointer({handle} %t1, <2 x i32> %swapped)
            %p1 = getelementptr inbounds float, ptr %whole, i32 2
            br label %done
            done:
            %p = phi ptr [ %p0, %first ], [ %p1, %second ]
            float <- load float, ptr %p
            store float -1.0, ptr %p"""
        rows, wanted = [(n % 8, n // 8, n % 3 == 0) for n in range(16)], [plane().texels, plane(first=10000).texels]

        def expect(x: int, y: int, b: bool) -> Numbers:
            return [10000 + ramp(0, y, x)[2] if b else ramp(0, x, y)[0]]

        self.check(["<2 x i32>", "i1"], body, rows, {"u1": images[0], "u2": images[1]}, expect)
        for x, y, b in rows:
            wanted[b][(0, y, x) if b else (0, x, y)][2 * b] = -1
        self.assertEqual([it.texels for it in images], wanted)


class Heaps(Textured):
    def test_every_class_of_resource(self) -> None:
        constants, out = 'target("dx.CBuffer", <{ i32, i32 }>)', texture(writable=True)
        body = f"""%index = call i32 @.nonuniformindex(i32 %b)
            %constants = call {constants} @.handlefromheap(i32 0)
            %place = call ptr addrspace(2) @.getpointer({constants} %constants, i32 4)
            %first = load i32, ptr addrspace(2) %place
            %chosen = add i32 %first, %index
            %counts = call {structured("i32")} @.handlefromheap(i32 %chosen)
            %count = call ptr @.getpointer({structured("i32")} %counts, i32 1)
            atomicrmw add ptr %count, i32 1 monotonic
            %image = call {out} @.handlefromheap(i32 1)
            %texel = call ptr @.getpointer({out} %image, <2 x i32> %a)
            store {FLOAT4} zeroinitializer, ptr %texel"""
        image, even, odd = plane(), words(0, 100), words(0, 200)
        heap: Views = {"resources[0]": words(0, 8), "resources[1]": image, "resources[8]": even, "resources[9]": odd}
        self.check(["<2 x i32>", "i32"], body, [(n % 8, n // 8, n < 5) for n in range(16)], heap, lambda *_: [])
        self.assertEqual([even, odd], [words(0, 111), words(0, 205)])
        self.assertEqual(image.texels, {at: [0] * 4 if at[2] < 2 else ramp(*at) for at in image.texels})


class Executor(Textured):
    """It notices the faults that the tests above are there to find."""

    def assert_fails(self, body: str, bound: dict[str, Texture | Sampler], message: str) -> None:
        with self.assertRaisesRegex(Failure, message):
            self.check(["<2 x float>", "i32"], body, [(*centres(1, 1), n % 2) for n in range(16)], bound, lambda *_: [])

    def test_an_index_that_is_not_marked(self) -> None:
        body = f"""%t = call {IMAGE} @.handlefrombinding(i32 0, i32 1, i32 2, i32 %b, ptr null)
            <2 x i32> <- call <2 x i32> @.getdimensions.xy({IMAGE} %t)"""
        self.assert_fails(body, {"t1": plane(), "t2": plane()}, "not marked")

    def test_a_sample_in_a_branch(self) -> None:
        body = f"""{bind("%t", IMAGE, 1)}
            {bind("%s", SAMPLER, 0)}
            %is.odd = trunc i32 %b to i1
            br i1 %is.odd, label %odd, label %done
            odd:
            {FLOAT4} <- call {FLOAT4} @.sample({AT}, {ZERO})
            br label %done
            done:"""
        self.assert_fails(body, {"t1": plane(), "s0": POINT}, "have parted")

    def test_a_sampler_of_the_wrong_kind(self) -> None:
        body = f"""{bind("%t", IMAGE, 1)}
            {bind("%s", SAMPLER, 0)}
            {FLOAT4} <- call {FLOAT4} @.sample({AT}, {ZERO})"""
        self.assert_fails(body, {"t1": plane(), "s0": LESS}, "does not compare")
