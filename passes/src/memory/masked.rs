//! Turns masked loads and stores into an access for each lane. LLVM's own pass merges the whole
//! vector after each lane, which is quadratic once vectors are split.

use crate::ir::{Editor, Intrinsic, Rewrite, Value, Values};

pub fn is_masked(which: Intrinsic) -> bool {
    which.name().starts_with("llvm.masked.")
}

pub fn expand<'a>(b: &Editor<'a>, call: Value<'a>, which: Intrinsic) -> Rewrite<'a> {
    let stored = call.ty().is_void().then(|| call.operand(0));
    let first = u32::from(stored.is_some());
    let (base, mask) = (call.operand(first), call.operand(first + 1));
    let (ty, alignment) = (stored.unwrap_or(call).ty(), call.argument_alignment(first));
    let is_packed = matches!(which, Intrinsic::MaskedExpandLoad | Intrinsic::MaskedCompressStore);
    let is_scattered = base.ty().is_vector();
    if !is_scattered && !is_packed && mask == mask.ty().int(1) {
        return match stored {
            Some(vector) => Rewrite::With(b.store(vector, base, alignment)),
            None => Rewrite::With(b.load(ty, base, alignment)),
        };
    }
    let stride = if is_scattered { 0 } else { b.size_of(ty.scalar()) };
    let alignment = 1 << (u64::from(alignment) | stride).trailing_zeros();
    let (mut position, mut loaded) = (b.word(0), Values::new());
    for lane in 0..ty.lane_count() {
        let is_on = b.extract(mask, lane);
        let pointer = || match is_scattered {
            true => b.extract(base, lane),
            false => b.in_bounds_gep(ty.scalar(), base, &[position]),
        };
        let load = || b.load(ty.scalar(), pointer(), alignment);
        let store = |vector| _ = b.store(b.extract(vector, lane), pointer(), alignment);
        let fallback = || b.extract(call.operand(2), lane);
        match (stored, is_on.as_int()) {
            (Some(_), Some(0)) => {}
            (Some(vector), Some(_)) => store(vector),
            (Some(vector), None) => b.when(is_on, || store(vector)),
            (None, Some(0)) => loaded.push(fallback()),
            (None, Some(_)) => loaded.push(load()),
            (None, None) => loaded.push(b.value_when(is_on, fallback(), load)),
        }
        let step = if is_packed { b.fit(is_on, 32) } else { b.word(1) };
        position = b.speculatively(|| b.add(position, step));
    }
    if stored.is_some() { Rewrite::Erase } else { Rewrite::With(b.assemble(ty, &loaded)) }
}
