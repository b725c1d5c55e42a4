"""A few random programs. `scripts/differential` runs more."""

from generate.programs import random_program
from harness import Table


class Differential(Table):
    cases = tuple(random_program(seed, optimize_first=seed % 2 == 1) for seed in range(12))
