"""Long functions and large libraries take other ways through inlining, simplifying and unrolling."""

import unittest
from random import Random

import test_hlsl
from harness import Case, Table, scratch_folder, words
from host.dispatch import run_container
from host.validation import compile_shader

TYPES = ["i32", "i32", "i32", "i64", "i8"]
FIELDS = 4


def wander(seed: int, blocks: int, reach: int) -> Case:
    """Random jumps among blocks that each use a few of many locals: numbers, fields and a pointer."""
    random = Random(seed)
    places = [(f"%v{n}", ty) for n, ty in enumerate(TYPES)] + [(f"%f{n}", "i32") for n in range(FIELDS)]
    body = "".join(f"%v{n} = alloca {ty}\n" for n, ty in enumerate(TYPES))
    body += "".join(f"%brief{n} = alloca i32\n" for n in range(blocks))
    body += f"%all = alloca [{FIELDS} x i32]\n%fuel = alloca i32\n%cursor = alloca ptr\n"
    body += "".join(f"%f{n} = getelementptr i32, ptr %all, i32 {n}\n" for n in range(FIELDS))
    body += "".join(f"store {ty} {n}, ptr {place}\n" for n, (place, ty) in enumerate(places))
    body += "store i32 30, ptr %fuel\nstore ptr @table, ptr %cursor\nbr label %b0\n"
    for n in range(blocks):
        (source, from_type), (target, to_type) = random.choices(places, k=2)
        near, far, back = (
            f"label %b{min(blocks, max(0, n + random.randint(*span)))}" for span in ((1, 2), (1, reach), (-reach, 0))
        )
        ends = [f"br i1 %goes{n}, {far}, {near}"] * 4 + [f"br {near}", f"br i1 %goes{n}, {back}, {near}"]
        body += f"""b{n}:
            %old{n} = load {from_type}, ptr {source}
            %word{n} = call i32 @from.{from_type}({from_type} %old{n})
            %at{n} = load ptr, ptr %cursor
            %listed{n} = load i32, ptr %at{n}
            %sum{n} = add i32 %word{n}, %listed{n}
            %mixed{n} = xor i32 %sum{n}, %a
            %new{n} = mul i32 %mixed{n}, {random.getrandbits(30) * 2 + 1}
            store i32 %new{n}, ptr %brief{n}
            %is.odd{n} = trunc i32 %new{n} to i1
            br i1 %is.odd{n}, label %odd{n}, label %end{n}
            odd{n}:
            store i32 %word{n}, ptr %brief{n}
            store ptr getelementptr (i32, ptr @table, i32 {n % 3}), ptr %cursor
            br label %end{n}
            end{n}:
            %kept{n} = load i32, ptr %brief{n}
            %stored{n} = call {to_type} @to.{to_type}(i32 %kept{n})
            store {to_type} %stored{n}, ptr {target}
            %had{n} = load i32, ptr %fuel
            %left{n} = sub i32 %had{n}, 1
            store i32 %left{n}, ptr %fuel
            %dice{n} = lshr i32 %new{n}, 30
            %may{n} = icmp sgt i32 %left{n}, 0
            %pick{n} = select i1 %may{n}, i32 %dice{n}, i32 0
            %goes{n} = icmp ugt i32 %pick{n}, 1
            {random.choice([*ends, f"switch i32 %pick{n}, {near} [i32 1, {far} i32 3, {back}]"])}\n"""
    body += f"b{blocks}:\n" + "".join(f"{ty} <- load {ty}, ptr {place}\n" for place, ty in places)
    outside = "@table = internal constant [3 x i32] [i32 3, i32 50, i32 700]\n"
    for ty, down, up in (("i8", "zext", "trunc"), ("i32", "bitcast", "bitcast"), ("i64", "trunc", "sext")):
        outside += f"define internal i32 @from.{ty}({ty} %x) {{ %y = {down} {ty} %x to i32 ret i32 %y }}\n"
        outside += f"define internal {ty} @to.{ty}(i32 %x) {{ %y = {up} i32 %x to {ty} ret {ty} %y }}\n"
    return Case(f"{blocks} blocks that jump {reach} far, seed {seed}", ["i32"], body, outside)


def many_cases(count: int) -> Case:
    """Inlining and expansion split blocks between a long switch and a long phi."""
    body = f"%n = urem i32 %a, {count + 1}\nswitch i32 %n, label %end ["
    body += " ".join(f"i32 {n}, label %c{n}" for n in range(count)) + "]\n"
    for n in range(count):
        call = f"@half(i32 %a, i32 {n})" if n % 2 else f"@llvm.umin(i32 %a, i32 {n})"
        body += f"c{n}:\n%v{n} = call i32 {call}\nbr label %end\n"
    body += f"end:\ni32 <- phi i32 [7, %entry], {', '.join(f'[%v{n}, %c{n}]' for n in range(count))}"
    half = """define internal i32 @half(i32 %x, i32 %k) {
        %is.zero = icmp eq i32 %x, 0
        br i1 %is.zero, label %zero, label %other
        zero: ret i32 %k
        other: %y = udiv i32 %x, %k
        ret i32 %y }"""
    return Case("calls in many cases", ["i32"], body, half)


def registers(count: int) -> Case:
    """An interpreter whose locals would need more phis than the budget allows."""
    every = range(count)
    body = "".join(f"%r{n} = alloca i32\nstore i32 {n}, ptr %r{n}\n" for n in every)
    body += f"""br label %turn
        turn:
        %step = phi i32 [0, %entry], [%next, %merge]
        %code = phi i32 [%a, %entry], [%mixed, %merge]
        %n = urem i32 %code, {count}
        switch i32 %n, label %merge [{" ".join(f"i32 {n}, label %c{n}" for n in every)}]\n"""
    for n in every:
        body += f"c{n}:\n%v{n} = load i32, ptr %r{n * 7 % count}\n%w{n} = add i32 %v{n}, %code\n"
        body += f"store i32 %w{n}, ptr %r{n}\nbr label %merge\n"
    body += """merge:
        %mixed = mul i32 %code, 69069
        %next = add i32 %step, 1
        %more = icmp ult i32 %next, 40
        br i1 %more, label %turn, label %end
        end:\n"""
    return Case("an interpreter's registers", ["i32"], body + "".join(f"i32 <- load i32, ptr %r{n}\n" for n in every))


class LongFunctions(Table):
    cases = (
        *(wander(seed, *size) for seed in range(3) for size in ((12, 4), (100, 3), (100, 60))),
        many_cases(300),
        registers(150),
    )


class ManyLoops(test_hlsl.HlslCase):
    STEP = """uint step(uint x) {
      uint parts[3];
      [unroll] for (uint n = 0; n < 3; n++) {
        parts[n] = x + n;
        [unroll] for (uint m = 0; m < n; m++) parts[n] += parts[m];
      }
      [unroll] for (uint k = 0; k < 3; k++) { if (parts[k] % 5 == 0) break; x += parts[k]; }
      for (uint left = x % 3; left > 0; left--) x += left;
      return x % 1000;
    }"""

    @staticmethod
    def step(x: int) -> int:
        for part in (x, 2 * x + 1, 4 * x + 3):
            if part % 5 == 0:
                break
            x += part
        return (x + (0, 1, 3)[x % 3]) % 1000

    def test_nested_loops_and_loops_that_are_left_early(self) -> None:
        values = [7]
        for _ in range(12):
            values.append(self.step(values[-1]))
        self.check("put(u);" + "u = step(u); put(u);" * 12, values, self.STEP)


class ManyEntryPoints(unittest.TestCase):
    def test_each_runs_the_initializers_that_remain(self) -> None:
        text = "RWStructuredBuffer<uint> In : register(u0);\nstatic uint first = In[0]++;\n" + "".join(
            f"RWStructuredBuffer<uint> B{n} : register(u{n});\n"
            f'[shader("compute")] [numthreads(1, 1, 1)] void e{n}() {{ B{n}[0] = first + {n}; }}\n'
            for n in range(1, 12)
        )
        with scratch_folder() as folder:
            (source := folder / "library.hlsl").write_text(text)
            buffers = {"u0": words(40), "u5": words(0)}
            run_container(compile_shader(source, "-T", "lib_6_6"), buffers, entry="e5")
        self.assertEqual(list(buffers.values()), [words(41), words(45)])
