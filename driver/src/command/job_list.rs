//! A batch whose jobs are the lines of a file, each with its own options.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::arguments::Arguments;
use super::files::{self, identity};
use super::pool::{self, Task};
use super::report::{ensure_usage, refusal};
use super::words::{self, Line};
use crate::input;

struct Job {
    line: u32,
    /// An error is why the job is not even tried.
    arguments: Result<Arguments>,
}

pub fn run(common: &Arguments, list: &Path) -> Result<()> {
    let lines = words::read(list).map_err(refusal)?;
    let job = |line: Line| Job { line: line.number, arguments: parse(common, line) };
    let mut jobs: Vec<_> = lines.into_iter().map(job).collect();
    mark_clashes(&mut jobs, list);
    let task = |job: Job| Task {
        name: format!("{}:{}", input::name(list), job.line),
        request: job.arguments.map(|arguments| arguments.words),
    };
    pool::run(common, &jobs.into_iter().map(task).collect::<Vec<_>>(), "job")
}

fn parse(common: &Arguments, line: Line) -> Result<Arguments> {
    let arguments = common.of_job(line.words.map_err(refusal)?)?;
    ensure_usage!(
        arguments.compiles(),
        "the job asks for something else than a compilation",
        "a job is the options and the input of one run, without the program's name"
    );
    ensure_usage!(
        !arguments.is_batch() && !input::is_stream(&arguments.inputs[0]),
        "a job takes one input file, and names files as its outputs",
        "give the input on the job's line or on the command line, without the program's name"
    );
    ensure_usage!(
        !arguments.named_outputs().iter().any(|path| input::is_stream(path)),
        "a job cannot write to standard output",
        "name a file with -o, or write nothing with --filetype=null"
    );
    Ok(arguments)
}

/// Holds back the jobs whose output would replace the list, an input, or another job's output.
fn mark_clashes(jobs: &mut [Job], list: &Path) {
    let outputs_of = |arguments: &Arguments| {
        let outputs = arguments.named_outputs().into_iter();
        outputs.filter(|path| path.is_file() || !path.exists())
    };
    let mut inputs: HashSet<_> = identity(list).into_iter().collect();
    let mut writers = HashMap::<PathBuf, Vec<u32>>::new();
    for job in jobs.iter() {
        let Ok(arguments) = &job.arguments else { continue };
        inputs.extend(identity(&arguments.inputs[0]));
        for output in outputs_of(arguments) {
            writers.entry(files::resolve(&output)).or_default().push(job.line);
        }
    }
    let check = |output: PathBuf, line: u32| {
        let name = output.display();
        let mut writers = writers.get(&files::resolve(&output)).into_iter().flatten();
        if let Some(other) = writers.find(|&&other| other != line) {
            bail!("the job on line {other} would write `{name}` too");
        }
        let is_input = identity(&output).is_some_and(|file| inputs.contains(&file));
        ensure!(!is_input, "the output would replace the input `{name}`");
        Ok(())
    };
    for job in jobs {
        let Ok(arguments) = &job.arguments else { continue };
        if let Err(error) = outputs_of(arguments).try_for_each(|output| check(output, job.line)) {
            job.arguments = Err(error);
        }
    }
}
