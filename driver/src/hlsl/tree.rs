//! Clang's syntax tree of printed tokens, read from `-ast-dump`. It gives what tokens lack: the
//! extent and the type of each expression.

use std::ops::Range;

use super::tokens::{PRINTED_NAME, Tokens};

pub struct Tree<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    kind: &'a str,
    address: &'a str,
    /// `None` if an end lies outside the user's tokens.
    range: Option<Range<usize>>,
    /// The token that clang gives as the last, which may lie before the first.
    last: Option<usize>,
    name: Option<usize>,
    details: &'a str,
    parent: usize,
    children: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

/// The dump leaves out the file and the line of a location where they are those of the last one.
#[derive(Default)]
struct Cursor {
    is_in_tokens: bool,
    line: usize,
}

impl Cursor {
    /// Reads a location off the front of `text`, and gives its token.
    fn read(&mut self, text: &mut &str) -> Option<usize> {
        if let Some(rest) = text.strip_prefix("<invalid sloc>") {
            *text = rest;
            return None;
        }
        let name_end = if text.starts_with('<') { text.find('>')? + 1 } else { text.find(':')? };
        let (name, rest) = text.split_at(name_end);
        let after =
            rest.trim_start_matches(|letter: char| letter == ':' || letter.is_ascii_digit());
        let first = rest[..rest.len() - after.len()].split(':').nth(1)?.parse().ok()?;
        *text = after;
        match name {
            "col" => {}
            "line" => self.line = first,
            _ => *self = Self { is_in_tokens: name == PRINTED_NAME, line: first },
        }
        self.line.checked_sub(1).filter(|_| self.is_in_tokens)
    }
}

impl<'a> Tree<'a> {
    pub fn parse(dump: &'a str, tokens: &Tokens) -> Self {
        let (mut entries, mut path) = (Vec::<Entry<'a>>::new(), Vec::new());
        let mut cursor = Cursor::default();
        let mut rest = dump;
        while let Some((line, after)) = rest.split_once('\n') {
            rest = after;
            // Most of a dump is the prelude and clang's own declarations.
            if line.starts_with("|-") && !cursor.is_in_tokens {
                let end = rest
                    .find("\n|-")
                    .or_else(|| rest.find("\n`-"))
                    .map_or(rest.len(), |end| end + 1);
                let end = if rest.starts_with("| ") { end } else { 0 };
                if !line.contains(PRINTED_NAME) && !rest[..end].contains(PRINTED_NAME) {
                    rest = &rest[end..];
                    continue;
                }
            }
            let text = line.trim_start_matches([' ', '|', '`', '-']);
            path.truncate((line.len() - text.len()) / 2);
            let (index, parent) = (entries.len(), path.last().copied().unwrap_or(0));
            entries.get_mut(parent).into_iter().for_each(|parent| parent.children.push(index));
            entries.push(Entry::parse(text, parent, &mut cursor));
            path.push(index);
        }
        for index in (0..entries.len()).rev() {
            mend_range(&mut entries, index, tokens);
        }
        Self(entries)
    }

    /// What the user wrote, with each instance of a template.
    pub fn nodes(&'a self) -> impl Iterator<Item = Node<'a>> {
        (0..self.0.len()).map(|index| Node { tree: self, index }).filter(|it| it.range().is_some())
    }

    pub fn of_kind(&'a self, kinds: &[&str]) -> impl Iterator<Item = Node<'a>> {
        self.nodes().filter(|node| kinds.contains(&node.kind()))
    }
}

impl<'a> Entry<'a> {
    fn parse(text: &'a str, parent: usize, cursor: &mut Cursor) -> Self {
        let (kind, mut details) = text.split_once(' ').unwrap_or((text, ""));
        let address = details.split(' ').next().unwrap_or_default();
        let (mut range, mut last, mut name) = (None, None, None);
        let is_link = |word: &str| word.starts_with("0x") || matches!(word, "parent" | "prev");
        let located = details.split_once(" <").filter(|(links, _)| links.split(' ').all(is_link));
        if let Some((_, mut rest)) = located {
            let first = cursor.read(&mut rest);
            last = first;
            if let Some(after) = rest.strip_prefix(", ") {
                rest = after;
                last = cursor.read(&mut rest);
            }
            rest = rest.trim_start_matches(['>', ' ']);
            if kind.ends_with("Decl") {
                name = cursor.read(&mut rest);
            }
            range = first.zip(last).map(|(first, last)| first..last.max(first) + 1);
            details = rest;
        }
        Self { kind, address, range, last, name, details, parent, children: Vec::new() }
    }
}

/// Clang's range of a matrix's row lacks its subscript and any parentheses around it. So does that
/// of each expression that begins or ends with the row. That of `float2(x, y)` lacks its last token.
fn mend_range(entries: &mut [Entry<'_>], index: usize, tokens: &Tokens) -> Option<()> {
    let entry = &entries[index];
    let range_of = |child: Option<&usize>| entries[*child?].range.clone();
    let mut range = entry.range.clone()?;
    if entry.kind == "MatrixSingleSubscriptExpr" {
        let end = tokens.partner(range_of(entry.children.first())?.end)? + 1;
        range = range.start.min(entry.last?)..end;
        range.end += range.clone().take_while(|&at| tokens.partner(at) >= Some(end)).count();
    } else if entry.kind == "CXXFunctionalCastExpr" {
        let open = range.clone().find(|&at| tokens.text(at) == "(")?;
        range.end = range.end.max(tokens.partner(open)? + 1);
    } else if entry.kind.ends_with("Operator") || entry.kind.ends_with("Expr") {
        let is_near = |child: &Range<usize>| child.start < range.end && range.start < child.end;
        let start = range_of(entry.children.first()).filter(is_near).map(|first| first.start);
        let end = range_of(entry.children.last()).map(|last| last.end);
        let ends_with_child = entry.kind.ends_with("Operator") || entry.kind.ends_with("CastExpr");
        range.end = range.end.max(end.filter(|_| ends_with_child).unwrap_or(0));
        range.start = range.start.min(start.unwrap_or(range.start));
    }
    entries[index].range = Some(range);
    Some(())
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.tree.0[self.index]
    }

    pub fn kind(self) -> &'a str {
        self.entry().kind
    }

    pub fn address(self) -> &'a str {
        self.entry().address
    }

    pub fn range(self) -> Option<Range<usize>> {
        self.entry().range.clone()
    }

    pub fn start(self) -> usize {
        self.range().map_or(usize::MAX, |range| range.start)
    }

    /// The token of a declaration's name.
    pub fn name(self) -> Option<usize> {
        self.entry().name
    }

    pub fn parent(self) -> Self {
        Self { index: self.entry().parent, ..self }
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.entry().children.iter().map(move |&index| Self { index, ..self })
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    pub fn is(self, other: Self) -> bool {
        self.index == other.index
    }

    /// Whether this node or one below it passes the test.
    pub fn contains(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.contains(test))
    }

    /// Whether the dump gives this word, such as `lvalue` or `<FloatingCast>`.
    pub fn says(self, word: &str) -> bool {
        self.words().any(|said| said == word)
    }

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.entry().details.split(' ')
    }

    /// The type, without the names that `typedef` gave it.
    pub fn type_name(self) -> &'a str {
        let mut parts = self.entry().details.split('\'').skip(1);
        let written = parts.next().unwrap_or_default();
        if parts.next() == Some(":") { parts.next().unwrap_or(written) } else { written }
    }

    /// The spelling of a unary or binary operator.
    pub fn operator(self) -> &'a str {
        let is_operator = |word: &&str| word.bytes().all(|byte| b"+-*/%<>=!&|^~,".contains(&byte));
        let quoted = self.words().filter_map(|word| word.strip_prefix('\'')?.strip_suffix('\''));
        quoted.filter(|_| self.kind().ends_with("Operator")).find(is_operator).unwrap_or_default()
    }

    /// The expression as it is written, without the conversions that clang has added.
    pub fn written(self) -> Self {
        let inner = self.child(0).filter(|_| self.kind() == "ImplicitCastExpr");
        inner.map_or(self, Self::written)
    }

    /// The same, and without parentheses.
    pub fn bare(self) -> Self {
        let node = self.written();
        node.child(0).filter(|_| node.kind() == "ParenExpr").map_or(node, Self::bare)
    }
}
