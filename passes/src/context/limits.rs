//! The sizes past which input is refused, so that no input takes long or exhausts memory.

use crate::diagnostic::Diagnostic;

pub struct Limit {
    pub what: &'static str,
    pub most: u64,
}

impl Limit {
    pub fn check(&self, amount: u64) -> Result<(), Diagnostic> {
        if amount <= self.most {
            return Ok(());
        }
        Err(Diagnostic::error(format!("too many {}: the limit is {}", self.what, self.most)))
    }
}

pub const INPUT_BYTES: Limit = Limit { what: "bytes of input", most: 256 << 20 };
pub const NESTING: Limit = Limit { what: "levels of nesting in a type or constant", most: 256 };
pub const INTEGER_BITS: Limit = Limit {
    what: "bits in an integer, or in a vector whose lanes are not whole bytes",
    most: 4096,
};
pub const SCALARS: Limit = Limit {
    what: "scalars in one vector or aggregate value, counting each 64 bits of a wider integer",
    most: 16384,
};
pub const TYPE_FIELDS: Limit =
    Limit { what: "fields in a type, counting nested ones", most: 1 << 20 };
pub const PRIVATE_BYTES: Limit =
    Limit { what: "bytes in a local or static object", most: 16 << 20 };
pub const GROUPSHARED_BYTES: Limit = Limit { what: "bytes of groupshared memory", most: 32 << 10 };
pub const STRIDE: Limit = Limit { what: "bytes in a structured buffer's element", most: 2048 };
pub const CBUFFER_BYTES: Limit = Limit { what: "bytes in a constant buffer", most: 64 << 10 };
pub const INSTRUCTIONS: Limit =
    Limit { what: "instructions after inlining or expansion", most: crate::ir::MOST_INSTRUCTIONS };
pub const INDIRECT_DEPTH: Limit = Limit { what: "nested calls through pointers", most: 64 };

pub const ALL: &[Limit] = &[
    INPUT_BYTES,
    NESTING,
    INTEGER_BITS,
    SCALARS,
    TYPE_FIELDS,
    PRIVATE_BYTES,
    GROUPSHARED_BYTES,
    STRIDE,
    CBUFFER_BYTES,
    INSTRUCTIONS,
    INDIRECT_DEPTH,
];
