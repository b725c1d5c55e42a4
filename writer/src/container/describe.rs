//! Describes any compiler's container for people.

use super::{HEADER_SIZE, MAGIC, SIGNATURE, pipeline_state, runtime_data, signature};
use crate::flags::feature_names;
use crate::shader::{Class, Kind, Stage};

/// Lists a container's parts, features and resources, and says whether its signature holds.
pub fn describe(container: &[u8]) -> Result<String, String> {
    if !container.starts_with(MAGIC) {
        return Err("this is not a DXIL container: it does not begin with `DXBC`".into());
    }
    let cut_short =
        || "the container is damaged: it is cut short or points past its end".to_owned();
    lines(container).map(|lines| lines.join("\n") + "\n").ok_or_else(cut_short)
}

fn lines(container: &[u8]) -> Option<Vec<String>> {
    let container = container.get(..word(container, 6)? as usize)?;
    let parts = parts(container, HEADER_SIZE)?;
    let part = |name: &[u8; 4]| find(&parts, u32::from_le_bytes(*name));

    let mut lines = Vec::new();
    if let Some(program) = part(b"DXIL") {
        let version = word(program, 0)?;
        let stage = Stage::from_number(version >> 16).map_or("unknown", Stage::profile);
        lines.push(format!("Profile: {stage}_{}_{}", version >> 4 & 15, version & 15));
    }
    let stored = &container[SIGNATURE];
    let verdict = if stored == signature::compute(&container[SIGNATURE.end..]) {
        "valid"
    } else if stored == [0; 16] {
        "none"
    } else {
        "INVALID"
    };
    lines.push(format!("Signature: {verdict}"));

    lines.push("Parts:".into());
    for (tag, data) in &parts {
        lines.push(format!("  {} {:>8} bytes", tag.to_le_bytes().escape_ascii(), data.len()));
    }
    if let Some(info) = part(b"SFI0") {
        let features = u64::from_le_bytes(*info.first_chunk()?);
        lines.push(format!("Feature flags: {features:#x}"));
        lines.extend(feature_names(features).map(|name| format!("  {name}")));
    }
    if let Some(state) = part(b"PSV0") {
        describe_pipeline_state(state, &mut lines)?;
    } else if let Some(data) = part(b"RDAT") {
        describe_runtime_data(data, &mut lines)?;
    }
    Some(lines)
}

fn describe_pipeline_state(state: &[u8], lines: &mut Vec<String>) -> Option<()> {
    let (info, table) = state.get(4..)?.split_at_checked(word(state, 0)? as usize)?;
    if let [Some(x @ 1..), Some(y), Some(z)] = [9, 10, 11].map(|index| word(info, index)) {
        lines.push(format!("Threads: {x}, {y}, {z}"));
    }
    lines.push("Resources:".into());
    for record in records(table)? {
        let (class, implied) = pipeline_state::classify(word(record, 0)?)?;
        lines.push(resource(class, word(record, 4).map_or(implied, Kind), record.get(4..)?)?);
    }
    Some(())
}

fn describe_runtime_data(data: &[u8], lines: &mut Vec<String>) -> Option<()> {
    let parts = parts(data, 8)?;
    let table = |tag| find(&parts, tag).map_or(Some(Vec::new()), records);
    let string = |offset: u32| {
        let rest = find(&parts, runtime_data::STRINGS)?.get(offset as usize..)?;
        let text = std::ffi::CStr::from_bytes_until_nul(rest).ok()?;
        Some(text.to_string_lossy().escape_debug().to_string())
    };
    lines.push("Resources:".into());
    for record in table(runtime_data::RESOURCES)? {
        let class = *Class::ALL.get(word(record, 0)? as usize)?;
        let place = resource(class, Kind(word(record, 1)?), record.get(12..)?)?;
        lines.push(format!("{place} {}", string(word(record, 6)?)?));
    }
    lines.push("Functions:".into());
    for record in table(runtime_data::FUNCTIONS)? {
        let stage = Stage::from_number(word(record, 4)?).map_or("unknown", Stage::name);
        lines.push(format!("  {} ({stage})", string(word(record, 1)?)?));
    }
    Some(())
}

/// `place` begins with the space, the first register and the last.
fn resource(class: Class, kind: Kind, place: &[u8]) -> Option<String> {
    let (letter, space, lower) = (class.register_letter(), word(place, 0)?, word(place, 1)?);
    let registers = match word(place, 2)? {
        upper if upper == lower => format!("{letter}{lower}"),
        u32::MAX => format!("{letter}{lower}..."),
        upper => format!("{letter}{lower}-{letter}{upper}"),
    };
    let writable = if class == Class::Uav { "RW" } else { "" };
    Some(format!("  {registers}, space{space}: {writable}{}", kind.name()))
}

/// The parts of a file whose header ends with their number.
fn parts(file: &[u8], header_size: usize) -> Option<Vec<(u32, &[u8])>> {
    let first = header_size / 4;
    let part = |index: usize| {
        let part = file.get(word(file, first + index)? as usize..)?;
        Some((word(part, 0)?, part.get(8..)?.get(..word(part, 1)? as usize)?))
    };
    (0..word(file, first - 1)? as usize).map(part).collect()
}

fn find<'a>(parts: &[(u32, &'a [u8])], tag: u32) -> Option<&'a [u8]> {
    parts.iter().find(|part| part.0 == tag).map(|part| part.1)
}

/// The records of a table that begins with their number and size.
fn records(table: &[u8]) -> Option<Vec<&[u8]>> {
    let count = word(table, 0)? as usize;
    if count == 0 {
        return Some(Vec::new());
    }
    let size = word(table, 1).filter(|&size| size > 0)? as usize;
    Some(table.get(8..)?.get(..count.checked_mul(size)?)?.chunks(size).collect())
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
}
