"""Takes a container apart, and fails where a size or an offset does not hold."""

import struct
from typing import Any

from .tools import Failure

# The digest covers everything after itself.
DIGEST = slice(4, 20)
HEADER_BYTES, PROGRAM_HEADER_BYTES = 32, 24


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Failure(f"the container is invalid: {fault}")


def fields(layout: str, data: bytes, at: int, what: str) -> tuple[Any, ...]:
    require(at + struct.calcsize(layout) <= len(data), f"{what} is cut short")
    return struct.unpack_from(layout, data, at)


def parts(container: bytes) -> dict[str, bytes]:
    magic, major, minor, size, count = fields("<4s16xHHII", container, 0, "the header")
    require((magic, major, minor) == (b"DXBC", 1, 0), "it does not start as one of version 1.0")
    require(size == len(container), f"its header gives {size} bytes, not {len(container)}")
    found, end = {}, HEADER_BYTES + 4 * count
    for start in fields(f"<{count}I", container, HEADER_BYTES, "the table of parts"):
        require(start == end, f"a part starts at {start}, not at {end}")
        code, size = fields("<4sI", container, start, "a part's header")
        name, end = code.decode("latin-1"), start + 8 + size
        require(end <= len(container) and size % 4 == 0, f"its {name} part cannot have {size} bytes")
        require(name not in found, f"it has two {name} parts")
        found[name] = container[start + 8 : end]
    require(end == len(container), "bytes follow its last part")
    require("DXIL" in found, "it has no DXIL part")
    return found


def bitcode(container: bytes) -> bytes:
    program = parts(container)["DXIL"]
    words, magic, offset, size = fields("<4xI4s4xII", program, 0, "the program's header")
    require(magic == b"DXIL" and 4 * words == len(program), "the program's header does not fit its part")
    start = 8 + offset
    require(PROGRAM_HEADER_BYTES <= start <= len(program) - size, "the bitcode lies outside its part")
    require(program.startswith(b"BC\xc0\xde", start), "the program is not bitcode")
    return program[start : start + size]
