"""Control flow as lexers, interpreters and translators of other bytecode write it."""

from collections.abc import Callable
from random import Random

from .shape import effect, fork, lines, shader, shape

BRANCHING_HELPER = (
    f"define internal i32 @f(ptr %out, i32 %x, i32 %k) {{\n%slot = alloca [2 x i32]\n{fork('c', '%x', 4, 'on', 'off')}"
    f"off:\nret i32 %k\non:\n{effect('%y', '%x')}store i32 %y, ptr %slot\n%z = load i32, ptr %slot\nret i32 %z\n}}"
)


def machine(count: int, targets: list[list[int]], ty: str = "i32") -> str:
    """Each state steps a number or a pointer, and goes to one of its targets or to the end."""

    def state(n: int) -> str:
        cases = " ".join(f"i32 {case}, label %s{to}" for case, to in enumerate(targets[n]))
        step = f"getelementptr i32, ptr %old{n}, i32 1" if ty == "ptr" else f"mul i32 %old{n}, {2 * n + 5}"
        key = f"load i32, ptr %new{n}" if ty == "ptr" else f"lshr i32 %new{n}, 30"
        return (
            f"s{n}:\n%old{n} = load {ty}, ptr %held\n%new{n} = {step}\nstore {ty} %new{n}, ptr %held\n"
            f"%key{n} = {key}\nswitch i32 %key{n}, label %end [{cases}]"
        )

    first, last = ("%out", "%at = load ptr, ptr %held\n") if ty == "ptr" else ("%x0", "")
    return shader(
        f"%held = alloca {ty}\nstore {ty} {first}, ptr %held\n{fork('start', '%x0', 5, 's0', f's{count - 1}')}"
        f"{lines(count, state)}end:\n{last}%result = load i32, ptr {'%at' if last else '%held'}"
    )


def random_targets(count: int) -> list[list[int]]:
    random = Random(0)
    return [[(n + 1) % count, *random.choices(range(count), k=2)] for n in range(count)]


@shape()
def random_states(count: int) -> str:
    return machine(count, random_targets(count))


@shape()
def lexer(count: int) -> str:
    return machine(count, random_targets(count), "ptr")


@shape()
def neighbouring_states(count: int) -> str:
    return machine(count, [[min(n + 1, count - 1), max(n - 1, 0)] for n in range(count)])


@shape()
def interpreter(count: int) -> str:
    """A switch in a loop. Some cases leave it, each with a value of its own."""

    def case(n: int) -> str:
        return (
            f"c{n}:\n{effect(f'%v{n}', str(n))}{fork(f'c{n}', f'%v{n}', 9, 'turn', f'e{n}')}"
            f"e{n}:\n{effect(f'%w{n}', f'%v{n}')}br label %end"
        )

    return shader(
        f"br label %turn\nturn:\n%code = phi i32 [%x0, %entry]{lines(count, lambda n: f', [%v{n}, %c{n}]', '')}"
        f"switch i32 %code, label %end [{lines(count, lambda n: f'i32 {n}, label %c{n}')}]\n{lines(count, case)}"
        f"end:\n%result = phi i32 [0, %turn]{lines(count, lambda n: f', [%w{n}, %e{n}]', '')}"
    )


@shape()
def loop_exits(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"b{n}:\n{effect(f'%v{n}', str(n))}{fork(f'b{n}', f'%v{n}', 9, f'b{n + 1}', f'e{n}')}"
            f"e{n}:\n{effect(f'%w{n}', f'%v{n}')}br label %end"
        )

    return shader(
        f"br label %b0\n{lines(count, step)}b{count}:\nbr label %b0\n"
        f"end:\n%result = phi i32 {lines(count, lambda n: f'[%w{n}, %e{n}]', ', ')}"
    )


def falling_cases(count: int, choice: str) -> str:
    def case(n: int) -> str:
        return (
            f"c{n}:\n%a{n} = load i32, ptr %held\n{effect(f'%b{n}', f'%a{n}')}"
            f"store i32 %b{n}, ptr %held\nbr label %c{n + 1}"
        )

    return shader(
        f"%held = alloca i32\nstore i32 1, ptr %held\n{choice}{lines(count, case)}"
        f"c{count}:\n%result = load i32, ptr %held"
    )


@shape()
def fallthrough(count: int) -> str:
    return falling_cases(count, f"switch i32 %x0, label %c{count} [{lines(count, lambda n: f'i32 {n}, label %c{n}')}]")


@shape()
def ladder_of_gotos(count: int) -> str:
    tests = lines(count, lambda n: f"t{n}:\n{effect(f'%k{n}', '1')}{fork(f't{n}', f'%k{n}', n, f'c{n}', f't{n + 1}')}")
    return falling_cases(count, f"br label %t0\n{tests}t{count}:\nbr label %c{count}\n")


@shape()
def table_as_switch(count: int) -> str:
    return shader(
        f"switch i32 %x0, label %end [{lines(count, lambda n: f'i32 {7 * n}, label %c{n}')}]\n"
        + lines(count, lambda n: f"c{n}:\nbr label %end")
        + f"end:\n%result = phi i32 [1, %entry]{lines(count, lambda n: f', [{n**3 % 65521}, %c{n}]', '')}"
    )


@shape()
def chain_of_tests(count: int) -> str:
    def test(n: int) -> str:
        return (
            f"t{n}:\n%is{n} = icmp eq i32 %x0, {5 * n}\nbr i1 %is{n}, label %c{n}, label %t{n + 1}\n"
            f"c{n}:\n{effect(f'%v{n}', str(n))}br label %t{count}"
        )

    values = lines(count, lambda n: f", [%v{n}, %c{n}]", "")
    return shader(f"br label %t0\n{lines(count, test)}t{count}:\n%result = phi i32 [0, %t{count - 1}]{values}")


@shape()
def one_condition(count: int) -> str:
    def step(n: int) -> str:
        return f"t{n}:\nbr i1 %on, label %c{n}, label %t{n + 1}\nc{n}:\n{effect(f'%v{n}', str(n))}br label %t{n + 1}"

    return shader(f"%on = icmp ult i32 %x0, 3\nbr label %t0\n{lines(count, step)}t{count}:\n%result = add i32 %x0, 1")


@shape()
def conjunction(count: int) -> str:
    tests = lines(
        count, lambda n: f"t{n}:\n%k{n} = mul i32 %x0, {n + 2}\n{fork(f't{n}', f'%k{n}', n, f't{n + 1}', 'end')}"
    )
    return shader(f"br label %t0\n{tests}t{count}:\n{effect('%v', '1')}br label %end\nend:\n%result = add i32 %x0, 1")


@shape()
def cheap_diamonds(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"{fork(f'd{n}', f'%x{n}', n, f'a{n}', f'b{n}')}a{n}:\n%p{n} = add i32 %x{n}, 3\nbr label %j{n}\n"
            f"b{n}:\n%q{n} = xor i32 %x{n}, {n + 1}\nbr label %j{n}\n"
            f"j{n}:\n%x{n + 1} = phi i32 [%p{n}, %a{n}], [%q{n}, %b{n}]"
        )

    return shader(f"{lines(count, step)}%result = add i32 %x{count}, 1")


@shape()
def constant_conditions(count: int) -> str:
    """Each is known only once the branch before it is folded."""

    def step(n: int) -> str:
        return (
            f"{fork(f'd{n}', f'%k{n}', 0, f'a{n}', f'b{n}')}a{n}:\n{effect(f'%p{n}', str(n))}br label %j{n}\n"
            f"b{n}:\n{effect(f'%q{n}', '1')}br label %j{n}\nj{n}:\n%k{n + 1} = phi i32 [{n + 1}, %a{n}], [%q{n}, %b{n}]"
        )

    return shader(f"%k0 = add i32 1, 1\n{lines(count, step)}%result = add i32 %k{count}, 1")


@shape()
def nested_ifs(count: int) -> str:
    def join(n: int) -> str:
        return f"j{n}:\n%r{n} = phi i32 [%v{n}, %t{n}], [%s{n + 1}, %j{n + 1}]\n{effect(f'%s{n}', f'%r{n}')}"

    tests = lines(count, lambda n: f"t{n}:\n{effect(f'%v{n}', '1')}{fork(f't{n}', f'%v{n}', n, f't{n + 1}', f'j{n}')}")
    joins = "".join(f"br label %j{n}\n{join(n)}" for n in reversed(range(count)))
    innermost = f"t{count}:\nbr label %j{count}\nj{count}:\n{effect(f'%s{count}', '2')}"
    return shader(f"br label %t0\n{tests}{innermost}{joins}%result = add i32 %s0, 1")


@shape()
def loops_in_a_row(count: int) -> str:
    def loop(n: int) -> str:
        return (
            f"l{n}:\n%i{n} = phi i32 [%x{n}, %{f'l{n - 1}' if n else 'entry'}], [%x{n + 1}, %l{n}]\n"
            f"{effect(f'%x{n + 1}', f'%i{n}')}{fork(f'l{n}', f'%x{n + 1}', n, f'l{n}', f'l{n + 1}')}"
        )

    return shader(f"br label %l0\n{lines(count, loop)}l{count}:\n%result = add i32 %x{count}, 1")


@shape()
def bounds_checks(count: int) -> str:
    def step(n: int) -> str:
        return f"{fork(f'b{n}', f'%x{n}', n, f'b{n}', 'panic')}b{n}:\n{effect(f'%x{n + 1}', f'%x{n}')}"

    panic = "panic:\ncall void @llvm.trap()\nunreachable\n"
    return shader(f"{lines(count, step)}br label %end\n{panic}end:\n%result = add i32 %x{count}, 1")


@shape()
def calls_with_returns(count: int) -> str:
    """Each function returns early, or calls the next."""

    def function(n: int) -> str:
        return (
            f"define internal i32 @f{n}(i32 %x) {{\n{fork('c', '%x', n, 'on', 'off')}off:\nret i32 {n}\n"
            f"on:\n%y = mul i32 %x, 5\n%z = call i32 @f{n + 1}(i32 %y)\n%w = xor i32 %z, %x\nret i32 %w\n}}"
        )

    last = f"define internal i32 @f{count}(i32 %x) {{\nret i32 %x\n}}\n"
    return shader("%result = call i32 @f0(i32 %x0)", lines(count, function) + last)


@shape()
def calls_that_branch(count: int) -> str:
    calls = lines(count, lambda n: f"%x{n + 1} = call i32 @f(ptr %out, i32 %x{n}, i32 {n})")
    return shader(f"{calls}%result = add i32 %x{count}, 1", BRANCHING_HELPER)


@shape()
def table_of_functions(count: int) -> str:
    functions = lines(count, lambda n: f"define internal i32 @f{n}(i32 %x) {{\n%y = udiv i32 {n}, %x\nret i32 %y\n}}")
    table = f"@table = internal constant [{count} x ptr] [{lines(count, lambda n: f'ptr @f{n}', ', ')}]"
    call = "%at = getelementptr ptr, ptr @table, i32 %x0\n%f = load ptr, ptr %at\n%result = call i32 %f(i32 %id)"
    return shader(call, functions + table)


def cases_that_merge(count: int, code: Callable[[int], str], outside: str = "") -> str:
    """Case `n` makes `%v{n}`."""
    return shader(
        f"switch i32 %x0, label %end [{lines(count, lambda n: f'i32 {n}, label %c{n}')}]\n"
        + lines(count, lambda n: f"c{n}:\n{code(n)}\nbr label %end")
        + f"end:\n%result = phi i32 [1, %entry]{lines(count, lambda n: f', [%v{n}, %c{n}]', '')}",
        outside,
    )


@shape()
def cases_with_calls(count: int) -> str:
    return cases_that_merge(count, lambda n: f"%v{n} = call i32 @f(ptr %out, i32 %id, i32 {n})", BRANCHING_HELPER)


@shape()
def cases_with_expansions(count: int) -> str:
    return cases_that_merge(count, lambda n: f"%v{n} = atomicrmw nand ptr %out, i32 {n} monotonic")


@shape()
def many_returns(count: int) -> str:
    def step(n: int) -> str:
        return f"{effect(f'%v{n}', '%x')}{fork(f'b{n}', f'%v{n}', n, f'b{n}', f'r{n}')}r{n}:\nret i32 %v{n}\nb{n}:"

    helper = f"define internal i32 @f(ptr %out, i32 %x) {{\n{lines(count, step)}ret i32 0\n}}"
    return shader("%result = call i32 @f(ptr %out, i32 %x0)", helper)


@shape(most=1000)
def nested_loops(count: int) -> str:
    heads = lines(count, lambda n: f"h{n}:\n{effect(f'%v{n}', '1')}br label %h{n + 1}")
    tails = lines(count, lambda n: f"t{n}:\n{effect(f'%w{n}', '2')}{fork(f't{n}', f'%w{n}', 3, f'h{n}', f't{n - 1}')}")
    return shader(f"br label %h0\n{heads}h{count}:\nbr label %t{count - 1}\n{tails}t-1:\n%result = add i32 %x0, 1")


@shape()
def computed_gotos(count: int) -> str:
    """The table comes last. Before its labels, it would take LLVM's parser quadratic time."""
    labels = lines(count, lambda n: f"ptr blockaddress(@main, %c{n})", ", ")
    table = f"@labels = internal constant [{count} x ptr] [{labels}]"
    return (
        shader(
            f"br label %turn\nturn:\n%code = phi i32 [%x0, %entry]{lines(count, lambda n: f', [%v{n}, %c{n}]', '')}"
            "%at = getelementptr ptr, ptr @labels, i32 %code\n%to = load ptr, ptr %at\n"
            f"indirectbr ptr %to, [label %end{lines(count, lambda n: f', label %c{n}', '')}]\n"
            + lines(count, lambda n: f"c{n}:\n{effect(f'%v{n}', str(n))}br label %turn")
            + "end:\n%result = add i32 %code, 1"
        )
        + table
    )
