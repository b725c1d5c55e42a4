"""The digest that signs a container: MD5's rounds, with the length at both ends of the last block."""

import math
import struct

from .numbers import mask

State = tuple[int, ...]

START = (0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476)
SINES = [int(abs(math.sin(step + 1)) * 2**32) for step in range(64)]
ROTATIONS = [(7, 12, 17, 22), (5, 9, 14, 20), (4, 11, 16, 23), (6, 10, 15, 21)]
ONES = mask(32)


def compress(state: State, words: State) -> State:
    a, b, c, d = state
    for step, sine in enumerate(SINES):
        if step < 16:
            mixed, word = b & c | ~b & d, step
        elif step < 32:
            mixed, word = d & b | ~d & c, 5 * step + 1
        elif step < 48:
            mixed, word = b ^ c ^ d, 3 * step + 5
        else:
            mixed, word = c ^ (b | ~d), 7 * step
        total, rotation = a + mixed + sine + words[word % 16] & ONES, ROTATIONS[step // 16][step % 4]
        a, b, c, d = d, b + (total << rotation | total >> 32 - rotation) & ONES, b, c
    return tuple(old + new & ONES for old, new in zip(state, (a, b, c, d), strict=True))


def md5_rounds(padded: bytes) -> bytes:
    state: State = START
    for words in struct.iter_unpack("<16I", padded):
        state = compress(state, words)
    return struct.pack("<4I", *state)


def digest(data: bytes) -> bytes:
    whole = len(data) - len(data) % 64
    blocks, rest = data[:whole], data[whole:] + b"\x80"
    if len(rest) > 56:
        blocks, rest = blocks + rest.ljust(64, b"\0"), b""
    return md5_rounds(blocks + struct.pack("<I56sI", len(data) << 3 & ONES, rest, len(data) << 1 & ONES | 1))
