"""Runs a container. Groups go one after another, and the threads of a group take turns."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from .arithmetic import arithmetic_op
from .program import Program
from .resources import Resources, Views
from .textures import texture_op
from .tools import Failure
from .translate import BARRIER, NO_IMPORTS, Identity, Imports, Meeting, Thread, Translation
from .waves import wave_result

WAVE_SIZE = 8
SYNCHRONIZES = 1


def grid(size: Sequence[int]) -> Iterator[list[int]]:
    return (list(reversed(point)) for point in itertools.product(*map(range, reversed(size))))


def load_code(program: Program, bindings: Views, imports: Imports) -> Translation:
    resources = Resources(program, bindings)
    return Translation(program.text, lambda *op: resources.op(*op) or texture_op(*op) or arithmetic_op(*op), imports)


def identity(whole: list[int], group: list[int], local: list[int], flat: int, lane: int, lanes: int) -> Identity:
    return {93: whole, 94: group, 95: local, 96: [flat], 111: [lane % lanes], 112: [lanes]}


def place_in_quads(local: list[int]) -> tuple[int, ...]:
    """With derivatives, each four lanes are a square of threads, or in a group of one row four neighbours."""
    x, y, z = local
    return z, y // 2, x // 2, y % 2, x % 2


def run_container(
    container: Path,
    bindings: Views,
    groups: Sequence[int] = (1, 1, 1),
    entry: str | None = None,
    imports: Imports = NO_IMPORTS,
) -> None:
    """Changes the resources in place. Only a library with several entry points needs `entry`."""
    program = Program(container)
    names = [name for name in program.entries if entry in (None, name)]
    if len(names) != 1:
        raise Failure(f"name one of the entry points {list(program.entries)}")
    size, least_wave_size = program.entries[names[0]]
    code, lanes = load_code(program, bindings, imports), least_wave_size or WAVE_SIZE
    members = list(enumerate(grid(size)))
    if code.takes_derivatives:
        members.sort(key=lambda member: place_in_quads(member[1]))
    for group in grid(groups):
        shared, threads = code.groupshared(), []
        for lane, (flat, local) in enumerate(members):
            whole = [g * count + at for g, count, at in zip(group, size, local, strict=True)]
            ids = identity(whole, group, local, flat, lane, lanes)
            threads.append(code.start(names[0], ids, shared | code.statics()))
        run_group(threads, lanes)


def run_group(threads: list[Thread], lanes: int) -> None:
    ready: dict[int, object] = dict.fromkeys(range(len(threads)))
    waiting: dict[int, Meeting] = {}
    while ready:
        turn, ready = ready, {}
        for index, reply in turn.items():
            try:
                meeting = threads[index].send(reply)
            except StopIteration:
                continue
            except ZeroDivisionError:
                raise Failure("the shader divides by zero") from None
            if meeting is None or (meeting[1] == BARRIER and not meeting[3][0] & SYNCHRONIZES):
                ready[index] = None
            else:
                waiting[index] = meeting
        if not ready:
            ready = meet(dict(sorted(waiting.items())), lanes)
            waiting = {index: meeting for index, meeting in waiting.items() if index not in ready}


def meet(waiting: dict[int, Meeting], lanes: int) -> dict[int, object]:
    """Answers the threads that can go on. Lanes that have parted go on from the earliest place first."""
    in_waves = {index: meeting for index, meeting in waiting.items() if meeting[1] != BARRIER}
    if not in_waves:
        if len({meeting[0] for meeting in waiting.values()}) > 1:
            raise Failure("the threads of a group wait at different barriers")
        return dict.fromkeys(waiting)
    replies: dict[int, object] = {}
    for wave, indices in itertools.groupby(in_waves, lambda index: index // lanes):
        meetings = {index % lanes: in_waves[index] for index in indices}
        site, code, overload, _ = min(meetings.values(), key=lambda meeting: meeting[0])
        active = {lane: meeting[3] for lane, meeting in meetings.items() if meeting[0] == site}
        replies |= {wave * lanes + lane: wave_result(code, overload, active, lane) for lane in active}
    return replies
