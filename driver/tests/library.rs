//! `Compiler`, in this process and in a child, beside the command.

mod common;

use std::path::Path;

use common::{DRIVER, FEATURES, Folder, SQUARE};
use dxil_opt::{Compiler, Error, Place, Severity};

const NONE: &[&str] = &[];
const SAXPY_CL: &str = include_str!("../../examples/saxpy.cl");
const SAXPY_CU: &str = include_str!("../../examples/saxpy.cu");
const KERNEL: &[&str] = &["-T", "cs_6_6", "--threads", "64"];

fn compilers() -> [Compiler; 2] {
    [Compiler::new(), Compiler::in_child_process(&[DRIVER])]
}

fn shader(body: &str) -> String {
    format!("RWBuffer<uint> ids;\n[numthreads(1, 1, 1)] void main() {{\n  {body}\n}}\n")
}

#[track_caller]
fn assert_says(error: &Error, words: &str) {
    assert!(error.to_string().contains(words), "no `{words}` in:\n{error}");
}

#[test]
fn each_kind_of_source_and_output_gives_the_bytes_of_the_command() {
    let folder = Folder::new();
    let container = folder.write("a.ll", SQUARE).run(&["a.ll"]).succeeds();
    let cases: [(&str, &[u8], &[&str]); 7] = [
        ("a.ll", SQUARE.as_bytes(), &["-mtriple=dxil-pc-shadermodel6.2-compute"]),
        ("a.ll", SQUARE.as_bytes(), &["-S", "-passes=sroa,dxil-legalize"]),
        ("a.ll", SQUARE.as_bytes(), &["--filetype", "bc"]),
        ("a.dxil", &container, &["-T", "cs_6_6"]),
        ("a.hlsl", FEATURES.as_bytes(), &["/Tcs_6_6", "-O3"]),
        ("a.cl", SAXPY_CL.as_bytes(), KERNEL),
        ("a.cu", SAXPY_CU.as_bytes(), KERNEL),
    ];
    for (name, source, arguments) in cases {
        let path = folder.write(name, source).path(name);
        let expected = folder.run(&[arguments, &[path.to_str().unwrap()]].concat()).succeeds();
        let [here, child] = compilers();
        assert!(child.compile_file(&path, arguments).unwrap().bytes == expected, "{arguments:?}");
        // The file of that name is not what is compiled.
        folder.write(name, "nonsense");
        assert!(here.compile(&path, source, arguments).unwrap().bytes == expected, "{arguments:?}");
    }
}

#[test]
fn further_outputs_come_by_name_and_no_file_is_written() {
    let folder = Folder::new();
    let [output, listing] = ["a.dxil", "a.txt"].map(|name| folder.path(name));
    let container = dxil_opt::compile(SQUARE.as_bytes(), &Default::default()).unwrap().container;
    for compiler in compilers() {
        let both: [&Path; 4] = ["-Fc".as_ref(), &listing, "-o".as_ref(), &output];
        for arguments in [&both[..2], &both] {
            let outputs = compiler.compile("a.ll", SQUARE, arguments).unwrap();
            assert_eq!(outputs.bytes, container);
            assert_eq!(outputs.files.keys().collect::<Vec<_>>(), [&listing]);
            assert!(String::from_utf8_lossy(&outputs.files[&listing]).contains("@dx.op."));
        }
        let error = compiler.compile("a.ll", SQUARE, &["-Fc", "x", "-o", "x"]).unwrap_err();
        assert_says(&error, "two outputs are both named `x`");
    }
    assert_eq!(folder.files(""), NONE);
}

#[test]
fn clang_s_messages_are_diagnostics_under_the_name_of_the_source() {
    let name = "sha ders/\"blür\".hlsl";
    for compiler in compilers() {
        let source = format!("\u{FEFF}#warning odd\n{}", shader("ids[0] = missing;"));
        let error = compiler.compile(name, source, &["-T", "cs_6_6"]).unwrap_err();
        let [warning, fault, ..] = &error.diagnostics[..] else { panic!("{error}") };
        assert_eq!((warning.severity, fault.severity), (Severity::Warning, Severity::Error));
        let position = fault.position.as_ref().unwrap();
        assert_eq!((position.file.as_str(), position.line, position.column), (name, 4, 12));
        assert_eq!(fault.quote.as_deref(), Some("ids[0] = missing;"));

        let source = format!("#warning odd\n{SAXPY_CL}");
        let warnings = compiler.compile("k.cl", source, KERNEL).unwrap().warnings;
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(warning.to_string().starts_with("k.cl:1:2: warning: odd"), "{warning}");
    }
}

#[test]
fn an_error_of_the_passes_has_its_line_in_a_source_in_memory() {
    let source = "void elsewhere(void);\nkernel void k() {\n  elsewhere();\n}";
    for compiler in compilers() {
        let error = compiler.compile("k.cl", source, KERNEL).unwrap_err();
        let position = error.diagnostics[0].position.as_ref().unwrap();
        assert_eq!((position.file.as_str(), position.line), ("k.cl", 3));
        assert_says(&error, "elsewhere();");
    }
}

#[test]
fn a_source_in_memory_finds_its_includes_through_the_arguments() {
    let folder = Folder::new();
    let source = format!("#include \"value.h\"\n{}", shader("ids[0] = VALUE;"));
    folder.write("value.h", "#define VALUE 12345");
    let include = format!("-I{}", folder.path("").display());
    let text = Compiler::new().compile("a.hlsl", source, &["-Tcs_6_6", "-S", &include]).unwrap();
    assert!(String::from_utf8_lossy(&text.bytes).contains("i32 12345"));
}

#[test]
fn a_kernel_comes_with_its_layout() {
    let [here, child] = compilers().map(|it| it.compile("k.cl", SAXPY_CL, KERNEL).unwrap().kernel);
    assert_eq!(here, child);
    let layout = here.unwrap();
    assert_eq!((layout.threads, layout.parameters[3].name.as_str()), ([64, 1, 1], "y"));
    assert!(matches!(layout.parameters[3].place, Place::Buffer { register: 1, .. }));
}

#[test]
fn what_the_command_would_print_is_in_the_log_also_after_a_failure() {
    for compiler in compilers() {
        let arguments = ["--print-after=dxil-op-lower", "--time-passes"];
        let log = compiler.compile("a.ll", SQUARE, &arguments).unwrap().log;
        assert!(log.contains("IR Dump After dxil-op-lower") && log.contains("%  emit"), "{log}");
        assert_eq!(compiler.compile("a.ll", SQUARE, NONE).unwrap().log, "");
        let ir = SQUARE.replace("  ret void", "call void @f()\nret void") + "declare void @f()";
        let error = compiler.compile("a.ll", ir, &["--print-before-all"]).unwrap_err();
        assert!(error.log.contains("IR Dump Before"), "{error}");
    }
}

#[test]
fn wrong_arguments_are_errors_and_end_no_process() {
    let cases: [(&[&str], &str); 8] = [
        (&["-pases=sroa"], "did you mean `-passes`?"),
        (&["-passes=nothing"], "unknown pass `nothing`"),
        (&["--filetype=exe"], "invalid value 'exe'"),
        (&["--help"], "only the command has --help"),
        (&["--print-passes"], "something else than a compilation"),
        (&["--job-list=list"], "something else than a compilation"),
        (&["b.ll"], "one input at a time"),
        (&["-DX"], "no input is HLSL"),
    ];
    for compiler in compilers() {
        for (arguments, words) in cases {
            assert_says(&compiler.compile("a.ll", SQUARE, arguments).unwrap_err(), words);
        }
        assert_says(&compiler.compile_file("-", NONE).unwrap_err(), "standard input");
        assert_says(&compiler.compile_file("no.ll", NONE).unwrap_err(), "cannot read `no.ll`");
    }
}

#[test]
fn containers_are_verified_and_signed() {
    for compiler in compilers() {
        let signed = compiler.compile("a.ll", SQUARE, NONE).unwrap().bytes;
        assert!(compiler.verify(&signed).unwrap().is_signed);
        let mut changed = signed.clone();
        changed[4..20].fill(0);
        assert!(!compiler.verify(&changed).unwrap().is_signed);
        assert_eq!(compiler.sign(&changed).unwrap(), signed);
        changed[4] = 1;
        assert_says(&compiler.verify(&changed).unwrap_err(), "digest is wrong");
        assert!(compiler.sign(&signed[..100]).is_err());
    }
}

#[test]
fn a_crash_in_the_child_is_an_error() {
    let compiler = Compiler::in_child_process(&[DRIVER]);
    let error = compiler.compile("a.ll", SQUARE, &["-passes=trigger-crash-module"]).unwrap_err();
    assert_eq!(error.diagnostics[0].message, "cannot compile `a.ll`: LLVM could not process it");
}

#[test]
fn a_child_that_gives_no_reply_is_named() {
    let cases: [(&[&str], &str); 3] = [
        (&[], "the command for the child process is empty"),
        (&["./no-such-program"], "cannot run `./no-such-program`"),
        (&["true"], "the child process `true` ended"),
    ];
    for (command, words) in cases {
        let result = Compiler::in_child_process(command).compile("a.ll", SQUARE, NONE);
        assert_says(&result.unwrap_err(), words);
    }
    Folder::new().run(&["--serve"]).fails(1, "needs a request from the library");
}

#[test]
fn a_source_in_memory_gets_the_debug_information_of_its_file() {
    let folder = Folder::new();
    let pdb = folder.path("a.pdb");
    let plain = shader("ids[0] = 1;");
    let cases: [(&str, &str, &[&str]); 3] = [
        ("plain.hlsl", &plain, &["-Tcs_6_6"]),
        ("mended.hlsl", FEATURES, &["-Tcs_6_6"]),
        ("a.cl", SAXPY_CL, KERNEL),
    ];
    for (name, source, arguments) in cases {
        let path = folder.write(name, source).path(name);
        let arguments =
            [arguments, &["-Zi", "-Qembed_debug", "-Fd", pdb.to_str().unwrap()]].concat();
        let expected = folder.run(&[&arguments[..], &[path.to_str().unwrap()]].concat()).succeeds();
        std::fs::remove_file(&path).unwrap();
        let outputs = Compiler::new().compile(&path, source, &arguments).unwrap();
        assert!(outputs.bytes == expected && outputs.files[&pdb] == folder.read("a.pdb"), "{name}");
    }
}

#[test]
fn reflection_is_that_of_the_command() {
    let folder = Folder::new();
    folder.write("a.ll", SQUARE).run(&["a.ll", "-o", "a.dxil"]).succeeds();
    let expected = folder.run(&["--reflect", "a.dxil"]).succeeds();
    for compiler in compilers() {
        assert_eq!(compiler.reflect(&folder.read("a.dxil")).unwrap().as_bytes(), expected);
    }
}

#[test]
fn the_files_of_a_build_are_those_that_the_command_writes() {
    let folder = Folder::new();
    let source = "#include \"b.h\"\n[RootSignature(\"\")] [numthreads(1, 1, 1)] void main() {}";
    folder.write("a.hlsl", source).write("b.h", "#warning odd");
    let path = |name: &str| folder.path(name).display().to_string();
    let files =
        ["-MF", "-Fh", "-Fe", "-Fre", "-Frs", "-Fsh"].map(|it| format!("{it}={}", path(it)));
    let options = format!("-Tcs_6_0 -fdiagnostics-format=msvc -Fo={}", path("out"));
    folder.write("options", format!("{options}\n{}", files.join("\n")));
    let arguments = [format!("@{}", path("options"))];
    let made = compilers().map(|it| it.compile_file(path("a.hlsl"), &arguments).unwrap());
    assert_eq!(folder.files(""), ["a.hlsl", "b.h", "options"]);

    folder.run(&[&path("a.hlsl"), &arguments[0]]).succeeds();
    for outputs in made {
        assert_eq!((outputs.bytes, outputs.files.len()), (folder.read("out"), files.len()));
        // Clang 22 is warned of once in a process, so the file of messages may differ by that.
        let plain = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) => common::without_clang_22_warning(text).into_bytes(),
            Err(_) => bytes.to_vec(),
        };
        outputs
            .files
            .iter()
            .for_each(|(name, bytes)| assert_eq!(plain(bytes), plain(&folder.read(name))));
        assert!(outputs.warnings[0].to_string().contains("b.h(1,2): warning: odd"));
    }
}
