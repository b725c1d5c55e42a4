//! A shader has no parameters, and one address space for all that is private.
//! Leaves: a module for DXIL, whose entry point fetches the kernel's arguments and calls it.

use super::bindings::Binding;
use super::interface::{Interface, Parameter, Place, pointee};
use super::{entry_point, find, options, variables, written};
use crate::context::Context;
use crate::diagnostic::{Outcome, error};
use crate::ir::prelude::*;
use crate::ir::{CastOp, Editor, Function, Inst, Intrinsic, Module, Rewrite, Value};

/// The alignment of OpenCL's largest type, which a `__local` pointer may be cast to.
const SHARED_ALIGNMENT: u32 = 128;
/// Ends the entry point's name while messages still need the kernel to have its own.
const STAND_IN: &str = ".entry";
const ROW_BYTES: u32 = 16;

pub fn make(module: &mut Module, cx: &Context) -> Outcome {
    let options = options(cx)?;
    let interface = Interface::of(module, options)?;
    if module.inspect(|view| cx.target(view))?.stage != dxil::Stage::Compute {
        return Err(error!("a kernel is a compute shader").help("give `-T cs_6_6`").into());
    }
    let layout = layout_for_dxil(&module.data_layout());
    module.set_data_layout(&layout)?;
    module.rewrite(|b, instruction| Ok(allocate_in_space_zero(b, instruction)))?;
    module.edit(|b| {
        let kernel = find::kernel(**b, options.name.as_deref())?;
        b.use_plain_convention(kernel);
        let entry = b.define_function(&(interface.name.clone() + STAND_IN), b.void().function(&[]));
        b.set_string_attribute(entry, "hlsl.shader", "compute");
        b.set_string_attribute(entry, "hlsl.numthreads", &written(interface.threads));
        let arguments: Vec<_> = (0..)
            .zip(&interface.parameters)
            .zip(kernel.parameters())
            .map(|((index, parameter), formal)| {
                argument(b, &interface, parameter, (kernel, index, formal))
            })
            .collect();
        b.call(kernel, &arguments);
        b.ret(None);
        b.set_module_flag("dx.resmayalias");
        crate::context::metadata::kernel::write(b, &interface.parameters, &interface.variables);
        Ok(())
    })?;
    module.set_triple(cx.triple());
    variables::bind(module, options)
}

/// Needs: the kernel inlined. Gives its name to the entry point.
pub fn take_name(module: &mut Module) -> Outcome {
    module.edit(|b| {
        let (entry, _) = entry_point(**b)?;
        if let Some(name) = entry.name().strip_suffix(STAND_IN) {
            let holder = b.function(name).map(|it| *it).or(b.global(name).map(|it| *it));
            holder.into_iter().for_each(|it| b.rename(it, format!("{name}.kernel")));
            b.rename(*entry, name);
        }
        Ok(())
    })
}

/// Keeps every size and alignment. Drops the address spaces of new objects, and makes 32 bits the
/// width that LLVM's passes prefer.
fn layout_for_dxil(layout: &str) -> String {
    let kept =
        layout.split('-').filter(|part| !part.is_empty() && !part.starts_with(['A', 'G', 'n']));
    kept.chain(["n32"]).collect::<Vec<_>>().join("-")
}

fn allocate_in_space_zero<'a>(b: &Editor<'a>, instruction: Value<'a>) -> Rewrite<'a> {
    match instruction.inst() {
        Inst::Alloca { ty, count } if instruction.ty() != b.pointer(0) => {
            let Some(count) = count.as_int() else { return Rewrite::Keep };
            let alloca = b.alloca(if count == 1 { ty } else { ty.array(count) });
            b.set_alignment(alloca, instruction.alignment());
            Rewrite::With(b.cast(CastOp::AddressSpace, alloca, instruction.ty()))
        }
        // These take only an alloca itself.
        Inst::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => Rewrite::Erase,
        _ => Rewrite::Keep,
    }
}

fn argument<'a>(
    b: &Editor<'a>,
    interface: &Interface,
    Parameter { name, place }: &Parameter,
    (kernel, index, formal): (Function<'a>, u32, Value<'a>),
) -> Value<'a> {
    let ty = formal.ty();
    let (offset, size) = match *place {
        Place::Buffer { register } => return Binding::Parameter(register).pointer(b, name, 0, ty),
        Place::Shared { size } => return variables::shared_bytes(b, name, size, SHARED_ALIGNMENT),
        Place::Value { offset, size } => (offset, size),
    };
    let values = |ty| Binding::Values.pointer(b, "$Values", interface.value_bytes.into(), ty);
    let alignment = 1 << (offset | ROW_BYTES).trailing_zeros();
    let Some(pointee) = pointee(kernel, index) else {
        let at = b.advance(values(b.pointer(0)), offset);
        return match ty == b.bool() {
            true => b.ne(b.load(b.i8(), at, alignment), 0),
            false => b.load(ty, at, alignment),
        };
    };
    let has = |attribute| kernel.has_parameter_attribute(index, attribute);
    let is_only_read = has("readonly") || has("readnone") || has("byref");
    for name in ["byval", "byref"] {
        b.remove_parameter_attribute(*kernel, index, name);
    }
    let at = b.advance(values(ty), offset);
    if is_only_read {
        return at;
    }
    let (copy, length) = (b.alloca(pointee), b.word(size));
    let promised = kernel.parameter_alignment(index).map_or(1, |bytes| bytes.min(1 << 16) as u32);
    b.set_alignment(copy, copy.alignment().max(promised));
    let transfer = b.intrinsic(Intrinsic::Memcpy, b.void(), &[copy, at, length, b.bool().zero()]);
    b.promise_alignment(transfer, 0, copy.alignment());
    b.promise_alignment(transfer, 1, alignment);
    b.cast(CastOp::AddressSpace, copy, ty)
}
