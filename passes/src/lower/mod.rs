//! The last steps: from legal scalar IR to `dx.op` calls and `dx.*` metadata.

mod buffers;
pub mod clean_up;
mod dependencies;
pub mod finalize;
mod handles;
pub mod interface;
mod lanes;
pub mod metadata;
mod plain;
pub mod roles;
pub mod seal;
pub mod shorten;
mod stages;
mod textures;
pub mod usage;

use std::cell::RefCell;

use dxil::Stage;
use dxil::ops::{Op, Opcode};

use crate::context::op_calls::{self, PRECISE};
use crate::context::semantics::{Interface, Listed};
use crate::context::texture_calls::TextureCall;
use crate::context::{Context, Target, target};
use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, Outcome, error};
use crate::dialects::newer_llvm::effects;
use crate::dialects::newer_llvm::intrinsic_types::check_newer_intrinsic;
use crate::ir::prelude::*;
use crate::ir::{
    Editor, FastMath, Function, Inst, Intrinsic, Map, Module, Rewrite, Support, Type, Value, Values,
};

/// Needs: scalar calls. Leaves: a `dx.op` call for each intrinsic.
pub fn to_ops(module: &mut Module, cx: &Context) -> Outcome {
    effects::bind_heap_handles(module)?;
    module.edit(|b| lower(b, cx, true))
}

pub fn declare_resources(module: &mut Module) -> Outcome {
    crate::resources::implicit_binding::run(module)?;
    module.edit(crate::context::metadata::declare_resources)
}

/// Lowers a copy of a module, so that its flags can be computed early. Calls without an op stay.
pub fn lowered_copy(module: &Module, cx: &Context) -> Result<Module, Diagnostics> {
    let mut copy = module.duplicate()?;
    effects::bind_heap_handles(&mut copy)?;
    declare_resources(&mut copy)?;
    copy.edit(|b| lower(b, cx, false))?;
    Ok(copy)
}

fn lower(b: &Editor<'_>, cx: &Context, is_strict: bool) -> Fallible {
    let lowering = Lowering {
        b,
        target: cx.target(**b)?,
        declared: RefCell::default(),
        listed: Listed::new(**b),
        interfaces: RefCell::default(),
    };
    let handles = handles::Bindings::new(&lowering)?;
    let is_intrinsic = |function: &Function<'_>| function.name_starts_with(b"llvm.");
    b.functions().filter(is_intrinsic).for_each(|function| b.discard_if_unused(*function));

    let calls =
        b.instructions().filter(|call| call.called_function().as_ref().is_some_and(is_intrinsic));
    // Lower the handles first, since a use may stand before its handle in the list of blocks.
    let (mut calls, others): (Vec<_>, Vec<_>) =
        calls.partition(|call| call.intrinsic().is_some_and(Intrinsic::is_binding));
    calls.extend(others);
    for call in calls {
        b.before(call);
        let rewrite = lowering.call(call, &handles).map(|rewrite| b.apply(call, rewrite));
        if is_strict {
            b.attempt(rewrite.map_err(|error| error.on(call)))?;
        }
    }
    Ok(())
}

struct Lowering<'a, 'b> {
    b: &'b Editor<'a>,
    target: Target,
    /// By opcode, the calling function and the overload, once these are checked.
    declared: RefCell<Map<(Opcode, Function<'a>, Type<'a>), Function<'a>>>,
    interfaces: RefCell<Map<Function<'a>, Interface>>,
    listed: Listed<'a>,
}

impl<'a> Lowering<'a, '_> {
    fn call(&self, call: Value<'a>, bindings: &handles::Bindings<'a>) -> Fallible<Rewrite<'a>> {
        let unsupported = || {
            let name = call.callee().name();
            error!("Unsupported intrinsic {name} for DXIL lowering")
        };
        let which = call.intrinsic().ok_or_else(unsupported)?;
        if call.called_function().is_some_and(|function| function.intrinsic_id().is_none()) {
            check_newer_intrinsic(self.b, which, call)?;
        }
        Ok(match which {
            _ if which.support() == Support::Dropped => Rewrite::Keep,
            // The input may cast a resource's handle, to give it to a `dx.op` call of its own.
            Intrinsic::CastHandle => match call.operand(0) {
                cast if cast.intrinsic() == Some(which) && cast.operand(0).ty() == call.ty() => {
                    Rewrite::With(cast.operand(0))
                }
                _ => Rewrite::Keep,
            },
            Intrinsic::NonUniformIndex => Rewrite::With(call.operand(0)),
            Intrinsic::HandleFromBinding => Rewrite::With(self.create_handle(call, bindings)?),
            Intrinsic::LoadInput => self.load_input(call)?,
            Intrinsic::StoreOutput => self.store_output(call)?,
            _ if let Some(form) = TextureCall::of(which) => {
                self.texture_access(call, which, form)?
            }
            _ => match self.buffer_access(call, which)? {
                Some(rewrite) => rewrite,
                None => self.plain(call, which)?.ok_or_else(unsupported)?,
            },
        })
    }

    /// Calls an op in place of `call`, or as a part of it.
    fn op(
        &self,
        call: Value<'a>,
        code: Opcode,
        overload: Type<'a>,
        arguments: &[Value<'a>],
    ) -> Fallible<Value<'a>> {
        let (b, op, caller) = (self.b, code.op(), call.block().function());
        let known = self.declared.borrow().get(&(code, caller, overload)).copied();
        let function = known.map_or_else(|| self.declare(op, caller, overload), Ok)?;
        let arguments: smallvec::SmallVec<[_; 10]> =
            [b.word(code as u32)].into_iter().chain(arguments.iter().copied()).collect();
        if !function.parameters().map(Value::ty).eq(arguments.iter().map(|argument| argument.ty()))
        {
            return Err(cannot_create(op, caller, "Invalid overload type"));
        }
        b.precise();
        let lowered = b.call(function, &arguments);
        if call.fast_math().is_some_and(|flags| !flags.has(FastMath::FAST))
            && !call.ty().is_aggregate()
            && !call.intrinsic().is_some_and(|which| {
                which == Intrinsic::LoadInput || TextureCall::of(which).is_some()
            })
        {
            b.attach(lowered, b.metadata_kind(PRECISE), b.metadata_words(&[1]));
        }
        Ok(lowered)
    }

    fn declare(&self, op: &Op, caller: Function<'a>, overload: Type<'a>) -> Fallible<Function<'a>> {
        let stage: Stage = target::entry_stage(caller)?.unwrap_or(self.target.stage);
        op_calls::check(op, self.target, stage, overload)
            .map_err(|fault| cannot_create(op, caller, &fault.reason).help(fault.help))?;
        let function = op_calls::declare(self.b, op.family, overload);
        self.declared.borrow_mut().insert((op.code, caller, overload), function);
        Ok(function)
    }

    /// Moves the users of a call that gave a struct over to the op's own struct.
    fn retype_users(&self, call: Value<'a>, lowered: Value<'a>) -> Fallible<Rewrite<'a>> {
        let (b, users) = (self.b, call.users());
        if !users
            .iter()
            .all(|user| matches!(user.inst(), Inst::ExtractValue(_) | Inst::InsertValue { .. }))
        {
            let rule = "DXIL ops that return structs may only be used by insert- and extractvalue";
            return Err(refusal(call.block().function(), rule));
        }
        for user in users {
            b.before(user);
            if matches!(user.inst(), Inst::ExtractValue(_)) {
                let field = b.extract(lowered, user.indices()[0]);
                b.take_name(field, user);
                b.replace(user, field);
            } else {
                let fields: Values<'a> =
                    (0..call.ty().member_count() as u32).map(|at| b.extract(lowered, at)).collect();
                b.replace_operand(user, call, b.assemble(call.ty(), &fields));
            }
        }
        Ok(Rewrite::Erase)
    }
}

fn cannot_create(op: &Op, caller: Function<'_>, reason: &str) -> Diagnostic {
    refusal(caller, &format!("Cannot create {} operation: {reason}", op.name))
}

/// For the messages that people's tests match, with the function on the same line.
fn refusal(caller: Function<'_>, message: &str) -> Diagnostic {
    error!("in function {} {}: {message}", caller.name(), caller.function_type())
}
