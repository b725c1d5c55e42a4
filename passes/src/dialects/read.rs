//! Reads a module from text or bitcode, of LLVM 22 or somewhat later, and verifies it.

use super::newer_llvm::{self, attributes, compile_units, vector_alignment};
use super::unreadable;
use crate::context::{Architecture, limits};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, error};
use crate::ir::{Module, default_layout};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// `name` stands for the input in messages.
pub fn read(bytes: &[u8], name: &str) -> Result<Module, Diagnostics> {
    limits::INPUT_BYTES.check(bytes.len() as u64)?;
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let is_text = !BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic));
    let bytes =
        if is_text { check_text(bytes).map(|()| bytes.into())? } else { attributes::hide(bytes) };
    let mut element_aligned = false;
    let mut choose_layout = |triple: &str, layout: &str| {
        let (kept, has_ve) = vector_alignment::remove_from(layout);
        element_aligned = has_ve;
        if layout.is_empty() { implied_layout(triple) } else { kept }
    };
    let mut parse = |bytes: &[u8]| Module::parse(bytes, name, &mut choose_layout);
    let parsed = parse(&bytes).or_else(|error| {
        let shortened = (!is_text).then(|| compile_units::shorten(&bytes)).flatten();
        shortened.map_or(Err(error), |bytes| parse(&bytes))
    });
    let mut module = parsed.map_err(|error| {
        let help = match is_text {
            true => unreadable::advice(&bytes, &error.message),
            false => Some("this bitcode is damaged, or too new for LLVM 22"),
        };
        help.into_iter().fold(error, Diagnostic::help)
    })?;
    if element_aligned {
        vector_alignment::align_as_elements(&mut module)?;
    }
    newer_llvm::rename_clashing_intrinsics(&mut module)?;
    if module.verify().is_err() {
        // Debug information is dropped anyway, so a fault in it is none of ours.
        module.strip_debug_info();
        // Handles may pass through phis and calls, although LLVM 22 says otherwise.
        module.wrap_token_like_phis();
        module.wrap_token_like_calls();
        module.verify().map_err(|report| {
            let mut lines = report.lines().map(str::trim);
            let error = error!("the input is not valid IR: {}", lines.next().unwrap_or_default());
            let error = lines.take(4).fold(error, Diagnostic::note);
            module.inspect(|view| {
                view.definitions()
                    .find(|f| !f.is_valid())
                    .into_iter()
                    .fold(error, Diagnostic::within)
            })
        })?;
    }
    Ok(module)
}

/// Replaces a module's triple. A module without a data layout gets the new triple's.
pub fn set_triple(module: &mut Module, triple: &str) -> Fallible {
    module.set_triple(triple);
    if module.data_layout().is_empty() {
        module.set_data_layout(&implied_layout(triple))
    } else {
        Ok(())
    }
}

/// What `opt` gives a module that has no data layout, so that the plugin and the command agree.
fn implied_layout(triple: &str) -> String {
    if Architecture::of(triple) == Architecture::Other {
        String::new()
    } else {
        default_layout(triple)
    }
}

fn check_text(text: &[u8]) -> Fallible {
    if text.trim_ascii().is_empty() {
        return Err(error!("the input is empty"));
    }
    if text.starts_with(dxil::container::MAGIC) {
        return Err(error!("the input is a DXIL container, not LLVM IR")
            .help("`dxil-opt --dump FILE` describes a container"));
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(error!("the input is UTF-16 text").help("save it as UTF-8"));
    }
    // LLVM's parser recurses at each bracket, outside strings and comments.
    let mut matters = [false; 256];
    b"([{<>}])\";".iter().for_each(|&byte| matters[usize::from(byte)] = true);
    let (mut depth, mut deepest, mut bytes) = (0_u64, 0, text.iter());
    while let Some(byte) = bytes.find(|&&byte| matters[usize::from(byte)]) {
        match byte {
            b'(' | b'[' | b'{' | b'<' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            b'"' => _ = bytes.find(|&&byte| byte == b'"'),
            _ => _ = bytes.find(|&&byte| byte == b'\n'),
        }
    }
    limits::NESTING.check(deepest)
}
