//! The `work_group_*` and `sub_group_*` functions. A sub-group is a wave of any size.

use super::super::groups::{Combine, Span};
use super::super::{Builtins, are_alike, is_word};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Type, Value};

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
                self.reduce(name, x, is_signed, |how, span, x| self.combine_in_group(how, span, x))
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
        let name = name.strip_prefix("non_uniform_").unwrap_or(name);
        match (name, &arguments[..]) {
            ("barrier", _) => self.wave_barrier(),
            ("elect", []) => ask(Intrinsic::WaveIsFirstLane, &[]),
            ("any", &[x]) if x.ty().is_int() => ask(Intrinsic::WaveAny, &[b.ne(x, 0)]),
            ("all", &[x]) if x.ty().is_int() => ask(Intrinsic::WaveAll, &[b.ne(x, 0)]),
            ("all_equal", &[x]) if x.ty().is_number() => ask(Intrinsic::WaveAllEqual, &[x]),
            ("ballot", &[x]) if x.ty().is_int() => Some(self.wave_ballot(b.ne(x, 0))),
            ("broadcast_first", &[x]) if x.ty().is_number() => {
                Some(b.math(Intrinsic::WaveReadFirstLane, &[x]))
            }
            _ if name.contains("ballot") => self.read_ballot(name, &arguments),
            ("rotate", &[x, distance]) => self.rotate(x, distance, self.wave_size()),
            ("clustered_rotate", &[x, distance, size]) => self.rotate(x, distance, size),
            (_, &[x, size]) if let Some(name) = name.strip_prefix("clustered_") => {
                let own = Some(self.place_in_wave()).filter(|it| it.ty() == size.ty())?;
                self.reduce(name, x, is_signed, |how, _, x| {
                    self.combine_some(how, x, |place| b.ult(b.xor(place, own), size))
                })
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
                self.reduce(name, x, is_signed, |how, span, x| self.combine_in_wave(how, span, x))
            }
            _ => None,
        }
    }

    /// Has `combine` do what a name such as `scan_inclusive_add` or `reduce_logical_or` says.
    fn reduce(
        &self,
        name: &str,
        x: Value<'a>,
        is_signed: bool,
        combine: impl FnOnce(Combine, Span, Value<'a>) -> Value<'a>,
    ) -> Option<Value<'a>> {
        let (b, plain) = (self.b, name.replace("_logical", ""));
        let (span, operation) = plain.rsplit_once('_')?;
        let span = match span {
            "reduce" => Span::All,
            "scan_inclusive" => Span::Inclusive,
            "scan_exclusive" => Span::Exclusive,
            _ => return None,
        };
        let how = Combine::named(operation, x.ty(), is_signed)?;
        if plain == name {
            return Some(combine(how, span, x));
        }
        is_word(x.ty()).then(|| b.and(combine(how, span, b.fit(b.ne(x, 0), 32)), 1))
    }

    /// Within parts of the wave whose `size` is a power of two.
    fn rotate(&self, x: Value<'a>, distance: Value<'a>, size: Value<'a>) -> Option<Value<'a>> {
        let (b, own) = (self.b, self.place_in_wave());
        (x.ty().is_number() && are_alike(&[distance, size], is_word)).then(|| {
            let within = b.and(b.add(own, distance), b.sub(size, 1));
            self.read_thread(x, b.or(b.and(own, b.neg(size)), within))
        })
    }

    /// The last sub-group may be partial.
    pub(super) fn sub_group_size(&self) -> Value<'a> {
        let (b, size) = (self.b, self.wave_size());
        let start = b.and(self.flat_id(), b.neg(size));
        b.math(Intrinsic::UMin, &[size, b.sub(b.word(self.thread_count()), start)])
    }

    fn sub_group_query(&self, name: &str) -> Option<Value<'a>> {
        let (b, size, threads) = (self.b, self.wave_size(), self.b.word(self.thread_count()));
        Some(match name {
            "get_sub_group_local_id" => self.place_in_wave(),
            "get_sub_group_id" => b.udiv(self.flat_id(), size),
            "get_max_sub_group_size" => b.math(Intrinsic::UMin, &[size, threads]),
            "get_sub_group_size" => self.sub_group_size(),
            "get_num_sub_groups" | "get_enqueued_num_sub_groups" => {
                b.add(b.udiv(b.sub(threads, 1), size), 1)
            }
            _ => {
                self.sub_group_mask(name.strip_prefix("get_sub_group_")?.strip_suffix("_mask")?)?
            }
        })
    }
}
