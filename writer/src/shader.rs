//! What the container says about a program besides its code.

use crate::container::root_signature::RootSignature;
use crate::flags::Flags;

pub struct Shader {
    /// The N of shader model 6.N, which is also that of DXIL 1.N.
    pub model: u32,
    /// The N of validator version 1.N. It selects the layout of several parts.
    pub validator: u32,
    pub flags: Flags,
    /// Constant buffers, samplers, SRVs, then UAVs.
    pub resources: Vec<Resource>,
    pub program: Program,
}

pub enum Program {
    Compute { entry: Entry, groupshared_bytes: u32, root_signature: Option<RootSignature> },
    Library(Vec<LibraryFunction>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Vec<u8>,
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
}

/// `max` and `preferred` are 0 where absent.
#[derive(Clone, Copy, Debug)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

impl WaveSize {
    pub fn bounds(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

pub struct LibraryFunction {
    pub name: Vec<u8>,
    pub stage: Stage,
    pub wave_size: Option<WaveSize>,
    pub flags: Flags,
    /// A bit for each stage that may call the function.
    pub stages: u32,
    /// The lowest shader model 6.N that it runs on.
    pub model: u32,
    /// Positions in [`Shader::resources`], rising.
    pub resources: Vec<u32>,
    /// The functions of other libraries that it calls. They, and the module's, are sorted by name.
    pub imports: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// The stage and a shader model 6.N, as one word.
    pub(crate) fn with_model(self, model: u32) -> u32 {
        (self as u32) << 16 | 6 << 4 | model
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Srv,
    Uav,
    CBuffer,
    Sampler,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Srv, Self::Uav, Self::CBuffer, Self::Sampler];

    pub fn name(self) -> &'static str {
        ["SRV", "UAV", "CBV", "Sampler"][self as usize]
    }

    pub fn register_letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

/// A resource's shape, as DXIL numbers it. Textures have the numbers below the buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub u32);

impl Kind {
    pub const TYPED_BUFFER: Self = Self(10);
    pub const RAW_BUFFER: Self = Self(11);
    pub const STRUCTURED_BUFFER: Self = Self(12);
    pub const CBUFFER: Self = Self(13);
    pub const SAMPLER: Self = Self(14);

    pub fn is_texture(self) -> bool {
        (1..Self::TYPED_BUFFER.0).contains(&self.0)
    }

    pub fn is_typed(self) -> bool {
        self.is_texture() || self == Self::TYPED_BUFFER
    }

    pub fn is_raw_or_structured(self) -> bool {
        self == Self::RAW_BUFFER || self == Self::STRUCTURED_BUFFER
    }

    pub fn name(self) -> &'static str {
        const NAMES: [&str; 15] = [
            "unknown",
            "Texture1D",
            "Texture2D",
            "Texture2DMS",
            "Texture3D",
            "TextureCube",
            "Texture1DArray",
            "Texture2DArray",
            "Texture2DMSArray",
            "TextureCubeArray",
            "Buffer",
            "ByteAddressBuffer",
            "StructuredBuffer",
            "ConstantBuffer",
            "SamplerState",
        ];
        NAMES.get(self.0 as usize).unwrap_or(&NAMES[0])
    }
}

/// A range of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub class: Class,
    pub space: u32,
    pub lower: u32,
    pub count: u32,
}

impl Binding {
    pub const UNBOUNDED: u32 = u32::MAX;

    pub fn upper(self) -> u32 {
        match self.count {
            Self::UNBOUNDED => u32::MAX,
            count => self.lower.saturating_add(count.saturating_sub(1)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.class, self.space) == (other.class, other.space)
            && self.lower <= other.upper()
            && other.lower <= self.upper()
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: Vec<u8>,
    /// Its position among the resources of its class.
    pub id: u32,
    pub binding: Binding,
    pub kind: Kind,
    pub is_globally_coherent: bool,
    pub has_counter: bool,
    pub rasterizer_ordered: bool,
    pub has_64_bit_atomics: bool,
}
