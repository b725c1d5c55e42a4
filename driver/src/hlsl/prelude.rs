//! The HLSL library that is built in. Reading all of it takes clang many times as long as the rest
//! of its work on a small shader, so a shader gets the sections and the types that it names.

use std::collections::HashSet;
use std::sync::LazyLock;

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

/// In the frame, what follows this line serves only the sections.
const SUPPORT_HEADING: &str = "// ---- Overload sets";
/// The scalars whose vectors the overload sets name by pasting.
const OVERLOADED: [&str; 10] = [
    "bool", "half", "float", "double", "int", "uint", "int16_t", "uint16_t", "int64_t", "uint64_t",
];

static SUPPORT: LazyLock<Vec<Section>> = LazyLock::new(support);
static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(sections);

#[derive(Default)]
struct Section {
    names: Vec<&'static str>,
    text: String,
    /// The words of its code.
    words: HashSet<&'static str>,
}

impl Section {
    fn is_wanted(&self, wanted: &HashSet<&str>) -> bool {
        self.names.iter().any(|name| match name.strip_suffix('*') {
            Some(prefix) => wanted.iter().any(|word| word.starts_with(prefix)),
            // A macro such as `P_LANES_2` is named by pasting.
            None => {
                wanted.contains(name)
                    || name.match_indices('_').any(|it| wanted.contains(&name[..=it.0]))
            }
        })
    }
}

pub fn whole() -> String {
    framed(&PARTS.join("\n"), true)
}

/// The sections that declare one of a source's words, and those that they need.
pub fn lean<'a>(source: impl Iterator<Item = &'a str>) -> String {
    let mut wanted: HashSet<_> = source.filter(|word| super::tokens::is_word(word)).collect();
    let has_matrices = wanted
        .iter()
        .any(|word| word.contains("matrix") || shape_of(word).is_some_and(|it| it.2.is_some()));
    let mut has_functions = false;
    let mut kept = Vec::new();
    // A section needs only earlier ones.
    for section in SECTIONS.iter().rev() {
        if section.is_wanted(&wanted) {
            wanted.extend(&section.words);
            has_functions |= !section.words.contains("P_SHAPES");
            kept.insert(0, section.text.as_str());
        }
    }
    // The frame's macros may name each other in any order.
    let mut support: Vec<_> = SUPPORT.iter().map(|piece| (piece, piece.names.is_empty())).collect();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (piece, is_kept) in support.iter_mut().rev().filter(|it| !it.1) {
            *is_kept = piece.is_wanted(&wanted);
            wanted.extend(piece.words.iter().filter(|_| *is_kept));
            has_grown |= *is_kept;
        }
    }
    let support: String = support.iter().filter(|it| it.1).map(|it| it.0.text.as_str()).collect();
    if !has_matrices {
        kept.insert(0, "#undef P_MATRIX\n#define P_MATRIX(...)\n");
    }
    let mut shapes: Vec<_> = wanted.iter().filter_map(|word| shape_of(word)).collect();
    for scalar in OVERLOADED.into_iter().filter(|_| has_functions) {
        shapes.extend(['2', '3', '4'].map(|lanes| (scalar, lanes, None)));
    }
    shapes.sort_unstable();
    shapes.dedup();
    with_only(&shapes, &framed(&(support + &kept.concat()), false))
}

/// A scalar's name, and the digits of a vector's lanes, or of a matrix's rows and columns.
type Shape<'a> = (&'a str, char, Option<char>);

fn shape_of(word: &str) -> Option<Shape<'_>> {
    let split = |word: &str| {
        word.chars()
            .next_back()
            .filter(|last| ('1'..='4').contains(last))
            .map(|last| (word.len() - 1, last))
    };
    let (end, last) = split(word)?;
    Some(match word[..end].strip_suffix('x').and_then(split) {
        Some((end, rows)) => (&word[..end], rows, Some(last)),
        None => (&word[..end], last, None),
    })
}

/// Replaces each line that declares all twenty shapes of some scalars.
fn with_only(shapes: &[Shape<'_>], prelude: &str) -> String {
    let declare = |&(scalar, rows, columns): &Shape<'_>| match columns {
        Some(columns) => {
            format!("typedef matrix<{scalar}, {rows}, {columns}> {scalar}{rows}x{columns}; ")
        }
        None => format!("typedef vector<{scalar}, {rows}> {scalar}{rows}; "),
    };
    let replace = |line: &str| match line.starts_with("P_SHAPES(") {
        true => shapes
            .iter()
            .filter(|it| words(line).any(|word| word == it.0))
            .map(declare)
            .chain(["\n".into()])
            .collect(),
        false => line.to_owned(),
    };
    prelude.split_inclusive('\n').map(replace).collect()
}

/// The frame, with `body` in the place of its `#include` lines. No macro of ours outlives it.
fn framed(body: &str, has_support: bool) -> String {
    let is_include = |line: &&str| line.starts_with("#include");
    let is_end =
        |line: &&str| is_include(line) || (!has_support && line.starts_with(SUPPORT_HEADING));
    let lines = || FRAME.split_inclusive('\n');
    let after = lines().skip_while(|line| !is_include(line)).skip_while(is_include);
    let text: String =
        lines().take_while(|line| !is_end(line)).chain([body]).chain(after).collect();
    let macros = text.lines().filter_map(|line| words(line.strip_prefix("#define P_")?).next());
    let undefines: String = macros.map(|name| format!("#undef P_{name}\n")).collect();
    text + &undefines
}

/// The frame's support in pieces: each macro alone, and the templates as if they were one. A piece
/// without names is a condition of the preprocessor.
fn support() -> Vec<Section> {
    let lines = FRAME.split_inclusive('\n').skip_while(|line| !line.starts_with(SUPPORT_HEADING));
    let code = lines
        .take_while(|line| !line.starts_with("#include"))
        .filter(|line| !line.starts_with("//") && line.trim() != "");
    let declared = |line: &'static str| {
        words(line)
            .zip(words(line).skip(1))
            .filter(|it| matches!(it.0, "struct" | "using"))
            .map(|it| it.1)
    };
    let templates: Vec<_> = code.clone().flat_map(declared).collect();
    let mut pieces = Vec::<Section>::new();
    for line in code {
        if pieces.last().is_none_or(|last| !last.text.ends_with("\\\n")) {
            let names = match line.strip_prefix("#define ") {
                Some(definition) => words(definition).take(1).collect(),
                None if line.starts_with('#') => Vec::new(),
                None => templates.clone(),
            };
            if pieces.last().is_none_or(|last| last.names != names) {
                pieces.push(Section { names, ..Section::default() });
            }
        }
        if let Some(piece) = pieces.last_mut() {
            piece.text += line;
            piece.words.extend(words(line));
        }
    }
    pieces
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
            (Some(section), None) => {
                section.text += line;
                section.words.extend(words(line).filter(|_| !line.starts_with("//")));
            }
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
        let prelude = lean(["min16int2x3", "float4"].into_iter());
        assert!(
            prelude.contains("<min16int, 2, 3> min16int2x3;")
                && prelude.contains("<float, 4> float4;")
        );
        assert!(!prelude.contains("float3;") && !prelude.contains("__common"));
    }
}
