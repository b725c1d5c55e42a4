"""Calls the exports of a library, as one thread of a shader that is linked with it would."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .dispatch import WAVE_SIZE, identity, load_code, run_group
from .program import Program
from .resources import Views
from .translate import NO_IMPORTS, Imports, Thread


class Library:
    """Static variables keep their values from call to call, until `start_thread`."""

    def __init__(self, container: Path, bindings: Views, imports: Imports = NO_IMPORTS) -> None:
        self.code = load_code(Program(container), bindings, imports)
        self.start_thread()

    @property
    def exports(self) -> set[str]:
        return set(self.code.exports)

    def start_thread(self) -> None:
        self.memory = self.code.groupshared() | self.code.statics()

    def call(self, name: str, *arguments: int | Sequence[int]) -> Any:
        """Numbers are bits, and a vector is a tuple. A list is an array, which a pointer reaches in place."""
        given = [(it, 0) if isinstance(it, list) else it for it in arguments]
        origin, results = [0, 0, 0], []

        def thread() -> Thread:
            first = identity(origin, origin, origin, 0, 0, WAVE_SIZE)
            results.append((yield from self.code.start(name, first, self.memory, *given)))
            return None

        run_group([thread()], WAVE_SIZE)
        return results[0]
