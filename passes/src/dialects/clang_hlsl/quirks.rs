//! What the driver does to IR that it has itself had clang make of HLSL.

use crate::context::target::{CBUFFER_SPACE, is_entry};
use crate::context::{Context, limits::CBUFFER_BYTES};
use crate::diagnostic::{Diagnostic, Fallible, Outcome};
use crate::ir::{FastMath, Module, Rewrite, Type, TypeKind, View};

/// clang marks arithmetic as fast even under -Gis.
pub fn drop_fast_math(module: &mut Module) -> Outcome {
    module.rewrite(|b, instruction| {
        b.set_fast_math(instruction, FastMath::NONE);
        Ok(Rewrite::Keep)
    })
}

/// In a constant buffer each column of a matrix should begin a row of 16 bytes, but clang leaves no
/// gaps. Its IR keeps only the count of elements, so nothing but a 4x4 matrix is surely right.
pub fn warn_of_packed_matrices(view: View<'_>, cx: &Context) {
    // A true array of numbers has padding between them.
    let is_doubtful = |ty: Type<'_>| match ty.kind() {
        TypeKind::Array(element, 16) if element.is_number() => element.bits() < 32,
        TypeKind::Array(element, count) => element.is_number() && count > 1,
        _ => false,
    };
    let members =
        view.globals().filter(|global| global.address_space() == CBUFFER_SPACE && global.is_used());
    members
        .filter(|member| {
            member.value_type().is_sized()
                && view.size_of(member.value_type()) <= CBUFFER_BYTES.most
        })
        .filter(|member| member.value_type().contains(&is_doubtful))
        .map(|member| {
            Diagnostic::warning(format!(
                "a matrix in the constant `{}` may not be laid out as dxc does it",
                member.name()
            ))
            .note("clang 22 does not pad a matrix's columns (with -Zpr, its rows) to 16 bytes")
            .help("declare it 4x4, or as an array of vectors")
        })
        .for_each(|warning| cx.warn(warning));
}

/// Clang says nothing if no function has the name after -E.
pub fn check_entry(view: View<'_>, cx: &Context, name: &str) -> Fallible {
    if cx.target(view)?.is_library() || view.definitions().any(is_entry) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("the source defines no function `{name}` to be the entry point"))
        .help("name the entry point with -E; capitals count"))
}

pub fn is_from_clang_22(view: View<'_>) -> bool {
    let names = view.named_metadata(c"llvm.ident").into_iter().flat_map(|node| node.operands());
    let mut names = names.filter_map(|name| name.as_string());
    names.any(|name| String::from_utf8_lossy(&name).contains("clang version 22."))
}
