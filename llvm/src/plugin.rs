//! The door through which `opt` and `clang` call the passes of a plugin. `plugin.cpp` is its other side.

use std::ffi::{CStr, c_char};

use llvm_sys::prelude::*;

use crate::Module;
use crate::module::c_string;

/// What a plugin offers to its host.
pub trait Plugin {
    const NAME: &CStr;
    const VERSION: &CStr;
    /// The pass that runs before any pass of the host's.
    const BEFORE_ANY_PASS: &CStr;
    /// The passes that begin and end each of the host's standard pipelines.
    const AROUND_PIPELINES: [&CStr; 2];

    /// Whether the three passes above apply to a module of this triple.
    fn serves(triple: &str) -> bool;
    fn has_pass(name: &str) -> bool;
    /// Whether a pass may stand inside `function(...)`. Such a pass must erase no definition.
    fn may_nest(name: &str) -> bool;
    /// Gives warnings, and an error if the pass has failed.
    fn run(name: &str, module: &mut Module) -> (Vec<String>, Option<String>);
}

type Question = unsafe extern "C" fn(*const c_char) -> bool;
type Report = unsafe extern "C" fn(LLVMModuleRef, is_error: bool, *const c_char);

/// `plugin.cpp` declares the same struct.
#[repr(C)]
pub struct Hooks {
    texts: [*const c_char; 5],
    questions: [Question; 3],
    run: unsafe extern "C" fn(name: *const c_char, LLVMModuleRef, Report),
}

impl Hooks {
    pub const fn of<P: Plugin>() -> Self {
        let [start, end] = P::AROUND_PIPELINES;
        Self {
            texts: [
                P::NAME.as_ptr(),
                P::VERSION.as_ptr(),
                P::BEFORE_ANY_PASS.as_ptr(),
                start.as_ptr(),
                end.as_ptr(),
            ],
            questions: [serves::<P>, has_pass::<P>, may_nest::<P>],
            run: run::<P>,
        }
    }
}

unsafe extern "C" fn serves<P: Plugin>(triple: *const c_char) -> bool {
    P::serves(&llvm!(CStr::from_ptr(triple)).to_string_lossy())
}

unsafe extern "C" fn has_pass<P: Plugin>(name: *const c_char) -> bool {
    P::has_pass(&llvm!(CStr::from_ptr(name)).to_string_lossy())
}

unsafe extern "C" fn may_nest<P: Plugin>(name: *const c_char) -> bool {
    P::may_nest(&llvm!(CStr::from_ptr(name)).to_string_lossy())
}

unsafe extern "C" fn run<P: Plugin>(name: *const c_char, raw: LLVMModuleRef, report: Report) {
    // SAFETY: the host lends us the name and its module for this call.
    let (name, mut module) = unsafe { (CStr::from_ptr(name), Module::borrowed(raw)) };
    let (warnings, error) = P::run(&name.to_string_lossy(), &mut module);
    assert!(module.is(raw), "a plugin must not take its host's module away");
    for (is_error, text) in
        warnings.iter().map(|text| (false, text)).chain(error.iter().map(|text| (true, text)))
    {
        llvm!(report(raw, is_error, c_string(text).as_ptr()));
    }
}

/// LLVM's `PassPluginLibraryInfo`, which Rust only hands on.
#[repr(C)]
pub struct Info([usize; 5]);

pub fn info(hooks: &'static Hooks) -> Info {
    unsafe extern "C" {
        fn shim_plugin_info(hooks: &'static Hooks) -> Info;
    }
    // SAFETY: `plugin.cpp` defines this function and asserts the size of its result.
    unsafe { shim_plugin_info(hooks) }
}

/// Defines the symbol by which a host finds the [`Plugin`] in a shared library.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:ty) => {
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        extern "C" fn llvmGetPassPluginInfo() -> $crate::plugin::Info {
            $crate::plugin::info(&const { $crate::plugin::Hooks::of::<$plugin>() })
        }
    };
}
