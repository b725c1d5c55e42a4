//! Shader stages, numbered as in DXIL.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
}

impl Stage {
    /// Each stage, with its names in a triple and in a profile.
    const NAMES: [(Self, &str, &str); 16] = [
        (Self::Pixel, "pixel", "ps"),
        (Self::Vertex, "vertex", "vs"),
        (Self::Geometry, "geometry", "gs"),
        (Self::Hull, "hull", "hs"),
        (Self::Domain, "domain", "ds"),
        (Self::Compute, "compute", "cs"),
        (Self::Library, "library", "lib"),
        (Self::RayGeneration, "raygeneration", "lib"),
        (Self::Intersection, "intersection", "lib"),
        (Self::AnyHit, "anyhit", "lib"),
        (Self::ClosestHit, "closesthit", "lib"),
        (Self::Miss, "miss", "lib"),
        (Self::Callable, "callable", "lib"),
        (Self::Mesh, "mesh", "ms"),
        (Self::Amplification, "amplification", "as"),
        (Self::Node, "node", "lib"),
    ];

    pub fn from_number(number: u32) -> Option<Self> {
        Self::NAMES.get(number as usize).map(|row| row.0)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn from_profile(prefix: &str) -> Option<Self> {
        Self::NAMES.iter().find(|row| row.2 == prefix).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn profile(self) -> &'static str {
        Self::NAMES[self as usize].2
    }

    /// The first shader model 6.N that has it.
    pub fn since(self) -> u32 {
        match self {
            Self::Node => 8,
            Self::Mesh | Self::Amplification => 5,
            _ if self.profile() == "lib" => 3,
            _ => 0,
        }
    }

    /// The set of this stage alone.
    pub const fn alone(self) -> Stages {
        Stages::from_bits_retain(1 << self as u32)
    }

    /// The stage and a shader model 6.N, as one word.
    pub(crate) fn with_model(self, model: u32) -> u32 {
        (self as u32) << 16 | 6 << 4 | model
    }
}

bitflags! {
    /// A set of stages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stages: u32 {
        const EVERY = (1 << (Stage::Node as u32 + 1)) - 1;
        /// The stages whose threads form groups.
        const WITH_GROUPS = 1 << Stage::Compute as u32
            | 1 << Stage::Mesh as u32
            | 1 << Stage::Amplification as u32
            | 1 << Stage::Node as u32;
        const RAY_TRACING = (1 << Stage::Mesh as u32) - (1 << Stage::RayGeneration as u32);
        /// The stages whose threads form quads, and a library's functions, which they may call.
        const WITH_QUADS = Self::WITH_GROUPS.bits() | 1 << Stage::Pixel as u32 | 1 << Stage::Library as u32;
    }
}

impl Stages {
    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self::empty(),
            [first, rest @ ..] => first.alone().union(Self::of(rest)),
        }
    }

    pub fn has(self, stage: Stage) -> bool {
        self.contains(stage.alone())
    }

    /// The stages that validator 1.N has heard of.
    pub fn known_to(validator: u32) -> Self {
        match validator {
            ..5 => Self::from_bits_retain(Stage::Mesh.alone().bits() - 1),
            5..8 => Self::from_bits_retain(Stage::Node.alone().bits() - 1),
            _ => Self::EVERY,
        }
    }
}
