//! Builds phis, branches, loops and multi-way choices in the middle of a block.

use llvm_sys::core::*;

use crate::build::UNNAMED;
use crate::{Block, Editor, Inst, Type, Value, Values, shim};

impl<'a> Editor<'a> {
    pub fn phi(&self, ty: Type<'a>) -> Value<'a> {
        self.built(llvm!(LLVMBuildPhi(self.builder(), ty.0, UNNAMED)))
    }

    pub fn add_incoming(&self, phi: Value<'a>, mut value: Value<'a>, mut from: Block<'a>) {
        assert!(phi.is_phi() && phi.ty() == value.ty());
        llvm!(LLVMAddIncoming(phi.0, &mut value.0, &mut from.0, 1));
    }

    pub fn ret(&self, value: Option<Value<'a>>) -> Value<'a> {
        self.built(match value {
            Some(value) => llvm!(LLVMBuildRet(self.builder(), value.0)),
            None => llvm!(LLVMBuildRetVoid(self.builder())),
        })
    }

    pub fn switch(
        &self,
        selector: Value<'a>,
        default: Block<'a>,
        cases: &[(Value<'a>, Block<'a>)],
    ) -> Value<'a> {
        let count = cases.len() as u32;
        let switch =
            self.built(llvm!(LLVMBuildSwitch(self.builder(), selector.0, default.0, count)));
        for &(case, target) in cases {
            assert!(case.ty() == selector.ty() && case.kind() == crate::ValueKind::Data);
            llvm!(LLVMAddCase(switch.0, case.0, target.0));
        }
        switch
    }

    /// Runs `body` until it says to stop, and at least once. It maps the values that the loop
    /// carries to their next values, and to whether to go on. Gives the last values.
    pub fn repeat<const N: usize>(
        &self,
        initial: [Value<'a>; N],
        body: impl FnOnce([Value<'a>; N]) -> ([Value<'a>; N], Value<'a>),
    ) -> [Value<'a>; N] {
        self.detour(|before, after| {
            let head = self.new_block(after);
            self.jump(head);
            self.at_end(head);
            let carried = initial.map(|value| self.phi(value.ty()));
            let (next, again) = body(carried);
            for index in 0..N {
                self.add_incoming(carried[index], initial[index], before);
                self.add_incoming(carried[index], next[index], self.current_block());
            }
            self.branch(again, head, after);
            next
        })
    }

    /// Runs `body` for each `i32` from `start` up to, but not including, `end`.
    pub fn count(&self, start: Value<'a>, end: Value<'a>, body: impl FnOnce(Value<'a>)) {
        self.when(self.ult(start, end), || {
            self.repeat([start], |[index]| {
                body(index);
                let next = self.add(index, 1);
                ([next], self.ult(next, end))
            });
        });
    }

    /// `body` may end in a jump or a return.
    pub fn when(&self, condition: Value<'a>, body: impl FnOnce()) {
        self.detour(|_, after| {
            let taken = self.new_block(after);
            self.branch(condition, taken, after);
            self.at_end(taken);
            body();
            if llvm!(LLVMGetBasicBlockTerminator(self.current_block().0)).is_null() {
                self.jump(after);
            }
        });
    }

    /// Gives what `body` builds, which runs only if the condition holds, or else `otherwise`.
    pub fn value_when(
        &self,
        condition: Value<'a>,
        otherwise: Value<'a>,
        body: impl FnOnce() -> Value<'a>,
    ) -> Value<'a> {
        let incoming = self.detour(|before, after| {
            let taken = self.new_block(after);
            self.branch(condition, taken, after);
            self.at_end(taken);
            let computed = (body(), self.current_block());
            self.jump(after);
            [computed, (otherwise, before)]
        });
        let phi = self.phi(otherwise.ty());
        incoming.into_iter().for_each(|(value, from)| self.add_incoming(phi, value, from));
        phi
    }

    /// Runs the case that `selector` names, or the last if it names none, and gives its values.
    pub fn dispatch<E>(
        &self,
        selector: Value<'a>,
        cases: &[u32],
        mut build: impl FnMut(u32) -> Result<Values<'a>, E>,
    ) -> Result<Values<'a>, E> {
        let (&last, others) = cases.split_last().expect("a case to run");
        if others.is_empty() || selector.is_constant() {
            return build(selector.as_u32().filter(|case| cases.contains(case)).unwrap_or(last));
        }
        let outcomes: Vec<_> = self.detour(|_, after| {
            let arms: Vec<_> =
                cases.iter().map(|&case| (self.word(case), self.new_block(after))).collect();
            self.switch(selector, arms[others.len()].1, &arms[..others.len()]);
            let run = |(&case, (_, block))| {
                self.at_end(block);
                let outcome = build(case).map(|values| (values, self.current_block()));
                self.jump(after);
                outcome
            };
            cases.iter().zip(arms).map(run).collect()
        });
        let outcomes = outcomes.into_iter().collect::<Result<Vec<_>, E>>()?;
        let merge = |(index, first): (usize, &Value<'a>)| {
            let phi = self.phi(first.ty());
            outcomes.iter().for_each(|(values, from)| self.add_incoming(phi, values[index], *from));
            phi
        };
        Ok(outcomes[0].0.iter().enumerate().map(merge).collect())
    }

    /// Splits the block at the builder. `build` starts at the end of the first half and must branch
    /// to the second. Afterwards the builder stands at the start of the second half.
    fn detour<R>(&self, build: impl FnOnce(Block<'a>, Block<'a>) -> R) -> R {
        let flags = self.fast_math.get();
        let anchor = self.anchor.get();
        let (before, after) = match anchor {
            Some(anchor) => {
                assert!(anchor.decode() != Inst::Phi);
                (Block::new(llvm!(shim::split_block_before(anchor.0))), anchor.block())
            }
            None => {
                let (before, after) = (self.current_block(), self.new_block(self.current_block()));
                llvm!(LLVMMoveBasicBlockAfter(after.0, before.0));
                (before, after)
            }
        };
        self.at_end(before);
        let result = build(before, after);
        match anchor {
            Some(anchor) => self.before(anchor),
            None => self.at_end(after),
        }
        self.fast_math.set(flags);
        result
    }

    pub fn at_end(&self, block: Block<'a>) {
        self.anchor.set(None);
        llvm!(LLVMPositionBuilderAtEnd(self.builder.as_mut_ptr(), block.0));
    }

    pub(crate) fn current_block(&self) -> Block<'a> {
        Block::new(llvm!(LLVMGetInsertBlock(self.builder())))
    }

    pub fn new_block(&self, before: Block<'a>) -> Block<'a> {
        Block::new(llvm!(LLVMInsertBasicBlockInContext(self.context, before.0, UNNAMED)))
    }

    pub fn branch(&self, condition: Value<'a>, yes: Block<'a>, no: Block<'a>) {
        assert!(condition.ty() == self.bool());
        self.built(llvm!(LLVMBuildCondBr(self.builder(), condition.0, yes.0, no.0)));
    }

    pub fn set_successor(&self, terminator: Value<'a>, slot: u32, to: Block<'a>) {
        assert!(slot < terminator.successors().len() as u32);
        llvm!(LLVMSetSuccessor(terminator.0, slot, to.0));
    }

    pub fn jump(&self, to: Block<'a>) -> Value<'a> {
        self.built(llvm!(LLVMBuildBr(self.builder(), to.0)))
    }
}
