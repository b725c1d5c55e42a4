"""Damage to valid files: the accidents of storage, and the slips of a front end."""

import re
from random import Random

NUMBERS = [b"0", b"1", b"-1", b"3", b"33", b"255", b"65536", b"2147483648", b"4294967295", b"99999999999999999999"]
# Each slip replaces a token by another of its kind, so that the file often still parses.
TOKEN_KINDS = [rb"(?<![\w.%!#])-?\d+", rb"%[\w.]+", rb"@[\w.]+", rb"\b(?:i\d+|half|float|double|ptr)\b", rb'"[^"\n]*"']


def damage_bytes(random: Random, data: bytes) -> bytes:
    at, length = random.randrange(len(data)), random.randint(1, 16)
    match random.randrange(8):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + length :]
        case 2:
            return data[:at] + random.randbytes(length) + data[at + length :]
    return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]


def damage_text(random: Random, text: bytes) -> bytes:
    lines = text.splitlines(keepends=True)
    match random.randrange(10):
        case 0:
            return damage_bytes(random, text)
        case 1:
            del lines[random.randrange(len(lines))]
            return b"".join(lines)
        case 2:
            lines.insert(random.randrange(len(lines)), lines.pop(random.randrange(len(lines))))
            return b"".join(lines)
    kind = random.choice(TOKEN_KINDS[:1] * 3 + TOKEN_KINDS)
    tokens = list(re.finditer(kind, text))
    victim = random.choice(tokens)
    other = random.choice(NUMBERS) if kind == TOKEN_KINDS[0] else random.choice(tokens)[0]
    return text[: victim.start()] + other + text[victim.end() :]
