//! Compiles LLVM IR to DXIL, in a signed container.
