//! Reads the words of a response file or a list of jobs, as people and build systems save them.

use std::ffi::OsString;
use std::path::Path;

use llvm::diagnostic::{Diagnostic, Fallible, Position};

use crate::{input, system};

/// A line that has words, with the lines that continue it.
pub struct Line {
    pub number: u32,
    pub words: Fallible<Vec<OsString>>,
}

pub fn read(path: &Path) -> Fallible<Vec<Line>> {
    let name = input::name(path);
    let text = decode(input::read(path)?).filter(|text| !text.contains(&0)).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` is not text"))
            .help("save it as UTF-8, or as UTF-16 with a byte-order mark")
    })?;
    Ok(split(&text, &name))
}

/// Without a byte-order mark the bytes stay, since a path may be in any encoding.
fn decode(bytes: Vec<u8>) -> Option<Vec<u8>> {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match &bytes[..] {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Some(rest.to_vec()),
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        _ => return Some(bytes),
    };
    let (pairs, []) = rest.as_chunks() else { return None };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(String::into_bytes)
}

fn split(text: &[u8], name: &str) -> Vec<Line> {
    let lines = text
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
    let (mut all, mut is_continued) = (Vec::<Line>::new(), false);
    for (number, line) in (1..).zip(lines) {
        let continues = std::mem::take(&mut is_continued);
        let mut words = split_line(line).map_err(|offset| {
            let position = Position { file: name.into(), line: number, column: offset as u32 + 1 };
            Diagnostic::error("this quote is not closed on its line")
                .at(position)
                .help("a backslash before a quote makes that a character of the word")
        });
        if let Ok(words) = &mut words {
            is_continued = words.pop_if(|last| last == "\\").is_some();
        }
        match all.last_mut().filter(|_| continues) {
            Some(first) => match (&mut first.words, words) {
                (Ok(earlier), Ok(more)) => earlier.extend(more),
                (Ok(_), fault) => first.words = fault,
                (Err(_), _) => {}
            },
            None => all.push(Line { number, words }),
        }
    }
    all.retain(|line| !line.words.as_ref().is_ok_and(Vec::is_empty));
    all
}

/// The error is the offset of a quote that is not closed.
fn split_line(line: &[u8]) -> Result<Vec<OsString>, usize> {
    let (mut words, mut word) = (Vec::new(), None::<Vec<u8>>);
    let (mut at, mut opening) = (0, None::<usize>);
    while let Some(&byte) = line.get(at) {
        let quote = opening.map(|opening| line[opening]);
        at += 1;
        match (byte, quote) {
            (b'#', None) if word.is_none() => break,
            (b' ' | b'\t', None) => words.extend(word.take()),
            (b'"' | b'\'', None) => (opening, _) = (Some(at - 1), word.get_or_insert_default()),
            _ if quote == Some(byte) => opening = None,
            (b'\\', None | Some(b'"')) => {
                let count = line[at - 1..].iter().take_while(|&&it| it == b'\\').count();
                at += count - 1;
                let escapes = match line.get(at) {
                    Some(b'"') => true,
                    // On Windows a folder's name may end in a backslash.
                    Some(b' ' | b'\'') => {
                        let is_last = line[at..].trim_ascii().is_empty();
                        quote.is_none() && !is_last && !cfg!(windows)
                    }
                    _ => false,
                };
                let word = word.get_or_insert_default();
                word.extend(std::iter::repeat_n(b'\\', if escapes { count / 2 } else { count }));
                if escapes && count % 2 == 1 {
                    word.push(line[at]);
                    at += 1;
                }
            }
            _ => word.get_or_insert_default().push(byte),
        }
    }
    opening.map_or(Ok(()), Err)?;
    Ok(words.into_iter().chain(word).map(|word| system::os_string(&word)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_and_backslashes_stay_in_paths() {
        let cases: [(&str, &[&str]); 6] = [
            (r#"-I "a b"  -D'X=1 2'	"" c#d # no"#, &["-I", "a b", "-DX=1 2", "", "c#d"]),
            (
                r#"C:\in\a.hlsl \\host\share "C:\a b\\""#,
                &[r"C:\in\a.hlsl", r"\\host\share", r"C:\a b\"],
            ),
            (r#"-DS=\"a\" "-DT=\"b c\"""#, &[r#"-DS="a""#, r#"-DT="b c""#]),
            (r#""it's" '"\'"#, &["it's", r#""\"#]),
            (r"a\ b 'it'\''s'", &["a b", "it's"]),
            ("$HOME * ~", &["$HOME", "*", "~"]),
        ];
        for (line, words) in cases {
            assert_eq!(split_line(line.as_bytes()).unwrap(), words, "{line}");
        }
        assert_eq!(split_line(br#"a "b\""#), Err(2));
    }

    #[test]
    fn a_lone_backslash_continues_its_line() {
        let lines = split(b"# c\r\na \\ \r\n b\r\n\rc\n", "f");
        let lines: Vec<_> = lines.into_iter().map(|it| (it.number, it.words.ok())).collect();
        assert_eq!(lines, [(2, Some(vec!["a".into(), "b".into()])), (5, Some(vec!["c".into()]))]);
    }
}
