//! A variable outside the functions that is not `static` lies in a constant buffer.

use llvm::diagnostic::{Diagnostic, Fallible};

use super::declarations::{Declaration, reached_by, types_holding};
use super::types::Shape;
use crate::hlsl::HlslOptions;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::Tokens;

/// Clang takes such a variable for a true constant if it is `const`, and gives it no place.
pub fn drop_const(tokens: &Tokens, edits: &mut Edits) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for at in tokens.find(|text| text == "const") {
        let Some(it) = Declaration::around(tokens, at) else { continue };
        if at < it.names[0] && !it.ty.contains(&at) && is_set_by_host(tokens, &it) {
            edits.replace(at, "");
            let mut rest = tokens.level(at).take_while(|&at| tokens.text(at) != ";");
            if rest.any(|at| tokens.text(at) == "=") {
                let name = &tokens.0[it.names[0]];
                let message =
                    format!("the host sets `{}`, so its initializer is ignored", name.text);
                let warning = Diagnostic::warning(message).at(name.position());
                warnings.push(warning.help("a true constant is `static const`"));
            }
        }
    }
    warnings
}

/// dxc leaves room for 32 bits in each element of such a matrix's last column, and clang for 16.
pub fn refuse_short_matrices(tokens: &Tokens, options: &HlslOptions) -> Fallible {
    let is_short = |at: &usize| {
        let is_matrix = tokens.text(*at) == "matrix";
        let shape = Shape::of_name(tokens.text(if is_matrix { at + 2 } else { *at }), options);
        shape.is_some_and(|shape| shape.bits() == 16 && (is_matrix || shape.is_matrix()))
    };
    let short: Vec<_> =
        tokens.all().filter(is_short).flat_map(|at| reached_by(tokens, at)).collect();
    let is_listed = |field: Declaration| short.iter().any(|it| it.names == field.names);
    let holders = types_holding(tokens, |it| it.fields(tokens).any(is_listed));
    let holding = tokens.find(|text| holders.contains(&text)).flat_map(|at| reached_by(tokens, at));
    let holding: Vec<_> = holding.collect();
    let is_constant = |it: &&Declaration| {
        let is_view = tokens.text(it.ty.start).ends_with("StructuredBuffer");
        !is_view && is_set_by_host(tokens, it)
    };
    short.iter().chain(&holding).find(is_constant).map_or(Ok(()), |it| {
        Err(tokens
            .error(it.names[0], "clang lays out a 16-bit matrix in a constant buffer unlike dxc")
            .help("declare an array of vectors, or a matrix of 32-bit numbers"))
    })
}

/// Clang takes such a variable for a static one if it is in a namespace.
pub fn refuse_in_namespaces(tokens: &Tokens) -> Fallible {
    if !tokens.has(|text| text == "namespace") {
        return Ok(());
    }
    let structs = types_holding(tokens, |_| true);
    let is_data = |text: &str| {
        Shape::of_word(text).is_some()
            || matches!(text, "vector" | "matrix")
            || structs.contains(&text)
    };
    let is_misplaced = |it: &Declaration| {
        tokens.enclosing(it.names[0]).is_some_and(|open| opens(tokens, open, &["namespace"]))
            && !it
                .ty
                .clone()
                .any(|at| tokens.text(at).contains("Buffer") || tokens.text(at).contains("Texture"))
            && is_set_by_host(tokens, it)
    };
    let mut declarations = tokens.find(is_data).flat_map(|at| reached_by(tokens, at));
    declarations.find(is_misplaced).map_or(Ok(()), |it| {
        Err(tokens
            .error(it.names[0], "clang does not let the host set a variable in a namespace")
            .help("put it in a `cbuffer`, or make it `static`"))
    })
}

/// Whether the bracket at `open` begins the body of one of these keywords.
fn opens(tokens: &Tokens, open: usize, keywords: &[&str]) -> bool {
    let mut head = (0..open).rev().take_while(|&at| !matches!(tokens.text(at), ";" | "{" | "}"));
    tokens.text(open) == "{" && head.any(|at| keywords.contains(&tokens.text(at)))
}

fn is_set_by_host(tokens: &Tokens, it: &Declaration) -> bool {
    let scopes = ["cbuffer", "tbuffer", "namespace"];
    let is_global = tokens.enclosing(it.names[0]).is_none_or(|open| opens(tokens, open, &scopes));
    let is_other = ["static", "typedef", "groupshared"].iter().any(|word| it.says(tokens, word));
    // A template's parameters, and what follows them, are no variables.
    let start = it.qualifiers.start;
    let is_template = tokens.text(start) == "template" || matches!(tokens.before(start), "," | ">");
    is_global && !is_template && !is_other && !it.is_function(tokens)
}
