//! dxc takes a component of a constant vector as an array's size, or in an attribute. Clang wants
//! the vector to be `constexpr`.

use super::declarations::Declaration;
use super::types::Shape;
use crate::hlsl::edits::Edits;
use crate::hlsl::tokens::{Tokens, is_word};

const COMPLAINTS: [&str; 3] = ["variable length array", "integer constant", "constant expression"];

/// Marks each static vector that is made of literals and earlier constants.
pub fn mark(tokens: &Tokens, messages: &str, edits: &mut Edits) {
    if !COMPLAINTS.iter().any(|complaint| messages.contains(complaint)) {
        return;
    }
    let mut constants = Vec::new();
    for keyword in tokens.find(|text| text == "const") {
        let Some(it) = Declaration::around(tokens, keyword) else { continue };
        let shape = Shape::of_word(tokens.text(it.ty.start)).filter(|shape| !shape.is_matrix());
        let end = tokens.level(it.ty.end).find(|&at| tokens.text(at) == ";");
        let Some((shape, end)) = shape.zip(end) else { continue };
        let is_known = |at: usize| {
            let text = tokens.text(at);
            !is_word(text)
                || it.names.contains(&at)
                || tokens.before(at) == "."
                || constants.contains(&text)
                || Shape::of_word(text).is_some()
        };
        let is_given = tokens.text(it.names[0] + 1) == "=";
        if it.says(tokens, "static") && is_given && (it.ty.end..end).all(is_known) {
            constants.extend(it.names.iter().map(|&name| tokens.text(name)));
            if shape.is_vector() {
                edits.replace(keyword, "constexpr");
            }
        }
    }
}
