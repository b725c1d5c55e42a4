//! The public form of a kernel's options and of its layout, apart from the passes' own.

use dxil_passes::context::KernelOptions;
use dxil_passes::dialects::kernels::interface::{self, Interface};

/// Which kernel of a module for SPIR, NVPTX or AMDGPU becomes the shader. Start from
/// [`Kernel::named`], and set what the kernel needs.
///
/// ```
/// use dxil_opt::{Kernel, Options, Place};
///
/// let ir = r#"
///     target triple = "spir64"
///
///     define spir_kernel void @put(i32 %value, ptr addrspace(1) %out) {
///       store i32 %value, ptr addrspace(1) %out
///       ret void
///     }
/// "#;
/// let mut kernel = Kernel::named("put");
/// kernel.threads = Some([1, 1, 1]);
/// let mut options = Options::default();
/// options.triple = Some("dxil-pc-shadermodel6.6-compute".into());
/// options.kernel = Some(kernel);
///
/// let layout = dxil_opt::compile(ir.as_bytes(), &options)?.kernel.unwrap();
/// assert!(matches!(layout.parameters[0].place, Place::Value { offset: 0, size: 4, .. }));
/// assert!(matches!(layout.parameters[1].place, Place::Buffer { register: 0, .. }));
/// # Ok::<(), dxil_opt::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol or, if that is unique, its name with namespaces but without template arguments.
    pub name: String,
    /// The size of a group. It is not needed where the IR fixes it.
    pub threads: Option<[u32; 3]>,
    /// The size of each `__local` pointer parameter in order, or of `extern __shared__`.
    pub shared_bytes: Vec<u32>,
    /// The variables that the host fills or reads. The n-th is the buffer at `u<n>` of space 1.
    pub variables: Vec<String>,
}

impl Kernel {
    /// The kernel of this name, with no other option.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), threads: None, shared_bytes: Vec::new(), variables: Vec::new() }
    }

    pub(crate) fn options(&self) -> KernelOptions {
        let Self { name, threads, shared_bytes, variables } = self.clone();
        KernelOptions { name: Some(name), threads, shared_bytes, variables }
    }
}

/// What a host must know to run a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelLayout {
    /// The size of a group.
    pub threads: [u32; 3],
    /// In the kernel's order.
    pub parameters: Vec<Parameter>,
}

/// One of a kernel's parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the source if the IR tells that, or else one made of its position.
    pub name: String,
    /// Where its argument goes.
    pub place: Place,
}

/// Where a host puts an argument. Sizes and offsets are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// An `RWByteAddressBuffer` of space 0.
    #[non_exhaustive]
    Buffer {
        /// The n of `u<n>`.
        register: u32,
    },
    /// A part of the constant buffer at `b0`.
    #[non_exhaustive]
    Value {
        /// From the buffer's start.
        offset: u32,
        /// With the padding at its end.
        size: u32,
    },
    /// Groupshared memory, for which the host binds nothing.
    #[non_exhaustive]
    Shared {
        /// As [`Kernel::shared_bytes`] gave it.
        size: u32,
    },
}

impl KernelLayout {
    pub(crate) fn new(interface: Interface) -> Self {
        let parameter = |interface::Parameter { name, place }| {
            let place = match place {
                interface::Place::Buffer { register } => Place::Buffer { register },
                interface::Place::Value { offset, size } => Place::Value { offset, size },
                interface::Place::Shared { size } => Place::Shared { size },
            };
            Parameter { name, place }
        };
        let parameters = interface.parameters.into_iter().map(parameter).collect();
        Self { threads: interface.threads, parameters }
    }
}
