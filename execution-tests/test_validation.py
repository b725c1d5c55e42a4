"""Validation without `dxv` accepts a sound container, and no damaged one."""

import hashlib
import struct
from random import Random

from harness import Modules
from host.container import DIGEST, bitcode, parts
from host.digest import digest, md5_rounds
from host.tools import LLVM, ROOT, Failure, run
from host.validation import check_container

UNDOMINATED = "define i32 @f() {\n%a = add i32 %b, 1\n%b = add i32 %a, 1\nret i32 %b\n}"


def signed(container: bytes) -> bytes:
    rest = container[DIGEST.stop :]
    return container[: DIGEST.start] + digest(rest) + rest


def assemble(found: dict[str, bytes]) -> bytes:
    table, body = b"", b""
    for name, data in found.items():
        table += struct.pack("<I", 32 + 4 * len(found) + len(body))
        body += struct.pack("<4sI", name.encode(), len(data)) + data
    return signed(struct.pack("<4s16xHHII", b"DXBC", 1, 0, 32 + len(table + body), len(found)) + table + body)


class Validation(Modules):
    def setUp(self) -> None:
        self.file = self.compile((ROOT / "examples/square.ll").read_text())
        self.sound = self.file.read_bytes()

    def assert_invalid(self, container: bytes, message: str) -> None:
        self.file.write_bytes(container)
        with self.assertRaisesRegex(Failure, message):
            check_container(self.file)

    def with_bitcode(self, code: bytes) -> bytes:
        found = parts(self.sound)
        header = bytearray(found["DXIL"][:24])
        struct.pack_into("<I", header, 4, (24 + len(code)) // 4)
        struct.pack_into("<I", header, 20, len(code))
        return assemble(found | {"DXIL": bytes(header) + code, "HASH": bytes(4) + hashlib.md5(code).digest()})

    def test_the_rounds_are_those_of_md5(self) -> None:
        data = Random(0).randbytes(119)
        self.assertEqual(md5_rounds(data + b"\x80" + struct.pack("<Q", 8 * len(data))), hashlib.md5(data).digest())

    def test_any_changed_byte(self) -> None:
        for at in [*range(64), *range(64, len(self.sound), 97), len(self.sound) - 1]:
            with self.subTest(at):
                self.assert_invalid(self.sound[:at] + bytes([self.sound[at] ^ 4]) + self.sound[at + 1 :], "is invalid")

    def test_a_wrong_length(self) -> None:
        for length in (0, 31):
            self.assert_invalid(self.sound[:length], "cut short")
        self.assert_invalid(signed(self.sound[:-4]), "its header gives")
        self.assert_invalid(signed(self.sound + bytes(4)), "its header gives")

    def test_wrong_parts_under_a_right_digest(self) -> None:
        found = parts(self.sound)
        self.assertEqual(assemble(found), self.sound)
        for name in ("DXIL", "PSV0", "SFI0"):
            self.assert_invalid(assemble({key: found[key] for key in found if key != name}), f"no {name} part")
        self.assert_invalid(assemble(found | {"HASH": bytes(20)}), "HASH part")
        self.assert_invalid(assemble(found | {"DXIL": found["DXIL"][:-4]}), "does not fit")
        self.assert_invalid(assemble(found | {"DXIL": b"\x6f" + found["DXIL"][1:]}), "different versions")

    def test_wrong_bitcode_under_a_right_digest(self) -> None:
        code = bitcode(self.sound)
        self.assertEqual(self.with_bitcode(code), self.sound)
        self.assert_invalid(self.with_bitcode(code[: len(code) // 8 * 4]), "opt ended with status 1")
        source, other = self.file.with_suffix(".ll"), self.file.with_suffix(".bc")
        for text, message in ((UNDOMINATED, "does not dominate"), ("", "lacks !dx.version")):
            source.write_text(text)
            run(LLVM / "llvm-as", "-disable-verify", source, "-o", other)
            self.assert_invalid(self.with_bitcode(other.read_bytes()), message)

    def test_the_script(self) -> None:
        run(ROOT / "scripts/validate", self.file)
        self.file.write_bytes(self.sound[: DIGEST.start] + bytes(16) + self.sound[DIGEST.stop :])
        with self.assertRaisesRegex(Failure, "(?s)status 1.*its digest is wrong"):
            run(ROOT / "scripts/validate", self.file)
