//! Reads `!dx.rootsignatures`, and checks a root signature by itself and against the bindings.

use dxil_writer::container::root_signature::{
    Parameter, ParameterKind, Range, RootSignature, StaticSampler,
};
use dxil_writer::shader::{Binding, Class, Resource};

use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Function, Metadata, View};

const LOCAL_ROOT_SIGNATURE: u32 = 0x80;
const VISIBLE_TO_ALL: u32 = 0;
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;
const DESCRIPTORS_VOLATILE: u32 = 1;
const DATA_VOLATILE: u32 = 2;
const DATA_STATIC: u32 = 8;
const DATA_FLAGS: u32 = 0xE;
const KEEP_BOUNDS_CHECKS: u32 = 0x10000;

/// Each root signature with its entry point.
pub fn read_all(view: View<'_>) -> Fallible<Vec<(Function<'_>, RootSignature)>> {
    let mut all = Vec::new();
    for node in view.named_metadata(c"dx.rootsignatures") {
        let [function, elements, version] = node.operands()[..] else {
            return Err(error!("Invalid format for Root Signature Definition"));
        };
        // The function is null or poison once it has been removed as unused.
        if function == Metadata::NULL || function.as_value().is_some_and(|it| it.is_undefined()) {
            continue;
        }
        let function = function.as_value().and_then(|value| value.as_function());
        let function = function.ok_or_else(|| {
            error!("a root signature must begin with the function that it belongs to")
                .help("write it as `!{ptr @main, !ELEMENTS, i32 VERSION}`")
        })?;
        if all.iter().any(|(other, _)| *other == function) {
            return Err(error!("a function cannot have two root signatures").within(function));
        }
        all.push((function, read(elements, version).map_err(|error| error.within(function))?));
    }
    Ok(all)
}

/// The operands of one element, read in turn.
struct Fields<'a>(std::vec::IntoIter<Metadata<'a>>);

impl Fields<'_> {
    fn word(&mut self, name: &str, is_valid: impl Fn(u32) -> bool) -> Fallible<u32> {
        match self.0.next().and_then(Metadata::as_u32) {
            Some(value) if is_valid(value) => Ok(value),
            Some(value) => Err(error!("Invalid value for {name}: {value}")),
            None => Err(error!("Invalid value for {name}: an integer is missing")),
        }
    }

    fn float(&mut self, name: &str, is_valid: impl Fn(f64) -> bool) -> Fallible<u32> {
        match self.0.next().and_then(|field| field.as_value()?.as_float()) {
            Some(value) if is_valid(value) => Ok((value as f32).to_bits()),
            Some(value) => Err(error!("Invalid value for {name}: {value}")),
            None => Err(error!("Invalid value for {name}: a float is missing")),
        }
    }

    fn visibility(&mut self) -> Fallible<u32> {
        self.word("ShaderVisibility", |visibility| visibility <= 7)
    }

    fn binding(&mut self, class: Class, count: u32) -> Fallible<Binding> {
        let lower = self.word("ShaderRegister", |register| register != u32::MAX)?;
        let space = self.word("RegisterSpace", |space| space < FIRST_RESERVED_SPACE)?;
        Ok(Binding { class, space, lower, count })
    }
}

fn element(node: Metadata<'_>) -> (String, Fields<'_>) {
    let mut fields = node.operands().into_iter();
    let name = fields.next().and_then(Metadata::as_string).unwrap_or_default();
    (String::from_utf8_lossy(&name).into_owned(), Fields(fields))
}

fn class_named(name: &str) -> Option<Class> {
    Class::ALL.into_iter().find(|class| class.name() == name)
}

fn read<'a>(elements: Metadata<'a>, version: Metadata<'a>) -> Fallible<RootSignature> {
    let version = Fields(vec![version].into_iter()).word("Version", |v| (1..=3).contains(&v))?;
    let mut signature = RootSignature { version, flags: 0, parameters: vec![], samplers: vec![] };
    for node in elements.operands() {
        let (name, mut fields) = element(node);
        match name.as_str() {
            "RootFlags" => signature.flags |= fields.word("RootFlags", |flags| flags <= 0xFFF)?,
            "StaticSampler" => signature.samplers.push(read_sampler(fields, version)?),
            _ => signature.parameters.push(read_parameter(&name, fields, version)?),
        }
    }
    check_overlaps(&signature)?;
    Ok(signature)
}

fn read_parameter(name: &str, mut fields: Fields<'_>, version: u32) -> Fallible<Parameter> {
    let descriptor =
        name.strip_prefix("Root").and_then(class_named).filter(|&c| c != Class::Sampler);
    if descriptor.is_none() && !["RootConstants", "DescriptorTable"].contains(&name) {
        return Err(error!("Invalid Root Signature Element: {name}"));
    }
    let visibility = fields.visibility()?;
    let kind = if let Some(class) = descriptor {
        let binding = fields.binding(class, 1)?;
        let is_valid = |flags: u32| match version {
            1 => flags & !DATA_VOLATILE == 0,
            _ => flags & !DATA_FLAGS == 0 && flags.count_ones() <= 1,
        };
        ParameterKind::Descriptor { binding, flags: fields.word("RootDescriptorFlag", is_valid)? }
    } else if name == "RootConstants" {
        let binding = fields.binding(Class::CBuffer, 1)?;
        ParameterKind::Constants { binding, words: fields.word("Num32BitValues", |_| true)? }
    } else {
        let ranges =
            fields.0.map(|node| read_range(node, version)).collect::<Fallible<Vec<_>>>()?;
        check_table(&ranges)?;
        ParameterKind::Table(ranges)
    };
    Ok(Parameter { visibility, kind })
}

fn read_range(node: Metadata<'_>, version: u32) -> Fallible<Range> {
    let (name, mut fields) = element(node);
    let class =
        class_named(&name).ok_or_else(|| error!("Invalid Descriptor Range type: {name}"))?;
    let count = fields.word("NumDescriptors", |count| count > 0)?;
    let binding = fields.binding(class, count)?;
    let offset = fields.word("OffsetInDescriptorsFromTableStart", |_| true)?;
    let is_valid = |flags: u32| {
        let data = if class == Class::Sampler { 0 } else { DATA_FLAGS };
        let allowed = match version {
            1 => DESCRIPTORS_VOLATILE | data & DATA_VOLATILE,
            _ if flags & DESCRIPTORS_VOLATILE != 0 => DESCRIPTORS_VOLATILE | data & !DATA_STATIC,
            _ => KEEP_BOUNDS_CHECKS | data,
        };
        flags & !allowed == 0 && (flags & DATA_FLAGS).count_ones() <= 1
    };
    Ok(Range { binding, offset, flags: fields.word("DescriptorFlag", is_valid)? })
}

fn check_table(ranges: &[Range]) -> Fallible {
    let samplers = ranges.iter().filter(|range| range.binding.class == Class::Sampler).count();
    if samplers != 0 && samplers != ranges.len() {
        return Err(error!(
            "Samplers cannot be mixed with other resource types in a descriptor table"
        ));
    }
    let mut next = Some(0);
    for &Range { binding, offset, .. } in ranges {
        let place = format!(
            "{}(register={}, space={})",
            binding.class.name(),
            binding.lower,
            binding.space
        );
        let start = if offset == Range::APPEND { next } else { Some(offset) };
        let start = start
            .ok_or_else(|| error!("Range {place} cannot be appended after an unbounded range"))?;
        let is_bounded = binding.count != Binding::UNBOUNDED;
        if is_bounded && binding.lower.max(start).checked_add(binding.count - 1).is_none() {
            return Err(error!("Overflow for descriptor range {place}"));
        }
        next = start.checked_add(binding.count).filter(|_| is_bounded);
    }
    Ok(())
}

fn read_sampler(mut fields: Fields<'_>, version: u32) -> Fallible<StaticSampler> {
    // Bits 7 and 8 choose the reduction; the rest, how each of three axes is filtered.
    let is_filter = |filter: u32| filter & !0x195 == 0 || matches!(filter & !0x180, 0x54 | 0x55);
    let is_address_mode = |mode| (1..=5).contains(&mode);
    let state = [
        fields.word("Filter", is_filter)?,
        fields.word("AddressU", is_address_mode)?,
        fields.word("AddressV", is_address_mode)?,
        fields.word("AddressW", is_address_mode)?,
        fields.float("MipLODBias", |bias| (-16.0..=15.99).contains(&bias))?,
        fields.word("MaxAnisotropy", |anisotropy| anisotropy <= 16)?,
        fields.word("ComparisonFunc", |function| (1..=8).contains(&function))?,
        fields.word("BorderColor", |color| color <= 4)?,
        fields.float("MinLOD", |level| !level.is_nan())?,
        fields.float("MaxLOD", |level| !level.is_nan())?,
    ];
    let (binding, visibility) = (fields.binding(Class::Sampler, 1)?, fields.visibility()?);
    let flags = match fields.0.len() {
        0 => 0,
        _ => {
            fields.word("Static Sampler Flag", |flags| flags <= if version >= 3 { 3 } else { 0 })?
        }
    };
    Ok(StaticSampler { state, binding, visibility, flags })
}

/// Every range of registers, with its visibility and whether it is a root descriptor.
fn bindings(signature: &RootSignature) -> Vec<(Binding, u32, bool)> {
    let mut all: Vec<_> =
        signature.samplers.iter().map(|s| (s.binding, s.visibility, false)).collect();
    for &Parameter { visibility, ref kind } in &signature.parameters {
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

fn check_overlaps(signature: &RootSignature) -> Fallible {
    let mut all = bindings(signature);
    all.sort();
    for (index, &(first, seen_by, _)) in all.iter().enumerate() {
        let mut overlapping = all[index + 1..].iter().take_while(|other| first.overlaps(other.0));
        if let Some((second, ..)) =
            overlapping.find(|other| seen_by == other.1 || seen_by.min(other.1) == VISIBLE_TO_ALL)
        {
            let (class, space) = (first.class.name(), first.space);
            return Err(error!(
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

/// The resources of a compute shader that its root signature does not serve.
pub fn check_bindings<'r>(
    signature: &RootSignature,
    resources: impl Iterator<Item = &'r Resource>,
) -> Vec<Diagnostic> {
    let mut provided = bindings(signature);
    provided.retain(|&(_, visibility, _)| visibility == VISIBLE_TO_ALL);
    let check = |resource: &Resource| {
        let needed = resource.binding;
        let covers = |range: Binding| {
            range.overlaps(needed) && range.lower <= needed.lower && needed.upper() <= range.upper()
        };
        let class = if needed.class == Class::CBuffer { "CBuffer" } else { needed.class.name() };
        let place = format!("{class} register {} in space {}", needed.lower, needed.space);
        match provided.iter().find(|range| covers(range.0)) {
            None => Some(error!("{place} does not have a binding in the Root Signature")),
            Some((.., true)) if resource.kind.is_typed() || resource.has_counter => Some(
                error!("{place} is bound to a root descriptor, but is typed or has a counter")
                    .help("put it in a descriptor table"),
            ),
            Some(_) => None,
        }
    };
    let is_local = signature.flags & LOCAL_ROOT_SIGNATURE != 0;
    let local = is_local.then(|| {
        error!("a compute shader cannot have a local root signature")
            .help("remove LOCAL_ROOT_SIGNATURE (0x80) from its RootFlags; that is for ray tracing")
    });
    local.into_iter().chain(resources.filter_map(check)).collect()
}
