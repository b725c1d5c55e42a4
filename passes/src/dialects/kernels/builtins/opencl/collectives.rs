//! The `work_group_*` and `sub_group_*` functions. A sub-group is a wave of any size.

use super::super::groups::{Combine, Span};
use super::super::{Builtins, are_alike, is_word};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Type, Value};

/// Reads a name such as `scan_inclusive_add`.
fn combination(name: &str, ty: Type<'_>, is_signed: bool) -> Option<(Combine, Span)> {
    let (span, operation) = name.rsplit_once('_')?;
    let span = match span {
        "reduce" => Span::All,
        "scan_inclusive" => Span::Inclusive,
        "scan_exclusive" => Span::Exclusive,
        _ => return None,
    };
    Some((Combine::named(operation, ty, is_signed)?, span))
}

impl<'a> Builtins<'a, '_> {
    /// `name` lacks its `work_group_`.
    pub(super) fn work_group(
        &self,
        call: Value<'a>,
        name: &str,
        is_signed: bool,
    ) -> Option<Value<'a>> {
        let b = self.b;
        match (name, &call.arguments()[..]) {
            ("any", &[x]) if x.ty().is_int() => {
                self.unsigned(b.ne(self.count_in_group(b.ne(x, 0)), 0), call.ty())
            }
            ("all", &[x]) if x.ty().is_int() => {
                self.unsigned(b.eq(self.count_in_group(b.eq(x, 0)), 0), call.ty())
            }
            ("broadcast", &[x, ref ids @ ..])
                if x.ty().is_number() && are_alike(ids, Type::is_int) =>
            {
                let axes = ids.iter().zip(self.threads).rev();
                let source = axes
                    .fold(b.word(0), |outer, (&id, size)| b.add(b.mul(outer, size), b.fit(id, 32)));
                Some(self.broadcast_in_group(x, source))
            }
            (_, &[x]) => {
                let (how, span) = combination(name, x.ty(), is_signed)?;
                Some(self.combine_in_group(how, span, x))
            }
            _ => None,
        }
    }

    pub(super) fn sub_group(
        &self,
        call: Value<'a>,
        name: &str,
        is_signed: bool,
    ) -> Option<Value<'a>> {
        let (b, ty, arguments) = (self.b, call.ty(), call.arguments());
        self.uses_sub_group.set(true);
        let Some(name) = name.strip_prefix("sub_group_") else {
            return self.sub_group_query(name).filter(|_| arguments.is_empty());
        };
        let ask = |which, operands: &[_]| self.unsigned(b.intrinsic(which, b.bool(), operands), ty);
        match (name.strip_prefix("non_uniform_").unwrap_or(name), &arguments[..]) {
            ("barrier", _) => self.wave_barrier(),
            ("elect", []) => ask(Intrinsic::WaveIsFirstLane, &[]),
            ("any", &[x]) if x.ty().is_int() => ask(Intrinsic::WaveAny, &[b.ne(x, 0)]),
            ("all", &[x]) if x.ty().is_int() => ask(Intrinsic::WaveAll, &[b.ne(x, 0)]),
            ("all_equal", &[x]) if x.ty().is_number() => ask(Intrinsic::WaveAllEqual, &[x]),
            ("ballot", &[x]) if x.ty().is_int() => Some(self.wave_ballot(b.ne(x, 0))),
            ("broadcast_first", &[x]) if x.ty().is_number() => {
                Some(b.math(Intrinsic::WaveReadFirstLane, &[x]))
            }
            (name, &[x, other]) if x.ty().scalar().is_number() && is_word(other.ty()) => {
                let place = match name {
                    "broadcast" | "shuffle" => other,
                    "shuffle_xor" => b.xor(self.place_in_wave(), other),
                    "shuffle_up" => b.sub(self.place_in_wave(), other),
                    "shuffle_down" => b.add(self.place_in_wave(), other),
                    _ => return None,
                };
                Some(self.read_thread(x, place))
            }
            (name, &[x]) => {
                let (how, span) = combination(name, x.ty(), is_signed)?;
                Some(self.combine_in_wave(how, span, x))
            }
            _ => None,
        }
    }

    fn sub_group_query(&self, name: &str) -> Option<Value<'a>> {
        let (b, size, threads) = (self.b, self.wave_size(), self.b.word(self.thread_count()));
        Some(match name {
            "get_sub_group_local_id" => self.place_in_wave(),
            "get_sub_group_id" => b.udiv(self.flat_id(), size),
            "get_max_sub_group_size" => b.math(Intrinsic::UMin, &[size, threads]),
            "get_sub_group_size" => {
                let start = b.and(self.flat_id(), b.neg(size));
                b.math(Intrinsic::UMin, &[size, b.sub(threads, start)])
            }
            "get_num_sub_groups" | "get_enqueued_num_sub_groups" => {
                b.add(b.udiv(b.sub(threads, 1), size), 1)
            }
            _ => return None,
        })
    }
}
