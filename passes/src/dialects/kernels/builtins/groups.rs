//! What the threads of a group do together, through barriers and groupshared memory.

use super::Builtins;
use crate::context::target::GROUPSHARED_SPACE;
use crate::ir::prelude::*;
use crate::ir::{AtomicOp, Editor, Intrinsic, Type, Value};

/// How a reduction or a scan combines two numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Combine {
    Add,
    Multiply,
    Min { is_signed: bool },
    Max { is_signed: bool },
    And,
    Or,
    Xor,
}

/// Which threads' values a result combines.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    All,
    /// The earlier ones and the thread's own.
    Inclusive,
    Exclusive,
}

impl Combine {
    pub fn named(name: &str, ty: Type<'_>, is_signed: bool) -> Option<Self> {
        Some(match name {
            _ if !ty.is_number() => return None,
            "add" => Self::Add,
            "mul" => Self::Multiply,
            "min" => Self::Min { is_signed },
            "max" => Self::Max { is_signed },
            _ if ty.is_float() => return None,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            _ => return None,
        })
    }

    pub fn apply<'a>(self, b: &Editor<'a>, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let pick = |is_signed, [float, signed, unsigned]: [Intrinsic; 3]| {
            let integer = if is_signed { signed } else { unsigned };
            b.math(if x.ty().is_float() { float } else { integer }, &[x, y])
        };
        use Intrinsic::*;
        match self {
            Self::Add if x.ty().is_float() => b.fadd(x, y),
            Self::Add => b.add(x, y),
            Self::Multiply if x.ty().is_float() => b.fmul(x, y),
            Self::Multiply => b.mul(x, y),
            Self::Min { is_signed } => pick(is_signed, [MinNum, SMin, UMin]),
            Self::Max { is_signed } => pick(is_signed, [MaxNum, SMax, UMax]),
            Self::And => b.and(x, y),
            Self::Or => b.or(x, y),
            Self::Xor => b.xor(x, y),
        }
    }

    pub fn identity(self, ty: Type<'_>) -> Value<'_> {
        let top = ty.bits() - 1;
        match self {
            Self::Multiply if ty.is_float() => ty.float(1.0),
            Self::Min { .. } if ty.is_float() => ty.float(f64::INFINITY),
            Self::Max { .. } if ty.is_float() => ty.float(f64::NEG_INFINITY),
            Self::Multiply => ty.int(1),
            Self::Min { is_signed: true } => ty.mask(0..top),
            Self::Max { is_signed: true } => ty.mask(top..top + 1),
            Self::Min { .. } | Self::And => ty.int(-1),
            _ => ty.zero(),
        }
    }
}

impl<'a> Builtins<'a, '_> {
    /// Waits for the group, and orders groupshared memory and perhaps buffers.
    pub(super) fn barrier(&self, orders_buffers: bool) -> Option<Value<'a>> {
        let which = match orders_buffers {
            true => Intrinsic::AllBarrierSync,
            false => Intrinsic::GroupBarrierSync,
        };
        Some(self.b.intrinsic(which, self.b.void(), &[]))
    }

    /// The number of the group's threads for which the condition holds.
    pub(super) fn count_in_group(&self, condition: Value<'a>) -> Value<'a> {
        let (b, cell) = (self.b, self.scratch(self.b.i32(), 1));
        b.when(b.eq(self.flat_id(), 0), || _ = b.store(b.word(0), cell, 4));
        self.barrier(true);
        b.when(condition, || _ = b.atomic_rmw(AtomicOp::Add, cell, b.word(1)));
        self.read_together(|| b.load(b.i32(), cell, 4))
    }

    /// The value of the thread whose flattened id is `source`.
    pub(super) fn broadcast_in_group(&self, value: Value<'a>, source: Value<'a>) -> Value<'a> {
        let (b, cell) = (self.b, self.scratch(value.ty(), 1));
        let alignment = b.alignment_of(value.ty());
        b.when(b.eq(self.flat_id(), source), || _ = b.store(value, cell, alignment));
        self.read_together(|| b.load(value.ty(), cell, alignment))
    }

    /// A scan in which each round doubles the distance that a value has come.
    pub(super) fn combine_in_group(&self, how: Combine, span: Span, own: Value<'a>) -> Value<'a> {
        let (b, ty, count, id) = (self.b, own.ty(), self.thread_count(), self.flat_id());
        let (array, alignment) = (self.scratch(ty, count), b.alignment_of(ty));
        let exchange = |value, source| {
            b.store(value, b.in_bounds_gep(ty, array, &[id]), alignment);
            self.read_together(|| b.load(ty, b.in_bounds_gep(ty, array, &[source]), alignment))
        };
        let earlier = |distance: u32| b.math(Intrinsic::USubSat, &[id, b.word(distance)]);
        let distances = (0..).map(|round| 1 << round).take_while(|&distance| distance < count);
        let inclusive = distances.fold(own, |value, distance| {
            let combined = how.apply(b, exchange(value, earlier(distance)), value);
            b.select(b.ult(id, distance), value, combined)
        });
        match span {
            Span::Inclusive => inclusive,
            Span::All => exchange(inclusive, b.word(count - 1)),
            Span::Exclusive => {
                b.select(b.eq(id, 0), how.identity(ty), exchange(inclusive, earlier(1)))
            }
        }
    }

    /// The second barrier lets the next operation reuse the memory.
    fn read_together(&self, read: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.barrier(false);
        let value = read();
        self.barrier(false);
        value
    }

    /// Groupshared memory for the time of one operation. Types of one size share theirs.
    fn scratch(&self, ty: Type<'a>, count: u32) -> Value<'a> {
        let (b, size) = (self.b, self.b.size_of(ty));
        let name = format!("kernel.scratch.{count}x{size}");
        *b.global(&name).unwrap_or_else(|| {
            let array = b.i32().array((size * u64::from(count)).div_ceil(4));
            let global = b.add_global(&name, array, GROUPSHARED_SPACE, Some(array.undef()), false);
            b.set_alignment(*global, size.next_power_of_two().max(4) as u32);
            global
        })
    }
}
