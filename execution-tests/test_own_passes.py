"""A container goes through stock `opt` with a plugin of someone's own, by the commands of the manual."""

import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from harness import words
from host.container import parts
from host.dispatch import run_container
from host.program import Program
from host.tools import DXIL_OPT, LLVM, ROOT, run
from host.validation import compile_shader, validate
from test_examples import packed

COUNTER = "u0,space1000"


class RoundTrip(unittest.TestCase):
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples", cls.folder / "examples")
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/own-passes.md").read_text(), re.S)
        start = f'cd {shlex.quote(str(cls.folder))}\nPATH={shlex.quote(str(Path(DXIL_OPT).resolve().parent))}:"$PATH"\n'
        run("sh", "-ec", start + "".join(blocks))

    def through_opt(self, container: Path, passes: str = "counter") -> Path:
        text, changed = container.with_suffix(".text"), container.with_name("changed.bc")
        run(DXIL_OPT, "-S", container, "-o", text)
        run(LLVM / "opt", f"-load-pass-plugin={self.folder / 'counter.so'}", f"-passes={passes}", text, "-o", changed)
        return compile_shader(changed)

    def test_the_commands_of_the_manual(self) -> None:
        for name in ("counted.dxil", "optimized.dxil"):
            validate(self.folder / name)
            values, counter = packed("f", list(range(128))), words(1000)
            run_container(self.folder / name, {"u0": values, COUNTER: counter}, (2, 1, 1))
            self.assertEqual((values, counter), (packed("f", [x * x for x in range(128)]), words(1128)))

    def test_every_kind_of_handle(self) -> None:
        for profile in ("cs_6_0", "cs_6_6", "cs_6_9", "lib_6_3", "lib_6_6"):
            with self.subTest(profile):
                container = compile_shader(self.folder / "examples/front-ends/groupshared.ll", "-T", profile)
                values, counter = words(*range(64)), words(0)
                run_container(self.through_opt(container, "counter,default<O2>"), {"u0": values, COUNTER: counter})
                self.assertEqual((values, counter), (words(*reversed(range(64))), words(64)))

    def test_every_stage_keeps_its_signatures(self) -> None:
        for name in ("vertex", "hull", "domain", "geometry", "pixel", "amplification", "mesh", "rays"):
            with self.subTest(name):
                container = compile_shader(self.folder / f"examples/front-ends/{name}.ll")
                counted = self.through_opt(container)
                before, after = (parts(it.read_bytes()) for it in (container, counted))
                for part in ("ISG1", "OSG1", "PSG1"):
                    self.assertEqual(before.get(part), after.get(part))
                program = Program(counted)
                self.assertIn(["Counter", 1000, 0, 1], [record[2:6] for record in program.resources[1] or []])
                self.assertEqual(program.text.count("call i32 @dx.op.atomicBinOp"), 3 if name == "rays" else 1)

    def test_a_root_signature_gets_the_counter(self) -> None:
        for version in (1, 2):
            with self.subTest(version=version):
                source = self.folder / "rooted.ll"
                root = f'!{{ptr @main, !{{!{{!"RootUAV", i32 0, i32 0, i32 0, i32 2}}}}, i32 {version}}}'
                source.write_text(
                    f"{(ROOT / 'examples/square.ll').read_text()}!dx.rootsignatures = !{{!0}}\n!0 = {root}"
                )
                found = parts(self.through_opt(compile_shader(source)).read_bytes())["RTS0"]
                # The part begins with its version and the number of its parameters.
                self.assertEqual(found[:8], words(version, 2).data)

    def test_an_implicit_binding_takes_a_register_that_the_container_left_free(self) -> None:
        handle = 'target("dx.RawBuffer", i32, 1, 0)'
        added = f"""
            %new = call {handle} @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr null)
            %word = call ptr @llvm.dx.resource.getpointer({handle} %new, i32 0)
            atomicrmw add ptr %word, i32 1 monotonic
            ret void"""
        for profile in ("cs_6_0", "cs_6_6", "lib_6_3"):
            with self.subTest(profile):
                container = compile_shader(self.folder / "examples/square.ll", "-T", profile)
                edited = self.folder / "edited.ll"
                edited.write_text(run(DXIL_OPT, "-S", container).replace("ret void", added))
                values, counter = packed("f", [3] * 64), words(0)
                run_container(compile_shader(edited), {"u0": values, "u1": counter})
                self.assertEqual((values, counter), (packed("f", [9] * 64), words(64)))
