"""The values at which arithmetic goes wrong, as bits."""

import itertools
import math
from collections.abc import Sequence
from random import Random

from host.numbers import FORMATS, mask
from shader import bits_of

Row = Sequence[int]


def integer_edges(bits: int) -> list[int]:
    top = 1 << bits - 1
    values = [0, 1, 2, 7, -1, -2, top, top - 1, top + 1, bits, 1 << bits // 2, mask(32), 1 << 63, mask(64)]
    return [value & mask(bits) for value in values]


def float_edges(type_: str) -> list[int]:
    form = FORMATS[type_]
    whole = 2.0**form.fraction
    sizes = [form.encode(x) for x in (0.0, 0.5, 1.0, 1.5, 2.5, whole - 0.5, whole + 1, 2.0**31, math.inf)]
    sizes += [form.encode(0.5) - 1, 1 << form.fraction, form.infinity - 1, form.nan]
    # Hardware may flush the denormals of `float`, in which we also compute `bfloat`.
    sizes += [1, mask(form.fraction)] if type_ in ("half", "double") else []
    return [size | sign for size in sizes for sign in (0, form.sign)]


def random_value(random: Random, type_: str) -> int:
    if form := FORMATS.get(type_):
        return form.encode(random.uniform(-2, 2) * 2.0 ** random.randint(-8, 12))
    return random.getrandbits(bits_of(type_))


def edge_rows(types: Sequence[str], most: int, random: Random) -> list[Row]:
    """Every combination of edge values and a few random ones, or a sample of them."""
    columns = []
    for type_ in types:
        edges = float_edges(type_) if type_ in FORMATS else integer_edges(bits_of(type_))
        others = [random_value(random, type_) for _ in range(4 if len(types) == 2 else 16)]
        columns.append(list(dict.fromkeys(edges + others)))
    if math.prod(map(len, columns)) <= most:
        return list(itertools.product(*columns))
    return [[random.choice(column) for column in columns] for _ in range(most)]


def random_rows(types: Sequence[str], count: int = 32) -> list[Row]:
    random = Random(0)
    return [[random_value(random, type_) for type_ in types] for _ in range(count)]


def float_rows(type_: str, *columns: Sequence[float]) -> list[Row]:
    return [[FORMATS[type_].encode(float(x)) for x in row] for row in itertools.product(*columns)]
