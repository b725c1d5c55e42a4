//! Splits vectors and aggregates, since DXIL computes only with scalars.
//! Leaves: such values only as the operands and results of calls and functions. Each is built just
//! before it is passed, and taken apart just after it is received.

use std::cell::RefCell;
use std::rc::Rc;

use super::calls::call_each_lane;
use super::{Fragments, Scheme};
use crate::context::op_calls::{calls_to_ops, is_matrix, is_opaque};
use crate::context::resource::is_padding;
use crate::diagnostic::{Fallible, Outcome};
use crate::ir::prelude::*;
use crate::ir::words;
use crate::ir::{CastOp, Editor, Inst, Map, Module, Set, Support, Type, TypeKind, Value, Values};

pub fn split_all(module: &mut Module) -> Outcome {
    module.edit(|b| super::run(b, &Members::new(b, false)))?;
    module.wrap_token_like_phis();
    Ok(())
}

/// Leaves: no pointer or handle inside a vector or an aggregate value.
pub fn split_holders_of_pointers(module: &mut Module) -> Outcome {
    module.edit(|b| super::run(b, &Members::new(b, true)))
}

struct Members<'a, 'b> {
    b: &'b Editor<'a>,
    only_holders: bool,
    /// Whether the module may pass matrices as DXC does.
    keeps_matrices: bool,
    /// The structs that stand for a library's resources, which an op takes whole.
    symbols: Set<Type<'a>>,
    /// What was found out about each struct, which may have thousands of fields.
    structs: RefCell<Map<Type<'a>, Rc<Fields>>>,
}

struct Fields {
    /// The position of each field's first scalar, and then the number of all.
    starts: Vec<usize>,
    holds_pointer: bool,
}

fn has_members(ty: Type<'_>) -> bool {
    ty.is_vector() || (ty.is_aggregate() && !is_opaque(ty))
}

impl<'a> Scheme<'a> for Members<'a, '_> {
    fn splits(&self, ty: Type<'a>) -> bool {
        let is_kept = self.symbols.contains(&ty) || (self.keeps_matrices && is_matrix(ty));
        has_members(ty) && (!self.only_holders || self.holds_pointer(ty)) && !is_kept
    }

    fn split(&self, value: Value<'a>) -> Fallible<Values<'a>> {
        let (mut scalars, mut pending) = (Values::new(), Values::from_slice(&[value]));
        while let Some(value) = pending.pop() {
            if has_members(value.ty()) {
                let count = value.ty().member_count() as u32;
                let members: Values<'a> = (0..count).map(|at| self.b.extract(value, at)).collect();
                pending.extend(members.into_iter().rev());
            } else {
                scalars.push(value);
            }
        }
        Ok(scalars)
    }

    fn join(&self, ty: Type<'a>, fragments: &[Value<'a>]) -> Fallible<Value<'a>> {
        Ok(self.gather(ty, &mut { fragments }))
    }

    fn lower(
        &self,
        known: &mut Fragments<'a>,
        instruction: Value<'a>,
    ) -> Fallible<Option<Values<'a>>> {
        let (b, ty) = (self.b, instruction.ty());
        Ok(Some(match instruction.inst() {
            Inst::ExtractValue(whole) => {
                let range = self.span(whole.ty(), instruction.indices());
                match known.0.get(&whole) {
                    Some(fragments) => fragments[range].into(),
                    None => self.split(whole)?[range].into(),
                }
            }
            Inst::InsertValue { aggregate, value } => {
                let mut fragments = known.take(self, aggregate)?;
                fragments[self.span(ty, instruction.indices())]
                    .copy_from_slice(&known.of(self, value)?);
                fragments
            }
            Inst::ExtractElement { vector, lane } => {
                let lane = match known.0.get(&vector) {
                    Some(lanes) => self.pick(lanes, lane),
                    None => self.pick(&self.split(vector)?, lane),
                };
                Values::from_slice(&[lane])
            }
            Inst::InsertElement { vector, value, lane } => {
                let (mut lanes, lane) = (known.take(self, vector)?, b.fit(lane, 32));
                match lane.as_u32() {
                    Some(at) => lanes.get_mut(at as usize).into_iter().for_each(|old| *old = value),
                    None => (0_u32..)
                        .zip(&mut lanes)
                        .for_each(|(at, old)| *old = b.select(b.eq(lane, at), value, *old)),
                }
                lanes
            }
            Inst::Shuffle(left, right) => {
                let both = [known.of(self, left)?, known.of(self, right)?].concat();
                let lane =
                    |at: Option<u32>| at.map_or(ty.scalar().poison(), |at| both[at as usize]);
                instruction.shuffle_mask().into_iter().map(lane).collect()
            }
            Inst::Cast(CastOp::BitCast, from) if from.ty().lane_count() != ty.lane_count() => {
                self.regroup(known.of(self, from)?, ty)
            }
            Inst::Load(pointer) => {
                let load = |(ty, pointer, alignment)| {
                    let load = b.load(ty, pointer, alignment);
                    b.set_volatile(load, instruction.is_volatile());
                    load
                };
                self.locations(instruction, ty, pointer).into_iter().map(load).collect()
            }
            Inst::Store { value, pointer } => {
                let locations = self.locations(instruction, value.ty(), pointer);
                for (scalar, (_, pointer, alignment)) in
                    known.of(self, value)?.into_iter().zip(locations)
                {
                    b.set_volatile(b.store(scalar, pointer, alignment), instruction.is_volatile());
                }
                Values::new()
            }
            _ => return self.lane_by_lane(known, instruction),
        }))
    }
}

impl<'a, 'b> Members<'a, 'b> {
    fn new(b: &'b Editor<'a>, only_holders: bool) -> Self {
        let calls = calls_to_ops(**b, |op| op.code == dxil::ops::Opcode::CreateHandleForLib);
        Self {
            b,
            only_holders,
            keeps_matrices: crate::context::metadata::has_entry_records(**b),
            symbols: calls.into_iter().map(|call| call.operand(1).ty()).collect(),
            structs: RefCell::default(),
        }
    }

    fn fields(&self, ty: Type<'a>) -> Rc<Fields> {
        if let Some(known) = self.structs.borrow().get(&ty) {
            return known.clone();
        }
        let mut starts = vec![0];
        for field in ty.members() {
            starts.push(starts[starts.len() - 1] + self.scalar_count(field));
        }
        let holds_pointer = ty.members().any(|field| self.holds_pointer(field));
        let fields = Rc::new(Fields { starts, holds_pointer });
        self.structs.borrow_mut().insert(ty, fields.clone());
        fields
    }

    fn holds_pointer(&self, ty: Type<'a>) -> bool {
        match ty.kind() {
            TypeKind::Pointer(_) => true,
            TypeKind::Target => !is_padding(ty),
            _ if !has_members(ty) => false,
            TypeKind::Struct => self.fields(ty).holds_pointer,
            _ => self.holds_pointer(ty.member(0)),
        }
    }

    fn scalar_count(&self, ty: Type<'a>) -> usize {
        let is_compound = has_members(ty) || ty.kind() == TypeKind::Struct;
        if is_compound { self.first_scalar(ty, ty.member_count()) } else { 1 }
    }

    /// The position of a member among its aggregate's scalars.
    fn first_scalar(&self, ty: Type<'a>, index: u64) -> usize {
        match ty.kind() {
            TypeKind::Struct => self.fields(ty).starts[index as usize],
            _ => index as usize * self.scalar_count(ty.member(0)),
        }
    }

    /// Gives the range of `ty`'s scalars that the indices of an `extractvalue` select.
    fn span(&self, mut ty: Type<'a>, path: &[u32]) -> std::ops::Range<usize> {
        let mut start = 0;
        for &index in path {
            start += self.first_scalar(ty, index.into());
            ty = ty.member(index.into());
        }
        start..start + self.scalar_count(ty)
    }

    /// Builds a value from the first of `scalars`, and drops those.
    fn gather(&self, ty: Type<'a>, scalars: &mut &[Value<'a>]) -> Value<'a> {
        if !has_members(ty) {
            return *scalars.split_off_first().expect("a scalar for each member");
        }
        let members: Values<'a> = ty.members().map(|member| self.gather(member, scalars)).collect();
        self.b.assemble(ty, &members)
    }

    fn pick(&self, lanes: &[Value<'a>], lane: Value<'a>) -> Value<'a> {
        let lane = self.b.fit(lane, 32);
        match lane.as_u32() {
            Some(at) => lanes.get(at as usize).copied().unwrap_or(lanes[0].ty().poison()),
            None => self.b.choose(lane, lanes),
        }
    }

    /// The type, address and alignment of each scalar that a load or store moves.
    fn locations(
        &self,
        access: Value<'a>,
        ty: Type<'a>,
        pointer: Value<'a>,
    ) -> Vec<(Type<'a>, Value<'a>, u32)> {
        let (mut locations, mut pending) = (Vec::new(), vec![(ty, 0)]);
        while let Some((ty, offset)) = pending.pop() {
            if has_members(ty) {
                let member = |index| (ty.member(index), offset + self.b.offset_of(ty, index));
                pending.extend((0..ty.member_count()).rev().map(member));
            } else {
                let alignment = 1 << (u64::from(access.alignment()) | offset).trailing_zeros();
                locations.push((ty, self.b.advance(pointer, offset), alignment));
            }
        }
        locations
    }

    /// Bitcasts lanes to lanes of another width. A double is handled as two words, to avoid `i64`.
    fn regroup(&self, mut lanes: Values<'a>, to: Type<'a>) -> Values<'a> {
        let b = self.b;
        if lanes[0].ty().is_double() {
            lanes = lanes.into_iter().flat_map(|lane| words::halves(b, lane)).collect();
        }
        let old = lanes[0].ty().bits();
        let bits_at = |start: u32, width: u32| {
            let piece = |index: u32| {
                let shifted =
                    b.lshr(b.to_bits(lanes[index as usize]), start.saturating_sub(index * old));
                b.shl(b.fit(shifted, width), (index * old).saturating_sub(start))
            };
            let pieces = (start / old..(start + width).div_ceil(old)).map(piece);
            pieces.fold(b.int_type(width).zero(), |all, piece| b.or(all, piece))
        };
        let lane = |index: u32| match to.scalar() {
            ty if ty.is_double() => {
                words::from_halves(b, ty, [0, 32].map(|at| bits_at(64 * index + at, 32)))
            }
            ty => b.bitcast(bits_at(index * ty.bits(), ty.bits()), ty),
        };
        (0..to.lane_count()).map(lane).collect()
    }

    fn lane_by_lane(
        &self,
        known: &Fragments<'a>,
        instruction: Value<'a>,
    ) -> Fallible<Option<Values<'a>>> {
        let (b, ty, inst) = (self.b, instruction.ty(), instruction.inst());
        let is_lane_wise = match inst {
            Inst::Intrinsic(which) => {
                which.support() == Support::LaneWise
                    && instruction.operands().any(|v| v.ty().is_vector())
            }
            Inst::Binary(..) | Inst::FNeg(_) | Inst::Cast(..) | Inst::Compare(..) => true,
            _ => matches!(inst, Inst::Select(..) | Inst::Gep(_)),
        };
        if !is_lane_wise {
            return Ok(None);
        }
        let operands = if instruction.is_call() {
            instruction.arguments()
        } else {
            instruction.operands().collect()
        };
        let operands = operands
            .iter()
            .map(|&operand| known.of(self, operand))
            .collect::<Fallible<Vec<_>>>()?;
        // A scalar operand is used for every lane.
        let at = |index: usize, lane: u32| operands[index][lane as usize % operands[index].len()];
        let all = |lane| (0..operands.len()).map(|index| at(index, lane)).collect::<Values<'a>>();
        if let Inst::Intrinsic(which) = inst {
            return Ok(Some(call_each_lane(b, instruction, which, all, |_, _| {})));
        }
        let lane = |lane| match inst {
            Inst::Binary(op, ..) => b.binary(op, at(0, lane), at(1, lane)),
            Inst::FNeg(_) => b.fneg(at(0, lane)),
            Inst::Cast(op, _) => b.cast(op, at(0, lane), ty.scalar()),
            Inst::Compare(how, ..) => b.compare(how, at(0, lane), at(1, lane)),
            Inst::Select(..) => b.select(at(0, lane), at(1, lane), at(2, lane)),
            _ => {
                b.gep_like(instruction, instruction.gep_source_type(), at(0, lane), &all(lane)[1..])
            }
        };
        Ok(Some((0..ty.lane_count()).map(lane).collect()))
    }
}
