//! What a host must know to run a kernel: where each parameter goes, and the size of a group.

use std::fmt;

use super::{find, written};
pub use crate::context::metadata::kernel::{Parameter, Place};
use crate::context::target::GROUPSHARED_SPACE;
use crate::context::{KernelOptions, limits};
use crate::diagnostic::{Fallible, error};
use crate::ir::{Function, Module, Set, Type, TypeKind, View, default_layout};

const TRIPLES: [&str; 4] = ["spir", "spir64", "nvptx64", "amdgcn"];

pub struct Interface {
    /// The name of the container's entry point.
    pub name: String,
    pub threads: [u32; 3],
    pub parameters: Vec<Parameter>,
    /// The bytes that the values take in `b0`.
    pub value_bytes: u32,
    pub variables: Vec<String>,
}

impl Interface {
    /// A module without a data layout gets its triple's.
    pub fn of(module: &mut Module, options: &KernelOptions) -> Fallible<Self> {
        let triple = module.triple();
        if !TRIPLES.contains(&triple.split('-').next().unwrap_or_default()) {
            return Err(error!("a module for `{triple}` holds no kernels")
                .help(format!("compile the kernel for one of {}", TRIPLES.join(", "))));
        }
        if module.data_layout().is_empty() {
            module.set_data_layout(&default_layout(&triple))?;
        }
        module.inspect(|view| {
            let kernel = find::kernel(view, options.name.as_deref())?;
            Self::of_function(view, kernel, options).map_err(|error| error.within(kernel))
        })
    }

    fn of_function<'a>(
        view: View<'a>,
        kernel: Function<'a>,
        options: &KernelOptions,
    ) -> Fallible<Self> {
        if !kernel.function_type().result().is_void() || kernel.function_type().is_variadic() {
            return Err(error!("a kernel returns nothing, and has a fixed number of parameters"));
        }
        let (mut registers, mut end) = (0.., 0_u64);
        let mut shared_sizes = options.shared_bytes.iter().copied();
        let (mut parameters, mut names) = (Vec::new(), Set::default());
        for (index, parameter) in (0..).zip(kernel.parameters()) {
            let name =
                Some(source_text(kernel, "kernel_arg_name", index).unwrap_or(parameter.name()))
                    .filter(|name| is_identifier(name) && names.insert(name.clone()))
                    .unwrap_or_else(|| format!("parameter{index}"));
            check_type(kernel, index, &name, parameter.ty())?;
            let place = match (pointee(kernel, index), parameter.ty().kind()) {
                (None, TypeKind::Pointer(GROUPSHARED_SPACE)) => {
                    let size = shared_sizes.next().ok_or_else(|| {
                        error!("the `__local` pointer `{name}` needs a size")
                            .help("give each such parameter its size with --shared-bytes N[,N…]")
                    })?;
                    limits::GROUPSHARED_BYTES.check(size.into())?;
                    Place::Shared { size }
                }
                (None, TypeKind::Pointer(_)) => {
                    Place::Buffer { register: registers.next().unwrap_or_default() }
                }
                (pointee, _) => {
                    let ty = pointee.unwrap_or(parameter.ty());
                    let alignment = kernel.parameter_alignment(index);
                    let offset =
                        end.next_multiple_of(alignment.unwrap_or(view.alignment_of(ty).into()));
                    end = offset.saturating_add(view.size_of(ty));
                    limits::CBUFFER_BYTES.check(end)?;
                    Place::Value { offset: offset as u32, size: (end - offset) as u32 }
                }
            };
            parameters.push(Parameter { name, place });
        }
        // CUDA's launches may give `extern __shared__` a size whether or not it is used.
        let wanted = (options.shared_bytes.len() - shared_sizes.len()).max(1);
        if options.shared_bytes.len() > wanted {
            let given = options.shared_bytes.len();
            return Err(error!(
                "--shared-bytes gives {given} sizes, and at most {wanted} can be used"
            ));
        }
        let name = find::plain_name(*kernel).replace("::", "_");
        Ok(Self {
            name: if is_identifier(&name) { name } else { "main".into() },
            threads: threads(kernel, options)?,
            parameters,
            value_bytes: end as u32,
            variables: options.variables.clone(),
        })
    }
}

/// The type of a value that is passed as a pointer to it.
pub(super) fn pointee(kernel: Function<'_>, index: u32) -> Option<Type<'_>> {
    kernel.by_value_type(index).or(kernel.by_reference_type(index))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// What OpenCL's metadata says of a parameter.
fn source_text(kernel: Function<'_>, kind: &str, index: u32) -> Option<String> {
    let text = kernel.function_metadata(kind).get(index as usize)?.as_string()?;
    Some(String::from_utf8_lossy(&text).into())
}

fn check_type<'a>(kernel: Function<'a>, index: u32, name: &str, ty: Type<'a>) -> Fallible {
    let written = source_text(kernel, "kernel_arg_base_type", index).unwrap_or_default();
    let is_image = ["image1d", "image2d", "image3d"].iter().any(|it| written.starts_with(it));
    let construct = match &*written {
        _ if is_image && written.ends_with("_t") => "an image",
        "sampler_t" => "a sampler",
        "queue_t" => "a queue",
        _ if source_text(kernel, "kernel_arg_type_qual", index).is_some_and(|it| it == "pipe") => {
            "a pipe"
        }
        _ if ty.contains(&|ty| ty.is_target() || ty.kind() == TypeKind::Foreign)
            || !ty.is_sized() =>
        {
            &format!("of type `{ty}`")
        }
        _ => return Ok(()),
    };
    Err(error!("the parameter `{name}` is {construct}, which is not supported yet")
        .help("pass the data in a buffer"))
}

fn threads(kernel: Function<'_>, options: &KernelOptions) -> Fallible<[u32; 3]> {
    let sizes = kernel.function_metadata("reqd_work_group_size");
    let mut sizes: Vec<_> = sizes.iter().filter_map(|size| size.as_u32()).collect();
    if let Some(text) = kernel.string_attribute("nvvm.reqntid") {
        sizes = text.split(',').filter_map(|size| size.trim().parse().ok()).collect();
    }
    let fixed = (!sizes.is_empty()).then(|| [0, 1, 2].map(|axis| *sizes.get(axis).unwrap_or(&1)));
    match (options.threads, fixed) {
        (Some(given), Some(fixed)) if given != fixed => Err(error!(
            "--threads is {}, but the kernel demands groups of {}",
            written(given),
            written(fixed)
        )),
        (given, fixed) => {
            let threads = given.or(fixed).ok_or_else(|| {
                error!("the size of a group is not known")
                    .help("Direct3D fixes it when compiling, so give --threads X[,Y[,Z]]")
            })?;
            let [x, y, z] = threads;
            if z > 64 || !(1..=1024).contains(&x.saturating_mul(y).saturating_mul(z)) {
                return Err(error!("a group cannot be {x} by {y} by {z} threads")
                    .help("Direct3D allows 1 to 1024 threads, with Z at most 64"));
            }
            Ok(threads)
        }
    }
}

/// As comments of LLVM's.
impl fmt::Display for Interface {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.threads;
        writeln!(out, "; Kernel {}, in groups of {x} x {y} x {z} threads\n;", self.name)?;
        let parameters = self.parameters.iter().map(|Parameter { name, place }| {
            let place = match place {
                Place::Buffer { register } => format!("u{register}"),
                Place::Value { offset, size } => format!("b0, offset {offset}, size {size}"),
                Place::Shared { size } => format!("groupshared, size {size}"),
            };
            (name, place)
        });
        let variables = (0..).zip(&self.variables).map(|(n, name)| (name, format!("u{n}, space1")));
        let rows: Vec<_> = parameters.chain(variables).collect();
        let width = rows.iter().map(|row| row.0.len()).fold(0, usize::max);
        rows.iter().try_for_each(|(name, place)| writeln!(out, ";   {name:width$}  {place}"))
    }
}
