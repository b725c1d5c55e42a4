//! Clang does not know `precise`, `globallycoherent`, `unorm`, `snorm`, `uniform` or the modifiers
//! of interpolation. They leave the tokens, and what they mean is handed to the mends of the IR.

use dxil_passes::dialects::clang_hlsl::mends::{Keywords, ResourceKeyword};

use super::declarations::{Declaration, reached_by};
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};

/// These change nothing in a compute shader.
const IDLE: [&str; 7] =
    ["uniform", "shared", "nointerpolation", "noperspective", "centroid", "linear", "sample"];

pub fn take_out(tokens: &Tokens, edits: &mut Edits) -> Keywords {
    let mut keywords = Keywords::default();
    // Most are ordinary names too. Only a keyword has a type after it, and then a name.
    let qualifies = |at: usize| {
        is_word(tokens.text(at + 1))
            && Declaration::around(tokens, at)
                .is_some_and(|it| at < it.names[0] && it.ty.start != at)
    };
    for at in tokens.all() {
        let keyword = match tokens.text(at) {
            "globallycoherent" => Some(ResourceKeyword::GloballyCoherent),
            "unorm" => Some(ResourceKeyword::UNorm),
            "snorm" => Some(ResourceKeyword::SNorm),
            // Clang leaves out an unused function, and the mark with it.
            "precise" if qualifies(at) && !is_in_no_function(tokens, at) => {
                edits.replace(at, "");
                let start = Declaration::around(tokens, at).map_or(at, |it| it.qualifiers.start);
                edits.prepend(start, "__attribute__((annotate(\"precise\")))");
                continue;
            }
            "precise" if qualifies(at) => {
                keywords.has_precise = true;
                None
            }
            word if IDLE.contains(&word) && qualifies(at) => None,
            _ => continue,
        };
        edits.replace(at, "");
        if let Some(keyword) = keyword {
            let names = reached_by(tokens, at).into_iter().flat_map(|it| it.names);
            let resources = names.filter(|&name| is_in_no_function(tokens, name));
            keywords
                .resources
                .extend(resources.map(|name| (tokens.text(name).to_owned(), keyword)));
        }
    }
    keywords
}

pub fn is_in_no_function(tokens: &Tokens, at: usize) -> bool {
    let mut around = std::iter::successors(tokens.enclosing(at), |&open| tokens.enclosing(open));
    around.all(|open| {
        let head = (0..open).rev().take_while(|&at| !matches!(tokens.text(at), ";" | "{" | "}"));
        let opens_scope = |at| {
            matches!(tokens.text(at), "struct" | "cbuffer" | "tbuffer" | "namespace" | "class")
                && !matches!(tokens.before(at), "<" | "," | "(")
        };
        tokens.text(open) == "{" && head.into_iter().any(opens_scope)
    })
}
