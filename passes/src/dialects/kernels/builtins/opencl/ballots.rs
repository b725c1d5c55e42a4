//! The masks of a sub-group: four words, with a bit for each place in the wave.

use super::super::{Builtins, is_word};
use crate::ir::prelude::*;
use crate::ir::{Intrinsic, Value};

impl<'a> Builtins<'a, '_> {
    /// `name` is such as `lt` for `get_sub_group_lt_mask`.
    pub(super) fn sub_group_mask(&self, name: &str) -> Option<Value<'a>> {
        let (b, own) = (self.b, self.place_in_wave());
        let (next, size) = (b.add(own, 1), self.sub_group_size());
        let (start, end) = match name {
            "eq" => (own, next),
            "lt" => (b.word(0), own),
            "le" => (b.word(0), next),
            "gt" => (next, size),
            "ge" => (own, size),
            _ => return None,
        };
        let word = |index| b.xor(self.bits_below(start, index), self.bits_below(end, index));
        Some(b.assemble(b.i32().vector(4), &[0, 1, 2, 3].map(word)))
    }

    /// `name` lacks its `sub_group_`.
    pub(super) fn read_ballot(&self, name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let b = self.b;
        let (&mask, rest) = arguments.split_first().filter(|it| it.0.ty() == b.i32().vector(4))?;
        let (words, own) = (b.lanes(mask), self.place_in_wave());
        let below = |end| [0, 1, 2, 3].map(|at| b.and(words[at], self.bits_below(end, at as u32)));
        let count = |end| {
            below(end)
                .iter()
                .fold(b.word(0), |sum, &it| b.add(sum, b.math(Intrinsic::Ctpop, &[it])))
        };
        // The last word with a bit decides.
        let find = |order: [usize; 4], place_in: &dyn Fn(Value<'a>) -> Value<'a>| {
            let words = below(self.sub_group_size());
            order.iter().fold(b.word(u32::MAX), |found, &at| {
                b.select(b.ne(words[at], 0), b.add(place_in(words[at]), 32 * at as u32), found)
            })
        };
        let zeros = |which, word| b.math(which, &[word, b.bool().zero()]);
        Some(match (name, rest) {
            ("inverse_ballot", []) => self.bit_of_ballot(mask, own),
            ("ballot_bit_extract", &[place]) if is_word(place.ty()) => {
                self.bit_of_ballot(mask, place)
            }
            ("ballot_bit_count", []) => count(self.sub_group_size()),
            ("ballot_inclusive_scan", []) => count(b.add(own, 1)),
            ("ballot_exclusive_scan", []) => count(own),
            ("ballot_find_lsb", []) => find([3, 2, 1, 0], &|it| zeros(Intrinsic::Cttz, it)),
            ("ballot_find_msb", []) => {
                find([0, 1, 2, 3], &|it| b.xor(zeros(Intrinsic::Ctlz, it), 31))
            }
            _ => return None,
        })
    }

    /// One word of the mask that has the places before `end`.
    fn bits_below(&self, end: Value<'a>, index: u32) -> Value<'a> {
        let b = self.b;
        let count = b.math(Intrinsic::USubSat, &[end, b.word(32 * index)]);
        b.select(b.ult(count, 32), b.sub(b.shl(b.word(1), b.and(count, 31)), 1), -1)
    }
}
