//! Spellings that clang refuses, or reads unlike dxc.

use std::collections::HashSet;

use dxil_passes::dialects::clang_hlsl::mends::RENAMED_SUFFIX;

use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_number, is_word};

/// `1.#INF`
pub fn infinity(tokens: &Tokens, edits: &mut Edits) {
    for at in tokens.find(|text| text == "#") {
        if is_number(tokens.before(at)) && matches!(tokens.text(at + 1), "INF" | "INFf" | "INFF") {
            edits.replace(at - 1, "__builtin_inff()");
            edits.remove(at..at + 2);
        }
    }
}

/// `unsigned int2`
pub fn unsigned_types(tokens: &Tokens, edits: &mut Edits) {
    for at in tokens.find(|text| text == "unsigned") {
        let name = tokens.text(at + 1);
        if name != "int" && name.starts_with("int") && Shape::of_word(name).is_some() {
            edits.replace(at, "");
            edits.replace(at + 1, format!("u{name}"));
        }
    }
}

/// For dxc, the name of a `cbuffer` is in no scope. Gives the names that have changed.
pub fn rename_cbuffers(tokens: &Tokens, edits: &mut Edits) -> Vec<String> {
    let names: Vec<_> = tokens.find(|text| text == "cbuffer").map(|at| at + 1).collect();
    let texts: HashSet<_> = names.iter().map(|&at| tokens.text(at)).collect();
    let mut seen = HashSet::new();
    let mentions = tokens.find(|text| texts.contains(text)).map(|at| tokens.text(at));
    let repeated: HashSet<_> = mentions.filter(|&text| !seen.insert(text)).collect();
    let clashes = |&at: &usize| is_word(tokens.text(at)) && repeated.contains(tokens.text(at));
    let mut renamed = Vec::new();
    for at in names.into_iter().filter(clashes) {
        let name = format!("{}{RENAMED_SUFFIX}{}", tokens.text(at), renamed.len());
        edits.replace(at, name.clone());
        renamed.push(name);
    }
    renamed
}

/// `Buffer`, `vector` and `matrix` without arguments hold four floats, or four rows of them.
pub fn default_arguments(tokens: &Tokens, edits: &mut Edits) {
    let is_users_own = |name: &str| {
        let defines = |at: usize| {
            matches!(tokens.before(at), "struct" | "class" | "cbuffer" | "using" | "typename")
                || (tokens.text(at + 1) == ";" && is_word(tokens.before(at)))
        };
        tokens.find(|text| text == name).any(defines)
    };
    for at in tokens.all().filter(|&at| is_word(tokens.text(at + 1))) {
        let arguments = match tokens.text(at) {
            "Buffer" | "RWBuffer" => "<float4>",
            "vector" => "<float, 4>",
            "matrix" => "<float, 4, 4>",
            _ => continue,
        };
        if !is_users_own(tokens.text(at)) {
            edits.append(at, arguments);
        }
    }
}

/// Clang wants the type of a groupshared variable to have a name.
pub fn name_shared_structs(tokens: &Tokens, edits: &mut Edits) {
    for at in tokens.find(|text| text == "struct") {
        if tokens.before(at) == "groupshared" && tokens.text(at + 1) == "{" {
            edits.append(at, format!("__shared_{at}"));
        }
    }
}
