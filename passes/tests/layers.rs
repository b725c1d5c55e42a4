//! Imports point down the list of modules in `lib.rs`, and never up.

use std::fs;
use std::path::{Path, PathBuf};

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| files_below(&entry.path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The words that begin the paths from the crate's root. `depth` steps of `super` lead there too.
fn layers_named(code: &str, depth: usize) -> Vec<&str> {
    fn first_word(path: &str) -> Option<&str> {
        path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    }
    let paths = code
        .split("crate::")
        .skip(1)
        .chain(code.split(&"super::".repeat(depth)).skip(1).collect::<Vec<_>>());
    let heads = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split(';').take(1).flat_map(|list| list.split(',')).collect(),
        None => vec![path],
    });
    heads.filter_map(first_word).collect()
}

#[test]
fn each_layer_imports_only_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<_> =
        root.lines().filter_map(|line| line.split("mod ").nth(1)?.strip_suffix(';')).collect();
    for file in files_below(&source).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let module = file.strip_prefix(&source).unwrap().with_extension("");
        let own = layers.iter().position(|layer| module.starts_with(layer)).unwrap();
        let depth = module.iter().filter(|name| *name != "mod").count();
        for named in layers_named(&fs::read_to_string(&file).unwrap(), depth) {
            assert!(
                !layers[..own].contains(&named),
                "{} imports `{named}`, which is above it",
                file.display()
            );
        }
    }
}

#[test]
fn every_spelling_of_an_import_is_seen() {
    let code = "use crate::{emit, lower::seal};\nuse super::super::memory;\nfn f() { crate::expand::run() }";
    assert_eq!(layers_named(code, 2), ["emit", "lower", "expand", "memory"]);
}
