//! Reads and writes a value of any type at any byte, in whatever holds the bytes.
//!
//! Each kind of storage moves whole units: a cell, a word, or a lane of a texel. A value that is
//! not made of whole units is cut into pieces that each lie within one.

use dxil::Kind;

use super::arena::Cells;
use super::offset::Offset;
use crate::context::resource::HandleType;
use crate::context::target::Target;
use crate::diagnostic::{Diagnostic, Fallible, error};
use crate::ir::prelude::*;
use crate::ir::words;
use crate::ir::{AtomicOp, Editor, Intrinsic, Type, TypeKind, Value, Values};

const ROW: u32 = 16;
pub(super) const NO_UNITS: &str = "a typed object is reached through its members";

#[derive(Clone, Copy)]
pub enum Storage<'a> {
    Cells(Cells<'a>),
    /// An object that keeps its type. `typed.rs` leads from it to cells.
    Typed {
        base: Value<'a>,
        ty: Type<'a>,
    },
    Resource {
        handle: Value<'a>,
        ty: HandleType<'a>,
        element: [Value<'a>; 3],
        /// Whether a run-time offset is taken to stay in its element, as LLVM's own pass takes it.
        trusts_offset: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Place<'a, 'b> {
    pub b: &'b Editor<'a>,
    pub target: Target,
    pub storage: Storage<'a>,
    pub offset: Offset<'a>,
    /// The alignment that the load or store states.
    pub alignment: u32,
    pub is_volatile: bool,
}

impl<'a> Place<'a, '_> {
    pub fn load(self, ty: Type<'a>) -> Fallible<Value<'a>> {
        let b = self.b;
        if let Some(value) = self.load_directly(ty)? {
            return Ok(value);
        }
        if ty.is_target() {
            return Ok(ty.poison());
        }
        if self.is_typed_access(ty) {
            return self.load_typed(ty);
        }
        if has_addressable_members(ty) {
            let member = |(index, member)| self.at(b.offset_of(ty, index) as u32).load(member);
            return Ok(b.assemble(
                ty,
                &(0..).zip(ty.members()).map(member).collect::<Fallible<Values<'a>>>()?,
            ));
        }
        let size = b.stored_size_of(ty) as u32;
        if size == self.unit()
            && self.remainder(size) == Some(0)
            && ty.is_number()
            && ty.bits() == 8 * size
        {
            return Ok(b.bitcast(self.load_unit()?, ty));
        }
        if ty.is_double() {
            return Ok(words::from_halves(b, ty, [self.load(b.i32())?, self.at(4).load(b.i32())?]));
        }
        let mut bits = b.int_type(8 * size).zero();
        for (start, length) in self.pieces(size) {
            let (unit, shift) = self.at(start).enclosing_unit(self.unit());
            let piece = b.fit(b.lshr(b.to_bits(unit.load_unit()?), shift), 8 * length);
            bits = b.or(bits, b.shl(b.fit(piece, 8 * size), 8 * start));
        }
        Ok(b.bitcast(b.fit(bits, b.bit_size_of(ty)), ty))
    }

    pub fn store(self, value: Value<'a>) -> Fallible {
        let (b, ty) = (self.b, value.ty());
        if let Storage::Resource { ty, .. } = self.storage {
            ty.check_writable("a store")?;
        }
        if ty.is_target() || self.store_directly(value)? {
            return Ok(());
        }
        if self.is_typed_access(ty) {
            return self.store_typed(value);
        }
        if has_addressable_members(ty) {
            let store = |index| {
                self.at(b.offset_of(ty, index) as u32).store(b.extract(value, index as u32))
            };
            return (0..ty.member_count()).try_for_each(store);
        }
        let size = b.stored_size_of(ty) as u32;
        if size == self.unit()
            && self.remainder(size) == Some(0)
            && ty.is_number()
            && ty.bits() == 8 * size
        {
            return self.store_unit(value);
        }
        if ty.is_double() {
            let [low, high] = words::halves(b, value);
            return self.store(low).and(self.at(4).store(high));
        }
        let bits = b.fit(b.bitcast(value, b.int_type(b.bit_size_of(ty))), 8 * size);
        self.pieces(size).into_iter().try_for_each(|(start, length)| {
            let piece = b.fit(b.lshr(bits, 8 * start), 8 * length);
            if length == self.unit() {
                self.at(start).store_unit(piece)
            } else {
                self.at(start).store_within_unit(piece)
            }
        })
    }

    /// A handle, or the struct of a resource's symbol, moves whole. Only volatile accesses have those.
    fn is_typed_access(self, ty: Type<'a>) -> bool {
        let moves_whole = self.is_volatile && ty.kind() == TypeKind::Struct;
        matches!(self.storage, Storage::Typed { .. })
            && (moves_whole || !has_addressable_members(ty))
    }

    pub fn at(self, bytes: u32) -> Self {
        let alignment = 1 << (self.alignment | bytes).trailing_zeros();
        Self { offset: self.offset.plus(bytes as i32), alignment, ..self }
    }

    /// The bytes that the storage moves at once.
    pub fn unit(self) -> u32 {
        match self.storage {
            Storage::Cells(cells) => cells.cell.bits() / 8,
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Resource { ty, .. } if ty.kind.is_typed() => (ty.element.bits() / 8).max(1),
            Storage::Resource { ty, .. }
                if ty.kind == Kind::StructuredBuffer && ty.size(**self.b) % 4 != 0 =>
            {
                2
            }
            Storage::Resource { .. } => 4,
        }
    }

    /// The offset's remainder by a power of two, where it is known.
    pub fn remainder(self, size: u32) -> Option<u32> {
        self.offset.remainder(size).or((self.alignment >= size).then_some(0))
    }

    /// Cuts `size` bytes into pieces that each lie within one unit. Gives each one's start and
    /// length.
    fn pieces(self, size: u32) -> Vec<(u32, u32)> {
        let unit = self.unit();
        let (step, skipped) = match self.remainder(unit) {
            Some(remainder) => (unit, remainder),
            None => (self.alignment.max(self.offset.alignment()), 0),
        };
        let ends = (step - skipped..size).step_by(step as usize).chain([size]);
        ends.scan(0, |start, end| Some((*start, end - std::mem::replace(start, end)))).collect()
    }

    /// Gives the aligned unit of `size` bytes that holds this place, and this place's bit offset in
    /// it.
    pub fn enclosing_unit(self, size: u32) -> (Self, Value<'a>) {
        let b = self.b;
        let (offset, skipped) = match self.remainder(size) {
            Some(remainder) => (self.offset.plus(-(remainder as i32)), b.word(remainder)),
            None => (
                Offset::scaled(self.offset.count(b, size), size),
                b.and(self.offset.bytes(b), size - 1),
            ),
        };
        (Self { offset, alignment: size, ..self }, b.fit(b.shl(skipped, 3), 8 * size))
    }

    pub fn cell_pointer(self, cells: Cells<'a>) -> Value<'a> {
        cells.pointer(self.b, self.offset.count(self.b, self.unit()))
    }

    /// The element that holds this place, and the offset in it.
    fn locate(self) -> (Value<'a>, Offset<'a>) {
        let b = self.b;
        let Storage::Resource { ty, element: [index, ..], .. } = self.storage else {
            return (b.word(0), self.offset);
        };
        let stride = (ty.size(**b) as u32).max(1);
        if self.is_in_first_element(1, stride) {
            return (index, self.offset);
        }
        let (elements, rest) = self.offset.divide(b, stride);
        (b.add(index, elements), rest)
    }

    /// Whether `size` bytes from here lie in the element that the pointer was made from.
    fn is_in_first_element(self, size: u32, stride: u32) -> bool {
        let is_trusted = matches!(self.storage, Storage::Resource { trusts_offset: true, .. });
        (is_trusted && self.offset.remainder(stride).is_none())
            || self.offset.is_below(**self.b, size, stride)
    }

    /// Whether `size` bytes from here are sure to lie in one element of a structured buffer.
    pub fn is_in_one_element(self, size: u32, buffer: HandleType<'a>) -> bool {
        let stride = (buffer.size(**self.b) as u32).max(1);
        let aligned_block = 1 << (self.alignment | stride).trailing_zeros();
        buffer.kind != Kind::StructuredBuffer
            || self.offset.stays_within_a_unit(size, stride)
            || (self.offset.remainder(stride).is_none() && size <= aligned_block)
            || self.is_in_first_element(size, stride)
    }

    /// The operands by which a resource's ops find this place. Unused ones are poison.
    pub fn coordinates(self) -> [Value<'a>; 3] {
        let (b, unused) = (self.b, self.b.i32().poison());
        let Storage::Resource { ty, element, .. } = self.storage else { return [unused; 3] };
        match ty.kind {
            Kind::RawBuffer => [self.offset.bytes(b), unused, unused],
            Kind::TypedBuffer => [self.locate().0, unused, unused],
            Kind::StructuredBuffer => {
                let (index, offset) = self.locate();
                [index, offset.bytes(b), unused]
            }
            _ => std::array::from_fn(|axis| {
                if axis < ty.kind.coordinates() { element[axis] } else { unused }
            }),
        }
    }

    /// Whether one op of a raw or structured buffer moves a value of this type from here.
    fn is_one_raw_access(self, ty: Type<'a>, buffer: HandleType<'a>) -> bool {
        let size = ty.bits() / 8;
        let is_16_bit = matches!(ty.scalar().kind(), TypeKind::Int(16) | TypeKind::Half);
        let has_own_type =
            is_16_bit && self.target.model >= 2 && super::has_16_bits(buffer.element);
        if size < 2 || ty.lane_count() > 4 || !(self.target.has_type(ty.scalar()) || has_own_type) {
            return false;
        }
        let is_aligned = self.remainder(size) == Some(0) && size.min(4) <= self.unit();
        is_aligned && self.is_in_one_element(size * ty.lane_count(), buffer)
    }

    fn is_whole_texel(self, ty: Type<'a>, buffer: HandleType<'a>) -> bool {
        ty == buffer.element
            && self.offset.remainder((buffer.size(**self.b) as u32).max(1)) == Some(0)
    }

    fn load_directly(self, ty: Type<'a>) -> Fallible<Option<Value<'a>>> {
        let Storage::Resource { ty: buffer, .. } = self.storage else { return Ok(None) };
        let size = ty.bits() / 8;
        Ok(match buffer.kind {
            Kind::CBuffer
                if size >= 2
                    && self.target.has_type(ty.scalar())
                    && self.remainder(size) == Some(0) =>
            {
                Some(self.load_from_rows(ty))
            }
            kind if kind.is_raw_or_structured() && self.is_one_raw_access(ty, buffer) => {
                Some(self.read(ty)?)
            }
            kind if kind.is_typed() && self.is_whole_texel(ty, buffer) => Some(self.read(ty)?),
            _ => None,
        })
    }

    fn store_directly(self, value: Value<'a>) -> Fallible<bool> {
        let Storage::Resource { ty: buffer, .. } = self.storage else { return Ok(false) };
        let is_direct = match buffer.kind.is_typed() {
            true => self.is_whole_texel(value.ty(), buffer),
            false => self.is_one_raw_access(value.ty(), buffer),
        };
        if is_direct { self.write(value).map(|()| true) } else { Ok(false) }
    }

    /// The handle and coordinates of a buffer's load or store, and whether the buffer is typed.
    fn buffer_operands(self) -> (Values<'a>, bool) {
        let Storage::Resource { handle, ty, .. } = self.storage else {
            unreachable!("cells have no handle")
        };
        let [index, offset, _] = self.coordinates();
        let operands = &[handle, index, offset][..if ty.kind.is_typed() { 2 } else { 3 }];
        (Values::from_slice(operands), ty.kind.is_typed())
    }

    /// The handle and the coordinates of a texel, if this is in a texture.
    fn texel(self) -> Fallible<Option<(Kind, [Value<'a>; 2])>> {
        let Storage::Resource { handle, ty, element, .. } = self.storage else { return Ok(None) };
        if !ty.kind.is_texture() {
            return Ok(None);
        }
        if !self.offset.may_be_in(**self.b, 0..ty.size(**self.b) as u32) {
            return Err(leaves_texel());
        }
        let count = ty.kind.coordinates();
        Ok(Some((
            ty.kind,
            [handle, self.b.assemble(self.b.i32().repeated(count as u32), &element[..count])],
        )))
    }

    fn read(self, ty: Type<'a>) -> Fallible<Value<'a>> {
        if let Some((kind, [handle, texel])) = self.texel()? {
            let which = if kind.is_multisampled() {
                Intrinsic::LoadMultisample
            } else {
                Intrinsic::LoadLevel
            };
            let no_offset = self.b.i32().repeated(kind.directions() as u32).zero();
            return Ok(self.b.access(
                which,
                ty,
                &[handle, texel, self.b.word(0), no_offset],
                self.is_volatile,
            ));
        }
        let (b, (operands, is_typed)) = (self.b, self.buffer_operands());
        let which = if is_typed { Intrinsic::LoadTypedBuffer } else { Intrinsic::LoadRawBuffer };
        let result = b.literal_struct(&[ty, b.bool()]);
        Ok(b.extract(b.access(which, result, &operands, self.is_volatile), 0))
    }

    fn write(self, value: Value<'a>) -> Fallible {
        if let Some((_, [handle, texel])) = self.texel()? {
            self.b.access(
                Intrinsic::StoreTexture,
                self.b.void(),
                &[handle, texel, value],
                self.is_volatile,
            );
            return Ok(());
        }
        let (mut operands, is_typed) = self.buffer_operands();
        let which = if is_typed { Intrinsic::StoreTypedBuffer } else { Intrinsic::StoreRawBuffer };
        operands.push(value);
        self.b.access(which, self.b.void(), &operands, self.is_volatile);
        Ok(())
    }

    /// A scalar or vector from a constant buffer, which is read a row at a time.
    fn load_from_rows(self, ty: Type<'a>) -> Value<'a> {
        let Storage::Resource { handle, .. } = self.storage else {
            unreachable!("cells have no rows")
        };
        let (b, size) = (self.b, ty.bits() / 8);
        let which = [Intrinsic::LoadRow8, Intrinsic::LoadRow4, Intrinsic::LoadRow2]
            [size.ilog2() as usize - 1];
        let row_type = b.literal_struct(&vec![ty.scalar(); (ROW / size) as usize]);
        let mut last_row = None;
        let mut lane = |index: u32| {
            let offset = self.offset.plus((index * size) as i32);
            let load_row = || b.intrinsic(which, row_type, &[handle, offset.count(b, ROW)]);
            let Some(start) = offset.remainder(ROW) else {
                let row = load_row();
                let options: Values<'a> =
                    (0..ROW / size).map(|field| b.extract(row, field)).collect();
                return b.choose(b.and(offset.count(b, size), ROW / size - 1), &options);
            };
            let row = last_row.filter(|_| start != 0).unwrap_or_else(load_row);
            b.extract(*last_row.insert(row), start / size)
        };
        b.assemble(ty, &(0..ty.lane_count()).map(&mut lane).collect::<Values<'a>>())
    }

    /// Gives the index of the texel's lane at this place.
    fn texel_lane(self) -> Value<'a> {
        self.locate().1.count(self.b, self.unit())
    }

    /// Loads the unit that begins here, in the storage's own type.
    pub fn load_unit(self) -> Fallible<Value<'a>> {
        let b = self.b;
        match self.storage {
            Storage::Cells(cells) => {
                let value =
                    b.load(cells.stored(), self.cell_pointer(cells), cells.stored().bits() / 8);
                b.set_volatile(value, self.is_volatile && cells.is_shared);
                Ok(if cells.stored() == cells.cell {
                    value
                } else {
                    b.fit(value, cells.cell.bits())
                })
            }
            Storage::Resource { ty, .. } if ty.kind == Kind::CBuffer => {
                Ok(self.load_from_rows(b.i32()))
            }
            Storage::Resource { ty, .. } if ty.kind.is_typed() => {
                let texel = self.read(ty.element)?;
                Ok(if ty.element.is_vector() {
                    b.extract_element(texel, self.texel_lane())
                } else {
                    texel
                })
            }
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Resource { .. } => self.read(b.int_type(8 * self.unit())),
        }
    }

    fn store_unit(self, value: Value<'a>) -> Fallible {
        let b = self.b;
        match self.storage {
            Storage::Cells(cells) => {
                let value = b.bitcast(value, cells.cell);
                let value = if cells.stored() == cells.cell { value } else { b.fit(value, 32) };
                let store = b.store(value, self.cell_pointer(cells), cells.stored().bits() / 8);
                b.set_volatile(store, self.is_volatile && cells.is_shared);
                Ok(())
            }
            Storage::Resource { ty, .. } if ty.kind.is_typed() => {
                let lane = b.bitcast(value, ty.element.scalar());
                // Direct3D writes a texel only whole.
                match ty.element.is_vector() {
                    true => self.write(b.insert_element(
                        self.read(ty.element)?,
                        lane,
                        self.texel_lane(),
                    )),
                    false => self.write(lane),
                }
            }
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Resource { .. } => self.write(b.to_bits(value)),
        }
    }

    /// Stores an integer that is smaller than the unit around it.
    fn store_within_unit(self, piece: Value<'a>) -> Fallible {
        let (b, size) = (self.b, self.unit());
        let (unit, shift) = self.enclosing_unit(size);
        let others = b.not(b.shl(b.int_type(8 * size).mask(0..piece.ty().bits()), shift));
        // A poison piece must not spoil its neighbours.
        let placed = b.shl(b.fit(b.freeze(piece), 8 * size), shift);
        let is_contended = match self.storage {
            Storage::Cells(cells) => cells.is_shared,
            Storage::Typed { .. } => unreachable!("{NO_UNITS}"),
            Storage::Resource { ty, .. } => !ty.kind.is_typed(),
        };
        if !is_contended {
            return unit
                .store_unit(b.or(b.and(b.freeze(b.to_bits(unit.load_unit()?)), others), placed));
        }
        if size < 4 {
            return Err(error!(
                "a byte cannot be stored alone in elements that are not whole words"
            )
            .note("it takes an atomic operation on its word to leave other threads' bytes alone")
            .help("pad the element to a multiple of 4 bytes, or store 16 bits at once"));
        }
        // Another thread may be writing the unit's other bytes.
        unit.atomic_update(AtomicOp::And, others)?;
        unit.atomic_update(AtomicOp::Or, placed).map(drop)
    }
}

/// A vector of lanes that are not whole bytes is one integer in memory.
fn has_addressable_members(ty: Type<'_>) -> bool {
    ty.is_aggregate() || (ty.is_vector() && ty.bits().is_multiple_of(8))
}

pub(super) fn leaves_texel() -> Diagnostic {
    error!("a pointer into a texture cannot leave its texel").help("get a pointer for each texel")
}
