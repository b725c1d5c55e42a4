//! Describes any compiler's container for people.

use zerocopy::FromBytes;

use super::bytes::Word;
use super::runtime_data::RuntimeData;
use super::{Container, ProgramHeader, pipeline_state};
use crate::{Class, Features, Kind, Stage};

/// Lists a container's parts, features and resources, and says whether it is signed.
pub fn describe(bytes: &[u8]) -> Result<String, String> {
    let lines = lines(&Container::read(bytes)?)
        .ok_or("the container is damaged: a part points past its end")?;
    Ok(lines.join("\n") + "\n")
}

fn lines(container: &Container<'_>) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    if let Some(program) = container.part(b"DXIL") {
        let version = ProgramHeader::read_from_prefix(program).ok()?.0.stage_and_model.get();
        let stage = Stage::from_number(version >> 16).map_or("unknown", Stage::profile);
        lines.push(format!("Profile: {stage}_{}_{}", version >> 4 & 15, version & 15));
    }
    let verdict = match container.is_signed() {
        true => "valid",
        false if !container.has_digest() => "none",
        false => "INVALID",
    };
    lines.extend([format!("Signature: {verdict}"), "Parts:".into()]);
    for (name, data) in &container.parts {
        lines.push(format!("  {} {:>8} bytes", name.escape_ascii(), data.len()));
    }
    if let Some(info) = container.part(b"SFI0") {
        let features = Features::from_bits_retain(u64::from_le_bytes(*info.first_chunk()?));
        lines.push(format!("Feature flags: {:#x}", features.bits()));
        lines.extend(features.names().map(|name| format!("  {name}")));
    }
    if let Some(state) = container.part(b"PSV0") {
        describe_pipeline_state(state, &mut lines)?;
    } else if let Some(data) = container.part(b"RDAT") {
        describe_runtime_data(&RuntimeData::read(data)?, &mut lines)?;
    }
    Some(lines)
}

fn describe_pipeline_state(part: &[u8], lines: &mut Vec<String>) -> Option<()> {
    let (info, resources) = pipeline_state::read(part)?;
    if let [x @ (1..), y, z] = info.threads.map(Word::get) {
        lines.push(format!("Threads: {x}, {y}, {z}"));
    }
    lines.push("Resources:".into());
    for record in resources {
        let (class, kind) = record.class_and_kind()?;
        lines.push(resource(class, Some(kind), [record.space, record.lower, record.upper]));
    }
    Some(())
}

fn describe_runtime_data(data: &RuntimeData<'_>, lines: &mut Vec<String>) -> Option<()> {
    let string = |offset| Some(data.string(offset)?.to_string_lossy().escape_debug().to_string());
    lines.push("Resources:".into());
    for record in &data.resources {
        let (class, kind) =
            (*Class::ALL.get(record.class.get() as usize)?, Kind::from_number(record.kind.get()));
        let registers = resource(class, kind, [record.space, record.lower, record.upper]);
        lines.push(format!("{registers} {}", string(record.name)?));
    }
    lines.push("Functions:".into());
    for record in &data.functions {
        let stage = Stage::from_number(record.stage.get()).map_or("unknown", Stage::name);
        lines.push(format!("  {} ({stage})", string(record.unmangled_name)?));
    }
    Some(())
}

fn resource(class: Class, kind: Option<Kind>, [space, lower, upper]: [Word; 3]) -> String {
    let letter = class.register_letter();
    let registers = match upper {
        _ if upper == lower => format!("{letter}{lower}"),
        _ if upper == u32::MAX => format!("{letter}{lower}..."),
        _ => format!("{letter}{lower}-{letter}{upper}"),
    };
    let writable = if class == Class::Uav { "RW" } else { "" };
    format!("  {registers}, space{space}: {writable}{}", kind.map_or("unknown".into(), Kind::name))
}
