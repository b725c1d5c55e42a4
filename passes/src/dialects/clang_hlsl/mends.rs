//! Mends of the IR that clang has just made of HLSL for us, each for one way in which clang differs
//! from dxc. The patterns mean something else in any other IR, and after any optimizer.

pub use crate::context::resource::ResourceKeyword;
use crate::context::resource::name_of;
use crate::diagnostic::{Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{
    BinaryOp, CastOp, Editor, FastMath, Function, Inst, Intrinsic, Module, Predicate, Rewrite,
    Value, View,
};

/// What the driver adds to the name of a `cbuffer` that clashes with another name.
pub const RENAMED_SUFFIX: &str = "__cbuffer";

/// The module flag that asks for the loops marked `[unroll]` to be unrolled.
pub const UNROLL_FLAG: &str = "dxil.unroll";

/// What the source said that clang was not shown.
#[derive(Clone, Default)]
pub struct Keywords {
    /// A `precise` local variable or parameter has an annotation instead.
    pub has_precise: bool,
    /// By the resource's name.
    pub resources: Vec<(String, ResourceKeyword)>,
    /// The names with [`RENAMED_SUFFIX`].
    pub renamed_buffers: Vec<String>,
}

pub fn apply(module: &mut Module, keywords: &Keywords, unrolls: bool) -> Outcome {
    module.edit(|b| {
        for (name, keyword) in &keywords.resources {
            b.set_module_flag(&keyword.flag(name));
        }
        if unrolls && b.instructions().any(asks_to_unroll(**b)) {
            b.set_module_flag(UNROLL_FLAG);
        }
        // The library's code belongs to the line that calls it.
        let is_library = |it: &Function<'_>| {
            ["_ZN4hlsl", "_ZNK4hlsl"].iter().any(|start| it.name_starts_with(start.as_bytes()))
        };
        if !b.named_metadata(c"llvm.dbg.cu").is_empty() {
            b.definitions().filter(is_library).for_each(|function| b.strip_debug_info(function));
        }
        bind_globals_first(b);
        // Clang names it after the file that it was given, which may be one of ours.
        b.definitions()
            .filter(|it| it.name_starts_with(b"_GLOBAL__sub_I_"))
            .for_each(|it| b.rename(*it, "_GLOBAL__sub_I_hlsl"));
        keywords.renamed_buffers.iter().for_each(|name| restore_name(b, name));
        if keywords.has_precise || !b.calls_to(|it| it == Intrinsic::VarAnnotation).is_empty() {
            b.instructions().for_each(|instruction| make_precise(b, instruction));
        }
        b.rewrite(|instruction| {
            if copy_at_once(b, instruction).is_some() {
                return Ok(Rewrite::Erase);
            }
            let mends = [
                comparison_as_one,
                condition_as_not_zero,
                bool_from_word,
                room_for_bools,
                product_by_element,
                contract,
            ];
            let mended = mends.iter().find_map(|mend| mend(b, instruction));
            Ok(mended.map_or(Rewrite::Keep, Rewrite::With))
        })
    })
}

/// Whether clang has computed with bools in one bit. Only a rewrite of the source can mend that.
pub fn has_sign_of_wrong_types(view: View<'_>) -> bool {
    use BinaryOp::{And, Or, Xor};
    view.instructions().any(|it| {
        matches!(it.inst(), Inst::Binary(op, ..) if !matches!(op, And | Or | Xor))
            && it.ty().scalar() == view.bool()
    })
}

/// A comparison of vectors gives all ones where it holds.
fn comparison_as_one<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<Value<'a>> {
    let Inst::Cast(CastOp::SExt, bools) = it.inst() else { return None };
    (bools.ty().scalar() == b.bool()).then(|| b.cast(CastOp::ZExt, bools, it.ty()))
}

/// A vector's `?:` tests the sign. The user's own comparison is extended before any `select`.
fn condition_as_not_zero<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<Value<'a>> {
    let Inst::Compare(Predicate::Slt, numbers, zero) = it.inst() else { return None };
    let is_select = |user: &Value<'a>| matches!(user.inst(), Inst::Select(..));
    (it.ty().is_vector() && zero.is_zero() && it.users().iter().any(is_select))
        .then(|| b.compare(Predicate::Ne, numbers, zero))
}

/// Of a bool in memory only the lowest bit is read, but the host may write any word for true.
fn bool_from_word<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<Value<'a>> {
    let Inst::Cast(CastOp::Trunc, word) = it.inst() else { return None };
    (it.ty().scalar() == b.bool()).then(|| b.compare(Predicate::Ne, word, word.ty().zero()))
}

/// The copy for an `out` or `inout` vector of bools has a bit for each, but is given a word for each.
fn room_for_bools<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<Value<'a>> {
    let Inst::Alloca { ty, .. } = it.inst() else { return None };
    (ty.is_vector() && ty.scalar() == b.bool()).then(|| b.alloca(b.i32().vector(ty.lane_count())))
}

/// `a * b` of square matrices is their product. The prelude's `mul` never calls this intrinsic.
fn product_by_element<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<Value<'a>> {
    it.intrinsic().filter(|&which| which == Intrinsic::MatrixMultiply)?;
    let (left, right) = (it.operand(0), it.operand(1));
    let is_square = (2..5).all(|size| it.operand(size) == it.operand(2));
    if !is_square {
        b.report(
            error!("`*` multiplies matrices element by element, so they need one shape")
                .help("`mul` gives the product")
                .on(it),
        );
        return None;
    }
    let op = if it.ty().scalar().is_float() { BinaryOp::FMul } else { BinaryOp::Mul };
    let product = b.binary(op, left, right);
    if let Some(flags) = it.fast_math().filter(|_| product.is_instruction()) {
        b.set_fast_math(product, flags);
    }
    Some(product)
}

/// Makes one operation of `a * b + c`. The prelude keeps clang from it, since clang does so even in
/// `precise` code, and with invalid IR for matrices.
fn contract<'a>(b: &Editor<'a>, sum: Value<'a>) -> Option<Value<'a>> {
    let Inst::Binary(BinaryOp::FAdd, left, right) = sum.inst() else { return None };
    let flags = sum.fast_math().filter(|flags| flags.has(FastMath::LOOSE))?;
    [(left, right), (right, left)].into_iter().find_map(|(product, addend)| {
        let Inst::Binary(BinaryOp::FMul, x, y) = product.inst() else { return None };
        // A factor of 1 would no longer be folded away.
        if !product.has_one_use() || [x, y].iter().any(|it| it.as_float() == Some(1.0)) {
            return None;
        }
        let whole = b.math(Intrinsic::FMulAdd, &[x, y, addend]);
        b.set_fast_math(whole, flags);
        Some(whole)
    })
}

/// Without their flags, `pow` and `atan2` would get C's special cases, which dxc never gives them.
fn make_precise<'a>(b: &Editor<'a>, it: Value<'a>) {
    if !matches!(it.intrinsic(), Some(Intrinsic::Pow | Intrinsic::Atan2)) {
        b.set_fast_math(it, FastMath::NONE);
    }
}

/// `A[i] = B[j]` of a struct is a block move, which goes word by word in case the two overlap.
/// With all the loads first, they can be merged.
fn copy_at_once<'a>(b: &Editor<'a>, it: Value<'a>) -> Option<()> {
    it.intrinsic().filter(|&which| which == Intrinsic::Memcpy)?;
    let (to, from) = (it.operand(0), it.operand(1));
    let bytes =
        it.operand(2).as_int().filter(|&bytes| bytes % 4 == 0 && (4..=128).contains(&bytes))?;
    if !to.is_call() || !from.is_call() {
        return None;
    }
    b.store(b.load(b.i32().array(bytes / 4), from, 4), to, 4);
    Some(())
}

/// The buffer of the loose variables gets the last free register, and from dxc the first.
fn bind_globals_first(b: &Editor<'_>) {
    let calls = b.calls_to(|it| it == Intrinsic::HandleFromImplicitBinding).into_iter();
    calls
        .filter(|&call| name_of(call) == b"$Globals")
        .for_each(|call| b.set_operand(call, 0, b.i32().int(-1)));
}

/// A resource's name ends at its first zero.
fn restore_name(b: &Editor<'_>, renamed: &str) {
    let length = renamed.rfind(RENAMED_SUFFIX).unwrap_or(renamed.len());
    let spell = |kept: usize| {
        let bytes = renamed.bytes().take(kept).chain(std::iter::repeat(0)).take(renamed.len() + 1);
        let letters: Vec<_> = bytes.map(|byte| b.i8().int(byte.into())).collect();
        b.i8().array(letters.len() as u64).constant(&letters)
    };
    let old = Some(spell(renamed.len()));
    b.globals()
        .filter(|it| it.initializer() == old)
        .for_each(|it| b.set_initializer(it, spell(length)));
}

fn asks_to_unroll<'a>(view: View<'a>) -> impl Fn(Value<'a>) -> bool {
    let kind = view.metadata_kind("llvm.loop");
    move |branch| {
        let hints = branch.metadata(kind).map(|it| it.operands()).unwrap_or_default();
        let mut names = hints.iter().filter_map(|hint| hint.as_node()?.first()?.as_string());
        names.any(|name| name.starts_with(b"llvm.loop.unroll.") && !name.ends_with(b"disable"))
    }
}
