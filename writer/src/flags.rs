//! Shader flags, in the module's numbering and in the container's.

use std::ops::{BitOr, BitOrAssign};

/// Flags as the module's metadata numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u64);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const DISABLE_OPTIMIZATIONS: Self = Self(1);
    pub const DOUBLES: Self = Self(1 << 2);
    pub const RAW_AND_STRUCTURED_BUFFERS: Self = Self(1 << 4);
    pub const LOW_PRECISION_PRESENT: Self = Self(1 << 5);
    pub const DOUBLE_EXTENSIONS: Self = Self(1 << 6);
    pub const ALL_RESOURCES_BOUND: Self = Self(1 << 8);
    pub const TILED_RESOURCES: Self = Self(1 << 12);
    pub const TYPED_UAV_LOAD_FORMATS: Self = Self(1 << 13);
    pub const MANY_UAVS: Self = Self(1 << 15);
    pub const UAVS_AT_EVERY_STAGE: Self = Self(1 << 16);
    pub const ROVS: Self = Self(1 << 18);
    pub const WAVE_OPS: Self = Self(1 << 19);
    pub const INT64: Self = Self(1 << 20);
    pub const NATIVE_LOW_PRECISION: Self = Self(1 << 23);
    pub const ATOMIC64_TYPED: Self = Self(1 << 27);
    pub const ATOMIC64_GROUPSHARED: Self = Self(1 << 28);
    pub const ATOMIC64_HEAP: Self = Self(1 << 32);
    pub const RESOURCES_DO_NOT_ALIAS: Self = Self(1 << 33);
    /// This flag and the next belong to a function, never to a module.
    pub const USES_DERIVATIVES: Self = Self(1 << 39);
    pub const REQUIRES_GROUP: Self = Self(1 << 40);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn for_module(self) -> Self {
        Self(self.0 & !(Self::USES_DERIVATIVES | Self::REQUIRES_GROUP).0)
    }

    /// The optional hardware features, as the SFI0 and RDAT parts number them.
    pub fn features(self) -> u64 {
        let required =
            FEATURES.iter().filter(|(_, bit, _)| bit.is_some_and(|bit| self.is_set(bit)));
        let mut features = required.fold(0, |features, (bit, ..)| features | 1 << bit);
        if self.has(Self::LOW_PRECISION_PRESENT) {
            let native = self.has(Self::NATIVE_LOW_PRECISION);
            features |= 1 << if native { NATIVE_16_BIT_FEATURE } else { MINIMUM_PRECISION_FEATURE };
        }
        features
            | u64::from(self.has(Self::USES_DERIVATIVES)) << 40
            | u64::from(self.has(Self::REQUIRES_GROUP)) << 41
    }

    /// Names the flags that are no hardware feature.
    pub fn module_only_names(self) -> impl Iterator<Item = &'static str> {
        MODULE_ONLY.iter().filter(move |(bit, _)| self.is_set(*bit)).map(|&(_, name)| name)
    }

    fn is_set(self, bit: u32) -> bool {
        self.0 >> bit & 1 != 0
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub fn feature_names(features: u64) -> impl Iterator<Item = &'static str> {
    FEATURES.iter().filter(move |(bit, ..)| features >> bit & 1 != 0).map(|&(.., name)| name)
}

const MINIMUM_PRECISION_FEATURE: u32 = 4;
const NATIVE_16_BIT_FEATURE: u32 = 18;

/// The feature's bit, the module's bit, and the name that FileCheck tests match.
const FEATURES: &[(u32, Option<u32>, &str)] = &[
    (0, Some(2), "Double-precision floating point"),
    (1, Some(17), "CS4 raw and structured buffers"),
    (2, Some(16), "UAVs at every shader stage"),
    (3, Some(15), "64 UAV slots"),
    (MINIMUM_PRECISION_FEATURE, None, "Minimum-precision data types"),
    (5, Some(6), "Double-precision extensions for 11.1"),
    (6, Some(7), "Shader extensions for 11.1"),
    (7, Some(14), "Comparison filtering for feature level 9"),
    (8, Some(12), "Tiled resources"),
    (9, Some(11), "PS Output Stencil Ref"),
    (10, Some(10), "PS Inner Coverage"),
    (11, Some(13), "Typed UAV Load Additional Formats"),
    (12, Some(18), "Raster Ordered UAVs"),
    (13, Some(9), "Render target or viewport index before the rasterizer"),
    (14, Some(19), "Wave level operations"),
    (15, Some(20), "64-Bit integer"),
    (16, Some(21), "View Instancing"),
    (17, Some(22), "Barycentrics"),
    (NATIVE_16_BIT_FEATURE, None, "Native low-precision data types"),
    (19, Some(24), "Shading Rate"),
    (20, Some(25), "Raytracing tier 1.1 features"),
    (21, Some(26), "Sampler feedback"),
    (22, Some(27), "64-bit Atomics on Typed Resources"),
    (23, Some(28), "64-bit Atomics on Group Shared"),
    (24, Some(29), "Derivatives in mesh and amplification shaders"),
    (25, Some(30), "Resource descriptor heap indexing"),
    (26, Some(31), "Sampler descriptor heap indexing"),
    (28, Some(32), "64-bit Atomics on Heap Resources"),
    (29, Some(34), "Advanced Texture Ops"),
    (30, Some(35), "Writeable MSAA Textures"),
    (31, Some(37), "SampleCmp with gradient or bias"),
    (32, Some(38), "Extended command information"),
];

const MODULE_ONLY: &[(u32, &str)] = &[
    (0, "Disable shader optimizations"),
    (4, "Raw and structured buffers"),
    (5, "Low-precision data types present"),
    (8, "All resources bound for the duration of shader execution"),
    (23, "Enable native low-precision data types"),
    (33, "Any UAV may not alias any other UAV"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_precision_is_one_of_two_features() {
        assert_eq!(Flags::LOW_PRECISION_PRESENT.features(), 0x10);
        assert_eq!(
            (Flags::LOW_PRECISION_PRESENT | Flags::NATIVE_LOW_PRECISION).features(),
            0x40000
        );
        assert_eq!(Flags::NATIVE_LOW_PRECISION.features(), 0);
    }

    #[test]
    fn features_are_renumbered() {
        let flags = Flags::DOUBLES | Flags::TILED_RESOURCES | Flags::RAW_AND_STRUCTURED_BUFFERS;
        assert_eq!(flags.features(), 0x101);
    }
}
