"""Random first-class types, and values for them."""

from random import Random

from host.numbers import FORMATS
from shader import bits_of


def random_type(random: Random, others: list[str], depth: int = 3) -> str:
    """Its scalars are integers, floats and `others`."""
    match random.randrange(6 if depth else 3):
        case 0:
            return f"i{random.choice([1, 8, 16, 32, 64, random.randint(1, 31), random.randint(33, 200)])}"
        case 1:
            return random.choice([*FORMATS, *others])
        case 2:
            lane = random.choice([*FORMATS, *others, "i1", "i8", f"i{random.randint(2, 70)}"])
            return f"<{random.choice([1, 2, 3, 5, 7])} x {lane}>"
        case 3:
            return f"[{random.randint(1, 3)} x {random_type(random, others, depth - 1)}]"
    fields = ", ".join(random_type(random, others, depth - 1) for _ in range(random.randint(1, 4)))
    return random.choice(["{%s}", "<{%s}>"]) % fields


def random_bits(random: Random, scalar: str) -> int:
    """Half of the floats are NaNs, quiet or signalling, with a payload."""
    is_nan = scalar in FORMATS and random.random() < 0.5
    return random.getrandbits(bits_of(scalar)) | (FORMATS[scalar].infinity if is_nan else 0)
