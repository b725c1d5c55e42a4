//! Reads a module from text or bitcode, of LLVM 22 or somewhat later, and verifies it.

mod newer_attributes;
mod unreadable;

use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, error};
use crate::ir::{Context, Intrinsic, Map, Module, Type, TypeKind, View};
use crate::limits;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// `name` stands for the input in messages.
pub fn read<'ctx>(
    context: &'ctx Context,
    bytes: &[u8],
    name: &str,
) -> Result<Module<'ctx>, Diagnostics> {
    limits::INPUT_BYTES.check(bytes.len() as u64)?;
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let is_text = !BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic));
    let bytes = if is_text {
        check_text(bytes).map(|()| bytes.into())?
    } else {
        newer_attributes::hide(bytes)
    };
    let (mut module, element_aligned) = Module::parse(context, &bytes, name).map_err(|error| {
        let help = match is_text {
            true => unreadable::advice(&bytes, &error.message),
            false => Some("this bitcode is damaged, or too new for LLVM 22"),
        };
        help.into_iter().fold(error, Diagnostic::help)
    })?;
    if element_aligned {
        align_vectors_as_elements(&mut module)?;
    }
    rename_clashing_intrinsics(&mut module)?;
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
            module
                .view()
                .definitions()
                .find(|f| !f.is_valid())
                .into_iter()
                .fold(error, Diagnostic::within)
        })?;
    }
    Ok(module)
}

fn check_text(text: &[u8]) -> Fallible {
    if text.trim_ascii().is_empty() {
        return Err(error!("the input is empty"));
    }
    if text.starts_with(dxil_writer::container::MAGIC) {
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

/// Says `ve` in LLVM 22's terms, which can only align a vector by its whole size.
fn align_vectors_as_elements(module: &mut Module<'_>) -> Fallible {
    let view = module.view();
    let structs: Vec<_> = view.struct_types().into_iter().filter(|ty| is_laid_out(*ty)).collect();
    let mut alignments = std::collections::BTreeMap::new();
    // Sizes that are no power of two are rounded up unless they are listed.
    for (lanes, bits) in (3..=16).flat_map(|lanes| [(lanes, 64), (lanes, 32), (lanes, 16)]) {
        alignments.insert(lanes * bits, bits);
    }
    let mut in_structs = Map::default();
    for vector in
        structs.iter().flat_map(|ty| ty.members()).map(innermost).filter(|ty| ty.is_vector())
    {
        let (size, alignment) = (view.bit_size_of(vector), 8 * view.alignment_of(vector.scalar()));
        if size % alignment == 0 {
            let least = in_structs.entry(size).or_insert(alignment);
            *least = alignment.min(*least);
        }
    }
    alignments.extend(in_structs);
    let entries = alignments.iter().map(|(size, bits)| format!("v{size}:{bits}"));
    let layout =
        Some(module.data_layout()).filter(|layout| !layout.is_empty()).into_iter().chain(entries);
    module.set_data_layout(&layout.collect::<Vec<_>>().join("-"));

    let view = module.view();
    match view
        .struct_types()
        .into_iter()
        .find(|&ty| is_laid_out(ty) && !is_element_aligned(view, ty))
    {
        None => Ok(()),
        Some(ty) => Err(error!("LLVM 22 cannot lay out `{ty}` as the data layout's `ve` asks")
            .help("make the struct packed, with its padding spelled out")),
    }
}

fn is_laid_out(ty: Type<'_>) -> bool {
    ty.is_sized() && !ty.is_packed() && !ty.members().any(|field| field.kind() == TypeKind::Foreign)
}

fn innermost(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Array(element, _) = ty.kind() { innermost(element) } else { ty }
}

fn is_element_aligned<'a>(view: View<'a>, ty: Type<'a>) -> bool {
    let alignment = |field: Type<'a>| u64::from(view.alignment_of(innermost(field).scalar()));
    let is_placed = |(index, field)| view.offset_of(ty, index).is_multiple_of(alignment(field));
    (0..).zip(ty.members()).all(is_placed)
        && ty.members().all(|field| view.size_of(ty).is_multiple_of(alignment(field)))
}

/// See [`Intrinsic::written_name`].
fn rename_clashing_intrinsics(module: &mut Module<'_>) -> Result<(), Diagnostics> {
    use Intrinsic::*;
    module.edit(|b| {
        for function in b.functions() {
            let parameters = || function.signature().parameters();
            let is_named =
                |which: Intrinsic| function.name_starts_with(which.written_name().as_bytes());
            let meant = match Intrinsic::of(function) {
                Some(All) if is_named(AllBarrier) => AllBarrier,
                Some(WaveReadLane) if is_named(WaveReadFirstLane) => WaveReadFirstLane,
                Some(GetPointer) if parameters().last().is_some_and(|ty| ty.is_vector()) => {
                    GetTexelPointer
                }
                _ => continue,
            };
            b.rename(*function, function.name().replacen(meant.written_name(), meant.name(), 1));
        }
        Ok(())
    })
}
