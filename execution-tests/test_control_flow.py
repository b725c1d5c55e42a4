"""Control flow that no structured language writes, and calls."""

from random import Random

from harness import Case, Table
from shader import LAYOUT_64, dxil_target

FUNCTIONS = """
@functions = internal constant [3 x ptr] [ptr @double, ptr @negate, ptr @double]
define internal i32 @double(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}
define internal i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}
define internal i32 @twice(ptr %f, i32 %x) noinline {
  %y = call i32 %f(i32 %x)
  %z = call i32 %f(i32 %y)
  ret i32 %z
}"""
CALLS = """%at = urem i32 %id, 3
    %slot = getelementptr ptr, ptr @functions, i32 %at
    %listed = load ptr, ptr %slot
    i32 <- call i32 %listed(i32 %a)
    %chosen = select i1 %b, ptr @negate, ptr @double
    i32 <- call i32 @twice(ptr %chosen, i32 %a)
    i1 <- icmp eq ptr %listed, %chosen"""


def tangle(blocks: int) -> Case:
    """Every block is an entry of the loop, and may jump to any other."""
    every = range(blocks)
    targets = " ".join(f"i32 {n}, label %b{n}" for n in every)
    body = f"%first = urem i32 %id, {blocks}\nswitch i32 %first, label %never [{targets}]\nnever:\nunreachable\n"
    for n in every:
        values, turns = (", ".join(f"[%{stem}{m}, %b{m}]" for m in every) for stem in ("mixed", "turn"))
        body += f"""b{n}:
            %x{n} = phi i40 [%a, %entry], {values}
            %turns{n} = phi i32 [0, %entry], {turns}
            %turn{n} = add i32 %turns{n}, 1
            %scaled{n} = mul i40 %x{n}, {2 * n + 3}
            %mixed{n} = xor i40 %scaled{n}, {n + 100}
            %bits{n} = trunc i40 %mixed{n} to i32
            %pick{n} = urem i32 %bits{n}, {blocks}
            %more{n} = icmp ult i32 %turn{n}, 9
            %next{n} = select i1 %more{n}, i32 %pick{n}, i32 -1
            switch i32 %next{n}, label %done [{targets}]\n"""
    body += f"done:\ni40 <- phi i40 {', '.join(f'[%mixed{n}, %b{n}]' for n in every)}"
    return Case(f"irreducible loop with {blocks} entries", ["i40"], body)


def random_jumps(seed: int) -> Case:
    """Paths that cross, and loops that are left from deep inside. Each block leaves its mark on the result."""
    random, blocks = Random(seed), 14
    body = "%state = alloca i32\n%fuel = alloca i32\nstore i32 %a, ptr %state\nstore i32 40, ptr %fuel\nbr label %b0\n"
    for n in range(blocks):
        near, far = (f"label %b{min(blocks, n + random.randint(1, reach))}" for reach in (2, 6))
        body += f"""b{n}:
            %old{n} = load i32, ptr %state
            %scaled{n} = mul i32 %old{n}, 1664525
            %new{n} = add i32 %scaled{n}, {random.getrandbits(31)}
            store i32 %new{n}, ptr %state
            %had{n} = load i32, ptr %fuel
            %left{n} = sub i32 %had{n}, 1
            store i32 %left{n}, ptr %fuel
            %dice{n} = lshr i32 %new{n}, 30
            %may{n} = icmp sgt i32 %left{n}, 0
            %pick{n} = select i1 %may{n}, i32 %dice{n}, i32 0
            %goes{n} = icmp ugt i32 %pick{n}, 1\n"""
        back = f"label %b{random.randint(max(0, n - 5), n)}"
        ends = [f"br i1 %goes{n}, {other}, {near}" for other in (far, back)]
        body += random.choice([*ends, f"switch i32 %pick{n}, {near} [i32 1, {far} i32 3, {back}]"]) + "\n"
    body += f"b{blocks}:\ni32 <- load i32, ptr %state\ni32 <- load i32, ptr %fuel"
    return Case(f"random jumps {seed}", ["i32"], body)


def switch_on(bits: int) -> Case:
    keys = dict.fromkeys(key % 2**bits for key in (0, 1, -1, 7, 2 ** (bits - 1), 2**32 - 1, 2**64 - 1))
    body = f"switch i{bits} %a, label %end [{' '.join(f'i{bits} {key}, label %k{key}' for key in keys)}]\n"
    body += "".join(f"k{key}:\nbr label %end\n" for key in keys)
    body += f"end:\ni32 <- phi i32 [99, %entry], {', '.join(f'[{n}, %k{key}]' for n, key in enumerate(keys))}"
    return Case(f"switch on i{bits}", [f"i{bits}"], body)


class ControlFlow(Table):
    cases = (
        *map(tangle, [2, 3, 5]),
        *map(random_jumps, range(12)),
        *map(switch_on, [1, 8, 33, 128]),
        Case("calls through pointers", ["i32", "i1"], CALLS, FUNCTIONS),
        Case(
            "calls through pointers of 64 bits", ["i32", "i1"], CALLS, FUNCTIONS, target=dxil_target(layout=LAYOUT_64)
        ),
        Case(
            "phis that swap",
            ["<2 x i8>", "<2 x i8>"],
            """br label %turn
            turn:
            %x = phi <2 x i8> [%a, %entry], [%y, %turn]
            %y = phi <2 x i8> [%b, %entry], [%x, %turn]
            %n = phi i32 [0, %entry], [%m, %turn]
            %m = add i32 %n, 1
            %more = icmp ult i32 %n, %local
            br i1 %more, label %turn, label %done
            done:
            <2 x i8> <- %x
            <2 x i8> <- %y""",
        ),
        Case(
            "arguments by value and results by pointer",
            ["[3 x i32]"],
            """%given = alloca [3 x i32]
            %result = alloca [3 x i32]
            store [3 x i32] %a, ptr %given
            call void @spoil(ptr sret([3 x i32]) %result, ptr byval([3 x i32]) %given, i32 %id)
            [3 x i32] <- load [3 x i32], ptr %given
            [3 x i32] <- load [3 x i32], ptr %result""",
            """define internal void @spoil(ptr sret([3 x i32]) %result, ptr byval([3 x i32]) %copy, i32 %n) {
              %at = urem i32 %n, 3
              %p = getelementptr i32, ptr %copy, i32 %at
              store i32 -5, ptr %p
              call void @llvm.memcpy(ptr %result, ptr %copy, i32 12, i1 false)
              ret void
            }""",
        ),
        Case(
            "an endless loop with effects that is not reached",
            ["i32"],
            """%is_lost = icmp ugt i32 %local, 999
            br i1 %is_lost, label %lost, label %fine
            lost:
            store i32 %a, ptr %out
            br label %lost
            fine:
            i32 <- %a""",
        ),
        Case(
            "the functions that optimizers call",
            ["[4 x i8]", "[4 x i8]"],
            """%x = alloca i64
            %y = alloca i64
            call ptr @memset(ptr %x, i32 256, i64 8)
            store [4 x i8] %a, ptr %x
            %copy = call ptr @memcpy(ptr %y, ptr %x, i64 8)
            %second = getelementptr i8, ptr %copy, i32 1
            store [4 x i8] %b, ptr %second
            %length = urem i32 %id, 7
            %n = zext i32 %length to i64
            %order = call i32 @memcmp(ptr %x, ptr %y, i64 %n)
            i8 <- call i8 @llvm.scmp(i32 %order, i32 0)
            %differs = call i32 @bcmp(ptr %x, ptr %y, i64 %n)
            i1 <- icmp eq i32 %differs, 0
            i64 <- call i64 @strlen(ptr %y)
            call ptr @memmove(ptr %second, ptr %y, i64 %n)
            i64 <- load i64, ptr %y""",
            "".join(f"declare i32 @{name}(ptr, ptr, i64)\n" for name in ("memcmp", "bcmp"))
            + "".join(f"declare ptr @{name}(ptr, ptr, i64)\n" for name in ("memcpy", "memmove"))
            + "declare ptr @memset(ptr, i32, i64)\ndeclare i64 @strlen(ptr)",
        ),
        Case(
            "a callee with an impossible branch and a late alloca",
            ["i32"],
            "i32 <- call i32 @pick(i32 %a, i32 %local)",
            """define internal i32 @pick(i32 %x, i32 %n) {
              %is_lost = icmp ugt i32 %n, 999
              br i1 %is_lost, label %lost, label %fine
            lost:
              unreachable
            fine:
              %pair = alloca [2 x i32]
              store [2 x i32] [i32 5, i32 6], ptr %pair
              %at = and i32 %x, 1
              %p = getelementptr i32, ptr %pair, i32 %at
              %y = load i32, ptr %p
              ret i32 %y
            }""",
        ),
        Case(
            "a lifetime that starts late, as for clang's inout",
            ["i32"],
            """%copy = alloca i32
            store i32 %a, ptr %copy
            call void @llvm.lifetime.start(ptr %copy)
            i32 <- load i32, ptr %copy""",
            expect=list,
        ),
        Case(
            "a local that only a loop uses keeps its value between rounds",
            ["i32"],
            """%kept = alloca i32
            br label %round
            round:
            %n = phi i32 [0, %entry], [%m, %next]
            %is_first = icmp eq i32 %n, 0
            br i1 %is_first, label %first, label %next
            first:
            store i32 %a, ptr %kept
            br label %next
            next:
            %seen = load i32, ptr %kept
            %m = add i32 %n, 1
            %more = icmp ult i32 %n, %local
            br i1 %more, label %round, label %done
            done:
            i32 <- %seen""",
        ),
        Case(
            "a trap that is not reached",
            ["i32"],
            """%is_lost = icmp ugt i32 %local, 999
            br i1 %is_lost, label %lost, label %fine
            lost:
            call void @llvm.trap()
            unreachable
            fine:
            i32 <- %a""",
        ),
    )
