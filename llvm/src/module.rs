//! A module: reading, printing, editing, and the changes that LLVM makes and erases by itself.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::ManuallyDrop;
use std::sync::{Once, PoisonError};

use inkwell::context::Context;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::prelude::*;
use llvm_sys::transforms::pass_builder::*;

use crate::diagnostic::{Diagnostic, Diagnostics, Fallible, Outcome, Position};
use crate::{
    Editor, Function, Inst, OrderedSet, Rewrite, Value, ValueKind, View, shim, take_message,
};

pub struct Module {
    /// It is freed with its context, or by whoever lent it.
    inner: ManuallyDrop<inkwell::module::Module<'static>>,
    /// `None` for a module that is lent to us.
    _context: Option<Context>,
}

/// The data layout that LLVM gives to modules of a triple. The architecture must be one that it knows.
pub fn default_layout(triple: &str) -> String {
    take_message(llvm!(shim::default_layout(c_string(triple).as_ptr())))
}

/// The state of [`choose_layout`].
struct LayoutChoice<'a> {
    choose: &'a mut dyn FnMut(&str, &str) -> String,
    chosen: CString,
}

unsafe extern "C" fn choose_layout(
    state: *mut c_void,
    triple: *const c_char,
    layout: *const c_char,
) -> *const c_char {
    // SAFETY: `Module::parse` passes its own state, and the shim passes two strings.
    let (state, [triple, layout]) = unsafe {
        (
            &mut *state.cast::<LayoutChoice<'_>>(),
            [triple, layout].map(|text| CStr::from_ptr(text).to_string_lossy()),
        )
    };
    state.chosen = c_string(&(state.choose)(&triple, &layout));
    state.chosen.as_ptr()
}

impl Module {
    pub fn empty() -> Self {
        let context = Context::create();
        let raw = llvm!(LLVMModuleCreateWithNameInContext(c"".as_ptr(), context.raw()));
        Self { _context: Some(context), ..llvm!(Self::borrowed(raw)) }
    }

    /// Wraps a module that must outlive the result, and that nothing else touches meanwhile.
    pub(crate) unsafe fn borrowed(raw: LLVMModuleRef) -> Self {
        Self { inner: ManuallyDrop::new(llvm!(inkwell::module::Module::new(raw))), _context: None }
    }

    /// Reads text or bitcode, unverified. `choose` gets its triple and its data layout, and gives
    /// the layout to read it with.
    pub fn parse(
        bytes: &[u8],
        name: &str,
        choose: &mut dyn FnMut(&str, &str) -> String,
    ) -> Fallible<Self> {
        Self::parse_keeping_pointees(bytes, name, "", choose)
    }

    /// The same, but old bitcode of the triple `typed` keeps what its pointers point to. Each
    /// function has [`POINTEES`](crate::POINTEES), and a pointer in metadata becomes a node of
    /// itself and a poison value of its pointee.
    pub fn parse_keeping_pointees(
        bytes: &[u8],
        name: &str,
        typed: &str,
        choose: &mut dyn FnMut(&str, &str) -> String,
    ) -> Fallible<Self> {
        // With this option the parser leaves verifying to us. Its own check aborts on failure.
        static OPTIONS: Once = Once::new();
        OPTIONS.call_once(|| {
            let arguments = [c"llvm".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
            llvm!(llvm_sys::support::LLVMParseCommandLineOptions(
                2,
                arguments.as_ptr(),
                c"".as_ptr()
            ));
        });

        let (context, mut report) = (Context::create(), shim::ParseReport::default());
        let (c_name, mut choice) =
            (c_string(name), LayoutChoice { choose, chosen: CString::default() });
        let (start, size, state) = (bytes.as_ptr(), bytes.len(), (&raw mut choice).cast());
        let raw = llvm!(shim::parse(
            context.raw(),
            start,
            size,
            c_name.as_ptr(),
            choose_layout,
            state,
            c_string(typed).as_ptr(),
            &mut report
        ));
        if raw.is_null() {
            let error = Diagnostic::error(take_message(report.message));
            let source_line = take_message(report.source_line);
            return Err(match (u32::try_from(report.line), u32::try_from(report.column + 1)) {
                (Ok(line @ 1..), Ok(column)) => error
                    .at(Position { file: name.into(), line, column })
                    .quoting(source_line.trim())
                    .with_source_line(&source_line),
                _ => error,
            });
        }
        Ok(Self { _context: Some(context), ..llvm!(Self::borrowed(raw)) })
    }

    /// A copy in a context of its own, so that the two share nothing.
    pub fn duplicate(&self) -> Fallible<Self> {
        Self::parse(&self.to_bitcode(), "", &mut |_, layout| layout.to_owned())
    }

    #[cfg(feature = "plugin")]
    pub(crate) fn is(&self, raw: LLVMModuleRef) -> bool {
        self.raw() == raw
    }

    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.inner.as_mut_ptr()
    }

    /// An unscoped view. It is only for this crate's own methods, which let no handle out.
    pub(crate) fn view(&self) -> View<'_> {
        View::new(self.raw())
    }

    /// Lends the module to a closure that only looks at it.
    pub fn inspect<R>(&self, look: impl for<'a> FnOnce(View<'a>) -> R) -> R {
        look(self.view())
    }

    pub fn triple(&self) -> String {
        self.view().triple()
    }

    /// Runs LLVM's verifier.
    pub fn verify(&self) -> Result<(), String> {
        self.inner.verify().map_err(|error| error.to_string_lossy().trim_end().to_owned())
    }

    pub fn to_text(&self) -> Vec<u8> {
        self.inner.print_to_string().to_bytes().to_vec()
    }

    /// LLVM's own, modern bitcode.
    pub fn to_bitcode(&self) -> Vec<u8> {
        self.inner.write_bitcode_to_memory().as_slice().to_vec()
    }

    pub fn set_triple(&mut self, triple: &str) {
        llvm!(LLVMSetTarget(self.raw(), c_string(triple).as_ptr()));
    }

    /// A copy of the text. inkwell keeps a pointer to it, which dangles once the layout changes.
    pub fn data_layout(&self) -> String {
        llvm!(CStr::from_ptr(LLVMGetDataLayoutStr(self.raw()))).to_string_lossy().into_owned()
    }

    pub fn set_data_layout(&mut self, layout: &str) -> Fallible {
        let fault = llvm!(shim::set_data_layout(self.raw(), c_string(layout).as_ptr()));
        if fault.is_null() { Ok(()) } else { Err(Diagnostic::error(take_message(fault))) }
    }

    /// Makes new values go unnamed, which is faster when no one will read them.
    pub fn discard_new_names(&mut self) {
        llvm!(LLVMContextSetDiscardValueNames(self.view().context, 1));
    }

    pub fn strip_debug_info(&mut self) {
        self.inner.strip_debug_info();
    }

    /// The closure cannot keep a handle, so none survives to see what is erased after it.
    pub fn edit(&mut self, edit: impl for<'a> FnOnce(&Editor<'a>) -> Fallible) -> Outcome {
        let editor = Editor::new(self.view());
        if let Err(error) = edit(&editor) {
            editor.report(error);
        }
        let errors = editor.finish();
        if errors.has_errors() { Err(errors) } else { Ok(()) }
    }

    /// An edit that is one [`Editor::rewrite`].
    pub fn rewrite(
        &mut self,
        mut rule: impl for<'a> FnMut(&Editor<'a>, Value<'a>) -> Fallible<Rewrite<'a>>,
    ) -> Outcome {
        self.edit(|b| b.rewrite(|instruction| rule(b, instruction)))
    }

    /// Runs a pipeline of LLVM's own passes, written as for `opt -passes=`.
    pub fn run_stock(&mut self, pipeline: &str) -> Outcome {
        let _options = crate::simplify::OPTIONS.read().unwrap_or_else(PoisonError::into_inner);
        self.run_passes(pipeline)
    }

    pub(crate) fn run_passes(&mut self, pipeline: &str) -> Outcome {
        let options = llvm!(LLVMCreatePassBuilderOptions());
        let no_machine = std::ptr::null_mut();
        let error =
            llvm!(LLVMRunPasses(self.raw(), c_string(pipeline).as_ptr(), no_machine, options));
        llvm!(LLVMDisposePassBuilderOptions(options));
        if error.is_null() {
            return Ok(());
        }
        let message = llvm!(LLVMGetErrorMessage(error));
        let text = llvm!(std::ffi::CStr::from_ptr(message)).to_string_lossy().into_owned();
        llvm!(LLVMDisposeErrorMessage(message));
        Err(Diagnostics::from(Diagnostic::error(text)))
    }

    /// LLVM's verifier refuses a phi of a token-like target type. Each becomes a phi of a struct.
    pub fn wrap_token_like_phis(&mut self) {
        llvm!(shim::wrap_token_like_phis(self.raw()));
    }

    /// Wraps token-like parameters and results of functions in structs, for the same reason.
    pub fn wrap_token_like_calls(&mut self) {
        llvm!(shim::wrap_token_like_calls(self.raw()));
    }

    /// Inlines every direct call in the functions that pass `wanted`, and the calls that this
    /// brings in, but for those to a callee that `stays`. The caller has ruled out recursion.
    pub fn inline_into(
        &mut self,
        wanted: impl for<'a> Fn(Function<'a>) -> bool,
        stays: impl for<'a> Fn(Function<'a>) -> bool,
    ) {
        for function in self.view().definitions().filter(|&function| wanted(function)) {
            llvm!(shim::separate_calls_from_long_phis(function.0.0));
            // Inline the last call first. LLVM moves the rest of the block each time, which would
            // otherwise take quadratic time.
            let mut calls: Vec<_> =
                function.instructions().filter(|inst| inst.is_call()).map(|call| call.0).collect();
            while let Some(call) = calls.pop().map(Value::new) {
                let is_inlinable = |callee: Function<'_>| {
                    !callee.is_declaration()
                        && !stays(callee)
                        && callee.function_type().0 == call.called_type().0
                };
                if call.called_function().is_some_and(is_inlinable) {
                    llvm!(shim::inline(call.0, shim::push, (&raw mut calls).cast()));
                }
            }
        }
    }

    /// Defines each declared function whose name is `prefix` and then that of a function in
    /// `bitcode`. The definitions are internal, and take this module's data layout.
    pub fn link_needed(&mut self, bitcode: &[u8], prefix: &str) -> Fallible {
        let (start, size, prefix) = (bitcode.as_ptr(), bitcode.len(), c_string(prefix));
        match llvm!(shim::link_needed(self.raw(), start, size, prefix.as_ptr())) {
            true => Ok(()),
            false => Err(Diagnostic::error("the library cannot be linked")),
        }
    }

    /// Turns the functions that pass `unwanted` into declarations.
    pub fn delete_bodies(&mut self, unwanted: impl for<'a> Fn(Function<'a>) -> bool) {
        for function in self.view().definitions().filter(|&function| unwanted(function)) {
            llvm!(shim::delete_body(function.0.0));
        }
    }

    /// Replaces aliases or the addresses of blocks wherever they are used, inside other constants too.
    pub fn replace_symbols(&mut self, list: impl for<'a> Fn(View<'a>) -> Vec<[Value<'a>; 2]>) {
        let pairs = list(self.view());
        for &[old, new] in &pairs {
            // A replacement frees the expressions and aggregates that it rebuilds, but never these.
            let is_address = old.raw_kind() == llvm_sys::LLVMValueKind::LLVMBlockAddressValueKind;
            assert!(is_address || old.kind() == ValueKind::Alias);
            assert!(old != new && old.ty() == new.ty() && new.is_constant());
        }
        if !pairs.is_empty() {
            llvm!(shim::replace_constants(
                self.raw(),
                Value::raw_slice(pairs.as_flattened()),
                pairs.len()
            ));
        }
    }

    /// Turns each constant expression over a chosen symbol into instructions where it is used.
    pub fn expand_constants(&mut self, chosen: impl for<'a> Fn(View<'a>, Value<'a>) -> bool) {
        let view = self.view();
        let symbols = view.globals().map(|global| *global).chain(view.functions().map(|f| *f));
        let is_wanted = |symbol: &Value<'_>| symbol.live_users().any(Value::is_constant);
        let symbols: Vec<_> =
            symbols.filter(is_wanted).filter(|&symbol| chosen(view, symbol)).collect();
        llvm!(shim::expand_constants(Value::raw_slice(&symbols), symbols.len() as u32, false));
    }

    /// Turns every constant expression in the code into instructions.
    pub fn expand_all_constants(&mut self) {
        let is_compound = |value: &Value<'_>| {
            matches!(value.kind(), ValueKind::Expression | ValueKind::Aggregate)
        };
        let operands = self.view().instructions().flat_map(Value::operands);
        let mut compounds: OrderedSet<_> = operands.filter(is_compound).collect();
        for index in 0.. {
            let Some(&compound) = compounds.get_index(index) else { break };
            compounds.extend(compound.operands().filter(is_compound));
        }
        let expressions: Vec<_> =
            compounds.into_iter().filter(|value| value.kind() == ValueKind::Expression).collect();
        llvm!(shim::expand_constants(
            Value::raw_slice(&expressions),
            expressions.len() as u32,
            true
        ));
    }

    /// Turns each division and remainder of more than `bits` bits into a loop. Says whether there
    /// was one.
    pub fn expand_divisions_wider_than(&mut self, bits: u32) -> bool {
        let is_wide = |value: &Value<'_>| {
            value.ty().is_int()
                && value.ty().bits() > bits
                && matches!(value.decode(), Inst::Binary(op, ..) if op.is_division())
        };
        let divisions: Vec<_> = self.view().instructions().filter(is_wide).collect();
        // Expand the last division first. LLVM moves the rest of the block each time, which would
        // otherwise take quadratic time.
        divisions.iter().rev().for_each(|division| llvm!(shim::expand_division(division.0)));
        !divisions.is_empty()
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).expect("no NUL is left")
}
