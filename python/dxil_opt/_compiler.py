"""The calls into the C library. cffi releases the GIL for each."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ._native import ffi, lib
from ._results import Outputs, Verified, take, text

Word = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview


def version() -> str:
    return text(lib.dxil_opt_version())


class Compiler:
    """Compiles what the dxil-opt command compiles, with its arguments and to its bytes, but writes no file.

    Any number of threads may use one at once. Each method raises Error if the command would refuse.
    With `child_process`, each call runs in a new process, so that a crash in LLVM is an Error too.
    """

    def __init__(self, *, child_process: bool = False) -> None:
        self._child_process = child_process
        self._raw = ffi.NULL
        if child_process:
            package = Path(__file__).absolute().parent
            [library] = (package / "_native").glob("*_native.*")
            command = strings([sys.executable, "-I", "-S", package / "_child.py", library])
            raw = lib.dxil_opt_compiler_in_child_process(command, len(command))
            self._raw = ffi.gc(raw, lib.dxil_opt_compiler_free)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pool of processes pickles the compiler whose method it is to call.
        return (rebuild, (self._child_process,))

    def compile(self, name: Word, source: str | Bytes, arguments: Iterable[Word] = ()) -> Outputs:
        """Compiles a source in memory. Messages call it `name`, whose extension tells its language.

        It lies in no folder, so included files are sought in the working folder and through -I.
        """
        data, words = copy(source.encode() if isinstance(source, str) else source), strings(arguments)
        return take(lib.dxil_opt_compile(self._raw, string(name), data, len(data), words, len(words)))

    def compile_file(self, path: Word, arguments: Iterable[Word] = ()) -> Outputs:
        """Compiles a file."""
        words = strings(arguments)
        return take(lib.dxil_opt_compile_file(self._raw, string(path), words, len(words)))

    def verify(self, container: Bytes) -> Verified:
        """Checks any compiler's container by the validator's rules. A wrong digest is an Error."""
        data, is_signed = copy(container), ffi.new("bool *")
        take(lib.dxil_opt_verify(self._raw, data, len(data), is_signed))
        return Verified(is_signed[0])

    def sign(self, container: Bytes) -> bytes:
        """Checks a container, and gives it with its digest."""
        data = copy(container)
        return take(lib.dxil_opt_sign(self._raw, data, len(data))).bytes

    def reflect(self, container: Bytes) -> dict[str, Any]:
        """Describes any compiler's container, as the JSON of --reflect does."""
        data = copy(container)
        return dict(json.loads(take(lib.dxil_opt_reflect(self._raw, data, len(data))).bytes))


def rebuild(child_process: bool) -> Compiler:
    return Compiler(child_process=child_process)


def copy(data: Bytes) -> bytes:
    """Without the GIL, another thread could change a buffer while the library reads it."""
    return memoryview(data).tobytes()


def string(word: Word) -> Any:
    encoded = os.fsencode(word)
    if b"\0" in encoded:
        raise ValueError(f"{word!r} has a NUL in it")
    return ffi.new("char[]", encoded)


def strings(words: Iterable[Word]) -> list[Any]:
    if isinstance(words, str):
        raise TypeError(f"the arguments must be a list of words, such as {words.split()!r}")
    return [string(word) for word in words]
