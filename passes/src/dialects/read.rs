//! Reads a module and verifies it: text or bitcode of LLVM 22 or somewhat later, or DXIL.

use ::dxil::container::{Container, MAGIC};

use super::newer_llvm::{self, attributes, compile_units, text, undeclared, vector_alignment};
use super::{dxil, text_limits, unreadable};
use crate::context::{Architecture, intrinsic_forms, limits};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, error};
use crate::ir::{Function, Intrinsic, Module, default_layout};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// `name` stands for the input in messages.
pub fn read(bytes: &[u8], name: &str) -> Result<Module, Diagnostics> {
    limits::INPUT_BYTES.check(bytes.len() as u64)?;
    if !bytes.starts_with(MAGIC) {
        return read_module(bytes, name);
    }
    read_container(&Container::read(bytes).map_err(Diagnostic::error)?, name)
}

pub fn read_container(container: &Container<'_>, name: &str) -> Result<Module, Diagnostics> {
    // The magic, and the start of a module's block. Later LLVMs begin with a block that names them.
    const OLD_BITCODE: &[u8] = b"BC\xC0\xDE\x21\x0C";
    let bitcode = container.bitcode().map_err(Diagnostic::error)?;
    if !bitcode.starts_with(OLD_BITCODE) {
        return Err(
            error!("the container is damaged: its DXIL part holds no bitcode of LLVM 3.7").into()
        );
    }
    let mut module = read_module(bitcode, name)?;
    if module.data_layout().get(..dxil::LAYOUT.len()) != Some(dxil::LAYOUT) {
        return Err(
            error!("the container's module does not have the triple `{}`", dxil::TRIPLE).into()
        );
    }
    dxil::add_parts(&mut module, container).map(|()| module)
}

fn read_module(bytes: &[u8], name: &str) -> Result<Module, Diagnostics> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let is_text = !BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic));
    let bytes =
        if is_text { check_text(bytes).map(|()| bytes.into())? } else { attributes::hide(bytes) };
    let mut element_aligned = false;
    let mut choose_layout = |triple: &str, layout: &str| {
        if triple == dxil::TRIPLE {
            return dxil::layout_for_reading();
        }
        let (kept, has_ve) = vector_alignment::remove_from(layout);
        element_aligned = has_ve;
        if layout.is_empty() { implied_layout(triple) } else { kept }
    };
    let mut parse = |bytes: &[u8]| {
        Module::parse_keeping_pointees(bytes, name, dxil::TRIPLE, &mut choose_layout)
    };
    let mut is_respelled = false;
    let parsed = parse(&bytes).or_else(|error| {
        if !is_text {
            return compile_units::shorten(&bytes).map_or(Err(error), |bytes| parse(&bytes));
        }
        let Ok(text) = str::from_utf8(&bytes) else { return Err(error) };
        is_respelled = true;
        // An error that remains on the same line is shown as the user wrote that line.
        let line = |error: &Diagnostic| error.position.as_ref().map(|position| position.line);
        parse(undeclared::declare(&text::respell(text)).as_bytes()).map_err(|later| {
            if line(&later) == line(&error) && later.message == error.message {
                error
            } else {
                later
            }
        })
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
    if is_respelled {
        undeclared::give_types(&mut module)?;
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
            // LLVM's words for an intrinsic with too few operands mislead.
            let fault = lines.next().unwrap_or_default().replace(
                "Callsite was not defined with variable arguments",
                "Intrinsic has too few arguments",
            );
            let error = error!("the input is not valid IR: {fault}");
            let error = lines.take(4).fold(error, Diagnostic::note);
            module.inspect(|view| {
                let is_blamed = |it: &Function<'_>| {
                    fault.starts_with("Intrinsic")
                        && report.lines().any(|line| line.ends_with(&format!("@{}", it.name())))
                };
                let advice = view
                    .functions()
                    .find(is_blamed)
                    .and_then(Intrinsic::of)
                    .and_then(intrinsic_forms::advice);
                let error = advice.into_iter().fold(error, Diagnostic::help);
                view.definitions()
                    .find(|f| !f.is_valid())
                    .into_iter()
                    .fold(error, Diagnostic::within)
            })
        })?;
    }
    if module.triple() == dxil::TRIPLE {
        dxil::modernize(&mut module)?;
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
    let mut lines =
        text.split(|&byte| byte == b'\n').take_while(|line| !line.starts_with(b"define "));
    if lines.any(|line| line.starts_with(b"target triple = \"dxil-ms-dx\"")) {
        return Err(error!("the input is DXC's disassembly, which lacks a part of its container")
            .help("give the container itself; `dxil-opt -S` prints text that can be read back"));
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(error!("the input is UTF-16 text").help("save it as UTF-8"));
    }
    text_limits::check(text)
}
