//! A safe layer over LLVM, and the project's only `unsafe` code and C++. It is internal to
//! dxil-opt, and links no LLVM itself.
//!
//! [`Value`], [`Type`] and [`Block`] are `Copy` handles into a [`Module`]. Four rules keep them valid:
//!
//! - Handles exist only inside the closure of [`Module::inspect`] or [`Module::edit`]. Each call
//!   has a lifetime of its own, so a handle cannot leave it or meet one of another module.
//! - Nothing is erased while a handle exists. An [`Editor`] only notes what is to go, and erases
//!   it when the closure has returned.
//! - A module has its own LLVM context, so no other module can free its types or constants.
//! - The C API casts blindly, so every method first checks the kind of its receiver. A wrong kind
//!   or index is a panic, never undefined behaviour.
//!
//! A handle cannot outlive its closure:
//!
//! ```compile_fail
//! let module = llvm::Module::empty();
//! let ty = module.inspect(|view| view.i32());
//! ```
//!
//! Handles of two modules, and so of two contexts, cannot mix, even if one module lives for ever:
//!
//! ```compile_fail,E0521
//! let (first, second) = (llvm::Module::empty(), &*Box::leak(Box::new(llvm::Module::empty())));
//! first.inspect(|one| second.inspect(|other| one.size_of(other.i32())));
//! ```
//!
//! Nor can those of a module and its duplicate:
//!
//! ```compile_fail,E0521
//! let mut module = llvm::Module::empty();
//! let copy = module.duplicate().unwrap();
//! module.edit(|b| copy.inspect(|view| Ok(view.functions().for_each(|f| b.erase(*f)))));
//! ```
#![allow(unsafe_code)]

/// Calls LLVM with handles whose kinds the caller has checked.
macro_rules! llvm {
    ($call:expr) => {
        // SAFETY: a handle is live for its lifetime, and its kind was checked before this call.
        unsafe { $call }
    };
}

mod attributes;
mod block;
mod build;
mod control_flow;
pub mod diagnostic;
mod editor;
mod flow;
mod global;
mod instruction;
mod lines;
mod metadata;
mod module;
#[cfg(feature = "plugin")]
pub mod plugin;
mod process;
mod shim;
mod simplify;
mod size;
mod types;
mod value;
mod view;

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

pub use attributes::Promise;
pub use block::Block;
pub use build::Operand;
pub use editor::{Editor, MOST_INSTRUCTIONS, Rewrite};
pub use flow::Flow;
pub use global::{Function, Global, intrinsic_name, source_name};
pub use instruction::{AtomicOp, BinaryOp, CastOp, FastMath, Inst, Predicate};
pub use lines::Frame;
pub use metadata::{Metadata, MetadataKind, POINTEES};
pub use module::{Module, default_layout};
pub use process::{exit_on_crash, llvm_version, use_huge_pages};
pub use types::{Type, TypeKind};
pub use value::{Value, ValueKind};
pub use view::View;

pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
pub type Set<K> = rustc_hash::FxHashSet<K>;
/// A map that iterates in the order of insertion, so that output never depends on addresses.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub type OrderedSet<K> = indexmap::IndexSet<K, rustc_hash::FxBuildHasher>;
pub type Values<'a> = smallvec::SmallVec<[Value<'a>; 4]>;

/// Ties a handle to one closure over one module. It is invariant, so two such lifetimes never match.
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
