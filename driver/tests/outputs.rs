//! An output is whole or untouched, and links, pipes and devices stay what they are.

mod common;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;

use common::{DRIVER, Folder, Run, SQUARE};

fn folder_and_container() -> (Folder, Vec<u8>) {
    let folder = Folder::new();
    let container = folder.write("a.ll", SQUARE).run(&["a.ll"]).succeeds();
    (folder, container)
}

#[test]
fn a_failure_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.ll", SQUARE).write("bad.ll", "nonsense").write("out", "old");
    folder.run(&["bad.ll", "-o", "out"]).fails(1, "bad.ll:1:1");
    folder.run(&["a.ll", "-o", "out", "-passes=trigger-crash-module"]).fails(1, "cannot compile");
    folder
        .run(&["a.ll", "-o", "out", "-Fc", "missing/a.txt"])
        .fails(1, "cannot write `missing/a.txt`");
    let mut disk_is_full = Command::new("sh");
    disk_is_full.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" a.ll -o out", DRIVER]);
    Run::of(disk_is_full.current_dir(folder.path(""))).fails(1, "cannot write `out`");

    assert_eq!(folder.read("out"), b"old");
    assert_eq!(folder.files(""), ["a.ll", "bad.ll", "out"]);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_a_new_one_gets_the_usual() {
    let (folder, container) = folder_and_container();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.run(&["a.ll", "-o", "out"]).succeeds();
    assert_eq!(mode("out"), mode("a.ll"));

    fs::set_permissions(folder.write("out", [0; 9999]).path("out"), Permissions::from_mode(0o640))
        .unwrap();
    folder.run(&["a.ll", "-o", "out"]).succeeds();
    assert_eq!((mode("out"), folder.read("out")), (0o640, container));
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    let (folder, container) = folder_and_container();
    folder.write("real/old", "old").write("links/.keep", "");
    for name in ["old", "new"] {
        let link = format!("links/{name}");
        symlink(format!("../real/{name}"), folder.path(&link)).unwrap();
        folder.run(&["a.ll", "-o", &link]).succeeds();
        assert!(folder.path(link).is_symlink());
        assert_eq!(folder.read(format!("real/{name}")), container);
    }
    symlink("loop", folder.path("loop")).unwrap();
    folder.run(&["a.ll", "-o", "loop"]).fails(1, "cannot write `loop`");
}

#[test]
fn a_named_pipe_stays_a_pipe() {
    let (folder, container) = folder_and_container();
    Run::of(Command::new("mkfifo").arg(folder.path("pipe"))).succeeds();
    let mut writer = folder.command(&["a.ll", "-o", "pipe"]).spawn().unwrap();
    assert_eq!(folder.read("pipe"), container);
    assert!(writer.wait().unwrap().success());
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn dev_stdout_adds_to_the_file_that_it_is_redirected_to() {
    let (folder, container) = folder_and_container();
    let log = File::options().append(true).open(folder.write("log", "first").path("log")).unwrap();
    Run::of(folder.command(&["a.ll", "-o", "/dev/stdout"]).stdout(log)).succeeds();
    assert_eq!(folder.read("log"), [b"first", &container[..]].concat());
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    let (folder, _) = folder_and_container();
    let (_, writer) = std::io::pipe().unwrap();
    let run = Run::of(folder.command(&["-S", "a.ll"]).stdout(writer));
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn no_output_replaces_a_source_however_it_is_spelled() {
    let folder = Folder::new();
    let shader = "#include \"common.h\"\n[numthreads(1, 1, 1)] void main() {}";
    folder.write("a.ll", SQUARE).write("b.fx", shader).write("common.h", "// common");
    folder.write("other.hlsl", "// other");
    symlink("a.ll", folder.path("link")).unwrap();
    fs::hard_link(folder.path("a.ll"), folder.path("twin")).unwrap();
    for output in ["a.ll", "./a.ll", "link", "twin"] {
        folder.run(&["a.ll", "-o", output]).fails(1, "would replace the input");
    }
    let from_stdin = File::open(folder.path("a.ll")).unwrap();
    Run::of(folder.command(&["-o", "a.ll"]).stdin(from_stdin)).fails(1, "would replace the input");
    for (option, output) in [("-Fo", "b.fx"), ("-Fc", "b.fx"), ("-Fo", "common.h")] {
        folder.run(&["-Tcs_6_6", "b.fx", option, output]).fails(1, "would replace the input");
    }
    folder.run(&["a.ll", "-o", "other.hlsl"]).fails(1, "would replace the HLSL source");
    for (name, text) in [("a.ll", SQUARE), ("b.fx", shader), ("common.h", "// common")] {
        assert_eq!(folder.read(name), text.as_bytes());
    }
}

#[test]
fn ir_may_be_rewritten_in_place() {
    let (folder, _) = folder_and_container();
    let text = folder.run(&["-S", "a.ll"]).succeeds();
    folder.run(&["-S", "a.ll", "-o", "a.ll"]).succeeds();
    assert_eq!(folder.read("a.ll"), text);
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let (folder, _) = folder_and_container();
    symlink("both", folder.path("dangling")).unwrap();
    for listing in ["both", "./both", "dangling"] {
        folder.run(&["a.ll", "-Fo", "both", "-Fc", listing]).fails(1, "two outputs");
    }
    assert!(!folder.path("both").exists());
    folder.run(&["a.ll", "-Fo", "/dev/null", "-Fc", "/dev/null"]).succeeds();
}

#[test]
fn an_unknown_option_is_no_input() {
    let (folder, _) = folder_and_container();
    for option in ["/nonsense", "/Zx", "\u{2013}S"] {
        folder.run(&["a.ll", option, "-o", "out"]).fails(2, &format!("unknown option `{option}`"));
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_log_that_nobody_reads_costs_no_output() {
    let (folder, container) = folder_and_container();
    let (_, writer) = std::io::pipe().unwrap();
    Run::of(folder.command(&["-v", "a.ll", "-o", "out"]).stderr(writer)).succeeds();
    assert_eq!(folder.read("out"), container);
}
