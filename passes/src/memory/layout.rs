//! Where each variable lies in the space that it shares with the others of its alias set.

use super::alias_sets::{AliasSet, Analysis, Space};
use crate::context::limits;
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::declared_type;
use crate::ir::prelude::*;
use crate::ir::{Editor, Inst, Map, Type, TypeKind, Value};

/// Where each object lies in its space.
#[derive(Default)]
pub struct Layout<'a> {
    pub offsets: Map<Value<'a>, u32>,
    /// For a set and one of its spaces, the bytes in use.
    pub sizes: Map<(usize, u32), u64>,
}

impl<'a> Layout<'a> {
    pub fn add_set(&mut self, b: &Editor<'a>, analysis: &Analysis<'a>, number: usize) -> Fallible {
        let set = &analysis.sets[number];
        for &object in &set.objects {
            let blame = |error: crate::diagnostic::Diagnostic| match object.as_global() {
                Some(global) => error.note(format!("this concerns `@{}`", global.name())),
                None => error.on(object),
            };
            let space = analysis.space_of(object).expect("an object is a root");
            let (size, alignment) = measure(b, object, set).map_err(blame)?;
            let end = self.sizes.entry((number, space)).or_default();
            // Align to the largest cell, 8 bytes, so that no cell holds bytes of two objects.
            let start = end.next_multiple_of(alignment.max(set.granule).max(8).into());
            *end = start.saturating_add(size.max(1));
            let is_shared = set.spaces[space as usize] == Space::Shared;
            if is_shared { limits::GROUPSHARED_BYTES } else { limits::PRIVATE_BYTES }
                .check(*end)
                .map_err(blame)?;
            self.offsets.insert(object, start as u32);
        }
        Ok(())
    }
}

fn measure<'a>(b: &Editor<'a>, object: Value<'a>, set: &AliasSet<'a>) -> Fallible<(u64, u32)> {
    super::objects::check(object, set)?;
    let Some(ty) = declared_type(object) else { return Ok((1, 1)) };
    let count = match object.inst() {
        Inst::Alloca { count, .. } => {
            count.as_int().ok_or_else(|| error!("DXIL has no alloca of run-time size"))?
        }
        _ => 1,
    };
    Ok((
        size_without_wrapping(b, ty).saturating_mul(count),
        object.alignment().max(b.alignment_of(ty)),
    ))
}

/// Gives a type's size, or `u64::MAX` for a huge one. LLVM's own sizes wrap around at 2^61 bytes.
fn size_without_wrapping<'a>(b: &Editor<'a>, ty: Type<'a>) -> u64 {
    let inner = ty
        .constituents()
        .map(|member| size_without_wrapping(b, member))
        .fold(0, u64::saturating_add);
    let least = if let TypeKind::Array(_, length) = ty.kind() {
        inner.saturating_mul(length)
    } else {
        inner
    };
    if least >> 48 == 0 { b.size_of(ty) } else { u64::MAX }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ir::testing::{parse, seeded};
    use crate::memory::Scope;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn variables_are_aligned_and_share_no_cell(variables in prop::collection::vec((0..40_u32, 0..7_u32), 1..8)) {
            // Stored pointers are all in one set.
            let declare = |(n, (size, log)): (usize, &(u32, u32))| {
                format!("%v{n} = alloca [{size} x i8], align {}\nstore ptr %v{n}, ptr null\n", 1 << log)
            };
            let code: String = variables.iter().enumerate().map(declare).collect();
            let mut starts = Vec::new();
            let edited = parse(&format!("define void @f() {{ {code} ret void }}")).edit(|b| {
                let (analysis, mut layout) = (Analysis::new(**b, Scope::Everything), Layout::default());
                (0..analysis.sets.len()).try_for_each(|number| layout.add_set(b, &analysis, number))?;
                starts = b.instructions().filter_map(|it| layout.offsets.get(&it).copied()).collect();
                Ok(())
            });
            prop_assert!(edited.is_ok() && starts.len() == variables.len());
            let mut end = 0_u32;
            for (start, (size, log)) in starts.into_iter().zip(variables) {
                prop_assert!(start % (1 << log) == 0 && start >= end.next_multiple_of(8));
                end = start + size.max(1);
            }
        }
    }
}
