"""Times whole processes, and counts the instructions in a container."""

import os
import re
import statistics
import struct
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: int


def run(commands: Sequence[Command]) -> Cost:
    """The time of all the commands in turn, and the most memory that any had."""
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment, peak, start = dict(os.environb), 0, time.perf_counter()
    for command in commands:
        _, status, usage = os.wait4(os.posix_spawnp(command[0], tuple(command), environment, file_actions=silence), 0)
        if status != 0:
            raise SystemExit(f"bench: this failed: {' '.join(map(str, command))}")
        peak = max(peak, usage.ru_maxrss * 1024)
    return Cost(time.perf_counter() - start, peak)


def compare(rounds: int, *jobs: Sequence[Command]) -> list[Cost]:
    """The median cost of each job. They take turns, so that a busy spell slows all alike."""
    results = [[run(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.bytes for cost in costs))
        for costs in zip(*results, strict=True)
    ]


def instructions(container: Path) -> int:
    data = container.read_bytes()
    (count,) = struct.unpack_from("<I", data, 28)
    part = next(at for at in struct.unpack_from(f"<{count}I", data, 32) if data.startswith(b"DXIL", at))
    offset, size = struct.unpack_from("<II", data, part + 24)
    bitcode = data[part + 16 + offset :][:size]
    dump = subprocess.run(["llvm-bcanalyzer-22", "-dump"], input=bitcode, check=True, capture_output=True)
    return len(re.findall(rb"<INST_", dump.stdout))
