//! Reports the metadata and attributes that cannot reach the container as they are written.

use crate::context::target::{self, NATIVE_16_BIT_FLAG, Target};
use crate::context::{Context, metadata, root_signature, semantics};
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::{Editor, Function};

const DENORMAL_MODE: &str = "fp32-denorm-mode";

pub fn run(b: &Editor<'_>, cx: &Context, target: Target) -> Fallible {
    let warn = |message: String| cx.warn(Diagnostic::warning(message));
    let stated = b.named_metadata(c"dx.valver");
    let used = b.metadata_words(&[1, target.validator]);
    if stated.iter().any(|&version| version != used) {
        warn(format!(
            "the validator version in `!dx.valver` cannot hold for shader model 6.{}, so 1.{} is used",
            target.model, target.validator
        ));
    }
    if b.has_module_flag(NATIVE_16_BIT_FLAG) && !target.native_16_bit {
        warn(format!(
            "`{NATIVE_16_BIT_FLAG}` needs shader model 6.2, so 16-bit types are emulated"
        ));
    }
    let of_records =
        metadata::WRITTEN_LISTS.into_iter().filter(|_| metadata::has_entry_records(**b));
    let known: Vec<_> = [c"dx.valver", metadata::RESOURCES, root_signature::LIST, semantics::LIST]
        .into_iter()
        .chain(metadata::SOURCE_LISTS)
        .chain(of_records)
        .collect();
    for name in b.named_metadata_names() {
        if name.starts_with(b"dx.") && !known.iter().any(|list| list.to_bytes() == name) {
            warn(format!("`!{}` is not read from the input", String::from_utf8_lossy(&name)));
        }
    }
    for (function, _) in root_signature::read_all(**b)? {
        if target.is_library() || !target::is_entry(function) {
            let reason =
                if target.is_library() { "a library holds none" } else { "it is no entry point" };
            warn(format!("the root signature of `{}` is not written: {reason}", function.name()));
        }
    }
    b.definitions().try_for_each(|function| b.attempt(check_attributes(function)))
}

pub fn check_attributes(function: Function<'_>) -> Fallible {
    match function.string_attribute(DENORMAL_MODE) {
        Some(mode) if !["any", "ftz", "preserve"].contains(&mode.as_str()) => {
            Err(error!("\"{DENORMAL_MODE}\" cannot be \"{mode}\"")
                .within(function)
                .help("the modes are \"any\", \"ftz\" and \"preserve\""))
        }
        _ => Ok(()),
    }
}
