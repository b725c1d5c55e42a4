//! Reads what C passes in. Each pointer must be null, which is an error, or valid for its length.

use std::ffi::{c_char, c_void, CStr, OsString};
use std::slice;

pub unsafe fn bytes<'a>(start: *const c_void, size: usize, what: &str) -> Result<&'a [u8], String> {
    // SAFETY: the caller's promise.
    unsafe { array(start.cast(), size, what) }
}

pub unsafe fn word(text: *const c_char, what: &str) -> Result<OsString, String> {
    if text.is_null() {
        return Err(format!("`{what}` is null"));
    }
    // SAFETY: the caller's promise.
    let bytes = unsafe { CStr::from_ptr(text) }.to_bytes();
    if !cfg!(unix) {
        let text = std::str::from_utf8(bytes).map_err(|_| format!("`{what}` is not UTF-8"))?;
        return Ok(text.into());
    }
    // SAFETY: on Unix, any bytes are an `OsString`.
    Ok(unsafe { OsString::from_encoded_bytes_unchecked(bytes.to_vec()) })
}

pub unsafe fn words(
    start: *const *const c_char,
    count: usize,
    what: &str,
) -> Result<Vec<OsString>, String> {
    // SAFETY: the caller's promise.
    unsafe {
        let texts = array(start, count, what)?.iter().enumerate();
        texts.map(|(index, &text)| word(text, &format!("{what}[{index}]"))).collect()
    }
}

unsafe fn array<'a, T>(start: *const T, length: usize, what: &str) -> Result<&'a [T], String> {
    match length {
        0 => Ok(&[]),
        _ if start.is_null() => Err(format!("`{what}` is null")),
        _ if length > isize::MAX as usize / size_of::<T>() => {
            Err(format!("`{what}` cannot have a length of {length}"))
        }
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts(start, length) }),
    }
}
