"""Runs a container. Groups go one after another, and the threads of a group take turns."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from .arithmetic import arithmetic_op
from .container import Program
from .resources import Bindings, Resources
from .tools import Failure
from .translate import BARRIER, Meeting, Thread, Translation
from .waves import wave_result

WAVE_SIZE = 8
SYNCHRONIZES = 1


def grid(size: Sequence[int]) -> Iterator[list[int]]:
    return (list(reversed(point)) for point in itertools.product(*map(range, reversed(size))))


def run_container(container: Path, bindings: Bindings, groups: Sequence[int] = (1, 1, 1)) -> None:
    """Changes the buffers in place."""
    program = Program(container)
    resources = Resources(program, bindings)
    code = Translation(program.text, lambda *op: resources.op(*op) or arithmetic_op(*op))
    lanes = program.least_wave_size or WAVE_SIZE
    for group in grid(groups):
        start, threads = code.start_group(), []
        for flat, local in enumerate(grid(program.threads)):
            whole = [g * size + at for g, size, at in zip(group, program.threads, local, strict=True)]
            threads.append(start({93: whole, 94: group, 95: local, 96: [flat], 111: [flat % lanes], 112: [lanes]}))
        try:
            run_group(threads, lanes)
        except ZeroDivisionError:
            raise Failure("the shader divides by zero") from None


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
        site, code, overload, _ = min(meetings.values())
        active = {lane: meeting[3] for lane, meeting in meetings.items() if meeting[0] == site}
        replies |= {wave * lanes + lane: wave_result(code, overload, active, lane) for lane in active}
    return replies
