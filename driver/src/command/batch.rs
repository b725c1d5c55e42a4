//! Compiles many files into a folder.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use walkdir::{DirEntry, WalkDir};

use super::arguments::Arguments;
use super::files::{self, identity};
use super::report::{self, BOLD, ensure_usage};
use super::worker::{Verdict, Worker};
use crate::compiler::Format;
use crate::{hlsl, input};

/// Each takes two file descriptors, of the 1024 that a process usually has.
const MOST_WORKERS: usize = 256;

struct Job {
    input: PathBuf,
    /// The output's path without its extension, which can depend on the input's triple.
    stem: PathBuf,
    /// Why the file is not even tried.
    obstacle: Option<anyhow::Error>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    check(arguments)?;
    let folder = arguments.output.as_deref().unwrap_or(Path::new(""));
    let mut jobs = find_jobs(arguments, folder);
    if arguments.format() != Some(Format::Nothing) {
        let made = fs::create_dir_all(folder);
        made.with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
        mark_clashes(&mut jobs, arguments.format());
    }
    let cores = || thread::available_parallelism().ok();
    let workers = arguments.jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(MOST_WORKERS);
    let (failed, total) = (compile_all(&jobs, workers)?, jobs.len());

    let files = if total == 1 { "file" } else { "files" };
    ensure!(failed == 0, "{failed} of {total} {files} failed");
    report::print(&format!("Compiled {total} {files}\n"));
    Ok(())
}

fn check(arguments: &Arguments) -> Result<()> {
    ensure_usage!(
        !arguments.inputs.iter().any(|input| input::is_stream(input)),
        "a batch cannot read standard input",
        "name the input files, or give -o a file's name"
    );
    ensure_usage!(
        arguments.listing.is_none(),
        "-Fc names one file, and this is a batch",
        "-S writes each output as text"
    );
    let is_folder = |path: &Path| !input::is_stream(path) && (path.is_dir() || !path.exists());
    ensure_usage!(
        arguments.format() == Some(Format::Nothing)
            || arguments.output.as_deref().is_some_and(is_folder),
        "a batch needs a folder for its outputs",
        "name one with -o, or write nothing with --filetype=null"
    );
    Ok(())
}

fn find_jobs(arguments: &Arguments, folder: &Path) -> Vec<Job> {
    let takes_hlsl =
        arguments.hlsl.has_profile() && arguments.kernel.options(&arguments.inputs).is_none();
    let extensions: &[_] = if takes_hlsl { &["ll", "bc", "hlsl"] } else { &["ll", "bc"] };
    let job = |input: &Path, relative: &Path| {
        let stem = folder.join(relative).with_extension("");
        Job { input: input.to_owned(), stem, obstacle: None }
    };
    let refused = |input: &Path, error| Job { obstacle: Some(error), ..job(input, input) };
    // An earlier run's outputs are no inputs.
    let outputs = identity(folder);
    let is_outputs = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_type().is_dir() && identity(entry.path()) == outputs
    };

    let mut jobs = Vec::new();
    for root in &arguments.inputs {
        if !root.is_dir() {
            jobs.push(job(root, Path::new(root.file_name().unwrap_or_default())));
            continue;
        }
        let before = jobs.len();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_outputs(entry)) {
            match entry {
                Ok(entry)
                    if entry.file_type().is_file()
                        && input::has_extension(entry.path(), extensions) =>
                {
                    jobs.push(job(
                        entry.path(),
                        entry.path().strip_prefix(root).unwrap_or(entry.path()),
                    ));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let may_hide_input = path.is_dir() || input::has_extension(path, extensions);
                    // A link back to a folder above leads to nothing new.
                    if let Some(cause) = error.io_error().filter(|_| may_hide_input) {
                        jobs.push(refused(
                            path,
                            anyhow!("cannot read `{}`: {cause}", path.display()),
                        ));
                    }
                }
            }
        }
        if jobs.len() == before {
            let wanted = "a batch takes .ll and .bc files, and with -T also .hlsl files";
            jobs.push(refused(root, anyhow!("the folder has no input: {wanted}")));
        }
    }
    jobs
}

/// Holds back the jobs whose output would replace an input, or another job's output.
fn mark_clashes(jobs: &mut [Job], format: Option<Format>) {
    let inputs: HashSet<_> = jobs.iter().filter_map(|job| identity(&job.input)).collect();
    let extension = format.unwrap_or(Format::Container).extension().expect("there are outputs");
    let output_of = |job: &Job| job.stem.with_added_extension(extension);
    let mut sharers = HashMap::<PathBuf, Vec<PathBuf>>::new();
    for job in jobs.iter().filter(|job| job.obstacle.is_none()) {
        sharers.entry(files::resolve(&output_of(job))).or_default().push(job.input.clone());
    }
    let check = |job: &Job| {
        let output = output_of(job);
        if let [first, second, ..] = &sharers[&files::resolve(&output)][..] {
            let [first, second, output] = [first, second, &output].map(|path| path.display());
            bail!("`{first}` and `{second}` would both be written to `{output}`");
        }
        let is_input = identity(&output).is_some_and(|file| inputs.contains(&file));
        ensure!(!is_input, "the output would replace the input `{}`", output.display());
        Ok(())
    };
    for job in jobs.iter_mut().filter(|job| job.obstacle.is_none()) {
        job.obstacle = check(job).err();
    }
}

/// Prints the files' messages in the order of `jobs`, and gives the number that failed.
fn compile_all(jobs: &[Job], workers: usize) -> Result<usize> {
    let style = ProgressStyle::with_template("Compiling [{bar:40}] {pos}/{len}")?;
    let progress = ProgressBar::new(jobs.len() as u64).with_style(style.progress_chars("=> "));
    let next = &AtomicUsize::new(0);
    let (sender, verdicts) = mpsc::channel();
    let failed = thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.min(jobs.len())) {
            scope.spawn(move || work(jobs, next, workers, &sender));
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
                    let name = report::printable(&input::name(&jobs[shown].input));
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

/// Keeps one worker busy with the jobs from `next` on, until there are none or no one listens.
fn work(
    jobs: &[Job],
    next: &AtomicUsize,
    workers: usize,
    verdicts: &mpsc::Sender<(usize, Verdict)>,
) -> Option<()> {
    let (mut worker, mut asked) = (Worker::default(), VecDeque::new());
    loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        match jobs.get(index) {
            Some(Job { obstacle: Some(error), .. }) => {
                verdicts.send((index, Verdict::failed(error))).ok()?
            }
            Some(job) => {
                worker.ask(&job.input, &job.stem);
                asked.push_back(index);
            }
            None if asked.is_empty() => return None,
            None => {}
        }
        // Queue one job ahead, so that a worker never waits. The last jobs go to whichever worker
        // is free.
        let ahead = usize::from(index + 2 * workers < jobs.len());
        for index in asked.drain(..asked.len().saturating_sub(ahead)) {
            verdicts.send((index, worker.answer())).ok()?;
        }
    }
}
