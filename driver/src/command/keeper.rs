//! Keeps the messages of a compilation, for `-Fe` and for the library.

use llvm::Module;
use llvm::diagnostic::{Diagnostic, Outcome};

use super::report;
use super::watch::Watcher;
use crate::compiler::Observer;

/// A warning of ours, or all that one run of clang printed.
pub enum Message {
    Ours(Diagnostic),
    Clang(String),
}

/// The messages as they would have been printed.
pub fn text(messages: &[Message]) -> String {
    let text = |message: &Message| match message {
        Message::Ours(warning) => report::render(warning),
        Message::Clang(text) => text.clone(),
    };
    messages.iter().map(text).collect()
}

/// Keeps the messages, and leaves the rest to the watcher.
pub struct Keeper<'a> {
    pub watcher: Watcher<'a>,
    pub messages: &'a mut Vec<Message>,
}

impl Observer for Keeper<'_> {
    fn warn(&mut self, warning: Diagnostic) {
        self.messages.push(Message::Ours(warning));
    }

    fn relay(&mut self, messages: &str) {
        self.messages.push(Message::Clang(messages.into()));
    }

    fn before_all(&mut self, module: &Module) {
        self.watcher.before_all(module);
    }

    fn before(&mut self, step: &str, module: &Module) {
        self.watcher.before(step, module);
    }

    fn after(&mut self, step: &str, module: &Module) -> Outcome {
        self.watcher.after(step, module)
    }
}
