//! The tables that describe the nodes of a work graph.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Writer, table};
use crate::container::bytes::{Part, Word, word};
use crate::node::{Node, NodeId, Port};

/// A table that holds each distinct record once.
#[derive(Default)]
struct Table<const WORDS: usize>(IndexSet<[Word; WORDS], FxBuildHasher>);

impl<const WORDS: usize> Table<WORDS> {
    fn add(&mut self, record: [Word; WORDS]) -> Word {
        word(self.0.insert_full(record).0)
    }

    fn into_part(self, number: u32) -> Part {
        (number.to_le_bytes(), table(&Vec::from_iter(self.0), 4 * WORDS))
    }
}

/// An attribute is the number of its kind, and then its value.
#[derive(Default)]
pub struct Tables {
    ids: Table<2>,
    node_attributes: Table<2>,
    port_attributes: Table<2>,
    ports: Table<2>,
    nodes: Table<5>,
}

impl Tables {
    pub fn into_parts(self) -> [Part; 5] {
        [
            self.ids.into_part(7),
            self.node_attributes.into_part(9),
            self.port_attributes.into_part(8),
            self.ports.into_part(10),
            self.nodes.into_part(11),
        ]
    }
}

fn unless_zero(number: u32) -> Option<Word> {
    (number != 0).then(|| number.into())
}

impl Writer<'_> {
    fn id(&mut self, id: &NodeId) -> Word {
        let name = self.string(&id.name);
        self.nodes.ids.add([name, id.index.into()])
    }

    fn optional_id(&mut self, id: &NodeId) -> Option<Word> {
        (!id.name.is_empty()).then(|| self.id(id))
    }

    fn three(&mut self, numbers: [u32; 3]) -> Option<Word> {
        (numbers != [0; 3]).then(|| self.list(&numbers.map(Word::new)))
    }

    /// Lists the attributes that are present, in one of the two tables of them.
    fn attributes(
        &mut self,
        attributes: &[(u32, Option<Word>)],
        table: fn(&mut Tables) -> &mut Table<2>,
    ) -> Word {
        let present = attributes.iter().filter_map(|&(kind, value)| Some([kind.into(), value?]));
        let rows: Vec<_> = present.map(|record| table(&mut self.nodes).add(record)).collect();
        self.list(&rows)
    }

    pub(super) fn node(&mut self, node: &Node, threads: [u32; 3], groupshared_bytes: u64) -> Word {
        let attributes = [
            (1, self.optional_id(&node.id)),
            (2, self.three(threads)),
            (6, node.local_root_arguments.map(Word::new)),
            (3, self.optional_id(&node.shares_input_of)),
            (4, self.three(node.grid)),
            (5, unless_zero(node.most_recursions)),
            (7, self.three(node.largest_grid)),
        ];
        let attributes = self.attributes(&attributes, |tables| &mut tables.node_attributes);
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
            let rows: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
            self.list(&rows)
        });
        self.nodes.nodes.add([
            (node.launch as u32).into(),
            word(groupshared_bytes as usize),
            attributes,
            outputs,
            inputs,
        ])
    }

    fn port(&mut self, port: &Port) -> Word {
        let most_records = (2, unless_zero(port.most_records));
        let mut attributes = Vec::new();
        if port.flags & Port::OUTPUT != 0 {
            attributes.extend([
                (1, Some(self.id(&port.target))),
                (6, Some(port.array_size.into())),
                most_records,
                (3, port.shares_records_with.filter(|_| port.most_records == 0).map(Word::new)),
                (7, unless_zero(port.is_sparse.into())),
            ]);
        } else if port.flags & Port::INPUT != 0 {
            attributes.push(most_records);
        }
        if port.record_bytes != 0 {
            let grid = port
                .record_grid
                .map(|[offset, ty, count]| offset & 0xFFFF | (count & 3 | ty << 2) << 16);
            attributes.extend([
                (4, Some(port.record_bytes.into())),
                (5, grid.map(Word::new)),
                (8, unless_zero(port.record_alignment)),
            ]);
        }
        let attributes = self.attributes(&attributes, |tables| &mut tables.port_attributes);
        self.nodes.ports.add([port.flags.into(), attributes])
    }
}
