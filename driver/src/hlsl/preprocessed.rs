//! Reads the output of clang's preprocessor, which keeps files and lines but not columns.

use std::collections::HashMap;
use std::rc::Rc;

use super::tokens::{Token, Tokens, is_word, lex};

/// `read` gives the text of a file, in which the columns are found again.
pub fn parse(output: &str, read: &dyn Fn(&str) -> Option<String>) -> Tokens {
    let (mut tokens, mut originals) = (Vec::new(), HashMap::new());
    let (mut file, mut line) = (Rc::<str>::default(), 1);
    for text in output.lines() {
        if let Some((number, name)) = line_marker(text) {
            (line, file) = (number, name.into());
            continue;
        }
        let mut new = match text.trim_start().starts_with("#pragma") {
            true => vec![Token { text: text.trim().to_owned(), column: 1, ..Token::default() }],
            false => lex(text),
        };
        if !new.is_empty() {
            let original: &Vec<Token> = originals
                .entry(file.clone())
                .or_insert_with(|| lex(&read(&file).unwrap_or_default()));
            let [start, end] = [line, line.saturating_add(1)]
                .map(|line| original.partition_point(|it| it.line < line));
            restore_columns(&mut new, &original[start..end]);
        }
        tokens.extend(new.into_iter().map(|token| Token { file: file.clone(), line, ..token }));
        line = line.saturating_add(1);
    }
    Tokens(tokens)
}

/// The tokens of a source in which the preprocessor would change nothing.
pub fn without_clang(text: &str, file: &str) -> Option<Tokens> {
    let has_bare_return = text.split("\r\n").any(|line| line.contains('\r'));
    // If a comment is still open at the end, it hides this token.
    let mut tokens = lex(&format!("{text}\n;"));
    let is_closed =
        tokens.pop().is_some_and(|last| last.line as usize == text.matches('\n').count() + 2);
    // Each predefined macro begins with two underscores.
    let is_inert = |token: &Token| {
        token.text.is_ascii()
            && !token.text.starts_with('#')
            && !token.text.starts_with("__")
            && token.text != "_Pragma"
    };
    let file: Rc<str> = file.into();
    (is_closed && !has_bare_return && !text.contains(['\\', '\0']) && tokens.iter().all(is_inert))
        .then(|| {
            Tokens(tokens.into_iter().map(|token| Token { file: file.clone(), ..token }).collect())
        })
}

/// Reads `# 12 "name"`. The name has C's escapes, octal ones for what is not ASCII.
fn line_marker(text: &str) -> Option<(u32, String)> {
    let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
    let (mut bytes, mut name) = (rest.rsplit_once('"')?.0.bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        name.push(match if byte == b'\\' { bytes.next() } else { None } {
            Some(first @ b'0'..=b'3') => {
                bytes.by_ref().take(2).fold(first & 7, |sum, digit| sum << 3 | digit & 7)
            }
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            escaped => escaped.unwrap_or(byte),
        });
    }
    Some((number.parse().ok()?, String::from_utf8_lossy(&name).into_owned()))
}

/// A token that a macro made gets the column of the macro's name.
fn restore_columns(new: &mut [Token], original: &[Token]) {
    let same = |(a, b): &(&Token, &Token)| a.text == b.text;
    let tail = new.iter().rev().zip(original.iter().rev()).take_while(same).count();
    let (new, new_tail) = new.split_at_mut(new.len() - tail);
    let (mut rest, original_tail) = original.split_at(original.len() - tail);
    new_tail.iter_mut().zip(original_tail).for_each(|(new, old)| new.column = old.column);
    let mut macro_column = None;
    for token in new {
        let skipped = match rest {
            [next, ..] if next.text == token.text => Some(0),
            // Only a word is rare enough to show where the text goes on after a macro.
            _ if is_word(&token.text) => rest.iter().position(|old| old.text == token.text),
            _ => None,
        };
        if skipped != Some(0) {
            let name = rest.first().filter(|next| is_word(&next.text));
            macro_column = name.map(|name| name.column).or(macro_column);
        }
        match skipped {
            Some(skipped) => (token.column, rest) = (rest[skipped].column, &rest[skipped + 1..]),
            None => token.column = macro_column.unwrap_or(token.column),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_get_their_columns_back() {
        let original = "\n\tx   = /* c */ TWO   *  y + TWO;";
        let tokens = parse("# 2 \"\\303\\251.h\" 1\n x = (1 + 1) * y + (1 + 1);", &|_| {
            Some(original.into())
        });
        let column = |text| tokens.0.iter().find(|token| token.text == text).unwrap().column;
        assert_eq!(["x", "=", "(", "y", ";"].map(column), [2, 6, 16, 25, 32]);
        assert_eq!((&*tokens.0[0].file, tokens.0[0].line), ("é.h", 2));
    }
}
