//! DXIL's operations. Lowering, the verifier, the declarations, the flags and the manual all read
//! the one table in `table.rs`.

mod families;
mod table;

use bitflags::bitflags;
pub use table::{OPS, Opcode};

use crate::signature::Side;
use crate::{Flags, Kind, Stage, Stages};

pub struct Op {
    pub code: Opcode,
    pub name: &'static str,
    pub family: &'static Family,
    pub overloads: Overloads,
    pub effects: Effects,
    /// The first shader model 6.N that has it.
    pub since: u32,
    /// Whether a linker can translate it for an earlier model.
    pub is_translated: bool,
    pub stages: Stages,
    /// The flags that a use of it sets.
    pub sets: Flags,
}

/// The ops of a family share one function for each overload. Its first argument is the opcode.
pub struct Family {
    /// What follows `dx.op.` in the function's name.
    pub name: &'static str,
    pub result: Shape,
    /// What follows the opcode.
    pub operands: &'static [Operand],
    /// What every op of the family does. An op may add to it.
    pub effects: Effects,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub name: &'static str,
    pub shape: Shape,
    pub role: Role,
}

/// The type of an operand or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Void,
    /// The type for which the function is overloaded.
    Overload,
    /// A pointer to the struct for which the function is overloaded.
    Pointer,
    /// A lane of the overload, which is a vector.
    Lane,
    /// An integer of this width for each lane of the overload.
    EachLane(u32),
    Int(u32),
    Half,
    Float,
    Double,
    Handle,
    /// Another value that only ops can look into: its name after `dx.types.`.
    Opaque(&'static str),
    /// Four scalars of the overload or one vector, and a status.
    Loaded,
    /// Four values of the overload.
    Four,
    /// Where a sample lies in its pixel.
    Position,
    /// Sixteen bytes of a constant buffer.
    Row,
    /// A struct of integers: its name after `dx.types.`, and their widths.
    Struct(&'static str, &'static [u32]),
}

impl Shape {
    pub const BINDING: Self = Self::Struct("ResBind", &[32, 32, 32, 8]);
    pub const PROPERTIES: Self = Self::Struct("ResourceProperties", &[32, 32]);
    pub const HIT_OBJECT: Self = Self::Opaque("HitObject");
    pub const NODE: Self = Self::Opaque("NodeHandle");
    pub const NODE_RECORDS: Self = Self::Opaque("NodeRecordHandle");
}

/// What an operand means, and so which values it may have.
#[derive(Clone, Copy)]
pub enum Role {
    /// Any value, or `undef`.
    Value,
    /// Any value but `undef`.
    Defined,
    /// Any constant.
    Fixed,
    /// A constant between these two, both included.
    Constant(i64, i64),
    /// One of these constants.
    OneOf(&'static [i64]),
    /// A handle to a resource of one of these kinds. The roles after it speak of that resource.
    Handle(fn(Kind) -> bool),
    /// A handle to any resource.
    AnyHandle,
    /// A handle as an op has made it.
    Unannotated,
    /// A handle to a sampler that compares, that does not, or of either kind.
    Sampler(Option<bool>),
    /// Defined just if the resource has more coordinates than this number.
    Coordinate(usize),
    /// The same, not counting a layer.
    Direction(usize),
    /// A texel offset along this axis: from -8 to 7, and a constant before shader model 6.7.
    Offset(usize),
    /// A gather's offset, which may be any value.
    GatherOffset(usize),
    /// The mip level or the sample of a load.
    LoadedLevel,
    /// The mip level whose size is asked. A buffer has none.
    MeasuredLevel,
    /// From -16 to 15.99, if it is a constant.
    Bias,
    /// An index in units of this many bytes, which must be inside the constant buffer.
    Inside(u32),
    /// A defined offset in bytes, which is a multiple of 4 if it is a constant.
    WholeWords,
    /// The id of an element of this signature. The two roles after it speak of that element.
    Element(Side),
    ElementRow,
    ElementColumn,
    /// The vertex whose input is read, in the stages that have several.
    Vertex,
    /// One of a geometry shader's streams.
    Stream,
    /// An axis of the tessellator's domain.
    DomainAxis,
    /// The constant flags of [`barrier::semantics`].
    BarrierSemantics,
    /// Defined just if the write mask has this bit.
    Stored(u32),
    /// The components to store: the first few, and all four for a typed resource.
    WriteMask,
    /// A constant power of two.
    Alignment,
    /// The last field of a load's result.
    Status,
    /// The register of a new handle, which must be in the resource's range if it is a constant.
    Register,
    /// The range of registers of a declared resource.
    Binding,
    /// [`Resource::properties`](crate::Resource::properties) of the handle's resource.
    Properties,
}

bitflags! {
    /// What a call does besides giving its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// It matters which threads make the call together.
        const CONVERGENT = 1 << 2;
        /// It takes differences within a quad.
        const DERIVATIVES = 1 << 3;
        /// It orders memory between threads, and must not be duplicated.
        const SYNCHRONIZES = 1 << 4;
        const NEVER_RETURNS = 1 << 5;
        /// A function may call it in one place only.
        const UNIQUE = 1 << 6;
    }

    /// The types for which an op has a form.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Overloads: u32 {
        /// The one form of an op that is not overloaded.
        const VOID = 1;
        const HALF = 1 << 1;
        const FLOAT = 1 << 2;
        const DOUBLE = 1 << 3;
        const I1 = 1 << 4;
        const I16 = 1 << 5;
        const I32 = 1 << 6;
        const I64 = 1 << 7;
        const STRUCT = 1 << 8;
        const POINTER = 1 << 9;
        /// From shader model 6.9 on, also vectors of the other types.
        const VECTOR = 1 << 10;
    }
}

impl Effects {
    /// The attribute by which DXIL declares these effects, if any.
    pub fn attribute(self) -> Option<&'static str> {
        match self {
            _ if self.contains(Self::SYNCHRONIZES) => Some("noduplicate"),
            _ if self.contains(Self::NEVER_RETURNS) => Some("noreturn"),
            _ if self.contains(Self::WRITES) => None,
            _ if self.contains(Self::READS) => Some("readonly"),
            _ => Some("readnone"),
        }
    }
}

impl Overloads {
    /// As LLVM spells the types.
    pub fn names(self) -> String {
        let names =
            (self - Self::VOID - Self::VECTOR).iter_names().map(|(name, _)| name.to_lowercase());
        names.collect::<Vec<_>>().join(", ")
    }
}

/// Modes of [`Opcode::Barrier`]. A mode is a fence or two, and may also wait for the group.
pub mod barrier {
    pub const SYNC: u32 = 1;
    /// The one fence that needs no thread group.
    pub const DEVICE: u32 = 2;
    pub const GROUPSHARED: u32 = 8;

    /// What the barriers of shader model 6.8 order.
    pub mod memory {
        pub const GROUPSHARED: u32 = 2;
        pub const NODE_RECORDS: u32 = 4 | 8;
        /// Stands for whatever the stage has.
        pub const ALL: u32 = 15;
    }

    /// For whom those barriers order it.
    pub mod semantics {
        /// The bits that wait for the group, and that order for it.
        pub const GROUP: u32 = 1 | 2;
        /// From shader model 6.9 on.
        pub const REORDER: u32 = 8;
    }
}

/// Why an op cannot be used in some place.
pub enum Misuse {
    /// It needs this shader model 6.N.
    Model(u32),
    Overload,
    Stage,
    /// In this stage it needs this shader model 6.N.
    ModelInStage(u32),
}

impl Op {
    pub fn find(code: u32) -> Option<&'static Self> {
        OPS.binary_search_by_key(&code, |op| op.code as u32).ok().map(|index| &OPS[index])
    }

    /// Whether the validator refuses the op if its operand is an infinite constant.
    pub fn refuses_infinity(&self) -> bool {
        use Opcode::*;
        matches!(
            self.code,
            ASin | ACos | Log2 | DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY
        )
    }

    /// Older validators have other ideas of the stages that may use an op.
    pub fn stages_known_to(&self, validator: u32) -> Stages {
        match validator {
            ..5 if self.sets.contains(Flags::WAVE_OPS) => Stages::EVERY,
            ..8 if self.effects.contains(Effects::DERIVATIVES) => self.stages - Stages::WITH_GROUPS,
            _ => self.stages,
        }
    }

    /// `overload` is empty for a type that no op takes.
    pub fn check(&self, model: u32, stage: Stage, overload: Overloads) -> Result<(), Misuse> {
        let is_wide_raw = matches!(self.code, Opcode::RawBufferLoad | Opcode::RawBufferStore)
            && overload.intersects(Overloads::DOUBLE | Overloads::I64);
        let since = if is_wide_raw { 3 } else { self.since };
        let is_vector = overload.contains(Overloads::VECTOR);
        let has_form = !(overload - Overloads::VECTOR).is_empty()
            && self.overloads.contains(overload)
            && if is_vector { model >= 9 } else { self.family.result != Shape::Lane };
        if model < since {
            Err(Misuse::Model(since))
        } else if !has_form {
            Err(Misuse::Overload)
        } else if !self.stages.has(stage) {
            Err(Misuse::Stage)
        } else if self.effects.contains(Effects::DERIVATIVES)
            && Stages::WITH_GROUPS.has(stage)
            && model < 6
        {
            Err(Misuse::ModelInStage(6))
        } else {
            Ok(())
        }
    }
}

impl Family {
    /// The position, after the opcode, of the first operand whose role passes `test`.
    pub fn position(&self, test: impl Fn(Role) -> bool) -> Option<usize> {
        self.operands.iter().position(|operand| test(operand.role))
    }
}

impl Opcode {
    pub fn op(self) -> &'static Op {
        Op::find(self as u32).expect("the table has a row for each opcode")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_so_that_every_op_is_found() {
        assert!(OPS.iter().all(|op| std::ptr::eq(op.code.op(), op)));
    }

    #[test]
    fn an_operand_that_depends_on_a_resource_follows_its_handle() {
        for op in OPS {
            let user =
                op.family.position(|role| matches!(role, Role::Coordinate(_) | Role::Inside(_)));
            let handle = op.family.position(|role| matches!(role, Role::Handle(_)));
            assert!(user.is_none() || (handle.is_some() && handle < user), "{}", op.name);
        }
    }
}
