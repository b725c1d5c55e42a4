//! The properties of a work graph's nodes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launch {
    Broadcasting = 1,
    Coalescing,
    Thread,
}

impl Launch {
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Broadcasting, Self::Coalescing, Self::Thread]
            .into_iter()
            .find(|&it| it as u32 == number)
    }
}

/// A node's name, and its place in an array of nodes. An empty name stands for no node.
#[derive(Clone, Debug, Default)]
pub struct NodeId {
    pub name: Vec<u8>,
    pub index: u32,
}

/// Numbers are 0 where absent.
#[derive(Clone, Debug)]
pub struct Node {
    pub launch: Launch,
    pub is_program_entry: bool,
    pub id: NodeId,
    pub local_root_arguments: Option<u32>,
    pub shares_input_of: NodeId,
    pub grid: [u32; 3],
    pub largest_grid: [u32; 3],
    pub most_recursions: u32,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

/// An input or an output of a node.
#[derive(Clone, Debug)]
pub struct Port {
    pub flags: u32,
    /// The node that an output feeds.
    pub target: NodeId,
    pub array_size: u32,
    pub most_records: u32,
    /// The output whose `most_records` this one shares.
    pub shares_records_with: Option<u32>,
    pub is_sparse: bool,
    pub record_bytes: u32,
    pub record_alignment: u32,
    /// The offset, the component type and the number of components of a record's grid.
    pub record_grid: Option<[u32; 3]>,
}

impl Port {
    pub const INPUT: u32 = 1;
    pub const OUTPUT: u32 = 2;
    const EMPTY: u32 = 8;
    const GRANULARITY: u32 = 0x60;

    /// Whether a node of this launch can have this input.
    pub fn suits(&self, launch: Launch) -> bool {
        let granularity = match launch {
            Launch::Broadcasting => 0x60,
            Launch::Coalescing => 0x40,
            Launch::Thread => 0x20,
        };
        self.flags & Self::GRANULARITY == granularity || self.flags == Self::INPUT | Self::EMPTY
    }
}
