"""Loads, stores, atomics and sizes, for every shape of texture and every type of element."""

import itertools
import struct

from host.images import Shape, Texture
from shader import bind, dxil_target
from textured import FLOAT4, Numbers, Textured, constant, plane, ramp, texture, vector

SIZES: dict[Shape, tuple[int, ...]] = {
    Shape.LINE: (16,),
    Shape.LINES: (8, 3),
    Shape.PLANE: (8, 4),
    Shape.PLANES: (8, 4, 3),
    Shape.VOLUME: (8, 4, 6),
}
MULTISAMPLED: dict[Shape, tuple[int, ...]] = {Shape.MULTISAMPLED: (5, 3), Shape.MULTISAMPLED_PLANES: (5, 3, 2)}
SQUARE = [(x, y) for x in range(4) for y in range(4)]
ZERO = "<2 x i32> zeroinitializer"


def places(size: Numbers) -> list[tuple[int, ...]]:
    """Sixteen different ones, from all over a texture."""
    every = list(itertools.product(*(range(int(it)) for it in size)))
    return [every[n * len(every) // 16] for n in range(16)]


class Shapes(Textured):
    def test_loads(self) -> None:
        for shape, size in SIZES.items():
            with self.subTest(shape):
                self.check_loads(shape, size)

    def check_loads(self, shape: Shape, size: tuple[int, ...]) -> None:
        handle, at, offset = texture(shape=shape), vector(len(size), "i32"), [1, -1, 2][: shape.axes]
        image = Texture(shape, size, ramp, levels=2)
        body = f"""{bind("%t", handle, 1)}
            %texel = call ptr @.getpointer({handle} %t, {at} %a)
            {FLOAT4} <- load {FLOAT4}, ptr %texel
            {FLOAT4} <- call {FLOAT4} @.load.level({handle} %t, {at} %a, i32 %b, {constant("i32", offset)})"""

        def expect(*row: int) -> Numbers:
            *place, level = row
            moved = [a + b for a, b in itertools.zip_longest(place, offset, fillvalue=0)]
            ends = [n >> level if axis < shape.axes else n for axis, n in enumerate(size)]
            is_inside = all(0 <= it < end for it, end in zip(moved, ends, strict=True))
            return ramp(0, *place) + (ramp(level, *moved) if is_inside else [0] * 4)

        self.check([at, "i32"], body, [(*it, level) for it in places(size) for level in (0, 1)], {"t1": image}, expect)

    def test_stores(self) -> None:
        for (shape, size), by_pointer in itertools.product(SIZES.items(), (False, True)):
            with self.subTest(shape, by_pointer=by_pointer):
                handle, at = texture(shape=shape, writable=True), vector(len(size), "i32")
                image, rows = Texture(shape, size, ramp), places(size)
                store = f"call void @.store.texture({handle} %t, {at} %a, {FLOAT4} %new)"
                if by_pointer:
                    store = f"%p = call ptr @.getpointer({handle} %t, {at} %a)\nstore {FLOAT4} %new, ptr %p"
                body = f"""{bind("%t", handle, 1)}
                    %old = call {FLOAT4} @.load.level({handle} %t, {at} %a, i32 0, {constant("i32", [0] * shape.axes)})
                    %new = fsub {FLOAT4} splat (float -1.0), %old
                    {store}
                    {FLOAT4} <- %old"""
                self.check([at], body, rows, {"u1": image}, lambda *place: ramp(0, *place))
                for place, texel in image.texels.items():
                    self.assertEqual(texel, [-1 - it if place[1:] in rows else it for it in ramp(*place)])

    def test_multisampled_loads(self) -> None:
        for shape, size in MULTISAMPLED.items():
            with self.subTest(shape):
                handle, at = texture(shape=shape), vector(len(size), "i32")
                body = f"""{bind("%t", handle, 1)}
                    {FLOAT4} <- call {FLOAT4} @.load.ms({handle} %t, {at} %a, i32 %b, <2 x i32> <i32 1, i32 0>)
                    %texel = call ptr @.getpointer({handle} %t, {at} %a)
                    {FLOAT4} <- load {FLOAT4}, ptr %texel"""
                rows = [(*it, n % 4) for n, it in enumerate(places([4, *size[1:]]))]
                views = {"t1": Texture(shape, size, ramp, levels=4)}
                self.check(
                    [at, "i32"],
                    body,
                    rows,
                    views,
                    lambda x, *rest: ramp(rest[-1], x + 1, *rest[:-1]) + ramp(0, x, *rest[:-1]),
                )

    def test_a_store_to_a_multisampled_texture_writes_its_first_sample(self) -> None:
        handle = texture(shape=Shape.MULTISAMPLED, writable=True)
        image = Texture(Shape.MULTISAMPLED, (4, 4), ramp, levels=2)
        body = f"""{bind("%t", handle, 1)}
            %second = call {FLOAT4} @.load.ms({handle} %t, <2 x i32> %a, i32 1, {ZERO})
            %texel = call ptr @.getpointer({handle} %t, <2 x i32> %a)
            store {FLOAT4} %second, ptr %texel"""
        self.check(["<2 x i32>"], body, SQUARE, {"u1": image}, lambda *_: [], target=dxil_target(7))
        self.assertEqual(image.texels, {(sample, *it): ramp(1, *it) for sample in (0, 1) for it in SQUARE})

    def test_sizes(self) -> None:
        table: list[tuple[Shape, tuple[int, ...], dict[str, Numbers]]] = [
            (Shape.LINE, (16,), {"x": [16], "levels.x": [8, 3]}),
            (Shape.LINES, (16, 5), {"xy": [16, 5], "levels.xy": [8, 5, 3]}),
            (Shape.PLANE, (8, 4), {"x": [8], "xy": [8, 4], "levels.xy": [4, 2, 3]}),
            (Shape.PLANES, (8, 4, 5), {"xy": [8, 4], "xyz": [8, 4, 5], "levels.xyz": [4, 2, 5, 3]}),
            (Shape.VOLUME, (8, 4, 6), {"xyz": [8, 4, 6], "levels.xyz": [4, 2, 3, 3]}),
            (Shape.CUBE, (4, 4, 6), {"xy": [4, 4], "levels.xy": [2, 2, 3]}),
            (Shape.CUBES, (4, 4, 12), {"xyz": [4, 4, 2], "levels.xyz": [2, 2, 2, 3]}),
            (Shape.MULTISAMPLED, (5, 7), {"xy": [5, 7], "ms.xy": [5, 7, 3]}),
            (Shape.MULTISAMPLED_PLANES, (5, 7, 2), {"xyz": [5, 7, 2], "ms.xyz": [5, 7, 2, 3]}),
        ]
        for shape, size, answers in table:
            with self.subTest(shape):
                handle = texture(shape=shape)
                body = bind("%t", handle, 1)
                for name, sizes in answers.items():
                    result, level = vector(len(sizes), "i32"), ", i32 %a" * ("levels" in name)
                    body += f"\n{result} <- call {result} @.getdimensions.{name}({handle} %t{level})"
                wanted = {1: [it for sizes in answers.values() for it in sizes]}
                self.check(["i32"], body, [[1]], {"t1": Texture(shape, size, ramp, levels=3)}, wanted.__getitem__)

    def test_atomics(self) -> None:
        for shape, size in SIZES.items():
            with self.subTest(shape):
                handle, at = texture("i32", shape, writable=True), vector(len(size), "i32")
                image, rows = Texture(shape, size, lambda *_: [5], format_="uint"), places(size)[::4]
                body = f"""{bind("%t", handle, 1)}
                    %texel = call ptr @.getpointer({handle} %t, {at} %a)
                    cmpxchg ptr %texel, i32 5, i32 100 monotonic monotonic
                    atomicrmw add ptr %texel, i32 1 monotonic"""
                self.check([at], body, rows, {"u1": image}, lambda *_: [])
                self.assertEqual(image.texels, {it: [104 if it[1:] in rows else 5] for it in image.texels})


class Elements(Textured):
    def check_update(self, element: str, image: Texture, update: str, expect: Numbers, **more: str) -> None:
        """Every texel gives `expect`, and is replaced by the `%new` that `update` makes of `%old`."""
        handle = texture(element, writable=True, is_signed=image.format == "sint")
        body = f"""{bind("%t", handle, 1)}
            %texel = call ptr @.getpointer({handle} %t, <2 x i32> %a)
            %old = load {element}, ptr %texel
            %new = {update}
            store {element} %new, ptr %texel
            {element} <- %old"""
        self.check(["<2 x i32>"], body, SQUARE, {"u1": image}, lambda *_: expect, **more)

    def test_sixteen_bits(self) -> None:
        table: list[tuple[str, str, Numbers, str, Numbers, Numbers]] = [
            (
                "<3 x half>",
                "float",
                [1.5, -2, 2048],
                "fadd {} %old, splat (half 1.0)",
                [1.5, -2, 2048],
                [2.5, -1, 2048],
            ),
            ("<2 x i16>", "sint", [-7, 32767], "add {} %old, splat (i16 1)", [-7, 32767], [-6, -32768]),
            ("<2 x i16>", "uint", [65535, 40000], "add {} %old, splat (i16 1)", [-1, -25536], [0, 40001]),
        ]
        targets = [dxil_target(0), dxil_target(6), dxil_target(6, native_16_bit=True)]
        for (element, format_, old, update, loaded, new), target in itertools.product(table, targets):
            with self.subTest(element, format=format_, target=target):
                image = Texture(Shape.PLANE, (4, 4), lambda *_, old=old: list(old), format_=format_)
                self.check_update(element, image, update.format(element), loaded, target=target)
                self.assertEqual(list(image.texels.values()), [new] * 16)

    def test_sixty_four_bits(self) -> None:
        def as_words(code: str, values: Numbers) -> list[float]:
            return list(struct.unpack(f"<{2 * len(values)}I", struct.pack(f"<{len(values)}{code}", *values)))

        table: list[tuple[str, str, Numbers, str, Numbers]] = [
            ("double", "d", [0.1], "fadd double %old, 1.0", [1.1]),
            ("<2 x double>", "d", [0.1, -1e300], "fneg <2 x double> %old", [-0.1, 1e300]),
            ("i64", "q", [2**32 - 1], "add i64 %old, 1", [2**32]),
            ("<2 x i64>", "q", [-1, 3 << 40], "add <2 x i64> %old, splat (i64 2)", [1, (3 << 40) + 2]),
        ]
        for element, code, old, update, new in table:
            with self.subTest(element):
                words = as_words(code, old)
                image = Texture(Shape.PLANE, (4, 4), lambda *_, words=words: words, format_="uint")
                self.check_update(element, image, update, old)
                self.assertEqual(list(image.texels.values()), [as_words(code, new)] * 16)

    def test_a_normalized_texel_is_read_again_after_a_store(self) -> None:
        handle = texture("<2 x float>", writable=True)
        body = f"""%t = call {handle} @.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
            %texel = call ptr @.getpointer({handle} %t, <2 x i32> %a)
            store <2 x float> <float -3.0, float 7.0>, ptr %texel
            <2 x float> <- load <2 x float>, ptr %texel"""
        for keyword, wanted in (("UNorm", [0, 1]), ("SNorm", [-1, 1])):
            with self.subTest(keyword):
                outside = f"""@name = private constant [6 x i8] c"Image\\00"
                    !llvm.module.flags = !{{!0}}
                    !0 = !{{i32 1, !"dxil.{keyword}.Image", i32 1}}"""
                image = Texture(Shape.PLANE, (4, 4), lambda *_: [0.5, 0.5], format_=keyword.lower())
                self.check(["<2 x i32>"], body, SQUARE, {"u1": image}, lambda *_, it=wanted: it, outside)

    def test_a_store_of_one_lane_keeps_the_others(self) -> None:
        handle, image = texture(writable=True), plane()
        body = f"""{bind("%t", handle, 1)}
            %texel = call ptr @.getpointer({handle} %t, <2 x i32> %a)
            %chosen = getelementptr inbounds float, ptr %texel, i32 %b
            float <- load float, ptr %chosen
            store float -1.0, ptr %chosen
            %last = getelementptr inbounds i8, ptr %texel, i32 12
            store i32 0, ptr %last"""
        rows = [(x, y, (x + y) % 3) for x, y in SQUARE]
        self.check(["<2 x i32>", "i32"], body, rows, {"u1": image}, lambda x, y, lane: [ramp(0, x, y)[lane]])
        wanted = plane().texels
        for x, y, lane in rows:
            wanted[0, x, y][lane], wanted[0, x, y][3] = -1, 0
        self.assertEqual(image.texels, wanted)

    def test_a_store_of_one_narrow_or_wide_lane(self) -> None:
        table: list[tuple[str, str, Numbers, Numbers]] = [
            ("<4 x i16>", "i16 -2", [1, 2, 3, 4], [1, 65534, 3, 4]),
            ("<2 x i64>", "i64 -2", [1, 2, 3, 4], [1, 2, 2**32 - 2, 2**32 - 1]),
        ]
        for element, value, old, new in table:
            with self.subTest(element):
                handle = texture(element, writable=True)
                image = Texture(Shape.PLANE, (4, 4), lambda *_, old=old: list(old), format_="uint")
                body = f"""{bind("%t", handle, 1)}
                    %texel = call ptr @.getpointer({handle} %t, <2 x i32> %a)
                    %second = getelementptr inbounds {element}, ptr %texel, i32 0, i32 1
                    store {value}, ptr %second"""
                self.check(["<2 x i32>"], body, SQUARE, {"u1": image}, lambda *_: [])
                self.assertEqual(list(image.texels.values()), [new] * 16)

    def test_a_texel_is_copied_as_memory(self) -> None:
        source, target, image = texture(), texture(writable=True), plane(first=-500)
        body = f"""{bind("%s", source, 1)}
            {bind("%t", target, 1)}
            %from = call ptr @.getpointer({source} %s, <2 x i32> %a)
            %to = call ptr @.getpointer({target} %t, <2 x i32> %a)
            call void @llvm.memcpy(ptr %to, ptr %from, i32 16, i1 false)"""
        self.check(["<2 x i32>"], body, SQUARE, {"t1": plane(), "u1": image}, lambda *_: [])
        self.assertEqual([image.texels[0, *it] for it in SQUARE], [ramp(0, *it) for it in SQUARE])
