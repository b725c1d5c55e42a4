//! Input past a limit is refused by the limit's name, without first filling the memory.

mod common;

use std::process::Command;

use common::{DRIVER, Folder, Run};

/// `body` may use `%p`, which points into a buffer.
#[track_caller]
fn assert_refused(outside: &str, body: &str, limit: &str) {
    let buffer = r#"target("dx.RawBuffer", i8, 1, 0)"#;
    let module = format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
        {outside}
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
          %h = call {buffer} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
          %p = call ptr @llvm.dx.resource.getpointer({buffer} %h, i32 0)
          {body}
          ret void
        }}"#
    );
    let folder = Folder::new();
    let mut capped = Command::new("sh");
    capped.args(["-c", r#"ulimit -v 1048576 && exec "$@""#, "sh", DRIVER, "--filetype=null"]);
    Run::of(capped.arg(folder.write("a.ll", module).path("a.ll"))).fails(1, limit);
}

#[test]
fn a_call_tree_that_doubles_forty_times() {
    let level = |n| {
        let call = format!("call void @f{}(ptr %p)", n + 1);
        format!("define internal void @f{n}(ptr %p) {{ {call} {call} ret void }}\n")
    };
    let leaf = "define internal void @f40(ptr %p) { store i32 1, ptr %p ret void }";
    let tree = (0..40).map(level).collect::<String>() + leaf;
    assert_refused(&tree, "call void @f0(ptr %p)", "too many instructions");
}

#[test]
fn arithmetic_that_expands_too_far() {
    for (op, ty, limit) in [
        ("mul", "<256 x i4096>", "too many instructions"),
        ("udiv", "<8192 x i128>", "too many instructions"),
        ("udiv", "<256 x i4096>", "too many instructions"),
        ("add", "<16384 x i4096>", "too many scalars"),
        ("add", "<16384 x i1>", "too many bits"),
        ("add", "<1000000 x i32>", "too many scalars"),
        ("add", "i1000000", "too many bits"),
    ] {
        let body = format!(
            "%x = load {ty}, ptr %p %y = {op} {ty} %x, %x %z = {op} {ty} %y, %x
            store {ty} %z, ptr %p"
        );
        assert_refused("", &body, limit);
    }
}

#[test]
fn huge_objects() {
    let array = "[1000000000 x i32]";
    for (outside, definition, pointer, limit) in [
        (String::new(), format!("%all = alloca {array}"), "ptr %all", "local or static"),
        (format!("@all = global {array} zeroinitializer"), String::new(), "ptr @all", "static"),
        (
            format!("@all = addrspace(3) global {array} undef"),
            String::new(),
            "ptr addrspace(3) @all",
            "bytes of groupshared",
        ),
    ] {
        let ty = pointer.rsplit_once(' ').unwrap().0;
        let body = format!(
            "{definition} %i = load i32, ptr %p %at = getelementptr i32, {pointer}, i32 %i
            store i32 %i, {ty} %at %x = load i32, {pointer} store i32 %x, ptr %p"
        );
        assert_refused(&outside, &body, limit);
    }
}

#[test]
fn deep_nesting() {
    let ty = "[1 x ".repeat(100_000) + "i32" + &"]".repeat(100_000);
    assert_refused("", &format!("%deep = alloca {ty}"), "levels of nesting");
}

#[test]
fn a_long_chain_of_named_structs() {
    let chain = (0..1000).map(|n| format!("%s{} = type {{ %s{n} }}\n", n + 1)).collect::<String>();
    // Nothing uses the types, so this is found before LLVM reads them.
    assert_refused(&format!("%s0 = type {{ i32 }}\n{chain}"), "", "levels of nesting");
}

#[test]
fn a_huge_splat() {
    let body = "%x = extractelement <400000000 x i32> splat (i32 1), i32 0";
    assert_refused("", body, "too many scalars");
}
