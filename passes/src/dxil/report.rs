//! Text about a module, in the forms that people's FileCheck tests match.

use std::io::Write;

use dxil_writer::container::root_signature::{ParameterKind, RootSignature};
use dxil_writer::flags::{Flags, feature_names};
use dxil_writer::shader::{Binding, Class, Kind};

use super::metadata::{self, Declared};
use super::{flags, root_signature};
use crate::diagnostic::{Diagnostics, Outcome};
use crate::ir::{Module, View};
use crate::lower;
use crate::target::Target;

/// As `eprintln!`, but a reader that has left is no error.
macro_rules! say {
    ($($format:tt)*) => {{ _ = writeln!(std::io::stderr(), $($format)*); }};
}

pub fn print_resources(module: &mut Module<'_>) -> Outcome {
    let mut copy = module.duplicate();
    lower::declare_resources(&mut copy)?;
    say!("{}", resource_table(copy.view())?.trim_end());
    Ok(())
}

pub fn resource_table(view: View<'_>) -> Result<String, Diagnostics> {
    let row = |[name, class, format, shape, id, bind, count]: [&str; 7]| {
        format!("; {name:<30} {class:>10} {format:>7} {shape:>11} {id:>7} {bind:>14} {count:>9}\n")
    };
    let mut table = ";\n; Resource Bindings:\n;\n".to_owned();
    table += &row(["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"]);
    table += &row([30, 10, 7, 11, 7, 14, 9]
        .map(|width| "-".repeat(width))
        .each_ref()
        .map(String::as_str));
    for resource in metadata::read_resources(view)? {
        table += &row(cells(&resource).each_ref().map(String::as_str));
    }
    Ok(table + ";\n")
}

fn cells(resource: &Declared<'_>) -> [String; 7] {
    let facts = &resource.facts;
    let Binding { class, space, lower, count } = facts.binding;
    let (class_name, prefix) =
        [("texture", "t"), ("UAV", "u"), ("cbuffer", "cb"), ("sampler", "s")][class as usize];
    let access = match class {
        Class::Uav if facts.has_counter => "r/w+cnt",
        Class::Uav => "r/w",
        _ => "r/o",
    };
    let components =
        ["invalid", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"];
    let component = *components.get(resource.component_type as usize).unwrap_or(&components[0]);
    let texture = facts.kind.name().trim_start_matches("Texture").to_lowercase();
    let (format, shape) = match facts.kind {
        Kind::STRUCTURED_BUFFER => ("struct", access),
        Kind::RAW_BUFFER => ("byte", access),
        Kind::TYPED_BUFFER => (component, "buf"),
        kind if kind.is_texture() => (component, texture.as_str()),
        _ => ("NA", "NA"),
    };
    [
        // A line break in a name would end the comment that holds the table.
        String::from_utf8_lossy(&facts.name).replace(char::is_control, "?"),
        class_name.into(),
        format.into(),
        shape.into(),
        format!("{}{}", prefix.to_uppercase(), facts.id),
        if space == 0 {
            format!("{prefix}{lower}")
        } else {
            format!("{prefix}{lower},space{space}")
        },
        if count == Binding::UNBOUNDED { "unbounded".into() } else { count.to_string() },
    ]
}

pub fn print_flags(module: &mut Module<'_>) -> Outcome {
    let lowered = lower::lowered_copy(module)?;
    let view = lowered.view();
    let resources = metadata::read_resources(view)?;
    let usage = flags::analyze(view, Target::of(view)?, &resources);
    let mut lines = vec!["Combined Shader Flags for Module".to_owned()];
    lines.extend([format!("Shader Flags Value: {:#010x}", usage.module.0), String::new()]);
    if usage.module.0 != 0 {
        let indented = |name| format!("      {name}");
        lines.push("Note: shader requires additional functionality:".into());
        lines.extend(feature_names(usage.module.features()).map(indented));
        lines.push("Note: extra DXIL module flags:".into());
        lines.extend(usage.module.module_only_names().map(indented).chain([String::new()]));
    }
    lines.push("Shader Flags for Module Functions".into());
    for (function, needs) in &usage.functions {
        // The validator counts this flag for the module alone, and LLVM for each user too.
        let is_raw = |&position: &usize| resources[position].facts.kind.is_raw_or_structured();
        let raw = Flags::RAW_AND_STRUCTURED_BUFFERS.when(needs.resources.iter().any(is_raw));
        let flags = needs.flags.for_module() | raw;
        lines.push(format!("Function {} : {:#010x}", function.name(), flags.0));
        lines.push(String::new());
    }
    lines.iter().for_each(|line| say!("{}", format!("; {line}").trim_end()));
    Ok(())
}

pub fn print_root_signatures(module: &mut Module<'_>) -> Outcome {
    let signatures = root_signature::read_all(module.view())?;
    say!("Root Signature Definitions");
    for (function, signature) in signatures {
        say!("Definition for '{}':", function.name());
        say!("Flags: {:#08x}\nVersion: {}", signature.flags, signature.version);
        say!("RootParametersOffset: {}", RootSignature::HEADER_SIZE);
        say!("NumParameters: {}", signature.parameters.len());
        for parameter in &signature.parameters {
            print_parameter(&parameter.kind, parameter.visibility, signature.version);
        }
        say!("NumStaticSamplers: {}", signature.samplers.len());
        say!("StaticSamplersOffset: {}", signature.samplers_offset());
    }
    Ok(())
}

fn print_parameter(kind: &ParameterKind, visibility: u32, version: u32) {
    let stages = ["All", "Vertex", "Hull", "Domain", "Geometry", "Pixel", "Amplification", "Mesh"];
    let head = |name: &str| {
        say!("- Parameter Type: {name}\n  Shader Visibility: {}", stages[visibility as usize]);
    };
    let place =
        |at: Binding| say!("  Register Space: {}\n  Shader Register: {}", at.space, at.lower);
    let print_flags =
        |indent: &str, flags: u32| (version > 1).then(|| say!("{indent}Flags: {flags}"));
    match *kind {
        ParameterKind::Constants { binding, words } => {
            head("Constants32Bit");
            place(binding);
            say!("  Num 32 Bit Values: {words}");
        }
        ParameterKind::Descriptor { binding, flags } => {
            head(binding.class.name());
            place(binding);
            print_flags("  ", flags);
        }
        ParameterKind::Table(ref ranges) => {
            head("DescriptorTable");
            say!("  NumRanges: {}", ranges.len());
            for range in ranges {
                let Binding { class, space, lower, count } = range.binding;
                say!("  - Range Type: {}\n    Register Space: {space}", class.name());
                say!("    Base Shader Register: {lower}\n    Num Descriptors: {count}");
                say!("    Offset In Descriptors From Table Start: {}", range.offset);
                print_flags("    ", range.flags);
            }
        }
    }
}
