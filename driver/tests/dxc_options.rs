//! The options that builds give to `dxc`.
#![allow(clippy::unwrap_used)]

mod common;

use std::process::Command;

use common::{Folder, Run, SQUARE};
use dxil::container::{self, Container, carried};

const SOURCE: &str = r#"#include "in c/base.h"
#define OTHER BASE ", CBV(b3)"
RWStructuredBuffer<float> values : register(u0);
[RootSignature(BASE)] [numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) { values[id] *= 3; }
"#;
const KERNEL: &str = "#include \"in c/base.h\"\nkernel void k(global float *x) { *x *= 3; }";

fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("a.hlsl", SOURCE)
        .write("in c/base.h", "#define BASE \"UAV(u0, flags=DATA_VOLATILE)\"\n");
    folder.write("k.cl", KERNEL).write("a.ll", SQUARE);
    folder
}

fn run(folder: &Folder, line: &str) -> Run {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

fn part(container: &[u8], name: &[u8; 4]) -> Option<Vec<u8>> {
    Container::read(container).unwrap().part(name).map(<[u8]>::to_vec)
}

/// Runs one of Microsoft's tools, and says whether it is there.
fn peer(folder: &Folder, line: &str) -> bool {
    let words: Vec<_> = line.split(' ').collect();
    let Ok(output) = Command::new(words[0]).args(&words[1..]).current_dir(folder.path("")).output()
    else {
        eprintln!("{} is not on PATH, so nothing is checked with it", words[0]);
        return false;
    };
    assert!(output.status.success(), "{line}: {output:?}");
    true
}

/// Gives the container, which is `out` too.
fn valid(folder: &Folder, line: &str) -> Vec<u8> {
    let run = run(folder, &format!("{line} -o out"));
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{line}");
    folder.run(&["--verify", "out"]).succeeds();
    peer(folder, "dxv out");
    folder.read("out")
}

#[test]
fn options_without_effect_change_no_byte_and_skip_no_check() {
    let folder = folder();
    let options = "-nologo /nologo -Zsb /Vd -Ges -Wno-for-redefinition -WX -Qstrip_priv -Qstrip_reflect_from_dxil";
    assert_eq!(
        valid(&folder, &format!("a.hlsl -Tcs_6_6 {options}")),
        valid(&folder, "a.hlsl -Tcs_6_6")
    );
    folder.write("big.hlsl", SOURCE.replace("(1, 1, 1)", "(64, 1, 1)").replace("u0);", "u1);"));
    run(&folder, "big.hlsl -Tcs_6_6 -Vd -o big").fails(1, "Root Signature");
    assert!(!folder.path("big").exists());
}

#[test]
fn an_option_that_only_dxc_has_is_named_as_that() {
    let folder = folder();
    for option in ["-Zss", "/Gfa", "-spirv", "-fvk-b-shift", "-fspv-debug=line", "-Odump", "-H"] {
        let name = option[1..].split('=').next().unwrap();
        folder
            .run(&["a.hlsl", "-Tcs_6_6", option])
            .fails(2, &format!("`-{name}` is an option of DXC"));
    }
}

#[test]
fn depfiles_have_the_names_and_targets_of_dxc() {
    let folder = folder();
    let rule = |target: &str, source: &str| format!("{target}: {source} \\\n  in\\ c/base.h\n");
    assert_eq!(text(run(&folder, "a.hlsl -M").succeeds()), rule("a.hlsl", "a.hlsl"));
    assert_eq!(text(run(&folder, "k.cl -M -o k").succeeds()), rule("k", "k.cl"));
    assert!(!folder.path("k").exists());
    run(&folder, "a.hlsl -Tcs_6_6 -Fh $#.h -MD").succeeds();
    assert_eq!(text(folder.read("a.d")), rule("$$\\#.h", "a.hlsl"));
    run(&folder, "a.hlsl -Tcs_6_6 -o all/ -MD").succeeds();
    assert_eq!(text(folder.read("all/a.d")), rule("all/a.dxil", "a.hlsl"));
    assert_eq!(text(run(&folder, "a.ll -o x -MF -").succeeds()), "x: a.ll\n");
    run(&folder, "a.hlsl -Tcs_6_6 -o all/ -MF d").fails(2, "-MF names one file");
    run(&folder, "a.ll -o x -MF a.ll").fails(1, "would replace the input");
}

#[test]
fn a_header_holds_the_container() {
    let folder = folder();
    let container = valid(&folder, "a.hlsl -Tcs_6_6 -Qstrip_reflect");
    assert_eq!(run(&folder, "a.hlsl -Tcs_6_6 -Qstrip_reflect /Fha.h").succeeds(), b"");
    let header = text(folder.read("a.h"));
    let (_, numbers) = header.split_once("const unsigned char g_main[] = {").unwrap();
    let bytes = numbers.split("0x").skip(1).map(|it| u8::from_str_radix(&it[..2], 16).unwrap());
    assert_eq!(bytes.collect::<Vec<_>>(), container);
    run(&folder, "a.ll -Fh a.h -Vn a-b").fails(2, "a name that C");
    run(&folder, "a.ll -Vn a").fails(2, "--Fh");
    run(&folder, "a.ll -S -Fh a.h").fails(2, "-Fh needs a container");
}

#[test]
fn a_preprocessed_source_compiles_to_the_same_and_keeps_its_lines() {
    let folder = folder();
    run(&folder, "a.hlsl -P").succeeds();
    let preprocessed = text(folder.read("a.i"));
    assert!(preprocessed.starts_with("#line 3 \"a.hlsl\"\nRWStructuredBuffer"), "{preprocessed}");
    assert_eq!(valid(&folder, "a.i -Tcs_6_6"), valid(&folder, "a.hlsl -Tcs_6_6"));
    folder.write("é.cl", "X __SHADER_TARGET_MINOR").write("m.hlsl", folder.read("é.cl"));
    for (line, wanted) in [
        ("m.hlsl", "#line 1 \"m.hlsl\"\n7 0\n"),
        ("m.hlsl -Tcs_6_5", "#line 1 \"m.hlsl\"\n7 5\n"),
        ("é.cl", "#line 1 \"é.cl\"\n7 __SHADER_TARGET_MINOR\n"),
    ] {
        let printed = text(run(&folder, &format!("{line} -DX=7 -P -Fi -")).succeeds());
        assert!(printed.ends_with(wanted), "{line}: {printed}");
    }
    run(&folder, "a.ll -P").fails(2, "is no source");
}

#[test]
fn messages_begin_with_their_place_in_the_chosen_form() {
    let folder = folder();
    let start = "[numthreads(1, 1, 1)] void main() {\n";
    folder.write("clang.hlsl", format!("{start}  nothing();\n}}"));
    folder.write("ours.hlsl", format!("void f();{start}  f();\n}}"));
    folder.write("ours.cl", "void f(); kernel void k() {\n  f();\n}").write("bad.ll", "\n  what");
    for input in ["clang.hlsl", "ours.hlsl", "ours.cl --threads=1", "bad.ll"] {
        let name = input.split(' ').next().unwrap();
        for (form, place) in [("clang", ":2:3"), ("msvc", "(2,3)"), ("vi", " +2:3")] {
            let run = run(&folder, &format!("{input} -Tcs_6_0 -fdiagnostics-format={form}"));
            assert!(run.stderr.starts_with(&format!("{name}{place}: error: ")), "{}", run.stderr);
        }
    }
}

#[test]
fn the_file_of_messages_is_written_whatever_happens() {
    let folder = folder();
    folder
        .write("w.hlsl", format!("#warning odd\n{SOURCE}"))
        .write("bad.hlsl", "#include \"in c/base.h\"\nx");
    valid(&folder, "w.hlsl -Tcs_6_6 -Fe log -fdiagnostics-format=msvc");
    assert!(text(folder.read("log")).starts_with("w.hlsl(1,2): warning: odd"));
    let container = valid(&folder, "w.hlsl -Tcs_6_6 -Fe log -WX -Wno-#warnings");
    assert_eq!(common::without_clang_22_warning(&text(folder.read("log"))), "");
    run(&folder, "bad.hlsl -Tcs_6_6 -o out -Fe log").fails(1, "`log` says why");
    assert!(text(folder.read("log")).starts_with("bad.hlsl:2:1: error: "));
    run(&folder, "bad.hlsl -Tcs_6_6 -o out -Fe ./out").fails(2, "both name");
    folder
        .run(&["bad.hlsl", "-Tcs_6_6", "-Foout", "-Fe", "in c/base.h"])
        .fails(1, "would replace the input");
    assert_eq!(folder.read("out"), container);
}

#[test]
fn parts_go_to_files_and_out_of_the_container() {
    let folder = folder();
    let whole = valid(&folder, "a.hlsl -Tcs_6_6");
    let bare = valid(
        &folder,
        "a.hlsl -Tcs_6_6 -Qstrip_rootsignature -Qstrip_reflect -Fre re -Frs rs -Fsh sh",
    );
    assert_eq!((part(&bare, b"RTS0"), part(&bare, b"STAT")), (None, None));
    assert_eq!(part(&folder.read("rs"), b"RTS0"), part(&whole, b"RTS0"));
    assert_eq!(Some(folder.read("sh")), part(&whole, b"HASH"));
    let module = part(&whole, b"STAT").unwrap();
    assert_eq!(
        folder.read("re"),
        [b"STAT", &(module.len() as u32).to_le_bytes(), &module[..]].concat()
    );
    if peer(&folder, "dxc a.hlsl -Tcs_6_6 -Fo theirs -Frs their.rs") {
        assert_eq!(folder.read("rs"), folder.read("their.rs"));
    }
    run(&folder, "a.ll -Frs none").fails(0, "warning: there is no root signature");

    let mut parts = Container::read(&whole).unwrap().owned_parts();
    parts.push((carried::PRIVATE, b"mine".into()));
    folder.write("private", container::sign(&parts));
    assert!(part(&valid(&folder, "private"), &carried::PRIVATE).is_some());
    assert!(part(&valid(&folder, "private -Qstrip_priv"), &carried::PRIVATE).is_none());
}

#[test]
fn a_macro_replaces_the_root_signature() {
    let folder = folder();
    folder.write("direct.hlsl", SOURCE.replace("(BASE)", "(OTHER)"));
    let wanted = part(&valid(&folder, "direct.hlsl -Tcs_6_6"), b"RTS0").unwrap();
    let rewritten =
        SOURCE.replace("[RootSignature(BASE)]", "").replace("RWS", "globallycoherent RWS");
    folder.write("rewritten.fx", rewritten);
    for name in ["a.hlsl", "rewritten.fx"] {
        let container = valid(&folder, &format!("{name} -Tcs_6_6 -rootsig-define OTHER"));
        assert_eq!(part(&container, b"RTS0").unwrap(), wanted);
    }
    run(&folder, "a.hlsl -Tcs_6_6 -rootsig-define NONE").fails(0, "does not define");
    run(&folder, "a.hlsl -Tcs_6_6 -DN=1 -rootsig-define N").fails(1, "no string");
}

#[test]
fn the_container_states_what_the_options_say_whatever_the_input() {
    let folder = folder();
    run(&folder, "a.hlsl -Tcs_6_7 -o made.dxil -Fc made.ll").succeeds();
    let options = "-denorm ftz -all_resources_bound -res_may_alias -validator-version 1.7";
    for input in
        ["a.hlsl -Tcs_6_7", "a.ll -Tcs_6_7", "k.cl -Tcs_6_7 --threads=1", "made.dxil", "made.ll"]
    {
        let mut stated = Vec::new();
        for line in [input, &format!("{input} {options}")] {
            valid(&folder, line);
            let code = text(run(&folder, "out -S").succeeds());
            let node =
                |start: &str| code.lines().find_map(|line| line.strip_prefix(start)).unwrap();
            let version = node(&format!("{} = ", node("!dx.valver = !{").trim_end_matches('}')));
            let flags = code.split_once("!{i32 0, i64 ").unwrap().1.split([',', '}']).next();
            let flags: u64 = flags.unwrap().parse().unwrap();
            let is_ftz = code.contains(r#""fp32-denorm-mode"="ftz""#);
            stated.push((is_ftz, flags >> 8 & 1, flags >> 33 & 1, version == "!{i32 1, i32 7}"));
        }
        // A kernel's pointers may alias in any case.
        let never_alias = u64::from(!input.starts_with("k.cl"));
        assert_eq!(stated, [(false, 0, never_alias, false), (true, 1, 0, true)], "{input}");
    }
    for minor in [0, 1, 4, 5, 6, 9] {
        valid(&folder, &format!("a.hlsl -Tcs_6_0 -validator-version 1.{minor}"));
    }
    run(&folder, "a.hlsl -Tcs_6_1 -denorm any").fails(1, "needs shader model 6.2");
    run(&folder, "a.hlsl -Tcs_6_6 -validator-version 1.5").fails(1, "nearest that can is 1.6");
    run(&folder, "a.hlsl -Tcs_6_6 -validator-version 0.0").fails(2, "verified and signed");
}

#[test]
fn no_output_depends_on_the_folder_or_the_time() {
    let cuda = "namespace { __device__ int t[2] = {1, 2}; }
        __global__ void k(int *x) { *x = t[*x] + __TIME__[7] + __TIMESTAMP__[18]; }";
    let inputs = ["a.hlsl", "k.cl --threads=1", "k.cu --threads=1", "precise.hlsl"];
    let outputs = || {
        let folder = folder();
        folder
            .write("k.cu", cuda)
            .write("precise.hlsl", SOURCE.replace("{ v", "{ precise float x; v"));
        let mut all = Vec::new();
        for input in inputs {
            run(
                &folder,
                &format!("{input} -Tcs_6_6 -Zi -Qembed_debug -o o -Fd pdb -Fh h -Fc c -MF d"),
            )
            .succeeds();
            run(&folder, &format!("{input} -P -Fi i")).succeeds();
            all.extend(
                ["o", "pdb", "h", "c", "d", "i"].map(|name| (input, name, folder.read(name))),
            );
            let absolute = format!("{}{input} -Tcs_6_6", folder.path("").display());
            all.push((input, "from an absolute path", run(&folder, &absolute).succeeds()));
        }
        all
    };
    let first = outputs();
    std::thread::sleep(std::time::Duration::from_secs(1));
    for (first, second) in first.into_iter().zip(outputs()) {
        assert!(first == second, "{} of {} differs", first.1, first.0);
    }
}
