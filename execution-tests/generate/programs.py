"""Random programs, free of poison and undefined behaviour."""

from collections.abc import Callable, Sequence
from random import Random

from harness import Case
from shader import GROUP_SIZE, LAYOUT, LAYOUT_64, dxil_target

from .buffers import add_elements, add_handles, add_lanes, add_volatile
from .calls import add_calls, add_constructors
from .halves import add_halves
from .statements import Program
from .wrapping import add_wrapping

# Each sets up what it needs, and adds its statements to those that the program chooses from.
KINDS: dict[str, Callable[[Program], None]] = {
    "elements": add_elements,
    "wrapping": add_wrapping,
    "calls": add_calls,
    "constructors": add_constructors,
    "volatile": add_volatile,
    "lanes": add_lanes,
    "handles": add_handles,
    "halves": add_halves,
}


def random_program(seed: int, optimize_first: bool, kinds: Sequence[str] | None = None) -> Case:
    random = Random(seed)
    if kinds is None:
        kinds = random.sample(list(KINDS), random.randint(0, 3))
    pointer_bits, model = random.choice([32, 64]), random.choice([0, 2, 6, 6])
    is_native = model >= 2 and random.random() < (0.9 if "halves" in kinds else 0.4)
    program = Program(random, optimize_first, pointer_bits)
    for kind in kinds:
        KINDS[kind](program)
    program.statements(random.randint(10, 30))
    for region in program.regions:
        # The harness compares the buffers, which hold the regions that are longer.
        bits = 8 * min(region.size, 48)
        program.lines.append(f"i{bits} <- load i{bits}, {region.pointer}, align {region.align}")
    for ending in program.endings:
        ending()
    return Case(
        " ".join([f"seed {seed}", *kinds]) + " optimized" * optimize_first,
        [*program.integers, "i32"],
        "\n".join(program.lines),
        "\n".join(program.outside),
        most_rows=GROUP_SIZE,
        buffers=program.buffers,
        inspect=program.inspect,
        target=dxil_target(model, is_native, LAYOUT if pointer_bits == 32 else LAYOUT_64),
        optimize_first=optimize_first,
    )
