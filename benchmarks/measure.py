"""Measures whole processes, and counts the instructions in a container."""

import os
import re
import statistics
import struct
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]


def run(commands: Sequence[Command]) -> float:
    """The seconds that all the commands take in turn."""
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment, start = dict(os.environb), time.perf_counter()
    for command in commands:
        if os.waitpid(os.posix_spawnp(command[0], tuple(command), environment, file_actions=silence), 0)[1] != 0:
            raise SystemExit(f"bench: this failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start


def compare(rounds: int, *jobs: Sequence[Command]) -> list[float]:
    """The median time of each job. They take turns, so that a busy spell slows all alike."""
    results = [[run(job) for job in jobs] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*results, strict=True)]


def peak_bytes(command: Command) -> int:
    """Through GNU time, since a child of this process would start out with its peak."""
    run([["time", "--format=%M", "--output=peak", *command]])
    return int(Path("peak").read_text()) * 1024


def instructions(container: Path) -> int:
    data = container.read_bytes()
    (count,) = struct.unpack_from("<I", data, 28)
    part = next(at for at in struct.unpack_from(f"<{count}I", data, 32) if data.startswith(b"DXIL", at))
    offset, size = struct.unpack_from("<II", data, part + 24)
    bitcode = data[part + 16 + offset :][:size]
    dump = subprocess.run(["llvm-bcanalyzer-22", "-dump"], input=bitcode, check=True, capture_output=True)
    return len(re.findall(rb"<INST_", dump.stdout))
