"""Builds vertex and pixel shaders around a few lines of IR."""

import re
from collections.abc import Sequence

from shader import dxil_target
from textured import expand

TYPES = {"bool": 1, "short": 2, "ushort": 3, "int": 4, "uint": 5, "half": 8, "float": 9}
MODES = ["", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid", "sample"]
KINDS = {
    "SV_VertexID": 1,
    "SV_InstanceID": 2,
    "SV_Position": 3,
    "SV_RenderTargetArrayIndex": 4,
    "SV_ViewportArrayIndex": 5,
    "SV_ClipDistance": 6,
    "SV_CullDistance": 7,
    "SV_PrimitiveID": 10,
    "SV_SampleIndex": 12,
    "SV_IsFrontFace": 13,
    "SV_Coverage": 14,
    "SV_Target": 16,
    "SV_Depth": 17,
    "SV_StencilRef": 20,
}
# As in HLSL, with the semantic in place of the name: `noperspective float2 TEXCOORD1[3]`.
DECLARATION = re.compile(r"(?:(.*) )?([a-z]+)(\d?) (\D+)(\d*)(?:\[(\d+)\])?")


def node(number: int, declaration: str) -> str:
    found = DECLARATION.fullmatch(declaration)
    assert found, declaration
    mode, type_, columns, name, first, rows = found.groups("")
    indices = ", ".join(f"i32 {int(first or 0) + row}" for row in range(int(rows or 1)))
    head = f'i32 {number}, !"{name}", i32 {TYPES[type_]}, i32 {KINDS.get(name, 0)}, !{{{indices}}}'
    return f"!{{{head}, i32 {MODES.index(mode)}, i32 {rows or 1}, i8 {columns or 1}, i32 -1, i8 -1, i8 0, i8 0, i32 0}}"


def stage(
    name: str, inputs: Sequence[str], outputs: Sequence[str], body: str, model: int = 0, native_16_bit: bool = False
) -> str:
    """In the body, `in TYPE ID ROW COLUMN` reads an input, and `out ID ROW COLUMN TYPE VALUE` writes an output."""
    load = r"call \1 @llvm.dx.load.input(i32 \2, i32 \3, i8 \4, i32 poison)"
    body = re.sub(r"\bin (<.*?>|\w+) (\d+) (\S+) (\d)$", load, expand(body), flags=re.M)
    body = re.sub(r"\bout (\d+) (\S+) (\d) (.*)", r"call void @llvm.dx.store.output(i32 \1, i32 \2, i8 \3, \4)", body)
    lists = [f"!{{{', '.join(node(*it) for it in enumerate(side))}}}" if side else "null" for side in (inputs, outputs)]
    return f"""{dxil_target(model, native_16_bit, stage=name)}
define void @main() "hlsl.shader"="{name}" {{
entry:
    {body}
    ret void
}}
!dx.semantic.signatures = !{{!1}}
!1 = !{{ptr @main, {", ".join(lists)}}}
"""
