//! Basic blocks.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Borrow, Function, Value, linked};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'a>(pub(crate) LLVMBasicBlockRef, Borrow<'a>);

impl<'a> Block<'a> {
    pub(crate) fn new(raw: LLVMBasicBlockRef) -> Self {
        assert!(!raw.is_null());
        Self(raw, PhantomData)
    }

    pub fn function(self) -> Function<'a> {
        Function(Value::new(llvm!(LLVMGetBasicBlockParent(self.0))))
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'a>> + Clone {
        linked(llvm!(LLVMGetFirstInstruction(self.0)), crate::shim::next_instruction)
            .map(Value::new)
    }

    pub fn first(self) -> Value<'a> {
        Value::new(llvm!(LLVMGetFirstInstruction(self.0)))
    }

    pub fn phis(self) -> impl Iterator<Item = Value<'a>> {
        self.instructions().take_while(|instruction| instruction.is_phi())
    }

    pub fn terminator(self) -> Value<'a> {
        Value::new(llvm!(LLVMGetBasicBlockTerminator(self.0)))
    }

    pub fn first_non_phi(self) -> Value<'a> {
        self.instructions().find(|inst| !inst.is_phi()).unwrap_or_else(|| self.terminator())
    }

    /// Gives the first instruction before which the block may be split. Allocas and the entry's
    /// convergence token must stay in front of it.
    pub fn first_non_alloca(self) -> Value<'a> {
        let stays_first = |inst: &Value<'a>| {
            inst.is_convergence_token()
                || matches!(inst.decode(), crate::Inst::Alloca { .. } | crate::Inst::Phi)
        };
        self.instructions().find(|inst| !stays_first(inst)).unwrap_or_else(|| self.terminator())
    }

    /// The `blockaddress` constant of this block.
    pub fn address(self) -> Value<'a> {
        Value::new(llvm!(LLVMBlockAddress(self.function().0.0, self.0)))
    }

    pub fn is_in_cycle(self) -> bool {
        let mut seen = crate::Set::default();
        let mut pending = vec![self];
        while let Some(block) = pending.pop() {
            pending.extend(block.terminator().successors().filter(|&next| seen.insert(next)));
        }
        seen.contains(&self)
    }
}
