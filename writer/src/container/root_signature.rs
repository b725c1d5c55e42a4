//! RTS0: a serialized root signature.

use super::words;
use crate::shader::{Binding, Class};

#[derive(Debug)]
pub struct RootSignature {
    /// 1, 2 or 3, for versions 1.0, 1.1 and 1.2.
    pub version: u32,
    pub flags: u32,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

#[derive(Debug)]
pub struct Parameter {
    pub visibility: u32,
    pub kind: ParameterKind,
}

#[derive(Debug)]
pub enum ParameterKind {
    Table(Vec<Range>),
    Constants { binding: Binding, words: u32 },
    Descriptor { binding: Binding, flags: u32 },
}

#[derive(Debug)]
pub struct Range {
    pub binding: Binding,
    /// The position in the table, or [`Range::APPEND`].
    pub offset: u32,
    pub flags: u32,
}

impl Range {
    pub const APPEND: u32 = u32::MAX;
}

#[derive(Debug)]
pub struct StaticSampler {
    /// The words from the filter to the highest level of detail, floats as their bits.
    pub state: [u32; 10],
    pub binding: Binding,
    pub visibility: u32,
    pub flags: u32,
}

impl RootSignature {
    pub const HEADER_SIZE: u32 = 24;

    pub fn samplers_offset(&self) -> u32 {
        Self::HEADER_SIZE + 4 * self.parameter_words().len() as u32
    }

    pub(super) fn write(&self) -> Vec<u8> {
        let mut part = vec![self.version, self.parameters.len() as u32, Self::HEADER_SIZE];
        part.extend([self.samplers.len() as u32, self.samplers_offset(), self.flags]);
        part.extend(self.parameter_words());
        for &StaticSampler { state, binding, visibility, flags } in &self.samplers {
            part.extend(state.into_iter().chain([binding.lower, binding.space, visibility]));
            part.extend((self.version >= 3).then_some(flags));
        }
        words(part)
    }

    /// Three words for each parameter, then what they point to.
    fn parameter_words(&self) -> Vec<u32> {
        let since_1_1 = |flags: u32| (self.version >= 2).then_some(flags);
        let start = Self::HEADER_SIZE + 12 * self.parameters.len() as u32;
        let (mut headers, mut bodies) = (Vec::new(), Vec::new());
        for parameter in &self.parameters {
            let offset = start + 4 * bodies.len() as u32;
            headers.extend([parameter.kind.number(), parameter.visibility, offset]);
            match parameter.kind {
                ParameterKind::Table(ref ranges) => {
                    bodies.extend([ranges.len() as u32, offset + 8]);
                    for &Range { binding, offset, flags } in ranges {
                        let Binding { class, space, lower, count } = binding;
                        bodies.extend([class as u32, count, lower, space]);
                        bodies.extend(since_1_1(flags).into_iter().chain([offset]));
                    }
                }
                ParameterKind::Constants { binding, words } => {
                    bodies.extend([binding.lower, binding.space, words]);
                }
                ParameterKind::Descriptor { binding, flags } => {
                    bodies
                        .extend([binding.lower, binding.space].into_iter().chain(since_1_1(flags)));
                }
            }
        }
        [headers, bodies].concat()
    }
}

impl ParameterKind {
    fn number(&self) -> u32 {
        match self {
            Self::Table(_) => 0,
            Self::Constants { .. } => 1,
            Self::Descriptor { binding, .. } => match binding.class {
                Class::CBuffer => 2,
                Class::Srv => 3,
                Class::Uav | Class::Sampler => 4,
            },
        }
    }
}
