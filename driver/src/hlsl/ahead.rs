//! Translates the sources of a batch side by side, so that they can share their runs of clang.
//!
//! What a source needs next depends on what clang last said. So each is tried again and again:
//! it gets the outputs that it has asked for before, and stops at the first that is missing.

use std::collections::BTreeMap;

use llvm::diagnostic::{Fallible, error};

use super::clang::Output;
use super::shared_runs::{self, Request, Run};
use super::source::Source;

#[derive(Default)]
pub struct Replay {
    outputs: Vec<Fallible<Output>>,
    /// How many of them the present try has had.
    given: usize,
    missing: Option<Run>,
}

impl Replay {
    pub fn next(&mut self, run: impl FnOnce() -> Run) -> Fallible<Output> {
        self.given += 1;
        self.outputs.get(self.given - 1).cloned().unwrap_or_else(|| {
            self.missing = Some(run());
            Err(error!("clang has yet to run"))
        })
    }
}

/// A source that fails here is left as it was, and fails again in its own turn.
pub fn translate_ahead(sources: &[&Source<'_>]) {
    let sources = sources.iter().filter(|source| source.can_share_runs());
    let mut waiting: Vec<_> = sources.map(|&source| (source, Replay::default())).collect();
    while !waiting.is_empty() {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (source, replay) in waiting.drain(..) {
            let mut replay = source.try_ahead(Replay { given: 0, ..replay });
            if let Some(run) = replay.missing.take() {
                let request = Request { options: source.options, path: source.path, run };
                groups.entry(request.key()).or_default().push((source, replay, request));
            }
        }
        for group in groups.into_values() {
            let outputs = shared_runs::run(&group.iter().map(|it| &it.2).collect::<Vec<_>>());
            for ((source, mut replay, _), output) in group.into_iter().zip(outputs) {
                replay.outputs.push(output);
                waiting.push((source, replay));
            }
        }
    }
}
