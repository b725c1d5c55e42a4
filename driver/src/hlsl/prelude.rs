//! The HLSL library that is built in. Reading all of it takes clang twice as long as the rest of
//! its work on a small shader, so a shader gets the sections that it names.

use std::collections::HashSet;

const FRAME: &str = include_str!("../../prelude/hlsl.h");
const PARTS: [&str; 6] = [
    include_str!("../../prelude/hlsl/types.h"),
    include_str!("../../prelude/hlsl/bits.h"),
    include_str!("../../prelude/hlsl/math.h"),
    include_str!("../../prelude/hlsl/geometry.h"),
    include_str!("../../prelude/hlsl/threads.h"),
    include_str!("../../prelude/hlsl/atomics.h"),
];
const HEADING: &str = "//: ";

#[derive(Default)]
struct Section {
    names: Vec<&'static str>,
    text: String,
}

pub fn whole() -> String {
    framed(&PARTS.join("\n"))
}

/// The sections that declare one of a source's words, and those that they need.
pub fn lean<'a>(source: impl Iterator<Item = &'a str>) -> String {
    let sections = sections();
    let mut wanted: HashSet<_> = source.collect();
    let mut kept = Vec::new();
    // A section needs only earlier ones.
    for section in sections.iter().rev() {
        let is_wanted = |name: &&str| match name.strip_suffix('*') {
            Some(prefix) => wanted.iter().any(|word| word.starts_with(prefix)),
            None => wanted.contains(name),
        };
        if section.names.iter().any(is_wanted) {
            wanted.extend(
                section.text.lines().filter(|line| !line.starts_with("//")).flat_map(words),
            );
            kept.insert(0, section.text.as_str());
        }
    }
    framed(&kept.concat())
}

/// The frame, with `body` in the place of its `#include` lines. No macro of ours outlives it.
fn framed(body: &str) -> String {
    let is_include = |line: &&str| line.starts_with("#include");
    let lines = || FRAME.split_inclusive('\n');
    let after = lines().skip_while(|line| !is_include(line)).skip_while(is_include);
    let text: String =
        lines().take_while(|line| !is_include(line)).chain([body]).chain(after).collect();
    let macros = text.lines().filter_map(|line| words(line.strip_prefix("#define P_")?).next());
    let undefines: String = macros.map(|name| format!("#undef P_{name}\n")).collect();
    text + &undefines
}

fn sections() -> Vec<Section> {
    let mut sections = Vec::<Section>::new();
    for line in PARTS.iter().flat_map(|part| part.split_inclusive('\n')) {
        let names = line.strip_prefix(HEADING);
        if names.is_some() && sections.last().is_none_or(|last| !last.text.is_empty()) {
            sections.push(Section::default());
        }
        match (sections.last_mut(), names) {
            (Some(section), Some(names)) => section.names.extend(names.split_whitespace()),
            (Some(section), None) => section.text += line,
            (None, _) => {}
        }
    }
    sections
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::Command;

    use super::*;

    #[test]
    fn every_section_compiles_with_only_what_it_names() {
        for section in sections() {
            let mut header = tempfile::NamedTempFile::new().unwrap();
            header.write_all(lean(section.names[..1].iter().copied()).as_bytes()).unwrap();
            let flags = "--driver-mode=dxc -Tlib_6_6 -enable-16bit-types -hlsl-no-stdinc -fsyntax-only -Xclang -include -Xclang";
            let clang = Command::new("clang-22")
                .args(flags.split(' '))
                .arg(header.path())
                .arg("-")
                .output();
            let clang = clang.unwrap();
            assert!(clang.status.success(), "{}", String::from_utf8_lossy(&clang.stderr));
        }
    }

    #[test]
    fn a_lean_prelude_has_only_what_is_needed() {
        let prelude = lean(["distance"].into_iter());
        assert!(prelude.contains("P_LIBM(sqrt)") && !prelude.contains("P_LIBM(tan)"));
    }
}
