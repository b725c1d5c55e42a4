//! Objects that must keep their types, because other code sees them: a ray's payload, a node's
//! record, a library's resource. A byte offset into one becomes a GEP to the member there.

use super::arena::Cells;
use super::offset::Offset;
use super::place::{Place, Storage};
use crate::context::op_calls::is_opaque;
use crate::diagnostic::{Fallible, error};
use crate::ir::{Predicate, Type, TypeKind, Value, Values};

/// No number in such an object is smaller, and so no gap between two.
const SMALLEST: u32 = 2;

/// A member of the object, or a gap.
struct Member<'a> {
    /// `None` in a gap.
    pointer: Option<Value<'a>>,
    ty: Type<'a>,
    /// Where in it the place is.
    offset: Offset<'a>,
}

type Act<'a, 'f> = &'f dyn Fn(Member<'a>) -> Fallible<Values<'a>>;

impl<'a, 'b> Place<'a, 'b> {
    /// Loads a number, or a value of a member's own type.
    pub(super) fn load_typed(self, ty: Type<'a>) -> Fallible<Value<'a>> {
        let b = self.b;
        let loaded = self.at_member(ty, &|member| {
            let size = b.stored_size_of(member.ty) as u32;
            let value = match member.pointer {
                Some(pointer) if member.ty == ty => {
                    let load =
                        b.load(ty, pointer, b.alignment_of(ty.scalar()).min(self.alignment.max(4)));
                    b.set_volatile(load, self.is_volatile);
                    load
                }
                _ if size < b.stored_size_of(ty) as u32 => {
                    let (bits, own) = (8 * b.stored_size_of(ty) as u32, b.int_type(8 * size));
                    let low =
                        self.inside(&member)?.map_or(Ok(own.zero()), |place| place.load(own))?;
                    let high = self.at(size).load(b.int_type(bits - 8 * size))?;
                    let whole = b.or(b.fit(low, bits), b.shl(b.fit(high, bits), 8 * size));
                    b.bitcast(b.fit(whole, b.bit_size_of(ty)), ty)
                }
                _ => self.inside(&member)?.map_or(Ok(ty.zero()), |place| place.load(ty))?,
            };
            Ok(Values::from_slice(&[value]))
        })?;
        Ok(loaded[0])
    }

    pub(super) fn store_typed(self, value: Value<'a>) -> Fallible {
        let (b, ty) = (self.b, value.ty());
        let store = |member: Member<'a>| {
            let size = b.stored_size_of(member.ty) as u32;
            match member.pointer {
                Some(pointer) if member.ty == ty => {
                    let store = b.store(
                        value,
                        pointer,
                        b.alignment_of(ty.scalar()).min(self.alignment.max(4)),
                    );
                    b.set_volatile(store, self.is_volatile);
                }
                _ if size < b.stored_size_of(ty) as u32 => {
                    let bits = 8 * b.stored_size_of(ty) as u32;
                    let whole = b.fit(b.bitcast(value, b.int_type(b.bit_size_of(ty))), bits);
                    self.inside(&member)?
                        .map_or(Ok(()), |place| place.store(b.fit(whole, 8 * size)))?;
                    self.at(size).store(b.fit(b.lshr(whole, 8 * size), bits - 8 * size))?;
                }
                _ => self.inside(&member)?.map_or(Ok(()), |place| place.store(value))?,
            }
            Ok(Values::new())
        };
        self.at_member(ty, &store).map(drop)
    }

    /// Runs an atomic operation on the number that holds this place.
    pub(super) fn update_typed(
        self,
        ty: Type<'a>,
        update: impl Fn(Self) -> Fallible<Value<'a>>,
    ) -> Fallible<Value<'a>> {
        let act = |member: Member<'a>| {
            if self.b.stored_size_of(member.ty) < self.b.stored_size_of(ty)
                && member.pointer.is_some()
            {
                return Err(error!("an atomic operation cannot span several fields"));
            }
            Ok(Values::from_slice(&[self.inside(&member)?.map_or(Ok(ty.zero()), &update)?]))
        };
        Ok(self.at_member(ty, &act)?[0])
    }

    /// The pointer by which a call gets the member of type `ty` that begins here.
    pub fn typed_pointer(self, ty: Type<'a>) -> Fallible<Value<'a>> {
        let Storage::Typed { base, ty: whole } = self.storage else {
            unreachable!("what a call gets is typed")
        };
        if self.offset == Offset::default() && self.b.size_of(whole) == self.b.size_of(ty) {
            return Ok(base);
        }
        let pointers = self.at_member(ty, &|member| {
            let pointer = member.pointer.filter(|_| member.ty == ty);
            Ok(Values::from_slice(&[
                pointer.ok_or_else(|| error!("this call needs a pointer to a `{ty}`"))?
            ]))
        })?;
        pointers
            .first()
            .copied()
            .filter(|it| !it.is_phi())
            .ok_or_else(|| error!("it cannot be told which field this call gets"))
    }

    /// This place within a number, as a cell of its own.
    fn inside(self, member: &Member<'a>) -> Fallible<Option<Self>> {
        let Some(base) = member.pointer else { return Ok(None) };
        if !member.ty.is_number() {
            return Err(error!("the bytes of a `{}` cannot be read or written", member.ty));
        }
        let is_shared = base.ty() != self.b.pointer(0);
        let storage = Storage::Cells(Cells { base, ty: member.ty, cell: member.ty, is_shared });
        Ok(Some(Self { storage, offset: member.offset, ..self }))
    }

    /// Runs `act` on the member of type `wanted` that begins here, or else on the number here.
    fn at_member(self, wanted: Type<'a>, act: Act<'a, '_>) -> Fallible<Values<'a>> {
        let Storage::Typed { ty, .. } = self.storage else {
            unreachable!("only a typed object has members")
        };
        self.descend(ty, &[self.b.word(0)], self.offset, wanted, act)
    }

    fn descend(
        self,
        ty: Type<'a>,
        path: &[Value<'a>],
        offset: Offset<'a>,
        wanted: Type<'a>,
        act: Act<'a, '_>,
    ) -> Fallible<Values<'a>> {
        let Storage::Typed { base, ty: whole } = self.storage else {
            unreachable!("only a typed object has members")
        };
        let b = self.b;
        let gap = || act(Member { pointer: None, ty: b.int_type(8 * SMALLEST), offset });
        let deeper = |index: Value<'a>, ty, offset| {
            self.descend(ty, &[path, &[index]].concat(), offset, wanted, act)
        };
        match ty.kind() {
            _ if ty == wanted || is_opaque(ty) || ty.is_number() => {
                let pointer =
                    if path.len() == 1 { base } else { b.in_bounds_gep(whole, base, path) };
                act(Member { pointer: Some(pointer), ty, offset })
            }
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => {
                let stride = b.offset_of(ty, 1) as u32;
                let (index, rest) = offset.divide(b, stride.max(1));
                let is_outside = ty.member_count() > 0
                    && index.as_int().is_some_and(|index| index >= ty.member_count());
                // An access is as aligned as it says, whatever is known of its offset.
                let is_at_start = stride.is_power_of_two() && self.alignment >= stride;
                if is_outside {
                    gap()
                } else {
                    deeper(index, element, if is_at_start { Offset::default() } else { rest })
                }
            }
            TypeKind::Struct => {
                let range = |field: &u32| {
                    let start = b.offset_of(ty, (*field).into()) as u32;
                    start..start + b.size_of(ty.member((*field).into())) as u32
                };
                let fields: Vec<_> = (0..ty.member_count() as u32)
                    .filter(|field| offset.may_be_in(**b, range(field)))
                    .collect();
                let Some((&first, later)) = fields.split_first() else { return gap() };
                let choose = |chosen, field: &u32| {
                    b.select(
                        b.compare(Predicate::Sge, offset.bytes(b), range(field).start),
                        b.word(*field),
                        chosen,
                    )
                };
                b.dispatch(later.iter().fold(b.word(first), choose), &fields, |field| {
                    deeper(
                        b.word(field),
                        ty.member(field.into()),
                        offset.plus(-(range(&field).start as i32)),
                    )
                })
            }
            _ => Err(error!("DXIL cannot hold a `{ty}` in memory")),
        }
    }
}
