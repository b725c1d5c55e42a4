//! Files as people save and name them.

mod common;

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;

use common::{FEATURES, Folder, Run, SQUARE};

fn assert_variants_match(source: &str, extension: &str, flags: &[&str]) {
    let folder = Folder::new();
    let compile = |name: &OsStr, text: &str| {
        Run::of(folder.write(name, text).command(flags).arg("--").arg(name)).succeeds()
    };
    let name = format!("clean.{extension}");
    let clean = compile(name.as_ref(), source);
    for text in [&source.replace('\n', "\r\n"), &format!("\u{FEFF}{source}"), source.trim_end()] {
        assert_eq!(compile(name.as_ref(), text), clean, "{text:?}");
    }
    let stems: [&[u8]; 5] =
        [b"my shaders/a b", "größe 影".as_bytes(), b"\xE9", b"-dash", b"$(x);'"];
    for stem in stems {
        let name = [stem, b".", extension.to_uppercase().as_bytes()].concat();
        assert_eq!(compile(OsStr::from_bytes(&name), source), clean, "{}", name.escape_ascii());
    }
    let stdin = folder.write("piped", source).path("piped");
    assert_eq!(
        Run::of(folder.command(flags).stdin(File::open(stdin).expect("it was just written")))
            .succeeds(),
        clean
    );
}

#[test]
fn variants_of_ir_give_the_clean_bytes() {
    assert_variants_match(SQUARE, "ll", &[]);
}

#[test]
fn variants_of_hlsl_give_the_clean_bytes() {
    assert_variants_match(FEATURES, "hlsl", &["-T", "cs_6_6"]);
}

#[test]
fn what_is_no_shader_is_called_by_its_name() {
    let folder = Folder::new();
    let utf16: Vec<_> = "\u{FEFF}; text".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (contents, cause) in [(&b""[..], "is empty"), (&utf16, "UTF-16")] {
        folder.write("a.ll", contents).run(&["a.ll"]).fails(1, cause);
        folder.write("a.hlsl", contents).run(&["a.hlsl", "-Tcs_6_0"]).fails(1, cause);
    }
}

#[test]
fn oversized_input_is_refused_without_being_read_to_its_end() {
    let folder = Folder::new();
    File::create(folder.path("sparse.ll")).unwrap().set_len(1 << 36).unwrap();
    folder.run(&["sparse.ll"]).fails(1, "too many bytes of input");
    folder.run(&["/dev/zero"]).fails(1, "too many bytes of input");
}

#[test]
fn damaged_bitcode_never_ends_in_a_signal() {
    let folder = Folder::new();
    let bitcode = folder.write("a.ll", SQUARE).run(&["a.ll", "-passes=verify"]).succeeds();
    for length in (4..bitcode.len() / 2).step_by(97) {
        folder.write("cut.bc", &bitcode[..length]).run(&["cut.bc"]).fails(1, "error: ");
    }
}

#[test]
fn a_container_is_told_by_its_contents() {
    let folder = Folder::new();
    let container = folder.write("a.ll", SQUARE).run(&["a.ll"]).succeeds();
    for name in ["a.ll", "a.hlsl", "a.cso"] {
        assert!(folder.write(name, &container).run(&[name]).succeeds() == container, "{name}");
    }
}
