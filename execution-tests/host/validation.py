"""Checks a container, with code that the compiler does not share."""

import hashlib
import shutil
from pathlib import Path

from .container import DIGEST, bitcode, fields, parts, require
from .digest import digest
from .program import Program
from .tools import DXIL_OPT, run

STAGES = {"ps": 0, "vs": 1, "gs": 2, "hs": 3, "ds": 4, "cs": 5, "lib": 6, "ms": 13, "as": 14}


def check_container(container: Path) -> None:
    data = container.read_bytes()
    found, code = parts(data), bitcode(data)
    require(data[DIGEST] == digest(data[DIGEST.stop :]), "its digest is wrong")
    if "HASH" in found:
        require(found["HASH"] == bytes(4) + hashlib.md5(code).digest(), "its HASH part is not that of its bitcode")
    program = Program(container)
    stage, major, minor = program.metadata("!dx.shaderModel")[0]
    dxil_major, dxil_minor = program.metadata("!dx.version")[0]
    wanted = (STAGES[stage] << 16 | major << 4 | minor, dxil_major << 8 | dxil_minor)
    versions = fields("<I8xI", found["DXIL"], 0, "the program's header")
    require(versions == wanted, "the program's header and its metadata name different versions")
    for name in ("SFI0", *(["RDAT"] if stage == "lib" else ["ISG1", "OSG1", "PSV0"])):
        require(name in found, f"it has no {name} part")


def validate(container: Path) -> None:
    """Microsoft's validator has the last word, if it is installed."""
    check_container(container)
    if validator := shutil.which("dxv"):
        run(validator, container)


def compile_shader(source: Path, *options: str) -> Path:
    """Gives a validated container beside the source."""
    container = source.with_suffix(".dxil")
    run(DXIL_OPT, source, *options, "-o", container)
    validate(container)
    return container
