//! The door from C to [`dxil_opt::Compiler`]. The comments on public items become the header's.

#![allow(unsafe_code)]
#![deny(unsafe_op_in_unsafe_fn)]
// The header states the rules for pointers once, at its top.
#![allow(clippy::missing_safety_doc)]

mod arguments;
mod result;

use std::ffi::{c_char, c_int, c_void};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::process::ExitCode;
use std::ptr;

use dxil_opt::Compiler;

use arguments::{bytes, word, words};
use result::{
    DxilOptDiagnostic, DxilOptFile, DxilOptKernel, DxilOptParameter, DxilOptResult, Fault,
};

/// Says where the work is done. A null compiler works in the calling process.
pub struct DxilOptCompiler(Result<Compiler, String>);

/// The library's version, such as "0.1.0".
#[no_mangle]
pub extern "C" fn dxil_opt_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A compiler that works in a new process for each call, so that a crash in LLVM is an error.
/// `command` is a program and its first arguments, such as {"dxil-opt"}. It is run with "--serve"
/// after them, and must be the command of this version or call dxil_opt_serve. Never null.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_compiler_in_child_process(
    command: *const *const c_char,
    count: usize,
) -> *mut DxilOptCompiler {
    // SAFETY: the caller gives `count` strings.
    let command = unsafe { words(command, count, "command") };
    let compiler = command.map(|command| Compiler::in_child_process(&command));
    Box::into_raw(Box::new(DxilOptCompiler(compiler)))
}

/// Does nothing with null.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_compiler_free(compiler: *mut DxilOptCompiler) {
    if !compiler.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        drop(unsafe { Box::from_raw(compiler) });
    }
}

/// Makes this process the child of a compiler. Call it from main when the last argument is
/// "--serve", and end with its status. It installs signal handlers, and limits the memory.
#[no_mangle]
pub extern "C" fn dxil_opt_serve() -> c_int {
    c_int::from(!catch_unwind(dxil_opt::serve).is_ok_and(|status| status == ExitCode::SUCCESS))
}

/// Compiles a source in memory with the command's arguments, and writes no file. Messages call the
/// source `name`, whose extension tells its language. Included files are sought in the working
/// folder and through -I. Never null, as all functions that give a result.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_compile(
    compiler: *const DxilOptCompiler,
    name: *const c_char,
    source: *const c_void,
    size: usize,
    arguments: *const *const c_char,
    count: usize,
) -> *mut DxilOptResult {
    // SAFETY: each pointer is null, or is what the header asks for.
    unsafe {
        call(compiler, |compiler| {
            let (name, source) = (word(name, "name")?, bytes(source, size, "source")?);
            Ok(compiler.compile(name, source, &words(arguments, count, "arguments")?)?.into())
        })
    }
}

/// Compiles a file in the same way.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_compile_file(
    compiler: *const DxilOptCompiler,
    path: *const c_char,
    arguments: *const *const c_char,
    count: usize,
) -> *mut DxilOptResult {
    // SAFETY: each pointer is null, or is what the header asks for.
    unsafe {
        call(compiler, |compiler| {
            let (path, arguments) = (word(path, "path")?, words(arguments, count, "arguments")?);
            Ok(compiler.compile_file(path, &arguments)?.into())
        })
    }
}

/// Checks any compiler's container by the validator's rules. A wrong digest is an error. Unless
/// `is_signed` is null, it is set to whether the container is valid and has its digest.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_verify(
    compiler: *const DxilOptCompiler,
    container: *const c_void,
    size: usize,
    is_signed: *mut bool,
) -> *mut DxilOptResult {
    let mut answer = false;
    // SAFETY: each pointer is null, or is what the header asks for.
    unsafe {
        let result = call(compiler, |compiler| {
            answer = compiler.verify(bytes(container, size, "container")?)?.is_signed;
            Ok(Vec::new().into())
        });
        store(is_signed, answer);
        result
    }
}

/// Checks a container. The result's bytes are the container with its digest.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_sign(
    compiler: *const DxilOptCompiler,
    container: *const c_void,
    size: usize,
) -> *mut DxilOptResult {
    // SAFETY: each pointer is null, or is what the header asks for.
    unsafe { call(compiler, |it| Ok(it.sign(bytes(container, size, "container")?)?.into())) }
}

/// Describes any compiler's container. The result's bytes are JSON.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_reflect(
    compiler: *const DxilOptCompiler,
    container: *const c_void,
    size: usize,
) -> *mut DxilOptResult {
    // SAFETY: each pointer is null, or is what the header asks for.
    unsafe {
        call(compiler, |compiler| {
            Ok(compiler.reflect(bytes(container, size, "container")?)?.into_bytes().into())
        })
    }
}

/// If not, there is at least one error among the diagnostics, and no output.
#[no_mangle]
pub extern "C" fn dxil_opt_result_succeeded(result: Option<&DxilOptResult>) -> bool {
    result.is_some_and(|result| result.has_succeeded)
}

/// The container, or the other output that was asked for; null after a failure. A NUL follows it,
/// so text can be used as a string. `size`, which may be null, gets its length without that.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_result_bytes(
    result: Option<&DxilOptResult>,
    size: *mut usize,
) -> *const c_void {
    let bytes = result.and_then(DxilOptResult::bytes);
    // SAFETY: it is null, or the caller's variable.
    unsafe { store(size, bytes.map_or(0, <[u8]>::len)) };
    bytes.map_or(ptr::null(), |bytes| bytes.as_ptr().cast())
}

/// One of the further files that the command would write, such as that of -Fc; null after the last.
#[no_mangle]
pub extern "C" fn dxil_opt_result_file(
    result: Option<&DxilOptResult>,
    index: usize,
) -> Option<&DxilOptFile> {
    result?.files.get(index)
}

/// The text of all errors and warnings, each ending its line. It is empty if there are none.
#[no_mangle]
pub extern "C" fn dxil_opt_result_messages(result: Option<&DxilOptResult>) -> *const c_char {
    result.map_or(ptr::null(), |result| result.messages)
}

/// One of the errors and warnings, in the order found; null after the last.
#[no_mangle]
pub extern "C" fn dxil_opt_result_diagnostic(
    result: Option<&DxilOptResult>,
    index: usize,
) -> Option<&DxilOptDiagnostic> {
    result?.diagnostics.get(index)
}

/// What options such as --print-after and --time-passes have printed.
#[no_mangle]
pub extern "C" fn dxil_opt_result_log(result: Option<&DxilOptResult>) -> *const c_char {
    result.map_or(ptr::null(), |result| result.log)
}

/// Null unless a kernel was compiled.
#[no_mangle]
pub extern "C" fn dxil_opt_result_kernel(result: Option<&DxilOptResult>) -> Option<&DxilOptKernel> {
    result?.kernel.as_ref()
}

/// One of the kernel's parameters, in its order; null after the last.
#[no_mangle]
pub extern "C" fn dxil_opt_result_parameter(
    result: Option<&DxilOptResult>,
    index: usize,
) -> Option<&DxilOptParameter> {
    result?.parameters.get(index)
}

/// Does nothing with null.
#[no_mangle]
pub unsafe extern "C" fn dxil_opt_result_free(result: *mut DxilOptResult) {
    if !result.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        drop(unsafe { Box::from_raw(result) });
    }
}

/// Makes a result of whatever happens, a panic too. `compiler` must be null or live.
unsafe fn call(
    compiler: *const DxilOptCompiler,
    work: impl FnOnce(&Compiler) -> Result<DxilOptResult, Fault>,
) -> *mut DxilOptResult {
    // SAFETY: the caller's promise.
    let compiler = unsafe { compiler.as_ref() };
    let run = || {
        let compiler = compiler.map_or_else(|| Ok(Compiler::new()), |it| it.0.clone());
        compiler.map_err(Fault::Door).and_then(|it| work(&it)).unwrap_or_else(DxilOptResult::from)
    };
    let bug = |_| Fault::Door("internal error: this is a bug in dxil-opt".into()).into();
    Box::into_raw(Box::new(catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(bug)))
}

/// `place` must be null or writable. It need not hold a value yet.
unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write(value) };
    }
}
