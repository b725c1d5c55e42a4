//! Reads the two shapes of DXIL's nodes: records of fixed length, and lists of tags and values.

use crate::ir::{Metadata, View};

/// The operands of a node that has just `N`.
pub fn record<const N: usize>(node: Metadata<'_>) -> Option<[Metadata<'_>; N]> {
    node.as_node()?.try_into().ok()
}

pub fn words<const N: usize>(node: Metadata<'_>) -> Option<[u32; N]> {
    all_words(&node.as_node()?)?.try_into().ok()
}

pub fn all_words(operands: &[Metadata<'_>]) -> Option<Vec<u32>> {
    operands.iter().map(|operand| operand.as_u32()).collect()
}

/// The operands of a node, which may be null if it has none.
pub fn list(node: Metadata<'_>) -> Option<Vec<Metadata<'_>>> {
    if node == Metadata::NULL { Some(Vec::new()) } else { node.as_node() }
}

pub fn node_or_null<'a>(view: View<'a>, operands: &[Metadata<'a>]) -> Metadata<'a> {
    if operands.is_empty() { Metadata::NULL } else { view.metadata_node(operands) }
}

/// Tags with their values. A reader takes out each that it knows, and then none may be left.
#[derive(Default)]
pub struct Tags<'a>(Vec<(u32, Metadata<'a>)>);

impl<'a> Tags<'a> {
    pub fn read(node: Metadata<'a>) -> Option<Self> {
        let pair = |pair: &[Metadata<'a>]| match *pair {
            [tag, value] if value != Metadata::NULL => Some((tag.as_u32()?, value)),
            _ => None,
        };
        list(node)?.chunks(2).map(pair).collect::<Option<_>>().map(Self)
    }

    pub fn take(&mut self, tag: u32) -> Option<Metadata<'a>> {
        let position = self.0.iter().position(|pair| pair.0 == tag)?;
        Some(self.0.remove(position).1)
    }

    /// Reads a tag's value, or gives the default without the tag. `None` if the value is malformed.
    pub fn take_with<T: Default>(
        &mut self,
        tag: u32,
        read: impl FnOnce(Metadata<'a>) -> Option<T>,
    ) -> Option<T> {
        self.take(tag).map_or(Some(T::default()), read)
    }

    pub fn word(&mut self, tag: u32) -> Option<u32> {
        self.take_with(tag, Metadata::as_u32)
    }

    pub fn optional_word(&mut self, tag: u32) -> Option<Option<u32>> {
        self.take_with(tag, |value| value.as_u32().map(Some))
    }

    /// Gives `result` if every tag has been taken.
    pub fn finish<T>(self, result: T) -> Option<T> {
        self.0.is_empty().then_some(result)
    }

    pub fn push(&mut self, tag: u32, value: Metadata<'a>) {
        self.0.push((tag, value));
    }

    pub fn push_front(&mut self, tag: u32, value: Metadata<'a>) {
        self.0.insert(0, (tag, value));
    }

    /// The tags whose words are there.
    pub fn of_words(view: View<'a>, words: impl IntoIterator<Item = (u32, Option<u32>)>) -> Self {
        let present =
            words.into_iter().filter_map(|(tag, word)| Some((tag, view.metadata_word(word?))));
        Self(present.collect())
    }

    pub fn node(&self, view: View<'a>) -> Metadata<'a> {
        let operands = self.0.iter().flat_map(|&(tag, value)| [view.metadata_word(tag), value]);
        node_or_null(view, &operands.collect::<Vec<_>>())
    }
}
