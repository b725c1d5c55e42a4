#!/usr/bin/env python3
"""Runs a container, or input IR, on the buffers that a JSON file describes, and checks the results."""

import argparse
import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from host.dispatch import run_container
from host.numbers import DOUBLE, FLOAT, HALF
from host.reference import run_input
from host.resources import Buffer, register_name
from host.tools import Failure

FLOATS = {"Float16": HALF, "Float32": FLOAT, "Float64": DOUBLE}


def component_size(format_: str) -> int:
    return int(re.sub(r"\D", "", format_) or 32) // 8


def register(resource: dict[str, Any], element: int) -> str:
    class_ = "b" if resource["kind"] == "ConstantBuffer" else "u" if resource["kind"][:2] == "RW" else "t"
    return register_name(class_, resource["register"] + element, resource.get("space", 0))


def is_close(expect: dict[str, Any], wanted: int, found: int) -> bool:
    form, rule = FLOATS.get(expect["format"]), expect.get("rule", "exact")
    if wanted == found or form is None or rule == "exact":
        return wanted == found
    a, b = form.decode(wanted), form.decode(found)
    if a == b or (math.isnan(a) and math.isnan(b)) or (b == 0 and form.is_denormal(wanted)):
        return True
    if math.isnan(a) or math.isnan(b):
        return False
    if rule == "epsilon":
        return bool(abs(a - b) < expect["tolerance"])
    steps = abs(wanted - found) if (wanted ^ found) < form.sign else (wanted + found) & ~form.sign
    return bool(steps <= expect["tolerance"] or abs(a - b) <= expect.get("zero_tolerance", 0) >= abs(a))


def differences(expect: dict[str, Any], buffer: Buffer) -> Iterator[str]:
    if expect.get("counter", buffer.counter) != buffer.counter:
        yield f"{expect['resource']}: the counter is {buffer.counter}, not {expect['counter']}"
    data, size = bytes.fromhex(expect.get("data", "")), component_size(expect.get("format", ""))
    if len(data) > len(buffer.data):
        yield f"{expect['resource']} has {len(buffer.data)} bytes, not {len(data)}"
    for at in range(0, len(data), size):
        wanted, found = (int.from_bytes(each[at : at + size], "little") for each in (data, buffer.data))
        if not is_close(expect, wanted, found):
            yield f"{expect['resource']}[{at // size}] is {found:#x}, not {wanted:#x}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path, help="a container, or a .ll or .bc file")
    parser.add_argument("case", type=Path)
    parser.add_argument("--dump", action="store_true", help="print the writable buffers instead")
    parser.add_argument("--entry", help="the entry point, if a library has several")
    options = parser.parse_args()
    case = json.loads(options.case.read_text())
    resources = {resource["name"]: resource for resource in case["resources"]}
    bindings = {
        register(it, element): Buffer(bytearray.fromhex(data), component_size(it["format"]) * it["channels"])
        for it in resources.values()
        for element, data in enumerate(it["data"])
    }
    try:
        if options.shader.suffix in (".ll", ".bc"):
            run_input(options.shader, bindings, case["groups"])
        else:
            run_container(options.shader, bindings, case["groups"], options.entry)
    except Failure as failure:
        sys.exit(str(failure))
    if options.dump:
        for name, buffer in bindings.items():
            if name[0] == "u":
                print(name, buffer.data.hex(), "counter", buffer.counter)
        return 0
    buffers = [(it, bindings[register(resources[it["resource"]], it.get("element", 0))]) for it in case["expect"]]
    if not buffers:
        sys.exit("the case expects nothing")
    wrong = [line for expect, buffer in buffers for line in differences(expect, buffer)]
    print("\n".join(wrong[:20]) or f"all {len(buffers)} expectations hold")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
