//! Compiles many files into a folder.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::arguments::Arguments;
use super::files::{self, identity};
use super::pool::{self, Task};
use super::report::ensure_usage;
use crate::compiler::Format;
use crate::input;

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
    let task = |job: Job| Task {
        name: input::name(&job.input),
        request: job.obstacle.map_or(Ok(vec![job.input.into(), job.stem.into()]), Err),
    };
    pool::run(arguments, &jobs.into_iter().map(task).collect::<Vec<_>>(), "file")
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
        let (before, mut containers) = (jobs.len(), Vec::new());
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
                Ok(entry) => containers.push(entry.into_path()),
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
        // Containers beside sources are most likely their outputs.
        if jobs.len() == before {
            containers.retain(|path| input::is_container(path));
            jobs.extend(
                containers.iter().map(|path| job(path, path.strip_prefix(root).unwrap_or(path))),
            );
        }
        if jobs.len() == before {
            let wanted =
                "a batch takes .ll and .bc files, with -T also .hlsl files, or else containers";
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
