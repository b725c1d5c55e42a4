//! The library's interface.

mod common;

use common::{Folder, SQUARE, numbered_shader};
use dxil_opt::{Options, Severity, compile};

#[test]
fn gives_the_bytes_of_the_command_for_text_and_bitcode() {
    let folder = Folder::new();
    folder.write("a.ll", SQUARE);
    let container = folder.run(&["a.ll"]).succeeds();
    let bitcode = folder.run(&["a.ll", "-passes=verify"]).succeeds();
    for ir in [SQUARE.as_bytes(), &bitcode] {
        assert_eq!(compile(ir, &Options::default()).unwrap().container, container);
    }
}

#[test]
fn many_threads_get_what_one_gets() {
    let all = || -> Vec<_> {
        let container = |ir: String| compile(ir.as_bytes(), &Options::default()).unwrap().container;
        (0..20).map(numbered_shader).map(container).collect()
    };
    let results: Vec<_> = (0..8).map(|_| std::thread::spawn(all)).collect();
    let results: Vec<_> = results.into_iter().map(|thread| thread.join().unwrap()).collect();
    let alone = all();
    assert_ne!(alone[2], alone[3]);
    assert!(results.iter().all(|result| *result == alone));
}

#[test]
fn the_triple_can_be_replaced() {
    let mut options = Options::default();
    options.triple = Some("dxil-pc-shadermodel6.2-compute".into());
    let edited = SQUARE.replace("shadermodel6.6", "shadermodel6.2");
    assert_eq!(
        compile(SQUARE.as_bytes(), &options).unwrap().container,
        compile(edited.as_bytes(), &Options::default()).unwrap().container
    );
}

#[test]
fn a_syntax_error_has_its_place_and_its_line() {
    let mut options = Options::default();
    options.name = Some("blur.ll".into());
    let error = compile(b"define void @f() {\n  jump\n}", &options).unwrap_err();
    let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
    let position = diagnostic.position.as_ref().unwrap();
    assert_eq!((position.file.as_str(), position.line, position.column), ("blur.ll", 2, 3));
    assert_eq!((diagnostic.severity, diagnostic.quote.as_deref()), (Severity::Error, Some("jump")));
    assert!(error.to_string().starts_with("blur.ll:2:3: error: "));
}

#[test]
fn independent_errors_come_together_with_their_function() {
    let ir = SQUARE.replace("  ret void", "call void @one()\ncall void @two()\nret void")
        + "declare void @one()\ndeclare void @two()";
    let error = compile(ir.as_bytes(), &Options::default()).unwrap_err();
    let places =
        error.diagnostics.iter().map(|one| (one.function.as_deref(), one.quote.as_deref()));
    let expected =
        ["call void @one()", "call void @two()"].map(|quote| (Some("main"), Some(quote)));
    assert_eq!(places.collect::<Vec<_>>(), expected);
}

#[test]
fn other_targets_get_no_container() {
    for triple in ["x86_64-linux-gnu", "spirv-unknown-vulkan-compute", "amdgcn-amd-amdhsa"] {
        let ir = format!("target triple = \"{triple}\"");
        let error = compile(ir.as_bytes(), &Options::default()).unwrap_err();
        assert!(error.to_string().contains(triple), "{error}");
    }
}
