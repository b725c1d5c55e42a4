//! The intrinsics on textures: the op that each becomes, and what it takes after its handle.

use dxil::Kind;
use dxil::ops::Opcode;

use crate::ir::Intrinsic::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Sampler,
    /// Floats: one for each coordinate of the texture, the layer last.
    Position,
    /// The same as integers.
    Texel,
    /// Floats: one for each coordinate but the layer.
    Direction(&'static str),
    /// As many integers.
    Offset,
    Float(&'static str),
    Word(&'static str),
    /// A value of the texture's element type.
    Element,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Nothing,
    Element,
    /// One component of each of four texels.
    Four,
    Float,
    /// This many sizes, and then perhaps the number of levels or samples.
    Sizes(u32, bool),
}

#[derive(Clone, Copy)]
pub struct TextureCall {
    pub code: Opcode,
    pub gives: Gives,
    pub arguments: &'static [Argument],
}

impl TextureCall {
    pub fn of(which: Intrinsic) -> Option<Self> {
        use Argument::*;
        const CLAMP: Argument = Float("clamp");
        const BIAS: Argument = Float("bias");
        const REFERENCE: Argument = Float("reference");
        const LEVEL: Argument = Word("level");
        const CHANNEL: Argument = Word("channel");
        const DDX: Argument = Direction("ddx");
        const DDY: Argument = Direction("ddy");
        let (code, gives, arguments): (_, _, &[_]) = match which {
            LoadLevel => (Opcode::TextureLoad, Gives::Element, &[Texel, LEVEL, Offset]),
            LoadMultisample => {
                (Opcode::TextureLoad, Gives::Element, &[Texel, Word("sample"), Offset])
            }
            StoreTexture => (Opcode::TextureStore, Gives::Nothing, &[Texel, Element]),
            Sample => (Opcode::Sample, Gives::Element, &[Sampler, Position, Offset]),
            SampleClamp => (Opcode::Sample, Gives::Element, &[Sampler, Position, Offset, CLAMP]),
            SampleBias => (Opcode::SampleBias, Gives::Element, &[Sampler, Position, BIAS, Offset]),
            SampleBiasClamp => {
                (Opcode::SampleBias, Gives::Element, &[Sampler, Position, BIAS, Offset, CLAMP])
            }
            SampleLevel => {
                (Opcode::SampleLevel, Gives::Element, &[Sampler, Position, Float("level"), Offset])
            }
            SampleGrad => {
                (Opcode::SampleGrad, Gives::Element, &[Sampler, Position, DDX, DDY, Offset])
            }
            SampleGradClamp => {
                (Opcode::SampleGrad, Gives::Element, &[Sampler, Position, DDX, DDY, Offset, CLAMP])
            }
            SampleCmp => (Opcode::SampleCmp, Gives::Float, &[Sampler, Position, REFERENCE, Offset]),
            SampleCmpClamp => {
                (Opcode::SampleCmp, Gives::Float, &[Sampler, Position, REFERENCE, Offset, CLAMP])
            }
            SampleCmpLevelZero => {
                (Opcode::SampleCmpLevelZero, Gives::Float, &[Sampler, Position, REFERENCE, Offset])
            }
            Gather => (Opcode::TextureGather, Gives::Four, &[Sampler, Position, CHANNEL, Offset]),
            GatherCmp => (
                Opcode::TextureGatherCmp,
                Gives::Four,
                &[Sampler, Position, REFERENCE, CHANNEL, Offset],
            ),
            CalculateLod | CalculateLodUnclamped => {
                (Opcode::CalculateLOD, Gives::Float, &[Sampler, Direction("position")])
            }
            GetDimensionsXY => (Opcode::GetDimensions, Gives::Sizes(2, false), &[]),
            GetDimensionsXYZ => (Opcode::GetDimensions, Gives::Sizes(3, false), &[]),
            GetLevelsX => (Opcode::GetDimensions, Gives::Sizes(1, true), &[LEVEL]),
            GetLevelsXY => (Opcode::GetDimensions, Gives::Sizes(2, true), &[LEVEL]),
            GetLevelsXYZ => (Opcode::GetDimensions, Gives::Sizes(3, true), &[LEVEL]),
            GetSamplesXY => (Opcode::GetDimensions, Gives::Sizes(2, true), &[]),
            GetSamplesXYZ => (Opcode::GetDimensions, Gives::Sizes(3, true), &[]),
            _ => return None,
        };
        Some(Self { code, gives, arguments })
    }

    /// The position of an argument among the call's operands.
    pub fn position(self, argument: Argument) -> Option<u32> {
        self.arguments.iter().position(|&it| it == argument).map(|index| index as u32 + 1)
    }

    /// Whether its sampler must compare, must not, or may do either.
    pub fn compares(self) -> Option<bool> {
        self.code.op().family.operands.iter().find_map(|operand| match operand.role {
            dxil::ops::Role::Sampler(compares) => compares,
            _ => None,
        })
    }
}

impl Argument {
    /// How many numbers it has for a kind of texture.
    pub fn lanes(self, kind: Kind) -> u32 {
        match self {
            Self::Position | Self::Texel => kind.coordinates() as u32,
            Self::Direction(_) | Self::Offset => kind.directions() as u32,
            _ => 1,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::Position | Self::Texel => "coordinates",
            Self::Offset => "offset",
            Self::Element => "value",
            Self::Direction(name) | Self::Float(name) | Self::Word(name) => name,
        }
    }
}
