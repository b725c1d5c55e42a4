//! The safe layer over LLVM, and the project's only `unsafe` code.
//!
//! [`Value`], [`Type`] and [`Block`] are `Copy` handles that borrow a [`Module`]. Nothing is
//! erased while one can exist: an [`Editor`] only notes what is to go, and erases it once the
//! closure that holds the handles has returned. The C API casts blindly, so every method checks
//! the kind of its receiver first; a wrong kind or index is a panic, never undefined behaviour.
#![allow(unsafe_code)]

/// Calls LLVM with handles whose kinds the caller has checked.
macro_rules! llvm {
    ($call:expr) => {
        // SAFETY: a handle is live for its lifetime, and its kind was checked before this call.
        unsafe { $call }
    };
}

mod block;
mod build;
mod control_flow;
mod editor;
mod flow;
mod global;
mod host;
mod instruction;
mod intrinsic;
mod metadata;
mod module;
mod shim;
mod types;
mod value;
mod view;

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

pub use block::Block;
pub use build::Operand;
pub use editor::{Editor, Rewrite};
pub use flow::Flow;
pub use global::{Function, Global, Promise};
pub use host::{HostHooks, exit_on_crash, llvm_version, use_huge_pages};
pub use inkwell::context::Context;
pub use instruction::{AtomicOp, BinaryOp, CastOp, FastMath, Inst, Predicate};
pub use intrinsic::{Intrinsic, Support};
pub use metadata::{Metadata, MetadataKind};
pub use module::Module;
pub use types::{Type, TypeKind};
pub use value::{Value, ValueKind};
pub use view::View;

pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
pub type Set<K> = rustc_hash::FxHashSet<K>;
/// A map that iterates in the order of insertion, so that output never depends on addresses.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub type OrderedSet<K> = indexmap::IndexSet<K, rustc_hash::FxBuildHasher>;
pub type Values<'a> = smallvec::SmallVec<[Value<'a>; 4]>;

/// Ties a handle to one borrow of one module. It is invariant, so handles cannot be mixed.
type Borrow<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// Takes over a string that LLVM allocated.
fn take_message(message: *mut c_char) -> String {
    let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(llvm_sys::core::LLVMDisposeMessage(message));
    text
}

/// Copies out a string that LLVM owns; `get` stores its length.
fn copy_bytes<Length: Default + Into<Size>>(
    get: impl FnOnce(&mut Length) -> *const c_char,
) -> Vec<u8> {
    let mut length = Length::default();
    let start = get(&mut length);
    match length.into().0 {
        0 => Vec::new(),
        length => llvm!(std::slice::from_raw_parts(start.cast(), length)).to_vec(),
    }
}

/// The C API gives lengths in two widths.
struct Size(usize);

impl From<usize> for Size {
    fn from(size: usize) -> Self {
        Self(size)
    }
}

impl From<u32> for Size {
    fn from(size: u32) -> Self {
        Self(size as usize)
    }
}

/// Walks one of LLVM's linked lists.
fn linked<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> + Clone {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(llvm!(next(item))))
}
