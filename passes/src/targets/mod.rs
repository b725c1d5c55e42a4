//! Targets other than DXIL. Their passes only prepare a module for LLVM's stock back ends.

mod spirv;

use crate::context::{Pass, pass};
use crate::diagnostic::Outcome;
use crate::expand::permute;
use crate::ir::prelude::*;
use crate::ir::words::{self, Doubles};
use crate::ir::{Intrinsic, Module};

#[rustfmt::skip]
pub static SPIRV: &[&Pass] = &[
    &pass("spirv-lower-doubles", |m, _| spirv::lower_doubles(m), "Turns `llvm.dx.splitdouble` and `llvm.dx.asdouble` into bitcasts and shuffles."),
    &pass("spirv-lower-carries", |m, _| spirv::lower_carries(m), "Takes the result of an add with carry apart where it is used whole, so that it reaches `OpIAddCarry`."),
];

#[rustfmt::skip]
pub static AMDGPU: &[&Pass] = &[
    &pass("amdgpu-lower-permutes", |m, _| lower_permutes(m), "Turns a `__ds_bpermute` call of any type into one `llvm.amdgcn.ds.bpermute` for each word."),
];

fn lower_permutes(module: &mut Module) -> Outcome {
    module.edit(|b| {
        permute::replace_calls(b, |address, value| {
            let permute = |word| b.intrinsic(Intrinsic::AmdgcnPermute, b.i32(), &[address, word]);
            words::map(b, value, Doubles::AsIntegers, permute)
        })
    })
}
