//! Lists of jobs, and response files.

mod common;

use common::{Folder, SQUARE};

const SCALE: &str = "RWBuffer<uint> ids;
[numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) { ids[id] = id * (FACTOR); }";

#[test]
fn each_job_gives_the_bytes_of_its_single_run() {
    let folder = Folder::new();
    let list = "# Permutations\n-DFACTOR=3 -o out/3.dxil\n\n\
        -D 'FACTOR=2 + 3' \\\n  -T cs_6_0 -o \"out/a b/5.dxil\" -Fc out/5.txt\n@more -o out/7.dxil -Fd pdbs/ -Qembed_debug\n";
    folder.write("scale.hlsl", SCALE).write("list", list).write("more", "-DFACTOR=7 -Zi");
    let run = folder.run(&["scale.hlsl", "-Tcs_6_6", "--job-list", "list", "-j1"]);
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), "Compiled 3 jobs\n"));
    assert_eq!(folder.files("pdbs").len(), 1);
    let singles: [(_, &[_]); 4] = [
        ("out/3.dxil", &["-DFACTOR=3"]),
        ("out/a b/5.dxil", &["-DFACTOR=2 + 3", "-Tcs_6_0"]),
        ("out/5.txt", &["-DFACTOR=2 + 3", "-Tcs_6_0", "-S"]),
        ("out/7.dxil", &["-DFACTOR=7", "-Zi"]),
    ];
    for (name, options) in singles {
        let single = folder.run(&[&["scale.hlsl", "-Tcs_6_6"], options].concat()).succeeds();
        assert_eq!(folder.read(name), single, "{name}");
    }
}

#[test]
fn a_bad_job_fails_alone_under_its_line() {
    let bad = [
        ("bad.ll -o out/old", "bad.ll:1:1"),
        ("a.ll -o 'out/open", "list:4:9"),
        ("a.ll -nonsense -o out/x", "unknown option or pass `-nonsense`"),
        ("a.ll --filetype=odd -o out/x", "invalid value 'odd'"),
        ("a.ll -o out/y -passes=function(trigger-crash-function)", "cannot compile `a.ll`"),
        ("a.ll", "standard output"),
        ("-o out/x", "one input"),
        ("a.ll a.ll -o out/x", "one input"),
        ("--job-list list", "something else"),
        ("a.ll -o out/twice", "line 22 would write"),
        ("a.ll -o ./out/twice", "line 20 would write"),
        ("a.ll -S -o bad.ll", "would replace the input `bad.ll`"),
        ("a.ll -o list", "would replace the input `list`"),
    ];
    let lines = bad.iter().enumerate().map(|(n, job)| format!("a.ll -o good/{n}\n{}\n", job.0));
    let folder = Folder::new();
    folder.write("list", lines.collect::<String>()).write("out/old", "old");
    folder.write("a.ll", SQUARE).write("bad.ll", "nonsense");
    let run = folder.run(&["--job-list=list", "-j2"]).fails(1, "13 of 26 jobs failed");
    let single = folder.run(&["a.ll"]).succeeds();
    for (index, (_, message)) in bad.iter().enumerate() {
        let (_, rest) = run.stderr.split_once(&format!("list:{}:\n", 2 * index + 2)).unwrap();
        assert!(rest.split("\n\n").next().unwrap().contains(message), "{}", run.stderr);
        assert_eq!(folder.read(format!("good/{index}")), single);
    }
    assert_eq!((folder.files("out"), folder.read("out/old")), (vec!["old".into()], b"old".into()));
}

#[test]
fn long_jobs_with_long_messages_do_not_block_their_worker() {
    let folder = Folder::new();
    let line =
        format!("a.ll --print-after-all --filetype=null {}\n", "--no-carry-ops ".repeat(6000));
    folder.write("a.ll", format!("source_filename = \"{}\"\n{SQUARE}", "x".repeat(4096)));
    folder.write("list", line.repeat(5));
    let run = folder.run(&["--job-list=list", "-j1"]).fails(0, "Compiled 5 jobs");
    assert!(run.stderr.len() > 5 << 16, "{}", run.stderr.len());
}

#[test]
fn a_response_file_is_read_as_people_save_it() {
    let folder = Folder::new();
    folder.write("é b.ll", SQUARE).write("inner", "-S\n");
    let wanted = folder.run(&["é b.ll", "-S"]).succeeds();
    let text = "\u{FEFF}# Don't mind this\r\n\"é b.ll\"\t@inner  \r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for saved in [text.into(), text[3..].into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        folder.write("options", saved);
        assert_eq!(folder.run(&["@options"]).succeeds(), wanted);
    }
    folder.run(&["@options", "-o", "out/"]).succeeds();
    assert_eq!(folder.read("out/é b.ll"), wanted);
}

#[test]
fn a_bad_response_file_is_wrong_usage() {
    let folder = Folder::new();
    folder.write("loop", "@loop").write("open", "-S\n-D \"X").write("wide", "-\0S\0");
    folder.run(&["@missing"]).fails(2, "cannot read `missing`");
    folder.run(&["@loop"]).fails(2, "does it name itself?");
    folder.run(&["@open"]).fails(2, "open:2:4");
    folder.run(&["@wide"]).fails(2, "`wide` is not text");
}

#[test]
fn an_input_or_a_value_may_begin_with_an_at_sign() {
    let folder = Folder::new();
    folder.write("@a.ll", SQUARE).run(&["@a.ll", "-o", "@out"]).succeeds();
    assert!(folder.read("@out").starts_with(b"DXBC"));
}
