//! A call's outputs and diagnostics, in the form that C reads.

use std::ffi::{c_char, c_void};
use std::ptr;

use dxil_opt::{Diagnostic, Error, Outputs, Parameter, Place, Severity};

/// The outputs and the diagnostics of one call.
pub struct DxilOptResult {
    pub has_succeeded: bool,
    /// With a NUL at the end.
    bytes: Vec<u8>,
    pub files: Vec<DxilOptFile>,
    pub messages: *const c_char,
    pub diagnostics: Vec<DxilOptDiagnostic>,
    pub log: *const c_char,
    pub kernel: Option<DxilOptKernel>,
    pub parameters: Vec<DxilOptParameter>,
    store: Store,
}

/// A further output.
#[repr(C)]
pub struct DxilOptFile {
    /// As the arguments give it.
    pub name: *const c_char,
    /// A NUL follows them.
    pub bytes: *const c_void,
    pub size: usize,
}

/// An error or a warning. Its wording may change between versions.
#[repr(C)]
pub struct DxilOptDiagnostic {
    pub is_error: bool,
    /// What is wrong.
    pub message: *const c_char,
    /// The whole diagnostic for people to read, with its notes.
    pub text: *const c_char,
    /// Null if the position is not known.
    pub file: *const c_char,
    /// Counts from 1; 0 if it is not known.
    pub line: u32,
    /// Counts from 1; 0 if it is not known.
    pub column: u32,
    /// The function in which it is, or null.
    pub function: *const c_char,
    /// What to do about it, or null.
    pub help: *const c_char,
}

/// What a host must know to run a kernel, besides its parameters.
#[repr(C)]
pub struct DxilOptKernel {
    /// The size of a group.
    pub threads: [u32; 3],
}

/// Where a host puts a kernel's argument.
#[repr(C)]
#[allow(non_camel_case_types)]
pub enum DxilOptPlace {
    /// The RWByteAddressBuffer of space 0 whose register is `u` and `location`.
    DXIL_OPT_PLACE_BUFFER,
    /// `size` bytes of the constant buffer at b0, from the offset `location`.
    DXIL_OPT_PLACE_VALUE,
    /// `size` bytes of groupshared memory, for which the host binds nothing.
    DXIL_OPT_PLACE_SHARED,
}

/// One of a kernel's parameters. A number that its place does not use is 0.
#[repr(C)]
pub struct DxilOptParameter {
    pub name: *const c_char,
    pub place: DxilOptPlace,
    pub location: u32,
    pub size: u32,
}

pub enum Fault {
    Refused(Error),
    /// The call never reached the compiler, or the compiler gave no answer.
    Door(String),
}

/// Owns what a result's pointers point to.
#[derive(Default)]
struct Store(Vec<Vec<u8>>);

impl Store {
    fn bytes(&mut self, mut bytes: Vec<u8>) -> *const c_char {
        bytes.push(0);
        let start = bytes.as_ptr();
        self.0.push(bytes);
        start.cast()
    }

    /// A NUL from the input would cut the text short.
    fn text(&mut self, text: &str) -> *const c_char {
        self.bytes(text.replace('\0', " ").into_bytes())
    }

    fn text_or_null(&mut self, text: Option<&String>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> DxilOptDiagnostic {
        let position = diagnostic.position.as_ref();
        DxilOptDiagnostic {
            is_error: diagnostic.severity == Severity::Error,
            message: self.text(&diagnostic.message),
            text: self.text(&diagnostic.to_string()),
            file: self.text_or_null(position.map(|at| &at.file)),
            line: position.map_or(0, |at| at.line),
            column: position.map_or(0, |at| at.column),
            function: self.text_or_null(diagnostic.function.as_ref()),
            help: self.text_or_null(diagnostic.help.as_ref()),
        }
    }

    fn parameter(&mut self, parameter: &Parameter) -> DxilOptParameter {
        use DxilOptPlace::*;
        let (place, location, size) = match parameter.place {
            Place::Buffer { register, .. } => (DXIL_OPT_PLACE_BUFFER, register, 0),
            Place::Value { offset, size, .. } => (DXIL_OPT_PLACE_VALUE, offset, size),
            Place::Shared { size, .. } => (DXIL_OPT_PLACE_SHARED, 0, size),
            other => unreachable!("C has no name for {other:?}"),
        };
        DxilOptParameter { name: self.text(&parameter.name), place, location, size }
    }
}

impl DxilOptResult {
    fn new(has_succeeded: bool, outputs: Outputs, diagnostics: &[Diagnostic]) -> Self {
        let Outputs { mut bytes, files, kernel, log, .. } = outputs;
        bytes.push(0);
        let mut store = Store::default();
        let messages: String = diagnostics.iter().map(|one| format!("{one}\n")).collect();
        let files = files.into_iter().map(|(name, bytes)| DxilOptFile {
            name: store.bytes(name.into_os_string().into_encoded_bytes()),
            size: bytes.len(),
            bytes: store.bytes(bytes).cast(),
        });
        let parameters = kernel.iter().flat_map(|kernel| &kernel.parameters);
        Self {
            has_succeeded,
            bytes,
            files: files.collect(),
            messages: store.text(&messages),
            diagnostics: diagnostics.iter().map(|one| store.diagnostic(one)).collect(),
            log: store.text(&log),
            parameters: parameters.map(|parameter| store.parameter(parameter)).collect(),
            kernel: kernel.map(|kernel| DxilOptKernel { threads: kernel.threads }),
            store,
        }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.has_succeeded.then(|| &self.bytes[..self.bytes.len() - 1])
    }
}

impl From<Outputs> for DxilOptResult {
    fn from(mut outputs: Outputs) -> Self {
        let warnings = std::mem::take(&mut outputs.warnings);
        Self::new(true, outputs, &warnings)
    }
}

impl From<Vec<u8>> for DxilOptResult {
    fn from(bytes: Vec<u8>) -> Self {
        let mut outputs = Outputs::default();
        outputs.bytes = bytes;
        outputs.into()
    }
}

impl From<Fault> for DxilOptResult {
    fn from(fault: Fault) -> Self {
        let mut outputs = Outputs::default();
        match fault {
            Fault::Refused(error) => {
                outputs.log = error.log;
                Self::new(false, outputs, &error.diagnostics)
            }
            Fault::Door(message) => {
                let mut result = Self::new(false, outputs, &[]);
                let store = &mut result.store;
                result.messages = store.text(&format!("error: {message}\n"));
                result.diagnostics.push(DxilOptDiagnostic {
                    is_error: true,
                    message: store.text(&message),
                    text: store.text(&format!("error: {message}")),
                    file: ptr::null(),
                    line: 0,
                    column: 0,
                    function: ptr::null(),
                    help: ptr::null(),
                });
                result
            }
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Door(message)
    }
}
