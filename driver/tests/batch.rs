//! Folders and several files.

mod common;

use common::{FEATURES, Folder, SQUARE, numbered_shader};

#[test]
fn mirrors_the_tree_with_the_bytes_of_single_runs_at_any_job_count() {
    let folder = Folder::new();
    let stems: Vec<_> = (0..12).map(|n| format!("level {}/shader.{n:02}", n / 4)).collect();
    for (number, stem) in stems.iter().enumerate() {
        folder.write(format!("in/{stem}.ll"), numbered_shader(number));
    }
    folder.write("in/notes.txt", "no shader");
    for jobs in ["-j1", "-j2", "-j64"] {
        let out = format!("out{jobs}");
        let run = folder.run(&["in", "-o", &out, jobs]);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), "Compiled 12 files\n"));
        assert_eq!(folder.files(&out).len(), stems.len());
        for stem in &stems {
            let single = folder.run(&[&format!("in/{stem}.ll")]).succeeds();
            assert_eq!(folder.read(format!("{out}/{stem}.dxil")), single);
        }
    }
}

#[test]
fn sources_share_clang_and_get_the_bytes_and_messages_of_single_runs() {
    let folder = Folder::new();
    let sources = [
        ("plain", "", "Out[0] = count + SCALE;"),
        ("again", "", "Out[1] = count * SCALE;"),
        ("warned", "#warning odd", "Out[2] = 1;"),
        ("bad", "", "Out[3] = missing;"),
        ("mended", "globallycoherent RWBuffer<int> Other;", "Other[0] = count;"),
        ("mended too", "globallycoherent RWBuffer<uint> Other;", "Other[1] = SCALE;"),
        ("typed", "static const uint64_t big = 1 << 40;", "Out[0] = big >> count;"),
        ("typed too", "static const double tenth = 0.1;", "Out[0] = tenth * count;"),
    ];
    folder.write("common.h", "RWBuffer<int> Out;\ncbuffer Frame { int count; };");
    for (name, outside, body) in sources {
        let text = format!(
            "#include \"common.h\"\n{outside}\n[numthreads(1, 1, 1)] void main() {{ {body} }}"
        );
        folder.write(format!("{name}.hlsl"), text);
    }
    let names = sources.map(|it| format!("{}.hlsl", it.0));
    let options = ["-Tcs_6_0", "-DSCALE=3", "-MD"];
    let arguments =
        [&options[..], &names.each_ref().map(String::as_str), &["-o", "out/", "-j1"]].concat();
    let batch = folder.run(&arguments);
    assert!(batch.stderr.ends_with("1 of 8 files failed\n"), "{}", batch.stderr);
    for (name, ..) in sources {
        let (output, depfile) = (format!("out/{name}.dxil"), format!("out/{name}.d"));
        let made = (name != "bad").then(|| [&output, &depfile].map(|it| folder.read(it)));
        let single =
            folder.run(&[&options[..], &[&format!("{name}.hlsl"), "-o", &output]].concat());
        assert_eq!(
            made,
            (single.status == Some(0)).then(|| [&output, &depfile].map(|it| folder.read(it))),
            "{name}"
        );
        assert!(
            single
                .stderr
                .lines()
                .filter(|it| !it.contains("clang 2"))
                .all(|it| batch.stderr.contains(it)),
            "{name}"
        );
    }

    let log = folder
        .run(&[&options[..], &["plain.hlsl", "again.hlsl", "-o", "out/", "-j1", "-v"]].concat());
    // One run finds the includes of both, and one compiles both.
    assert_eq!(log.stderr.matches("--driver-mode").count(), 2, "{}", log.stderr);
}

#[test]
fn warns_of_clang_22_once() {
    let folder = Folder::new();
    for name in ["a", "b", "c", "d"] {
        folder.write(format!("in/{name}.hlsl"), "[numthreads(1, 1, 1)] void main() {}");
    }
    let run = folder.run(&["in", "-o", "out", "-j4", "-Tcs_6_0", "--clang=clang-22"]);
    assert_eq!(run.whole_stderr.matches("warning: clang 22").count(), 1, "{}", run.stderr);
    assert_eq!(run.whole_stderr.matches(".hlsl:").count(), 1, "{}", run.stderr);
    run.succeeds();
}

#[test]
fn a_bad_file_costs_only_itself_and_keeps_its_old_output() {
    let folder = Folder::new();
    folder
        .write("a.ll", SQUARE)
        .write("b.ll", "nonsense")
        .write("d.ll", SQUARE)
        .write("out/b.dxil", "old");
    let run = folder.run(&["a.ll", "b.ll", "c.ll", "d.ll", "-o", "out", "-j", "2"]);
    let run = run.fails(1, "error: 2 of 4 files failed");
    assert!(run.stderr.find("b.ll:1:1").unwrap() < run.stderr.find("cannot read `c.ll`").unwrap());
    assert!(!run.stderr.contains('\x1B'));
    assert_eq!(folder.files("out"), ["a.dxil", "b.dxil", "d.dxil"]);
    assert_eq!(folder.read("out/b.dxil"), b"old");
}

#[test]
fn a_crash_or_a_fatal_error_in_llvm_costs_only_that_file() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE).write("in/b.ll", "@g = global i32 0").write("in/c.ll", SQUARE);
    // This pass of LLVM's crashes on each function, and b.ll has none.
    let run = folder.run(&["in", "-o", "out", "-j1", "-passes=function(trigger-crash-function)"]);
    let run = run.fails(1, "error: 2 of 3 files failed");
    assert!(run.stderr.contains("cannot compile `in/c.ll`"), "{}", run.stderr);
    assert_eq!(folder.files("out"), ["b.bc"]);

    // In a longer batch, a worker that crashes has the next file in hand already.
    for number in 0..12 {
        folder.write(
            format!("long/{number:02}.ll"),
            if number % 3 == 0 { SQUARE } else { "@g = global i32 0" },
        );
    }
    folder
        .run(&["long", "-o", "rest", "-j1", "-passes=function(trigger-crash-function)"])
        .fails(1, "error: 4 of 12 files failed");
    assert_eq!(
        folder.files("rest"),
        [1, 2, 4, 5, 7, 8, 10, 11].map(|number| format!("{number:02}.bc"))
    );

    folder.run(&["in/a.ll", "-passes=trigger-crash-module"]).fails(1, "cannot compile `in/a.ll`");
    let spoil = "-passes=trigger-verifier-error,verify";
    folder.run(&["in/a.ll", spoil]).fails(1, "cannot compile `in/a.ll`: Broken module");
}

#[test]
fn inputs_that_share_an_output_are_refused() {
    let folder = Folder::new();
    folder.write("x/a.ll", SQUARE).write("y/a.LL", SQUARE).write("y/b.ll", SQUARE);
    let clash = "`x/a.ll` and `y/a.LL` would both be written to `out/a.dxil`";
    folder.run(&["x", "y", "-o", "out"]).fails(1, clash);
    assert_eq!(folder.files("out"), ["b.dxil"]);
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE);
    folder.run(&["-S", "in", "-o", "./in"]).fails(1, "would replace the input");
    assert_eq!(folder.read("in/a.ll"), SQUARE.as_bytes());

    folder.write("spirv/a.bc", "target triple = \"spirv-unknown-vulkan-compute\"");
    folder.run(&["spirv", "-o", "spirv"]).fails(1, "would replace the input");
}

#[test]
fn earlier_outputs_and_links_back_are_no_inputs() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE);
    std::os::unix::fs::symlink(".", folder.path("in/again")).unwrap();
    for _ in 0..2 {
        folder.run(&["-S", "in", "-o", "in/out"]).succeeds();
        assert_eq!(folder.files("in/out"), ["a.ll"]);
    }
}

#[test]
fn a_profile_brings_in_a_folders_hlsl() {
    let folder = Folder::new();
    folder.write("in/a.hlsl", FEATURES).write("in/b.hlsl", "oops");
    folder.run(&["in", "-o", "out"]).fails(1, "with -T also .hlsl");
    folder.run(&["in", "-o", "out", "-T", "cs_6_6"]).fails(1, "in/b.hlsl:1:1: error:");
    assert_eq!(folder.read("out/a.dxil"), folder.run(&["in/a.hlsl", "-Tcs_6_6"]).succeeds());
}

#[test]
fn one_file_goes_into_a_folder_named_as_the_output() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE).run(&["in/a.ll", "-o", "out/"]).succeeds();
    assert_eq!(folder.files("out"), ["a.dxil"]);
}

#[test]
fn needs_a_folder_unless_it_writes_nothing() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE).write("file", "");
    folder.run(&["in"]).fails(2, "needs a folder");
    folder.run(&["in", "-o", "file"]).fails(2, "needs a folder");
    folder.run(&["in", "-", "-o", "out"]).fails(2, "cannot read standard input");
    folder.run(&["in", "--filetype=null"]).succeeds();
    assert_eq!(folder.files(""), ["file", "in/a.ll"]);
}

#[test]
fn a_source_in_the_output_folder_is_kept() {
    let folder = Folder::new();
    folder.write("in/a.ll", SQUARE).write("in/out/a.ll", SQUARE);
    folder.run(&["-S", "in", "-o", "in/out"]).fails(1, "would replace the input `in/out/a.ll`");
    assert_eq!(folder.read("in/out/a.ll"), SQUARE.as_bytes());
}

#[test]
fn outputs_that_a_link_makes_one_are_refused() {
    let folder = Folder::new();
    folder.write("in/x/a.ll", SQUARE).write("in/y/a.ll", SQUARE).write("out/.keep", "");
    std::os::unix::fs::symlink("x", folder.path("out/y")).unwrap();
    folder.run(&["in", "-o", "out"]).fails(1, "would both be written");
}
