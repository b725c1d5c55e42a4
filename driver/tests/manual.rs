//! The pages of docs/ that the passes' tables generate.

mod common;

use std::fs;

use dxil_opt as _; // Brings LLVM's libraries to the link.
use dxil_passes::manual;

#[test]
fn generated_pages_are_current() {
    let pages = [
        ("docs/passes.md", manual::passes()),
        ("docs/intrinsics.md", manual::intrinsics()),
        ("docs/ops.md", manual::ops()),
        ("docs/limits.md", manual::limits()),
    ];
    for (name, text) in pages {
        let path = common::repository().join(name);
        if std::env::var_os("BLESS").is_some_and(|value| value == "1") {
            fs::write(&path, &text).unwrap();
        }
        let is_current = fs::read_to_string(path).is_ok_and(|written| written == text);
        assert!(is_current, "{name} is stale: run `BLESS=1 cargo test --test manual`");
    }
}
