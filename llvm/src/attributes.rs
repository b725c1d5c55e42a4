//! The attributes of functions, calls and parameters.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMAttributeRef;

use crate::{Editor, Function, Type, Value, ValueKind, copy_bytes, shim};

pub(crate) fn attribute_kind(name: &str) -> u32 {
    llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

/// An attribute that we give to a function or a call.
#[derive(Clone, Copy)]
pub enum Promise {
    NoUnwind,
    WillReturn,
    NoDuplicate,
    /// Two such calls are never made into one that chooses its operands.
    NoMerge,
    NoReturn,
    Convergent,
    TouchesNoMemory,
    OnlyReadsMemory,
}

impl Value<'_> {
    /// Whether a call itself, and not its callee, has a string attribute.
    pub fn is_marked(self, key: &str) -> bool {
        let (index, length) = (LLVMAttributeFunctionIndex, key.len() as u32);
        self.is_call()
            && !llvm!(LLVMGetCallSiteStringAttribute(self.0, index, key.as_ptr().cast(), length))
                .is_null()
    }
}

impl<'a> Function<'a> {
    /// The keys of its string attributes.
    pub fn string_keys(self) -> Vec<String> {
        let (raw, index) = (self.0.0, LLVMAttributeFunctionIndex);
        let count = llvm!(LLVMGetAttributeCountAtIndex(raw, index));
        let mut attributes = vec![std::ptr::null_mut(); count as usize];
        llvm!(LLVMGetAttributesAtIndex(raw, index, attributes.as_mut_ptr()));
        attributes.retain(|&attribute| llvm!(LLVMIsStringAttribute(attribute)) != 0);
        let key =
            |attribute| copy_bytes(|n: &mut u32| llvm!(LLVMGetStringAttributeKind(attribute, n)));
        attributes.into_iter().map(|it| String::from_utf8_lossy(&key(it)).into_owned()).collect()
    }

    pub fn string_attribute(self, key: &str) -> Option<String> {
        let (key, length) = (key.as_ptr().cast(), key.len() as u32);
        let attribute =
            llvm!(LLVMGetStringAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, key, length));
        (!attribute.is_null()).then(|| {
            let value = copy_bytes(|n: &mut u32| llvm!(LLVMGetStringAttributeValue(attribute, n)));
            String::from_utf8_lossy(&value).into_owned()
        })
    }

    pub fn has_attribute(self, name: &str) -> bool {
        let kind = attribute_kind(name);
        !llvm!(LLVMGetEnumAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, kind)).is_null()
    }

    /// The type that a `byval` parameter is a copy of.
    pub fn by_value_type(self, parameter: u32) -> Option<Type<'a>> {
        let kind = attribute_kind("byval");
        let attribute = llvm!(LLVMGetEnumAttributeAtIndex(self.0.0, parameter + 1, kind));
        (!attribute.is_null()).then(|| Type::new(llvm!(LLVMGetTypeAttributeValue(attribute))))
    }

    /// The type that a `byref` parameter points to.
    pub fn by_reference_type(self, parameter: u32) -> Option<Type<'a>> {
        let attribute = self.parameter_attribute(parameter, "byref")?;
        Some(Type::new(llvm!(LLVMGetTypeAttributeValue(attribute))))
    }

    pub fn parameter_alignment(self, parameter: u32) -> Option<u64> {
        let attribute = self.parameter_attribute(parameter, "align")?;
        Some(llvm!(LLVMGetEnumAttributeValue(attribute)))
    }

    pub fn has_parameter_attribute(self, parameter: u32, name: &str) -> bool {
        self.parameter_attribute(parameter, name).is_some()
    }

    fn parameter_attribute(self, parameter: u32, name: &str) -> Option<LLVMAttributeRef> {
        let found =
            llvm!(LLVMGetEnumAttributeAtIndex(self.0.0, parameter + 1, attribute_kind(name)));
        (!found.is_null()).then_some(found)
    }
}

impl<'a> Editor<'a> {
    /// See [`Value::is_marked`].
    pub fn mark(&self, call: Value<'a>, key: &str) {
        assert!(call.is_call());
        let (key, length) = (key.as_ptr().cast(), key.len() as u32);
        let attribute = llvm!(LLVMCreateStringAttribute(self.context, key, length, key, 0));
        llvm!(LLVMAddCallSiteAttribute(call.0, LLVMAttributeFunctionIndex, attribute));
    }

    /// Gives a pointer parameter the attribute `byref`.
    pub fn set_by_reference_type(&self, function: Function<'a>, parameter: u32, ty: Type<'a>) {
        let is_pointer =
            function.parameters().nth(parameter as usize).is_some_and(|it| it.ty().is_pointer());
        assert!(is_pointer && ty.is_sized());
        let attribute = llvm!(LLVMCreateTypeAttribute(self.context, attribute_kind("byref"), ty.0));
        llvm!(LLVMAddAttributeAtIndex(function.0.0, parameter + 1, attribute));
    }

    pub fn promise(&self, function_or_call: Value<'a>, promise: Promise) {
        // `memory` has two bits for each kind of location, of which the lower means reading.
        let (name, value) = match promise {
            Promise::NoUnwind => ("nounwind", 0),
            Promise::WillReturn => ("willreturn", 0),
            Promise::NoDuplicate => ("noduplicate", 0),
            Promise::NoMerge => ("nomerge", 0),
            Promise::NoReturn => ("noreturn", 0),
            Promise::Convergent => ("convergent", 0),
            Promise::TouchesNoMemory => ("memory", 0),
            Promise::OnlyReadsMemory => ("memory", 0x555),
        };
        let attribute = llvm!(LLVMCreateEnumAttribute(self.context, attribute_kind(name), value));
        let (raw, index) = (function_or_call.0, LLVMAttributeFunctionIndex);
        if function_or_call.is_call() {
            llvm!(LLVMAddCallSiteAttribute(raw, index, attribute));
        } else {
            assert!(function_or_call.kind() == ValueKind::Function);
            llvm!(LLVMAddAttributeAtIndex(raw, index, attribute));
        }
    }

    /// Promises the alignment of a call's pointer argument.
    pub fn promise_alignment(&self, call: Value<'a>, argument: u32, alignment: u32) {
        assert!(call.is_call() && alignment.is_power_of_two());
        let kind = attribute_kind("align");
        let attribute = llvm!(LLVMCreateEnumAttribute(self.context, kind, alignment.into()));
        llvm!(LLVMAddCallSiteAttribute(call.0, argument + 1, attribute));
    }

    /// Lets a call be removed when nothing uses it.
    pub fn promise_purity(&self, call: Value<'a>) {
        let promises = [Promise::NoUnwind, Promise::WillReturn, Promise::TouchesNoMemory];
        if !call.is_removable() {
            promises.into_iter().for_each(|promise| self.promise(call, promise));
        }
    }

    pub fn remove_attribute(&self, function_or_call: Value<'a>, name: &str) {
        self.remove_attribute_at(function_or_call, LLVMAttributeFunctionIndex, name);
    }

    pub fn remove_parameter_attribute(&self, function_or_call: Value<'a>, index: u32, name: &str) {
        self.remove_attribute_at(function_or_call, index + 1, name);
    }

    fn remove_attribute_at(&self, function_or_call: Value<'a>, index: u32, name: &str) {
        let (raw, kind) = (function_or_call.0, attribute_kind(name));
        if function_or_call.is_call() {
            llvm!(LLVMRemoveCallSiteEnumAttribute(raw, index, kind));
        } else {
            assert!(function_or_call.kind() == ValueKind::Function);
            llvm!(LLVMRemoveEnumAttributeAtIndex(raw, index, kind));
        }
    }

    pub fn set_string_attribute(&self, function: Function<'a>, key: &str, value: &str) {
        let (key_length, value_length) = (key.len() as u32, value.len() as u32);
        let (key, value) = (key.as_ptr().cast(), value.as_ptr().cast());
        let attribute =
            llvm!(LLVMCreateStringAttribute(self.context, key, key_length, value, value_length));
        llvm!(LLVMAddAttributeAtIndex(function.0.0, LLVMAttributeFunctionIndex, attribute));
    }

    /// Removes the function's string attributes, except those whose key passes `keep`.
    pub fn retain_string_attributes(&self, function: Function<'a>, keep: impl Fn(&str) -> bool) {
        let (raw, index) = (function.0.0, LLVMAttributeFunctionIndex);
        for key in function.string_keys().into_iter().filter(|key| !keep(key)) {
            let length = key.len() as u32;
            llvm!(LLVMRemoveStringAttributeAtIndex(raw, index, key.as_ptr().cast(), length));
        }
    }

    /// Removes what a function or call claims about its parameters and result.
    pub fn drop_promises(&self, function_or_call: Value<'a>) {
        assert!(function_or_call.is_call() || function_or_call.kind() == ValueKind::Function);
        llvm!(shim::drop_promises(function_or_call.0));
    }
}
