//! Changes to a list of tokens, gathered first and then made at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::tokens::{Token, Tokens, lex};

/// Each change has the count of the times that it was asked for, and is made once.
#[derive(Default)]
pub struct Edits {
    replacements: BTreeMap<(usize, String), usize>,
    wraps: BTreeMap<Wrap, usize>,
}

/// The order puts outer wraps first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Wrap {
    start: usize,
    end: Reverse<usize>,
    open: String,
    close: String,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.wraps.is_empty()
    }

    pub fn replace(&mut self, at: usize, text: impl Into<String>) {
        *self.replacements.entry((at, text.into())).or_default() += 1;
    }

    pub fn remove(&mut self, range: Range<usize>) {
        range.for_each(|at| self.replace(at, ""));
    }

    pub fn wrap(&mut self, range: Range<usize>, open: impl Into<String>, close: impl Into<String>) {
        let (start, end) = (range.start, Reverse(range.end));
        let wrap = Wrap { start, end, open: open.into(), close: close.into() };
        *self.wraps.entry(wrap).or_default() += 1;
    }

    pub fn prepend(&mut self, at: usize, text: impl Into<String>) {
        self.wrap(at..at + 1, text, "");
    }

    pub fn append(&mut self, at: usize, text: impl Into<String>) {
        self.wrap(at..at + 1, "", text);
    }

    /// The first token of each change, and how often the change was asked for.
    pub fn counts(&self) -> impl Iterator<Item = (usize, usize)> {
        let replacements = self.replacements.iter().map(|(key, &count)| (key.0, count));
        replacements.chain(self.wraps.iter().map(|(wrap, &count)| (wrap.start, count)))
    }

    /// New tokens take the place in the source of the token beside them.
    pub fn apply(self, tokens: &mut Tokens) {
        if self.is_empty() {
            return;
        }
        let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
        for wrap in self.wraps.keys() {
            before.entry(wrap.start).or_insert_with(Vec::new).push(&wrap.open);
            after.entry(wrap.end.0 - 1).or_insert_with(Vec::new).insert(0, &wrap.close);
        }
        let replacements: BTreeMap<_, _> = self.replacements.into_keys().collect();
        for (at, token) in std::mem::take(&mut tokens.0).into_iter().enumerate() {
            let beside = |text: &String| -> Vec<_> {
                let place =
                    |new: Token| Token { text: new.text, is_transposed: false, ..token.clone() };
                lex(text).into_iter().map(place).collect()
            };
            tokens.0.extend(before.get(&at).into_iter().flatten().copied().flat_map(beside));
            match replacements.get(&at) {
                Some(text) => tokens.0.extend(beside(text)),
                None => tokens.0.push(token.clone()),
            }
            tokens.0.extend(after.get(&at).into_iter().flatten().copied().flat_map(beside));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_nest_and_keep_the_columns() {
        let (mut tokens, mut edits) = (Tokens(lex("a + b")), Edits::default());
        edits.wrap(2..3, "g[", "]");
        edits.wrap(0..3, "f(", ")");
        edits.wrap(0..3, "f(", ")");
        edits.replace(1, ",");
        edits.apply(&mut tokens);
        assert_eq!(tokens.texts().collect::<String>(), "f(a,g[b])");
        assert_eq!(tokens.0[4].column, 5);
    }
}
