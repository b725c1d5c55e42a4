//! What a pointer or a handle becomes: a few integers, most of them constants.

use super::alias_sets::{AliasSet, Space};
use super::offset::{Offset, times};
use super::packing::Packing;
use crate::context::resource::HandleType;
use crate::diagnostic::{Fallible, error};
use crate::ir::words;
use crate::ir::{Editor, Value, Values};

/// The integer value of a pointer to a space's first byte. It keeps null and other small integers
/// from being valid addresses.
pub const FIRST_ADDRESS: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Address<'a> {
    /// The index of the space within the alias set.
    pub space: Value<'a>,
    /// The index into an array of resources.
    pub slot: Value<'a>,
    /// An element's index, or a texel's coordinates.
    pub element: [Value<'a>; 3],
    pub offset: Offset<'a>,
    /// The resource's handle, as long as only one resource is possible.
    pub handle: Option<Value<'a>>,
    /// The pointer as one integer, in a set that escapes.
    pub integer: Option<Value<'a>>,
}

impl<'a> Address<'a> {
    pub fn new(b: &Editor<'a>, space: u32, offset: i32) -> Self {
        let (zero, offset) = (b.word(0), Offset::constant(offset));
        Self {
            space: b.word(space),
            slot: zero,
            element: [zero; 3],
            offset,
            handle: None,
            integer: None,
        }
    }

    pub fn null(b: &Editor<'a>) -> Self {
        Self::new(b, 0, -(FIRST_ADDRESS as i32))
    }
}

/// How the addresses of one set are packed into integers.
pub struct Encoding<'a> {
    /// For each space, the bytes of an element; 0 if it has none.
    strides: Values<'a>,
    has_slots: bool,
    coordinates: usize,
    granule: u32,
    /// How many low bits of a packed address hold the byte offset. The bits above hold the space.
    pub offset_bits: u32,
    /// Whether pointers have a second word, which then names the space.
    pub is_wide: bool,
    packing: Option<Packing>,
}

impl<'a> Encoding<'a> {
    pub fn new(b: &Editor<'a>, set: &AliasSet<'a>) -> Self {
        let mut encoding = Self {
            strides: Values::new(),
            has_slots: false,
            coordinates: 0,
            granule: set.granule,
            offset_bits: (set.spaces.len().max(1) as u32 - 1).leading_zeros(),
            is_wide: set.pointer_bits >= 64 && set.spaces.len() > 1,
            packing: Packing::of(set),
        };
        for space in &set.spaces {
            let mut stride = 0;
            if let Space::Resource(resource) = space {
                encoding.has_slots |= resource.is_indexed;
                if let Some(ty) =
                    HandleType::of(resource.handle.ty()).ok().filter(|&ty| ty.has_elements())
                {
                    let coordinates = if ty.kind.is_texture() { ty.kind.coordinates() } else { 1 };
                    encoding.coordinates = encoding.coordinates.max(coordinates);
                    stride = ty.size(**b) as u32;
                }
            }
            encoding.strides.push(b.word(stride));
        }
        encoding
    }

    /// The components of an address that can differ within the set, as a phi carries them.
    pub fn components(
        &self,
        b: &Editor<'a>,
        address: &Address<'a>,
        is_pointer: bool,
    ) -> Values<'a> {
        let mut components = Values::new();
        components.extend((self.strides.len() > 1).then_some(address.space));
        components.extend(self.has_slots.then_some(address.slot));
        if is_pointer {
            components.extend(address.element.into_iter().take(self.coordinates));
            components.push(address.offset.count(b, self.granule));
        }
        components
    }

    pub fn assemble(&self, b: &Editor<'a>, components: &[Value<'a>]) -> Address<'a> {
        let mut components = components.iter().copied();
        let mut take =
            |is_there: bool| is_there.then(|| components.next()).flatten().unwrap_or(b.word(0));
        let (space, slot) = (take(self.strides.len() > 1), take(self.has_slots));
        let element = [0, 1, 2].map(|axis| take(axis < self.coordinates));
        let offset = Offset::scaled(take(true), self.granule);
        Address { space, slot, element, offset, handle: None, integer: None }
    }

    /// Gives the byte distance from the start of the space, plus [`FIRST_ADDRESS`].
    pub fn position(&self, b: &Editor<'a>, address: &Address<'a>) -> Value<'a> {
        let bytes = address.offset.plus(FIRST_ADDRESS as i32).bytes(b);
        if self.coordinates == 0 {
            return bytes;
        }
        let stride = b.choose(address.space, &self.strides);
        let element = address.element[0];
        b.add(
            stride
                .as_u32()
                .map_or_else(|| b.mul(element, stride), |stride| times(b, element, stride)),
            bytes,
        )
    }

    pub fn pack_pointer(&self, b: &Editor<'a>, address: &Address<'a>) -> Fallible<Value<'a>> {
        if (self.has_slots && self.packing.is_none()) || self.coordinates > 1 {
            return Err(error!(
                "a pointer into a texture or an array of resources cannot be kept in memory or as an integer"
            )
            .help("keep the indices instead"));
        }
        let position = self.position(b, address);
        if let Some(packing) = self.packing {
            return Ok(packing.pack(b, address, position));
        }
        Ok(match self.is_wide {
            true => words::from_halves(b, b.i64(), [position, address.space]),
            false => self.tag(b, address.space, position),
        })
    }

    pub fn unpack_pointer(&self, b: &Editor<'a>, integer: Value<'a>) -> Address<'a> {
        if let Some(packing) = self.packing {
            return packing.unpack(b, integer);
        }
        let (space, position) = match self.is_wide {
            true => (words::halves(b, b.fit(integer, 64))[1], b.fit(integer, 32)),
            false => self.untag(b, b.fit(integer, 32)),
        };
        let offset = Offset::scaled(position, 1).plus(-(FIRST_ADDRESS as i32));
        Address { space, offset, integer: Some(integer), ..Address::null(b) }
    }

    pub fn pack_handle(&self, b: &Editor<'a>, address: &Address<'a>) -> Value<'a> {
        self.tag(b, address.space, if self.has_slots { address.slot } else { b.word(0) })
    }

    pub fn unpack_handle(&self, b: &Editor<'a>, word: Value<'a>) -> Address<'a> {
        let (space, slot) = self.untag(b, word);
        Address { space, slot, ..Address::new(b, 0, 0) }
    }

    fn tag(&self, b: &Editor<'a>, space: Value<'a>, low: Value<'a>) -> Value<'a> {
        if self.offset_bits == 32 { low } else { b.add(b.shl(space, self.offset_bits), low) }
    }

    fn untag(&self, b: &Editor<'a>, word: Value<'a>) -> (Value<'a>, Value<'a>) {
        match self.offset_bits {
            32 => (b.word(0), word),
            bits => (b.lshr(word, bits), b.and(word, b.i32().mask(0..bits))),
        }
    }
}
