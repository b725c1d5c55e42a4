//! Shader flags, which a module states, and the hardware features that a container asks for.

use bitflags::bitflags;

bitflags! {
    /// Numbered as in the module's metadata.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u64 {
        const DISABLE_OPTIMIZATIONS = 1 << 0;
        const DISABLE_MATH_REFACTORING = 1 << 1;
        const DOUBLES = 1 << 2;
        const FORCE_EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION_PRESENT = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const ARRAY_INDEX_BEFORE_RASTERIZER = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const LEVEL_9_COMPARISON = 1 << 14;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const CS4_RAW_AND_STRUCTURED = 1 << 17;
        const ROVS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const ATOMIC64_TYPED = 1 << 27;
        const ATOMIC64_GROUPSHARED = 1 << 28;
        const DERIVATIVES_IN_MESH = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const ATOMIC64_HEAP = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA = 1 << 35;
        const SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// This flag and the next belong to a function, never to a module.
        const USES_DERIVATIVES = 1 << 39;
        const REQUIRES_GROUP = 1 << 40;
    }

    /// Optional hardware features, numbered as in the SFI0 and RDAT parts. Those that follow from
    /// one flag are in `FEATURES`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const MINIMUM_PRECISION = 1 << 4;
        const NATIVE_16_BIT = 1 << 18;
        const USES_DERIVATIVES = 1 << 40;
        const REQUIRES_GROUP = 1 << 41;
        const _ = !0;
    }
}

impl Flags {
    /// The flags that a module chooses, and that nothing in its code or its options implies.
    pub const CHOSEN: Self = Self::DISABLE_MATH_REFACTORING
        .union(Self::FORCE_EARLY_DEPTH_STENCIL)
        .union(Self::LEVEL_9_COMPARISON);

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    pub fn for_module(self) -> Self {
        self - Self::USES_DERIVATIVES - Self::REQUIRES_GROUP
    }

    pub fn features(self) -> Features {
        let required = FEATURES.iter().filter(|(_, flag, _)| self.intersects(*flag));
        let mut features =
            Features::from_bits_retain(required.fold(0, |all, (bit, ..)| all | 1 << bit));
        if self.contains(Self::LOW_PRECISION_PRESENT) {
            let is_native = self.contains(Self::NATIVE_LOW_PRECISION);
            features |=
                if is_native { Features::NATIVE_16_BIT } else { Features::MINIMUM_PRECISION };
        }
        features.set(Features::USES_DERIVATIVES, self.contains(Self::USES_DERIVATIVES));
        features.set(Features::REQUIRES_GROUP, self.contains(Self::REQUIRES_GROUP));
        features
    }

    /// Names the flags that are no hardware feature.
    pub fn module_only_names(self) -> impl Iterator<Item = &'static str> {
        MODULE_ONLY.iter().filter(move |(flag, _)| self.contains(*flag)).map(|&(_, name)| name)
    }
}

impl Features {
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        FEATURES.iter().filter(move |(bit, ..)| self.bits() >> bit & 1 != 0).map(|&(.., name)| name)
    }
}

/// The feature's bit, the flag that asks for it, and the name that FileCheck tests match.
const FEATURES: &[(u32, Flags, &str)] = &[
    (0, Flags::DOUBLES, "Double-precision floating point"),
    (1, Flags::CS4_RAW_AND_STRUCTURED, "CS4 raw and structured buffers"),
    (2, Flags::UAVS_AT_EVERY_STAGE, "UAVs at every shader stage"),
    (3, Flags::MANY_UAVS, "64 UAV slots"),
    (4, Flags::empty(), "Minimum-precision data types"),
    (5, Flags::DOUBLE_EXTENSIONS, "Double-precision extensions for 11.1"),
    (6, Flags::MSAD, "Shader extensions for 11.1"),
    (7, Flags::LEVEL_9_COMPARISON, "Comparison filtering for feature level 9"),
    (8, Flags::TILED_RESOURCES, "Tiled resources"),
    (9, Flags::STENCIL_REF, "PS Output Stencil Ref"),
    (10, Flags::INNER_COVERAGE, "PS Inner Coverage"),
    (11, Flags::TYPED_UAV_LOAD_FORMATS, "Typed UAV Load Additional Formats"),
    (12, Flags::ROVS, "Raster Ordered UAVs"),
    (
        13,
        Flags::ARRAY_INDEX_BEFORE_RASTERIZER,
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    ),
    (14, Flags::WAVE_OPS, "Wave level operations"),
    (15, Flags::INT64, "64-Bit integer"),
    (16, Flags::VIEW_ID, "View Instancing"),
    (17, Flags::BARYCENTRICS, "Barycentrics"),
    (18, Flags::empty(), "Native low-precision data types"),
    (19, Flags::SHADING_RATE, "Shading Rate"),
    (20, Flags::RAYTRACING_1_1, "Raytracing tier 1.1 features"),
    (21, Flags::SAMPLER_FEEDBACK, "Sampler feedback"),
    (22, Flags::ATOMIC64_TYPED, "64-bit Atomics on Typed Resources"),
    (23, Flags::ATOMIC64_GROUPSHARED, "64-bit Atomics on Group Shared"),
    (24, Flags::DERIVATIVES_IN_MESH, "Derivatives in mesh and amplification shaders"),
    (25, Flags::RESOURCE_HEAP, "Resource descriptor heap indexing"),
    (26, Flags::SAMPLER_HEAP, "Sampler descriptor heap indexing"),
    (28, Flags::ATOMIC64_HEAP, "64-bit Atomics on Heap Resources"),
    (29, Flags::ADVANCED_TEXTURE_OPS, "Advanced Texture Ops"),
    (30, Flags::WRITABLE_MSAA, "Writeable MSAA Textures"),
    (31, Flags::SAMPLE_CMP_GRADIENT_OR_BIAS, "SampleCmp with gradient or bias"),
    (32, Flags::EXTENDED_COMMAND_INFO, "Extended command information"),
];

const MODULE_ONLY: &[(Flags, &str)] = &[
    (Flags::DISABLE_OPTIMIZATIONS, "Disable shader optimizations"),
    (Flags::RAW_AND_STRUCTURED_BUFFERS, "Raw and structured buffers"),
    (Flags::LOW_PRECISION_PRESENT, "Low-precision data types present"),
    (Flags::ALL_RESOURCES_BOUND, "All resources bound for the duration of shader execution"),
    (Flags::NATIVE_LOW_PRECISION, "Enable native low-precision data types"),
    (Flags::RESOURCES_DO_NOT_ALIAS, "Any UAV may not alias any other UAV"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_precision_is_one_of_two_features() {
        assert_eq!(Flags::LOW_PRECISION_PRESENT.features().bits(), 0x10);
        assert_eq!(
            (Flags::LOW_PRECISION_PRESENT | Flags::NATIVE_LOW_PRECISION).features().bits(),
            0x40000
        );
        assert_eq!(Flags::NATIVE_LOW_PRECISION.features().bits(), 0);
    }

    #[test]
    fn features_are_renumbered() {
        let flags = Flags::DOUBLES | Flags::TILED_RESOURCES | Flags::RAW_AND_STRUCTURED_BUFFERS;
        assert_eq!(flags.features().bits(), 0x101);
    }
}
