//! Shares the tasks of a batch among workers, and prints their messages in order.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::Arguments;
use super::report::{self, BOLD};
use super::worker::{Verdict, Worker};
use crate::hlsl;

/// Each takes two file descriptors, of the 1024 that a process usually has.
const MOST_WORKERS: usize = 256;

/// A worker holds all sources of a group in memory.
const LARGEST_GROUP: usize = 256;

pub struct Task {
    /// The heading of its messages.
    pub name: String,
    /// What to send to a worker, or why the task is not even tried.
    pub request: Result<Vec<OsString>>,
}

/// `noun` is what the last line calls a task.
pub fn run(arguments: &Arguments, tasks: &[Task], noun: &str) -> Result<()> {
    let cores = || thread::available_parallelism().ok();
    let workers = arguments.jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(MOST_WORKERS);
    let (failed, total) = (compile_all(arguments, tasks, workers)?, tasks.len());

    let plural = if total == 1 { "" } else { "s" };
    ensure!(failed == 0, "{failed} of {total} {noun}{plural} failed");
    report::print(&format!("Compiled {total} {noun}{plural}\n"));
    Ok(())
}

/// Prints the messages in the order of `tasks`, and gives the number that failed.
fn compile_all(arguments: &Arguments, tasks: &[Task], workers: usize) -> Result<usize> {
    let style = ProgressStyle::with_template("Compiling [{bar:40}] {pos}/{len}")?;
    let progress = ProgressBar::new(tasks.len() as u64).with_style(style.progress_chars("=> "));
    let next = &AtomicUsize::new(0);
    // Sources of HLSL gain more from sharing clang than they lose from an uneven end.
    let may_be_hlsl = arguments.hlsl.has_profile() || arguments.job_list.is_some();
    let groups = tasks.len().div_ceil(LARGEST_GROUP).next_multiple_of(workers);
    let group_size = if may_be_hlsl { tasks.len().div_ceil(groups.max(1)).max(1) } else { 1 };
    let (sender, verdicts) = mpsc::channel();
    let failed = thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.min(tasks.len())) {
            scope.spawn(move || {
                work(Worker::new(&arguments.words), tasks, next, (workers, group_size), &sender)
            });
        }
        let (mut waiting, mut shown, mut failed) = (BTreeMap::new(), 0, 0);
        // Each worker gives this warning, and one is enough.
        let (common, mut is_warned) = (report::render(&hlsl::clang_22_warning()), false);
        for (index, verdict) in verdicts {
            progress.inc(1);
            waiting.insert(index, verdict);
            while let Some(Verdict { is_compiled, mut messages }) = waiting.remove(&shown) {
                if messages.contains(&common) && std::mem::replace(&mut is_warned, true) {
                    messages = messages.replace(&common, "");
                }
                if !messages.is_empty() {
                    let name = report::printable(&tasks[shown].name);
                    progress
                        .suspend(|| report::print(&format!("{BOLD}{name}:{BOLD:#}\n{messages}\n")));
                }
                failed += usize::from(!is_compiled);
                shown += 1;
            }
        }
        failed
    });
    progress.finish_and_clear();
    Ok(failed)
}

/// Keeps one worker busy with the tasks from `next` on, until there are none or no one listens.
fn work(
    mut worker: Worker,
    tasks: &[Task],
    next: &AtomicUsize,
    (workers, group_size): (usize, usize),
    verdicts: &mpsc::Sender<(usize, Verdict)>,
) -> Option<()> {
    let mut asked = VecDeque::new();
    loop {
        let start = next.fetch_add(group_size, Ordering::Relaxed);
        if start >= tasks.len() && asked.is_empty() {
            return None;
        }
        let mut group = Vec::new();
        for (index, task) in tasks.iter().enumerate().skip(start).take(group_size) {
            match &task.request {
                Err(error) => verdicts.send((index, Verdict::failed(error))).ok()?,
                Ok(request) => {
                    group.push(request);
                    asked.push_back(index);
                }
            }
        }
        worker.ask(&group);
        // Queue one task ahead, so that a worker never waits. The last tasks go to whichever worker
        // is free.
        let ahead = usize::from(group_size == 1 && start + 2 * workers < tasks.len());
        for index in asked.drain(..asked.len().saturating_sub(ahead)) {
            verdicts.send((index, worker.answer())).ok()?;
        }
    }
}
