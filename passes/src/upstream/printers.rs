//! Text about a module, in the forms that people's FileCheck tests match.

use std::io::Write;

use dxil::container::{ROOT_SIGNATURE_HEADER_SIZE, samplers_offset};
use dxil::root_signature::ParameterKind;
use dxil::signature::Side;
use dxil::{Binding, Flags};

use crate::context::metadata::Described;
use crate::context::semantics::{self, Interface};
use crate::context::{Context, root_signature};
use crate::diagnostic::{Fallible, Outcome};
use crate::emit::resource_table;
use crate::ir::{Module, View};
use crate::lower::usage::{Order, Usage};
use crate::lower::{self, usage};

/// As `eprintln!`, but a reader that has left is no error.
macro_rules! say {
    ($($format:tt)*) => {{ _ = writeln!(std::io::stderr(), $($format)*); }};
}

pub fn print_resources(module: &mut Module, cx: &Context) -> Outcome {
    let mut copy = module.duplicate()?;
    lower::declare_resources(&mut copy)?;
    let program =
        copy.inspect(|view| Described::of_resources(view, cx.target(view)?).map(|it| it.program))?;
    say!("{}", resource_table(&program).trim_end());
    Ok(())
}

pub fn print_flags(module: &mut Module, cx: &Context) -> Outcome {
    let lines = lower::lowered_copy(module, cx)?.inspect(|view| flag_lines(view, cx))?;
    lines.iter().for_each(|line| say!("{}", format!("; {line}").trim_end()));
    Ok(())
}

fn flag_lines(view: View<'_>, cx: &Context) -> Fallible<Vec<String>> {
    let target = cx.target(view)?;
    let described = lower::metadata::describe(view, target)?;
    let Usage { flags, functions, .. } = usage::analyze(view, target, &described, Order::AsRead);
    let mut lines = vec!["Combined Shader Flags for Module".to_owned()];
    lines.extend([format!("Shader Flags Value: {:#010x}", flags.bits()), String::new()]);
    if !flags.is_empty() {
        let indented = |name| format!("      {name}");
        lines.push("Note: shader requires additional functionality:".into());
        lines.extend(flags.features().names().map(indented));
        lines.push("Note: extra DXIL module flags:".into());
        lines.extend(flags.module_only_names().map(indented).chain([String::new()]));
    }
    lines.push("Shader Flags for Module Functions".into());
    // LLVM repeats for each function what the module's UAVs need.
    let of_uavs = flags & (Flags::UAVS_AT_EVERY_STAGE | Flags::MANY_UAVS);
    for (function, usage) in &functions {
        // The validator counts this flag for the module alone, and LLVM for each user too.
        let is_raw =
            |&position: &usize| described.program.resources[position].kind.is_raw_or_structured();
        let raw = Flags::RAW_AND_STRUCTURED_BUFFERS.when(usage.resources.iter().any(is_raw));
        lines.push(format!(
            "Function {} : {:#010x}",
            function.name(),
            (usage.flags.for_module() | raw | of_uavs).bits()
        ));
        lines.push(String::new());
    }
    Ok(lines)
}

pub fn print_signatures(module: &mut Module, cx: &Context) -> Outcome {
    let lines = lower::lowered_copy(module, cx)?.inspect(|view| signature_lines(view, cx))?;
    lines.iter().for_each(|line| say!("{line}"));
    Ok(())
}

fn signature_lines(view: View<'_>, cx: &Context) -> Fallible<Vec<String>> {
    let mut lines = Vec::new();
    let listed = semantics::Listed::new(view);
    for function in view.definitions() {
        let Some(Interface { mut entry, .. }) =
            semantics::read(&listed, cx.target(view)?, function)?
        else {
            continue;
        };
        lower::interface::mark_in(&mut entry, [function]);
        lines.push(format!("Semantic signatures for '{}':", function.name()));
        for (side, title) in [(Side::Input, "Inputs"), (Side::Output, "Outputs")] {
            let elements = &entry.signatures[side];
            lines.push(format!(
                "  {title}: {} elements, {} vectors",
                elements.len(),
                entry.signatures.rows(side, 0)
            ));
            for (id, it) in elements.iter().enumerate() {
                let (name, (row, column)) = (
                    it.name.escape_ascii(),
                    it.start.map_or((-1, -1), |at| (at.0 as i32, at.1 as i32)),
                );
                // LLVM's masks count from the row's first column, and DXIL's from the element's.
                let [used, indexed] = [it.used << column.max(0), it.indexed];
                lines.push(format!("    {id}: {name} rows={} cols={} at {row}:{column} usage={used} dynamic={indexed}", it.rows(), it.columns));
            }
        }
    }
    Ok(lines)
}

pub fn print_root_signatures(module: &mut Module) -> Outcome {
    let roots = module.inspect(|view| {
        let all = root_signature::read_all(view)?;
        Fallible::Ok(
            all.into_iter().map(|(function, root)| (function.name(), root)).collect::<Vec<_>>(),
        )
    })?;
    say!("Root Signature Definitions");
    for (name, root) in roots {
        say!("Definition for '{name}':");
        say!("Flags: {:#08x}\nVersion: {}", root.flags, root.version);
        say!("RootParametersOffset: {}", ROOT_SIGNATURE_HEADER_SIZE);
        say!("NumParameters: {}", root.parameters.len());
        for parameter in &root.parameters {
            print_parameter(&parameter.kind, parameter.visibility, root.version);
        }
        say!("NumStaticSamplers: {}", root.samplers.len());
        say!("StaticSamplersOffset: {}", samplers_offset(&root));
    }
    Ok(())
}

fn print_parameter(kind: &ParameterKind, visibility: u32, version: u32) {
    let stages = ["All", "Vertex", "Hull", "Domain", "Geometry", "Pixel", "Amplification", "Mesh"];
    let head = |name: &str| {
        say!("- Parameter Type: {name}\n  Shader Visibility: {}", stages[visibility as usize]);
    };
    let register =
        |at: Binding| say!("  Register Space: {}\n  Shader Register: {}", at.space, at.lower);
    let print_flags =
        |indent: &str, flags: u32| (version > 1).then(|| say!("{indent}Flags: {flags}"));
    match *kind {
        ParameterKind::Constants { binding, words } => {
            head("Constants32Bit");
            register(binding);
            say!("  Num 32 Bit Values: {words}");
        }
        ParameterKind::Descriptor { binding, flags } => {
            head(binding.class.name());
            register(binding);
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
