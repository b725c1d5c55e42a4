// rustc +nightly --target nvptx64-nvidia-cuda --crate-type lib -O --emit llvm-ir examples/saxpy.rs
// dxil-opt saxpy.ll --kernel saxpy -T cs_6_6 --threads 64 -o saxpy.dxil

#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x};

/// A thread past the end of `x` panics, which ends it.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn saxpy(a: f32, x: &[f32], y: *mut f32) {
    unsafe {
        let i = (_block_idx_x() * _block_dim_x() + _thread_idx_x()) as usize;
        *y.add(i) += a * x[i];
    }
}
