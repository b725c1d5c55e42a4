//! Signatures: the inputs and outputs of a stage, and what each semantic means where.

pub mod packing;

use zerocopy::TryFromBytes;

use crate::{ComponentType, Stage};

/// The most rows of four columns that a signature has.
pub const ROWS: u32 = 32;

/// Which of an entry point's signatures is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input,
    Output,
    /// A patch's constants, or the outputs that a mesh shader has for each primitive.
    Patch,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::Patch];

    pub fn name(self) -> &'static str {
        ["input", "output", "patch or primitive"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signatures(pub [Vec<Element>; 3]);

impl std::ops::Index<Side> for Signatures {
    type Output = Vec<Element>;

    fn index(&self, side: Side) -> &Vec<Element> {
        &self.0[side as usize]
    }
}

impl std::ops::IndexMut<Side> for Signatures {
    fn index_mut(&mut self, side: Side) -> &mut Vec<Element> {
        &mut self.0[side as usize]
    }
}

impl Signatures {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn has(&self, side: Side, semantics: &[Semantic]) -> bool {
        self[side].iter().any(|element| semantics.contains(&element.semantic))
    }

    /// The rows up to the last that an element of the stream has.
    pub fn rows(&self, side: Side, stream: u32) -> u32 {
        self.scalars(side, stream).div_ceil(4)
    }

    /// The same in scalars, four to a row.
    pub fn scalars(&self, side: Side, stream: u32) -> u32 {
        let elements = self[side].iter().filter(|element| element.stream == stream);
        let lasts = elements.filter_map(|it| it.scalar(it.rows() - 1, it.columns - 1));
        lasts.max().map_or(0, |last| last + 1)
    }
}

/// It has at least one row and one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// The semantic's name, without an index.
    pub name: Vec<u8>,
    pub semantic: Semantic,
    /// The semantic's index in each row.
    pub indices: Vec<u32>,
    pub ty: ComponentType,
    pub interpolation: Interpolation,
    pub columns: u32,
    /// The first row and column, if it is packed.
    pub start: Option<(u32, u32)>,
    pub stream: u32,
    /// A bit for each of its columns that the code uses.
    pub used: u32,
    /// A bit for each column that the code uses in a row that is no constant.
    pub indexed: u32,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The number, in the whole signature, of one of its scalars.
    pub fn scalar(&self, row: u32, column: u32) -> Option<u32> {
        self.start.map(|(first_row, first_column)| 4 * (first_row + row) + first_column + column)
    }

    pub fn all_columns(&self) -> u32 {
        (1 << self.columns) - 1
    }

    /// As in HLSL, for messages.
    pub fn label(&self) -> String {
        let index = Some(self.indices[0]).filter(|&index| index != 0);
        String::from_utf8_lossy(&self.name).into_owned()
            + &index.map_or(String::new(), |it| it.to_string())
    }

    pub fn runs_for_each_sample(&self) -> bool {
        use Interpolation::*;
        self.semantic == Semantic::SampleIndex || matches!(self.interpolation, Sample | FlatSample)
    }
}

/// `Flat` modes are HLSL's `noperspective`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Interpolation {
    None,
    Constant,
    Linear,
    Centroid,
    Flat,
    FlatCentroid,
    Sample,
    FlatSample,
}

impl Interpolation {
    pub fn from_number(number: u32) -> Option<Self> {
        Self::try_read_from_bytes(&number.to_ne_bytes()).ok()
    }

    pub fn varies(self) -> bool {
        !matches!(self, Self::None | Self::Constant)
    }

    pub fn ignores_perspective(self) -> bool {
        matches!(self, Self::Flat | Self::FlatCentroid | Self::FlatSample)
    }
}

/// The semantics that a signature can hold, numbered as in DXIL. A system value's name is `SV_`
/// and its variant's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, TryFromBytes)]
#[repr(u32)]
pub enum Semantic {
    Arbitrary,
    VertexID,
    InstanceID,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    PrimitiveID = 10,
    SampleIndex = 12,
    IsFrontFace,
    Coverage,
    Target = 16,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    TessFactor = 25,
    InsideTessFactor,
    Barycentrics = 28,
    ShadingRate,
    CullPrimitive,
}

/// What a semantic is in one signature, which decides how it is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Arbitrary,
    System,
    /// The hardware may generate it.
    Generated,
    ClipOrCull,
    TessFactor,
    Target,
    /// It is listed, but has no row.
    Unpacked,
}

impl Semantic {
    pub const DEPTHS: [Self; 3] = [Self::Depth, Self::DepthLessEqual, Self::DepthGreaterEqual];
    pub const ARRAY_INDICES: [Self; 2] = [Self::RenderTargetArrayIndex, Self::ViewportArrayIndex];

    pub fn from_number(number: u32) -> Option<Self> {
        Self::try_read_from_bytes(&number.to_ne_bytes()).ok()
    }

    /// The system value of this name, whatever its capitals.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let mut all = (0..=Self::CullPrimitive as u32).filter_map(Self::from_number);
        all.find(|it| it.name().is_some_and(|own| own.as_bytes().eq_ignore_ascii_case(name)))
    }

    /// `None` for an arbitrary one.
    pub fn name(self) -> Option<String> {
        (self != Self::Arbitrary).then(|| format!("SV_{self:?}"))
    }

    /// `None` if the signature cannot have it.
    pub fn meaning(self, stage: Stage, side: Side) -> Option<Meaning> {
        use {Semantic::*, Side::*, Stage::*};
        let is_of_vertex = matches!(
            self,
            Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance
        );
        Some(match (stage, side, self) {
            (Vertex, Input, VertexID | InstanceID) => Meaning::System,
            (Hull | Domain, Patch, TessFactor | InsideTessFactor) => Meaning::TessFactor,
            (Vertex, Input, _) | (Hull | Domain, Patch, _) if is_of_vertex || self == Arbitrary => {
                Meaning::Arbitrary
            }
            (Pixel, Output, Target) => Meaning::Target,
            (Pixel, Output, Coverage | Depth | DepthLessEqual | DepthGreaterEqual | StencilRef)
            | (Pixel, Input, SampleIndex | Barycentrics)
            | (Geometry, Input, PrimitiveID)
            | (Mesh, Patch, CullPrimitive) => Meaning::Unpacked,
            (Pixel, Input, PrimitiveID | IsFrontFace)
            | (Geometry, Output, PrimitiveID | IsFrontFace) => Meaning::Generated,
            (Mesh, Output | Patch, Arbitrary) => Meaning::Arbitrary,
            (Mesh, Output, Position)
            | (
                Mesh,
                Patch,
                RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveID | ShadingRate,
            ) => Meaning::System,
            (Mesh, Output, ClipDistance | CullDistance) => Meaning::ClipOrCull,
            (Vertex, Output, _)
            | (Pixel, Input, _)
            | (Hull | Domain | Geometry, Input | Output, _) => match self {
                Arbitrary | InstanceID => Meaning::Arbitrary,
                ClipDistance | CullDistance => Meaning::ClipOrCull,
                _ if is_of_vertex || self == ShadingRate => Meaning::System,
                _ => return None,
            },
            _ => return None,
        })
    }
}
