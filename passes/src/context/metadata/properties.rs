//! The tagged properties in an entry point's record.

use dxil::node::{Launch, Node, NodeId, Port};
use dxil::{Domain, Entry, Program, Stage, State, WaveSize};

use super::fields::{Tags, all_words, record, words};
use crate::ir::{Function, Metadata, View};

pub const FLAGS_TAG: u32 = 0;
const GEOMETRY_TAG: u32 = 1;
const DOMAIN_TAG: u32 = 2;
const HULL_TAG: u32 = 3;
const THREADS_TAG: u32 = 4;
const BINDING_SPACE_TAG: u32 = 5;
const PAYLOAD_TAG: u32 = 6;
const ATTRIBUTES_TAG: u32 = 7;
pub const STAGE_TAG: u32 = 8;
const MESH_TAG: u32 = 9;
const AMPLIFICATION_TAG: u32 = 10;
const WAVE_SIZE_TAG: u32 = 11;
const ROOT_SIGNATURE_TAG: u32 = 12;
const WAVE_SIZE_RANGE_TAG: u32 = 23;

/// Takes the tags that only a linker reads.
pub fn skip_those_for_linking(tags: &mut Tags<'_>) -> Option<()> {
    tags.take_with(BINDING_SPACE_TAG, words::<1>)?;
    tags.take_with(ROOT_SIGNATURE_TAG, |node| record::<1>(node)?[0].as_value()?.as_bytes())
        .map(drop)
}

/// Takes the tags of the entry's stage. Gives the function of a hull shader's patch constants.
pub fn read<'a>(
    tags: &mut Tags<'a>,
    entry: &mut Entry,
    model: u32,
) -> Option<Option<Function<'a>>> {
    let mut patch_function = None;
    match entry.stage {
        Stage::Geometry => {
            let [primitive, most_vertices, streams, topology, instances] =
                words(tags.take(GEOMETRY_TAG)?)?;
            entry.state =
                State::Geometry { primitive, most_vertices, streams, topology, instances };
        }
        Stage::Domain => {
            let [domain, inputs] = words(tags.take(DOMAIN_TAG)?)?;
            entry.state = State::Domain { inputs, domain: Domain::from_number(domain)? };
        }
        Stage::Hull => {
            let [function, ref numbers @ .., factor] = record::<7>(tags.take(HULL_TAG)?)?;
            let [inputs, outputs, domain, partitioning, primitive] =
                all_words(numbers)?.try_into().ok()?;
            let most_factor =
                factor.as_value().filter(|it| it.ty().bits() == 32)?.as_float()? as f32;
            let domain = Domain::from_number(domain)?;
            entry.state =
                State::Hull { inputs, outputs, domain, partitioning, primitive, most_factor };
            patch_function =
                Some(function.as_value()?.as_function().filter(|it| !it.is_declaration())?);
        }
        Stage::Mesh => {
            let [threads, ref numbers @ ..] = record::<5>(tags.take(MESH_TAG)?)?;
            let [most_vertices, most_primitives, topology, payload] =
                all_words(numbers)?.try_into().ok()?;
            (entry.threads, entry.payload_bytes) = (words(threads)?, payload);
            entry.state = State::Mesh { most_vertices, most_primitives, topology };
        }
        Stage::Amplification => {
            let [threads, payload] = record(tags.take(AMPLIFICATION_TAG)?)?;
            (entry.threads, entry.payload_bytes) = (words(threads)?, payload.as_u32()?);
        }
        Stage::Compute | Stage::Node => {
            entry.threads = tags.take_with(THREADS_TAG, words)?;
            let sizes = match model {
                8.. => tags.take_with(WAVE_SIZE_RANGE_TAG, |node| words(node).map(Some))?,
                _ => tags.take_with(WAVE_SIZE_TAG, |node| {
                    words(node).map(|[size]| Some([size, 0, 0]))
                })?,
            };
            entry.wave_size = sizes.map(|[min, max, preferred]| WaveSize { min, max, preferred });
            if entry.stage == Stage::Node {
                entry.state = State::Node(Box::new(read_node(tags)?));
            }
        }
        Stage::AnyHit | Stage::ClosestHit => {
            (entry.payload_bytes, entry.attribute_bytes) =
                (tags.word(PAYLOAD_TAG)?, tags.word(ATTRIBUTES_TAG)?);
        }
        Stage::Miss | Stage::Callable => entry.payload_bytes = tags.word(PAYLOAD_TAG)?,
        Stage::Library => return None,
        Stage::Pixel | Stage::Vertex | Stage::RayGeneration | Stage::Intersection => {}
    }
    skip_those_for_linking(tags).map(|()| patch_function)
}

/// The properties of an entry point that attributes describe.
pub fn write<'a>(view: View<'a>, program: &Program, entry: &Entry) -> Tags<'a> {
    let stage = (program.stage == Stage::Library).then_some(entry.stage as u32);
    let mut tags = Tags::of_words(view, [(STAGE_TAG, stage)]);
    let mut add = |tag, values: &[u32]| tags.push(tag, view.metadata_words(values));
    if entry.threads != [0; 3] {
        add(THREADS_TAG, &entry.threads);
    }
    match entry.wave_size {
        Some(size) if program.model >= 8 => {
            add(WAVE_SIZE_RANGE_TAG, &[size.min, size.max, size.preferred])
        }
        Some(size) => add(WAVE_SIZE_TAG, &[size.min]),
        None => {}
    }
    tags
}

fn read_node(tags: &mut Tags<'_>) -> Option<Node> {
    const LAUNCH: u32 = 13;
    const IS_PROGRAM_ENTRY: u32 = 14;
    const ID: u32 = 15;
    const LOCAL_ROOT_ARGUMENTS: u32 = 16;
    const SHARES_INPUT_OF: u32 = 17;
    const GRID: u32 = 18;
    const MOST_RECURSIONS: u32 = 19;
    const INPUTS: u32 = 20;
    const OUTPUTS: u32 = 21;
    const LARGEST_GRID: u32 = 22;

    let ports = |direction| {
        move |list: Metadata<'_>| {
            list.as_node()?.into_iter().map(|port| read_port(port, direction)).collect()
        }
    };
    Some(Node {
        launch: Launch::from_number(tags.word(LAUNCH)?)?,
        is_program_entry: tags.word(IS_PROGRAM_ENTRY)? != 0,
        id: tags.take_with(ID, read_node_id)?,
        local_root_arguments: tags
            .optional_word(LOCAL_ROOT_ARGUMENTS)?
            .filter(|&it| it as i32 >= 0),
        shares_input_of: tags.take_with(SHARES_INPUT_OF, read_node_id)?,
        grid: tags.take_with(GRID, words)?,
        largest_grid: tags.take_with(LARGEST_GRID, words)?,
        most_recursions: tags.word(MOST_RECURSIONS)?,
        inputs: tags.take_with(INPUTS, ports(Port::INPUT))?,
        outputs: tags.take_with(OUTPUTS, ports(Port::OUTPUT))?,
    })
}

fn read_node_id(node: Metadata<'_>) -> Option<NodeId> {
    let [name, index] = record(node)?;
    Some(NodeId { name: name.as_string()?, index: index.as_u32()? })
}

fn read_port(node: Metadata<'_>, direction: u32) -> Option<Port> {
    const TARGET: u32 = 0;
    const FLAGS: u32 = 1;
    const RECORD: u32 = 2;
    const MOST_RECORDS: u32 = 3;
    const SHARES_RECORDS_WITH: u32 = 4;
    const ARRAY_SIZE: u32 = 5;
    const IS_SPARSE: u32 = 6;
    const RECORD_BYTES: u32 = 0;
    const RECORD_GRID: u32 = 1;
    const RECORD_ALIGNMENT: u32 = 2;

    let mut tags = Tags::read(node)?;
    let mut record = tags.take_with(RECORD, Tags::read)?;
    let port = Port {
        flags: tags
            .word(FLAGS)
            .filter(|flags| flags & (Port::INPUT | Port::OUTPUT) == direction)?,
        target: tags.take_with(TARGET, read_node_id)?,
        array_size: tags.word(ARRAY_SIZE)?,
        most_records: tags.word(MOST_RECORDS)?,
        shares_records_with: tags.optional_word(SHARES_RECORDS_WITH)?.filter(|&it| it as i32 >= 0),
        is_sparse: tags.word(IS_SPARSE)? != 0,
        record_bytes: record.word(RECORD_BYTES)?,
        record_alignment: record.word(RECORD_ALIGNMENT)?,
        record_grid: record.take_with(RECORD_GRID, |grid| words(grid).map(Some))?,
    };
    tags.finish(record.finish(port)?)
}
