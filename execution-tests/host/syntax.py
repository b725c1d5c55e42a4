"""The little of LLVM's syntax that the tests take apart."""

import re


def split_list(text: str, separator: str = ",") -> list[str]:
    """Splits at the separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[][(){{}}<>{separator}]", text):
        depth += (found[0] in "[({<") - (found[0] in "])}>")
        if depth == 0 and found[0] == separator:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [part for part in (*parts, text[start:].strip()) if part]


def members(type_: str) -> list[str]:
    """The lanes, elements or fields of a type. A scalar has none."""
    if repeated := re.fullmatch(r"[<[](\d+) x (.*)[]>]", type_):
        return [repeated[2]] * int(repeated[1])
    fields = re.fullmatch(r"<?\{(.*)\}>?", type_)
    return split_list(fields[1]) if fields else []


def is_vector(type_: str) -> bool:
    return type_[0] == "<" and type_[1] != "{"


def is_scalar(type_: str) -> bool:
    return type_[0] not in "<[{"


def scalars(type_: str) -> list[str]:
    return [type_] if is_scalar(type_) else [leaf for member in members(type_) for leaf in scalars(member)]
