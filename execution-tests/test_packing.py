"""Signatures are packed as DXC packs them, so that a stage of ours links with one of its own."""

import shutil
import tempfile
import unittest
from pathlib import Path
from random import Random

from harness import Modules
from host.container import parts
from host.signatures import Element, Interface
from host.tools import Failure, run
from stages import DECLARATION, MODES, TYPES, stage

SYSTEM_VALUES = ["float4 SV_Position", "uint SV_RenderTargetArrayIndex", "uint SV_ViewportArrayIndex"]
GENERATED_VALUES = ["bool SV_IsFrontFace", "uint SV_PrimitiveID", "uint SV_SampleIndex"]
NATIVE_NAMES = {"short": "int16_t", "ushort": "uint16_t"}
MINIMUM_NAMES = {"short": "min16int", "ushort": "min16uint", "half": "min16float"}
SIGNATURES = 40


def random_signature(random: Random, is_for_pixels: bool) -> list[str]:
    def arbitrary(letter: str) -> str:
        type_ = random.choice(["float", "float", "float", "half", "uint", "int", "short", "bool"])
        mode = random.choice(["", "", *MODES]) if type_ in ("float", "half") else ""
        return f"{mode} {type_}{random.randint(1, 4)} {letter}{random.choice(['', '', '2', '[2]', '1[3]'])}".strip()

    elements = list(map(arbitrary, "ABCDEFGHIJKLMNOP"[: random.randint(1, 16)]))
    for index in range(random.choice([0, 0, 1, 2, 3])):
        elements.append(f"float{random.randint(1, 3)} SV_{random.choice(['Clip', 'Cull'])}Distance{index}")
    elements += [it for it in SYSTEM_VALUES + GENERATED_VALUES * is_for_pixels if random.random() < 0.5]
    random.shuffle(elements)
    return elements


def as_hlsl(elements: list[str], is_for_pixels: bool, names: dict[str, str]) -> str:
    fields = ""
    for number, declaration in enumerate(elements):
        found = DECLARATION.fullmatch(declaration)
        assert found
        mode, type_, columns, name, index, rows = found.groups("")
        fields += f"{mode} {names.get(type_, type_)}{columns} f{number}{rows and f'[{rows}]'} : {name}{index};\n"
    return f"struct S {{ {fields} }};\n" + ("void main(S s) {}" if is_for_pixels else "S main() { return (S)0; }")


def writing_zeros(elements: list[str]) -> str:
    scalars, lines = {"float": "float", "half": "half", "short": "i16"}, []
    for number, declaration in enumerate(elements):
        found = DECLARATION.fullmatch(declaration)
        assert found
        value = f"<{found[3] or 1} x {scalars.get(found[2], 'i32')}> zeroinitializer"
        lines += [f"out {number} {row} 0 {value}" for row in range(int(found[6] or 1))]
    return "\n".join(lines)


def placed(container: Path) -> list[Element]:
    """DXC's metadata has `bool` where its parts, and our metadata, have `uint`."""
    interface = Interface(container)
    elements = interface.inputs.elements + interface.outputs.elements
    return [it._replace(type=TYPES["uint"]) if it.type == TYPES["bool"] else it for it in elements]


@unittest.skipUnless(shutil.which("dxc"), "dxc is not on PATH, so no signature is compared with its own")
class BesideDxc(Modules):
    def check(self, elements: list[str], is_for_pixels: bool, is_native: bool) -> None:
        name, part, profile = ("pixel", "ISG1", "ps_6_6") if is_for_pixels else ("vertex", "OSG1", "vs_6_6")
        sides = (elements, [], "") if is_for_pixels else ([], elements, writing_zeros(elements))
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        hlsl, theirs = folder / "theirs.hlsl", folder / "theirs.dxil"
        hlsl.write_text(as_hlsl(elements, is_for_pixels, NATIVE_NAMES if is_native else MINIMUM_NAMES))
        try:
            run("dxc", "-T", profile, *["-enable-16bit-types"] * is_native, hlsl, "-Fo", theirs)
        except Failure:
            with self.assertRaisesRegex(Failure, "does not fit the signature"):
                self.compile(stage(name, *sides, 6, is_native))
            return
        ours = self.compile(stage(name, *sides, 6, is_native))
        self.assertEqual(parts(ours.read_bytes())[part], parts(theirs.read_bytes())[part])
        self.assertEqual(placed(ours), placed(theirs))

    def test_random_signatures(self) -> None:
        for seed in range(SIGNATURES):
            is_for_pixels, is_native = bool(seed & 1), bool(seed & 2)
            elements = random_signature(Random(seed), is_for_pixels)
            with self.subTest(elements, seed=seed):
                self.check(elements, is_for_pixels, is_native)
