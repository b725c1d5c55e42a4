//! A module as LLVM 3.7 sees it: typed pointers, and only what DXIL allows.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use super::lines::Location;

#[derive(Default)]
pub struct Module {
    pub(crate) types: IndexSet<Type, FxBuildHasher>,
    pub(crate) constants: IndexSet<(TypeId, Constant), FxBuildHasher>,
    pub(crate) metadata: IndexSet<Metadata, FxBuildHasher>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub named_metadata: Vec<(&'static str, Vec<MetadataId>)>,
    /// Whether 16-bit types take two bytes, and not four.
    pub native_16_bit: bool,
}

impl Module {
    pub fn add_type(&mut self, ty: Type) -> TypeId {
        TypeId(self.types.insert_full(ty).0 as u32)
    }

    pub fn add_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        Value::Constant(self.constants.insert_full((ty, constant)).0 as u32)
    }

    pub fn add_metadata(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.metadata.insert_full(metadata).0 as u32)
    }

    pub fn add_string(&mut self, text: &[u8]) -> MetadataId {
        self.add_metadata(Metadata::String(text.into()))
    }

    pub fn add_word(&mut self, number: u32) -> MetadataId {
        self.add_int(32, (number as i32).into())
    }

    pub fn add_int(&mut self, bits: u32, number: i64) -> MetadataId {
        let ty = self.add_type(Type::Int(bits));
        let value =
            self.add_constant(ty, if number == 0 { Constant::Zero } else { Constant::Int(number) });
        self.add_metadata(Metadata::Value(ty, value))
    }

    pub fn add_node(&mut self, operands: impl IntoIterator<Item = MetadataId>) -> MetadataId {
        self.add_metadata(Metadata::Node(operands.into_iter().map(Some).collect()))
    }

    /// A node whose first operand is itself, as loops and branch hints carry.
    pub fn add_self_referring_node(&mut self, rest: &[MetadataId]) -> MetadataId {
        let own = MetadataId(self.metadata.len() as u32);
        self.add_metadata(Metadata::Distinct([&[own], rest].concat()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MetadataId(pub(crate) u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Half,
    Float,
    Double,
    Int(u32),
    Pointer { to: TypeId, address_space: u32 },
    Array { element: TypeId, length: u64 },
    Vector { element: TypeId, lanes: u32 },
    Struct { name: Option<Vec<u8>>, packed: bool, fields: Vec<TypeId> },
    Function { result: TypeId, parameters: Vec<TypeId> },
}

/// An index into one of the lists of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Global(u32),
    Function(u32),
    Constant(u32),
    /// Counts a function's parameters, then its instructions that have a result.
    Local(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Zero,
    Undef,
    Int(i64),
    /// The bits of a floating-point number.
    Float(u64),
    /// The bits of each element of an array of numbers.
    Data(Vec<u64>),
    Aggregate(Vec<Value>),
    /// An in-bounds `getelementptr`: the base, then the indices, each with its type.
    ElementPointer {
        pointee: TypeId,
        operands: Vec<(TypeId, Value)>,
    },
    /// A pointer, with its type, as one to another type.
    PointerCast(TypeId, Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Vec<u8>),
    Value(TypeId, Value),
    Node(Vec<Option<MetadataId>>),
    Distinct(Vec<MetadataId>),
    /// A node of debug information: the code of its record, and the fields.
    Record(u64, Vec<u64>),
}

/// Numbered as in bitcode.
#[derive(Clone, Copy)]
pub enum Linkage {
    External = 0,
    Appending = 2,
    Internal = 3,
}

pub struct Global {
    pub name: Vec<u8>,
    pub value_type: TypeId,
    pub address_space: u32,
    pub constant: bool,
    pub linkage: Linkage,
    pub initializer: Option<Value>,
    pub alignment: u32,
}

pub struct Function {
    pub name: Vec<u8>,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: Attributes,
    pub body: Option<Body>,
}

/// Every function is also `nounwind`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// An op's [`Effects::attribute`](crate::ops::Effects::attribute), or `noinline`.
    pub keyword: Option<&'static str>,
    pub strings: Vec<(String, String)>,
}

/// Blocks follow each other, and every value is defined before its uses outside a `phi`.
#[derive(Default)]
pub struct Body {
    pub parameters: u32,
    pub blocks: u32,
    pub instructions: Vec<Instruction>,
    /// The position of an instruction, and a node that it carries.
    pub attachments: Vec<(u32, Attachment, MetadataId)>,
    /// The position of an instruction, and where it comes from.
    pub locations: Vec<(u32, Location)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Loop,
    Precise,
    ControlFlowHints,
    NonUniform,
}

impl Attachment {
    pub const ALL: [Self; 4] =
        [Self::Loop, Self::Precise, Self::ControlFlowHints, Self::NonUniform];

    pub fn name(self) -> &'static str {
        match self {
            Self::Loop => "llvm.loop",
            Self::Precise => "dx.precise",
            Self::ControlFlowHints => "dx.controlflow.hints",
            Self::NonUniform => "dx.nonuniform",
        }
    }
}

pub type BlockIndex = u32;

pub enum Instruction {
    Binary {
        op: BinaryOp,
        left: Value,
        right: Value,
        /// The bits of LLVM 3.7's flags for this kind of operation.
        flags: u32,
    },
    Cast {
        op: CastOp,
        value: Value,
        to: TypeId,
    },
    /// `predicate` is numbered as in every version of LLVM.
    Compare {
        predicate: u32,
        left: Value,
        right: Value,
        flags: u32,
    },
    Select {
        condition: Value,
        yes: Value,
        no: Value,
    },
    Phi {
        ty: TypeId,
        incoming: Vec<(Value, BlockIndex)>,
    },
    Call {
        function: u32,
        arguments: Vec<Value>,
        has_result: bool,
    },
    ExtractValue {
        aggregate: Value,
        field: u32,
    },
    ExtractElement {
        vector: Value,
        lane: Value,
    },
    InsertElement {
        vector: Value,
        value: Value,
        lane: Value,
    },
    Shuffle {
        left: Value,
        right: Value,
        mask: Value,
    },
    Alloca {
        ty: TypeId,
        count: (TypeId, Value),
        alignment: u32,
    },
    ElementPointer {
        pointee: TypeId,
        operands: Vec<Value>,
        in_bounds: bool,
    },
    Load {
        pointer: Value,
        ty: TypeId,
        alignment: u32,
        volatile: bool,
    },
    Store {
        pointer: Value,
        value: Value,
        alignment: u32,
        volatile: bool,
    },
    AtomicRmw {
        op: AtomicOp,
        pointer: Value,
        value: Value,
    },
    CompareExchange {
        pointer: Value,
        expected: Value,
        new: Value,
    },
    Return(Option<Value>),
    Unreachable,
    Jump(BlockIndex),
    Branch {
        condition: Value,
        yes: BlockIndex,
        no: BlockIndex,
    },
    Switch {
        ty: TypeId,
        value: Value,
        default: BlockIndex,
        cases: Vec<(Value, BlockIndex)>,
    },
}

impl Instruction {
    pub fn has_result(&self) -> bool {
        match self {
            Self::Call { has_result, .. } => *has_result,
            Self::Store { .. }
            | Self::Return(_)
            | Self::Unreachable
            | Self::Jump(_)
            | Self::Branch { .. }
            | Self::Switch { .. } => false,
            _ => true,
        }
    }
}

/// In bitcode order. Floating-point operations share the codes of the signed ones.
#[derive(Clone, Copy)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    FpTrunc,
    FpExt,
    BitCast = 11,
}

#[derive(Clone, Copy)]
pub enum AtomicOp {
    Exchange,
    Add,
    And = 3,
    Or = 5,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
}
