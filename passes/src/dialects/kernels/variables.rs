//! The variables whose place or size only the options tell.

use super::bindings::Binding;
use super::{find, options};
use crate::context::target::GROUPSHARED_SPACE;
use crate::context::{Context, KernelOptions, limits};
use crate::diagnostic::{Outcome, error};
use crate::ir::{Editor, Global, Module, Set, Value, View};

/// Turns the variables that the host fills or reads into buffers.
pub(super) fn bind(module: &mut Module, options: &KernelOptions) -> Outcome {
    let symbols: Vec<_> = module.inspect(|view| {
        let symbol = |name: &String| find::variable(view, name).map(|global| global.name());
        options.variables.iter().map(symbol).collect::<Result<_, _>>()
    })?;
    module.expand_constants(|_, symbol| symbols.contains(&symbol.name()));
    module.edit(|b| {
        let mut seen = Set::default();
        for ((register, symbol), name) in (0..).zip(&symbols).zip(&options.variables) {
            let Some(global) = b.global(symbol).filter(|_| seen.insert(symbol)) else {
                return Err(error!("--variables names `{name}` twice"));
            };
            if let Some(holder) = holder_of(*global) {
                return Err(error!(
                    "the address of `{name}` is in the initializer of `{}`",
                    holder.name()
                )
                .note("a variable that the host binds has no constant address"));
            }
            b.replace_in_code(*global, || {
                Binding::Variable(register).pointer(b, name, 0, global.ty())
            });
        }
        Ok(())
    })
}

/// A variable of the program whose initializer holds the constant.
fn holder_of(constant: Value<'_>) -> Option<Value<'_>> {
    let mut users = constant.users().into_iter().filter(|user| user.is_constant());
    users.find_map(|user| match user.as_global() {
        Some(global) => (!global.name_starts_with(b"llvm.")).then_some(user),
        None => holder_of(user),
    })
}

/// A new groupshared variable.
pub(super) fn shared_bytes<'a>(b: &Editor<'a>, name: &str, size: u32, alignment: u32) -> Value<'a> {
    let ty = b.i32().array(size.div_ceil(4).max(1).into());
    let global = b.add_global(name, ty, GROUPSHARED_SPACE, Some(ty.undef()), false);
    b.set_alignment(*global, alignment);
    *global
}

/// Needs: only the functions that the kernel reaches.
/// Leaves: one array of the given size for all that are `extern __shared__`.
pub fn size_shared_memory(module: &mut Module, cx: &Context) -> Outcome {
    const NAME: &str = "kernel.shared";
    fn without_size(view: View<'_>) -> impl Iterator<Item = Global<'_>> {
        view.globals().filter(move |global| {
            let (is_shared, ty) =
                (global.address_space() == GROUPSHARED_SPACE, global.value_type());
            let is_empty = ty.is_sized() && view.size_of(ty) == 0;
            is_shared && global.is_declaration() && is_empty && !global.users().is_empty()
        })
    }
    let sizes = &options(cx)?.shared_bytes;
    module.expand_constants(|view, symbol| without_size(view).any(|global| *global == symbol));
    module.edit(|b| {
        let is_in_code = |global: &Global<'_>| global.users().iter().any(|it| it.is_instruction());
        let Some(first) = without_size(**b).find(is_in_code) else { return Ok(()) };
        let &[size] = &sizes[..] else {
            return Err(error!(
                "the `extern __shared__` array `{}` needs a size",
                first.source_name()
            )
            .help("give it with --shared-bytes N"));
        };
        limits::GROUPSHARED_BYTES.check(size.into())?;
        let alignment = without_size(**b).map(|global| global.alignment()).fold(16, u32::max);
        let array = shared_bytes(b, NAME, size, alignment);
        without_size(**b).for_each(|global| b.replace_in_code(*global, || array));
        Ok(())
    })
}
