//! Pointers as integers of 64 bits, where the usual packing would not do: in a set that reaches an
//! array of byte-address buffers, or that also has 32-bit pointers to its variables.
//!
//! | Space | Upper word | Lower word |
//! |---|---|---|
//! | A buffer of the array | Its index plus 1 | The offset |
//! | Another resource | The top bit, and the space | The position |
//! | Private or shared | 0 | The position, and the top bit if it is shared |
//!
//! Hosts write pointers of the first kind. Those of the last survive being cut to 32 bits.

use super::address::{Address, FIRST_ADDRESS};
use super::alias_sets::{AliasSet, Space};
use super::offset::Offset;
use crate::context::resource::HandleType;
use crate::ir::{Editor, Value, words};

const TOP_BIT: u32 = 1 << 31;

/// The positions among a set's spaces of those that are packed in ways of their own.
#[derive(Clone, Copy)]
pub struct Packing {
    array: Option<u32>,
    private: Option<u32>,
    shared: Option<u32>,
    has_others: bool,
}

impl Packing {
    pub fn of(set: &AliasSet<'_>) -> Option<Self> {
        let find = |wanted| set.spaces.iter().position(|&it| it == wanted).map(|at| at as u32);
        let mut arrays = (0..).zip(&set.spaces).filter_map(|(at, space)| match space {
            Space::Resource(resource) if resource.is_indexed => Some((at, resource.handle.ty())),
            _ => None,
        });
        let array = match (arrays.next(), arrays.next()) {
            (None, _) => None,
            (Some((at, ty)), None) if !HandleType::of(ty).ok()?.has_elements() => Some(at),
            _ => return None,
        };
        let (private, shared) = (find(Space::Private), find(Space::Shared));
        let has_others = set.spaces.len() > [array, private, shared].iter().flatten().count();
        let is_needed = array.is_some() || (set.has_narrow_variables && set.spaces.len() > 1);
        (set.escapes && set.pointer_bits >= 64 && is_needed).then_some(Self {
            array,
            private,
            shared,
            has_others,
        })
    }

    pub fn pack<'a>(self, b: &Editor<'a>, address: &Address<'a>, position: Value<'a>) -> Value<'a> {
        // In a set that escapes, a pointer that may be in several spaces is an integer already.
        let halves = match address.space.as_u32() {
            _ if position.is_zero() => [position; 2],
            space if space == self.array => [address.offset.bytes(b), b.add(address.slot, 1)],
            space if space == self.private => [position, b.word(0)],
            space if space == self.shared => [b.or(position, TOP_BIT), b.word(0)],
            _ => [position, b.or(address.space, TOP_BIT)],
        };
        words::from_halves(b, b.i64(), halves)
    }

    pub fn unpack<'a>(self, b: &Editor<'a>, integer: Value<'a>) -> Address<'a> {
        let [low, high] = words::halves(b, b.fit(integer, 64));
        let is_variable = b.eq(high, 0);
        let from_position = |position| b.sub(position, FIRST_ADDRESS);
        // Each has its test, its space and its offset. The last one needs no test.
        let kinds = [
            self.array.map(|at| (b.sgt(high, 0), b.word(at), low)),
            self.shared.map(|at| {
                (b.and(is_variable, b.slt(low, 0)), b.word(at), from_position(b.xor(low, TOP_BIT)))
            }),
            self.private.map(|at| (is_variable, b.word(at), from_position(low))),
            self.has_others.then(|| (is_variable, b.and(high, !TOP_BIT), from_position(low))),
        ];
        let chosen = kinds.into_iter().flatten().rev().reduce(|(_, space, offset), kind| {
            (kind.0, b.select(kind.0, kind.1, space), b.select(kind.0, kind.2, offset))
        });
        let (_, space, offset) = chosen.expect("such a set has a space");
        let (slot, offset) = (b.sub(high, 1), Offset::scaled(offset, 1));
        Address { space, slot, offset, integer: Some(integer), ..Address::null(b) }
    }
}
