"""Random conversions to `half`, which must round to nearest even."""

from host.numbers import DOUBLE

from .statements import Program


def add_halves(program: Program) -> None:
    random = program.random

    def from_float() -> None:
        type_, bits = random.choice([("float", 32), ("float", 32), ("double", 64)])
        # Random bits would mostly give zero or an infinity.
        whole = program.emit(type_, f"sitofp {program.pick(f'i{bits}')} to {type_}")
        scaled = program.emit(type_, f"fmul {whole}, {DOUBLE.encode(2.0 ** (random.randint(-20, 18) - bits)):#x}")
        program.keep(program.emit("half", f"fptrunc {scaled} to half"))

    def from_integer() -> None:
        value = program.pick(random.choice(["i13", "i16", "i17", "i32"]))
        program.keep(program.emit("half", f"{random.choice('su')}itofp {value} to half"))

    program.actions += [from_float, from_integer] * 2
