"""Functions and handles that are chosen at run time."""

from random import Random

from edges import random_rows
from harness import Case, Table
from shader import GROUP_SIZE, LAYOUT_64, bind, dxil_target, structured, typed

# All have one type. If a call could reach every function of its type, these would seem recursive.
FUNCTIONS = """
@leaves = internal constant [2 x ptr] [ptr @triple, ptr @flip]
@callers = internal constant [2 x ptr] [ptr @from_table, ptr @from_variable]
@current = internal global ptr @triple
@record = internal constant {ptr, i32, ptr} {ptr @from_record, i32 9, ptr @flip}
define internal i32 @triple(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}
define internal i32 @flip(i32 %x) {
  %y = xor i32 %x, -1
  ret i32 %y
}
define internal i32 @from_table(i32 %x) {
  %at = and i32 %x, 1
  %slot = getelementptr ptr, ptr @leaves, i32 %at
  %f = load ptr, ptr %slot
  %y = call i32 %f(i32 %x)
  %z = call i32 %f(i32 %y)
  ret i32 %z
}
define internal i32 @from_variable(i32 %x) {
  %f = load ptr, ptr @current
  %y = call i32 %f(i32 %x)
  %z = add i32 %y, 100
  ret i32 %z
}
define internal i32 @from_record(i32 %x) {
  %f = load ptr, ptr getelementptr ({ptr, i32, ptr}, ptr @record, i32 0, i32 2)
  %y = call i32 %f(i32 %x)
  ret i32 %y
}
define internal ptr @choose(i1 %c) noinline {
  %f = select i1 %c, ptr @from_table, ptr @triple
  ret ptr %f
}"""
NESTED = """%at = and i32 %id, 1
    %slot = getelementptr ptr, ptr @callers, i32 %at
    %f = load ptr, ptr %slot
    i32 <- call i32 %f(i32 %a)
    %leaf = select i1 %b, ptr @flip, ptr @triple
    store ptr %leaf, ptr @current
    i32 <- call i32 %f(i32 %a)"""
ROWS = [[a, thread // 2 % 2] for thread, (a,) in enumerate(random_rows(["i32"], GROUP_SIZE))]


def calls(name: str, body: str, target: str = dxil_target()) -> Case:
    return Case(name, ["i32", "i1"], body, FUNCTIONS, rows=ROWS, target=target)


def handle_phis(name: str, handle: str, model: int) -> Case:
    """Two buffers take turns as source and target, after a branch has chosen the first source."""
    body = f"""{bind("%one", handle, 1)}
        {bind("%two", handle, 2)}
        br i1 %b, label %other, label %start
        other:
        {bind("%three", handle, 3)}
        br label %start
        start:
        %first = phi {handle} [%one, %entry], [%three, %other]
        br label %turn
        turn:
        %from = phi {handle} [%first, %start], [%to, %turn]
        %to = phi {handle} [%two, %start], [%from, %turn]
        %n = phi i32 [0, %start], [%m, %turn]
        %p = call ptr @llvm.dx.resource.getpointer({handle} %from, i32 %id)
        %q = call ptr @llvm.dx.resource.getpointer({handle} %to, i32 %id)
        %x = load i32, ptr %p
        %y = add i32 %x, %a
        store i32 %y, ptr %q
        %m = add i32 %n, 1
        %more = icmp ult i32 %n, %local
        br i1 %more, label %turn, label %done
        done:
        i32 <- %y"""
    buffers = {f"u{n}": (Random(n).randbytes(4 * GROUP_SIZE), 4) for n in (1, 2, 3)}
    return Case(f"phis of {name} handles", ["i32", "i1"], body, rows=ROWS, buffers=buffers, target=dxil_target(model))


class Indirection(Table):
    cases = (
        calls("nested calls", NESTED),
        calls("nested calls with 64 bits", NESTED, dxil_target(layout=LAYOUT_64)),
        calls("a callee that is returned", "%f = call ptr @choose(i1 %b)\ni32 <- call i32 %f(i32 %a)"),
        calls("callees in fields of one record", "%f = load ptr, ptr @record\ni32 <- call i32 %f(i32 %a)"),
        handle_phis("structured", structured("i32"), 6),
        handle_phis("typed", typed("i32"), 0),
    )
