//! `!dx.rootsignatures`, in the form that clang writes.

use std::ffi::CStr;

use dxil::root_signature::{
    Parameter, ParameterKind, Range, RootSignature, StaticSampler, check_overlaps, check_table,
};
use dxil::{Binding, Class};

use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Editor, Function, Metadata, View};

pub const LIST: &CStr = c"dx.rootsignatures";

const FORM: &str = "write a root signature as `!{ptr @main, !ELEMENTS, i32 VERSION}`";
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;
const DESCRIPTORS_VOLATILE: u32 = 1;
const DATA_VOLATILE: u32 = 2;
const DATA_STATIC: u32 = 8;
const DATA_FLAGS: u32 = 0xE;
const KEEP_BOUNDS_CHECKS: u32 = 0x10000;

/// Each root signature with its entry point.
pub fn read_all(view: View<'_>) -> Fallible<Vec<(Function<'_>, RootSignature)>> {
    let (mut all, mut seen) = (Vec::new(), crate::ir::Set::default());
    for node in view.named_metadata(LIST) {
        let [function, elements, version] = node.operands()[..] else {
            return Err(error!("Invalid format for Root Signature Definition").help(FORM));
        };
        // The function is null or poison once it has been removed as unused.
        if function == Metadata::NULL || function.as_value().is_some_and(|it| it.is_undefined()) {
            continue;
        }
        let is_not = |what| error!("First element of root signature is not a {what}").help(FORM);
        let function = function.as_value().ok_or_else(|| is_not("Value"))?;
        let function = function.as_function().ok_or_else(|| is_not("Function"))?;
        let root = read(elements, version).map_err(|error| error.within(function))?;
        if !seen.insert(function) {
            return Err(error!("a function cannot have two root signatures").within(function));
        }
        all.push((function, root));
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

fn element(node: Metadata<'_>) -> Fallible<(String, Fields<'_>)> {
    let help = "an element is a node that begins with its name, such as `!{!\"RootFlags\", i32 1}`";
    let fields =
        node.as_node().ok_or_else(|| error!("Missing Root Element Metadata Node.").help(help));
    let mut fields = fields?.into_iter();
    let name = fields.next().and_then(Metadata::as_string);
    let name = name.ok_or_else(|| error!("Invalid format for Root Element").help(help))?;
    Ok((String::from_utf8_lossy(&name).into_owned(), Fields(fields)))
}

fn class_named(name: &str) -> Option<Class> {
    Class::ALL.into_iter().find(|class| class.name() == name)
}

fn read<'a>(elements: Metadata<'a>, version: Metadata<'a>) -> Fallible<RootSignature> {
    let version = Fields(vec![version].into_iter()).word("Version", |v| (1..=3).contains(&v))?;
    let mut root = RootSignature { version, flags: 0, parameters: vec![], samplers: vec![] };
    if elements == Metadata::NULL {
        return Err(error!("Root Element mdnode is null.").help(FORM));
    }
    let (elements, mut tables) = (elements.as_node(), 0);
    for node in elements.ok_or_else(|| error!("Root Element is not a metadata node.").help(FORM))? {
        let (name, mut fields) = element(node)?;
        match name.as_str() {
            "RootFlags" => root.flags |= fields.word("RootFlags", |flags| flags <= 0xFFF)?,
            "StaticSampler" => root.samplers.push(read_sampler(fields, version)?),
            _ => {
                let parameter = read_parameter(&name, fields, version)?;
                if let ParameterKind::Table(ranges) = &parameter.kind {
                    check_table(ranges, tables).map_err(Diagnostic::error)?;
                    tables += 1;
                }
                root.parameters.push(parameter);
            }
        }
    }
    check_overlaps(&root).map_err(Diagnostic::error)?;
    Ok(root)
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
        ParameterKind::Table(
            fields.0.map(|node| read_range(node, version)).collect::<Fallible<_>>()?,
        )
    };
    Ok(Parameter { visibility, kind })
}

fn read_range(node: Metadata<'_>, version: u32) -> Fallible<Range> {
    let (name, mut fields) = element(node)?;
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

pub fn write<'a>(b: &Editor<'a>, function: Function<'a>, root: &RootSignature) {
    let node = |name: &str, words: &[u32], rest: &[Metadata<'a>]| {
        let words = words.iter().map(|&word| b.metadata_word(word));
        let operands =
            [b.metadata_string(name)].into_iter().chain(words).chain(rest.iter().copied());
        b.metadata_node(&operands.collect::<Vec<_>>())
    };
    let range = |&Range { binding, offset, flags }: &Range| {
        node(
            binding.class.name(),
            &[binding.count, binding.lower, binding.space, offset, flags],
            &[],
        )
    };
    let parameter = |&Parameter { visibility, ref kind }: &Parameter| match *kind {
        ParameterKind::Constants { binding, words } => {
            node("RootConstants", &[visibility, binding.lower, binding.space, words], &[])
        }
        ParameterKind::Descriptor { binding, flags } => node(
            &format!("Root{}", binding.class.name()),
            &[visibility, binding.lower, binding.space, flags],
            &[],
        ),
        ParameterKind::Table(ref ranges) => {
            node("DescriptorTable", &[visibility], &ranges.iter().map(range).collect::<Vec<_>>())
        }
    };
    let sampler = |it: &StaticSampler| {
        const FLOATS: [usize; 3] = [4, 8, 9];
        let words = it.state.into_iter().chain([
            it.binding.lower,
            it.binding.space,
            it.visibility,
            it.flags,
        ]);
        let field = |(index, word): (usize, u32)| {
            let ty = if FLOATS.contains(&index) { b.float() } else { b.i32() };
            ty.number_with_bits(word.into()).into()
        };
        node("StaticSampler", &[], &words.enumerate().map(field).collect::<Vec<_>>())
    };
    let elements = [node("RootFlags", &[root.flags], &[])].into_iter();
    let elements = elements
        .chain(root.parameters.iter().map(parameter))
        .chain(root.samplers.iter().map(sampler));
    let elements = b.metadata_node(&elements.collect::<Vec<_>>());
    b.set_named_metadata(
        LIST,
        &[b.metadata_node(&[(*function).into(), elements, b.metadata_word(root.version)])],
    );
}
