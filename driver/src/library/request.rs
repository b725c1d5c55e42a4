//! One call of the library, and how this process answers it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use dxil_passes::context::catch_panic;
use llvm::diagnostic::{self as internal, error};

use super::{Outputs, clang_messages};
use crate::command::embedded::{self, Message, refusal};
use crate::compiler::verify_container;
use crate::reflection::reflect_container;
use crate::{Diagnostic, Error, KernelLayout, Severity, input};

/// As much as the command has. LLVM recurses deeply, and a caller's thread may have little.
const STACK_BYTES: usize = 8 << 20;

pub type Reply = Result<Outputs, Error>;

#[derive(Clone, Copy)]
pub enum Operation {
    Compile,
    CompileFile,
    /// The output is one byte, 1 if the container is signed.
    Verify,
    Sign,
    Reflect,
}

pub struct Request {
    pub operation: Operation,
    pub name: PathBuf,
    pub input: Vec<u8>,
    pub arguments: Vec<OsString>,
}

impl Request {
    pub fn answer_on_new_thread(self) -> Reply {
        let builder = thread::Builder::new().name("dxil-opt".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || self.answer());
        let thread = thread.map_err(|cause| Error::of(error!("cannot start a thread: {cause}")))?;
        thread.join().unwrap_or_else(|_| Err(Error::of(error!("internal error in the library"))))
    }

    /// Takes over the thread's input and log, so the thread may answer nothing else.
    pub fn answer(self) -> Reply {
        let mut messages = Vec::new();
        let (result, log) = embedded::keeping_log(|| {
            catch_panic("the library", || self.run(&mut messages).map_err(embedded::diagnostics))
        });
        let diagnostics = messages.into_iter().flat_map(|message| match message {
            Message::Ours(warning) => vec![Diagnostic::new(warning)],
            Message::Clang(text) => clang_messages::parse(&text),
        });
        let mut diagnostics: Vec<_> = diagnostics.collect();
        let in_chosen_form = |mut all: Vec<Diagnostic>| {
            all.iter_mut().for_each(|one| one.text = embedded::in_chosen_form(&one.text).into());
            all
        };
        match result {
            Ok(outputs) => Ok(Outputs { warnings: in_chosen_form(diagnostics), log, ..outputs }),
            Err(errors) => {
                // The command's last word on clang's errors adds nothing to them but its help.
                let is_explained = diagnostics.iter().any(|one| one.severity == Severity::Error);
                let adds = |error: &internal::Diagnostic| !is_explained || error.help.is_some();
                diagnostics.extend(errors.into_iter().filter(adds).map(Diagnostic::new));
                Err(Error { diagnostics: in_chosen_form(diagnostics), log })
            }
        }
    }

    fn run(self, messages: &mut Vec<Message>) -> Result<Outputs> {
        let Self { operation, name: path, input, arguments } = self;
        let name = input::name(&path);
        input::check_size(&input, &name).map_err(refusal)?;
        let bytes = match operation {
            Operation::Verify => vec![u8::from(embedded::check_with_digest(&input, &name)?)],
            Operation::Sign => verify_container(&input, &name).map_err(refusal)?.signed(),
            Operation::Reflect => reflect_container(&input, &name).map_err(refusal)?.into_bytes(),
            Operation::Compile | Operation::CompileFile => {
                if matches!(operation, Operation::Compile) {
                    input::hold_in_memory(&path, input);
                }
                let made = embedded::compile(&path, arguments, messages)?;
                let kernel = made.kernel.map(KernelLayout::new);
                let (bytes, files) = (made.bytes, made.files);
                return Ok(Outputs { bytes, files, kernel, ..Outputs::default() });
            }
        };
        Ok(Outputs { bytes, ..Outputs::default() })
    }
}
