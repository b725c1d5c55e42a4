//! Which outputs of a stage depend on which inputs, and on the view's id. The runtime uses this to
//! draw several views at once.
//!
//! As words: the number of input scalars; then for each table its other number of scalars, a mask
//! of the outputs that depend on the view's id if the stage reads that, and a mask for each input.

use crate::signature::Side;
use crate::{Entry, Stage};

/// The dependencies of one stream of a signature on another signature.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub from: Side,
    pub to: Side,
    pub stream: u32,
    /// Empty unless the stage reads the view's id.
    pub on_view: Vec<u32>,
    /// One mask for each input scalar.
    pub on_inputs: Vec<Vec<u32>>,
    outputs: u32,
}

/// The tables that an entry point has, without any dependency.
pub fn empty_tables(entry: &Entry, reads_view: bool) -> Vec<Table> {
    let streams = if entry.stage == Stage::Geometry { 0..4 } else { 0..1 };
    let last = match entry.stage {
        Stage::Hull | Stage::Mesh => Some((Side::Input, Side::Patch, 0)),
        Stage::Domain => Some((Side::Patch, Side::Output, 0)),
        _ => None,
    };
    let table = |(from, to, stream)| {
        let outputs = entry.signatures.scalars(to, stream);
        let mask = vec![0; outputs.div_ceil(32) as usize];
        let on_view = if reads_view && from == Side::Input { mask.clone() } else { Vec::new() };
        let on_inputs = vec![mask; entry.signatures.scalars(from, 0) as usize];
        Table { from, to, stream, on_view, on_inputs, outputs }
    };
    streams.map(|stream| (Side::Input, Side::Output, stream)).chain(last).map(table).collect()
}

impl Table {
    /// The number that starts the table's words.
    fn count(&self) -> u32 {
        if self.from == Side::Patch { self.on_inputs.len() as u32 } else { self.outputs }
    }
}

pub fn to_words(tables: &[Table]) -> Vec<u32> {
    let mut words = vec![tables[0].on_inputs.len() as u32];
    for table in tables {
        words.push(table.count());
        words.extend(table.on_view.iter().chain(table.on_inputs.iter().flatten()));
    }
    words
}

/// `None` if the words do not fit the signatures. No words at all mean no dependencies.
pub fn from_words(words: &[u32], entry: &Entry, reads_view: bool) -> Option<Vec<Table>> {
    let mut tables = empty_tables(entry, reads_view);
    let mut rest = words.iter().skip(1);
    for table in &mut tables {
        rest.next();
        let masks = table.on_view.iter_mut().chain(table.on_inputs.iter_mut().flatten());
        masks.zip(&mut rest).for_each(|(mask, word)| *mask = *word);
    }
    (words.is_empty() || to_words(&tables) == words).then_some(tables)
}
