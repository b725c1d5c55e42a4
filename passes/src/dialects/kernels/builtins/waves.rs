//! What the threads of a warp or a sub-group do together. Either is one wave.

use super::Builtins;
use super::groups::{Combine, Span};
use crate::diagnostic::{Fallible, error};
use crate::ir::prelude::*;
use crate::ir::{Function, Intrinsic, Value};

pub const WARP_SIZE: u32 = 32;

impl<'a> Builtins<'a, '_> {
    /// Notes that a call works on a warp, and gives the thread's place in it.
    pub(super) fn place_in_warp(&self, call: Value<'a>) -> Value<'a> {
        self.uses_warp.set(self.uses_warp.get().or(Some(call)));
        self.place_in_wave()
    }

    pub(super) fn place_in_wave(&self) -> Value<'a> {
        self.b.intrinsic(Intrinsic::WaveLaneIndex, self.b.i32(), &[])
    }

    pub(super) fn wave_size(&self) -> Value<'a> {
        self.b.intrinsic(Intrinsic::WaveLaneCount, self.b.i32(), &[])
    }

    /// Admits only the waves that hold a whole warp.
    pub(super) fn demand_whole_warps(&self, entry: Function<'a>, call: Value<'a>) -> Fallible {
        let features = call.function().and_then(|it| it.string_attribute("target-features"));
        if features.is_some_and(|list| list.contains("+wavefrontsize64")) {
            return Err(error!(
                "this code was compiled for warps of 64 threads, and a warp has 32"
            )
            .help("compile it for a GPU such as gfx1030"));
        }
        if self.model < 6 {
            return Err(error!(
                "a kernel that uses its warp needs shader model 6.6, not 6.{}",
                self.model
            )
            .note("earlier models cannot demand a wave size"));
        }
        let sizes = match self.thread_count().next_power_of_two().max(4) {
            least if least < WARP_SIZE && self.model >= 8 => format!("{least},{WARP_SIZE},0"),
            _ => format!("{WARP_SIZE},0,0"),
        };
        self.b.set_string_attribute(entry, "hlsl.wavesize", &sizes);
        Ok(())
    }

    pub(super) fn read_thread(&self, value: Value<'a>, place: Value<'a>) -> Value<'a> {
        self.b.math(Intrinsic::WaveReadLane, &[value, place])
    }

    /// Four words, with a bit for each active thread in which the condition holds.
    pub(super) fn wave_ballot(&self, condition: Value<'a>) -> Value<'a> {
        self.b.intrinsic(Intrinsic::WaveBallot, self.b.i32().vector(4), &[condition])
    }

    pub(super) fn bit_of_ballot(&self, ballot: Value<'a>, place: Value<'a>) -> Value<'a> {
        let b = self.b;
        b.and(b.lshr(b.choose(b.lshr(place, 5), &b.lanes(ballot)), b.and(place, 31)), 1)
    }

    pub(super) fn warp_ballot(&self, call: Value<'a>, condition: Value<'a>) -> Value<'a> {
        self.place_in_warp(call);
        self.b.extract(self.wave_ballot(condition), 0)
    }

    /// A word with the bits of the earlier threads of the warp.
    pub(super) fn earlier_in_warp(&self, call: Value<'a>) -> Value<'a> {
        self.b.sub(self.b.shl(self.b.word(1), self.place_in_warp(call)), 1)
    }

    /// The threads of a wave run together, so only memory needs ordering.
    pub(super) fn wave_barrier(&self) -> Option<Value<'a>> {
        Some(self.b.intrinsic(Intrinsic::AllBarrier, self.b.void(), &[]))
    }

    /// Folds the value of each active thread of the warp that is in `mask`, with its bit. Threads
    /// may give different masks, so all of them visit every active one.
    pub(super) fn fold_warp(
        &self,
        call: Value<'a>,
        [mask, own, initial]: [Value<'a>; 3],
        step: impl FnOnce([Value<'a>; 3]) -> Value<'a>,
    ) -> Value<'a> {
        let b = self.b;
        let active = self.warp_ballot(call, b.bool().int(1));
        b.repeat([initial, active], |[folded, left]| {
            let (bit, place) = (b.and(left, b.neg(left)), b.math(Intrinsic::FirstBitLow, &[left]));
            let next = step([folded, self.read_thread(own, place), bit]);
            let left = b.xor(left, bit);
            ([b.select(b.ne(b.and(mask, bit), 0), next, folded), left], b.ne(left, 0))
        })[0]
    }

    /// Combines the values of the active threads.
    pub(super) fn combine_in_wave(&self, how: Combine, span: Span, own: Value<'a>) -> Value<'a> {
        use Intrinsic::*;
        let b = self.b;
        let is_unsigned = |is_signed: bool| !is_signed && own.ty().is_int();
        let which = match (how, span) {
            _ if own.ty().bits() < 32 => return self.combine_one_by_one(how, span, own),
            (Combine::Add, Span::All) => WaveSum,
            (Combine::Add, _) => WavePrefixSum,
            (Combine::Multiply, Span::All) => WaveProduct,
            (Combine::Multiply, _) => WavePrefixProduct,
            (_, Span::Inclusive | Span::Exclusive) => {
                return self.combine_one_by_one(how, span, own);
            }
            (Combine::Min { is_signed }, _) if is_unsigned(is_signed) => WaveUMin,
            (Combine::Max { is_signed }, _) if is_unsigned(is_signed) => WaveUMax,
            (Combine::Min { .. }, _) => WaveMin,
            (Combine::Max { .. }, _) => WaveMax,
            (Combine::And, _) => WaveAnd,
            (Combine::Or, _) => WaveOr,
            (Combine::Xor, _) => WaveXor,
        };
        let result = b.math(which, &[own]);
        if span == Span::Inclusive { how.apply(b, result, own) } else { result }
    }

    fn combine_one_by_one(&self, how: Combine, span: Span, own: Value<'a>) -> Value<'a> {
        let b = self.b;
        let end = match span {
            Span::All => self.wave_size(),
            Span::Inclusive => b.add(self.place_in_wave(), 1),
            Span::Exclusive => self.place_in_wave(),
        };
        self.combine_some(how, own, |place| b.ult(place, end))
    }

    /// Combines the values of the active threads at the places that each thread wants.
    pub(super) fn combine_some(
        &self,
        how: Combine,
        own: Value<'a>,
        wants: impl FnOnce(Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let b = self.b;
        let (active, size) = (self.wave_ballot(b.bool().int(1)), self.wave_size());
        b.repeat([how.identity(own.ty()), b.word(0)], |[folded, place]| {
            let is_active = b.ne(self.bit_of_ballot(active, place), 0);
            let next = how.apply(b, folded, self.read_thread(own, place));
            let folded = b.select(b.and(is_active, wants(place)), next, folded);
            let place = b.add(place, 1);
            ([folded, place], b.ult(place, size))
        })[0]
    }
}
