//! Line tables: where an instruction comes from.

use crate::{Editor, Function, Metadata, Value, shim};

/// A place in a function of the source. The names are strings, or null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame<'a> {
    /// Tells the functions of the source apart.
    pub function: Metadata<'a>,
    pub name: Metadata<'a>,
    pub file: Metadata<'a>,
    pub function_file: Metadata<'a>,
    /// 0 if no one line is the origin.
    pub line: u32,
    pub column: u32,
    pub function_line: u32,
}

impl<'a> Value<'a> {
    /// An instruction's own place, and then that of each inlined call that led to it.
    pub fn frames(self) -> Vec<Frame<'a>> {
        assert!(self.is_instruction());
        let mut frames: Vec<Frame<'a>> = Vec::new();
        llvm!(shim::each_frame(self.0, shim::push, (&raw mut frames).cast()));
        frames
    }
}

impl<'a> Editor<'a> {
    /// Once it is inlined, its code has the place of the call. This erases debug records at once,
    /// but no value stands for those.
    pub fn strip_debug_info(&self, function: Function<'a>) {
        llvm!(shim::strip_function_debug_info(function.0.0));
    }
}
