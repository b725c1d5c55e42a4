//! The flat arrays that hold a set's variables: their cell type and initial contents.

use super::Scope;
use super::address::{Address, Encoding};
use super::alias_sets::{AliasSet, Analysis, Space};
use super::layout::Layout;
use crate::context::target::{GROUPSHARED_SPACE, Target};
use crate::diagnostic::{Fallible, error};
use crate::ir::pointers::Step;
use crate::ir::prelude::*;
use crate::ir::{BinaryOp, CastOp, Editor, Global, Inst, Type, Value, ValueKind};

/// An array of cells of one scalar type.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub base: Value<'a>,
    /// What `base` points to: an array, or a single cell.
    pub ty: Type<'a>,
    /// The type of a cell as the program uses it. A type that DXIL lacks is stored in an `i32`.
    pub cell: Type<'a>,
    pub is_shared: bool,
}

impl<'a> Cells<'a> {
    pub fn stored(self) -> Type<'a> {
        if self.ty.is_aggregate() { self.ty.member(0) } else { self.ty }
    }

    pub fn pointer(self, b: &Editor<'a>, index: Value<'a>) -> Value<'a> {
        if self.ty.is_aggregate() {
            b.in_bounds_gep(self.ty, self.base, &[b.word(0), index])
        } else {
            self.base
        }
    }
}

/// Chooses the array's cell type: the scalar type that all accesses share, or else `i32`.
fn choose_cell<'a>(
    b: &Editor<'a>,
    target: Target,
    set: &AliasSet<'a>,
    is_private: bool,
) -> Type<'a> {
    let mut scalars = Vec::new();
    let mut add = |scalar: Type<'a>, alignment: u32| {
        let size = if scalar.is_number() { b.stored_size_of(scalar) as u32 } else { 4 };
        let cell = if target.has_type(scalar) && scalar.bits() > 1 {
            scalar
        } else {
            b.int_type(8 * size)
        };
        let fits = (target.has_type(cell) || (is_private && size <= 2))
            && alignment.max(set.granule) >= size;
        let cell = if fits { cell } else { b.i32() };
        if !scalars.contains(&cell) {
            scalars.push(cell);
        }
    };
    for access in &set.accesses {
        let mut pending = vec![access.ty];
        while let Some(ty) = pending.pop() {
            pending.extend(ty.constituents());
            if !ty.is_aggregate() && !ty.is_vector() {
                add(ty, access.alignment);
            }
        }
    }
    let atomics = || set.accesses.iter().filter(|access| access.is_atomic && !is_private);
    match scalars[..] {
        _ if atomics().any(|access| b.bit_size_of(access.ty) == 64) => b.i64(),
        _ if atomics().next().is_some() => b.i32(),
        [only] => only,
        _ => b.i32(),
    }
}

pub struct Builder<'a, 'b> {
    pub b: &'b Editor<'a>,
    pub target: Target,
    pub scope: Scope,
    pub analysis: &'b Analysis<'a>,
    pub layout: &'b Layout<'a>,
}

impl<'a> Builder<'a, '_> {
    pub fn create(&self, number: usize, space: u32) -> Fallible<Cells<'a>> {
        let (b, set) = (self.b, &self.analysis.sets[number]);
        let kind = set.spaces[space as usize];
        let cell = choose_cell(b, self.target, set, kind == Space::Private);
        if let Space::Parameter(base) = kind {
            return Ok(Cells { base, ty: cell.array(0), cell, is_shared: false });
        }
        let is_inside = |object: &Value<'a>| self.analysis.space_of(*object) == Some(space);
        let objects: Vec<_> = set.objects.iter().copied().filter(is_inside).collect();
        let cell_size = u64::from(cell.bits() / 8);
        let count =
            self.layout.sizes.get(&(number, space)).map_or(1, |size| size.div_ceil(cell_size));
        let stored = if self.target.has_type(cell) { cell } else { b.i32() };
        let ty = if count == 1 { stored } else { stored.array(count) };

        let (is_shared, home) = (kind == Space::Shared, objects[0].function());
        let name = [&objects[0].name_bytes()[..], b".1dim"].concat();
        let base = match home.filter(|_| objects.iter().all(|object| object.function() == home)) {
            Some(function) => b.elsewhere(|| {
                b.before(function.entry().first_non_phi());
                let local = b.alloca(ty);
                b.rename(local, name);
                local
            }),
            None => {
                let contents = self.initial_contents(&objects, ty, cell)?;
                let is_fixed =
                    |object: &Value<'a>| object.as_global().is_some_and(|g| g.is_read_only());
                let is_read_only = !is_shared && objects.iter().all(is_fixed);
                let address_space = if is_shared { GROUPSHARED_SPACE } else { 0 };
                let global = b.add_global(name, ty, address_space, Some(contents), is_read_only);
                self.copied_from(&objects)
                    .into_iter()
                    .for_each(|original| b.copy_linkage(global, original));
                *global
            }
        };
        let declared = self.copied_from(&objects).map_or(0, |original| original.alignment());
        b.set_alignment(base, (stored.bits() / 8).max(4).max(declared));
        Ok(Cells { base, ty, cell, is_shared })
    }

    /// When a pass only flattens arrays, gives the global whose linkage and alignment the new array
    /// keeps.
    fn copied_from(&self, objects: &[Value<'a>]) -> Option<Global<'a>> {
        objects[0].as_global().filter(|_| !self.scope.is_everything() && objects.len() == 1)
    }

    fn initial_contents(
        &self,
        objects: &[Value<'a>],
        ty: Type<'a>,
        cell: Type<'a>,
    ) -> Fallible<Value<'a>> {
        let with_contents = |&object: &Value<'a>| {
            let contents =
                object.as_global()?.initializer().filter(|contents| !contents.is_undefined())?;
            Some((object, contents))
        };
        let given: Vec<_> = objects.iter().filter_map(with_contents).collect();
        if given.iter().all(|(_, contents)| contents.is_zero()) {
            return Ok(if given.is_empty() { ty.undef() } else { ty.zero() });
        }
        let size = cell.bits() as usize / 8;
        let mut bytes = vec![0; ty.member_count().max(1) as usize * size];
        for (object, contents) in given {
            let start = self.layout.offsets[&object];
            self.write(contents, &mut bytes[start as usize..]).map_err(|error| {
                error.note(format!("in the initializer of `@{}`", object.name()))
            })?;
        }
        let stored = if ty.is_aggregate() { ty.member(0) } else { ty };
        let number =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let cells: Vec<_> =
            bytes.chunks(size).map(|bytes| stored.number_with_bits(number(bytes))).collect();
        Ok(if ty.is_aggregate() { ty.constant(&cells) } else { cells[0] })
    }

    fn write(&self, constant: Value<'a>, bytes: &mut [u8]) -> Fallible {
        let (b, ty) = (self.b, constant.ty());
        if constant.is_zero() || constant.is_undefined() {
            return Ok(());
        }
        let unknown = || error!("the constant `{constant}` cannot be computed at compile time");
        if ty.is_aggregate() || (ty.is_vector() && b.bit_size_of(ty.scalar()) % 8 == 0) {
            return (0..ty.member_count()).try_for_each(|index| {
                let member = constant.member(index).ok_or_else(unknown)?;
                self.write(member, &mut bytes[b.offset_of(ty, index) as usize..])
            });
        }
        let number = match ty.is_vector() {
            true => {
                let whole = b.int_type(b.bit_size_of(ty));
                let shifted = |lane: u32| {
                    b.shl(
                        b.fit(b.freeze(b.extract(constant, lane)), whole.bits()),
                        lane * ty.bits(),
                    )
                };
                (0..ty.lane_count()).map(shifted).fold(whole.zero(), |all, lane| b.or(all, lane))
            }
            false => self.evaluate(constant).ok_or_else(unknown)?,
        };
        let size = b.stored_size_of(ty) as usize;
        for (at, chunk) in (0..).step_by(64).zip(bytes[..size].chunks_mut(8)) {
            let bits = b.fit(b.lshr(number, at), 64).as_int().ok_or_else(unknown)?;
            chunk.copy_from_slice(&bits.to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }

    /// Computes the bits of a constant number or pointer. A pointer gets its packed address.
    fn evaluate(&self, constant: Value<'a>) -> Option<Value<'a>> {
        let b = self.b;
        let bits = Some(constant.ty())
            .filter(|ty| ty.is_number() || ty.is_pointer())
            .map(|ty| b.bit_size_of(ty))?;
        Some(match (constant.kind(), constant.inst()) {
            (ValueKind::Data | ValueKind::Undefined, _) if constant.ty().is_pointer() => {
                b.int_type(bits).zero()
            }
            (ValueKind::Data | ValueKind::Undefined, _) => b.to_bits(b.freeze(constant)),
            (ValueKind::Global | ValueKind::Function, _) => {
                let set = &self.analysis.sets[self.analysis.set_of(constant)?];
                let (space, offset) =
                    (self.analysis.space_of(constant)?, *self.layout.offsets.get(&constant)?);
                b.fit(
                    Encoding::new(b, set)
                        .pack_pointer(b, &Address::new(b, space, offset as i32))
                        .ok()?,
                    bits,
                )
            }
            (_, Inst::Gep(base)) => {
                let step = Some(Step::of(**b, constant)).filter(|step| step.terms.is_empty())?;
                step.added_to(b, self.evaluate(base)?)
            }
            (_, Inst::Cast(op, from)) if op != CastOp::SExt => b.fit(self.evaluate(from)?, bits),
            (
                _,
                Inst::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), left, right),
            ) => b.binary(op, self.evaluate(left)?, self.evaluate(right)?),
            _ => return None,
        })
    }
}
