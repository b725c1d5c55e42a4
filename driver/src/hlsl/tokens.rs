//! HLSL as a list of tokens, each with its place in the user's files.

use std::ops::Range;
use std::rc::Rc;

use llvm::diagnostic::{Diagnostic, Position};

/// What clang calls the text of [`Tokens::print`].
pub const PRINTED_NAME: &str = "<tokens>";

/// Longest first.
const OPERATORS: [&str; 24] = [
    "<<=", ">>=", "...", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

#[derive(Clone, Default)]
pub struct Token {
    pub text: String,
    pub file: Rc<str>,
    pub line: u32,
    pub column: u32,
    /// Whether it names a matrix that is stored in the other order than the rest.
    pub is_transposed: bool,
}

impl Token {
    pub fn position(&self) -> Position {
        Position { file: self.file.to_string(), line: self.line, column: self.column }
    }
}

pub fn is_word(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| is_word_byte(first) && !first.is_ascii_digit())
}

pub fn is_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Cuts text into tokens, without its comments.
pub fn lex(text: &str) -> Vec<Token> {
    let (mut tokens, mut at, file) = (Vec::new(), 0, Rc::<str>::default());
    let (mut line, mut line_start) = (1, 0);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let gap = gap_length(rest);
        let length = if gap > 0 { gap } else { token_length(rest) };
        let piece = &rest[..length];
        if gap == 0 {
            let (text, file, column) =
                (piece.to_owned(), file.clone(), (at - line_start + 1) as u32);
            tokens.push(Token { text, file, line, column, is_transposed: false });
        }
        for (offset, _) in piece.bytes().enumerate().filter(|&(_, byte)| byte == b'\n') {
            (line, line_start) = (line + 1, at + offset + 1);
        }
        at += length;
    }
    tokens
}

fn gap_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        [b'\\', b'\r', b'\n', ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        [b'\\', b'\n', ..] => 2,
        [first, ..] if first.is_ascii_whitespace() => 1,
        _ => 0,
    }
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let end_of = |goes_on: &dyn Fn(usize) -> bool| {
        (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
    };
    match bytes[0] {
        _ if is_word(text) => end_of(&|at| is_word_byte(bytes[at])),
        _ if is_number(text) => end_of(&|at| match bytes[at] {
            b'+' | b'-' => b"eEpP".contains(&bytes[at - 1]),
            byte => byte == b'.' || is_word_byte(byte),
        }),
        quote @ (b'"' | b'\'') => {
            let mut is_escaped = false;
            let end = bytes[1..].iter().position(|&byte| {
                let ends = !is_escaped && (byte == quote || byte == b'\n');
                is_escaped = !is_escaped && byte == b'\\';
                ends
            });
            end.filter(|&end| bytes[end + 1] == quote).map_or(1, |end| end + 2)
        }
        _ => OPERATORS.iter().find(|&operator| text.starts_with(operator)).map_or(1, |it| it.len()),
    }
}

#[derive(Clone, Default)]
pub struct Tokens(pub Vec<Token>);

impl Tokens {
    pub fn all(&self) -> Range<usize> {
        0..self.0.len()
    }

    /// Empty outside the list, so that a neighbour can be asked for without a check.
    pub fn text(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |token| &token.text)
    }

    pub fn before(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|token| token.text.as_str())
    }

    /// The tokens from `at` to the end of its line.
    pub fn texts_of_line(&self, at: usize) -> impl Iterator<Item = &str> {
        let line = self.0[at..].iter().take_while(move |token| token.line == self.0[at].line);
        line.map(|token| token.text.as_str())
    }

    pub fn has(&self, test: impl FnMut(&str) -> bool) -> bool {
        self.texts().any(test)
    }

    pub fn find(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        self.all().filter(move |&at| test(self.text(at)))
    }

    pub fn spell(&self, range: Range<usize>) -> String {
        range.map(|at| self.text(at)).collect::<Vec<_>>().join(" ")
    }

    /// The bracket that matches the one at `at`, forward or backward.
    pub fn partner(&self, at: usize) -> Option<usize> {
        let weight = |at| match self.text(at) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        let mut depth = 0;
        let closes = |&other: &usize| {
            depth += weight(other);
            depth == 0
        };
        match weight(at) {
            1 => (at..self.0.len()).find(closes),
            -1 => (0..=at).rev().find(closes),
            _ => None,
        }
    }

    /// The tokens from `start` to the end of the brackets around it. An inner pair of brackets
    /// gives only its opening one.
    pub fn level(&self, start: usize) -> impl Iterator<Item = usize> + Clone {
        let next = |&at: &usize| match self.text(at) {
            "(" | "[" | "{" => self.partner(at).map(|end| end + 1),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(start), next)
            .take_while(|&at| !matches!(self.text(at), ")" | "]" | "}" | ""))
    }

    /// The bracket that is open at `at`.
    pub fn enclosing(&self, mut at: usize) -> Option<usize> {
        loop {
            at = at.checked_sub(1)?;
            match self.text(at) {
                "(" | "[" | "{" => return Some(at),
                ")" | "]" | "}" => at = self.partner(at)?,
                _ => {}
            }
        }
    }

    pub fn error(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        let position = self.0.get(at).map(Token::position);
        position.into_iter().fold(Diagnostic::error(message), Diagnostic::at)
    }

    /// The text for clang. Each token has a line to itself, so a line's number names a token.
    pub fn print(&self) -> String {
        let mut text = format!("#line 1 \"{PRINTED_NAME}\"\n");
        text.extend(self.texts().flat_map(|token| [token, "\n"]));
        text
    }

    /// The same tokens, each at the line and column that it has in the user's files.
    pub fn print_in_place(&self) -> String {
        let mut text = String::new();
        for (at, token) in self.0.iter().enumerate() {
            // The prelude's atomics are macros, which a directive would part from their arguments.
            if token.text != "(" || !self.before(at).starts_with("Interlocked") {
                let file =
                    token.file.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                let indent = " ".repeat(token.column.clamp(1, 1000) as usize - 1);
                text += &format!("\n#line {} \"{file}\"\n{indent}", token.line.max(1));
            }
            text += &token.text;
        }
        text + "\n"
    }

    /// The token on a line of [`Self::print`], or the last one.
    pub fn on_line(&self, line: usize) -> Option<&Token> {
        self.0.get(line.checked_sub(1)?).or(self.0.last())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_hide_their_words() {
        let tokens = Tokens(lex("a/* b\n*/>>=1e-3f // c\n\"d \\\" e\" 1.xx .5"));
        assert_eq!(tokens.spell(tokens.all()), "a >>= 1e-3f \"d \\\" e\" 1.xx .5");
        assert_eq!((tokens.0[1].line, tokens.0[1].column), (2, 3));
    }

    #[test]
    fn a_level_passes_over_inner_brackets() {
        let tokens = Tokens(lex("f(a, g(b, c)[0], d) e"));
        assert_eq!(tokens.level(2).map(|at| tokens.text(at)).collect::<String>(), "a,g([,d");
        assert_eq!((tokens.partner(1), tokens.enclosing(14)), (Some(15), Some(1)));
    }
}
