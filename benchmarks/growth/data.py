"""Many variables, large types and long vectors."""

from shapes import bind

from .shape import effect, fork, lines, shader, shape


def guarded(n: int, code: str, after: str) -> str:
    """Runs `code` on some paths, and then `after`, which makes the next `%x`."""
    return f"{fork(f'g{n}', f'%x{n}', n, f'g{n}', f'j{n}')}g{n}:\n{effect(f'%y{n}', f'%x{n}')}{code}\n" + (
        f"br label %j{n}\nj{n}:\n{after}"
    )


def last(count: int) -> str:
    return f"%result = add i32 %x{count}, 1"


@shape()
def long_lived_locals(count: int) -> str:
    start = lines(count, lambda n: f"%v{n} = alloca i32") + lines(count, lambda n: f"store i32 {n}, ptr %v{n}")

    def step(n: int) -> str:
        return guarded(n, f"store i32 %y{n}, ptr %v{n}", f"%x{n + 1} = load i32, ptr %v{n * 3 % count}")

    return shader(start + lines(count, step) + last(count))


@shape()
def struct_locals(count: int) -> str:
    def step(n: int) -> str:
        field = f"%f{n} = getelementptr {{i32, i32}}, ptr %v{n}, i32 0, i32 1\nstore i32 %x{n}, ptr %f{n}\n"
        return field + guarded(n, f"store i32 %y{n}, ptr %f{n}", f"%x{n + 1} = load i32, ptr %f{n}")

    return shader(lines(count, lambda n: f"%v{n} = alloca {{i32, i32}}") + lines(count, step) + last(count))


@shape()
def copied_structs(count: int) -> str:
    def step(n: int) -> str:
        copy = f"call void @llvm.memcpy(ptr %v{n + 1}, ptr %v{n}, i32 12, i1 false)\n"
        field = f"%f{n} = getelementptr i32, ptr %v{n + 1}, i32 {n % 3}\n"
        return copy + field + guarded(n, f"store i32 %y{n}, ptr %f{n}", f"%x{n + 1} = load i32, ptr %f{n}")

    start = lines(count + 1, lambda n: f"%v{n} = alloca {{i32, i32, i32}}")
    return shader(f"{start}call void @llvm.memset(ptr %v0, i8 0, i32 12, i1 false)\n{lines(count, step)}{last(count)}")


@shape()
def unset_locals_in_a_loop(count: int) -> str:
    steps = lines(count, lambda n: guarded(n, f"store i32 %y{n}, ptr %v{n}", f"%x{n + 1} = load i32, ptr %v{n}"))
    again = fork("again", f"%x{count}", 3, "turn", "end")
    return shader(
        f"{lines(count, lambda n: f'%v{n} = alloca i32')}br label %turn\nturn:\n{steps}{again}end:\n{last(count)}"
    )


@shape()
def register_file(count: int) -> str:
    """One cleared array, with constant indices."""

    def step(n: int) -> str:
        return (
            f"%r{n} = getelementptr i32, ptr %file, i32 {n}\n%old{n} = load i32, ptr %r{n // 2}\n"
            f"%x{n + 1} = mul i32 %old{n}, %x{n}\nstore i32 %x{n}, ptr %r{n}"
        )

    start = f"%file = alloca [{count} x i32]\ncall void @llvm.memset(ptr %file, i8 1, i32 {4 * count}, i1 false)\n"
    return shader(start + lines(count, step) + last(count))


@shape()
def static_scalars(count: int) -> str:
    steps = lines(count, lambda n: guarded(n, f"store i32 %y{n}, ptr @v{n}", f"%x{n + 1} = load i32, ptr @v{n // 2}"))
    return shader(steps + last(count), lines(count, lambda n: f"@v{n} = internal global i32 {n}"))


@shape(most=8000)
def shared_scalars(count: int) -> str:
    def step(n: int) -> str:
        return f"%x{n + 1} = atomicrmw add ptr addrspace(3) @v{n}, i32 %x{n} monotonic"

    return shader(lines(count, step) + last(count), lines(count, lambda n: f"@v{n} = addrspace(3) global i32 undef"))


@shape()
def wide_struct(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"%f{n} = getelementptr [2 x %wide], ptr @both, i32 0, i32 %id, i32 {n}\n"
            f"%x{n + 1} = load i32, ptr %f{n}\nstore i32 %x{n}, ptr %f{n}"
        )

    outside = (
        f"%wide = type {{{lines(count, lambda n: 'i32', ', ')}}}\n@both = internal global [2 x %wide] zeroinitializer"
    )
    return shader(lines(count, step) + last(count), outside)


@shape(most=16000)
def struct_value(count: int) -> str:
    fill = lines(count, lambda n: f"%s{n + 1} = insertvalue %wide %s{n}, i32 %id, {n}")
    read = lines(count, lambda n: f"%f{n} = extractvalue %wide %all, {n}\n%x{n + 1} = mul i32 %x{n}, %f{n}")
    choose = f"%is = icmp eq i32 %x0, 1\n%all = select i1 %is, %wide %s0, %wide %s{count}\n"
    body = f"%s0 = load %wide, ptr %out\n{fill}{choose}{read}{last(count)}"
    return shader(body, f"%wide = type {{{lines(count, lambda n: 'i32', ', ')}}}").replace("i32, 1, 0)", "i8, 1, 0)")


@shape()
def table_of_strings(count: int) -> str:
    texts = lines(count, lambda n: f'@t{n} = private constant [9 x i8] c"{n:08x}\\00"')
    table = f"@table = private constant [{count} x ptr] [{lines(count, lambda n: f'ptr @t{n}', ', ')}]"
    read = "%at = getelementptr ptr, ptr @table, i32 %x0\n%text = load ptr, ptr %at\n%result = load i32, ptr %text"
    return shader(read, texts + table)


@shape()
def linked_constants(count: int) -> str:
    nodes = lines(count, lambda n: f"@n{n} = private constant {{ptr, i32}} {{ptr @n{(n + 1) % count}, i32 {n}}}")
    walk = (
        "br label %turn\nturn:\n%at = phi ptr [@n0, %entry], [%next, %turn]\n%next = load ptr, ptr %at\n"
        "%field = getelementptr {ptr, i32}, ptr %at, i32 0, i32 1\n%result = load i32, ptr %field\n"
        "%is = icmp eq i32 %result, %x0\nbr i1 %is, label %end, label %turn\nend:"
    )
    return shader(walk, nodes)


@shape()
def stored_pointers(count: int) -> str:
    """All the locals are in one alias set."""

    def step(n: int) -> str:
        return (
            f"store i32 %x{n}, ptr %v{n}\n%i{n} = and i32 %x{n}, 3\n%s{n} = getelementptr ptr, ptr @slots, i32 %i{n}\n"
            f"store ptr %v{n}, ptr %s{n}\n%p{n} = load ptr, ptr @slots\n%x{n + 1} = load i32, ptr %p{n}"
        )

    body = lines(count, lambda n: f"%v{n} = alloca i32") + lines(count, step) + last(count)
    return shader(body, "@slots = internal global [4 x ptr] zeroinitializer")


@shape()
def choice_of_buffers(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"{bind(f'b{n}', n + 1)}%is{n} = icmp eq i32 %x0, {n}\n%p{n + 1} = select i1 %is{n}, ptr %b{n}, ptr %p{n}"
        )

    return shader(f"%p0 = getelementptr i32, ptr %out, i32 0\n{lines(count, step)}%result = load i32, ptr %p{count}")


def vector_shader(count: int, code: str) -> str:
    """`code` makes `%b` of the vector `%a` and the mask `%mask`. `V` is their type."""
    body = (
        f"%a = load V, ptr %out, align 4\n%mask = icmp ugt V %a, splat (i32 3)\n{code}\n"
        "%result = call i32 @llvm.vector.reduce.xor(V %b)"
    )
    body = body.replace("V", f"<{count} x i32>").replace("MASK", f"<{count} x i1> %mask")
    return shader(body).replace("i32, 1, 0)", "i8, 1, 0)")


@shape(most=4000)
def masked_vectors(count: int) -> str:
    load = "%b = call V @llvm.masked.load(ptr align 4 %out, MASK, V %a)\n"
    return vector_shader(count, f"{load}call void @llvm.masked.store(V %b, ptr align 4 %out, MASK)")


@shape(most=4000)
def gathered_vector(count: int) -> str:
    gather = f"%b = call V @llvm.masked.gather(<{count} x ptr> align 4 %all, MASK, V %a)"
    return vector_shader(count, f"%all = getelementptr i32, ptr %out, V %a\n{gather}")


@shape(most=4000)
def vector_by_lanes(count: int) -> str:
    def step(n: int) -> str:
        return f"%e{n} = extractelement V %v{n}, i32 {n // 2}\n%f{n} = mul i32 %e{n}, %id\n" + (
            f"%v{n + 1} = insertelement V %v{n}, i32 %f{n}, i32 {n}"
        )

    return vector_shader(count, f"%v0 = add V %a, %a\n{lines(count, step)}%b = xor V %v{count}, %a")


@shape()
def neighbouring_stores(count: int) -> str:
    def step(n: int) -> str:
        return (
            f"%p{n} = getelementptr i32, ptr %out, i32 {n}\n%x{n + 1} = mul i32 %x{n}, %id\nstore i32 %x{n}, ptr %p{n}"
        )

    return shader(lines(count, step) + last(count)).replace("i32, 1, 0)", "i8, 1, 0)")


@shape()
def wide_arithmetic(count: int) -> str:
    steps = lines(count, lambda n: f"%m{n} = mul i128 %w{n}, %w0\n%w{n + 1} = lshr i128 %m{n}, {n % 100 + 1}")
    return shader(f"%w0 = zext i32 %x0 to i128\n{steps}%result = trunc i128 %w{count} to i32")


@shape()
def pointers_in_a_loop(count: int) -> str:
    def step(n: int) -> str:
        return f"%x{n + 1} = load i32, ptr %p{n}\n%q{n} = getelementptr i32, ptr %p{n}, i32 %x{n}"

    phis = lines(count, lambda n: f"%p{n} = phi ptr [%out, %entry], [%q{n}, %turn]")
    again = fork("again", f"%x{count}", 3, "turn", "end")
    return shader(f"br label %turn\nturn:\n{phis}{lines(count, step)}{again}end:\n{last(count)}")


@shape()
def aliases(count: int) -> str:
    def define(n: int) -> str:
        return f"@v{n} = internal constant i32 {n + 2}\n@a{n} = internal alias i32, ptr @v{n}"

    steps = lines(count, lambda n: f"%k{n} = load i32, ptr @a{n}\n%x{n + 1} = udiv i32 %k{n}, %x{n}")
    return shader(steps + last(count), lines(count, define))


@shape()
def locals_across_cases(count: int) -> str:
    """An interpreter in which each case changes another local."""

    def case(n: int) -> str:
        return f"c{n}:\n%a{n} = load i32, ptr %v{n // 2}\n{effect(f'%b{n}', f'%a{n}')}store i32 %b{n}, ptr %v{n}"

    return shader(
        lines(count, lambda n: f"%v{n} = alloca i32\nstore i32 {n}, ptr %v{n}")
        + f"br label %turn\nturn:\n{effect('%code', '1')}"
        + f"switch i32 %code, label %end [{lines(count, lambda n: f'i32 {n}, label %c{n}')}]\n"
        + lines(count, lambda n: f"{case(n)}\nbr label %turn")
        + "end:\n%result = load i32, ptr %v0"
    )
