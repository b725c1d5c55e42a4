//! Later LLVMs have the layout entry `ve`, which aligns a vector as its element.

use crate::diagnostic::{Fallible, error};
use crate::ir::{Map, Module, Type, TypeKind, View};

/// Takes `ve` out of a data layout, which LLVM 22 would refuse. Says whether it was there.
pub fn remove_from(layout: &str) -> (String, bool) {
    let (removed, kept): (Vec<_>, Vec<_>) = layout.split('-').partition(|&entry| entry == "ve");
    (kept.join("-"), !removed.is_empty())
}

/// Expresses `ve` with layout entries that LLVM 22 has. Those align a vector by its total size.
pub fn align_as_elements(module: &mut Module) -> Fallible {
    align_most_as_elements(module)?;
    module.inspect(|view| {
        match view
            .struct_types()
            .into_iter()
            .find(|&ty| is_laid_out(ty) && !is_element_aligned(view, ty))
        {
            None => Ok(()),
            Some(ty) => Err(error!("LLVM 22 cannot lay out `{ty}` as the data layout's `ve` asks")
                .help("make the struct packed, with its padding spelled out")),
        }
    })
}

/// The same, but vectors of one size and different elements get the least of their alignments.
pub fn align_most_as_elements(module: &mut Module) -> Fallible {
    let own = Some(module.data_layout()).filter(|layout| !layout.is_empty());
    let entries: Vec<_> = own.into_iter().chain(module.inspect(vector_entries)).collect();
    module.set_data_layout(&entries.join("-"))
}

fn vector_entries(view: View<'_>) -> Vec<String> {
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
    alignments.iter().map(|(size, bits)| format!("v{size}:{bits}")).collect()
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
