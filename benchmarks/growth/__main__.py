"""Prints what ten times the input costs, for each shape. Run it as `python3 -m growth` in `benchmarks/`."""

import argparse
import os
from pathlib import Path

from .ratios import SHAPES, SIZE, measure, table, worst

RELEASE = Path(__file__).resolve().parents[2] / "target/release/dxil-opt"

parser = argparse.ArgumentParser(prog="growth", description=__doc__)
parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"some of: {', '.join(SHAPES)}")
parser.add_argument("--size", type=int, default=SIZE, help="the count in the larger input (%(default)s)")
parser.add_argument("--print", action="store_true", help="only print the larger input")
options = parser.parse_args()
if unknown := [name for name in options.shapes if name not in SHAPES]:
    parser.error(f"there is no shape `{unknown[0]}`")
if options.print:
    for name in options.shapes:
        print(SHAPES[name].write(options.size))
else:
    program = os.environ.get("DXIL_OPT", str(RELEASE))
    rows = [measure(program, name, options.size) for name in options.shapes or SHAPES]
    print(f"{table(rows)}\n\nThe worst: {worst(rows)}")
