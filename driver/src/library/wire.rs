//! Requests and replies as bytes. The trait is private, where serde's on the public types would
//! be a promise.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::Outputs;
use super::request::{Operation, Request};
use crate::{Diagnostic, Error, KernelLayout, Parameter, Place, Position, Severity, system};

pub trait Wire: Sized {
    fn put(&self, bytes: &mut Vec<u8>);

    /// Takes a value off the start of `bytes`, unless they are damaged.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// A struct is its fields in order.
macro_rules! structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Wire for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(bytes)?),* })
            }
        }
    )*};
}

/// An enum is the name of its variant, and then the fields.
macro_rules! enums {
    ($($name:ident { $($variant:ident { $($field:ident),* })* })*) => {$(
        impl Wire for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant { $($field),* } => {
                        put_slice(stringify!($variant).as_bytes(), bytes);
                        $($field.put(bytes);)*
                    }
                )*}
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match String::take(bytes)?.as_str() {
                    $(stringify!($variant) => Some(Self::$variant { $($field: Wire::take(bytes)?),* }),)*
                    _ => None,
                }
            }
        }
    )*};
}

structs! {
    Request { operation, name, input, arguments }
    Outputs { bytes, files, warnings, kernel, log }
    Error { diagnostics, log }
    Diagnostic { severity, message, function, quote, position, notes, help, text }
    Position { file, line, column }
    KernelLayout { threads, parameters }
    Parameter { name, place }
}

enums! {
    Operation { Compile {} CompileFile {} Verify {} Sign {} Reflect {} }
    Severity { Error {} Warning {} }
    Place { Buffer { register } Value { offset, size } Shared { size } }
}

fn put_slice(slice: &[u8], bytes: &mut Vec<u8>) {
    slice.len().put(bytes);
    bytes.extend_from_slice(slice);
}

impl Wire for usize {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.extend((*self as u64).to_le_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).try_into().ok()
    }
}

impl Wire for u32 {
    fn put(&self, bytes: &mut Vec<u8>) {
        (*self as usize).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        usize::take(bytes)?.try_into().ok()
    }
}

impl Wire for [u32; 3] {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|size| size.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some([u32::take(bytes)?, u32::take(bytes)?, u32::take(bytes)?])
    }
}

impl Wire for Vec<u8> {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_slice(self, bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let length = usize::take(bytes)?;
        bytes.split_off(..length).map(<[u8]>::to_vec)
    }
}

impl Wire for String {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_slice(self.as_bytes(), bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Wire::take(bytes)?).ok()
    }
}

impl Wire for OsString {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_slice(self.as_encoded_bytes(), bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(system::os_string(&Vec::<u8>::take(bytes)?))
    }
}

impl Wire for PathBuf {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_slice(self.as_os_str().as_encoded_bytes(), bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        OsString::take(bytes).map(Self::from)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<K: Wire + Ord, V: Wire> Wire for BTreeMap<K, V> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        for (key, value) in self {
            key.put(bytes);
            value.put(bytes);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| Some((K::take(bytes)?, V::take(bytes)?))).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.is_some().into());
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if *bytes.split_off_first()? == 1 { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Wire, E: Wire> Wire for Result<T, E> {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.is_ok().into());
        match self {
            Ok(value) => value.put(bytes),
            Err(error) => error.put(bytes),
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if *bytes.split_off_first()? == 1 {
            T::take(bytes).map(Ok)
        } else {
            E::take(bytes).map(Err)
        }
    }
}
