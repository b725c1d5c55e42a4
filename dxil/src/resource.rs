//! Resources: their classes, kinds and registers.

use bitflags::bitflags;
use zerocopy::TryFromBytes;

/// How a shader may use a resource, which also chooses its kind of register.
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

/// A resource's shape, numbered as in DXIL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Kind {
    Texture1D = 1,
    Texture2D,
    Texture2DMS,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMSArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    CBuffer,
    Sampler,
    TBuffer,
    AccelerationStructure,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
}

impl Kind {
    pub fn from_number(number: u32) -> Option<Self> {
        Self::try_read_from_bytes(&number.to_ne_bytes()).ok()
    }

    pub fn is_texture(self) -> bool {
        (self as u32) < Self::TypedBuffer as u32
    }

    /// Whether the elements have a format, which the hardware converts.
    pub fn is_typed(self) -> bool {
        self.is_texture() || self == Self::TypedBuffer
    }

    pub fn is_raw_or_structured(self) -> bool {
        matches!(self, Self::RawBuffer | Self::StructuredBuffer)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }

    pub fn has_layers(self) -> bool {
        use Kind::*;
        matches!(self, Texture1DArray | Texture2DArray | Texture2DMSArray | TextureCubeArray)
    }

    /// How many of a texture's coordinates are no layer. A gradient has as many.
    pub fn directions(self) -> usize {
        self.coordinates() - usize::from(self.has_layers())
    }

    /// How many texel offsets an access to a texture has.
    pub fn offsets(self) -> usize {
        if self.is_cube() { 0 } else { self.directions() }
    }

    /// How many coordinates an access has. A structured buffer's are an index and an offset.
    pub fn coordinates(self) -> usize {
        use Kind::*;
        match self {
            StructuredBuffer | Texture2D | Texture2DMS | Texture1DArray | FeedbackTexture2D => 2,
            Texture3D
            | Texture2DArray
            | Texture2DMSArray
            | TextureCube
            | FeedbackTexture2DArray => 3,
            TextureCubeArray => 4,
            _ => 1,
        }
    }

    /// HLSL's name, for messages.
    pub fn name(self) -> String {
        match self {
            Self::TypedBuffer => "Buffer".into(),
            Self::RawBuffer => "ByteAddressBuffer".into(),
            Self::CBuffer => "ConstantBuffer".into(),
            Self::Sampler => "SamplerState".into(),
            _ => format!("{self:?}"),
        }
    }
}

/// The numbers that a typed resource gives to a shader, numbered as in DXIL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum ComponentType {
    I1 = 1,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    SNormF16,
    UNormF16,
    SNormF32,
    UNormF32,
    SNormF64,
    UNormF64,
}

impl ComponentType {
    pub fn from_number(number: u32) -> Option<Self> {
        Self::try_read_from_bytes(&number.to_ne_bytes()).ok()
    }

    pub fn bits(self) -> u32 {
        use ComponentType::*;
        match self {
            I1 => 1,
            I16 | U16 | F16 | SNormF16 | UNormF16 => 16,
            I32 | U32 | F32 | SNormF32 | UNormF32 => 32,
            I64 | U64 | F64 | SNormF64 | UNormF64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        self as u32 >= Self::F16 as u32
    }

    /// As DXC's table of resources spells it, such as `unorm_f32`.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase().replace("norm", "norm_")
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
    /// The register of a library's resource that the linker is to bind.
    pub const UNBOUND: u32 = u32::MAX;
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

bitflags! {
    /// What a UAV may have, numbered as in the RDAT part.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ResourceFlags: u32 {
        const GLOBALLY_COHERENT = 1;
        const COUNTER = 1 << 1;
        const RASTERIZER_ORDERED = 1 << 2;
        const ATOMICS_64 = 1 << 4;
        const REORDER_COHERENT = 1 << 5;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub name: Vec<u8>,
    /// Its position among the resources of its class.
    pub id: u32,
    pub binding: Binding,
    pub kind: Kind,
    pub flags: ResourceFlags,
    /// Of a typed resource.
    pub component_type: Option<ComponentType>,
    /// How many components an element of a typed resource has.
    pub components: u32,
    /// The bytes of a structured buffer's element, or of a whole constant buffer.
    pub size: u32,
    /// Of a multisampled texture; 0 if the application chooses.
    pub samples: u32,
    /// What a feedback texture records, or whether a sampler compares ([`Self::COMPARES`]).
    pub mode: u32,
}

impl Resource {
    pub const COMPARES: u32 = 1;

    /// `alignment` is that of a structured buffer's struct.
    pub fn properties(&self, alignment: u32) -> Properties {
        let compares = self.kind == Kind::Sampler && self.mode == Self::COMPARES;
        let bits = [
            (self.binding.class == Class::Uav, Properties::WRITABLE),
            (self.flags.contains(ResourceFlags::RASTERIZER_ORDERED), 1 << 13),
            (self.flags.contains(ResourceFlags::GLOBALLY_COHERENT), 1 << 14),
            (
                self.flags.contains(ResourceFlags::COUNTER) || compares,
                Properties::COUNTS_OR_COMPARES,
            ),
            (self.flags.contains(ResourceFlags::REORDER_COHERENT), Properties::REORDER_COHERENT),
        ];
        let first = self.kind as u32 | (alignment.ilog2() & 15) << 8;
        let first = bits.iter().filter(|bit| bit.0).fold(first, |word, bit| word | bit.1);
        let second = match self.component_type {
            Some(ty) if self.kind.is_typed() => {
                ty as u32 | self.components << 8 | self.samples << 16
            }
            _ if self.kind.is_feedback() => self.mode,
            _ => self.size,
        };
        Properties { kind: self.kind, words: [first, second] }
    }
}

/// What a handle tells of its resource: the two words that `AnnotateHandle` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    pub kind: Kind,
    pub words: [u32; 2],
}

impl Properties {
    const WRITABLE: u32 = 1 << 12;
    const COUNTS_OR_COMPARES: u32 = 1 << 15;
    const REORDER_COHERENT: u32 = 1 << 16;

    pub fn from_words(words: [u32; 2]) -> Option<Self> {
        Some(Self { kind: Kind::from_number(words[0] & 0xFF)?, words })
    }

    pub fn class(self) -> Class {
        match self.kind {
            Kind::CBuffer => Class::CBuffer,
            Kind::Sampler => Class::Sampler,
            _ if self.words[0] & Self::WRITABLE != 0 => Class::Uav,
            _ => Class::Srv,
        }
    }

    /// Whether a buffer has a counter, or a sampler compares.
    pub fn counts_or_compares(self) -> bool {
        self.words[0] & Self::COUNTS_OR_COMPARES != 0
    }

    pub fn is_reorder_coherent(self) -> bool {
        self.words[0] & Self::REORDER_COHERENT != 0
    }

    /// Of a typed resource.
    pub fn component_type(self) -> Option<ComponentType> {
        ComponentType::from_number(self.words[1] & 0xFF)
    }

    pub fn components(self) -> u32 {
        self.words[1] >> 8 & 0xFF
    }

    /// See [`Resource::size`].
    pub fn size(self) -> u32 {
        self.words[1]
    }
}
