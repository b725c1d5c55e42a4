//! Everything about a program besides its code. Each part of a container is a function of this.

use crate::root_signature::RootSignature;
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
    pub functions: Vec<FunctionUsage>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Vec<u8>,
    pub stage: Stage,
    /// The size of a group; zeros for a stage without groups.
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    pub root_signature: Option<RootSignature>,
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
    /// The functions of other libraries that it calls, sorted.
    pub imports: Vec<Vec<u8>>,
    pub groupshared_bytes: u64,
}

impl Entry {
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
        let has_wide_atomics =
            flags.intersects(Flags::ATOMIC64_GROUPSHARED | Flags::ATOMIC64_TYPED);
        let rules = [
            (flags.contains(Flags::LOW_PRECISION_PRESENT | Flags::NATIVE_LOW_PRECISION), 2),
            (validator >= 8 && has_wide_atomics, 6),
            (validator >= 8 && entry.is_some() && flags.contains(Flags::USES_DERIVATIVES), 6),
            (validator >= 8 && wave_size.is_some(), 6),
            (validator >= 8 && wave_size.is_some_and(|size| size.max != 0), 8),
        ];
        rules.iter().filter(|rule| rule.0).fold(self.model, |model, rule| model.max(rule.1))
    }
}
