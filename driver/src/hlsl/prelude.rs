//! The HLSL library that is built in. Reading all of it takes clang twice as long as the rest of
//! its work on a small shader, so a shader gets the sections that it seems to need.

use std::collections::HashSet;

const FRAME: &str = include_str!("../../prelude/hlsl.h");
const PARTS: [&str; 4] = [
    include_str!("../../prelude/hlsl/bits.h"),
    include_str!("../../prelude/hlsl/math.h"),
    include_str!("../../prelude/hlsl/geometry.h"),
    include_str!("../../prelude/hlsl/threads.h"),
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

/// The sections that declare a name in `texts`, and those that they need. Every other function's
/// name is poisoned, so a use that `texts` do not show is an error and never a different program.
pub fn lean(texts: &[&[u8]]) -> String {
    let sections = sections();
    let mut wanted: HashSet<_> = texts.iter().copied().flat_map(words).collect();
    let (mut kept, mut poison) = (Vec::new(), String::new());
    // A section needs only earlier ones.
    for section in sections.iter().rev() {
        if section.names.iter().any(|name| wanted.contains(name.as_bytes())) {
            let code = section.text.lines().filter(|line| !line.starts_with("//"));
            wanted.extend(code.map(str::as_bytes).flat_map(words));
            kept.insert(0, section.text.as_str());
        } else {
            poison += &format!("#pragma clang poison {}\n", section.names.join(" "));
        }
    }
    framed(&kept.concat()) + &poison
}

/// The frame, with `body` in the place of its `#include` lines.
fn framed(body: &str) -> String {
    let is_include = |line: &&str| line.starts_with("#include");
    let lines = || FRAME.split_inclusive('\n');
    let after = lines().skip_while(|line| !is_include(line)).skip_while(is_include);
    lines().take_while(|line| !is_include(line)).chain([body]).chain(after).collect()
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

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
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
            header.write_all(lean(&[section.names[0].as_bytes()]).as_bytes()).unwrap();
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
    fn a_lean_prelude_has_what_is_needed_and_poisons_the_rest() {
        let prelude = lean(&[b"float d = distance(a, b);"]);
        assert!(prelude.contains("P_LIBM(sqrt)") && !prelude.contains("P_LIBM(tan)"));
        assert!(prelude.contains("poison tan\n") && !prelude.contains("poison sqrt"));
    }
}
