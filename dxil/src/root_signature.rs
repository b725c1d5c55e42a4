//! Root signatures, and the rules that they keep by themselves and against a shader's bindings.
//! Where LLVM has a message for a rule, ours has the same words, since people's tests match them.

use crate::{Binding, Class, Kind, Resource, ResourceFlags, Stage};

const LOCAL_ROOT_SIGNATURE: u32 = 0x80;
const VISIBLE_TO_ALL: u32 = 0;

#[derive(Clone, Debug)]
pub struct RootSignature {
    /// 1, 2 or 3, for versions 1.0, 1.1 and 1.2.
    pub version: u32,
    pub flags: u32,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub visibility: u32,
    pub kind: ParameterKind,
}

#[derive(Clone, Debug)]
pub enum ParameterKind {
    Table(Vec<Range>),
    Constants { binding: Binding, words: u32 },
    Descriptor { binding: Binding, flags: u32 },
}

#[derive(Clone, Debug)]
pub struct Range {
    pub binding: Binding,
    /// The position in the table, or [`Range::APPEND`].
    pub offset: u32,
    pub flags: u32,
}

impl Range {
    pub const APPEND: u32 = u32::MAX;
}

#[derive(Clone, Debug)]
pub struct StaticSampler {
    /// The words from the filter to the highest level of detail, floats as their bits.
    pub state: [u32; 10],
    pub binding: Binding,
    pub visibility: u32,
    pub flags: u32,
}

impl RootSignature {
    /// The version to write. Version 1.2 adds only the samplers' flags, and the validator does not know it.
    pub fn oldest_version(&self) -> u32 {
        if self.samplers.iter().all(|sampler| sampler.flags == 0) {
            self.version.min(2)
        } else {
            self.version
        }
    }
}

/// `location` counts the tables before this one.
pub fn check_table(ranges: &[Range], location: usize) -> Result<(), String> {
    let mut classes = ranges.iter().map(|range| range.binding.class);
    let has_sampler = classes.clone().any(|class| class == Class::Sampler);
    if let Some(other) = classes.find(|&class| has_sampler && class != Class::Sampler) {
        return Err(format!(
            "Samplers cannot be mixed with other resource types in a descriptor table, {}(location={location})",
            other.name()
        ));
    }
    let mut next = Some(0);
    for &Range { binding, offset, .. } in ranges {
        let registers = format!(
            "{}(register={}, space={})",
            binding.class.name(),
            binding.lower,
            binding.space
        );
        let start = if offset == Range::APPEND { next } else { Some(offset) };
        let start = start.ok_or_else(|| {
            format!("Range {registers} cannot be appended after an unbounded range")
        })?;
        let is_bounded = binding.count != Binding::UNBOUNDED;
        let overflows = |first: u32| is_bounded && first.checked_add(binding.count - 1).is_none();
        if overflows(binding.lower) {
            return Err(format!("Overflow for descriptor range: {registers}"));
        }
        if overflows(start) {
            return Err(format!("Offset overflow for descriptor range: {registers}."));
        }
        next = start.checked_add(binding.count).filter(|_| is_bounded);
    }
    Ok(())
}

/// Every range of registers, with its visibility and whether it is a root descriptor.
fn bindings(root: &RootSignature) -> Vec<(Binding, u32, bool)> {
    let mut all: Vec<_> = root.samplers.iter().map(|s| (s.binding, s.visibility, false)).collect();
    for &Parameter { visibility, ref kind } in &root.parameters {
        match *kind {
            ParameterKind::Table(ref ranges) => {
                all.extend(ranges.iter().map(|r| (r.binding, visibility, false)))
            }
            ParameterKind::Constants { binding, .. } => all.push((binding, visibility, false)),
            ParameterKind::Descriptor { binding, .. } => all.push((binding, visibility, true)),
        }
    }
    all
}

pub fn check_overlaps(root: &RootSignature) -> Result<(), String> {
    let mut all = bindings(root);
    all.sort();
    for (index, &(first, seen_by, _)) in all.iter().enumerate() {
        let mut overlapping = all[index + 1..].iter().take_while(|other| first.overlaps(other.0));
        if let Some((second, ..)) =
            overlapping.find(|other| seen_by == other.1 || seen_by.min(other.1) == VISIBLE_TO_ALL)
        {
            let (class, space) = (first.class.name(), first.space);
            return Err(format!(
                "resource {class} (space={space}, registers=[{}, {}]) overlaps with resource {class} \
                 (space={space}, registers=[{}, {}])",
                first.lower,
                first.upper(),
                second.lower,
                second.upper()
            ));
        }
    }
    Ok(())
}

/// The visibility that names a stage, and the flag that denies it the root signature.
fn visibility_and_denial(stage: Stage) -> (u32, u32) {
    match stage {
        Stage::Vertex => (1, 0x2),
        Stage::Hull => (2, 0x4),
        Stage::Domain => (3, 0x8),
        Stage::Geometry => (4, 0x10),
        Stage::Pixel => (5, 0x20),
        Stage::Amplification => (6, 0x100),
        Stage::Mesh => (7, 0x200),
        _ => (VISIBLE_TO_ALL, 0),
    }
}

/// What a root signature lacks if a shader takes a resource of this class straight from its heap.
pub fn check_heap(root: &RootSignature, class: Class) -> Option<String> {
    let (flag, name) =
        if class == Class::Sampler { (0x800, "SAMPLER") } else { (0x400, "CBV_SRV_UAV") };
    (root.flags & flag == 0).then(|| format!("the shader indexes a descriptor heap, so its RootFlags need {name}_HEAP_DIRECTLY_INDEXED ({flag:#x})"))
}

/// The resources of a shader that its root signature does not serve.
pub fn check_bindings<'r>(
    root: &RootSignature,
    stage: Stage,
    resources: impl Iterator<Item = &'r Resource>,
) -> Vec<String> {
    let (mut provided, (own, denial)) = (bindings(root), visibility_and_denial(stage));
    provided.retain(|&(_, visibility, _)| visibility == VISIBLE_TO_ALL || visibility == own);
    let check = |resource: &Resource| {
        let needed = resource.binding;
        let covers = |range: Binding| {
            range.overlaps(needed) && range.lower <= needed.lower && needed.upper() <= range.upper()
        };
        let (class, Binding { lower, space, .. }) = (needed.class.name(), needed);
        let registers = format!("{class} register {lower} in space {space}");
        match provided.iter().find(|range| covers(range.0)) {
            None => Some(format!("{registers} does not have a binding in the Root Signature")),
            Some(_) if root.flags & denial != 0 => Some(format!(
                "Shader has root bindings but root signature uses a DENY flag to disallow root \
                 binding access to the shader stage. This {} shader uses {registers}.",
                stage.name()
            )),
            // A root descriptor is only an address, with no format and no counter.
            Some((.., true)) if !is_only_an_address(resource.kind) => Some(format!(
                "{class} at register {lower} and space {space} is bound to a texture or typed buffer. \
                 {class} root descriptors can only be Raw or Structured buffers. Put it in a descriptor table."
            )),
            Some((.., true)) if resource.flags.contains(ResourceFlags::COUNTER) => Some(format!(
                "{registers} is bound to a root descriptor, but has a counter; put it in a descriptor table"
            )),
            Some(_) => None,
        }
    };
    let is_local = root.flags & LOCAL_ROOT_SIGNATURE != 0;
    let local = is_local.then(|| {
        format!("a {} shader cannot have a local root signature; remove LOCAL_ROOT_SIGNATURE (0x80) from its RootFlags; that is for ray tracing", stage.name())
    });
    local.into_iter().chain(resources.filter_map(check)).collect()
}

fn is_only_an_address(kind: Kind) -> bool {
    kind.is_raw_or_structured() || matches!(kind, Kind::CBuffer | Kind::AccelerationStructure)
}
