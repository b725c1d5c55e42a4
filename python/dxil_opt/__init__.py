"""Compiles HLSL, kernels and LLVM IR to DXIL, in the signed container that Direct3D 12 loads."""

from ._compiler import Compiler, version
from ._results import Diagnostic, Error, KernelLayout, Outputs, Parameter, Position, Verified

__all__ = ["Compiler", "Diagnostic", "Error", "KernelLayout", "Outputs", "Parameter", "Position", "Verified"]
__version__ = version()
