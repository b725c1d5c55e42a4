//! Tells LLVM's passes not to grow a function.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;

use crate::attributes::attribute_kind;
use crate::{Editor, Function};

impl<'a> Editor<'a> {
    /// Adds `optsize`, under which a loop is unrolled only if it asks to be, or shrinks.
    pub fn favour_size(&self, function: Function<'a>) {
        let kind = attribute_kind("optsize");
        let attribute = llvm!(LLVMCreateEnumAttribute(self.context, kind, 0));
        llvm!(LLVMAddAttributeAtIndex(function.0.0, LLVMAttributeFunctionIndex, attribute));
    }
}
