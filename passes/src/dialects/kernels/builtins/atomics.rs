//! OpenCL's atomic functions, old and new, and its fences.

use super::Builtins;
use crate::context::target::GROUPSHARED_SPACE;
use crate::ir::{AtomicOp, TypeKind, Value};

/// The scopes of LLVM's fences.
pub const GROUP: &str = "workgroup";
pub const DEVICE: &str = "";

/// OpenCL's numbers for `memory_order`, `memory_scope` and the flags of a fence.
const RELAXED: u64 = 0;
const ACQUIRE: u64 = 2;
const RELEASE: u64 = 3;
const WITHIN_A_GROUP: [u64; 3] = [0, 1, 4];
const GLOBAL_MEMORY: u64 = 2;

/// Whether the flags of a barrier or a fence may ask for buffers to be ordered.
pub fn names_buffers(flags: Value<'_>) -> bool {
    flags.as_int().is_none_or(|flags| flags & GLOBAL_MEMORY != 0)
}

/// Whether a `memory_scope` may reach other groups, as it does by default.
pub fn names_device(scope: Option<&Value<'_>>) -> bool {
    scope.and_then(|it| it.as_int()).is_none_or(|scope| !WITHIN_A_GROUP.contains(&scope))
}

impl<'a> Builtins<'a, '_> {
    pub(super) fn fence(&self, is_for_device: bool) -> Option<Value<'a>> {
        Some(self.b.fence(if is_for_device { DEVICE } else { GROUP }))
    }

    /// `atomic_work_item_fence`.
    pub(super) fn ordered_fence(&self, [flags, order, scope]: [Value<'a>; 3]) -> Option<Value<'a>> {
        match order.as_int() {
            Some(RELAXED) => self.done(),
            _ => self.fence(names_buffers(flags) && names_device(Some(&scope))),
        }
    }

    /// `name` lacks its `atomic_` or `atom_`.
    pub(super) fn atomic(&self, call: Value<'a>, name: &str, is_signed: bool) -> Option<Value<'a>> {
        let (b, arguments) = (self.b, call.arguments());
        let (&pointer, operands) = arguments.split_first().filter(|it| it.0.ty().is_pointer())?;
        let ty = call.ty();
        match (name, operands) {
            ("inc", []) if ty.is_int() => {
                return self.atomic_update("add", pointer, ty.int(1), is_signed);
            }
            ("dec", []) if ty.is_int() => {
                return self.atomic_update("sub", pointer, ty.int(1), is_signed);
            }
            ("cmpxchg", &[old, new]) if ty.is_int() && old.ty() == ty && new.ty() == ty => {
                return Some(b.compare_exchange(pointer, old, new));
            }
            ("init", &[value]) => return Some(b.store(value, pointer, b.alignment_of(value.ty()))),
            ("add" | "sub" | "xchg" | "min" | "max" | "and" | "or" | "xor", &[value]) => {
                return self.atomic_update(name, pointer, value, is_signed);
            }
            _ => {}
        }

        let name = name.strip_suffix("_explicit").unwrap_or(name);
        let (value_count, order_count) = match name {
            "load" | "flag_test_and_set" | "flag_clear" => (0, 1),
            "compare_exchange_strong" | "compare_exchange_weak" => (2, 2),
            _ => (1, 1),
        };
        let (values, rest) = operands.split_at_checked(value_count)?;
        let (orders, scope) = (rest.get(..order_count), rest.get(order_count));
        let is_for_device =
            names_device(scope) && pointer.ty().kind() != TypeKind::Pointer(GROUPSHARED_SPACE);
        let fence_unless = |needless: u64| {
            let is_weak =
                |order: &Value<'a>| [Some(RELAXED), Some(needless)].contains(&order.as_int());
            if !orders.is_some_and(|orders| orders.iter().all(is_weak)) {
                self.fence(is_for_device);
            }
        };
        fence_unless(ACQUIRE);
        let result = match (name, values) {
            ("load", []) if ty.is_number() => {
                b.bitcast(b.atomic_rmw(AtomicOp::Or, pointer, b.int_type(ty.bits()).zero()), ty)
            }
            ("store" | "exchange", &[value]) => {
                self.atomic_update("xchg", pointer, value, is_signed)?
            }
            ("flag_test_and_set", []) => {
                b.ne(self.atomic_update("xchg", pointer, b.word(1), false)?, 0)
            }
            ("flag_clear", []) => self.atomic_update("xchg", pointer, b.word(0), false)?,
            (_, &[expected, new]) if expected.ty().is_pointer() && new.ty().is_number() => {
                let (new, alignment) = (b.to_bits(new), b.alignment_of(new.ty()));
                let wanted = b.load(new.ty(), expected, alignment);
                let found = b.compare_exchange(pointer, wanted, new);
                b.when(b.ne(found, wanted), || _ = b.store(found, expected, alignment));
                b.eq(found, wanted)
            }
            (_, &[value]) => {
                self.atomic_update(name.strip_prefix("fetch_")?, pointer, value, is_signed)?
            }
            _ => return None,
        };
        fence_unless(RELEASE);
        Some(result)
    }

    pub(super) fn atomic_update(
        &self,
        name: &str,
        pointer: Value<'a>,
        value: Value<'a>,
        is_signed: bool,
    ) -> Option<Value<'a>> {
        use AtomicOp::*;
        let (b, ty) = (self.b, value.ty());
        let op = match (name, ty.is_float()) {
            _ if !ty.is_number() => return None,
            ("xchg", _) => {
                return Some(b.bitcast(b.atomic_rmw(Exchange, pointer, b.to_bits(value)), ty));
            }
            ("add", true) => FAdd,
            ("sub", true) => FSub,
            ("min", true) => FMin,
            ("max", true) => FMax,
            (_, true) => return None,
            ("add", _) => Add,
            ("sub", _) => Sub,
            ("and", _) => And,
            ("or", _) => Or,
            ("xor", _) => Xor,
            ("min", _) if is_signed => Min,
            ("max", _) if is_signed => Max,
            ("min", _) => UMin,
            ("max", _) => UMax,
            _ => return None,
        };
        Some(b.atomic_rmw(op, pointer, value))
    }
}
