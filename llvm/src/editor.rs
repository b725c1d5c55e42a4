//! Changes a module. Uses are replaced at once, but erasing waits until the edit ends.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::diagnostic::{Diagnostic, Diagnostics, Fallible};
use crate::{FastMath, Function, Inst, Map, OrderedSet, Set, Type, Value, ValueKind, View, shim};

/// Bounds the time and the memory that one edit may take.
pub const MOST_INSTRUCTIONS: u64 = 3_000_000;

pub struct Editor<'a> {
    view: View<'a>,
    pub(crate) builder: inkwell::builder::Builder<'a>,
    /// The instruction before which the builder stands, unless it is at the end of a block.
    pub(crate) anchor: Cell<Option<Value<'a>>>,
    /// The last instruction that was the anchor.
    pub(crate) origin: Cell<Option<Value<'a>>>,
    /// The functions that have convergence tokens.
    pub(crate) controlled: std::cell::OnceCell<Set<Function<'a>>>,
    pub(crate) fast_math: Cell<FastMath>,
    /// What [`Editor::declare_once`] has declared.
    pub(crate) declarations: RefCell<Map<(u32, Type<'a>), Function<'a>>>,
    pub(crate) created: RefCell<Vec<Value<'a>>>,
    erased: RefCell<Vec<Value<'a>>>,
    discardable: RefCell<Vec<Value<'a>>>,
    diagnostics: RefCell<Diagnostics>,
}

/// What becomes of an instruction.
pub enum Rewrite<'a> {
    Keep,
    Erase,
    With(Value<'a>),
    /// The instruction gave a struct, and these are its fields.
    Fields(Vec<Value<'a>>),
}

impl<'a> Deref for Editor<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl<'a> Editor<'a> {
    pub(crate) fn new(view: View<'a>) -> Self {
        Self {
            view,
            builder: llvm!(inkwell::builder::Builder::new(LLVMCreateBuilderInContext(
                view.context
            ))),
            anchor: Cell::default(),
            origin: Cell::default(),
            controlled: Default::default(),
            fast_math: Cell::default(),
            declarations: RefCell::default(),
            created: RefCell::default(),
            erased: RefCell::default(),
            discardable: RefCell::default(),
            diagnostics: RefCell::default(),
        }
    }

    /// Gives the raw builder. It must have a block, since LLVM dereferences that without a check.
    pub(crate) fn builder(&self) -> LLVMBuilderRef {
        let builder = self.builder.as_mut_ptr();
        assert!(!llvm!(LLVMGetInsertBlock(builder)).is_null(), "the builder stands nowhere");
        builder
    }

    /// Notes an error, which makes the edit fail when it ends.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    /// Reports an error, if there is one. Stops the edit when there are too many to be of use.
    pub fn attempt(&self, result: Fallible) -> Fallible {
        match result {
            Err(error) if self.diagnostics.borrow().is_full() => Err(error),
            Err(error) => {
                self.report(error);
                Ok(())
            }
            Ok(()) => Ok(()),
        }
    }

    /// Fails once the edit has built more than [`MOST_INSTRUCTIONS`].
    pub fn check_growth(&self) -> Fallible {
        match self.created.borrow().len() as u64 <= MOST_INSTRUCTIONS {
            true => Ok(()),
            false => Err(crate::error!(
                "too many instructions after inlining or expansion: the limit is {MOST_INSTRUCTIONS}"
            )),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.borrow().has_errors()
    }

    /// Offers every instruction to `rule`, and then each that the rule itself has built.
    pub fn rewrite(&self, rule: impl FnMut(Value<'a>) -> Fallible<Rewrite<'a>>) -> Fallible {
        self.rewrite_each(self.instructions().collect(), rule)
    }

    pub fn rewrite_each(
        &self,
        instructions: Vec<Value<'a>>,
        mut rule: impl FnMut(Value<'a>) -> Fallible<Rewrite<'a>>,
    ) -> Fallible {
        let mut pending = instructions;
        pending.reverse();
        while let Some(instruction) = pending.pop() {
            let known = self.created.borrow().len();
            self.before(instruction);
            self.attempt(rule(instruction).map(|rewrite| self.apply(instruction, rewrite)))?;
            pending.extend(self.created.borrow()[known..].iter().rev());
            self.check_growth()?;
        }
        Ok(())
    }

    pub fn apply(&self, instruction: Value<'a>, rewrite: Rewrite<'a>) {
        match rewrite {
            Rewrite::Keep => {}
            Rewrite::Erase => self.erase(instruction),
            Rewrite::With(value) => self.replace(instruction, value),
            Rewrite::Fields(fields) => {
                let mut is_needed_whole = false;
                for user in instruction.users() {
                    match user.decode() {
                        Inst::ExtractValue(_) if user.indices().len() == 1 => {
                            self.replace(user, fields[user.indices()[0] as usize]);
                        }
                        _ => is_needed_whole = true,
                    }
                }
                if is_needed_whole {
                    self.replace_uses(instruction, self.assemble(instruction.ty(), &fields));
                }
                self.erase(instruction);
            }
        }
    }

    pub fn replace(&self, old: Value<'a>, new: Value<'a>) {
        self.replace_uses(old, new);
        self.erase(old);
    }

    pub fn replace_uses(&self, old: Value<'a>, new: Value<'a>) {
        assert!(old.ty() == new.ty(), "`{new}` cannot stand for `{old}`");
        // LLVM frees the constants that use a replaced constant, and handles to those would dangle.
        assert!(!old.is_constant(), "a constant is replaced through the module");
        if old != new {
            llvm!(LLVMReplaceAllUsesWith(old.0, new.0));
        }
    }

    pub fn set_operand(&self, user: Value<'a>, index: u32, value: Value<'a>) {
        assert!(user.is_instruction() && user.operand(index).ty() == value.ty());
        llvm!(LLVMSetOperand(user.0, index, value.0));
    }

    pub fn replace_operand(&self, user: Value<'a>, old: Value<'a>, new: Value<'a>) {
        let positions = (0..user.operand_count()).filter(|&index| user.operand(index) == old);
        positions.for_each(|index| self.set_operand(user, index, new));
    }

    /// Wherever an instruction uses `symbol`, puts what `build` makes there.
    pub fn replace_in_code(&self, symbol: Value<'a>, build: impl Fn() -> Value<'a>) {
        for user in symbol.users().into_iter().rev().filter(|user| user.is_instruction()) {
            if !user.is_phi() {
                self.before(user);
                if user.operands().any(|operand| operand == symbol) {
                    self.replace_operand(user, symbol, build());
                }
                continue;
            }
            // Several edges from one block must bring the same value.
            let mut built = Map::default();
            for (index, (_, block)) in (0..).zip(user.incoming()).filter(|edge| edge.1.0 == symbol)
            {
                self.before(block.terminator());
                self.set_operand(user, index, *built.entry(block).or_insert_with(&build));
            }
        }
    }

    /// Erases an instruction, a function or a global when the edit ends. What still uses it then
    /// gets poison.
    pub fn erase(&self, value: Value<'a>) {
        assert!(value.is_instruction() || value.is_symbol());
        self.erased.borrow_mut().push(value);
    }

    /// Erases an instruction, a function or a global when the edit ends, if nothing needs it then.
    pub fn discard_if_unused(&self, value: Value<'a>) {
        self.discardable.borrow_mut().push(value);
    }

    /// Runs `build`, and later erases whatever it built that nothing needs.
    pub fn speculatively<R>(&self, build: impl FnOnce() -> R) -> R {
        let known = self.created.borrow().len();
        let result = build();
        self.discardable.borrow_mut().extend(&self.created.borrow()[known..]);
        result
    }

    pub fn rename(&self, value: Value<'a>, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        if value.is_symbol() || (value.is_instruction() && !value.ty().is_void()) {
            llvm!(LLVMSetValueName2(value.0, name.as_ptr().cast(), name.len()));
        }
    }

    pub fn take_name(&self, to: Value<'a>, from: Value<'a>) {
        if to != from && to.is_instruction() && from.is_instruction() && !to.ty().is_void() {
            llvm!(shim::take_name(to.0, from.0));
        }
    }

    pub fn set_fast_math(&self, instruction: Value<'a>, flags: FastMath) {
        if instruction.fast_math().is_some() {
            llvm!(shim::replace_fast_math(instruction.0, flags.0));
        }
    }

    pub fn drop_wrap_flags(&self, instruction: Value<'a>) {
        if instruction.is_instruction() && instruction.wrap_flags() != 0 {
            llvm!(shim::drop_wrap_flags(instruction.0));
        }
    }

    /// Makes an `atomicrmw` or a `cmpxchg` order no other access.
    pub fn make_monotonic(&self, atomic: Value<'a>) {
        let ordering = llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic;
        if matches!(atomic.decode(), Inst::CompareExchange { .. }) {
            llvm!(LLVMSetCmpXchgFailureOrdering(atomic.0, ordering));
            llvm!(LLVMSetCmpXchgSuccessOrdering(atomic.0, ordering));
        } else {
            assert!(matches!(atomic.decode(), Inst::AtomicRmw { .. }));
            llvm!(LLVMSetOrdering(atomic.0, ordering));
        }
    }

    pub fn set_alignment(&self, value: Value<'a>, alignment: u32) {
        assert!(alignment.is_power_of_two());
        if value.alignment() != alignment {
            llvm!(LLVMSetAlignment(value.0, alignment));
        }
    }

    pub fn set_volatile(&self, access: Value<'a>, volatile: bool) {
        assert!(matches!(access.decode(), Inst::Load(_) | Inst::Store { .. }));
        llvm!(LLVMSetVolatile(access.0, volatile.into()));
    }

    pub fn drop_debug_records(&self, instruction: Value<'a>) {
        assert!(instruction.is_instruction());
        llvm!(shim::drop_debug_records(instruction.0));
    }

    /// Erases what was noted. No handle of this edit is used afterwards.
    pub(crate) fn finish(self) -> Diagnostics {
        let mut gone = Set::default();
        let mut callees = OrderedSet::default();
        let mut erase = |values: &[Value<'a>], gone: &mut Set<Value<'a>>| {
            for &value in values {
                if gone.insert(value) {
                    callees.extend(value.called_function());
                    erase_now(value);
                }
            }
        };
        let (instructions, symbols): (Vec<_>, Vec<_>) =
            self.erased.take().into_iter().partition(|value| value.is_instruction());
        // Sort the values by kind before erasing any, since an erased value cannot be inspected.
        let (candidates, mut spare_symbols): (Vec<_>, Vec<_>) =
            self.discardable.take().into_iter().partition(|value| value.is_instruction());
        spare_symbols
            .retain(|value| matches!(value.kind(), ValueKind::Function | ValueKind::Global));

        erase(&instructions, &mut gone);
        erase(&unneeded(candidates, &gone), &mut gone);
        // A table that is still there would be built again for each of its symbols that goes.
        for table in symbols.iter().filter(|symbol| symbol.kind() == ValueKind::Global) {
            llvm!(LLVMSetInitializer(table.0, std::ptr::null_mut()));
        }
        for symbol in &symbols {
            llvm!(shim::remove_dead_constant_users(symbol.0));
        }
        erase(&symbols, &mut gone);
        callees.retain(|&callee| !gone.contains(&callee) && callee.has_reserved_name());
        let callees = callees.into_iter().map(|callee| *callee);
        for symbol in spare_symbols.into_iter().chain(callees).collect::<OrderedSet<_>>() {
            if !gone.contains(&symbol) {
                llvm!(shim::remove_dead_constant_users(symbol.0));
                if !symbol.is_used() {
                    gone.insert(symbol);
                    erase_now(symbol);
                }
            }
        }
        self.diagnostics.take()
    }
}

/// Gives the dead candidates: those without an effect that only other dead ones use.
fn unneeded<'a>(mut candidates: Vec<Value<'a>>, gone: &Set<Value<'a>>) -> Vec<Value<'a>> {
    candidates.retain(|value| !gone.contains(value) && value.is_removable());
    let mut dead: Set<_> = candidates.iter().copied().collect();
    let is_needed = |value: &Value<'a>| value.live_users().any(|user| !dead.contains(&user));
    let mut needed: Vec<_> = candidates.iter().copied().filter(is_needed).collect();
    while let Some(value) = needed.pop() {
        if dead.remove(&value) {
            needed.extend(value.operands());
        }
    }
    candidates.retain(|value| dead.contains(value));
    candidates
}

fn erase_now(value: Value<'_>) {
    if value.is_used() {
        llvm!(LLVMReplaceAllUsesWith(value.0, value.ty().poison().0));
    }
    match value.kind() {
        ValueKind::Function => llvm!(LLVMDeleteFunction(value.0)),
        ValueKind::Global => llvm!(LLVMDeleteGlobal(value.0)),
        ValueKind::Alias => llvm!(shim::erase_alias(value.0)),
        _ => llvm!(LLVMInstructionEraseFromParent(value.0)),
    }
}
