//! Everything about a program besides its code. Each part of a container is a function of this.

use crate::node::Node;
use crate::root_signature::RootSignature;
use crate::signature::Signatures;
use crate::subobject::Subobject;
use crate::{Flags, Resource, Stage, Stages};

#[derive(Clone, Debug)]
pub struct Program {
    /// The one entry point's stage, or [`Stage::Library`].
    pub stage: Stage,
    /// The N of shader model 6.N, which is also that of DXIL 1.N.
    pub model: u32,
    /// The N of validator version 1.N. It selects the layout of several parts.
    pub validator: u32,
    pub flags: Flags,
    /// In the order of [`Class::ALL`](crate::Class::ALL), and then by id.
    pub resources: Vec<Resource>,
    pub entries: Vec<Entry>,
    /// What the code of each function needs. Metadata does not hold this; the verifier finds it.
    /// It is in the order of the bitcode, as `imports` is.
    pub functions: Vec<FunctionUsage>,
    /// The functions of other libraries that are called.
    pub imports: Vec<Vec<u8>>,
    /// The bytes of all groupshared variables.
    pub groupshared_bytes: u64,
    /// The words that [`dependencies`](crate::dependencies) explains, or none.
    pub dependencies: Vec<u32>,
    pub subobjects: Vec<Subobject>,
}

impl Program {
    /// A program that has nothing yet.
    pub fn new(stage: Stage, model: u32, validator: u32) -> Self {
        let (resources, entries, functions, imports, dependencies, subobjects) = Default::default();
        let (flags, groupshared_bytes) = (Flags::empty(), 0);
        Self {
            stage,
            model,
            validator,
            flags,
            resources,
            entries,
            functions,
            imports,
            groupshared_bytes,
            dependencies,
            subobjects,
        }
    }

    pub fn has_native_16_bit(&self) -> bool {
        self.flags.contains(Flags::NATIVE_LOW_PRECISION)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Vec<u8>,
    /// The name of its function, which may be mangled.
    pub symbol: Vec<u8>,
    pub stage: Stage,
    /// The size of a group; zeros for a stage without groups.
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    pub root_signature: Option<RootSignature>,
    pub signatures: Signatures,
    /// The size of what a ray, an amplification shader or a mesh shader is handed or hands on.
    pub payload_bytes: u32,
    /// The size of a hit's attributes.
    pub attribute_bytes: u32,
    pub state: State,
}

/// The properties that only one stage has. Topologies and the like are numbered as in DXIL.
#[derive(Clone, Debug, Default)]
pub enum State {
    #[default]
    None,
    Geometry {
        primitive: u32,
        most_vertices: u32,
        streams: u32,
        topology: u32,
        instances: u32,
    },
    Hull {
        inputs: u32,
        outputs: u32,
        domain: Domain,
        partitioning: u32,
        primitive: u32,
        most_factor: f32,
    },
    Domain {
        inputs: u32,
        domain: Domain,
    },
    Mesh {
        most_vertices: u32,
        most_primitives: u32,
        topology: u32,
    },
    Node(Box<Node>),
}

/// The shape that the tessellator divides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Isoline = 1,
    Triangle,
    Quad,
}

impl Domain {
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Isoline, Self::Triangle, Self::Quad].into_iter().find(|&it| it as u32 == number)
    }
}

/// `max` and `preferred` are 0 where absent.
#[derive(Clone, Copy, Debug)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionUsage {
    pub name: Vec<u8>,
    pub flags: Flags,
    /// The stages that its ops rule out.
    pub barred_stages: Stages,
    /// The lowest shader model 6.N for its ops, once a linker has translated what it can.
    pub model: u32,
    /// Positions in [`Program::resources`], rising.
    pub resources: Vec<usize>,
    /// The functions of other libraries that it calls.
    pub imports: Vec<Vec<u8>>,
    pub groupshared_bytes: u64,
}

impl Entry {
    /// An entry point without properties.
    pub fn new(symbol: Vec<u8>, stage: Stage) -> Self {
        let (threads, wave_size, root_signature, signatures, state) = Default::default();
        let (name, payload_bytes, attribute_bytes) = (symbol.clone(), 0, 0);
        Self {
            name,
            symbol,
            stage,
            threads,
            wave_size,
            root_signature,
            signatures,
            payload_bytes,
            attribute_bytes,
            state,
        }
    }

    pub fn domain(&self) -> Option<Domain> {
        match self.state {
            State::Hull { domain, .. } | State::Domain { domain, .. } => Some(domain),
            _ => None,
        }
    }

    /// How many vertices the inputs have, in the stages that read several.
    pub fn input_vertices(&self) -> Option<u32> {
        match self.state {
            State::Hull { inputs, .. } | State::Domain { inputs, .. } => Some(inputs),
            // Points, lines, triangles, the last two with their neighbours, and then patches.
            State::Geometry { primitive, .. } => Some(match primitive {
                1..=3 => primitive,
                6 => 4,
                7 => 6,
                8..=39 => primitive - 7,
                _ => 0,
            }),
            _ => None,
        }
    }

    pub fn node(&self) -> Option<&Node> {
        if let State::Node(node) = &self.state { Some(node) } else { None }
    }

    /// Whether its threads form groups, as those of a node that is launched by threads do not.
    pub fn has_groups(&self) -> bool {
        Stages::WITH_GROUPS.has(self.stage)
            && self.node().is_none_or(|node| node.launch != crate::node::Launch::Thread)
    }

    /// Whether the threads of a group form the whole quads that a derivative needs.
    pub fn has_whole_quads(&self) -> bool {
        let [x, y, z] = self.threads;
        (x % 2 == 0 && y % 2 == 0) || (x % 4 == 0 && y * z == 1)
    }
}

impl WaveSize {
    pub fn bounds(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

impl FunctionUsage {
    /// The lowest shader model 6.N that the function runs on, as validator 1.N computes it.
    pub fn least_model(&self, entry: Option<&Entry>, validator: u32) -> u32 {
        let (flags, wave_size) = (self.flags, entry.and_then(|entry| entry.wave_size));
        let has_16_bit = flags.contains(Flags::LOW_PRECISION_PRESENT | Flags::NATIVE_LOW_PRECISION);
        let (is_recent, has) = (validator >= 8, |any| validator >= 8 && flags.intersects(any));
        let has_groups = entry.is_some_and(|entry| Stages::WITH_GROUPS.has(entry.stage));
        let rules = [
            (flags.intersects(Flags::VIEW_ID | Flags::BARYCENTRICS), 1),
            (has_16_bit, 2),
            (has(Flags::SHADING_RATE), 4),
            (has(Flags::RAYTRACING_1_1 | Flags::SAMPLER_FEEDBACK), 5),
            (has(Flags::ATOMIC64_GROUPSHARED | Flags::ATOMIC64_TYPED | Flags::ATOMIC64_HEAP), 6),
            (has(Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP), 6),
            (has(Flags::USES_DERIVATIVES) && has_groups, 6),
            (has(Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MSAA), 7),
            (has(Flags::SAMPLE_CMP_GRADIENT_OR_BIAS | Flags::EXTENDED_COMMAND_INFO), 8),
            (is_recent && wave_size.is_some(), 6),
            (is_recent && wave_size.is_some_and(|size| size.max != 0), 8),
            (is_recent, entry.map_or(0, |entry| entry.stage.since())),
        ];
        rules.iter().filter(|rule| rule.0).fold(self.model, |model, rule| model.max(rule.1))
    }
}
