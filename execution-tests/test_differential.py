"""A few random programs. `scripts/differential` runs more."""

from generate.programs import KINDS, random_program
from harness import Table


class Differential(Table):
    cases = (
        *(random_program(seed, optimize_first=seed % 2 == 1) for seed in range(8)),
        *(random_program(seed, False, [kind]) for seed, kind in enumerate(KINDS, 8)),
    )
