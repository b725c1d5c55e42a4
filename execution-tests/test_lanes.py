"""Moving values between lanes, and the other wave operations."""

import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from random import Random

from edges import Row, random_rows
from generate.types import random_bits, random_type
from harness import Case, Table
from host.dispatch import WAVE_SIZE
from host.numbers import signed
from host.syntax import scalars
from shader import GROUP_SIZE, POINTER_BITS, dxil_target
from test_floats import split_and_join

AMDGPU = 'target triple = "amdgcn-amd-amdhsa"'
SPIRV = 'target triple = "spirv-unknown-vulkan1.3-compute"'
ODD_TYPES = ["i1", "i8", "i33", "i200", "half", "bfloat", "double", "<3 x i16>", "{i8, [2 x double], <5 x i3>}"]


def wave_of(rows: Sequence[Row], thread: int) -> Sequence[Row]:
    return rows[thread - thread % WAVE_SIZE :][:WAVE_SIZE]


def moves(name: str, types: Sequence[str], random: Random) -> Case:
    """Passes each input through `__ds_bpermute`, from the lane after next."""
    body = f"%step = add i32 %local, 2\n%lane = urem i32 %step, {WAVE_SIZE}\n%address = shl i32 %lane, 2\n"
    pairs = list(zip("abcdefgh", types, strict=False))
    body += "".join(f"{t} <- call {t} @__ds_bpermute.{n}(i32 %address, {t} %{n})\n" for n, t in pairs)
    outside = "".join(f"declare {t} @__ds_bpermute.{n}(i32, {t})\n" for n, t in pairs)
    rows = [[random_bits(random, scalar) for t in types for scalar in scalars(t)] for _ in range(GROUP_SIZE)]
    moved = [wave_of(rows, thread)[(thread + 2) % WAVE_SIZE] for thread in range(GROUP_SIZE)]
    return Case(name, types, body, outside, lambda _: moved, rows, keeps_nan_payloads=True)


def random_moves(seed: int, target: str) -> Case:
    random, is_amdgpu = Random(seed), target == AMDGPU
    types = [random_type(random, list(POINTER_BITS) if is_amdgpu else []) for _ in range(8 if is_amdgpu else 3)]
    case = replace(moves(f"random types for {'AMDGPU' if is_amdgpu else 'DXIL'} {seed}", types, random), target=target)
    # On the host each lane reads itself.
    return replace(case, expect=lambda rows: rows) if is_amdgpu else case


def read_lanes(types: Sequence[str], name: str, target: str) -> Case:
    body = "".join(
        f"{t} <- call {t} @llvm.dx.wave.readlane({t} %{n}, i32 5)\n" for n, t in zip("abcdefgh", types, strict=False)
    )
    case = moves(f"readlane {name}", types, Random(0))
    return replace(
        case, body=body, outside="", target=target, expect=lambda rows: [wave_of(rows, n)[5] for n in range(len(rows))]
    )


def reductions(bits: int) -> Case:
    t, names = f"i{bits}", ["reduce.sum", "reduce.usum", "reduce.min", "reduce.umin", "reduce.max", "reduce.umax"]
    newer = ["wave.product", "wave.reduce.and", "wave.reduce.or", "wave.reduce.xor", "wave.prefix.usum"]
    newer += ["wave.prefix.product", "quad.read.across.x", "quad.read.across.y", "quad.read.across.diagonal"]
    functions = [f"@llvm.dx.{name}.{t}" for name in [*(f"wave.{name}" for name in names), *newer]]

    def expect(rows: Sequence[Row], thread: int) -> Row:
        wave, lane = [a for (a,) in wave_of(rows, thread)], thread % WAVE_SIZE
        numbers = [signed(a, bits) for a in wave]
        whole = [sum(wave), sum(wave), min(numbers), min(wave), max(numbers), max(wave), math.prod(wave)]
        whole += [reduce(combine, wave) for combine in (operator.and_, operator.or_, operator.xor)]
        return [*whole, sum(wave[:lane]), math.prod(wave[:lane]), *(wave[lane ^ n] for n in (1, 2, 3))]

    body = "".join(f"{t} <- call {t} {function}({t} %a)\n" for function in functions)
    outside = "".join(f"declare {t} {function}({t})\n" for function in functions)
    return Case(
        f"reductions of {t}",
        [t],
        body,
        outside,
        lambda rows: [expect(rows, n) for n in range(len(rows))],
        random_rows([t]),
    )


def votes(rows: Sequence[Row], thread: int) -> Row:
    wave, lane = [a for (a,) in wave_of(rows, thread)], thread % WAVE_SIZE
    return [any(wave), all(wave), sum(wave), lane == 0, lane, WAVE_SIZE, sum(wave) if wave[lane] else 99]


def agreement(rows: Sequence[Row], thread: int) -> Row:
    wave, lane = [a for (a,) in wave_of(rows, thread)], thread % WAVE_SIZE
    odd = [a & 1 for a in wave]
    ballot = sum(bit << at for at, bit in enumerate(odd))
    return [ballot, 0, 0, 0, sum(odd[:lane]), len(set(wave)) == 1, wave[0], wave[lane & ~3 | 2]]


class Lanes(Table):
    cases = (
        Case(
            "ballots and first lanes",
            ["i40"],
            """%odd = trunc i40 %a to i1
            <4 x i32> <- call <4 x i32> @llvm.dx.wave.ballot(i1 %odd)
            i32 <- call i32 @llvm.dx.wave.prefix.bit.count(i1 %odd)
            i1 <- call i1 @llvm.dx.wave.all.equal.i40(i40 %a)
            i40 <- call i40 @llvm.dx.wave.readlane.first.i40(i40 %a)
            i40 <- call i40 @llvm.dx.quad.read.lane.at.i40(i40 %a, i32 2)""",
            """declare i32 @llvm.dx.wave.prefix.bit.count(i1)
            declare i1 @llvm.dx.wave.all.equal.i40(i40)
            declare i40 @llvm.dx.wave.readlane.first.i40(i40)
            declare i40 @llvm.dx.quad.read.lane.at.i40(i40, i32)""",
            expect=lambda rows: [agreement(rows, thread) for thread in range(len(rows))],
            rows=[[2**39 + 1]] * WAVE_SIZE + random_rows(["i40"], WAVE_SIZE),
        ),
        moves("permutes of odd types", ODD_TYPES[1:], Random(0)),
        read_lanes(ODD_TYPES[:8], "emulated", dxil_target(0)),
        read_lanes(ODD_TYPES[1:], "native", dxil_target(6, native_16_bit=True)),
        *(random_moves(seed, dxil_target()) for seed in range(4)),
        *map(reductions, [16, 32, 64]),
        Case(
            "votes",
            ["i1"],
            """i1 <- call i1 @llvm.dx.wave.any(i1 %a)
            i1 <- call i1 @llvm.dx.wave.all(i1 %a)
            i32 <- call i32 @llvm.dx.wave.active.countbits(i1 %a)
            i1 <- call i1 @llvm.dx.wave.is.first.lane()
            i32 <- call i32 @llvm.dx.wave.getlaneindex()
            i32 <- call i32 @llvm.dx.wave.get.lane.count()
            br i1 %a, label %some, label %all
            some:
            %active = call i32 @llvm.dx.wave.active.countbits(i1 true)
            br label %all
            all:
            i32 <- phi i32 [%active, %some], [99, %entry]""",
            expect=lambda rows: [votes(rows, thread) for thread in range(len(rows))],
            rows=[[pattern >> lane & 1] for pattern in (0, 255, 0x80, 0x5B) for lane in range(WAVE_SIZE)],
        ),
    )


class OtherTargets(Table):
    """What `dxil-opt -S` makes for these targets is run on the host."""

    cases = (
        *(random_moves(seed, AMDGPU) for seed in range(12)),
        *(replace(split_and_join(lanes), target=SPIRV) for lanes in range(1, 5)),
    )
