//! RDAT: a library's resources and functions.
//!
//! The validator builds this part anew and compares bytes, so the order of strings and lists is
//! fixed: resource names, imported names, then each function's own.

use rustc_hash::FxHashMap;

use super::{lay_out_parts, words};
use crate::shader::{LibraryFunction, Shader, WaveSize};

const VERSION: u32 = 0x10;
pub const STRINGS: u32 = 1;
const LISTS: u32 = 2;
pub const RESOURCES: u32 = 3;
pub const FUNCTIONS: u32 = 4;
const NONE: u32 = u32::MAX;

pub fn write(shader: &Shader, functions: &[LibraryFunction]) -> Vec<u8> {
    let (mut strings, mut lists) = (Pool::default(), Pool::default());
    let mut string = |text: &[u8]| strings.add([text, &[0]].concat());
    let mut list = |items: &[u32]| match items.len() as u32 {
        0 => NONE,
        length => lists.add([&[length], items].concat()),
    };
    string(b"");

    let resources = table(shader.resources.iter().map(|resource| {
        let binding = resource.binding;
        let flags = u32::from(resource.is_globally_coherent)
            | u32::from(resource.has_counter) << 1
            | u32::from(resource.rasterizer_ordered) << 2
            | u32::from(resource.has_64_bit_atomics) << 4;
        let place = [binding.space, binding.lower, binding.upper()];
        let identity = [binding.class as u32, resource.kind.0, resource.id];
        [&identity[..], &place, &[string(&resource.name), flags]].concat()
    }));

    let mut imports: Vec<_> = functions.iter().flat_map(|function| &function.imports).collect();
    imports.sort();
    imports.into_iter().for_each(|name| _ = string(name));

    let functions = table(functions.iter().map(|function| {
        let names = [string(&function.name), string(unmangled(&function.name))];
        let imports: Vec<_> = function.imports.iter().map(|name| string(name)).collect();
        let uses = [list(&function.resources), list(&imports)];
        let (payload_size, attribute_size) = (0, 0);
        let features = function.flags.features();
        let mut record = [names, uses].concat();
        record.extend([function.stage as u32, payload_size, attribute_size]);
        record.extend([features as u32, (features >> 32) as u32, function.stages]);
        record.push(function.stage.with_model(function.model));
        if shader.validator >= 8 {
            let [min, max] = function.wave_size.map_or([0, 0], WaveSize::bounds);
            record.extend([max << 8 | min, NONE]);
        }
        record
    }));

    let mut parts = vec![
        (STRINGS, strings.items),
        (RESOURCES, resources),
        (FUNCTIONS, functions),
        (LISTS, words(lists.items)),
    ];
    parts.retain(|(_, data)| !data.is_empty());
    [words([VERSION, parts.len() as u32]), lay_out_parts(8, parts.into_iter())].concat()
}

/// The plain name inside one that is mangled in Microsoft's way.
fn unmangled(name: &[u8]) -> &[u8] {
    let plain = name.strip_prefix(b"\x01?").and_then(|rest| rest.split(|&c| c == b'@').next());
    plain.unwrap_or(name)
}

fn table(records: impl Iterator<Item = Vec<u32>>) -> Vec<u8> {
    let records: Vec<_> = records.collect();
    let Some(first) = records.first() else { return Vec::new() };
    words([records.len() as u32, 4 * first.len() as u32].into_iter().chain(records.concat()))
}

/// Runs of items stored one after another, each distinct run once.
#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    offsets: FxHashMap<Vec<T>, u32>,
}

impl<T: Copy + Eq + std::hash::Hash> Pool<T> {
    fn add(&mut self, run: Vec<T>) -> u32 {
        *self.offsets.entry(run).or_insert_with_key(|run| {
            self.items.extend(run);
            (self.items.len() - run.len()) as u32
        })
    }
}
